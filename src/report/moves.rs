//! The moves of a game one by one, as text or rows.

use std::num::NonZeroU32;

use serde::Serialize;

use super::text::{plural, printable, say};
use crate::formats::rows::{self, Format};
use crate::go::{Color, Referee, Violation};
use crate::record::replay::play_node;
use crate::record::walk::Walk;
use crate::record::{Preferences, moment};
use crate::render::Figure;
use crate::render::plain::{self, TextStyle};
use crate::{Error, Game, Moment, Turn};

/// A game's output waits in memory.
const MOST_POINTS_SHOWN: usize = 100_000_000;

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

/// Lists the moves of a game, with their captures and anything that is wrong with them.
#[derive(Default)]
pub struct MoveList {
    /// The line that is followed, and where it stops.
    pub until: Moment,
    /// Shows the board after every so many moves.
    pub boards: Option<NonZeroU32>,
    /// Whether the text has the comments. Rows always have them.
    pub comments: bool,
    /// The form of the list.
    pub format: Format,
    /// The rules that judge the moves.
    pub preferences: Preferences,
}

impl MoveList {
    fn row(&self, turn: Turn<'_>) -> Row {
        let (referee, size) = (turn.referee, turn.referee.board().size());
        let [black, white] = Color::BOTH.map(|color| Some(referee.prisoners()[color]));
        let board = self.boards.filter(|&every| referee.moves() % every == 0).map(|_| {
            let mut figure = Figure::of(referee.board().position());
            figure.last_move = referee.stone_of_move(referee.moves()).map(|stone| stone.1);
            match self.format {
                Format::Text => {
                    plain::board(&figure, TextStyle::Ascii).lines().map(str::to_owned).collect()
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
            .filter(|_| self.comments)
            .flat_map(|text| text.lines())
            .for_each(|line| say!(out, "      {}", printable(line)));
        row.board.iter().flatten().for_each(|line| say!(out, "{line}"));
    }

    /// A row without values, which names the columns.
    pub fn blank_row() -> impl Serialize {
        Row::default()
    }

    /// Adds the list to `out`.
    pub fn write(&self, game: &Game<'_>, out: &mut String) -> Result<(), Error> {
        let (until, place) = (self.until, game.place());
        let referee = &mut Referee::default();
        let record = game.record()?.on_variation(until.variation);
        let nodes = until.reach(&record, referee)?;
        let boards = self.boards.map_or(0, |every| referee.moves() / every) as usize;
        if boards * record.size.area() > MOST_POINTS_SHOWN {
            return Err(Error::TooManyBoards(boards));
        }
        let is_text = self.format == Format::Text;
        let terms = self.preferences.terms(&record);
        let mut walk = Walk::start(&record, &terms.rules, referee);
        for node in nodes {
            let comment = play_node(&record, &mut walk, node, |turn| match self.format {
                Format::Text => self.print(&self.row(turn), out),
                format => rows::write(format, place, &self.row(turn), None, out),
            });
            if is_text {
                let changes = record.setup_in(node).count()
                    + if node == 0 { record.implied_stones.len() } else { 0 };
                if changes > 0 {
                    say!(out, "    setup of {}", plural(changes as u64, "point"));
                }
                self.print(&Row { comment, ..Row::default() }, out);
            }
        }
        if is_text {
            say!(out, "{}", moment::captures(walk.referee));
        }
        Ok(())
    }
}
