//! The library's public face: a few owned types over the private layers.

use std::borrow::Cow;
use std::fmt;

use crate::board::{self, ByColor, Color, Point, Size};
use crate::check::{self, Findings, Severity};
use crate::record::{Preferences, Record};
use crate::replay;
use crate::rules::{JAPANESE, Points, Referee, Rules};
use crate::scoring::{self, Confidence, Scored, Scorer};
use crate::sgf::stream::{Cuts, Cutter};
use crate::sgf::{self, Location, Outline, Refusal, Tree};

/// Why a game cannot be read or played through.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The text holds no game.
    #[error("{0}")]
    NoGame(String),
    /// The game is past the limit of 64 MiB or 2,000,000 nodes.
    #[error("{0}")]
    TooLarge(String),
    /// The record is not of Go, or has no usable board size.
    #[error("{0}")]
    Unplayable(String),
}

/// One game of an SGF text, which it borrows.
pub struct Game<'a> {
    text: &'a [u8],
    origin: Location,
    outline: Outline,
}

/// The games of an SGF text, parsed one at a time. A bad game does not hide those after it.
pub fn games(text: &[u8]) -> impl Iterator<Item = Result<Game<'_>, Error>> {
    let mut rest = Some(text);
    let (mut origin, mut cuts) = (Location::START, Cuts::new(Cutter::SGF));
    std::iter::from_fn(move || {
        let unread = rest?;
        let (text, after) = unread.split_at(cuts.next(unread, true)?.at);
        rest = Some(after).filter(|after| !after.is_empty());
        let mut game = Game { text, origin, outline: Outline::default() };
        origin = origin.after(text);
        let refused = |refusal: Refusal| match refusal.is_limit() {
            true => Error::TooLarge(refusal.to_string()),
            false => Error::NoGame(refusal.to_string()),
        };
        Some(game.outline.parse(text, None).map(drop).map_err(refused).map(|()| game))
    })
}

/// Something wrong or unusual in a record.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finding {
    /// A stable name, such as `ko`.
    pub code: &'static str,
    /// How much it matters.
    pub severity: Severity,
    /// One line for people. It may quote the record, control characters included.
    pub message: String,
    /// From 1, in the text given to [`games`].
    pub line: u64,
    /// From 1, in characters.
    pub column: u64,
    /// The move concerned, from 1.
    pub move_number: Option<u32>,
}

/// The board at one moment of a game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Position {
    stones: board::Position,
    moves: u32,
    prisoners: ByColor<u32>,
}

impl Position {
    /// The size of the board.
    pub fn size(&self) -> Size {
        self.stones.size()
    }

    /// The stone on a point; `None` if it is empty or not on this board.
    pub fn stone(&self, point: Point) -> Option<Color> {
        self.size().contains(point).then(|| self.stones[point]).flatten()
    }

    /// The moves played so far, passes included.
    pub fn moves(&self) -> u32 {
        self.moves
    }

    /// The stones that a player has captured.
    pub fn captured_by(&self, player: Color) -> u32 {
        self.prisoners[player]
    }
}

/// A count of the main line's last position.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Score {
    /// Black minus White, komi included.
    pub margin: Points,
    /// By this count; `None` is a draw.
    pub winner: Option<Color>,
    /// How far the count can be trusted.
    pub confidence: Confidence,
    /// The stones that were found or marked dead.
    pub dead: Vec<Point>,
}

