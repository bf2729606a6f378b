//! Two players who finish a site in turn.
//!
//! Each small part of the site is solved on its own. A player answers a threat, or else takes the
//! move that gains most over all the parts that it touches, or else a neutral point that loses nothing.

use super::field::{Field, POINT};
use super::moves::Fill;
use super::sites::{Part, Site};
use super::solver::{Solver, Step};
use crate::board::Color;
use crate::life::bits::Bits;
use crate::life::playout::Dice;

/// The defences to one threat that are compared.
const MOST_DEFENCES: usize = 4;

/// A way to play a site out.
#[derive(Clone, Default)]
pub(super) struct Line {
    /// Black's lead at its end.
    pub lead: i32,
    pub steps: Vec<Step>,
}

pub(super) struct Players<'f, const N: usize> {
    field: &'f mut Field<N>,
    site: &'f Site<N>,
    level: usize,
    solvers: Vec<Solver<N>>,
    /// The deepest reading that showed a weakness.
    deepest: usize,
    /// If set, the players take neutral points by lot instead of looking for the best.
    dice: Option<Dice>,
}

impl<'f, const N: usize> Players<'f, N> {
    pub fn new(field: &'f mut Field<N>, site: &'f Site<N>, level: usize) -> Self {
        let solvers = site.parts.iter().map(|&part| Solver::new(field, part, level)).collect();
        Players { field, site, level, solvers, deepest: 0, dice: None }
    }

    pub fn deepest(&self) -> usize {
        self.solvers.iter().map(|solver| solver.deepest).fold(self.deepest, usize::max)
    }

    pub fn has_budget(&self) -> bool {
        self.field.budget > 0
    }

    pub fn is_cut_short(&self) -> bool {
        self.field.is_overdrawn() || self.solvers.iter().any(|solver| solver.is_cut_short)
    }

    /// One of the ways in which players who take no care over the order would fill the site.
    pub fn careless_line(&mut self, first: Color, seed: u64) -> Line {
        self.dice = Some(Dice::seeded(seed));
        let line = self.line(&[], first);
        self.dice = None;
        line
    }

    /// The best play after `opening`.
    pub fn line(&mut self, opening: &[Step], mut color: Color) -> Line {
        let mark = self.field.mark();
        let (mut steps, mut passes) = (opening.to_vec(), 0);
        steps.iter().for_each(|step| _ = self.field.play(step.at, step.color));
        let most = 10 + 2 * self.site.whole.neutral.len();
        while passes < 3 && steps.len() < most {
            let played = steps.len();
            match passes {
                0 | 1 => steps.extend(self.turn(color, passes > 0)),
                _ => steps.extend(self.completion(color)),
            }
            for step in &steps[played..] {
                self.field.play(step.at, step.color);
                color = step.color;
            }
            passes = if steps.len() > played { 0 } else { passes + 1 };
            if !steps[played..].iter().any(|step| step.is_late) {
                color = color.opponent();
            }
        }
        let lead = self.field.lead();
        self.field.restore(mark);
        Line { lead, steps }
    }

    fn watched(&self) -> Bits<N> {
        self.site.whole.extent()
            | (self.field.goban.near(&self.site.whole.neutral) - self.site.foreign)
    }

    fn turn(&mut self, color: Color, has_to_fill: bool) -> Option<Step> {
        let (watched, level) = (self.watched(), self.level);
        let step = |at, answers| Step { color, at, answers, is_late: false };
        if self.field.is_overdrawn() {
            self.solvers.clear();
        } else if self.dice.is_none() {
            self.cover_borders();
        }
        if let Some(weakness) = self.field.weakness(color, watched, level) {
            self.deepest = self.deepest.max(weakness.level);
            let moves = self.field.defences(color, &weakness).into_iter().map(|defence| defence.0);
            let most = if self.dice.is_some() { 1 } else { MOST_DEFENCES };
            let mending: Vec<_> = moves
                .filter(|&at| self.field.is_safe(at, color, watched, level))
                .take(most)
                .collect();
            let best = match mending[..] {
                [only] => Some(only),
                _ => mending
                    .into_iter()
                    .min_by_key(|&at| -self.gain(at, color) + self.unseen_cost(at, color)),
            };
            let late = |at| Step { is_late: true, ..step(at, Some(weakness.level)) };
            return best
                .map(|at| step(at, Some(weakness.level)))
                .or_else(|| self.field.first_aid(color, &weakness, level).map(late));
        }
        let mut fills = self.field.fills(color, self.site.whole.neutral, self.site.whole.weak);
        if let Some(dice) = &mut self.dice {
            fills.retain(|fill| fill.is_dame || self.field.closes(fill.at, color));
            let settled =
                fills.iter().take_while(|fill| self.field.closes_or_enters(fill.at)).count();
            (settled + 1..fills.len())
                .for_each(|last| fills.swap(last, settled + dice.below(last + 1 - settled)));
            return fills
                .into_iter()
                .find(|fill| self.field.is_safe(fill.at, color, watched, level))
                .map(|fill| step(fill.at, None));
        }
        if let best @ Some(_) = self.largest(color) {
            return best;
        }
        let mut least: Option<(i32, usize)> = None;
        for Fill { at, is_dame } in fills {
            if (is_dame || self.field.closes(at, color))
                && self.field.is_safe(at, color, watched, level)
            {
                match self.gain(at, color) {
                    0.. => return Some(step(at, None)),
                    gain => least = least.max(is_dame.then_some((gain, at))),
                }
            }
        }
        least.filter(|_| has_to_fill).map(|(_, at)| step(at, None))
    }

