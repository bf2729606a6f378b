//! Adds a count to its record: the finishing moves, and `TB` and `TW`.

use super::{Confidence, Score};
use crate::board::{Color, Point};
use crate::count::Verdict;
use crate::sgf::GameTree;

/// A count that is only an estimate leaves no marks: they would be taken for facts.
pub(crate) fn annotate(tree: &mut GameTree, score: &Score) {
    if score.confidence == Confidence::Unfinished {
        return;
    }
    let (position, count) = (&score.ending.position, &score.count);
    let owner = |point: Point| match (count.survey.dead[point], count.survey.map[point]) {
        (true, _) => position[point].map(Color::opponent),
        (_, Verdict::Stone(_) | Verdict::SekiStone(_)) => None,
        _ => count.owners[point],
    };
    let end = tree.main_line().last().unwrap_or(tree.root());
    let last =
        score.added_moves.iter().fold(end, |tip, &(color, point)| tree.add_move(tip, color, point));
    for name in ["TB", "TW"] {
        tree.remove(last, name);
    }
    for (name, color) in [("TB", Color::Black), ("TW", Color::White)] {
        tree.push_points(
            last.0,
            name,
            position.size().points().filter(|&point| owner(point) == Some(color)),
        );
    }
}
