//! Compresses the rows of an array for a zip (RFC 1951).
//!
//! A board is the board before it but for a stone or two, so each byte is compared only with the same
//! byte of the row before. A general compressor searches for that, and takes several times as long.

use std::io::{self, Read, Seek, Write};

use crc32fast::Hasher;
use tempfile::SpooledTempFile;

use crate::bit_writer::BitWriter;

const LONGEST_COPY: usize = 258;
const FARTHEST: usize = 1 << 15;
const END: u32 = 256;
/// So much of an array waits in memory.
const WAITING: usize = 1 << 16;

/// Its bits, and how many they are.
type Code = (u32, u32);

/// In the fixed Huffman code.
fn symbol(value: u32) -> Code {
    let (code, bits) = match value {
        0..144 => (0x30 + value, 8),
        144..256 => (0x100 + value, 9),
        256..280 => (value - 256, 7),
        _ => (value - 88, 8),
    };
    (code.reverse_bits() >> (32 - bits), bits)
}

fn joined(first: Code, second: Code) -> Code {
    (first.0 | second.0 << first.1, first.1 + second.1)
}

/// The class of a length or a distance, and its place there. Classes double after every `1 << step`.
fn class(value: u32, step: u32) -> (u32, Code) {
    let extra = (value | 1).ilog2().saturating_sub(step);
    ((extra << step) + (value >> extra), (value & ((1 << extra) - 1), extra))
}

fn copy(length: usize, distance: usize) -> Code {
    let (near, rest) =
        if length == LONGEST_COPY { (28, (0, 0)) } else { class(length as u32 - 3, 2) };
    let (far, more) = class(distance as u32 - 1, 1);
    [rest, (far.reverse_bits() >> 27, 5), more].into_iter().fold(symbol(END + 1 + near), joined)
}

fn common_length(one: &[u8], other: &[u8]) -> usize {
    let mut length = 0;
    for (one, other) in one.as_chunks().0.iter().zip(other.as_chunks().0) {
        match u128::from_le_bytes(*one) ^ u128::from_le_bytes(*other) {
            0 => length += 16,
            differing => return length + differing.trailing_zeros() as usize / 8,
        }
    }
    length + one[length..].iter().zip(&other[length..]).take_while(|(a, b)| a == b).count()
}

pub(super) struct Deflater {
    file: SpooledTempFile,
    bits: BitWriter,
    literals: Vec<Code>,
    /// By the length, from 3.
    copies: Vec<Code>,
    distance: usize,
    /// The last bytes that were added, up to `distance` of them.
    last: Vec<u8>,
    crc: Hasher,
    length: u64,
}

impl Deflater {
    pub fn new(row_bytes: usize) -> Deflater {
        // The player to move is that of two rows before.
        let (distance, mut bits) = (row_bytes.clamp(2, FARTHEST), BitWriter::default());
        // The last block, with the fixed code.
        bits.put(0b011, 3);
        Deflater {
            file: tempfile::spooled_tempfile(WAITING),
            bits,
            literals: (0..END).map(symbol).collect(),
            copies: (3..=LONGEST_COPY).map(|length| copy(length, distance)).collect(),
            distance,
            last: Vec::new(),
            crc: Hasher::new(),
            length: 0,
        }
    }

    pub fn add(&mut self, rows: &[u8]) -> io::Result<()> {
        self.crc.update(rows);
        self.length += rows.len() as u64;
        let (mut start, distance) = (std::mem::take(&mut self.last), self.distance);
        let known = start.len();
        start.extend_from_slice(&rows[..rows.len().min(distance)]);
        self.encode(&start[known..start.len().min(distance).max(known)], &[]);
        for bytes in [&start[..], rows] {
            self.encode(bytes.get(distance..).unwrap_or_default(), bytes);
        }
        start.extend_from_slice(
            &rows[rows.len().min(distance).max(rows.len().saturating_sub(distance))..],
        );
        start.drain(..start.len().saturating_sub(distance));
        self.last = start;
        if self.bits.bytes.len() > WAITING {
            self.file.write_all(&self.bits.bytes)?;
            self.bits.bytes.clear();
        }
        Ok(())
    }

    /// `before` has the bytes that lie one distance back.
    fn encode(&mut self, mut bytes: &[u8], mut before: &[u8]) {
        while let Some(&first) = bytes.first() {
            let same = common_length(&bytes[..bytes.len().min(LONGEST_COPY)], before);
            let (length, (code, bits)) = match same.checked_sub(3) {
                Some(index) => (same, self.copies[index]),
                None => (1, self.literals[usize::from(first)]),
            };
            self.bits.put(code, bits);
            (bytes, before) = (&bytes[length..], before.get(length..).unwrap_or_default());
        }
    }

    /// Writes `header` and then the rows. Returns the checksum and the length of both.
    pub fn finish(mut self, header: &[u8], out: &mut impl Write) -> io::Result<(u32, u64)> {
        let (length, (end, bits)) = (header.len() as u16, symbol(END));
        // A block that is stored as it is.
        out.write_all(
            &[&[0], &length.to_le_bytes()[..], &(!length).to_le_bytes(), header].concat(),
        )?;
        self.bits.put(end, bits);
        self.file.rewind()?;
        io::copy(
            &mut io::BufReader::with_capacity(WAITING, self.file).chain(&self.bits.finish()[..]),
            out,
        )?;
        let mut crc = Hasher::new();
        crc.update(header);
        crc.combine(&self.crc);
        Ok((crc.finalize(), self.length + u64::from(length)))
    }
}

#[cfg(test)]
proptest::proptest! {
    #![proptest_config(crate::testing::seeded(200))]

    #[test]
    fn rows_are_unpacked_as_they_were_added(
        width in proptest::sample::select(vec![1, 2, 3, 5, 9, 81, 361, 2704, 40_000]),
        parts in proptest::collection::vec((0..3000_usize, 0..=255_u8, 1..700_usize), 0..40),
    ) {
        let (mut deflater, mut added, mut packed) = (Deflater::new(width), b"head".to_vec(), Vec::new());
        for (length, stone, gap) in parts {
            let rows = Vec::from_iter((0..length).map(|at| if at % gap == 0 { stone } else { 0 }));
            deflater.add(&rows).unwrap();
            added.extend(rows);
        }
        let told = deflater.finish(b"head", &mut packed).unwrap();
        let mut unpacked = Vec::new();
        flate2::read::DeflateDecoder::new(&packed[..]).read_to_end(&mut unpacked).unwrap();
        assert!(unpacked == added && told == (crc32fast::hash(&added), added.len() as u64));
    }
}
