//! Takes the records and pictures of a run, in order, to their files.

use std::collections::HashSet;
use std::ffi::OsString;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Component, Path, PathBuf};
use std::{fs, io};

use super::write::{AtomicFile, Outlet};
use super::{Input, Protected, names};
use crate::error::describe_io;
use crate::game::Place;

/// Until a file is known to change, this much of it waits in memory.
const WAITING_BYTES: usize = 1 << 20;

/// What one game adds to the output.
pub(crate) struct Piece {
    pub source: PathBuf,
    /// Its number there. A number that starts again is of another file with the same name.
    pub game: Option<u64>,
    /// Goes after the file's name, where each game or part gets a file of its own.
    pub suffix: String,
    pub bytes: Vec<u8>,
    pub state: State,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum State {
    Unchanged,
    Changed,
    /// A part of the source could not be read, so the source must not be replaced.
    Missing,
}

impl Piece {
    pub fn new(place: Place<'_>, bytes: Vec<u8>) -> Piece {
        Piece {
            source: place.path.to_owned(),
            game: place.game,
            suffix: String::new(),
            bytes,
            state: State::Changed,
        }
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
    InPlace,
}

impl Target {
    /// Whether there may be a file in the way, other than the one being repaired.
    pub fn exists(&self) -> bool {
        matches!(self, Target::File(path) | Target::Directory(path, _) if path.exists())
    }
}

#[derive(Debug, thiserror::Error)]
#[error("cannot be written: {}", describe_io(.cause))]
pub(crate) struct WriteError {
    pub path: PathBuf,
    cause: io::Error,
}

struct Open {
    source: PathBuf,
    suffix: String,
    path: PathBuf,
    waiting: Vec<u8>,
    file: Option<Outlet>,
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
    /// Hashes of the names given out so far.
    taken: HashSet<u64>,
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
            taken: HashSet::new(),
            files_written: 0,
        };
        if let Target::File(path) = target {
            let file = sink
                .start(&path, Path::new(""))
                .map_err(|cause| WriteError { path: path.clone(), cause })?;
            let (source, suffix, waiting) = Default::default();
            sink.open = Some(Open {
                source,
                suffix,
                path,
                waiting,
                file: Some(file),
                state: State::Unchanged,
                last_game: None,
                owes_change: false,
            });
        }
        Ok(sink)
    }

    /// Each failure concerns one output file, which is left as it was.
    pub fn add(&mut self, piece: Piece) -> Vec<WriteError> {
        let mut errors = Vec::new();
        let is_one_file = matches!(self.target, Target::File(_));
        if piece.state == State::Missing && !matches!(self.target, Target::InPlace) {
            return errors;
        }
        if !is_one_file
            && self.open.as_ref().is_none_or(|open| {
                (&open.source, &open.suffix) != (&piece.source, &piece.suffix)
                    || (piece.game.is_some() && piece.game <= open.last_game)
            })
        {
            errors.extend(self.close().err());
            let (path, Piece { source, suffix, .. }) = (self.path_for(&piece), &piece);
            self.open = Some(Open {
                source: source.clone(),
                suffix: suffix.clone(),
                path,
                waiting: Vec::new(),
                file: None,
                state: State::Unchanged,
                last_game: None,
                owes_change: false,
            });
        }
        if let Some(mut open) = self.open.take() {
            let is_copy = !matches!(self.target, Target::InPlace);
            open.state = open.state.max(piece.state).max(if is_copy {
                State::Changed
            } else {
                State::Unchanged
            });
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
            open.file = Some(self.start(&open.path, &open.source)?);
        }
        if let Some(file) = &mut open.file {
            file.write_all(&open.waiting)?;
            open.waiting.clear();
        }
        Ok(())
    }

    /// Lets a single output file be written although nothing was added to it.
    pub fn accept_empty(&mut self) {
        if let (Target::File(_), Some(open)) = (&self.target, &mut self.open) {
            open.state = open.state.max(State::Changed);
        }
    }

    /// Completes the file in hand.
    pub fn close(&mut self) -> Result<(), WriteError> {
        if let Some(open) =
            self.open.take_if(|open| open.state == State::Missing && open.owes_change)
        {
            let cause =
                io::Error::other("a part of it could not be carried over, so it is left as it was");
            return Err(WriteError { path: open.path, cause });
        }
        if let Some(Open { path, file: Some(file), state: State::Changed, .. }) = self.open.take() {
            file.finish().map_err(|cause| WriteError { path, cause })?;
            self.files_written += 1;
        }
        Ok(())
    }

    fn start(&mut self, path: &Path, source: &Path) -> io::Result<Outlet> {
        let mut file = self.create(path, source)?;
        file.write_all(&self.header).map(|()| file)
    }

    fn create(&mut self, path: &Path, source: &Path) -> io::Result<Outlet> {
        if !matches!(self.target, Target::Directory(..)) {
            return match self.target {
                Target::InPlace if !source.is_file() => {
                    Err(io::Error::other("only a plain file can be changed in place"))
                }
                Target::InPlace => AtomicFile::create(path, true).map(Outlet::File),
                _ if self.protected.has(path) => Err(is_input()),
                _ => Outlet::create(path, self.force),
            };
        }
        let mut hasher = DefaultHasher::new();
        path.hash(&mut hasher);
        if !self.taken.insert(hasher.finish()) {
            return Err(io::Error::other(format!(
                "{} maps to it, and so did an earlier input",
                source.display()
            )));
        }
        if self.protected.has(path) {
            return Err(is_input());
        }
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        AtomicFile::create(path, self.force).map(Outlet::File)
    }

    fn path_for(&self, piece: &Piece) -> PathBuf {
        let Target::Directory(directory, extension) = &self.target else {
            return piece.source.clone();
        };
        let within = |root: &PathBuf| match piece.source.strip_prefix(root).ok()? {
            rest if rest.as_os_str().is_empty() => piece.source.file_name().map(Path::new),
            rest => Some(rest),
        };
        let relative = self.roots.iter().find_map(within).unwrap_or(&piece.source);
        // Whatever an archive calls its members, they stay inside the directory.
        let mut path = directory.clone();
        let names = relative
            .components()
            .filter_map(|part| if let Component::Normal(name) = part { Some(name) } else { None });
        path.extend(names.map(harmless));
        if path == *directory || piece.source == Path::new("-") {
            path = directory.join("stdin");
        }
        while names::is_packed(&path) || names::is_record(&path) {
            path.set_extension("");
        }
        let mut name = path.into_os_string();
        name.push(format!("{}.{extension}", piece.suffix));
        name.into()
    }
}

fn is_input() -> io::Error {
    io::Error::other("it is one of the inputs")
}

/// A name without control characters or anything that Windows takes for part of a path.
fn harmless(name: &std::ffi::OsStr) -> OsString {
    let is_harmful = |character: char| {
        character.is_control() || character == '\\' || (cfg!(windows) && character == ':')
    };
    let text = name.to_string_lossy();
    if text.contains(is_harmful) { text.replace(is_harmful, "_").into() } else { name.to_owned() }
}
