use anyhow::Result;

use crate::batch::Entry;
use crate::board::Color;
use crate::cli::options::{Format, Global, Inputs};
use crate::cli::session::{self, Page, Status, Task};
use crate::cli::text::{game_name, plural, say};
use crate::diagram::{Figure, ascii};
use crate::replay;
use crate::rules::{JAPANESE, Referee};

#[derive(clap::Args)]
#[command(after_long_help = "\
Examples:
  sgfkit render game.sgf
  sgfkit render game.sgf --move 127")]
pub(crate) struct Args {
    /// Draw the position after this move; 0 is the start [default: the last]
    #[arg(long = "move", value_name = "N")]
    move_number: Option<u32>,
    /// Follow this line, numbered as in findings; 0 is the main line
    #[arg(long, value_name = "N", default_value_t = 0)]
    variation: u32,
    #[command(flatten)]
    inputs: Inputs,
}

pub fn run(args: &Args, global: &Global) -> Result<Status> {
    session::run(args, &args.inputs, global)
}

impl Task for Args {
    type Scratch = Referee;
    type Totals = ();
    type Row = ();

    fn format(&self) -> Format {
        Format::Text
    }

    fn header(&self) -> String {
        String::new()
    }

    fn game(&self, entry: &Entry<'_>, referee: &mut Referee, page: &mut Page<()>) {
        let Some(record) = self.record(entry, page) else { return };
        let Some(line) = record.tree.line(self.variation) else {
            let last = record.tree.line_ends().count() - 1;
            let reason = format!("there is no variation {}; the last is {last}", self.variation);
            return self.refuse(entry.place, &reason, Status::Trouble, page);
        };
        // The stones fall the same way under every rule set.
        replay::play_until(&record, &JAPANESE, referee, line, self.move_number.unwrap_or(u32::MAX));
        let moves = referee.moves();
        if let Some(wanted) = self.move_number.filter(|&wanted| wanted > moves) {
            let reason =
                format!("there is no move {wanted}; the game has {}", plural(moves.into(), "move"));
            return self.refuse(entry.place, &reason, Status::Trouble, page);
        }
        let last = referee.stone_of_move(moves);
        let mut figure = Figure::of(referee.board().position());
        figure.last_move = last.map(|(_, point)| point);
        let alone = entry.place.is_only_game && self.inputs.is_one_file();
        if !alone {
            say!(page.out, "{}", game_name(entry.place));
        }
        page.out += &ascii::board(&figure);
        let caption = match (last, referee.last_mover()) {
            (Some((color, point)), _) => {
                format!("Move {moves}: {color} {}", record.size.vertex(point))
            }
            (None, Some(color)) => format!("Move {moves}: {color} plays no stone"),
            (None, None) if moves > 0 => format!("After move {moves}"),
            (None, None) => "Start".to_owned(),
        };
        let [black, white] = Color::BOTH.map(|color| referee.prisoners()[color]);
        say!(page.out, "{caption}. Captures: Black {black}, White {white}.");
        if !alone {
            say!(page.out);
        }
    }
}
