//! Repairs what is certain, and lists the rest.

use serde::Serialize;

use super::{Edit, Repaired};
use crate::Error;
use crate::check::Finding;
use crate::check::validator::Validator;
use crate::check::{Code, repair};
use crate::formats::InputFormat;
use crate::record::Game;
use crate::sgf::Outline;

/// One thing that a repair did.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Change {
    /// The code of the finding that it answers.
    pub code: &'static str,
    /// One line for people.
    pub message: String,
    /// From 1, in the file.
    pub line: u64,
}

/// A game after its repair.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Repair {
    /// Whether there was anything to repair.
    pub changed: bool,
    /// In the order of the text.
    pub changes: Vec<Change>,
    /// Those that remain.
    pub findings: Vec<Finding>,
    /// Whether any of them is an error.
    #[serde(skip)]
    pub has_errors: bool,
    /// The game's own bytes, with the smallest edits.
    #[serde(skip)]
    pub text: Vec<u8>,
}

impl Game<'_> {
    /// Mends what is certain. An edit is taken only if the game still reads the same. It fails for
    /// a game that is not SGF, or whose bytes cannot all be kept.
    ///
    /// ```
    /// let repair = sgfkit::games(b"(;KM[6,5] ;B[pd;W[dd])").next().unwrap()?.repair()?;
    /// assert_eq!(repair.text, b"(;KM[6.5] ;B[pd];W[dd])");
    /// # Ok::<(), sgfkit::Error>(())
    /// ```
    pub fn repair(&self) -> Result<Repair, Error> {
        self.repair_with(&mut Validator::new())
    }

    /// As [`Game::repair`], with the findings that remain as this validator has them.
    pub fn repair_with(&self, validator: &mut Validator) -> Result<Repair, Error> {
        let storage = self.storage;
        if storage.format != InputFormat::Sgf {
            // Repairs are edits to SGF text, so a game of another format becomes that first.
            let text = self.to_standard_sgf();
            return crate::record::games(&text)
                .next()
                .ok_or(Error::Internal)??
                .repair_with(validator);
        }
        if let Some(wide) = storage.transcoded.filter(|_| self.lost_characters()) {
            let reason =
                format!("its {} text is damaged, and a rewrite would lose bytes", wide.name());
            return Err(Error::Unwritable(reason));
        }
        // Any edit could tip the reading of the trees after an unclear end.
        let Repaired { text, mut changes } = if storage.has_unclear_end {
            Repaired::default()
        } else {
            repair::repair(self.tree(), storage)
        };
        if let Some(wide) = storage.transcoded {
            let message = format!("wrote the {} text in UTF-8", wide.name());
            changes.insert(0, Edit { code: Code::WrongCharset, message, line: 1 });
        }
        let mut outline = Outline::default();
        let tree = text.as_ref().and_then(|text| outline.parse(text, storage.charset()).ok());
        let left = validator.check(self, tree.unwrap_or(self.tree()), None);
        let publish = |Edit { code, message, line }| Change {
            code: code.name(),
            message,
            line: self.place().origin.line + line - 1,
        };
        Ok(Repair {
            changed: !changes.is_empty(),
            changes: changes.into_iter().map(publish).collect(),
            findings: left.findings,
            has_errors: !left.ok,
            text: text.unwrap_or_else(|| self.tree().source().to_vec()),
        })
    }
}
