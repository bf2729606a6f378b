//! Writes arrays as NumPy's `.npz`: a zip with an `.npy` file for each.
//!
//! An array's header has its length, so its rows wait in a temporary file until that is known.

use std::fs::File;
use std::io::{self, BufWriter, Read, Seek, Write};
use std::path::PathBuf;

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::{Arrays, Numbering};
use crate::Error;

type Rows = BufWriter<zstd::Encoder<'static, File>>;

struct Open {
    /// Without rows.
    layout: Arrays,
    rows: Vec<Rows>,
}

/// The files so far, which wait end to end in one temporary file.
#[derive(Default)]
pub(crate) struct Shelf {
    numbering: Numbering,
    open: Option<Open>,
    finished: Option<File>,
    lengths: Vec<u64>,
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

fn start(
    zip: &mut ZipWriter<impl Write + Seek>,
    name: &str,
    dtype: &str,
    shape: &[usize],
) -> io::Result<()> {
    let options = SimpleFileOptions::default()
        .compression_method(zip::CompressionMethod::Deflated)
        .compression_level(Some(2))
        .last_modified_time(zip::DateTime::default())
        .large_file(true);
    zip.start_file(format!("{name}.npy"), options)?;
    zip.write_all(&header(dtype, shape))
}

fn write_texts<'t>(
    zip: &mut ZipWriter<impl Write + Seek>,
    name: &str,
    texts: impl Iterator<Item = std::borrow::Cow<'t, str>> + Clone,
) -> io::Result<()> {
    let longest = texts.clone().map(|text| text.chars().count()).max().unwrap_or(0).max(1);
    start(zip, name, &format!("<U{longest}"), &[texts.clone().count()])?;
    texts.into_iter().try_for_each(|text| {
        let letters = text.chars().map(u32::from).chain(std::iter::repeat(0)).take(longest);
        zip.write_all(&letters.flat_map(u32::to_le_bytes).collect::<Vec<_>>())
    })
}

impl Open {
    fn new(game: &Arrays) -> io::Result<Open> {
        let rows =
            game.iter().map(|_| Ok(BufWriter::new(zstd::Encoder::new(tempfile::tempfile()?, 1)?)));
        Ok(Open { layout: game.without_rows(0), rows: rows.collect::<io::Result<_>>()? })
    }

    fn pack(self) -> io::Result<File> {
        let Open { layout: Arrays { positions, arrays, sources, .. }, rows } = self;
        let mut zip = ZipWriter::new(BufWriter::new(tempfile::tempfile()?));
        for (array, rows) in arrays.iter().zip(rows) {
            let mut file = rows.into_inner().map_err(io::IntoInnerError::into_error)?.finish()?;
            file.rewind()?;
            start(
                &mut zip,
                array.name,
                array.dtype,
                &[&[positions], &array.row_shape[..]].concat(),
            )?;
            io::copy(
                &mut io::BufReader::with_capacity(1 << 17, zstd::Decoder::new(file)?),
                &mut zip,
            )?;
        }
        start(&mut zip, "source_game", "<i4", &[sources.len()])?;
        zip.write_all(
            &sources.iter().flat_map(|source| source.0.to_le_bytes()).collect::<Vec<_>>(),
        )?;
        write_texts(
            &mut zip,
            "source_path",
            sources.iter().map(|source| source.1.to_string_lossy()),
        )?;
        start(&mut zip, "source_number", "<i8", &[sources.len()])?;
        zip.write_all(
            &sources.iter().flat_map(|source| source.2.to_le_bytes()).collect::<Vec<_>>(),
        )?;
        write_texts(&mut zip, "rule_names", Arrays::RULES.into_iter().map(Into::into))?;
        start(&mut zip, "version", "|i1", &[])?;
        zip.write_all(&[Arrays::VERSION])?;
        zip.finish()?.into_inner().map_err(io::IntoInnerError::into_error)
    }
}

/// Why a game cannot be shelved.
pub(crate) enum Refusal {
    /// With the game's path and number.
    Game(PathBuf, u64, Error),
    Disk(io::Error),
}

impl Shelf {
    /// A file is complete at `per_file` positions, even in the middle of a game.
    pub fn add(&mut self, mut game: Arrays, per_file: usize) -> Result<(), Refusal> {
        let admitted = self.numbering.admit(&mut game);
        admitted
            .map_err(|error| Refusal::Game(game.sources[0].1.clone(), game.sources[0].2, error))?;
        self.positions += game.positions as u64;
        self.write(&game, per_file).map_err(Refusal::Disk)
    }

    fn write(&mut self, game: &Arrays, per_file: usize) -> io::Result<()> {
        let mut taken = 0;
        while taken < game.positions {
            let Open { layout, rows: files } = match &mut self.open {
                Some(open) => open,
                none => none.insert(Open::new(game)?),
            };
            let rows = taken..game.positions.min(taken.saturating_add(per_file - layout.positions));
            game.iter()
                .zip(files)
                .try_for_each(|(array, file)| file.write_all(array.rows(&rows)))?;
            layout.sources.extend_from_slice(&game.sources);
            (layout.positions, taken) = (layout.positions + rows.len(), rows.end);
            if layout.positions == per_file {
                self.close_file()?;
            }
        }
        Ok(())
    }

    fn close_file(&mut self) -> io::Result<()> {
        let Some(mut packed) = self.open.take().map(Open::pack).transpose()? else { return Ok(()) };
        let mut all = self.finished.take().map_or_else(tempfile::tempfile, Ok)?;
        packed.rewind()?;
        self.lengths.push(io::copy(&mut packed, &mut all)?);
        self.finished = Some(all);
        Ok(())
    }

    /// Gives `each` the files a part at a time, with their numbers from 1.
    pub fn drain<E: From<io::Error>>(
        mut self,
        mut each: impl FnMut(usize, Vec<u8>) -> Result<(), E>,
    ) -> Result<(), E> {
        const PART: u64 = 1 << 20;
        self.close_file()?;
        let Some(mut all) = self.finished else { return Ok(()) };
        all.rewind()?;
        for (number, length) in (1..).zip(self.lengths) {
            for start in (0..length).step_by(PART as usize) {
                let mut bytes = vec![0; PART.min(length - start) as usize];
                all.read_exact(&mut bytes)?;
                each(number, bytes)?;
            }
        }
        Ok(())
    }
}
