//! Writes arrays as NumPy's `.npz`: a zip with an `.npy` file for each.
//!
//! An array's header has its length, so its rows wait in a temporary file until that is known.

use std::io::{self, BufWriter, Write};

use rawzip::{CompressionMethod, DataDescriptorOutput, ZipArchiveWriter};

use super::deflate::Deflater;
use super::{Arrays, Numbering};
use crate::collection::spool::Spool;
use crate::{Error, ReadError};

struct Open {
    /// Without rows.
    layout: Arrays,
    rows: Vec<Deflater>,
}

/// The files so far, which wait end to end in one temporary file.
#[derive(Default)]
pub struct ArrayFiles {
    numbering: Numbering,
    open: Option<Open>,
    spool: Spool,
    /// The addresses of the parts of each.
    finished: Vec<Vec<u64>>,
    /// In all the files.
    pub positions: u64,
}

fn header(dtype: &str, shape: &[usize]) -> Vec<u8> {
    let shape: String = shape.iter().map(|length| format!("{length},")).collect();
    let text = format!("{{'descr': '{dtype}', 'fortran_order': False, 'shape': ({shape}), }}");
    // The data starts at a multiple of 64 bytes.
    let length = (text.len() + 11).next_multiple_of(64) - 10;
    let text = format!("{text:<0$}\n", length - 1);
    [&b"\x93NUMPY\x01\x00"[..], &(length as u16).to_le_bytes(), text.as_bytes()].concat()
}

/// Keeps what is written to it in the spool, and notes where.
struct Parts<'s>(&'s mut Spool, &'s mut Vec<u64>);

impl Write for Parts<'_> {
    fn write(&mut self, part: &[u8]) -> io::Result<usize> {
        self.1.push(self.0.add(part)?);
        Ok(part.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// An array's name, its header and its rows.
type Member = (&'static str, Vec<u8>, Deflater);

fn member(
    (name, dtype): (&'static str, &str),
    shape: &[usize],
    rows: impl Iterator<Item: AsRef<[u8]>>,
) -> io::Result<Member> {
    let mut rows = rows.peekable();
    let mut deflater = Deflater::new(rows.peek().map_or(0, |row| row.as_ref().len()));
    rows.try_for_each(|row| deflater.add(row.as_ref()))?;
    Ok((name, header(dtype, shape), deflater))
}

fn texts<'t>(
    name: &'static str,
    texts: impl ExactSizeIterator<Item = std::borrow::Cow<'t, str>> + Clone,
) -> io::Result<Member> {
    let longest = texts.clone().map(|text| text.chars().count()).max().unwrap_or(0).max(1);
    let shape = [texts.len()];
    let rows = texts.map(|text| {
        let letters = text.chars().map(u32::from).chain(std::iter::repeat(0)).take(longest);
        Vec::from_iter(letters.flat_map(u32::to_le_bytes))
    });
    member((name, &format!("<U{longest}")), &shape, rows)
}

impl Open {
    fn new(game: &Arrays) -> Open {
        let rows = game.iter().map(|array| Deflater::new(array.rows(&(0..1)).len()));
        Open { layout: game.without_rows(0), rows: rows.collect() }
    }

    fn pack(self, out: impl Write) -> io::Result<()> {
        let Open { layout: Arrays { positions, arrays, sources, .. }, rows } = self;
        let own = arrays.iter().zip(rows).map(|(array, rows)| {
            (array.name, header(array.dtype, &[&[positions], &array.row_shape[..]].concat()), rows)
        });
        let (games, shape) = (sources.iter(), [sources.len()]);
        let others = [
            member(("source_game", "<i4"), &shape, games.clone().map(|game| game.0.to_le_bytes()))?,
            texts("source_path", games.clone().map(|game| game.1.to_string_lossy()))?,
            member(("source_number", "<i8"), &shape, games.map(|game| game.2.to_le_bytes()))?,
            texts("rule_names", Arrays::RULES.into_iter().map(Into::into))?,
            member(("version", "|i1"), &[], [[Arrays::VERSION]].into_iter())?,
        ];
        let mut zip = ZipArchiveWriter::new(BufWriter::with_capacity(1 << 20, out));
        for (name, header, rows) in own.chain(others) {
            let name = format!("{name}.npy");
            let started =
                zip.new_file(&*name).compression_method(CompressionMethod::DEFLATE).start();
            let (mut entry, _) = started.map_err(io::Error::other)?;
            let (crc, length) = rows.finish(&header, &mut entry)?;
            entry.finish(DataDescriptorOutput::new(crc, length)).map_err(io::Error::other)?;
        }
        zip.finish().map_err(io::Error::other)?.flush()
    }
}

impl ArrayFiles {
    /// A file is complete at `per_file` positions, even in the middle of a game. A game is refused
    /// if its board is another than that of those before.
    pub fn add(&mut self, mut game: Arrays, per_file: usize) -> Result<(), ReadError> {
        let added = self.numbering.admit(&mut game).and_then(|()| Ok(self.write(&game, per_file)?));
        let (_, path, number) = &game.sources[0];
        added.map_err(|error| ReadError {
            path: path.clone(),
            game: Some(*number).filter(|&number| number > 1),
            error,
        })?;
        self.positions += game.positions as u64;
        Ok(())
    }

    fn write(&mut self, game: &Arrays, per_file: usize) -> io::Result<()> {
        let mut taken = 0;
        while taken < game.positions {
            let Open { layout, rows: files } = self.open.get_or_insert_with(|| Open::new(game));
            let rows = taken..game.positions.min(taken.saturating_add(per_file - layout.positions));
            game.iter().zip(files).try_for_each(|(array, file)| file.add(array.rows(&rows)))?;
            layout.sources.extend_from_slice(&game.sources);
            (layout.positions, taken) = (layout.positions + rows.len(), rows.end);
            if layout.positions == per_file {
                self.close_file()?;
            }
        }
        Ok(())
    }

    fn close_file(&mut self) -> io::Result<()> {
        let (Some(open), mut addresses) = (self.open.take(), Vec::new()) else { return Ok(()) };
        open.pack(Parts(&mut self.spool, &mut addresses))?;
        self.finished.push(addresses);
        Ok(())
    }

    /// Gives `each` the files a part at a time, with their numbers from 1.
    pub fn drain<E: From<Error>>(
        mut self,
        mut each: impl FnMut(usize, Vec<u8>) -> Result<(), E>,
    ) -> Result<(), E> {
        self.close_file().map_err(Error::from)?;
        for (number, addresses) in (1..).zip(self.finished) {
            addresses
                .into_iter()
                .try_for_each(|at| each(number, self.spool.load(at).map_err(Error::from)?))?;
        }
        Ok(())
    }
}
