//! What a game's fields make of its file name, and of its place in a sorted output.

use std::path::PathBuf;
use std::str::FromStr;

use crate::collection::output::file_names::portable;
use crate::collection::query::facts::{Facts, Value};
use crate::collection::query::fields::{Column, Kind};
use crate::record::{DateReading, Rank};

/// So that one long value leaves room for the others.
const LONGEST_VALUE: usize = 60;

#[derive(Clone)]
enum Part {
    Text(String),
    Field(Column),
}

/// Such as `{year}/{date}-{black}-{white}`: the parts of each folder's name, and of the file's.
#[derive(Clone)]
pub struct Template(Vec<Vec<Part>>);

impl FromStr for Template {
    type Err = String;

    fn from_str(text: &str) -> Result<Template, String> {
        let name = |mut rest: &str| {
            if ["", ".", ".."].contains(&rest) {
                return Err(
                    "it must be a name inside the output, such as {year}/{black}".to_owned()
                );
            }
            let mut parts = Vec::new();
            while let Some((before, inside)) = rest.split_once('{') {
                let (field, after) = inside.split_once('}').ok_or("a `{` lacks its `}`")?;
                parts.extend([Part::Text(before.to_owned()), Part::Field(Column::typed(field)?)]);
                rest = after;
            }
            parts.push(Part::Text(rest.to_owned()));
            Ok(parts)
        };
        // The form that is written gives the extension.
        let is_form = |ending: &str| {
            ["sgf", "json", "jsonl", "gtp", "csv", "tsv"].contains(&&*ending.to_lowercase())
        };
        let stem =
            text.rsplit_once('.').filter(|(_, ending)| is_form(ending)).map_or(text, |name| name.0);
        stem.split(['/', '\\']).map(name).collect::<Result<_, _>>().map(Template)
    }
}

impl Template {
    pub(crate) fn fill(&self, facts: &mut Facts<'_>) -> PathBuf {
        let mut text = |part: &Part| match part {
            Part::Text(text) => text.clone(),
            Part::Field(column) => match column.read(facts).to_string().trim() {
                "" => "unknown".to_owned(),
                value => value.chars().take(LONGEST_VALUE).collect(),
            },
        };
        self.0
            .iter()
            .map(|name| portable(&name.iter().map(&mut text).collect::<String>()))
            .collect()
    }
}

/// A field to sort by, with `-` in front for the greatest first.
#[derive(Clone)]
pub struct SortKey {
    column: Column,
    is_descending: bool,
}

impl FromStr for SortKey {
    type Err = String;

    fn from_str(text: &str) -> Result<SortKey, String> {
        let name = text.trim().strip_prefix('-');
        Ok(SortKey { column: Column::typed(name.unwrap_or(text))?, is_descending: name.is_some() })
    }
}

impl SortKey {
    /// Adds bytes that sort as the value does. Values that are not understood come after the others,
    /// and unknown ones last, in either direction.
    pub(crate) fn put(&self, facts: &mut Facts<'_>, order: &mut Vec<u8>) {
        let value = self.column.read(facts);
        let text = value.to_string().to_lowercase();
        let number = match (self.column.kind(), self.column.property()) {
            (_, Some("DT")) => DateReading::of(&text)
                .first()
                .map(|date| i64::from((date.year * 100 + date.month) * 100 + date.day)),
            (_, Some("BR" | "WR")) => Rank::read(&text).map(Rank::strength),
            (Kind::Number | Kind::Raw, _) | (_, Some("RO")) => value.hundredths(),
            _ => None,
        };
        order.push(u8::from(number.is_none()) + u8::from(value == Value::Null));
        let start = order.len();
        order.extend(number.into_iter().flat_map(|number| (number ^ i64::MIN).to_be_bytes()));
        let words = text.bytes().take(4 * LONGEST_VALUE).map(|byte| byte.max(1)).chain([0]);
        order.extend(words.filter(|_| number.is_none()));
        if self.is_descending {
            order[start..].iter_mut().for_each(|byte| *byte = !*byte);
        }
    }
}
