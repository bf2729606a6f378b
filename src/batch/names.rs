//! What the name of a file says about its content.

use std::path::Path;

const RECORDS: [&str; 9] = ["sgf", "sgfs", "gib", "ngf", "ugf", "ugi", "json", "jsonl", "ndjson"];
const ARCHIVES: [&str; 8] = ["zip", "7z", "tar", "tgz", "tbz", "tbz2", "txz", "tzst"];
const COMPRESSED: [&str; 4] = ["gz", "bz2", "xz", "zst"];

fn ends_in(path: &Path, extensions: &[&str]) -> bool {
    path.extension()
        .is_some_and(|found| extensions.iter().any(|known| found.eq_ignore_ascii_case(known)))
}

/// The name without the extension of its compression.
fn uncompressed(path: &Path) -> &Path {
    path.file_stem().filter(|_| ends_in(path, &COMPRESSED)).map_or(path, Path::new)
}

pub(super) fn extension(path: &Path) -> std::borrow::Cow<'_, str> {
    uncompressed(path).extension().unwrap_or_default().to_string_lossy()
}

pub(crate) fn is_packed(path: &Path) -> bool {
    ends_in(path, &ARCHIVES) || ends_in(path, &COMPRESSED)
}

pub(super) fn is_record(path: &Path) -> bool {
    ends_in(path, &RECORDS)
}

/// Whether a file met in a directory or an archive is worth opening.
pub(super) fn is_known(path: &Path) -> bool {
    let inner = uncompressed(path);
    is_record(inner)
        || ends_in(inner, &ARCHIVES)
        || (inner.extension().is_none() && is_packed(path))
}
