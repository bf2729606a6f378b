use std::fmt;

use crate::go::Color;

/// What is wrong with a move. Its text follows the move's name, as in "retakes a ko at once".
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Violation {
    /// It names no point of the board.
    OffBoard,
    /// A stone of this colour is there.
    Occupied(Color),
    /// It leaves its own chain without liberties.
    Suicide {
        /// In that chain.
        stones: u32,
    },
    /// It retakes a ko at once.
    Ko {
        /// The move whose position comes back; 0 is the start.
        repeats: u32,
    },
    /// It brings back an earlier position.
    Superko {
        /// The move whose position comes back; 0 is the start.
        repeats: u32,
    },
    /// It is on a point just emptied, which Tibetan Go forbids.
    Vacated,
    /// It is a pass, and the rules have none.
    Pass,
    /// The player's bowl is empty.
    OutOfStones,
}

pub(crate) fn position_after(moves: u32) -> String {
    match moves {
        0 => "the starting position".to_owned(),
        _ => format!("the position after move {moves}"),
    }
}

impl fmt::Display for Violation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Violation::OffBoard => f.write_str("is not on the board"),
            Violation::Occupied(Color::Black) => f.write_str("is on top of a black stone"),
            Violation::Occupied(Color::White) => f.write_str("is on top of a white stone"),
            Violation::Suicide { stones: 1 } => f.write_str("is suicide"),
            Violation::Suicide { stones } => write!(f, "is a suicide of {stones} stones"),
            Violation::Ko { repeats } => {
                write!(f, "retakes a ko at once, repeating {}", position_after(repeats))
            }
            Violation::Superko { repeats } => write!(f, "repeats {}", position_after(repeats)),
            Violation::Vacated => f.write_str("is on a point just vacated"),
            Violation::Pass => f.write_str("is not allowed"),
            Violation::OutOfStones => f.write_str("exceeds the supply of stones"),
        }
    }
}

impl std::error::Error for Violation {}

impl serde::Serialize for Violation {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
