//! What `validate` adds up over a run.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::gate::{Gate, Waiting};
use crate::check::{Code, Severity};
use crate::cli::count_totals::CountTotals;
use crate::cli::text::{grouped, plural, table};
use crate::diagram::report::Cases;
use crate::ops::Validation;
use crate::table::{self as rows, Format};

type Kind = (Code, Severity);

#[derive(Default)]
pub struct Totals {
    /// Findings, and the games that have them.
    counts: BTreeMap<Kind, (u64, u64)>,
    pub games: u64,
    pub with_errors: u64,
    /// By severity, the gravest first, and code.
    pub cases: Cases<(Reverse<Severity>, &'static str)>,
    pub results: CountTotals,
    /// Files not yet listed, and whether each is free of errors.
    pub files: Vec<(PathBuf, bool)>,
    /// Only the run's own totals have it.
    pub gate: Option<Gate>,
    pub waiting: Vec<(Waiting, Validation)>,
}

#[derive(Default, Serialize)]
struct CodeRow {
    code: &'static str,
    severity: String,
    findings: u64,
    games: u64,
}

impl Totals {
    /// Adds one game. `path` is given if files are being listed.
    pub fn add(&mut self, counts: &[(Code, Severity, u64)], path: Option<&Path>) {
        for &(code, severity, findings) in counts {
            self.add_count((code, severity), (findings, 1));
        }
        let ok = counts.iter().all(|count| count.1 != Severity::Error);
        self.games += 1;
        self.with_errors += u64::from(!ok);
        if let Some(path) = path {
            self.add_file(path.to_owned(), ok);
        }
    }

    fn add_count(&mut self, key: Kind, (findings, games): (u64, u64)) {
        let count = self.counts.entry(key).or_default();
        *count = (count.0 + findings, count.1 + games);
    }

    fn add_file(&mut self, path: PathBuf, ok: bool) {
        match self.files.last_mut() {
            Some(last) if last.0 == path => last.1 &= ok,
            _ => self.files.push((path, ok)),
        }
    }

    pub fn absorb(&mut self, page: Totals) {
        page.counts.into_iter().for_each(|(key, count)| self.add_count(key, count));
        page.files.into_iter().for_each(|(path, ok)| self.add_file(path, ok));
        self.with_errors += page.with_errors;
        self.games += page.games;
        self.cases.absorb(page.cases);
        self.results.absorb(page.results);
    }

    /// The findings of each code and the games that have them; the gravest first, and then the commonest.
    pub fn in_order(&self) -> Vec<(&Kind, &(u64, u64))> {
        let mut counts: Vec<_> = self.counts.iter().collect();
        counts.sort_by_key(|((_, severity), count)| Reverse((*severity, **count)));
        counts
    }

    pub fn by_code(&self, format: Format) -> String {
        let counts = self.in_order();
        if format != Format::Text {
            let mut out = rows::bare_header(format, &CodeRow::default());
            for (&(code, severity), &(findings, games)) in counts {
                let row =
                    CodeRow { code: code.name(), severity: severity.to_string(), findings, games };
                rows::write_bare(format, &row, &mut out);
            }
            return out;
        }
        let mut lines = vec![["findings", "games", "severity", "code"].map(String::from).to_vec()];
        for (&(code, severity), &(findings, games)) in counts {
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

    pub fn remarks(&self, quirks_are_hidden: bool) -> Vec<String> {
        let (mut shown, mut hidden) = ([0; 3], 0);
        for (&(code, severity), &(findings, _)) in &self.counts {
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
        let hidden = (hidden > 0).then(|| {
            format!(
                "{} not shown (--summary counts them, --all shows them)",
                plural(hidden, "quirk")
            )
        });
        [found.join(", ")].into_iter().chain(hidden).collect()
    }
}
