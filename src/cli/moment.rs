//! The options that choose one moment of a game.

use super::text::plural;
use crate::record::Record;
use crate::replay;
use crate::rules::{JAPANESE, Referee};
use crate::sgf::NodeId;

#[derive(clap::Args)]
pub struct Moment {
    /// The position after this move; 0 is the start [default: the last]
    #[arg(long = "move", value_name = "N")]
    pub move_number: Option<u32>,
    /// Follow this line, numbered as in findings; 0 is the main line
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub variation: u32,
}

/// The nodes of a variation, or why there are none.
pub fn line(record: &Record<'_>, variation: u32) -> Result<Vec<NodeId>, String> {
    let last = || record.tree.line_ends().count() - 1;
    record
        .tree
        .line(variation)
        .ok_or_else(|| format!("there is no variation {variation}; the last is {}", last()))
}

pub fn no_such_move(wanted: u32, moves: u32) -> String {
    format!("there is no move {wanted}; the game has {}", plural(moves.into(), "move"))
}

impl Moment {
    /// Leaves `referee` at this moment, or says why the game has none such.
    pub fn reach(&self, record: &Record<'_>, referee: &mut Referee) -> Result<(), String> {
        // The stones fall the same way under every rule set.
        replay::play_until(
            record,
            &JAPANESE,
            referee,
            line(record, self.variation)?,
            self.move_number.unwrap_or(u32::MAX),
        );
        self.move_number
            .filter(|&wanted| wanted > referee.moves())
            .map_or(Ok(()), |wanted| Err(no_such_move(wanted, referee.moves())))
    }
}
