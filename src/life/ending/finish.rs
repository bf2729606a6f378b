//! Plays the whole ending in turn: the plans for the sites, and the neutral points that are left.
//! Every threat on the way is answered, but for those that a plan has judged to be empty.

use super::field::{Field, Moment};
use super::plans::Decision;
use super::solver::Step;
use super::weakness::PLAIN_LEVEL;
use crate::board::Color;
use crate::life::bits::Bits;

const FILLING_BUDGET: i32 = 100_000;

/// A player and his point, or his pass.
pub(in crate::life) type Turn = (Color, Option<usize>);

/// What an earlier try at the ending has shown.
#[derive(Clone, Default)]
pub(super) struct Lessons {
    /// Connections that come before all else.
    pub links: Vec<(Color, usize)>,
    /// Moves that will be forced in the end, and so are not put off for a neutral point.
    pub debts: Vec<(Color, usize)>,
    /// Whether they come before the plans too.
    pub pays_at_once: bool,
}

struct Ending<'f, const N: usize> {
    field: &'f mut Field<N>,
    lessons: &'f Lessons,
    /// What is left of each plan, with the points of its site. The one last played comes first.
    plans: Vec<(Vec<Step>, Bits<N>)>,
    /// The stones that the plans leave weak.
    trusted: Bits<N>,
    /// Whether a neutral point is worth a point.
    by_area: bool,
}

impl<const N: usize> Field<N> {
    pub(super) fn finish(
        &mut self,
        moment: &Moment,
        decisions: &[&Decision<N>],
        lessons: &Lessons,
        by_area: bool,
    ) -> Vec<Turn> {
        // Filling has a budget of its own, so that it works however much has been read.
        let unspent = std::mem::replace(&mut self.budget, FILLING_BUDGET);
        let in_good_time = |decision: &&Decision<N>| {
            let mut steps = decision.choice.chosen().steps.clone();
            let is_possible = |step: &Step| step.is_late && self.is_sound(step.at, step.color);
            let early: Vec<_> = steps.extract_if(.., |step| is_possible(step)).collect();
            ([early, steps].concat(), decision.extent)
        };
        let plans = decisions.iter().map(in_good_time).collect();
        let bold = decisions.iter().filter(|decision| decision.choice.chosen().leaves_weakness);
        let trusted = bold.fold(Bits::EMPTY, |all, decision| all | decision.extent);
        let mut ending = Ending { field: self, lessons, plans, trusted, by_area };
        let (mut turns, mut passes, mut color) = (Vec::new(), 0, moment.to_play);
        let mut ko = moment.ko.map(|ko| ko.0);
        while passes < 4 && turns.len() < 2 * ending.field.goban.size.area() {
            ending.field.goban.ko = ko.take().map(|at| (at, color));
            let choice = ending.turn(color, passes >= 2);
            ending.field.goban.ko = None;
            if let Some(at) = choice {
                ko = ending.field.play(at, color);
                // Two passes would have ended the game, and changed nothing.
                if passes >= 2 && !ending.was_banned(&turns, moment, at) {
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

impl<const N: usize> Ending<'_, N> {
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
        let Lessons { links, debts, pays_at_once } = self.lessons;
        if let found @ Some(_) = (self.owed(color, links))
            .or_else(|| self.answer(color))
            .or_else(|| self.mend(color, quiet))
            .or_else(|| self.owed(color, debts).filter(|_| *pays_at_once))
            .or_else(|| self.planned(color))
            .or_else(|| self.owed(color, debts))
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
            .or_else(|| self.fill(color, self.field.dame(), quiet, 0))
            .or_else(|| self.mend(color, own).filter(|_| self.plans.is_empty()))
    }

    fn owed(&self, color: Color, moves: &[(Color, usize)]) -> Option<usize> {
        let (goban, own) = (&self.field.goban, moves.iter().filter(|owed| owed.0 == color));
        own.map(|owed| owed.1)
            .find(|&at| goban.is_legal(at, color) && !goban.is_self_atari(at, color))
    }

    fn mend(&mut self, color: Color, among: Bits<N>) -> Option<usize> {
        let weakness = self.field.weakness(color, among, PLAIN_LEVEL)?;
        let moves = self.field.defences(color, &weakness).into_iter().map(|defence| defence.0);
        moves
            .into_iter()
            .find(|&at| self.field.is_safe(at, color, among, PLAIN_LEVEL))
            .or_else(|| self.field.first_aid(color, &weakness, PLAIN_LEVEL))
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
