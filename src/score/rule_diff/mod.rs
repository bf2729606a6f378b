//! One game under several rule sets.

mod side;

use serde::{Serialize, Serializer};
use serde_json::{Value, json};

pub use side::Side;

use super::count::{Count, Ending};
use super::ledger::{Account, Cause};
use super::legality::Legality;
use super::scorer::Scorer;
use super::{Assurance, Confidence, Doubt, Judgment, Options, SetApart};
use crate::Error;
use crate::go::{Point, Points, Rules, Size, Violation};
use crate::record::{Basis, Game, Outcome, Record, Terms, Winner};

/// A game under one of the rule sets of a [`RuleComparison`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct RuleResult {
    /// That of its [`Side`].
    pub name: String,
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
    /// The lowest and the highest margin that the doubts allow; `None` for an unfinished game.
    pub(crate) range: Option<(Points, Points)>,
    /// Whether the result is our count's.
    pub(crate) decides: bool,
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
    /// Absent if the board is not counted.
    pub(crate) judgment: Option<Judgment>,
    pub(crate) size: Size,
}

impl Scorer {
    /// Judges and counts a game on each side, and accounts for the differences from the first.
    ///
    /// ```
    /// use sgfkit::{Scorer, Side};
    ///
    /// let text = b"(;SZ[7]KM[0]RE[W+7]AB[ca:cg]AW[da:dg];B[];W[])";
    /// let game = sgfkit::games(text).next().unwrap()?;
    /// let sides = [Side::recorded(), "chinese+komi=7".parse()?];
    /// let found = Scorer::new().compare_rules(&game, &sides)?;
    /// assert_eq!(found.results[1].result.unwrap().to_string(), "W+14");
    /// let (term, points) = found.results[1].terms().next().unwrap();
    /// assert_eq!((term, Some(points)), ("komi", found.results[1].shift));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn compare_rules(
        &mut self,
        game: &Game<'_>,
        sides: &[Side],
    ) -> Result<RuleComparison, Error> {
        let record = game.record()?;
        let terms: Vec<_> =
            sides.iter().map(|side| side.terms(&self.preferences, &record)).collect();
        let sets: Vec<Rules> = terms.iter().map(|terms| terms.rules.clone().into_owned()).collect();
        let legality = Legality::of(&record, sets.iter(), &mut self.counter.referee);
        let from_result = self.options.from_result || sides.first().is_some_and(Side::is_recorded);
        let (options, played) = (
            Options { from_result, wants_margins: true, ..self.options.clone() },
            self.preferences.played_under(&record),
        );
        let told = record.counted_margin().filter(|&margin| {
            sides.first().is_some_and(Side::is_recorded)
                && options.named.is_empty()
                && options.move_number.is_none()
                && (margin + played.komi).fraction() == 0
                && sets.iter().all(|rules| rules.differs_only_in_komi(&played.rules))
        });
        let judgment = (told.is_none() && options.counts(&record))
            .then(|| self.counter.judge(&record, &played, &sets, &options))
            .transpose()?;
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
        for (side, terms) in sides.iter().zip(terms) {
            comparison.add(side, terms, &sets, &record);
        }
        if let Some(margin) = told {
            comparison.shift_by_komi(margin);
        }
        Ok(comparison)
    }

    /// Whether the sides disagree on a move, which is far quicker to tell than a count.
    pub fn legality_differs(&mut self, game: &Game<'_>, sides: &[Side]) -> Result<bool, Error> {
        let record = game.record()?;
        let terms: Vec<_> =
            sides.iter().map(|side| side.terms(&self.preferences, &record)).collect();
        let sets = terms.iter().map(|terms| &*terms.rules);
        Ok(Legality::of(&record, sets, &mut self.counter.referee).first_disputed().is_some())
    }
}

/// With `recorded`, the margin is that one, and what the count lacks of it is unplaced.
fn account(
    judgment: &Judgment,
    terms: &Terms<'_>,
    sets: &[Rules],
    recorded: Option<Points>,
) -> Account {
    let (rules, komi) = (&*terms.rules, terms.komi);
    let (common, own) = (judgment.common_ending(sets), judgment.ending(rules));
    let lack = recorded.map_or(Points::ZERO, |margin| margin - Count::of(own, rules, komi).margin);
    let with_lack =
        |ending: &Ending| Ending { unexplained: ending.unexplained + lack, ..ending.clone() };
    if common == own {
        Account::of(&with_lack(own), rules, komi)
    } else {
        Account::finished(&with_lack(common), &with_lack(own), rules, komi)
    }
}

