use std::fmt;
use std::ops::{Index, IndexMut, Sub};

/// A player, or the colour of a stone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Color {
    /// Moves first in an even game.
    Black,
    /// Receives the komi.
    White,
}

impl Color {
    pub(crate) const BOTH: [Color; 2] = [Color::Black, Color::White];

    /// The other player.
    #[must_use]
    pub const fn opponent(self) -> Color {
        match self {
            Color::Black => Color::White,
            Color::White => Color::Black,
        }
    }

    pub(crate) const fn letter(self) -> &'static str {
        match self {
            Color::Black => "B",
            Color::White => "W",
        }
    }

    /// `B` or `black`, in any letter case.
    pub fn named(word: &str) -> Option<Color> {
        Color::BOTH.into_iter().find(|color| {
            word.eq_ignore_ascii_case(color.letter())
                || word.eq_ignore_ascii_case(&color.to_string())
        })
    }

    /// Margins are Black minus White.
    pub(crate) const fn sign(self) -> i32 {
        match self {
            Color::Black => 1,
            Color::White => -1,
        }
    }
}

impl fmt::Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Color::Black => "Black",
            Color::White => "White",
        })
    }
}

/// One value for each player.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct ByColor<T>([T; 2]);

impl<T> ByColor<T> {
    pub const fn new(black: T, white: T) -> Self {
        ByColor([black, white])
    }

    pub fn from_fn(value: impl FnMut(Color) -> T) -> Self {
        ByColor(Color::BOTH.map(value))
    }

    pub fn map<U>(self, change: impl FnMut(T) -> U) -> ByColor<U> {
        ByColor(self.0.map(change))
    }

    /// Black's value minus White's.
    pub fn lead(self) -> T
    where
        T: Sub<Output = T>,
    {
        let [black, white] = self.0;
        black - white
    }
}

impl<T> Index<Color> for ByColor<T> {
    type Output = T;

    fn index(&self, color: Color) -> &T {
        &self.0[color as usize]
    }
}

impl<T> IndexMut<Color> for ByColor<T> {
    fn index_mut(&mut self, color: Color) -> &mut T {
        &mut self.0[color as usize]
    }
}

/// As `B` or `W`.
impl serde::Serialize for Color {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.letter())
    }
}
