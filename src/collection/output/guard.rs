//! Knows the files that a run reads, so that none is replaced by mistake or behind another's back.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::fs::{self, File, TryLockError};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::io;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use same_file::Handle;

use super::transaction::WriteCause;
use crate::collection::Input;
use crate::collection::input::sources::{self, Source};
use crate::text::paths::real_path;

/// A run with more paths than this locks each file only while it replaces it.
const MOST_LOCKS: usize = 64;

/// Paths are kept as hashes, as there may be millions.
fn hash(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one(value)
}

/// Tells one state of a file from another.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Stamp(u64);

impl Stamp {
    pub fn of(path: &Path) -> io::Result<Stamp> {
        let about = fs::metadata(path)?;
        #[cfg(unix)]
        let identity = {
            use std::os::unix::fs::MetadataExt;
            // Replacing one name of a file changes this time for its other names.
            (about.ino(), (about.nlink() == 1).then(|| (about.ctime(), about.ctime_nsec())))
        };
        #[cfg(not(unix))]
        let identity = about.created().ok();
        Ok(Stamp(hash((about.len(), about.modified().ok(), identity))))
    }
}

fn each_file(inputs: &[Input], mut each: impl FnMut(&Path)) {
    for input in inputs {
        if let Input::List(list) = input {
            each(&list.path);
        }
    }
    let _ = sources::visit(inputs, (&[], &[]), &mut |source| {
        if let Source::File { path, .. } | Source::Members(path, _) | Source::Failed(path, _) =
            source
        {
            each(&path);
        }
        ControlFlow::Continue(())
    });
}

/// The files that are or hold an input, none of which an output may replace.
#[derive(Default)]
pub(crate) struct Protected {
    files: HashSet<u64>,
    /// Standard input, which has no path.
    redirected: Option<Handle>,
}

impl Protected {
    /// An output folder inside an input is not read, but it may hold originals, so they count.
    pub fn of(inputs: &[Input]) -> Protected {
        let mut files = HashSet::new();
        each_file(inputs, |path| files.extend(real_path(path).map(hash)));
        Protected { files, redirected: Handle::stdin().ok() }
    }

    pub fn has(&self, path: &Path) -> bool {
        let Ok(real) = real_path(path) else { return false };
        self.files.contains(&hash(&real))
            || (self.redirected.is_some()
                && real.is_file()
                && Handle::from_path(real).ok() == self.redirected)
    }
}

/// The state of each input before any was read.
#[derive(Default)]
pub(super) struct Stamps(HashMap<u64, Stamp>);

impl Stamps {
    pub fn of(inputs: &[Input]) -> Stamps {
        let mut stamps = HashMap::new();
        each_file(inputs, |path| stamps.extend(Stamp::of(path).map(|stamp| (hash(path), stamp))));
        Stamps(stamps)
    }

    pub fn get(&self, path: &Path) -> Option<Stamp> {
        self.0.get(&hash(path)).copied()
    }
}

/// Keeps other runs of sgfkit off the files and folders that this one changes in place.
///
/// A lock on Windows would stop our own reading, and some file systems have none. There the stamps
/// alone keep one run from undoing another.
#[derive(Default)]
pub(super) struct Locks(Vec<(PathBuf, File)>);

impl Locks {
    /// `is_shared` is for shards, which change different files. `waits` is told of each wait.
    pub fn take(roots: &[PathBuf], is_shared: bool, waits: impl Fn(&Path)) -> Locks {
        // Runs that lock in the same order cannot wait for each other.
        let roots: BTreeSet<_> = roots.iter().flat_map(real_path).collect();
        if !cfg!(unix) || roots.len() > MOST_LOCKS {
            return Locks::default();
        }
        let lock = |root: &Path| -> io::Result<File> {
            loop {
                let file = File::open(root)?;
                let tried = if is_shared { file.try_lock_shared() } else { file.try_lock() };
                if let Err(TryLockError::WouldBlock) = tried {
                    waits(root);
                    if is_shared { file.lock_shared() } else { file.lock() }?;
                }
                // The run before may have put a new file under the name.
                if Handle::from_file(file.try_clone()?)? == Handle::from_path(root)? {
                    return Ok(file);
                }
            }
        };
        let lockable = roots.into_iter().filter(|root| root.is_file() || root.is_dir());
        Locks(lockable.filter_map(|root| lock(&root).ok().map(|file| (root, file))).collect())
    }

    /// Makes sure that a file is as it was read, and stays so until the answer is dropped.
    pub fn hold_unchanged(&self, path: &Path, read: Stamp) -> Result<Option<File>, WriteCause> {
        let is_free = cfg!(unix) && self.0.iter().all(|held| held.0 != path);
        let file = is_free.then(|| File::open(path).ok()).flatten();
        let is_busy =
            matches!(file.as_ref().map(File::try_lock), Some(Err(TryLockError::WouldBlock)));
        if is_busy || Stamp::of(path).ok() != Some(read) {
            Err(WriteCause::Changed)
        } else {
            Ok(file)
        }
    }
}
