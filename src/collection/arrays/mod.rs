//! Games as arrays to train on, with a row for each position. `docs/training.md` has the layout.

#[cfg(feature = "archives")]
mod deflate;
pub(crate) mod draw;
mod encoder;
pub(crate) mod loader;
#[cfg(feature = "archives")]
pub(crate) mod npz;
pub(crate) mod packed;

use std::ops::Range;
use std::path::{Path, PathBuf};

use crate::Error;
use crate::go::Size;
pub use encoder::Encoder;

/// One of the [`Arrays`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Array {
    name: &'static str,
    dtype: &'static str,
    row_shape: Vec<usize>,
    bytes: Vec<u8>,
}

impl Array {
    /// As in `board`.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// As NumPy spells it: `<i2` is a little-endian integer of two bytes.
    pub fn dtype(&self) -> &'static str {
        self.dtype
    }

    /// The dimensions after the first; none for one number a position.
    pub fn row_shape(&self) -> &[usize] {
        &self.row_shape
    }

    /// Row after row.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The same, without a copy.
    pub fn into_bytes(self) -> Vec<u8> {
        self.bytes
    }

    fn rows(&self, rows: &Range<usize>) -> &[u8] {
        let width =
            usize::from(self.dtype.as_bytes()[2] - b'0') * self.row_shape.iter().product::<usize>();
        &self.bytes[rows.start * width..rows.end * width]
    }
}

/// The positions of a game, or a batch of them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Arrays {
    size: Size,
    positions: usize,
    arrays: Vec<Array>,
    /// Each value of `game`, with the game's path and its number there.
    sources: Vec<(u32, PathBuf, u64)>,
    cut_at: Option<u32>,
}

impl Arrays {
    /// Of the layout. It changes only if an array changes its meaning; arrays may be added.
    pub const VERSION: u8 = 1;

    /// The names that the values of `rules` stand for. Later releases may add some at the end.
    pub const RULES: [&'static str; 13] = [
        "japanese",
        "korean",
        "chinese",
        "aga",
        "new-zealand",
        "tromp-taylor",
        "ing",
        "stone-scoring",
        "ancient-territory",
        "sunjang",
        "tibetan",
        "british",
        "french",
    ];

    /// The rows of each array.
    pub fn positions(&self) -> usize {
        self.positions
    }

    /// The arrays, `board` first.
    pub fn iter(&self) -> impl Iterator<Item = &Array> {
        self.arrays.iter()
    }

    /// The same, to be kept.
    pub fn into_arrays(self) -> Vec<Array> {
        self.arrays
    }

    /// Each value of `game`, with that game's path and its number in the file.
    pub fn sources(&self) -> impl Iterator<Item = (u32, &Path, u64)> {
        self.sources.iter().map(|(game, path, number)| (*game, path.as_path(), *number))
    }

    /// The illegal move before which a game's positions stop.
    pub fn cut_at(&self) -> Option<u32> {
        self.cut_at
    }

    fn without_rows(&self, room: usize) -> Arrays {
        let empty = |array: &Array| {
            let bytes = Vec::with_capacity(array.rows(&(0..1)).len() * room);
            Array { bytes, row_shape: array.row_shape.clone(), ..*array }
        };
        let arrays = self.arrays.iter().map(empty).collect();
        Arrays { size: self.size, positions: 0, arrays, sources: Vec::new(), cut_at: None }
    }
}

/// Numbers games from 0, and holds them to one board.
#[derive(Debug, Default)]
struct Numbering {
    size: Option<Size>,
    next: u32,
}

impl Numbering {
    fn admit(&mut self, game: &mut Arrays) -> Result<(), Error> {
        if game.positions == 0 {
            return Ok(());
        }
        let wanted = *self.size.get_or_insert(game.size);
        if wanted != game.size {
            return Err(Error::OtherBoard { found: game.size, wanted });
        }
        for array in game.arrays.iter_mut().filter(|array| array.name == "game") {
            array.bytes.as_chunks_mut().0.fill(self.next.to_le_bytes());
        }
        game.sources.iter_mut().for_each(|source| source.0 = self.next);
        self.next += 1;
        Ok(())
    }
}

/// Joins the games of one [`Encoder`] into batches of equal length, and numbers them.
///
/// ```
/// use sgfkit::{Batcher, Encoder};
///
/// let (mut encoder, mut batcher) = (Encoder::new(), Batcher::new(2.try_into()?));
/// let game = sgfkit::games(b"(;SZ[3];B[bb];W[aa];B[])").next().unwrap()?;
/// let full = batcher.add(encoder.encode(&game)?)?;
/// let boards = full[0].iter().next().unwrap();
/// assert_eq!(boards.bytes()[9..], [0, 0, 0, 0, 1, 0, 0, 0, 0]);
/// assert_eq!(batcher.finish().unwrap().positions(), 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Batcher {
    positions: usize,
    numbering: Numbering,
    open: Option<Arrays>,
}

impl Batcher {
    /// For batches of so many positions.
    pub fn new(positions: std::num::NonZeroUsize) -> Batcher {
        Batcher { positions: positions.get(), numbering: Numbering::default(), open: None }
    }

    /// Returns the batches that this game completes. It fails for another board than the first game's.
    pub fn add(&mut self, mut game: Arrays) -> Result<Vec<Arrays>, Error> {
        const MOST_RESERVED: usize = 1 << 16;
        self.numbering.admit(&mut game)?;
        let (mut full, mut taken) = (Vec::new(), 0);
        while taken < game.positions {
            let open = self
                .open
                .get_or_insert_with(|| game.without_rows(self.positions.min(MOST_RESERVED)));
            let rows =
                taken..game.positions.min(taken.saturating_add(self.positions - open.positions));
            for (array, more) in open.arrays.iter_mut().zip(&game.arrays) {
                array.bytes.extend_from_slice(more.rows(&rows));
            }
            open.sources.extend_from_slice(&game.sources);
            (open.positions, taken) = (open.positions + rows.len(), rows.end);
            full.extend(self.open.take_if(|open| open.positions == self.positions));
        }
        Ok(full)
    }

    /// The last batch, which is shorter.
    pub fn finish(&mut self) -> Option<Arrays> {
        self.open.take()
    }
}
