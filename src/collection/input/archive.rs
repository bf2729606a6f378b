//! The members of tar, zip and 7z archives, one after another.

use std::io::{self, BufReader, Read, Seek};
use std::ops::ControlFlow;
use std::path::PathBuf;

use encoding_rs::Encoding;

use super::compression::DICTIONARY_KIB;
use super::list::path_from_bytes;
use super::names;
use super::volumes::Seekable;
use crate::text::{self, is_surely_utf8};

pub(super) enum Member<'m> {
    Content(&'m mut dyn Read),
    /// Another name for a member that has its own turn.
    Link,
    Unreadable(io::Error),
}

pub(super) type Visit<'v> = &'v mut dyn FnMut(PathBuf, Member<'_>) -> ControlFlow<()>;

/// An error is one that ends the listing.
type Listed = io::Result<ControlFlow<()>>;

const DONE: Listed = Ok(ControlFlow::Continue(()));
const STOPPED: Listed = Ok(ControlFlow::Break(()));
const NAMES_TO_JUDGE_BY: usize = 1000;
const TAR_BLOCK: usize = 512;
const BUFFER: usize = 64 << 10;

fn locked() -> io::Error {
    io::Error::new(io::ErrorKind::PermissionDenied, "it needs a password")
}

/// A name that stays below the archive's path when joined to it.
fn relative(name: &[u8]) -> PathBuf {
    let parts: Vec<&[u8]> =
        name.split(|&byte| byte == b'/').filter(|part| !matches!(*part, b"" | b".")).collect();
    path_from_bytes(&parts.join(&b'/'))
}

/// Windows would part a name at `\`, so every system does. In other charsets that may be half a letter.
fn tar_name(raw: &[u8]) -> PathBuf {
    str::from_utf8(raw)
        .map_or_else(|_| relative(raw), |name| relative(name.replace('\\', "/").as_bytes()))
}

pub(super) fn tar(input: &mut dyn Read, each: Visit<'_>) -> Listed {
    let mut archive = tar::Archive::new(Ending { input, zeros: 0 });
    // So that archives joined with `cat` are read whole, and a checksum around them is reached.
    archive.set_ignore_zeros(true);
    for entry in archive.entries()? {
        let mut entry = entry?;
        let (name, kind) = (tar_name(&entry.path_bytes()), entry.header().entry_type());
        let member = match kind {
            _ if kind.is_dir() || kind.is_pax_global_extensions() => continue,
            _ if kind.is_file() || kind.is_contiguous() || kind.is_gnu_sparse() => {
                Member::Content(&mut entry)
            }
            _ if kind.is_hard_link() => {
                let target = relative(&entry.link_name_bytes().unwrap_or_default());
                let cause =
                    || format!("it is a hard link to {}, which is not read", target.display());
                match names::is_known(&target) {
                    true => Member::Link,
                    false => Member::Unreadable(io::Error::other(cause())),
                }
            }
            _ if kind.is_symlink() => Member::Link,
            _ => Member::Unreadable(io::Error::other("it is a device, with no content of its own")),
        };
        if each(name, member).is_break() {
            return STOPPED;
        }
    }
    // Nothing else shows that a tar was cut between two members.
    if archive.into_inner().zeros < TAR_BLOCK {
        Err(io::ErrorKind::UnexpectedEof.into())
    } else {
        DONE
    }
}

/// Counts the zeros that what has been read ends in.
struct Ending<'r> {
    input: &'r mut dyn Read,
    zeros: usize,
}

impl Read for Ending<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.input.read(buffer)?;
        let zeros = buffer[..count].iter().rev().take_while(|&&byte| byte == 0).count();
        self.zeros = if zeros == count { self.zeros + zeros } else { zeros };
        Ok(count)
    }
}

