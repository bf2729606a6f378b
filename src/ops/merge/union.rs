//! Unites a copy's tree with the master's. The master's main line only ever grows at its end.

use std::collections::HashMap;
use std::ops::ControlFlow;

use super::header::is_damaged;
use super::notes::{Notes, Position};
use super::{Conflict, Merged};
use crate::Error;
use crate::board::{Color, Point};
use crate::query::stones::Stones;
use crate::record::{Action, Preferences, Record};
use crate::replay::{self, Step};
use crate::rules::{Referee, Ruling};
use crate::sgf::{GameTree, Id, NodeId, NodeIndex, spec};

/// What a node does to the board.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct Play {
    moves: Vec<(Color, Option<Point>)>,
    setup: Vec<(Point, Option<Color>)>,
}

impl Play {
    fn of(record: &Record<'_>, node: NodeIndex) -> Play {
        let mut setup: Vec<_> = record.setup_in(node).collect();
        setup.sort_by_key(|stone| stone.0);
        Play {
            moves: record.moves_in(node).map(|(color, action)| (color, action.point())).collect(),
            setup,
        }
    }

    fn changes_board(&self) -> bool {
        !self.setup.is_empty() || self.moves.iter().any(|played| played.1.is_some())
    }
}

/// The master's nodes that are reached by the same plays. Two variations may begin alike.
struct Way {
    first: NodeId,
    position: Position,
}

struct Union<'u> {
    tree: &'u mut GameTree,
    copy: &'u GameTree,
    /// Of each node of the copy.
    plays: HashMap<NodeId, Play>,
    ways: Vec<Way>,
    next: HashMap<(usize, Play), usize>,
    notes: Notes,
    /// The way to the end of the main line, below which a variation would be taken for the game.
    end: usize,
    stranded: usize,
    report: &'u mut Merged,
}

/// For each node of the main line, how many stones have been played with it.
fn stones_by_node(record: &Record<'_>) -> Vec<usize> {
    let (numbers, mut moves) = (Stones::numbered(record).1, 0);
    let count = |node| {
        moves += record.moves_in(node).count() as u32;
        numbers.partition_point(|&number| number <= moves)
    };
    record.tree.main_line().map(count).collect()
}

/// Why the copy's moves after the first `common` stones cannot follow the master's.
fn objection(master: &Record<'_>, copy: &Record<'_>, common: usize) -> Option<String> {
    let last = master.tree.main_line().end - 1;
    let is_marked = [Id::TB, Id::TW].iter().any(|&id| master.tree.property(last, id).is_some());
    if is_marked || master.main_line_moves().last().is_some_and(|played| played.1 == Action::Pass) {
        return Some("the master's game has ended".to_owned());
    }
    let shared = common.checked_sub(1).map_or(0, |last| Stones::numbered(copy).1[last]);
    let (defaults, mut fault) = (Preferences::default(), None);
    let mut watch = |step: &Step, referee: &Referee| {
        let is_wrong = matches!(step.ruling, Ruling::Illegal(_))
            || step.out_of_turn
            || step.action == Action::Unreadable;
        fault = fault.or((is_wrong && referee.moves() > shared).then(|| referee.moves()));
        ControlFlow::Continue(())
    };
    let _ = replay::play(
        copy,
        &defaults.terms(master).rules,
        &mut Referee::default(),
        copy.tree.main_line(),
        &mut watch,
    );
    fault.map(|number| format!("its move {number} is not legal"))
}

