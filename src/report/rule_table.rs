//! Rule sets side by side, field by field.

use serde_json::{Map, Value};

use super::text::{printable, table};
use crate::formats::rows::{self, Format};
use crate::go::Rules;
use crate::go::rules::FIELDS;

/// As many rule sets as fit across a terminal.
const PER_BLOCK: usize = 6;

/// With `only_differences`, fields on which all agree are left out of the text.
pub fn rule_table(sets: &[Rules], format: Format, only_differences: bool) -> String {
    if format != Format::Text {
        let header = sets.first().map(|rules| rows::bare_header(format, &row(rules)));
        let mut out = header.unwrap_or_default();
        sets.iter().for_each(|rules| rows::write_bare(format, &row(rules), &mut out));
        return out;
    }
    let differs =
        |show: fn(&Rules) -> String| sets.iter().any(|rules| show(rules) != show(&sets[0]));
    let fields: Vec<_> =
        FIELDS.iter().filter(|field| !only_differences || differs(field.show)).collect();
    if fields.is_empty() {
        return "These rule sets agree in every field.\n".to_owned();
    }
    let block = |some: &[Rules]| {
        let names = some.iter().map(|rules| printable(rules.name()).into_owned());
        let mut lines = vec![[String::new()].into_iter().chain(names).collect::<Vec<_>>()];
        for field in &fields {
            let mut line = vec![field.key.to_owned()];
            line.extend(some.iter().map(field.show));
            line.extend((sets.len() <= 2).then(|| field.meaning.to_owned()));
            lines.push(line);
        }
        table(&lines, "")
    };
    sets.chunks(PER_BLOCK).map(block).collect::<Vec<_>>().join("\n")
}

fn row(rules: &Rules) -> Map<String, Value> {
    let fields = FIELDS.iter().map(|field| {
        let text = (field.show)(rules);
        (field.key.replace('-', "_"), serde_json::from_str(&text).unwrap_or(Value::String(text)))
    });
    [("name".to_owned(), rules.name().into())].into_iter().chain(fields).collect()
}

/// The key of each field of a rule set, its meaning, and the values that it takes.
pub fn rule_fields() -> impl Iterator<Item = (&'static str, &'static str, String)> {
    crate::go::rules::FIELDS.iter().map(|field| (field.key, field.meaning, (field.choices)()))
}
