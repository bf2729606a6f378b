//! The search that plays a place out. Both players fill its neutral points in the best order, defend
//! when they must, and may always play elsewhere.
//!
//! It is alpha-beta search to the end. A large place is searched in the same way, but only with the
//! moves that the searches of its small parts recommend.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::field::{Field, POINT};
use super::places::{Part, Place};
use super::weakness::{KO_LEVEL, Weakness};
use crate::analysis::bits::Bits;
use crate::go::board::zobrist::Unmixed;
use crate::go::{ByColor, Color};

/// The longest line. What it leaves is filled without search.
const MOST_MOVES: usize = 80;
/// The defences inside a player's walls that are compared.
const MOST_DEFENCES: usize = 3;
/// The moves that lose nothing which are compared in a large place.
const MOST_FILLS: usize = 4;
/// The positions that one question may take at an effort of 1.
const POSITIONS: i32 = 500;
/// What a position costs, in those of the capture reader, for each seven words of the board.
const POSITION_COST: i32 = 10;
const UNLIMITED: u8 = u8::MAX;

#[derive(Clone, Copy)]
pub(super) struct Step {
    pub color: Color,
    pub at: usize,
    /// The level of reading that shows the threat which it answers.
    pub answers: Option<usize>,
    /// Whether the player needed one more move than he had.
    pub is_late: bool,
}

impl Step {
    pub fn plain(color: Color, at: usize) -> Step {
        Step { color, at, answers: None, is_late: false }
    }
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
        if self.best.is_some() && next.slack[self.turn.color] != UNLIMITED {
            next.slack[self.turn.color] -= 1;
        }
        next
    }
}

pub(super) struct Search<const N: usize> {
    part: Part<N>,
    /// `None` in the search of a small part.
    parts: Option<Vec<Search<N>>>,
    level: usize,
    /// The points whose stones are read, and those that are counted.
    watched: Bits<N>,
    counted: Bits<N>,
    /// Positions left to visit. After that, each player makes the first move that he thinks of.
    positions: i32,
    is_cut_short: bool,
    /// Each outcome with the turn for which it was found; outside its assured values it is a bound.
    solved: HashMap<u64, (Outcome, Turn), Unmixed>,
    steps: Vec<(Step, Option<u32>)>,
    /// The depth of the board at which a line stops.
    horizon: usize,
    /// Whether some threat in it takes a ko.
    meets_ko: bool,
}

impl<const N: usize> Search<N> {
    pub fn of(field: &Field<N>, place: &Place<N>, level: usize) -> Self {
        let parts = place.parts.iter().map(|&part| Search::of_part(field, part, level));
        Search {
            parts: Some(parts.collect()),
            watched: place.whole.extent()
                | (field.goban.near(&place.whole.neutral) - place.foreign),
            counted: field.goban.board(),
            ..Search::of_part(field, place.whole, level)
        }
    }

    fn of_part(field: &Field<N>, part: Part<N>, level: usize) -> Self {
        let (goban, watched) = (&field.goban, part.extent());
        let prey = goban.whole_chains(goban.near(&watched) & field.dead);
        Search {
            part,
            parts: None,
            level,
            watched,
            counted: goban.near(&goban.near(&(watched | prey))),
            positions: 0,
            is_cut_short: false,
            solved: HashMap::default(),
            steps: Vec::new(),
            horizon: 0,
            meets_ko: false,
        }
    }

    pub fn is_cut_short(&self) -> bool {
        self.is_cut_short || self.parts.iter().flatten().any(Search::is_cut_short)
    }

    pub fn meets_ko(&self) -> bool {
        self.meets_ko || self.parts.iter().flatten().any(Search::meets_ko)
    }

    /// The best play if `first` begins.
    pub fn line(&mut self, field: &mut Field<N>, first: Color) -> Vec<Step> {
        let outcome = self.solve(field, first);
        self.steps_of(outcome).collect()
    }

    fn solve(&mut self, field: &mut Field<N>, color: Color) -> Outcome {
        let open = (self.part.neutral & field.goban.empty).len();
        self.positions = field.effort * POSITIONS;
        self.horizon = field.goban.depth() + MOST_MOVES.min(16 + 2 * open);
        let slack = match open {
            // Comparing whole lines of a large place finds their slips more often than better moves.
            _ if self.parts.is_some() => 0,
            0..=7 => UNLIMITED,
            8..=11 => 2,
            _ => 1,
        };
        let (slack, assured) = (ByColor::new(slack, slack), ByColor::new(-i32::MAX, i32::MAX));
        let outcome = self.outcome(field, Turn { color, passed: false, slack, assured });
        self.is_cut_short |= self.positions < 0;
        outcome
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
        self.meets_ko |= weakness.level == KO_LEVEL;
        Some(weakness)
    }

