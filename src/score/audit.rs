//! Holds a count against the recorded result, and looks for a slip that explains the difference.

use super::count::{Count, Ending};
use super::doubt::{Assurance, Confidence, Doubt};
use super::judgment::{DeadFrom, Judgment};
use super::reach::{NEAR, reach};
use crate::go::{Point, Points, Rules, preset};
use crate::record::{Basis, Outcome, Terms};

const COMMON_RULES: [&str; 4] = ["japanese", "chinese", "aga", "new-zealand"];
/// In hundredths.
const COMMON_KOMI: [i32; 10] = [650, 750, 550, 450, 50, 0, 500, 600, 700, 800];

/// A slip that turns a count into the recorded margin.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Slip {
    ColorsSwapped,
    DeadStoneLeft,
    Compensation,
    Komi,
    NoStonesRemoved,
    Rules,
    StonesForPoints,
}

impl Slip {
    pub fn key(self) -> &'static str {
        match self {
            Slip::ColorsSwapped => "colours-swapped",
            Slip::DeadStoneLeft => "dead-stone-left",
            Slip::Compensation => "handicap-compensation",
            Slip::Komi => "komi",
            Slip::NoStonesRemoved => "no-stones-removed",
            Slip::Rules => "rules",
            Slip::StonesForPoints => "stones-for-points",
        }
    }
}

/// A slip that gives exactly the recorded margin.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Cause {
    pub slip: Slip,
    pub words: String,
    /// The komi or the rule set that is the slip.
    pub komi: Option<Points>,
    pub rules: Option<&'static Rules>,
    /// The chain that was left on the board, if that is the slip.
    pub stones: Vec<Point>,
}

/// The margins under the rule sets that a record which names none is likely to have used.
fn common_counts(
    judgment: &Judgment,
    komi: Points,
) -> impl Iterator<Item = (&'static Rules, Points)> {
    let sets = COMMON_RULES.into_iter().filter_map(preset);
    sets.map(move |rules| (rules, Count::of(judgment.ending(rules), rules, komi).margin))
}

impl Cause {
    fn new(slip: Slip, words: impl Into<String>) -> Cause {
        Cause { slip, words: words.into(), komi: None, rules: None, stones: Vec::new() }
    }

    /// The likeliest first.
    pub(super) fn all(
        judgment: &Judgment,
        terms: &Terms<'_>,
        counted: Points,
        recorded: Points,
    ) -> Vec<Cause> {
        if counted == recorded {
            return Vec::new();
        }
        let (rules, gap, stood) = (&*terms.rules, recorded - counted, &judgment.stood);
        let swapped =
            (recorded == -counted).then(|| Cause::new(Slip::ColorsSwapped, "the colours swapped"));
        let handicap = stood.handicap as i32;
        let compensation = [0, handicap, handicap - 1]
            .into_iter()
            .filter(|_| handicap > 0)
            .find(|&points| Points::whole(rules.compensation_for(stood.handicap) - points) == gap)
            .map(|points| {
                Cause::new(Slip::Compensation, format!("a handicap compensation of {points}"))
            });
        let other_rules = common_counts(judgment, terms.komi)
            .find(|other| other.1 == recorded)
            .map(|(other, _)| Cause {
                rules: Some(other),
                ..Cause::new(Slip::Rules, format!("{} rules", other.name()))
            });
        let in_stones = (recorded * 2 == counted)
            .then(|| Cause::new(Slip::StonesForPoints, "a margin in stones (zi), not points"));
        // Programs that play themselves mostly count the board as it stands. One chain has a name.
        let as_it_stands = Ending { dead: Vec::new(), ..stood.clone() };
        let none_removed = (judgment.dead_chains().nth(1).is_some()
            && Count::of(&as_it_stands, rules, terms.komi).margin == recorded)
            .then(|| Cause::new(Slip::NoStonesRemoved, "all dead stones left on the board"));
        let is_common = |komi: &Points| COMMON_KOMI.map(Points::from_hundredths).contains(komi);
        let mut other_komi = Some(terms.komi - gap)
            .filter(|komi| *komi == -terms.komi || is_common(komi))
            .map(|komi| Cause {
                komi: Some(komi),
                ..Cause::new(Slip::Komi, format!("a komi of {komi}"))
            });
        let chain_left = judgment
            .dead_chains()
            .find(|chain| judgment.shift_by(chain, &[], rules) == gap)
            .map(|stones| {
                let stone = stood.position.size().vertex(stones[0]);
                let words = format!("the dead stones at {stone} left on the board");
                Cause { stones, ..Cause::new(Slip::DeadStoneLeft, words) }
            });
        let unrecorded_komi = other_komi.take_if(|_| terms.komi_basis == Basis::Assumed);
        [
            unrecorded_komi,
            swapped,
            compensation,
            other_rules,
            in_stones,
            none_removed,
            other_komi,
            chain_left,
        ]
        .into_iter()
        .flatten()
        .collect()
    }
}

