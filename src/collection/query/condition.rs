//! The conditions of a filter, and how a game meets them. `docs/collections.md` has the language.

use std::cmp::Ordering;

use super::facts::{Facts, Value};
use super::fields::Column;
use crate::record::{Date, DateReading, Rank};

#[derive(Clone)]
pub(crate) enum Condition {
    All(Vec<Condition>),
    Any(Vec<Condition>),
    /// With its text, which explains a refusal.
    Not(Box<Condition>, String),
    /// Met if any of the columns passes any of the tests.
    Leaf {
        columns: Vec<Column>,
        tests: Vec<Test>,
        text: String,
    },
}

pub(super) type Order = fn(Ordering) -> bool;

#[derive(Clone)]
pub(crate) enum Test {
    /// True, or for other values, known.
    Holds,
    /// Each bound, with the orders of the value against it that pass.
    Within(Vec<(Literal, Order)>),
    /// In small letters.
    Contains(String),
    Matches(regex_lite::Regex),
}

#[derive(Clone)]
pub(crate) enum Literal {
    /// In small letters.
    Text(String),
    Hundredths(i64),
    Flag(bool),
    Date(Date),
    Rank(Rank),
}

impl Literal {
    pub(super) fn is_past(&self, other: &Literal) -> bool {
        match (self, other) {
            (Literal::Hundredths(this), Literal::Hundredths(other)) => this > other,
            (Literal::Rank(this), Literal::Rank(other)) => this > other,
            (Literal::Date(this), Literal::Date(other)) => this.year > other.year,
            _ => false,
        }
    }

    /// How a value stands to this one, if that can be told.
    fn order_of(&self, value: &Value<'_>) -> Option<Ordering> {
        match (self, value) {
            (Literal::Hundredths(number), _) => Some(value.hundredths()?.cmp(number)),
            (Literal::Flag(flag), Value::Flag(found)) => Some(found.cmp(flag)),
            (Literal::Text(text), Value::Text(found)) => Some(found.to_lowercase().cmp(text)),
            (Literal::Date(date), Value::Text(found)) => {
                // Only the parts that the literal gives count, and the game must give them too.
                let found = DateReading::of(found).first()?;
                let parts =
                    [(found.year, date.year), (found.month, date.month), (found.day, date.day)];
                match parts.into_iter().take_while(|part| part.1 > 0).find(|part| part.0 != part.1)
                {
                    Some((found, wanted)) => (found > 0).then(|| found.cmp(&wanted)),
                    None => Some(Ordering::Equal),
                }
            }
            _ => None,
        }
    }
}

impl Test {
    fn passes(&self, value: &Value<'_>) -> bool {
        if let Value::Texts(texts) = value {
            return texts.iter().any(|text| self.passes(&Value::Text(text.as_ref().into())));
        }
        match self {
            _ if *value == Value::Null => false,
            Test::Holds => *value != Value::Flag(false),
            // A pair passes if either of its players does.
            Test::Within(bounds) if matches!(bounds.first(), Some((Literal::Rank(_), _))) => {
                let Value::Text(text) = value else { return false };
                Rank::of_each(text).into_iter().flatten().any(|rank| {
                    bounds.iter().all(|(bound, wanted)| {
                        matches!(bound, Literal::Rank(bound) if wanted(rank.cmp(bound)))
                    })
                })
            }
            Test::Within(bounds) => {
                bounds.iter().all(|(bound, wanted)| bound.order_of(value).is_some_and(wanted))
            }
            Test::Contains(part) => value.to_string().to_lowercase().contains(part),
            Test::Matches(pattern) => pattern.is_match(&value.to_string()),
        }
    }
}

impl Condition {
    pub fn admits(&self, facts: &mut Facts<'_>) -> bool {
        match self {
            Condition::All(parts) => parts.iter().all(|part| part.admits(facts)),
            Condition::Any(parts) => parts.iter().any(|part| part.admits(facts)),
            Condition::Not(part, _) => !part.admits(facts),
            Condition::Leaf { columns, tests, .. } => columns.iter().any(|column| {
                let value = column.read(facts);
                tests.iter().any(|test| test.passes(&value))
            }),
        }
    }

    pub fn uses(&self, field: &str) -> bool {
        match self {
            Condition::All(parts) | Condition::Any(parts) => {
                parts.iter().any(|part| part.uses(field))
            }
            Condition::Not(part, _) => part.uses(field),
            Condition::Leaf { columns, .. } => columns.iter().any(|column| column.name() == field),
        }
    }

    /// Why a game that is not admitted is not.
    pub fn objection(&self, facts: &mut Facts<'_>) -> String {
        match self {
            Condition::All(parts) => parts
                .iter()
                .find(|part| !part.admits(facts))
                .map(|part| part.objection(facts))
                .unwrap_or_default(),
            Condition::Any(parts) => {
                parts.iter().map(|part| part.objection(facts)).collect::<Vec<_>>().join(", and ")
            }
            Condition::Not(_, text) => format!("fails `{text}`"),
            Condition::Leaf { columns, text, .. } => {
                let found = columns.iter().map(|column| match column.read(facts) {
                    Value::Null => format!("{} is unknown", column.name()),
                    value => format!("{} is {:.60}", column.name(), value.to_string()),
                });
                format!("fails `{text}` ({})", found.collect::<Vec<_>>().join(", "))
            }
        }
    }
}
