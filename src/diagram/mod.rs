//! Pictures of positions. One [`Figure`] feeds every back end.
//!
//! [`figures`] cuts a record into figures, and a [`Sheet`] holds those of one game with its header.

#[cfg(feature = "cli")]
pub(crate) mod chart;
#[cfg(feature = "cli")]
pub(crate) mod choices;
mod family;
mod figure;
pub(crate) mod figures;
#[cfg(feature = "cli")]
pub(crate) mod gif;
#[cfg(feature = "pictures")]
pub(crate) mod html;
mod markup;
mod meanings;
pub(crate) mod plain;
#[cfg(feature = "cli")]
pub(crate) mod player;
#[cfg(feature = "pictures")]
pub(crate) mod png;
pub(crate) mod region;
#[cfg(feature = "cli")]
pub(crate) mod report;
pub(crate) mod sensei;
mod sheet;
#[cfg(feature = "pictures")]
pub(crate) mod svg;

pub(crate) use figure::{Figure, Mark, Shape, count_table};
pub(crate) use markup::Inherited;
pub(crate) use sheet::{Heading, Sheet};
