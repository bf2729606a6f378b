use super::{Point, Size};

/// One of the eight ways to turn or flip a board.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Symmetry {
    pub flip_x: bool,
    pub flip_y: bool,
    /// Applied after the flips.
    pub transpose: bool,
}

impl Symmetry {
    /// Those that keep a board of this size, the identity first.
    pub fn all(size: Size) -> impl Iterator<Item = Symmetry> {
        let count = if size.width() == size.height() { 8 } else { 4 };
        (0..count).map(|bits| Symmetry {
            flip_x: bits & 1 != 0,
            flip_y: bits & 2 != 0,
            transpose: bits & 4 != 0,
        })
    }

    /// This change, and then `next`.
    #[must_use]
    pub fn then(self, next: Symmetry) -> Symmetry {
        let (x, y) =
            if self.transpose { (next.flip_y, next.flip_x) } else { (next.flip_x, next.flip_y) };
        Symmetry {
            flip_x: self.flip_x ^ x,
            flip_y: self.flip_y ^ y,
            transpose: self.transpose ^ next.transpose,
        }
    }

    /// `size` is the board before the change.
    pub fn apply(self, size: Size, point: Point) -> Point {
        let x = if self.flip_x { size.width() - 1 - point.x() } else { point.x() };
        let y = if self.flip_y { size.height() - 1 - point.y() } else { point.y() };
        if self.transpose { Point::new(y, x) } else { Point::new(x, y) }
    }
}
