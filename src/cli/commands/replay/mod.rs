mod terminal;
mod viewer;

use std::io::{self, IsTerminal};
use std::num::NonZeroU32;
use std::ops::ControlFlow;

use anyhow::Result;
use serde::Serialize;

use crate::batch::Entry;
use crate::check::describe_violation;
use crate::cli::gather::gather;
use crate::cli::moment::{self, Moment};
use crate::cli::options::{Format, Global, Inputs, RuleChoice};
use crate::cli::rows;
use crate::cli::session;
use crate::cli::task::{Page, Status, Task};
use crate::cli::text::{game_name, printable, say};
use crate::diagram::plain::{self, Style};
use crate::diagram::{Figure, figures};
use crate::record::{Action, Preferences};
use crate::replay::{Step, Walk};
use crate::rules::{Referee, Ruling};
use crate::sgf::Outline;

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
    moment: Moment,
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
    illegal: Option<String>,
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
        args.moment
            .reach(&only.record(&mut Outline::default())?, &mut Referee::default())
            .map_err(anyhow::Error::msg)?;
    }
    if !games.is_empty() {
        let style = if global.paint().is_enabled() { Style::Colored } else { Style::Unicode };
        terminal::view(&games, &args.moment, &preferences, style)?;
    }
    Ok(status)
}

impl Replay<'_> {
    fn row(&self, step: &Step, referee: &Referee) -> Row {
        let size = referee.board().size();
        let mut captured: Vec<_> = referee.last_captures().collect();
        captured.sort_unstable();
        let [black, white] =
            crate::board::Color::BOTH.map(|color| Some(referee.prisoners()[color]));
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
            number: Some(referee.moves()),
            color: Some(step.color.letter()),
            point: match step.action {
                Action::Play(point) if size.contains(point) => Some(size.vertex_name(point)),
                Action::Pass => Some("pass"),
                _ => None,
            },
            captured: captured.into_iter().map(|point| size.vertex_name(point)).collect(),
            captured_by_black: black,
            captured_by_white: white,
            illegal: if let Ruling::Illegal(violation) = step.ruling {
                Some(describe_violation(violation))
            } else {
                None
            },
            comment: None,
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
    type Scratch = Referee;
    type Totals = ();
    type Row = Row;

    fn preferences(&self) -> Option<&Preferences> {
        Some(&self.preferences)
    }

    fn format(&self) -> Format {
        self.args.format.unwrap_or_default()
    }

    fn games_per_unit(&self) -> usize {
        8
    }

    fn game(&self, entry: &Entry<'_>, referee: &mut Referee, page: &mut Page<()>) {
        let Some(record) = self.record(entry, page) else { return };
        let (record, place) = (record.on_variation(self.args.moment.variation), entry.place);
        let nodes = match self.args.moment.reach(&record, referee) {
            Ok(nodes) => nodes,
            Err(reason) => return self.refuse(place, &reason, Status::Trouble, page),
        };
        let boards = self.args.boards.map_or(0, |every| referee.moves() / every) as usize;
        if boards * record.size.area() > MOST_POINTS_SHOWN {
            let reason =
                format!("its {boards} boards are too many to print; give --boards a larger number");
            return self.refuse(place, &reason, Status::Negative, page);
        }
        let is_text = self.format() == Format::Text;
        if is_text && !(place.is_only_game && self.args.inputs.is_one_file()) {
            say!(page.out, "{}", game_name(place));
        }
        let terms = self.preferences.terms(&record);
        let mut walk = Walk::start(&record, &terms.rules, referee);
        for node in nodes {
            let mut comment = figures::comment(&record, node);
            let _ = walk.enter(node, &mut |step: &Step, referee: &Referee| {
                let row = Row { comment: comment.take(), ..self.row(step, referee) };
                if is_text {
                    self.print(&row, &mut page.out)
                } else {
                    rows::write(self.format(), place, &row, None, &mut page.out)
                }
                ControlFlow::Continue(())
            });
            if is_text {
                let changes = record.setup_in(node).count()
                    + if node == 0 { record.implied_stones.len() } else { 0 };
                if changes > 0 {
                    say!(
                        page.out,
                        "    setup of {}",
                        crate::cli::text::plural(changes as u64, "point")
                    );
                }
                self.print(&Row { comment, ..Row::default() }, &mut page.out);
            }
        }
        if is_text {
            say!(page.out, "{}", moment::captures(walk.referee));
        }
    }
}
