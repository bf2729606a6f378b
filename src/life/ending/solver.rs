//! Solves one small part of a site: both players fill its neutral points in the best order, defend
//! when they must, and may always play elsewhere.
//!
//! This is alpha-beta search to the end. In a large part each player may depart only so often from
//! the move that first comes to mind.

use std::collections::HashMap;

use super::field::{Field, POINT};
use super::sites::Part;
use super::weakness::Weakness;
use crate::board::{ByColor, Color};
use crate::life::bits::Bits;

const MOST_MOVES: usize = 30;
/// The defences inside a player's walls that are compared.
const MOST_DEFENCES: usize = 3;
/// The positions visited in one solution.
const EFFORT: i32 = 500;
/// What one costs, in positions of tactical reading, for each seven words of the board.
const POSITION_COST: i32 = 10;

pub(super) struct Solution {
    /// For Black, and only to be compared with the same part's.
    pub value: i32,
    pub first: Option<Step>,
    /// Whether the first move has to be answered.
    pub is_sente: bool,
    /// The defences on the way.
    pub inside: usize,
}

#[derive(Clone, Copy)]
pub(super) struct Step {
    pub color: Color,
    pub at: usize,
    /// The level of reading that shows the threat which it answers.
    pub answers: Option<usize>,
    /// Whether the player needed one more move than he had.
    pub is_late: bool,
}

/// The value of a position for Black, and its first step among those stored.
#[derive(Clone, Copy)]
struct Outcome {
    value: i32,
    step: Option<u32>,
}

/// What the search carries from move to move.
#[derive(Clone, Copy)]
struct Turn {
    color: Color,
    passed: bool,
    /// How often each player may still try another move than the first.
    slack: ByColor<u8>,
    /// The value that each player is already sure of.
    assured: ByColor<i32>,
}

/// The best move so far of one position.
struct Node {
    turn: Turn,
    best: Option<Outcome>,
    is_done: bool,
}

impl Node {
    fn offer(&mut self, outcome: Outcome) {
        let (color, sign) = (self.turn.color, self.turn.color.sign());
        if self.best.is_none_or(|best| sign * outcome.value > sign * best.value) {
            self.best = Some(outcome);
        }
        if sign * outcome.value > sign * self.turn.assured[color] {
            self.turn.assured[color] = outcome.value;
        }
        self.is_done |= sign * outcome.value >= sign * self.turn.assured[color.opponent()]
            || self.turn.slack[color] == 0;
    }

    /// The opponent's turn after the next move to be tried.
    fn next(&self) -> Turn {
        let mut next = Turn { color: self.turn.color.opponent(), passed: false, ..self.turn };
        if self.best.is_some() && next.slack[self.turn.color] != u8::MAX {
            next.slack[self.turn.color] -= 1;
        }
        next
    }
}

pub(super) struct Solver<const N: usize> {
    pub part: Part<N>,
    level: usize,
    /// The points whose stones are read, and those that are counted.
    watched: Bits<N>,
    counted: Bits<N>,
    /// Positions left to visit. After that, each player makes the first move that he thinks of.
    effort: i32,
    pub is_cut_short: bool,
    /// Each outcome with the turn for which it was found; outside its assured values it is a bound.
    solved: HashMap<(u64, Color, bool), (Outcome, Turn)>,
    steps: Vec<(Step, Option<u32>)>,
    /// The deepest reading that showed a weakness.
    pub deepest: usize,
    start: usize,
}

impl<const N: usize> Solver<N> {
    pub fn new(field: &Field<N>, part: Part<N>, level: usize) -> Self {
        let (goban, watched) = (&field.goban, part.extent());
        let prey = goban.whole_chains(goban.near(&watched) & field.dead);
        let counted = goban.near(&goban.near(&(watched | prey)));
        Solver {
            part,
            level,
            watched,
            counted,
            effort: 0,
            is_cut_short: false,
            solved: HashMap::new(),
            steps: Vec::new(),
            deepest: 0,
            start: 0,
        }
    }

