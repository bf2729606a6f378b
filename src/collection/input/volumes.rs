//! Archives that were cut into `games.7z.001`, `games.7z.002` and so on.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use super::names::volume_number;

fn part(path: &Path, number: u32) -> PathBuf {
    path.with_extension(format!("{number:03}"))
}

/// Whether this is read through its first volume.
pub(super) fn is_later_part(path: &Path) -> bool {
    volume_number(path).is_some_and(|number| number > 1 && part(path, 1).is_file())
}

/// The files that make up an input: itself, and the volumes that follow it without a gap.
pub(super) fn parts(path: &Path) -> impl Iterator<Item = PathBuf> {
    let later =
        (2..).take_while(|_| volume_number(path) == Some(1)).map(|number| part(path, number));
    [path.to_owned()].into_iter().chain(later.take_while(|part| part.is_file()))
}

/// What to say if the whole cannot be read.
pub(super) fn missing(path: &Path) -> Option<String> {
    let next = if volume_number(path)? == 1 { parts(path).count() as u32 + 1 } else { 1 };
    Some(format!("the volume {} is missing", part(path, next).file_name()?.display()))
}

pub(super) trait Seekable: Read + Seek {}
impl<T: Read + Seek> Seekable for T {}

/// A file, with the volumes that follow it.
pub(super) fn open(path: &Path) -> io::Result<Box<dyn Seekable>> {
    Ok(match volume_number(path) {
        Some(1) => Box::new(Joined::open(path)?),
        _ => Box::new(File::open(path)?),
    })
}

/// The volumes as one file. Only one is open at a time, as there may be thousands.
pub(super) struct Joined {
    /// Each with the offset at which it ends.
    parts: Vec<(PathBuf, u64)>,
    open: Option<(usize, File)>,
    position: u64,
}

impl Joined {
    pub fn open(first: &Path) -> io::Result<Joined> {
        let mut end = 0;
        let measured = parts(first).map(|path| {
            end += fs::metadata(&path)?.len();
            Ok((path, end))
        });
        Ok(Joined { parts: measured.collect::<io::Result<_>>()?, open: None, position: 0 })
    }
}

impl Read for Joined {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let index = self.parts.partition_point(|part| part.1 <= self.position);
        let Some((path, end)) = self.parts.get(index) else { return Ok(0) };
        let file = match &mut self.open {
            Some((open, file)) if *open == index => file,
            other => &mut other.insert((index, File::open(path)?)).1,
        };
        file.seek(SeekFrom::End(-((end - self.position) as i64)))?;
        let count = file.read(out)?;
        self.position += count as u64;
        Ok(count)
    }
}

impl Seek for Joined {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let (base, offset) = match to {
            SeekFrom::Start(at) => (at, 0),
            SeekFrom::End(offset) => (self.parts.last().map_or(0, |part| part.1), offset),
            SeekFrom::Current(offset) => (self.position, offset),
        };
        self.position = base.checked_add_signed(offset).ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}
