//! Counts a finished position. Which stones are dead is an input.
//!
//! [`Survey`] gives each point a verdict that no rule set disputes; [`Count`] prices the verdicts.

mod lifting;
mod survey;
mod total;

pub(crate) use crate::analysis::Verdict;
pub(crate) use survey::Survey;
pub use total::Item;
pub(crate) use total::{Count, Ending};

#[cfg(test)]
mod tests;
