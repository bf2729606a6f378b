//! What each point is at the end of a game, given the dead stones.
//!
//! Every stone not named dead is taken to be alive, and nothing is read. A player's stones, the
//! points that only he reaches, and the neutral points by which he can connect make up his body. An
//! eye is false if his body comes apart at it, and a part of it that lacks two eyes is in seki.
//! The definitions follow lightvector's goscorer.

use super::bits::Bits;
use super::eyes::{self, Space};
use super::goban::{Goban, on_goban};
use super::regions::Regions;
use crate::go::{ByColor, Color, Grid, Point, Position};

/// Stones that have no territory, and more neutral points than this, are in open country and not in seki.
const OPEN_COUNTRY: usize = 13;
/// A larger space is territory, not an eye.
const LARGEST_EYE: usize = 7;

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

/// With the dead stones taken off.
pub(crate) fn verdicts(position: &Position, dead: &[Point]) -> Grid<Verdict> {
    on_goban!(position, |goban| {
        let dead = goban.bits(dead);
        verdicts_on(&goban, dead)
    })
}

fn verdicts_on<const N: usize>(goban: &Goban<N>, dead: Bits<N>) -> Grid<Verdict> {
    let regions = Regions::of(goban, dead);
    let mut map = Grid::filled(goban.size, Verdict::Neutral);
    let mut mark =
        |points: Bits<N>, verdict| points.iter().for_each(|at| map[goban.point(at)] = verdict);
    for color in Color::BOTH {
        let side = Side::of(goban, &regions, color);
        let seki = side.seki;
        mark(regions.living[color], Verdict::Stone(color));
        mark(regions.territory[color], Verdict::Territory(color));
        mark(regions.territory[color] & side.to_fill, Verdict::FalseEye(color));
        mark(regions.living[color] & seki, Verdict::SekiStone(color));
        mark(regions.territory[color] & seki, Verdict::SekiEye(color));
    }
    map
}

/// A seki has two sides. These groups lack two eyes, and touch none of the opponent's that do.
pub(super) fn lone_sekis<const N: usize>(goban: &Goban<N>, dead: Bits<N>) -> Vec<(Color, Bits<N>)> {
    let regions = Regions::of(goban, dead);
    let seki = ByColor::from_fn(|color| Side::of(goban, &regions, color).seki);
    let groups = Color::BOTH
        .into_iter()
        .flat_map(|color| seki[color].components(goban.stride).map(move |group| (color, group)));
    groups
        .filter(|(color, group)| !group.grown(goban.stride).meets(&seki[color.opponent()]))
        .collect()
}

/// The stones of both sides of each seki.
pub(super) fn sekis<const N: usize>(goban: &Goban<N>, dead: Bits<N>) -> Bits<N> {
    let (regions, lone) = (Regions::of(goban, dead), lone_sekis(goban, dead));
    let [black, white] =
        Color::BOTH.map(|color| Side::of(goban, &regions, color).seki & regions.living[color]);
    lone.into_iter().fold(black | white, |all, group| all - group.1)
}

/// A small space walled in by one colour, whether its stones live or not.
pub(crate) struct Eye {
    pub color: Color,
    pub points: Vec<Point>,
    pub is_false: bool,
}

pub(crate) fn small_eyes(position: &Position, dead: &[Point]) -> Vec<Eye> {
    on_goban!(position, |goban| Color::BOTH
        .into_iter()
        .flat_map(|color| eyes_of(&goban, goban.bits(dead), color))
        .collect())
}

fn eyes_of<const N: usize>(goban: &Goban<N>, dead: Bits<N>, color: Color) -> Vec<Eye> {
    let (own, enemy) = (goban.stones[color], goban.stones[color.opponent()] - dead);
    // Chains that live on the same two spaces keep even a cut one.
    let falsified = goban.falsified_by(enemy) - super::benson::prove(goban, color).eyes;
    let spaces = (goban.board() - own).components(goban.stride);
    let walled = spaces
        .filter(|space| space.len() <= LARGEST_EYE && !own.is_empty() && !space.meets(&enemy));
    let eye = |space: Bits<N>| Eye {
        color,
        points: goban.points(space),
        is_false: Space::of(goban, color, space, falsified).eyes() == 0,
    };
    walled.map(eye).collect()
}

