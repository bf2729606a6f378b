//! What no repair may change.

use std::hash::{DefaultHasher, Hash, Hasher};

use crate::record::{Action, DateReading, Dialect, Preferences, Record};
use crate::sgf::{Id, Tree};

/// A hash of the tree's shape, its stones, its words and the terms of the game.
pub(super) fn digest(tree: Tree<'_>) -> u64 {
    let mut hasher = DefaultHasher::new();
    let parents: Vec<_> = tree.nodes().iter().map(|node| node.parent).collect();
    parents.hash(&mut hasher);
    for &node in tree.detailed_nodes() {
        for property in
            tree.properties(node).filter(|property| matches!(property.id(), Id::C | Id::GC | Id::N))
        {
            property
                .raw_values()
                .for_each(|raw| (node, tree.charset().text(raw)).hash(&mut hasher));
        }
    }
    let Ok(record) = Record::read(tree) else { return hasher.finish() };
    let mut stones: Vec<[u32; 2]> =
        record.implied_stones.iter().map(|point| [Tree::ROOT, point.packed() as u32]).collect();
    for node in tree.all_nodes() {
        stones.extend(record.setup_in(node).map(|(point, stone)| {
            [node, stone.map_or(2, |color| color as u32) << 16 | point.packed() as u32]
        }));
        stones.extend(record.moves_in(node).map(|(color, action)| {
            let place = match action {
                Action::Play(point) => point.packed() as u32,
                Action::Pass => 0xFFFF,
                Action::Unreadable => 0xFFFE,
            };
            [node, (3 + color as u32) << 16 | place]
        }));
        if stones.len() > 1 << 12 {
            std::mem::take(&mut stones).hash(&mut hasher);
        }
    }
    stones.hash(&mut hasher);
    let defaults = Preferences::default();
    let terms = defaults.terms(&record);
    let komi = (terms.komi.hundredths(), terms.komi_basis.word());
    (
        record.size.to_string(),
        record.handicap,
        (terms.rules.name(), terms.rules.remove_dead, terms.rules_basis.word()),
        komi,
        record.dialect == Dialect::Fox,
    )
        .hash(&mut hasher);
    (
        record.info_text(Id::PB),
        record.info_text(Id::PW),
        record.date().and_then(DateReading::first).map(|date| date.to_string()),
        record.outcome().map(|outcome| outcome.to_string()),
    )
        .hash(&mut hasher);
    hasher.finish()
}
