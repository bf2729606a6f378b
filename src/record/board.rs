//! A board to play on, and the position that it shows.

use std::fmt;

use super::moment::Moment;
use super::{Game, Preferences, walk};
use crate::Error;
use crate::go::{ByColor, Color, Point, Referee, Rules, Ruling, Size, Violation, board};

/// The board at one moment of a game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Position {
    stones: board::Position,
    moves: u32,
    prisoners: ByColor<u32>,
}

impl Position {
    pub(crate) fn of(referee: &Referee) -> Position {
        Position {
            stones: referee.board().position(),
            moves: referee.moves(),
            prisoners: referee.prisoners(),
        }
    }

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

/// A board that plays moves and rules on them. It does not insist that the players alternate.
///
/// ```
/// use sgfkit::{Board, Color, Rules, Size, Violation};
///
/// let size = Size::STANDARD;
/// let mut board = Board::new(size, &Rules::named("japanese")?);
/// let at = |name| size.point(name).unwrap();
/// board.play(Color::White, at("A1"))?;
/// board.play(Color::Black, at("A2"))?;
/// assert_eq!(board.play(Color::Black, at("B1"))?, [at("A1")]);
/// assert_eq!(board.play(Color::White, at("A1")), Err(Violation::Suicide { stones: 1 }));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Board {
    referee: Referee,
}

impl Board {
    /// An empty board.
    pub fn new(size: Size, rules: &Rules) -> Board {
        let mut referee = Referee::default();
        referee.start(size, rules);
        Board { referee }
    }

    /// Puts down or takes off stones without capturing. Points off the board are passed over.
    pub fn set_up(&mut self, stones: impl IntoIterator<Item = (Point, Option<Color>)>) {
        let size = self.referee.board().size();
        self.referee.set_up(stones.into_iter().filter(|stone| size.contains(stone.0)), 0);
    }

    /// Returns the stones that the move takes off. An illegal move changes nothing.
    pub fn play(&mut self, color: Color, point: Point) -> Result<Vec<Point>, Violation> {
        let ruling = self.referee.play(color, point, 0);
        self.keep_if_legal(ruling)?;
        Ok(captured(&self.referee))
    }

    /// Fails only under rules without passes.
    pub fn pass(&mut self, color: Color) -> Result<(), Violation> {
        let ruling = self.referee.pass(color, 0);
        self.keep_if_legal(ruling)
    }

    fn keep_if_legal(&mut self, ruling: Ruling) -> Result<(), Violation> {
        let Ruling::Illegal(violation) = ruling else { return Ok(()) };
        self.referee.undo();
        Err(violation)
    }

    /// Whether the rules allow the move.
    pub fn is_legal(&mut self, color: Color, point: Point) -> bool {
        self.referee.is_legal(color, point)
    }

    /// Takes back the last move or setup, if there is one.
    pub fn undo(&mut self) {
        self.referee.undo();
    }

    /// The stone on a point; `None` if it is empty or not on this board.
    pub fn stone(&self, point: Point) -> Option<Color> {
        self.referee.board().get(point)
    }

    /// Where a ko may not be retaken at once.
    pub fn ko_point(&self) -> Option<Point> {
        self.referee.ko_point()
    }

    /// The stones and the prisoners as they are now.
    pub fn position(&self) -> Position {
        Position::of(&self.referee)
    }
}

impl Game<'_> {
    /// The board at a moment, to be played on under `rules` or else the game's own.
    pub fn board_at(&self, moment: Moment, rules: Option<&Rules>) -> Result<Board, Error> {
        let (record, mut referee) =
            (self.record()?.on_variation(moment.variation), Referee::default());
        let preferences = Preferences { rules: rules.cloned(), ..Preferences::default() };
        let rules = preferences.terms(&record).rules;
        if moment == Moment::default() {
            walk::play_main_line(&record, &rules, &mut referee);
        } else {
            let nodes = moment.reach(&record, &mut referee)?;
            walk::play_until(
                &record,
                &rules,
                &mut referee,
                nodes,
                moment.move_number.unwrap_or(u32::MAX),
            );
        }
        Ok(Board { referee })
    }
}

impl fmt::Debug for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Board").field("moves", &self.referee.moves()).finish_non_exhaustive()
    }
}

pub(super) fn captured(referee: &Referee) -> Vec<Point> {
    let mut captured: Vec<_> = referee.last_captures().collect();
    captured.sort_unstable();
    captured
}
