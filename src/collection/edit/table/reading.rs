//! Reads a table of corrections.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::{Cell, Corrections, Key, Row};
use crate::collection;
use crate::collection::edit::sheet::{self, Quotes, SEPARATORS, Sheet, SheetError};
use crate::collection::edit::spoilt;
use crate::collection::query::fields::Column;
use crate::go::Points;
use crate::record::standard_form;
use crate::record::typed_date::{self, DayOrder};

/// A title may take so many rows.
const MOST_ABOVE: usize = 30;
const KEYS: [&str; 3] = ["path", "game", "fingerprint"];
/// Columns for people to read.
const REMARKS: [&str; 4] = ["", "note", "notes", "error"];

fn is_header(row: &sheet::Row) -> bool {
    let is_key =
        |cell: &String| ["path", "fingerprint"].iter().any(|key| cell.eq_ignore_ascii_case(key));
    row.cells.len() > 1 && row.cells.iter().any(is_key)
}

/// Where each of [`KEYS`] stands, and each other column that is not a remark.
struct Layout {
    keys: [Option<usize>; 3],
    columns: Vec<(usize, Column)>,
}

impl Layout {
    fn of(header: &sheet::Row) -> Result<Layout, SheetError> {
        let mut layout = Layout { keys: [None; 3], columns: Vec::new() };
        let mut seen = HashSet::new();
        for (at, name) in header.cells.iter().enumerate() {
            if REMARKS.contains(&&*name.to_lowercase()) || name.starts_with('#') {
                continue;
            }
            let column = Column::typed(name).map_err(|why| {
                header.fault(format!("{why} (a column of remarks starts with #)"))
            })?;
            let meaning = column.property().unwrap_or(column.name());
            if !seen.insert(meaning.to_owned()) {
                return Err(header.fault(format!("two columns give `{meaning}`; keep one")));
            }
            match KEYS.iter().position(|key| *key == column.name()) {
                Some(key) => layout.keys[key] = Some(at),
                None => layout.columns.push((at, column)),
            }
        }
        if layout.columns.iter().all(|column| column.1.game_information().is_none()) {
            return Err(header.fault("no column holds game information, such as `komi` or `PB`"));
        }
        Ok(layout)
    }
}

/// A path as it stands, or else from the table's folder, or as Windows or macOS wrote it.
fn located(path: &str, folder: &Path) -> Option<PathBuf> {
    let slashed = path.replace('\\', "/");
    let spellings = [path, &slashed, &crate::text::paths::composed(&slashed)];
    let mut places = [Path::new(""), folder]
        .into_iter()
        .flat_map(|from| spellings.iter().map(|path| from.join(path)));
    // A member of an archive has a file above it.
    places.find(|place| place.ancestors().any(Path::is_file))
}

/// The one order of day and month that the dates prove.
fn day_order(rows: &[sheet::Row], layout: &Layout) -> Option<DayOrder> {
    let dates = layout.columns.iter().filter(|column| column.1.property() == Some("DT"));
    let cells = dates.flat_map(|column| rows.iter().filter_map(|row| row.cells.get(column.0)));
    let mut orders = cells.filter_map(|cell| typed_date::order_of(cell));
    orders.next().filter(|&first| orders.all(|order| order == first))
}

/// Two stray quotation marks close each other, and make one cell of the rows between them.
fn has_swallowed_rows(row: &sheet::Row, layout: &Layout, separator: u8, folder: &Path) -> bool {
    let [path, _, stones] = layout.keys;
    row.inner_lines.iter().any(|line| {
        let cell = |at: Option<usize>| Some(line.split(char::from(separator)).nth(at?)?.trim());
        cell(path).is_some_and(|path| located(path, folder).is_some())
            || cell(stones).and_then(fingerprint).is_some()
    })
}

fn cell(index: usize, column: &Column, text: &str, order: Option<DayOrder>) -> Cell {
    let value = match column.game_information() {
        Some(name) if text != "-" => {
            spoilt::check(name, text).and_then(|()| standard_form(name, text, order)).map(Some)
        }
        _ => Ok(None),
    };
    Cell { column: index, text: text.to_owned(), value }
}

/// The separator, the header and the rows below it.
fn find_header(sheet: &Sheet) -> Result<(u8, sheet::Row, Vec<sheet::Row>), SheetError> {
    let found = SEPARATORS.into_iter().find_map(|separator| {
        let mut rows = sheet.rows(separator);
        Some((separator, rows.by_ref().take(MOST_ABOVE).find(is_header)?, rows.collect()))
    });
    found.ok_or_else(|| {
        let mut above = SEPARATORS.into_iter().flat_map(|mark| sheet.rows(mark).take(MOST_ABOVE));
        let reason = "no row names the columns, with `path` or `fingerprint` among them";
        (above.find(|row| row.quotes == Quotes::Open))
            .map_or(SheetError { line: 1, reason: reason.to_owned() }, |row| row.unclosed())
    })
}

