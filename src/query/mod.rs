//! Questions about collections: the facts of a game, filters over them, copies, and patterns.

pub(crate) mod alignment;
pub(crate) mod condition;
#[cfg(feature = "cli")]
pub(crate) mod copies;
pub(crate) mod facts;
pub(crate) mod fields;
pub(crate) mod filter;
pub(crate) mod pattern;
#[cfg(feature = "cli")]
pub(crate) mod properties;
pub(crate) mod search;
pub(crate) mod sequence;
pub(crate) mod stones;
#[cfg(test)]
mod tests;
