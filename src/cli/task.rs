//! What a command does with each game, and what it has to say.

use serde::Serialize;

use super::options::Format;
use super::output::Destination;
use super::rows;
use super::text::{game_name, path_name, printable, say};
use crate::batch::sink::Piece;
use crate::batch::{Entry, Failure, FailureKind, Place};
use crate::record::{Preferences, Record};

/// The exit status.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    #[default]
    Fine = 0,
    Negative = 1,
    Trouble = 2,
}

impl From<FailureKind> for Status {
    fn from(kind: FailureKind) -> Status {
        match kind {
            FailureKind::Unreadable | FailureKind::Internal => Status::Trouble,
            _ => Status::Negative,
        }
    }
}

/// What a worker has to say about a run of games.
#[derive(Default)]
pub struct Page<T> {
    pub out: String,
    pub err: String,
    /// Records or pictures, which go where the task's destination says.
    pub pieces: Vec<Piece>,
    pub totals: T,
    pub status: Status,
    pub(super) games: u64,
    pub(super) failures: u64,
    pub(super) left_out: u64,
}

impl<T> Page<T> {
    pub fn raise(&mut self, status: Status) {
        self.status = self.status.max(status);
    }
}

pub trait Task: Sync {
    type Scratch: Default;
    type Totals: Default + Send;
    /// What `--format` writes for a game.
    type Row: Serialize + Default;

    fn format(&self) -> Format;

    fn destination(&self) -> Destination {
        Destination::default()
    }

    /// The rules that `--where` judges by.
    fn preferences(&self) -> Option<&Preferences> {
        None
    }

    fn games_per_unit(&self) -> usize {
        128
    }

    /// Stands for a game that could not be read, and names the columns.
    fn blank_row(&self) -> Self::Row {
        Self::Row::default()
    }

    fn header(&self) -> String {
        rows::header(self.format(), &self.blank_row())
    }

    fn game(&self, entry: &Entry<'_>, scratch: &mut Self::Scratch, page: &mut Page<Self::Totals>);

    fn failure(&self, place: Place<'_>, failure: &Failure, page: &mut Page<Self::Totals>) {
        self.refuse(place, &failure.message, failure.kind.into(), page);
    }

    /// Adds a page's totals to the run's. Pages come in input order.
    fn absorb(&self, _totals: &mut Self::Totals, _page: Self::Totals, _out: &mut Vec<u8>) {}

    /// Writes what comes after the last game, and returns what the closing summary should add.
    fn finish(&self, _totals: Self::Totals, _out: &mut Vec<u8>) -> Vec<String> {
        Vec::new()
    }

    /// Reports a game that gets no answer.
    fn refuse(
        &self,
        place: Place<'_>,
        reason: &str,
        status: Status,
        page: &mut Page<Self::Totals>,
    ) {
        page.raise(status);
        say!(page.err, "sgfkit: {}: {}", game_name(place), printable(reason));
        if self.format() != Format::Text {
            rows::write(self.format(), place, &self.blank_row(), Some(reason), &mut page.out);
        }
    }

    fn mention_damage(&self, entry: &Entry<'_>, page: &mut Page<Self::Totals>) {
        let tree = entry.tree;
        if let Some(fault) = tree.faults().iter().find(|fault| fault.kind.is_damage()) {
            let at = entry.place.origin.after(&tree.source()[..fault.span.start as usize]);
            let path = path_name(entry.place.path);
            say!(
                page.err,
                "sgfkit: {path}:{}:{}: damaged: {}",
                at.line,
                at.column,
                fault.kind.describe()
            );
            page.raise(Status::Negative);
        }
        for flaw in entry.import.iter().flat_map(|import| import.flaws.first()) {
            let (path, line) =
                (path_name(entry.place.path), entry.place.origin.line + u64::from(flaw.line) - 1);
            say!(page.err, "sgfkit: {path}:{line}: damaged: {}", printable(&flaw.message));
            page.raise(Status::Negative);
        }
    }

    /// The game's record, with a word to the user if it is damaged or cannot be played through.
    fn record<'a>(&self, entry: &Entry<'a>, page: &mut Page<Self::Totals>) -> Option<Record<'a>> {
        self.mention_damage(entry, page);
        let refuse = |error: crate::record::Unplayable| {
            self.refuse(entry.place, &error.to_string(), Status::Negative, page)
        };
        Record::read(entry.tree).map_err(refuse).ok()
    }
}
