//! Changes game information, and leaves every other byte as it was.

mod names;
mod proposal;
mod sheet;
mod table;

use std::path::PathBuf;

use serde::Serialize;

use super::rewrite::Rewritten;
use crate::formats::header::{self, Changed, Displaced};
use crate::formats::reshape;
use crate::game::Game;
use crate::record::{Preferences, Record};
use crate::rules::Referee;
use crate::sgf::Id;
use crate::{Error, batch};
pub(crate) use names::Names;
pub(crate) use proposal::Proposal;
pub(crate) use sheet::SheetError;
pub(crate) use table::{Matches, Table};

/// A property and its new value, in standard form. `None` removes it.
pub(crate) type Setting = (String, Option<String>);

/// What is to be changed. A table wins over the names, and a setting over both.
#[derive(Default)]
pub(crate) struct Editor {
    pub names: Option<Names>,
    pub table: Option<Table>,
    pub settings: Vec<Setting>,
}

/// Kept by a worker from one game to the next.
#[derive(Default)]
pub(crate) struct Desk {
    referee: Referee,
    /// With its identity.
    last_file: Option<(PathBuf, u64)>,
}

#[derive(Default, Serialize)]
pub(crate) struct Edited {
    pub changed: bool,
    pub changes: Vec<Changed>,
    /// The charset that the game was in, if it had to move to UTF-8.
    pub moved_from: Option<&'static str>,
    /// `None` if nothing changed.
    #[serde(skip)]
    pub text: Option<Vec<u8>>,
}

impl Editor {
    /// What the table has to say of this game. It is added to `matches`.
    pub fn corrections(
        &self,
        game: &Game<'_>,
        desk: &mut Desk,
        matches: &mut Matches,
    ) -> Result<Vec<Setting>, Error> {
        let Some(table) = &self.table else { return Ok(Vec::new()) };
        desk.last_file.take_if(|last| last.0 != game.path());
        let file = desk
            .last_file
            .get_or_insert_with(|| (game.path().into(), batch::identity(game.path())))
            .1;
        game.with_facts(&Preferences::default(), &mut desk.referee, |facts| {
            table.corrections(file, facts, matches)
        })
    }

    pub fn edit(&self, game: &Game<'_>, corrections: Vec<Setting>) -> Result<Edited, Error> {
        let record = game.record()?;
        let unified = [("PB", Id::PB), ("PW", Id::PW)].into_iter().filter_map(|(name, id)| {
            let known = self.names.as_ref()?.name_for(&record.info_text(id)?)?;
            Some((name.to_owned(), Some(known.to_owned())))
        });
        let wanted: Vec<_> =
            unified.chain(corrections).chain(self.settings.iter().cloned()).collect();
        let mut values: Vec<(&str, Option<String>)> = Vec::new();
        for (name, value) in &wanted {
            values.retain(|earlier| earlier.0 != name);
            values.push((name, value.clone()));
        }
        // A custom rule set would overrule the new one.
        if values.iter().any(|value| value.0 == "RU") && record.info(Id::XR).is_some() {
            values.push(("XR", None));
        }
        if values.is_empty() {
            return Ok(Edited::default());
        }
        let mut tree = game.to_tree();
        let changes = header::change(&mut tree, &values, Displaced::Dropped);
        if changes.is_empty() {
            return Ok(Edited::default());
        }
        // Stones that only the header implied must not go with it.
        if Record::read(tree.view())?.implied_stones != record.implied_stones {
            reshape::write_implied_stones(&record, &mut tree);
        }
        let Rewritten { text, moved_from } = game.rewritten(tree)?;
        Ok(Edited { changed: true, changes, moved_from, text: Some(text) })
    }
}
