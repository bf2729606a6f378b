mod gate;

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use anyhow::{Result, bail};
use clap::ValueEnum;
use sgfkit::report::{self, CountTotals, FindingTotals, Paint, Rows, path_name, plural, printable};
use sgfkit::{
    Absorb, Code, Error, Finding, Format, Game, Place, Policy, Validation, Validator, say,
};

use super::explain::code;
use crate::cli::advice;
use crate::cli::inputs::Inputs;
use crate::cli::options::{Build, Form, Global, RuleChoice};
use crate::cli::page::{Page, Status};
use crate::cli::session::{Session, Setup};
use gate::Gate;

#[derive(clap::Args)]
#[command(after_long_help = "\
The exit status is 1 if a record has an error. `sgfkit explain CODE` describes a finding, and
`sgfkit fix` repairs what is certain.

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
    #[arg(long, value_name = "NAMES", value_parser = property, value_delimiter = ',')]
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
    /// Also list the quirks, which are notes that most real archives earn
    #[arg(long, help_heading = "Output")]
    all: bool,
    /// Print only the number of findings of each code
    #[arg(long, help_heading = "Output", conflicts_with = "list")]
    summary: bool,
    /// Print only the paths of the files without errors, or with them
    #[arg(long, value_name = "WHICH", help_heading = "Output", conflicts_with = "format")]
    list: Option<Listing>,
    /// Show each finding on one line, or in full with its source and board [default: full on a terminal]
    #[arg(long, help_heading = "Output", hide_short_help = true)]
    style: Option<Style>,
    /// The form of the report: text, jsonl, csv, tsv, html or github
    #[arg(long, default_value = "text", value_parser = Form::parser(&["html", "github"]), hide_possible_values = true, help_heading = "Output")]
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

sgfkit::totals! {
    struct Totals {
        findings: FindingTotals,
        results: CountTotals,
        /// For `--list`, the file of each game, and whether the game is free of errors.
        files: Vec<(PathBuf, bool)>,
        /// With a baseline, what was checked waits for its turn.
        waiting: Vec<(Waiting, Validation)>,
    }
}

enum Waiting {
    Game(Box<Game<'static>>),
    /// With its number, and whether its file has no other game.
    Failure(PathBuf, (Option<u64>, bool), Error),
}

struct Validate<'a> {
    args: &'a Args,
    /// That of the games' rows.
    format: Format,
    reports_games: bool,
    shows_boards: bool,
    paint: Paint,
}

fn property(name: &str) -> Result<String> {
    sgfkit::property_named(name)
        .map_err(|error| anyhow::anyhow!("{error}; --where can test any field"))
}

/// A whole archive left unread must be seen, whatever form the report has.
fn is_told(error: &Error) -> bool {
    Status::from(error) == Status::Trouble || matches!(error, Error::UnopenedArchive(_))
}

pub fn run(args: &Args, global: &Global) -> Result<Status> {
    if let Some(both) = args.allow.iter().find(|code| args.deny.contains(code)) {
        bail!("`{}` is both allowed and denied; choose one", both.name());
    }
    let reports_games = !args.summary && args.list.is_none();
    let format = if reports_games { args.format.format() } else { Format::Text };
    let is_full =
        args.style.map_or_else(|| io::stdout().is_terminal(), |style| style == Style::Full);
    let shows_boards = reports_games
        && (args.format == Form::Html || (is_full && args.format == Form::Plain(Format::Text)));
    let mut gate = Gate::open(args.baseline.as_deref(), args.write_baseline.as_deref())?;
    let (has_gate, validate) = (
        gate.is_some(),
        Validate { args, format, reports_games, shows_boards, paint: global.paint() },
    );
    let policy = Policy {
        allowed: args.allow.clone(),
        denied: args.deny.clone(),
        strict: args.strict,
        hide_quirks: !reports_games
            || (format == Format::Text && args.format != Form::Html && !args.all && !args.strict),
        with_scenes: shows_boards,
        keeps_all: has_gate || args.per_finding,
    };
    let setup = Setup {
        rows: if args.per_finding {
            Rows::new(format, &FindingRow::default())
        } else {
            Rows::new(format, &Validation::default())
        },
        preferences: args.rules.preferences(),
        batch: args.results.then_some(8),
        reports_damage: true,
        ..Setup::default()
    };
    let validator = || {
        let validator =
            Validator::new().preferences(setup.preferences.clone()).policy(policy.clone());
        validator
            .requiring(args.require.clone())
            .when(args.main_line, Validator::main_line_only)
            .when(args.results, Validator::with_results)
    };
    let check = |game: &Game<'_>, validator: &mut Validator, page: &mut Page<Totals>| {
        let found = validator.validate(game);
        found.score.iter().for_each(|score| page.totals.results.add(Some(score)));
        match has_gate {
            true => {
                page.totals.waiting.push((Waiting::Game(game.clone().into_owned().into()), found))
            }
            false => validate.report(game, found, page),
        }
        Ok(())
    };
    let fail = |place: Place<'_>, error: &Error, page: &mut Page<Totals>| {
        let mut found = Validation::of_failure(place, error);
        // What was never checked cannot be allowed, except a file that plainly holds no game.
        if matches!(error, Error::NoGame(_)) && args.allow.contains(&Code::NoGame) {
            found = Validation::default();
            found.ok = true;
        }
        if is_told(error) {
            say!(page.err, "sgfkit: {place}: {}", printable(&error.to_string()));
        }
        match has_gate {
            true => page.totals.waiting.push((
                Waiting::Failure(
                    place.path.into(),
                    (place.game, place.is_only_game),
                    error.clone(),
                ),
                found,
            )),
            false => validate.report_failure(place, error, &found, page),
        }
    };
    let (mut session, mut totals) =
        (Session::open(&setup, &args.inputs, global)?, Totals::default());
    session.read_pages(validator, check, fail, |more, page| {
        totals.absorb(more);
        if let Some(gate) = &mut gate {
            let sifted = validate.sift(gate, std::mem::take(&mut totals.waiting));
            totals.absorb(sifted.totals);
            page.raise(sifted.status);
            page.out += &sifted.out;
        }
        // The last file may have more games on the next page.
        page.pieces.push(validate.list(&mut totals.files, 1));
        Ok(())
    })?;
    session.delivery.add(validate.list(&mut totals.files, 0))?;
    if let Some(gate) = gate.filter(|_| !session.lacks_games()) {
        gate.close(&mut session, global)?;
    }
    if args.format == Form::Html {
        session.print(&totals.findings.to_html(&session.origin("--format csv --per-finding")));
    } else if args.summary {
        session.print(&totals.findings.by_code(args.format.format()));
    }
    let (found, hidden) = totals.findings.in_brief(policy.hide_quirks && reports_games);
    let hidden = (hidden > 0)
        .then(|| plural(hidden, "quirk") + " not shown (--summary counts them, --all shows them)");
    session
        .remarks
        .extend([found].into_iter().chain(hidden).chain(totals.results.remarks(args.results)));
    session.close()
}

