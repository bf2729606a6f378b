//! Questions about collections: the facts of a game, filters over them, copies, and patterns.

pub(crate) mod condition;
pub(crate) mod facts;
pub(crate) mod fields;
pub(crate) mod filter;
pub(crate) mod properties;
pub(crate) mod reader;
#[cfg(test)]
mod tests;
