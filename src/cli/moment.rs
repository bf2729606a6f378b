//! The options that choose one moment of a game.

use super::text::plural;
use crate::formats::reshape;
use crate::record::Record;
use crate::replay;
use crate::rules::{JAPANESE, Referee};
use crate::sgf::NodeId;

#[derive(clap::Args)]
pub struct Moment {
    /// The position after this move; 0 is the start
    #[arg(long = "move", value_name = "N")]
    pub move_number: Option<u32>,
    /// Follow this line, numbered as in findings; 0 is the main line
    #[arg(long, value_name = "N", default_value_t = 0, hide_short_help = true)]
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
    /// Leaves `referee` at this moment and returns the nodes that lead to it, or says why the game
    /// has none such.
    pub fn reach(&self, record: &Record<'_>, referee: &mut Referee) -> Result<Vec<NodeId>, String> {
        let (nodes, last) = (line(record, self.variation)?, self.move_number.unwrap_or(u32::MAX));
        // The stones fall the same way under every rule set.
        replay::play_until(record, &JAPANESE, referee, nodes.iter().copied(), last);
        match self.move_number.filter(|&wanted| wanted > referee.moves()) {
            Some(wanted) => Err(no_such_move(wanted, referee.moves())),
            None => Ok(reshape::up_to_move(record, nodes, last)),
        }
    }
}

/// `Move 127: Black K11`.
pub fn describe(record: &Record<'_>, referee: &Referee) -> String {
    let moves = referee.moves();
    match (referee.stone_of_move(moves), referee.last_mover()) {
        (Some((color, point)), _) => format!("Move {moves}: {color} {}", record.size.vertex(point)),
        (None, Some(color)) => format!("Move {moves}: {color} plays no stone"),
        (None, None) if moves > 0 => format!("After move {moves}"),
        (None, None) => "Start".to_owned(),
    }
}

pub fn captures(referee: &Referee) -> String {
    let [black, white] = crate::board::Color::BOTH.map(|color| referee.prisoners()[color]);
    format!("Captures: Black {black}, White {white}.")
}
