//! Knows a position again in any orientation.

use crate::go::board::zobrist::{self, mix};
use crate::go::{Color, Point, Size, Symmetry};
use crate::sgf::value::Rectangle;

/// The part of a board that a tree is about.
#[derive(Clone)]
pub(super) struct Frame {
    pub size: Size,
    pub view: Rectangle,
    /// Those that leave the view where it is.
    keeping: Vec<Symmetry>,
}

/// A position's hash under each of a frame's symmetries.
#[derive(Clone, Copy)]
pub(super) struct Orientations([u64; 8]);

/// A corner that is not square would be counted twice, once in each of its orientations.
fn squared(view: Rectangle, size: Size) -> Rectangle {
    let ([left, top, right, bottom], Rectangle { top_left, bottom_right }) =
        (view.edges_on(size), view);
    if left == right || top == bottom || size.width() != size.height() {
        return view;
    }
    let (reach, last) =
        ((bottom_right.x() - top_left.x()).max(bottom_right.y() - top_left.y()), size.width() - 1);
    let span = |is_first: bool| if is_first { [0, reach] } else { [last - reach, last] };
    let ([x0, x1], [y0, y1]) = (span(left), span(top));
    Rectangle::spanning(Point::new(x0, y0), Point::new(x1, y1))
}

impl Frame {
    pub fn new(size: Size, view: Rectangle) -> Frame {
        let mut frame = Frame { size, view: squared(view, size), keeping: Vec::new() };
        frame.keeping =
            Symmetry::all(size).filter(|&symmetry| frame.source(symmetry) == frame.view).collect();
        frame
    }

    /// The part of the board that a symmetry brings into view.
    fn source(&self, symmetry: Symmetry) -> Rectangle {
        let back = |point| symmetry.inverse().apply(self.size, point);
        Rectangle::spanning(back(self.view.top_left), back(self.view.bottom_right))
    }

    /// A symmetry for each part of the board that is like the view, such as each corner.
    pub fn copies(&self) -> Vec<Symmetry> {
        let mut copies: Vec<Symmetry> = Vec::new();
        for symmetry in Symmetry::all(self.size) {
            if copies.iter().all(|&known| self.source(known) != self.source(symmetry)) {
                copies.push(symmetry);
            }
        }
        copies
    }

    pub fn is_whole_board(&self) -> bool {
        self.view == Rectangle::whole(self.size)
    }

    pub fn empty(&self) -> Orientations {
        Orientations([mix(u64::from(self.size.width()) << 8 | u64::from(self.size.height())); 8])
    }

    /// Puts a stone down, or takes it off.
    pub fn toggle(&self, orientations: &mut Orientations, color: Color, point: Point) {
        for (hash, symmetry) in orientations.0.iter_mut().zip(&self.keeping) {
            *hash ^= zobrist::key(color, symmetry.apply(self.size, point));
        }
    }

    /// The same for every orientation of the position.
    pub fn key(&self, orientations: &Orientations) -> u64 {
        orientations.0[..self.keeping.len()].iter().copied().min().unwrap_or_default()
    }

    /// What turns the position into the one orientation that stands for all. A symmetric position
    /// has several.
    pub fn to_standard(&self, orientations: &Orientations) -> impl Iterator<Item = Symmetry> {
        let key = self.key(orientations);
        self.keeping
            .iter()
            .zip(orientations.0)
            .filter(move |pair| pair.1 == key)
            .map(|pair| *pair.0)
    }
}
