//! Totals of a collection, as a whole and for each value of some fields.

pub(crate) mod groups;
pub(crate) mod outcomes;
pub(crate) mod summary;
