//! Reads a few games into memory, for the commands that need them side by side.

use anyhow::Result;

use super::options::{Format, Global, Inputs};
use super::session::Session;
use super::task::{Page, Status, Task};
use super::text::game_name;
use crate::batch::Entry;
use crate::record::Record;
use crate::sgf::Outline;
use crate::sgf::draft::Draft;

pub struct Gathered {
    pub name: String,
    text: Vec<u8>,
}

impl Gathered {
    pub fn of(entry: &Entry<'_>) -> Gathered {
        Gathered { name: game_name(entry.place).into_owned(), text: Draft::of(entry.tree).to_sgf() }
    }

    pub fn record<'a>(&'a self, outline: &'a mut Outline) -> Result<Record<'a>> {
        Ok(Record::read(outline.parse(&self.text, Some(encoding_rs::UTF_8))?)?)
    }
}

struct Gather {
    most: usize,
}

impl Task for Gather {
    type Scratch = ();
    type Totals = Vec<Gathered>;
    type Row = ();

    fn format(&self) -> Format {
        Format::Text
    }

    fn game(&self, entry: &Entry<'_>, _: &mut (), page: &mut Page<Vec<Gathered>>) {
        if self.record(entry, page).is_some() {
            page.totals.push(Gathered::of(entry));
        }
    }

    fn absorb(&self, games: &mut Vec<Gathered>, page: Vec<Gathered>, _out: &mut Vec<u8>) {
        games.extend(page.into_iter().take(self.most - games.len()));
    }
}

/// Up to `most` games, and what their reading came to.
pub fn gather(inputs: &Inputs, most: usize, global: &Global) -> Result<(Vec<Gathered>, Status)> {
    let task = Gather { most };
    let mut session = Session::open(&task, inputs, global)?;
    session.read()?;
    Ok((std::mem::take(session.totals()), session.status()))
}
