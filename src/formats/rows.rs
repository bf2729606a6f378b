//! Reports for programs: JSON Lines, CSV and TSV, all from the same row types.

use std::borrow::Cow;

use serde::Serialize;
use serde_json::Value;

use crate::record::Place;
use crate::sgf::value;
use crate::text::safe::printable;

/// The form of a report.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Format {
    /// For people.
    #[default]
    Text,
    /// A JSON object on each line.
    Jsonl,
    /// With commas between the cells.
    Csv,
    /// With tabs between the cells.
    Tsv,
}

#[derive(Serialize)]
struct Placed<'a, R> {
    path: Cow<'a, str>,
    game: Option<u64>,
    #[serde(flatten)]
    row: &'a R,
    error: Option<&'a str>,
}

/// Writes a game's row, between its place and its error.
pub fn write(
    format: Format,
    place: Place<'_>,
    row: &impl Serialize,
    error: Option<&str>,
    out: &mut String,
) {
    let placed = Placed { path: place.path.to_string_lossy(), game: place.game, row, error };
    write_bare(format, &placed, out);
}

/// Writes a row that is of no one game.
pub fn write_bare(format: Format, row: &impl Serialize, out: &mut String) {
    match format {
        Format::Jsonl | Format::Text => {
            out.push_str(&json(row));
            out.push('\n');
        }
        Format::Csv | Format::Tsv => line(format, fields(row).values().map(cell), out),
    }
}

/// The column names of [`write()`], if the format has a header.
pub fn header(format: Format, row: &impl Serialize) -> String {
    bare_header(format, &Placed { path: "".into(), game: None, row, error: None })
}

/// The column names of [`write_bare`], if the format has a header.
pub fn bare_header(format: Format, row: &impl Serialize) -> String {
    let mut out = String::new();
    if matches!(format, Format::Csv | Format::Tsv) {
        line(format, fields(row).keys().cloned(), &mut out);
    }
    out
}

pub fn fields(row: &impl Serialize) -> serde_json::Map<String, Value> {
    match serde_json::to_value(row) {
        Ok(Value::Object(fields)) => fields,
        Ok(Value::Null) => serde_json::Map::new(),
        _ => unreachable!("a row is a struct of plain data"),
    }
}

pub fn json(value: &impl Serialize) -> String {
    let mut bytes = Vec::with_capacity(512);
    crate::formats::json_text::put(value, &mut bytes);
    String::from_utf8(bytes).expect("JSON is UTF-8")
}

/// A spreadsheet would run text that starts like a formula.
pub fn inert(text: &str) -> Cow<'_, str> {
    let is_formula = text.trim_start().starts_with(['=', '+', '-', '@'])
        && text.len() > 1
        && !value::is_real(text.trim().as_bytes());
    if is_formula { format!("'{}", printable(text)).into() } else { printable(text) }
}

pub fn cell(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => inert(text).into_owned(),
        Value::Array(items) if items.iter().all(Value::is_string) => {
            items.iter().map(cell).collect::<Vec<_>>().join(" ")
        }
        other => json(other),
    }
}

pub(crate) fn line(format: Format, cells: impl Iterator<Item = String>, out: &mut String) {
    if format == Format::Tsv {
        // Tabs and line breaks have been spelt out. Readers take a quote for one only at the start.
        let quoted = |cell: String| match cell.starts_with('"') {
            true => format!("\"{}\"", cell.replace('"', "\"\"")),
            false => cell,
        };
        out.push_str(&cells.map(quoted).collect::<Vec<_>>().join("\t"));
        return out.push('\n');
    }
    let mut writer = csv::WriterBuilder::new().buffer_capacity(512).from_writer(Vec::new());
    let bytes = writer.write_record(cells).ok().and_then(|()| writer.into_inner().ok());
    out.push_str(&String::from_utf8_lossy(&bytes.expect("writing to memory cannot fail")));
}

/// One text, as it would stand in a row.
pub fn text_cell(format: Format, text: &str) -> String {
    if format == Format::Jsonl {
        return json(&text);
    }
    let mut out = String::new();
    line(format, [cell(&text.into())].into_iter(), &mut out);
    out.trim_end_matches('\n').to_owned()
}
