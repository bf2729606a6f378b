//! The tree of a collection's openings, or of the play in one part of the board.
//!
//! Each game is read once. Its steps wait on disk by depth, and the tree then grows a depth at a
//! time, so that memory holds the tree and not the games.

mod bearings;
mod growth;
mod levels;
mod lines;
mod record;
mod walk;

pub(crate) use growth::Grove;
pub(crate) use lines::{Line, Tracer};
pub(crate) use walk::{Branch, Openings};
