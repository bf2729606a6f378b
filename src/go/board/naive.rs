//! Go as the rule book words it, for tests to hold the fast code against.

use crate::go::{Color, Point, Position};

/// Plays a stone and returns the stones that left the board, sorted.
pub fn play(position: &mut Position, color: Color, point: Point) -> Vec<(Point, Color)> {
    position[point] = Some(color);
    let mut removed = Vec::new();
    let neighbors = position.size().neighbors(point).map(|next| (next, color.opponent()));
    for (start, victim) in neighbors.chain([(point, color)]) {
        let chain = position.chain(start);
        if position[start] == Some(victim) && position.liberties(&chain).is_empty() {
            for stone in chain {
                position[stone] = None;
                removed.push((stone, victim));
            }
        }
    }
    removed.sort();
    removed
}
