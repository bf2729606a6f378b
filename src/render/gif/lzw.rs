//! The compression of a GIF's frame.
//!
//! Nearly all of a frame is unchanged. This takes such a run by its length, in about the square root
//! of that many steps, where a general encoder looks at every pixel.

use crate::bit_writer::BitWriter;

pub(super) const UNCHANGED: u8 = 255;
const CLEAR: u16 = 256;
const END: u16 = 257;
const CODES: usize = 4096;

pub(super) struct Lzw {
    bits: BitWriter,
    /// The code of a string with one more pixel, at the string's code times 256 plus the pixel; or 0.
    longer: Vec<u16>,
    /// Where each code after `END` stands in `longer`.
    added: Vec<usize>,
    /// The codes of 1, 2, 3 and more unchanged pixels.
    runs: Vec<u16>,
    /// Of the pixels that are not written yet.
    open: Option<u16>,
}

impl Lzw {
    pub fn new() -> Lzw {
        let (bits, added, open) = Default::default();
        let mut lzw =
            Lzw { bits, longer: vec![0; CODES << 8], added, runs: vec![UNCHANGED.into()], open };
        lzw.start();
        lzw
    }

    fn start(&mut self) {
        // The bits of a pixel.
        self.bits.bytes.push(8);
        self.write(CLEAR);
    }

    fn last_code(&self) -> u16 {
        END + self.added.len() as u16
    }

    fn write(&mut self, code: u16) {
        self.bits.put(code.into(), self.last_code().ilog2().min(11) + 1);
    }

    fn forget(&mut self) {
        self.added.drain(..).for_each(|at| self.longer[at] = 0);
        self.runs.truncate(1);
    }

    #[inline]
    pub fn pixel(&mut self, pixel: u8) {
        let Some(open) = self.open.replace(pixel.into()) else { return };
        let at = usize::from(open) << 8 | usize::from(pixel);
        if self.longer[at] != 0 {
            self.open = Some(self.longer[at]);
            return;
        }
        self.write(open);
        self.added.push(at);
        if usize::from(self.last_code()) == CODES {
            self.write(CLEAR);
            return self.forget();
        }
        self.longer[at] = self.last_code();
        if pixel == UNCHANGED && self.runs.last() == Some(&open) {
            self.runs.push(self.last_code());
        }
    }

    pub fn unchanged(&mut self, mut pixels: usize) {
        while pixels > 0 {
            self.pixel(UNCHANGED);
            pixels -= 1;
            if self.open == Some(UNCHANGED.into()) {
                let more = pixels.min(self.runs.len() - 1);
                (self.open, pixels) = (Some(self.runs[more]), pixels - more);
            }
        }
    }

    /// Gives the frame, and begins another.
    pub fn finish(&mut self) -> Vec<u8> {
        if let Some(open) = self.open.take() {
            self.write(open);
            // The reader adds a code here too, and may read the next with one more bit.
            self.added.push(0);
        }
        self.write(END);
        self.forget();
        let frame = std::mem::take(&mut self.bits).finish();
        self.start();
        frame
    }
}

#[cfg(test)]
proptest::proptest! {
    #![proptest_config(crate::testing::seeded(60))]

    #[test]
    fn frames_are_read_as_they_were_written(
        frames in proptest::collection::vec(proptest::collection::vec((0..=255_u8, 0..9_u32), 1..6000), 1..3),
    ) {
        let (mut lzw, mut meant) = (Lzw::new(), Vec::new());
        let mut encoder = gif::Encoder::new(Vec::new(), 100, 60_000, &[0; 768]).unwrap();
        for frame in frames {
            let mut pixels = Vec::new();
            for (pixel, run) in frame {
                let run = 3_usize.pow(run) / 7;
                lzw.pixel(pixel);
                lzw.unchanged(run);
                pixels.push(pixel);
                pixels.resize(pixels.len() + run, UNCHANGED);
            }
            let whole = pixels.len().next_multiple_of(100);
            lzw.unchanged(whole - pixels.len());
            pixels.resize(whole, UNCHANGED);
            let (height, buffer) = ((whole / 100) as u16, lzw.finish().into());
            let frame = gif::Frame { width: 100, height, buffer, ..Default::default() };
            encoder.write_lzw_pre_encoded_frame(&frame).unwrap();
            meant.push(pixels);
        }
        let file = encoder.into_inner().unwrap();
        let read = gif::DecodeOptions::new().read_info(&file[..]).unwrap().into_iter();
        assert!(read.map(|frame| frame.unwrap().buffer.into_owned()).eq(meant));
    }
}
