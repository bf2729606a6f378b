mod page;
mod report;

use anyhow::{Result, bail, ensure};
use clap::ValueEnum;

use crate::Error;
use crate::batch::sink::Piece;
use crate::cli::columns::Columns;
use crate::cli::count_totals::CountTotals;
use crate::cli::counting::{Counting, CountingPlan};
use crate::cli::options::{Global, Inputs, RuleChoice};
use crate::cli::outcomes::Summary;
use crate::cli::output::{Destination, Files};
use crate::cli::session;
use crate::cli::tabulation::Tabulation;
use crate::cli::task::{Page, Status, Task};
use crate::cli::text::{game_name, grouped, printable, say};
use crate::diagram::report::Cases;
use crate::game::Game;
use crate::ops::Scorer;
use crate::ops::edit::Proposal;
use crate::ops::outcomes::{Outcomes, Recount, Stated};
use crate::ops::score::ScoreRow;
use crate::record::Preferences;
use crate::rules::Points;
use crate::scoring::{Score, SetApart};
use crate::table::{self as rows, Format};

#[derive(clap::Args)]
#[command(after_long_help = "\
Examples:
  sgfkit score game.sgf --board
  sgfkit score games/ --rules chinese --format csv
  sgfkit score games/ --check --format html > mismatches.html
  sgfkit score games/ --check --to corrections -o corrections.csv
  sgfkit score games/ --from-result --komi 7 --fields black,white,date,margin
  sgfkit score game.sgf --to sgf -o counted.sgf")]
pub struct Args {
    /// Report only the settled counts that contradict RE, and fail if there are any
    #[arg(long)]
    check: bool,
    /// Let the recorded margin steer the count
    #[arg(long, conflicts_with_all = ["check", "move_number"])]
    from_result: bool,
    /// Show how each total is made up [default for a single game]
    #[arg(long, help_heading = "Output", hide_short_help = true)]
    breakdown: bool,
    /// Show the counted board
    #[arg(long, help_heading = "Output")]
    board: bool,
    /// Write records or corrections instead of a report
    #[arg(long, value_name = "FORM", help_heading = "Output", conflicts_with_all = ["format", "board", "breakdown", "fields", "by", "summary"], hide_short_help = true)]
    to: Option<Records>,
    /// With --to sgf, also write the rules, komi and result of the count
    #[arg(long, requires = "to", help_heading = "Output", hide_short_help = true)]
    update: bool,
    #[command(flatten)]
    table: Tabulation,
    #[command(flatten)]
    files: Files,
    #[command(flatten)]
    rules: RuleChoice,
    #[command(flatten)]
    counting: Counting,
    #[command(flatten)]
    inputs: Inputs,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Records {
    /// The records, with the added moves and TB and TW
    Sgf,
    /// What --check finds, as a table for `edit --table`
    Corrections,
}

struct Scoring<'a> {
    args: &'a Args,
    plan: CountingPlan,
    columns: Option<Columns>,
    /// The record's terms, and the count's.
    sides: [Stated; 2],
    one_file: bool,
}

#[derive(Default)]
struct Totals {
    counts: CountTotals,
    recount: Recount,
    cases: Cases<page::Concern>,
    /// The games that kept their terms and result in spite of `--update`.
    not_updated: u64,
}

pub fn run(args: &Args, global: &Global) -> Result<Status> {
    let proposes = args.to == Some(Records::Corrections);
    if args.files.are_named() && args.to.is_none() {
        bail!("-o and --out-dir go with --to sgf or --to corrections; redirect a report with >");
    }
    if args.to.is_some() && args.counting.counts_an_earlier_position() {
        bail!("--to is for the end of a game; cut it first, with `sgfkit convert --move N`");
    }
    if proposes {
        ensure!(
            !args.update && !args.from_result && !args.files.are_many(),
            "--to corrections writes one table, and takes no --update, --from-result or --out-dir"
        );
    } else {
        ensure!(
            !args.check || args.to.is_none(),
            "--check cannot go with --to sgf; --to corrections writes what it finds"
        );
        args.files.one.insist_on_sgf("score")?;
    }
    let mut plan = args.counting.plan(args.rules.preferences())?;
    plan.options.from_result = args.from_result;
    let name = plan.preferences.rules.as_ref().map_or("counted", |rules| rules.name());
    let score = Scoring {
        args,
        columns: args.table.columns(&ScoreRow::default(), &plan)?,
        sides: [Stated::recorded(), Stated::of(name, &plan.preferences)],
        plan,
        one_file: args.inputs.is_one_file(),
    };
    session::run(&score, &args.inputs, global)
}

impl Scoring<'_> {
    /// The form of the table of corrections, if one is written.
    fn corrections(&self) -> Option<Format> {
        let is_tsv = || self.args.files.one.extension() == "tsv";
        (self.args.to == Some(Records::Corrections))
            .then(|| if is_tsv() { Format::Tsv } else { Format::Csv })
    }
}

