//! Finds games in files, directories and streams, and hands them to workers in a fixed order.

mod pipeline;
mod read;
pub(crate) mod sink;
mod sources;
mod write;

use std::path::Path;

pub(crate) use pipeline::{Job, Settings, run};
pub(crate) use sources::{Input, total_bytes};

use crate::check::FileHead;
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

pub(crate) struct Entry<'a> {
    pub place: Place<'a>,
    pub tree: Tree<'a>,
    /// The head of the file's first game, for the games after it.
    pub first_game: Option<FileHead>,
}

#[derive(Clone, Debug)]
pub(crate) struct Failure {
    pub kind: FailureKind,
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FailureKind {
    Unreadable,
    NoGame,
    TooLarge,
    Internal,
}

impl Failure {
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
