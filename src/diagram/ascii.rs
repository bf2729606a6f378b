//! A figure in plain ASCII.

use super::{Figure, Mark};
use crate::board::{Color, Point, column_name};

pub(crate) const COUNT_LEGEND: &str =
    "b w points of Black and White, x o dead stones, # @ s stones and eyes in seki";

fn symbol(figure: &Figure, point: Point) -> char {
    let by_color = |color, black, white| if color == Color::Black { black } else { white };
    match (figure.stones[point], &figure.marks[point]) {
        (_, Some(Mark::Territory(owner))) => by_color(*owner, 'b', 'w'),
        (Some(color), Some(Mark::Dead)) => by_color(color, 'x', 'o'),
        (Some(color), Some(Mark::Seki)) => by_color(color, '#', '@'),
        (None, Some(Mark::Seki)) => 's',
        (_, Some(Mark::Label(text))) => text.chars().next().unwrap_or('?'),
        (Some(color), _) => by_color(color, 'X', 'O'),
        (None, _) if figure.stones.size().is_star_point(point) => '+',
        (None, _) => '.',
    }
}

/// The board with coordinates. The last move is in `( )` and highlights are in `[ ]`.
pub(crate) fn board(figure: &Figure) -> String {
    let (first, last) = (figure.view.top_left, figure.view.bottom_right);
    let columns = first.x()..=last.x();
    let width = column_name(last.x()).len();
    let header: String = columns.clone().map(|x| format!(" {:>width$}", column_name(x))).collect();
    let mut text = format!("  {header}\n");
    for y in first.y()..=last.y() {
        let mut row = vec![' '; columns.len() * (width + 1) + 1];
        for (index, x) in columns.clone().enumerate() {
            let (point, at) = (Point::new(x, y), index * (width + 1) + width);
            row[at] = symbol(figure, point);
            if figure.last_move == Some(point) {
                (row[at - 1], row[at + 1]) = ('(', ')');
            } else if figure.highlights.contains(&point) {
                // Neighbours share the space between them.
                row[at - 1] = match row[at - 1] {
                    ']' => '|',
                    ')' => ')',
                    _ => '[',
                };
                row[at + 1] = ']';
            }
        }
        let number = figure.stones.size().height() - y;
        text += &format!("{number:>2}{}{number}\n", String::from_iter(row));
    }
    text + "  " + &header + "\n"
}
