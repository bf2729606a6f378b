//! `--by`: the fields that games are grouped by, and how a group is shown.

use serde::Serialize;
use serde_json::{Map, Value};

use super::chart::Bar;
use super::text::printable;
use crate::collection::query::facts::Value as Fact;
use crate::collection::totals::groups::{By, Grouping, Key};
use crate::formats::rows;

const WIDEST: usize = 48;

pub fn names(by: &Grouping) -> Vec<String> {
    by.names.iter().map(|(name, _)| name.clone()).collect()
}

/// The cells of the line for all the groups together.
pub fn all(by: &Grouping) -> Vec<String> {
    (0..by.names.len()).map(|column| if column == 0 { "all" } else { "" }.to_owned()).collect()
}

pub fn cells(key: &Key) -> Vec<String> {
    let cell = |value: &Fact<'_>| {
        if *value == Fact::Null {
            "-".to_owned()
        } else {
            // A team of twenty players would make every row as wide.
            let text = value.to_string();
            let dots = if text.chars().count() > WIDEST { "..." } else { "" };
            printable(&format!("{text:.WIDEST$}{dots}")).into_owned()
        }
    };
    key.iter().map(cell).collect()
}

/// A group's values and then its figures. A field gives way to a figure of its name.
pub fn row(by: &Grouping, key: &Key, figures: &impl Serialize) -> Map<String, Value> {
    let figures = rows::fields(figures);
    let column = |(index, (name, _)): (usize, &By)| {
        let name = if figures.contains_key(name) { format!("game_{name}") } else { name.clone() };
        (name, serde_json::to_value(key.get(index)).unwrap_or_default())
    };
    let mut row: Map<_, _> = by.names.iter().enumerate().map(column).collect();
    row.extend(figures);
    row
}

/// A bar for each group that has one. An axis of years or decades keeps its empty places.
pub fn bars<T>(by: &Grouping, groups: &[(Key, T)], bar: impl Fn(&T) -> Option<Bar>) -> Vec<Bar> {
    let step = match &names(by)[..] {
        [only] if only == "year" => 1,
        [only] if only == "decade" => 10,
        _ => 0,
    };
    let empty = |label: String| Bar::count(label, 0, "none".to_owned());
    let (mut bars, mut next) = (Vec::new(), None);
    for (key, group) in groups {
        let mut bar = bar(group);
        if let (1.., &[Fact::Count(year)]) = (step, &key[..]) {
            bars.extend(
                (next.unwrap_or(year)..year).step_by(step).map(|year| empty(year.to_string())),
            );
            (next, bar) = (Some(year + step as u64), bar.or(Some(empty(String::new()))));
        }
        bars.extend(bar.map(|bar| Bar { label: cells(key).join(", "), ..bar }));
    }
    bars
}
