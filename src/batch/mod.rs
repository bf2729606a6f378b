//! Finds games in files, directories and streams, and hands them to workers in a fixed order.

mod archive;
mod list;
pub(crate) mod names;
mod pipeline;
mod protected;
mod read;
pub(crate) mod sink;
mod sources;
mod volumes;
mod wrapping;
mod write;

use std::path::Path;

pub(crate) use list::List;
pub(crate) use pipeline::{Job, Settings, run};
pub(crate) use protected::Protected;
pub(crate) use sources::{Input, identity, total_bytes};
pub(crate) use write::{discard_unfinished_files, is_standard_output, standard_output_file};

use crate::check::FileHead;
use crate::formats::{Form, Import, ImportError};
use crate::query::facts::Source;
use crate::sgf::damage::Mark;
use crate::sgf::draft::Draft;
use crate::sgf::{Location, Tree};

/// Where a game is.
#[derive(Clone, Copy)]
pub(crate) struct Place<'a> {
    pub path: &'a Path,
    /// From 1 within the file; `None` where a failure concerns the whole file.
    pub game: Option<u64>,
    /// Where the game's text starts in the file.
    pub origin: Location,
    pub is_only_game: bool,
}

/// How a game is stored.
#[derive(Clone, Copy, Default)]
pub(crate) struct Packaging {
    pub form: Form,
    /// Compressed, or in an archive.
    pub is_packed: bool,
    /// The charset from which the whole file was turned into UTF-8.
    pub transcoded: Option<&'static encoding_rs::Encoding>,
}

impl Packaging {
    /// Whether the game's text is the very bytes of its file.
    pub fn is_plain_sgf(self) -> bool {
        self.form == Form::Sgf && !self.is_packed && self.transcoded.is_none()
    }
}

pub(crate) struct Entry<'a> {
    pub place: Place<'a>,
    pub tree: Tree<'a>,
    pub packaging: Packaging,
    /// For a game in another format than SGF, how it was read.
    pub import: Option<&'a Import>,
    pub neighbours: Neighbours,
}

/// How a game stands to the others in its file.
#[derive(Clone, Copy, Default)]
pub(crate) struct Neighbours {
    /// The head of the file's first game, for the games after it.
    pub first_game: Option<FileHead>,
    /// Whether the game is unclosed, and where it ends is a guess.
    pub has_unclear_end: bool,
}

impl<'a> Entry<'a> {
    /// Whether characters were replaced when the whole file was decoded.
    pub fn lost_characters(&self) -> bool {
        let was_decoded = self.packaging.transcoded.is_some()
            || !matches!(self.packaging.form, Form::Sgf | Form::Json);
        was_decoded && memchr::memmem::find(self.tree.source(), "\u{FFFD}".as_bytes()).is_some()
    }

    /// The game as it is to be written, or `tree` in its place if that has been repaired.
    pub fn draft<'t>(&self, tree: Tree<'t>) -> Draft<'t> {
        let mut draft = Draft::of(tree);
        draft.add_originals(self.flaw_marks());
        draft
    }

    /// Values of `XO` for what could not be read in another format.
    pub fn flaw_marks(&self) -> impl Iterator<Item = Vec<u8>> + use<'a> {
        let flaws = self.import.into_iter().flat_map(|import| &import.flaws);
        flaws.map(|flaw| Mark::Unread.keeping(flaw.message.as_bytes()))
    }

    pub fn source(&self) -> Source<'a> {
        let outer = self.packaging.transcoded.or(self.import.map(|import| import.encoding));
        Source {
            path: self.place.path,
            game: self.place.game.unwrap_or(1),
            form: self.packaging.form,
            charset: outer.unwrap_or(self.tree.charset().encoding).name(),
            is_damaged: self.tree.is_damaged()
                || self.import.is_some_and(|import| !import.flaws.is_empty()),
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Failure {
    pub kind: FailureKind,
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FailureKind {
    Unreadable,
    Damaged,
    /// An archive that is locked, lacks a volume, or is of a kind that is not read.
    Unopened,
    NoGame,
    TooLarge,
    Internal,
}

impl Failure {
    fn of_import(error: ImportError) -> Failure {
        match error {
            ImportError::TooLarge => crate::sgf::Refusal::TooManyNodes.into(),
            ImportError::NoGame(reason) => {
                Failure { kind: FailureKind::NoGame, message: format!("no game: {reason}") }
            }
        }
    }

    /// An error from inside an archive is the archive's, unless the system reported it.
    fn damaged(error: &std::io::Error) -> Failure {
        let message = match error.kind() {
            _ if error.raw_os_error().is_some() => return Failure::unreadable(error),
            std::io::ErrorKind::PermissionDenied => return Failure::unopened(error.to_string()),
            std::io::ErrorKind::UnexpectedEof => "the archive is cut short".to_owned(),
            _ => format!("cannot be unpacked in full: {error}"),
        };
        Failure { kind: FailureKind::Damaged, message }
    }

    fn unopened(cause: String) -> Failure {
        Failure { kind: FailureKind::Unopened, message: format!("cannot be opened: {cause}") }
    }

    fn unreadable(error: &std::io::Error) -> Failure {
        Failure {
            kind: FailureKind::Unreadable,
            message: format!("cannot be read: {}", describe_io(error)),
        }
    }
}

impl From<crate::sgf::Refusal> for Failure {
    fn from(refusal: crate::sgf::Refusal) -> Failure {
        let kind = if refusal.is_limit() { FailureKind::TooLarge } else { FailureKind::NoGame };
        Failure { kind, message: refusal.to_string() }
    }
}

/// The system's words, without its error number.
pub(crate) fn describe_io(error: &std::io::Error) -> String {
    let text = error.to_string();
    text.split(" (os error").next().unwrap_or_default().to_owned()
}