impl Validate<'_> {
    fn sift(&self, gate: &mut Gate, waiting: Vec<(Waiting, Validation)>) -> Page<Totals> {
        let mut page = Page::default();
        for (waiting, mut found) in waiting {
            match waiting {
                Waiting::Game(game) => {
                    gate.sift(game.path(), Some(&game), &mut found);
                    if !self.args.per_finding {
                        found.shorten();
                    }
                    self.report(&game, found, &mut page);
                }
                Waiting::Failure(path, number, error) => {
                    // What could not be opened may hold anything.
                    if Status::from(&error) != Status::Trouble {
                        gate.sift(&path, None, &mut found);
                    }
                    let mut place = Place::whole_file(&path);
                    (place.game, place.is_only_game) = number;
                    self.report_failure(place, &error, &found, &mut page);
                }
            }
        }
        page
    }

    fn count(&self, place: Place<'_>, found: &Validation, totals: &mut Totals) {
        totals.findings.add(found);
        totals.files.extend(self.args.list.map(|_| (place.path.to_owned(), found.ok)));
    }

    fn report(&self, game: &Game<'_>, mut found: Validation, page: &mut Page<Totals>) {
        page.fail_if(!found.ok);
        self.count(game.place(), &found, &mut page.totals);
        advice::on_findings(&mut found.findings);
        match self.format {
            _ if !self.reports_games => {}
            _ if self.args.format == Form::Html => page.totals.findings.note(game, &found),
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
            self.count(place, found, &mut page.totals);
        }
        if self.format != Format::Text {
            self.write_rows(place, found, Some(&error.to_string()), &mut page.out);
        } else if self.args.format == Form::Html {
            found
                .findings
                .iter()
                .for_each(|finding| page.totals.findings.note_unread(place, finding));
        } else if self.reports_games && (!is_told(error) || self.args.format == Form::Github) {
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
                .for_each(|finding| report::write_row(self.format, place, finding, error, out)),
            false => report::write_row(self.format, place, found, error, out),
        }
    }

    fn write_line(&self, finding: &Finding, place: Place<'_>, out: &mut String) {
        match self.args.format {
            Form::Github => report::write_annotation(finding, place, out),
            _ => report::write_finding(finding, place, self.paint, out),
        }
    }

    fn write(&self, found: &Validation, game: &Game<'_>, out: &mut String) {
        for finding in &found.findings {
            match self.shows_boards {
                true => report::write_finding_in_full(finding, game, self.paint, out),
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

    /// The paths that `--list` asks for, but for the last `keep` files.
    fn list(&self, files: &mut Vec<(PathBuf, bool)>, keep: usize) -> sgfkit::Piece {
        files.dedup_by(|later, earlier| {
            earlier.1 &= later.1 || later.0 != earlier.0;
            later.0 == earlier.0
        });
        let (mut out, null) = (Vec::new(), self.args.inputs.null);
        let is_wanted = |file: &(PathBuf, bool)| file.1 == (self.args.list == Some(Listing::Good));
        for (path, _) in files.drain(..files.len().saturating_sub(keep)).filter(is_wanted) {
            match null || !io::stdout().is_terminal() {
                true => out.extend(path.as_os_str().as_encoded_bytes()),
                false => out.extend(path_name(&path).bytes()),
            }
            out.push(if null { 0 } else { b'\n' });
        }
        sgfkit::Piece::named("", out)
    }
}
