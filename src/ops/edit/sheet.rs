//! Rows and cells, as a spreadsheet saves them.

use std::io::Read;

use crate::text;

/// Why a table or a list cannot be used.
#[derive(Debug, thiserror::Error)]
#[error("{reason}")]
pub(crate) struct SheetError {
    pub line: u64,
    pub reason: String,
}

pub(super) struct Row {
    pub line: u64,
    /// Trimmed, and without the empty ones at the end.
    pub cells: Vec<String>,
}

impl Row {
    pub fn fault(&self, reason: impl Into<String>) -> SheetError {
        SheetError { line: self.line, reason: reason.into() }
    }
}

pub(super) fn decoded(bytes: &[u8]) -> Result<String, SheetError> {
    if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xD0\xCF\x11\xE0") {
        return Err(SheetError { line: 1, reason: "it is a workbook; save it as CSV".to_owned() });
    }
    let mut narrow = Vec::new();
    let read = text::in_utf8(bytes, text::wide_charset(bytes)).read_to_end(&mut narrow);
    read.map_err(|error| SheetError { line: 1, reason: error.to_string() })?;
    Ok(text::decode(&narrow, None, None).0.replace("\r\n", "\n").replace('\r', "\n"))
}

/// The least likely to stand in a cell comes first.
pub(super) const SEPARATORS: [u8; 3] = *b"\t;,";

/// The rows that are not empty.
pub(super) fn rows(text: &str, separator: u8) -> impl Iterator<Item = Row> {
    let mut builder = csv::ReaderBuilder::new();
    let reader =
        builder.has_headers(false).flexible(true).delimiter(separator).from_reader(text.as_bytes());
    reader.into_records().flatten().filter_map(|record| {
        let mut cells: Vec<_> =
            record.iter().map(|cell| unguarded(cell.trim()).to_owned()).collect();
        while cells.pop_if(|last| last.is_empty()).is_some() {}
        // The position is that of the blank lines before the row.
        let start = record.position()?;
        let blank =
            text.bytes().skip(start.byte() as usize).take_while(|&byte| byte == b'\n').count();
        (!cells.is_empty()).then_some(Row { line: start.line() + blank as u64, cells })
    })
}

/// Without the `'` that keeps a spreadsheet from running it.
fn unguarded(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|rest| rest.starts_with(['=', '+', '-', '@'])).unwrap_or(cell)
}
