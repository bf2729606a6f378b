//! From what the user named to a sequence of files.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use walkdir::WalkDir;

use super::{names, volumes};
use crate::Error;
use crate::collection::List;
use crate::text::paths::{real_path, with_slashes};

/// Members of one archive are fetched together, up to this many.
const MEMBERS_AT_ONCE: usize = 1 << 16;

#[derive(Clone, Debug)]
pub(crate) enum Input {
    /// A file, a directory, or `-` for standard input.
    Path(PathBuf),
    List(List),
    /// Files that something else than the user has named.
    Paths(Arc<[PathBuf]>),
    /// What a file of this name would hold.
    Bytes(PathBuf, Arc<[u8]>),
}

/// How far a reading has come.
#[derive(Debug, Default)]
pub struct Meter {
    pub(super) bytes: AtomicU64,
    pub(super) skipped: AtomicU64,
}

impl Meter {
    /// As they lie on the disk.
    pub fn bytes_read(&self) -> u64 {
        self.bytes.load(Ordering::Relaxed)
    }

    /// The files that were passed over because they are no records.
    pub fn files_skipped(&self) -> u64 {
        self.skipped.load(Ordering::Relaxed)
    }
}

pub(crate) enum Source {
    Stdin,
    Bytes(PathBuf, Arc<[u8]>),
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
    Failed(PathBuf, Error),
}

type Visit<'v> = &'v mut dyn FnMut(Source) -> ControlFlow<()>;

/// Real paths that a walk leaves out: those that the run writes, and others.
type Avoided<'a> = (&'a [PathBuf], &'a [PathBuf]);

pub(crate) fn visit(inputs: &[Input], avoided: Avoided<'_>, each: Visit<'_>) -> ControlFlow<()> {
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
        Input::Path(path) => visit_path(path.clone(), avoided, gather),
        Input::Paths(paths) => {
            paths.iter().try_for_each(|path| visit_path(path.clone(), avoided, gather))
        }
        Input::Bytes(name, bytes) => gather(Source::Bytes(name.clone(), Arc::clone(bytes))),
        Input::List(list) => {
            list.visit(|path| visit_path(path, avoided, gather)).unwrap_or_else(|error| {
                gather(Source::Failed(list.path.clone(), Error::unreadable(&error)))
            })
        }
    })?;
    held.map_or(ControlFlow::Continue(()), each)
}

fn is_among(outputs: &[PathBuf], path: &Path) -> bool {
    // The name spares nearly every file the search for its real path.
    let mut alike = outputs.iter().filter(|output| output.file_name() == path.file_name());
    alike.any(|output| real_path(path).is_ok_and(|real| real == *output))
}

fn visit_path(path: PathBuf, avoided: Avoided<'_>, each: Visit<'_>) -> ControlFlow<()> {
    let path = with_slashes(path);
    match fs::metadata(&path) {
        Ok(metadata) if metadata.is_dir() => visit_directory(&path, avoided, each),
        // Reading it would never end.
        Ok(_) if is_among(avoided.0, &path) => {
            each(Source::Failed(path, refusal("is also the output")))
        }
        Ok(_) if volumes::is_later_part(&path) => each(Source::Skipped),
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

fn visit_directory(directory: &Path, avoided: Avoided<'_>, each: Visit<'_>) -> ControlFlow<()> {
    // Siblings share their prefix, so whole paths sort as names do, and are cheaper to get.
    let walk = WalkDir::new(directory)
        .follow_links(true)
        .sort_by(|a, b| a.path().as_os_str().cmp(b.path().as_os_str()));
    let is_left_out = |entry: &walkdir::DirEntry| {
        let is_linked_output = || {
            entry.path_is_symlink()
                && real_path(entry.path()).is_ok_and(|real| avoided.0.contains(&real))
        };
        entry.depth() > 0
            && (names::is_repository(entry.file_name())
                || is_among(avoided.0, entry.path())
                || is_among(avoided.1, entry.path())
                || is_linked_output())
    };
    for entry in walk.into_iter().filter_entry(|entry| !is_left_out(entry)) {
        each(match entry {
            Ok(entry) if entry.file_type().is_dir() => continue,
            Ok(entry) if !names::is_known(entry.path()) => Source::Skipped,
            Ok(entry) if volumes::is_later_part(entry.path()) => continue,
            Ok(entry) if entry.file_type().is_file() => {
                let likely_small = !names::is_packed(entry.path());
                Source::File { path: with_slashes(entry.into_path()), likely_small, is_found: true }
            }
            // Opening a pipe could wait for ever.
            Ok(entry) => {
                Source::Failed(with_slashes(entry.into_path()), refusal("is not a regular file"))
            }
            Err(error) => {
                let failure = match error.io_error() {
                    Some(cause) => Error::unreadable(cause),
                    None => refusal("is a link to a directory that contains it"),
                };
                Source::Failed(with_slashes(error.path().unwrap_or(directory).into()), failure)
            }
        })?;
    }
    ControlFlow::Continue(())
}

fn refusal(reason: &str) -> Error {
    Error::Unreadable(format!("it {reason}"))
}

/// The size of all the inputs, unless one of them can be read only once.
pub(crate) fn total_bytes(inputs: &[Input]) -> Option<u64> {
    if inputs.iter().any(|input| matches!(input, Input::List(list) if !list.path.is_file())) {
        return None;
    }
    let mut total = 0;
    let flow = visit(inputs, (&[], &[]), &mut |source| {
        match source {
            Source::Stdin | Source::Bytes(..) | Source::Members(..) => {
                return ControlFlow::Break(());
            }
            Source::File { path, .. } => {
                total += volumes::parts(&path)
                    .flat_map(fs::metadata)
                    .map(|about| about.len())
                    .sum::<u64>()
            }
            Source::Skipped | Source::Failed(..) => {}
        }
        ControlFlow::Continue(())
    });
    flow.is_continue().then_some(total)
}

/// A number for a file or a member of an archive, which is the same by whatever path it is reached.
pub(crate) fn identity(path: &Path) -> u64 {
    FileIdentities::default().of(path)
}

/// Works out what tells files apart, for many files, most of which lie beside the one before.
#[derive(Default)]
pub struct FileIdentities {
    last_file: Option<(PathBuf, u64)>,
    /// With its real path.
    last_folder: Option<(PathBuf, PathBuf)>,
}

impl FileIdentities {
    pub(crate) fn of(&mut self, path: &Path) -> u64 {
        if let Some(last) =
            self.last_file.as_ref().filter(|last| last.0.as_os_str() == path.as_os_str())
        {
            return last.1;
        }
        let real = self.in_last_folder(path).or_else(|| {
            let (real, above) =
                path.ancestors().find_map(|above| Some((real_path(above).ok()?, above)))?;
            Some(real.join(path.strip_prefix(above).ok()?))
        });
        let mut hasher = DefaultHasher::new();
        real.as_deref().unwrap_or(path).hash(&mut hasher);
        self.last_file.insert((path.to_owned(), hasher.finish())).1
    }

    fn in_last_folder(&mut self, path: &Path) -> Option<PathBuf> {
        let folder =
            path.parent().filter(|_| path.symlink_metadata().is_ok_and(|about| about.is_file()))?;
        if self.last_folder.as_ref().is_none_or(|last| last.0.as_os_str() != folder.as_os_str()) {
            self.last_folder = Some((folder.to_owned(), real_path(folder).ok()?));
        }
        Some(self.last_folder.as_ref()?.1.join(path.file_name()?))
    }
}
