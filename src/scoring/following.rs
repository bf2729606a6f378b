//! Lets the recorded margin steer a count: the dead stones and the ending are chosen to give it.

use super::audit::Mismatch;
use super::followed::{Followed, SetApart};
use super::judgment::{DeadFrom, Judgment};
use crate::board::Point;
use crate::count::Count;
use crate::life::{Request, Scene};
use crate::record::{Basis, Terms};
use crate::rules::{Points, Rules};

/// A record that leaves more points than this unplaced is set apart.
const MOST_UNPLACED: Points = Points::whole(3);
/// The largest komi that is taken to have gone unrecorded.
const MOST_KOMI: Points = Points::whole(10);
/// The other sets of dead stones that are tried, and the least chance of one.
const MOST_RIVALS: usize = 4;
const FAINT: f32 = 0.001;

impl Judgment {
    /// `request` is the one that the study was made with.
    pub(super) fn follow(
        &mut self,
        recorded: Option<Points>,
        played: &Terms<'_>,
        scene: &Scene,
        request: Request<'_>,
    ) {
        let rules = &*played.rules;
        let mut followed =
            Followed { rules: rules.clone(), found_komi: None, set_apart: None, slip: None };
        let Some(recorded) = recorded else {
            self.followed = Some(Followed { set_apart: Some(SetApart::NoMargin), ..followed });
            return;
        };
        // The players counted, so whatever cycle the record stops in was played out.
        self.cycle.clear();
        let gap = |judgment: &Judgment| {
            recorded - Count::of(judgment.ending(rules), rules, played.komi).margin
        };
        let (is_open, fits) = (self.is_open(), gap(self).fraction() == 0);
        let komi = played.komi - gap(self);
        if !fits && !is_open && played.komi_basis == Basis::Assumed && komi.abs() <= MOST_KOMI {
            self.followed = Some(Followed { found_komi: Some(komi), ..followed });
            return;
        }
        if fits && !is_open {
            self.approach(
                &|judgment| (gap(judgment).hundredths() / 100) as i32,
                rules,
                scene,
                request,
            );
        }
        let left = gap(self);
        followed.set_apart = [
            (is_open, SetApart::Unfinished),
            (!fits, SetApart::Fraction),
            (left.abs() > MOST_UNPLACED, SetApart::Far),
        ]
        .into_iter()
        .find_map(|(applies, reason)| applies.then_some(reason));
        if followed.set_apart.is_some() && !is_open {
            followed.slip = Mismatch::between(self, played, recorded - left, recorded)
                .and_then(|found| Some(found.cause?.1));
        }
        let by_territory =
            self.shifts_worth((left.hundredths() / 100) as i32, rules).first().copied();
        self.leave_unplaced(self.lead() + by_territory.unwrap_or(0));
        self.leave_unexplained(gap(self));
        let (ending, is_finished) = (self.ending(rules), self.finished(rules).is_some());
        let gives_it_too =
            |shift| if is_finished { ending.worth(shift, rules) == 0 } else { shift == 0 };
        self.advised = Some(self.spread().within(gives_it_too));
        self.followed = Some(followed);
    }

    /// The changes of the lead by territory that come to so many points under these rules, the smallest first.
    fn shifts_worth(&self, points: i32, rules: &Rules) -> Vec<i32> {
        let mut shifts = vec![points, points - 1, points + 1];
        shifts.retain(|&shift| self.ending(rules).worth(shift, rules) == points);
        shifts.sort_by_key(|shift| shift.abs());
        shifts
    }

    /// Tries our other endings, and then other dead stones, until one leaves no `gap`.
    fn approach(
        &mut self,
        gap: &dyn Fn(&Judgment) -> i32,
        rules: &Rules,
        scene: &Scene,
        request: Request<'_>,
    ) {
        let start = self.clone();
        let is_ours = request.dead.is_none() && self.study.is_some();
        let rivals = if is_ours && gap(self) != 0 {
            self.rival_dead(gap(self), rules, request.alive)
        } else {
            Vec::new()
        };
        let other_view = self.study.as_ref().map(|_| Request { view: 1 - request.view, ..request });
        let others = rivals.iter().map(|dead| Request { dead: Some(dead), ..request });
        for (index, request) in [request].into_iter().chain(other_view).chain(others).enumerate() {
            if gap(self) == 0 {
                return;
            }
            let usual =
                if index == 0 { start.clone() } else { start.restudied(scene, None, request) };
            let can_shift = gap(&usual) != 0 && usual.finished(rules).is_some();
            let shifts =
                if can_shift { usual.shifts_worth(gap(&usual), rules) } else { Vec::new() };
            let aimed = shifts
                .into_iter()
                .map(|shift| start.restudied(scene, None, Request { shift, ..request }));
            // Stones change their fate only to give the margin, or to come much nearer to it.
            let least_gain = if usual.stood.dead == start.stood.dead { 1 } else { 3 };
            // Stones that the players forgot leave a board open, and they counted it all the same.
            let is_countable = |other: &Judgment| !other.is_open() || !other.is_always_finished();
            for mut other in [usual.clone()].into_iter().chain(aimed).filter(is_countable) {
                if other.stood.dead != start.stood.dead {
                    other.dead_from = DeadFrom::Result;
                }
                if gap(&other) == 0 || gap(&other).abs() + least_gain <= gap(self).abs() {
                    *self = other;
                }
                if gap(self) == 0 {
                    return;
                }
            }
        }
    }

    /// Other sets of dead stones that the players may have agreed on, and that would about close the gap.
    fn rival_dead(&self, gap: i32, rules: &Rules, alive: &[Point]) -> Vec<Vec<Point>> {
        let Some(study) = &self.study else { return Vec::new() };
        let mut swaps: Vec<(Vec<Point>, Vec<Point>)> = Vec::new();
        for fight in &study.fights {
            swaps.extend(fight.rivals(FAINT).map(|rival| (fight.chosen().clone(), rival.clone())));
        }
        for group in &study.contested {
            let both = [&group.stones[..], &group.intruders].concat();
            swaps.extend(
                [&group.stones[..], &group.intruders, &[]]
                    .map(|dead| (both.clone(), dead.to_vec())),
            );
        }
        let miss = |(revived, killed): &(Vec<Point>, Vec<Point>)| {
            (Points::whole(gap) - self.shift_by(revived, killed, rules)).abs()
        };
        // Players on a server may forget to mark a dead chain.
        if !self.is_always_finished() {
            let forgotten = self.dead_chains().map(|chain| (chain, Vec::new()));
            swaps.extend(forgotten.filter(|swap| miss(swap) == Points::ZERO));
        }
        swaps.retain(|swap| {
            miss(swap) < Points::whole(gap.abs())
                && !swap.1.iter().any(|stone| alive.contains(stone))
        });
        swaps.sort_by_cached_key(miss);
        let dead = |(revived, killed): &(Vec<Point>, Vec<Point>)| {
            let mut dead = self.stood_with(revived, killed).dead;
            dead.sort_unstable();
            dead.dedup();
            dead
        };
        swaps.iter().take(MOST_RIVALS).map(dead).collect()
    }
}
