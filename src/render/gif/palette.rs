//! The colours of a GIF.

use std::collections::HashMap;

/// Black, white, the wood and the accent. Every pixel is one of them, or lies between two.
const INKS: [[u8; 3]; 4] = [[0; 3], [255; 3], [0xE3, 0xBB, 0x72], [0xD0, 0x26, 0x1C]];
const SHADES: u32 = 32;

pub(super) struct Palette {
    pub colors: Vec<[u8; 3]>,
    nearest: HashMap<[u8; 3], u8>,
}

impl Palette {
    pub fn new() -> Palette {
        let pairs = (0..INKS.len()).flat_map(|a| (0..a).map(move |b| (INKS[a], INKS[b])));
        let shade = |(a, b): ([u8; 3], [u8; 3]), step: u32| {
            [0, 1, 2].map(|part| {
                ((u32::from(a[part]) * step + u32::from(b[part]) * (SHADES - step)) / SHADES) as u8
            })
        };
        let colors =
            pairs.flat_map(|pair| (0..=SHADES).map(move |step| shade(pair, step))).collect();
        Palette { colors, nearest: HashMap::new() }
    }

    pub fn index(&mut self, [red, green, blue, _]: [u8; 4]) -> u8 {
        let wanted = [red, green, blue];
        let distance = |color: &[u8; 3]| {
            color.iter().zip(wanted).map(|(&a, b)| u32::from(a.abs_diff(b)).pow(2)).sum::<u32>()
        };
        *self.nearest.entry(wanted).or_insert_with(|| {
            (0..)
                .zip(&self.colors)
                .min_by_key(|(_, color)| distance(color))
                .map_or(0, |(index, _)| index)
        })
    }
}
