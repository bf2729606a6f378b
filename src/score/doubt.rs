//! How sure a count is, and what is at stake where it is not.

use serde::Serialize;

use super::count::{Count, Ending, Item, Verdict};
use super::followed::{Followed, SetApart};
use super::judgment::{DeadFrom, Judgment, MissingKomi, lead_in};
use super::missing_komi::MOST_KOMI;
use super::spread::Spread;
use crate::analysis::{Contested, Study};
use crate::go::{BentFour, Color, Point, Points, Rules, Size};
use crate::record::Terms;

/// A count is settled from this chance of being exact, in hundredths. `docs/scoring.md` has the measured rates.
const TRUSTED: u8 = 87;
/// The most that a count gets if reading has shown something to be at stake.
const AT_STAKE: f32 = 0.8;
/// Another margin is within the range from this share of the chance of a miss on.
const WORTH_NAMING: f32 = 0.08;

/// An outcome of a fight with less chance is not counted out.
const FAINT: f32 = 0.01;

/// How far a count can be trusted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Confidence {
    /// The margin is exact with a chance of 87% or more.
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
    /// The result has half a point, and no komi is recorded.
    Komi,
    /// Points that the recorded margin has and the board does not show.
    Unplaced,
    /// The recorded margin, which was followed but does not fit the board.
    Record,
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

    /// As in `the ko at C3`.
    pub(crate) fn name(&self, size: Size) -> String {
        let what = match self.kind {
            DoubtKind::Komi => return "the komi, which is not recorded".to_owned(),
            DoubtKind::Unplaced => return "points that the board does not show".to_owned(),
            DoubtKind::Record => return "the recorded result".to_owned(),
            DoubtKind::Group => "the group",
            DoubtKind::BentFour => "bent four",
            DoubtKind::Unsettled => "the unsettled group",
            DoubtKind::Gap => "the gap",
            DoubtKind::Cycle => "the long cycle",
            DoubtKind::Ko => "the ko",
            DoubtKind::Endgame | DoubtKind::Borders => "the endgame",
        };
        let at = |&point| format!("{what} at {}", size.vertex(point));
        self.points.first().map_or("the last defensive moves".to_owned(), at)
    }

    /// The lowest and the highest margin that the doubts allow.
    pub(crate) fn range(doubts: &[Doubt], margin: Points) -> (Points, Points) {
        doubts.iter().fold((margin, margin), |(low, high), doubt| {
            (low + doubt.shift.0, high + doubt.shift.1)
        })
    }
}

pub(crate) struct Assurance {
    pub confidence: Confidence,
    /// That the margin is exact, in hundredths.
    pub chance: u8,
    /// The chance that it is out by four points or more, for no reason among the doubts.
    pub danger: f32,
    /// There are some exactly when the confidence is doubtful.
    pub doubts: Vec<Doubt>,
}

impl Assurance {
    fn doubted(mut self, doubt: Doubt) -> Assurance {
        if self.confidence == Confidence::Unfinished {
            return self;
        }
        let most = if doubt.kind == DoubtKind::Unplaced { (100.0 * AT_STAKE) as u8 } else { 50 };
        self.doubts.insert(0, doubt);
        Assurance { confidence: Confidence::Doubtful, chance: self.chance.min(most), ..self }
    }
}

impl Judgment {
    /// Adds to the `board`'s own doubts those that the record raises.
    pub fn assurance_on(&self, terms: &Terms<'_>, board: Assurance) -> Assurance {
        let missing_komi = self.missing_komi_in(terms);
        let assurance = match &self.followed {
            Some(followed) => self.assurance_after(followed, &terms.rules, board),
            None => board,
        };
        let one = Points::whole(1);
        let shift = match missing_komi {
            None => return assurance,
            Some(MissingKomi::Implied(_)) => (-one, one),
            // In a record with its colours swapped, it is Black who got the komi.
            Some(MissingKomi::Usual(komi)) => (komi - MOST_KOMI, komi + MOST_KOMI),
        };
        assurance.doubted(Doubt { kind: DoubtKind::Komi, points: Vec::new(), shift })
    }

