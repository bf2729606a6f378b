//! How sure a count is, and what is at stake where it is not.

use serde::Serialize;

use super::{DeadFrom, Judgment};
use crate::board::{Color, Point};
use crate::count::{Count, Ending, Verdict};
use crate::life::{Contested, Study};
use crate::rules::{BentFour, Points, Rules};

/// A count is settled from this chance of being exact. `docs/scoring.md` has the measured rates.
const TRUSTED: f32 = 0.86;
/// Other answers are named from this chance on; failing any, from the next.
const WORTH_NAMING: [f32; 2] = [0.1, 0.02];

/// How far a count can be trusted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Confidence {
    /// No group, ko or defensive move is in question.
    Settled,
    /// Something is at stake that could change the margin.
    Doubtful,
    /// The board is still open, and the count is an estimate.
    Unfinished,
}

/// What a doubt is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum DoubtKind {
    /// Whether some stones live.
    Group,
    /// Bent four in the corner, with a ko threat that cannot be removed.
    BentFour,
    /// Who wins the last ko.
    Ko,
    /// A move that may still be needed.
    Endgame,
    /// No one place: the players may have ended otherwise.
    Borders,
    /// A group that lives or dies by who plays first.
    Unsettled,
    /// A gap in a wall.
    Gap,
    /// The game stops in a long cycle, such as a triple ko.
    Cycle,
}

/// Something that could change a margin.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Doubt {
    /// What it is about.
    pub kind: DoubtKind,
    /// The stones at stake, or a point of the place.
    pub points: Vec<Point>,
    /// The most that the margin could fall and rise by it.
    pub shift: (Points, Points),
}

impl Doubt {
    fn spanning(
        kind: DoubtKind,
        points: Vec<Point>,
        shifts: impl Iterator<Item = Points>,
    ) -> Option<Doubt> {
        let none = (Points::ZERO, Points::ZERO);
        let shift = shifts.fold(none, |(low, high), shift| (low.min(shift), high.max(shift)));
        (shift != none).then_some(Doubt { kind, points, shift })
    }

    /// The lowest and the highest margin that the doubts allow.
    pub(crate) fn range(doubts: &[Doubt], margin: Points) -> (Points, Points) {
        doubts.iter().fold((margin, margin), |(low, high), doubt| {
            (low + doubt.shift.0, high + doubt.shift.1)
        })
    }
}

impl Judgment {
    /// There are doubts exactly when the confidence is doubtful.
    pub fn confidence(&self, rules: &Rules) -> (Confidence, Vec<Doubt>) {
        let shift = (!self.unlisted.is_empty()).then(|| self.shift_by(&[], &self.unlisted, rules));
        let mut doubts = Vec::from_iter(Doubt::spanning(
            DoubtKind::Group,
            self.unlisted.clone(),
            shift.into_iter(),
        ));
        let verdict = |doubts: Vec<Doubt>| {
            (if doubts.is_empty() { Confidence::Settled } else { Confidence::Doubtful }, doubts)
        };
        let one = Points::whole(1);
        if !self.cycle.is_empty() {
            doubts.push(Doubt {
                kind: DoubtKind::Cycle,
                points: self.cycle.clone(),
                shift: (-one, one),
            });
        }
        let Some(study) = &self.study else { return verdict(doubts) };
        let is_finished = self.finished(rules).is_some();
        // Marks say that the players were done, however the board looks.
        if study.is_open && self.dead_from != DeadFrom::Marks {
            return (Confidence::Unfinished, Vec::new());
        }
        doubts.extend(self.bent_four(study, rules));
        doubts.extend(
            study
                .contested
                .iter()
                .filter(|_| rules.remove_dead)
                .filter_map(|group| self.either_way(group, rules)),
        );
        if !is_finished && self.dead_from == DeadFrom::Analysis {
            doubts.extend(self.gaps(study, rules));
        }
        let is_ours = is_finished || (self.dead_from == DeadFrom::Analysis && rules.remove_dead);
        if is_ours && study.trust < TRUSTED {
            let named = WORTH_NAMING
                .into_iter()
                .map(|least| self.close_calls(study, rules, least, is_finished))
                .find(|named| !named.is_empty());
            // With nothing to finish and no group in question, only the players can have erred.
            let borders = is_finished.then(|| Doubt {
                kind: DoubtKind::Borders,
                points: Vec::new(),
                shift: (-one, one),
            });
            doubts.extend(named.unwrap_or_else(|| Vec::from_iter(borders)));
        }
        verdict(doubts)
    }

