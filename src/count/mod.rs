//! Counts a finished position. Which stones are dead is an input.
//!
//! [`Survey`] gives each point a verdict that no rule set disputes; [`Count`] prices the verdicts.

mod eyes;
mod lifting;
mod survey;
mod total;

pub(crate) use eyes::is_cut_diagonally;
pub(crate) use survey::{Survey, Verdict};
pub use total::Item;
pub(crate) use total::{Count, Ending};

#[cfg(test)]
mod tests;
