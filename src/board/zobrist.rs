//! Random keys whose exclusive-or over the stones identifies a position.

use super::{Color, Point};

static KEYS: [[u64; 4096]; 2] = {
    let mut keys = [[0; 4096]; 2];
    let mut index = 0;
    while index < 2 * 4096 {
        // SplitMix64.
        let mut z = (index as u64 + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        z = (z ^ (z >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        z = (z ^ (z >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        keys[index % 2][index / 2] = z ^ (z >> 31);
        index += 1;
    }
    keys
};

#[inline(always)]
pub(crate) fn key(color: Color, point: Point) -> u64 {
    KEYS[color as usize][point.packed()]
}
