//! Who is alive, and how the game would be finished.
//!
//! Start at [`study`]. It asks `status` for the dead stones, `sites` for the places where filling
//! the neutral points may cost a point, and `endgame` for the moves played there. Those rest on
//! `benson`, `playout` and `reader`, and leave close calls to the small nets in `model`.
//! `docs/scoring.md` has the method and the figures.

mod benson;
mod bent_four;
mod bits;
mod endgame;
mod evidence;
mod field;
mod finish;
mod goban;
pub(crate) mod model;
mod playout;
mod reader;
mod regions;
mod sites;
mod solver;
mod status;
mod study;
mod trust;

pub(crate) use benson::surely_dead;
pub(crate) use study::{Request, Scene, Study, study};

#[cfg(test)]
mod tests;
