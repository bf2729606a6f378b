//! Depth-first proof-number search (Nagai; for Go, Kishimoto and Müller).
//!
//! One player, the prover, must reach a goal, and the other need only prevent it for ever. So a
//! repetition is a failure. A failure that rests on one holds only below the repeated position, and
//! is kept apart from those that hold anywhere.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};

use super::problem::{Move, Problem, Sight, State};
use crate::board::Color;

const INFINITE: u32 = u32::MAX / 4;
/// As many as a set of depths holds.
const DEEPEST: usize = 127;

/// Ko threats elsewhere on the board: the prover's, or if negative the other player's.
pub(super) type Threats = i8;

#[derive(Clone, Copy)]
pub(super) struct Value {
    /// About how many more positions would prove the goal, and disprove it.
    pub proof: u32,
    pub disproof: u32,
    /// A proof holds from so many threats up, and a disproof from so many down.
    pub bound: Threats,
    /// A bit for the depth of each position whose repetition a disproof rests on.
    repeats: u128,
}

impl Value {
    fn proved(bound: Threats) -> Value {
        Value { proof: 0, disproof: INFINITE, bound, repeats: 0 }
    }

    fn disproved(bound: Threats, repeats: u128) -> Value {
        Value { proof: INFINITE, disproof: 0, bound, repeats }
    }

    fn open(proof: u32, disproof: u32) -> Value {
        Value { proof, disproof, bound: 0, repeats: 0 }
    }

    /// The numbers to win and to lose for the prover, or for the other.
    fn seen_by(&self, is_prover: bool) -> (u32, u32) {
        if is_prover { (self.proof, self.disproof) } else { (self.disproof, self.proof) }
    }
}

#[derive(Clone, Copy)]
struct Entry {
    proof: u32,
    disproof: u32,
    proved_from: Threats,
    disproved_to: Threats,
    /// The positions read below it, by which the stubbornest defence is told.
    work: u32,
}

#[derive(Clone, Copy)]
pub(super) struct Node<const M: usize> {
    pub state: State<M>,
    pub threats: Threats,
    /// The move that led here.
    pub last: Move,
    pub value: Value,
    hash: u64,
}

impl<const M: usize> Node<M> {
    /// Tells positions apart by the threats that are left, too.
    fn identity(&self) -> u64 {
        self.hash.wrapping_add(self.threats as u64)
    }
}

/// The keys are hashes already.
#[derive(Default)]
struct AsIs(u64);

impl Hasher for AsIs {
    fn write(&mut self, bytes: &[u8]) {
        self.0 = bytes.iter().fold(self.0, |hash, &byte| hash.rotate_left(8) ^ u64::from(byte));
    }

    fn write_u64(&mut self, key: u64) {
        self.0 = key;
    }

    fn finish(&self) -> u64 {
        self.0
    }
}

type Table<T> = HashMap<u64, T, BuildHasherDefault<AsIs>>;

pub(super) struct Search<'p, const M: usize> {
    problem: &'p Problem<M>,
    /// The attacker must capture; the defender must make two eyes or get out.
    pub prover: Color,
    /// Whether the attacker may wait for the end of the game, when no ko threat counts.
    attacker_can_wait: bool,
    /// Positions left to read.
    pub budget: i64,
    table: Table<Entry>,
    /// With the repetitions that each rests on, and the path to the deepest of them.
    failures_on_path: Table<(u128, u64)>,
    /// Each position's identity, and a hash of the path to it.
    path: Vec<(u64, u64)>,
    children: Vec<Node<M>>,
}

impl<'p, const M: usize> Search<'p, M> {
    pub fn new(problem: &'p Problem<M>, prover: Color, attacker_can_wait: bool) -> Self {
        let (table, failures_on_path, path, children) = Default::default();
        Search {
            problem,
            prover,
            attacker_can_wait,
            budget: 0,
            table,
            failures_on_path,
            path,
            children,
        }
    }

    /// Reads until the answer is known or the budget is spent.
    pub fn solve(&mut self, state: State<M>, threats: Threats) -> Node<M> {
        let mut root = self.node(state, threats, None);
        if root.value.proof > 0 && root.value.disproof > 0 {
            root.value = self.search(&root, INFINITE, INFINITE);
        }
        root
    }

