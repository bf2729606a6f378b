//! One game, counted under one rule set and held against its record.

use super::audit::{Mismatch, Weight};
use super::count::{Count, Ending, Item};
use super::{Confidence, Counter, DeadFrom, Doubt, DoubtKind, Followed, Options, SetApart};
use crate::Error;
use crate::go::{Color, Move, Point, Points};
use crate::record::{Outcome, Preferences, Record, Terms};

/// A count of the main line's last position.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Score {
    /// Black minus White, komi included.
    pub margin: Points,
    /// By this count; `None` is a draw, or a game with no result.
    pub winner: Option<Color>,
    /// How far the count can be trusted.
    pub confidence: Confidence,
    /// The stones that were found or marked dead, where the record stops.
    pub dead: Vec<Point>,
    /// The moves that finish the game. `None` is a pass.
    pub added_moves: Vec<Move>,
    /// What could change the margin. There are doubts exactly when the count is doubtful.
    pub doubts: Vec<Doubt>,
    /// Whether the recorded margin came out, if there is one and the game is finished.
    pub agrees: Option<bool>,
    /// After the added moves.
    pub(crate) ending: Ending,
    pub(crate) count: Count,
    /// The count's, unless the game was decided in another way.
    pub result: Outcome,
    chance: u8,
    error: Option<Points>,
    pub(crate) dead_from: DeadFrom,
    pub(crate) mismatch: Option<Mismatch>,
    pub(crate) followed: Option<Followed>,
    /// Whether the result is the count's.
    pub(crate) decides: bool,
    /// Whether the rules and komi are those that the players used, and their result was not.
    pub(crate) is_comparable: bool,
    /// Whether the result is sure enough to be written into the record.
    pub(crate) is_shown: bool,
}

/// Why a count is not written into its record. The first three also keep its marks out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hindrance {
    /// The recorded result could not be followed.
    SetApart(SetApart),
    /// The board is still open.
    Unfinished,
    /// It is not sure which stones are dead.
    StonesInDoubt,
    /// The result shows a komi, and none is recorded.
    NoKomi,
    /// The margin is not sure.
    Doubtful,
    /// It misses the recorded margin, and cannot show that to be wrong.
    NearMiss,
}

impl Score {
    /// What Black and White get for each item that the rule set has. The totals differ by the margin.
    pub fn breakdown(&self) -> impl Iterator<Item = (Item, Points, Points)> {
        self.count
            .items
            .iter()
            .map(|(item, points)| (*item, points[Color::Black], points[Color::White]))
    }

    /// Whose area a point is after the added moves; `None` if it is neutral or not on the board.
    pub fn owner(&self, point: Point) -> Option<Color> {
        let map = &self.count.survey.map;
        map.size().contains(point).then(|| map[point].owner()).flatten()
    }

    /// The chance that the margin is the one that the players counted, from 0 to 1.
    pub fn chance(&self) -> f64 {
        f64::from(self.chance) / 100.0
    }

    /// The margin less what the counted board gives.
    pub fn unplaced(&self) -> Points {
        self.count.lead_in(Item::Unplaced)
    }

    /// Why the recorded result is not to be trusted, if it was to steer the count.
    pub fn set_apart(&self) -> Option<SetApart> {
        self.followed.as_ref()?.set_apart
    }

    /// The mismatch, if it shows that the record is wrong.
    pub(crate) fn contradiction(&self) -> Option<&Mismatch> {
        self.mismatch.as_ref().filter(|mismatch| mismatch.weight == Weight::Contradiction)
    }

    /// Whether the count may be marked in its record, where marks are taken for facts.
    pub fn can_be_marked(&self) -> bool {
        let is_about_life = |doubt: &Doubt| {
            matches!(doubt.kind, DoubtKind::Group | DoubtKind::Unsettled | DoubtKind::BentFour)
        };
        self.confidence != Confidence::Unfinished
            && self.set_apart().is_none_or(|why| why == SetApart::NoMargin)
            && (matches!(self.dead_from, DeadFrom::Given | DeadFrom::Marks)
                || !self.doubts.iter().any(is_about_life))
    }

