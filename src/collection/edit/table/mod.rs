//! A table of corrections: which game each row is for, and which of its cells are news.

mod reading;

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;

use super::{Setting, SheetError};
use crate::Absorb;
use crate::collection::query::facts::{Facts, Value};
use crate::collection::query::fields::{Column, Kind};
use crate::go::Points;
use crate::record::stones::Stones;
use crate::record::typed_date;
use crate::text::safe::printable;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Key {
    /// A file's identity, and the game's number unless it is the only one.
    Place(u64, Option<u64>),
    Fingerprint(u64),
}

struct Cell {
    column: usize,
    text: String,
    /// What it sets, or why it cannot. That is a fault only if the record says otherwise.
    value: Result<Option<String>, String>,
}

struct Row {
    line: u64,
    /// Its key, in words.
    about: String,
    /// Beside a path, this makes sure that the game is still the one that was meant.
    fingerprint: Option<u64>,
    cells: Vec<Cell>,
    /// How many games it was found to match, if that is several.
    several: Option<u64>,
}

/// A table of new values, keyed by path and game or by fingerprint.
pub struct Corrections {
    columns: Vec<Column>,
    rows: Vec<Row>,
    by_key: HashMap<Key, usize>,
    /// Whether any row has no path, and is keyed by its fingerprint.
    pub uses_fingerprints: bool,
    /// The files that it names and that exist, in its order.
    pub paths: Vec<PathBuf>,
}

/// What became of the rows, each by its index.
#[derive(Default)]
pub struct Applied {
    found: Vec<usize>,
    /// The place holds another game, or several.
    unfit: Vec<(usize, &'static str)>,
    /// The cells that cannot be applied to their games.
    pub faults: Vec<SheetError>,
    /// For each column that cannot be set, the cells that differ and the line of the first.
    passed_over: BTreeMap<usize, (u64, u64)>,
}

impl Applied {}

/// Whether the cell is this value, as `info` wrote it or as a spreadsheet gave it back.
fn is_unchanged(cell: &str, column: &Column, facts: &mut Facts<'_>) -> bool {
    let value = column.read(facts);
    let text = value.to_string();
    let (shown, is_flag) = (printable(text.trim()), matches!(value, Value::Flag(_)));
    // Saved in a charset that lacks them, characters turn into question marks.
    let is_mangled = || {
        let is_alike = |(now, was): (char, char)| now == was || (now == '?' && !was.is_ascii());
        cell.chars().count() == shown.chars().count()
            && cell.chars().zip(shown.chars()).all(is_alike)
    };
    let is_date = column.kind() == Kind::Date || ["DT", "raw_date"].contains(&column.name());
    let date = facts.record.date().and_then(|date| date.first()).filter(|_| is_date);
    cell == shown
        || cell == text.trim()
        || is_mangled()
        || (is_flag && cell.eq_ignore_ascii_case(&text))
        || Points::parse(cell).is_some_and(|number| Some(number) == Points::parse(&shown))
        || date.is_some_and(|date| !text.contains(',') && typed_date::may_mean(cell, date))
}

impl Corrections {
    /// Whether the games must be seen before it can be said that the table is sound.
    pub fn needs_trial(&self) -> bool {
        let is_suspect = |cell: &Cell| cell.value.is_err();
        self.uses_fingerprints || self.rows.iter().flat_map(|row| &row.cells).any(is_suspect)
    }

