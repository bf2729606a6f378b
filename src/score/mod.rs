//! From a record to a result: replays the main line, settles which stones are dead, finishes the
//! game if it needs it, and says how sure all that is.

mod advice;
pub(crate) mod annotate;
mod audit;
pub(crate) mod count;
pub(crate) mod counted;
mod doubt;
mod followed;
mod following;
pub(crate) mod inspect;
pub(crate) mod inspection;
mod judge;
mod judgment;
pub(crate) mod ledger;
pub(crate) mod legality;
mod missing_komi;
pub(crate) mod named;
mod reach;
pub(crate) mod rule_diff;
pub(crate) mod scorer;
mod spread;

pub(crate) use advice::{Adviser, Consultation, Opinion};
pub(crate) use audit::Slip;
pub(crate) use audit::Weight;
pub use counted::Score;
pub(crate) use doubt::Assurance;
pub use doubt::{Confidence, Doubt, DoubtKind};
pub(crate) use followed::Followed;
pub use followed::SetApart;
pub use judge::Finish;
pub(crate) use judge::{Counter, Options, depth_under, scene};
pub(crate) use judge::{Engine, as_it_stands};
pub(crate) use judgment::{DeadFrom, Judgment};
pub(crate) use named::NamedStones;
