//! A verdict for each point, given the dead stones.

use crate::analysis::{self, Verdict};
use crate::go::{Color, Grid, Point, Position};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Survey {
    /// With the dead stones taken off.
    pub map: Grid<Verdict>,
    pub dead: Grid<bool>,
}

impl Survey {
    pub fn of(
        position: &Position,
        dead_stones: &[Point],
        claims: &[(Point, Option<Color>)],
    ) -> Survey {
        let mut map = analysis::verdicts(position, dead_stones);
        for &(point, owner) in claims {
            if matches!(map[point], Verdict::Neutral | Verdict::Territory(_)) {
                map[point] = owner.map_or(Verdict::Neutral, Verdict::Territory);
            }
        }
        let mut dead = Grid::filled(position.size(), false);
        dead_stones.iter().for_each(|&stone| dead[stone] = true);
        Survey { map, dead }
    }

    pub fn count(&self, verdict: Verdict) -> i32 {
        self.map.count(|&found| found == verdict)
    }

    /// Two points of territory for each living group: all that is joined through its own stones
    /// and territory, however many chains that is.
    pub fn taxed_points(&self, color: Color) -> Vec<Point> {
        let own = [Verdict::Stone(color), Verdict::Territory(color), Verdict::FalseEye(color)];
        let groups = self.map.size().components(|point| own.contains(&self.map[point]));
        let eyes = |group: Vec<Point>| {
            group.into_iter().filter(|&point| self.map[point] == own[1]).take(2)
        };
        groups.into_iter().flat_map(eyes).collect()
    }
}
