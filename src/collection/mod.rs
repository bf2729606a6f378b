//! Many games at once: reading and writing them, and all that is asked of them together.

pub(crate) mod arrays;
pub(crate) mod convert;
pub(crate) mod copies;
pub(crate) mod edit;
mod games;
pub(crate) mod input;
pub(crate) mod merge;
pub(crate) mod openings;
pub(crate) mod output;
pub(crate) mod query;
pub(crate) mod search;
pub(crate) mod selection;
mod spool;
pub(crate) mod totals;

pub use games::{Collection, ReadError};
pub(crate) use input::list::List;
pub(crate) use input::pipeline::Settings;
pub(crate) use input::sources::{FileIdentities, Input, identity};
