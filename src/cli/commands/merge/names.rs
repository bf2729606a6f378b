//! `--write-names`: a list that grows from week to week, and keeps what its owner has corrected.

use std::path::Path;

use anyhow::{Result, anyhow};
use sgfkit::report::path_name;
use sgfkit::{Format, Limit, Names, Sheet, Spellings};

use crate::cli::commands::edit::located;
use crate::cli::inputs::Inputs;
use crate::cli::options::{Global, read_file};

pub struct List {
    /// In UTF-8.
    text: Vec<u8>,
    names: Names,
}

impl List {
    pub fn open(path: &Path, inputs: &Inputs) -> Result<List> {
        let bytes = if path.is_file() { read_file(path, Limit::TABLE)? } else { Vec::new() };
        let name = path_name(path);
        let sheet = Sheet::read(&bytes, inputs.encoding.as_deref())
            .map_err(|why| anyhow!("{name}: {why}"))?;
        let names = Names::read(&sheet).map_err(|fault| anyhow!(located(path, &fault)))?;
        let is_utf8 = str::from_utf8(&bytes).is_ok() && !bytes.contains(&0);
        let text =
            if is_utf8 { bytes } else { format!("\u{FEFF}{}\n", sheet.text.trim_end()).into() };
        Ok(List { text, names })
    }

    pub fn with(mut self, spellings: &Spellings, global: &Global) -> Vec<u8> {
        let additions = self.names.additions(&spellings.rows());
        if self.text.is_empty() {
            self.text.extend(global.table_mark(Format::Csv).bytes());
        } else if !additions.is_empty() && !self.text.ends_with(b"\n") {
            self.text.push(b'\n');
        }
        [self.text, additions].concat()
    }
}
