//! The findings of a run as a page for those who sent the records.

use std::cmp::Reverse;

use super::totals::Totals;
use crate::check::Severity;
use crate::cli::text::{grouped, plural};
use crate::cli::{page, snippet};
use crate::diagram::chart::Bar;
use crate::diagram::report::Cases;
use crate::game::{Game, Place};
use crate::ops::{Finding, Validation};

type ByCode = Cases<(Reverse<Severity>, &'static str)>;

fn text(finding: &Finding) -> String {
    format!("Line {}: {}", finding.line, finding.message)
}

/// A game is listed once under each of its codes.
pub fn note(game: &Game<'_>, found: &Validation, cases: &mut ByCode) {
    let kind = |finding: &Finding| (Reverse(finding.severity), finding.code);
    for (index, finding) in found.findings.iter().enumerate() {
        if found.findings[..index].iter().all(|earlier| kind(earlier) != kind(finding)) {
            cases.add(kind(finding), || {
                page::case(game, &text(finding), finding.scene.as_deref().map(snippet::figure))
            });
        }
    }
}

pub fn note_unread(place: Place<'_>, finding: &Finding, is_allowed: bool, cases: &mut ByCode) {
    if !is_allowed {
        cases.add((Reverse(finding.severity), finding.code), || {
            page::unread_case(place, &finding.message)
        });
    }
}

pub fn write(totals: &Totals) -> String {
    let (mut page, counts) = (page::start("What is wrong with these records?"), totals.in_order());
    let of = |wanted: Severity| counts.iter().filter(move |count| count.0.1 == wanted);
    let findings = |severity| grouped(of(severity).map(|count| count.1.0).sum());
    page.totals(&[
        (grouped(totals.games), "records"),
        (grouped(totals.with_errors), "with errors"),
        (findings(Severity::Error), "errors"),
        (findings(Severity::Warning), "warnings"),
        (findings(Severity::Note), "notes"),
    ]);
    for severity in [Severity::Error, Severity::Warning, Severity::Note] {
        let bars: Vec<_> = of(severity)
            .map(|&(&(code, _), &(_, games))| {
                Bar::count(code.name().to_owned(), games, grouped(games))
            })
            .collect();
        page.chart(&format!("Records with each kind of {severity}"), &bars, false, "");
    }
    for &(&(code, severity), &(_, games)) in &counts {
        if let Some((_, total, cases)) =
            totals.cases.kinds().find(|kind| *kind.0 == (Reverse(severity), code.name()))
        {
            page.section(&format!("{}: {}", code.about().summary, plural(games, "record")));
            page.aside(&format!(
                "{severity}[{}] {}",
                code.name(),
                code.about().detail.replace('`', "")
            ));
            page.cases(total, cases);
        }
    }
    page.finish()
}
