mod report;

use anyhow::{Result, bail};
use clap::ValueEnum;

use crate::batch::Entry;
use crate::batch::sink::Piece;
use crate::cli::count_totals::CountTotals;
use crate::cli::counting::Counting;
use crate::cli::options::{Format, Global, Inputs, Report, RuleChoice};
use crate::cli::output::{Destination, Files};
use crate::cli::rows;
use crate::cli::session;
use crate::cli::task::{Page, Status, Task};
use crate::cli::text::{game_name, say};
use crate::record::Preferences;
use crate::scoring::{self, Scored, Scorer, annotate};
use report::Row;

#[derive(clap::Args)]
#[command(after_long_help = "\
Examples:
  sgfkit score game.sgf --board
  sgfkit score games/ --rules chinese --format csv
  sgfkit score games/ --check
  sgfkit score game.sgf --to sgf -o counted.sgf")]
pub struct Args {
    /// Report only the settled counts that contradict RE, and fail if there are any
    #[arg(long)]
    check: bool,
    /// Show how each total is made up [default for a single game]
    #[arg(long, help_heading = "Output", hide_short_help = true)]
    breakdown: bool,
    /// Show the counted board
    #[arg(long, help_heading = "Output")]
    board: bool,
    /// Write the records instead, with the added moves and TB and TW
    #[arg(long, value_name = "FORM", help_heading = "Output", conflicts_with_all = ["format", "check", "board", "breakdown"], hide_short_help = true)]
    to: Option<Form>,
    #[command(flatten)]
    report: Report,
    #[command(flatten)]
    files: Files,
    #[command(flatten)]
    rules: RuleChoice,
    #[command(flatten)]
    counting: Counting,
    #[command(flatten)]
    inputs: Inputs,
}

#[derive(Clone, Copy, ValueEnum)]
enum Form {
    Sgf,
}

struct Score<'a> {
    args: &'a Args,
    preferences: Preferences,
    options: scoring::Options,
    one_file: bool,
}

pub fn run(args: &Args, global: &Global) -> Result<Status> {
    if args.files.are_named() && args.to.is_none() {
        bail!(
            "-o and --out-dir are for counted records; add --to sgf, or redirect the report with >"
        );
    }
    let score = Score {
        args,
        preferences: Preferences { komi: args.counting.komi, ..args.rules.preferences() },
        options: args.counting.options()?,
        one_file: args.inputs.is_one_file(),
    };
    session::run(&score, &args.inputs, global)
}

impl Task for Score<'_> {
    type Scratch = Scorer;
    type Totals = CountTotals;
    type Row = Row;

    fn preferences(&self) -> Option<&Preferences> {
        Some(&self.preferences)
    }

    fn format(&self) -> Format {
        self.args.report.format
    }

    fn destination(&self) -> Destination {
        self.args.files.destination("sgf")
    }

    fn games_per_unit(&self) -> usize {
        8
    }

    fn game(&self, entry: &Entry<'_>, scorer: &mut Scorer, page: &mut Page<CountTotals>) {
        let Some(record) = self.record(entry, page) else { return };
        let terms = self.preferences.terms(&record);
        let scored = self
            .options
            .counts(&record)
            .then(|| Scored::of(&record, &terms, &self.preferences, &self.options, scorer));
        let scored = match scored.transpose() {
            Ok(scored) => scored,
            Err(error) => {
                return self.refuse(entry.place, &error.to_string(), Status::Trouble, page);
            }
        };
        let scored = scored.as_ref();
        page.totals.add(scored);
        let mismatch = scored.and_then(|scored| scored.mismatch.as_ref());
        if self.args.check && mismatch.is_some_and(|mismatch| !mismatch.rests_on_assumption) {
            page.raise(Status::Negative);
        }
        if self.args.to.is_some() {
            let mut bytes = Vec::new();
            annotate::write(record.tree, entry.flaw_marks(), scored, &mut bytes);
            page.pieces.push(Piece::new(entry.place, bytes));
        } else if self.format() != Format::Text {
            rows::write(
                self.format(),
                entry.place,
                &Row::new(&record, &terms, scored),
                None,
                &mut page.out,
            );
        } else if !self.args.check || mismatch.is_some() {
            say!(page.out, "{}: {}", game_name(entry.place), report::line(&record, &terms, scored));
            let is_alone = self.one_file && entry.place.is_only_game;
            page.out.extend(scored.filter(|_| self.args.board).map(report::board));
            page.out.extend(
                scored
                    .filter(|_| self.args.breakdown || is_alone)
                    .map(|scored| report::details(scored, &terms)),
            );
        }
    }

    fn absorb(&self, totals: &mut CountTotals, page: CountTotals, _out: &mut Vec<u8>) {
        totals.absorb(page);
    }

    fn finish(&self, totals: CountTotals, _out: &mut Vec<u8>) -> Vec<String> {
        totals.remarks(self.args.check)
    }
}
