//! Totals of any kind for each value of some fields.

use std::collections::HashMap;

use crate::Error;
use crate::collection::query::facts::{Facts, Value};
use crate::collection::query::fields::{Column, Kind};
use crate::go::{ByColor, Color};
use crate::record::{Preferences, Rank};

/// A name that games are grouped by, with the fields that it stands for.
pub(crate) type By = (String, Vec<Column>);

/// The fields by whose values games are grouped.
#[derive(Clone, Default)]
pub struct Grouping {
    pub(crate) names: Vec<By>,
    pub(crate) preferences: Preferences,
}

impl Grouping {
    /// The preferences give the rules and komi that the fields go by.
    pub fn new(names: &[String], preferences: Preferences) -> Result<Grouping, Error> {
        let by = |name: &String| Ok((name.trim().to_owned(), Column::all_named(name.trim())?));
        Ok(Grouping {
            names: names.iter().map(by).collect::<Result<_, _>>().map_err(Error::NoSuchField)?,
            preferences,
        })
    }

    /// Whether all games are in one group.
    pub fn is_empty(&self) -> bool {
        self.names.is_empty()
    }
}

pub(crate) type Key = Vec<Value<'static>>;

pub(crate) trait Total: Default {
    fn games(&self) -> u64;
    fn absorb(&mut self, more: &Self);
}

pub(crate) fn is_by_player(by: &Grouping) -> bool {
    by.names.iter().any(|(name, _)| name == "player")
}

/// The groups of a game, each with the colours that its `player` had. Such a name puts a game into a
/// group for each of its values.
pub(crate) fn keys(by: &Grouping, facts: &mut Facts<'_>) -> Vec<(Key, ByColor<bool>)> {
    let mut keys = vec![(Key::new(), ByColor::default())];
    for (name, columns) in &by.names {
        let all: Vec<_> = columns.iter().map(|column| column.read(facts).into_owned()).collect();
        let mut values = match &all[..] {
            [Value::Texts(codes)] if name == "finding" => {
                codes.iter().cloned().map(Value::Text).collect()
            }
            _ => all.clone(),
        };
        values.dedup();
        let longer = |(key, colors): &(Key, ByColor<bool>), value: &Value<'static>| {
            let own = |color: Color| all[color as usize] == *value;
            (
                [&key[..], std::slice::from_ref(value)].concat(),
                if name == "player" { ByColor::from_fn(own) } else { *colors },
            )
        };
        keys = keys.iter().flat_map(|key| values.iter().map(|value| longer(key, value))).collect();
    }
    keys
}

#[derive(Default)]
pub(crate) struct Groups<T>(HashMap<Key, T>);

impl<T: Total> Groups<T> {
    pub fn add(&mut self, key: Key, more: &T) {
        self.0.entry(key).or_default().absorb(more);
    }

    pub fn absorb(&mut self, page: Groups<T>) {
        page.0.into_iter().for_each(|(key, group)| self.add(key, &group));
    }

    /// Values with an order of their own keep it; names go by their number of games.
    pub fn in_order(self, by: &Grouping) -> Vec<(Key, T)> {
        let mut groups: Vec<_> = self.0.into_iter().collect();
        groups.sort_by_cached_key(|(key, group)| {
            let places = key
                .iter()
                .zip(&by.names)
                .map(|(value, (_, columns))| Place::of(value, columns[0].kind()));
            (
                std::cmp::Reverse(if is_ordered(by) { 0 } else { group.games() }),
                places.collect::<Vec<_>>(),
            )
        });
        groups
    }
}

/// Whether the groups come in an order of their values.
pub(crate) fn is_ordered(by: &Grouping) -> bool {
    by.names.iter().any(|(_, columns)| columns[0].kind() != Kind::Text)
}

/// Where a value stands among those of its field. Unknown ones come last.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Place(bool, Option<i64>, Option<Rank>, String);

impl Place {
    fn of(value: &Value<'_>, kind: Kind) -> Place {
        let text = value.to_string();
        let number = value.hundredths().filter(|_| kind != Kind::Date);
        Place(*value == Value::Null, number, Rank::read(&text).filter(|_| kind == Kind::Rank), text)
    }
}
