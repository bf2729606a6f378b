//! Copies and their differences, as text.

use super::text::{plural, printable, say, table};
use crate::collection::copies::Member;
use crate::collection::copies::compare::NumberedMove;
use crate::{Difference, Kinship, Place, Relation};

const MOVES_SHOWN: usize = 20;

/// How two records differ. `a` and `b` are their names.
pub fn difference_text([a, b]: [&str; 2], row: &Difference) -> String {
    let mut text = String::new();
    say!(text, "A: {a}, {}", plural(row.moves_a as u64, "move"));
    say!(text, "B: {b}, {}", plural(row.moves_b as u64, "move"));
    match row.orientation {
        None => say!(text, "The boards differ."),
        Some(orientation) => say!(
            text,
            "Orientation of B: {}",
            orientation.name().to_owned()
                + if row.swapped { ", with the colours swapped" } else { "" }
        ),
    }
    match row.kind {
        Some(Kinship::SharedLine) => say!(text, "They are two games that share a line."),
        Some(kind) => say!(text, "They are copies of one game ({}).", kind.name()),
        None => say!(text, "They are not copies of one game."),
    }
    match (row.relation, row.first_difference) {
        (Relation::Exact, _) => say!(text, "The moves are the same."),
        (Relation::Truncated, Some(number)) => say!(
            text,
            "The moves are the same until {} ends, before move {number}.",
            if row.moves_a < row.moves_b { "A" } else { "B" }
        ),
        (_, Some(number)) => say!(text, "First difference: move {number}"),
        (_, None) => {}
    }
    if row.orientation.is_some() && !row.same_start {
        say!(text, "The starting stones differ.");
    }
    let listed = |moves: &[NumberedMove]| {
        moves
            .iter()
            .map(|played| format!("{} {}", played.number, played.played))
            .collect::<Vec<_>>()
    };
    let transposed = row
        .transposed
        .iter()
        .map(|moved| format!("{} is {} in A and {} in B", moved.played, moved.move_a, moved.move_b))
        .collect();
    for (title, items) in [
        ("Transposed", transposed),
        ("Only in A", listed(&row.only_in_a)),
        ("Only in B", listed(&row.only_in_b)),
    ] {
        if !items.is_empty() {
            let more = items
                .len()
                .checked_sub(MOVES_SHOWN)
                .filter(|&more| more > 0)
                .map(|more| format!(", and {more} more"));
            say!(
                text,
                "{title}: {}{}",
                items[..items.len().min(MOVES_SHOWN)].join(", "),
                more.unwrap_or_default()
            );
        }
    }
    let cell = |value: &Option<String>| {
        printable(&format!("{:.50}", value.as_deref().unwrap_or("-"))).into_owned()
    };
    let mut lines = vec![["", "A", "B"].map(str::to_owned).to_vec()];
    lines.extend(row.header.iter().map(|difference| {
        vec![difference.property.clone(), cell(&difference.a), cell(&difference.b)]
    }));
    text + &if row.header.is_empty() {
        "The headers agree.\n".to_owned()
    } else {
        table(&lines, "")
    }
}

/// How one copy stands to the best, in a line.
pub fn write_member(place: Place<'_>, member: &Member, out: &mut String) {
    let count = |moves: Option<usize>| plural(moves.unwrap_or(0) as u64, "move");
    let mut remarks =
        Vec::from_iter((member.against == Some(true)).then(|| "in --against".to_owned()));
    remarks.extend(match member.kind {
        None | Some(Kinship::Truncated | Kinship::SharedLine) => Some(count(member.moves)),
        Some(Kinship::Near) => Some(count(member.differing_moves) + " unlike"),
        Some(Kinship::Exact) => None,
    });
    let turned = member.orientation.filter(|&symmetry| symmetry != Default::default());
    remarks.extend(turned.map(|symmetry| symmetry.name().to_owned()));
    remarks.extend((member.swapped == Some(true)).then(|| "colours swapped".to_owned()));
    let unlike = |[name, own, best]: &[String; 3]| {
        printable(&format!("{name} {own:.40}, not {best:.40}")).into_owned()
    };
    remarks.extend(member.disagreements.iter().map(unlike));
    let remarks =
        if remarks.is_empty() { String::new() } else { format!("  ({})", remarks.join("; ")) };
    let gap = if member.kind.is_none() && member.group > Some(1) { "\n" } else { "" };
    say!(out, "{gap}{:<9}  {}{remarks}", member.standing.unwrap_or_default(), place);
}
