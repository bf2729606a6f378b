//! Who is alive, and how the game would be finished. `docs/life.md` has the method and the figures.
//!
//! | To learn | Start at |
//! |---|---|
//! | The status of every stone, which all else goes by | `status` |
//! | That status with its moves, and the answer to a problem | [`appraise`] |
//! | The dead stones and the last moves of a game | [`study`] |
//! | Territory, false eyes and seki, given the dead stones | [`verdicts`] |
//!
//! All reading plays on one board, the `goban`. `prover` reads a group's life, `tactics` a chain's
//! capture, and `net` judges what neither can read.

mod appraisal;
mod benson;
mod bits;
#[cfg(any(test, feature = "train"))]
mod dice;
mod ending;
mod eyes;
mod goban;
mod groups;
pub(crate) mod model;
mod net;
mod orientation;
pub(crate) mod prover;
mod reading;
mod regions;
mod scene;
mod status;
mod study;
mod tactics;
mod territory;
mod tries;
mod trust;

pub(crate) use appraisal::{Answer, Case, Depth, Threat, appraise};
pub(crate) use benson::surely_dead;
#[cfg(any(test, feature = "train"))]
pub(crate) use dice::Dice;
pub(crate) use prover::{Fate, Line};
pub(crate) use reading::Life;
pub(crate) use scene::Scene;
pub(crate) use study::{Contested, Finished, Request, Study, study};
pub(crate) use territory::{Eye, Verdict, small_eyes, verdicts};
pub(crate) use tries::{Try, tries};

#[cfg(test)]
mod tests;
