mod page;
mod totals;

use std::io::{self, IsTerminal};

use anyhow::{Result, bail};
use clap::ValueEnum;

use super::explain::code;
use crate::Error;
use crate::check::{self, Code, Policy, Severity};
use crate::cli::options::{Form, Global, Inputs, RuleChoice};
use crate::cli::task::{Page, Status, Task};
use crate::cli::text::{Paint, game_name, path_name, plural, printable, say};
use crate::cli::{advice, session, snippet};
use crate::game::{Game, Place};
use crate::ops::{Finding, Validation, Validator};
use crate::record::Preferences;
use crate::table::{self as rows, Format};
use totals::Totals;

#[derive(clap::Args)]
#[command(after_long_help = "\
Examples:
  sgfkit validate games/
  sgfkit validate games/ --summary
  sgfkit validate games/ --format html > report.html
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
    /// The form of the report: text, jsonl, csv, tsv or html
    #[arg(long, default_value = "text", value_parser = Form::parser(Form::Html), hide_possible_values = true, help_heading = "Output")]
    format: Form,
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

struct Validate<'a> {
    args: &'a Args,
    options: check::Options,
    paint: Paint,
}

pub fn run(args: &Args, global: &Global) -> Result<Status> {
    if let Some(both) = args.allow.iter().find(|code| args.deny.contains(code)) {
        bail!("`{}` is both allowed and denied; choose one", both.name());
    }
    let (is_text, is_page) = (args.format.format() == Format::Text, args.format == Form::Html);
    let only_totals = args.summary || args.list.is_some();
    let full = is_page
        || args.style.map_or_else(|| io::stdout().is_terminal(), |style| style == Style::Full);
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
    type Tools = Validator;
    type Totals = Totals;
    type Row = Validation;

    const REPORTS_DAMAGE: bool = true;

    fn tools(&self) -> Validator {
        Validator::with(self.options.clone())
    }

    fn format(&self) -> Format {
        if self.reports_games() { self.args.format.format() } else { Format::Text }
    }

    fn preferences(&self) -> Option<&Preferences> {
        Some(&self.options.preferences)
    }

    fn games_per_unit(&self) -> usize {
        if self.args.results { 8 } else { 128 }
    }

    fn game(
        &self,
        game: &Game<'_>,
        validator: &mut Validator,
        page: &mut Page<Totals>,
    ) -> Result<(), Error> {
        let (mut found, place) = (validator.validate(game), game.place());
        if let Some(score) = found.score.as_deref() {
            page.totals.results.add(Some(score));
        }
        page.raise(if found.ok { Status::Fine } else { Status::Negative });
        page.totals.add(&found.counts, self.args.list.map(|_| place.path));
        advice::on_findings(&mut found.findings);
        match self.format() {
            _ if !self.reports_games() => {}
            _ if self.args.format == Form::Html => page::note(game, &found, &mut page.totals.cases),
            Format::Text => self.write(&found, game, &mut page.out),
            format => rows::write(format, place, &found, None, &mut page.out),
        }
        Ok(())
    }

    fn failure(&self, place: Place<'_>, error: &Error, page: &mut Page<Totals>) {
        let (code, finding) = Finding::of_failure(error, place.origin);
        // What was never checked cannot be allowed, except a file that plainly holds no game.
        let ok = code == Code::NoGame && self.args.allow.contains(&code);
        let status = if ok { Status::Fine } else { error.into() };
        page.raise(status);
        // A whole archive left unread must be seen, whatever form the report has.
        let is_told = status == Status::Trouble || matches!(error, Error::UnopenedArchive(_));
        if is_told {
            say!(page.err, "sgfkit: {}: {}", game_name(place), printable(&finding.message));
        }
        if !ok {
            page.totals.add(&[(code, Severity::Error, 1)], self.args.list.map(|_| place.path));
        }
        if self.format() != Format::Text {
            let row = Validation {
                ok,
                findings: Vec::from_iter((!ok).then_some(finding)),
                ..Validation::default()
            };
            rows::write(self.format(), place, &row, Some(&error.to_string()), &mut page.out);
        } else if self.args.format == Form::Html {
            page::note_unread(place, &finding, ok, &mut page.totals.cases);
        } else if self.reports_games() && !is_told && !ok {
            snippet::write_line(&finding, place, self.paint, &mut page.out);
        }
    }

    fn absorb(&self, totals: &mut Totals, page: Totals, out: &mut Vec<u8>) {
        totals.absorb(page);
        // The last file may have more games on the next page.
        self.list(totals, 1, out);
    }

    fn finish(&self, mut totals: Totals, out: &mut Vec<u8>) -> Vec<String> {
        self.list(&mut totals, 0, out);
        if self.args.format == Form::Html {
            out.extend(page::write(&totals).bytes());
        } else if self.args.summary {
            out.extend(totals.by_code(self.args.format.format()).bytes());
        }
        let mut remarks = totals.remarks(self.options.policy.hide_quirks && self.reports_games());
        remarks.extend(totals.results.remarks(self.args.results));
        remarks
    }
}

impl Validate<'_> {
    fn write(&self, found: &Validation, game: &Game<'_>, out: &mut String) {
        for finding in &found.findings {
            match self.options.policy.with_scenes {
                true => {
                    snippet::write(finding, &path_name(game.path()), game.tree(), self.paint, out)
                }
                false => snippet::write_line(finding, game.place(), self.paint, out),
            }
        }
        if let Some(Finding { line, column, .. }) =
            found.findings.last().filter(|_| found.findings_omitted > 0)
        {
            let more = plural(found.findings_omitted as u64, "more finding");
            say!(out, "{}:{line}:{column}: note: {more} in this game", path_name(game.path()));
        }
    }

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
