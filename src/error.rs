//! Why a game gets no answer.

use crate::go::Size;
use crate::sgf::{PropertyError, Refusal};
use crate::text::limit::describe_io;

/// Why a game cannot be read, or a question about it cannot be answered.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The text holds no game.
    #[error("{0}")]
    NoGame(String),
    /// The game is past a limit, such as that of 64 MiB or 2,000,000 nodes.
    #[error("{0}")]
    TooLarge(String),
    /// The record is not of Go, or has no usable board size.
    #[error("{0}")]
    Unplayable(String),
    /// A file cannot be read, for this reason.
    #[error("cannot be read: {0}")]
    Unreadable(String),
    /// An archive cannot be unpacked in full.
    #[error("{0}")]
    DamagedArchive(String),
    /// An archive is locked, lacks a volume, or is of a kind that is not read.
    #[error("cannot be opened: {0}")]
    UnopenedArchive(String),
    /// No charset has this name.
    #[error("no charset is named `{0}`")]
    NoSuchCharset(String),
    /// The game's text would have to be written in another charset, and its own is only guessed.
    #[error("its charset is only guessed, so text outside ASCII cannot move into it or out of it")]
    GuessedCharset,
    /// No field has some name; the text says which, and what may be meant.
    #[error("{0}")]
    NoSuchField(String),
    /// A property cannot have some value; the text says what it takes.
    #[error("{0}")]
    BadValue(String),
    /// The game's board does not go with that of the arrays.
    #[error("its board is {found}, and that of the arrays is {wanted}")]
    #[allow(missing_docs)]
    OtherBoard { found: Size, wanted: Size },
    /// The game has fewer lines.
    #[error("there is no variation {wanted}; the last is {last}")]
    #[allow(missing_docs)]
    NoSuchVariation { wanted: u32, last: u32 },
    /// The line has fewer moves.
    #[error("there is no move {wanted}; the game has {moves} move{}", if *.moves == 1 { "" } else { "s" })]
    #[allow(missing_docs)]
    NoSuchMove { wanted: u32, moves: u32 },
    /// A name was given that no point of this board has.
    #[error("`{0}` is not a point of this {1} board")]
    NoSuchPoint(String, Size),
    /// A stone was called dead on a point that is empty.
    #[error("there is no stone on {0} at the end of the game")]
    NoStone(String),
    /// One chain was called both dead and alive.
    #[error("the chain at {0} is called both dead and alive")]
    DeadAndAlive(String),
    /// The picture would be too large.
    #[error("the picture would be too large")]
    PictureTooLarge,
    /// The game would take more figures than this limit.
    #[error("it would take more than {0} figures")]
    TooManyFigures(usize),
    /// The game cannot be put into the form that was asked for.
    #[error("{0}")]
    Unwritable(String),
    /// The game lies in an archive, or in another format than SGF.
    #[error("only a plain SGF file can be changed in place")]
    NotPlain,
    /// So many boards would be printed that they do not fit into memory.
    #[error("its {0} boards are too many to print")]
    TooManyBoards(usize),
    /// A temporary file, in which games wait, has failed for this reason.
    #[error("the temporary file in {} failed: {}", std::env::temp_dir().display(), .0)]
    Temporary(String),
    /// An engine failed; the text names it and the cause.
    #[error("{0}")]
    Engine(String),
    /// An engine will not take this game, or gives no sound answer. It still takes others.
    #[error("{0}")]
    EngineRefusal(String),
    /// The record has no review, or has one that cannot be used for this reason.
    #[error("{}", .0.map_or("it has no review".to_owned(), |why| format!("its review cannot be used, as {why}")))]
    NoReview(Option<&'static str>),
    /// An engine did not answer in time.
    #[error("{0}")]
    EngineTimeout(String),
    /// A fault in sgfkit, and not in the record.
    #[error("sgfkit failed on this game; please report it with the file")]
    Internal,
}

impl Error {
    pub(crate) fn refused(refusal: Refusal) -> Error {
        match refusal.is_limit() {
            true => Error::TooLarge(refusal.to_string()),
            false => Error::NoGame(refusal.to_string()),
        }
    }

    pub(crate) fn unreadable(error: &std::io::Error) -> Error {
        Error::Unreadable(describe_io(error))
    }
}

/// Files that are read or written by name have errors of their own, so any other is a temporary one.
impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Error {
        Error::Temporary(describe_io(&error))
    }
}

impl From<PropertyError> for Error {
    fn from(error: PropertyError) -> Error {
        match error {
            PropertyError::GuessedCharset => Error::GuessedCharset,
            other => Error::Unwritable(other.to_string()),
        }
    }
}
