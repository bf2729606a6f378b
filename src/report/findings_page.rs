//! The findings of a run as a page for those who sent the records.

use std::cmp::Reverse;

use super::chart::Bar;
use super::findings::FindingTotals;
use super::html::{Case, Link, Origin, Report};
use super::text::{grouped, plural};
use super::{page, score_page, snippet};
use crate::check::validator::Validation;
use crate::check::{Code, Finding, Severity};
use crate::record::{Game, Place};

fn text(finding: &Finding) -> String {
    format!("Line {}: {}", finding.line, finding.message)
}

/// Its link opens the game at the move of the finding, or else at the node that has it.
fn case(game: &Game<'_>, finding: &Finding, score: Option<&crate::Score>) -> Case {
    if let Some(score) = score.filter(|_| finding.code == Code::ResultMismatch.name()) {
        return score_page::case(game, &text(finding), score);
    }
    let address = match (finding.move_number, finding.variation.unwrap_or(0)) {
        (Some(number), 0) => format!("{number}n0"),
        (Some(number), variation) => format!("{number}v{variation}n0"),
        (None, _) => {
            let tree = game.tree();
            let before = tree
                .all_nodes()
                .take_while(|&node| tree.node_span(node).start <= finding.span.start);
            format!("node{}", before.last().unwrap_or(0))
        }
    };
    let figure = finding.scene.as_deref().map(snippet::figure);
    Case { link: Link::to(game, address), ..page::case(game, &text(finding), figure) }
}

impl FindingTotals {
    /// Keeps a game for the page, where it is listed once under each of its codes.
    pub fn note(&mut self, game: &Game<'_>, found: &Validation) {
        let cases = &mut self.cases;
        let kind = |finding: &Finding| (Reverse(finding.severity), finding.code);
        for (index, finding) in found.findings.iter().enumerate() {
            if found.findings[..index].iter().all(|earlier| kind(earlier) != kind(finding)) {
                cases.add(kind(finding), || case(game, finding, found.score.as_deref()));
            }
        }
    }

    /// Keeps for the page what could not be read.
    pub fn note_unread(&mut self, place: Place<'_>, finding: &Finding) {
        self.cases.add((Reverse(finding.severity), finding.code), || {
            page::unread_case(place, &finding.message)
        });
    }

    /// The findings as an HTML page, which names the command that made it.
    pub fn to_html(&self, origin: &Origin) -> String {
        let (mut page, counts) = (
            Report::new(
                "What is wrong with these records?",
                &Origin { failures: 0, ..origin.clone() },
            ),
            self.in_order(),
        );
        let of = |wanted: Severity| counts.iter().filter(move |count| count.0.1 == wanted);
        let findings = |severity| grouped(of(severity).map(|count| count.1[0]).sum());
        page.totals(&[
            (grouped(self.games), "records"),
            (grouped(self.with_errors), "with errors"),
            (findings(Severity::Error), "errors"),
            (findings(Severity::Warning), "warnings"),
            (findings(Severity::Note), "notes"),
        ]);
        for severity in [Severity::Error, Severity::Warning, Severity::Note] {
            let bars: Vec<_> = of(severity)
                .map(|&(&(code, _), &[_, games])| {
                    Bar::count(code.name().to_owned(), games, grouped(games))
                })
                .collect();
            page.chart(&format!("Records with each kind of {severity}"), &bars, false, "");
        }
        for &(&(code, severity), &[_, games]) in &counts {
            let listed =
                self.cases.kinds().find(|kind| *kind.0 == (Reverse(severity), code.name()));
            page.section(&format!("{}: {}", code.about().summary, plural(games, "record")));
            page.aside(&format!(
                "{severity}[{}] {}",
                code.name(),
                code.about().detail.replace('`', "")
            ));
            page.cases(games, listed.map_or(&[], |kind| kind.2));
        }
        page.finish()
    }
}
