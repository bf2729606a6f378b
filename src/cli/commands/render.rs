use anyhow::Result;

use crate::batch::Entry;
use crate::board::Color;
use crate::cli::moment::Moment;
use crate::cli::options::{Format, Global, Inputs};
use crate::cli::session::{self, Page, Status, Task};
use crate::cli::text::{game_name, say};
use crate::diagram::{Figure, ascii};
use crate::rules::Referee;

#[derive(clap::Args)]
#[command(after_long_help = "\
Examples:
  sgfkit render game.sgf
  sgfkit render game.sgf --move 127")]
pub(crate) struct Args {
    #[command(flatten)]
    moment: Moment,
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
        if let Err(reason) = self.moment.reach(&record, referee) {
            return self.refuse(entry.place, &reason, Status::Trouble, page);
        }
        let moves = referee.moves();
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
