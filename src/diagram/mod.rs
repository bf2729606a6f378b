//! Pictures of positions. One [`Figure`] feeds every back end.

pub(crate) mod ascii;
mod figure;

pub(crate) use figure::{Figure, Mark};
