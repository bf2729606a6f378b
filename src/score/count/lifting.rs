//! Sunjang's count: inner stones are lifted, leaving walls that are not in atari.

use super::{Survey, Verdict};
use crate::go::{Color, Grid, Point};

/// The most stones that `color` can lift.
pub(super) fn lifted_stones(survey: &Survey, color: Color) -> Vec<Point> {
    let (map, size) = (&survey.map, survey.map.size());
    let is_own = |point| map[point].owner() == Some(color);
    // A false eye is as good as filled.
    let is_stone = |point| [Verdict::Stone(color), Verdict::FalseEye(color)].contains(&map[point]);
    let mut lifted =
        Grid::from_fn(size, |point| is_stone(point) && size.neighbors(point).all(is_own));
    // A wall in atari can gain liberties only by putting back the stone on its last one, so there
    // is never a choice, and the result is the best possible.
    loop {
        let walls = size.components(|point| is_stone(point) && !lifted[point]);
        let is_empty =
            |point| lifted[point] || matches!(map[point], Verdict::Territory(_) | Verdict::Neutral);
        let needed: Vec<Point> = walls
            .iter()
            .filter_map(|wall| match size.border(wall, is_empty)[..] {
                [last] if lifted[last] => Some(last),
                _ => None,
            })
            .collect();
        let Some(&stone) = needed.first() else {
            return lifted.points_where(|&is_lifted| is_lifted).collect();
        };
        lifted[stone] = false;
    }
}
