use crate::go::{Point, Size};

/// One of the eight ways to turn or flip a board. The default changes nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Symmetry {
    pub(crate) flip_x: bool,
    pub(crate) flip_y: bool,
    /// Applied after the flips.
    pub(crate) transpose: bool,
}

impl Symmetry {
    /// A quarter turn clockwise.
    pub const ROTATE_90: Symmetry = Symmetry { flip_x: false, flip_y: true, transpose: true };
    /// Left and right change places.
    pub const MIRROR: Symmetry = Symmetry { flip_x: true, flip_y: false, transpose: false };

    /// Those that keep a board of this size, the identity first.
    pub(crate) fn all(size: Size) -> impl Iterator<Item = Symmetry> {
        Symmetry::eight().take(if size.width() == size.height() { 8 } else { 4 })
    }

    /// With those that lay a rectangle on its side.
    pub(crate) fn eight() -> impl Iterator<Item = Symmetry> + Clone {
        (0..8).map(|bits| Symmetry {
            flip_x: bits & 1 != 0,
            flip_y: bits & 2 != 0,
            transpose: bits & 4 != 0,
        })
    }

    #[must_use]
    pub(crate) fn inverse(self) -> Symmetry {
        if self.transpose {
            Symmetry { flip_x: self.flip_y, flip_y: self.flip_x, transpose: true }
        } else {
            self
        }
    }

    pub(crate) fn size_after(self, size: Size) -> Size {
        Size::new(size.height().into(), size.width().into())
            .filter(|_| self.transpose)
            .unwrap_or(size)
    }

    /// Turns are clockwise.
    pub(crate) fn name(self) -> &'static str {
        match (self.flip_x, self.flip_y, self.transpose) {
            (false, false, false) => "same",
            (false, true, true) => "rotate-90",
            (true, true, false) => "rotate-180",
            (true, false, true) => "rotate-270",
            (true, false, false) => "mirror-horizontal",
            (false, true, false) => "mirror-vertical",
            (false, false, true) => "mirror-diagonal",
            (true, true, true) => "mirror-antidiagonal",
        }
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
    pub(crate) fn apply(self, size: Size, point: Point) -> Point {
        let x = if self.flip_x { size.width() - 1 - point.x() } else { point.x() };
        let y = if self.flip_y { size.height() - 1 - point.y() } else { point.y() };
        if self.transpose { Point::new(y, x) } else { Point::new(x, y) }
    }
}

/// As in `rotate-90` and `mirror-diagonal`.
impl serde::Serialize for Symmetry {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}
