//! Rows and cells, as a spreadsheet saves them.

use encoding_rs::{Encoding, UTF_8};

/// Why a table or a list cannot be used.
#[derive(Debug, thiserror::Error)]
#[error("{reason}")]
pub struct SheetError {
    /// From 1.
    pub line: u64,
    /// What is wrong there.
    pub reason: String,
}

/// Why a file gives no rows at all.
#[derive(Debug, thiserror::Error)]
pub enum NotText {
    /// It is a spreadsheet's own file.
    #[error("it is a workbook; save it as CSV")]
    Workbook,
    /// With the first line that is not.
    #[error("it is not text in {}", .0)]
    NotIn(&'static str, u64),
}

/// How the quoted cells of a row end.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Quotes {
    Closed,
    /// Text follows the closing mark, as in `"Bo" Smith`.
    Early,
    /// The cell has run on past the end of its line.
    Open,
}

pub(super) struct Row {
    pub line: u64,
    /// Trimmed, and without the empty ones at the end.
    pub cells: Vec<String>,
    pub quotes: Quotes,
    /// The lines that start inside a quoted cell.
    pub inner_lines: Vec<String>,
}

impl Row {
    pub fn fault(&self, reason: impl Into<String>) -> SheetError {
        SheetError { line: self.line, reason: reason.into() }
    }

    pub fn unclosed(&self) -> SheetError {
        self.fault("a quotation mark is not closed")
    }

    pub fn check_quotes(&self) -> Result<(), SheetError> {
        match self.quotes {
            Quotes::Closed => Ok(()),
            Quotes::Early => Err(self.fault("a cell goes on after its closing quotation mark")),
            Quotes::Open => Err(self.unclosed()),
        }
    }
}

/// The text of a table or a list, in which every line ends with a line feed.
pub struct Sheet {
    /// Decoded.
    pub text: String,
    /// Whether it is in the charset that was given, and not in Unicode by its own showing.
    pub needed_charset: bool,
}

/// The least likely to stand in a cell comes first.
pub(super) const SEPARATORS: [u8; 3] = *b"\t;,";

impl Sheet {
    /// `given` is the charset of a text that has no byte order mark and is not UTF-8.
    pub fn read(bytes: &[u8], given: Option<&str>) -> Result<Sheet, NotText> {
        let given = given.and_then(|name| crate::text::charset_named(name.as_bytes()));
        if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xD0\xCF\x11\xE0") {
            return Err(NotText::Workbook);
        }
        // UTF-16 and ISO-2022-JP can pass for UTF-8, but only with these controls.
        const CONTROLS: [char; 2] = ['\0', '\u{1B}'];
        let is_utf8 = str::from_utf8(bytes).is_ok_and(|text| !text.contains(CONTROLS));
        let given = given.filter(|_| !is_utf8 && Encoding::for_bom(bytes).is_none());
        let (text, charset, is_damaged) = given.unwrap_or(UTF_8).decode(bytes);
        let text = text.replace("\r\n", "\n").replace('\r', "\n") + "\n";
        let damage = text.find(char::REPLACEMENT_CHARACTER).filter(|_| is_damaged);
        match damage.or_else(|| text.find(CONTROLS)) {
            Some(at) => {
                Err(NotText::NotIn(charset.name(), 1 + text[..at].matches('\n').count() as u64))
            }
            None => Ok(Sheet { text, needed_charset: given.is_some() }),
        }
    }

    /// The rows that are not empty.
    pub(super) fn rows(&self, separator: u8) -> impl Iterator<Item = Row> {
        let mut builder = csv::ReaderBuilder::new();
        builder.has_headers(false).flexible(true).delimiter(separator);
        let records = builder.from_reader(self.text.as_bytes()).into_records();
        records.flatten().filter_map(|record| {
            let mut cells: Vec<_> =
                record.iter().map(|cell| unguarded(cell.trim()).to_owned()).collect();
            while cells.pop_if(|last| last.is_empty()).is_some() {}
            // The position is that of the blank lines before the row.
            let start = record.position()?;
            let rest = self.text.get(start.byte() as usize..)?;
            let written = rest.trim_start_matches(['\n', '\u{FEFF}']);
            let blank = rest[..rest.len() - written.len()].matches('\n').count();
            let (line, quotes) = (start.line() + blank as u64, quotes(written, &record));
            let inner_lines =
                record.iter().flat_map(|cell| cell.lines().skip(1)).map(str::to_owned).collect();
            let is_filled = !cells.is_empty() || quotes != Quotes::Closed;
            is_filled.then_some(Row { line, cells, quotes, inner_lines })
        })
    }
}

/// The CSV reader forgives any quoting, so each cell is held against the text that it came from.
fn quotes(mut written: &str, record: &csv::StringRecord) -> Quotes {
    for cell in record {
        let mut length = cell.len();
        if written.starts_with('"') {
            let is_written =
                |cell: &str| written.starts_with(&format!("\"{}\"", cell.replace('"', "\"\"")));
            // Spaces after the closing mark are read as a part of the cell.
            if !is_written(cell) && !is_written(cell.trim_end_matches(' ')) {
                return if cell.contains('\n') { Quotes::Open } else { Quotes::Early };
            }
            length += 2 + cell.matches('"').count();
        }
        written = written.get(length + 1..).unwrap_or_default();
    }
    Quotes::Closed
}

/// Without the `'` that keeps a spreadsheet from running it.
fn unguarded(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|rest| rest.starts_with(['=', '+', '-', '@'])).unwrap_or(cell)
}
