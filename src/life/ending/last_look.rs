//! Looks at a finished board, and plays the ending again where the players would have done better.

use super::field::{Field, Mark, Moment};
use super::finish::{Lessons, Turn};
use super::plans::Decision;
use crate::board::{ByColor, Color};
use crate::life::bits::Bits;
use crate::life::territory::{self, Side};

/// A game finished for territory, from which the ending for area is worked out.
pub(in crate::life) struct Closed<'d, const N: usize> {
    pub turns: Vec<Turn>,
    /// Stones that were taken for dead inside a group that cannot capture them: both are in seki.
    pub revived: Bits<N>,
    start: Mark<N>,
    plans: Vec<&'d Decision<N>>,
    lessons: Lessons,
    /// Black's lead by area, if both players make as many moves.
    even_lead: i32,
}

impl<const N: usize> Field<N> {
    /// Leaves the finished board on the field.
    pub(in crate::life) fn finish_for_territory<'d>(
        &mut self,
        moment: &Moment,
        decisions: &'d [Decision<N>],
    ) -> Closed<'d, N> {
        let (start, dame) = (self.mark(), self.dame());
        let stones = ByColor::from_fn(|color| self.goban.stones[color].len() as i32).lead();
        let (mut plans, mut lessons) = (Vec::from_iter(decisions), Lessons::default());
        let mut turns = self.finish(moment, &plans, &lessons, false);
        let lone = territory::lone_sekis(&self.goban, self.dead);
        if let Some((group, link)) =
            lone.iter().find_map(|&group| Some((group.1, self.link(group, &turns)?)))
        {
            // The plans there have given the group up.
            let others = Vec::from_iter(decisions.iter().filter(|plan| !plan.extent.has(link.1)));
            let linked = Lessons { links: vec![link], ..Lessons::default() };
            self.restore(start);
            let again = self.finish(moment, &others, &linked, false);
            if territory::lone_sekis(&self.goban, self.dead)
                .iter()
                .any(|still| still.1.meets(&group))
            {
                self.restore(start);
                turns = self.finish(moment, &plans, &lessons, false);
            } else {
                (plans, lessons, turns) = (others, linked, again);
            }
        }
        let revived = lone.iter().fold(Bits::EMPTY, |all, group| {
            all | territory::partners(&self.goban, self.dead, group.1)
        });
        let regions = self.regions();
        let to_fill = ByColor::from_fn(|color| Side::of(&self.goban, &regions, color).to_fill);
        let inside =
            turns.iter().filter_map(|&(color, at)| Some((color, at.filter(|&at| !dame.has(at))?)));
        let false_eyes = Color::BOTH.into_iter().flat_map(|color| {
            (to_fill[color] & self.goban.empty).iter().map(move |at| (color, at))
        });
        lessons.debts = inside.chain(false_eyes).collect();
        let even_lead =
            self.lead() + stones - ByColor::from_fn(|color| to_fill[color].len() as i32).lead();
        Closed { turns, revived, start, plans, lessons, even_lead }
    }

    /// The finishing move of the opponent's that cut a group off from its friends.
    fn link(&self, (color, group): (Color, Bits<N>), turns: &[Turn]) -> Option<(Color, usize)> {
        let (own, goban) = (self.living(color), &self.goban);
        let between = goban.near(&(own & group)) & goban.near(&(own - group));
        let cuts = turns.iter().filter(|turn| turn.0 != color).filter_map(|turn| turn.1);
        cuts.into_iter().find(|&at| between.has(at)).map(|at| (color, at))
    }

    /// A player who saves his forced moves for the end would gain a neutral point for each, but the
    /// opponent can force them first. So of three orders, the one is taken that leaves least to gain.
    pub(in crate::life) fn finish_for_area(
        &mut self,
        moment: &Moment,
        closed: &Closed<'_, N>,
    ) -> (Vec<Turn>, Bits<N>) {
        let free = Lessons { debts: Vec::new(), ..closed.lessons.clone() };
        let at_once = Lessons { pays_at_once: true, ..closed.lessons.clone() };
        let mut best = (i32::MAX, Vec::new(), Bits::EMPTY);
        for lessons in [&free, &closed.lessons, &at_once] {
            self.restore(closed.start);
            let turns = self.finish(moment, &closed.plans, lessons, true);
            let regions = self.regions();
            let area = ByColor::from_fn(|color| {
                (regions.living[color] | regions.territory[color]).len() as i32
            });
            // The first player may have one move more.
            let surplus = (area.lead() - closed.even_lead) * moment.to_play.sign();
            let error = (-surplus).max(surplus - 1);
            if error < best.0 {
                best = (error, turns, self.dead);
            }
            if error <= 0 || closed.lessons.debts.is_empty() {
                break;
            }
        }
        (best.1, best.2)
    }
}
