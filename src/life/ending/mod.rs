//! The moves that a record leaves out.
//!
//! | Step | Files |
//! |---|---|
//! | Can these stones be captured? | `reader`, on a `locality`; remembered in `weakness` |
//! | Where may the score still change? | `sites` |
//! | How is one place played out? | `solver` for each part, `players` for the whole, `trial` for the alternatives |
//! | Which way did it go? | `plans`, by `facts` |
//! | The moves, in turn | `finish` |

mod facts;
mod field;
mod finish;
mod gaps;
mod last_look;
mod locality;
mod moves;
mod plans;
mod players;
mod reader;
mod sites;
mod solver;
mod trial;
mod weakness;

pub(super) use field::{Field, Moment};
pub(super) use plans::{Decision, decide, shift};

#[cfg(test)]
mod tests;