/// The copy lies as the master does, and shares its first `common` stones.
pub(super) fn unite(
    tree: &mut GameTree,
    copy: &GameTree,
    common: usize,
    report: &mut Merged,
) -> Result<(), Error> {
    let before = tree.clone();
    let (master, record) = (Record::read(before.view())?, Record::read(copy.view())?);
    let (ours, theirs) = (stones_by_node(&master), stones_by_node(&record));
    let [our_stones, their_stones] =
        [&ours, &theirs].map(|stones| stones.last().copied().unwrap_or(0));
    let goes_on = their_stones > common && our_stones == common;
    let objection = goes_on.then(|| objection(&master, &record, common)).flatten();
    let is_extended = goes_on && objection.is_none();
    let plays =
        copy.nodes().zip(0..).map(|(node, index)| (node, Play::of(&record, index))).collect();
    let (ways, next, notes) = Default::default();
    let mut union = Union { tree, copy, plays, ways, next, notes, end: 0, stranded: 0, report };
    let main_ways = union.survey(&before, &master);
    // The variations wait until the main line is whole.
    let (mut way, mut played, mut branches) = (0, 0, Vec::new());
    for (node, &stones) in copy.main_line().zip(&theirs) {
        let is_new_stone = stones > std::mem::replace(&mut played, stones);
        let is_pass = !is_new_stone && !union.plays[&node].moves.is_empty();
        if stones > common && !goes_on {
            union.graft(node, way);
            break;
        } else if stones > common && objection.is_some() {
            break;
        } else if stones > common || (is_extended && stones == common && is_pass) {
            union.report.moves_added += union.plays[&node].moves.len();
            way = union.add(node, union.end);
            union.end = way;
        } else {
            way = match is_new_stone {
                true => main_ways[ours.partition_point(|&own| own < stones)],
                // A pass or a bare comment that the master lacks belongs to the move before it.
                false => union.follow(node, way).filter(|_| node != copy.root()).unwrap_or(way),
            };
            union.carry(node, way);
        }
        copy.children(node).skip(1).for_each(|branch| branches.push((branch, way)));
    }
    branches.into_iter().for_each(|(branch, way)| union.graft(branch, way));
    let (stranded, left_out) = (union.stranded, union.notes.left_out);
    let conflicts = [
        ("moves", objection.map(|why| format!("{} more, but {why}", their_stones - common))),
        ("variations", (stranded > 0).then(|| format!("{stranded} after the master's last move"))),
        ("notes", (left_out > 0).then(|| format!("{left_out} that are damaged or clash"))),
    ];
    report.conflicts.extend(
        conflicts
            .into_iter()
            .filter_map(|(field, copy)| Some(Conflict { field, master: None, copy: copy? })),
    );
    Ok(())
}

impl Union<'_> {
    /// Learns the master's tree, and returns the way to each node of its main line.
    fn survey(&mut self, tree: &GameTree, master: &Record<'_>) -> Vec<usize> {
        let mut ways: Vec<usize> = Vec::new();
        for (node, index) in tree.nodes().zip(0..) {
            let way = match master.tree.parent(index) {
                Some(parent) => self.way(ways[parent as usize], Play::of(master, index), node),
                None => {
                    self.ways.push(Way { first: node, position: 0 });
                    0
                }
            };
            self.notes.learn(tree, node, self.ways[way].position);
            ways.push(way);
        }
        ways.truncate(master.tree.main_line().len());
        self.end = ways[ways.len() - 1];
        ways
    }

    fn way(&mut self, from: usize, play: Play, node: NodeId) -> usize {
        let position = if play.changes_board() {
            self.ways.len() as Position
        } else {
            self.ways[from].position
        };
        *self.next.entry((from, play)).or_insert_with(|| {
            self.ways.push(Way { first: node, position });
            self.ways.len() - 1
        })
    }

    fn follow(&self, node: NodeId, from: usize) -> Option<usize> {
        self.next.get(&(from, self.plays[&node].clone())).copied()
    }

    fn carry(&mut self, node: NodeId, way: usize) {
        let Way { first, position } = self.ways[way];
        self.report.notes_added +=
            usize::from(self.notes.carry((self.copy, node), self.tree, first, position));
    }

    /// Copies a node below the master's, and returns the way to it.
    fn add(&mut self, node: NodeId, below: usize) -> usize {
        let new = self.tree.add_node(self.ways[below].first);
        for property in
            self.copy.raw_properties(node).filter(|property| !spec::is_header(property.id()))
        {
            let (name, texts): (_, Vec<_>) =
                (property.name(), property.texts().map(String::from).collect());
            let is_lost = texts.iter().any(|text| is_damaged(text));
            let all = [self.tree.get(new, &name).unwrap_or_default(), texts].concat();
            self.notes.left_out += usize::from(is_lost || self.tree.set(new, &name, all).is_err());
        }
        let way = self.way(below, self.plays[&node].clone(), new);
        self.notes.learn(self.tree, new, self.ways[way].position);
        way
    }

    /// Takes in a node of the copy and all that follows it.
    fn graft(&mut self, branch: NodeId, below: usize) {
        let mut waiting = vec![(branch, below)];
        while let Some((node, below)) = waiting.pop() {
            let way = match self.follow(node, below) {
                Some(way) => {
                    self.carry(node, way);
                    way
                }
                None if below == self.end => {
                    self.stranded += 1;
                    continue;
                }
                None => {
                    self.report.variations_added +=
                        usize::from(self.copy.children(node).next().is_none());
                    self.add(node, below)
                }
            };
            let children: Vec<_> = self.copy.children(node).collect();
            waiting.extend(children.into_iter().rev().map(|child| (child, way)));
        }
    }
}