impl RuleComparison {
    fn add(&mut self, side: &Side, terms: Terms<'_>, sets: &[Rules], record: &Record<'_>) {
        let judgment = self.judgment.as_ref();
        let terms = judgment.iter().fold(terms, |terms, judgment| judgment.complete(terms));
        let is_recorded =
            side.is_recorded() && judgment.is_some_and(|judgment| judgment.is_last_position);
        let recorded = record.counted_margin().filter(|_| is_recorded);
        let mut range = None;
        let account = judgment.map(|judgment| {
            let account = account(judgment, &terms, sets, recorded);
            let margin = account.count.margin;
            let Assurance { confidence, doubts, .. } =
                judgment.assurance_on(&terms, judgment.assurance(&terms.rules));
            let ours =
                (confidence != Confidence::Unfinished).then(|| Doubt::range(&doubts, margin));
            range = recorded.map(|margin| (margin, margin)).or(ours);
            if self.results.is_empty() || confidence > self.confidence {
                (self.confidence, self.doubts) = (confidence, (doubts, margin));
            }
            account
        });
        let base = self.results.first().map_or(account.as_ref(), |first| first.account.as_ref());
        let (count, both) = (account.as_ref().map(|own| &own.count), account.as_ref().zip(base));
        let counted = count
            .filter(|_| !judgment.is_some_and(|judgment| judgment.leaves_winner_to_record(&terms)))
            .filter(|_| self.has_counted_winner() && !(is_recorded && record.winner().is_some()));
        let offence = self.legality.first_illegal(self.results.len());
        let is_void = judgment.is_some_and(|judgment| judgment.is_void(&terms.rules));
        let result = |count: &Count| {
            if is_void { Outcome::Void } else { Outcome::of_count(count.margin, count.winner) }
        };
        self.results.push(RuleResult {
            name: side.name.clone(),
            rules: terms.rules.into_owned(),
            komi: terms.komi,
            komi_basis: terms.komi_basis,
            first_illegal: offence.map(|offence| (offence.number, offence.violation)),
            margin: count.map(|count| count.margin),
            result: counted.map(result).or(self.recorded),
            decides: counted.is_some(),
            shift: both.map(|(own, base)| own.count.margin - base.count.margin),
            causes: both.map(|(own, base)| own.against(base)).unwrap_or_default(),
            account,
            range,
        });
    }

    /// Another komi moves the recorded margin by just that much, so the board is not counted.
    fn shift_by_komi(&mut self, recorded: Points) {
        let played = self.results[0].komi;
        (self.confidence, self.doubts.1) = (Confidence::Settled, recorded);
        for (index, result) in self.results.iter_mut().enumerate() {
            let (shift, margin) = (played - result.komi, recorded + played - result.komi);
            (result.margin, result.shift, result.range) =
                (Some(margin), Some(shift), Some((margin, margin)));
            result.causes.extend((shift != Points::ZERO).then_some((Cause::Komi, shift)));
            result.decides = index > 0 || self.recorded.and_then(Outcome::winner).is_none();
            if result.decides {
                result.result = Some(Outcome::of_count(margin, result.rules.winner(margin)));
            }
        }
    }

    /// Whether there are margins to compare.
    pub(crate) fn is_counted(&self) -> bool {
        self.results.first().is_some_and(|first| first.margin.is_some())
    }

    /// Why the recorded result is not to be trusted, if it was to steer the count.
    pub fn set_apart(&self) -> Option<SetApart> {
        self.judgment.as_ref()?.followed.as_ref()?.set_apart
    }

    pub(crate) fn objection(&self) -> Option<String> {
        self.judgment.as_ref()?.followed.as_ref()?.objection()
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

    /// The dead stones, if the board was counted. A change of komi alone needs no count.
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
    set_apart: Option<SetApart>,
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
            set_apart: self.set_apart(),
        };
        row.serialize(serializer)
    }
}

impl Serialize for RuleResult {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (number, reason) = self.first_illegal.unzip();
        let terms = self.terms().map(|(term, points)| json!({"term": term, "points": points}));
        let row = json!({
            "rules": self.name,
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
            "rule_set": self.rules.name(),
            "winner_from": self.result.map(|result| result.source(self.decides)),
            "margin_low": self.range.map(|range| range.0),
            "margin_high": self.range.map(|range| range.1),
        });
        row.serialize(serializer)
    }
}
