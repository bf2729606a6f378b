//! Puts the moves of the plans in turn, and fills the neutral points that are left between them.

use super::field::{Field, Moment};
use super::lines::Plan;
use super::search::Step;
use super::weakness::PLAIN_LEVEL;
use crate::analysis::bits::Bits;
use crate::go::Color;

const FILLING_BUDGET: i32 = 100_000;

/// A player and his point, or his pass.
pub(in crate::analysis) type Turn = (Color, Option<usize>);

/// The places of those plans that take a threat for an empty one.
pub(super) fn left_weak<const N: usize>(plans: &[(&Plan, Bits<N>)]) -> Bits<N> {
    let bold = plans.iter().filter(|plan| plan.0.leaves_weakness);
    bold.fold(Bits::EMPTY, |all, plan| all | plan.1)
}

struct Order<'f, const N: usize> {
    field: &'f mut Field<N>,
    /// What is left of each plan, with the points of its place. The one last played comes first.
    plans: Vec<(Vec<Step>, Bits<N>)>,
    /// The stones that the plans leave weak.
    trusted: Bits<N>,
    /// Whether a neutral point is worth a point.
    by_area: bool,
}

impl<const N: usize> Field<N> {
    /// Leaves the finished board on the field.
    pub(super) fn finish(
        &mut self,
        moment: &Moment,
        plans: &[(&Plan, Bits<N>)],
        by_area: bool,
    ) -> Vec<Turn> {
        // Filling has a budget of its own, so that it works however much has been read.
        let unspent = std::mem::replace(&mut self.budget, FILLING_BUDGET);
        let in_good_time = |&(plan, extent): &(&Plan, Bits<N>)| {
            let mut steps = plan.steps.clone();
            let is_possible = |step: &Step| step.is_late && self.is_sound(step.at, step.color);
            let early = Vec::from_iter(steps.extract_if(.., |step| is_possible(step)));
            ([early, steps].concat(), extent)
        };
        let trusted = left_weak(plans);
        let plans = plans.iter().map(in_good_time).collect();
        let mut order = Order { field: self, plans, trusted, by_area };
        let (mut turns, mut passes, mut color) = (Vec::new(), 0, moment.to_play);
        let mut ko = moment.ko.map(|ko| ko.0);
        while passes < 4 && turns.len() < 2 * order.field.goban.size.area() {
            order.field.goban.ko = ko.take().map(|at| (at, color));
            let choice = order.turn(color, passes >= 2);
            order.field.goban.ko = None;
            if let Some(at) = choice {
                ko = order.field.play(at, color);
                // Two passes would have ended the game, and changed nothing.
                if passes >= 2 && !order.was_banned(&turns, moment, at) {
                    turns.truncate(turns.len() - 2);
                }
            }
            passes = if choice.is_some() { 0 } else { passes + 1 };
            turns.push((color, choice));
            color = color.opponent();
        }
        self.budget = unspent;
        while turns.pop_if(|turn| turn.1.is_none()).is_some() {}
        turns
    }
}

impl<const N: usize> Order<'_, N> {
    /// Whether a ko may have kept a player from this point before the passes.
    fn was_banned(&self, turns: &[Turn], moment: &Moment, at: usize) -> bool {
        let goban = &self.field.goban;
        let last = turns.iter().rev().find_map(|turn| turn.1);
        last.map_or(moment.ko.is_some_and(|ko| ko.0 == at), |last| goban.color(last).is_none())
    }

    fn turn(&mut self, color: Color, is_stuck: bool) -> Option<usize> {
        self.plans.retain(|plan| !plan.0.is_empty());
        let busy = self.plans.iter().fold(Bits::EMPTY, |all, plan| all | plan.1);
        let quiet = self.field.living(color)
            - self.field.goban.whole_chains((busy | self.trusted) & self.field.goban.occupied());
        if let found @ Some(_) =
            (self.answer(color)).or_else(|| self.mend(color, quiet)).or_else(|| self.planned(color))
        {
            return found;
        }
        let dame = self.field.dame() - busy;
        let (spare, risky) = (dame - self.trusted, dame & self.trusted);
        if let found @ Some(_) = self.fill(color, spare, quiet, PLAIN_LEVEL) {
            return found;
        }
        if !self.by_area {
            return self.backfill(color, spare, quiet).filter(|_| is_stuck);
        }
        // Under area rules nobody passes while a point can be gained, and a last defence is free.
        let own = self.field.living(color);
        (self.fill(color, risky, quiet, 0))
            .or_else(|| self.ahead_of_time(color, quiet))
            .or_else(|| self.backfill(color, dame, quiet))
            .or_else(|| {
                self.fill(
                    color,
                    self.field.neutral() & self.field.goban.near(&own),
                    quiet,
                    PLAIN_LEVEL,
                )
            })
            .or_else(|| self.fill(color, self.field.dame(), quiet, 0))
            .or_else(|| self.mend(color, own).filter(|_| self.plans.is_empty()))
    }

    fn mend(&mut self, color: Color, among: Bits<N>) -> Option<usize> {
        let weakness = self.field.weakness(color, among, PLAIN_LEVEL)?;
        let moves = self.field.defences(color, &weakness).into_iter().map(|defence| defence.0);
        moves
            .into_iter()
            .find(|&at| self.field.is_safe(at, color, among, PLAIN_LEVEL))
            .or_else(|| self.field.urgent_repair(color, &weakness, PLAIN_LEVEL))
    }

    fn fill(
        &mut self,
        color: Color,
        points: Bits<N>,
        among: Bits<N>,
        level: usize,
    ) -> Option<usize> {
        let touched =
            |field: &Field<N>, at| among & field.goban.near(&field.goban.near(&Bits::single(at)));
        points.iter().find(|&at| self.field.is_safe(at, color, touched(self.field, at), level))
    }

    fn backfill(&mut self, color: Color, points: Bits<N>, among: Bits<N>) -> Option<usize> {
        points
            .iter()
            .find_map(|at| self.field.backfill(at, color, among, PLAIN_LEVEL))
            .map(|found| found.0)
    }

    /// The planned answer to the last move.
    fn answer(&mut self, color: Color) -> Option<usize> {
        let next = self.plans.first()?.0.first()?;
        (next.color == color && next.answers.is_some()).then(|| self.planned(color))?
    }

    /// The next move of a plan that is waiting for `color`.
    fn planned(&mut self, color: Color) -> Option<usize> {
        loop {
            let ko = self.field.goban.ko;
            let is_next = |step: &Step| step.color == color && ko != Some((step.at, color));
            let waiting = self.plans.iter().position(|plan| plan.0.first().is_some_and(is_next))?;
            self.plans[..=waiting].rotate_right(1);
            let at = self.plans[0].0.remove(0).at;
            if self.field.goban.is_legal(at, color) {
                return Some(at);
            }
        }
    }

    /// A move that a plan has in store: one of the player's own, or else a neutral point of the opponent's.
    fn ahead_of_time(&mut self, color: Color, among: Bits<N>) -> Option<usize> {
        let dame = self.field.dame();
        [color, color.opponent()].into_iter().find_map(|whose| {
            self.plans.iter_mut().find_map(|(steps, extent)| {
                let is_free = |step: &Step| {
                    step.color == whose
                        && (whose == color || dame.has(step.at))
                        && self.field.is_safe(step.at, color, among | *extent, PLAIN_LEVEL)
                };
                let index = steps.iter().position(is_free)?;
                Some(steps.remove(index).at)
            })
        })
    }
}
