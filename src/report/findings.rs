//! What `validate` adds up over a run.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::Serialize;

use super::html::Cases;
use super::text::{grouped, plural, table};
use crate::Absorb;
use crate::check::validator::Validation;
use crate::check::{Code, Severity};
use crate::formats::rows::{self, Format};

type Kind = (Code, Severity);

crate::totals! {
    /// The findings of many games.
    pub struct FindingTotals {
        /// Findings, and the games that have them.
        counts: BTreeMap<Kind, [u64; 2]>,
        pub(super) games: u64,
        pub(super) with_errors: u64,
        /// By severity, the gravest first, and code.
        pub(super) cases: Cases<(Reverse<Severity>, &'static str)>,
    }
}

#[derive(Default, Serialize)]
struct CodeRow {
    code: &'static str,
    severity: String,
    findings: u64,
    games: u64,
}

impl FindingTotals {
    /// Adds one game, or one thing that could not be read.
    pub fn add(&mut self, found: &Validation) {
        for &(code, severity, findings) in &found.counts {
            self.counts.entry((code, severity)).or_default().absorb([findings, 1]);
        }
        self.games += 1;
        self.with_errors += u64::from(!found.ok);
    }

    /// The findings of each code and the games that have them; the gravest first, and then the commonest.
    pub(super) fn in_order(&self) -> Vec<(&Kind, &[u64; 2])> {
        let mut counts: Vec<_> = self.counts.iter().collect();
        counts.sort_by_key(|((_, severity), count)| Reverse((*severity, **count)));
        counts
    }

    /// A line or a row for each code.
    pub fn by_code(&self, format: Format) -> String {
        let counts = self.in_order();
        if format != Format::Text {
            let mut out = rows::bare_header(format, &CodeRow::default());
            for (&(code, severity), &[findings, games]) in counts {
                let row =
                    CodeRow { code: code.name(), severity: severity.to_string(), findings, games };
                rows::write_bare(format, &row, &mut out);
            }
            return out;
        }
        let mut lines = vec![["findings", "games", "severity", "code"].map(String::from).to_vec()];
        for (&(code, severity), &[findings, games]) in counts {
            let (name, summary) = (code.name().to_owned(), code.about().summary.to_owned());
            lines.push(vec![
                grouped(findings),
                grouped(games),
                severity.to_string(),
                name,
                summary,
            ]);
        }
        table(&lines, "rr")
    }

    /// What was found, in a few words, and the number of quirks that these leave out.
    pub fn in_brief(&self, quirks_are_hidden: bool) -> (String, u64) {
        let (mut shown, mut hidden) = ([0; 3], 0);
        for (&(code, severity), &[findings, _]) in &self.counts {
            match quirks_are_hidden && code.is_quirk() && severity == Severity::Note {
                true => hidden += findings,
                false => shown[severity as usize] += findings,
            }
        }
        let [notes, warnings, errors] = shown;
        let errors = match errors {
            0 => "no errors".to_owned(),
            _ => format!("{} in {}", plural(errors, "error"), grouped(self.with_errors)),
        };
        let others =
            [(warnings, "warning"), (notes, "note")].into_iter().filter(|other| other.0 > 0);
        let found: Vec<_> =
            [errors].into_iter().chain(others.map(|(n, noun)| plural(n, noun))).collect();
        (found.join(", "), hidden)
    }
}
