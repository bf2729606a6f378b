//! Which part of the board is drawn.

use super::Figure;
use crate::Error;
use crate::go::{Color, Point, Size};
use crate::record::Record;
use crate::sgf::value::Rectangle;

/// Empty lines left around the stones of a problem.
const MARGIN: u8 = 2;

/// A part of the board.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Region {
    /// `VW` if there is one; else a problem is cropped and a game is not.
    #[default]
    Recorded,
    /// The whole board.
    Whole,
    /// The stones, with a margin.
    Cropped,
    /// The halves to keep across and down: -1 the first, 1 the second, 0 both.
    Halves(i8, i8),
    /// Between two corners, by their names.
    Between(String, String),
}

impl Region {
    /// Whether a board of this size has the points that it names.
    pub fn fits(&self, size: Size) -> bool {
        self.within(size).is_ok()
    }

    /// Reads `all`, `auto`, a side or corner such as `top-left`, or two corners such as `A1:K10`.
    pub fn parse(text: &str) -> Option<Region> {
        Some(match text {
            "all" => Region::Whole,
            "auto" => Region::Cropped,
            "top" => Region::Halves(0, -1),
            "bottom" => Region::Halves(0, 1),
            "left" => Region::Halves(-1, 0),
            "right" => Region::Halves(1, 0),
            "top-left" => Region::Halves(-1, -1),
            "top-right" => Region::Halves(1, -1),
            "bottom-left" => Region::Halves(-1, 1),
            "bottom-right" => Region::Halves(1, 1),
            _ => text
                .split_once([':', '-'])
                .map(|(a, b)| Region::Between(a.to_owned(), b.to_owned()))?,
        })
    }

    /// `None` asks for each figure to be cropped to its stones.
    pub(crate) fn on(&self, record: &Record<'_>) -> Result<Option<Rectangle>, Error> {
        match self {
            Region::Recorded if is_problem(record) => Ok(None),
            _ => self.within(record.size),
        }
    }

    /// As [`Region::on`], for any board of this size.
    pub(crate) fn within(&self, size: Size) -> Result<Option<Rectangle>, Error> {
        Ok(Some(match self {
            Region::Cropped => return Ok(None),
            Region::Recorded | Region::Whole => Rectangle::whole(size),
            Region::Halves(across, down) => {
                let half = |which: i8, lines: u8| {
                    (
                        if which > 0 { (lines - 1) / 2 } else { 0 },
                        if which < 0 { lines / 2 } else { lines - 1 },
                    )
                };
                let ((left, right), (top, bottom)) =
                    (half(*across, size.width()), half(*down, size.height()));
                Rectangle::spanning(Point::new(left, top), Point::new(right, bottom))
            }
            Region::Between(a, b) => {
                let point = |name: &String| {
                    size.point(name).ok_or_else(|| Error::NoSuchPoint(name.clone(), size))
                };
                Rectangle::spanning(point(a)?, point(b)?)
            }
        }))
    }
}

/// Stones of both colours at the start, on a large board, and no result.
pub(crate) fn is_problem(record: &Record<'_>) -> bool {
    let (setup, _) = record.opening();
    let has = |color| setup.iter().any(|stone| stone.1 == Some(color));
    record.size.width().max(record.size.height()) > 9
        && record.outcome().is_none()
        && has(Color::Black)
        && has(Color::White)
}

pub(super) fn around_stones(figure: &Figure) -> Rectangle {
    let size = figure.stones.size();
    let used = size
        .points()
        .filter(|&point| figure.stones[point].is_some() || figure.marks[point].is_some());
    around_points(size, used)
}

/// All the stones and marks of these nodes, with a margin.
pub(crate) fn around_play(
    record: &Record<'_>,
    nodes: impl Iterator<Item = crate::sgf::NodeIndex>,
) -> Rectangle {
    let mut used = crate::go::Grid::filled(record.size, false);
    for node in nodes {
        let played = record.moves_in(node).filter_map(|played| played.1.point());
        let points =
            played.chain(record.setup_in(node).filter_map(|(point, stone)| stone.map(|_| point)));
        let marked = super::markup::marks(record, node).into_iter().map(|mark| mark.0);
        points
            .chain(marked)
            .filter(|&point| record.size.contains(point))
            .for_each(|point| used[point] = true);
    }
    around_points(record.size, record.size.points().filter(|&point| used[point]))
}

pub(crate) fn around_points(size: Size, used: impl Iterator<Item = Point> + Clone) -> Rectangle {
    let Some(Rectangle { top_left, bottom_right }) = Rectangle::around(used) else {
        return Rectangle::whole(size);
    };
    // A cut just short of an edge would hide how near that edge is.
    let low = |at: u8| if at <= MARGIN + 2 { 0 } else { at - MARGIN };
    let high = |at: u8, lines: u8| lines - 1 - low(lines - 1 - at);
    Rectangle::spanning(
        Point::new(low(top_left.x()), low(top_left.y())),
        Point::new(high(bottom_right.x(), size.width()), high(bottom_right.y(), size.height())),
    )
}
