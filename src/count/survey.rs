//! Finds territory, neutral points and seki, given the dead stones.
//!
//! Every stone not named dead is taken to be alive. So a group that cannot make two eyes, even if
//! it were given all the neutral points, must be alive in seki.

use super::eyes;
use crate::board::{Color, Grid, Point, Position};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Verdict {
    Stone(Color),
    SekiStone(Color),
    Territory(Color),
    SekiEye(Color),
    /// Enclosed, but its owner would have to fill it once the neutral points are gone.
    FalseEye(Color),
    Neutral,
}

impl Verdict {
    /// Whose area the point is.
    pub fn owner(self) -> Option<Color> {
        use Verdict::*;
        match self {
            Stone(owner) | SekiStone(owner) | Territory(owner) | SekiEye(owner)
            | FalseEye(owner) => Some(owner),
            Neutral => None,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Survey {
    /// With the dead stones taken off.
    pub map: Grid<Verdict>,
    pub dead: Grid<bool>,
}

/// Stones of one colour that can be joined through their own space and the neutral points.
struct Reach {
    color: Color,
    points: Vec<Point>,
}

impl Survey {
    pub fn of(position: &Position, dead_stones: &[Point], claims: &[(Point, Color)]) -> Survey {
        let size = position.size();
        let mut dead = Grid::filled(size, false);
        let mut living = position.clone();
        for &stone in dead_stones {
            (dead[stone], living[stone]) = (true, None);
        }
        let mut map =
            Grid::from_fn(size, |point| living[point].map_or(Verdict::Neutral, Verdict::Stone));
        for space in size.components(|point| living[point].is_none()) {
            let borders =
                |color| space.iter().any(|&p| size.neighbors(p).any(|n| living[n] == Some(color)));
            let owner = match Color::BOTH.map(borders) {
                [true, false] => Color::Black,
                [false, true] => Color::White,
                _ => continue,
            };
            space.iter().for_each(|&point| map[point] = Verdict::Territory(owner));
        }
        for color in Color::BOTH {
            for point in eyes::false_points(&living, color, |point| map[point] == Verdict::Neutral)
            {
                map[point] = Verdict::FalseEye(color);
            }
        }
        let mut survey = Survey { map, dead };
        survey.mark_seki(&living);
        for &(point, owner) in claims {
            if survey.map[point] == Verdict::Neutral {
                survey.map[point] = Verdict::Territory(owner);
            }
        }
        survey
    }

    fn mark_seki(&mut self, living: &Position) {
        let size = living.size();
        let weak = Color::BOTH.map(|color| self.groups_short_of_eyes(living, color));
        let mut weak_at = Grid::filled(size, [false; 2]);
        for group in weak.iter().flatten() {
            group.points.iter().for_each(|&point| weak_at[point][group.color as usize] = true);
        }
        for Reach { color, points } in weak.into_iter().flatten() {
            // It takes two: a lone group without eyes is a dead group that nobody marked.
            let faces_weak_enemy = |&point: &Point| {
                let is_weak_enemy = |next: Point| {
                    living[next] == Some(color.opponent())
                        && weak_at[next][color.opponent() as usize]
                };
                size.neighbors(point).any(is_weak_enemy)
            };
            if points.iter().any(faces_weak_enemy) {
                for point in points {
                    self.map[point] = match self.map[point] {
                        Verdict::Stone(_) => Verdict::SekiStone(color),
                        Verdict::Territory(_) | Verdict::FalseEye(_) => Verdict::SekiEye(color),
                        other => other,
                    };
                }
            }
        }
    }

    fn groups_short_of_eyes(&self, living: &Position, color: Color) -> Vec<Reach> {
        let size = living.size();
        let mut eyes_at = Grid::filled(size, 0);
        for space in size.components(|point| self.map[point] == Verdict::Territory(color)) {
            eyes_at[space[0]] = eyes::potential(&space, &self.dead);
        }
        let reach = size.components(|point| self.map[point].owner() != Some(color.opponent()));
        // A wide neutral area is an unfinished game, not a shared liberty.
        let is_short = |points: &Vec<Point>| {
            points.iter().map(|&point| eyes_at[point]).sum::<usize>() < 2
                && points.iter().any(|&point| living[point].is_some())
                && points.iter().filter(|&&point| self.map[point] == Verdict::Neutral).count() <= 12
        };
        reach.into_iter().filter(is_short).map(|points| Reach { color, points }).collect()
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
