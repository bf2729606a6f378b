//! The rows of a game's moves, written without a detour through JSON values.

use std::fmt::Write;

use crate::board::Color;
use crate::formats::{Losses, moves};
use crate::game::Place;
use crate::record::{Record, Winner};
use crate::rules::{Referee, Rules};
use crate::table::{self as rows, Format};

const COLUMNS: [&str; 14] = [
    "path", "game", "width", "height", "winner", "move", "action", "color", "point", "x", "y",
    "captures", "captured", "legal",
];

pub fn header(format: Format) -> String {
    match format {
        Format::Jsonl => String::new(),
        Format::Tsv => COLUMNS.join("\t") + "\n",
        Format::Csv | Format::Text => COLUMNS.join(",") + "\n",
    }
}

/// Writes the cells of a row in turn. Their text needs no escaping.
#[derive(Clone)]
struct Cells {
    format: Format,
    text: String,
    column: usize,
}

impl Cells {
    fn open(&mut self) {
        match (self.format, self.column) {
            (Format::Jsonl, column) => {
                self.text.extend([if column == 0 { "{\"" } else { ",\"" }, COLUMNS[column], "\":"])
            }
            (_, 0) => {}
            (Format::Tsv, _) => self.text.push('\t'),
            _ => self.text.push(','),
        }
        self.column += 1;
    }

    fn bare(&mut self, value: Option<impl std::fmt::Display>) {
        self.open();
        match value {
            Some(value) => drop(write!(self.text, "{value}")),
            None if self.format == Format::Jsonl => self.text += "null",
            None => {}
        }
    }

    fn word(&mut self, word: Option<&str>) {
        let quote = if self.format == Format::Jsonl { "\"" } else { "" };
        self.bare(word.map(|word| {
            std::fmt::from_fn(move |f| {
                [quote, word, quote].iter().try_for_each(|part| f.write_str(part))
            })
        }));
    }

    fn words<'w>(&mut self, words: impl Iterator<Item = &'w str>) {
        let (brackets, quote, gap) = if self.format == Format::Jsonl {
            (["[", "]"], "\"", ",")
        } else {
            (["", ""], "", " ")
        };
        self.bare(Some(brackets[0]));
        for (index, word) in words.enumerate() {
            self.text.extend([if index > 0 { gap } else { "" }, quote, word, quote]);
        }
        self.text += brackets[1];
    }
}

pub fn write(
    record: &Record<'_>,
    rules: &Rules,
    (place, format): (Place<'_>, Format),
    referee: &mut Referee,
    losses: &mut Losses,
) -> Vec<u8> {
    let size = record.size;
    let mut game = Cells { format, text: String::new(), column: 0 };
    game.bare(Some(rows::text_cell(format, &place.path.to_string_lossy())));
    game.bare(place.game);
    game.bare(Some(size.width()));
    game.bare(Some(size.height()));
    game.word(record.winner().map(Winner::key));
    let mut cells = Cells { text: String::new(), ..game.clone() };
    moves::list(record, rules, referee, losses, |row| {
        cells.text += &game.text;
        cells.column = game.column;
        cells.bare(Some(row.number));
        cells.word(Some(row.kind.key()));
        cells.word(row.color.map(Color::letter));
        cells.word(row.point.map(|point| size.vertex_name(point)));
        cells.bare(row.point.map(|point| point.x()));
        cells.bare(row.point.map(|point| point.y()));
        cells.bare(Some(row.captured.len()));
        cells.words(row.captured.iter().map(|&point| size.vertex_name(point)));
        cells.bare(Some(row.legal));
        cells.text += if format == Format::Jsonl { "}\n" } else { "\n" };
    });
    cells.text.into_bytes()
}
