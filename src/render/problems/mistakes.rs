//! The mistakes of a reviewed game, each as a record of a problem.

use crate::Error;
use crate::go::{ANY_RULES, Color, Point, Referee};
use crate::record::review::{Grade, Review, ReviewedMove, tenths};
use crate::record::{Game, Record, walk};
use crate::sgf::{GameTree, Id, NodeId, escape};

/// Which game it is, without the result, which would give hints.
fn source(game: &Game<'_>, record: &Record<'_>) -> String {
    let text = |id| record.info_text(id).map(|text| format!("{text:.60}"));
    let players = text(Id::PB).zip(text(Id::PW)).map(|(black, white)| format!("{black} - {white}"));
    let name = || game.path().file_name().unwrap_or_default().to_string_lossy().into_owned();
    Vec::from_iter([players.unwrap_or_else(name)].into_iter().chain(text(Id::DT))).join(", ")
}

fn add_line(
    tree: &mut GameTree,
    from: NodeId,
    moves: impl Iterator<Item = (Color, Option<Point>)>,
) {
    moves.fold(from, |last, (color, point)| tree.add_move(last, color, point));
}

/// The engine's line, with letters for the game's move and for the others that are as good.
fn add_answer(tree: &mut GameTree, review: &Review, played: &ReviewedMove, is_to_try: bool) {
    let first = tree.add_move(tree.root(), played.color, played.line[0]);
    let lettered = ('a'..='z').zip([&played.point].into_iter().chain(&played.also_good));
    let (mut labels, mut names) = (Vec::new(), Vec::new());
    for (letter, point) in lettered {
        labels.extend(point.map(|at| [&at.letters()[..], &escape(&format!(":{letter}"))].concat()));
        names.push(match point.map(|at| review.size.vertex(at)) {
            Some(name) if is_to_try => name,
            Some(name) => format!("{letter} ({name})"),
            None => "a pass".to_owned(),
        });
    }
    let lost = tenths(played.points_lost.unwrap_or_default());
    let others = (names.len() > 1).then(|| format!(" About as good: {}.", names[1..].join(", ")));
    let comment = format!(
        "The game had {}, which lost {lost} points.{}",
        names[0],
        others.unwrap_or_default()
    );
    // A page to try goes on past this move, where the letters would be gone.
    if !is_to_try {
        tree.push(first.0, "LB", labels);
    }
    tree.push_text(first.0, "TE", "1");
    tree.push_text(first.0, "C", &comment);
    add_line(tree, first, played.line_of_moves().skip(1));
}

/// The other moves that a student may try: those as good, and the game's with its punishment.
fn add_tries(tree: &mut GameTree, review: &Review, played: &ReviewedMove) {
    for &point in &played.also_good {
        let node = tree.add_move(tree.root(), played.color, point);
        tree.push_text(node.0, "TE", "1");
        tree.push_text(
            node.0,
            "C",
            &format!("KataGo finds this about as good as {}.", review.name(played.line[0])),
        );
    }
    let node = tree.add_move(tree.root(), played.color, played.point);
    let lost = tenths(played.points_lost.unwrap_or_default());
    tree.push_text(node.0, "BM", "1");
    tree.push_text(node.0, "C", &format!("This was the game's move, and it lost {lost} points."));
    let reply = review.moves.get(played.number as usize);
    add_line(tree, node, reply.into_iter().flat_map(ReviewedMove::line_of_moves).take(1));
}

/// Of the player whose games were asked for, or of both.
pub(super) fn of(game: &Game<'_>, is_to_try: bool) -> Result<Vec<GameTree>, Error> {
    let (record, mut referee) = (game.record()?, Referee::default());
    let (review, source) = (record.review()?, source(game, &record));
    let mut mistakes = Vec::from_iter(game.sides().flat_map(|side| review.worst(side)));
    mistakes.retain(|played| played.grade() >= Some(Grade::Mistake) && !played.line.is_empty());
    mistakes.sort_by_key(|played| played.number);
    let problem = |played: &ReviewedMove| {
        walk::play_until(
            &record,
            ANY_RULES,
            &mut referee,
            record.tree.main_line(),
            played.number - 1,
        );
        let (mut tree, size, position) =
            (GameTree::new(record.size), record.size, referee.board().position());
        let root = tree.root().0;
        for (name, color) in [("AB", Color::Black), ("AW", Color::White)] {
            tree.push_points(root, name, size.points().filter(|&at| position[at] == Some(color)));
        }
        tree.push_points(root, "CR", referee.stone_of_move(referee.moves()).map(|last| last.1));
        let ko = referee.ko_point().map(|_| " The circled stone has just taken a ko.");
        tree.push_text(
            root,
            "C",
            &format!("{source}, move {}.{}", played.number, ko.unwrap_or_default()),
        );
        add_answer(&mut tree, &review, played, is_to_try);
        if is_to_try {
            add_tries(&mut tree, &review, played);
        }
        tree
    };
    Ok(mistakes.into_iter().map(problem).collect())
}
