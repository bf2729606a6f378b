//! What can be done with a game: one function or builder each, with a typed report.
//!
//! Commands, tables and the public API all come through here. Nothing here prints or names a flag.

pub(crate) mod arrays;
#[cfg(feature = "cli")]
pub(crate) mod baseline;
mod board;
mod compare;
#[cfg(feature = "cli")]
pub(crate) mod convert;
#[cfg(feature = "cli")]
pub(crate) mod copies;
mod count_sheet;
pub(crate) mod draw;
#[cfg(feature = "cli")]
pub(crate) mod edit;
mod fields;
pub(crate) mod figures;
#[cfg(feature = "cli")]
pub(crate) mod groups;
mod header;
#[cfg(feature = "cli")]
pub(crate) mod inspect;
#[cfg(feature = "cli")]
pub(crate) mod labels;
#[cfg(feature = "cli")]
pub(crate) mod merge;
pub(crate) mod moment;
#[cfg(feature = "cli")]
pub(crate) mod openings;
#[cfg(feature = "cli")]
pub(crate) mod outcomes;
#[cfg(feature = "cli")]
mod playing;
#[cfg(feature = "cli")]
pub(crate) mod problems;
pub(crate) mod repair;
pub(crate) mod replay;
#[cfg(feature = "cli")]
pub(crate) mod rewrite;
pub(crate) mod rule_diff;
#[cfg(feature = "cli")]
pub(crate) mod sample;
pub(crate) mod score;
pub(crate) mod search;
#[cfg(feature = "cli")]
pub(crate) mod summary;
#[cfg(feature = "cli")]
pub(crate) mod tally;
mod transform;
mod validate;

pub use arrays::{Array, Arrays, Batcher, Encoder};
pub use board::{Board, Position};
#[cfg(feature = "cli")]
pub(crate) use compare::NumberedMove;
pub use compare::{Difference, Relation};
pub use draw::Drawing;
pub use fields::Fields;
pub use figures::Overlay;
pub use header::Header;
pub use moment::Moment;
pub use repair::{Change, Repair};
pub use replay::Turn;
pub use rule_diff::{RuleComparison, RuleResult, Side};
pub use score::{ScoreReport, Scorer};
pub use search::{Match, Search};
pub use validate::{Finding, Validation, Validator};
