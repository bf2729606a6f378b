//! Figures as the frames of an animation. Each frame holds only what has changed.

use std::collections::HashMap;

use gif::{DisposalMethod, Encoder, Frame, Repeat};

use super::svg::{self, Theme};
use super::{Figure, Heading, Sheet, png};
use crate::Error;

/// Black, white, the wood and the accent. Every pixel is one of them, or lies between two.
const INKS: [[u8; 3]; 4] = [[0; 3], [255; 3], [0xE3, 0xBB, 0x72], [0xD0, 0x26, 0x1C]];
const SHADES: u32 = 32;
const UNCHANGED: u8 = 255;
/// In hundredths of a second.
const LAST_FRAME: u16 = 300;
const MOST_PIXELS: f32 = 4e9;

struct Palette {
    colors: Vec<[u8; 3]>,
    nearest: HashMap<[u8; 3], u8>,
}

impl Palette {
    fn new() -> Palette {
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

    fn index(&mut self, [red, green, blue, _]: [u8; 4]) -> u8 {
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

/// `delay` is in hundredths of a second.
pub(crate) fn animate(
    header: &Heading,
    figures: &[Figure],
    theme: Theme,
    (scale, delay): (f32, u16),
) -> Result<Vec<u8>, Error> {
    let draw = |figure| {
        svg::measured_sheet(&Sheet { header, figures: std::slice::from_ref(figure) }, theme)
    };
    // A long caption takes another line.
    let sides = figures
        .iter()
        .map(|figure| draw(figure).1)
        .fold([1.0; 2], |[a, b], [c, d]| [c.max(a), d.max(b)]);
    let [width, height] = sides.map(|side| (side * scale).ceil());
    if width.max(height) > u16::MAX.into() || width * height * figures.len() as f32 > MOST_PIXELS {
        return Err(Error::PictureTooLarge);
    }
    let failed = |error: gif::EncodingError| Error::Unwritable(error.to_string());
    let (mut palette, mut table) = (Palette::new(), Palette::new().colors);
    table.resize(256, [255; 3]);
    let mut encoder = Encoder::new(Vec::new(), width as u16, height as u16, table.as_flattened())
        .map_err(failed)?;
    encoder.set_repeat(Repeat::Infinite).map_err(failed)?;
    let (width, height) = (width as usize, height as usize);
    let mut shown = vec![[0; 4]; width * height];
    for (index, figure) in figures.iter().enumerate() {
        let (pixels, mut now) =
            (png::pixels(&draw(figure).0, scale)?, vec![[255; 4]; width * height]);
        for (row, drawn) in
            now.chunks_mut(width).zip(pixels.data().as_chunks().0.chunks(pixels.width() as usize))
        {
            // The last row and column may be only partly covered.
            row.iter_mut()
                .zip(drawn)
                .filter(|pair| pair.1[3] == 255)
                .for_each(|(pixel, drawn)| *pixel = *drawn);
        }
        let mut changed =
            (0..height).filter(|row| now[row * width..][..width] != shown[row * width..][..width]);
        let top = changed.next().unwrap_or(0);
        let rows = top * width..(changed.next_back().unwrap_or(top) + 1) * width;
        let pairs = now[rows.clone()].iter().zip(&shown[rows.clone()]);
        let buffer = pairs
            .map(|(now, before)| if now == before { UNCHANGED } else { palette.index(*now) })
            .collect();
        let frame = Frame {
            top: top as u16,
            width: width as u16,
            height: (rows.len() / width) as u16,
            delay: if index + 1 == figures.len() { LAST_FRAME.max(delay) } else { delay },
            dispose: DisposalMethod::Keep,
            transparent: Some(UNCHANGED),
            buffer,
            ..Frame::default()
        };
        encoder.write_frame(&frame).map_err(failed)?;
        shown = now;
    }
    encoder.into_inner().map_err(failed)
}
