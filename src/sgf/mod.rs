//! SGF text to tree and back. Nothing here knows the rules of Go.
//!
//! [`split`] cuts a stream into games without parsing them, [`Outline::parse`] turns one game into
//! a flat [`Tree`] of spans over its bytes, and [`write`] goes the other way.

mod charset;
pub(crate) mod damage;
pub(crate) mod draft;
mod fault;
mod first_node;
mod id;
mod location;
mod lookahead;
mod parens;
mod parse;
pub(crate) mod spec;
pub(crate) mod split;
pub(crate) mod stream;
mod text;
mod tokens;
mod tree;
mod unclosed;
mod utf8;
pub(crate) mod value;
pub(crate) mod write;

pub(crate) use charset::{
    Evidence, decode_file, encoding_named, encoding_of_names, is_surely_utf8,
};
pub(crate) use fault::{Fault, FaultKind, Refusal};
pub(crate) use id::{Id, IdSet};
pub(crate) use location::Location;
pub(crate) use text::{escape, unescaped_text};
pub(crate) use tree::{Node, NodeId, Outline, Property, Span, Tree};

/// The most that one game may hold.
pub(crate) const MAX_GAME_BYTES: usize = 64 << 20;
pub(crate) const MAX_NODES: usize = 2_000_000;

#[cfg(test)]
mod tests;
