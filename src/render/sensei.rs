//! The `$$` diagrams of Sensei's Library.

use super::{Figure, Mark, Shape, Sheet};
use crate::go::{Color, Point};
use crate::text::safe::printable;

/// The notation has one digit for a move.
pub(crate) const MOVES_PER_DIAGRAM: usize = 10;

/// Brackets would make links, and `$$` a diagram.
fn plain(text: &str) -> String {
    printable(text).replace('[', "(").replace(']', ")").replace("$$", "$ $")
}

fn letter(figure: &Figure, point: Point) -> Option<char> {
    let (None, Some(Mark::Label(text))) = (figure.stones[point], &figure.marks[point]) else {
        return None;
    };
    text.chars()
        .next()
        .filter(|letter| letter.is_ascii_alphabetic() && text.len() == 1)
        .map(|letter| letter.to_ascii_lowercase())
}

fn symbol(figure: &Figure, point: Point) -> char {
    if let Some(index) =
        figure.moves.iter().position(|played| played.is_drawn && played.point == Some(point))
    {
        return char::from(b'0' + (index as u8 + 1) % 10);
    }
    // On Black, on White, and on an empty point.
    let symbols = match &figure.marks[point] {
        Some(Mark::Shape(Shape::Circle) | Mark::Territory(Color::White)) => *b"BWC",
        Some(Mark::Shape(Shape::Square | Shape::Selected) | Mark::Territory(Color::Black)) => {
            *b"#@S"
        }
        Some(Mark::Shape(Shape::Triangle) | Mark::Seki) => *b"YQT",
        Some(Mark::Shape(Shape::Cross) | Mark::Dead) => *b"ZPM",
        _ if figure.last_move == Some(point) => *b"BW.",
        _ if figure.is_star_point(point) => *b"XO,",
        _ => *b"XO.",
    };
    letter(figure, point)
        .unwrap_or(symbols[figure.stones[point].map_or(2, |color| color as usize)].into())
}

fn diagram(figure: &Figure) -> String {
    let (size, view) = (figure.stones.size(), figure.view);
    let [left, top, right, bottom] = figure.closed_sides();
    let mut text = "$$".to_owned();
    text.extend(figure.moves.first().map(|first| first.color.letter()));
    // Coordinates are counted from a corner, on a square board.
    if figure.has_coordinates && (left || right) && (top || bottom) && size.width() == size.height()
    {
        text += &format!("c{}", size.width());
    }
    text.extend(
        figure
            .moves
            .first()
            .filter(|first| first.number != 1)
            .map(|first| format!("m{}", first.number)),
    );
    let note = |played: &super::figure::Played| match played
        .point
        .map(|point| (point, &figure.marks[point]))
    {
        Some((point, Some(Mark::Number(number)))) if view.contains(point) => {
            format!("{} at {number}", played.number)
        }
        Some((point, _)) => format!("{} at {}", played.number, size.vertex(point)),
        None if figure.pass_name != "pass" => format!("{} {}", played.number, figure.pass_name),
        None => format!("{} passes", played.number),
    };
    let notes: Vec<String> = figure.hidden_moves().map(note).collect();
    text += &format!(" {}", plain(&figure.caption));
    text += &if notes.is_empty() { "\n".to_owned() } else { format!(" ({})\n", notes.join(", ")) };
    let points: Vec<Point> = view.points().collect();
    let width = usize::from(view.bottom_right.x() - view.top_left.x()) + 1;
    let side = |is_closed: bool, mark: &'static str| if is_closed { mark } else { "" };
    let edge =
        format!("$$ {}{}{}\n", side(left, "+-"), "-".repeat(2 * width - 1), side(right, "-+"));
    text.extend(top.then_some(&*edge));
    for row in points.chunks(width) {
        let symbols: String = row.iter().flat_map(|&point| [' ', symbol(figure, point)]).collect();
        text += &format!("$${}{symbols}{}\n", side(left, " |"), side(right, " |"));
    }
    text.extend(bottom.then_some(&*edge));
    let place = |point: Point| {
        format!("{}:{}", point.x() - view.top_left.x() + 1, point.y() - view.top_left.y() + 1)
    };
    for line in
        figure.lines.iter().filter(|line| view.contains(line.from) && view.contains(line.to))
    {
        text += &format!(
            "$$ {{{} {} {}}}\n",
            if line.is_arrow { "AR" } else { "LN" },
            place(line.from),
            place(line.to)
        );
    }
    text
}

/// The labels that the notation has no sign for.
fn other_labels(figure: &Figure) -> Option<String> {
    let is_covered = |point| figure.moves.iter().any(|played| played.point == Some(point));
    let labels = figure.view.points().filter_map(|point| match &figure.marks[point] {
        Some(Mark::Label(text)) if letter(figure, point).is_none() && !is_covered(point) => {
            Some(format!("{text} at {}", figure.stones.size().vertex(point)))
        }
        _ => None,
    });
    Some(labels.collect::<Vec<_>>().join(", ")).filter(|labels| !labels.is_empty())
}

pub(crate) fn sheet(sheet: &Sheet<'_>) -> String {
    let mut blocks: Vec<String> = sheet.header.lines().map(|line| plain(line) + "\n").collect();
    for figure in sheet.figures {
        blocks.push(diagram(figure));
        blocks.extend(
            other_labels(figure)
                .into_iter()
                .chain(figure.comment_lines())
                .map(|line| plain(&line) + "\n"),
        );
    }
    blocks.join("\n")
}
