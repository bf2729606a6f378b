//! What an eye, a false eye and a killing shape are. Reading, playouts and the count all ask here.

use super::bits::Bits;

/// The rabbity six.
pub(super) const LARGEST_KILLING_SHAPE: usize = 6;
/// A space of this size holds two eyes, whatever dead stones lie in it.
pub(super) const AMPLE_SPACE: usize = 13;

/// An eye is false if the enemy holds two of its diagonals, or one at the edge.
pub(super) fn is_false(enemy_diagonals: usize, is_at_edge: bool) -> bool {
    enemy_diagonals + usize::from(is_at_edge) >= 2
}

/// [`is_false`] for all points at once.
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

/// The eyes, up to two, that an enclosed space is sure to give if its owner plays first. More
/// takes reading. `intruders` are the dead stones, and `falsified` the points of false eyes.
pub(super) fn sure_eyes<const N: usize>(
    space: Bits<N>,
    intruders: Bits<N>,
    falsified: Bits<N>,
    stride: usize,
) -> usize {
    // A stone thrown in at a false point spoils the points beside it.
    let sound = space - falsified - (space & intruders & falsified).grown(stride);
    let free = sound - (space & intruders).grown(stride);
    match sound.len() {
        0 => 0,
        AMPLE_SPACE.. => 2,
        _ if free.components(stride).any(|part| !is_killing_shape(part, stride)) => 2,
        _ => 1,
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::board::{Color, Position, Size};
    use crate::life::goban::Goban;
    use crate::testing::seeded;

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

    proptest! {
        #![proptest_config(seeded(50))]

        #[test]
        fn false_eyes_are_the_same_one_by_one_and_all_at_once(
            stones in prop::collection::vec(any::<bool>(), 20),
        ) {
            let mut stones = stones.into_iter().map(|is_stone| is_stone.then_some(Color::White));
            let position = Position::from_fn(Size::new(5, 4).unwrap(), |_| stones.next().unwrap());
            let goban = Goban::<1>::new(&position);
            let singly: Bits<1> = goban.board().iter().filter(|&at| goban.is_false(at, Color::Black)).collect();
            prop_assert_eq!(goban.falsified_by(goban.occupied()) & goban.board(), singly);
        }
    }
}
