//! What one game adds to an output.

use std::path::PathBuf;

use crate::record::{Game, Place};

/// What one game adds to an output.
#[derive(Default)]
pub struct Piece {
    pub(crate) source: PathBuf,
    /// Its number there. A number that starts again is of another file with the same name.
    pub(crate) game: Option<u64>,
    /// Goes after the file's name, where each game or part gets a file of its own.
    pub(crate) suffix: String,
    /// Of a file of its own, without the extension. It is numbered if it is taken.
    pub(crate) name: Option<PathBuf>,
    /// What it is sorted by, if the output is sorted.
    pub(crate) order: Vec<u8>,
    pub(crate) bytes: Vec<u8>,
    pub(crate) state: State,
    /// Whether its source has no other game.
    pub(crate) is_alone: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum State {
    Unchanged,
    #[default]
    Changed,
    /// A part of the source could not be read, so the source must not be replaced.
    Missing,
    /// The run stopped before this game, so no file may lack it.
    Unfinished,
}

impl Piece {
    /// It goes where the other games of its file go.
    pub fn new(place: Place<'_>, bytes: Vec<u8>) -> Piece {
        let (source, is_alone) = (place.path.to_owned(), place.is_only_game);
        Piece { source, game: place.game, bytes, is_alone, ..Piece::default() }
    }

    /// Of no one game. In a folder it has this name.
    pub fn named(name: &str, bytes: Vec<u8>) -> Piece {
        Piece::new(Place::whole_file(name.as_ref()), bytes)
    }

    /// In a file of its own, numbered if its source holds several games.
    pub fn apart(place: Place<'_>, part: Option<String>, bytes: Vec<u8>) -> Piece {
        let game = place.game.filter(|_| !place.is_only_game).map(|game| format!("{game:04}"));
        let suffix = game.into_iter().chain(part).map(|part| format!("-{part}")).collect();
        Piece { suffix, ..Piece::new(place, bytes) }
    }

    /// The game as it is, which is no reason to replace its file.
    pub fn kept(game: &Game<'_>, is_in_place: bool) -> Piece {
        let state =
            if is_in_place && !game.is_replaceable() { State::Missing } else { State::Unchanged };
        Piece { state, ..Piece::new(game.place(), game.kept_text()) }
    }

    /// Stands for what could not be read, so that its file is not replaced without it.
    pub fn missing(place: Place<'_>) -> Piece {
        Piece { state: State::Missing, ..Piece::new(place, Vec::new()) }
    }

    /// Stands for a game that the run did not get to. The file that it belongs in is not written.
    pub fn unfinished(place: Place<'_>) -> Piece {
        Piece { state: State::Unfinished, ..Piece::new(place, Vec::new()) }
    }

    /// Says whether it is a reason to replace its file.
    #[must_use]
    pub fn changed(self, is_changed: bool) -> Piece {
        Piece { state: if is_changed { State::Changed } else { State::Unchanged }, ..self }
    }

    /// Puts a line break first, for a file whose last line has none.
    #[must_use]
    pub fn on_a_new_line(mut self) -> Piece {
        self.bytes.insert(0, b'\n');
        self
    }

    /// What is written.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }
}
