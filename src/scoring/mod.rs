//! From a record to a result: replays the main line, settles which stones are dead, finishes the
//! game if it needs it, and says how sure all that is.

pub(crate) mod annotate;
mod audit;
mod doubt;
pub(crate) mod inspection;
mod judge;
pub(crate) mod ledger;
pub(crate) mod legality;
mod score;

pub use doubt::{Confidence, Doubt, DoubtKind};
#[cfg(feature = "cli")]
pub(crate) use judge::Engine;
pub use judge::Finish;
pub(crate) use judge::{
    Counter, DeadFrom, Judgment, Options, count_as_it_stands, reading_under, scene,
};
pub use score::Score;
