//! One moment of a game.

use super::{Record, walk};
use crate::Error;
use crate::go::{ANY_RULES, Color, Referee};
use crate::sgf::NodeIndex;

/// A position in a game. The default is the end of the main line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Moment {
    pub(crate) move_number: Option<u32>,
    pub(crate) variation: u32,
}

/// The nodes of a variation.
pub(crate) fn line(record: &Record<'_>, wanted: u32) -> Result<Vec<NodeIndex>, Error> {
    let last = || record.tree.line_ends().count() as u32 - 1;
    record.tree.line(wanted).ok_or_else(|| Error::NoSuchVariation { wanted, last: last() })
}

impl Moment {
    /// After this move, passes included; 0 is the start.
    pub fn after_move(number: u32) -> Moment {
        Moment { move_number: Some(number), variation: 0 }
    }

    /// On this line. Lines are numbered in the order in which they end in the file, from 0 for
    /// the main line.
    #[must_use]
    pub fn in_variation(self, variation: u32) -> Moment {
        Moment { variation, ..self }
    }

    /// Leaves `referee` at this moment, and returns the nodes that lead to it.
    pub(crate) fn reach(
        self,
        record: &Record<'_>,
        referee: &mut Referee,
    ) -> Result<Vec<NodeIndex>, Error> {
        let (nodes, last) = (line(record, self.variation)?, self.move_number.unwrap_or(u32::MAX));
        walk::play_until(record, ANY_RULES, referee, nodes.iter().copied(), last);
        match self.move_number.filter(|&wanted| wanted > referee.moves()) {
            Some(wanted) => Err(Error::NoSuchMove { wanted, moves: referee.moves() }),
            None => Ok(record.up_to_move(nodes, last)),
        }
    }
}

/// `Move 127: Black K11`.
pub(crate) fn describe(record: &Record<'_>, referee: &Referee) -> String {
    let moves = referee.moves();
    match (referee.stone_of_move(moves), referee.last_mover()) {
        (Some((color, point)), _) => format!("Move {moves}: {color} {}", record.size.vertex(point)),
        (None, Some(color)) if referee.has_just_passed() => match record.pass_name() {
            "pass" => format!("Move {moves}: {color} passes"),
            _ => format!("Move {moves}: {color} plays elsewhere"),
        },
        (None, Some(color)) => format!("Move {moves}: {color} names no point of the board"),
        (None, None) if moves > 0 => format!("After move {moves}"),
        (None, None) => "Start".to_owned(),
    }
}

pub(crate) fn captures(referee: &Referee) -> String {
    let [black, white] = Color::BOTH.map(|color| referee.prisoners()[color]);
    format!("Captures: Black {black}, White {white}.")
}
