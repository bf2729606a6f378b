//! The counts of a run as a page: the games that contradict their records, or that change winner.

use super::report;
use crate::cli::count_totals::CountTotals;
use crate::cli::outcomes::Summary;
use crate::cli::page;
use crate::cli::text::{grouped, percent, plural};
use crate::diagram::chart::Bar;
use crate::diagram::report::Cases;
use crate::game::Game;
use crate::ops::ScoreReport;
use crate::record::Outcome;
use crate::scoring::{Confidence, SetApart};

/// Why a game is shown.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Concern {
    /// With the slip that would explain it.
    Mismatch(&'static str),
    OtherWinner,
    SetApart(SetApart),
}

pub fn note(game: &Game<'_>, found: &ScoreReport, is_check: bool, cases: &mut Cases<Concern>) {
    let Some(score) = &found.score else { return };
    let recorded = found.recorded.filter(|outcome| outcome.margin().is_some());
    let concern = match score.set_apart() {
        _ if is_check => score.mismatch.as_ref().map(|mismatch| Concern::Mismatch(mismatch.key())),
        Some(why) => (why != SetApart::NoMargin).then_some(Concern::SetApart(why)),
        None => recorded
            .map(Outcome::winner)
            .filter(|&winner| winner != score.winner)
            .map(|_| Concern::OtherWinner),
    };
    let case = || {
        let disputed = score
            .doubts
            .iter()
            .flat_map(|doubt| &doubt.points)
            .chain(score.mismatch.iter().flat_map(|mismatch| &mismatch.stones));
        page::case(
            game,
            &report::line(found, is_check),
            Some(page::counted_board(&score.ending, &score.count, disputed.copied())),
        )
    };
    if let Some(concern) = concern {
        cases.add(concern, case);
    }
}

pub fn write(
    totals: &CountTotals,
    summary: &Summary<'_>,
    cases: &Cases<Concern>,
    question: &str,
    is_check: bool,
) -> String {
    let mut page = page::start(question);
    if is_check {
        let ((agreeing, all), (sure_and_agreeing, sure)) =
            (totals.agreement(Confidence::Doubtful), totals.agreement(Confidence::Settled));
        page.totals(&[
            (grouped(totals.games()), "games"),
            (grouped(all), "finished, with a recorded margin"),
            (percent(agreeing, all), "of those come out as recorded"),
            (grouped(sure), "counts are settled"),
            (grouped(sure - sure_and_agreeing), "of those contradict the record"),
        ]);
        page.aside("A mismatch is a lead: the count may be at fault as well as the record.");
        let bar = |(concern, games, _): (&Concern, u64, _)| match concern {
            Concern::Mismatch(slip) => Some(Bar::count((*slip).to_owned(), games, grouped(games))),
            _ => None,
        };
        let mut bars: Vec<_> = cases.kinds().filter_map(bar).collect();
        bars.sort_by(|a, b| b.value.total_cmp(&a.value));
        page.chart("Mismatches by what would explain them", &bars, false, "");
    }
    summary.add_to(&mut page);
    for (concern, games, cases) in cases.kinds() {
        let what = match concern {
            Concern::Mismatch(slip) => format!("Mismatch, {slip}"),
            Concern::OtherWinner => "Another winner".to_owned(),
            Concern::SetApart(why) => format!("Set apart, as {}", why.describe()),
        };
        page.section(&format!("{what}: {}", plural(games, "game")));
        page.aside(page::COUNTED_BOARDS);
        page.cases(games, cases);
    }
    page.finish()
}
