//! Go itself: points and stones, the referee and its board, and rule sets as data.

pub(crate) mod board;
pub(crate) mod rules;

pub(crate) use board::{Board, ByColor, Grid, Position, column_name};
pub use board::{Color, Point, Size, Symmetry};
pub use rules::RuleChange;
pub(crate) use rules::{
    ANY_RULES, BentFour, CHINESE, Compensation, Counting, ING, JAPANESE, Ko, LongCycle, Opening,
    PRESETS, Placement, Referee, Ruling, Suicide, Tally, Trace, position_after, preset,
};
pub use rules::{Points, Rules, RulesError, Violation};

/// A move: who played, and where. `None` is a pass.
pub type Move = (Color, Option<Point>);
