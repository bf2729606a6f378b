//! Covers a board with tiles of 8x8 points, a word for each colour.
//!
//! A tile starts at every fourth line, so each point lies in four tiles and is near the middle of one.

use crate::go::{ByColor, Color, Point, Size};

/// Tiles in a row. Any `u8` is the index of a tile, which spares the checks.
pub(super) const ACROSS: u8 = 16;
const RIGHT_COLUMN: u64 = 0x8080_8080_8080_8080;
pub(super) const INNER_COLUMNS: u64 = 0x7E7E_7E7E_7E7E_7E7E;
pub(super) const BORDER: u64 = 0xFF81_8181_8181_81FF;

pub(super) const TILES: usize = 256 + ACROSS as usize + 1;

/// Where a point lies among the tiles.
#[derive(Clone, Copy)]
#[repr(align(4))]
pub(super) struct Spot {
    /// The first of its four tiles.
    first_tile: u8,
    /// The tile that has it in its middle, and its bit there.
    pub tile: u8,
    pub bit: u8,
}

static SPOTS: [Spot; 4096] = {
    let mut spots = [Spot { first_tile: 0, tile: 0, bit: 0 }; 4096];
    let mut packed = 0;
    while packed < 4096 {
        // Points off any board all go to one place that is on none.
        let point = Point::unpack(packed);
        let (x, y) = if point.x() < Size::MAX && point.y() < Size::MAX {
            (point.x() + 4, point.y() + 4)
        } else {
            (59, 59)
        };
        let (across, down) = ((x - 2) / 4, (y - 2) / 4);
        spots[packed] = Spot {
            first_tile: (y / 4 - 1) * ACROSS + x / 4 - 1,
            tile: down * ACROSS + across,
            bit: (y - 4 * down) * 8 + x - 4 * across,
        };
        packed += 1;
    }
    spots
};

/// What follows from a point's bit in the tile that has it in its middle. A look-up is cheaper than
/// the shifts.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Masks {
    point: u64,
    neighbors: u64,
    in_each_tile: [u64; 4],
}

/// With room for any `u8`, which spares the checks.
static MASKS: [Masks; 256] = {
    let mut masks = [Masks { point: 0, neighbors: 0, in_each_tile: [0; 4] }; 256];
    let mut bit = 0;
    while bit < 64 {
        let (point, last) = (1 << bit, 1 << (bit / 8 % 4 * 8 + bit % 4));
        let in_each_tile = [last << 36, last << 32, last << 4, last];
        masks[bit] = Masks { point, neighbors: spread(point) ^ point, in_each_tile };
        bit += 1;
    }
    masks
};

impl Spot {
    #[inline(always)]
    pub fn of(point: Point) -> Spot {
        SPOTS[point.packed()]
    }

    #[inline(always)]
    fn masks(self) -> &'static Masks {
        &MASKS[usize::from(self.bit)]
    }

    #[inline(always)]
    pub fn mask(self) -> u64 {
        self.masks().point
    }

    #[inline(always)]
    pub fn neighbors(self) -> u64 {
        self.masks().neighbors
    }

    #[inline(always)]
    pub fn in_each_tile(self, mut change: impl FnMut(usize, u64)) {
        let (first, masks) = (usize::from(self.first_tile), &self.masks().in_each_tile);
        change(first, masks[0]);
        change(first + 1, masks[1]);
        change(first + usize::from(ACROSS), masks[2]);
        change(first + usize::from(ACROSS) + 1, masks[3]);
    }
}

/// The points of a tile and their neighbours.
#[inline(always)]
pub(super) const fn spread(points: u64) -> u64 {
    points
        | points << 8
        | points >> 8
        | (points & !RIGHT_COLUMN) << 1
        | (points >> 1) & !RIGHT_COLUMN
}

#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub(super) struct Tile {
    pub stones: ByColor<u64>,
    /// The points of the board.
    pub inside: u64,
    /// Those in its middle that a stone has left.
    pub vacated: u64,
}

impl Tile {
    #[inline(always)]
    pub fn empty(&self) -> u64 {
        self.inside ^ self.stones[Color::Black] ^ self.stones[Color::White]
    }
}
