//! Codes of any length as bytes, the lowest bit first, as GIF and zip have them.

#[derive(Default)]
pub(crate) struct BitWriter {
    /// Those that are complete.
    pub bytes: Vec<u8>,
    waiting: u64,
    count: u32,
}

impl BitWriter {
    /// A code has at most 32 bits.
    #[inline]
    pub fn put(&mut self, code: u32, bits: u32) {
        self.waiting |= u64::from(code) << self.count;
        self.count += bits;
        if self.count >= 32 {
            self.bytes.extend_from_slice(&(self.waiting as u32).to_le_bytes());
            (self.waiting, self.count) = (self.waiting >> 32, self.count - 32);
        }
    }

    pub fn finish(mut self) -> Vec<u8> {
        self.bytes
            .extend_from_slice(&self.waiting.to_le_bytes()[..self.count.div_ceil(8) as usize]);
        self.bytes
    }
}
