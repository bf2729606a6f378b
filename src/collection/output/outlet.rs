//! Where bytes go that have been given a path: a file of the transaction, or a stream.

use std::fs;
use std::io::{self, BufWriter, Seek, SeekFrom, Write};
use std::path::{Component, Path, PathBuf, Prefix};

use same_file::Handle;

use super::transaction::{Replaces, Staged, Transaction, WriteCause};
use crate::text::paths::real_path;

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
    let path = filepath::FilePath::path(Handle::stdout().ok()?.as_file()).ok()?;
    real_path(path).ok().filter(|real| real.is_file())
}

/// Whether it is a device or a pipe, such as `/dev/null`, or `NUL` on Windows.
pub(crate) fn is_device(path: &Path) -> bool {
    let is_windows_device = std::path::absolute(path).is_ok_and(|whole| {
        matches!(whole.components().next(), Some(Component::Prefix(start)) if matches!(start.kind(), Prefix::DeviceNS(_)))
    });
    is_windows_device || fs::metadata(path).is_ok_and(|about| !about.is_file() && !about.is_dir())
}

pub(super) enum Outlet {
    File(Staged),
    /// A device, a pipe or an open descriptor, which is written to and never replaced.
    Stream(BufWriter<Box<dyn Write + Send>>),
}

impl Outlet {
    pub fn create(
        path: &Path,
        replaces: Replaces,
        transaction: &mut Transaction,
    ) -> Result<Outlet, WriteCause> {
        let is_descriptor =
            ["/dev/fd", "/proc/self/fd"].iter().any(|folder| path.starts_with(folder));
        let stream: Box<dyn Write + Send> = match path {
            _ if path == Path::new("/dev/stderr") => Box::new(io::stderr()),
            _ if is_descriptor || is_device(path) => {
                Box::new(fs::File::options().write(true).append(is_descriptor).open(path)?)
            }
            _ => {
                // A folder that is missing from a typed name is more likely a slip than a wish.
                let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
                folder.map(fs::metadata).transpose()?;
                return transaction.create(path, replaces).map(Outlet::File);
            }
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
            Outlet::File(staged) => staged.file.write(bytes),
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
            Outlet::File(staged) => staged.file.seek(to),
            Outlet::Stream(_) => Err(io::Error::other("a zip can be written only to a file")),
        }
    }
}
