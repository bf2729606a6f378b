//! Life and death of an enclosed group, by proof.
//!
//! `enclosure` finds where the fight is, `problem` makes a small game of it, and `proof` reads that
//! out. A ko is told by reading with ko threats for one player and then for the other.

mod enclosure;
mod problem;
mod proof;
#[cfg(test)]
mod tests;

pub(super) use enclosure::Enclosure;
use problem::{Move, Problem, State};
use proof::{Node, Search, Threats};

use super::goban::Goban;
use crate::board::{Color, Point};

/// Enough to win a ko of two steps, or one with an approach move.
const MOST_THREATS: Threats = 2;
const LONGEST_LINE: usize = 16;

/// Moves in turn; `None` is a move elsewhere.
pub(crate) type Line = Vec<(Color, Option<Point>)>;

/// What becomes of a group, from worst to best for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Fate {
    Dead,
    Ko,
    Seki,
    Alive,
}

/// What comes of one player's moving first.
#[derive(Clone, Debug, Default)]
pub(super) struct Attempt {
    /// `None` if the budget ran out; the line is then only the likeliest first move.
    pub fate: Option<Fate>,
    pub line: Line,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Solution {
    pub attacked: Attempt,
    pub defended: Attempt,
    pub positions_read: i64,
}

#[derive(Clone, Copy)]
pub(super) struct Terms {
    /// The most positions to read.
    pub budget: i64,
    /// Whether a ko that only the attacker can start is his, as bent four is by Japanese rules.
    pub attacker_can_wait: bool,
    /// A ko that this player may not take back as the first move.
    pub ko: Option<(Point, Color)>,
}

/// Calls `$work` with the enclosure on the smallest board that holds it.
macro_rules! on_small_board {
    ($goban:expr, $enclosure:expr, $work:expr) => {
        match Problem::<2>::of($goban, $enclosure) {
            Some(problem) => Some($work(&problem)),
            None => Problem::<6>::of($goban, $enclosure).map(|problem| $work(&problem)),
        }
    };
}

pub(super) fn solve<const N: usize>(
    goban: &Goban<N>,
    enclosure: &Enclosure<N>,
    terms: Terms,
) -> Solution {
    on_small_board!(goban, enclosure, |problem| Solver::new(problem, terms).solve())
        .unwrap_or_default()
}

/// What comes of the attacker's and the defender's moving first.
pub(super) type Fates = (Option<Fate>, Option<Fate>);

/// The fates of a group, only if the loser by a judgment can overturn it without ko threats; and the
/// positions read.
pub(super) fn challenge<const N: usize>(
    goban: &Goban<N>,
    enclosure: &Enclosure<N>,
    is_dead: bool,
    terms: Terms,
) -> (Option<Fates>, i64) {
    on_small_board!(goban, enclosure, |problem| Solver::new(problem, terms).challenge(is_dead))
        .unwrap_or_default()
}

/// Whether the group, moving first, gets two eyes; `None` if that is too hard.
pub(super) fn makes_two_eyes<const N: usize>(
    goban: &Goban<N>,
    enclosure: &Enclosure<N>,
    budget: i64,
) -> Option<bool> {
    fn read<const M: usize>(problem: &Problem<M>, budget: i64) -> Option<bool> {
        let mut search = Search::new(problem, problem.defender, false);
        search.budget = budget;
        is_proved(&search.solve(problem.start, 0))
    }
    on_small_board!(goban, enclosure, |problem| read(problem, budget)).flatten()
}

fn is_proved<const M: usize>(root: &Node<M>) -> Option<bool> {
    (root.value.proof == 0 || root.value.disproof == 0).then_some(root.value.proof == 0)
}

struct Solver<'p, const M: usize> {
    problem: &'p Problem<M>,
    terms: Terms,
    capture: Search<'p, M>,
    two_eyes: Search<'p, M>,
    left: i64,
}

impl<'p, const M: usize> Solver<'p, M> {
    fn new(problem: &'p Problem<M>, terms: Terms) -> Self {
        let capture = Search::new(problem, problem.defender.opponent(), terms.attacker_can_wait);
        let two_eyes = Search::new(problem, problem.defender, false);
        Solver { problem, terms, capture, two_eyes, left: terms.budget }
    }

    fn solve(mut self) -> Solution {
        let (defender, attacker) = (self.problem.defender, self.problem.defender.opponent());
        let mut attacked = self.attempt(attacker, self.left / 2);
        let mut defended = match attacked.fate {
            Some(Fate::Alive) => Attempt { fate: attacked.fate, line: Line::new() },
            _ => self.attempt(defender, self.left),
        };
        if attacked.fate.is_none() {
            attacked = self.attempt(attacker, self.left);
        }
        // Either player could have played elsewhere.
        if let Some((low, high)) = attacked.fate.zip(defended.fate) {
            defended.fate = Some(low.max(high));
        } else if defended.fate == Some(Fate::Dead) {
            attacked.fate = defended.fate;
        }
        if attacked.fate < defended.fate {
            self.prefer_vital_point(&mut attacked, &defended);
            self.prefer_vital_point(&mut defended, &attacked);
        }
        Solution { attacked, defended, positions_read: self.terms.budget - self.left }
    }

