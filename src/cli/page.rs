//! What a command has to say about a run of games.

use sgfkit::report::{path_name, printable};
use sgfkit::{Coverage, Error, Game, Piece, say};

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
            NoGame(_) | TooLarge(_) | TooManyBoards(_) | Unplayable(_) | Unwritable(_) => {
                Status::Negative
            }
            DamagedArchive(_) | UnopenedArchive(_) | GuessedCharset | NotPlain | NoReview(_) => {
                Status::Negative
            }
            _ => Status::Trouble,
        }
    }
}

sgfkit::totals! {
    pub struct Counts {
        pub games: u64,
        pub failures: u64,
        /// Of the games, those that got no answer.
        pub refused: u64,
        pub left_out: u64,
        /// In other shards, or not among the numbers asked for.
        pub elsewhere: u64,
        /// The files that are no records.
        pub skipped: u64,
    }
}

#[derive(Default)]
pub struct Page<T = ()> {
    pub out: String,
    pub err: String,
    /// Records or pictures, which go to the run's output.
    pub pieces: Vec<Piece>,
    pub totals: T,
    pub status: Status,
    pub(super) counts: Counts,
    pub(super) coverage: Coverage,
}

impl<T> Page<T> {
    pub fn raise(&mut self, status: Status) {
        self.status = self.status.max(status);
    }

    pub fn fail_if(&mut self, is_negative: bool) {
        self.raise(if is_negative { Status::Negative } else { Status::Fine });
    }

    pub fn mention_damage(&mut self, game: &Game<'_>) {
        for (line, column, what) in game.damage() {
            let column = column.map(|column| format!(":{column}")).unwrap_or_default();
            say!(
                self.err,
                "sgfkit: {}:{line}{column}: damaged: {}",
                path_name(game.path()),
                printable(what)
            );
            self.raise(Status::Negative);
        }
    }
}
