//! Points, stones, chains and captures. Nothing here knows what is legal.

mod color;
mod grid;
#[cfg(test)]
pub(crate) mod naive;
mod point;
mod symmetry;
mod tiles;
mod tiling;
pub(crate) mod zobrist;

pub(crate) use color::ByColor;
pub use color::Color;
pub(crate) use grid::{Grid, Position};
pub(crate) use point::column_name;
pub use point::{Point, Size};
pub use symmetry::Symmetry;
pub(crate) use tiles::{Board, Move};
