//! What a search looks for: a whole board, or a part of one with wildcards.

use std::cmp::Ordering;

use super::sequence;
use crate::Error;
use crate::go::{Color, Grid, Move, Point, Position, Size, Symmetry};
use crate::render::region::{self, Region};
use crate::sgf::value::Rectangle;

/// What may stand on a point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cell {
    Is(Option<Color>),
    /// This colour or nothing.
    AtMost(Color),
    Anything,
}

impl Cell {
    fn swapped(self) -> Cell {
        match self {
            Cell::Is(stone) => Cell::Is(stone.map(Color::opponent)),
            Cell::AtMost(color) => Cell::AtMost(color.opponent()),
            Cell::Anything => Cell::Anything,
        }
    }

    pub fn allows(self, stone: Option<Color>) -> bool {
        match self {
            Cell::Is(wanted) => wanted == stone,
            Cell::AtMost(color) => stone != Some(color.opponent()),
            Cell::Anything => true,
        }
    }
}

/// Why a text or a position is no pattern.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct PatternError(pub(crate) String);

/// A whole board or a shape, to be looked for by a [`Search`](crate::Search).
///
/// In its text `X`, `O` and `.` are Black, White and empty, `?` is anything, `x` and `o` are that
/// colour or empty, and `|` and `-` are edges. Rows end at line breaks or at `/`. A text of moves,
/// such as `Q16 D4`, stands for the whole 19x19 board after them. Moves that all lie in one corner are
/// a joseki, which is found in any corner and for either player; see [`Pattern::of_moves`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pattern {
    pub(crate) cells: Grid<Cell>,
    /// Whether its left, top, right and bottom must be the board's.
    pub(crate) edges: [bool; 4],
    /// The board that its points are named on, and where it lies there.
    pub(crate) frame: (Size, Point),
    /// Whether it is a corner that is wanted for either player.
    pub(crate) is_joseki: bool,
}

impl std::str::FromStr for Pattern {
    type Err = PatternError;

    fn from_str(text: &str) -> Result<Pattern, PatternError> {
        if !sequence::is_sequence(text) {
            return Pattern::parse(text).map_err(PatternError);
        }
        let pattern = Pattern::of_moves(text, Size::STANDARD, None, &Region::Recorded);
        pattern.map_err(|error| PatternError(error.to_string()))
    }
}

impl Pattern {
    pub(crate) fn of_position(
        position: &Position,
        view: Rectangle,
        wildcards: &[Point],
    ) -> Pattern {
        let (size, Rectangle { top_left, bottom_right }) = (position.size(), view);
        let sides = (
            u32::from(bottom_right.x() - top_left.x()) + 1,
            u32::from(bottom_right.y() - top_left.y()) + 1,
        );
        let cells = Grid::from_fn(Size::new(sides.0, sides.1).unwrap_or(size), |at| {
            let point = Point::new(at.x() + top_left.x(), at.y() + top_left.y());
            if wildcards.contains(&point) { Cell::Anything } else { Cell::Is(position[point]) }
        });
        let edges = view.edges_on(size);
        Pattern { cells, edges, frame: (size, top_left), is_joseki: false }
    }

    /// Rows end at a line break or a `/`. The `$$` of Sensei's Library is passed over.
    fn parse(text: &str) -> Result<Pattern, String> {
        let mut lines: Vec<&str> =
            text.split(['\r', '\n']).map(str::trim).filter(|line| !line.is_empty()).collect();
        let is_title = |line: &str| {
            line.strip_prefix("$$").is_some_and(|rest| {
                !rest.starts_with(' ') || rest.contains(|letter| !"XO.,|+-?*xo ".contains(letter))
            })
        };
        lines.drain(..usize::from(lines.first().is_some_and(|line| is_title(line))));
        let (mut rows, mut edges) = (Vec::<Vec<Cell>>::new(), [false; 4]);
        for line in lines
            .iter()
            .flat_map(|line| line.trim_start_matches("$$").split('/'))
            .map(str::trim)
            .filter(|line| !line.is_empty())
        {
            if line.contains('-') && line.chars().all(|mark| "-+| ".contains(mark)) {
                edges[if rows.is_empty() { 1 } else { 3 }] = true;
                continue;
            }
            edges[0] |= line.starts_with('|');
            edges[2] |= line.ends_with('|');
            let cell = |mark: char| match mark {
                'X' => Ok(Cell::Is(Some(Color::Black))),
                'O' => Ok(Cell::Is(Some(Color::White))),
                '.' | ',' | '+' => Ok(Cell::Is(None)),
                'x' => Ok(Cell::AtMost(Color::Black)),
                'o' => Ok(Cell::AtMost(Color::White)),
                '?' | '*' => Ok(Cell::Anything),
                _ => Err(format!(
                    "row {} has `{mark}`; a diagram has X, O, `.`, the wildcards `?`, x and o, and the edges | and -",
                    rows.len() + 1
                )),
            };
            let row: Result<Vec<Cell>, String> = line
                .trim_matches('|')
                .chars()
                .filter(|mark| !mark.is_whitespace())
                .map(cell)
                .collect();
            rows.push(row?);
        }
        let width = rows.first().map_or(0, Vec::len);
        if let Some(odd) = rows.iter().position(|row| row.len() != width) {
            return Err(format!(
                "row {} has {} points, but the first has {width}",
                odd + 1,
                rows[odd].len()
            ));
        }
        let size = Size::new(width as u32, rows.len() as u32)
            .ok_or("a diagram has 1 to 52 rows and columns")?;
        let cells = Grid::from_fn(size, |at| rows[usize::from(at.y())][usize::from(at.x())]);
        Ok(Pattern { cells, edges, frame: (size, Point::new(0, 0)), is_joseki: false })
    }

