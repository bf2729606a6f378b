//! `--fields`: some keys of a command's row, beside any of the game's fields.

use anyhow::{Result, anyhow};
use serde::Serialize;
use serde_json::{Map, Value};

use super::listing::Listing;
use super::text::printable;
use crate::Error;
use crate::game::{Game, Place};
use crate::query::fields::{Column, Kind};
use crate::record::Preferences;
use crate::rules::Referee;
use crate::table::{self as rows, Format};

pub struct Columns {
    /// Each name, with its field unless it is a key of the row.
    chosen: Vec<(String, Option<Column>)>,
    format: Format,
    preferences: Preferences,
}

impl Columns {
    /// A key of the command's `row` comes before a field of the same name. `None` if none are named.
    pub fn choose(
        names: &[String],
        row: &impl Serialize,
        format: Format,
        preferences: Preferences,
    ) -> Result<Option<Columns>> {
        let (keys, mut chosen) = (rows::fields(row), Vec::new());
        for name in names.iter().map(|name| name.trim()) {
            if keys.contains_key(name) {
                chosen.push((name.to_owned(), None));
                continue;
            }
            let known = || keys.keys().map(String::as_str).collect::<Vec<_>>().join(", ");
            let fields = Column::all_named(name).map_err(|message| {
                anyhow!(
                    "--fields: {message}\nBesides those of `info --list-fields`, it takes {}",
                    known()
                )
            })?;
            chosen.extend(fields.into_iter().map(|field| (field.name().to_owned(), Some(field))));
        }
        Ok((!chosen.is_empty()).then_some(Columns { chosen, format, preferences }))
    }

    pub fn listing(&self) -> Listing {
        let column = |(name, field): &(String, Option<Column>)| {
            (name.clone(), field.as_ref().map(|field| field.kind() == Kind::Number))
        };
        Listing::new(self.chosen.iter().map(column).collect())
    }

    fn blank(&self) -> Map<String, Value> {
        self.chosen.iter().map(|(name, _)| (name.clone(), Value::Null)).collect()
    }

    pub fn header(&self) -> String {
        rows::bare_header(self.format, &self.blank())
    }

    /// Only JSON has a place for an error.
    pub fn write_failure(&self, place: Place<'_>, reason: &str, out: &mut String) {
        if self.format == Format::Jsonl {
            self.write_json(place, self.blank(), Some(reason), out);
        }
    }

    fn write_json(
        &self,
        place: Place<'_>,
        mut values: Map<String, Value>,
        error: Option<&str>,
        out: &mut String,
    ) {
        values.retain(|name, _| !["path", "game"].contains(&name.as_str()));
        rows::write(self.format, place, &values, error, out);
    }

    /// Writes a row to `out`, or as text adds it to those that wait to be lined up.
    pub fn write(
        &self,
        game: &Game<'_>,
        row: &impl Serialize,
        out: &mut String,
        listed: &mut Vec<Vec<String>>,
    ) -> Result<(), Error> {
        let own = rows::fields(row);
        let values: Vec<Value> =
            game.with_facts(&self.preferences, &mut Referee::default(), |facts| {
                let value = |(name, field): &(String, Option<Column>)| match field {
                    Some(field) => serde_json::to_value(field.read(facts)).unwrap_or_default(),
                    None => own.get(name).cloned().unwrap_or_default(),
                };
                self.chosen.iter().map(value).collect()
            })?;
        if self.format == Format::Text {
            let cell = |value: &Value| match value {
                Value::Null => "-".to_owned(),
                Value::String(text) => printable(text).into_owned(),
                other => rows::cell(other),
            };
            listed.push(values.iter().map(cell).collect());
            return Ok(());
        }
        let named = self.chosen.iter().map(|column| column.0.clone()).zip(values).collect();
        match self.format {
            Format::Jsonl => self.write_json(game.place(), named, None, out),
            format => rows::write_bare(format, &named, out),
        }
        Ok(())
    }
}
