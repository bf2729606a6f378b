mod totals;

use std::io::{self, IsTerminal};

use anyhow::{Result, bail};
use clap::ValueEnum;
use serde::Serialize;

use super::explain::code;
use crate::batch::{Entry, Failure, FailureKind, Place};
use crate::check::{self, Code, Finding, Findings, Policy, Severity};
use crate::cli::finding_row::FindingRow;
use crate::cli::options::{Format, Global, Inputs, Report, RuleChoice};
use crate::cli::session;
use crate::cli::task::{Page, Status, Task};
use crate::cli::text::{Paint, game_name, path_name, plural, printable, say};
use crate::cli::{rows, snippet};
use crate::record::{Basis, Preferences};
use crate::scoring::Scorer;
use crate::sgf::Location;
use totals::Totals;

#[derive(clap::Args)]
#[command(after_long_help = "\
Examples:
  sgfkit validate games/
  sgfkit validate games/ --summary
  sgfkit validate games/ --rules tromp-taylor --main-line --list good -0 | xargs -0 cp -t clean/")]
pub struct Args {
    /// Check only the main line, not the variations
    #[arg(long, hide_short_help = true)]
    main_line: bool,
    /// Also count each game, and compare the count with RE
    #[arg(long)]
    results: bool,
    /// Treat warnings as errors, and show the quirks
    #[arg(long)]
    strict: bool,
    /// Drop findings with these codes
    #[arg(long, value_name = "CODE", value_parser = code, value_delimiter = ',')]
    allow: Vec<Code>,
    /// Make findings with these codes errors
    #[arg(long, value_name = "CODE", value_parser = code, value_delimiter = ',', hide_short_help = true)]
    deny: Vec<Code>,
    /// Also show the quirks: notes that are ordinary in real archives
    #[arg(long, help_heading = "Output")]
    all: bool,
    /// Print only the number of findings of each code
    #[arg(long, help_heading = "Output", conflicts_with = "list")]
    summary: bool,
    /// Print only the paths of the files without errors, or with them
    #[arg(long, value_name = "WHICH", help_heading = "Output", conflicts_with = "format")]
    list: Option<Listing>,
    /// One line a finding, or source line and board too [default: full on a terminal]
    #[arg(long, help_heading = "Output", hide_short_help = true)]
    style: Option<Style>,
    #[command(flatten)]
    report: Report,
    #[command(flatten)]
    rules: RuleChoice,
    #[command(flatten)]
    inputs: Inputs,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Listing {
    Good,
    Bad,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Style {
    Short,
    Full,
}

#[derive(Default, Serialize)]
struct Row {
    ok: bool,
    legal: Option<bool>,
    first_illegal_move: Option<u32>,
    rules: Option<String>,
    rules_basis: Option<Basis>,
    findings: Vec<FindingRow>,
    findings_omitted: usize,
}

struct Validate<'a> {
    args: &'a Args,
    options: check::Options,
    paint: Paint,
}

pub fn run(args: &Args, global: &Global) -> Result<Status> {
    if let Some(both) = args.allow.iter().find(|code| args.deny.contains(code)) {
        bail!("`{}` is both allowed and denied; choose one", both.name());
    }
    let is_text = args.report.format == Format::Text;
    let only_totals = args.summary || args.list.is_some();
    let full = args.style.map_or_else(|| io::stdout().is_terminal(), |style| style == Style::Full);
    let policy = Policy {
        allowed: args.allow.clone(),
        denied: args.deny.clone(),
        strict: args.strict,
        hide_quirks: only_totals || (is_text && !args.all && !args.strict),
        with_scenes: is_text && full && !only_totals,
    };
    let options = check::Options {
        preferences: args.rules.preferences(),
        policy,
        main_line_only: args.main_line,
        results: args.results,
    };
    session::run(&Validate { args, options, paint: global.paint() }, &args.inputs, global)
}

impl Validate<'_> {
    fn reports_games(&self) -> bool {
        !self.args.summary && self.args.list.is_none()
    }
}

