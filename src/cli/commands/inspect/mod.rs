mod report;

use std::num::NonZeroU32;

use anyhow::{Result, ensure};
use clap::ValueEnum;

use crate::Error;
use crate::batch::sink::Piece;
use crate::cli::moment::MomentArgs;
use crate::cli::options::{Global, Inputs, Report, RuleChoice};
use crate::cli::output::{Destination, Files};
use crate::cli::session;
use crate::cli::task::{Page, Status, Task};
use crate::cli::text::{game_name, say};
use crate::game::Game;
use crate::ops::inspect::{Question, Row, inspect};
use crate::record::Preferences;
use crate::rules::Referee;
use crate::table::{self as rows, Format};

#[derive(clap::Args)]
#[command(after_long_help = "\
Examples:
  sgfkit inspect game.sgf --move 127
  sgfkit inspect problem.txt --point B18
  sgfkit inspect problem.txt --point B18 -o answer.sgf")]
pub(crate) struct Args {
    #[command(flatten)]
    moment: MomentArgs,
    /// Describe only the group on this point, or the groups beside it, and show the sequences
    #[arg(long, value_name = "POINT")]
    point: Option<String>,
    /// Read so many times as far
    #[arg(long, value_name = "TIMES", default_value = "1")]
    effort: NonZeroU32,
    /// Write the position instead, with the sequences as variations [default with -o]
    #[arg(long, value_name = "FORM", help_heading = "Output", conflicts_with = "format")]
    to: Option<Records>,
    #[command(flatten)]
    report: Report,
    #[command(flatten)]
    files: Files,
    #[command(flatten)]
    rules: RuleChoice,
    #[command(flatten)]
    inputs: Inputs,
}

#[derive(Clone, Copy, ValueEnum)]
enum Records {
    Sgf,
}

struct Inspecting<'a> {
    args: &'a Args,
    question: Question<'a>,
}

pub fn run(args: &Args, global: &Global) -> Result<Status> {
    let is_report = args.report.format != Format::Text;
    ensure!(
        !(is_report && args.files.are_named()),
        "-o and --out-dir are for SGF; redirect the report with >"
    );
    args.files.one.insist_on_sgf("inspect")?;
    let (moment, point, preferences) =
        (args.moment.moment(), args.point.as_deref(), &args.rules.preferences());
    let question = Question { moment, point, effort: args.effort, preferences };
    session::run(&Inspecting { args, question }, &args.inputs, global)
}

impl Task for Inspecting<'_> {
    type Tools = Referee;
    type Totals = ();
    type Row = Row;

    fn tools(&self) -> Referee {
        Referee::default()
    }

    fn format(&self) -> Format {
        self.args.report.format
    }

    fn point_option(&self) -> &'static str {
        "--point"
    }

    fn destination(&self) -> Destination {
        self.args.files.destination("sgf")
    }

    fn preferences(&self) -> Option<&Preferences> {
        Some(self.question.preferences)
    }

    fn games_per_unit(&self) -> usize {
        1
    }

    fn game(
        &self,
        game: &Game<'_>,
        referee: &mut Referee,
        page: &mut Page<()>,
    ) -> Result<(), Error> {
        let inspected = inspect(game, &self.question, referee)?;
        if self.args.to.is_some() || self.args.files.are_named() {
            let tree = inspected.tree(&inspected.sequences());
            page.pieces.push(Piece::new(game.place(), tree.as_game().to_sgf()));
        } else if self.format() == Format::Text {
            say!(page.out, "{}, after move {}", game_name(game.place()), inspected.move_number);
            page.out += &report::text(&inspected)?;
        } else {
            let row =
                Row::new(inspected.scene.position.size(), inspected.move_number, &inspected.found);
            rows::write(self.format(), game.place(), &row, None, &mut page.out);
        }
        Ok(())
    }
}
