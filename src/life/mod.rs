//! Who is alive, and how the game would be finished.
//!
//! | To learn | Start at |
//! |---|---|
//! | The dead stones and the last moves of a game | [`study`] |
//! | Territory, false eyes and seki, given the dead stones | [`verdicts`] |
//! | The status of each group, with its vital points | [`appraise`] |
//!
//! They rest on proof (`benson`, `tsumego`), on reading (`tactics`, `ending`) and on `playout`, and
//! leave close calls to the small nets in `model`. `docs/scoring.md` has the method and the figures.

mod appraisal;
mod benson;
mod bent_four;
mod bits;
mod ending;
mod evidence;
mod eyes;
mod goban;
pub(crate) mod model;
mod orientation;
mod playout;
mod regions;
mod scene;
mod second_look;
mod status;
mod study;
mod tactics;
mod territory;
mod trust;
mod tsumego;

pub(crate) use appraisal::{Case, Life, Reading, Threat, appraise};
pub(crate) use benson::surely_dead;
pub(crate) use scene::Scene;
pub(crate) use study::{Contested, Finished, Request, Study, study, surest_study};
pub(crate) use territory::{Eye, Verdict, small_eyes, verdicts};
#[cfg(feature = "cli")]
pub(crate) use tsumego::Line;

#[cfg(test)]
mod tests;
