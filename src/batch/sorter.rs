//! Puts the pieces of a run in order. Those that memory cannot hold wait on disk, in sorted runs.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Seek, SeekFrom, Write};

use super::list::path_from_bytes;
use super::sink::Piece;

pub(crate) struct Sorter {
    /// The bytes that are held before they go to disk.
    room: usize,
    held: Vec<Piece>,
    used: usize,
    file: Option<File>,
    /// Where each run ends in the file.
    ends: Vec<u64>,
}

fn put(piece: &Piece, out: &mut impl Write) -> io::Result<()> {
    let name = piece.name.as_deref().unwrap_or("".as_ref());
    let [source, name] = [&*piece.source, name].map(|path| path.as_os_str().as_encoded_bytes());
    [&piece.order, source, name, piece.suffix.as_bytes(), &piece.bytes].into_iter().try_for_each(
        |part| {
            out.write_all(&(part.len() as u64).to_le_bytes())?;
            out.write_all(part)
        },
    )
}

fn take(input: &mut impl BufRead) -> io::Result<Option<Piece>> {
    if input.fill_buf()?.is_empty() {
        return Ok(None);
    }
    let mut part = || {
        let mut length = [0; 8];
        input.read_exact(&mut length)?;
        let mut bytes = vec![0; u64::from_le_bytes(length) as usize];
        input.read_exact(&mut bytes).map(|()| bytes)
    };
    let [order, source, name, suffix, bytes] = [part()?, part()?, part()?, part()?, part()?];
    Ok(Some(Piece {
        order,
        source: path_from_bytes(&source),
        name: (!name.is_empty()).then(|| path_from_bytes(&name)),
        suffix: String::from_utf8_lossy(&suffix).into_owned(),
        bytes,
        ..Piece::default()
    }))
}

/// One run of the file. All share its descriptor, as there may be thousands.
struct Run<'f>(&'f File, std::ops::Range<u64>);

impl Read for Run<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let Run(file, left) = self;
        file.seek(SeekFrom::Start(left.start))?;
        let count = file.take(left.end - left.start).read(buffer)?;
        left.start += count as u64;
        Ok(count)
    }
}

impl Sorter {
    pub const ROOM: usize = 48 << 20;

    pub fn new(room: usize) -> Sorter {
        Sorter { room, held: Vec::new(), used: 0, file: None, ends: Vec::new() }
    }

    pub fn add(&mut self, mut piece: Piece) -> io::Result<()> {
        // A number that starts again would be taken for another file's.
        piece.game = None;
        piece.bytes.shrink_to_fit();
        self.used += 2 * size_of::<Piece>()
            + piece.bytes.len()
            + piece.order.len()
            + piece.source.as_os_str().len();
        self.held.push(piece);
        if self.used > self.room { self.spill() } else { Ok(()) }
    }

    fn sorted(&mut self) -> impl Iterator<Item = Piece> + use<> {
        self.held.sort_by(|a, b| a.order.cmp(&b.order));
        self.used = 0;
        std::mem::take(&mut self.held).into_iter()
    }

    fn spill(&mut self) -> io::Result<()> {
        let mut out = BufWriter::with_capacity(
            1 << 16,
            self.file.take().map_or_else(tempfile::tempfile, Ok)?,
        );
        self.sorted().try_for_each(|piece| put(&piece, &mut out))?;
        self.ends.push(out.stream_position()?);
        self.file = Some(out.into_inner()?);
        Ok(())
    }

    /// Pieces of the same order stay as they came.
    pub fn drain<E: From<io::Error>>(
        mut self,
        mut each: impl FnMut(Piece) -> Result<(), E>,
    ) -> Result<(), E> {
        if self.file.is_some() {
            self.spill()?;
        }
        let Some(file) = &self.file else { return self.sorted().try_for_each(each) };
        let starts = [0].into_iter().chain(self.ends.iter().copied());
        let mut runs: Vec<_> = starts
            .zip(&self.ends)
            .map(|(start, &end)| (BufReader::with_capacity(1 << 15, Run(file, start..end)), None))
            .collect();
        let (mut heads, mut stale) = (BinaryHeap::new(), Vec::from_iter(0..runs.len()));
        loop {
            for index in stale.drain(..) {
                let (run, head) = &mut runs[index];
                *head = take(run)?;
                heads.extend(
                    head.as_mut().map(|piece| Reverse((std::mem::take(&mut piece.order), index))),
                );
            }
            let Some(Reverse((_, index))) = heads.pop() else { return Ok(()) };
            runs[index].1.take().map_or(Ok(()), &mut each)?;
            stale.push(index);
        }
    }
}

#[test]
fn the_order_is_the_same_with_any_room() {
    let pieces = || {
        (0..500_u32).map(|number| (vec![(number * 37 % 23) as u8], number.to_string().into_bytes()))
    };
    let mut wanted: Vec<_> = pieces().collect();
    wanted.sort_by_key(|piece| piece.0.clone());
    for room in [0, 5_000, Sorter::ROOM] {
        let (mut sorter, mut found) = (Sorter::new(room), Vec::new());
        pieces().for_each(|(order, bytes)| {
            sorter.add(Piece { order, bytes, ..Piece::default() }).unwrap()
        });
        let keep = |piece: Piece| {
            found.push(piece.bytes);
            io::Result::Ok(())
        };
        sorter.drain(keep).unwrap();
        assert!(found.iter().eq(wanted.iter().map(|piece| &piece.1)), "{room}");
    }
}
