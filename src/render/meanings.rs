//! Puts the markup of many nodes into one figure, so that each letter and shape means one thing.

use std::collections::{HashMap, HashSet};

use super::{Figure, Mark, Shape, markup};
use crate::go::Point;
use crate::record::Record;
use crate::sgf::NodeIndex;

/// Where each label and shape stands. Letter case plays no part, as comments seldom heed it.
#[derive(Default)]
pub(super) struct Meanings {
    points: HashMap<String, Vec<Point>>,
    /// The letters that a comment explains in a line such as `A: Black Q16`. They may be on no point.
    explained: HashSet<String>,
}

fn name(mark: &Mark) -> Option<String> {
    match mark {
        Mark::Label(text) => Some(text.to_lowercase()),
        Mark::Shape(shape) => Some(format!("\0{}", shape.name())),
        _ => None,
    }
}

/// Without the circle that many servers put on every move.
fn marks(record: &Record<'_>, node: NodeIndex) -> Vec<(Point, Mark)> {
    let (mut marks, played) = (markup::marks(record, node), record.moves_in(node).next());
    let played = played.and_then(|played| played.1.point());
    marks.retain(|(point, mark)| (Some(*point), mark) != (played, &Mark::Shape(Shape::Circle)));
    marks
}

/// Authors number a variation's stones with labels, often from the move before it, and their
/// comments use those numbers. This is 0 unless all such labels agree.
pub(super) fn number_before(record: &Record<'_>, first: NodeIndex) -> u32 {
    let tree = record.tree;
    let line = (first..tree.all_nodes().end)
        .take_while(|&node| node == first || tree.parent(node) == Some(node - 1));
    let (mut numbers, mut moves, mut offsets) = (HashMap::new(), 0, Vec::new());
    for node in line {
        for (_, action) in record.moves_in(node) {
            moves += 1;
            numbers.extend(action.point().map(|point| (point, moves)));
        }
        offsets.extend(markup::marks(record, node).into_iter().filter_map(|(point, mark)| {
            let Mark::Label(text) = mark else { return None };
            Some(text.parse::<u32>().ok()?.checked_sub(*numbers.get(&point)?))
        }));
    }
    offsets.dedup();
    if let [Some(offset)] = offsets[..] { offset } else { 0 }
}

impl Meanings {
    pub fn of(record: &Record<'_>, node: NodeIndex) -> Meanings {
        let mut meanings = Meanings::default();
        for line in record.comment(node).unwrap_or_default().lines() {
            let letter = line.split_once(": ").map(|line| line.0.to_lowercase());
            // A game's chat has `B:` and `W:` for its players.
            let is_move = line
                .get(3..)
                .is_some_and(|rest| rest.starts_with("Black ") || rest.starts_with("White "));
            meanings.explained.extend(letter.filter(|letter| letter.len() == 1 && is_move));
        }
        meanings
            .points
            .extend(meanings.explained.iter().map(|letter| (letter.clone(), Vec::new())));
        for (point, mark) in marks(record, node) {
            name(&mark)
                .into_iter()
                .for_each(|name| meanings.points.entry(name).or_default().push(point));
        }
        meanings
    }

    pub fn clash_with(&self, other: &Meanings) -> bool {
        let is_moved = |(name, points)| self.points.get(name).is_some_and(|known| known != points);
        other.points.iter().any(is_moved) || !self.explained.is_disjoint(&other.explained)
    }

    pub fn extend(&mut self, more: Meanings) {
        self.points.extend(more.points);
        self.explained.extend(more.explained);
    }
}

impl Figure {
    /// Each node comes with whether its comment is shown. The marks of those are all drawn or noted,
    /// and must not clash. The others are drawn where they disturb nothing, the latest first.
    pub(super) fn add_markup_of(&mut self, record: &Record<'_>, nodes: &[(NodeIndex, bool)]) {
        let commented = nodes.iter().filter(|node| node.1);
        let mut owners: HashMap<String, NodeIndex> = HashMap::new();
        for &(node, is_commented) in commented.chain(nodes.iter().rev().filter(|node| !node.1)) {
            self.add_lines(record, node);
            for (point, mark) in marks(record, node) {
                let is_own =
                    name(&mark).is_none_or(|name| *owners.entry(name).or_insert(node) == node);
                if is_own && self.marks[point].is_none() {
                    self.marks[point] = Some(mark.clone());
                }
                if is_own && is_commented {
                    self.displaced.push((point, mark));
                }
            }
        }
    }

    /// Gives a letter to each unnumbered stone that a note has to name; past `z`, notes give the
    /// point. Then only the marks that do not show are left for the notes.
    pub(super) fn letter_covered_stones(&mut self) {
        let drawn = self.view.points().filter_map(|point| self.marks[point].as_ref());
        let taken: Vec<String> =
            drawn.chain(self.displaced.iter().map(|noted| &noted.1)).filter_map(name).collect();
        let mut letters = ('a'..='z').map(String::from).filter(|letter| !taken.contains(letter));
        let covered = self.moves.iter().filter(|played| !played.is_drawn && self.has_notes);
        for point in
            covered.filter_map(|played| played.point).filter(|&point| self.view.contains(point))
        {
            if !matches!(self.marks[point], Some(Mark::Number(_) | Mark::Label(_))) {
                self.marks[point] = letters.next().map(Mark::Label);
            }
        }
        self.displaced.retain(|(point, mark)| {
            let shows = match (&self.marks[*point], mark) {
                (Some(Mark::Number(number)), Mark::Label(text)) => *text == number.to_string(),
                (drawn, _) => drawn.as_ref() == Some(mark),
            };
            !(shows && self.view.contains(*point))
        });
    }
}