    fn outcome(&mut self, field: &mut Field<N>, mut turn: Turn) -> Outcome {
        field.budget -= (N / 7) as i32;
        let [black, white] = Color::BOTH.map(|color| field.goban.stones[color] & self.counted);
        let key =
            white.mixed_into(black.mixed_into(2 * turn.color as u64 + u64::from(turn.passed)));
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
        if field.budget < 0 {
            self.positions = self.positions.min(POSITIONS / 10);
        }
        self.positions -= 1;
        if self.positions < 0 {
            turn.slack = ByColor::default();
        }
        let mut node = Node { turn, best: None, is_done: false };
        if field.goban.depth() < self.horizon {
            self.update_parts(field);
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
    fn try_safe(&mut self, field: &mut Field<N>, node: &mut Node, step: Step) -> bool {
        let Step { color, at, .. } = step;
        if node.is_done {
            return false;
        }
        let outcome = field.after(at, color, |field| {
            let weakness = self.weakness(field, color, self.watched | Bits::single(at));
            weakness.is_none().then(|| self.outcome(field, node.next()))
        });
        outcome.inspect(|&outcome| node.offer(self.followed_by(step, outcome))).is_some()
    }

    fn defend(&mut self, field: &mut Field<N>, node: &mut Node, weakness: &Weakness<N>) {
        let (color, answers) = (node.turn.color, Some(weakness.level));
        let mut defences = field.defences(color, weakness);
        if self.parts.is_some() {
            let is_safe =
                |&(at, _): &(usize, bool)| field.is_safe(at, color, self.watched, self.level);
            defences = defences.into_iter().filter(is_safe).take(MOST_DEFENCES + 1).collect();
            defences.sort_by_cached_key(|&(at, _)| Reverse(self.gain(field, at, color)));
        }
        let mut inside = 0;
        for (at, costs) in defences {
            if inside < MOST_DEFENCES
                && self.counted.has(at)
                && self.try_safe(field, node, Step { color, at, answers, is_late: false })
            {
                inside += usize::from(costs);
            }
        }
        if node.best.is_some() {
            return;
        }
        let Some(at) = field.urgent_repair(color, weakness, self.level) else {
            let loss = 2 * POINT * i32::from(field.goban.chain(weakness.stone).size);
            let end = self.end(field);
            return node.offer(Outcome { value: end.value - color.sign() * loss, ..end });
        };
        // A player who needs two moves would have made the first in good time. It counts a trifle against him.
        let assured =
            node.turn.assured.map(|value| value.saturating_add(color.sign()).max(-i32::MAX));
        let again = Turn { passed: false, assured, ..node.turn };
        let mut outcome = field.after(at, color, |field| self.outcome(field, again));
        outcome.value -= color.sign();
        node.offer(self.followed_by(Step { color, at, answers, is_late: true }, outcome));
    }

    fn choose(&mut self, field: &mut Field<N>, node: &mut Node) {
        let (color, mut has_move) = (node.turn.color, false);
        let [likely, others] = match self.parts {
            Some(_) => [Vec::from_iter(self.recommended(field, node.turn)), Vec::new()],
            None => field.fills(color, self.part.neutral, self.part.weak),
        };
        for at in likely {
            has_move |= self.try_safe(field, node, Step::plain(color, at));
        }
        if node.is_done {
            return;
        }
        if !node.turn.passed {
            node.offer(self.outcome(field, Turn { passed: true, ..node.next() }));
        } else if !has_move {
            node.offer(self.completion(field, node.turn).unwrap_or_else(|| self.end(field)));
        }
        for at in others {
            self.try_safe(field, node, Step::plain(color, at));
        }
        let line = node.best.into_iter().flat_map(|best| self.steps_of(best));
        let late = line
            .filter(|step| step.color == color && step.answers.is_some())
            .skip_while(|step| !step.is_late);
        for step in late.take(2).collect::<Vec<_>>() {
            if field.is_sound(step.at, color) {
                self.try_safe(field, node, Step { is_late: false, ..step });
            }
        }
    }

    /// Someone has to fill each neutral point in the end, if need be after a move inside his walls.
    fn completion(&mut self, field: &mut Field<N>, turn: Turn) -> Option<Outcome> {
        let left = self.part.neutral & field.dame();
        let mut best: Option<(usize, Outcome)> = None;
        let sides = [turn.color, turn.color.opponent()];
        for (at, color) in left.iter().take(3).flat_map(|at| sides.map(|color| (at, color))) {
            if self.positions < 0 && best.is_some() {
                break;
            }
            let mut step = Step::plain(color, at);
            if color == turn.color || !field.is_safe(at, color, self.watched, self.level) {
                let Some((guard, need)) = field.backfill(at, color, self.watched, self.level)
                else {
                    continue;
                };
                self.meets_ko |= need == KO_LEVEL;
                step = Step { at: guard, answers: Some(need), ..step };
            }
            let assured = ByColor::new(-i32::MAX, i32::MAX);
            let next = Turn { color: color.opponent(), passed: false, assured, ..turn };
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

/// What the parts of a large place say about its moves.
impl<const N: usize> Search<N> {
    /// Adds a part for each spot where the borders are open, as they move.
    fn update_parts(&mut self, field: &Field<N>) {
        let Some(parts) = &mut self.parts else { return };
        if field.is_overdrawn() {
            self.is_cut_short = true;
            return parts.clear();
        }
        let covered = Vec::from_iter(parts.iter().map(|search| search.part.neutral));
        let borders = field.borders(self.part.neutral, &covered);
        parts.extend(borders.into_iter().map(|part| Search::of_part(field, part, self.level)));
    }

    /// The hottest move. Else the best neutral point, though one that loses only after a pass.
    fn recommended(&mut self, field: &mut Field<N>, turn: Turn) -> Option<usize> {
        let (color, watched, level) = (turn.color, self.watched, self.level);
        let parts = self.parts.iter_mut().flatten();
        let firsts = Vec::from_iter(parts.filter_map(|part| part.hot_move(field, color)));
        let hot = firsts.into_iter().filter_map(|(at, [ours, theirs])| {
            let gain =
                field.is_safe(at, color, watched, level).then(|| self.gain(field, at, color))?;
            // Sente comes first, and reverse sente counts double.
            (gain > 0).then_some((at, (ours, gain << i32::from(theirs))))
        });
        if let Some((at, _)) = hot.min_by_key(|&(_, heat)| Reverse(heat)) {
            return Some(at);
        }
        let [dame, others] = field.fills(color, self.part.neutral, self.part.weak);
        let (mut best, mut left) = (None, MOST_FILLS);
        for &at in dame.iter().chain(&others) {
            let is_dame = dame.contains(&at);
            if left > 0
                && (is_dame || !field.wastes(at, color))
                && field.is_safe(at, color, watched, level)
            {
                let gain = self.gain(field, at, color);
                left -= usize::from(gain >= 0);
                if (gain >= 0 || (is_dame && turn.passed))
                    && best.is_none_or(|(_, most)| gain > most)
                {
                    best = Some((at, gain));
                }
            }
        }
        best.map(|(at, _)| at)
    }

    /// The best move in a part where moving first is worth something, and whether this player and the
    /// other have sente there.
    fn hot_move(&mut self, field: &mut Field<N>, color: Color) -> Option<(usize, [bool; 2])> {
        if !self.part.neutral.meets(&field.goban.empty) {
            return None;
        }
        let sides = [color, color.opponent()];
        let [ours, theirs] = sides.map(|first| self.solve(field, first));
        let is_sente = |outcome, first| {
            let mut steps = self.steps_of(outcome);
            steps.next().is_some_and(|step| step.color == first)
                && steps.next().is_some_and(|step| step.color != first && step.answers.is_some())
        };
        let step = self.steps_of(ours).next()?;
        (step.color == color && color.sign() * (ours.value - theirs.value) > 0)
            .then(|| (step.at, [is_sente(ours, color), is_sente(theirs, color.opponent())]))
    }

    /// What `color` gains by playing here instead of elsewhere.
    fn gain(&mut self, field: &mut Field<N>, at: usize, color: Color) -> i32 {
        let touched = self.parts.iter_mut().flatten().filter(|part| part.counted.has(at));
        let gains = touched.map(|part| {
            let mut value = |field: &mut Field<N>| part.solve(field, color.opponent()).value;
            color.sign() * (field.after(at, color, &mut value) - value(field))
        });
        // Parts that overlap see the same gain.
        let range = gains.fold(None, |range, gain| {
            let (most, least) = range.unwrap_or((0, 0));
            Some((gain.max(most), gain.min(least)))
        });
        let cost = POINT * i32::from(field.regions.territory[color].has(at));
        range.map_or(-cost, |(most, least)| most + least)
    }
}
