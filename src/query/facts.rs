//! What is known of one game, worked out only when it is asked for.

use std::borrow::Cow;
use std::fmt;

use serde::{Serialize, Serializer};

use crate::Error;
use crate::board::ByColor;
use crate::game::Game;
use crate::record::{Preferences, Record, Terms};
use crate::replay;
use crate::rules::{Points, Referee};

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

    /// Of the main line.
    pub fn played(&mut self) -> Played {
        *self.played.get_or_insert_with(|| {
            let is_legal = replay::play_main_line(self.record, &self.terms.rules, self.referee);
            Played { moves: self.referee.moves(), prisoners: self.referee.prisoners(), is_legal }
        })
    }
}

impl Game<'_> {
    /// What `ask` makes of the game's facts on these terms.
    pub(crate) fn with_facts<T>(
        &self,
        preferences: &Preferences,
        referee: &mut Referee,
        ask: impl FnOnce(&mut Facts<'_>) -> T,
    ) -> Result<T, Error> {
        let record = self.record()?;
        let terms = preferences.terms(&record);
        Ok(ask(&mut Facts::new(&record, &terms, self, referee)))
    }
}
