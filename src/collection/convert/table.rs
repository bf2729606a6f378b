//! The rows of a game's moves. An archive has millions, so their cells are written ahead.

use std::fmt::Display;
use std::io::Write;

use crate::collection::query::facts::{Facts, Value};
use crate::collection::query::fields::Column;
use crate::formats::Losses;
use crate::formats::moves::{self, RowKind};
use crate::formats::rows::{self, Format};
use crate::go::{Color, Grid, Point, Referee, Rules, Size};
use crate::record::{Record, Winner};

const COLUMNS: [&str; 14] = [
    "path", "game", "width", "height", "winner", "move", "action", "color", "point", "x", "y",
    "captures", "captured", "legal",
];
const NUMBERS_AHEAD: u32 = 1000;

/// The form of the table, and the fields of the game that follow its own columns.
#[derive(Clone)]
pub struct MoveTable {
    /// The form of its rows.
    pub format: Format,
    fields: Vec<Column>,
}

/// A few cells, each with what comes before it.
#[derive(Clone)]
struct Cells {
    bytes: [u8; 48],
    length: u8,
}

impl Cells {
    fn of(text: &str) -> Cells {
        let mut bytes = [0; 48];
        bytes[..text.len()].copy_from_slice(text.as_bytes());
        Cells { bytes, length: text.len() as u8 }
    }

    /// A copy of a fixed length needs no call.
    #[inline(always)]
    fn put(&self, out: &mut Vec<u8>) {
        let end = out.len() + usize::from(self.length);
        out.extend_from_slice(&self.bytes);
        out.truncate(end);
    }
}

/// The cells that come again and again. Each worker keeps those of the last board.
pub(crate) struct Stock {
    numbers: Vec<Cells>,
    /// By the kind of row, then for nobody, Black and White.
    actions: [[Cells; 3]; 5],
    points: Grid<Cells>,
    no_point: Cells,
}

impl MoveTable {
    /// A field that is a column already is not repeated.
    pub fn new(format: Format, crate::Fields { columns: fields }: crate::Fields) -> MoveTable {
        let mut table = MoveTable { format, fields: Vec::new() };
        for field in fields {
            if table.names().all(|name| name != field.name()) {
                table.fields.push(field);
            }
        }
        table
    }

    fn names(&self) -> impl Iterator<Item = &str> {
        COLUMNS.into_iter().chain(self.fields.iter().map(Column::name))
    }

    /// The names of the columns, if the format has a header.
    pub fn header(&self) -> String {
        match self.format {
            Format::Jsonl => String::new(),
            _ => self.names().map(|name| self.before(name) + name).collect::<String>() + "\n",
        }
    }

    fn before(&self, name: &str) -> String {
        match (self.format, name) {
            (Format::Jsonl, "path") => format!("{{\"{name}\":"),
            (Format::Jsonl, _) => format!(",\"{name}\":"),
            (_, "path") => String::new(),
            (Format::Tsv, _) => "\t".to_owned(),
            _ => ",".to_owned(),
        }
    }

    fn bare(&self, name: &str, value: Option<impl Display>) -> String {
        let unknown = if self.format == Format::Jsonl { "null" } else { "" };
        self.before(name) + &value.map_or(unknown.to_owned(), |value| value.to_string())
    }

    fn quote(&self) -> &'static str {
        if self.format == Format::Jsonl { "\"" } else { "" }
    }

    /// For a text that needs no escaping.
    fn word(&self, name: &str, word: Option<&str>) -> String {
        self.bare(name, word.map(|word| [self.quote(), word, self.quote()].concat()))
    }

    fn field(&self, field: &Column, facts: &mut Facts<'_>) -> String {
        let cell = match field.read(facts) {
            value if self.format == Format::Jsonl => rows::json(&value),
            value @ (Value::Text(_) | Value::Texts(_)) => {
                rows::text_cell(self.format, &value.to_string())
            }
            value => value.to_string(),
        };
        self.before(field.name()) + &cell
    }

    fn stock(&self, size: Size) -> Stock {
        let place = |point: Option<Point>| {
            let name = self.word("point", point.map(|point| size.vertex_name(point)));
            Cells::of(
                &(name
                    + &self.bare("x", point.map(Point::x))
                    + &self.bare("y", point.map(Point::y))),
            )
        };
        let action = |kind: RowKind| {
            [None, Some(Color::Black), Some(Color::White)].map(|color| {
                Cells::of(
                    &(self.word("action", Some(kind.key()))
                        + &self.word("color", color.map(Color::letter))),
                )
            })
        };
        Stock {
            numbers: (0..NUMBERS_AHEAD).map(|number| Cells::of(&number.to_string())).collect(),
            actions: RowKind::ALL.map(action),
            points: Grid::from_fn(size, |point| place(Some(point))),
            no_point: place(None),
        }
    }

    /// What every row of a game starts with, and what it ends with.
    pub(crate) fn frame(&self, facts: &mut Facts<'_>) -> [String; 2] {
        let (place, size) = (facts.game.place(), facts.record.size);
        let start = [
            self.bare("path", Some(rows::text_cell(self.format, &place.path.to_string_lossy()))),
            self.bare("game", place.game),
            self.bare("width", Some(size.width())),
            self.bare("height", Some(size.height())),
            self.word("winner", facts.record.winner().map(Winner::key)),
            self.before("move"),
        ];
        let fields: String = self.fields.iter().map(|field| self.field(field, facts)).collect();
        [start.concat(), fields + if self.format == Format::Jsonl { "}\n" } else { "\n" }]
    }

    pub(crate) fn write(
        &self,
        (record, rules): (&Record<'_>, &Rules),
        [start, end]: [String; 2],
        (referee, stock): (&mut Referee, &mut Option<Stock>),
        losses: &mut Losses,
    ) -> Vec<u8> {
        let size = record.size;
        stock.take_if(|stock| stock.points.size() != size);
        let stock = &*stock.get_or_insert_with(|| self.stock(size));
        let (open, gap, close) =
            if self.format == Format::Jsonl { ("[", ",", "]") } else { ("", " ", "") };
        let (count, list) = (self.before("captures"), self.before("captured") + open);
        let endings =
            [false, true].map(|legal| [close, &self.bare("legal", Some(legal)), &end].concat());
        // From the end of a row without captures to the move's number in the next.
        let usual = [&count, "0", &list, &endings[1], &start].concat();
        let mut out = Vec::with_capacity(record.tree.main_line().len() * (usual.len() + 32));
        out.extend(start.bytes());
        moves::list(record, rules, referee, losses, |row| {
            match stock.numbers.get(row.number as usize) {
                Some(number) => number.put(&mut out),
                None => drop(write!(out, "{}", row.number)),
            }
            stock.actions[row.kind as usize][row.color.map_or(0, |color| color as usize + 1)]
                .put(&mut out);
            row.point.map_or(&stock.no_point, |point| &stock.points[point]).put(&mut out);
            if row.captured.is_empty() && row.legal {
                return out.extend_from_slice(usual.as_bytes());
            }
            let _ = write!(out, "{count}{}{list}", row.captured.len());
            for (index, &stone) in row.captured.iter().enumerate() {
                let parts = [
                    if index > 0 { gap } else { "" },
                    self.quote(),
                    size.vertex_name(stone),
                    self.quote(),
                ];
                parts.iter().for_each(|part| out.extend_from_slice(part.as_bytes()));
            }
            out.extend_from_slice(endings[usize::from(row.legal)].as_bytes());
            out.extend_from_slice(start.as_bytes());
        });
        out.truncate(out.len() - start.len());
        out
    }
}
