//! Games, wins and mean length for each value of some fields.

use std::collections::HashMap;

use crate::board::Color;
use crate::query::facts::{Facts, Value};
use crate::query::fields::{Column, Kind};
use crate::record::{Rank, Winner};

/// Each name that games are grouped by, with the fields that it stands for.
pub(crate) type Grouping = [(String, Vec<Column>)];

#[derive(Clone, Copy, Default)]
pub(crate) struct Totals {
    pub games: u64,
    pub wins: [u64; 2],
    pub moves: u64,
}

pub(crate) type Key = Vec<Value<'static>>;

#[derive(Default)]
pub struct Summary(HashMap<Key, Totals>);

impl Summary {
    /// A name such as `player` puts a game into a group for each of its values.
    pub fn add(&mut self, by: &Grouping, facts: &mut Facts<'_>) {
        let mut keys: Vec<Key> = vec![Vec::new()];
        for (_, columns) in by {
            let mut values: Vec<_> =
                columns.iter().map(|column| column.read(facts).into_owned()).collect();
            values.dedup();
            keys = keys
                .iter()
                .flat_map(|key| {
                    values.iter().map(move |value| [&key[..], std::slice::from_ref(value)].concat())
                })
                .collect();
        }
        let wins = Color::BOTH
            .map(|color| u64::from(facts.record.winner() == Some(Winner::of(Some(color)))));
        let group = Totals { games: 1, wins, moves: facts.played().moves.into() };
        keys.into_iter().for_each(|key| self.merge(key, group));
    }

    fn merge(&mut self, key: Key, more: Totals) {
        let group = self.0.entry(key).or_default();
        *group = Totals {
            games: group.games + more.games,
            wins: [0, 1].map(|side| group.wins[side] + more.wins[side]),
            moves: group.moves + more.moves,
        };
    }

    pub fn absorb(&mut self, page: Summary) {
        page.0.into_iter().for_each(|(key, group)| self.merge(key, group));
    }

    pub fn in_order(self, by: &Grouping) -> Vec<(Key, Totals)> {
        let kinds: Vec<Kind> = by.iter().map(|(_, columns)| columns[0].kind()).collect();
        let mut groups: Vec<(Key, Totals)> = self.0.into_iter().collect();
        // Values with an order of their own keep it; names go by their number of games.
        groups.sort_by_cached_key(|(key, group)| {
            let place = |(value, &kind): (&Value<'_>, &Kind)| {
                let text = value.to_string();
                (
                    *value == Value::Null,
                    value.hundredths().filter(|_| kind != Kind::Date),
                    Rank::read(&text).filter(|_| kind == Kind::Rank),
                    text,
                )
            };
            let by_games =
                if kinds.iter().all(|&kind| kind == Kind::Text) { group.games } else { 0 };
            (std::cmp::Reverse(by_games), key.iter().zip(&kinds).map(place).collect::<Vec<_>>())
        });
        groups
    }
}
