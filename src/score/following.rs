//! Lets the recorded margin steer a count: the dead stones and the ending are chosen to give it.

use super::audit::Cause;
use super::count::{Count, Ending, Survey, Verdict};
use super::followed::{Followed, SetApart};
use super::judgment::{DeadFrom, Judgment, MissingKomi, lead_in};
use crate::analysis::{Request, Scene};
use crate::go::{Counting, JAPANESE, Point, Points, Rules};
use crate::record::{Basis, Terms};

/// A record that leaves more points than this unplaced is set apart.
const MOST_UNPLACED: Points = Points::whole(3);
/// The other sets of dead stones that are tried, and the least chance of one.
const MOST_RIVALS: usize = 4;
const FAINT: f32 = 0.001;

/// Whether the margins under these rule sets follow from a recorded one by territory, given only the
/// stones played, the sekis, and who fills the last neutral point.
pub(super) fn goes_by_parity(recorded: Points, played: &Terms<'_>, sets: &[&Rules]) -> bool {
    let is_plain = |rules: &&Rules| {
        rules.counting != Counting::Lifted
            && rules.remove_dead
            && !rules.group_tax
            && !rules.corner_bonus
    };
    (recorded + played.komi).fraction() == 0
        && !played.rules.values_every_move()
        && sets.iter().all(is_plain)
}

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
            Followed { rules: rules.clone(), set_apart: None, slip: None, is_by_parity: false };
        let Some(recorded) = recorded else {
            self.followed = Some(Followed { set_apart: Some(SetApart::NoMargin), ..followed });
            return;
        };
        // The players counted, so whatever cycle the record stops in was played out.
        self.cycle.clear();
        let gap_with = |judgment: &Judgment, komi| {
            recorded - Count::of(judgment.ending(rules), rules, komi).margin
        };
        let (is_open, fits) = (self.is_open(), gap_with(self, played.komi).fraction() == 0);
        if !fits
            && played.komi_basis == Basis::Assumed
            && let Some(komi) = self.implied_komi(recorded, played)
        {
            (self.missing_komi, self.followed) = (Some(MissingKomi::Implied(komi)), Some(followed));
            return;
        }
        let played = &self.complete(played.clone());
        let gap = |judgment: &Judgment| gap_with(judgment, played.komi);
        if fits && !is_open {
            let suffices = |judgment: &Judgment| {
                request.is_hasty && gap(judgment).abs() <= MOST_UNPLACED && judgment.is_filled()
            };
            let careful = Request { is_hasty: false, ..request };
            if request.is_hasty && self.study.is_some() && !suffices(self) {
                *self = self.restudied(scene, None, careful);
            }
            followed.is_by_parity = suffices(self);
            if !followed.is_by_parity {
                let points = |judgment: &Judgment| (gap(judgment).hundredths() / 100) as i32;
                self.approach(&points, rules, scene, careful);
            }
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
            followed.slip = Cause::all(self, played, recorded - left, recorded)
                .into_iter()
                .next()
                .map(|cause| cause.words);
        }
        let by_territory =
            self.shifts_worth((left.hundredths() / 100) as i32, rules).first().copied();
        self.leave_unplaced(self.lead() + by_territory.unwrap_or(0));
        if !rules.values_every_move() && self.is_filled() {
            // The ending for area may be a move or two off the other, and has to give the margin too.
            let lead = self.lead();
            self.sequels[1]
                .iter_mut()
                .for_each(|(_, ending)| ending.unplaced += lead - lead_in(ending));
        }
        self.leave_unexplained(gap(self));
        let (ending, is_finished) = (self.ending(rules), self.finished(rules).is_some());
        let gives_it_too =
            |shift| if is_finished { ending.worth(shift, rules) == 0 } else { shift == 0 };
        self.advised = Some(self.spread().within(gives_it_too));
        self.followed = Some(followed);
    }

    /// Whether the game was finished with no seki, and for area with no pass and no neutral point left.
    fn is_filled(&self) -> bool {
        let has = |ending: &Ending, wanted: fn(&Verdict) -> bool| {
            Survey::of(&ending.position, &ending.dead, &[]).map.count(wanted) > 0
        };
        self.is_always_finished()
            && !has(self.ending(&JAPANESE), |verdict| matches!(verdict, Verdict::SekiStone(_)))
            && self.sequels[1].iter().all(|(moves, ending)| {
                moves.iter().all(|played| played.1.is_some())
                    && !has(ending, |verdict| *verdict == Verdict::Neutral)
            })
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
        let others = rivals.iter().map(|dead| Request { dead: Some(dead), ..request });
        for (index, request) in [request].into_iter().chain(others).enumerate() {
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
