//! Takes the records and pictures of a run, in order, to their files.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::file_names::{self, Taken};
use super::pack::{Packer, Writer};
use super::write::{AtomicFile, Outlet};
use super::{Input, Protected};
use crate::error::describe_io;
use crate::game::Place;

/// Until a file is known to change, this much of it waits in memory.
const WAITING_BYTES: usize = 1 << 20;

/// What one game adds to the output.
#[derive(Default)]
pub(crate) struct Piece {
    pub source: PathBuf,
    /// Its number there. A number that starts again is of another file with the same name.
    pub game: Option<u64>,
    /// Goes after the file's name, where each game or part gets a file of its own.
    pub suffix: String,
    /// Of a file of its own, without the extension. It is numbered if it is taken.
    pub name: Option<PathBuf>,
    /// What it is sorted by, if the output is sorted.
    pub order: Vec<u8>,
    pub bytes: Vec<u8>,
    pub state: State,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum State {
    Unchanged,
    #[default]
    Changed,
    /// A part of the source could not be read, so the source must not be replaced.
    Missing,
}

impl Piece {
    pub fn new(place: Place<'_>, bytes: Vec<u8>) -> Piece {
        Piece { source: place.path.to_owned(), game: place.game, bytes, ..Piece::default() }
    }

    /// In a file of its own, numbered if its source holds several games.
    pub fn apart(place: Place<'_>, part: Option<String>, bytes: Vec<u8>) -> Piece {
        let game = place.game.filter(|_| !place.is_only_game).map(|game| format!("{game:04}"));
        Piece {
            suffix: game.into_iter().chain(part).map(|part| format!("-{part}")).collect(),
            ..Piece::new(place, bytes)
        }
    }
}

#[derive(Clone)]
pub(crate) enum Target {
    File(PathBuf),
    /// Mirrors the input tree, with this extension.
    Directory(PathBuf, &'static str),
    /// The same, in a zip or a tar.
    Archive(PathBuf, &'static str),
    InPlace,
}

impl Target {
    /// Whether there may be a file in the way, other than the one being repaired.
    pub fn exists(&self) -> bool {
        matches!(self, Target::File(path) | Target::Directory(path, _) | Target::Archive(path, _) if path.exists())
    }

    /// Whether each input, or each game, gets a file.
    pub fn has_many_files(&self) -> bool {
        !matches!(self, Target::File(_))
    }
}

#[derive(Debug, thiserror::Error)]
#[error("cannot be written: {}", describe_io(.cause))]
pub(crate) struct WriteError {
    pub path: PathBuf,
    cause: io::Error,
}

#[derive(Default)]
struct Open {
    source: PathBuf,
    suffix: String,
    /// Whether it is a new file for one piece.
    is_named: bool,
    path: PathBuf,
    waiting: Vec<u8>,
    file: Option<Writer>,
    state: State,
    last_game: Option<u64>,
    /// Whether a change waits that no error has been given for.
    owes_change: bool,
}

pub(crate) struct Sink {
    target: Target,
    force: bool,
    /// Starts every file.
    header: Vec<u8>,
    /// The paths that the user named.
    roots: Vec<PathBuf>,
    protected: Protected,
    open: Option<Open>,
    taken: Taken,
    /// `None` for an archive that has failed, too.
    packer: Option<Packer>,
    accepts_empty: bool,
    pub files_written: u64,
}

impl WriteError {
    pub fn is_in_the_way(&self) -> bool {
        self.cause.kind() == io::ErrorKind::AlreadyExists
    }
}

impl Sink {
    /// A single output file is opened at once, so that a wrong name fails before the work starts.
    pub fn new(
        target: Target,
        force: bool,
        header: Vec<u8>,
        inputs: &[Input],
        protected: Protected,
    ) -> Result<Sink, WriteError> {
        let named =
            |input: &Input| if let Input::Path(path) = input { Some(path.clone()) } else { None };
        let roots = inputs.iter().filter_map(named).filter(|path| path.exists()).collect();
        let mut sink = Sink {
            target: target.clone(),
            force,
            header,
            roots,
            protected,
            open: None,
            taken: Taken::default(),
            packer: None,
            accepts_empty: false,
            files_written: 0,
        };
        let (Target::File(path) | Target::Archive(path, _)) = &target else { return Ok(sink) };
        let failed = |cause| WriteError { path: path.clone(), cause };
        let outlet =
            if sink.protected.has(path) { Err(is_input()) } else { Outlet::create(path, force) };
        if target.has_many_files() {
            sink.packer =
                Some(outlet.and_then(|outlet| Packer::new(path, outlet)).map_err(failed)?);
        } else {
            let mut file = outlet.and_then(|outlet| Writer::named(path, outlet)).map_err(failed)?;
            file.write_all(&sink.header).map_err(failed)?;
            sink.open = Some(Open {
                path: path.clone(),
                file: Some(file),
                state: State::Unchanged,
                ..Open::default()
            });
        }
        Ok(sink)
    }

    /// Each failure concerns one output file, which is left as it was.
    pub fn add(&mut self, piece: Piece) -> Vec<WriteError> {
        let (mut errors, is_copy) = (Vec::new(), !matches!(self.target, Target::InPlace));
        if piece.state == State::Missing && is_copy {
            return errors;
        }
        let goes_on = |open: &Open| {
            !open.is_named
                && piece.name.is_none()
                && (&open.source, &open.suffix) == (&piece.source, &piece.suffix)
                && (piece.game.is_none() || piece.game > open.last_game)
        };
        if self.target.has_many_files() && !self.open.as_ref().is_some_and(goes_on) {
            errors.extend(self.close().err());
            self.open = Some(Open {
                source: piece.source.clone(),
                suffix: piece.suffix.clone(),
                is_named: piece.name.is_some(),
                path: self.path_for(&piece),
                state: State::Unchanged,
                ..Open::default()
            });
        }
        if let Some(mut open) = self.open.take() {
            open.state = open.state.max(if is_copy { State::Changed } else { piece.state });
            open.last_game = piece.game.or(open.last_game);
            open.owes_change |= !is_copy && piece.state == State::Changed;
            if let Err(cause) = self.write(&mut open, &piece.bytes) {
                (open.state, open.file, open.owes_change) = (State::Missing, None, false);
                errors.push(WriteError { path: open.path.clone(), cause });
            }
            self.open = Some(open);
        }
        errors
    }

    fn write(&mut self, open: &mut Open, bytes: &[u8]) -> io::Result<()> {
        if open.state == State::Missing {
            return Ok(());
        }
        open.waiting.extend_from_slice(bytes);
        if open.file.is_none()
            && (open.state == State::Changed || open.waiting.len() > WAITING_BYTES)
        {
            let file = self.create(open)?;
            open.file.insert(file).write_all(&self.header)?;
        }
        if let Some(file) = &mut open.file {
            file.write_all(&open.waiting)?;
            open.waiting.clear();
        }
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
    fn close(&mut self) -> Result<(), WriteError> {
        if let Some(open) =
            self.open.take_if(|open| open.state == State::Missing && open.owes_change)
        {
            let cause =
                io::Error::other("a part of it could not be carried over, so it is left as it was");
            return Err(WriteError { path: open.path, cause });
        }
        let Some(Open { path, file: Some(file), state: State::Changed, .. }) = self.open.take()
        else {
            return Ok(());
        };
        let member = file.finish().map_err(|cause| WriteError { path: path.clone(), cause })?;
        if let (Some(member), Target::Archive(archive, _)) = (member, &self.target) {
            // An archive with a hole in it is given up.
            let Some(mut packer) = self.packer.take() else { return Ok(()) };
            packer
                .add(&path, member)
                .map_err(|cause| WriteError { path: archive.clone(), cause })?;
            self.packer = Some(packer);
        }
        self.files_written += 1;
        Ok(())
    }

    /// Completes all that is left.
    pub fn finish(&mut self) -> Result<(), WriteError> {
        self.close()?;
        let Target::Archive(path, _) = &self.target else { return Ok(()) };
        match self.packer.take().filter(|_| self.accepts_empty || self.files_written > 0) {
            Some(packer) => {
                packer.finish().map_err(|cause| WriteError { path: path.clone(), cause })
            }
            None => {
                self.files_written = 0;
                Ok(())
            }
        }
    }

    fn create(&mut self, Open { path, source, is_named, .. }: &Open) -> io::Result<Writer> {
        let plain =
            |replace| AtomicFile::create(path, replace).map(Outlet::File).map(Writer::Plain);
        if matches!(self.target, Target::InPlace) && !is_named {
            let not_plain = || Err(io::Error::other("only a plain file can be changed in place"));
            return if source.is_file() { plain(true) } else { not_plain() };
        }
        if !self.taken.claim(path) {
            return Err(io::Error::other(format!(
                "{} maps to it, and so did an earlier input",
                source.display()
            )));
        }
        if let Target::Archive(..) = self.target {
            return Ok(Writer::member());
        }
        if self.protected.has(path) {
            return Err(is_input());
        }
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        plain(self.force && !matches!(self.target, Target::InPlace))
    }

    fn path_for(&mut self, piece: &Piece) -> PathBuf {
        let (folder, extension) = match (&self.target, &piece.name) {
            (Target::Directory(folder, extension), _) => (folder.as_path(), *extension),
            (Target::Archive(_, extension), _) => (Path::new(""), *extension),
            (_, Some(name)) => {
                return self.taken.numbered(name, "sgf", |path| path.symlink_metadata().is_ok());
            }
            (_, None) => return piece.source.clone(),
        };
        if let Some(name) = &piece.name {
            return self.taken.numbered(&folder.join(name), extension, |_| false);
        }
        let stem = folder.join(file_names::mirrored(&piece.source, &self.roots));
        file_names::with_ending(&stem, &format!("{}.{extension}", piece.suffix))
    }
}

fn is_input() -> io::Error {
    io::Error::other("it is one of the inputs")
}
