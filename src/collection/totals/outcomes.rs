//! What a recount does to the winners of a collection, and how much of that is sure.

use std::collections::BTreeMap;

use super::groups::{self, Grouping};
use crate::{Error, Game, Side};
use serde::Serialize;

use super::groups::{Groups, Total};
use crate::Absorb;
use crate::go::{Color, JAPANESE, Points, Rules};
use crate::record::{KomiChoice, Outcome, Preferences, Winner};
use crate::score::rule_diff::{RuleComparison, RuleResult};
use crate::score::scorer::ScoreReport;
use crate::score::{Confidence, SetApart};

/// Why a game has no part in the totals.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum LeftOut {
    /// Lost by resignation, time or forfeit.
    NotCounted,
    SetApart(SetApart),
}

impl LeftOut {
    pub fn describe(self) -> &'static str {
        match self {
            LeftOut::NotCounted => "decided without a count",
            LeftOut::SetApart(why) => why.describe(),
        }
    }

    fn key(self) -> &'static str {
        match self {
            LeftOut::NotCounted => "not-counted",
            LeftOut::SetApart(why) => why.key(),
        }
    }
}

/// A game's result on one side, with what it might be instead.
struct Standing<'a> {
    winner: Option<Winner>,
    margin: Option<Points>,
    /// The rules, and the margins that the doubts allow. `None` if no count of ours decides.
    doubt: Option<(&'a Rules, Option<(Points, Points)>)>,
}

impl<'a> Standing<'a> {
    fn of(result: &'a RuleResult) -> Standing<'a> {
        let winner = result.result.and_then(Winner::by);
        let doubt = (result.decides && winner.is_some()).then_some((&result.rules, result.range));
        Standing { winner, margin: result.margin, doubt }
    }

    /// How far the margin may fall and rise. An unfinished game may go any way.
    fn leeway(&self) -> Option<(Points, Points)> {
        match self.doubt.zip(self.margin) {
            Some(((_, range), margin)) => range.map(|(low, high)| (low - margin, high - margin)),
            None => Some(Default::default()),
        }
    }

    /// The winner if Black had so many points more, as far as the doubts allow.
    fn winner_with(&self, points: Points) -> Option<Winner> {
        let Some(((rules, _), margin)) = self.doubt.zip(self.margin) else { return self.winner };
        let (fall, rise) = self.leeway()?;
        Some(Winner::of(rules.winner(margin + points.clamp(fall, rise))))
    }
}

/// One side against another, over some games.
#[derive(Clone, Default)]
pub(crate) struct Outcomes {
    pub counted: u64,
    pub left_out: BTreeMap<LeftOut, u64>,
    /// Of the counted games, those that are not settled.
    pub in_doubt: u64,
    wins: BTreeMap<Winner, u64>,
    /// From whom to whom.
    pub flips: BTreeMap<(Winner, Winner), u64>,
    /// The games that change winner however the doubts fall, and those that may.
    pub sure_changes: u64,
    pub possible_changes: u64,
    pub shifts: BTreeMap<Points, u64>,
    /// The games that change winner, by the term that did most to move each.
    pub decided_by: BTreeMap<&'static str, u64>,
}

fn add_all<K: Ord + Copy>(sums: &mut BTreeMap<K, u64>, more: &BTreeMap<K, u64>) {
    more.iter().for_each(|(&key, games)| *sums.entry(key).or_default() += games);
}

fn one<K: Ord>(key: Option<K>) -> BTreeMap<K, u64> {
    key.into_iter().map(|key| (key, 1)).collect()
}

/// The term that moved the margin furthest in the direction in which it moved.
fn deciding_term(result: &RuleResult) -> &'static str {
    let direction = result.shift.map_or(0, |shift| shift.hundredths().signum());
    let pushes = result.terms().map(|(term, points)| (points.hundredths() * direction, term));
    match pushes.filter(|push| push.0 > 0).max() {
        Some((_, term)) => term,
        None if result.shift == Some(Points::ZERO) => "tie_rule",
        None => "other",
    }
}

impl Outcomes {
    fn leaving_out(why: LeftOut) -> Outcomes {
        Outcomes { left_out: one(Some(why)), ..Outcomes::default() }
    }

