//! A rule set as data, and the referee that applies one. Nothing here knows SGF.

mod fields;
mod file;
mod history;
mod opening;
mod passes;
mod points;
mod presets;
mod referee;
mod set;
pub(crate) mod setup;

pub(crate) use fields::FIELDS;
pub use fields::RulesError;
pub use points::Points;
pub(crate) use presets::{CHINESE, ING, JAPANESE, PRESETS, all_presets, preset};
pub(crate) use referee::{Referee, Ruling, Tally, Violation};
pub use set::Rules;
pub(crate) use set::{
    BentFour, Compensation, Counting, Ko, LongCycle, Opening, Placement, Suicide, Tie,
};

#[cfg(test)]
mod tests;
