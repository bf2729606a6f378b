//! The turns of a game so far, and the search for an earlier, equal position.

use std::collections::HashMap;

use crate::go::{Color, Ko, Point};

#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u8)]
pub(super) enum TurnKind {
    Setup,
    Pass,
    Stone,
    /// A move that names no point of the board.
    Nothing,
}

/// A move or a setup, and the position that it left.
#[derive(Clone, Copy)]
pub(super) struct Turn {
    pub hash: u64,
    /// The caller's label, which never decreases along a game.
    pub stamp: u32,
    /// Moves so far, this one included.
    pub moves: u32,
    /// Where this turn's entries start in the referee's list of changes.
    pub first_change: u32,
    pub point: Point,
    pub color: Color,
    pub kind: TurnKind,
}

/// Turns this close to the end are compared one by one; older ones are looked up.
const RECENT: usize = if cfg!(test) { 4 } else { 256 };

#[derive(Clone, Default)]
pub(super) struct History {
    pub turns: Vec<Turn>,
    /// The first turn to have each key, among the first `indexed`. Real games seldom need it.
    index: HashMap<u64, usize>,
    indexed: usize,
}

impl History {
    pub fn clear(&mut self) {
        self.turns.clear();
        self.forget_index();
    }

    /// Its keys depend on the ko rule.
    pub fn forget_index(&mut self) {
        self.index.clear();
        self.indexed = 0;
    }

    pub fn pop(&mut self, ko: Ko) -> Option<Turn> {
        // A setup's key depends on the turn after it.
        while self.indexed + 2 > self.turns.len() && self.indexed > 0 {
            self.indexed -= 1;
            if let Some(key) = self.key(self.indexed, ko)
                && self.index.get(&key) == Some(&self.indexed)
            {
                self.index.remove(&key);
            }
        }
        self.turns.pop()
    }

    /// Equal for turns that `ko` takes for repetitions of each other.
    fn key(&self, at: usize, ko: Ko) -> Option<u64> {
        let turn = &self.turns[at];
        let left_by = match turn.kind {
            TurnKind::Setup => {
                let next = self.turns.get(at + 1).filter(|next| next.kind != TurnKind::Setup)?;
                next.color.opponent()
            }
            TurnKind::Pass if ko == Ko::NaturalSituational => return None,
            _ => turn.color,
        };
        let situational = matches!(ko, Ko::Situational | Ko::NaturalSituational);
        Some(if situational && left_by == Color::White { !turn.hash } else { turn.hash })
    }

    /// An earlier turn that the last one repeats, if one can lie no more than `reach` turns back.
    pub fn repeated(&mut self, ko: Ko, reach: usize) -> Option<&Turn> {
        let last = self.turns.len() - 1;
        let (hash, key) = (self.turns[last].hash, self.key(last, ko)?);
        let old = last.saturating_sub(RECENT.min(reach));
        for (at, turn) in self.turns[old..last].iter().enumerate().rev() {
            if turn.hash == hash && self.key(old + at, ko) == Some(key) {
                return Some(&self.turns[old + at]);
            }
        }
        if reach <= RECENT {
            return None;
        }
        while self.indexed < old {
            if let Some(key) = self.key(self.indexed, ko) {
                self.index.entry(key).or_insert(self.indexed);
            }
            self.indexed += 1;
        }
        self.index.get(&key).map(|&at| &self.turns[at])
    }
}
