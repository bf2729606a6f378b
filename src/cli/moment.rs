//! The options that choose one moment of a game.

use crate::ops::Moment;

#[derive(clap::Args)]
pub struct MomentArgs {
    /// The position after this move; 0 is the start
    #[arg(long = "move", value_name = "N")]
    move_number: Option<u32>,
    /// Follow this line, numbered as in findings; 0 is the main line
    #[arg(long, value_name = "N", default_value_t = 0, hide_short_help = true)]
    variation: u32,
}

impl MomentArgs {
    pub fn moment(&self) -> Moment {
        Moment { move_number: self.move_number, variation: self.variation }
    }
}
