//! A pattern in one orientation and colouring.

use super::pattern::{Cell, Pattern};
use crate::go::board::zobrist;
use crate::go::{Board, ByColor, Color, Point, Size, Symmetry};

/// A bit for each stone of a colour, row by row.
pub(super) type Rows = ByColor<[u64; 64]>;

#[derive(Clone)]
pub(super) struct Variant {
    pub pattern: Pattern,
    /// The symmetries that give it, and whether colours are swapped. A symmetric pattern has several.
    pub changes: Vec<(Symmetry, bool)>,
    /// Of its stones as a whole board.
    pub hash: u64,
    /// For each row and colour, where there must be a stone, and all the points that matter.
    masks: Vec<ByColor<(u64, u64)>>,
}

impl Variant {
    pub fn new(pattern: Pattern, change: (Symmetry, bool)) -> Variant {
        let (cells, size) = (&pattern.cells, pattern.cells.size());
        let mut board = Board::new(size);
        for point in size.points() {
            if let Cell::Is(stone) = cells[point] {
                board.set(point, stone);
            }
        }
        let bits = |y, wanted: &dyn Fn(Cell) -> bool| -> u64 {
            (0..size.width()).filter(|&x| wanted(cells[Point::new(x, y)])).map(|x| 1 << x).sum()
        };
        let row = |y| {
            ByColor::from_fn(|color| {
                let needed = bits(y, &|cell| cell == Cell::Is(Some(color)));
                (needed, needed | bits(y, &|cell| !cell.allows(Some(color))))
            })
        };
        let masks = (0..size.height()).map(row).collect();
        Variant { changes: vec![change], hash: board.hash(), masks, pattern }
    }

    pub fn lies_at(&self, (x, y): (u8, u8), size: Size, rows: &Rows) -> bool {
        let (own, [left, top, right, bottom]) = (self.pattern.cells.size(), self.pattern.edges);
        let fits = |at: u8, length: u8, lines: u8, first: bool, last: bool| {
            at + length <= lines && (!first || at == 0) && (!last || at + length == lines)
        };
        fits(x, own.width(), size.width(), left, right)
            && fits(y, own.height(), size.height(), top, bottom)
            && self.masks.iter().zip(usize::from(y)..).all(|(masks, y)| {
                let agrees = |color| (rows[color][y % 64] >> x) & masks[color].1 == masks[color].0;
                agrees(Color::Black) && agrees(Color::White)
            })
    }

    /// The hash of its stones, with its top left on `corner`.
    pub fn hash_at(&self, corner: Point) -> u64 {
        let cells = &self.pattern.cells;
        cells.size().points().fold(0, |hash, at| match cells[at] {
            Cell::Is(Some(color)) => {
                hash ^ zobrist::key(color, Point::new(corner.x() + at.x(), corner.y() + at.y()))
            }
            _ => hash,
        })
    }

    /// A point of the board as a point of the pattern's first form, if the variant covers it.
    /// Points that a symmetric pattern cannot tell apart give the same one.
    pub fn own_point(&self, corner: Point, point: Point) -> Option<Point> {
        let own = self.pattern.cells.size();
        let at = own.at(point.x().checked_sub(corner.x())?, point.y().checked_sub(corner.y())?)?;
        let alike = self.changes.iter().filter(|change| change.1 == self.changes[0].1);
        alike.map(|change| change.0.inverse().apply(own, at)).min()
    }
}
