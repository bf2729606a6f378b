//! Pictures of positions. One [`Figure`] feeds every back end.
//!
//! [`figures`] cuts a record into figures, and a [`Sheet`] holds those of one game with its header.

pub(crate) mod choice;
pub(crate) mod choices;
pub(crate) mod count_sheet;
pub(crate) mod drawing;
mod family;
mod figure;
pub(crate) mod figures;
#[cfg(feature = "pictures")]
pub(crate) mod files;
#[cfg(feature = "pictures")]
pub(crate) mod gif;
#[cfg(feature = "pictures")]
pub(crate) mod html;
mod markup;
mod meanings;
pub(crate) mod plain;
#[cfg(feature = "pictures")]
pub(crate) mod player;
#[cfg(feature = "pictures")]
pub(crate) mod playing;
#[cfg(feature = "pictures")]
pub(crate) mod png;
pub(crate) mod problems;
pub(crate) mod region;
pub(crate) mod sensei;
mod sheet;
#[cfg(feature = "pictures")]
pub(crate) mod svg;

pub(crate) use figure::{Figure, Mark, Shape, count_table};
pub(crate) use markup::Inherited;
pub(crate) use sheet::{Heading, Sheet};
