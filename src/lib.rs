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
//! | Look into a position | [`Inspector`] |
//! | Have KataGo review a game, or read its review | [`Reviewer`], [`Game::review`] |
//! | Find a shape, or grow a tree of openings | [`Search`], [`Tracer`] |
//! | Find and unite copies | [`Game::compare`], [`Catalogue`], [`Merge`], [`Sampler`] |
//! | Correct, convert and begin records | [`Editor`], [`Conversion`], [`NewGame`] |
//! | Make tables, and arrays to train on | [`Fields`], [`Encoder`], [`Loader`] |
//! | Draw | [`Drawing`], [`Book`] |
//! | Write files safely, or report as the command does | `Writer`, the module `report` |
//!
//! With `default-features = false` there is the core alone. The feature `archives` adds zip, 7z, tar,
//! compression and the `Writer`. `pictures` adds SVG, PNG, GIF, HTML and the module `report`. `cli`
//! builds the command, which needs both.

// Some helpers serve only a feature. The full build finds those that serve nothing.
#![cfg_attr(not(all(feature = "archives", feature = "pictures")), allow(dead_code, unused_imports))]

#[cfg(any(feature = "fuzz", all(test, feature = "pictures")))]
#[doc(hidden)]
pub mod fuzzing;
#[cfg(test)]
mod testing;
#[cfg(feature = "train")]
mod training;

mod absorb;
mod analysis;
#[cfg(any(feature = "archives", feature = "pictures"))]
mod bit_writer;
mod check;
mod collection;
mod engine;
mod error;
mod formats;
mod go;
mod record;
mod render;
#[cfg(feature = "pictures")]
pub mod report;
mod review;
mod score;
mod sgf;
mod text;

pub use absorb::Absorb;
pub use check::Finding;
pub use check::Severity;
pub use check::baseline::{Baseline, BaselineError};
pub use check::code::{About, Code};
pub use check::finding::Policy;
pub use check::repair::report::{Change, Repair};
pub use check::validator::{Validation, Validator};
pub use collection::arrays::draw::Draw;
pub use collection::arrays::loader::Loader;
#[cfg(feature = "archives")]
pub use collection::arrays::npz::ArrayFiles;
pub use collection::arrays::packed::PackedGame;
pub use collection::arrays::{Array, Arrays, Batcher, Encoder};
pub use collection::convert::labels::{SortKey, Template};
pub use collection::convert::table::MoveTable;
pub use collection::convert::{Conversion, ConversionTools, Converted, Form, Lines};
pub use collection::copies::compare::{Difference, Relation};
pub use collection::copies::finder::Likeness;
pub use collection::copies::kinship::Kinship;
pub use collection::copies::sample::{Deal, Sampler};
pub use collection::copies::spooled::Spooled;
pub use collection::copies::{Candidate, Catalogue, Copies, Describer, Member, Purpose};
pub use collection::edit::names::Names;
pub use collection::edit::proposal::Proposal;
pub use collection::edit::sheet::{NotText, Sheet, SheetError};
pub use collection::edit::table::{Applied, Corrections};
pub use collection::edit::{
    Edited, Editor, changeable, information_named, property_named, setting,
};
pub use collection::input::sources::{FileIdentities, Meter};
pub use collection::merge::plan::{Merge, Newcomer, Update};
pub use collection::merge::spellings::Spellings;
pub use collection::merge::{Action, Conflict, Merged, Merger, Near};
pub use collection::openings::growth::{OpeningLines, Results};
pub use collection::openings::lines::{OpeningLine, Tracer};
pub use collection::openings::walk::{Branch, Openings};
pub use collection::output::piece::Piece;
#[cfg(feature = "archives")]
pub use collection::output::sink::{Mirror, Target};
#[cfg(feature = "archives")]
pub use collection::output::transaction::{WriteCause, WriteError, discard_unfinished_files};
#[cfg(feature = "archives")]
pub use collection::output::writer::{Coverage, Output, Writer};
pub use collection::query::filter::{Filter, FilterError};
pub use collection::query::reader::Fields;
pub use collection::search::matches::Occurrences;
pub use collection::search::matches::{Match, Search};
pub use collection::search::pattern::{Pattern, PatternError};
pub use collection::search::tally::{Replies, Reply};
pub use collection::selection::Met;
pub use collection::totals::groups::Grouping;
pub use collection::totals::outcomes::{Recount, Stated};
pub use collection::totals::summary::Summary;
pub use collection::{Collection, ReadError};
pub use engine::katago::{KataGo, KataGoSettings};
pub use engine::process::{EngineCommand, stop_engines};
pub use error::Error;
pub use formats::loss::Loss;
pub use formats::reshape::Edits;
pub use formats::rows::Format;
pub use go::rules::file::RuleChange;
pub use go::rules::setup::HandicapLayout;
pub use go::{Color, Move, Point, Points, Rules, RulesError, Size, Symmetry, Violation};
pub use record::board::{Board, Position};
pub use record::changes::{Changed, Setting};
pub use record::game::Place;
pub use record::header::Header;
pub use record::moment::Moment;
pub use record::replay::Turn;
pub use record::review::{Evaluation, Grade, Review, ReviewedMove};
pub use record::start::{Handicap, NewGame, NewGameError, Placing};
pub use record::terms::{KomiChoice, Preferences};
pub use record::{Basis, Date, Game, Outcome, Rank, Winner, WonBy, games};
pub use render::choice::Overlay;
pub use render::drawing::Drawing;
pub use render::drawing::Picture;
#[cfg(feature = "pictures")]
pub use render::files::Company;
pub use render::plain::TextStyle;
pub use render::problems::{Book, ProblemChoice, Problems};
pub use render::region::Region;
#[cfg(feature = "pictures")]
pub use render::svg::Theme;
pub use review::journal::Journal;
pub use review::reviewer::Reviewer;
pub use review::totals::{MoveReport, Performance, Performances, PlayerReport};
pub use score::count::Item;
pub use score::counted::Hindrance;
pub use score::inspect::{Inspected, Inspector};
pub use score::named::NamedStones;
pub use score::rule_diff::{RuleComparison, RuleResult, Side};
pub use score::scorer::{ScoreReport, Scorer};
pub use score::{Confidence, Doubt, DoubtKind, Finish, Score, SetApart};
pub use sgf::{FromProperty, GameTree, NodeId, PropertyError, ToProperty};
pub use text::limit::Limit;
#[cfg(feature = "train")]
#[doc(hidden)]
pub use training::train;