    /// Both counts are of one board, so a doubt moves both margins the same way.
    fn between(before: &Standing<'_>, after: &Standing<'_>, confidence: Confidence) -> Outcomes {
        let flip =
            |from: Option<Winner>, to: Option<Winner>| from.zip(to).filter(|(from, to)| from != to);
        let (is_sure, is_possible) = match before.leeway().zip(after.leeway()) {
            Some(((fall, rise), (other_fall, other_rise))) => {
                let (least, most) = (fall.min(other_fall), rise.max(other_rise));
                let steps =
                    std::iter::successors(Some(least), |&points| Some(points + Points::whole(1)));
                let errors = steps.take_while(|&points| points < most).chain([Points::ZERO, most]);
                let changes = errors.map(|points| {
                    flip(before.winner_with(points), after.winner_with(points)).is_some()
                });
                changes.fold((true, false), |(all, any), changes| (all && changes, any || changes))
            }
            None => (false, before.winner.and(after.winner).is_some()),
        };
        Outcomes {
            counted: 1,
            left_out: BTreeMap::new(),
            in_doubt: u64::from(confidence != Confidence::Settled),
            wins: one(after.winner),
            flips: one(flip(before.winner, after.winner)),
            sure_changes: u64::from(is_sure),
            possible_changes: u64::from(is_possible),
            shifts: one(before.margin.zip(after.margin).map(|(before, after)| after - before)),
            decided_by: BTreeMap::new(),
        }
    }

    /// A count against the recorded result.
    pub fn of_count(report: &ScoreReport) -> Sides {
        let Some(score) = &report.score else {
            return Sides(vec![Outcomes::leaving_out(LeftOut::NotCounted)]);
        };
        let decided = report
            .recorded
            .filter(|outcome| outcome.winner().is_some() || *outcome == Outcome::Draw);
        let before = Standing {
            winner: decided.and_then(Winner::by),
            margin: decided.and_then(Outcome::margin),
            doubt: None,
        };
        let winner = Winner::by(score.result);
        let doubt = (score.decides && winner.is_some()).then_some((&report.rules, score.range()));
        let after = Standing { winner, margin: Some(score.margin), doubt };
        Sides(vec![match score.set_apart() {
            Some(why) => Outcomes::leaving_out(LeftOut::SetApart(why)),
            None => Outcomes::between(&before, &after, score.confidence),
        }])
    }

    /// Each side after the first, against that.
    pub fn of_comparison(comparison: &RuleComparison) -> Sides {
        let left_out = comparison
            .set_apart()
            .map(LeftOut::SetApart)
            .or((!comparison.is_counted()).then_some(LeftOut::NotCounted));
        let against_first = |result: &RuleResult| match left_out {
            Some(why) => Outcomes::leaving_out(why),
            None => {
                let (before, after) = (Standing::of(&comparison.results[0]), Standing::of(result));
                let outcomes = Outcomes::between(&before, &after, comparison.confidence);
                let decided_by = one((outcomes.changes() > 0).then(|| deciding_term(result)));
                Outcomes { decided_by, ..outcomes }
            }
        };
        Sides(comparison.results.iter().skip(1).map(against_first).collect())
    }

    pub fn games_left_out(&self) -> u64 {
        self.left_out.values().sum()
    }

    pub fn changes(&self) -> u64 {
        self.flips.values().sum()
    }

    /// `None` is a draw.
    pub fn changes_to(&self, winner: Option<Color>) -> u64 {
        self.flips.iter().filter(|flip| flip.0.1 == Winner::of(winner)).map(|flip| flip.1).sum()
    }

    /// `None` is a draw.
    pub fn wins(&self, winner: Option<Color>) -> u64 {
        self.wins.get(&Winner::of(winner)).copied().unwrap_or(0)
    }
}

/// The outcomes of each side that is held against the first.
#[derive(Clone, Default)]
pub(crate) struct Sides(pub Vec<Outcomes>);

impl Total for Sides {
    fn games(&self) -> u64 {
        self.0.first().map_or(0, |side| side.counted + side.games_left_out())
    }

    fn absorb(&mut self, more: &Sides) {
        self.0.resize(self.0.len().max(more.0.len()), Outcomes::default());
        for (side, more) in self.0.iter_mut().zip(&more.0) {
            side.counted += more.counted;
            side.in_doubt += more.in_doubt;
            side.sure_changes += more.sure_changes;
            side.possible_changes += more.possible_changes;
            add_all(&mut side.left_out, &more.left_out);
            add_all(&mut side.wins, &more.wins);
            add_all(&mut side.flips, &more.flips);
            add_all(&mut side.shifts, &more.shifts);
            add_all(&mut side.decided_by, &more.decided_by);
        }
    }
}

/// The outcomes of a whole run, and of its groups.
#[derive(Default)]
pub struct Recount {
    pub(crate) whole: Sides,
    pub(crate) groups: Groups<Sides>,
}

impl Recount {
    /// Holds the count of a game against its record.
    pub fn add_count(
        &mut self,
        game: &Game<'_>,
        count: &ScoreReport,
        by: &Grouping,
    ) -> Result<(), Error> {
        self.add(game, &Outcomes::of_count(count), by)
    }

