//! Takes the records and pictures of a run, in order, to their files.

use std::fs::File;
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};

use super::disk::{Disk, roots};
use super::file_names::{self, Taken};
use super::pack::{Packer, Writer};
use super::piece::{Piece, State};
use super::transaction::{Replaces, WriteCause, WriteError};
use crate::collection::Input;

/// Until a file is known to change, this much of it waits in memory.
const WAITING_BYTES: usize = 1 << 20;

/// Where an output goes.
#[derive(Clone)]
pub enum Target {
    /// One file, compressed if its name says so.
    File(PathBuf),
    /// A folder that mirrors the input tree.
    Directory(PathBuf),
    /// The same, in a zip or a tar.
    Archive(PathBuf),
    /// The files that were read.
    InPlace,
}

impl Target {
    /// The file or folder that the user named.
    pub fn path(&self) -> Option<&Path> {
        match self {
            Target::File(path) | Target::Directory(path) | Target::Archive(path) => Some(path),
            Target::InPlace => None,
        }
    }

    /// Whether each input, or each game, gets a file.
    pub fn has_many_files(&self) -> bool {
        !matches!(self, Target::File(_))
    }
}

/// Knows which file of an output folder mirrors each input.
#[derive(Clone)]
pub struct Mirror {
    roots: Vec<PathBuf>,
    extension: &'static str,
}

impl Mirror {
    /// The file that takes the games of `source`.
    pub fn file(&self, folder: &Path, source: &Path) -> PathBuf {
        self.with_suffix(folder, source, "")
    }

    fn with_suffix(&self, folder: &Path, source: &Path, suffix: &str) -> PathBuf {
        let stem = folder.join(file_names::mirrored(source, &self.roots));
        let extension = file_names::mirrored_extension(source, self.extension);
        file_names::with_ending(&stem, &format!("{suffix}.{extension}"))
    }
}

#[derive(Default)]
struct Open {
    source: PathBuf,
    suffix: String,
    /// Whether it is a new file for one piece.
    is_named: bool,
    path: PathBuf,
    waiting: Vec<u8>,
    /// What waits before that.
    spilled: Option<File>,
    file: Option<Writer>,
    state: State,
    last_game: Option<u64>,
    has_changes: bool,
    /// Whether the reason why it is not written has been told.
    is_given_up: bool,
}

impl Open {
    fn give_up(&mut self) {
        (self.state, self.file, self.is_given_up) = (State::Missing, None, true);
    }
}

pub(crate) struct Sink {
    target: Target,
    pub mirror: Mirror,
    /// Starts every file.
    header: Vec<u8>,
    open: Option<Open>,
    taken: Taken,
    packer: Option<Packer>,
    accepts_empty: bool,
    pub files_written: u64,
    /// The files that cannot be changed in place. Each is left as it was, and the run goes on.
    pub refusals: Vec<WriteError>,
}

