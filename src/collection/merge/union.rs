//! Unites the trees of copies with the keeper's. Nodes that the same plays lead to become one.

use std::collections::HashMap;

use super::Laid;
use super::notes::{Carrier, Notes, Position};
use crate::Error;
use crate::go::{Color, Move, Point};
use crate::record::stones::Stones;
use crate::record::{Action, Record};
use crate::sgf::{GameTree, NodeId, NodeIndex, Tree};

/// What a node does to the board.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct Play {
    /// `None` is a pass, or a move that cannot be read.
    moves: Vec<Move>,
    setup: Vec<(Point, Option<Color>)>,
}

impl Play {
    fn of(record: &Record<'_>, node: NodeIndex) -> Play {
        let mut setup: Vec<_> = record.setup_in(node).collect();
        setup.sort_by_key(|stone| stone.0);
        let moves = record.moves_in(node).map(|(color, action)| (color, Action::point(action)));
        Play { moves: moves.collect(), setup }
    }

    fn changes_board(&self) -> bool {
        !self.setup.is_empty() || self.moves.iter().any(|played| played.1.is_some())
    }
}

/// The keeper's nodes that are reached by the same plays. Two variations may begin alike.
#[derive(Clone, Copy)]
struct Place {
    first: NodeId,
    position: Position,
    is_on_main_line: bool,
}

pub(super) struct Union<'u> {
    tree: &'u mut GameTree,
    carrier: &'u Carrier<'u>,
    stones: Stones,
    places: Vec<Place>,
    next: HashMap<(usize, Play), usize>,
    /// The place after each number of stones of the main line.
    after_stones: Vec<usize>,
    /// The last place of the main line, and its last node.
    end: (usize, NodeId),
    notes: Notes,
}

/// For each node of the main line, how many stones have been played with it.
fn stones_by_node(record: &Record<'_>) -> (Stones, Vec<usize>) {
    let ((stones, numbers), mut moves) = (Stones::numbered(record), 0);
    let count = |node| {
        moves += record.moves_in(node).count() as u32;
        numbers.partition_point(|&number| number <= moves)
    };
    (stones, record.tree.main_line().map(count).collect())
}

