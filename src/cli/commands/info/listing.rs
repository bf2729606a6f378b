//! An aligned table of any length, whose first rows settle the widths.

use unicode_width::UnicodeWidthStr;

use crate::query::fields::{Column, Kind};

const ROWS_MEASURED: usize = 500;
/// One long value should not push every row apart.
const WIDEST: usize = 60;

#[derive(Default)]
pub struct Listing {
    pub waiting: Vec<Vec<String>>,
    widths: Vec<usize>,
}

impl Listing {
    pub fn flush(&mut self, columns: &[Column], is_last: bool, out: &mut Vec<u8>) {
        if self.widths.is_empty() {
            if self.waiting.len() < if is_last { 1 } else { ROWS_MEASURED } {
                return;
            }
            self.waiting.insert(0, columns.iter().map(|column| column.name().to_owned()).collect());
            let widest = |column: usize| {
                self.waiting
                    .iter()
                    .take(ROWS_MEASURED)
                    .map(|row| row[column].width())
                    .max()
                    .unwrap_or(0)
                    .min(WIDEST)
            };
            self.widths = (0..columns.len()).map(widest).collect();
        }
        for row in self.waiting.drain(..) {
            for ((cell, width), column) in row.iter().zip(&self.widths).zip(columns) {
                let padding = " ".repeat(width.saturating_sub(cell.width()));
                let parts = if column.kind() == Kind::Number {
                    [&padding, cell, "  "]
                } else {
                    [cell, &padding, "  "]
                };
                parts.iter().for_each(|part| out.extend(part.bytes()));
            }
            while out.pop_if(|last| *last == b' ').is_some() {}
            out.push(b'\n');
        }
    }
}
