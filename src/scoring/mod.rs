//! From a record to a result: replays the main line, settles which stones are dead, finishes the
//! game if it needs it, and says how sure all that is.

mod advice;
pub(crate) mod annotate;
mod audit;
mod doubt;
mod followed;
mod following;
pub(crate) mod inspection;
mod judge;
mod judgment;
pub(crate) mod ledger;
pub(crate) mod legality;
mod score;
mod spread;

#[cfg(feature = "cli")]
pub(crate) use advice::{Adviser, Consultation, Opinion};
#[cfg(feature = "cli")]
pub(crate) use audit::Slip;
pub(crate) use doubt::Assurance;
pub use doubt::{Confidence, Doubt, DoubtKind};
pub(crate) use followed::Followed;
pub use followed::SetApart;
pub use judge::Finish;
pub(crate) use judge::{Counter, Options, reading_under, scene};
#[cfg(feature = "cli")]
pub(crate) use judge::{Engine, as_it_stands};
pub(crate) use judgment::{DeadFrom, Judgment};
pub use score::Score;
