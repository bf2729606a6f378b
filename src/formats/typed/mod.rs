//! Positions as text: typed with `X`, `O` and `.`, in the notation of Sensei's Library, or as we draw
//! them. A diagram whose numbers go on from the one before is the same game; any other is a new one.

mod diagram;
mod line;

use std::collections::BTreeMap;

use diagram::{Block, Diagram, blocks};

use super::{Flaws, Read, new_game};
use crate::go::{Color, Point, Position};
use crate::sgf::split::Cut;
use crate::sgf::{GameTree, Tree};

pub(super) fn starts(head: &[u8]) -> bool {
    /// A page of title and remarks.
    const REACH: usize = 1 << 13;
    blocks(&head[..head.len().min(REACH)]).take(3).any(|block| block.rows.len() > 1)
}

/// A single line that looks like a row is more likely prose.
fn diagrams(text: &[u8]) -> impl Iterator<Item = Block> {
    blocks(text).filter(|block| block.rows.len() > 1 || block.is_senseis)
}

pub(super) fn first_game(text: &[u8], complete: bool) -> Option<Cut> {
    let mut next_number = None;
    for (index, block) in diagrams(text).enumerate().filter(|_| complete) {
        let moves = block.diagram().map(|diagram| moves(&block, &diagram)).unwrap_or_default();
        if index > 0 && (moves.is_empty() || moves.keys().next().copied() != next_number) {
            return Some(block.start.into());
        }
        next_number = moves.keys().last().map(|last| last.saturating_add(1));
    }
    complete.then(|| text.len().into())
}

/// By number: the player, if the diagram shows it, and the point unless it is a pass.
type Moves = BTreeMap<u32, (Option<Color>, Option<Point>)>;

fn moves(block: &Block, diagram: &Diagram) -> Moves {
    let heading = block.heading();
    let before = heading.first_number.unwrap_or(1).saturating_sub(1);
    let numbered = diagram.cells.iter().filter_map(|(point, cell)| {
        Some((cell.number?.saturating_add(before), (cell.stone, Some(*point))))
    });
    let mut moves: Moves = numbered.collect();
    // Moves that could not be drawn are told as `5 at 1`, `7 passes` or `43, 49 = 33`.
    let titles = heading
        .title
        .split([',', '(', ')', ';'])
        .map(|note| note.replace(" passes", " at pass").replace(" at ", " = "));
    for note in titles.chain(block.prose.iter().cloned()).take_while(|_| {
        block.is_senseis || !diagram.cells.iter().all(|cell| cell.1.number.is_none())
    }) {
        let Some((numbers, place)) = note.trim().split_once(" = ") else { continue };
        let labelled = || {
            diagram
                .cells
                .iter()
                .find(|cell| cell.1.label.as_deref() == Some(place))
                .map(|cell| cell.0)
        };
        let point = place
            .parse()
            .ok()
            .and_then(|number: u32| moves.get(&number)?.1)
            .or_else(labelled)
            .or(diagram.size.point(place));
        let numbers = numbers.split([',', ' ']).filter_map(|number| number.parse().ok());
        moves.extend(
            numbers
                .filter(|_| point.is_some() || place == "pass")
                .map(|number| (number, (None, point))),
        );
    }
    moves
}

/// Who is to play, as the heading, the prose or the last move's brackets say.
fn first_player(block: &Block) -> Option<Color> {
    let said = format!("{} {}", block.heading().title, block.prose.join(" ")).to_lowercase();
    let said = format!(" {}", said.replace('’', "'").replace(['(', '[', ':', ',', '.'], " "));
    let first_mention = |color: Color| {
        let [name, letter] = [color.to_string(), color.letter().into()].map(|it| it.to_lowercase());
        let by_name = [" to ", " first", " plays first", " moves first", "'s turn", "'s move"]
            .map(|words| name.clone() + words);
        let by_letter = ["to play", "to move", "to live", "to kill", "first"]
            .map(|words| format!(" {letter} {words}"));
        let others = ["黑先 黒先 黒番 黑番 흑선", "白先 白番 백선"][color as usize].split(' ');
        let phrases = by_name.iter().chain(&by_letter).map(String::as_str).chain(others);
        Some((phrases.filter_map(|phrase| said.find(phrase)).min()?, color))
    };
    let has_played = |color: &Color| {
        block.rows.iter().any(|row| row.1.contains(["(X)", "(O)"][*color as usize]))
    };
    block
        .heading()
        .first_player
        .or(Color::BOTH.into_iter().filter_map(first_mention).min().map(|first| first.1))
        .or(Color::BOTH.into_iter().find(has_played).map(Color::opponent))
}

