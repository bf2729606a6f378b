//! Random keys whose exclusive-or over the stones identifies a position.

use crate::go::{Color, Point};

/// The finaliser of SplitMix64. Fingerprints are stored by users, so it must never change.
pub(crate) const fn mix(value: u64) -> u64 {
    let value = (value ^ (value >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let value = (value ^ (value >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
    value ^ (value >> 31)
}

static KEYS: [[u64; 4096]; 2] = {
    let mut keys = [[0; 4096]; 2];
    let mut index = 0;
    while index < 2 * 4096 {
        keys[index % 2][index / 2] = mix((index as u64 + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15));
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
