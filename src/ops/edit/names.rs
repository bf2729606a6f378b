//! A list of players' names, each with its other spellings.

use std::collections::HashMap;

use super::sheet::{self, SEPARATORS, SheetError};
use crate::record::standard_form;

pub(crate) struct Names {
    /// From each spelling to its name and the line that says so.
    known: HashMap<String, (String, u64)>,
}

fn folded(spelling: &str) -> String {
    spelling.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase()
}

impl Names {
    pub fn read(bytes: &[u8]) -> Result<Names, SheetError> {
        let text = sheet::decoded(bytes)?;
        let rows = |separator| sheet::rows(&text, separator).filter(|row| row.cells.len() > 1);
        let separator =
            SEPARATORS.into_iter().rev().max_by_key(|&separator| rows(separator).count());
        let mut known = HashMap::new();
        for row in separator.into_iter().flat_map(rows).filter(|row| row.cells[0] != "sep=") {
            if row.cells[0].is_empty() {
                return Err(row.fault("the first cell must hold the name"));
            }
            if row.cells.iter().any(|cell| cell.contains('\n')) {
                return Err(row.fault("a quotation mark is not closed"));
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
        if known.is_empty() && !text.trim().is_empty() {
            let reason =
                "no row has a name and another spelling, parted by a comma, a semicolon or a tab";
            return Err(SheetError { line: 1, reason: reason.to_owned() });
        }
        Ok(Names { known })
    }

    /// Letter case and spacing play no part.
    pub fn name_for(&self, spelling: &str) -> Option<&str> {
        Some(&self.known.get(&folded(spelling))?.0)
    }
}