    pub(super) fn corrections(
        &self,
        file: u64,
        facts: &mut Facts<'_>,
        matches: &mut Applied,
    ) -> Vec<Setting> {
        let (place, record) = (facts.game.place(), facts.record);
        let fingerprint = std::cell::LazyCell::new(|| Stones::of(record).fingerprint());
        let by_stones = self.uses_fingerprints.then(|| Key::Fingerprint(*fingerprint));
        let keys =
            by_stones.into_iter().chain([Key::Place(file, None), Key::Place(file, place.game)]);
        let mut settings = Vec::new();
        for (key, &index) in keys.filter_map(|key| Some((key, self.by_key.get(&key)?))) {
            let row = &self.rows[index];
            if key == Key::Place(file, None) && !place.is_only_game {
                let is_first = place.game == Some(1);
                matches.unfit.extend(
                    is_first.then_some((index, "holds several games; add a column `game`")),
                );
            } else if row.fingerprint.is_some_and(|wanted| wanted != *fingerprint) {
                matches.unfit.push((index, "is now a game with another fingerprint"));
            } else if row.several.is_none() {
                matches.found.push(index);
                settings.extend(
                    row.cells.iter().filter_map(|cell| self.news(row, cell, facts, matches)),
                );
            }
        }
        settings
    }

    fn news(
        &self,
        row: &Row,
        cell: &Cell,
        facts: &mut Facts<'_>,
        matches: &mut Applied,
    ) -> Option<Setting> {
        let column = &self.columns[cell.column];
        if is_unchanged(&cell.text, column, facts) {
            return None;
        }
        let Some(name) = column.game_information() else {
            matches.passed_over.entry(cell.column).or_insert((0, row.line)).0 += 1;
            return None;
        };
        let fault =
            |why: &String| matches.faults.push(SheetError { line: row.line, reason: why.clone() });
        let value = cell.value.as_ref().map_err(fault).ok()?.clone();
        // `info` spelt out the comment's line breaks.
        let has_breaks = name == "GC" && column.read(facts).to_string().contains('\n');
        Some((
            name.to_owned(),
            value.map(|text| if has_breaks { text.replace("\\n", "\n") } else { text }),
        ))
    }

    fn games_by_row(&self, matches: &Applied) -> Vec<u64> {
        let mut games = vec![0; self.rows.len()];
        matches.found.iter().for_each(|&row| games[row] += 1);
        games
    }

    /// After a trial, keeps the rows that match several games from being applied.
    pub fn withhold_ambiguous(&mut self, trial: &Applied) {
        let games = self.games_by_row(trial);
        for (key, &index) in &self.by_key {
            let is_ambiguous = matches!(key, Key::Fingerprint(_)) && games[index] > 1;
            self.rows[index].several = is_ambiguous.then_some(games[index]);
        }
    }

    /// The rows that were not applied, and why.
    pub fn unmatched(&self, matches: &Applied) -> Vec<SheetError> {
        let (games, unfit) =
            (self.games_by_row(matches), HashMap::<_, _>::from_iter(matches.unfit.iter().copied()));
        let unmatched = self.rows.iter().enumerate().filter(|&(index, _)| games[index] == 0);
        let explain = |(index, row): (usize, &Row)| {
            let reason = match (row.several, unfit.get(&index)) {
                (Some(games), _) => {
                    format!("{} matches {games} games; give path and game", row.about)
                }
                (_, Some(why)) => format!("{} {why}", row.about),
                _ => format!("{} matches no game", row.about),
            };
            SheetError { line: row.line, reason }
        };
        unmatched.map(explain).collect()
    }

    /// The columns that cannot be set although they differ from the records.
    pub fn passed_over(&self, matches: &Applied) -> Vec<SheetError> {
        let explain = |(&column, &(cells, line)): (&usize, &(u64, u64))| {
            let (name, more) = (self.columns[column].name(), cells - 1);
            let others =
                if more > 0 { format!(", here and in {more} more") } else { String::new() };
            SheetError {
                line,
                reason: format!(
                    "`{name}` differs from the record{others}, but is not game information that can be set"
                ),
            }
        };
        matches.passed_over.iter().map(explain).collect()
    }
}

impl Absorb for Applied {
    fn absorb(&mut self, more: Applied) {
        self.found.extend(more.found);
        self.unfit.extend(more.unfit);
        self.faults.extend(more.faults);
        for (column, (cells, line)) in more.passed_over {
            self.passed_over.entry(column).or_insert((0, line)).0 += cells;
        }
    }
}