impl Game<'_> {
    fn tree(&self) -> Tree<'_> {
        Tree::new(self.text, &self.outline)
    }

    fn record(&self) -> Result<Record<'_>, Error> {
        Record::read(self.tree()).map_err(|error| Error::Unplayable(error.to_string()))
    }

    /// The first value of a property of the root node, decoded and unescaped.
    pub fn property(&self, name: &str) -> Option<Cow<'_, str>> {
        let found = self.tree().properties(Tree::ROOT).find(|property| property.name() == name);
        found.map(|property| property.text())
    }

    /// Checks the record and all its variations, under `rules` or else its own. Gives at most the
    /// 100 most severe findings, in the order of the text.
    pub fn validate(&self, rules: Option<&Rules>) -> Vec<Finding> {
        let preferences = Preferences { rules: rules.cloned(), ..Preferences::default() };
        let options = check::Options { preferences, ..check::Options::default() };
        let mut findings = Findings::new(&options.policy);
        check::game(self.tree(), &options, &mut Scorer::default(), &mut findings);
        let publish = |found: check::Finding| {
            let Location { line, column } =
                self.origin.after(&self.text[..found.span.start as usize]);
            let (code, move_number) = (found.code.name(), found.at_move.map(|at| at.0));
            Finding {
                code,
                severity: found.severity,
                message: found.message,
                line,
                column,
                move_number,
            }
        };
        findings.finish().0.into_iter().map(publish).collect()
    }

    /// The main line's position after so many moves, or at its end if it has fewer.
    ///
    /// ```
    /// use sgfkit::Color;
    ///
    /// let game = sgfkit::games(b"(;SZ[9];B[ba];W[aa];B[ab])").next().unwrap()?;
    /// let end = game.position_after(u32::MAX)?;
    /// assert_eq!(end.stone(end.size().point("A9").unwrap()), None);
    /// assert_eq!((end.moves(), end.captured_by(Color::Black)), (3, 1));
    /// # Ok::<(), sgfkit::Error>(())
    /// ```
    pub fn position_after(&self, moves: u32) -> Result<Position, Error> {
        let mut referee = Referee::default();
        replay::play_until(
            &self.record()?,
            &JAPANESE,
            &mut referee,
            self.tree().main_line(),
            moves,
        );
        Ok(Position {
            stones: referee.board().position(),
            moves: referee.moves(),
            prisoners: referee.prisoners(),
        })
    }

    /// The moves of the main line. The point is `None` for a pass, and for a move that names no
    /// point of the board.
    pub fn moves(&self) -> Result<Vec<(Color, Option<Point>)>, Error> {
        let record = self.record()?;
        Ok(record
            .main_line_moves()
            .map(|(color, action)| {
                (color, action.point().filter(|&point| record.size.contains(point)))
            })
            .collect())
    }

    /// Finds the dead stones, finishes the game if need be, and counts it under `rules` or else its
    /// own. The recorded result plays no part, so a resigned game is counted too.
    ///
    /// ```
    /// use sgfkit::Color;
    ///
    /// let text = b"(;SZ[7]KM[0.5]AB[da:dg]AW[ea:eg];B[];W[])";
    /// let score = sgfkit::games(text).next().unwrap()?.score(None)?;
    /// assert_eq!((score.margin.to_string(), score.winner), ("6.5".to_owned(), Some(Color::Black)));
    /// # Ok::<(), sgfkit::Error>(())
    /// ```
    pub fn score(&self, rules: Option<&Rules>) -> Result<Score, Error> {
        let (record, preferences) =
            (self.record()?, Preferences { rules: rules.cloned(), ..Preferences::default() });
        let scored = Scored::of(
            &record,
            &preferences.terms(&record),
            &preferences,
            &scoring::Options::default(),
            &mut Scorer::default(),
        );
        let Scored { count, confidence, dead, .. } =
            scored.map_err(|error| Error::Unplayable(error.to_string()))?;
        Ok(Score { margin: count.margin, winner: count.winner, confidence, dead })
    }

    /// Writes the game again as well-formed SGF, with every node, property and value that was
    /// read, in the charset that it came in.
    pub fn to_sgf(&self) -> Vec<u8> {
        let mut text = Vec::new();
        sgf::write::tree(self.tree(), &mut text);
        text
    }
}

impl fmt::Debug for Game<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Game").field("line", &self.origin.line).finish_non_exhaustive()
    }
}
