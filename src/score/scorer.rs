//! Counts games.

use std::num::NonZeroU32;

use serde::{Serialize, Serializer};
use serde_json::{Map, Value, json};

use super::{Confidence, Counter, DeadFrom, Doubt, Finish, Score, SetApart, annotate};
use crate::go::{Point, Points, Rules, Size};
use crate::record::{
    Basis, Game, KomiChoice, Outcome, Preferences, Record, Terms, Winner, changes,
    custom_rules_value,
};
use crate::sgf::GameTree;
use crate::{Error, score};

/// Counts games, keeping its memory from one to the next. The recorded result is only compared
/// afterwards, unless [`Scorer::from_result`] says otherwise.
///
/// ```
/// use sgfkit::{Color, Item, Rules, Scorer};
///
/// let game = sgfkit::games(b"(;SZ[7]KM[0.5]AB[da:dg]AW[ea:eg];B[];W[])").next().unwrap()?;
/// let score = Scorer::new().rules(Rules::named("chinese")?).count(&game)?;
/// assert_eq!(score.margin.to_string(), "6.5");
/// assert_eq!(score.owner(game.size()?.point("A1").unwrap()), Some(Color::Black));
/// assert!(score.doubts.is_empty() && score.breakdown().any(|line| line.0 == Item::Stones));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Default)]
#[must_use]
pub struct Scorer {
    pub(crate) preferences: Preferences,
    pub(crate) options: score::Options,
    pub(crate) counter: Counter,
}

/// The terms of a game, and its count.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ScoreReport {
    /// The rule set that counts.
    pub rules: Rules,
    /// Where it came from.
    pub rules_basis: Basis,
    /// In points.
    pub komi: Points,
    /// Where it came from.
    pub komi_basis: Basis,
    /// What the record says.
    pub recorded: Option<Outcome>,
    /// The count's, unless the game was decided in another way.
    pub result: Option<Outcome>,
    /// `None` for a game lost by resignation, time or forfeit, unless an estimate was asked for.
    pub score: Option<Score>,
    pub(crate) size: Size,
}

impl Scorer {
    /// Counts by each record's own rules and komi.
    pub fn new() -> Scorer {
        Scorer::default()
    }

    /// Counts by these rules, whatever a record says.
    pub fn rules(mut self, rules: Rules) -> Scorer {
        self.preferences.rules = Some(rules);
        self
    }

    /// Counts with this komi, whatever a record says.
    pub fn komi(mut self, komi: Points) -> Scorer {
        self.preferences.komi = Some(KomiChoice::Points(komi));
        self
    }

    /// Counts on these terms, in place of any rules and komi that were given before.
    pub fn preferences(self, preferences: Preferences) -> Scorer {
        Scorer { preferences, ..self }
    }

    /// As [`Scorer::dead`], [`Scorer::also_dead`] and [`Scorer::alive`], for boards of any size.
    pub fn named_stones(mut self, named: score::NamedStones) -> Scorer {
        self.options.named = named;
        self
    }

    /// Takes the chains on these points for dead, and no others. Stones that are left out although
    /// they are plainly dead make the count doubtful.
    pub fn dead(mut self, stones: impl IntoIterator<Item = Point>) -> Scorer {
        self.options.named.dead = Some(stones.into_iter().map(name).collect());
        self
    }

    /// Adds the chains on these points to the dead stones that are marked or found.
    pub fn also_dead(mut self, stones: impl IntoIterator<Item = Point>) -> Scorer {
        self.options.named.also_dead = stones.into_iter().map(name).collect();
        self
    }

    /// Takes the groups on these points for alive, and still finds the other dead stones.
    pub fn alive(mut self, stones: impl IntoIterator<Item = Point>) -> Scorer {
        self.options.named.alive = stones.into_iter().map(name).collect();
        self
    }

    /// Counts the position after this move of the main line, and not the last.
    pub fn after_move(mut self, number: u32) -> Scorer {
        self.options.move_number = Some(number);
        self
    }

    /// Reads life and death, and the ending, so many times as far.
    pub fn effort(mut self, times: NonZeroU32) -> Scorer {
        self.options.effort = Some(times);
        self
    }

