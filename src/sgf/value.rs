//! The standard's value types, read strictly. Lenient readings belong to the `record` layer.

use nom::bytes::complete::tag;
use nom::character::complete::{digit1, one_of};
use nom::combinator::{all_consuming, opt};
use nom::{IResult, Parser};

use crate::board::{Point, Size};

pub(crate) fn number(raw: &[u8]) -> Option<i64> {
    str::from_utf8(raw).ok()?.parse().ok()
}

pub(crate) fn is_real(raw: &[u8]) -> bool {
    let parsed: IResult<_, _> =
        all_consuming((opt(one_of("+-")), digit1, opt((tag("."), digit1)))).parse(raw);
    parsed.is_ok()
}

/// Reads a point, passing over the white space that line wrapping leaves inside values.
pub(crate) fn point(raw: &[u8]) -> Option<Point> {
    Point::from_letters(raw).or_else(|| {
        let mut letters = raw.iter().copied().filter(|byte| !byte.is_ascii_whitespace());
        let pair = [letters.next()?, letters.next()?];
        Point::from_letters(&pair).filter(|_| letters.next().is_none())
    })
}

/// `aa:bb`, the two ends of a line or the corners of a rectangle.
pub(crate) fn point_pair(raw: &[u8]) -> Option<(Point, Point)> {
    let colon = raw.iter().position(|&byte| byte == b':')?;
    Some((point(&raw[..colon])?, point(&raw[colon + 1..])?))
}

/// One item of a point list: a point, or a compressed rectangle of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Rectangle {
    pub top_left: Point,
    pub bottom_right: Point,
}

impl Rectangle {
    /// Takes the corners in any order.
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
