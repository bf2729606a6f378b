//! The passes of a game, and the phases that they end.
//!
//! KataGo's territory rules have two phases of cleanup after the main one. Two passes in a row end
//! a phase, and so does a pass in a position in which its player has passed before.

use crate::go::Color;

/// Repeated positions are sought among this many passes.
const REMEMBERED: usize = 64;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Phase {
    #[default]
    Main,
    FirstCleanup,
    /// Stones cost nothing.
    SecondCleanup,
}

#[derive(Clone, Copy)]
pub(super) struct Pass {
    pub number: u32,
    pub color: Color,
    /// Of the position.
    hash: u64,
    pub made_in: Phase,
    pub ends_phase: bool,
}

impl Pass {
    pub fn leads_to(&self) -> Phase {
        match self.made_in {
            phase if !self.ends_phase => phase,
            Phase::Main => Phase::FirstCleanup,
            _ => Phase::SecondCleanup,
        }
    }
}

#[derive(Clone, Default)]
pub(super) struct Passes {
    pub made: Vec<Pass>,
    pub first_phase: Phase,
}

impl Passes {
    pub fn phase(&self) -> Phase {
        self.made.last().map_or(self.first_phase, Pass::leads_to)
    }

    /// Under superko, a repeated position ends no main phase.
    pub fn add(&mut self, number: u32, color: Color, hash: u64, has_superko: bool) {
        let made_in = self.phase();
        let earlier =
            self.made.iter().rev().take(REMEMBERED).take_while(|pass| pass.made_in == made_in);
        let repeats = |pass: &Pass| {
            (pass.color, pass.hash) == (color, hash) && !(has_superko && made_in == Phase::Main)
        };
        let ends_phase = earlier.into_iter().any(|pass| pass.number + 1 == number || repeats(pass));
        self.made.push(Pass { number, color, hash, made_in, ends_phase });
    }

    /// Forgets those after this move.
    pub fn rewind(&mut self, moves: u32) {
        while self.made.pop_if(|pass| pass.number > moves).is_some() {}
    }
}
