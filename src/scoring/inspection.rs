//! The anatomy of one position: chains, cutting points, eyes and groups.

use crate::board::{Color, Grid, Point, Position};
use crate::count::{Survey, Verdict, is_cut_diagonally};
use crate::life::model::JUDGES;
use crate::life::{self, Request, Scene, Study};

/// A larger space is territory, not an eye.
const LARGEST_EYE: usize = 7;
/// A group is unsettled if another verdict has this chance, or if moving first matters this much.
const RIVAL_CHANCE: f32 = 0.25;
const URGENCY: f32 = 0.5;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Life {
    Dead,
    Unsettled,
    Seki,
    Alive,
    UnconditionallyAlive,
}

impl Life {
    #[cfg_attr(not(feature = "cli"), allow(dead_code))]
    pub fn key(self) -> &'static str {
        match self {
            Life::Dead => "dead",
            Life::Unsettled => "unsettled",
            Life::Seki => "seki",
            Life::Alive => "alive",
            Life::UnconditionallyAlive => "unconditionally-alive",
        }
    }
}

#[cfg_attr(not(feature = "cli"), allow(dead_code))]
pub(crate) struct Chain {
    pub color: Color,
    pub stones: Vec<Point>,
    pub liberties: Vec<Point>,
    /// An index into the groups.
    pub group: usize,
}

#[cfg_attr(not(feature = "cli"), allow(dead_code))]
pub(crate) struct Eye {
    pub color: Color,
    pub points: Vec<Point>,
    pub is_false: bool,
}

#[cfg_attr(not(feature = "cli"), allow(dead_code))]
pub(crate) struct Group {
    pub color: Color,
    pub stones: Vec<Point>,
    pub life: Life,
}

#[cfg_attr(not(feature = "cli"), allow(dead_code))]
pub(crate) struct Inspection {
    pub chains: Vec<Chain>,
    pub groups: Vec<Group>,
    pub eyes: Vec<Eye>,
    /// Each with the player whose chains can be cut apart there.
    pub cutting_points: Vec<(Point, Color)>,
}

impl Inspection {
    pub fn of(scene: &Scene) -> Inspection {
        let position = &scene.position;
        let study = life::study(scene, Request { dead: None, finish: false, judges: &JUDGES });
        let survey = Survey::of(position, &study.dead, &[]);
        let life = lives(position, &study, &survey);
        let mut chains = Vec::new();
        let mut chain_at = Grid::filled(position.size(), usize::MAX);
        for color in Color::BOTH {
            for mut stones in position.chains(color) {
                stones.sort_unstable();
                stones.iter().for_each(|&stone| chain_at[stone] = chains.len());
                chains.push(Chain {
                    color,
                    liberties: position.liberties(&stones),
                    stones,
                    group: 0,
                });
            }
        }
        let cutting_points = cutting_points(position, &chains, &chain_at);
        let mut groups = Vec::new();
        for color in Color::BOTH {
            for (status, stones) in grouped(position, color, &life, &survey) {
                stones.iter().for_each(|&stone| chains[chain_at[stone]].group = groups.len());
                groups.push(Group { color, stones, life: status });
            }
        }
        Inspection { chains, groups, eyes: eyes(position, &survey), cutting_points }
    }

    /// Keeps only the group on a point or, if it is empty, those beside it.
    #[cfg_attr(not(feature = "cli"), allow(dead_code))]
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
        self.cutting_points.retain(|&(point, color)| touches(point, color));
    }
}

fn lives(position: &Position, study: &Study, survey: &Survey) -> Grid<Life> {
    let mut life = Grid::from_fn(position.size(), |point| match survey.map[point] {
        _ if study.is_open && study.urgency[point] >= URGENCY => Life::Unsettled,
        _ if survey.dead[point] => Life::Dead,
        Verdict::SekiStone(_) => Life::Seki,
        _ => Life::Alive,
    });
    for fight in &study.fights {
        let doubted = fight.rivals(RIVAL_CHANCE).flat_map(|rival| {
            rival
                .iter()
                .chain(fight.chosen())
                .filter(move |stone| rival.contains(stone) != fight.chosen().contains(stone))
        });
        doubted.for_each(|&stone| life[stone] = Life::Unsettled);
    }
    study.proven.iter().for_each(|&stone| life[stone] = Life::UnconditionallyAlive);
    life
}

/// Stones of one colour and one status, joined through the space that they enclose or a liberty
/// that they share.
fn grouped(
    position: &Position,
    color: Color,
    life: &Grid<Life>,
    survey: &Survey,
) -> Vec<(Life, Vec<Point>)> {
    let size = position.size();
    let mut groups = Vec::new();
    for status in [Life::UnconditionallyAlive, Life::Alive, Life::Seki, Life::Unsettled, Life::Dead]
    {
        let is_member = |point: Point| position[point] == Some(color) && life[point] == status;
        let joins = |point: Point| {
            let is_inside = status >= Life::Seki
                && survey.map[point].owner() == Some(color)
                && position[point] != Some(color);
            is_inside
                || (position[point].is_none()
                    && size.neighbors(point).filter(|&next| is_member(next)).count() > 1)
        };
        for mut points in size.components(|point| is_member(point) || joins(point)) {
            points.retain(|&point| is_member(point));
            points.sort_unstable();
            groups.extend((!points.is_empty()).then_some((status, points)));
        }
    }
    groups.sort_by_key(|group| group.1[0]);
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

/// Small spaces walled in by one colour, whether its stones live or not.
fn eyes(position: &Position, survey: &Survey) -> Vec<Eye> {
    let size = position.size();
    let living = Grid::from_fn(size, |point| position[point].filter(|_| !survey.dead[point]));
    let mut eyes = Vec::new();
    for color in Color::BOTH {
        for mut points in size.components(|point| position[point] != Some(color)) {
            let is_walled = points.len() <= LARGEST_EYE
                && points.len() < size.area()
                && points.iter().all(|&point| living[point].is_none());
            if is_walled {
                points.sort_unstable();
                // Chains that live on the same two spaces keep even a cut one.
                let is_kept = |point: Point| matches!(survey.map[point], Verdict::Territory(owner) if owner == color);
                let is_false = points
                    .iter()
                    .all(|&point| !is_kept(point) && is_cut_diagonally(&living, point, color));
                eyes.push(Eye { color, points, is_false });
            }
        }
    }
    eyes
}
