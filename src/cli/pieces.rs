//! What a game adds to an output that holds whole records.

use crate::batch::sink::{Piece, State};
use crate::game::Game;

impl Piece {
    /// The game as it is.
    pub fn kept(game: &Game<'_>, is_in_place: bool) -> Piece {
        let state =
            if is_in_place && !game.is_replaceable() { State::Missing } else { State::Unchanged };
        Piece { state, ..Piece::new(game.place(), game.kept_text()) }
    }
}
