//! The one way in which files are written: all of a run's files appear together, or none does.
//!
//! Each file is first written into a stage, a hidden folder beside its final place. The commit only
//! renames, and takes every rename back if one of them fails.

#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, BufWriter};
use std::path::{Component, Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use tempfile::{TempDir, TempPath};

use super::guard::{Locks, Stamp};
use crate::collection::input::names::STAGE_PREFIX;
use crate::text::limit::describe_io;
use crate::text::paths::real_path;
use crate::text::safe::path_name;

/// Every stage that was made. Whoever changes a stage holds this, so that a signal waits for it.
static STAGES: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

fn stages() -> MutexGuard<'static, Vec<PathBuf>> {
    STAGES.lock().unwrap_or_else(PoisonError::into_inner)
}

/// For a program that is about to end without unwinding. No file can be begun after it.
pub fn discard_unfinished_files() {
    let stages = stages();
    stages.iter().for_each(|stage| drop(fs::remove_dir_all(stage)));
    std::mem::forget(stages);
}

/// What a new file may take the place of.
#[derive(Clone, Copy)]
pub(super) enum Replaces {
    Nothing,
    Anything,
    /// The file as it was read.
    Only(Stamp),
}

/// Why a file cannot be written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages say it")]
pub enum WriteCause {
    #[error("it exists")]
    Exists,
    #[error("it is one of the inputs, or lies among them")]
    IsInput,
    #[error("it is read-only")]
    ReadOnly,
    #[error("another program has it open, or it is protected")]
    InUse,
    #[error("it is not a regular file")]
    NotRegular,
    #[error("only a plain SGF file can be changed in place")]
    NotPlain,
    #[error("a part of it could not be carried over, so it is left as it was")]
    PartMissing,
    #[error("two outputs have this name")]
    Twice,
    #[error("{} maps to it, and so did an earlier input", path_name(.0))]
    Clash(PathBuf),
    #[error("another program has changed it since it was read")]
    Changed,
    #[error("it is not replaced by a run that could not do all its work")]
    Incomplete,
    #[error("it could not be put back after a failure; the old file is {}", path_name(.0))]
    NotRestored(PathBuf),
    #[error("only zip and tar archives are written")]
    OtherArchive,
    #[error("this output is one file, and no archive")]
    NoArchive,
    #[error("it would be {}, which its name does not say", .0.to_uppercase())]
    OtherForm(&'static str),
    #[error("a picture holds one game")]
    OnePicture,
    #[error("a temporary file failed: {}", describe_io(.0))]
    Temporary(io::Error),
    #[error("{}", describe_io(.0))]
    Io(#[from] io::Error),
}

/// A file that cannot be written.
#[derive(Debug, thiserror::Error)]
#[error("cannot be written: {cause}")]
pub struct WriteError {
    /// The file.
    pub path: PathBuf,
    /// Why not.
    pub cause: WriteCause,
}

impl From<io::Error> for WriteError {
    fn from(error: io::Error) -> WriteError {
        WriteError { path: std::env::temp_dir(), cause: WriteCause::Temporary(error) }
    }
}

impl WriteError {
    pub(super) fn at<C: Into<WriteCause>>(path: &Path) -> impl FnOnce(C) -> WriteError {
        move |cause| WriteError { path: path.to_owned(), cause: cause.into() }
    }
}

/// A file that is being written. Dropping it takes it out of its transaction.
pub(super) struct Staged {
    pub file: BufWriter<File>,
    path: TempPath,
    is_replacement: bool,
}

impl Staged {
    pub fn finish(self) -> io::Result<()> {
        step()?;
        let file = self.file.into_inner().map_err(io::IntoInnerError::into_error)?;
        if self.is_replacement {
            // The old content is about to go, so the new must be on the disk first.
            file.sync_all()?;
        }
        self.path.keep().map(drop).map_err(|failed| failed.error)
    }
}

/// Dropping it leaves the disk as it was.
#[derive(Default)]
pub(super) struct Transaction {
    /// By the real path of the folder that each lies in.
    stages: BTreeMap<PathBuf, TempDir>,
    /// The files that are in the way of new ones, with the stamp that each must still have.
    replaced: BTreeMap<PathBuf, Option<Stamp>>,
    removed: Vec<PathBuf>,
    pub locks: Locks,
}

/// The renames that take a commit back: from, and to.
type Undo = Vec<(PathBuf, PathBuf)>;

impl Transaction {
    /// Begins a file. Folders that it needs appear with it.
    pub fn create(&mut self, path: &Path, replaces: Replaces) -> Result<Staged, WriteCause> {
        let (folder, rest) = split_at_folder(path)?;
        let target = folder.join(&rest);
        let old = target.symlink_metadata().ok();
        match (&old, replaces) {
            (Some(_), Replaces::Nothing) => return Err(WriteCause::Exists),
            (None, Replaces::Only(_)) => return Err(WriteCause::Changed),
            (Some(old), _) => check_replaceable(old)?,
            _ => {}
        }
        let mut all_stages = stages();
        let staged = self.stage(&folder, &mut all_stages)?.join("new").join(&rest);
        step()?;
        staged.parent().map_or(Ok(()), fs::create_dir_all)?;
        let file = File::create_new(&staged).map_err(|error| match error.kind() {
            io::ErrorKind::AlreadyExists => WriteCause::Twice,
            _ => error.into(),
        })?;
        let path = TempPath::try_from_path(staged)?;
        if let Some(old) = &old {
            inherit(&file, old)?;
            let stamp = if let Replaces::Only(stamp) = replaces { Some(stamp) } else { None };
            self.replaced.insert(target, stamp);
        }
        Ok(Staged { file: BufWriter::new(file), path, is_replacement: old.is_some() })
    }

    /// Lets a file go, unless a new one takes its name.
    pub fn remove(&mut self, path: &Path) -> Result<(), WriteCause> {
        check_replaceable(&path.symlink_metadata()?)?;
        let folder = real_path(path.parent().unwrap_or(path))?;
        self.stage(&folder, &mut stages())?;
        self.removed.extend(path.file_name().map(|name| folder.join(name)));
        Ok(())
    }

    /// A file that the commit would replace or remove.
    pub fn first_displaced(&self) -> Option<&Path> {
        self.replaced.keys().chain(&self.removed).next().map(PathBuf::as_path)
    }

    fn stage(&mut self, folder: &Path, all_stages: &mut Vec<PathBuf>) -> io::Result<&Path> {
        if !self.stages.contains_key(folder) {
            step()?;
            let stage = tempfile::Builder::new().prefix(STAGE_PREFIX).tempdir_in(folder)?;
            all_stages.push(stage.path().to_owned());
            fs::create_dir(stage.path().join("new"))?;
            self.stages.insert(folder.to_owned(), stage);
        }
        Ok(self.stages[folder].path())
    }

    /// More files may be begun after it, under the same locks.
    pub fn commit(&mut self) -> Result<(), WriteError> {
        let (mut all_stages, mut undo) = (stages(), Undo::new());
        let done = self.put_in_place(&mut undo).map_err(|error| self.take_back(undo, error));
        all_stages.retain(|path| !self.is_in_stage(path));
        *self = Transaction { locks: std::mem::take(&mut self.locks), ..Transaction::default() };
        done
    }

    fn take_back(&mut self, undo: Undo, mut error: WriteError) -> WriteError {
        for (from, to) in undo.into_iter().rev() {
            if fs::rename(&from, &to).is_err() && !self.is_in_stage(&to) {
                self.stages.values_mut().for_each(|stage| stage.disable_cleanup(true));
                error = WriteError { path: to, cause: WriteCause::NotRestored(from) };
            }
        }
        error
    }

    fn is_in_stage(&self, path: &Path) -> bool {
        self.stages.values().any(|stage| path.starts_with(stage.path()))
    }

    fn put_in_place(&self, undo: &mut Undo) -> Result<(), WriteError> {
        for (folder, stage) in &self.stages {
            self.move_entries(&stage.path().join("new"), folder, undo)?;
        }
        for path in self.removed.iter().filter(|path| !self.replaced.contains_key(*path)) {
            let backup = self.backup_of(path, undo);
            step().and_then(|()| fs::rename(path, &backup)).map_err(WriteError::at(path))?;
            undo.push((backup, path.clone()));
        }
        Ok(())
    }

    fn move_entries(&self, from: &Path, to: &Path, undo: &mut Undo) -> Result<(), WriteError> {
        let entries = fs::read_dir(from).and_then(Iterator::collect::<io::Result<Vec<_>>>);
        for entry in entries.map_err(WriteError::at(to))? {
            let (staged, target) = (entry.path(), to.join(entry.file_name()));
            if !entry.file_type().map_err(WriteError::at(&target))?.is_dir() {
                self.move_file(staged, &target, undo).map_err(WriteError::at(&target))?;
                continue;
            }
            match step().and_then(|()| fs::rename(&staged, &target)) {
                Ok(()) => undo.push((target, staged)),
                // Another shard has made the folder in the meantime.
                Err(_) if target.is_dir() => self.move_entries(&staged, &target, undo)?,
                Err(error) => return Err(WriteError::at(&target)(error)),
            }
        }
        Ok(())
    }

    fn move_file(&self, staged: PathBuf, target: &Path, undo: &mut Undo) -> Result<(), WriteCause> {
        step()?;
        let Some(stamp) = self.replaced.get(target) else {
            let moved = TempPath::try_from_path(&staged)?.persist_noclobber(target);
            moved.map_err(|failed| match failed.error.kind() {
                io::ErrorKind::AlreadyExists => WriteCause::Exists,
                _ => failed.error.into(),
            })?;
            undo.push((target.to_owned(), staged));
            return Ok(());
        };
        let _lock = stamp.map(|stamp| self.locks.hold_unchanged(target, stamp)).transpose()?;
        // With a link, the name is never without a file. Not every file system has links, and Windows
        // could not remove the link to a file that another program holds.
        let backup = self.backup_of(target, undo);
        let is_linked = !cfg!(windows) && fs::hard_link(target, &backup).is_ok();
        if !is_linked {
            fs::rename(target, &backup).map_err(in_use)?;
        }
        let moved = step().and_then(|()| fs::rename(staged, target));
        undo.extend((moved.is_ok() || !is_linked).then(|| (backup, target.to_owned())));
        moved.map_err(in_use)
    }

    fn backup_of(&self, path: &Path, undo: &Undo) -> PathBuf {
        self.stages[path.parent().unwrap_or(path)].path().join(format!("old-{}", undo.len()))
    }
}

/// The real path of the nearest folder above `path` that exists, and the way from there.
fn split_at_folder(path: &Path) -> io::Result<(PathBuf, PathBuf)> {
    // A link stays a link: it is the file behind it that changes.
    let whole = real_path(path).or_else(|_| std::path::absolute(path))?;
    let above = whole.ancestors().skip(1).find(|above| above.exists()).unwrap_or(&whole);
    let rest = whole.strip_prefix(above).unwrap_or(&whole);
    if !rest.components().all(|part| matches!(part, Component::Normal(_))) {
        return Err(io::ErrorKind::NotFound.into());
    }
    Ok((real_path(above)?, rest.to_owned()))
}

/// Windows lets no file be replaced that a spreadsheet or an editor holds open.
fn in_use(error: io::Error) -> WriteCause {
    const REFUSALS: [Option<i32>; 2] = [Some(5), Some(32)];
    if cfg!(windows) && REFUSALS.contains(&error.raw_os_error()) {
        WriteCause::InUse
    } else {
        error.into()
    }
}

fn check_replaceable(old: &fs::Metadata) -> Result<(), WriteCause> {
    match old.is_file() {
        true if old.permissions().readonly() => Err(WriteCause::ReadOnly),
        true => Ok(()),
        false => Err(WriteCause::NotRegular),
    }
}

fn inherit(file: &File, old: &fs::Metadata) -> io::Result<()> {
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        // Only root may give a file away; for anyone else the new owner has to do.
        let _ = fchown(file, Some(old.uid()), Some(old.gid()));
    }
    file.set_permissions(old.permissions())
}

/// Stands before each call that changes the disk, so that a test can make that call fail.
#[cfg(not(test))]
fn step() -> io::Result<()> {
    Ok(())
}
#[cfg(test)]
use tests::step;
