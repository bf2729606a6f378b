//! Tells from the nine points around a change which matches it may have begun.
//!
//! A match is new only if one of its points has just come to hold what the pattern allows there.
//! So each point of each variant is a lead for some kinds of change. A lead has a bit in three
//! tables, one for each row of three points around it, and three look-ups rule out 64 leads.

use super::pattern::Pattern;
use super::variant::Variant;
use crate::go::{Color, Point};

/// What a point holds, in two bits.
pub(super) type Holding = u8;
pub(super) const OFF_BOARD: Holding = 3;
const STONES: [Option<Color>; 3] = [None, Some(Color::Black), Some(Color::White)];

pub(super) fn holding(stone: Option<Color>) -> Holding {
    stone.map_or(0, |color| color as u8 + 1)
}

/// A variant, and the point of it that has changed.
pub(super) type Lead = (usize, Point);

#[derive(Clone)]
struct Leads {
    /// By row, and by that row's three holdings with the left one lowest.
    allowed: [[u64; 64]; 3],
    leads: Vec<Lead>,
}

/// The leads for each holding before and after a change.
#[derive(Clone)]
pub(super) struct Sieve([[Vec<Leads>; 3]; 3]);

/// For a point of the pattern, or one next to it.
fn allows(pattern: &Pattern, (x, y): (i32, i32), held: Holding) -> bool {
    let size = pattern.cells.size();
    let beyond = [x < 0, y < 0, x >= size.width().into(), y >= size.height().into()];
    if beyond.iter().zip(pattern.edges).any(|(&is_beyond, is_edge)| is_beyond && is_edge) {
        return held == OFF_BOARD;
    }
    beyond.contains(&true)
        || (held != OFF_BOARD
            && pattern.cells[Point::new(x as u8, y as u8)].allows(STONES[usize::from(held)]))
}

impl Leads {
    fn new(leads: &[Lead], variants: &[Variant]) -> Leads {
        let mut allowed = [[0; 64]; 3];
        for (bit, &(variant, at)) in leads.iter().enumerate() {
            for (table, y) in allowed.iter_mut().zip(i32::from(at.y()) - 1..) {
                let [left, middle, right] = [-1, 0, 1].map(|step| {
                    let place = (i32::from(at.x()) + step, y);
                    [0, 1, 2, 3].map(|held| allows(&variants[variant].pattern, place, held))
                });
                for (row, mask) in table.iter_mut().enumerate() {
                    *mask |=
                        u64::from(left[row & 3] && middle[row >> 2 & 3] && right[row >> 4]) << bit;
                }
            }
        }
        Leads { allowed, leads: leads.to_vec() }
    }
}

impl Sieve {
    pub fn new(variants: &[Variant]) -> Sieve {
        Sieve(STONES.map(|before| {
            STONES.map(|after| {
                let mut leads = Vec::new();
                for (index, variant) in variants.iter().enumerate() {
                    let cells = &variant.pattern.cells;
                    let points =
                        cells.points_where(|cell| cell.allows(after) && !cell.allows(before));
                    leads.extend(points.map(|at| (index, at)));
                }
                leads.chunks(64).map(|leads| Leads::new(leads, variants)).collect()
            })
        }))
    }

    /// `rows` are the holdings above, around and below the point, after the change.
    #[inline(always)]
    pub fn sift(&self, change: (Holding, Holding), rows: [u8; 3], mut each: impl FnMut(Lead)) {
        for Leads { allowed, leads } in &self.0[usize::from(change.0)][usize::from(change.1)] {
            let allowed_by = |row: usize| allowed[row][usize::from(rows[row] & 63)];
            let mut left = allowed_by(0) & allowed_by(1) & allowed_by(2);
            while left != 0 {
                each(leads[left.trailing_zeros() as usize]);
                left &= left - 1;
            }
        }
    }
}