    fn node(&self, mut state: State<M>, threats: Threats, last: Move) -> Node<M> {
        let reach = self.problem.narrow(&mut state);
        let mut node = Node { state, threats, last, value: Value::open(1, 1), hash: state.hash() };
        let is_attack = self.prover != self.problem.defender;
        node.value = self.recall(&node).unwrap_or_else(|| {
            match (self.problem.look(&state, reach), is_attack) {
                (Sight::Dies, true) | (Sight::Lives, false) => Value::proved(Threats::MIN),
                (Sight::Dies, false) | (Sight::Lives, true) => Value::disproved(Threats::MAX, 0),
                (Sight::Open { to_live, to_kill }, true) => Value::open(to_kill, to_live),
                (Sight::Open { to_live, to_kill }, false) => Value::open(to_live, to_kill),
            }
        });
        node
    }

    fn recall(&self, node: &Node<M>) -> Option<Value> {
        let identity = node.identity();
        let entry = self.table.get(&node.hash);
        match entry {
            Some(entry) if node.threats >= entry.proved_from => {
                return Some(Value::proved(entry.proved_from));
            }
            Some(entry) if node.threats <= entry.disproved_to => {
                return Some(Value::disproved(entry.disproved_to, 0));
            }
            _ => {}
        }
        // A position on the path is in the table.
        let entry = entry?;
        if let Some(depth) = self.path.iter().position(|step| step.0 == identity) {
            return Some(Value::disproved(node.threats, 1 << depth));
        }
        let is_on_path = |&&(repeats, path): &&(u128, u64)| {
            self.path.get(repeats.ilog2() as usize).is_some_and(|step| step.1 == path)
        };
        Some(match self.failures_on_path.get(&identity).filter(is_on_path) {
            Some(&(repeats, _)) => Value::disproved(node.threats, repeats),
            None => Value::open(entry.proof, entry.disproof),
        })
    }

    /// Adds the positions that can follow to `children`, and stops at one that wins.
    fn expand(&mut self, node: &Node<M>) {
        let (state, is_prover) = (&node.state, node.state.to_play == self.prover);
        let spent = if is_prover { 1 } else { -1 };
        let has_threat = node.threats * spent > 0;
        for at in self.problem.candidates(state).iter().map(|at| at as u16) {
            let is_ko = state.ko == Some(at);
            let Some(next) = self.problem.play(state, at).filter(|_| !is_ko || has_threat) else {
                continue;
            };
            let child = self.node(next, node.threats - if is_ko { spent } else { 0 }, Some(at));
            self.children.push(child);
            if child.value.seen_by(is_prover).0 == 0 {
                return;
            }
        }
        let waits = self.attacker_can_wait && node.threats < 0 && state.ko.is_none();
        if !is_prover || state.ko.is_some() || waits {
            // A defender who can do nothing now will have no threats when the game is over.
            let mut pass = self.node(
                state.after_pass(),
                if waits && !is_prover { 0 } else { node.threats },
                None,
            );
            // It is seldom best, so other moves are tried first.
            let to_win = if is_prover { &mut pass.value.proof } else { &mut pass.value.disproof };
            *to_win = (*to_win * 4).min(INFINITE - 1).max(*to_win);
            self.children.push(pass);
        }
    }

    /// Returns once the mover's numbers to win or to lose reach their limits.
    fn search(&mut self, node: &Node<M>, win_limit: u32, loss_limit: u32) -> Value {
        let (depth, first, budget) = (self.path.len(), self.children.len(), self.budget);
        if depth == DEEPEST {
            return Value::disproved(node.threats, (1 << depth) - 1);
        }
        self.budget -= 1;
        self.enter(node);
        self.expand(node);
        let is_prover = node.state.to_play == self.prover;
        let (to_win, to_lose) = loop {
            let (mut best, mut to_win, mut second) = (first, INFINITE, INFINITE);
            let mut sum = 0_u32;
            for (index, child) in self.children.iter().enumerate().skip(first) {
                let (win, loss) = child.value.seen_by(is_prover);
                if win < to_win {
                    (best, to_win, second) = (index, win, to_win);
                } else {
                    second = second.min(win);
                }
                sum = sum.saturating_add(loss);
            }
            let to_lose = if to_win == 0 { INFINITE } else { sum.min(INFINITE - 1) };
            if to_win >= win_limit || to_lose >= loss_limit || self.budget <= 0 {
                break (to_win, to_lose);
            }
            let child = self.children[best];
            // A margin over the second best keeps the search from going back and forth.
            let lead = win_limit.min(second + second / 4 + 1);
            let share = loss_limit - to_lose + child.value.seen_by(is_prover).1;
            self.children[best].value = self.search(&child, share.min(INFINITE), lead);
        };
        let mut value = match is_prover {
            true => Value::open(to_win, to_lose),
            false => Value::open(to_lose, to_win),
        };
        if to_win == 0 || to_lose == 0 {
            self.explain(node, first, &mut value);
            value.repeats &= (1 << depth) - 1;
        }
        self.children.truncate(first);
        self.path.pop();
        self.remember(node, &value, (budget - self.budget) as u32);
        value
    }