    /// Finds the dead stones even where `TB` and `TW` mark them.
    pub fn ignore_marks(mut self) -> Scorer {
        self.options.ignore_marks = true;
        self
    }

    /// When to play the remaining moves first.
    pub fn finish(mut self, finish: Finish) -> Scorer {
        self.options.finish = finish;
        self
    }

    /// Lets reports count the games that ended by resignation, time or forfeit too.
    pub fn estimate(mut self) -> Scorer {
        self.options.count_all = true;
        self
    }

    /// Lets the recorded margin steer the count: the dead stones and the ending are chosen to give it
    /// under the game's own rules and komi, and what the board cannot explain is [`Score::unplaced`].
    pub fn from_result(mut self) -> Scorer {
        self.options.from_result = true;
        self
    }

    /// Counts a game, however it ended.
    pub fn count(&mut self, game: &Game<'_>) -> Result<Score, Error> {
        let record = game.record()?;
        Score::of(
            &record,
            &self.preferences.terms(&record),
            &self.preferences,
            &self.options,
            &mut self.counter,
        )
    }

    /// Says on what terms a game is judged, and counts it unless it was decided in another way.
    pub fn report(&mut self, game: &Game<'_>) -> Result<ScoreReport, Error> {
        let record = game.record()?;
        let score = self.options.counts(&record).then(|| self.count(game)).transpose()?;
        let Terms { rules, rules_basis, komi, komi_basis } = self.preferences.terms(&record);
        let (recorded, size) = (record.outcome(), record.size);
        let result = score.as_ref().map(|score| score.result).or(recorded);
        Ok(ScoreReport {
            rules: rules.into_owned(),
            rules_basis,
            komi: score.as_ref().map_or(komi, Score::komi),
            komi_basis,
            recorded,
            result,
            score,
            size,
        })
    }
}

fn name(point: Point) -> String {
    point.letters().into_iter().map(char::from).collect()
}

impl Game<'_> {
    /// Finds the dead stones, finishes the game if need be, and counts it under `rules` or else its
    /// own. The recorded result plays no part in the margin, so a resigned game is counted too; its
    /// [`Score::result`] is still the resignation.
    ///
    /// ```
    /// use sgfkit::Color;
    ///
    /// let text = b"(;SZ[7]KM[0.5]AB[da:dg]AW[ea:eg];B[];W[])";
    /// let score = sgfkit::games(text).next().unwrap()?.score(None)?;
    /// assert_eq!((score.margin.to_string(), score.winner), ("6.5".to_owned(), Some(Color::Black)));
    /// # Ok::<(), sgfkit::Error>(())
    /// ```
    pub fn score(&self, rules: Option<&Rules>) -> Result<Score, Error> {
        rules.into_iter().cloned().fold(Scorer::new(), Scorer::rules).count(self)
    }
}

impl GameTree {
    /// Adds a count of this game: the finishing moves, and the territory as `TB` and `TW`. A game
    /// that is unfinished, was set apart or has stones in doubt is left as it is.
    pub fn add_count(&mut self, score: &Score) {
        annotate::annotate(self, score);
    }

    /// Writes the rules, komi and result of a count of this game, and keeps what they displace in
    /// `XO`. Returns false, and writes nothing, unless the count shows its result: it must be
    /// settled or confirmed by the record, and must not be a near miss of the recorded margin.
    /// Terms that were only assumed are written where the record would otherwise be read by others.
    pub fn update_terms(&mut self, report: &ScoreReport) -> bool {
        let is_sound = |score: &&Score| score.is_shown && score.can_be_marked();
        let Some(score) = report.score.as_ref().filter(is_sound) else { return false };
        let rules = report.rules.without_imposed_komi();
        let unaided = |tree: &GameTree| {
            Some(Preferences::default().played_under(&Record::read(tree.view()).ok()?))
        };
        let mut changes = Vec::new();
        let komi = ("KM", Some(report.komi.to_string()));
        let keeps_komi = report.komi_basis == Basis::Assumed
            && unaided(self).is_some_and(|terms| terms.komi == report.komi);
        changes.extend((!keeps_komi).then_some(komi));
        changes.extend(score.decides.then(|| ("RE", Some(score.result.to_string()))));
        // The rules that are assumed depend on the komi.
        let keeps_rules = report.rules_basis == Basis::Assumed && {
            let mut changed = self.clone();
            changes::change(&mut changed, &changes, changes::Displaced::Kept).is_ok()
                && unaided(&changed).is_some_and(|terms| *terms.rules == rules)
        };
        if !keeps_rules {
            let name = ("RU", Some(rules.sgf_name().to_owned()));
            changes.splice(0..0, [name, ("XR", custom_rules_value(&rules))]);
        }
        let mut changed = self.clone();
        changes::change(&mut changed, &changes, changes::Displaced::Kept)
            .map(|_| *self = changed)
            .is_ok()
    }
}

