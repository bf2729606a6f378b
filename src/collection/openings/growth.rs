//! Grows the tree from the steps, keeping the positions that enough lines reach.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::io;

use serde::Serialize;

use super::levels::{Levels, Passage};
use super::lines::{OpeningLine, Start, Step};
use crate::go::Color;
use crate::go::board::zobrist::Unmixed;

/// Without a least number of games, a position needs one in so many.
const USUAL_RARITY: u64 = 100;

/// How the games that reach a position ended.
#[derive(Clone, Copy, Default, Serialize)]
#[allow(missing_docs, reason = "the names say it")]
pub struct Results {
    pub games: u64,
    pub black_wins: u64,
    pub white_wins: u64,
}

impl Results {
    fn add(&mut self, winner: Option<Color>) {
        self.games += 1;
        self.black_wins += u64::from(winner == Some(Color::Black));
        self.white_wins += u64::from(winner == Some(Color::White));
    }
}

/// A move from one position to another.
pub(super) struct Edge {
    pub step: Step,
    /// The lines that took it.
    pub games: u64,
    /// The node that it leads to.
    pub node: usize,
    /// Whether the node hangs under another move, which more lines took.
    pub transposes: bool,
}

#[derive(Default)]
pub(super) struct Node {
    /// Of the lines that reach it, by any order of moves.
    pub results: Results,
    /// The commonest first.
    pub edges: Vec<Edge>,
}

pub(super) struct Grown {
    pub start: Start,
    /// The root is the first.
    pub nodes: Vec<Node>,
    /// The lines that start otherwise.
    pub left_out: u64,
    pub least: u64,
}

type Map<K, V> = HashMap<K, V, Unmixed>;

/// The lines so far.
#[derive(Default)]
pub struct OpeningLines {
    starts: Map<u64, (Start, Results)>,
    levels: Levels,
}

impl OpeningLines {
    /// Its moves wait in a temporary file.
    pub fn add(
        &mut self,
        OpeningLine { start, start_key, steps, winner }: OpeningLine,
    ) -> io::Result<()> {
        self.starts.entry(start_key).or_insert((start, Results::default())).1.add(winner);
        let mut from = start_key;
        for (index, step) in steps.into_iter().enumerate() {
            self.levels.add(index, Passage { from, step, winner })?;
            from = step.to;
        }
        Ok(())
    }

    /// From the commonest start. `None` if there is no line.
    pub(super) fn grow(mut self, least: Option<u64>) -> io::Result<Option<Grown>> {
        let lines: u64 = self.starts.values().map(|start| start.1.games).sum();
        let commonest = |(key, (start, results)): &(u64, (Start, Results))| {
            (results.games, Reverse(start.stones.len()), *key)
        };
        let Some((key, (start, results))) = self.starts.drain().max_by_key(commonest) else {
            return Ok(None);
        };
        let least = least.unwrap_or(results.games / USUAL_RARITY).max(1);
        let mut nodes = vec![Node { results, edges: Vec::new() }];
        let mut tips = Map::from_iter([(key, 0)]);
        for index in 0..self.levels.depth() {
            if !tips.is_empty() {
                tips = self.grow_level(index, &tips, least, &mut nodes)?;
            }
        }
        Ok(Some(Grown { start, nodes, left_out: lines - results.games, least }))
    }

    /// Adds the children of `tips`, and returns them.
    fn grow_level(
        &mut self,
        index: usize,
        tips: &Map<u64, usize>,
        least: u64,
        nodes: &mut Vec<Node>,
    ) -> io::Result<Map<u64, usize>> {
        let mut moves: Map<(u64, u64), (usize, Step, u64)> = Map::default();
        self.levels.read(index, |Passage { from, step, .. }| {
            if let Some(&parent) = tips.get(&from) {
                moves.entry((from, step.to)).or_insert((parent, step, 0)).2 += 1;
            }
        })?;
        // A line may come to a common position through rare ones, so all are read again.
        let mut reached: Map<u64, Results> =
            moves.keys().map(|key| (key.1, Results::default())).collect();
        self.levels.read(index, |Passage { step, winner, .. }| {
            reached.get_mut(&step.to).into_iter().for_each(|results| results.add(winner));
        })?;
        let mut moves: Vec<_> =
            moves.into_values().filter(|edge| reached[&edge.1.to].games >= least).collect();
        moves.sort_unstable_by_key(|&(parent, step, games)| (Reverse(games), parent, step.to));
        let mut children = Map::default();
        for (parent, step, games) in moves {
            let transposes = children.contains_key(&step.to);
            let node = *children.entry(step.to).or_insert_with(|| {
                nodes.push(Node { results: reached[&step.to], edges: Vec::new() });
                nodes.len() - 1
            });
            if !transposes || games >= least {
                nodes[parent].edges.push(Edge { step, games, node, transposes });
            }
        }
        Ok(children)
    }
}
