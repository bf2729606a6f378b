//! Paths that mean the same on every system.

use std::borrow::Cow;
use std::path::PathBuf;

use unicode_normalization::UnicodeNormalization;

/// With `/` between its names, which Windows takes too. Its `\\?\` form alone does not.
pub(crate) fn with_slashes(path: PathBuf) -> PathBuf {
    let text = path.to_str().filter(|text| cfg!(windows) && !text.starts_with(r"\\?\"));
    text.map(|text| text.replace('\\', "/").into()).unwrap_or(path)
}

/// The path of an archive's member. With `Path::join`, Windows would take a name `C:` for a drive.
#[cfg(feature = "archives")]
pub(crate) fn inside(archive: &std::path::Path, member: &std::path::Path) -> PathBuf {
    let mut path = archive.as_os_str().to_owned();
    path.extend(["/".as_ref(), member.as_os_str()]);
    path.into()
}

/// The path without links. Some drives of Windows cannot tell that, and then it is only made absolute.
pub(crate) fn real_path(path: impl AsRef<std::path::Path>) -> std::io::Result<PathBuf> {
    let path = path.as_ref();
    path.canonicalize().or_else(|error| {
        if cfg!(windows) && path.exists() { std::path::absolute(path) } else { Err(error) }
    })
}

/// macOS may give `é` as two characters where other systems have one.
pub(crate) fn composed(name: &str) -> Cow<'_, str> {
    if name.is_ascii() { name.into() } else { name.nfc().collect() }
}
