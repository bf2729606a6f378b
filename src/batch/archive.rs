//! The members of tar, zip and 7z archives, one after another.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek};
use std::ops::ControlFlow;
use std::path::PathBuf;

use super::sources::path_from_bytes;
use super::wrapping::DICTIONARY_KIB;
use crate::sgf::decode_file;

/// Takes a member's name, and its content or the reason why that cannot be had.
pub(super) type Visit<'v> =
    &'v mut dyn FnMut(PathBuf, io::Result<&mut dyn Read>) -> ControlFlow<()>;

/// An error is one that ends the listing.
type Listed = io::Result<ControlFlow<()>>;

const DONE: Listed = Ok(ControlFlow::Continue(()));
const STOPPED: Listed = Ok(ControlFlow::Break(()));

/// A name that stays below the archive's path when joined to it.
fn relative(name: &[u8]) -> PathBuf {
    let parts: Vec<&[u8]> =
        name.split(|&byte| byte == b'/').filter(|part| !matches!(*part, b"" | b".")).collect();
    path_from_bytes(&parts.join(&b'/'))
}

pub(super) fn tar(input: &mut dyn Read, each: Visit<'_>) -> Listed {
    let mut archive = tar::Archive::new(input);
    // So that archives joined with `cat` are read whole, and a checksum around them is reached.
    archive.set_ignore_zeros(true);
    for entry in archive.entries()? {
        let mut entry = entry?;
        let (name, kind) = (relative(&entry.path_bytes()), entry.header().entry_type());
        let content: io::Result<&mut dyn Read> = match kind {
            _ if kind.is_dir() || kind.is_pax_global_extensions() => continue,
            _ if kind.is_file() || kind.is_contiguous() || kind.is_gnu_sparse() => Ok(&mut entry),
            _ => Err(io::Error::other("it is a link or a device, with no content of its own")),
        };
        if each(name, content).is_break() {
            return STOPPED;
        }
    }
    DONE
}

/// Follows the headers before each member, which takes no memory and survives a lost end. Where
/// that fails, the directory at the end takes over.
pub(super) fn zip(file: &File, each: Visit<'_>) -> Listed {
    let mut input = BufReader::with_capacity(64 << 10, file);
    input.rewind()?;
    let mut listed = 0;
    let stumble = loop {
        match zip::read::read_zipfile_from_stream(&mut input) {
            Ok(None) => return DONE,
            Ok(Some(mut member)) => {
                listed += 1;
                if !member.is_dir() && each(zip_name(member.name_raw()), Ok(&mut member)).is_break()
                {
                    return STOPPED;
                }
            }
            Err(error) => break error,
        }
    };
    let mut archive =
        zip::ZipArchive::new(input).map_err(|error| if listed > 0 { stumble } else { error })?;
    for index in listed..archive.len() {
        let name =
            archive.name_for_index(index).and_then(Result::ok).unwrap_or_default().into_owned();
        let flow = match archive.by_index(index) {
            Ok(member) if member.is_dir() => continue,
            Ok(mut member) => each(zip_name(member.name_raw()), Ok(&mut member)),
            Err(error) => each(zip_name(name.as_bytes()), Err(io::Error::other(error.to_string()))),
        };
        if flow.is_break() {
            return STOPPED;
        }
    }
    DONE
}

/// Windows writes names in the local charset, at times with its own separator.
fn zip_name(raw: &[u8]) -> PathBuf {
    relative(decode_file(raw, None, None).0.replace('\\', "/").as_bytes())
}

pub(super) fn seven_zip(mut file: &File, each: Visit<'_>) -> Listed {
    use sevenz_rust2::{ArchiveReader, Error, Password};
    let explain = |error: Error| match error {
        Error::Io(cause, _) => cause,
        Error::PasswordRequired => io::Error::other("it needs a password"),
        Error::UnsupportedCompressionMethod(method) => {
            io::Error::other(format!("its method, {method}, is not supported"))
        }
        other => io::Error::other(other.to_string()),
    };
    file.rewind()?;
    let input = BufReader::with_capacity(64 << 10, file);
    let mut archive =
        ArchiveReader::new_with_memory_limit(input, Password::empty(), DICTIONARY_KIB as usize)
            .map_err(|error| {
                io::Error::other(format!(
                    "its list of members, at the end, is lost or locked ({})",
                    explain(error)
                ))
            })?;
    // More threads would hold whole blocks in memory.
    archive.set_thread_count(1);
    let mut flow = ControlFlow::Continue(());
    let listed = archive.for_each_entries(|entry, content| {
        if !entry.is_directory() {
            flow = each(relative(entry.name().replace('\\', "/").as_bytes()), Ok(content));
        }
        if flow.is_break() { Err(io::Error::other("stopped").into()) } else { Ok(true) }
    });
    if flow.is_break() { STOPPED } else { listed.map(|()| flow).map_err(explain) }
}
