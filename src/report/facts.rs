//! The fields, and all the facts of one game.

use super::text::{printable, table};
use crate::collection::query::facts::Facts;
use crate::collection::query::fields::{Column, FIELDS, PAIRS, usual_fields};
use crate::{Error, Game, Preferences};

/// The name and the meaning of each field.
pub fn field_list() -> Vec<Vec<String>> {
    let pairs = PAIRS.iter().map(|(name, [first, second])| {
        vec![name.to_string(), format!("Either of `{first}` and `{second}`")]
    });
    FIELDS
        .iter()
        .map(|field| vec![field.name.to_owned(), field.meaning.to_owned()])
        .chain(pairs)
        .collect()
}

fn card(facts: &mut Facts<'_>) -> String {
    let all: Vec<(&str, String)> = usual_fields()
        .skip(2)
        .map(|field| (field.name, Column::Field(field).read(facts).to_string()))
        .collect();
    let repeats = |name: &str, text: &str| {
        all.iter().any(|other| {
            Some(other.0) == name.strip_prefix("raw_") && other.1.eq_ignore_ascii_case(text)
        })
    };
    let news = all.iter().filter(|(name, text)| {
        !text.is_empty()
            && !repeats(name, text)
            && *name != "decade"
            && (*name, &**text) != ("lacks_komi", "false")
    });
    table(
        &news
            .map(|(name, text)| vec![name.replace('_', " "), printable(text).into_owned()])
            .collect::<Vec<_>>(),
        "",
    )
}

/// Every known fact of a game, a line each.
pub fn fact_card(game: &Game<'_>, preferences: &Preferences) -> Result<String, Error> {
    game.with_facts(preferences, card)
}
