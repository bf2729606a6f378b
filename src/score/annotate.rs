//! Adds a count to its record: the finishing moves, and `TB` and `TW`.

use super::Score;
use super::count::Verdict;
use crate::go::{Color, Point};
use crate::sgf::GameTree;

/// Says in the record which moves the players did not make.
const ADDED: &str =
    "The record ends before this move. sgfkit added the moves from here on, to finish the count.";

/// An estimate leaves no marks, nor does a count with stones in doubt: they would be taken for facts.
pub(crate) fn annotate(tree: &mut GameTree, score: &Score) {
    if !score.can_be_marked() {
        return;
    }
    let (position, count) = (&score.ending.position, &score.count);
    let owner = |point: Point| match (count.survey.dead[point], count.survey.map[point]) {
        (true, _) => position[point].map(Color::opponent),
        (_, Verdict::Stone(_) | Verdict::SekiStone(_)) => None,
        _ => count.owners[point],
    };
    let end = tree.main_line().last().unwrap_or(tree.root());
    let mut last = end;
    for &(color, point) in &score.added_moves {
        let is_first = last == end;
        last = tree.add_move(last, color, point);
        if is_first {
            tree.push_text(last.0, "C", ADDED);
        }
    }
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