#[derive(Default, Serialize)]
pub(crate) struct ScoreRow {
    rules: Option<String>,
    rules_basis: Option<Basis>,
    komi: Option<Points>,
    komi_basis: Option<Basis>,
    margin: Option<Points>,
    winner: Option<Winner>,
    result: Option<Outcome>,
    result_in_stones: Option<Outcome>,
    confidence: Option<Confidence>,
    margin_low: Option<Points>,
    margin_high: Option<Points>,
    recorded: Option<Outcome>,
    agrees: Option<bool>,
    mismatch: Option<bool>,
    mismatch_cause: Option<&'static str>,
    dead: Option<Vec<String>>,
    dead_from: Option<DeadFrom>,
    added_moves: Option<Vec<String>>,
    doubts: Option<Vec<Value>>,
    breakdown: Option<Map<String, Value>>,
    chance: Option<f64>,
    unplaced: Option<Points>,
    winner_from: Option<&'static str>,
    set_apart: Option<SetApart>,
}

impl ScoreReport {
    /// A row without values, which names the columns.
    pub fn blank_row() -> impl Serialize {
        ScoreRow::default()
    }
}

/// With the keys of `sgfkit score --format jsonl`.
impl Serialize for ScoreReport {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let known = ScoreRow {
            rules: Some(self.rules.name().to_owned()),
            rules_basis: Some(self.rules_basis),
            komi: Some(self.komi),
            komi_basis: Some(self.komi_basis),
            winner: self.result.and_then(Winner::by),
            result: self.result,
            confidence: Some(Confidence::Unfinished),
            recorded: self.recorded,
            winner_from: self.result.map(|result| {
                result.source(self.score.as_ref().is_some_and(|score| score.decides))
            }),
            mismatch: Some(false),
            ..ScoreRow::default()
        };
        let (Some(score), size) = (&self.score, self.size) else {
            return known.serialize(serializer);
        };
        let items = score.breakdown().map(|(item, black, white)| {
            (item.key().to_owned(), json!({"black": black, "white": white}))
        });
        let doubt =
            |doubt: &Doubt| json!({"kind": doubt.kind, "points": size.vertices(&doubt.points)});
        let in_stones = Outcome::of_count(score.margin.halved(), score.winner);
        let (margin_low, margin_high) = score.range().unzip();
        let row = ScoreRow {
            margin: Some(score.margin),
            result_in_stones: self.rules.result_in_stones.then_some(in_stones),
            confidence: Some(score.confidence),
            margin_low,
            margin_high,
            agrees: score.agrees,
            mismatch: Some(score.contradiction().is_some()),
            mismatch_cause: score
                .mismatch
                .as_ref()
                .and_then(|found| Some(found.causes.first()?.slip.key())),
            dead: Some(size.vertices(&score.dead)),
            dead_from: Some(score.dead_from),
            added_moves: Some(
                score.added_moves.iter().map(|&played| size.move_name(played)).collect(),
            ),
            doubts: Some(score.doubts.iter().map(doubt).collect()),
            breakdown: Some(items.collect()),
            chance: Some(score.chance()),
            unplaced: Some(score.unplaced()),
            set_apart: score.set_apart(),
            ..known
        };
        row.serialize(serializer)
    }
}
