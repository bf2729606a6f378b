//! Tells by its first bytes whether an input is compressed, an archive or wide text, and undoes
//! compression and wide text.

use std::io::{self, BufRead, BufReader, Read};

use encoding_rs::{Encoding, ISO_2022_JP, UTF_16BE, UTF_16LE};
use ruzstd::decoding::errors::{FrameDecoderError, ReadFrameHeaderError};
use ruzstd::decoding::{BlockDecodingStrategy, FrameDecoder};

/// A decoder's dictionary may take this many KiB; the strongest presets need 64 MiB.
pub(super) const DICTIONARY_KIB: u32 = 1 << 20;
const BUFFER: usize = 64 << 10;

#[derive(Clone, Copy)]
pub(super) enum Wrapping {
    Compressed(Compression),
    Archive(Archive),
    /// A charset in which SGF's own marks are not plain bytes.
    Wide(&'static Encoding),
}

#[derive(Clone, Copy)]
pub(super) enum Compression {
    Gzip,
    Bzip2,
    Xz,
    Zstd,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Archive {
    Tar,
    Zip,
    SevenZip,
}

impl Wrapping {
    pub fn of(head: &[u8]) -> Option<Wrapping> {
        use Wrapping::{Compressed, Wide};
        Some(match head {
            [0x1F, 0x8B, 8, ..] => Compressed(Compression::Gzip),
            [b'B', b'Z', b'h', b'1'..=b'9', 0x31 | 0x17, ..] => Compressed(Compression::Bzip2),
            [0xFD, b'7', b'z', b'X', b'Z', 0, ..] => Compressed(Compression::Xz),
            [0x28, 0xB5, 0x2F, 0xFD, ..] | [0x50..=0x5F, 0x2A, 0x4D, 0x18, ..] => {
                Compressed(Compression::Zstd)
            }
            [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => Wrapping::Archive(Archive::Zip),
            [b'7', b'z', 0xBC, 0xAF, 0x27, 0x1C, ..] => Wrapping::Archive(Archive::SevenZip),
            _ if is_tar(head) => Wrapping::Archive(Archive::Tar),
            [0xFF, 0xFE, ..] | [1..=0x7F, 0, 1..=0x7F, 0, 1..=0x7F, 0, ..] => Wide(UTF_16LE),
            [0xFE, 0xFF, ..] | [0, 1..=0x7F, 0, 1..=0x7F, 0, 1..=0x7F, ..] => Wide(UTF_16BE),
            _ if is_iso_2022_jp(head) => Wide(ISO_2022_JP),
            _ => return None,
        })
    }
}

/// The oldest tar has no signature, but every header has a checksum.
fn is_tar(head: &[u8]) -> bool {
    let Some(block) = head
        .get(..512)
        .filter(|block| block[148..156].contains(&0) || &block[257..262] == b"ustar")
    else {
        return false;
    };
    let header = tar::Header::from_byte_slice(block);
    let sum = |bytes: &[u8]| bytes.iter().map(|&byte| u32::from(byte)).sum::<u32>();
    header.cksum().is_ok_and(|stated| stated == sum(block) - sum(&block[148..156]) + 8 * 32)
}

fn is_iso_2022_jp(head: &[u8]) -> bool {
    let shifts = |at: usize| matches!(head[at + 1..], [b'$', b'B' | b'@', ..]);
    memchr::memchr(0x1B, head).is_some_and(shifts) && head.is_ascii()
}

impl Compression {
    /// Joined streams, as parallel compressors write them, are read to the last.
    pub fn decoder<'a>(self, input: &'a mut dyn Read) -> Box<dyn Read + 'a> {
        let input = BufReader::with_capacity(BUFFER, input);
        let decoder: Box<dyn Read + 'a> = match self {
            Compression::Gzip => Box::new(flate2::bufread::MultiGzDecoder::new(input)),
            Compression::Bzip2 => Box::new(bzip2::bufread::MultiBzDecoder::new(input)),
            Compression::Xz => {
                Box::new(lzma_rust2::XzReader::new_mem_limit(input, true, DICTIONARY_KIB))
            }
            Compression::Zstd => {
                Box::new(Zstd { input, frame: FrameDecoder::new(), in_frame: false })
            }
        };
        Box::new(BufReader::with_capacity(BUFFER, decoder))
    }
}

pub(super) fn to_utf8<'a>(input: &'a mut dyn Read, encoding: &'static Encoding) -> impl Read + 'a {
    encoding_rs_io::DecodeReaderBytesBuilder::new().encoding(Some(encoding)).build(input)
}

/// The crate's own reader stops after one frame, and checks no sum.
struct Zstd<R> {
    input: R,
    frame: FrameDecoder,
    in_frame: bool,
}

impl<R: BufRead> Read for Zstd<R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        loop {
            if !self.in_frame {
                if self.input.fill_buf()?.is_empty() {
                    return Ok(0);
                }
                match self.frame.reset(&mut self.input) {
                    Ok(()) => self.in_frame = true,
                    Err(FrameDecoderError::ReadFrameHeaderError(
                        ReadFrameHeaderError::SkipFrame { length, .. },
                    )) => {
                        io::copy(&mut self.input.by_ref().take(length.into()), &mut io::sink())?;
                    }
                    Err(error) => return Err(io::Error::other(error)),
                }
            } else if self.frame.can_collect() > 0 {
                return self.frame.read(out);
            } else if self.frame.is_finished() {
                self.in_frame = false;
                let stated = self.frame.get_checksum_from_data();
                if stated.is_some() && stated != self.frame.get_calculated_checksum() {
                    return Err(io::Error::other("the checksum is wrong"));
                }
            } else {
                let one = BlockDecodingStrategy::UptoBlocks(1);
                self.frame.decode_blocks(&mut self.input, one).map_err(io::Error::other)?;
            }
        }
    }
}
