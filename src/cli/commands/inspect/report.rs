//! One position's anatomy, as text.

use crate::Error;
use crate::board::{Point, Size};
use crate::cli::text::{say, table};
use crate::diagram::region::around_points;
use crate::diagram::{Figure, Mark, plain};
use crate::life::{Case, Life};
use crate::ops::inspect::{Inspected, Sequence};
use crate::scoring::inspection::{Chain, Group};

const LEGEND: &str =
    "x o dead, # @ in seki, ? unsettled, e eye, f false eye, c cutting point, [ ] in atari";

fn board(Inspected { scene, found, .. }: &Inspected) -> String {
    let mut figure = Figure::of(scene.position.clone());
    let cuts = found.cutting_points.iter().map(|cut| (cut.0, "c"));
    let eyes = found.eyes.iter().flat_map(|eye| eye.points.iter().map(|&point| (point, "e")));
    for (point, letter) in cuts.chain(eyes).filter(|mark| scene.position[mark.0].is_none()) {
        figure.marks[point] = Some(Mark::Label(letter.to_owned()));
    }
    figure.overlay_life(found);
    let in_atari = found.chains.iter().filter(|chain| chain.liberties.len() == 1);
    figure.highlights = in_atari.flat_map(|chain| chain.stones.clone()).collect();
    plain::board(&figure, plain::Style::Ascii)
}

/// `lives at B19, dies at B19`, for the points that there are.
fn moves(size: Size, words: [&str; 2], points: [Option<Point>; 2]) -> Vec<String> {
    let known = words.into_iter().zip(points);
    known.filter_map(|(words, point)| Some(format!("{words} {}", size.vertex(point?)))).collect()
}

fn status(size: Size, group: &Group) -> String {
    let mut words = vec![group.case.life.key().replace('-', " ")];
    words.extend(moves(size, ["lives at", "dies at"], group.vital_points()));
    words.extend(group.case.by_ko().then(|| "by ko".to_owned()));
    words.join(", ")
        + match group.case {
            Case { is_proved: true, .. } => "",
            Case { is_cut_short: true, .. } => " (judged; more --effort may prove it)",
            _ => " (judged)",
        }
}

fn groups(Inspected { scene, found, point, .. }: &Inspected) -> String {
    let size = scene.position.size();
    let describe = |chain: &Chain| {
        let liberties = match point {
            Some(_) => size.vertices(&chain.liberties).join(" "),
            None => chain.liberties.len().to_string(),
        };
        let is_news = point.is_some() || found.groups[chain.group].case.life >= Life::Seki;
        let tactics = moves(
            size,
            ["captured at", "saved at"],
            chain.tactics().map(|at| at.filter(|_| is_news)),
        );
        format!(
            "{} ({})",
            size.vertex(chain.stones[0]),
            [vec![liberties], tactics].concat().join(", ")
        )
    };
    let mut lines =
        vec![["group", "status", "stones", "chains (liberties)"].map(String::from).to_vec()];
    for (index, group) in found.groups.iter().enumerate() {
        let chains: Vec<_> =
            found.chains.iter().filter(|chain| chain.group == index).map(describe).collect();
        let name = format!("{} {}", group.color, size.vertex(group.stones[0]));
        lines.push(vec![
            name,
            status(size, group),
            group.stones.len().to_string(),
            chains.join(", "),
        ]);
    }
    table(&lines, "llr")
}

fn diagram(inspected: &Inspected, sequence: &Sequence<'_>) -> Result<String, Error> {
    let tree = inspected.tree(std::slice::from_ref(sequence));
    let mut figure = tree.as_game().numbered_figure()?;
    let played = sequence.moves.iter().filter_map(|played| played.1);
    figure.view =
        around_points(figure.stones.size(), played.chain(sequence.stones.iter().copied()));
    let mut text = format!("\n{}\n{}", sequence.title, plain::board(&figure, plain::Style::Ascii));
    figure.notes().into_iter().for_each(|note| say!(text, "{note}"));
    Ok(text)
}

pub fn text(inspected: &Inspected) -> Result<String, Error> {
    let mut text = format!("{}{LEGEND}\n\n{}", board(inspected), groups(inspected));
    for sequence in inspected.sequences().iter().filter(|_| inspected.point.is_some()) {
        text += &diagram(inspected, sequence)?;
    }
    Ok(text)
}
