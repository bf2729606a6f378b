//! From a record to a result: replays the main line, settles which stones are dead, finishes the
//! game if it needs it, and says how sure all that is.

pub(crate) mod annotate;
mod audit;
mod doubt;
mod engine;
pub(crate) mod inspection;
mod judge;
pub(crate) mod ledger;
pub(crate) mod legality;
mod scored;

pub use doubt::Confidence;
pub(crate) use doubt::Doubt;
pub(crate) use engine::{EngineCommand, stop_engines};
pub(crate) use judge::{DeadFrom, Finish, Judgment, Options, Scorer, count_as_it_stands, scene};
pub(crate) use scored::Scored;