pub(super) fn read(text: &str, flaws: &mut Flaws) -> Read<GameTree> {
    let mut game: Option<(GameTree, Position)> = None;
    for block in diagrams(text.as_bytes()) {
        let (diagram, line) = (block.diagram()?, block.rows[0].0);
        let is_first = game.is_none();
        let (tree, position) = game
            .get_or_insert_with(|| (new_game(diagram.size), Position::filled(diagram.size, None)));
        if position.size() != diagram.size {
            return Err(
                format!("the diagram on line {line} goes on from one of another size").into()
            );
        }
        set_up(tree, position, &diagram, is_first, line);
        let moves = moves(&block, &diagram);
        let shown = moves.iter().find_map(|(number, played)| Some((*number, played.0?)));
        let start = moves.keys().next().map(|&first| {
            (
                block.heading().first_number.unwrap_or(first),
                first_player(&block).unwrap_or(Color::Black),
            )
        });
        let mut last = shown.or(start);
        if let Some(color) = first_player(&block).filter(|_| moves.is_empty()) {
            tree.push_text(Tree::ROOT, "PL", color.letter());
        }
        let mut due = moves.keys().next().copied();
        for (&number, &(color, point)) in &moves {
            if let Some(missing) = due.filter(|&due| due != number) {
                flaws.add(line, format!("the diagram does not show move {missing}"));
            }
            let in_turn =
                last.map(
                    |(known, color)| {
                        if known.abs_diff(number) % 2 == 0 { color } else { color.opponent() }
                    },
                );
            let color = color.or(in_turn).unwrap_or(Color::Black);
            tree.push_move(tree.last_node(), line, color, point);
            point.into_iter().for_each(|point| drop(position.play(color, point)));
            (last, due) = (Some((number, color)), number.checked_add(1));
        }
        annotate(tree, &block, &diagram);
    }
    Ok(game.ok_or("the text holds no diagram")?.0)
}

/// Makes the position what the diagram shows before its moves.
fn set_up(
    tree: &mut GameTree,
    position: &mut Position,
    diagram: &Diagram,
    is_first: bool,
    line: u32,
) {
    let stones = diagram
        .cells
        .iter()
        .map(|(point, cell)| (*point, cell.stone.filter(|_| cell.number.is_none())));
    let changes: Vec<_> = stones.filter(|&(point, stone)| position[point] != stone).collect();
    if !is_first && !changes.is_empty() {
        tree.push_node(tree.last_node(), line);
    }
    for (name, stone) in [("AB", Some(Color::Black)), ("AW", Some(Color::White)), ("AE", None)] {
        tree.push_points(
            tree.last_node(),
            name,
            changes.iter().filter(|change| change.1 == stone).map(|change| change.0),
        );
    }
    changes.into_iter().for_each(|(point, stone)| position[point] = stone);
}

fn annotate(tree: &mut GameTree, block: &Block, diagram: &Diagram) {
    let (node, cells) = (tree.last_node(), || diagram.cells.iter());
    for mark in ["CR", "SQ", "TR", "MA", "SL"] {
        tree.push_points(
            node,
            mark,
            cells().filter(|cell| cell.1.mark == Some(mark)).map(|cell| cell.0),
        );
    }
    let label = |(point, cell): &(Point, line::Cell)| {
        Some([&point.letters()[..], b":", cell.label.as_ref()?.as_bytes()].concat())
    };
    tree.push(node, "LB", cells().filter_map(label));
    tree.push_text(node, "C", &format!("{}\n{}", block.heading().title, block.prose.join("\n")));
}