impl Task for Validate<'_> {
    type Scratch = Scorer;
    type Totals = Totals;
    type Row = Row;

    fn format(&self) -> Format {
        if self.reports_games() { self.args.report.format } else { Format::Text }
    }

    fn preferences(&self) -> Option<&Preferences> {
        Some(&self.options.preferences)
    }

    fn games_per_unit(&self) -> usize {
        if self.args.results { 8 } else { 128 }
    }

    fn game(&self, entry: &Entry<'_>, scorer: &mut Scorer, page: &mut Page<Totals>) {
        let (place, tree) = (entry.place, entry.tree);
        let mut findings = Findings::new(&self.options.policy);
        let played = check::game(tree, &self.options, scorer, &mut findings);
        if entry.neighbours.has_unclear_end {
            check::unclear_end(tree, &mut findings);
        }
        if let Some(import) = entry.import {
            check::import(import, &mut findings);
        }
        if let Some((first, number)) = entry.neighbours.first_game.zip(place.game) {
            first.check(tree, number, &mut findings);
        }
        if let Some(scored) = played.as_ref().and_then(|played| played.scored.as_deref()) {
            page.totals.results.add(Some(scored));
        }
        let ok = !findings.has_errors();
        page.raise(if ok { Status::Fine } else { Status::Negative });
        page.totals.add(findings.counts(), self.args.list.map(|_| place.path));
        if !self.reports_games() {
            return;
        }

        let (findings, findings_omitted) = findings.finish();
        let mut last = place.origin;
        let mut finding_rows = Vec::new();
        for (finding, at) in FindingRow::locate(findings, tree, place.origin) {
            last = at;
            if self.options.policy.with_scenes {
                snippet::write(
                    &finding,
                    &path_name(place.path),
                    at,
                    tree,
                    self.paint,
                    &mut page.out,
                );
            } else {
                // The text in hand keeps the lines of an imported record, but not its columns.
                let column = if entry.import.is_some() { 1 } else { at.column };
                finding_rows.push(FindingRow::new(finding, Location { column, ..at }));
            }
        }
        if self.format() == Format::Text {
            finding_rows.iter().for_each(|row| row.write_line(place, self.paint, &mut page.out));
            if findings_omitted > 0 {
                let (path, more) =
                    (path_name(place.path), plural(findings_omitted as u64, "more finding"));
                say!(page.out, "{path}:{}:{}: note: {more} in this game", last.line, last.column);
            }
            return;
        }
        let row = Row {
            ok,
            legal: played.as_ref().map(|played| played.first_illegal_move.is_none()),
            first_illegal_move: played.as_ref().and_then(|played| played.first_illegal_move),
            rules: played.as_ref().map(|played| played.terms.rules.name().to_owned()),
            rules_basis: played.as_ref().map(|played| played.terms.rules_basis),
            findings: finding_rows,
            findings_omitted,
        };
        rows::write(self.format(), place, &row, None, &mut page.out);
    }

    fn failure(&self, place: Place<'_>, failure: &Failure, page: &mut Page<Totals>) {
        let code = match failure.kind {
            FailureKind::Unreadable => Code::Unreadable,
            FailureKind::Damaged | FailureKind::Unopened => Code::DamagedArchive,
            FailureKind::NoGame => Code::NoGame,
            FailureKind::TooLarge => Code::TooLarge,
            FailureKind::Internal => Code::InternalError,
        };
        // What was never checked cannot be allowed, except a file that plainly holds no game.
        let allowed = code == Code::NoGame && self.args.allow.contains(&code);
        let status = if allowed { Status::Fine } else { failure.kind.into() };
        page.raise(status);
        // A whole archive left unread must be seen, whatever form the report has.
        let is_told = status == Status::Trouble || failure.kind == FailureKind::Unopened;
        if is_told {
            say!(page.err, "sgfkit: {}: {}", game_name(place), printable(&failure.message));
        }
        let mut findings = Vec::new();
        if !allowed {
            page.totals.add(&[(code, Severity::Error, 1)], self.args.list.map(|_| place.path));
            let (message, span) = (failure.message.clone(), Default::default());
            let finding = Finding {
                code,
                severity: Severity::Error,
                message,
                span,
                at_move: None,
                scene: None,
            };
            findings.push(FindingRow::new(finding, place.origin));
        }
        if self.format() != Format::Text {
            let row = Row { ok: allowed, findings, ..Row::default() };
            rows::write(self.format(), place, &row, Some(&failure.message), &mut page.out);
        } else if self.reports_games() && !is_told {
            findings.iter().for_each(|row| row.write_line(place, self.paint, &mut page.out));
        }
    }

    fn absorb(&self, totals: &mut Totals, page: Totals, out: &mut Vec<u8>) {
        totals.absorb(page);
        // The last file may have more games on the next page.
        self.list(totals, 1, out);
    }

    fn finish(&self, mut totals: Totals, out: &mut Vec<u8>) -> Vec<String> {
        self.list(&mut totals, 0, out);
        if self.args.summary {
            out.extend(totals.by_code(self.args.report.format).bytes());
        }
        let mut remarks = totals.remarks(self.options.policy.hide_quirks && self.reports_games());
        remarks.extend(totals.results.remarks(self.args.results));
        remarks
    }
}

impl Validate<'_> {
    fn list(&self, totals: &mut Totals, keep: usize, out: &mut Vec<u8>) {
        let as_bytes = self.args.inputs.null || !io::stdout().is_terminal();
        for (path, ok) in totals.files.drain(..totals.files.len().saturating_sub(keep)) {
            if ok == (self.args.list == Some(Listing::Good)) {
                match as_bytes {
                    true => out.extend(path.as_os_str().as_encoded_bytes()),
                    false => out.extend(path_name(&path).bytes()),
                }
                out.push(if self.args.inputs.null { 0 } else { b'\n' });
            }
        }
    }
}
