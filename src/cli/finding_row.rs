//! A finding with its place in the file, as a row or a line.

use serde::Serialize;

use super::text::{Paint, path_name, printable, say};
use crate::batch::Place;
use crate::check::{Finding, Severity};
use crate::sgf::{Location, Tree};

#[derive(Serialize)]
pub struct FindingRow {
    code: &'static str,
    severity: Severity,
    message: String,
    line: u64,
    column: u64,
    #[serde(rename = "move")]
    move_number: Option<u32>,
    variation: Option<u32>,
}

impl FindingRow {
    pub fn new(finding: Finding, at: Location) -> FindingRow {
        let Finding { code, severity, message, at_move, .. } = finding;
        let (move_number, variation) = at_move.unzip();
        FindingRow {
            code: code.name(),
            severity,
            message,
            line: at.line,
            column: at.column,
            move_number,
            variation,
        }
    }

    /// Pairs findings, which are in the order of the text, with their lines and columns.
    pub fn locate(
        findings: Vec<Finding>,
        tree: Tree<'_>,
        origin: Location,
    ) -> impl Iterator<Item = (Finding, Location)> {
        let (mut at, mut offset) = (origin, 0);
        findings.into_iter().map(move |finding| {
            let start = (finding.span.start as usize).min(tree.source().len());
            (at, offset) = (at.after(&tree.source()[offset..start]), start);
            (finding, at)
        })
    }

    pub fn write_line(&self, place: Place<'_>, paint: Paint, out: &mut String) {
        let title = paint.severity(self.severity, format!("{}[{}]", self.severity, self.code));
        let game = place.game.filter(|_| !place.is_only_game).map(|game| format!("game {game}: "));
        let (path, game) = (path_name(place.path), game.unwrap_or_default());
        say!(
            out,
            "{path}:{}:{}: {title}: {game}{}",
            self.line,
            self.column,
            printable(&self.message)
        );
    }
}
