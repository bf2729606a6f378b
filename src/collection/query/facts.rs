//! What is known of one game, worked out only when it is asked for.

use std::borrow::Cow;
use std::fmt;

use serde::{Serialize, Serializer};

use crate::Error;
use crate::check::{self, Findings};
use crate::go::{ByColor, Points, Referee};
use crate::record::{Basis, Game, KomiChoice, Preferences, Record, Terms, walk};

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize)]
#[serde(untagged)]
pub(crate) enum Value<'a> {
    #[default]
    Null,
    Flag(bool),
    Count(u64),
    Points(Points),
    Text(Cow<'a, str>),
    /// The values of a property that has several. They are shown as one text, so that a column
    /// keeps its type.
    #[serde(serialize_with = "serialize_joined")]
    Texts(Vec<Cow<'a, str>>),
}

fn joined(texts: &[Cow<'_, str>]) -> String {
    texts.join(if texts.iter().any(|text| text.contains(char::is_whitespace)) { "; " } else { " " })
}

fn serialize_joined<S: Serializer>(texts: &[Cow<'_, str>], out: S) -> Result<S::Ok, S::Error> {
    out.serialize_str(&joined(texts))
}

impl Value<'_> {
    /// Also of a text that is a number.
    pub fn hundredths(&self) -> Option<i64> {
        match self {
            Value::Count(count) => Some(*count as i64 * 100),
            Value::Points(points) => Some(points.hundredths()),
            Value::Text(text) => text
                .trim()
                .parse::<f64>()
                .ok()
                .filter(|number| number.is_finite())
                .map(|number| (number * 100.0).round() as i64),
            Value::Null | Value::Flag(_) | Value::Texts(_) => None,
        }
    }

    pub fn into_owned(self) -> Value<'static> {
        match self {
            Value::Null => Value::Null,
            Value::Flag(flag) => Value::Flag(flag),
            Value::Count(count) => Value::Count(count),
            Value::Points(points) => Value::Points(points),
            Value::Text(text) => Value::Text(text.into_owned().into()),
            Value::Texts(texts) => {
                Value::Texts(texts.into_iter().map(|text| text.into_owned().into()).collect())
            }
        }
    }
}

impl fmt::Display for Value<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Value::Null => Ok(()),
            Value::Flag(flag) => flag.fmt(f),
            Value::Count(count) => count.fmt(f),
            Value::Points(points) => points.fmt(f),
            Value::Text(text) => text.fmt(f),
            Value::Texts(texts) => joined(texts).fmt(f),
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Played {
    pub moves: u32,
    pub prisoners: ByColor<u32>,
    pub is_legal: bool,
}

pub(crate) struct Facts<'a> {
    pub record: &'a Record<'a>,
    pub terms: &'a Terms<'a>,
    pub game: &'a Game<'a>,
    referee: &'a mut Referee,
    played: Option<Played>,
}

impl<'a> Facts<'a> {
    pub fn new(
        record: &'a Record<'a>,
        terms: &'a Terms<'a>,
        game: &'a Game<'a>,
        referee: &'a mut Referee,
    ) -> Self {
        Facts { record, terms, game, referee, played: None }
    }

    /// The codes of all that `validate` finds on these terms, each once.
    pub fn findings(&self, with_results: bool) -> Value<'static> {
        let (rules, komi) = (
            Some(self.terms.rules.clone().into_owned()),
            Some(KomiChoice::Points(self.terms.komi)),
        );
        let is_given = |basis| basis == Basis::Given;
        let preferences = Preferences {
            rules: rules.clone().filter(|_| is_given(self.terms.rules_basis)),
            default_rules: rules,
            komi: komi.filter(|_| is_given(self.terms.komi_basis)),
            default_komi: komi.filter(|_| self.terms.komi_basis == Basis::Assumed),
            ..Preferences::default()
        };
        let options = check::Options { preferences, results: with_results, ..Default::default() };
        let (mut findings, game) = (Findings::new(&options.policy), self.game);
        game.check(
            (game.tree(), game.storage.first_game),
            &options,
            &mut Default::default(),
            &mut findings,
        );
        let mut codes: Vec<_> =
            findings.finish().2.into_iter().map(|count| Cow::from(count.0.name())).collect();
        codes.sort_unstable();
        codes.dedup();
        if codes.is_empty() { Value::Null } else { Value::Texts(codes) }
    }

    /// Of the main line.
    pub fn played(&mut self) -> Played {
        *self.played.get_or_insert_with(|| {
            let is_legal = walk::play_main_line(self.record, &self.terms.rules, self.referee);
            Played { moves: self.referee.moves(), prisoners: self.referee.prisoners(), is_legal }
        })
    }
}

impl Game<'_> {
    /// What `ask` makes of the game's facts on these terms.
    pub(crate) fn with_facts<T>(
        &self,
        preferences: &Preferences,
        ask: impl FnOnce(&mut Facts<'_>) -> T,
    ) -> Result<T, Error> {
        // A referee's tables are worth keeping from one game to the next.
        thread_local!(static REFEREE: std::cell::Cell<Option<Box<Referee>>> = const { std::cell::Cell::new(None) });
        let record = self.record()?;
        let (terms, mut referee) = (preferences.terms(&record), REFEREE.take().unwrap_or_default());
        let answer = ask(&mut Facts::new(&record, &terms, self, &mut referee));
        REFEREE.set(Some(referee));
        Ok(answer)
    }
}
