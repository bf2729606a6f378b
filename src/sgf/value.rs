//! The standard's value types, read strictly. Lenient readings belong to the `record` layer.

use nom::Parser;
use nom::bytes::complete::{tag, take};
use nom::character::complete::{digit1, i64 as integer, one_of};
use nom::combinator::{all_consuming, map_opt, opt, recognize, verify};
use nom::sequence::{delimited, separated_pair};

use super::grammar::{Parsed, skip_space};
use crate::go::{Point, Size};

fn whole<'a, T>(raw: &'a [u8], parser: impl Fn(&'a [u8]) -> Parsed<'a, T>) -> Option<T> {
    all_consuming(parser).parse(raw).ok().map(|(_, value)| value)
}

/// `Number = [("+" | "-")] Digit { Digit }`
pub(crate) fn number(raw: &[u8]) -> Option<i64> {
    whole(raw, integer)
}

/// `Real = Number ["." Digit { Digit }]`
pub(crate) fn is_real(raw: &[u8]) -> bool {
    whole(raw, |raw| recognize((opt(one_of("+-")), digit1, opt((tag("."), digit1)))).parse(raw))
        .is_some()
}

/// `Point = Letter Letter`, with the white space that line wrapping leaves inside values.
fn letters(input: &[u8]) -> Parsed<'_, Point> {
    let space = |input| Ok((skip_space(input), ()));
    let letter = || {
        delimited(space, verify(take(1_usize), |byte: &[u8]| byte[0].is_ascii_alphabetic()), space)
    };
    map_opt((letter(), letter()), |(x, y): (&[u8], &[u8])| Point::from_letters(&[x[0], y[0]]))
        .parse(input)
}

pub(crate) fn point(raw: &[u8]) -> Option<Point> {
    Point::from_letters(raw).or_else(|| whole(raw, letters))
}

/// `Compose = Point ":" Point`, the two ends of a line or the corners of a rectangle.
pub(crate) fn point_pair(raw: &[u8]) -> Option<(Point, Point)> {
    whole(raw, |raw| separated_pair(letters, tag(":"), letters).parse(raw))
}

/// One item of a point list: a point, or a compressed rectangle of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Rectangle {
    pub top_left: Point,
    pub bottom_right: Point,
}

impl Rectangle {
    /// Takes the corners in any order.
    pub fn whole(size: Size) -> Rectangle {
        Rectangle::spanning(Point::new(0, 0), Point::new(size.width() - 1, size.height() - 1))
    }

    pub fn spanning(a: Point, b: Point) -> Rectangle {
        Rectangle {
            top_left: Point::new(a.x().min(b.x()), a.y().min(b.y())),
            bottom_right: Point::new(a.x().max(b.x()), a.y().max(b.y())),
        }
    }

    pub fn read(raw: &[u8]) -> Option<Rectangle> {
        let (a, b) = point(raw).map(|point| (point, point)).or_else(|| point_pair(raw))?;
        Some(Rectangle::spanning(a, b))
    }

    pub fn area(self) -> usize {
        let Rectangle { top_left, bottom_right } = self;
        usize::from(bottom_right.x() - top_left.x() + 1)
            * usize::from(bottom_right.y() - top_left.y() + 1)
    }

    pub fn contains(self, point: Point) -> bool {
        (self.top_left.x()..=self.bottom_right.x()).contains(&point.x())
            && (self.top_left.y()..=self.bottom_right.y()).contains(&point.y())
    }

    /// Whether its left, top, right and bottom are edges of the board.
    pub fn edges_on(self, size: Size) -> [bool; 4] {
        let Rectangle { top_left, bottom_right } = self;
        [
            top_left.x() == 0,
            top_left.y() == 0,
            bottom_right.x() + 1 == size.width(),
            bottom_right.y() + 1 == size.height(),
        ]
    }

    /// The smallest that holds all these points.
    pub fn around(points: impl Iterator<Item = Point>) -> Option<Rectangle> {
        points.map(|point| Rectangle::spanning(point, point)).reduce(|a, b| Rectangle {
            top_left: Rectangle::spanning(a.top_left, b.top_left).top_left,
            bottom_right: Rectangle::spanning(a.bottom_right, b.bottom_right).bottom_right,
        })
    }

    pub fn points(self) -> impl Iterator<Item = Point> {
        let columns = self.top_left.x()..=self.bottom_right.x();
        (self.top_left.y()..=self.bottom_right.y())
            .flat_map(move |y| columns.clone().map(move |x| Point::new(x, y)))
    }
}
