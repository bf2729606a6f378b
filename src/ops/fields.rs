//! Chosen facts of games, as the rows of a table.

use serde::Serialize;

use crate::Error;
use crate::game::Game;
use crate::query::facts::Value;
use crate::query::fields::{Column, FIELDS};
use crate::record::Preferences;
use crate::rules::Referee;

/// Reads the fields of `sgfkit info` from game after game.
///
/// ```
/// let game = sgfkit::games(b"(;PB[Shusaku]KM[6,5];B[qd])").next().unwrap()?;
/// let row = sgfkit::Fields::named(["black", "komi", "moves", "PW"])?.read(&game)?;
/// assert_eq!(serde_json::to_string(&row)?, r#"["Shusaku",6.5,1,null]"#);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Fields {
    columns: Vec<Column>,
    referee: Referee,
}

impl Clone for Fields {
    fn clone(&self) -> Fields {
        Fields { columns: self.columns.clone(), referee: Referee::default() }
    }
}

impl Fields {
    /// Every field. Later releases may add some at the end.
    pub fn all() -> Fields {
        Fields { columns: FIELDS.iter().map(Column::Field).collect(), referee: Referee::default() }
    }

    /// Fields, or properties in capitals. A name such as `player` stands for two.
    pub fn named(names: impl IntoIterator<Item: AsRef<str>>) -> Result<Fields, Error> {
        let columns: Result<Vec<_>, _> =
            names.into_iter().map(|name| Column::all_named(name.as_ref())).collect();
        Ok(Fields {
            columns: columns.map_err(Error::NoSuchField)?.concat(),
            referee: Referee::default(),
        })
    }

    /// In the order of a row.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.columns.iter().map(Column::name)
    }

    /// A list of numbers, texts, flags and nulls.
    pub fn read(&mut self, game: &Game<'_>) -> Result<impl Serialize + Send + use<>, Error> {
        game.with_facts(&Preferences::default(), &mut self.referee, |facts| {
            self.columns
                .iter()
                .map(|column| column.read(facts).into_owned())
                .collect::<Vec<Value<'static>>>()
        })
    }
}
