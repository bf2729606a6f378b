//! One game, counted under one rule set and held against its record.

use super::audit::Mismatch;
use super::judge::Error;
use super::{Confidence, DeadFrom, Doubt, Options, Scorer};
use crate::board::{Color, Point};
use crate::count::{Count, Ending};
use crate::record::{Outcome, Preferences, Record, Terms};

pub(crate) struct Scored {
    /// After the added moves.
    pub ending: Ending,
    pub count: Count,
    /// The count's, unless the game was decided in another way.
    pub result: Outcome,
    /// Where the record stops.
    pub dead: Vec<Point>,
    pub dead_from: DeadFrom,
    pub added_moves: Vec<(Color, Option<Point>)>,
    pub confidence: Confidence,
    pub doubts: Vec<Doubt>,
    /// Whether the recorded margin came out, if there is one and the game is finished.
    pub agrees: Option<bool>,
    /// Only for a settled count.
    pub mismatch: Option<Mismatch>,
}

impl Scored {
    pub fn of(
        record: &Record<'_>,
        terms: &Terms<'_>,
        preferences: &Preferences,
        options: &Options,
        scorer: &mut Scorer,
    ) -> Result<Scored, Error> {
        let rules = &*terms.rules;
        let judgment = scorer.judge(record, &preferences.played_under(record), [rules], options)?;
        let ending = judgment.ending(rules).clone();
        let count = Count::of(&ending, rules, terms.komi);
        let (confidence, doubts) = judgment.confidence(rules);
        let recorded = record.counted_margin().filter(|_| confidence != Confidence::Unfinished);
        let is_decided = |outcome: &Outcome| {
            outcome.is_early_win()
                || (confidence == Confidence::Unfinished
                    && outcome.winner().is_some()
                    && outcome.margin().is_none())
        };
        let settled = recorded.filter(|_| confidence == Confidence::Settled);
        Ok(Scored {
            result: record
                .outcome()
                .filter(is_decided)
                .unwrap_or(Outcome::of_count(count.margin, count.winner)),
            dead: if rules.remove_dead { judgment.stood.dead.clone() } else { Vec::new() },
            dead_from: judgment.dead_from,
            added_moves: judgment.added_moves(rules).to_vec(),
            agrees: recorded.map(|recorded| recorded == count.margin),
            mismatch: settled
                .and_then(|recorded| Mismatch::between(&judgment, terms, count.margin, recorded)),
            ending,
            count,
            confidence,
            doubts,
        })
    }
}
