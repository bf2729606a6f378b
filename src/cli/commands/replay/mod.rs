mod terminal;

use std::io::{self, IsTerminal};
use std::num::NonZeroU32;

use anyhow::Result;
use sgfkit::report::{MoveList, Rows};
use sgfkit::{Format, TextStyle, say};

use crate::cli::inputs::Inputs;
use crate::cli::options::{self, Global, MomentArgs, RuleChoice};
use crate::cli::page::{Page, Status};
use crate::cli::session::{Session, Setup, gather};

/// The viewer keeps its games in memory.
const MOST_GAMES: usize = 20_000;

#[derive(clap::Args)]
#[command(after_long_help = "\
On a terminal this opens a viewer, in which ? lists the keys. It takes up to 20,000 games. If the
output goes to a pipe, or you give --format, it prints the moves instead.

Examples:
  sgfkit replay game.sgf --move 127
  sgfkit replay game.sgf --boards 50 --comments | less
  sgfkit replay game.sgf --format jsonl")]
pub struct Args {
    #[command(flatten)]
    moment: MomentArgs,
    /// Print the board after every move, or after every Nth
    #[arg(long, value_name = "N", num_args = 0..=1, default_missing_value = "1", help_heading = "Output")]
    boards: Option<NonZeroU32>,
    /// Print the comments
    #[arg(long, help_heading = "Output")]
    comments: bool,
    /// Print the moves in this form, even on a terminal
    #[arg(long, value_parser = options::format(), help_heading = "Output")]
    format: Option<Format>,
    #[command(flatten)]
    rules: RuleChoice,
    #[command(flatten)]
    inputs: Inputs,
}

pub fn run(args: &Args, global: &Global) -> Result<Status> {
    let is_capable =
        io::stdout().is_terminal() && std::env::var_os("TERM").is_none_or(|name| name != "dumb");
    let views = is_capable && args.format.is_none() && args.boards.is_none();
    if !views {
        return list(args, global);
    }
    let (games, status) = gather(&args.inputs, MOST_GAMES, global)?;
    if let [only] = &games[..] {
        only.position_at(args.moment.moment())?;
    }
    if !games.is_empty() {
        let style =
            if global.paint().is_enabled() { TextStyle::Colored } else { TextStyle::Unicode };
        terminal::view(&games, args.moment.moment(), &args.rules.preferences(), style)?;
    }
    Ok(status)
}

fn list(args: &Args, global: &Global) -> Result<Status> {
    let (format, preferences, is_one_file) =
        (args.format.unwrap_or_default(), args.rules.preferences(), args.inputs.is_one_file());
    let moves = MoveList {
        until: args.moment.moment(),
        boards: args.boards,
        comments: args.comments,
        format,
        preferences: preferences.clone(),
    };
    let setup = Setup {
        rows: Rows::new(format, &MoveList::blank_row()),
        preferences,
        batch: Some(8),
        ..Setup::default()
    };
    let mut session = Session::open(&setup, &args.inputs, global)?;
    session.read(
        || (),
        |game, (), page: &mut Page| {
            let mut list = String::new();
            moves.write(game, &mut list)?;
            if format == Format::Text && !(game.place().is_only_game && is_one_file) {
                say!(page.out, "{}", game.place());
            }
            page.out += &list;
            Ok(())
        },
    )?;
    session.close()
}
