//! A life-and-death problem as a game of its own, on a board no larger than its enclosure.
//!
//! Stones outside the enclosure cannot be captured, and nobody plays there. A stone that touches
//! one of its own colour outside, or a way out, is as safe as they are.

use super::enclosure::Enclosure;
use crate::board::{ByColor, Color, Point};
use crate::life::bits::Bits;
use crate::life::eyes::{self, Diagonals};
use crate::life::goban::Goban;

/// A point of the small board, or a pass.
pub(super) type Move = Option<u16>;

pub(super) struct Problem<const M: usize> {
    pub defender: Color,
    pub stride: usize,
    top_left: Point,
    arena: Bits<M>,
    /// Where a stone of each colour is safe by what lies outside.
    anchors: ByColor<Bits<M>>,
    /// What the edge and the wall have taken; `None` if a group could go round a false eye.
    diagonals: Option<Diagonals<M>>,
    pub start: State<M>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct State<const M: usize> {
    pub stones: ByColor<Bits<M>>,
    /// What is left of the stones in question.
    pub key: Bits<M>,
    pub to_play: Color,
    /// Where that player may not take back at once.
    pub ko: Move,
}

impl<const M: usize> State<M> {
    pub fn hash(&self) -> u64 {
        let turn = self.ko.map_or(0, |at| u64::from(at) + 1) << 1 | self.to_play as u64;
        let sets = [self.stones[Color::Black], self.stones[Color::White], self.key];
        sets.iter().fold(turn.wrapping_mul(0xD6E8_FEB8_6659_FD93), |hash, set| set.mixed_into(hash))
    }

    pub fn after_pass(&self) -> Self {
        State { to_play: self.to_play.opponent(), ko: None, ..*self }
    }
}

/// What can be seen without reading.
#[derive(Clone, Copy)]
pub(super) enum Sight {
    Lives,
    Dies,
    /// About so many moves are needed for each.
    Open {
        to_live: u32,
        to_kill: u32,
    },
}

impl<const M: usize> Problem<M> {
    /// `None` if the enclosure does not fit in `M` words.
    pub fn of<const N: usize>(goban: &Goban<N>, enclosure: &Enclosure<N>) -> Option<Self> {
        let (defender, attacker) = (enclosure.defender, enclosure.defender.opponent());
        let points = goban.points(enclosure.arena);
        let (left, right) =
            (points.iter().map(|p| p.x()).min()?, points.iter().map(|p| p.x()).max()?);
        let (top, bottom) = (points.first()?.y(), points.last()?.y());
        let stride = usize::from(right - left) + 2;
        if stride * usize::from(bottom - top + 1) > 64 * M {
            return None;
        }
        let local = |bits: Bits<N>| -> Bits<M> {
            let points = (bits & enclosure.arena).iter().map(|at| goban.point(at));
            points
                .map(|point| usize::from(point.y() - top) * stride + usize::from(point.x() - left))
                .collect()
        };
        let outside = goban.board() - enclosure.arena;
        let anchors = ByColor::from_fn(|color| {
            let ways_out = if color == defender { enclosure.exits } else { goban.empty };
            local(goban.near(&((goban.stones[color] | ways_out) & outside)))
        });
        let lost =
            Diagonals::at_edge(goban.rim).with(goban.stones[attacker] & outside, goban.stride);
        let has_island = outside.components(goban.stride).any(|part| !part.meets(&goban.rim));
        Some(Problem {
            defender,
            stride,
            top_left: Point::new(left, top),
            arena: local(enclosure.arena),
            anchors,
            diagonals: (!has_island)
                .then(|| Diagonals { one: local(lost.one), two: local(lost.two) }),
            start: State {
                stones: goban.stones.map(local),
                key: local(enclosure.key),
                to_play: defender,
                ko: None,
            },
        })
    }

    pub fn point(&self, at: u16) -> Point {
        let (x, y) = (usize::from(at) % self.stride, usize::from(at) / self.stride);
        Point::new(self.top_left.x() + x as u8, self.top_left.y() + y as u8)
    }

    pub fn index(&self, point: Point) -> Move {
        self.arena.iter().map(|at| at as u16).find(|&at| self.point(at) == point)
    }

    pub fn empty(&self, state: &State<M>) -> Bits<M> {
        self.arena - state.stones[Color::Black] - state.stones[Color::White]
    }

    /// The stones of `color` that have no liberty.
    #[inline]
    fn smothered(&self, stones: Bits<M>, color: Color, empty: Bits<M>) -> Bits<M> {
        stones
            - (stones & (empty.grown(self.stride) | self.anchors[color]))
                .flooded(&stones, self.stride)
    }

