//! The moves that a record leaves out.
//!
//! | Step | Files |
//! |---|---|
//! | Can these stones be captured? | `reader`, on a `locality`; remembered in `weakness` |
//! | Where may the score still change? | `places` |
//! | How is one place played out? | `search`, with `moves`; `lines` keeps the alternatives |
//! | Which way did it go? | `plans`, by `facts` |
//! | In which order are the moves played? | `finish` |
//! | Is a last defence needed? | `threats` |
//!
//! `play` takes these steps in turn.

mod facts;
mod field;
mod finish;
mod gaps;
mod lines;
mod locality;
mod moves;
mod places;
mod plans;
mod play;
mod reader;
mod search;
mod threats;
mod weakness;

pub(super) use field::{Field, Moment};
pub(super) use plans::Decision;
pub(super) use play::{Ending, Terms};

#[cfg(test)]
mod tests;
