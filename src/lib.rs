//! Reads Go game records, checks every move, counts games under any rule set, and draws them.
//!
//! Reading is lenient: whatever can be recovered is, and [`Game::validate`] reports each recovery.
//!
//! ```
//! let text = b"(;SZ[9]PB[Shusaku];B[ee];W[ee])";
//! for game in sgfkit::games(text) {
//!     let game = game?;
//!     assert_eq!(game.header()?.black.as_deref(), Some("Shusaku"));
//!     assert_eq!(game.validate(None)[0].code, "occupied");
//! }
//! # Ok::<(), sgfkit::Error>(())
//! ```
//!
//! | To | Start at |
//! |---|---|
//! | Read files, folders and archives in any format | [`Collection`], [`Filter`]; [`games`] for SGF in memory |
//! | Look at a game | [`Game::header`], [`Game::replay`], [`Game::position_at`] |
//! | Change or make one | [`GameTree`] |
//! | Play moves and have them ruled on | [`Board`], [`Rules`] |
//! | Check and repair | [`Validator`], [`Game::repair`] |
//! | Count, and compare rule sets | [`Scorer`] |
//! | Find a shape, or tell two records apart | [`Search`], [`Game::compare`] |
//! | Make tables, and arrays to train on | [`Fields`], [`Encoder`] |
//! | Draw | [`Drawing`] |
//!
//! With `default-features = false` there is the core alone. The feature `archives` adds zip, 7z, tar
//! and compression, `pictures` adds SVG, PNG and HTML, and `cli` the command with both.

#[cfg(feature = "cli")]
mod cli;
#[cfg(feature = "cli")]
mod engines;
#[cfg(any(feature = "fuzz", all(test, feature = "cli")))]
#[doc(hidden)]
pub mod fuzzing;
#[cfg(feature = "cli")]
mod table;
#[cfg(test)]
mod testing;
#[cfg(feature = "train")]
mod training;

mod batch;
mod board;
mod check;
mod count;
mod diagram;
mod error;
mod formats;
mod game;
mod life;
mod ops;
mod query;
mod record;
mod repair;
mod replay;
mod rules;
mod safe_text;
mod scoring;
mod sgf;
mod text;

pub use batch::{Collection, ReadError};
pub use board::{Color, Point, Size, Symmetry};
pub use check::Severity;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::main as run_command_line;
#[cfg(feature = "cli")]
pub use cli::run_command;
pub use count::Item;
pub use diagram::region::Region;
#[cfg(feature = "pictures")]
pub use diagram::svg::Theme;
pub use error::Error;
pub use game::{Game, games};
pub use ops::{
    Array, Arrays, Batcher, Board, Change, Difference, Drawing, Encoder, Fields, Finding, Header,
    Match, Moment, Overlay, Position, Relation, Repair, RuleComparison, RuleResult, ScoreReport,
    Scorer, Search, Side, Turn, Validation, Validator,
};
pub use query::filter::{Filter, FilterError};
pub use query::pattern::{Pattern, PatternError};
pub use record::{Basis, Date, Outcome, Rank, Winner, WonBy};
pub use rules::{Points, Rules, RulesError, Violation};
pub use scoring::{Confidence, Doubt, DoubtKind, Finish, Score, SetApart};
pub use sgf::{FromProperty, GameTree, NodeId, PropertyError, ToProperty};
#[cfg(feature = "train")]
#[doc(hidden)]
pub use training::train;