    /// The best first move of a part in which moving first is worth something.
    fn largest(&mut self, color: Color) -> Option<Step> {
        let (watched, mut best) = (self.watched(), None);
        for index in 0..self.solvers.len() {
            let solver = &mut self.solvers[index];
            if !solver.is_open(self.field) {
                continue;
            }
            let [ours, theirs] =
                [color, color.opponent()].map(|first| solver.solve(self.field, first));
            let Some(step) = ours.first.filter(|step| {
                step.color == color && color.sign() * (ours.value - theirs.value) > 0
            }) else {
                continue;
            };
            if !self.field.is_safe(step.at, color, watched, self.level) {
                continue;
            }
            let gain = self.gain(step.at, color);
            let worth = (ours.is_sente, gain << i32::from(theirs.is_sente));
            if gain > 0 && best.is_none_or(|(most, _)| worth > most) {
                best = Some((worth, step));
            }
        }
        best.map(|best| best.1)
    }

    /// What `color` gains by playing here instead of elsewhere.
    fn gain(&mut self, at: usize, color: Color) -> i32 {
        let touched = self.solvers.iter_mut().filter(|solver| solver.feels(at));
        let gains = touched.map(|solver| {
            let mut value = |field: &mut Field<N>| solver.solve(field, color.opponent()).value;
            color.sign() * (self.field.after(at, color, &mut value) - value(self.field))
        });
        // Parts that overlap see the same gain.
        let (most, least) =
            gains.fold((0, 0), |(most, least), gain| (gain.max(most), gain.min(least)));
        most + least
    }

    /// The point that a defence takes from a player's territory, if no part counts it.
    fn unseen_cost(&self, at: usize, color: Color) -> i32 {
        let is_unseen = !self.solvers.iter().any(|solver| solver.feels(at));
        POINT * i32::from(is_unseen && self.field.regions().territory[color].has(at))
    }

    /// Adds a part for each place where the borders are open, as they move.
    fn cover_borders(&mut self) {
        let covered: Vec<_> = self.solvers.iter().map(|solver| solver.part.neutral).collect();
        let parts: Vec<Part<N>> = self.field.borders(self.site.whole.neutral, &covered);
        self.solvers
            .extend(parts.into_iter().map(|part| Solver::new(self.field, part, self.level)));
    }

    /// Someone has to fill each neutral point in the end, if need be after a move inside his walls.
    fn completion(&mut self, first: Color) -> Option<Step> {
        let left = self.site.whole.neutral & self.field.dame();
        let (watched, level) = (self.watched(), self.level);
        let mut ways = Vec::new();
        for (at, color) in left.iter().take(3).flat_map(|at| [(at, first), (at, first.opponent())])
        {
            if let Some((guard, need)) = self.field.backfill(at, color, watched, level) {
                self.deepest = self.deepest.max(need);
                let touched = self.solvers.iter_mut().filter(|solver| solver.feels(at));
                let further = self.field.after(guard, color, |field| {
                    touched.map(|solver| solver.solve(field, color.opponent()).inside).max()
                });
                ways.push((
                    further,
                    Step { color, at: guard, answers: Some(need), is_late: false },
                ));
            }
        }
        ways.into_iter().min_by_key(|way| way.0).map(|way| way.1)
    }
}
