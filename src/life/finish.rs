//! Plays the moves that a record leaves out, in turn: the plans for the sites, then the neutral
//! points that are left.

use super::bits::Bits;
use super::endgame::{Decision, Moment};
use super::field::Field;
use crate::board::Color;

const FILLING_BUDGET: i32 = 50_000;

/// A player and his point, or his pass.
pub(super) type Turn = (Color, Option<usize>);

impl<const N: usize> Field<N> {
    pub fn finish(
        &mut self,
        moment: &Moment,
        seals: &[(Color, usize)],
        decisions: &[Decision],
    ) -> Vec<Turn> {
        let plans = decisions.iter().map(|decision| &decision.choice.chosen().moves[..]);
        let mut lines: Vec<&[(Color, usize)]> = seals.chunks(1).chain(plans).collect();
        let mut color = moment.to_play;
        self.goban.ko = moment.ko;
        // Filling has a budget of its own, so that it works however much has been read.
        let unspent = std::mem::replace(&mut self.budget, FILLING_BUDGET);
        let (mut turns, mut passes) = (Vec::new(), 0);
        let most_turns = 2 * self.goban.size.area();
        while passes < 2 && turns.len() < most_turns {
            let choice = self.planned(color, &mut lines).or_else(|| self.spare(color, &lines));
            match choice {
                Some(at) => self.play(at, color),
                None => self.goban.ko = None,
            }
            passes = if choice.is_some() || lines.iter().any(|line| !line.is_empty()) {
                0
            } else {
                passes + 1
            };
            turns.push((color, choice));
            color = color.opponent();
        }
        self.budget = unspent;
        while turns.pop_if(|turn| turn.1.is_none()).is_some() {}
        turns
    }

    /// The next move of a line that is waiting for `color`. That line moves to the front, so that
    /// the opponent's answer comes next.
    fn planned(&mut self, color: Color, lines: &mut Vec<&[(Color, usize)]>) -> Option<usize> {
        loop {
            let waiting =
                lines.iter().position(|line| line.first().is_some_and(|next| next.0 == color))?;
            let at = lines[waiting][0].1;
            if self.goban.ko == Some((at, color)) {
                return None;
            }
            let line = lines.remove(waiting);
            lines.insert(0, &line[1..]);
            if self.goban.is_legal(at, color) {
                return Some(at);
            }
        }
    }

    /// A neutral point that no plan needs.
    fn spare(&mut self, color: Color, lines: &[&[(Color, usize)]]) -> Option<usize> {
        let reserved: Bits<N> =
            lines.iter().flat_map(|line| line.iter().map(|turn| turn.1)).collect();
        let regions = self.regions();
        let open =
            (regions.neutral & self.goban.empty & self.goban.near(&self.living(color))) - reserved;
        // Loose points go first: filling their neighbours would make territory of them.
        let order = (open & regions.loose).iter().chain((open - regions.loose).iter());
        order.into_iter().find(|&at| self.can_fill(at, color, 0))
    }
}