impl Task for Scoring<'_> {
    type Tools = Scorer;
    type Totals = Totals;
    type Row = ScoreRow;

    fn tools(&self) -> Scorer {
        self.plan.scorer()
    }

    fn preferences(&self) -> Option<&Preferences> {
        Some(&self.plan.preferences)
    }

    fn format(&self) -> Format {
        self.args.table.format()
    }

    fn columns(&self) -> Option<&Columns> {
        self.columns.as_ref()
    }

    fn destination(&self) -> Destination {
        let header = self.corrections().map(|format| rows::header(format, &Proposal::default()));
        Destination {
            header: header.unwrap_or_default().into(),
            ..self.args.files.destination("sgf")
        }
    }

    fn point_option(&self) -> &'static str {
        self.args.counting.point_option()
    }

    fn least_jobs(&self) -> usize {
        self.plan.least_jobs()
    }

    fn games_per_unit(&self) -> usize {
        8
    }

    fn game(
        &self,
        game: &Game<'_>,
        scorer: &mut Scorer,
        page: &mut Page<Totals>,
    ) -> Result<(), Error> {
        let (found, place, args) = (scorer.report(game)?, game.place(), self.args);
        let score = found.score.as_ref();
        page.totals.counts.add(score);
        let mismatch = score.and_then(|score| score.mismatch.as_ref());
        if args.check && mismatch.is_some_and(|mismatch| !mismatch.rests_on_assumption) {
            page.raise(Status::Negative);
        }
        let is_wanted = !args.check || mismatch.is_some();
        if let Some(format) = self.corrections() {
            let mut row = String::new();
            Proposal::of(&found)
                .iter()
                .for_each(|found| rows::write(format, place, found, None, &mut row));
            page.pieces.push(Piece::new(place, row.into()));
        } else if args.to.is_some() {
            let mut tree = game.to_tree();
            let is_sound =
                |score: &&Score| score.set_apart().is_none_or(|why| why == SetApart::NoMargin);
            score.filter(is_sound).into_iter().for_each(|score| tree.add_count(score));
            page.totals.not_updated += u64::from(args.update && !tree.update_terms(&found));
            let unplaced = score.filter(is_sound).map_or(Points::ZERO, Score::unplaced).abs();
            if unplaced != Points::ZERO {
                say!(
                    page.err,
                    "{}: note: the marked board differs from the result by {unplaced}",
                    game_name(place)
                );
            }
            page.pieces.push(Piece::new(place, tree.as_game().to_sgf()));
        } else if args.table.is_summary() {
            page.totals.recount.add(&Outcomes::of_count(&found), args.table.keys(game, scorer)?);
            if args.table.is_page() {
                page::note(game, &found, args.check, &mut page.totals.cases);
            }
        } else if self.columns.as_ref().map_or(self.format() != Format::Text, |_| is_wanted) {
            self.write_row(game, &found, page)?;
        } else if is_wanted {
            say!(page.out, "{}: {}", game_name(place), report::line(&found, args.check));
            let has_details = args.breakdown || (self.one_file && place.is_only_game);
            page.out.extend(score.filter(|_| args.board).map(report::board));
            page.out
                .extend(score.filter(|_| has_details).map(|score| report::details(score, &found)));
        }
        Ok(())
    }

    fn absorb(&self, totals: &mut Totals, page: Totals, _out: &mut Vec<u8>) {
        totals.counts.absorb(page.counts);
        totals.recount.absorb(page.recount);
        totals.cases.absorb(page.cases);
        totals.not_updated += page.not_updated;
    }

    fn finish(&self, totals: Totals, out: &mut Vec<u8>) -> Vec<String> {
        let (Args { table, check, .. }, terms) = (self.args, &self.sides[1].words);
        let summary = Summary::new(totals.recount, &self.sides, &table.by);
        if table.is_page() {
            let question = match check {
                true => "Which recorded results does a count contradict?".to_owned(),
                false => format!("Who wins these games with {terms}?"),
            };
            out.extend(
                page::write(&totals.counts, &summary, &totals.cases, &question, *check).bytes(),
            );
        } else if table.is_summary() {
            out.extend(summary.write(table.report.form).bytes());
        }
        let mut remarks = totals.counts.remarks(*check || self.corrections().is_some());
        remarks.extend(
            (!remarks.is_empty() && self.plan.preferences.has_given_terms())
                .then(|| format!("with {}", printable(terms))),
        );
        let kept = || {
            format!(
                "{} not updated, being uncounted, unfinished or set apart",
                grouped(totals.not_updated)
            )
        };
        remarks.extend((totals.not_updated > 0).then(kept));
        remarks
    }
}
