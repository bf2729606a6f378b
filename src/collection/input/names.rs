//! What the name of a file says about its content.

use std::ffi::OsStr;
use std::path::Path;

const RECORDS: [&str; 9] = ["sgf", "sgfs", "gib", "ngf", "ugf", "ugi", "json", "jsonl", "ndjson"];
const ARCHIVES: [&str; 8] = ["zip", "7z", "tar", "tgz", "tbz", "tbz2", "txz", "tzst"];
const COMPRESSED: [&str; 4] = ["gz", "bz2", "xz", "zst"];
/// These may well hold games, so they are named rather than passed over.
const FOREIGN_ARCHIVES: [&str; 12] =
    ["rar", "lzh", "lha", "arj", "cab", "ace", "sit", "lz", "lz4", "lzma", "z", "ugz"];

fn ends_in(path: &Path, extensions: &[&str]) -> bool {
    path.extension()
        .is_some_and(|found| extensions.iter().any(|known| found.eq_ignore_ascii_case(known)))
}

/// The name without the extension of its compression.
pub(crate) fn uncompressed(path: &Path) -> &Path {
    path.file_stem().filter(|_| ends_in(path, &COMPRESSED)).map_or(path, Path::new)
}

pub(crate) fn extension(path: &Path) -> std::borrow::Cow<'_, str> {
    uncompressed(path).extension().unwrap_or_default().to_string_lossy()
}

pub(crate) fn is_packed(path: &Path) -> bool {
    ends_in(path, &ARCHIVES) || ends_in(path, &COMPRESSED) || volume_number(path).is_some()
}

/// Of any kind, whether it is read or not.
pub(crate) fn is_archive(path: &Path) -> bool {
    ends_in(uncompressed(path), &ARCHIVES)
        || is_foreign_archive(path)
        || volume_number(path).is_some()
}

/// Of `games.7z.001`, 1.
pub(super) fn volume_number(path: &Path) -> Option<u32> {
    let digits = path.extension()?.to_str().filter(|digits| digits.len() >= 3)?;
    let whole = Path::new(path.file_stem()?);
    digits.parse().ok().filter(|_| ends_in(whole, &ARCHIVES) || ends_in(whole, &COMPRESSED))
}

/// A zip that does not start as one is the last part of a split zip, or has lost its start.
pub(super) fn is_zip(path: &Path) -> bool {
    ends_in(path, &["zip"])
}

/// An archive of a kind that is not read.
pub(super) fn is_foreign_archive(path: &Path) -> bool {
    ends_in(path, &FOREIGN_ARCHIVES)
}

/// Starts the name of a folder in which a run's files wait until all are whole.
pub(crate) const STAGE_PREFIX: &str = ".sgfkit-";

/// The folder of a version control system or of a run, whose copies are no part of a collection.
pub(super) fn is_repository(name: &OsStr) -> bool {
    [".git", ".hg", ".svn", ".jj"].iter().any(|folder| name == *folder)
        || name.as_encoded_bytes().starts_with(STAGE_PREFIX.as_bytes())
}

pub(crate) fn is_record(path: &Path) -> bool {
    ends_in(path, &RECORDS)
}

/// Whether a file met in a directory or an archive is worth opening.
pub(super) fn is_known(path: &Path) -> bool {
    let inner = uncompressed(path);
    is_record(inner)
        || ends_in(inner, &ARCHIVES)
        || volume_number(path).is_some()
        || is_foreign_archive(path)
        || (inner.extension().is_none() && is_packed(path))
}
