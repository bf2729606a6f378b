//! A very small net that tells the search what to read first, and which lines are hopeless.
//!
//! It looks at the five by five points round each move. What it sees there gives the move's promise,
//! and the sum over all moves gives the chance that the player to play wins.

use std::sync::LazyLock;

pub(crate) const UNITS: usize = 32;
/// The points round a move, and then four facts about the move itself.
pub(crate) const FACTS: usize = 25 + 4;
pub(crate) const VALUES: usize = 16;

pub(crate) type Units = [f32; UNITS];
/// Each of the facts is one of the values.
pub(crate) type View = [u8; FACTS];

/// The weights for one player, as rows: what is seen, by fact and value; what is made of the sum of
/// that; what is added by who has ko threats; and the way to the promise and to the chance.
#[derive(Clone)]
pub(crate) struct Guide(pub [Units; ROWS]);

pub(crate) const MIXING: usize = FACTS * VALUES;
pub(crate) const THREATS: usize = MIXING + UNITS;
pub(crate) const PROMISE: usize = THREATS + 3;
pub(crate) const CHANCE: usize = PROMISE + 1;
pub(crate) const ROWS: usize = CHANCE + 1;
pub(crate) const VERSION: &[u8] = b"sgfkit guide 1\n";

/// The attacker's and the defender's.
pub(crate) static GUIDES: LazyLock<Box<[Guide; 2]>> = LazyLock::new(|| {
    let bytes = include_bytes!("../weights/guide.bin").strip_prefix(VERSION);
    let numbers = crate::analysis::net::numbers(
        bytes.expect("the weights that are built in have been tested"),
    );
    Box::new([0, 1].map(|side| Guide(numbers.as_chunks().0.as_chunks().0[side])))
});

/// A position that the search has decided.
#[cfg_attr(not(feature = "train"), expect(dead_code))]
pub(crate) struct Lesson {
    pub views: Vec<View>,
    pub is_defence: bool,
    pub threats: usize,
    pub wins: bool,
    /// The move that wins, unless that is a pass.
    pub best: Option<usize>,
}

#[inline(always)]
pub(crate) fn add(sum: &mut Units, row: &Units, times: f32) {
    sum.iter_mut().zip(row).for_each(|(sum, weight)| *sum += times * weight);
}

/// In eight lanes, so that it is the same sum with vector instructions as without.
#[inline(always)]
pub(crate) fn dot(a: &Units, b: &Units) -> f32 {
    let lanes: [f32; 8] = std::array::from_fn(|lane| {
        (a[lane] * b[lane] + a[lane + 8] * b[lane + 8])
            + (a[lane + 16] * b[lane + 16] + a[lane + 24] * b[lane + 24])
    });
    ((lanes[0] + lanes[4]) + (lanes[1] + lanes[5]))
        + ((lanes[2] + lanes[6]) + (lanes[3] + lanes[7]))
}

#[inline(always)]
fn rectified(units: Units) -> Units {
    units.map(|unit| if unit > 0.0 { unit } else { 0.0 })
}

impl Guide {
    #[inline(always)]
    pub fn see(&self, view: &View) -> Units {
        let mut sum = [0.0; UNITS];
        for (fact, &value) in view.iter().enumerate() {
            add(&mut sum, &self.0[fact * VALUES + usize::from(value) % VALUES], 1.0);
        }
        rectified(sum)
    }

    /// From the sum of what was seen at all the moves.
    #[inline(always)]
    pub fn judge(&self, seen: &Units, threats: usize) -> Units {
        let mut sum = self.0[THREATS + threats];
        for (row, &unit) in self.0[MIXING..].iter().zip(seen) {
            add(&mut sum, row, unit);
        }
        rectified(sum)
    }
}
