//! The counts of a run as a page: the games that change winner.

use super::html::{Case, Cases, Origin, Report};
use super::recount::RecountSummary;
use super::text::plural;
use super::{page, score};
use crate::collection::totals::outcomes::Outcomes;
use crate::record::Game;
use crate::score::scorer::ScoreReport;
use crate::score::{Score, SetApart};

/// Why a game is shown.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum ScoreConcern {
    /// Than the record has.
    OtherWinner,
    /// Its recorded result could not be followed.
    SetApart(SetApart),
}

/// A game with its count, and triangles where that may be wrong.
pub(super) fn case(game: &Game<'_>, text: &str, score: &Score) -> Case {
    let causes = score.mismatch.iter().flat_map(|mismatch| &mismatch.causes);
    let doubted = score.doubts.iter().flat_map(|doubt| &doubt.points);
    let disputed = doubted.chain(causes.flat_map(|cause| &cause.stones));
    page::counted_case(
        game,
        text,
        Some(page::counted_board(&score.ending, &score.count, disputed.copied())),
    )
}

/// Keeps a game for the page, if it changes winner or is set apart.
pub fn note_score(game: &Game<'_>, found: &ScoreReport, cases: &mut Cases<ScoreConcern>) {
    let Some(score) = &found.score else { return };
    let concern = match score.set_apart() {
        Some(why) => (why != SetApart::NoMargin).then_some(ScoreConcern::SetApart(why)),
        None => Outcomes::of_count(found).has_changes().then_some(ScoreConcern::OtherWinner),
    };
    if let Some(concern) = concern {
        cases.add(concern, || case(game, &score::score_line(found, false), score));
    }
}

/// The counts of a run as an HTML page, which names the command that made it.
pub fn score_page(
    summary: &RecountSummary<'_>,
    cases: &Cases<ScoreConcern>,
    question: &str,
    origin: &Origin,
) -> String {
    let mut page = Report::new(question, origin);
    summary.add_to(&mut page);
    for (concern, games, cases) in cases.kinds() {
        let what = match concern {
            ScoreConcern::OtherWinner => "Another winner".to_owned(),
            ScoreConcern::SetApart(why) => format!("Set apart, as {}", why.describe()),
        };
        page.section(&format!("{what}: {}", plural(games, "game")));
        page.aside(page::COUNTED_BOARDS);
        page.cases(games, cases);
    }
    page.finish()
}
