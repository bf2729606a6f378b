//! SGF text to tree and back. Nothing here knows the rules of Go.
//!
//! [`split`] cuts a stream into games without parsing them, [`Outline::parse`] turns one game into
//! a flat [`Tree`] of spans over its bytes, and [`write`] goes the other way. A [`GameTree`]
//! owns its text and can be edited.

mod charset;
mod cut_characters;
pub(crate) mod damage;
mod editable;
mod fault;
mod first_node;
mod grammar;
mod id;
mod location;
mod lookahead;
mod parens;
mod parse;
pub(crate) mod spec;
pub(crate) mod split;
pub(crate) mod stream;
mod text;
mod tree;
mod unclosed;
pub(crate) mod value;
pub(crate) mod write;

pub use editable::{FromProperty, GameTree, NodeId, PropertyError, ToProperty};
pub(crate) use editable::{Rewritten, single_values};
pub(crate) use fault::{APPLE_DOUBLE, Fault, FaultKind, Refusal};
pub(crate) use id::{Id, IdSet};
pub(crate) use location::Location;
pub(crate) use lookahead::holds_a_game;
pub(crate) use text::{escape, unescaped_text};
pub(crate) use tree::{Node, NodeIndex, Outline, Property, Span, Tree};

/// The most that one game may hold.
pub(crate) const MAX_GAME_BYTES: usize = 64 << 20;
pub(crate) const MAX_NODES: usize = 2_000_000;

#[cfg(test)]
mod tests;
