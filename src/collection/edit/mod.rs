//! Changes game information, and leaves every other byte as it was.

pub(crate) mod names;
pub(crate) mod proposal;
pub(crate) mod sheet;
mod spoilt;
pub(crate) mod table;

use serde::Serialize;

use super::query::fields::Column;
use crate::record::changes::{self, Changed, Setting};
use crate::record::rewrite::Rewritten;
use crate::record::standard_form;
use crate::record::{Game, Preferences};
use crate::sgf::Id;
use crate::text::Evidence;
use crate::{Error, collection};
pub(crate) use names::Names;
pub(crate) use sheet::SheetError;
pub(crate) use table::{Applied, Corrections};

/// Changes game information. A table wins over the names, and a setting over both.
///
/// ```
/// use sgfkit::{Editor, Names, Sheet};
///
/// let names = Names::read(&Sheet::read("Cho U,张栩".as_bytes(), None)?)?;
/// let settings = vec![sgfkit::setting("komi", "6,5")?];
/// let editor = Editor { names: Some(names), settings, ..Editor::default() };
/// let game = sgfkit::games("(;PB[张栩] ;B[pd])".as_bytes()).next().unwrap()?;
/// let edited = editor.edit(&game, Vec::new(), false)?;
/// assert_eq!(edited.text.unwrap(), b"(;PB[Cho U]KM[6.5] ;B[pd])");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Default)]
pub struct Editor {
    /// Unifies the players' names.
    pub names: Option<Names>,
    /// Has values for single games.
    pub table: Option<Corrections>,
    /// Apply to every game.
    pub settings: Vec<Setting>,
    /// Whether the charset that the user has given was needed for the table or the names.
    pub shares_charset: bool,
}

/// What an [`Editor`] did to one game.
#[derive(Default, Serialize)]
pub struct Edited {
    /// Whether it did anything.
    pub changed: bool,
    /// Each property that has another value now.
    pub changes: Vec<Changed>,
    /// The charset that the game was in, if it had to move to UTF-8.
    pub moved_from: Option<&'static str>,
    /// `None` if nothing changed.
    #[serde(skip)]
    pub text: Option<Vec<u8>>,
}

/// Whether the game was read in the charset that was given, against its own word.
fn names_another_charset(game: &Game<'_>) -> bool {
    let (tree, charset) = (game.tree(), game.tree().charset());
    let is_other = |named| named != charset.encoding && named != encoding_rs::UTF_8;
    charset.evidence == Evidence::Given && tree.declared_encoding().is_some_and(is_other)
}

/// A field or a property with its new value, as the standard spells that.
pub fn setting(name: &str, value: &str) -> Result<Setting, Error> {
    let name = changeable(property_named(name)?)?;
    if value.trim().is_empty() {
        return Err(Error::BadValue(format!("the value of {name} is empty")));
    }
    let value = standard_form(&name, value, None).map_err(Error::BadValue)?;
    Ok((name, Some(value)))
}

impl Editor {
    /// What the table has to say of this game. It is added to `matches`.
    pub fn corrections(
        &self,
        game: &Game<'_>,
        files: &mut collection::FileIdentities,
        matches: &mut Applied,
    ) -> Result<Vec<Setting>, Error> {
        let Some(table) = &self.table else { return Ok(Vec::new()) };
        let file = files.of(game.path());
        game.with_facts(&Preferences::default(), |facts| table.corrections(file, facts, matches))
    }

    /// The game with the table's `corrections` and all else. It must be in a plain file to change in place.
    pub fn edit(
        &self,
        game: &Game<'_>,
        corrections: Vec<Setting>,
        is_in_place: bool,
    ) -> Result<Edited, Error> {
        let record = game.record()?;
        let unified = [("PB", Id::PB), ("PW", Id::PW)].into_iter().filter_map(|(name, id)| {
            let known = self.names.as_ref()?.name_for(&record.info_text(id)?)?;
            Some((name.to_owned(), Some(known.to_owned())))
        });
        let wanted: Vec<_> =
            unified.chain(corrections).chain(self.settings.iter().cloned()).collect();
        if wanted.is_empty() {
            return Ok(Edited::default());
        }
        if self.shares_charset && names_another_charset(game) {
            let reason = "its CA names another charset than the table's; save the table as UTF-8";
            return Err(Error::Unwritable(reason.to_owned()));
        }
        let mut tree = game.to_tree();
        let changes = changes::set(&mut tree, &wanted)?;
        if changes.is_empty() {
            return Ok(Edited::default());
        }
        game.check_replaceable(is_in_place)?;
        let Rewritten { text, moved_from } = game.rewritten(tree)?;
        Ok(Edited { changed: true, changes, moved_from, text: Some(text) })
    }
}

/// The one property that a name stands for: its own in any letter case, or that of a field.
pub fn property_named(name: &str) -> Result<String, Error> {
    let column = Column::typed(name).map_err(Error::NoSuchField)?;
    let unrecorded =
        || Error::NoSuchField(format!("`{}` is worked out and not recorded", column.name()));
    column.property().map(str::to_owned).ok_or_else(unrecorded)
}

/// As [`property_named`], for game information, which says nothing of the play.
pub fn information_named(name: &str) -> Result<String, Error> {
    let column = Column::typed(name).map_err(Error::NoSuchField)?;
    let other = || {
        Error::NoSuchField(format!(
            "`{}` is not game information, as `komi` and `PB` are",
            column.name()
        ))
    };
    column.game_information().map(str::to_owned).ok_or_else(other)
}

/// The property, if a record is still read rightly when that is changed or removed.
pub fn changeable(property: String) -> Result<String, Error> {
    match &*property {
        "B" | "W" | "SZ" | "GM" | "FF" | "CA" => Err(Error::BadValue(format!(
            "{property} cannot be changed: the record would be misread"
        ))),
        _ => Ok(property),
    }
}
