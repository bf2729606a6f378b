//! What an eye, a false eye and a killing shape are.

use super::bits::Bits;
use super::goban::Goban;
use crate::go::Color;

/// The rabbity six.
pub(super) const LARGEST_KILLING_SHAPE: usize = 6;
/// A space with so many points to spare holds two eyes, whatever its shape.
const AMPLE: usize = 6;
/// So many dead stones leave room for one eye when they are taken, and for two.
const TAKEN: [usize; 2] = [5, 8];

/// An eye is false if the enemy holds two of its diagonals, or one at the edge.
#[derive(Clone, Copy)]
pub(super) struct Diagonals<const N: usize> {
    /// The points that have lost one diagonal or more, the edge counting as one.
    pub one: Bits<N>,
    pub two: Bits<N>,
}

impl<const N: usize> Diagonals<N> {
    pub fn at_edge(rim: Bits<N>) -> Self {
        Diagonals { one: rim, two: Bits::EMPTY }
    }

    #[inline]
    pub fn with(self, enemy: Bits<N>, stride: usize) -> Self {
        enemy.diagonals(stride).into_iter().fold(self, |lost, next| Diagonals {
            one: lost.one | next,
            two: lost.two | (lost.one & next),
        })
    }

    pub fn are_false(self) -> Bits<N> {
        self.two
    }
}

impl<const N: usize> Goban<N> {
    /// The points at which `enemy` stones make an eye false.
    pub fn falsified_by(&self, enemy: Bits<N>) -> Bits<N> {
        Diagonals::at_edge(self.rim).with(enemy, self.stride).are_false()
    }
}

/// Whether these joined points make only one eye when the attacker plays first in them.
pub(super) fn is_killing_shape<const N: usize>(shape: Bits<N>, stride: usize) -> bool {
    let sides = shape.sides(stride);
    let degree = |at: usize| sides.iter().filter(|side| side.has(at)).count();
    let size = shape.len();
    size <= LARGEST_KILLING_SHAPE && {
        let (ends, most) =
            shape.iter().map(degree).fold((0, 0), |(sum, most), d| (sum + d, d.max(most)));
        // Square and pyramid four, bulky and crossed five, and rabbity six.
        matches!(
            (size, ends / 2, most),
            (..=3, ..) | (4, 4, _) | (4, _, 3) | (5, 5, _) | (5, _, 4) | (6, 6, 4)
        )
    }
}

/// Whether two of these points do not touch, as two eyes must not.
#[inline]
pub(super) fn has_room_for_two<const N: usize>(points: Bits<N>, stride: usize) -> bool {
    let mut points = points.iter();
    match (points.next(), points.next(), points.next()) {
        (Some(first), Some(second), None) => second - first != 1 && second - first != stride,
        (.., third) => third.is_some(),
    }
}

/// The points that have at least so many of `points` beside them.
pub(super) fn with_neighbours<const N: usize>(
    points: Bits<N>,
    least: usize,
    stride: usize,
) -> Bits<N> {
    let mut counted = [Bits::EMPTY; 4];
    for side in points.sides(stride) {
        counted = std::array::from_fn(|more| {
            counted[more] | if more == 0 { side } else { counted[more - 1] & side }
        });
    }
    counted[least - 1]
}

/// An eye space whose owner is said to live, so that he has time to take the stones in it.
pub(super) struct Space<'g, const N: usize> {
    goban: &'g Goban<N>,
    owner: Color,
    /// Without the false points.
    real: Bits<N>,
    /// The dead stones on false points.
    thrown_in: Bits<N>,
    /// The real points that are walled in already, and those that need one move at most.
    sound: Bits<N>,
    mendable: Bits<N>,
}

impl<'g, const N: usize> Space<'g, N> {
    pub fn of(goban: &'g Goban<N>, owner: Color, points: Bits<N>, false_points: Bits<N>) -> Self {
        let (stride, enemy) = (goban.stride, points & goban.stones[owner.opponent()]);
        let (real, thrown_in, open) =
            (points - false_points, false_points & enemy, false_points & points & goban.empty);
        let spoilt =
            thrown_in | (enemy & (goban.near(&thrown_in) | with_neighbours(open, 2, stride)));
        let leaks = (goban.empty - real)
            | (goban.empty & goban.near(&thrown_in))
            | (enemy & goban.near(&open));
        let mendable = real - spoilt.beside(stride) - with_neighbours(leaks, 2, stride);
        Space { goban, owner, real, thrown_in, sound: mendable - leaks.beside(stride), mendable }
    }

