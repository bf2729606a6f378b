//! `info --by`: games, Black's win rate and mean length for each value of some fields.

use std::collections::HashMap;

use super::{Columns, Row};
use crate::board::Color;
use crate::cli::options::Format;
use crate::cli::rows;
use crate::cli::text::{bar, grouped, percent, printable, table};
use crate::query::facts::{Facts, Value};
use crate::query::fields::Kind;
use crate::record::Rank;
use crate::rules::Points;

#[derive(Clone, Copy, Default)]
struct Group {
    games: u64,
    wins: [u64; 2],
    moves: u64,
}

type Key = Vec<Value<'static>>;

#[derive(Default)]
pub struct Summary(HashMap<Key, Group>);

impl Summary {
    /// A name such as `player` puts a game into a group for each of its values.
    pub fn add(&mut self, by: &[(String, Columns)], facts: &mut Facts<'_>) {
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
        let wins = Color::BOTH.map(|color| u64::from(facts.record.winner() == Some(Some(color))));
        let group = Group { games: 1, wins, moves: facts.played().moves.into() };
        keys.into_iter().for_each(|key| self.merge(key, group));
    }

    fn merge(&mut self, key: Key, more: Group) {
        let group = self.0.entry(key).or_default();
        *group = Group {
            games: group.games + more.games,
            wins: [0, 1].map(|side| group.wins[side] + more.wins[side]),
            moves: group.moves + more.moves,
        };
    }

    pub fn absorb(&mut self, page: Summary) {
        page.0.into_iter().for_each(|(key, group)| self.merge(key, group));
    }

    pub fn report(self, by: &[(String, Columns)], format: Format) -> String {
        let kinds: Vec<Kind> = by.iter().map(|(_, columns)| columns[0].kind()).collect();
        let mut groups: Vec<(Key, Group)> = self.0.into_iter().collect();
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
        if format == Format::Text { as_table(by, &groups) } else { as_rows(by, groups, format) }
    }
}

fn as_table(by: &[(String, Columns)], groups: &[(Key, Group)]) -> String {
    let most = groups.iter().map(|(_, group)| group.games).max().unwrap_or(0);
    let names = by.iter().map(|(name, _)| name.as_str()).chain([
        "games",
        "",
        "Black wins",
        "",
        "mean moves",
    ]);
    let mut lines = vec![names.map(str::to_owned).collect::<Vec<_>>()];
    for (key, Group { games, wins: [black, white], moves }) in groups {
        let cells = key.iter().map(|value| {
            if *value == Value::Null {
                "-".to_owned()
            } else {
                printable(&value.to_string()).into_owned()
            }
        });
        let rate = if black + white == 0 { "-".to_owned() } else { percent(*black, black + white) };
        let figures = [
            grouped(*games),
            bar(*games, most),
            rate,
            bar(*black, black + white),
            format!("{:.0}", *moves as f64 / *games as f64),
        ];
        lines.push(cells.chain(figures).collect());
    }
    table(&lines, &("l".repeat(by.len()) + "rlrlr"))
}

fn as_rows(by: &[(String, Columns)], groups: Vec<(Key, Group)>, format: Format) -> String {
    let names = || {
        by.iter().map(|(name, _)| name.as_str()).chain([
            "games",
            "black_wins",
            "white_wins",
            "black_win_percent",
            "mean_moves",
        ])
    };
    let mut out =
        rows::bare_header(format, &Row(names().map(|name| (name, Value::Null)).collect()));
    let ratio = |part: u64, whole: u64| {
        (100 * part + whole / 2).checked_div(whole).map_or(Value::Null, |hundredths| {
            Value::Points(Points::from_hundredths(hundredths as i32))
        })
    };
    for (key, Group { games, wins: [black, white], moves }) in groups {
        let figures = [
            Value::Count(games),
            Value::Count(black),
            Value::Count(white),
            ratio(100 * black, black + white),
            ratio(moves, games),
        ];
        rows::write_bare(
            format,
            &Row(names().zip(key.into_iter().chain(figures)).collect()),
            &mut out,
        );
    }
    out
}