    pub fn is_open(&self, field: &Field<N>) -> bool {
        self.part.neutral.meets(&field.goban.empty)
    }

    /// Whether a move here may change the solution.
    pub fn feels(&self, at: usize) -> bool {
        self.counted.has(at)
    }

    pub fn solve(&mut self, field: &mut Field<N>, color: Color) -> Solution {
        (self.effort, self.start) = (field.patience * EFFORT, field.goban.depth());
        let slack = match (self.part.neutral & field.goban.empty).len() {
            0..=7 => u8::MAX,
            8..=11 => 2,
            _ => 1,
        };
        let (slack, assured) = (ByColor::new(slack, slack), ByColor::new(-i32::MAX, i32::MAX));
        let outcome = self.outcome(field, Turn { color, passed: false, slack, assured });
        self.is_cut_short |= self.effort < 0;

        let mut steps = self.steps_of(outcome);
        let (first, answer) = (steps.next(), steps.next());
        let is_sente = first.is_some_and(|first| first.color == color)
            && answer.is_some_and(|answer| answer.color != color && answer.answers.is_some());
        Solution {
            value: outcome.value,
            first,
            is_sente,
            inside: self.steps_of(outcome).filter(|step| step.answers.is_some()).count(),
        }
    }

    fn steps_of(&self, outcome: Outcome) -> impl Iterator<Item = Step> {
        let stored = |index: Option<u32>| index.map(|index| self.steps[index as usize]);
        std::iter::successors(stored(outcome.step), move |step| stored(step.1)).map(|step| step.0)
    }

    fn weakness(
        &mut self,
        field: &mut Field<N>,
        color: Color,
        among: Bits<N>,
    ) -> Option<Weakness<N>> {
        let weakness = field.weakness(color, among, self.level)?;
        self.deepest = self.deepest.max(weakness.level);
        Some(weakness)
    }

    fn outcome(&mut self, field: &mut Field<N>, mut turn: Turn) -> Outcome {
        field.budget -= (N / 7) as i32;
        let stones = field.goban.stones.map(|stones| stones & self.counted);
        let key = (
            stones[Color::White].mixed_into(stones[Color::Black].mixed_into(0)),
            turn.color,
            turn.passed,
        );
        if let Some(&(outcome, then)) = self.solved.get(&key) {
            let holds_for = |color: Color| {
                let is_within =
                    |turn: Turn| color.sign() * outcome.value > color.sign() * turn.assured[color];
                then.slack[color] >= turn.slack[color] && (is_within(then) || !is_within(turn))
            };
            if Color::BOTH.into_iter().all(holds_for) {
                return outcome;
            }
        }
        field.budget -= POSITION_COST * (N / 7) as i32;
        self.effort = if field.budget < 0 { self.effort.min(EFFORT / 10) } else { self.effort } - 1;
        if self.effort < 0 {
            turn.slack = ByColor::default();
        }
        let mut node = Node { turn, best: None, is_done: false };
        if field.goban.depth() < self.start + MOST_MOVES {
            match self.weakness(field, turn.color, self.watched) {
                Some(weakness) => self.defend(field, &mut node, &weakness),
                None => self.choose(field, &mut node),
            }
        }
        let outcome = node.best.unwrap_or_else(|| self.end(field));
        self.solved.insert(key, (outcome, turn));
        outcome
    }

    fn end(&self, field: &Field<N>) -> Outcome {
        Outcome { value: field.prospects(self.counted), step: None }
    }

    fn followed_by(&mut self, step: Step, outcome: Outcome) -> Outcome {
        self.steps.push((step, outcome.step));
        Outcome { step: Some(self.steps.len() as u32 - 1), ..outcome }
    }

    /// Returns whether the move leaves the player no weakness, and so was tried.
    fn try_safe(
        &mut self,
        field: &mut Field<N>,
        node: &mut Node,
        at: usize,
        answers: Option<usize>,
    ) -> bool {
        let (color, among) = (node.turn.color, self.watched | Bits::single(at));
        if node.is_done {
            return false;
        }
        let outcome = field.after(at, color, |field| {
            self.weakness(field, color, among).is_none().then(|| self.outcome(field, node.next()))
        });
        let Some(outcome) = outcome else { return false };
        node.offer(self.followed_by(Step { color, at, answers, is_late: false }, outcome));
        true
    }

