//! An aligned table of any length, whose first rows settle the widths.

use unicode_width::UnicodeWidthStr;

const ROWS_MEASURED: usize = 500;
/// One long value should not push every row apart.
const WIDEST: usize = 60;

/// Lines up rows of text, however many. The first of them settle the widths.
pub struct Listing {
    /// Each name, and whether its values are numbers. The first rows settle what is not known.
    columns: Vec<(String, Option<bool>)>,
    waiting: Vec<Vec<String>>,
    widths: Vec<usize>,
}

impl Listing {
    pub(super) fn new(columns: Vec<(String, Option<bool>)>) -> Listing {
        Listing { columns, waiting: Vec::new(), widths: Vec::new() }
    }

    /// Takes lines in which a tab ends each cell, and gives those that are ready. Other lines pass.
    pub fn add(&mut self, lines: &str, is_last: bool) -> String {
        let mut out = String::new();
        for line in lines.lines() {
            match line.strip_suffix('\t') {
                Some(cells) => self.waiting.push(cells.split('\t').map(str::to_owned).collect()),
                None => out.extend([line, "\n"]),
            }
        }
        if self.widths.is_empty() {
            if self.waiting.len() < if is_last { 1 } else { ROWS_MEASURED } {
                return out;
            }
            for (index, (_, is_number)) in self.columns.iter_mut().enumerate() {
                is_number.get_or_insert_with(|| {
                    self.waiting
                        .iter()
                        .all(|row| row[index] == "-" || row[index].parse::<f64>().is_ok())
                });
            }
            self.waiting.insert(0, self.columns.iter().map(|column| column.0.clone()).collect());
            let widest = |column: usize| {
                self.waiting
                    .iter()
                    .take(ROWS_MEASURED)
                    .map(|row| row[column].width())
                    .max()
                    .unwrap_or(0)
                    .min(WIDEST)
            };
            self.widths = (0..self.columns.len()).map(widest).collect();
        }
        for row in self.waiting.drain(..) {
            for ((cell, width), column) in row.iter().zip(&self.widths).zip(&self.columns) {
                let padding = " ".repeat(width.saturating_sub(cell.width()));
                let parts = if column.1 == Some(true) {
                    [&padding, cell, "  "]
                } else {
                    [cell, &padding, "  "]
                };
                out.extend(parts);
            }
            out.truncate(out.trim_end_matches(' ').len());
            out.push('\n');
        }
        out
    }
}