    /// Holds each side of a comparison against the first.
    pub fn add_comparison(
        &mut self,
        game: &Game<'_>,
        sides: &RuleComparison,
        by: &Grouping,
    ) -> Result<(), Error> {
        self.add(game, &Outcomes::of_comparison(sides), by)
    }

    fn add(&mut self, game: &Game<'_>, sides: &Sides, by: &Grouping) -> Result<(), Error> {
        self.whole.absorb(sides);
        if !by.is_empty() {
            let keys = game.with_facts(&by.preferences, |facts| groups::keys(by, facts))?;
            keys.into_iter().for_each(|key| self.groups.add(key.0, sides));
        }
        Ok(())
    }

    /// All that were added, counted or not.
    pub fn games(&self) -> u64 {
        self.whole.games()
    }
}

/// The rules and komi of a side, over all games.
pub struct Stated {
    /// As reports call the side.
    pub name: String,
    /// `None` where each game has its own.
    pub komi: Option<Points>,
    /// The rules and the komi in a phrase.
    pub words: String,
}

impl Stated {
    /// Those that these preferences come to.
    pub fn of(name: &str, preferences: &Preferences) -> Stated {
        let mut rules = preferences.rules.clone().unwrap_or(JAPANESE.clone());
        preferences.overrides.iter().for_each(|change| rules.apply(change));
        let (komi, words) = match (preferences.komi, rules.imposed_komi(0)) {
            (Some(KomiChoice::Rules), _) => (
                preferences.rules.as_ref().map(|_| rules.komi),
                "the usual komi of the rules".to_owned(),
            ),
            (_, Some(komi)) | (Some(KomiChoice::Points(komi)), _) => {
                (Some(komi), format!("komi {komi}"))
            }
            (None, None) => (None, "each game's komi".to_owned()),
        };
        let base = rules.without_imposed_komi();
        let rules = match (&preferences.rules, base.name().split_once('+')) {
            (Some(_), _) => format!("{} rules", base.name()),
            (None, Some((_, changes))) => format!("each game's rules with {changes}"),
            (None, None) => "each game's rules".to_owned(),
        };
        Stated { name: name.to_owned(), komi, words: format!("{rules} and {words}") }
    }

    /// Those of one side of a comparison, with what is asked for on all.
    pub fn of_side(side: &Side, shared: &Preferences) -> Stated {
        if side.is_recorded() {
            Stated::recorded()
        } else {
            Stated::of(side.name(), &side.preferences(shared))
        }
    }

    /// Those that each game was played under.
    pub fn recorded() -> Stated {
        Stated {
            name: "recorded".to_owned(),
            komi: None,
            words: "the recorded rules, komi and results".to_owned(),
        }
    }
}

#[derive(Serialize)]
struct Shift {
    shift: Points,
    games: u64,
}

/// With the keys of `sgfkit diff --summary --format jsonl`.
#[derive(Serialize)]
pub(crate) struct OutcomesRow<'a> {
    rules: &'a str,
    against: &'a str,
    counted: u64,
    winner_changes: u64,
    to_black: u64,
    to_white: u64,
    to_draw: u64,
    shifts: Vec<Shift>,
    winner_changes_low: u64,
    winner_changes_high: u64,
    in_doubt: u64,
    left_out: u64,
    left_out_for: BTreeMap<&'static str, u64>,
    black_wins: u64,
    white_wins: u64,
    draws: u64,
    rules_komi: Option<Points>,
    against_komi: Option<Points>,
    decided_by: BTreeMap<&'static str, u64>,
}

impl Outcomes {
    pub fn row<'a>(&self, side: &'a Stated, first: &'a Stated) -> OutcomesRow<'a> {
        OutcomesRow {
            rules: &side.name,
            against: &first.name,
            counted: self.counted,
            winner_changes: self.changes(),
            to_black: self.changes_to(Some(Color::Black)),
            to_white: self.changes_to(Some(Color::White)),
            to_draw: self.changes_to(None),
            shifts: self.shifts.iter().map(|(&shift, &games)| Shift { shift, games }).collect(),
            winner_changes_low: self.sure_changes,
            winner_changes_high: self.possible_changes,
            in_doubt: self.in_doubt,
            left_out: self.games_left_out(),
            left_out_for: self.left_out.iter().map(|(why, &games)| (why.key(), games)).collect(),
            black_wins: self.wins(Some(Color::Black)),
            white_wins: self.wins(Some(Color::White)),
            draws: self.wins(None),
            rules_komi: side.komi,
            against_komi: first.komi,
            decided_by: self.decided_by.clone(),
        }
    }
}

impl Absorb for Recount {
    fn absorb(&mut self, page: Recount) {
        self.whole.absorb(&page.whole);
        self.groups.absorb(page.groups);
    }
}

impl Sides {
    pub fn has_changes(&self) -> bool {
        self.0.iter().any(|side| side.changes() > 0)
    }
}