    fn defend(&mut self, field: &mut Field<N>, node: &mut Node, weakness: &Weakness<N>) {
        let (color, answers) = (node.turn.color, Some(weakness.level));
        let mut inside = 0;
        for (at, costs) in field.defences(color, weakness) {
            if inside < MOST_DEFENCES
                && self.counted.has(at)
                && self.try_safe(field, node, at, answers)
            {
                inside += usize::from(costs);
            }
        }
        // A player who needs two moves would have made the first in good time. It counts a trifle against him.
        if node.best.is_none()
            && let Some(at) = field.first_aid(color, weakness, self.level)
        {
            let assured =
                node.turn.assured.map(|value| value.saturating_add(color.sign()).max(-i32::MAX));
            let again = Turn { passed: false, assured, ..node.turn };
            let mut outcome = field.after(at, color, |field| self.outcome(field, again));
            outcome.value -= color.sign();
            node.offer(self.followed_by(Step { color, at, answers, is_late: true }, outcome));
        }
        if node.best.is_none() {
            let loss = 2 * POINT * i32::from(field.goban.chain(weakness.stone).size);
            let end = self.end(field);
            node.offer(Outcome { value: end.value - color.sign() * loss, ..end });
        }
    }

    fn choose(&mut self, field: &mut Field<N>, node: &mut Node) {
        let (color, mut has_dame) = (node.turn.color, false);
        let (dame, others): (Vec<_>, Vec<_>) = field
            .fills(color, self.part.neutral, self.part.weak)
            .into_iter()
            .partition(|fill| fill.is_dame);
        for fill in dame {
            has_dame |= self.try_safe(field, node, fill.at, None);
        }
        if !node.is_done && !node.turn.passed {
            let next = Turn { passed: true, ..node.next() };
            node.offer(self.outcome(field, next));
        } else if !node.is_done && !has_dame {
            node.offer(self.completion(field, node.turn).unwrap_or_else(|| self.end(field)));
        }
        for fill in others {
            self.try_safe(field, node, fill.at, None);
        }
        let line = node.best.into_iter().flat_map(|best| self.steps_of(best));
        let late = line
            .filter(|step| step.color == color && step.answers.is_some())
            .skip_while(|step| !step.is_late);
        for step in late.take(2).collect::<Vec<_>>() {
            if field.is_sound(step.at, color) {
                self.try_safe(field, node, step.at, step.answers);
            }
        }
    }

    /// Someone has to fill each neutral point in the end, if need be after a move inside his walls.
    fn completion(&mut self, field: &mut Field<N>, turn: Turn) -> Option<Outcome> {
        let left = self.part.neutral & field.dame();
        let mut best: Option<(usize, Outcome)> = None;
        let sides = [turn.color, turn.color.opponent()];
        for (at, color) in left.iter().take(3).flat_map(|at| sides.map(|color| (at, color))) {
            if self.effort < 0 && best.is_some() {
                break;
            }
            let mut step = Step { color, at, answers: None, is_late: false };
            if color == turn.color || !field.is_safe(at, color, self.watched, self.level) {
                let Some((guard, need)) = field.backfill(at, color, self.watched, self.level)
                else {
                    continue;
                };
                step = Step { at: guard, answers: Some(need), ..step };
            }
            let next = Turn {
                color: color.opponent(),
                passed: false,
                assured: ByColor::new(-i32::MAX, i32::MAX),
                ..turn
            };
            let outcome = field.after(step.at, color, |field| self.outcome(field, next));
            let outcome = self.followed_by(step, outcome);
            let length = self.steps_of(outcome).count();
            if best.is_none_or(|best| length < best.0) {
                best = Some((length, outcome));
            }
        }
        best.map(|best| best.1)
    }
}