    /// Up to two, if its owner plays first.
    pub fn eyes(&self) -> usize {
        let (stride, dead) =
            (self.goban.stride, self.real & self.goban.stones[self.owner.opponent()]);
        let thick = |least| with_neighbours(self.real, least, stride) & self.real;
        let spare = self.sound.len() as isize
            - ((self.real - self.mendable).len() + (dead & thick(2)).len()) as isize;
        let is_ample =
            spare >= AMPLE as isize || (thick(3) - dead).len() + (thick(4) - dead).len() >= AMPLE;
        let by_stones = TAKEN.iter().filter(|&&least| dead.len() >= least).count();
        match is_ample || self.can_be_divided() || self.is_divided_by_taking(dead) {
            true => 2,
            false => by_stones.max(usize::from(!self.mendable.is_empty())),
        }
    }

    fn can_play(&self, at: usize) -> bool {
        let (goban, point) = (self.goban, Bits::single(at));
        let has_air = goban
            .around(at)
            .into_iter()
            .any(|next| goban.empty.has(next) || goban.color(next) == Some(self.owner));
        goban.empty.meets(&point) && (has_air || goban.captures(at, self.owner))
    }

    /// By one stone, or by two in the thick of it.
    fn can_be_divided(&self) -> bool {
        let (goban, stride) = (self.goban, self.goban.stride);
        let thick = with_neighbours(self.real, 3, stride) & self.mendable;
        (self.real.iter().filter(|&at| self.can_play(at))).any(|at| {
            let (stone, rest) = (Bits::single(at), self.real - Bits::single(at));
            let parts = |rest: Bits<N>, eyes: Bits<N>, least| {
                rest.components(stride).filter(|part| (*part & eyes).len() >= least).count()
            };
            // A stone that takes a throw-in mends what that had spoilt.
            let eyes =
                if goban.near(&stone).meets(&self.thrown_in) { self.mendable } else { self.sound };
            let with_second = |second: usize| {
                let (rest, is_taken) = (rest - Bits::single(second), !goban.empty.has(second));
                let has_air = !is_taken
                    || (Bits::single(second).beside(stride) & self.real & goban.empty)
                        .has_several();
                // A lone placement can be answered from beneath.
                let is_alone = self.real - goban.empty == Bits::single(second);
                has_air
                    && (is_alone || !goban.rim.has(at))
                    && parts(rest, self.sound, 1) > 1
                    && parts(rest, self.sound, 2) > usize::from(is_taken)
            };
            parts(rest, eyes, 1) > 1 || (stone.beside(stride) & thick).iter().any(with_second)
        })
    }

    /// Whether the dead stones leave a living shape, however the opponent adds to them.
    fn is_divided_by_taking(&self, dead: Bits<N>) -> bool {
        let (stride, his) = (
            self.goban.stride,
            Bits::from_iter((self.real - dead).iter().filter(|&at| !self.can_play(at))),
        );
        let lives = |shape: Bits<N>| {
            let worth = |piece| 1 + usize::from(!is_killing_shape(piece, stride));
            shape.components(stride).map(worth).sum::<usize>() >= 2 + self.thrown_in.len()
        };
        !dead.is_empty()
            && lives(dead | his)
            && his.iter().all(|at| lives((dead | his) - Bits::single(at)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::go::board::Position;

    #[test]
    fn the_killing_shapes_are_the_textbook_ones() {
        let kills = |diagram: &str| {
            let goban = Goban::<1>::new(&Position::from_diagram(diagram).0);
            is_killing_shape(goban.occupied(), goban.stride)
        };
        let killing = ["XXX", "XX X.", "XX XX", "XXX .X.", "XXX XX.", ".X. XXX .X.", "XX. XXX .X."];
        assert!(killing.into_iter().all(kills));
        assert!(!["XXXX", "XXX X..", "XX. .XX", "XXX XXX", "XXXX .X.."].into_iter().any(kills));
    }
}
