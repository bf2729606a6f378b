//! A file that lists paths.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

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
    #[cfg_attr(not(feature = "cli"), allow(dead_code))]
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

    /// Lets a list from a pipe be read more than once.
    #[cfg_attr(not(feature = "cli"), allow(dead_code))]
    pub fn keep(&mut self) -> io::Result<()> {
        if self.path == Path::new("-") || self.path.metadata().is_ok_and(|about| !about.is_file()) {
            let mut copy = tempfile::tempfile()?;
            io::copy(&mut self.open()?, &mut copy)?;
            self.copy = Some(copy.into());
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
        let mut line = Vec::new();
        loop {
            let unread = reader.fill_buf()?;
            let (end, is_last) =
                (unread.iter().position(|byte| ends.contains(byte)), unread.is_empty());
            let length = end.unwrap_or(unread.len());
            line.extend_from_slice(&unread[..length]);
            reader.consume(length + usize::from(end.is_some()));
            if end.is_some() || is_last {
                if self.path_in(&line).is_some_and(|path| each(path).is_break()) {
                    return Ok(ControlFlow::Break(()));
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
        let is_literal = bare.len() < line.len() && path_from_bytes(line).exists();
        (!bare.is_empty()).then(|| path_from_bytes(if is_literal { line } else { bare }))
    }
}

pub(super) fn path_from_bytes(bytes: &[u8]) -> PathBuf {
    #[cfg(unix)]
    return <std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(bytes).into();
    #[cfg(not(unix))]
    return String::from_utf8_lossy(bytes).into_owned().into();
}
