//! Counts the game, and holds the count against `RE`.

use super::{Code, Findings, Severity};
use crate::record::{Preferences, Record, Terms};
use crate::score::{Counter, Options, Score, Weight};
use crate::sgf::Id;

pub(super) fn check(
    record: &Record<'_>,
    terms: &Terms<'_>,
    preferences: &Preferences,
    counter: &mut Counter,
    findings: &mut Findings<'_>,
) -> Option<Score> {
    let (written, recorded) =
        (record.info(Id::RE)?, record.outcome().filter(|_| record.counted_margin().is_some())?);
    // Nothing can go wrong without named points or an engine.
    let scored = Score::of(record, terms, preferences, &Options::default(), counter).ok()?;
    if let Some(mismatch) = &scored.mismatch {
        let severity = match mismatch.weight {
            Weight::Contradiction => Code::ResultMismatch.severity(),
            Weight::NearMiss | Weight::RestsOnAssumption => Severity::Note,
        };
        findings.add_as(Code::ResultMismatch, severity, written.span(), || {
            let (rules, komi) = (terms.rules_basis.word(), terms.komi_basis.word());
            let terms =
                format!("{} rules ({rules}) with komi {} ({komi})", terms.rules.name(), terms.komi);
            format!(
                "the record says {recorded}, but the count is {} under {terms}{}",
                scored.result,
                mismatch.explanation()
            )
        });
    }
    Some(scored)
}
