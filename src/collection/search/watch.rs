//! Follows a game's changes, and notices each shape as it appears.

use super::sieve::{Holding, OFF_BOARD, Sieve, holding};
use super::variant::{Rows, Variant};
use crate::go::{Board, ByColor, Color, Point, Size, Trace};

/// Room above the first row and before the first column.
const MARGIN: usize = Point::STRIDE + 1;
const CELLS: usize = 4096 + 2 * MARGIN;

/// A variant, and where its top left lies.
pub(super) type Sighting = (usize, Point);

pub(super) struct Watch<'w> {
    variants: &'w [Variant],
    sieve: &'w Sieve,
    size: Size,
    rows: Rows,
    /// For each point, the holdings to its left, on it and to its right.
    triples: [u8; CELLS],
    /// The changes that have not been looked into, each with what the point held before.
    changed: Vec<(Point, Holding)>,
}

impl<'w> Watch<'w> {
    /// On an empty board.
    pub fn new(variants: &'w [Variant], sieve: &'w Sieve, size: Size) -> Watch<'w> {
        let (mut triples, width) = ([OFF_BOARD * 0b01_01_01; CELLS], usize::from(size.width()));
        for row in triples[MARGIN..].chunks_mut(Point::STRIDE).take(size.height().into()) {
            row[..width].fill(0);
            row[0] |= OFF_BOARD;
            row[width - 1] |= OFF_BOARD << 4;
        }
        let rows = ByColor::new([0; 64], [0; 64]);
        Watch { variants, sieve, size, rows, triples, changed: Vec::new() }
    }

    /// Takes up a position, without looking for what stands in it.
    pub fn take_up(&mut self, board: &Board) {
        self.size.points().for_each(|point| _ = self.put(point, board.get(point)));
    }

    fn held(&self, point: Point) -> Holding {
        self.triples[MARGIN + point.packed()] >> 2 & 3
    }

    #[inline(always)]
    fn flip(&mut self, point: Point, color: Color) {
        let (at, bits) = (MARGIN + point.packed(), holding(Some(color)));
        self.triples[at - 1] ^= bits << 4;
        self.triples[at] ^= bits << 2;
        self.triples[at + 1] ^= bits;
        self.rows[color][usize::from(point.y()) % 64] ^= 1 << point.x();
    }

    /// Returns what the point held.
    fn put(&mut self, point: Point, stone: Option<Color>) -> Holding {
        let before = self.held(point);
        let old = Color::BOTH.into_iter().find(|&color| holding(Some(color)) == before);
        old.into_iter().chain(stone).for_each(|color| self.flip(point, color));
        before
    }

    #[inline(always)]
    fn look_around(&self, point: Point, change: (Holding, Holding), seen: &mut Vec<Sighting>) {
        let at = MARGIN + point.packed();
        let rows = [at - Point::STRIDE, at, at + Point::STRIDE].map(|at| self.triples[at]);
        self.sieve.sift(change, rows, |(variant, at)| {
            if let Some((x, y)) = point.x().checked_sub(at.x()).zip(point.y().checked_sub(at.y()))
                && self.variants[variant].lies_at((x, y), self.size, &self.rows)
            {
                seen.push((variant, Point::new(x, y)));
            }
        });
    }

    /// Carries out a turn, whose shapes the next [`Watch::follow`] will find.
    pub fn note(&mut self, trace: Trace<'_>) {
        trace.changes().for_each(|(point, stone)| {
            let before = self.put(point, stone);
            self.changed.push((point, before));
        });
    }

    /// Carries out a turn, and adds the matches that are new to `seen`, which is empty.
    #[inline(always)]
    pub fn follow(&mut self, trace: Trace<'_>, seen: &mut Vec<Sighting>) {
        match trace.quiet_stone() {
            Some((color, point)) => {
                self.flip(point, color);
                self.look_around(point, (holding(None), holding(Some(color))), seen);
            }
            None => self.follow_changes(trace, seen),
        }
    }

    fn follow_changes(&mut self, trace: Trace<'_>, seen: &mut Vec<Sighting>) {
        self.note(trace);
        // Of a point that changed twice, what it held first counts.
        self.changed.sort_by_key(|change| change.0);
        self.changed.dedup_by_key(|change| change.0);
        for &(point, before) in &self.changed {
            self.look_around(point, (before, self.held(point)), seen);
        }
        self.changed.clear();
        seen.sort_unstable();
        seen.dedup();
    }
}