    /// How sure a count under these rules is once the record has had its say. `own` goes by the board.
    fn assurance_after(&self, followed: &Followed, rules: &Rules, own: Assurance) -> Assurance {
        let unplaced = Count::of(self.ending(rules), rules, Points::ZERO).lead_in(Item::Unplaced);
        let one = Points::whole(1);
        match followed.set_apart {
            Some(SetApart::NoMargin | SetApart::Unfinished) => own,
            Some(_) => {
                let shift = ((-unplaced).min(Points::ZERO), (-unplaced).max(Points::ZERO));
                own.doubted(Doubt { kind: DoubtKind::Record, points: Vec::new(), shift })
            }
            // A margin that has given the komi says nothing more about the board.
            None if self.missing_komi.is_some() => own,
            None if rules.counts_like(&followed.rules) => Assurance {
                confidence: Confidence::Settled,
                chance: 100,
                danger: 0.0,
                doubts: Vec::new(),
            },
            None => {
                // A point that we cannot find may be one that these rules count otherwise.
                let is_lost = !followed.is_by_parity
                    && (self.stood.unplaced != 0 || unplaced != Points::ZERO);
                let lost =
                    Doubt { kind: DoubtKind::Unplaced, points: Vec::new(), shift: (-one, one) };
                let doubts = is_lost.then_some(lost).into_iter();
                doubts.chain(self.undecided(&followed.rules, rules)).fold(own, Assurance::doubted)
            }
        }
    }

    /// The fights that give the recorded margin either way, and yet matter under other rules.
    fn undecided(&self, played: &Rules, rules: &Rules) -> impl Iterator<Item = Doubt> {
        let fights = self.study.iter().flat_map(|study| &study.fights);
        fights.filter_map(move |fight| {
            let (chosen, mut rivals) = (fight.chosen(), fight.rivals(WORTH_NAMING));
            let rival =
                rivals.find(|rival| self.shift_by(chosen, rival, played) == Points::ZERO)?;
            let mut stones = [&chosen[..], rival].concat();
            stones.retain(|stone| chosen.contains(stone) != rival.contains(stone));
            Doubt::spanning(
                DoubtKind::Group,
                stones,
                [self.shift_by(chosen, rival, rules)].into_iter(),
            )
        })
    }

    /// Under area rules, a player who passes again and again gives away neutral points.
    fn idle_passes(&self, rules: &Rules) -> Option<Doubt> {
        const MOST_IDLE: i32 = 3;
        let moves = self.added_moves(rules).iter().filter(|_| rules.values_every_move());
        let surplus: i32 =
            moves.filter(|played| played.1.is_some()).map(|played| played.0.sign()).sum();
        let shift = (surplus.abs() > MOST_IDLE).then_some(Points::whole(-surplus));
        Doubt::spanning(DoubtKind::Borders, Vec::new(), shift.into_iter())
    }

    /// By the board alone.
    pub fn assurance(&self, rules: &Rules) -> Assurance {
        // Rounded down, so that no count is called settled on less than is promised.
        let hundredths = |chance: f32| (100.0 * chance + 1e-3) as u8;
        let study = self.study.as_deref();
        if let Some(study) = study.filter(|_| self.is_open()) {
            return Assurance {
                confidence: Confidence::Unfinished,
                chance: hundredths(study.trust.min(AT_STAKE)),
                danger: 1.0,
                doubts: Vec::new(),
            };
        }
        let is_finished = self.finished(rules).is_some();
        let mut doubts = self.plain_stakes(rules, is_finished);
        let is_ours = is_finished || (self.dead_from == DeadFrom::Analysis && rules.remove_dead);
        let Some(study) = study.filter(|_| is_ours) else {
            let (confidence, chance) = if doubts.is_empty() {
                (Confidence::Settled, 1.0)
            } else {
                (Confidence::Doubtful, 0.5)
            };
            return Assurance { confidence, chance: hundredths(chance), danger: 0.0, doubts };
        };
        let danger = study.danger;
        let (spread, ending) = (self.spread(), self.ending(rules));
        let worth = |shift| if is_finished { ending.worth(shift, rules) } else { shift };
        let is_rough = study.is_rough || self.is_sketch(study, rules);
        let is_at_stake = !doubts.is_empty()
            || (is_rough && self.dead_from != DeadFrom::Marks && self.advised.is_none());
        let chance =
            spread.chance(|shift| worth(shift) == 0).min(if is_at_stake { AT_STAKE } else { 0.99 });
        if hundredths(chance) >= TRUSTED {
            return Assurance {
                confidence: Confidence::Settled,
                chance: hundredths(chance),
                danger,
                doubts,
            };
        }
        let least = WORTH_NAMING * spread.chance(|shift| worth(shift) != 0);
        let is_likely = |points: i32| spread.chance(|shift| worth(shift) == points) >= least;
        doubts.extend(self.close_calls(study, rules, least, is_finished, &|shift| {
            Some(worth(shift)).filter(|&points| is_likely(points))
        }));
        // A defence that we have not seen, or one that the players did without.
        let (low, high) = Doubt::range(&doubts, Points::ZERO);
        let unseen = [-1, 1].map(worth).into_iter().filter(|&points| {
            !(low..=high).contains(&Points::whole(points))
                && (is_likely(points) || doubts.is_empty())
        });
        let unseen = Doubt::spanning(DoubtKind::Borders, Vec::new(), unseen.map(Points::whole));
        doubts.extend(unseen);
        Assurance { confidence: Confidence::Doubtful, chance: hundredths(chance), danger, doubts }
    }

