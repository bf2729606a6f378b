//! The moves of a line, one by one.

use std::ops::ControlFlow;

use super::board::{Position, captured};
use super::moment::Moment;
use super::walk::{self, Step, Walk};
use super::{Action, Game, Preferences, Record};
use crate::Error;
use crate::go::{ANY_RULES, Color, Move, Point, Referee, Rules, Ruling, Violation};
use crate::sgf::NodeIndex;

/// A move that has just been played, legal or not.
#[non_exhaustive]
pub struct Turn<'a> {
    /// From 1, passes included.
    pub number: u32,
    /// Who played.
    pub color: Color,
    /// `None` for a pass, and for a move that names no point of the board.
    pub point: Option<Point>,
    /// Whether it is a pass.
    pub is_pass: bool,
    /// The stones that it took off, in reading order.
    pub captured: Vec<Point>,
    /// What the rules have against it.
    pub illegal: Option<Violation>,
    /// The comment of its node.
    pub comment: Option<String>,
    pub(crate) referee: &'a Referee,
}

impl Turn<'_> {
    /// The board after the move.
    pub fn position(&self) -> Position {
        Position::of(self.referee)
    }
}

/// Plays a node. Returns its comment if it has no move to go with.
pub(crate) fn play_node(
    record: &Record<'_>,
    walk: &mut Walk<'_>,
    node: NodeIndex,
    mut each: impl FnMut(Turn<'_>),
) -> Option<String> {
    let mut comment = record.comment(node);
    let _ = walk.enter(node, &mut |step: &Step, referee: &Referee| {
        each(Turn {
            number: referee.moves(),
            color: step.color,
            point: step.action.point().filter(|&point| record.size.contains(point)),
            is_pass: step.action == Action::Pass,
            captured: captured(referee),
            illegal: if let Ruling::Illegal(violation) = step.ruling {
                Some(violation)
            } else {
                None
            },
            comment: comment.take(),
            referee,
        });
        ControlFlow::Continue(())
    });
    comment
}

impl Game<'_> {
    /// Plays a line up to a moment, under `rules` or else its own, and shows `each` every move.
    ///
    /// ```
    /// use sgfkit::{Moment, Violation};
    ///
    /// let game = sgfkit::games(b"(;SZ[9];B[ee](;W[cc])(;W[ee]))").next().unwrap()?;
    /// let mut faults = Vec::new();
    /// game.replay(Moment::default().in_variation(1), None, |turn| faults.extend(turn.illegal))?;
    /// assert!(matches!(faults[..], [Violation::Occupied(_)]));
    /// # Ok::<(), sgfkit::Error>(())
    /// ```
    pub fn replay(
        &self,
        until: Moment,
        rules: Option<&Rules>,
        mut each: impl FnMut(Turn<'_>),
    ) -> Result<(), Error> {
        let (record, mut referee) =
            (self.record()?.on_variation(until.variation), Referee::default());
        let nodes = until.reach(&record, &mut referee)?;
        let preferences = Preferences { rules: rules.cloned(), ..Preferences::default() };
        let mut walk = Walk::start(&record, &preferences.terms(&record).rules, &mut referee);
        nodes.into_iter().for_each(|node| drop(play_node(&record, &mut walk, node, &mut each)));
        Ok(())
    }

    /// The board at any moment of any line.
    pub fn position_at(&self, moment: Moment) -> Result<Position, Error> {
        let mut referee = Referee::default();
        moment.reach(&self.record()?, &mut referee)?;
        Ok(Position::of(&referee))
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
        walk::play_until(&self.record()?, ANY_RULES, &mut referee, self.tree().main_line(), moves);
        Ok(Position::of(&referee))
    }

    /// The moves of the main line. The point is `None` for a pass, and for a move that names no
    /// point of the board.
    pub fn moves(&self) -> Result<Vec<Move>, Error> {
        Ok(self.record()?.moves_on_board().collect())
    }
}
