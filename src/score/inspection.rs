//! The anatomy of one position: chains, cutting points, eyes and groups.

use super::count::Survey;
use crate::analysis::{self, Answer, Case, Depth, Eye, Life, Scene, Threat};
use crate::go::{Color, Grid, Point, Position};

pub(crate) struct Chain {
    pub color: Color,
    pub stones: Vec<Point>,
    pub liberties: Vec<Point>,
    /// An index into the groups.
    pub group: usize,
    pub threat: Threat,
}

pub(crate) struct Group {
    pub color: Color,
    pub stones: Vec<Point>,
    pub case: Case,
}

pub(crate) struct Inspection {
    pub chains: Vec<Chain>,
    pub groups: Vec<Group>,
    pub eyes: Vec<Eye>,
    /// Each with the player whose chains can be cut apart there.
    pub cutting_points: Vec<(Point, Color)>,
    pub answer: Option<Answer>,
}

impl Inspection {
    pub fn of(scene: &Scene, depth: Depth) -> Inspection {
        let position = &scene.position;
        let found = analysis::appraise(scene, depth);
        let case_of = |point: Point| position[point].map(|_| &found.cases[found.case_at[point]]);
        let dead = position
            .size()
            .points()
            .filter(|&point| case_of(point).is_some_and(|case| case.life == Life::Dead));
        let dead: Vec<Point> = dead.collect();
        let mut chains = Vec::new();
        let mut chain_at = Grid::filled(position.size(), usize::MAX);
        for color in Color::BOTH {
            for mut stones in position.chains(color) {
                stones.sort_unstable();
                stones.iter().for_each(|&stone| chain_at[stone] = chains.len());
                let (liberties, threat) =
                    (position.liberties(&stones), found.threats[stones[0]].clone());
                chains.push(Chain { color, liberties, stones, group: 0, threat });
            }
        }
        let cutting_points = cutting_points(position, &chains, &chain_at);
        let (survey, mut groups) = (Survey::of(position, &dead, &[]), Vec::new());
        for color in Color::BOTH {
            let start = groups.len();
            for (index, case) in found.cases.iter().enumerate() {
                let is_member =
                    |point: Point| position[point] == Some(color) && found.case_at[point] == index;
                let parts = joined(position, color, case, &is_member, &survey);
                groups.extend(parts.into_iter().map(|stones| Group {
                    color,
                    stones,
                    case: case.clone(),
                }));
            }
            groups[start..].sort_by_key(|group| group.stones[0]);
        }
        for (index, group) in groups.iter().enumerate() {
            group.stones.iter().for_each(|&stone| chains[chain_at[stone]].group = index);
        }
        let eyes = analysis::small_eyes(position, &dead);
        Inspection { chains, groups, eyes, cutting_points, answer: found.answer }
    }

    /// Keeps only the group on a point or, if it is empty, those beside it.
    pub fn narrow_to(&mut self, point: Point, position: &Position) {
        let size = position.size();
        let beside: Vec<Point> =
            if position[point].is_some() { vec![point] } else { size.neighbors(point).collect() };
        self.groups.retain(|group| group.stones.iter().any(|stone| beside.contains(stone)));
        let groups = &self.groups;
        let group_of = |stone: Point| {
            groups.iter().position(|group| group.stones.binary_search(&stone).is_ok())
        };
        self.chains.retain_mut(|chain| {
            group_of(chain.stones[0]).map(|group| chain.group = group).is_some()
        });
        let touches = |point: Point, color: Color| {
            size.neighbors(point).filter_map(group_of).any(|group| groups[group].color == color)
        };
        self.eyes.retain(|eye| eye.points.iter().any(|&point| touches(point, eye.color)));
        self.answer.take_if(|answer| !answer.target.iter().any(|&stone| group_of(stone).is_some()));
        self.cutting_points.retain(|&(point, color)| touches(point, color));
    }
}

/// The groups among stones of one case. Unless they were read as one, they must be joined through
/// the space that they enclose or a liberty that they share.
fn joined(
    position: &Position,
    color: Color,
    case: &Case,
    is_member: &dyn Fn(Point) -> bool,
    survey: &Survey,
) -> Vec<Vec<Point>> {
    let size = position.size();
    let members: Vec<Point> = size.points().filter(|&point| is_member(point)).collect();
    if members.is_empty() || !case.attack.is_empty() {
        return Vec::from_iter((!members.is_empty()).then_some(members));
    }
    let joins = |point: Point| {
        let is_inside = case.life >= Life::Seki
            && survey.map[point].owner() == Some(color)
            && position[point] != Some(color);
        is_inside
            || (position[point].is_none()
                && size.neighbors(point).filter(|&next| is_member(next)).count() > 1)
    };
    let mut groups = size.components(|point| is_member(point) || joins(point));
    for points in &mut groups {
        points.retain(|&point| is_member(point));
        points.sort_unstable();
    }
    groups.retain(|points| !points.is_empty());
    groups
}

/// The only liberty that two chains share, where the opponent can play without being in atari.
fn cutting_points(
    position: &Position,
    chains: &[Chain],
    chain_at: &Grid<usize>,
) -> Vec<(Point, Color)> {
    let size = position.size();
    let is_cut = |&(point, color): &(Point, Color)| {
        let of = |side: Color| {
            size.neighbors(point)
                .filter(move |&next| position[next] == Some(side))
                .map(|next| &chains[chain_at[next]])
        };
        let hang_on_it = |a: &Chain, b: &Chain| {
            a.stones[0] < b.stones[0]
                && a.liberties.iter().filter(|at| b.liberties.binary_search(at).is_ok()).count()
                    == 1
        };
        let mut liberties: Vec<Point> = of(color.opponent())
            .flat_map(|chain| chain.liberties.iter().copied())
            .chain(size.neighbors(point))
            .collect();
        liberties.retain(|&at| at != point && position[at].is_none());
        let has_room = liberties.iter().any(|&at| at != liberties[0])
            || of(color).any(|chain| chain.liberties.len() == 1);
        has_room && of(color).any(|a| of(color).any(|b| hang_on_it(a, b)))
    };
    position
        .points_where(Option::is_none)
        .flat_map(|point| Color::BOTH.map(|color| (point, color)))
        .filter(is_cut)
        .collect()
}
