//! What each point is at the end of a game, given the dead stones.
//!
//! Every stone not named dead is taken to be alive. So a group that cannot make two eyes, even if it
//! plays first, must be alive in seki.

use super::bits::Bits;
use super::eyes;
use super::goban::{Chain, Goban, on_goban};
use super::regions::Regions;
use super::tsumego::{self, Enclosure};
use crate::board::{ByColor, Color, Grid, Point, Position};

/// The most empty points and positions over which a group's eyes are read. Beyond them it has two.
const MOST_POINTS: usize = 18;
const BUDGET: i64 = 3_000;
/// More than this make no difference to a small eye space, and only slow the reading.
const OUTSIDE_LIBERTIES: usize = 2;
/// For the whole board, of which only a composed one needs more.
const BOARD_BUDGET: i64 = 12 * BUDGET;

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
        let seki = side.seki();
        mark(regions.living[color], Verdict::Stone(color));
        mark(regions.territory[color], Verdict::Territory(color));
        mark(side.to_fill, Verdict::FalseEye(color));
        mark(regions.living[color] & seki, Verdict::SekiStone(color));
        mark(regions.territory[color] & seki, Verdict::SekiEye(color));
    }
    map
}

/// A seki has two sides. These groups lack two eyes, and touch none of the opponent's that do.
pub(super) fn lone_sekis<const N: usize>(goban: &Goban<N>, dead: Bits<N>) -> Vec<(Color, Bits<N>)> {
    let regions = Regions::of(goban, dead);
    let seki = ByColor::from_fn(|color| Side::of(goban, &regions, color).seki());
    let groups = Color::BOTH
        .into_iter()
        .flat_map(|color| seki[color].components(goban.stride).map(move |group| (color, group)));
    groups
        .filter(|(color, group)| !group.grown(goban.stride).meets(&seki[color.opponent()]))
        .collect()
}

/// The dead chain inside a lone seki that is its other side, if there is one.
pub(super) fn partners<const N: usize>(goban: &Goban<N>, dead: Bits<N>, group: Bits<N>) -> Bits<N> {
    let inside = goban.chains_in(group & dead).max_by_key(|chain| chain.size);
    let is_partner = |chain: &&Chain<N>| {
        chain.size > 2
            && chain.freedom > 1
            && lone_sekis(goban, dead - chain.stones).iter().all(|lone| !lone.1.meets(&group))
    };
    inside.filter(is_partner).map_or(Bits::EMPTY, |chain| chain.stones)
}

/// The chains that would be called alive in seki, although they can be taken at once and the group
/// around them then has its eyes.
pub(super) fn false_sekis<const N: usize>(goban: &Goban<N>, dead: Bits<N>) -> Bits<N> {
    let is_in_seki = |dead: Bits<N>, color: Color, points: Bits<N>| {
        Side::of(goban, &Regions::of(goban, dead), color).seki().meets(&points)
    };
    let mut doomed = Bits::EMPTY;
    for color in Color::BOTH {
        let (own, captors) = (goban.stones[color] - dead, goban.stones[color.opponent()] - dead);
        for chain in goban.chains_in(own).filter(|chain| chain.freedom == 1 && chain.size > 2) {
            let around = goban.near(&chain.stones) & captors;
            if !goban.near(&chain.liberties).meets(&(own - chain.stones))
                && goban.chains_in(around).all(|captor| captor.freedom > 1)
                && is_in_seki(dead, color, chain.stones)
                && !is_in_seki(dead | chain.stones, color.opponent(), around)
            {
                doomed |= chain.stones;
            }
        }
    }
    doomed
}

/// A small space walled in by one colour, whether its stones live or not.
#[cfg_attr(not(feature = "cli"), allow(dead_code))]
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
        is_false: eyes::sure_eyes(space, space - goban.empty, falsified, goban.stride) == 0,
    };
    walled.map(eye).collect()
}

/// One player's share of the board.
pub(super) struct Side<'g, const N: usize> {
    goban: &'g Goban<N>,
    regions: &'g Regions<N>,
    color: Color,
    falsified: Bits<N>,
    /// The neutral points through which he may hope to connect.
    links: Bits<N>,
    /// Those of them at which he may yet make an eye.
    roomy: Bits<N>,
    /// The false eyes that he would have to fill to keep a chain out of atari.
    pub to_fill: Bits<N>,
}

impl<'g, const N: usize> Side<'g, N> {
    pub fn of(goban: &'g Goban<N>, regions: &'g Regions<N>, color: Color) -> Self {
        let enemy = regions.living[color.opponent()];
        let falsified = goban.falsified_by(enemy);
        let [east_west, north_south] = gaps(goban, regions, enemy);
        let pairs = |gaps: Bits<N>, along: usize| {
            gaps.shifted(along).into_iter().fold(Bits::EMPTY, |all, next| all | (gaps & next))
        };
        // Of two gaps in a row, as in a bamboo joint, the enemy can always take one.
        let links = regions.neutral - pairs(east_west, goban.stride) - pairs(north_south, 1);
        let [east_west, north_south] = gaps(goban, regions, regions.living[color]);
        let exposed = enemy.flooded(&(regions.neutral - east_west - north_south), goban.stride);
        let within_reach = goban.near(&(goban.near(&enemy) & regions.neutral));
        let roomy = links - exposed - within_reach - falsified;
        let mut side =
            Side { goban, regions, color, falsified, links, roomy, to_fill: Bits::EMPTY };
        while let Some(points) = side.next_to_fill() {
            side.to_fill |= points;
        }
        side
    }

