//! Reads Go game records, checks every move, and counts games under any rule set.
//!
//! The library reads SGF. Build it with `default-features = false` to leave out the command line,
//! with its archives, other formats and pictures.
//!
//! Reading is lenient: whatever can be recovered is, and [`Game::validate`] reports each recovery.
//!
//! ```
//! let text = b"(;SZ[9]PB[Shusaku];B[ee];W[ee])";
//! for game in sgfkit::games(text) {
//!     let game = game?;
//!     assert_eq!(game.property("PB").as_deref(), Some("Shusaku"));
//!     assert_eq!(game.validate(None)[0].code, "occupied");
//! }
//! # Ok::<(), sgfkit::Error>(())
//! ```

// Much of each layer is there for the commands alone.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

mod api;
#[cfg(feature = "cli")]
mod batch;
mod board;
mod check;
#[cfg(feature = "cli")]
mod cli;
mod count;
#[cfg(feature = "cli")]
mod diagram;
mod formats;
#[cfg(any(feature = "fuzz", all(test, feature = "cli")))]
#[doc(hidden)]
pub mod fuzzing;
mod life;
#[cfg(any(feature = "cli", feature = "fuzz"))]
mod query;
mod record;
mod repair;
mod replay;
mod rules;
mod safe_text;
mod scoring;
mod sgf;
#[cfg(test)]
mod testing;
#[cfg(feature = "train")]
mod training;

pub use api::{Error, Finding, Game, Position, Score, games};
pub use board::{Color, Point, Size};
pub use check::Severity;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::main as run_command_line;
pub use rules::{Points, Rules, RulesError};
pub use scoring::Confidence;
#[cfg(feature = "train")]
#[doc(hidden)]
pub use training::train;
