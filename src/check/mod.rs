//! Findings: what is wrong or unusual in a record, as data with a stable code.

pub(crate) mod baseline;
pub(crate) mod code;
pub(crate) mod finding;
mod header;
mod moves;
mod opening;
mod properties;
pub(crate) mod repair;
mod results;
mod syntax;
pub(crate) mod validator;
mod values;

pub(crate) use crate::record::source::FileHead;
pub(crate) use code::Code;
pub use code::Severity;
pub use finding::Finding;
pub(crate) use finding::SHOWN;
pub(crate) use finding::{Findings, Policy, Scene};
pub(crate) use syntax::{import, unclear_end};

use crate::record::{Preferences, Record, Terms, Unplayable};
use crate::score::{Counter, Score};
use crate::sgf::Tree;

#[derive(Clone, Debug, Default)]
pub(crate) struct Options {
    pub preferences: Preferences,
    pub policy: Policy,
    pub main_line_only: bool,
    /// Whether to count the game and compare its result.
    pub results: bool,
    /// The properties that every game must have.
    pub required: Vec<String>,
}

/// What is known of a game that could be played through.
pub(crate) struct Played<'p> {
    pub terms: Terms<'p>,
    /// On the main line.
    pub first_illegal_move: Option<u32>,
    /// If the result was checked.
    pub score: Option<Box<Score>>,
}

/// Runs every check on one game, adding to `findings`.
pub(crate) fn game<'p>(
    tree: Tree<'_>,
    options: &'p Options,
    counter: &mut Counter,
    findings: &mut Findings<'_>,
) -> Option<Played<'p>> {
    syntax::check(tree, findings);
    let record = match Record::read(tree) {
        Ok(record) => record,
        Err(error) => {
            let (code, span) = match error {
                Unplayable::NotGo(_, span) => (Code::NotGo, span),
                Unplayable::TooMuchSetup(span) => (Code::TooLarge, span),
                Unplayable::BadSize(_, span) => (Code::BadSize, span),
            };
            findings.add(code, span, || error.to_string());
            return None;
        }
    };
    let terms = options.preferences.terms(&record);
    let nodes = if options.main_line_only { tree.main_line() } else { tree.all_nodes() };
    properties::check(&record, nodes.end, findings);
    header::check(&record, &terms, findings);
    options.required.iter().for_each(|name| header::require(&record, name, findings));
    opening::check(&record, &terms, findings);
    let first_illegal_move = moves::check(
        &record,
        (&options.preferences, &terms),
        nodes,
        &mut counter.referee,
        findings,
    );
    let scored = options
        .results
        .then(|| results::check(&record, &terms, &options.preferences, counter, findings));
    Some(Played { terms, first_illegal_move, score: scored.flatten().map(Box::new) })
}

/// Record text inside a message: short, and on one line.
fn quote(tree: Tree<'_>, raw: &[u8]) -> String {
    const SHOWN: usize = 40;
    let text = tree.charset().simple_text(&raw[..raw.len().min(8 * SHOWN)]);
    match text.char_indices().nth(SHOWN) {
        Some((cut, _)) => format!("{}...", &text[..cut]),
        None => text.into_owned(),
    }
}

/// `KM[six]`, with only the first value.
pub(crate) fn quote_property(tree: Tree<'_>, property: &crate::sgf::Property<'_>) -> String {
    format!("{}[{}]", quote(tree, property.name().as_bytes()), quote(tree, property.raw()))
}

#[cfg(test)]
mod tests;
