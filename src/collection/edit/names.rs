//! A list of players' names, each with its other spellings.

use std::collections::HashMap;

use super::sheet::{Quotes, SEPARATORS, Sheet, SheetError};
use super::spoilt;
use crate::record::standard_form;

/// A list of players' names, each with its other spellings.
pub struct Names {
    /// From each spelling to its name and the line that says so.
    known: HashMap<String, (String, u64)>,
    separator: u8,
}

fn folded(spelling: &str) -> String {
    spelling.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase()
}

impl Names {
    /// Each row is a name, and then its other spellings.
    pub fn read(sheet: &Sheet) -> Result<Names, SheetError> {
        let pairs = |separator| sheet.rows(separator).filter(|row| row.cells.len() > 1).count();
        let separator = SEPARATORS.into_iter().rev().max_by_key(|&separator| pairs(separator));
        let (mut known, mut is_blank) = (HashMap::new(), true);
        for row in separator.into_iter().flat_map(|separator| sheet.rows(separator)) {
            is_blank = false;
            // No name has two lines.
            if row.quotes == Quotes::Open || row.cells.iter().any(|cell| cell.contains('\n')) {
                return Err(row.unclosed());
            }
            if row.cells.len() < 2 || row.cells[0] == "sep=" {
                continue;
            }
            row.check_quotes()?;
            if row.cells[0].is_empty() {
                return Err(row.fault("the first cell must hold the name"));
            }
            if row
                .cells
                .iter()
                .any(|cell| cell.chars().all(|mark| "? ".contains(mark)) && !cell.is_empty())
            {
                return Err(row.fault("a name has lost characters; save the file as UTF-8"));
            }
            for cell in &row.cells {
                spoilt::check("PB", cell).map_err(|why| row.fault(why))?;
            }
            let name = standard_form("PB", &row.cells[0], None).map_err(|why| row.fault(why))?;
            for spelling in row.cells.iter().filter(|cell| !cell.is_empty()) {
                let (other, line) =
                    known.entry(folded(spelling)).or_insert((name.clone(), row.line));
                if *other != name {
                    return Err(row.fault(format!(
                        "`{spelling}` is `{name}` here, and `{other}` on line {line}"
                    )));
                }
            }
        }
        if known.is_empty() && !is_blank {
            let reason =
                "no row has a name and another spelling, parted by a comma, a semicolon or a tab";
            return Err(SheetError { line: 1, reason: reason.to_owned() });
        }
        Ok(Names { known, separator: separator.filter(|_| !is_blank).unwrap_or(b',') })
    }

    /// The lines that add these rows to the list. What the list says already has the last word.
    pub fn additions(&self, rows: &[Vec<&str>]) -> Vec<u8> {
        let mut builder = csv::WriterBuilder::new();
        let mut lines = builder.flexible(true).delimiter(self.separator).from_writer(Vec::new());
        for row in rows {
            let news =
                row[1..].iter().copied().filter(|spelling| self.name_for(spelling).is_none());
            let cells = [self.name_for(row[0]).unwrap_or(row[0])].into_iter().chain(news);
            let cells: Vec<_> =
                cells.map(|cell| crate::formats::rows::inert(cell).into_owned()).collect();
            if cells.len() > 1 {
                lines.write_record(cells).expect("it is written to memory");
            }
        }
        lines.into_inner().expect("it is written to memory")
    }

    /// Letter case and spacing play no part.
    pub fn name_for(&self, spelling: &str) -> Option<&str> {
        Some(&self.known.get(&folded(spelling))?.0)
    }
}
