//! Tells by its first bytes what stands between an input and its text.

use encoding_rs::Encoding;
use infer::archive::{is_7z, is_bz2, is_gz, is_tar, is_xz, is_zip, is_zst};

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
        Some(match head {
            _ if is_gz(head) => Wrapping::Compressed(Compression::Gzip),
            _ if is_bz2(head) => Wrapping::Compressed(Compression::Bzip2),
            _ if is_xz(head) => Wrapping::Compressed(Compression::Xz),
            _ if is_zst(head) => Wrapping::Compressed(Compression::Zstd),
            _ if is_zip(head) || head.starts_with(b"PK\x07\x08") => Wrapping::Archive(Archive::Zip),
            _ if is_7z(head) => Wrapping::Archive(Archive::SevenZip),
            _ if is_tar(head) || is_old_tar(head) => Wrapping::Archive(Archive::Tar),
            _ => Wrapping::Wide(crate::text::wide_charset(head)?),
        })
    }
}

/// Whether a file is compressed or an archive, whatever its name.
pub(crate) fn is_packed_file(path: &std::path::Path) -> bool {
    use std::io::Read;
    let mut head = Vec::new();
    path.is_file()
        && std::fs::File::open(path).and_then(|file| file.take(512).read_to_end(&mut head)).is_ok()
        && matches!(Wrapping::of(&head), Some(Wrapping::Compressed(_) | Wrapping::Archive(_)))
}

/// The oldest tar has no signature: a name padded with NUL, and then a mode in octal.
fn is_old_tar(head: &[u8]) -> bool {
    head.len() >= 512 && matches!(head[99..108], [0, b'0'..=b'7' | b' ', .., b'0'..=b'7' | b' ', 0])
}
