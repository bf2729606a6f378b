//! Repairs to brackets, names, moves and repeated properties.

use std::collections::HashMap;

use super::Plan;
use crate::check::Code;
use crate::record::Storage;
use crate::record::{Action, Record};
use crate::sgf::damage::Mark;
use crate::sgf::spec::{self, ValueType};
use crate::sgf::{FaultKind, Id, Property, Tree, value, write};

fn detailed_properties(tree: Tree<'_>) -> impl Iterator<Item = Property<'_>> {
    tree.detailed_nodes().iter().flat_map(move |&node| tree.properties(node))
}

/// Single marks that are missing or astray.
pub(super) fn marks(tree: Tree<'_>, _: Storage, plan: &mut Plan) {
    let source = tree.source();
    // A spare `)` may be the only sign that this is a branch of a game that has lost its start.
    let is_like_a_variation = || tree.nodes()[0].plain_move().is_some();
    for fault in tree.faults() {
        let range = fault.span.range();
        let text = &source[range.clone()];
        match fault.kind {
            FaultKind::MissingOpenParen => {
                plan.insert(range.start, "(", Code::MissingOpenParen, "added the opening `(`")
            }
            FaultKind::MissingSemicolon => {
                plan.insert(range.start, ";", Code::MissingSemicolon, "added a `;`")
            }
            FaultKind::MissingBracket => {
                plan.insert(range.end, "]", Code::MissingBracket, "added a `]`")
            }

            FaultKind::EmptyVariation => {
                let length =
                    source[range.start..].iter().position(|&byte| byte == b')').unwrap_or(0);
                plan.replace(
                    range.start..range.start + length + 1,
                    "",
                    Code::EmptyVariation,
                    "removed an empty variation",
                );
            }
            FaultKind::NulByte => {
                let spaces: Vec<u8> = text.iter().copied().filter(|&byte| byte != 0).collect();
                plan.replace(range, spaces, Code::NulByte, "removed NUL bytes");
            }
            FaultKind::TextOutsideGame
                if text.iter().all(|byte| b")\0".contains(byte) || byte.is_ascii_whitespace())
                    && !(text.contains(&b')') && is_like_a_variation()) =>
            {
                plan.replace(
                    range,
                    "",
                    Code::TextOutsideGame,
                    "removed surplus `)` or NUL bytes after the game",
                );
            }
            _ => {}
        }
    }
}

/// Escapes every `]` of a value in which the parser met one.
pub(super) fn brackets(tree: Tree<'_>, _: Storage, plan: &mut Plan) {
    let places: Vec<u32> = tree
        .faults()
        .iter()
        .filter(|fault| fault.kind == FaultKind::UnescapedBracket)
        .map(|fault| fault.span.start)
        .collect();
    let values = detailed_properties(tree)
        .take_while(|_| !places.is_empty())
        .flat_map(|property| property.value_spans());
    for span in values.filter(|span| {
        places.get(places.partition_point(|&at| at < span.start)).is_some_and(|&at| at < span.end)
    }) {
        for at in tree.charset().bare_brackets(&tree.source()[span.range()]) {
            plan.insert(span.start as usize + at, "\\", Code::UnescapedBracket, "escaped a `]`");
        }
    }
}

/// Closes a game that is cut short. `XO` keeps the fact, and the piece that could not be read.
pub(super) fn ending(tree: Tree<'_>, _: Storage, plan: &mut Plan) {
    let Some(fault) = tree.faults().last() else { return };
    let (range, closing) = (fault.span.range(), ")".repeat(tree.open_parens()));
    match fault.kind {
        FaultKind::Unclosed => {
            plan.originals.push(Mark::Cut.keeping(b""));
            plan.insert(
                range.end,
                closing,
                Code::UnclosedGame,
                "closed the game; XO notes that it may be cut short",
            );
        }
        FaultKind::Truncated => {
            let range = tree.unread_tail(fault.span).range();
            plan.originals.push(Mark::Cut.keeping(&tree.source()[range.clone()]));
            plan.replace(
                range,
                closing,
                Code::Truncated,
                "closed the game; XO keeps the property that was cut short",
            );
        }
        _ => {}
    }
}

/// A spare `(` has a partner that only the tree knows, so the game is written anew.
pub(super) fn parentheses(tree: Tree<'_>, _: Storage, plan: &mut Plan) {
    let (source, faults) = (tree.source(), tree.faults());
    let Some(doubled) = faults.iter().find(|fault| fault.kind == FaultKind::DoubledParen) else {
        return;
    };
    if faults
        .iter()
        .all(|fault| matches!(fault.kind, FaultKind::DoubledParen | FaultKind::TextOutsideGame))
    {
        let root = tree.node_span(Tree::ROOT).start as usize;
        let outside = || {
            faults
                .iter()
                .filter(|fault| fault.kind == FaultKind::TextOutsideGame)
                .map(|fault| fault.span.range())
        };
        let before = outside().find(|range| range.end <= root).map_or(0, |range| range.end);
        let start =
            before + source[before..root].iter().position(|&byte| byte == b'(').unwrap_or(0);
        let end =
            outside().find(|range| range.start > root).map_or(source.len(), |range| range.start);
        let mut text = Vec::new();
        write::tree(tree, write::Layout::Wrapped, &mut text);
        plan.edits.push((start..end, text));
        plan.changes.push((
            doubled.span.start as usize,
            Code::DoubledParen,
            "removed spare parentheses".to_owned(),
        ));
    }
}

/// Small letters are legal before FF[4], so a record of those versions keeps them.
pub(super) fn names(tree: Tree<'_>, _: Storage, plan: &mut Plan) {
    if tree
        .property(Tree::ROOT, Id::FF)
        .is_some_and(|version| matches!(value::number(version.raw()), Some(1..=3)))
    {
        return;
    }
    for property in detailed_properties(tree).filter(|property| spec::of(property.id()).is_some()) {
        let (written, name, start) =
            (property.name_as_written(), property.name(), property.span().start as usize);
        if written != name.as_bytes() {
            let message = format!("{:.40} is now {name}", String::from_utf8_lossy(written));
            let was_move = Id::read(written) != property.id();
            plan.replace(
                start..start + written.len(),
                name.as_bytes(),
                if was_move { Code::TooManyValues } else { Code::LowercaseName },
                message,
            );
        }
    }
}

pub(super) fn moves(tree: Tree<'_>, _: Storage, plan: &mut Plan) {
    let is_odd = |property: &Property<'_>| {
        matches!(property.id(), Id::B | Id::W)
            && !matches!(property.raw(), [] | [b'A'..=b'Z' | b'a'..=b'z', b'A'..=b'Z' | b'a'..=b'z'])
    };
    let mut odd = detailed_properties(tree).filter(is_odd).peekable();
    let Some(Ok(record)) = odd.peek().map(|_| Record::read(tree)) else { return };
    for property in odd {
        let Some(range) = property.value_spans().next().map(|span| span.range()) else { continue };
        match record.move_in(&property) {
            Some((_, Action::Pass)) => {
                plan.replace(range, "", Code::NonstandardPass, "wrote a pass as `[]`")
            }
            Some((_, Action::Play(point))) => {
                plan.replace(range, point.letters(), Code::BadValue, "wrote a point as two letters")
            }
            _ => {}
        }
    }
}

