use anyhow::Result;

use crate::Error;
use crate::board::{Color, Point, Position};
use crate::cli::moment::MomentArgs;
use crate::cli::options::{Global, Inputs, Report};
use crate::cli::session;
use crate::cli::task::{Page, Status, Task};
use crate::cli::text::{game_name, say, table};
use crate::diagram::{Figure, Mark, plain};
use crate::game::Game;
use crate::ops::inspect::{Inspected, Row, inspect};
use crate::rules::Referee;
use crate::scoring::inspection::{Chain, Inspection};
use crate::table::{self as rows, Format};

const LEGEND: &str =
    "x o dead, # @ in seki, ? unsettled, e eye, f false eye, c cutting point, [ ] in atari";

#[derive(clap::Args)]
#[command(after_long_help = "\
Examples:
  sgfkit inspect game.sgf --move 127
  sgfkit inspect game.sgf --point K11 --format jsonl")]
pub(crate) struct Args {
    #[command(flatten)]
    moment: MomentArgs,
    /// Describe only the group on this point, or the groups beside it
    #[arg(long, value_name = "POINT")]
    point: Option<String>,
    #[command(flatten)]
    report: Report,
    #[command(flatten)]
    inputs: Inputs,
}

pub fn run(args: &Args, global: &Global) -> Result<Status> {
    session::run(args, &args.inputs, global)
}

fn text(position: Position, found: &Inspection, with_liberties: bool) -> String {
    let size = position.size();
    let mut figure = Figure::of(position);
    figure.overlay_life(found);
    for &(point, _) in &found.cutting_points {
        figure.marks[point] = Some(Mark::Label("c".to_owned()));
    }
    for eye in &found.eyes {
        let empty: Vec<Point> =
            eye.points.iter().copied().filter(|&point| figure.stones[point].is_none()).collect();
        empty.into_iter().for_each(|point| {
            figure.marks[point] = Some(Mark::Label(if eye.is_false { "f" } else { "e" }.to_owned()))
        });
    }
    let in_atari = found.chains.iter().filter(|chain| chain.liberties.len() == 1);
    figure.highlights = in_atari.flat_map(|chain| chain.stones.clone()).collect();
    let describe = |chain: &Chain| {
        let liberties = if with_liberties {
            size.vertices(&chain.liberties).join(" ")
        } else {
            chain.liberties.len().to_string()
        };
        format!("{} ({liberties})", size.vertex(chain.stones[0]))
    };
    let mut lines =
        vec![["group", "status", "stones", "chains (liberties)"].map(String::from).to_vec()];
    for color in Color::BOTH {
        for (index, group) in found.groups.iter().enumerate().filter(|group| group.1.color == color)
        {
            let chains: Vec<_> =
                found.chains.iter().filter(|chain| chain.group == index).map(describe).collect();
            let name = format!("{color} {}", size.vertex(group.stones[0]));
            lines.push(vec![
                name,
                group.life.key().replace('-', " "),
                group.stones.len().to_string(),
                chains.join(", "),
            ]);
        }
    }
    format!("{}{LEGEND}\n\n{}", plain::board(&figure, plain::Style::Ascii), table(&lines, "llr"))
}

impl Task for Args {
    type Tools = Referee;
    type Totals = ();
    type Row = Row;

    const POINT_OPTION: &str = "--point";

    fn tools(&self) -> Referee {
        Referee::default()
    }

    fn format(&self) -> Format {
        self.report.format
    }

    fn games_per_unit(&self) -> usize {
        8
    }

    fn game(
        &self,
        game: &Game<'_>,
        referee: &mut Referee,
        page: &mut Page<()>,
    ) -> Result<(), Error> {
        let Inspected { move_number, position, found } =
            inspect(game, self.moment.moment(), self.point.as_deref(), referee)?;
        if self.format() == Format::Text {
            say!(page.out, "{}, after move {move_number}", game_name(game.place()));
            page.out += &text(position, &found, self.point.is_some());
        } else {
            let row = Row::new(position.size(), move_number, &found);
            rows::write(self.format(), game.place(), &row, None, &mut page.out);
        }
        Ok(())
    }
}
