//! Writes a record again with its count: the finishing moves, and `TB` and `TW`.

use super::{Confidence, Scored};
use crate::board::{Color, Point};
use crate::count::Verdict;
use crate::sgf::write;
use crate::sgf::{Id, NodeId, Tree};

/// A game that was not counted, or only estimated, gets no marks: they would be taken for facts.
pub(crate) fn write(
    tree: Tree<'_>,
    flaws: impl Iterator<Item = Vec<u8>>,
    scored: Option<&Scored>,
    out: &mut Vec<u8>,
) {
    let damage: Vec<_> = tree.new_damage_marks().chain(flaws).collect();
    let Some(scored) = scored.filter(|scored| scored.confidence != Confidence::Unfinished) else {
        return write::marked_tree(tree, &damage, out);
    };
    let (added, position, count) = (&scored.added_moves, &scored.ending.position, &scored.count);
    // The new nodes go at the end of the main line, before the variations.
    let (first_new, extra) = (tree.main_line().end, added.len() as NodeId);
    let renumbered = |node: NodeId| if node < first_new { node } else { node + extra };
    let mut parents: Vec<NodeId> =
        tree.nodes().iter().map(|node| renumbered(node.parent)).collect();
    parents.splice(first_new as usize..first_new as usize, first_new - 1..first_new - 1 + extra);
    let owner = |point: Point| match (count.survey.dead[point], count.survey.map[point]) {
        (true, _) => position[point].map(Color::opponent),
        (_, Verdict::Stone(_) | Verdict::SekiStone(_)) => None,
        _ => count.owners[point],
    };
    write::nodes(&parents, write::Layout::Wrapped, out, |node, writer| {
        let is_last = node == first_new - 1 + extra;
        match node.checked_sub(first_new).and_then(|index| added.get(index as usize)) {
            Some((color, point)) => writer.raw(
                color.letter(),
                [point.map(Point::letters).as_ref().map_or(&[][..], |letters| letters)],
            ),
            None => {
                let properties =
                    tree.properties(if node < first_new { node } else { node - extra });
                properties
                    .filter(|property| !(is_last && matches!(property.id(), Id::TB | Id::TW)))
                    .for_each(|property| writer.copy(tree, &property));
                writer.raw("XO", damage.iter().filter(|_| node == Tree::ROOT));
            }
        }
        for (name, color) in
            [("TB", Color::Black), ("TW", Color::White)].into_iter().filter(|_| is_last)
        {
            writer.points(
                name,
                position.size().points().filter(|&point| owner(point) == Some(color)),
            );
        }
    });
}
