//! The margins that the players may have counted on a board that we have counted.
//!
//! The numbers are set so that few sound records lie outside. `docs/scoring.md` has the rates.

use super::doubt::{Assurance, Doubt};
use crate::go::{Points, Rules};

/// A sure count is seldom further out than this.
pub(super) const NEAR: Points = Points::whole(2);
/// The most danger of being far out, with the slack that such a count needs.
const SLACK: [(f32, Points); 3] = [(0.001, NEAR), (0.1, Points::whole(3)), (0.2, Points::whole(7))];

/// `None` if the count is too unsure to rule any margin out, as it may have misjudged a whole group.
pub(super) fn reach(
    assurance: &Assurance,
    margin: Points,
    rules: &Rules,
) -> Option<(Points, Points)> {
    let (_, slack) = SLACK.into_iter().find(|step| assurance.danger <= step.0)?;
    // By area, an odd point of territory may be worth two.
    let is_odd = rules.values_every_move() && slack.hundredths() % 200 != 0;
    let slack = slack + Points::whole(is_odd.into());
    let (low, high) = Doubt::range(&assurance.doubts, margin);
    Some((low.min(margin - slack), high.max(margin + slack)))
}
