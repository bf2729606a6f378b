use anyhow::{Result, bail, ensure};
use clap::ValueEnum;
use sgfkit::report::{
    self, Cases, CheckTotals, CountTotals, RecountSummary, ScoreConcern, grouped, printable,
};
use sgfkit::{
    Format, Game, Hindrance, Output, Piece, Proposal, Recount, Score, ScoreReport, Scorer, Stated,
    say,
};

use crate::cli::advice;
use crate::cli::counting::{CountedMove, Counting, Steering, Tabulation};
use crate::cli::inputs::Inputs;
use crate::cli::options::{Build, Global, RuleChoice};
use crate::cli::output::Files;
use crate::cli::page::{Page, Status};
use crate::cli::session::{Session, Setup};

#[derive(clap::Args)]
#[command(after_long_help = "\
The dead stones are found, and any moves that the record leaves out are played. Each count is
called settled, doubtful or unfinished. A game that was resigned is counted only with --estimate.

Examples:
  sgfkit score game.sgf --board
  sgfkit score games/ --rules chinese --format csv
  sgfkit score games/ --check --format html > mismatches.html
  sgfkit score games/ --check --to corrections -o corrections.csv
  sgfkit score games/ --from-result --komi 7 --fields black,white,date,margin
  sgfkit score game.sgf --to sgf -o counted.sgf")]
pub struct Args {
    /// Report only the games whose result must be wrong, and fail if any is
    #[arg(long, conflicts_with = "from_result")]
    check: bool,
    /// Show how each total is made up [default for a single game]
    #[arg(long, help_heading = "Output", hide_short_help = true)]
    breakdown: bool,
    /// Show the counted board
    #[arg(long, help_heading = "Output")]
    board: bool,
    /// Write records or corrections instead of a report
    #[arg(long, value_name = "FORM", help_heading = "Output", conflicts_with_all = ["format", "board", "breakdown", "fields", "by", "summary"], hide_short_help = true)]
    to: Option<Records>,
    /// With --to sgf, also write the rules, komi and result of a count that is sure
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
    moment: CountedMove,
    #[command(flatten)]
    steering: Steering,
    #[command(flatten)]
    inputs: Inputs,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Records {
    /// The records, with the added moves and TB and TW
    Sgf,
    /// The corrections that --check suggests, as a table for `edit --table`
    Corrections,
}

sgfkit::totals! {
    struct Totals {
        counts: CountTotals,
        recount: Recount,
        cases: Cases<ScoreConcern>,
        check: CheckTotals,
        /// The games that kept their terms and result in spite of `--update`.
        not_updated: u64,
        /// The games that were counted, and yet written without marks.
        not_marked: u64,
    }
}

impl Args {
    fn check(&self) -> Result<()> {
        let proposes = self.to == Some(Records::Corrections);
        if self.files.are_named() && self.to.is_none() {
            bail!(
                "-o and --out-dir go with --to sgf or --to corrections; redirect a report with >"
            );
        }
        if self.to.is_some() && self.moment.move_number.is_some() {
            bail!("--to is for the end of a game; cut it first, with `sgfkit convert --move N`");
        }
        if proposes {
            ensure!(
                !self.update && !self.steering.from_result && !self.files.are_many(),
                "--to corrections writes one table, and takes no --update, --from-result or --out-dir"
            );
        } else {
            ensure!(
                !self.check || self.to.is_none(),
                "--check cannot go with --to sgf; --to corrections writes what it finds"
            );
        }
        Ok(())
    }

    /// The form of the table of corrections, if one is written.
    fn corrections(&self) -> Option<Format> {
        let format = if self.files.one.extension() == "tsv" { Format::Tsv } else { Format::Csv };
        (self.to == Some(Records::Corrections)).then_some(format)
    }

