use anyhow::Result;
use serde::Serialize;
use serde_json::{Value, json};

use crate::batch::Entry;
use crate::board::{Color, Point, Position, Size};
use crate::cli::moment::Moment;
use crate::cli::options::{Format, Global, Inputs, Report};
use crate::cli::rows;
use crate::cli::session;
use crate::cli::task::{Page, Status, Task};
use crate::cli::text::{game_name, say, table};
use crate::diagram::{Figure, Mark, plain};
use crate::rules::Referee;
use crate::scoring::inspection::{Chain, Inspection};
use crate::scoring::scene;

const LEGEND: &str =
    "x o dead, # @ in seki, ? unsettled, e eye, f false eye, c cutting point, [ ] in atari";

#[derive(clap::Args)]
#[command(after_long_help = "\
Examples:
  sgfkit inspect game.sgf --move 127
  sgfkit inspect game.sgf --point K11 --format jsonl")]
pub(crate) struct Args {
    #[command(flatten)]
    moment: Moment,
    /// Describe only the group on this point, or the groups beside it
    #[arg(long, value_name = "POINT")]
    point: Option<String>,
    #[command(flatten)]
    report: Report,
    #[command(flatten)]
    inputs: Inputs,
}

#[derive(Default, Serialize)]
pub struct Row {
    #[serde(rename = "move")]
    move_number: Option<u32>,
    chains: Option<Vec<Value>>,
    groups: Option<Vec<Value>>,
    eyes: Option<Vec<Value>>,
    cutting_points: Option<Vec<Value>>,
}

pub fn run(args: &Args, global: &Global) -> Result<Status> {
    session::run(args, &args.inputs, global)
}

impl Row {
    fn new(size: Size, moves: u32, found: &Inspection) -> Row {
        let chains = found.chains.iter().map(|chain| {
            let (stones, liberties) = (size.vertices(&chain.stones), size.vertices(&chain.liberties));
            json!({"color": chain.color.letter(), "stones": stones, "liberties": liberties, "atari": liberties.len() == 1, "group": chain.group})
        });
        let groups = found.groups.iter().map(|group| json!({"color": group.color.letter(), "stones": size.vertices(&group.stones), "status": group.life.key()}));
        let eyes = found.eyes.iter().map(|eye| json!({"color": eye.color.letter(), "points": size.vertices(&eye.points), "real": !eye.is_false}));
        let cuts = found
            .cutting_points
            .iter()
            .map(|(point, color)| json!({"color": color.letter(), "point": size.vertex(*point)}));
        Row {
            move_number: Some(moves),
            chains: Some(chains.collect()),
            groups: Some(groups.collect()),
            eyes: Some(eyes.collect()),
            cutting_points: Some(cuts.collect()),
        }
    }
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
    type Scratch = Referee;
    type Totals = ();
    type Row = Row;

    fn format(&self) -> Format {
        self.report.format
    }

    fn games_per_unit(&self) -> usize {
        8
    }

    fn game(&self, entry: &Entry<'_>, referee: &mut Referee, page: &mut Page<()>) {
        let Some(record) = self.record(entry, page) else { return };
        let point = self.point.as_ref().map(|name| {
            record.size.point(name).ok_or_else(|| {
                format!("--point names `{name}`, which is not a point of this board")
            })
        });
        let reached = self.moment.reach(&record, referee);
        let (nodes, point) = match reached.and_then(|nodes| Ok((nodes, point.transpose()?))) {
            Ok(both) => both,
            Err(reason) => return self.refuse(entry.place, &reason, Status::Trouble, page),
        };
        let scene = scene(referee, record.player_after(nodes.into_iter()));
        let mut found = Inspection::of(&scene);
        if let Some(point) = point {
            found.narrow_to(point, &scene.position);
        }
        if self.format() == Format::Text {
            say!(page.out, "{}, after move {}", game_name(entry.place), referee.moves());
            page.out += &text(scene.position, &found, point.is_some());
        } else {
            rows::write(
                self.format(),
                entry.place,
                &Row::new(record.size, referee.moves(), &found),
                None,
                &mut page.out,
            );
        }
    }
}