/// The directory at the end says what a zip holds: an update leaves deleted members behind in the
/// body. Only where it is lost are the headers before each member followed.
pub(super) fn zip(
    input: &mut dyn Seekable,
    given: Option<&'static Encoding>,
    each: Visit<'_>,
) -> Listed {
    let mut input = BufReader::with_capacity(BUFFER, input);
    let mut archive = match zip::ZipArchive::new(&mut input) {
        // A directory by name hides all but one of the members that share a name.
        Ok(archive) if !archive.has_duplicate_names() => archive,
        _ => return zip_without_directory(input, given, each),
    };
    let encoding = encoding_of_names(archive.file_names_raw(), given);
    for index in 0..archive.len() {
        let about = archive.by_index_data(index)?;
        let (name, is_link, is_locked) =
            (zip_name(about.name_raw(), encoding), about.is_symlink(), about.encrypted());
        if about.is_dir() {
            continue;
        }
        let flow = match archive.by_index(index) {
            _ if is_link => each(name, Member::Link),
            _ if is_locked => each(name, Member::Unreadable(locked())),
            Ok(mut member) => each(name, Member::Content(&mut member)),
            Err(error) => each(name, Member::Unreadable(io::Error::other(error.to_string()))),
        };
        if flow.is_break() {
            return STOPPED;
        }
    }
    DONE
}

fn zip_without_directory(
    mut input: impl Read + Seek,
    given: Option<&'static Encoding>,
    each: Visit<'_>,
) -> Listed {
    input.rewind()?;
    let next_name = || {
        let member = zip::read::read_zipfile_from_stream(&mut input).ok()??;
        Some(member.name_raw().to_vec())
    };
    let names: Vec<_> = std::iter::from_fn(next_name).take(NAMES_TO_JUDGE_BY).collect();
    let encoding = encoding_of_names(names.iter().map(Vec::as_slice), given);
    input.rewind()?;
    while let Some(mut member) = zip::read::read_zipfile_from_stream(&mut input)? {
        let name = zip_name(member.name_raw(), encoding);
        if !member.is_dir() && each(name, Member::Content(&mut member)).is_break() {
            return STOPPED;
        }
    }
    DONE
}

/// One for the whole archive, as a name alone is too short to tell by.
fn encoding_of_names<'n>(
    names: impl Iterator<Item = &'n [u8]>,
    given: Option<&'static Encoding>,
) -> &'static Encoding {
    let parts =
        names.filter(|name| !is_surely_utf8(name)).flat_map(|name| name.split(|&b| b == b'/'));
    // A folder's name counts once, however many members it has.
    let mut seen = std::collections::HashSet::new();
    let telling = parts.filter(|part| !part.is_ascii() && seen.insert(*part));
    text::decode(&telling.take(NAMES_TO_JUDGE_BY).collect::<Vec<_>>().join(&b'\n'), given, None).1
}

/// Windows writes names in the local charset, at times with its own separator. An archive that was
/// added to elsewhere has names in UTF-8 among them.
fn zip_name(raw: &[u8], encoding: &'static Encoding) -> PathBuf {
    let is_utf8 = is_surely_utf8(raw);
    let name = if is_utf8 { encoding_rs::UTF_8 } else { encoding }.decode_without_bom_handling(raw);
    relative(name.0.replace('\\', "/").as_bytes())
}

pub(super) fn seven_zip(input: &mut dyn Seekable, each: Visit<'_>) -> Listed {
    use sevenz_rust2::{ArchiveReader, Error, Password};
    let explain = |error: Error| match error {
        Error::Io(cause, _) => cause,
        Error::PasswordRequired => locked(),
        Error::UnsupportedCompressionMethod(method) if method.contains("AES") => locked(),
        Error::UnsupportedCompressionMethod(method) => {
            io::Error::other(format!("its method, {method}, is not supported"))
        }
        other => io::Error::other(other.to_string()),
    };
    input.rewind()?;
    let input = BufReader::with_capacity(BUFFER, input);
    let mut archive =
        ArchiveReader::new_with_memory_limit(input, Password::empty(), DICTIONARY_KIB as usize)
            .map_err(|error| match explain(error) {
                cause if cause.kind() == io::ErrorKind::PermissionDenied => cause,
                _ => io::Error::other("its list of members, at the end, is lost"),
            })?;
    // More threads would hold whole blocks in memory.
    archive.set_thread_count(1);
    let mut flow = ControlFlow::Continue(());
    let listed = archive.for_each_entries(|entry, content| {
        if !entry.is_directory() {
            let name = relative(entry.name().replace('\\', "/").as_bytes());
            // The upper half of the attributes is a Unix mode.
            let is_link = entry.windows_attributes() >> 28 == 0o12;
            flow = each(name, if is_link { Member::Link } else { Member::Content(content) });
        }
        if flow.is_break() { Err(io::Error::other("stopped").into()) } else { Ok(true) }
    });
    if flow.is_break() { STOPPED } else { listed.map(|()| flow).map_err(explain) }
}
