//! Changes to a whole tree that keep its reading.

use super::Losses;
use super::reshape::{self, Edits};
use crate::Error;
use crate::go::Symmetry;
use crate::record::Record;
use crate::sgf::GameTree;

impl GameTree {
    /// Turns or mirrors every move, stone and mark. Stored analysis, as in `LZ` and `KT`, is removed.
    ///
    /// ```
    /// let mut tree = sgfkit::games(b"(;SZ[9] ;B[aa]TR[aa])").next().unwrap()?.to_tree();
    /// tree.turn(sgfkit::Symmetry::ROTATE_90)?;
    /// tree.swap_colors()?;
    /// assert_eq!(tree.to_sgf(), b"(;SZ[9] ;W[ia]TR[ia])");
    /// # Ok::<(), sgfkit::Error>(())
    /// ```
    pub fn turn(&mut self, symmetry: Symmetry) -> Result<(), Error> {
        self.transform(&Edits { symmetry, ..Edits::default() })
    }

    /// Exchanges Black and White, with the komi and the result. `HA` is removed, and so is
    /// stored analysis other than Sabaki's.
    pub fn swap_colors(&mut self) -> Result<(), Error> {
        self.transform(&Edits { swap_colors: true, ..Edits::default() })
    }

    fn transform(&mut self, edits: &Edits) -> Result<(), Error> {
        let before = self.clone();
        let record = Record::read(before.view())?;
        reshape::write_implied_stones(&record, self);
        edits.apply(&record, self, &mut Losses::new())
    }
}