    pub(crate) fn is_whole_board(&self) -> bool {
        self.edges == [true; 4] && self.cells.count(|cell| !matches!(cell, Cell::Is(_))) == 0
    }

    pub(crate) fn insist_on_a_stone(&self) -> Result<(), PatternError> {
        match self.cells.count(|cell| matches!(cell, Cell::Is(Some(_)))) > 0
            || self.is_whole_board()
        {
            true => Ok(()),
            false => Err(PatternError("a pattern needs at least one stone".to_owned())),
        }
    }

    /// Where a point of the pattern lies on its frame.
    pub(crate) fn framed(&self, at: Point) -> Point {
        Point::new(at.x() + self.frame.1.x(), at.y() + self.frame.1.y())
    }

    pub(crate) fn changed(&self, symmetry: Symmetry, swaps: bool) -> Pattern {
        let size = symmetry.size_after(self.cells.size());
        let cells = Grid::from_fn(size, |at| {
            let cell = self.cells[symmetry.inverse().apply(size, at)];
            if swaps { cell.swapped() } else { cell }
        });
        let [mut left, mut top, mut right, mut bottom] = self.edges;
        (left, right) = if symmetry.flip_x { (right, left) } else { (left, right) };
        (top, bottom) = if symmetry.flip_y { (bottom, top) } else { (top, bottom) };
        let edges = if symmetry.transpose {
            [top, left, bottom, right]
        } else {
            [left, top, right, bottom]
        };
        Pattern { cells, edges, ..*self }
    }
}

impl Pattern {
    /// Whether a text is meant as moves, and not as a diagram.
    pub fn is_moves(text: &str) -> bool {
        sequence::is_sequence(text)
    }

    /// A region of the board after typed moves such as `Q16 D4`, up to the `last` if one is given.
    /// The default region is the corner of a joseki, and else the whole board.
    pub fn of_moves(
        text: &str,
        size: Size,
        last: Option<u32>,
        region: &Region,
    ) -> Result<Pattern, Error> {
        let (moves, position) = sequence::played(text, size, last).map_err(Error::BadValue)?;
        if let Some(corner) = corner_of(&moves, size).filter(|_| *region == Region::Recorded) {
            return Ok(Pattern { is_joseki: true, ..Pattern::of_position(&position, corner, &[]) });
        }
        let stones = || {
            region::around_points(size, size.points().filter(|&point| position[point].is_some()))
        };
        Ok(Pattern::of_position(&position, region.within(size)?.unwrap_or_else(stones), &[]))
    }
}

/// The corner that holds all these moves, with a free line beyond them. A board under 13 lines has no joseki.
fn corner_of(moves: &[Move], size: Size) -> Option<Rectangle> {
    let Rectangle { top_left, bottom_right } =
        Rectangle::around(moves.iter().filter_map(|played| played.1))?;
    let span = |first: u8, last: u8, lines: u8| {
        // A joseki may reach the middle line, but it does not start there.
        let (reach, is_far_side) = match (2 * first + 1).cmp(&lines) {
            _ if lines < 13 => return None,
            Ordering::Less if 2 * last < lines => (last, false),
            Ordering::Equal | Ordering::Greater if 2 * last + 1 > lines => {
                (lines - 1 - first, true)
            }
            _ => return None,
        };
        let reach = (reach + 1).max(lines / 2 - 2).min(lines - 2);
        Some(if is_far_side { (lines - 1 - reach, lines - 1) } else { (0, reach) })
    };
    let (left, right) = span(top_left.x(), bottom_right.x(), size.width())?;
    let (top, bottom) = span(top_left.y(), bottom_right.y(), size.height())?;
    let centre = Point::new(size.width() / 2, size.height() / 2);
    let is_corner = moves.iter().all(|played| played.1 != Some(centre));
    is_corner.then(|| Rectangle::spanning(Point::new(left, top), Point::new(right, bottom)))
}