    fn enter(&mut self, node: &Node<M>) {
        let before = self.path.last().map_or(0, |step| step.1);
        let path = (before.rotate_left(23) ^ node.identity()).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        self.path.push((node.identity(), path));
        let Value { proof, disproof, .. } = node.value;
        let fresh = Entry {
            proof,
            disproof,
            proved_from: Threats::MAX,
            disproved_to: Threats::MIN,
            work: 0,
        };
        self.table.entry(node.hash).or_insert(fresh);
    }

    /// Finds for which threats, and on which paths, a solved position's value holds.
    fn explain(&self, node: &Node<M>, first: usize, value: &mut Value) {
        let (is_proof, children) = (value.proof == 0, &self.children[first..]);
        let is_win = is_proof == (node.state.to_play == self.prover);
        let decides = |child: &&Node<M>| child.value.seen_by(is_proof).0 == 0;
        let grounds = children.iter().filter(decides).take(if is_win { 1 } else { usize::MAX });
        let bound_by = |child: &Node<M>| match child.value.bound {
            // The defender's threats were lost by a pass, however many they were.
            ..=0 if is_proof && child.last.is_none() && self.attacker_can_wait && !is_win => {
                Threats::MIN
            }
            bound => bound,
        };
        let bounds = grounds.clone().map(bound_by);
        value.bound = match node.state.ko {
            Some(_) => node.threats,
            None if is_proof => bounds.max().unwrap_or(Threats::MIN).min(node.threats),
            None => bounds.min().unwrap_or(Threats::MAX).max(node.threats),
        };
        value.repeats = grounds.fold(0, |all, child| all | child.value.repeats);
    }

    fn remember(&mut self, node: &Node<M>, value: &Value, work: u32) {
        let Some(entry) = self.table.get_mut(&node.hash) else { return };
        entry.work = entry.work.saturating_add(work);
        match (value.proof, value.disproof, value.repeats) {
            (0, ..) => entry.proved_from = entry.proved_from.min(value.bound),
            (_, 0, 0) => entry.disproved_to = entry.disproved_to.max(value.bound),
            (_, 0, repeats) => {
                let path = self.path[repeats.ilog2() as usize].1;
                self.failures_on_path.insert(node.identity(), (repeats, path));
            }
            (proof, disproof, _) => (entry.proof, entry.disproof) = (proof, disproof),
        }
    }

    /// The best play from a position that has been read: the winner's quickest way against the
    /// stubbornest answers. If it is unsolved, the likeliest first move alone.
    ///
    /// In a ko, the loser would win with `shift` more threats, and plays as he then would. The line
    /// ends where the ko is first taken.
    pub fn line(&mut self, root: &Node<M>, shift: Threats, longest: usize) -> Vec<Move> {
        let (mut node, mut line) = (*root, Vec::new());
        while line.len() < longest && self.table.contains_key(&node.hash) {
            self.enter(&node);
            self.expand(&node);
            let is_prover = node.state.to_play == self.prover;
            let work = |child: &Node<M>| {
                self.table.get(&child.hash).map_or(0, |entry| i64::from(entry.work))
            };
            let rank = |child: &&Node<M>| {
                let (to_win, to_lose) = child.value.seen_by(is_prover);
                let shifted = || self.node(child.state, child.threats + shift, child.last).value;
                let keeps_ko = shift != 0 && to_lose == 0 && shifted().seen_by(is_prover).0 == 0;
                (
                    to_win,
                    !keeps_ko,
                    child.last.is_none(),
                    if to_lose == 0 { -work(child) } else { work(child) },
                )
            };
            let best = self.children.iter().min_by_key(rank).copied();
            self.children.clear();
            let Some(best) = best else { break };
            line.push(best.last);
            let is_open = best.value.proof > 0 && best.value.disproof > 0;
            if is_open || (shift != 0 && best.state.ko.is_some()) {
                break;
            }
            node = best;
        }
        self.path.clear();
        line
    }
}
