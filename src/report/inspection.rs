//! One position's anatomy, as text.

use super::text::{say, table};
use crate::Error;
use crate::analysis::{Case, Life};
use crate::go::{Point, Size};
use crate::render::region::around_points;
use crate::render::{Figure, Mark, plain};
use crate::score::inspect::{Inspected, Sequence};
use crate::score::inspection::{Chain, Group};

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
    plain::board(&figure, plain::TextStyle::Ascii)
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
        + &match group.case {
            Case { is_proved: true, .. } => String::new(),
            Case { is_cut_short: true, .. } => " (judged; more --effort may decide it)".to_owned(),
            Case { chance: Some(chance @ 3..=97), .. } => format!(" (judged, {chance}% to live)"),
            _ => " (judged)".to_owned(),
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
    let mut text =
        format!("\n{}\n{}", sequence.title, plain::board(&figure, plain::TextStyle::Ascii));
    figure.notes().into_iter().for_each(|note| say!(text, "{note}"));
    Ok(text)
}

/// The board, and a table of its groups.
pub fn inspection_text(inspected: &Inspected) -> Result<String, Error> {
    let mut text = format!("{}{LEGEND}\n\n{}", board(inspected), groups(inspected));
    if let Some(answer) = &inspected.found.answer {
        let size = inspected.scene.position.size();
        let name = |point: Option<Point>| point.map_or("pass".into(), |point| size.vertex(point));
        let line = Vec::from_iter(answer.line.iter().map(|played| name(played.1))).join(" ");
        say!(text, "\n{} to play: {line}. {}", inspected.scene.to_play, answer.caption());
    } else if inspected.move_number == 0 && !inspected.found.groups.is_empty() {
        let is_cut_short = inspected.found.groups.iter().any(|group| group.case.is_cut_short);
        let why = if is_cut_short {
            "the reading did not finish"
        } else {
            "no move was found that decides a group's life"
        };
        say!(text, "\n{} to play has no answer: {why}.", inspected.scene.to_play);
    }
    for sequence in inspected.sequences().iter().filter(|_| inspected.point.is_some()) {
        text += &diagram(inspected, sequence)?;
    }
    Ok(text)
}
