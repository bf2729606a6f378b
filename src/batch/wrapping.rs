//! Tells by its first bytes whether an input is compressed, an archive or wide text, and undoes
//! compression and wide text.

use std::io::{self, BufRead, BufReader, Read};

use encoding_rs::{Encoding, ISO_2022_JP, UTF_16BE, UTF_16LE};

/// A decoder's dictionary may take 2 GiB, the most that `zstd --long` writes. The strongest presets
/// of the others need 64 MiB.
const DICTIONARY_BITS: u32 = 31;
pub(super) const DICTIONARY_KIB: u32 = 1 << (DICTIONARY_BITS - 10);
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

type Packed<'a> = BufReader<&'a mut dyn Read>;

/// Reads one compressed stream, and no byte past it.
enum Decoder<'a> {
    Gzip(Box<flate2::bufread::GzDecoder<Packed<'a>>>),
    Bzip2(bzip2::bufread::BzDecoder<Packed<'a>>),
    Xz(Box<lzma_rust2::XzReader<Packed<'a>>>),
    Zstd(zstd::Decoder<'static, Packed<'a>>),
}

impl Compression {
    fn start(self, input: Packed<'_>) -> io::Result<Decoder<'_>> {
        Ok(match self {
            Compression::Gzip => Decoder::Gzip(flate2::bufread::GzDecoder::new(input).into()),
            Compression::Bzip2 => Decoder::Bzip2(bzip2::bufread::BzDecoder::new(input)),
            Compression::Xz => Decoder::Xz(
                lzma_rust2::XzReader::new_mem_limit(input, false, DICTIONARY_KIB).into(),
            ),
            Compression::Zstd => {
                let mut decoder = zstd::Decoder::with_buffer(input)?.single_frame();
                decoder.window_log_max(DICTIONARY_BITS)?;
                Decoder::Zstd(decoder)
            }
        })
    }

    pub fn decoder<'a>(self, input: &'a mut dyn Read) -> impl Read + 'a {
        let between = Some(BufReader::with_capacity(BUFFER, input));
        BufReader::with_capacity(BUFFER, Streams { method: self, between, decoder: None })
    }
}

/// Joined streams, as parallel compressors write them, with the zeros that bsdtar pads them with.
struct Streams<'a> {
    method: Compression,
    between: Option<Packed<'a>>,
    decoder: Option<Decoder<'a>>,
}

impl Read for Streams<'_> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        loop {
            while let Some(mut input) = self.between.take() {
                let unread = input.fill_buf()?;
                match unread.iter().take_while(|&&byte| byte == 0).count() {
                    _ if unread.is_empty() => {}
                    0 => self.decoder = Some(self.method.start(input)?),
                    zeros => self.between.insert(input).consume(zeros),
                }
            }
            let count = match &mut self.decoder {
                None => return Ok(0),
                Some(Decoder::Gzip(decoder)) => decoder.read(out),
                Some(Decoder::Bzip2(decoder)) => decoder.read(out),
                Some(Decoder::Xz(decoder)) => decoder.read(out),
                Some(Decoder::Zstd(decoder)) => decoder.read(out),
            }?;
            if count > 0 || out.is_empty() {
                return Ok(count);
            }
            self.between = self.decoder.take().map(|decoder| match decoder {
                Decoder::Gzip(decoder) => decoder.into_inner(),
                Decoder::Bzip2(decoder) => decoder.into_inner(),
                Decoder::Xz(decoder) => decoder.into_inner(),
                Decoder::Zstd(decoder) => decoder.finish(),
            });
        }
    }
}

pub(super) fn to_utf8<'a>(input: &'a mut dyn Read, encoding: &'static Encoding) -> impl Read + 'a {
    encoding_rs_io::DecodeReaderBytesBuilder::new().encoding(Some(encoding)).build(input)
}
