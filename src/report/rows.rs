//! A row for each game, with a command's own keys or with chosen ones and any of the game's fields.

use serde::Serialize;
use serde_json::{Map, Value};

use super::listing::Listing;
use super::text::printable;
use crate::collection::query::facts::Value as Fact;
use crate::collection::query::fields::{Column, Kind};
use crate::formats::rows::{self, Format};
use crate::{Error, Game, Place, Preferences};

/// Writes a row for each game, between its place and its error.
///
/// ```
/// use sgfkit::report::Rows;
/// use sgfkit::{Format, Preferences, Validation, Validator};
///
/// let game = sgfkit::games(b"(;PB[Shusaku];B[qd])").next().unwrap()?;
/// let names = ["black", "legal"].map(String::from);
/// let rows = Rows::new(Format::Csv, &Validation::default()).choose(&names, Preferences::default())?;
/// let mut table = rows.header();
/// rows.write(&game, &Validator::new().validate(&game), &mut table)?;
/// assert_eq!(table, "black,legal\nShusaku,true\n");
/// # Ok::<(), sgfkit::Error>(())
/// ```
#[derive(Clone, Default)]
pub struct Rows {
    /// Their form. As text, only chosen columns are written, and a [`Listing`] lines them up.
    pub format: Format,
    has_errors: bool,
    blank: Map<String, Value>,
    /// Each name, with its field unless it is a key of the row.
    chosen: Vec<(String, Option<Column>)>,
    preferences: Preferences,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Cell<'a> {
    Field(Fact<'a>),
    Key(Value),
}

impl Cell<'_> {
    fn text(&self, format: Format) -> String {
        match (self, format) {
            (Cell::Field(Fact::Null) | Cell::Key(Value::Null), Format::Text) => "-".to_owned(),
            (Cell::Field(fact), Format::Text) => printable(&fact.to_string()).into_owned(),
            (Cell::Key(Value::String(text)), Format::Text) => printable(text).into_owned(),
            (Cell::Field(text @ (Fact::Text(_) | Fact::Texts(_))), _) => {
                rows::inert(&text.to_string()).into_owned()
            }
            (Cell::Field(fact), _) => fact.to_string(),
            (Cell::Key(value), _) => rows::cell(value),
        }
    }
}

struct Named<'a>(Vec<(&'a str, Cell<'a>)>);

impl Serialize for Named<'_> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(name, cell)| (name, cell)))
    }
}

impl Rows {
    /// `blank` names the columns, and stands for a game that gets no answer.
    pub fn new(format: Format, blank: &impl Serialize) -> Rows {
        Rows { format, blank: rows::fields(blank), ..Rows::default() }
    }

    /// Has only these columns, if any are named. A key of the row comes before a field of the same name.
    pub fn choose(mut self, names: &[String], preferences: Preferences) -> Result<Rows, Error> {
        for name in names.iter().map(|name| name.trim()) {
            if self.blank.contains_key(name) {
                self.chosen.push((name.to_owned(), None));
                continue;
            }
            let keys = Vec::from_iter(self.blank.keys().map(String::as_str)).join(", ");
            let fields = Column::all_named(name).map_err(|message| match &*keys {
                "" => Error::NoSuchField(message),
                _ => Error::NoSuchField(format!(
                    "{message}\nBesides the fields of a game, it takes {keys}"
                )),
            })?;
            self.chosen
                .extend(fields.into_iter().map(|field| (field.name().to_owned(), Some(field))));
        }
        if self.format == Format::Jsonl {
            let mut seen = std::collections::HashSet::new();
            self.chosen.retain(|column| seen.insert(column.0.clone()));
        }
        Ok(Rows { preferences, ..self })
    }

    /// Ends chosen columns with `error` in a table too, so that what gets no answer has a row.
    #[must_use]
    pub fn with_errors(self) -> Rows {
        Rows { has_errors: true, ..self }
    }

    /// Whether [`Rows::write`] is to be used. If not, a game is told in words.
    pub fn are_wanted(&self) -> bool {
        self.format != Format::Text || self.are_chosen()
    }

    /// Whether any columns were chosen.
    pub fn are_chosen(&self) -> bool {
        !self.chosen.is_empty()
    }

    /// Whether a column of this name was chosen.
    pub fn has(&self, name: &str) -> bool {
        self.chosen.iter().any(|column| column.0 == name)
    }

    /// What lines them up, if they are text.
    pub fn listing(&self) -> Option<Listing> {
        let column = |(name, field): &(String, Option<Column>)| {
            (name.clone(), field.as_ref().map(|field| field.kind() == Kind::Number))
        };
        (self.format == Format::Text && self.are_chosen())
            .then(|| Listing::new(self.chosen.iter().map(column).collect()))
    }

    /// The names of the columns, if the format has a header.
    pub fn header(&self) -> String {
        let mut out = String::new();
        if !self.are_chosen() {
            out = rows::header(self.format, &self.blank);
        } else if matches!(self.format, Format::Csv | Format::Tsv) {
            let names = self.chosen.iter().map(|column| column.0.clone());
            rows::line(
                self.format,
                names.chain(self.has_errors.then(|| "error".to_owned())),
                &mut out,
            );
        }
        out
    }

    /// Adds the row of a game to `out`.
    pub fn write(
        &self,
        game: &Game<'_>,
        row: &impl Serialize,
        out: &mut String,
    ) -> Result<(), Error> {
        if !self.are_chosen() {
            rows::write(self.format, game.place(), row, None, out);
            return Ok(());
        }
        let own = if self.chosen.iter().any(|column| column.1.is_none()) {
            rows::fields(row)
        } else {
            Map::new()
        };
        game.with_facts(&self.preferences, |facts| {
            let cell = |name: &str, field: Option<&Column>| match field {
                Some(field) => Cell::Field(field.read(facts)),
                None => Cell::Key(own.get(name).cloned().unwrap_or_default()),
            };
            self.write_chosen(game.place(), cell, None, out);
        })
    }

    /// Adds the row of what gets no answer, if the rows have a place for an error.
    pub fn write_failure(&self, place: Place<'_>, reason: &str, out: &mut String) {
        let cell = |name: &str, _: Option<&Column>| match name {
            "path" => Cell::Key(place.path.to_string_lossy().into()),
            "game" => Cell::Key(place.game.into()),
            _ => Cell::Key(Value::Null),
        };
        match self.format {
            Format::Text => {}
            format if !self.are_chosen() => {
                rows::write(format, place, &self.blank, Some(reason), out)
            }
            Format::Csv | Format::Tsv if !self.has_errors => {}
            _ => self.write_chosen(place, cell, Some(reason), out),
        }
    }

    fn write_chosen<'c>(
        &self,
        place: Place<'_>,
        mut cell: impl FnMut(&str, Option<&Column>) -> Cell<'c>,
        error: Option<&str>,
        out: &mut String,
    ) {
        let cells = self.chosen.iter().map(|(name, field)| (&**name, cell(name, field.as_ref())));
        match self.format {
            Format::Text => out.extend(
                cells.map(|cell| cell.1.text(Format::Text) + "\t").chain(["\n".to_owned()]),
            ),
            Format::Jsonl => {
                let others = cells.filter(|cell| !["path", "game"].contains(&cell.0));
                rows::write(self.format, place, &Named(others.collect()), error, out);
            }
            format => {
                let error =
                    self.has_errors.then(|| rows::inert(error.unwrap_or_default()).into_owned());
                rows::line(format, cells.map(|cell| cell.1.text(format)).chain(error), out);
            }
        }
    }
}
