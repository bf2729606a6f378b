mod report;

use anyhow::{Result, bail};
use clap::ValueEnum;

use crate::Error;
use crate::batch::sink::Piece;
use crate::cli::count_totals::CountTotals;
use crate::cli::counting::{Counting, CountingPlan};
use crate::cli::options::{Global, Inputs, Report, RuleChoice};
use crate::cli::output::{Destination, Files};
use crate::cli::session;
use crate::cli::task::{Page, Status, Task};
use crate::cli::text::{game_name, say};
use crate::game::Game;
use crate::ops::Scorer;
use crate::ops::score::ScoreRow;
use crate::record::Preferences;
use crate::table::{self as rows, Format};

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
    to: Option<Records>,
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
enum Records {
    Sgf,
}

struct Scoring<'a> {
    args: &'a Args,
    plan: CountingPlan,
    one_file: bool,
}

pub fn run(args: &Args, global: &Global) -> Result<Status> {
    if args.files.are_named() && args.to.is_none() {
        bail!(
            "-o and --out-dir are for counted records; add --to sgf, or redirect the report with >"
        );
    }
    if args.to.is_some() && args.counting.counts_an_earlier_position() {
        bail!("--to sgf marks the end of a game; cut it first, with `sgfkit convert --move N`");
    }
    args.files.one.insist_on_sgf("score")?;
    let plan = args.counting.plan(args.rules.preferences())?;
    let score = Scoring { args, plan, one_file: args.inputs.is_one_file() };
    session::run(&score, &args.inputs, global)
}

impl Task for Scoring<'_> {
    type Tools = Scorer;
    type Totals = CountTotals;
    type Row = ScoreRow;

    fn tools(&self) -> Scorer {
        self.plan.scorer()
    }

    fn preferences(&self) -> Option<&Preferences> {
        Some(&self.plan.preferences)
    }

    fn format(&self) -> Format {
        self.args.report.format
    }

    fn destination(&self) -> Destination {
        self.args.files.destination("sgf")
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
        page: &mut Page<CountTotals>,
    ) -> Result<(), Error> {
        let (found, place) = (scorer.report(game)?, game.place());
        let score = found.score.as_ref();
        page.totals.add(score);
        let mismatch = score.and_then(|score| score.mismatch.as_ref());
        if self.args.check && mismatch.is_some_and(|mismatch| !mismatch.rests_on_assumption) {
            page.raise(Status::Negative);
        }
        if self.args.to.is_some() {
            let mut tree = game.to_tree();
            score.into_iter().for_each(|score| tree.add_count(score));
            page.pieces.push(Piece::new(place, tree.as_game().to_sgf()));
        } else if self.format() != Format::Text {
            rows::write(self.format(), place, &found, None, &mut page.out);
        } else if !self.args.check || mismatch.is_some() {
            say!(page.out, "{}: {}", game_name(place), report::line(&found));
            let has_details = self.args.breakdown || (self.one_file && place.is_only_game);
            page.out.extend(score.filter(|_| self.args.board).map(report::board));
            page.out
                .extend(score.filter(|_| has_details).map(|score| report::details(score, &found)));
        }
        Ok(())
    }

    fn absorb(&self, totals: &mut CountTotals, page: CountTotals, _out: &mut Vec<u8>) {
        totals.absorb(page);
    }

    fn finish(&self, totals: CountTotals, _out: &mut Vec<u8>) -> Vec<String> {
        totals.remarks(self.args.check)
    }
}
