//! An engine's opinion of games: making it, taking it up again, and adding it up.

pub(crate) mod journal;
pub(crate) mod reviewer;
pub(crate) mod totals;
