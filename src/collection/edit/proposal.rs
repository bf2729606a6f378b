//! What a contradiction shows, as a row of a table of corrections.

use serde::Serialize;

use crate::go::Points;
use crate::record::{Basis, Outcome};
use crate::score::scorer::ScoreReport;
use crate::score::{Confidence, Slip};

/// A cell is empty where nothing is proposed.
#[derive(Default, Serialize)]
pub struct Proposal {
    komi: Option<Points>,
    rules: Option<&'static str>,
    result: Option<Outcome>,
    note: String,
}

impl Proposal {
    /// `None` if the count does not contradict the record.
    pub fn of(report: &ScoreReport) -> Option<Proposal> {
        let (score, recorded) = (report.score.as_ref()?, report.recorded?);
        let (mismatch, counted) =
            (score.contradiction()?, Outcome::of_count(score.margin, score.winner));
        // Where two slips fit, the board cannot tell which value is the wrong one.
        let is_shown = score.confidence == Confidence::Settled
            && report.komi_basis == Basis::Recorded
            && mismatch.causes.len() == 1;
        let cause = mismatch.causes.first().filter(|_| is_shown);
        // After any other slip the result is still what the players counted.
        let is_miswritten = cause.is_some_and(|cause| {
            cause.slip == Slip::ColorsSwapped
                || (cause.slip == Slip::StonesForPoints && report.rules.result_in_stones)
        });
        // The usual komis are a point apart, so one finishing move of ours could choose the wrong one.
        let other_terms = cause.filter(|_| score.added_moves.is_empty());
        Some(Proposal {
            komi: other_terms.and_then(|cause| cause.komi),
            rules: other_terms.and_then(|cause| cause.rules).map(|rules| rules.sgf_name()),
            result: is_miswritten.then_some(counted),
            note: format!(
                "recorded {recorded}, counted {counted} with {} rules and komi {} ({}){}",
                report.rules.name(),
                report.komi,
                report.komi_basis.word(),
                mismatch.explanation()
            ),
        })
    }
}
