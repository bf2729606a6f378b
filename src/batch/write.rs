//! Writes files so that a full disk or a kill leaves the old one whole.

use std::fs;
use std::io::{self, BufWriter, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use same_file::Handle;
use tempfile::NamedTempFile;

/// The temporary name of the file being written. Only one is written at a time.
static UNFINISHED: Mutex<Option<PathBuf>> = Mutex::new(None);

/// For a program that is about to end without unwinding. No file can be begun after it.
pub(crate) fn discard_unfinished_files() {
    if let Ok(unfinished) = UNFINISHED.lock() {
        let _ = unfinished.as_ref().map(fs::remove_file);
        std::mem::forget(unfinished);
    }
}

/// `-`, `/dev/stdout`, or any other name of what standard output already is.
pub(crate) fn is_standard_output(path: &Path) -> bool {
    // Opening a pipe to compare it could wait for ever.
    let is_same_file = || {
        path.is_file()
            && Handle::from_path(path).ok().zip(Handle::stdout().ok()).is_some_and(|(a, b)| a == b)
    };
    ["-", "/dev/stdout", "/dev/fd/1", "/proc/self/fd/1"].iter().any(|name| path == Path::new(name))
        || is_same_file()
}

/// The file that standard output is redirected to, where the system tells.
pub(crate) fn standard_output_file() -> Option<PathBuf> {
    fs::canonicalize("/dev/stdout").ok().filter(|real| real.is_file())
}

/// Where bytes go that have been given a path.
pub(super) enum Outlet {
    File(AtomicFile),
    /// A device, a pipe or an open descriptor, which is written to and never replaced.
    Stream(BufWriter<Box<dyn Write + Send>>),
}

impl Outlet {
    pub fn create(path: &Path, replace: bool) -> io::Result<Outlet> {
        let is_descriptor =
            ["/dev/fd", "/proc/self/fd"].iter().any(|folder| path.starts_with(folder));
        let stream: Box<dyn Write + Send> = match fs::metadata(path) {
            _ if path == Path::new("/dev/stderr") => Box::new(io::stderr()),
            Ok(about) if is_descriptor || !(about.is_file() || about.is_dir()) => {
                Box::new(fs::File::options().append(true).open(path)?)
            }
            _ => return AtomicFile::create(path, replace).map(Outlet::File),
        };
        Ok(Outlet::Stream(BufWriter::new(stream)))
    }

    pub fn finish(self) -> io::Result<()> {
        match self {
            Outlet::File(file) => file.finish(),
            Outlet::Stream(mut stream) => stream.flush(),
        }
    }
}

impl Write for Outlet {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self {
            Outlet::File(file) => file.temporary.write(bytes),
            Outlet::Stream(stream) => stream.write(bytes),
        }
    }

    /// Only [`Outlet::finish`] completes anything.
    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Seek for Outlet {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        match self {
            Outlet::File(file) => file.temporary.seek(to),
            Outlet::Stream(_) => Err(io::Error::other("a zip can be written only to a file")),
        }
    }
}

/// A file that takes its name only once it is complete. Dropping it leaves no trace.
pub(crate) struct AtomicFile {
    temporary: BufWriter<NamedTempFile>,
    target: PathBuf,
    replace: bool,
}

impl AtomicFile {
    /// Unless `replace` is set, an existing file is an error, now and when finishing.
    pub fn create(path: &Path, replace: bool) -> io::Result<AtomicFile> {
        if !replace && path.symlink_metadata().is_ok() {
            return Err(io::Error::new(io::ErrorKind::AlreadyExists, "it exists"));
        }
        // A link stays a link: it is the file behind it that changes.
        let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let folder = target
            .parent()
            .filter(|folder| !folder.as_os_str().is_empty())
            .unwrap_or(Path::new("."));
        let mut unfinished = UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner);
        // Opened the plain way, a new file gets the user's usual permissions.
        let temporary = tempfile::Builder::new()
            .prefix(".sgfkit-")
            .make_in(folder, |path| fs::File::create_new(path))?;
        *unfinished = Some(temporary.path().to_owned());
        drop(unfinished);
        if let Ok(old) = fs::metadata(&target) {
            if !old.is_file() {
                return Err(io::Error::other("it is not a regular file"));
            }
            #[cfg(unix)]
            {
                use std::os::unix::fs::{MetadataExt, fchown};
                // Only root may give a file away; for anyone else the new owner has to do.
                let _ = fchown(temporary.as_file(), Some(old.uid()), Some(old.gid()));
            }
            temporary.as_file().set_permissions(old.permissions())?;
        }
        Ok(AtomicFile { temporary: BufWriter::new(temporary), target, replace })
    }

    fn finish(self) -> io::Result<()> {
        let temporary = self.temporary.into_inner().map_err(io::IntoInnerError::into_error)?;
        if self.replace && self.target.exists() {
            // The old content is about to go, so the new must be on the disk first.
            temporary.as_file().sync_all()?;
        }
        let named = if self.replace {
            temporary.persist(&self.target)
        } else {
            temporary.persist_noclobber(&self.target)
        };
        named.map(drop).map_err(|failed| failed.error)
    }
}
