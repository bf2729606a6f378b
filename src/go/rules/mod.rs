//! A rule set as data, and the referee that applies one. Nothing here knows SGF.

mod fields;
pub(crate) mod file;
mod history;
mod opening;
mod passes;
mod points;
mod presets;
mod referee;
mod set;
mod setting;
pub(crate) mod setup;
mod trail;
mod violation;

pub(crate) use fields::FIELDS;
pub use fields::RulesError;
pub use points::Points;
pub(crate) use presets::all_presets;
pub(crate) use presets::{ANY_RULES, CHINESE, ING, JAPANESE, PRESETS, preset};
pub(crate) use referee::{Referee, Ruling, Tally};
pub use set::Rules;
pub(crate) use set::{
    BentFour, Compensation, Counting, Ko, LongCycle, Opening, Placement, Suicide, Tie,
};
pub(crate) use trail::Trace;
pub use violation::Violation;
pub(crate) use violation::position_after;

#[cfg(test)]
mod tests;
pub use file::RuleChange;