impl<'u> Union<'u> {
    pub fn with(tree: &'u mut GameTree, carrier: &'u Carrier<'u>) -> Result<Union<'u>, Error> {
        // There a move could have no variation.
        tree.move_out_of_root();
        let (before, root) = (tree.clone(), tree.root());
        let record = Record::read(before.view())?;
        let (stones, counts) = stones_by_node(&record);
        let (places, next, after_stones, notes) = Default::default();
        let mut union =
            Union { tree, carrier, stones, places, next, after_stones, end: (0, root), notes };
        union.places.push(Place { first: root, position: 0, is_on_main_line: true });
        let mut place_of = Vec::new();
        for (node, index) in before.nodes().zip(0..) {
            let (play, count) = (Play::of(&record, index), counts.get(index as usize).copied());
            let place = match record.tree.parent(index).map(|parent| place_of[parent as usize]) {
                Some(from) if play != Play::default() => {
                    union.reach(from, play, node, count.is_some())
                }
                from => from.unwrap_or(0),
            };
            if let Some(count) = count {
                if count == 0 {
                    // However the start is written, it is one position.
                    (union.places[place].position, union.after_stones) = (0, vec![place]);
                }
                union.after_stones.resize(count + 1, place);
                union.end = (place, node);
            }
            union.notes.learn(record.tree, index, union.places[place].position);
            place_of.push(place);
        }
        Ok(union)
    }

    /// The place that a play leads to. If it is new, `node` shows it.
    fn reach(&mut self, from: usize, play: Play, node: NodeId, is_on_main_line: bool) -> usize {
        let position = if play.changes_board() {
            self.places.len() as Position
        } else {
            self.places[from].position
        };
        *self.next.entry((from, play)).or_insert_with(|| {
            self.places.push(Place { first: node, position, is_on_main_line });
            self.places.len() - 1
        })
    }

    /// Takes in a copy's nodes. What leaves the main line becomes a variation.
    pub fn take(&mut self, copy: &mut Laid<'_>) -> Result<(), Error> {
        self.graft(copy, false).map(drop)
    }

    /// Takes in a copy, and makes its main line the game's.
    pub fn take_main_line(mut self, copy: &mut Laid<'_>) -> Result<(), Error> {
        let (old_end, before) = (self.end.1, self.stones.moves.len());
        let last = self.graft(copy, true)?;
        self.tree.promote(self.places[last].first);
        let is_spare = self.tree.raw_properties(old_end).next().is_none()
            && self.tree.children(old_end).next().is_none();
        if is_spare {
            self.tree.remove_node(old_end);
        }
        copy.report.moves_added +=
            Stones::to_compare(&Record::read(copy.tree.view())?).moves.len() - before;
        self.finish();
        Ok(())
    }

    pub fn finish(self) {
        self.notes.write(self.tree);
    }

    /// Returns the place of the end of the copy's main line.
    fn graft(
        &mut self,
        Laid { tree, report }: &mut Laid<'_>,
        goes_on: bool,
    ) -> Result<usize, Error> {
        let record = Record::read(tree.view())?;
        let (stones, counts) = stones_by_node(&record);
        let (common, copy) = (self.stones.common(&stones), record.tree);
        let (mut place_of, mut has_left, mut played) = (Vec::<usize>::new(), false, 0);
        let old_places = self.places.len();
        // The main line comes first in written order, so the variations find it whole.
        for index in copy.all_nodes() {
            let from =
                copy.parent(index).map_or(self.after_stones[0], |parent| place_of[parent as usize]);
            let (mut play, count) = (Play::of(&record, index), counts.get(index as usize).copied());
            if count.is_some() && played == 0 {
                play.setup.clear();
            }
            let known = self.next.get(&(from, play.clone())).copied();
            let on_main_line = known.filter(|&place| self.places[place].is_on_main_line);
            let shared = count.filter(|&count| {
                !has_left && count <= common && (play.setup.is_empty() || on_main_line.is_some())
            });
            has_left |= shared.is_none();
            let is_last_pass =
                from == self.end.0 && !play.moves.is_empty() && count == Some(stones.moves.len());
            let (place, is_new) = match shared {
                Some(0) => (self.after_stones[0], false),
                Some(count) if count > played => (self.after_stones[count], false),
                Some(_) if is_last_pass => {
                    report.moves_added += play.moves.len();
                    let place = self.add((copy, index), play, from, true);
                    self.places[place].is_on_main_line = true;
                    self.end = (place, self.places[place].first);
                    (place, true)
                }
                // A pass that the keeper lacks belongs to the move before it.
                Some(_) => (on_main_line.unwrap_or(from), false),
                None if play == Play::default() => (from, false),
                None if let Some(place) = known => (place, false),
                None => {
                    let continues = goes_on && count.is_some();
                    let is_branch = from < old_places
                        || self.tree.children(self.places[from].first).next().is_some();
                    report.variations_added += usize::from(is_branch && !continues);
                    (self.add((copy, index), play, from, continues), true)
                }
            };
            played = count.unwrap_or(played);
            let Place { first, position, .. } = self.places[place];
            let to = if index == Tree::ROOT && position == 0 { self.tree.root() } else { first };
            let has_gained = self.notes.carry((copy, index), (to, position, is_new), self.carrier);
            report.notes_added += usize::from(has_gained && !is_new);
            place_of.push(place);
        }
        Ok(place_of[counts.len() - 1])
    }

    /// Adds a node with the copy's play. Only one that `continues` may lengthen the main line.
    fn add(
        &mut self,
        (copy, index): (Tree<'_>, NodeIndex),
        play: Play,
        from: usize,
        continues: bool,
    ) -> usize {
        let mut parent = self.places[from].first;
        if from == self.end.0 && continues {
            parent = self.end.1;
        } else if parent == self.end.1 {
            // The first child of a node continues its line, so an empty one must end the game.
            self.end.1 = self.tree.add_node(parent);
        }
        let node = self.tree.add_node(parent);
        for property in copy.properties(index) {
            let is_move = matches!(&*property.name(), "B" | "W");
            if is_move || (Record::is_setup(property.id()) && !play.setup.is_empty()) {
                self.tree.push(
                    node.0,
                    &property.name(),
                    property.raw_values().filter(|raw| raw.is_ascii()),
                );
            }
        }
        self.reach(from, play, node, false)
    }
}