/// What a difference between a count and the recorded margin shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Weight {
    /// Nothing, as our count is sometimes out by as much.
    NearMiss,
    /// Nothing, as the komi or the rules that were assumed may be to blame.
    RestsOnAssumption,
    /// That the result, the terms or the moves are wrong.
    Contradiction,
}

/// A recorded margin that neither the count nor its doubts give.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Mismatch {
    pub weight: Weight,
    /// The lowest and the highest margin that the players may have counted on this board.
    reach: (Points, Points),
    /// The likeliest first.
    pub causes: Vec<Cause>,
}

impl Mismatch {
    pub(super) fn between(
        judgment: &Judgment,
        terms: &Terms<'_>,
        assurance: &Assurance,
        counted: Points,
        recorded: Points,
    ) -> Option<Mismatch> {
        let holds = |(low, high): (Points, Points)| (low..=high).contains(&recorded);
        if holds(Doubt::range(&assurance.doubts, counted)) {
            return None;
        }
        let reach = reach(assurance, counted, &terms.rules)
            .unwrap_or((recorded.min(counted), recorded.max(counted)));
        let fits_other_rules =
            || common_counts(judgment, terms.komi).any(|other| (other.1 - recorded).abs() <= NEAR);
        let weight = if holds(reach) {
            Weight::NearMiss
        } else if terms.komi_basis == Basis::Assumed
            || (terms.rules_basis == Basis::Assumed && fits_other_rules())
        {
            Weight::RestsOnAssumption
        } else {
            Weight::Contradiction
        };
        // Some slip or other fits most near misses, so it would mislead beside a doubtful count.
        let causes = match weight == Weight::NearMiss && assurance.confidence != Confidence::Settled
        {
            true => Vec::new(),
            false => Cause::all(judgment, terms, counted, recorded),
        };
        Some(Mismatch { weight, reach, causes })
    }

    pub fn key(&self) -> &'static str {
        self.causes.first().map_or("unexplained", |cause| cause.slip.key())
    }

    /// What it shows and what would explain it, as clauses that each start with `; `.
    pub fn explanation(&self) -> String {
        let [low, high] = [self.reach.0, self.reach.1].map(Outcome::of_margin);
        let shown = match self.weight {
            Weight::NearMiss => "; the count may be to blame".to_owned(),
            Weight::RestsOnAssumption => "; what is assumed may be to blame".to_owned(),
            Weight::Contradiction => format!("; the count reaches only from {low} to {high}"),
        };
        let causes: Vec<_> = self.causes.iter().map(|cause| &*cause.words).collect();
        match causes.is_empty() {
            true => shown,
            false => format!("{shown}; {} would explain it", causes.join(", or ")),
        }
    }
}

impl Judgment {
    /// Whether a count under `rules` is sure enough to take the place of the `recorded` margin.
    /// The players' own count outweighs ours, unless ours contradicts it.
    pub(super) fn shows_result(
        &self,
        assurance: &Assurance,
        rules: &Rules,
        played: &Terms<'_>,
        recorded: Option<Points>,
    ) -> bool {
        let is_settled = assurance.confidence == Confidence::Settled;
        // Without its komi, a recorded margin says nothing about the board.
        let Some(recorded) = recorded.filter(|_| self.missing_komi.is_none()) else {
            return is_settled;
        };
        let as_played = Count::of(self.ending(&played.rules), &played.rules, played.komi).margin;
        if as_played == recorded {
            return is_settled || rules.counts_like(&played.rules);
        }
        let is_told = self.dead_from == DeadFrom::Given && self.finished(rules).is_none();
        let mismatch = Mismatch::between(self, played, assurance, as_played, recorded);
        // After any other slip the recorded margin is still what the players counted.
        let is_miswritten = |found: Mismatch| {
            let is_of_the_pen =
                |cause: &Cause| matches!(cause.slip, Slip::ColorsSwapped | Slip::StonesForPoints);
            found.weight == Weight::Contradiction && found.causes.iter().all(is_of_the_pen)
        };
        is_settled && (is_told || mismatch.is_some_and(is_miswritten))
    }
}