impl Corrections {
    /// `folder` is the one that the table lies in.
    pub fn read(sheet: &Sheet, folder: &Path) -> Result<Corrections, SheetError> {
        let (separator, header, rows) = find_header(sheet)?;
        header.check_quotes()?;
        let layout = Layout::of(&header)?;
        let (order, columns) =
            (day_order(&rows, &layout), layout.columns.iter().map(|column| column.1.clone()));
        let mut table = Corrections {
            columns: columns.collect(),
            rows: Vec::new(),
            by_key: HashMap::new(),
            uses_fingerprints: false,
            paths: Vec::new(),
        };
        let mut files = HashMap::new();
        // Tables that were joined repeat their header.
        for row in rows.iter().filter(|row| row.cells != header.cells) {
            row.check_quotes()?;
            if has_swallowed_rows(row, &layout, separator, folder) {
                return Err(row.unclosed());
            }
            if row.cells.len() > header.cells.len() {
                let (cells, columns) = (row.cells.len(), header.cells.len());
                return Err(
                    row.fault(format!("the row has {cells} cells, and the header {columns}"))
                );
            }
            let text =
                |at: usize| row.cells.get(at).map(String::as_str).filter(|text| !text.is_empty());
            let filled =
                layout.columns.iter().enumerate().filter_map(|(index, (at, column))| {
                    Some(cell(index, column, text(*at)?, order))
                });
            let cells: Vec<_> = filled.collect();
            if !cells.is_empty() {
                let keys = layout.keys.map(|at| text(at?));
                let (key, about) = table.key(row, keys, folder, &mut files)?;
                let fingerprint = keys[2].and_then(fingerprint);
                table.add(key, Row { line: row.line, about, fingerprint, cells, several: None })?;
            }
        }
        Ok(table)
    }

    fn key(
        &mut self,
        row: &sheet::Row,
        [path, game, stones]: [Option<&str>; 3],
        folder: &Path,
        files: &mut HashMap<String, u64>,
    ) -> Result<(Key, String), SheetError> {
        let Some(path) = path else {
            let text =
                stones.ok_or_else(|| row.fault("the row has neither a path nor a fingerprint"))?;
            let wrong = || {
                row.fault(format!(
                    "`{text:.40}` is no fingerprint; a spreadsheet must keep that column as text"
                ))
            };
            self.uses_fingerprints = true;
            return Ok((
                Key::Fingerprint(fingerprint(text).ok_or_else(wrong)?),
                format!("the fingerprint {text}"),
            ));
        };
        let number = |text: &str| {
            let number = Points::parse(text)
                .filter(|number| number.fraction() == 0 && *number > Points::ZERO);
            number
                .map(|number| number.hundredths() as u64 / 100)
                .or(text.parse().ok().filter(|&number| number > 0))
                .ok_or_else(|| row.fault(format!("`{text:.40}` is not the number of a game")))
        };
        let file = *files.entry(path.to_owned()).or_insert_with(|| {
            let place = located(path, folder);
            self.paths.extend(place.clone());
            collection::identity(place.as_deref().unwrap_or(path.as_ref()))
        });
        let game = game.map(number).transpose()?;
        Ok((
            Key::Place(file, game),
            game.map_or(path.to_owned(), |game| format!("{path} (game {game})")),
        ))
    }

    /// Two rows for one game are joined, if they agree.
    fn add(&mut self, key: Key, row: Row) -> Result<(), SheetError> {
        let earlier = match self.by_key.entry(key) {
            Entry::Occupied(index) => &mut self.rows[*index.get()],
            Entry::Vacant(room) => {
                room.insert(self.rows.len());
                self.rows.push(row);
                return Ok(());
            }
        };
        for cell in row.cells {
            match earlier.cells.iter().find(|other| other.column == cell.column) {
                Some(other) if other.value != cell.value => {
                    let (name, line) = (self.columns[cell.column].name(), earlier.line);
                    let reason = format!("line {line} gives {} another `{name}`", row.about);
                    return Err(SheetError { line: row.line, reason });
                }
                Some(_) => {}
                None => earlier.cells.push(cell),
            }
        }
        Ok(())
    }
}

fn fingerprint(text: &str) -> Option<u64> {
    u64::from_str_radix(text, 16).ok().filter(|_| text.len() == 16)
}
