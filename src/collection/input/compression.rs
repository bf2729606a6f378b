//! Undoes gzip, bzip2, xz and zstd.

use std::io::{self, BufRead, BufReader, Read};

use super::wrapping::Compression;

/// A decoder's dictionary may take 2 GiB, the most that `zstd --long` writes. The strongest presets
/// of the others need 64 MiB.
const DICTIONARY_BITS: u32 = 31;
pub(super) const DICTIONARY_KIB: u32 = 1 << (DICTIONARY_BITS - 10);
const BUFFER: usize = 64 << 10;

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
