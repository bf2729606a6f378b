//! The tree of a collection's openings, or of the play in one part of the board.
//!
//! Each game is read once. Its steps wait on disk by depth, and the tree then grows a depth at a
//! time, so that memory holds the tree and not the games.

pub(crate) mod growth;
mod levels;
pub(crate) mod lines;
mod orientations;
mod record;
pub(crate) mod walk;

pub(crate) use walk::{Branch, Openings};
