//! From what the user named to a sequence of files.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::{Failure, FailureKind, names};

/// Members of one archive are fetched together, up to this many.
const MEMBERS_AT_ONCE: usize = 1 << 16;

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
        /// Met in a directory, rather than named.
        is_found: bool,
    },
    /// An archive, and paths that lead through it.
    Members(PathBuf, Vec<PathBuf>),
    /// Something in a directory that is not named like a record.
    Skipped,
    Failed(PathBuf, Failure),
}

type Visit<'v> = &'v mut dyn FnMut(Source) -> ControlFlow<()>;

pub(super) fn visit(inputs: &[Input], skipped: Option<&Path>, each: Visit<'_>) -> ControlFlow<()> {
    let mut held = None;
    let gather: Visit<'_> = &mut |source| match (&mut held, source) {
        (Some(Source::Members(archive, members)), Source::Members(same, more))
            if *archive == same && members.len() < MEMBERS_AT_ONCE =>
        {
            members.extend(more);
            ControlFlow::Continue(())
        }
        (_, source) => {
            held.take().map_or(ControlFlow::Continue(()), &mut *each)?;
            if let Source::Members(..) = source {
                held = Some(source);
                return ControlFlow::Continue(());
            }
            each(source)
        }
    };
    inputs.iter().try_for_each(|input| match input {
        Input::Path(path) if path == Path::new("-") => gather(Source::Stdin),
        Input::Path(path) => visit_path(path.clone(), skipped, gather),
        Input::List(list, separator) => visit_list(list, *separator, skipped, gather)
            .unwrap_or_else(|error| {
                gather(Source::Failed(list.clone(), Failure::unreadable(&error)))
            }),
    })?;
    held.map_or(ControlFlow::Continue(()), each)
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
    return <std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(bytes).into();
    #[cfg(not(unix))]
    return String::from_utf8_lossy(bytes).into_owned().into();
}

fn visit_path(path: PathBuf, skipped: Option<&Path>, each: Visit<'_>) -> ControlFlow<()> {
    match fs::metadata(&path) {
        Ok(metadata) if metadata.is_dir() => visit_directory(&path, skipped, each),
        Ok(metadata) => {
            let likely_small = is_small(&metadata) && !names::is_packed(&path);
            each(Source::File { path, likely_small, is_found: false })
        }
        Err(_) => match path.ancestors().find(|above| above.is_file()) {
            Some(archive) => each(Source::Members(archive.to_owned(), vec![path])),
            None => each(Source::File { path, likely_small: false, is_found: false }),
        },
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
            Ok(entry) if !names::is_known(entry.path()) => Source::Skipped,
            Ok(entry) if entry.file_type().is_file() => {
                let likely_small = !names::is_packed(entry.path());
                Source::File { path: entry.into_path(), likely_small, is_found: true }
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

/// The size of all the inputs, unless one of them can be read only once.
pub(crate) fn total_bytes(inputs: &[Input]) -> Option<u64> {
    if inputs.iter().any(|input| matches!(input, Input::List(list, _) if !list.is_file())) {
        return None;
    }
    let mut total = 0;
    let flow = visit(inputs, None, &mut |source| {
        match source {
            Source::Stdin | Source::Members(..) => return ControlFlow::Break(()),
            Source::File { path, .. } => {
                total += fs::metadata(path).map_or(0, |metadata| metadata.len())
            }
            Source::Skipped | Source::Failed(..) => {}
        }
        ControlFlow::Continue(())
    });
    flow.is_continue().then_some(total)
}