/// One player's share of the board.
pub(super) struct Side<const N: usize> {
    /// The false eyes that he would have to fill to keep a chain out of atari.
    pub to_fill: Bits<N>,
    /// The parts of his body that lack two eyes.
    pub seki: Bits<N>,
}

impl<const N: usize> Side<N> {
    pub fn of(goban: &Goban<N>, regions: &Regions<N>, color: Color) -> Self {
        let (stride, living, opponent) = (goban.stride, regions.living[color], color.opponent());
        let guarded = ByColor::from_fn(|guard| guarded(goban, regions, guard));
        let reach = ByColor::from_fn(|player| {
            let passable = regions.neutral - guarded[player.opponent()];
            let start = goban.near(&regions.living[player]) & passable;
            goban.near(&(start.flooded(&passable, stride) | regions.living[player]))
                & regions.neutral
        });
        let room = regions.territory[color] | (reach[color] - reach[opponent]);
        let body = living
            | room
            | (regions.neutral - guarded[opponent] - (reach[opponent] - reach[color]));
        // What the stones beside a point hang on to without it, if that is not all round the point.
        let cut_off = |at: usize, body: Bits<N>| {
            let (point, rest) = (Bits::single(at), body - Bits::single(at));
            let sides = point.beside(stride) & (living | room);
            let parts = (sides & living)
                .iter()
                .map(move |stone| Bits::single(stone).flooded(&rest, stride));
            parts.filter(move |part| !(sides - *part).is_empty())
        };
        let (outside, ends) =
            (goban.board() - body, goban.rim - eyes::with_neighbours(goban.board(), 3, stride));
        let narrow = (room & (goban.falsified_by(outside) | goban.near(&outside) | ends))
            - eyes::with_neighbours(room, 2, stride);
        let false_points: Bits<N> =
            narrow.iter().filter(|&at| cut_off(at, body).next().is_some()).collect();
        let mut spaces = Vec::from_iter(
            room.components(stride)
                .map(|space| (space, Space::of(goban, color, space, false_points).eyes())),
        );
        spaces.retain(|space| space.1 > 0);
        let has_eye = |part: Bits<N>, at: usize| {
            spaces.iter().any(|(space, _)| {
                part.meets(&if space.has(at) { *space - false_points } else { *space })
            })
        };
        // As on the servers, the owner keeps a point that he could save by taking every neutral one.
        let is_joint =
            |&at: &usize| cut_off(at, body | regions.neutral).any(|part| !has_eye(part, at));
        let joints: Bits<N> = false_points.iter().filter(is_joint).collect();
        let lacks_eyes = |group: &Bits<N>| {
            let eyes: usize =
                spaces.iter().filter(|space| space.0.meets(group)).map(|space| space.1).sum();
            let is_at_large =
                !group.meets(&regions.territory[color]) && (*group - living).len() > OPEN_COUNTRY;
            eyes < 2 && group.meets(&living) && !is_at_large
        };
        Side {
            // A stone that was thrown in has to be captured first.
            to_fill: (joints | goban.near(&(joints - goban.empty))) & regions.territory[color],
            seki: body
                .components(stride)
                .filter(lacks_eyes)
                .fold(Bits::EMPTY, |all, group| all | group),
        }
    }
}

/// The gaps between a player's stones, or a stone and the edge, at which he can block an opponent who pushes in.
fn guarded<const N: usize>(goban: &Goban<N>, regions: &Regions<N>, guard: Color) -> Bits<N> {
    let (own, enemy, board) =
        (regions.living[guard], regions.living[guard.opponent()], goban.board());
    let is_guarded = |&at: &usize| {
        [(1, goban.stride), (goban.stride, 1)].into_iter().any(|(across, along)| {
            let posts = |at: usize| [at - across, at + across];
            let can_block = |(behind, before): (usize, usize)| {
                let is_free =
                    !enemy.has(behind) && !posts(behind).into_iter().any(|post| enemy.has(post));
                is_free
                    && (!enemy.has(before) || posts(behind).into_iter().any(|post| own.has(post)))
            };
            posts(at).into_iter().all(|post| own.has(post) || !board.has(post))
                && posts(at).into_iter().any(|post| own.has(post))
                && [(at - along, at + along), (at + along, at - along)].into_iter().any(can_block)
        })
    };
    (regions.neutral & goban.empty & goban.near(&own)).iter().filter(is_guarded).collect()
}