    /// Why the count may not be written into its record, if it may not.
    pub fn hindrance(&self) -> Option<Hindrance> {
        Some(match self.set_apart().filter(|&why| why != SetApart::NoMargin) {
            Some(why) => Hindrance::SetApart(why),
            None if self.confidence == Confidence::Unfinished => Hindrance::Unfinished,
            None if !self.can_be_marked() => Hindrance::StonesInDoubt,
            None if self.is_shown => return None,
            None if self.doubts.iter().any(|doubt| doubt.kind == DoubtKind::Komi) => {
                Hindrance::NoKomi
            }
            None if self.confidence == Confidence::Doubtful => Hindrance::Doubtful,
            None => Hindrance::NearMiss,
        })
    }

    /// Whether the count shows that the record is wrong.
    pub fn contradicts_record(&self) -> bool {
        self.contradiction().is_some()
    }

    pub(crate) fn komi(&self) -> Points {
        -self.count.lead_in(Item::Komi)
    }

    /// The lowest and the highest margin that the doubts allow, or that an estimate leaves open.
    /// `None` for an open board that is counted as it stands.
    pub fn range(&self) -> Option<(Points, Points)> {
        match self.confidence {
            Confidence::Unfinished => self.error.map(|by| (self.margin - by, self.margin + by)),
            _ => Some(Doubt::range(&self.doubts, self.margin)),
        }
    }

    pub(crate) fn of(
        record: &Record<'_>,
        terms: &Terms<'_>,
        preferences: &Preferences,
        options: &Options,
        counter: &mut Counter,
    ) -> Result<Score, Error> {
        let (rules, played) = (&*terms.rules, preferences.played_under(record));
        let judgment = counter.judge(record, &played, [rules], options)?;
        let is_comparable = terms.match_up_with(&played) && !options.from_result;
        let lacks_komi = judgment.missing_komi_in(terms).is_some();
        let terms = &judgment.complete(terms.clone());
        let ending = judgment.ending(rules).clone();
        let count = Count::of(&ending, rules, terms.komi);
        let assurance = judgment.assurance_on(terms, judgment.assurance(rules));
        let confidence = assurance.confidence;
        let recorded = record.counted_margin().filter(|_| {
            confidence != Confidence::Unfinished
                && judgment.is_last_position
                && !options.from_result
        });
        let mismatch = recorded.filter(|_| !lacks_komi).and_then(|recorded| {
            Mismatch::between(&judgment, terms, &assurance, count.margin, recorded)
        });
        let is_shown = !lacks_komi && judgment.shows_result(&assurance, rules, &played, recorded);
        let is_void = judgment.is_void(rules);
        let is_decided = |outcome: &Outcome| {
            outcome.is_early_win()
                || judgment.leaves_winner_to_record(terms)
                || (lacks_komi && is_comparable)
                || (confidence == Confidence::Unfinished
                    && outcome.winner().is_some()
                    && outcome.margin().is_none())
        };
        let decided = judgment.recorded.filter(is_decided);
        Ok(Score {
            margin: count.margin,
            winner: count.winner.filter(|_| !is_void),
            decides: decided.is_none(),
            is_comparable,
            is_shown,
            followed: judgment.followed.clone(),
            result: decided.unwrap_or(match is_void {
                true => Outcome::Void,
                false => Outcome::of_count(count.margin, count.winner),
            }),
            dead: if rules.remove_dead { judgment.stood.dead.clone() } else { Vec::new() },
            dead_from: judgment.dead_from,
            added_moves: judgment.added_moves(rules).to_vec(),
            agrees: recorded.filter(|_| !lacks_komi).map(|recorded| recorded == count.margin),
            mismatch,
            ending,
            count,
            confidence,
            chance: assurance.chance,
            error: judgment.error(),
            doubts: assurance.doubts,
        })
    }
}
