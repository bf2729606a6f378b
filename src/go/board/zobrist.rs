//! Random keys whose exclusive-or over the stones identifies a position.

use crate::go::{Color, Point};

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

/// For keys that are random numbers already.
#[derive(Default)]
pub(crate) struct AsItIs(u64);

pub(crate) type Unmixed = std::hash::BuildHasherDefault<AsItIs>;

impl std::hash::Hasher for AsItIs {
    fn finish(&self) -> u64 {
        // The least of several hashes has small top bits.
        self.0.wrapping_mul(0x9E37_79B9_7F4A_7C15)
    }

    fn write(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|&byte| self.write_u64(byte.into()));
    }

    fn write_u64(&mut self, key: u64) {
        self.0 = self.0.rotate_left(29) ^ key;
    }
}