    /// What the margin would gain if the stones in `revived` lived and those in `killed` died.
    pub(super) fn shift_by(&self, revived: &[Point], killed: &[Point], rules: &Rules) -> Points {
        let others = self.stood.dead.iter().filter(|stone| !revived.contains(stone));
        let changed =
            Ending { dead: others.chain(killed).copied().collect(), ..self.stood.clone() };
        Count::of(&changed, rules, Points::ZERO).margin
            - Count::of(&self.stood, rules, Points::ZERO).margin
    }

    /// Where reading overturns the look of a group, the players may have gone by the look.
    fn either_way(&self, group: &Contested, rules: &Rules) -> Option<Doubt> {
        let Contested { is_unsettled, stones, intruders } = group;
        let both = [&stones[..], intruders].concat();
        let shifts = [&stones[..], intruders, &[]].map(|dead| self.shift_by(&both, dead, rules));
        let kind = if *is_unsettled { DoubtKind::Unsettled } else { DoubtKind::Group };
        Doubt::spanning(kind, stones.clone(), shifts.into_iter())
    }

    /// A count without finishing moves gives nothing for territory that is not quite closed.
    fn gaps(&self, study: &Study, rules: &Rules) -> Option<Doubt> {
        let margin = |ending: &Ending| Count::of(ending, rules, Points::ZERO).margin;
        let closing = |color: Color| {
            let own = study.gaps.iter().filter(|gap| gap.0 == color);
            let moves: Vec<_> = own.map(|&(color, point)| (color, Some(point))).collect();
            (!moves.is_empty()).then(|| {
                margin(&self.stood.continued(&moves, self.stood.dead.clone())) - margin(&self.stood)
            })
        };
        let points = study.gaps.iter().map(|gap| gap.1).collect();
        Doubt::spanning(DoubtKind::Gap, points, Color::BOTH.into_iter().filter_map(closing))
    }

    fn close_calls(
        &self,
        study: &Study,
        rules: &Rules,
        least: f32,
        is_finished: bool,
    ) -> Vec<Doubt> {
        let fights = study.fights.iter().filter_map(|fight| {
            let chosen = fight.chosen();
            let differs = |rival: &Vec<Point>| -> Vec<Point> {
                chosen
                    .iter()
                    .chain(rival)
                    .copied()
                    .filter(|stone| chosen.contains(stone) != rival.contains(stone))
                    .collect()
            };
            let mut stones: Vec<Point> = fight.rivals(least).flat_map(differs).collect();
            stones.sort_unstable();
            stones.dedup();
            Doubt::spanning(
                DoubtKind::Group,
                stones,
                fight.rivals(least).map(|rival| self.shift_by(chosen, rival, rules)),
            )
        });
        let sites = study.sites.iter().filter(|_| is_finished).filter_map(|site| {
            let shifts =
                site.gain.rivals(least).map(|gain| Points::whole(gain - site.gain.chosen()));
            Doubt::spanning(
                if site.is_ko { DoubtKind::Ko } else { DoubtKind::Endgame },
                vec![site.point],
                shifts,
            )
        });
        fights.chain(sites).collect()
    }

    /// Where bent four must be played out, a seki elsewhere is a ko threat that cannot be removed.
    fn bent_four(&self, study: &Study, rules: &Rules) -> Option<Doubt> {
        if study.bent_four.is_empty() || rules.bent_four == BentFour::Dead {
            return None;
        }
        let survey = Count::of(&self.stood, rules, Points::ZERO).survey;
        let has_threat = survey.map.count(|verdict| matches!(verdict, Verdict::SekiStone(_))) > 0;
        let shift = has_threat.then(|| self.shift_by(&study.bent_four, &[], rules));
        Doubt::spanning(DoubtKind::BentFour, study.bent_four.clone(), shift.into_iter())
    }
}