impl Sink {
    /// A single output file is opened at once, so that a wrong name fails before the work starts.
    pub fn new(
        target: Target,
        (extension, header): (&'static str, Vec<u8>),
        inputs: &[Input],
        disk: &mut Disk,
    ) -> Result<Sink, WriteError> {
        let (mut open, mut packer) = (None, None);
        if let Target::File(path) | Target::Archive(path) = &target {
            let outlet = disk.outlet(path).map_err(WriteError::at(path))?;
            if target.has_many_files() {
                packer = Some(Packer::new(path, outlet).map_err(WriteError::at(path))?);
            } else {
                let mut file = Writer::named(path, outlet).map_err(WriteError::at(path))?;
                file.write_all(&header).map_err(WriteError::at(path))?;
                let (path, file, state) = (path.clone(), Some(file), State::Unchanged);
                open = Some(Open { path, file, state, ..Open::default() });
            }
        }
        Ok(Sink {
            target,
            mirror: Mirror { roots: roots(inputs), extension },
            header,
            open,
            taken: Taken::default(),
            packer,
            accepts_empty: false,
            files_written: 0,
            refusals: Vec::new(),
        })
    }

    pub fn is_in_place(&self) -> bool {
        matches!(self.target, Target::InPlace)
    }

    pub fn starts_a_file(&self, piece: &Piece) -> bool {
        let goes_on = |open: &Open| {
            !open.is_named
                && piece.name.is_none()
                && (&open.source, &open.suffix) == (&piece.source, &piece.suffix)
                && (piece.game.is_none() || piece.game > open.last_game)
        };
        self.target.has_many_files() && !self.open.as_ref().is_some_and(goes_on)
    }

    pub fn add(&mut self, piece: Piece, disk: &mut Disk) -> Result<(), WriteError> {
        let is_copy = !self.is_in_place();
        if piece.state == State::Missing && is_copy {
            return Ok(());
        }
        if self.starts_a_file(&piece) {
            self.close()?;
            self.open = Some(Open {
                source: piece.source.clone(),
                suffix: piece.suffix.clone(),
                is_named: piece.name.is_some(),
                path: self.path_for(&piece),
                state: State::Unchanged,
                ..Open::default()
            });
        }
        let Some(mut open) = self.open.take() else { return Ok(()) };
        if piece.state == State::Unfinished {
            open.give_up();
        }
        open.state = open.state.max(if is_copy { State::Changed } else { piece.state });
        open.last_game = piece.game.or(open.last_game);
        open.has_changes |= !is_copy && piece.state == State::Changed;
        match self.write(&mut open, &piece.bytes, disk) {
            Ok(()) => {}
            // A file that is reached by two paths is changed once.
            Err(WriteCause::Twice) if !is_copy && !open.is_named => open.give_up(),
            Err(cause @ (WriteCause::ReadOnly | WriteCause::NotPlain)) if !is_copy => {
                self.refusals.push(WriteError::at(&open.path)(cause));
                open.give_up();
            }
            Err(cause) => return Err(WriteError::at(self.file_of(&open.path))(cause)),
        }
        self.open = Some(open);
        Ok(())
    }

    /// The file on the disk that an output goes into.
    fn file_of<'p>(&'p self, path: &'p Path) -> &'p Path {
        if let Target::Archive(archive) = &self.target { archive } else { path }
    }

    fn write(&mut self, open: &mut Open, bytes: &[u8], disk: &mut Disk) -> Result<(), WriteCause> {
        if open.state >= State::Missing {
            return Ok(());
        }
        open.waiting.extend_from_slice(bytes);
        if open.file.is_none() && open.state == State::Changed {
            let file = self.create(open, disk)?;
            let file = open.file.insert(file);
            file.write_all(&self.header)?;
            if let Some(mut spilled) = open.spilled.take() {
                spilled.rewind()?;
                io::copy(&mut spilled, file)?;
            }
        }
        match &mut open.file {
            Some(file) => file.write_all(&open.waiting)?,
            None if open.waiting.len() <= WAITING_BYTES => return Ok(()),
            None => {
                let spilled = open.spilled.take().map_or_else(tempfile::tempfile, Ok)?;
                open.spilled.insert(spilled).write_all(&open.waiting)?;
            }
        }
        open.waiting.clear();
        Ok(())
    }

    /// Lets a single output file be written although nothing was added to it.
    pub fn accept_empty(&mut self) {
        self.accepts_empty = true;
        if let (Target::File(_), Some(open)) = (&self.target, &mut self.open) {
            open.state = open.state.max(State::Changed);
        }
    }

    /// Completes the file in hand.
    pub fn close(&mut self) -> Result<(), WriteError> {
        match self.open.take() {
            Some(Open {
                path,
                state: State::Missing,
                has_changes: true,
                is_given_up: false,
                ..
            }) => {
                self.refusals.push(WriteError::at(&path)(WriteCause::PartMissing));
            }
            Some(Open { path, file: Some(file), state: State::Changed, .. }) => {
                let packed =
                    file.finish().and_then(|member| match member.zip(self.packer.as_mut()) {
                        Some((member, packer)) => packer.add(&path, member),
                        None => Ok(()),
                    });
                packed.map_err(WriteError::at(self.file_of(&path)))?;
                self.files_written += 1;
            }
            _ => {}
        }
        Ok(())
    }

    /// Completes all that is left.
    pub fn finish(&mut self) -> Result<(), WriteError> {
        self.close()?;
        let packer = self.packer.take().filter(|_| self.accepts_empty || self.files_written > 0);
        packer.map_or(Ok(()), Packer::finish).map_err(WriteError::at(self.file_of("".as_ref())))
    }

    fn create(&mut self, open: &Open, disk: &mut Disk) -> Result<Writer, WriteCause> {
        let Open { path, source, is_named, .. } = open;
        if self.is_in_place() && !is_named {
            if !source.is_file() || crate::Collection::is_packed(source) {
                return Err(WriteCause::NotPlain);
            }
            return disk
                .file(path, Replaces::Only(disk.stamps.get(source).ok_or(WriteCause::Changed)?));
        }
        if !self.taken.claim(path) {
            return Err(WriteCause::Clash(source.clone()));
        }
        match self.target {
            Target::Archive(..) => Ok(Writer::member()),
            Target::InPlace => disk.file(path, Replaces::Nothing),
            _ => disk.unprotected(path).and_then(|()| disk.file(path, disk.replaces)),
        }
    }

    fn path_for(&mut self, piece: &Piece) -> PathBuf {
        let (folder, extension) = match (&self.target, &piece.name) {
            (Target::Directory(folder), _) => (folder.as_path(), self.mirror.extension),
            (Target::Archive(_), _) => (Path::new(""), self.mirror.extension),
            (_, Some(name)) => {
                return self.taken.numbered(name, "sgf", |path| path.symlink_metadata().is_ok());
            }
            (_, None) => return piece.source.clone(),
        };
        if let Some(name) = &piece.name {
            return self.taken.numbered(&folder.join(name), extension, |_| false);
        }
        self.mirror.with_suffix(folder, &piece.source, &piece.suffix)
    }
}
