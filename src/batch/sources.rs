//! From what the user named to a sequence of files.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::{Failure, FailureKind};

const RECORD_EXTENSIONS: [&str; 2] = ["sgf", "sgfs"];

#[derive(Clone, Debug)]
pub(crate) enum Input {
    /// A file, a directory, or `-` for standard input.
    Path(PathBuf),
    /// A file, or `-`, that lists paths, each ended by this byte.
    List(PathBuf, u8),
}

pub(super) enum Source {
    Stdin,
    /// `likely_small` if it was one of many, in a directory or a list.
    File {
        path: PathBuf,
        likely_small: bool,
    },
    /// Something in a directory that is not named like a record.
    Skipped,
    Failed(PathBuf, Failure),
}

type Visit<'v> = &'v mut dyn FnMut(Source) -> ControlFlow<()>;

pub(super) fn visit(inputs: &[Input], skipped: Option<&Path>, each: Visit<'_>) -> ControlFlow<()> {
    inputs.iter().try_for_each(|input| match input {
        Input::Path(path) if path == Path::new("-") => each(Source::Stdin),
        Input::Path(path) => visit_path(path.clone(), skipped, each),
        Input::List(list, separator) => {
            visit_list(list, *separator, skipped, each).unwrap_or_else(|error| {
                each(Source::Failed(list.clone(), Failure::unreadable(&error)))
            })
        }
    })
}

fn visit_list(
    list: &Path,
    separator: u8,
    skipped: Option<&Path>,
    each: Visit<'_>,
) -> io::Result<ControlFlow<()>> {
    let reader: Box<dyn BufRead> = match list == Path::new("-") {
        true => Box::new(io::stdin().lock()),
        false => Box::new(BufReader::new(File::open(list)?)),
    };
    for (index, line) in reader.split(separator).enumerate() {
        let line = line?;
        let line = line.strip_prefix(b"\xEF\xBB\xBF").filter(|_| index == 0).unwrap_or(&line);
        let line = line.strip_suffix(b"\r").filter(|_| separator == b'\n').unwrap_or(line);
        if !line.is_empty() && visit_path(path_from_bytes(line), skipped, each).is_break() {
            return Ok(ControlFlow::Break(()));
        }
    }
    Ok(ControlFlow::Continue(()))
}

pub(super) fn path_from_bytes(bytes: &[u8]) -> PathBuf {
    #[cfg(unix)]
    return <OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(bytes).into();
    #[cfg(not(unix))]
    return String::from_utf8_lossy(bytes).into_owned().into();
}

fn visit_path(path: PathBuf, skipped: Option<&Path>, each: Visit<'_>) -> ControlFlow<()> {
    match fs::metadata(&path) {
        Ok(metadata) if metadata.is_dir() => visit_directory(&path, skipped, each),
        Ok(metadata) => each(Source::File { path, likely_small: is_small(&metadata) }),
        Err(_) => each(Source::File { path, likely_small: false }),
    }
}

/// Whether one worker should read the whole file, rather than share its games with the others.
pub(super) fn is_small(metadata: &fs::Metadata) -> bool {
    metadata.is_file() && metadata.len() <= 32 << 10
}

fn visit_directory(directory: &Path, skipped: Option<&Path>, each: Visit<'_>) -> ControlFlow<()> {
    // Siblings share their prefix, so whole paths sort as names do, and are cheaper to get.
    let walk = WalkDir::new(directory)
        .follow_links(true)
        .sort_by(|a, b| a.path().as_os_str().cmp(b.path().as_os_str()));
    let is_output = |entry: &walkdir::DirEntry| {
        let real = |path: &Path| fs::canonicalize(path).ok();
        entry.depth() > 0
            && entry.file_type().is_dir()
            && skipped.is_some_and(|skipped| real(skipped) == real(entry.path()))
    };
    for entry in walk.into_iter().filter_entry(|entry| !is_output(entry)) {
        each(match entry {
            Ok(entry) if entry.file_type().is_dir() => continue,
            Ok(entry) if !has_known_extension(entry.path()) => Source::Skipped,
            Ok(entry) if entry.file_type().is_file() => {
                Source::File { path: entry.into_path(), likely_small: true }
            }
            // Opening a pipe could wait for ever.
            Ok(entry) => Source::Failed(entry.into_path(), refusal("is not a regular file")),
            Err(error) => {
                let failure = match error.io_error() {
                    Some(cause) => Failure::unreadable(cause),
                    None => refusal("is a link to a directory that contains it"),
                };
                Source::Failed(error.path().unwrap_or(directory).to_owned(), failure)
            }
        })?;
    }
    ControlFlow::Continue(())
}

fn refusal(reason: &str) -> Failure {
    Failure { kind: FailureKind::Unreadable, message: format!("cannot be read: it {reason}") }
}

pub(super) fn has_known_extension(path: &Path) -> bool {
    let is_known = |extension: &OsStr| {
        RECORD_EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known))
    };
    path.extension().is_some_and(is_known)
}

/// The size of all the inputs, unless one of them can be read only once.
pub(crate) fn total_bytes(inputs: &[Input]) -> Option<u64> {
    if inputs.iter().any(|input| matches!(input, Input::List(list, _) if !list.is_file())) {
        return None;
    }
    let mut total = 0;
    let flow = visit(inputs, None, &mut |source| {
        match source {
            Source::Stdin => return ControlFlow::Break(()),
            Source::File { path, .. } => {
                total += fs::metadata(path).map_or(0, |metadata| metadata.len())
            }
            Source::Skipped | Source::Failed(..) => {}
        }
        ControlFlow::Continue(())
    });
    flow.is_continue().then_some(total)
}
