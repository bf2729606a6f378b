mod terminal;
mod viewer;

use std::io::{self, IsTerminal};
use std::num::NonZeroU32;

use anyhow::Result;
use serde::Serialize;

use crate::Error;
use crate::board::Color;
use crate::cli::gather::gather;
use crate::cli::moment::MomentArgs;
use crate::cli::options::{Global, Inputs, RuleChoice};
use crate::cli::session;
use crate::cli::task::{Page, Status, Task};
use crate::cli::text::{game_name, plural, printable, say};
use crate::diagram::Figure;
use crate::diagram::plain::{self, Style};
use crate::game::Game;
use crate::ops::replay::play_node;
use crate::ops::{Turn, moment};
use crate::record::Preferences;
use crate::replay::Walk;
use crate::rules::{Referee, Violation};
use crate::table::{self as rows, Format};

/// The viewer keeps its games in memory.
const MOST_GAMES: usize = 20_000;

/// A game's output waits in memory.
const MOST_POINTS_SHOWN: usize = 100_000_000;

#[derive(clap::Args)]
#[command(after_long_help = "\
On a terminal this opens a viewer, where ? lists the keys, on up to 20,000 games. Piped, or with
--format, it prints the moves.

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
    #[arg(long, help_heading = "Output")]
    format: Option<Format>,
    #[command(flatten)]
    rules: RuleChoice,
    #[command(flatten)]
    inputs: Inputs,
}

#[derive(Default, Serialize)]
struct Row {
    #[serde(rename = "move")]
    number: Option<u32>,
    color: Option<&'static str>,
    point: Option<&'static str>,
    captured: Vec<&'static str>,
    captured_by_black: Option<u32>,
    captured_by_white: Option<u32>,
    illegal: Option<Violation>,
    comment: Option<String>,
    board: Option<Vec<String>>,
}

struct Replay<'a> {
    args: &'a Args,
    preferences: Preferences,
}

pub fn run(args: &Args, global: &Global) -> Result<Status> {
    let is_capable =
        io::stdout().is_terminal() && std::env::var_os("TERM").is_none_or(|name| name != "dumb");
    let views = is_capable && args.format.is_none() && args.boards.is_none();
    let preferences = args.rules.preferences();
    if !views {
        return session::run(&Replay { args, preferences }, &args.inputs, global);
    }
    let (games, status) = gather(&args.inputs, MOST_GAMES, global)?;
    if let [only] = &games[..] {
        only.position_at(args.moment.moment())?;
    }
    if !games.is_empty() {
        let style = if global.paint().is_enabled() { Style::Colored } else { Style::Unicode };
        terminal::view(&games, args.moment.moment(), &preferences, style)?;
    }
    Ok(status)
}

impl Replay<'_> {
    fn row(&self, turn: Turn<'_>) -> Row {
        let (referee, size) = (turn.referee, turn.referee.board().size());
        let [black, white] = Color::BOTH.map(|color| Some(referee.prisoners()[color]));
        let board = self.args.boards.filter(|&every| referee.moves() % every == 0).map(|_| {
            let mut figure = Figure::of(referee.board().position());
            figure.last_move = referee.stone_of_move(referee.moves()).map(|stone| stone.1);
            match self.format() {
                Format::Text => {
                    plain::board(&figure, Style::Ascii).lines().map(str::to_owned).collect()
                }
                _ => {
                    let symbols: Vec<char> = size
                        .points()
                        .map(|point| {
                            figure.stones[point].map_or('.', |color| ['X', 'O'][color as usize])
                        })
                        .collect();
                    symbols.chunks(size.width().into()).map(String::from_iter).collect()
                }
            }
        });
        Row {
            number: Some(turn.number),
            color: Some(turn.color.letter()),
            point: turn
                .point
                .map(|point| size.vertex_name(point))
                .or(turn.is_pass.then_some("pass")),
            captured: turn.captured.into_iter().map(|point| size.vertex_name(point)).collect(),
            captured_by_black: black,
            captured_by_white: white,
            illegal: turn.illegal,
            comment: turn.comment,
            board,
        }
    }

    fn print(&self, row: &Row, out: &mut String) {
        if let Some((number, color)) = row.number.zip(row.color) {
            let captures = (!row.captured.is_empty())
                .then(|| format!("  captures {}: {}", row.captured.len(), row.captured.join(" ")));
            let illegal = row.illegal.as_ref().map(|reason| format!("  illegal: {reason}"));
            let line = format!(
                "{number:>3} {color} {:<4}{}{}",
                row.point.unwrap_or("?"),
                captures.unwrap_or_default(),
                illegal.unwrap_or_default()
            );
            say!(out, "{}", line.trim_end());
        }
        row.comment
            .iter()
            .filter(|_| self.args.comments)
            .flat_map(|text| text.lines())
            .for_each(|line| say!(out, "      {}", printable(line)));
        row.board.iter().flatten().for_each(|line| say!(out, "{line}"));
    }
}

impl Task for Replay<'_> {
    type Tools = Referee;
    type Totals = ();
    type Row = Row;

    fn tools(&self) -> Referee {
        Referee::default()
    }

    fn preferences(&self) -> Option<&Preferences> {
        Some(&self.preferences)
    }

    fn format(&self) -> Format {
        self.args.format.unwrap_or_default()
    }

    fn games_per_unit(&self) -> usize {
        8
    }

    fn game(
        &self,
        game: &Game<'_>,
        referee: &mut Referee,
        page: &mut Page<()>,
    ) -> Result<(), Error> {
        let (until, place) = (self.args.moment.moment(), game.place());
        let record = game.record()?.on_variation(until.variation);
        let nodes = until.reach(&record, referee)?;
        let boards = self.args.boards.map_or(0, |every| referee.moves() / every) as usize;
        if boards * record.size.area() > MOST_POINTS_SHOWN {
            let reason =
                format!("its {boards} boards are too many to print; give --boards a larger number");
            return Err(Error::TooLarge(reason));
        }
        let is_text = self.format() == Format::Text;
        if is_text && !(place.is_only_game && self.args.inputs.is_one_file()) {
            say!(page.out, "{}", game_name(place));
        }
        let terms = self.preferences.terms(&record);
        let mut walk = Walk::start(&record, &terms.rules, referee);
        for node in nodes {
            let comment = play_node(&record, &mut walk, node, |turn| match self.format() {
                Format::Text => self.print(&self.row(turn), &mut page.out),
                format => rows::write(format, place, &self.row(turn), None, &mut page.out),
            });
            if is_text {
                let changes = record.setup_in(node).count()
                    + if node == 0 { record.implied_stones.len() } else { 0 };
                if changes > 0 {
                    say!(page.out, "    setup of {}", plural(changes as u64, "point"));
                }
                self.print(&Row { comment, ..Row::default() }, &mut page.out);
            }
        }
        if is_text {
            say!(page.out, "{}", moment::captures(walk.referee));
        }
        Ok(())
    }
}
