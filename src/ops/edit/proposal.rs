//! What a mismatch suggests, as a row of a table of corrections.

use serde::Serialize;

use crate::ops::ScoreReport;
use crate::record::Outcome;
use crate::rules::Points;
use crate::scoring::Slip;

/// A cell is empty where nothing is proposed.
#[derive(Default, Serialize)]
pub(crate) struct Proposal {
    komi: Option<Points>,
    rules: Option<&'static str>,
    result: Option<Outcome>,
    note: String,
}

impl Proposal {
    /// `None` if no settled count contradicts the record.
    pub fn of(report: &ScoreReport) -> Option<Proposal> {
        let (score, recorded) = (report.score.as_ref()?, report.recorded?);
        let (mismatch, counted) =
            (score.mismatch.as_ref()?, Outcome::of_count(score.margin, score.winner));
        // After any other slip the result is still what the players counted.
        let is_miswritten =
            matches!(mismatch.cause, Some((Slip::ColorsSwapped | Slip::StonesForPoints, _)));
        Some(Proposal {
            komi: mismatch.komi,
            rules: mismatch.rules.map(|rules| rules.sgf_name()),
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
