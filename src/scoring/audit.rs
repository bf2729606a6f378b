//! Holds a count against the recorded result, and looks for a slip that explains the difference.

use super::judgment::Judgment;
use crate::board::Point;
use crate::count::{Count, Ending};
use crate::record::{Basis, Terms};
use crate::rules::{Points, Rules, preset};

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

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Mismatch {
    /// The slip that gives exactly the recorded margin, and its words.
    pub cause: Option<(Slip, String)>,
    /// The komi or the rule set that is the slip.
    pub komi: Option<Points>,
    pub rules: Option<&'static Rules>,
    /// The chain that was left on the board, if that is the slip.
    pub stones: Vec<Point>,
    /// Whether the komi or the rules that were assumed may be to blame.
    pub rests_on_assumption: bool,
}

impl Mismatch {
    pub fn between(
        judgment: &Judgment,
        terms: &Terms<'_>,
        counted: Points,
        recorded: Points,
    ) -> Option<Mismatch> {
        if counted == recorded {
            return None;
        }
        let (rules, gap) = (&*terms.rules, recorded - counted);
        let margin_under =
            |other: &Rules| Count::of(judgment.ending(other), other, terms.komi).margin;
        let other_rules = COMMON_RULES
            .into_iter()
            .filter_map(preset)
            .find(|other| margin_under(other) == recorded);
        let other_komi = Some(terms.komi - gap).filter(|&komi| {
            komi == -terms.komi || COMMON_KOMI.map(Points::from_hundredths).contains(&komi)
        });
        let handicap = judgment.stood.handicap as i32;
        let compensation =
            [0, handicap, handicap - 1].into_iter().filter(|_| handicap > 0).find(|&points| {
                Points::whole(rules.compensation_for(judgment.stood.handicap) - points) == gap
            });
        let mut stones = Vec::new();
        // Programs that play themselves mostly count the board as it stands. One chain has a name.
        let none_removed = || {
            let stood = &judgment.stood;
            let is_one_chain = || stood.position.chain(stood.dead[0]).len() == stood.dead.len();
            let as_it_stands = Ending { dead: Vec::new(), ..stood.clone() };
            !stood.dead.is_empty()
                && !is_one_chain()
                && Count::of(&as_it_stands, rules, terms.komi).margin == recorded
        };
        let by_komi = other_komi.map(|komi| (Slip::Komi, format!("a komi of {komi}")));
        let cause = (by_komi.clone().filter(|_| terms.komi_basis == Basis::Assumed))
            .or_else(|| {
                (recorded == -counted)
                    .then(|| (Slip::ColorsSwapped, "the colours swapped".to_owned()))
            })
            .or_else(|| {
                compensation.map(|points| {
                    (Slip::Compensation, format!("a handicap compensation of {points}"))
                })
            })
            .or_else(|| other_rules.map(|other| (Slip::Rules, format!("{} rules", other.name()))))
            .or_else(|| {
                (recorded * 2 == counted).then(|| {
                    (Slip::StonesForPoints, "a margin in stones (zi), not points".to_owned())
                })
            })
            .or_else(|| {
                none_removed().then(|| {
                    (Slip::NoStonesRemoved, "all dead stones left on the board".to_owned())
                })
            })
            .or(by_komi)
            .or_else(|| {
                stones = judgment
                    .dead_chains()
                    .find(|chain| judgment.shift_by(chain, &[], rules) == gap)?;
                let stone = judgment.stood.position.size().vertex(stones[0]);
                Some((Slip::DeadStoneLeft, format!("the dead stones at {stone} left on the board")))
            });
        let rests_on_assumption = terms.komi_basis == Basis::Assumed
            || (terms.rules_basis == Basis::Assumed && other_rules.is_some());
        let is_cause = |slip| cause.as_ref().is_some_and(|cause| cause.0 == slip);
        let (komi, rules) = (
            other_komi.filter(|_| is_cause(Slip::Komi)),
            other_rules.filter(|_| is_cause(Slip::Rules)),
        );
        Some(Mismatch { cause, komi, rules, stones, rests_on_assumption })
    }

    #[cfg_attr(not(feature = "cli"), allow(dead_code))]
    pub fn key(&self) -> &'static str {
        self.cause.as_ref().map_or("unexplained", |cause| cause.0.key())
    }

    /// `; a komi of 5.5 would explain it`, or nothing.
    pub fn explanation(&self) -> String {
        self.cause
            .as_ref()
            .map(|cause| format!("; {} would explain it", cause.1))
            .unwrap_or_default()
    }
}
