//! A file that lists paths.

use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Seek, Write};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// No system has longer paths. The empty lines before a path count towards it.
const LONGEST_PATH: usize = 100_000;
/// Of a list that comes from a pipe and must be kept. A list that is read once has no limit.
const MOST_KEPT: u64 = 2_000_000_000;

#[derive(Clone, Debug)]
pub(crate) struct List {
    /// `-` is standard input.
    pub path: PathBuf,
    /// Whether the paths end with NUL, and not with their lines.
    pub is_null_ended: bool,
    /// What a pipe held, where it must be read twice.
    copy: Option<Arc<File>>,
}

impl List {
    pub fn new(path: PathBuf, is_null_ended: bool) -> List {
        List { path, is_null_ended, copy: None }
    }

    fn open(&self) -> io::Result<Box<dyn Read + '_>> {
        Ok(match self.copy.as_deref() {
            Some(mut copy) => Box::new(copy.rewind().map(|()| copy)?),
            None if self.path == Path::new("-") => Box::new(io::stdin().lock()),
            None => Box::new(File::open(&self.path)?),
        })
    }

    pub fn is_lasting(&self) -> bool {
        self.copy.is_some() || self.path.is_file()
    }

    /// Lets a list from a pipe be read more than once.
    pub fn keep(&mut self) -> io::Result<()> {
        if self.path == Path::new("-") || self.path.metadata().is_ok_and(|about| !about.is_file()) {
            let (mut copy, mut length) = (BufWriter::new(tempfile::tempfile()?), 0);
            let mut written = Ok(());
            let _ = self.visit(|path| {
                let bytes = path.as_os_str().as_encoded_bytes();
                length += bytes.len() as u64 + 1;
                written = match length > MOST_KEPT {
                    true => Err(io::Error::other(format!(
                        "it is larger than the limit of {} MB",
                        MOST_KEPT / 1_000_000
                    ))),
                    false => copy.write_all(bytes).and_then(|()| copy.write_all(b"\0")),
                };
                if written.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            })?;
            written?;
            (self.copy, self.is_null_ended) = (Some(copy.into_inner()?.into()), true);
        }
        Ok(())
    }

    pub(super) fn visit(
        &self,
        mut each: impl FnMut(PathBuf) -> ControlFlow<()>,
    ) -> io::Result<ControlFlow<()>> {
        // PowerShell saves a listing as UTF-16, with a byte order mark.
        let mut reader = BufReader::new(crate::text::in_utf8(self.open()?, None));
        let ends: &[u8] = if self.is_null_ended { b"\0" } else { b"\r\n" };
        let (mut line, mut since_path) = (Vec::new(), 0);
        loop {
            let unread = reader.fill_buf()?;
            let (end, is_last) =
                (unread.iter().position(|byte| ends.contains(byte)), unread.is_empty());
            let length = end.unwrap_or(unread.len());
            line.extend_from_slice(&unread[..length]);
            reader.consume(length + usize::from(end.is_some()));
            since_path += length + usize::from(end.is_some());
            if since_path > LONGEST_PATH {
                let reason = format!("no path ends within the limit of {LONGEST_PATH} bytes");
                return Err(io::Error::other(reason));
            }
            if end.is_some() || is_last {
                if let Some(path) = self.path_in(&line) {
                    since_path = 0;
                    if each(path).is_break() {
                        return Ok(ControlFlow::Break(()));
                    }
                }
                line.clear();
            }
            if is_last {
                return Ok(ControlFlow::Continue(()));
            }
        }
    }

    /// Spaces and quotes around a line are part of the name only if a file has that name.
    fn path_in(&self, line: &[u8]) -> Option<PathBuf> {
        let bare = if self.is_null_ended { line } else { line.trim_ascii() };
        let unquoted = bare.strip_prefix(b"\"").and_then(|rest| rest.strip_suffix(b"\""));
        let bare = unquoted.filter(|_| !self.is_null_ended).unwrap_or(bare);
        // Windows finds a file whatever spaces follow its name.
        let is_literal =
            !cfg!(windows) && bare.len() < line.len() && path_from_bytes(line).exists();
        let path =
            (!bare.is_empty()).then(|| path_from_bytes(if is_literal { line } else { bare }))?;
        // The list may have been made on Windows.
        let slashed = path.to_str().filter(|text| text.contains('\\') && !path.exists());
        let slashed = slashed.map(|text| PathBuf::from(text.replace('\\', "/")));
        let is_there = |other: &PathBuf| other.exists() || other.ancestors().any(Path::is_file);
        Some(slashed.filter(is_there).unwrap_or(path))
    }
}

pub(crate) fn path_from_bytes(bytes: &[u8]) -> PathBuf {
    #[cfg(unix)]
    return <std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(bytes).into();
    #[cfg(not(unix))]
    return String::from_utf8_lossy(bytes).into_owned().into();
}
