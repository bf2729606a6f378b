//! One game, counted under one rule set and held against its record.

use super::audit::Mismatch;
use super::doubt::Assurance;
use super::{Confidence, Counter, DeadFrom, Doubt, Followed, Options, SetApart};
use crate::Error;
use crate::board::{Color, Point};
use crate::count::{Count, Ending, Item};
use crate::record::{Outcome, Preferences, Record, Terms};
use crate::rules::Points;

/// A count of the main line's last position.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Score {
    /// Black minus White, komi included.
    pub margin: Points,
    /// By this count; `None` is a draw, or a game with no result.
    pub winner: Option<Color>,
    /// How far the count can be trusted.
    pub confidence: Confidence,
    /// The stones that were found or marked dead, where the record stops.
    pub dead: Vec<Point>,
    /// The moves that finish the game. `None` is a pass.
    pub added_moves: Vec<(Color, Option<Point>)>,
    /// What could change the margin. There are doubts exactly when the count is doubtful.
    pub doubts: Vec<Doubt>,
    /// Whether the recorded margin came out, if there is one and the game is finished.
    pub agrees: Option<bool>,
    /// After the added moves.
    pub(crate) ending: Ending,
    pub(crate) count: Count,
    /// The count's, unless the game was decided in another way.
    pub result: Outcome,
    chance: u8,
    pub(crate) dead_from: DeadFrom,
    /// Only for a settled count.
    pub(crate) mismatch: Option<Mismatch>,
    pub(crate) followed: Option<Followed>,
    /// Whether the result is the count's.
    pub(crate) decides: bool,
    /// Whether the rules and komi are those that the players used, and their result was not.
    pub(crate) is_comparable: bool,
}

impl Score {
    /// What Black and White get for each item that the rule set has. The totals differ by the margin.
    pub fn breakdown(&self) -> impl Iterator<Item = (Item, Points, Points)> {
        self.count
            .items
            .iter()
            .map(|(item, points)| (*item, points[Color::Black], points[Color::White]))
    }

    /// Whose area a point is after the added moves; `None` if it is neutral or not on the board.
    pub fn owner(&self, point: Point) -> Option<Color> {
        let map = &self.count.survey.map;
        map.size().contains(point).then(|| map[point].owner()).flatten()
    }

    /// The chance that the margin is the one that the players counted, from 0 to 1.
    pub fn chance(&self) -> f64 {
        f64::from(self.chance) / 100.0
    }

    /// The margin less what the counted board gives.
    pub fn unplaced(&self) -> Points {
        self.count.lead_in(Item::Unplaced)
    }

    /// Why the recorded result is not to be trusted, if it was to steer the count.
    pub fn set_apart(&self) -> Option<SetApart> {
        self.followed.as_ref()?.set_apart
    }

    pub(crate) fn komi(&self) -> Points {
        -self.count.lead_in(Item::Komi)
    }

    /// The lowest and the highest margin that the doubts allow; `None` for an unfinished game.
    pub fn range(&self) -> Option<(Points, Points)> {
        (self.confidence != Confidence::Unfinished).then(|| Doubt::range(&self.doubts, self.margin))
    }

    pub(crate) fn of(
        record: &Record<'_>,
        terms: &Terms<'_>,
        preferences: &Preferences,
        options: &Options,
        counter: &mut Counter,
    ) -> Result<Score, Error> {
        let (rules, played) = (&*terms.rules, preferences.played_under(record));
        let judgment = counter.judge(record, &played, [rules], options)?;
        let terms = &judgment
            .followed
            .iter()
            .fold(terms.clone(), |terms, followed| followed.complete(terms));
        let ending = judgment.ending(rules).clone();
        let count = Count::of(&ending, rules, terms.komi);
        let board = judgment.assurance(rules);
        let is_settled = board.confidence == Confidence::Settled;
        let Assurance { confidence, chance, doubts } = judgment.assurance_on(terms, board);
        let recorded = record.counted_margin().filter(|_| {
            confidence != Confidence::Unfinished
                && judgment.is_last_position
                && !options.from_result
        });
        let is_void = judgment.is_void(rules);
        let is_decided = |outcome: &Outcome| {
            outcome.is_early_win()
                || (confidence == Confidence::Unfinished
                    && outcome.winner().is_some()
                    && outcome.margin().is_none())
        };
        let settled = recorded.filter(|_| is_settled);
        let decided = judgment.recorded.filter(is_decided);
        Ok(Score {
            margin: count.margin,
            winner: count.winner.filter(|_| !is_void),
            decides: decided.is_none(),
            is_comparable: terms.match_up_with(&played) && !options.from_result,
            followed: judgment.followed.clone(),
            result: decided.unwrap_or(match is_void {
                true => Outcome::Void,
                false => Outcome::of_count(count.margin, count.winner),
            }),
            dead: if rules.remove_dead { judgment.stood.dead.clone() } else { Vec::new() },
            dead_from: judgment.dead_from,
            added_moves: judgment.added_moves(rules).to_vec(),
            agrees: recorded.map(|recorded| recorded == count.margin),
            mismatch: settled
                .and_then(|recorded| Mismatch::between(&judgment, terms, count.margin, recorded)),
            ending,
            count,
            confidence,
            chance,
            doubts,
        })
    }
}