    fn output(&self, global: &Global) -> Output {
        let Some(format) = self.corrections() else { return self.files.output("sgf") };
        let header =
            global.table_mark(format).to_owned() + &report::header(format, &Proposal::default());
        Output {
            header: header.into(),
            ..self.files.output(if format == Format::Tsv { "tsv" } else { "csv" })
        }
    }
}

fn write_record(game: &Game<'_>, found: &ScoreReport, updates: bool, page: &mut Page<Totals>) {
    let (mut tree, place) = (game.to_tree(), game.place());
    found.score.iter().for_each(|score| tree.add_count(score));
    let is_kept = updates && !tree.update_terms(found);
    page.totals.not_updated += u64::from(is_kept);
    if let Some(score) = &found.score {
        let is_marked = score.can_be_marked();
        page.totals.not_marked += u64::from(!is_marked);
        if is_kept || !is_marked {
            let why = advice::on_hindrance(score.hindrance().unwrap_or(Hindrance::NearMiss));
            say!(
                page.err,
                "{place}: note: not {}: {why}",
                if is_marked { "updated" } else { "marked" }
            );
        }
        if is_marked && score.unplaced().hundredths() != 0 {
            say!(
                page.err,
                "{place}: note: the marked board differs from the result by {}",
                score.unplaced().abs()
            );
        }
    }
    page.pieces.push(Piece::new(place, tree.as_game().to_sgf()));
}

pub fn run(args: &Args, global: &Global) -> Result<Status> {
    args.check()?;
    let (table, corrections, is_one_file) =
        (&args.table, args.corrections(), args.inputs.is_one_file());
    let mut setup = Setup {
        output: args.output(global),
        batch: Some(8),
        ..args.counting.setup(args.rules.preferences())
    };
    let by;
    (setup.rows, by) = table.rows(&ScoreReport::blank_row(), &setup.preferences)?;
    let scorer = args.counting.scorers(&setup.preferences)?;
    let mut session = Session::open(&setup, &args.inputs, global)?;
    let scorer = || {
        scorer()
            .when(args.steering.from_result, Scorer::from_result)
            .given(args.moment.move_number, Scorer::after_move)
    };
    let totals = session.read(scorer, |game, scorer, page: &mut Page<Totals>| {
        let (found, place) = (scorer.report(game)?, game.place());
        let score = found.score.as_ref();
        let is_wanted = !args.check || score.is_some_and(Score::contradicts_record);
        page.totals.counts.add(score);
        page.fail_if(args.check && is_wanted);
        if let Some(format) = corrections {
            let mut row = String::new();
            Proposal::of(&found)
                .iter()
                .for_each(|found| report::write_row(format, place, found, None, &mut row));
            page.pieces.push(Piece::new(place, row.into()));
        } else if args.to.is_some() {
            write_record(game, &found, args.update, page);
        } else if table.is_page() && args.check {
            page.totals.check.add(game, &found, &by)?;
        } else if table.is_summary() {
            page.totals.recount.add_count(game, &found, &by)?;
            if table.is_page() {
                report::note_score(game, &found, &mut page.totals.cases);
            }
        } else if if setup.rows.are_chosen() { is_wanted } else { setup.rows.are_wanted() } {
            setup.rows.write(game, &found, &mut page.out)?;
        } else if is_wanted {
            say!(page.out, "{place}: {}", report::score_line(&found, args.check));
            let has_details = args.breakdown || (is_one_file && place.is_only_game);
            page.out.extend(score.filter(|_| args.board).map(report::score_board));
            page.out.extend(
                score.filter(|_| has_details).map(|score| report::score_details(score, &found)),
            );
        }
        Ok(())
    })?;
    let name = setup.preferences.rules.as_ref().map_or("counted", |rules| rules.name());
    let sides = [Stated::recorded(), Stated::of(name, &setup.preferences)];
    let (summary, terms) = (RecountSummary::new(totals.recount, &sides, &by), &sides[1].words);
    let origin = session.origin("--format csv");
    if table.is_page() && args.check {
        // With `--by`, the rows would be those of a recount.
        let commands_for_rows = [0, 1].map(|_| origin.commands_for_rows[1].clone());
        session
            .print(&totals.check.into_html(&by, &report::Origin { commands_for_rows, ..origin }));
    } else if table.is_page() {
        let question = format!("Who wins these games with {terms}?");
        session.print(&report::score_page(&summary, &totals.cases, &question, &origin));
    } else if table.is_summary() {
        session.print(&summary.write(table.report.form.format()));
    }
    let remarks = &mut session.remarks;
    remarks.extend(totals.counts.remarks(args.check || corrections.is_some()));
    remarks.extend(
        (!remarks.is_empty() && setup.preferences.has_given_terms())
            .then(|| format!("with {}", printable(terms))),
    );
    for (games, what) in [(totals.not_marked, "marked"), (totals.not_updated, "updated")] {
        remarks.extend((games > 0).then(|| format!("{} not {what}", grouped(games))));
    }
    session.close()
}
