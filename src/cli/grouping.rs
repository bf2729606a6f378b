//! `--by`: the fields that games are grouped by, and how a group is shown.

use anyhow::{Result, anyhow};
use serde::Serialize;
use serde_json::{Map, Value};

use super::text::printable;
use crate::ops::groups::{Grouping, Key};
use crate::query::facts::Value as Fact;
use crate::query::fields::Column;
use crate::table as rows;

const WIDEST: usize = 48;

pub type By = (String, Vec<Column>);

pub fn parse(name: &str) -> Result<By> {
    Ok((
        name.trim().to_owned(),
        Column::all_named(name.trim()).map_err(|message| anyhow!(message))?,
    ))
}

pub fn names(by: &Grouping) -> Vec<String> {
    by.iter().map(|(name, _)| name.clone()).collect()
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
    let mut row: Map<_, _> = by.iter().enumerate().map(column).collect();
    row.extend(figures);
    row
}