/// An empty list of points means something only for territory, dimming and the view.
pub(super) fn empty_marks(tree: Tree<'_>, _: Storage, plan: &mut Plan) {
    let takes_points = |property: &Property<'_>| {
        spec::of(property.id()).is_some_and(|spec| {
            matches!(spec.value_type, ValueType::Points | ValueType::Labels | ValueType::Lines)
        })
    };
    for property in detailed_properties(tree).filter(takes_points) {
        let message = || format!("removed an empty {}", property.id());
        if property.raw_values().all(<[u8]>::is_empty) {
            plan.replace(property.span().range(), "", Code::EmptyValue, message());
            continue;
        }
        for empty in
            property.value_spans().map(|span| span.range()).filter(|range| range.is_empty())
        {
            plan.replace(empty.start - 1..empty.end + 1, "", Code::EmptyValue, message());
        }
    }
}

/// Equal values go, and lists are joined. Comments and values that disagree are for a person.
pub(super) fn repeats(tree: Tree<'_>, _: Storage, plan: &mut Plan) {
    for &node in tree.detailed_nodes() {
        let mut firsts: HashMap<_, Property<'_>> = HashMap::new();
        for property in tree.properties(node) {
            let (id, range) = (property.id(), property.span().range());
            let Some(form) = spec::of(id)
                .map(|spec| spec.value_type)
                .filter(|form| !matches!(form, ValueType::Move | ValueType::Text) && id != Id::N)
            else {
                continue;
            };
            let first = *firsts.entry(id).or_insert(property);
            let first_value_end =
                property.value_spans().next().map_or(range.end, |span| span.end as usize + 1);
            let all_equal = property.raw_values().all(|raw| raw == first.raw());
            let removed = || format!("removed a repeated {id}");
            if first.span() == property.span() {
                if all_equal && !form.is_list() && first_value_end < range.end {
                    plan.replace(first_value_end..range.end, "", Code::RepeatedProperty, removed());
                }
            } else if all_equal {
                plan.replace(range, "", Code::RepeatedProperty, removed());
            } else if form.is_list() {
                let values =
                    &tree.source()[range.start + property.name_as_written().len()..range.end];
                let end = first.span().end as usize;
                plan.edits.push((end..end, values.to_vec()));
                plan.replace(
                    range,
                    "",
                    Code::RepeatedProperty,
                    format!("joined two lists of {id}"),
                );
            } else if form == ValueType::Program && node == Tree::ROOT {
                // Fox names itself last, after the program that its writer came from.
                plan.keep(&first);
                plan.replace(
                    first.span().range(),
                    "",
                    Code::RepeatedProperty,
                    "moved the first of two AP to XO",
                );
                firsts.insert(id, property);
            }
        }
    }
}
