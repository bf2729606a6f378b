//! The result of a game. `result_text` reads its spellings.

use std::fmt;

use serde::{Serialize, Serializer};

use crate::go::{Color, Points};
use crate::sgf::value;

/// The result of a game. It is shown and serialised as SGF spells it: `B+R`, `W+2.5`, `0`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Outcome {
    /// The winner, and how.
    Win(Color, WonBy),
    /// Jigo.
    Draw,
    /// No result, or not played to an end.
    Void,
    /// The record says that the result is not known.
    Unknown,
}

/// How a game was won.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum WonBy {
    /// By this margin in a count.
    Points(Points),
    /// The opponent resigned.
    Resignation,
    /// The opponent ran out of time.
    Time,
    /// The opponent broke a rule, or did not play.
    Forfeit,
    /// The record does not say.
    Unknown,
}

/// Who came out ahead in a game that was decided.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[allow(missing_docs)]
pub enum Winner {
    #[serde(rename = "draw")]
    Draw,
    #[serde(rename = "B")]
    Black,
    #[serde(rename = "W")]
    White,
}

impl Winner {
    pub(crate) fn of(color: Option<Color>) -> Winner {
        color.map_or(Winner::Draw, |color| [Winner::Black, Winner::White][color as usize])
    }

    /// `None` for a game with no result.
    pub(crate) fn by(outcome: Outcome) -> Option<Winner> {
        (outcome != Outcome::Void).then(|| Winner::of(outcome.winner()))
    }

    /// `None` for a draw.
    pub fn color(self) -> Option<Color> {
        Color::BOTH.into_iter().find(|&color| Winner::of(Some(color)) == self)
    }

    pub(crate) fn key(self) -> &'static str {
        self.color().map_or("draw", Color::letter)
    }
}

impl Serialize for Outcome {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

pub(crate) fn is_standard_result(raw: &[u8]) -> bool {
    match raw {
        [b'B' | b'W', b'+', how @ ..] => {
            matches!(how, b"" | b"R" | b"T" | b"F" | b"Resign" | b"Time" | b"Forfeit")
                || (how[0].is_ascii_digit() && value::is_real(how))
        }
        _ => matches!(raw, b"0" | b"Draw" | b"Void" | b"?"),
    }
}

impl Outcome {
    /// The result of a count.
    pub(crate) fn of_margin(margin: Points) -> Outcome {
        Outcome::of_count(
            margin,
            Color::BOTH.into_iter().find(|color| margin * color.sign() > Points::ZERO),
        )
    }

    pub(crate) fn of_count(margin: Points, winner: Option<Color>) -> Outcome {
        winner.map_or(Outcome::Draw, |winner| Outcome::Win(winner, WonBy::Points(margin.abs())))
    }

    /// `None` unless it is a win.
    pub fn winner(self) -> Option<Color> {
        if let Outcome::Win(winner, _) = self { Some(winner) } else { None }
    }

    /// Whether the game ended without a count, by resignation, time or forfeit.
    pub(crate) fn is_early_win(self) -> bool {
        matches!(self, Outcome::Win(_, WonBy::Resignation | WonBy::Time | WonBy::Forfeit))
    }

    /// How the game ended, in a word.
    pub(crate) fn ending(self) -> Option<&'static str> {
        match self {
            Outcome::Win(_, WonBy::Points(_)) => Some("count"),
            Outcome::Win(_, WonBy::Resignation) => Some("resignation"),
            Outcome::Win(_, WonBy::Time) => Some("time"),
            Outcome::Win(_, WonBy::Forfeit) => Some("forfeit"),
            Outcome::Draw => Some("draw"),
            Outcome::Void => Some("void"),
            Outcome::Win(_, WonBy::Unknown) | Outcome::Unknown => None,
        }
    }

    /// What gave a result its winner, where that may have been our count or the record.
    pub(crate) fn source(self, is_our_count: bool) -> &'static str {
        match self.ending() {
            Some("void") => "void",
            _ if is_our_count => "count",
            Some(early) if self.is_early_win() => early,
            _ => "record",
        }
    }

    /// Black minus White, if the game was counted.
    pub fn margin(self) -> Option<Points> {
        match self {
            Outcome::Win(winner, WonBy::Points(margin)) => Some(margin * winner.sign()),
            Outcome::Draw => Some(Points::ZERO),
            _ => None,
        }
    }
}

/// The standard's short form.
impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (winner, won_by) = match self {
            Outcome::Win(winner, won_by) => (winner.letter(), won_by),
            Outcome::Draw => return f.pad("0"),
            Outcome::Void => return f.pad("Void"),
            Outcome::Unknown => return f.pad("?"),
        };
        f.pad(&match won_by {
            WonBy::Points(margin) => format!("{winner}+{margin}"),
            WonBy::Resignation => format!("{winner}+R"),
            WonBy::Time => format!("{winner}+T"),
            WonBy::Forfeit => format!("{winner}+F"),
            WonBy::Unknown => format!("{winner}+"),
        })
    }
}
