mod gate;
mod page;
mod totals;

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use anyhow::{Result, bail};
use clap::ValueEnum;

use super::explain::code;
use crate::Error;
use crate::check::{self, Code, Policy};
use crate::cli::options::{self, Form, Global, Inputs, RuleChoice};
use crate::cli::session::Session;
use crate::cli::task::{Page, Status, Task};
use crate::cli::text::{Paint, game_name, path_name, plural, printable, say};
use crate::cli::{advice, snippet};
use crate::game::{Game, Place};
use crate::ops::{Finding, Validation, Validator};
use crate::record::Preferences;
use crate::table::{self as rows, Format};
use gate::{Gate, Waiting};
use totals::Totals;

#[derive(clap::Args)]
#[command(after_long_help = "\
Examples:
  sgfkit validate games/
  sgfkit validate games/ --summary
  sgfkit validate games/ --format html > report.html
  sgfkit validate games/ --require black,white,date --baseline known.json --format github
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
    /// Every game must have these properties or fields
    #[arg(long, value_name = "NAMES", value_parser = options::property, value_delimiter = ',')]
    require: Vec<String>,
    /// Report only the findings that this file does not know
    #[arg(long, value_name = "FILE", hide_short_help = true)]
    baseline: Option<PathBuf>,
    /// Write today's errors and warnings as a baseline
    #[arg(long, value_name = "FILE", conflicts_with_all = ["baseline", "shard", "format", "list", "per_finding"], hide_short_help = true)]
    write_baseline: Option<PathBuf>,
    /// Give each finding a row, and not each game
    #[arg(long, help_heading = "Output", conflicts_with_all = ["summary", "list"], hide_short_help = true)]
    per_finding: bool,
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
    /// The form of the report: text, jsonl, csv, tsv, html or github
    #[arg(long, default_value = "text", value_parser = Form::parser(Form::Github), hide_possible_values = true, help_heading = "Output")]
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
    has_gate: bool,
}

/// The columns of a finding.
#[derive(Default, serde::Serialize)]
struct FindingRow {
    code: (),
    severity: (),
    message: (),
    line: (),
    column: (),
    r#move: (),
    variation: (),
}

pub fn run(args: &Args, global: &Global) -> Result<Status> {
    if let Some(both) = args.allow.iter().find(|code| args.deny.contains(code)) {
        bail!("`{}` is both allowed and denied; choose one", both.name());
    }
    let (is_text, is_page) = (args.format.format() == Format::Text, args.format == Form::Html);
    let only_totals = args.summary || args.list.is_some();
    let full = is_page
        || args.style.map_or_else(|| io::stdout().is_terminal(), |style| style == Style::Full);
    let gate = Gate::open(args.baseline.as_deref(), args.write_baseline.as_deref())?;
    let policy = Policy {
        allowed: args.allow.clone(),
        denied: args.deny.clone(),
        strict: args.strict,
        hide_quirks: only_totals || (is_text && !args.all && !args.strict),
        with_scenes: is_text && full && !only_totals && args.format != Form::Github,
        keeps_all: gate.is_some() || args.per_finding,
    };
    let options = check::Options {
        preferences: args.rules.preferences(),
        policy,
        main_line_only: args.main_line,
        results: args.results,
        required: args.require.clone(),
    };
    let validate = Validate { args, options, paint: global.paint(), has_gate: gate.is_some() };
    let mut session = Session::open(&validate, &args.inputs, global)?;
    session.totals().gate = gate;
    session.read()?;
    // A gate must not pass a folder that has been emptied.
    let is_gate = args.baseline.is_some() || !args.require.is_empty();
    let least = if is_gate && session.lacks_games() { Status::Negative } else { Status::Fine };
    let Some(gate) = session.totals().gate.take() else {
        return Ok(session.close(Vec::new())?.max(least));
    };
    let is_whole = !session.is_cut_short() && session.status() != Status::Trouble;
    let (status, remarks) = gate.close(is_whole, global)?;
    Ok(session.close(remarks)?.max(status).max(least))
}

