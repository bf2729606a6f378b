//! Repairs what is certain, by the smallest edits to a game's own bytes.
//!
//! Each kind of repair proposes edits. They are taken only if the edited text reads as the same
//! game, so that a wrong proposal costs a repair and never a move. Whatever an edit would drop is
//! kept in the root's `XO`.

mod charset;
mod header;
mod reading;
pub(crate) mod report;
mod syntax;
#[cfg(test)]
mod tests;

use std::ops::Range;

use super::Code;
use crate::record::Storage;
use crate::sgf::{FaultKind, Id, Location, Outline, Property, Tree, split};

/// One repair may bring another to light, and a flood of faults is reported in parts.
const PASSES: usize = 16;
const FLOOD: usize = 1000;

#[derive(Debug)]
pub(crate) struct Edit {
    /// The finding that it answers.
    pub code: Code,
    pub message: String,
    /// From 1, within the game.
    pub line: u64,
}

#[derive(Default)]
pub(crate) struct Repaired {
    /// `None` if nothing was changed.
    pub text: Option<Vec<u8>>,
    pub changes: Vec<Edit>,
}

/// Edits that stand or fall together.
#[derive(Default)]
struct Plan {
    edits: Vec<(Range<usize>, Vec<u8>)>,
    changes: Vec<(usize, Code, String)>,
    /// Escaped values for `XO`.
    originals: Vec<Vec<u8>>,
}

impl Plan {
    fn replace(
        &mut self,
        range: Range<usize>,
        new: impl Into<Vec<u8>>,
        code: Code,
        message: impl Into<String>,
    ) {
        self.changes.push((range.start, code, message.into()));
        self.edits.push((range, new.into()));
    }

    fn insert(
        &mut self,
        at: usize,
        new: impl Into<Vec<u8>>,
        code: Code,
        message: impl Into<String>,
    ) {
        self.replace(at..at, new, code, message);
    }

    fn keep(&mut self, property: &Property<'_>) {
        self.originals.extend(
            property.raw_values().map(|raw| [property.name().as_bytes(), b":", raw].concat()),
        );
    }

    fn carry_out(&mut self, tree: Tree<'_>) -> Vec<u8> {
        if !self.originals.is_empty() {
            let earlier =
                tree.property(Tree::ROOT, Id::XO).map(|property| property.span().end as usize);
            let mut text = if earlier.is_some() { Vec::new() } else { b"XO".to_vec() };
            self.originals.iter().for_each(|value| text.extend([b"[", &value[..], b"]"].concat()));
            let at = earlier.unwrap_or_else(|| end_of_root(tree));
            self.edits.push((at..at, text));
        }
        self.edits.sort_by_key(|(range, _)| (range.start, range.end));
        let (mut text, mut copied) = (Vec::with_capacity(tree.source().len() + 64), 0);
        for (range, new) in &self.edits {
            text.extend_from_slice(&tree.source()[copied..range.start.max(copied)]);
            text.extend_from_slice(new);
            copied = copied.max(range.end);
        }
        text.extend_from_slice(&tree.source()[copied..]);
        text
    }
}

fn end_of_root(tree: Tree<'_>) -> usize {
    tree.properties(Tree::ROOT).last().map_or(tree.node_span(Tree::ROOT), |last| last.span()).end
        as usize
}

type Repair = fn(Tree<'_>, Storage, &mut Plan);

const REPAIRS: [Repair; 16] = [
    syntax::marks,
    syntax::brackets,
    syntax::ending,
    syntax::parentheses,
    charset::declare,
    syntax::names,
    syntax::moves,
    header::stand_ins,
    syntax::empty_marks,
    syntax::repeats,
    header::handicap_stones,
    header::handicap_number,
    header::result,
    header::komi,
    header::result_and_komi,
    header::date_and_rules,
];

pub(crate) fn repair(original: Tree<'_>, storage: Storage) -> Repaired {
    let given = storage.charset();
    let mut repaired = Repaired::default();
    // Without its header, nothing about a game is certain.
    if original.faults().iter().any(|fault| fault.kind == FaultKind::LostStart) {
        return repaired;
    }
    let (mut outline, mut spare) = (Outline::default(), Outline::default());
    let (mut reading, mut idle) = (None, 0);
    for propose in REPAIRS.iter().cycle().take(PASSES * REPAIRS.len()) {
        let tree = repaired.text.as_ref().map_or(original, |text| Tree::new(text, &outline));
        let mut plan = Plan::default();
        propose(tree, storage, &mut plan);
        idle += 1;
        if !plan.edits.is_empty() {
            let wanted = *reading.get_or_insert_with(|| reading::digest(original));
            let text = plan.carry_out(tree);
            let is_progress = |edited: Tree<'_>| {
                let mut again = Plan::default();
                propose(edited, storage, &mut again);
                again.changes.len() < plan.changes.len() || plan.changes.len() >= FLOOD
            };
            let is_one_game =
                split::first_game(&text, true).is_some_and(|cut| cut.first.at == text.len());
            if is_one_game
                && spare
                    .parse(&text, given)
                    .is_ok_and(|edited| reading::digest(edited) == wanted && is_progress(edited))
            {
                plan.changes.sort_by_key(|change| change.0);
                let (mut place, mut offset) = (Location::START, 0);
                for (at, code, message) in plan.changes {
                    (place, offset) = (place.after(&tree.source()[offset..at]), at);
                    repaired.changes.push(Edit { code, message, line: place.line });
                }
                repaired.text = Some(text);
                std::mem::swap(&mut outline, &mut spare);
                idle = 0;
            }
        }
        if idle == REPAIRS.len() {
            break;
        }
    }
    repaired.changes.sort_by_key(|change| change.line);
    repaired
}