    /// Whether the walls had gaps and much of the ending is ours. A small board has too few
    /// points for its openness to show otherwise.
    fn is_sketch(&self, study: &Study, rules: &Rules) -> bool {
        const STONES_TO_AN_ADDED_ONE: i32 = 3;
        let added = self.added_moves(rules).iter().filter(|played| played.1.is_some()).count();
        !study.gaps.is_empty()
            && STONES_TO_AN_ADDED_ONE * added as i32 > self.stood.position.count(Option::is_some)
    }

    /// The doubts that rest on reading or on the rules, and not on chances.
    fn plain_stakes(&self, rules: &Rules, is_finished: bool) -> Vec<Doubt> {
        // The stones of the two players may cancel out, so each colour is priced alone.
        let shifts = Color::BOTH.into_iter().filter_map(|color| {
            let mut stones = self.unlisted.clone();
            stones.retain(|&stone| self.stood.position[stone] == Some(color));
            (!stones.is_empty()).then(|| self.shift_by(&[], &stones, rules))
        });
        let mut doubts =
            Vec::from_iter(Doubt::spanning(DoubtKind::Group, self.unlisted.clone(), shifts));
        if !self.cycle.is_empty() {
            let one = Points::whole(1);
            doubts.push(Doubt {
                kind: DoubtKind::Cycle,
                points: self.cycle.clone(),
                shift: (-one, one),
            });
        }
        let Some(study) = &self.study else { return doubts };
        doubts.extend(self.bent_four(study, rules).into_iter().chain(self.idle_passes(rules)));
        let contested =
            study.contested.iter().filter(|_| rules.remove_dead && self.advised.is_none());
        doubts.extend(contested.filter_map(|group| self.either_way(group, rules)));
        if !is_finished && self.dead_from == DeadFrom::Analysis {
            doubts.extend(self.gaps(study, rules));
        }
        doubts
    }

    pub(super) fn spread(&self) -> Spread {
        let (None, Some(study)) = (&self.advised, &self.study) else {
            return self.advised.clone().unwrap_or_else(|| Spread::of(1.0, std::iter::empty()));
        };
        let fights =
            study.fights.iter().filter(|fight| fight.rivals(FAINT).next().is_some()).map(|fight| {
                let answers =
                    fight.answers.iter().zip(&fight.chances).filter(|answer| *answer.1 >= FAINT);
                answers
                    .map(|(dead, &chance)| {
                        (
                            lead_in(&self.stood_with(fight.chosen(), dead)) - lead_in(&self.stood),
                            chance,
                        )
                    })
                    .collect()
            });
        let sites = study.sites.iter().filter(|_| self.is_always_finished()).map(|site| {
            site.gain
                .answers
                .iter()
                .map(|gain| gain - site.gain.chosen())
                .zip(site.gain.chances.iter().copied())
                .collect()
        });
        Spread::of(study.trust, fights.chain(sites))
    }

    pub(super) fn stood_with(&self, revived: &[Point], killed: &[Point]) -> Ending {
        let others = self.stood.dead.iter().filter(|stone| !revived.contains(stone));
        Ending { dead: others.chain(killed).copied().collect(), ..self.stood.clone() }
    }

    /// What the margin would gain if the stones in `revived` lived and those in `killed` died.
    pub(super) fn shift_by(&self, revived: &[Point], killed: &[Point], rules: &Rules) -> Points {
        Count::of(&self.stood_with(revived, killed), rules, Points::ZERO).margin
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
        if_likely: &dyn Fn(i32) -> Option<i32>,
    ) -> Vec<Doubt> {
        let fights = study.fights.iter().filter(|_| self.advised.is_none()).filter_map(|fight| {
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
            let shifts = site
                .gain
                .rivals(least.min(site.gain.certainty()))
                .filter_map(|gain| if_likely(gain - site.gain.chosen()))
                .map(Points::whole);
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
