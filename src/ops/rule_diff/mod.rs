//! One game under several rule sets.

#[cfg(feature = "cli")]
pub(crate) mod summary;

use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use super::Scorer;
use crate::Error;
use crate::board::{Point, Size};
use crate::game::Game;
use crate::record::{Basis, Outcome, Preferences, Terms, Winner};
use crate::rules::{Points, Rules, Violation};
use crate::scoring::ledger::{Account, Cause};
use crate::scoring::legality::Legality;
use crate::scoring::{Assurance, Confidence, Doubt, Judgment};

/// A game under one of the rule sets of a [`RuleComparison`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct RuleResult {
    /// The rule set.
    pub rules: Rules,
    /// In points.
    pub komi: Points,
    /// Where the komi came from.
    pub komi_basis: Basis,
    /// The first illegal move of the main line, with what is wrong with it.
    pub first_illegal: Option<(u32, Violation)>,
    /// Black minus White; `None` if the game is not counted.
    pub margin: Option<Points>,
    /// The count's, or the recorded one if the game was decided in another way.
    pub result: Option<Outcome>,
    /// The margin less that of the first rule set.
    pub shift: Option<Points>,
    pub(crate) causes: Vec<(Cause, Points)>,
    pub(crate) account: Option<Account>,
}

impl RuleResult {
    /// What the shift comes from, by stable names such as `eyes_in_seki`. They add up to it.
    pub fn terms(&self) -> impl Iterator<Item = (&'static str, Points)> {
        self.causes.iter().map(|&(cause, points)| (cause.key(), points))
    }
}

/// What changes between rule sets. One judgment of the dead stones serves them all.
#[non_exhaustive]
pub struct RuleComparison {
    /// In the order in which the rule sets were given.
    pub results: Vec<RuleResult>,
    /// The first move that is legal under one rule set and not under another, with why.
    pub disputed: Option<(u32, Violation)>,
    /// That of the least sure count.
    pub confidence: Confidence,
    /// What the record says.
    pub recorded: Option<Outcome>,
    /// The doubts of the least sure count, and its margin.
    pub(crate) doubts: (Vec<Doubt>, Points),
    pub(crate) legality: Legality,
    /// Absent if the game is not counted.
    pub(crate) judgment: Option<Judgment>,
    pub(crate) size: Size,
}

impl Scorer {
    /// Judges and counts a game under each rule set, and accounts for the differences from the first.
    ///
    /// ```
    /// use sgfkit::{Rules, Scorer};
    ///
    /// let game = sgfkit::games(b"(;SZ[7]KM[0]AB[ca:cg][aa]AW[da:dg];B[];W[])").next().unwrap()?;
    /// let sets = [Rules::named("japanese")?, Rules::named("chinese")?];
    /// let found = Scorer::new().compare_rules(&game, &sets)?;
    /// let (term, points) = found.results[1].terms().next().unwrap();
    /// assert_eq!((term, Some(points)), ("setup_stones", found.results[1].shift));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn compare_rules(
        &mut self,
        game: &Game<'_>,
        sets: &[Rules],
    ) -> Result<RuleComparison, Error> {
        let record = game.record()?;
        let under = |rules: &Rules| {
            let given = Preferences {
                rules: Some(rules.clone()),
                overrides: Vec::new(),
                ..self.preferences.clone()
            };
            given.terms(&record).into_owned()
        };
        let terms: Vec<_> = sets.iter().map(under).collect();
        let legality = Legality::of(&record, sets.iter(), &mut self.counter.referee);
        let judge = || {
            self.counter.judge(
                &record,
                &self.preferences.played_under(&record),
                sets,
                &self.options,
            )
        };
        let judgment = self.options.counts(&record).then(judge).transpose()?;
        let mut comparison = RuleComparison {
            results: Vec::new(),
            disputed: legality.first_disputed().map(|offence| (offence.number, offence.violation)),
            confidence: Confidence::Unfinished,
            recorded: record.outcome(),
            doubts: Default::default(),
            legality,
            judgment,
            size: record.size,
        };
        terms.into_iter().for_each(|terms| comparison.add(terms, sets));
        Ok(comparison)
    }

    /// Whether the rule sets disagree on a move, which is far quicker to tell than a count.
    pub fn legality_differs(&mut self, game: &Game<'_>, sets: &[Rules]) -> Result<bool, Error> {
        Ok(Legality::of(&game.record()?, sets.iter(), &mut self.counter.referee)
            .first_disputed()
            .is_some())
    }
}

