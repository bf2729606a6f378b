//! What an enclosed space is worth to the life of the group around it.

use crate::board::{Color, Grid, Point, Position};

/// How many eyes, up to two, the owner can make in `space` against the stones already thrown in.
pub(super) fn potential(space: &[Point], dead: &Grid<bool>) -> usize {
    let size = dead.size();
    let degree = |point: Point| size.neighbors(point).filter(|next| space.contains(next)).count();
    let links = || space.iter().map(|&point| degree(point)).sum::<usize>() / 2;
    // The shapes that one stone on the vital point reduces to a single eye.
    let vital_degree = match space.len() {
        small @ 0..=2 => return small.min(1),
        3 => 2,
        4 if links() == 4 => return 1,
        4 => 3,
        5 if links() == 5 => 3,
        5 => 4,
        6 if links() == 6 => 4,
        // The rectangular six holds no more than a killing five.
        6 if links() == 7 && space.iter().filter(|&&point| dead[point]).count() >= 4 => 3,
        _ => return 2,
    };
    if space.iter().any(|&point| dead[point] && degree(point) == vital_degree) { 1 } else { 2 }
}

/// The shape of a false eye: the enemy holds two diagonals, or one at the edge.
pub(crate) fn is_cut_diagonally(living: &Position, point: Point, color: Color) -> bool {
    let diagonals = living.size().diagonals(point);
    let held = diagonals.clone().filter(|&corner| living[corner] == Some(color.opponent())).count();
    held >= if diagonals.count() == 4 { 2 } else { 1 }
}

/// The false eyes inside `color`'s walls that it would have to fill once the outside liberties are
/// gone, to keep a chain out of atari. `living` has no dead stones on it.
pub(super) fn false_points(
    living: &Position,
    color: Color,
    is_neutral: impl Fn(Point) -> bool,
) -> Vec<Point> {
    // The owner gets the benefit of the doubt: any neutral point may serve to connect.
    let mut filled = Grid::from_fn(living.size(), |p| living[p].or(is_neutral(p).then_some(color)));
    let mut found = Vec::new();
    let mut to_check: Vec<Point> = filled.chains(color).iter().map(|chain| chain[0]).collect();
    while let Some(stone) = to_check.pop() {
        let chain = filled.chain(stone);
        let inside = filled.liberties(&chain);
        let [last] = inside[..] else { continue };
        let joins = |next| filled[next] == Some(color) && !chain.contains(&next);
        if filled.size().neighbors(last).any(joins) && is_cut_diagonally(living, last, color) {
            filled[last] = Some(color);
            found.push(last);
            to_check.push(last);
        }
    }
    found
}
