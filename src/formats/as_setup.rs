//! The last position of a line as a record of its own, to start a problem from.

use super::{Loss, Losses};
use crate::Error;
use crate::go::{ANY_RULES, ByColor, Color, Referee};
use crate::record::changes::keep_reading;
use crate::record::{Dialect, Record, walk};
use crate::sgf::spec::{self, Role};
use crate::sgf::{GameTree, Id, Property, Rewritten, Tree};

/// These tell of the whole game, and would be false of a position.
const OF_THE_GAME: [Id; 5] = [Id::RE, Id::HA, Id::XH, Id::TM, Id::OT];

/// Whether it says something of the position at its node, as a comment or a label does.
fn is_note(property: &Property<'_>) -> bool {
    let is_ours = matches!(property.id(), Id::XD | Id::XO | Id::XR | Id::XS);
    !is_ours && spec::of(property.id()).is_some_and(|spec| spec.role == Role::Anywhere)
}

/// The game information stays, and so do the comment and the marks of the last node.
pub(crate) fn flatten(tree: &mut GameTree, losses: &mut Losses) -> Result<(), Error> {
    tree.remove_review();
    let line = tree.clone();
    let (record, mut referee) = (Record::read(line.view())?, Referee::default());
    walk::play_main_line(&record, ANY_RULES, &mut referee);
    let has_history = referee.prisoners() != ByColor::default();
    losses.extend(has_history.then_some(Loss::Prisoners));
    for child in Vec::from_iter(tree.children(tree.root())) {
        tree.remove_node(child);
    }
    tree.rewrite(Tree::ROOT, |property| {
        let role = spec::of(property.id()).map(|spec| spec.role);
        let is_stale =
            matches!(role, Some(Role::Move | Role::Setup)) || OF_THE_GAME.contains(&property.id());
        (is_stale || is_note(property)).then(Rewritten::default)
    });
    let board = referee.board();
    for (name, color) in [("AB", Color::Black), ("AW", Color::White)] {
        tree.push_points(
            Tree::ROOT,
            name,
            record.size.points().filter(|&at| board.get(at) == Some(color)),
        );
    }
    tree.push_text(Tree::ROOT, "PL", record.player_after(record.tree.main_line()).letter());
    for note in record.tree.properties(record.tree.main_line().end - 1).filter(is_note) {
        tree.push(Tree::ROOT, &note.name(), note.raw_values());
    }
    keep_reading(tree, record.dialect == Dialect::Fox, record.komi().recorded, None);
    Ok(())
}
