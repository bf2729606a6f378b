//! What each turn of a game did to the board, read back from the referee's history.

use super::history::{Turn, TurnKind};
use super::referee::Change;
use crate::go::{Color, Move, Point, Referee};

/// A move or a setup that has been carried out.
#[derive(Clone, Copy)]
pub(crate) struct Trace<'r> {
    turn: &'r Turn,
    changes: &'r [Change],
}

impl Referee {
    /// Moves and setups so far. The empty board is the first.
    pub fn turns(&self) -> usize {
        self.history.turns.len()
    }

    pub fn has_just_passed(&self) -> bool {
        self.history.turns.last().is_some_and(|turn| turn.kind == TurnKind::Pass)
    }

    /// The turns from this one on.
    pub fn trail(&self, from: usize) -> impl Iterator<Item = Trace<'_>> + Clone {
        let turns = &self.history.turns[from..];
        turns.iter().enumerate().map(move |(index, turn)| {
            let end =
                turns.get(index + 1).map_or(self.changes.len(), |next| next.first_change as usize);
            Trace { turn, changes: &self.changes[turn.first_change as usize..end] }
        })
    }

    /// Carries out a turn of another referee's.
    pub fn repeat(&mut self, trace: Trace<'_>) {
        match trace.played() {
            Some((color, Some(point))) => drop(self.play(color, point, 0)),
            Some((color, None)) => drop(self.pass(color, 0)),
            None => self.set_up(trace.changes(), 0),
        }
    }
}

impl<'r> Trace<'r> {
    /// Moves so far, this one included.
    pub fn moves(self) -> u32 {
        self.turn.moves
    }

    /// Of the position that it left.
    pub fn hash(self) -> u64 {
        self.turn.hash
    }

    /// `None` for a setup. A move that put no stone down has no point.
    pub fn played(self) -> Option<Move> {
        let Turn { kind, color, point, .. } = *self.turn;
        (kind != TurnKind::Setup).then_some((color, (kind == TurnKind::Stone).then_some(point)))
    }

    /// The stone that it put on an empty point, if it did no more than that.
    pub fn quiet_stone(self) -> Option<(Color, Point)> {
        let Turn { kind, color, point, .. } = *self.turn;
        (kind == TurnKind::Stone && self.changes.is_empty()).then_some((color, point))
    }

    /// What it put on each point, in order. A point may come twice, as in a suicide.
    pub fn changes(self) -> impl Iterator<Item = (Point, Option<Color>)> + 'r {
        let stone = self.played().and_then(|(color, point)| Some((point?, Some(color))));
        let is_setup = self.turn.kind == TurnKind::Setup;
        let others = self.changes.iter().filter(move |change| is_setup || change.captured);
        stone.into_iter().chain(others.map(|change| (change.point, change.after)))
    }
}