impl RuleComparison {
    fn add(&mut self, Terms { rules, komi, komi_basis, .. }: Terms<'_>, sets: &[Rules]) {
        let account = self.judgment.as_ref().map(|judgment| {
            let (common, own) = (judgment.common_ending(sets), judgment.ending(&rules));
            let account = if common == own {
                Account::of(own, &rules, komi)
            } else {
                Account::finished(common, own, &rules, komi)
            };
            let Assurance { confidence, doubts, .. } = judgment.assurance(&rules);
            if self.results.is_empty() || confidence > self.confidence {
                (self.confidence, self.doubts) = (confidence, (doubts, account.count.margin));
            }
            account
        });
        let base = self.results.first().map_or(account.as_ref(), |first| first.account.as_ref());
        let (count, both) = (account.as_ref().map(|own| &own.count), account.as_ref().zip(base));
        let counted = count.filter(|_| self.has_counted_winner());
        let offence = self.legality.first_illegal(self.results.len());
        let is_void = self.judgment.as_ref().is_some_and(|judgment| judgment.is_void(&rules));
        self.results.push(RuleResult {
            rules: rules.into_owned(),
            komi,
            komi_basis,
            first_illegal: offence.map(|offence| (offence.number, offence.violation)),
            margin: count.map(|count| count.margin),
            result: counted
                .map(|count| {
                    if is_void {
                        Outcome::Void
                    } else {
                        Outcome::of_count(count.margin, count.winner)
                    }
                })
                .or(self.recorded),
            shift: both.map(|(own, base)| own.count.margin - base.count.margin),
            causes: both.map(|(own, base)| own.against(base)).unwrap_or_default(),
            account,
        });
    }

    /// Whether the count decides who won. A resigned game keeps its winner under any rules.
    pub(crate) fn has_counted_winner(&self) -> bool {
        let recorded = self.judgment.as_ref().map_or(self.recorded, |judgment| judgment.recorded);
        !recorded.is_some_and(Outcome::is_early_win)
    }

    /// Whether some rule set gives another winner than the first.
    pub fn winner_differs(&self) -> bool {
        let winner = |result: &RuleResult| result.result.and_then(Outcome::winner);
        self.results.iter().any(|result| winner(result) != winner(&self.results[0]))
    }

    /// Whether some rule set gives another margin than the first.
    pub fn margin_differs(&self) -> bool {
        self.results.iter().any(|result| result.margin != self.results[0].margin)
    }

    /// The dead stones, if the game was counted.
    pub fn dead(&self) -> Option<&[Point]> {
        Some(&self.judgment.as_ref()?.stood.dead)
    }
}

#[derive(Default, Serialize)]
pub(crate) struct ComparisonRow<'a> {
    legality_differs: Option<bool>,
    winner_differs: Option<bool>,
    margin_differs: Option<bool>,
    disputed_move: Option<u32>,
    disputed_reason: Option<Violation>,
    confidence: Option<Confidence>,
    recorded: Option<Outcome>,
    dead: Option<Vec<String>>,
    results: Option<&'a [RuleResult]>,
}

/// With the keys of `sgfkit diff --format jsonl`.
impl Serialize for RuleComparison {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (disputed_move, disputed_reason) = self.disputed.unzip();
        let row = ComparisonRow {
            legality_differs: Some(self.disputed.is_some()),
            winner_differs: Some(self.winner_differs()),
            margin_differs: Some(self.margin_differs()),
            disputed_move,
            disputed_reason,
            confidence: Some(self.confidence),
            recorded: self.recorded,
            dead: self.dead().map(|dead| self.size.vertices(dead)),
            results: Some(&self.results),
        };
        row.serialize(serializer)
    }
}

impl Serialize for RuleResult {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (number, reason) = self.first_illegal.unzip();
        let terms = self.terms().map(|(term, points)| json!({"term": term, "points": points}));
        let row = json!({
            "rules": self.rules.name(),
            "komi": self.komi,
            "komi_basis": self.komi_basis,
            "legal": number.is_none(),
            "first_illegal_move": number,
            "reason": reason,
            "margin": self.margin,
            "winner": self.result.and_then(Winner::by),
            "result": self.result,
            "shift": self.shift,
            "terms": self.margin.map(|_| terms.collect::<Value>()),
        });
        row.serialize(serializer)
    }
}