    /// The owner gets the benefit of the doubt: he may take every neutral point.
    fn next_to_fill(&self) -> Option<Bits<N>> {
        let (goban, living) = (self.goban, self.regions.living[self.color]);
        let inside = self.regions.territory[self.color] - self.to_fill;
        let filled = living | self.regions.neutral | self.to_fill;
        filled.components(goban.stride).filter(|chain| !chain.meets(&self.roomy)).find_map(
            |chain| {
                let liberties = goban.near(&chain) & inside;
                let joints = liberties & goban.near(&(filled - chain));
                // Stones that were thrown in have to be captured first.
                let costs = |at: usize| {
                    let is_throw_in = goban.color(at).is_some()
                        && self.falsified.has(at)
                        && goban.chain(at).size <= 2;
                    let taken = is_throw_in.then(|| [Bits::single(at), goban.chain(at).stones]);
                    let taken =
                        taken.into_iter().flatten().map(|stones| goban.near(&stones) & inside);
                    taken.chain([Bits::single(at)])
                };
                joints.iter().flat_map(costs).find(|&points| (liberties - points).is_empty())
            },
        )
    }

    /// The eyes among these points that need no reading, up to two.
    pub fn sure_eyes(&self, points: Bits<N>) -> usize {
        let (goban, space) =
            (self.goban, (points & self.regions.territory[self.color]) - self.to_fill);
        let intruders = goban.stones[self.color.opponent()];
        let worth = |eye: Bits<N>| {
            eyes::sure_eyes(eye, intruders & eye.grown(goban.stride), self.falsified, goban.stride)
        };
        space.components(goban.stride).map(worth).sum::<usize>().min(2)
    }

    /// Whether one stone, or two in the thick of it, would cut an eye space into two eyes. Whether
    /// there is time for that is not asked: the players said that the stones inside are dead.
    fn can_be_divided(&self, group: Bits<N>) -> bool {
        let (goban, stride) = (self.goban, self.goban.stride);
        let inside = group & self.regions.territory[self.color];
        inside.components(stride).any(|space| {
            let (empty, unsound) =
                ((space & goban.empty) - self.to_fill, space & (self.falsified | self.to_fill));
            let is_thick =
                |at: usize| (Bits::single(at).beside(stride) & (space - unsound)).len() > 2;
            let pairs = empty.iter().flat_map(|at| [[at, at], [at, at + 1], [at, at + stride]]);
            let walls =
                pairs.filter(|&[a, b]| a == b || (empty.has(b) && is_thick(a) && is_thick(b)));
            walls.map(Bits::from_iter).any(|wall| {
                let eye_points = space - goban.near(&(unsound - wall));
                (space - wall)
                    .components(stride)
                    .filter(|part| part.meets(&eye_points))
                    .nth(1)
                    .is_some()
            })
        })
    }

    /// Living stones and territory that can be joined up, with the links between them.
    pub fn groups(&self) -> impl Iterator<Item = Bits<N>> {
        let living = self.regions.living[self.color];
        let own = living | self.regions.territory[self.color] | self.links;
        own.components(self.goban.stride).filter(move |group| group.meets(&living))
    }

    /// The groups that cannot make two eyes.
    pub fn seki(&self) -> Bits<N> {
        let short: Vec<_> = self
            .groups()
            .filter(|&group| self.sure_eyes(group) < 2 && !self.can_be_divided(group))
            .collect();
        let budget = BUDGET.min(BOARD_BUDGET / short.len().max(1) as i64);
        let lacks_eyes = |&group: &Bits<N>| {
            let enclosure = self.enclosure(group);
            let is_small = (enclosure.arena - self.regions.living[self.color]).len() <= MOST_POINTS;
            // Stones with no eye in open country are in the middle of a game.
            let is_at_large = !group.meets(&self.regions.territory[self.color])
                && (group & self.links).len() > eyes::AMPLE_SPACE;
            is_small
                && !is_at_large
                && tsumego::makes_two_eyes(self.goban, &enclosure, budget) == Some(false)
        };
        short.into_iter().filter(lacks_eyes).fold(Bits::EMPTY, |all, group| all | group)
    }

    /// The enemy's living stones are the wall, since nobody claims that they can be captured.
    fn enclosure(&self, group: Bits<N>) -> Enclosure<N> {
        let (goban, living) = (self.goban, self.regions.living[self.color]);
        let key = goban
            .chains_in(group & living)
            .max_by_key(|chain| chain.size)
            .map_or(group, |chain| chain.stones);
        let sheltered = goban.near(&goban.near(&self.roomy));
        let close = group & self.links & (goban.near(&living) | sheltered);
        let is_mere_liberty = |dame: &Bits<N>| {
            !dame.meets(&self.roomy) && goban.chains_in(goban.near(dame) & living).nth(1).is_none()
        };
        let liberties = close
            .components(goban.stride)
            .filter(is_mere_liberty)
            .fold(Bits::EMPTY, |all, dame| all | dame);
        let kept: Bits<N> = (liberties & goban.near(&key)).iter().take(OUTSIDE_LIBERTIES).collect();
        let arena = (group - self.links) | (close - liberties) | kept;
        Enclosure { defender: self.color, arena, key, exits: Bits::EMPTY }
    }
}

/// The neutral points with `stones` or the edge to the east and west, and to the north and south.
fn gaps<const N: usize>(goban: &Goban<N>, regions: &Regions<N>, stones: Bits<N>) -> [Bits<N>; 2] {
    [1, goban.stride].map(|across| {
        let [one_side, other_side] = (goban.board() - stones).shifted(across);
        (regions.neutral & goban.near(&stones)) - one_side - other_side
    })
}