    /// Of several moves that work, the one that the opponent wants too is the vital point. The
    /// others are often mere forcing moves.
    fn prefer_vital_point(&mut self, own: &mut Attempt, other: &Attempt) {
        let (Some(&(first, Some(found))), Some(&(_, Some(vital)))) =
            (own.line.first(), other.line.first())
        else {
            return;
        };
        let is_attack = first != self.problem.defender;
        if found == vital || own.fate != Some(if is_attack { Fate::Dead } else { Fate::Alive }) {
            return;
        }
        let start = self.start(first);
        let at = self.problem.index(vital).filter(|&at| start.ko != Some(at));
        let Some(next) = at.and_then(|at| self.problem.play(&start, at)) else { return };
        let (search, threats) =
            if is_attack { (&mut self.capture, -MOST_THREATS) } else { (&mut self.two_eyes, 0) };
        search.budget = self.left / 4;
        let root = search.solve(next, threats);
        self.left -= self.left / 4 - search.budget;
        if is_proved(&root) == Some(true) {
            let rest = search.line(&root, 0, LONGEST_LINE - 1);
            own.line = self.in_turn(first, [vec![at], rest].concat());
        }
    }

    fn in_turn(&self, first: Color, mut moves: Vec<Move>) -> Line {
        while moves.pop_if(|last| last.is_none()).is_some() {}
        let points = moves.into_iter().map(|at| at.map(|at| self.problem.point(at)));
        [first, first.opponent()].into_iter().cycle().zip(points).collect()
    }

    fn challenge(mut self, is_dead: bool) -> (Option<Fates>, i64) {
        let first = if is_dead { self.problem.defender } else { self.problem.defender.opponent() };
        self.capture.budget = self.left;
        let is_captured = is_proved(&self.capture.solve(self.start(first), 0));
        let read = self.left - self.capture.budget;
        if is_captured != Some(!is_dead) {
            return (None, read);
        }
        // This is rare, and worth a closer look.
        self.left *= 4;
        let Solution { attacked, defended, .. } = self.solve();
        (Some((attacked.fate, defended.fate)), read)
    }

    fn start(&self, first: Color) -> State<M> {
        let ko = self.terms.ko.filter(|ko| ko.1 == first).and_then(|ko| self.problem.index(ko.0));
        State { to_play: first, ko, ..self.problem.start }
    }

    fn attempt(&mut self, first: Color, budget: i64) -> Attempt {
        let start = self.start(first);
        self.capture.budget = budget;
        let (mut fate, root) = self.fight(start);
        let shift = match fate {
            Some(Fate::Ko) if first == self.problem.defender => 1,
            Some(Fate::Ko) => -1,
            _ => 0,
        };
        let mut line = self.capture.line(&root, shift, LONGEST_LINE);
        let mut unspent = self.capture.budget;
        if fate == Some(Fate::Alive) {
            self.two_eyes.budget = unspent.min(budget / 2);
            unspent -= self.two_eyes.budget;
            let root = self.two_eyes.solve(start, 0);
            unspent += self.two_eyes.budget;
            let is_alive = is_proved(&root);
            fate = Some(if is_alive == Some(false) { Fate::Seki } else { Fate::Alive });
            if is_alive == Some(first == self.problem.defender) {
                line = self.two_eyes.line(&root, 0, LONGEST_LINE);
            }
        }
        self.left -= budget - unspent;
        Attempt { fate, line: self.in_turn(first, line) }
    }

    /// Starts with all ko threats against the first player, and hands them over one by one until he
    /// wins, so that of several kos the best is found.
    fn fight(&mut self, start: State<M>) -> (Option<Fate>, Node<M>) {
        let is_attack = start.to_play != self.problem.defender;
        let step = if is_attack { 1 } else { -1 };
        let (won, lost) =
            if is_attack { (Fate::Dead, Fate::Alive) } else { (Fate::Alive, Fate::Dead) };
        let hardest = -step * MOST_THREATS;
        let mut threats = hardest;
        loop {
            let root = self.capture.solve(start, threats);
            match is_proved(&root).map(|is_captured| is_captured == is_attack) {
                None => return (None, root),
                Some(true) => return (Some(if threats == hardest { won } else { Fate::Ko }), root),
                Some(false) if threats == -hardest => return (Some(lost), root),
                Some(false) => threats += step,
            }
        }
    }
}
