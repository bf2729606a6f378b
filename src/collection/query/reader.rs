//! Chosen facts of games, as the rows of a table.

use serde::Serialize;

use super::facts::Value;
use super::fields::{Column, usual_fields};
use crate::Error;
use crate::record::{Game, Preferences};

/// Reads the fields of `sgfkit info` from game after game.
///
/// ```
/// let game = sgfkit::games(b"(;PB[Shusaku]KM[6,5];B[qd])").next().unwrap()?;
/// let row = sgfkit::Fields::named(["black", "komi", "moves", "PW"])?.read(&game)?;
/// assert_eq!(serde_json::to_string(&row)?, r#"["Shusaku",6.5,1,null]"#);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Fields {
    pub(crate) columns: Vec<Column>,
}

impl Fields {
    /// Every field but `finding` and `opponent`, which must be named. Later releases may add some at the end.
    pub fn all() -> Fields {
        Fields { columns: usual_fields().map(Column::Field).collect() }
    }

    /// Fields, or properties in capitals. A name such as `player` stands for two.
    pub fn named(names: impl IntoIterator<Item: AsRef<str>>) -> Result<Fields, Error> {
        let columns: Result<Vec<_>, _> =
            names.into_iter().map(|name| Column::all_named(name.as_ref().trim())).collect();
        Ok(Fields { columns: columns.map_err(Error::NoSuchField)?.concat() })
    }

    /// In the order of a row.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.columns.iter().map(Column::name)
    }

    /// A list of numbers, texts, flags and nulls.
    pub fn read(&mut self, game: &Game<'_>) -> Result<impl Serialize + Send + use<>, Error> {
        game.with_facts(&Preferences::default(), |facts| {
            self.columns
                .iter()
                .map(|column| column.read(facts).into_owned())
                .collect::<Vec<Value<'static>>>()
        })
    }
}