    /// `None` for suicide. The ko rule is the caller's to apply.
    #[inline]
    pub fn play(&self, state: &State<M>, at: u16) -> Option<State<M>> {
        let (color, enemy, stone) =
            (state.to_play, state.to_play.opponent(), Bits::single(at.into()));
        let mut next = state.after_pass();
        next.stones[color] |= stone;
        let (empty, beside) = (self.empty(&next), stone.beside(self.stride));
        let captured = match beside.meets(&next.stones[enemy]) {
            true => self.smothered(next.stones[enemy], enemy, empty),
            false => Bits::EMPTY,
        };
        let has_room = beside.meets(&empty) || self.anchors[color].meets(&stone);
        if captured.is_empty() {
            return (has_room || !self.smothered(next.stones[color], color, empty).meets(&stone))
                .then_some(next);
        }
        next.stones[enemy] -= captured;
        next.key -= captured;
        if !has_room && !beside.meets(&next.stones[color]) && !captured.has_several() {
            next.ko = captured.first().map(|at| at as u16);
        }
        Some(next)
    }

    /// Gives the attacker all that the stones in question can no longer reach, so that positions
    /// that differ only there are one. Returns what is left to fight over.
    #[inline]
    pub fn narrow(&self, state: &mut State<M>) -> Bits<M> {
        let attacker = self.defender.opponent();
        let wall = (state.stones[attacker] & self.anchors[attacker])
            .flooded(&state.stones[attacker], self.stride);
        let reach = state.key.flooded(&(self.arena - wall), self.stride);
        state.stones[attacker] |= self.arena - reach;
        state.stones[self.defender] = state.stones[self.defender] & reach;
        reach
    }

    /// `reach` is from [`Problem::narrow`].
    pub fn look(&self, state: &State<M>, reach: Bits<M>) -> Sight {
        let (stride, attacker) = (self.stride, self.defender.opponent());
        let Some(first) = state.key.first() else { return Sight::Dies };
        let (own, wall, empty) =
            (state.stones[self.defender], self.arena - reach, self.empty(state));
        let exits = self.anchors[self.defender] & reach;
        let main = Bits::single(first).flooded(&own, stride);
        if exits.meets(&own) && state.key.flooded(&own, stride).meets(&exits) {
            return Sight::Lives;
        }
        let exposed = wall.grown(stride) | self.anchors[attacker];
        // Other stones can be given up for an eye under them.
        let inner =
            reach - exposed - if (state.key - main).is_empty() { main } else { Bits::EMPTY };
        let falsified =
            self.diagonals.map_or(Bits::EMPTY, |lost| lost.with(wall, stride).are_false());
        let hopes = inner - falsified;
        if exits.is_empty() && !eyes::has_room_for_two(hopes, stride) {
            let could_be_seki = |space: Bits<M>| space.len() > 2;
            if !inner.components(stride).any(could_be_seki) {
                return Sight::Dies;
            }
        }
        let open = reach - own;
        let enclosed = open - (open & (exposed | exits)).flooded(&open, stride);
        if eyes::has_room_for_two(enclosed, stride) && self.is_pass_alive(state, enclosed, empty) {
            return Sight::Lives;
        }
        self.guess(state, hopes - own, open, !exits.is_empty())
    }

    fn is_pass_alive(&self, state: &State<M>, enclosed: Bits<M>, empty: Bits<M>) -> bool {
        let own = state.stones[self.defender];
        let proof = crate::life::benson::prove_among(own, enclosed, empty, self.stride);
        proof.stones.meets(&state.key)
    }

    /// Steers the search: how far the two likeliest eyes are from done, and how much room is left.
    fn guess(&self, state: &State<M>, hopes: Bits<M>, open: Bits<M>, has_exit: bool) -> Sight {
        let intruders = state.stones[self.defender.opponent()] & open;
        // `needs[n]` has the points with more than `n` sides still to close.
        let mut needs = [Bits::EMPTY; 4];
        for side in open.sides(self.stride).into_iter().chain([intruders.grown(self.stride)]) {
            needs = [
                needs[0] | side,
                needs[1] | (needs[0] & side),
                needs[2] | (needs[1] & side),
                needs[3] | (needs[2] & side),
            ];
        }
        let (mut left, mut to_live) = (hopes, 1);
        for _ in 0..2 {
            let likeliest = (0..4).find_map(|cost| Some((cost, (left - needs[cost]).first()?)));
            to_live += likeliest.map_or(if has_exit { 3 } else { 6 }, |found| found.0 as u32);
            left -= likeliest.map_or(Bits::EMPTY, |found| Bits::single(found.1).grown(self.stride));
        }
        Sight::Open {
            to_live,
            to_kill: 1 + (hopes - intruders).len() as u32 + (hopes - needs[0]).len() as u32,
        }
    }

    /// The points worth trying. No chain gains by filling an eye that is all its own.
    pub fn candidates(&self, state: &State<M>) -> Bits<M> {
        let empty = self.empty(state);
        if state.to_play != self.defender {
            return empty;
        }
        let own = state.stones[self.defender];
        let holes = empty
            - (self.arena - own).beside(self.stride)
            - self.anchors[Color::Black]
            - self.anchors[Color::White];
        let is_of_one_chain = |&at: &usize| {
            let around = Bits::single(at).beside(self.stride) & own;
            around.first().is_some_and(|first| {
                (around - Bits::single(first).flooded(&own, self.stride)).is_empty()
            })
        };
        empty - holes.iter().filter(is_of_one_chain).collect()
    }
}
