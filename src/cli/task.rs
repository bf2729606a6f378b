//! What a command does with each game, and what it has to say.

use serde::Serialize;

use super::advice;
use super::columns::Columns;
use super::listing::Listing;
use super::output::Destination;
use super::text::{game_name, path_name, printable, say};
use crate::Error;
use crate::batch::sink::Piece;
use crate::game::{Game, Place};
use crate::record::Preferences;
use crate::table::{self as rows, Format};

/// The exit status.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    #[default]
    Fine = 0,
    Negative = 1,
    Trouble = 2,
}

impl From<&Error> for Status {
    /// A fault of the record is an answer. One of the system or of the options is trouble.
    fn from(error: &Error) -> Status {
        use Error::*;
        match error {
            NoGame(_) | TooLarge(_) | Unplayable(_) | Unwritable(_) => Status::Negative,
            DamagedArchive(_) | UnopenedArchive(_) => Status::Negative,
            _ => Status::Trouble,
        }
    }
}

/// What a worker has to say about a run of games.
#[derive(Default)]
pub struct Page<T> {
    pub out: String,
    pub err: String,
    /// Rows for the task's listing.
    pub listed: Vec<Vec<String>>,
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

    /// Whether it has grown enough to be handed over.
    pub fn is_full(&self) -> bool {
        self.out.len() > 1 << 16 || self.pieces.len() > 64
    }

    pub fn mention_damage(&mut self, game: &Game<'_>) {
        let tree = game.tree();
        if let Some(fault) = tree.faults().iter().find(|fault| fault.kind.is_damage()) {
            let at = game.place().origin.after(&tree.source()[..fault.span.start as usize]);
            let path = path_name(game.place().path);
            say!(
                self.err,
                "sgfkit: {path}:{}:{}: damaged: {}",
                at.line,
                at.column,
                fault.kind.describe()
            );
            self.raise(Status::Negative);
        }
        for flaw in game.import.iter().flat_map(|import| import.flaws.first()) {
            let (path, line) =
                (path_name(game.place().path), game.place().origin.line + u64::from(flaw.line) - 1);
            say!(self.err, "sgfkit: {path}:{line}: damaged: {}", printable(&flaw.message));
            self.raise(Status::Negative);
        }
    }
}

pub trait Task: Sync {
    /// Kept by a worker from one game to the next.
    type Tools;
    type Totals: Default + Send;
    /// What `--format` writes for a game.
    type Row: Serialize + Default;

    /// Whether its own report tells of damage. If not, standard error does.
    const REPORTS_DAMAGE: bool = false;

    fn tools(&self) -> Self::Tools;

    fn format(&self) -> Format;

    /// The option that names points, for an error about one.
    fn point_option(&self) -> &'static str {
        "--dead"
    }

    fn destination(&self) -> Destination {
        Destination::default()
    }

    /// The rules that `--where` judges by.
    fn preferences(&self) -> Option<&Preferences> {
        None
    }

    /// The fewest workers, unless the user says how many.
    fn least_jobs(&self) -> usize {
        1
    }

    fn games_per_unit(&self) -> usize {
        128
    }

    /// Stands for a game that could not be read, and names the columns.
    fn blank_row(&self) -> Self::Row {
        Self::Row::default()
    }

    /// What `--fields` has chosen.
    fn columns(&self) -> Option<&Columns> {
        None
    }

    /// Lines up what the pages have listed.
    fn listing(&self) -> Option<Listing> {
        self.columns().map(Columns::listing)
    }

    fn header(&self) -> String {
        self.columns()
            .map_or_else(|| rows::header(self.format(), &self.blank_row()), Columns::header)
    }

    /// Writes a game's row, or its chosen columns.
    fn write_row(
        &self,
        game: &Game<'_>,
        row: &impl Serialize,
        page: &mut Page<Self::Totals>,
    ) -> Result<(), Error> {
        match self.columns() {
            Some(columns) => columns.write(game, row, &mut page.out, &mut page.listed)?,
            None => rows::write(self.format(), game.place(), row, None, &mut page.out),
        }
        Ok(())
    }

    fn game(
        &self,
        game: &Game<'_>,
        tools: &mut Self::Tools,
        page: &mut Page<Self::Totals>,
    ) -> Result<(), Error>;

    /// What the output gets of a game that was not chosen. A file that is replaced must keep it.
    fn pass_over(&self, game: &Game<'_>, is_in_place: bool) -> Option<Piece> {
        is_in_place.then(|| Piece::kept(game, is_in_place))
    }

    /// For what could not be read, and for the errors of [`Task::game`].
    fn failure(&self, place: Place<'_>, error: &Error, page: &mut Page<Self::Totals>) {
        self.refuse(place, &advice::on_error(error, self.point_option()), error.into(), page);
    }

    /// Adds a page's totals to the run's. Pages come in input order.
    fn absorb(&self, _totals: &mut Self::Totals, _page: Self::Totals, _out: &mut Vec<u8>) {}

    /// Whether there is no use in reading on.
    fn has_failed(&self, _totals: &Self::Totals) -> bool {
        false
    }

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
        if let Some(columns) = self.columns() {
            columns.write_failure(place, reason, &mut page.out);
        } else if self.format() != Format::Text {
            rows::write(self.format(), place, &self.blank_row(), Some(reason), &mut page.out);
        }
    }
}
