//! Reads a few games into memory, for the commands that need them side by side.

use anyhow::Result;

use super::options::{Global, Inputs};
use super::session::Session;
use super::task::{Page, Status, Task};
use crate::Error;
use crate::game::Game;
use crate::table::Format;

type Games = Vec<Game<'static>>;

struct Gather {
    most: usize,
}

impl Task for Gather {
    type Tools = ();
    type Totals = Games;
    type Row = ();

    fn tools(&self) {}

    fn format(&self) -> Format {
        Format::Text
    }

    fn game(&self, game: &Game<'_>, _: &mut (), page: &mut Page<Games>) -> Result<(), Error> {
        game.record().map(|_| page.totals.push(game.clone().into_owned()))
    }

    fn absorb(&self, games: &mut Games, page: Games, _out: &mut Vec<u8>) {
        games.extend(page.into_iter().take(self.most - games.len()));
    }
}

/// Up to `most` games, and what their reading came to.
pub fn gather(inputs: &Inputs, most: usize, global: &Global) -> Result<(Games, Status)> {
    let task = Gather { most };
    let mut session = Session::open(&task, inputs, global)?;
    session.read()?;
    Ok((std::mem::take(session.totals()), session.status()))
}
