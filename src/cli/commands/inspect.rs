use std::num::NonZeroU32;

use anyhow::{Result, ensure};
use clap::ValueEnum;
use sgfkit::report::{Rows, inspection_text};
use sgfkit::{Format, Inspected, Inspector, Piece, say};

use crate::cli::inputs::Inputs;
use crate::cli::options::{Global, MomentArgs, Report, RuleChoice};
use crate::cli::output::Files;
use crate::cli::page::{Page, Status};
use crate::cli::session::{Session, Setup};

#[derive(clap::Args)]
#[command(after_long_help = "\
The position comes from a record, or from a text file with a diagram of X, O and dots. If it is a
problem, the answer for the player to play is given too.

Examples:
  sgfkit inspect game.sgf --move 127
  sgfkit inspect problem.txt --point B18
  sgfkit inspect problem.txt --point B18 -o answer.sgf")]
pub struct Args {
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

pub fn run(args: &Args, global: &Global) -> Result<Status> {
    ensure!(
        args.report.format == Format::Text || !args.files.are_named(),
        "-o and --out-dir are for SGF; redirect the report with >"
    );
    let (moment, point, preferences) =
        (args.moment.moment(), args.point.clone(), args.rules.preferences());
    let inspector =
        Inspector { moment, point, effort: Some(args.effort), preferences: preferences.clone() };
    let (rows, output) =
        (Rows::new(args.report.format, &Inspected::blank_row()), args.files.output("sgf"));
    let setup = Setup {
        rows,
        output,
        preferences,
        batch: Some(1),
        point_option: "--point",
        ..Setup::default()
    };
    let mut session = Session::open(&setup, &args.inputs, global)?;
    session.read(
        || (),
        |game, (), page: &mut Page| {
            let inspected = inspector.inspect(game)?;
            if args.to.is_some() || args.files.are_named() {
                page.pieces.push(Piece::new(game.place(), inspected.to_tree().as_game().to_sgf()));
            } else if setup.rows.are_wanted() {
                setup.rows.write(game, &inspected, &mut page.out)?;
            } else {
                say!(page.out, "{}, after move {}", game.place(), inspected.move_number);
                page.out += &inspection_text(&inspected)?;
            }
            Ok(())
        },
    )?;
    session.close()
}