impl Validate<'_> {
    fn reports_games(&self) -> bool {
        !self.args.summary && self.args.list.is_none()
    }

    fn report(&self, game: &Game<'_>, mut found: Validation, page: &mut Page<Totals>) {
        page.raise(if found.ok { Status::Fine } else { Status::Negative });
        page.totals.add(&found.counts, self.args.list.map(|_| game.path()));
        advice::on_findings(&mut found.findings);
        match self.format() {
            _ if !self.reports_games() => {}
            _ if self.args.format == Form::Html => page::note(game, &found, &mut page.totals.cases),
            Format::Text => self.write(&found, game, &mut page.out),
            _ => self.write_rows(game.place(), &found, None, &mut page.out),
        }
    }

    /// `found` has no finding if the failure is excused.
    fn report_failure(
        &self,
        place: Place<'_>,
        error: &Error,
        found: &Validation,
        page: &mut Page<Totals>,
    ) {
        if !found.ok {
            page.raise(error.into());
            page.totals.add(&found.counts, self.args.list.map(|_| place.path));
        }
        if self.format() != Format::Text {
            self.write_rows(place, found, Some(&error.to_string()), &mut page.out);
        } else if self.args.format == Form::Html {
            let finding = &Validation::of_failure(error, place.origin).findings[0];
            page::note_unread(place, finding, found.ok, &mut page.totals.cases);
        } else if self.reports_games() && (!is_told(error) || self.args.format == Form::Github) {
            found
                .findings
                .iter()
                .for_each(|finding| self.write_line(finding, place, &mut page.out));
        }
    }

    fn write_rows(
        &self,
        place: Place<'_>,
        found: &Validation,
        error: Option<&str>,
        out: &mut String,
    ) {
        match self.args.per_finding {
            true => found
                .findings
                .iter()
                .for_each(|finding| rows::write(self.format(), place, finding, error, out)),
            false => rows::write(self.format(), place, found, error, out),
        }
    }

    fn write_line(&self, finding: &Finding, place: Place<'_>, out: &mut String) {
        match self.args.format {
            Form::Github => snippet::write_annotation(finding, place, out),
            _ => snippet::write_line(finding, place, self.paint, out),
        }
    }
}

/// A whole archive left unread must be seen, whatever form the report has.
fn is_told(error: &Error) -> bool {
    Status::from(error) == Status::Trouble || matches!(error, Error::UnopenedArchive(_))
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

    fn header(&self) -> String {
        match self.args.per_finding {
            true => rows::header(self.format(), &FindingRow::default()),
            false => rows::header(self.format(), &Validation::default()),
        }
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
        let found = validator.validate(game);
        if let Some(score) = found.score.as_deref() {
            page.totals.results.add(Some(score));
        }
        match self.has_gate {
            true => {
                page.totals.waiting.push((Waiting::Game(game.clone().into_owned().into()), found))
            }
            false => self.report(game, found, page),
        }
        Ok(())
    }

    fn failure(&self, place: Place<'_>, error: &Error, page: &mut Page<Totals>) {
        // What was never checked cannot be allowed, except a file that plainly holds no game.
        let found =
            match matches!(error, Error::NoGame(_)) && self.args.allow.contains(&Code::NoGame) {
                true => Validation { ok: true, ..Validation::default() },
                false => Validation::of_failure(error, place.origin),
            };
        if is_told(error) {
            say!(page.err, "sgfkit: {}: {}", game_name(place), printable(&error.to_string()));
        }
        match self.has_gate {
            true => page.totals.waiting.push((Waiting::failure(place, error), found)),
            false => self.report_failure(place, error, &found, page),
        }
        page.raise(if Status::from(error) == Status::Trouble {
            Status::Trouble
        } else {
            Status::Fine
        });
    }

    fn absorb(&self, totals: &mut Totals, mut page: Totals, out: &mut Vec<u8>) {
        // Each known finding excuses the first that is like it, so this is done in input order.
        if let Some(gate) = &mut totals.gate {
            let mut sifted = Page::default();
            for (waiting, mut found) in std::mem::take(&mut page.waiting) {
                gate.sift(&waiting, &mut found);
                if !self.args.per_finding {
                    found.shorten();
                }
                match &waiting {
                    Waiting::Game(game) => self.report(game, found, &mut sifted),
                    Waiting::Failure { error, .. } => {
                        self.report_failure(waiting.place(), error, &found, &mut sifted)
                    }
                }
            }
            gate.status = gate.status.max(sifted.status);
            out.extend(sifted.out.bytes());
            totals.absorb(sifted.totals);
        }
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
                false => self.write_line(finding, game.place(), out),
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
