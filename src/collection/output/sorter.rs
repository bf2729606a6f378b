//! Puts the pieces of a run in order. Those that memory cannot hold wait on disk, in sorted runs.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};
use std::io;

use super::piece::Piece;
use crate::collection::input::list::path_from_bytes;
use crate::collection::spool::{self, Spool};

/// One block of every run is in memory while they are merged.
const BLOCK: usize = 1 << 15;

pub(crate) struct Sorter {
    /// The bytes that are held before they go to disk.
    room: usize,
    held: Vec<Piece>,
    used: usize,
    spool: Spool,
    /// The addresses of the blocks of each run.
    runs: Vec<VecDeque<u64>>,
}

fn put(piece: &Piece, block: &mut Vec<u8>) {
    let name = piece.name.as_deref().unwrap_or("".as_ref());
    let [source, name] = [&*piece.source, name].map(|path| path.as_os_str().as_encoded_bytes());
    spool::join([&piece.order, source, name, piece.suffix.as_bytes(), &piece.bytes], block);
}

fn pieces(block: &[u8]) -> VecDeque<Piece> {
    let piece = |&[order, source, name, suffix, bytes]: &[&[u8]; 5]| Piece {
        order: order.to_vec(),
        source: path_from_bytes(source),
        name: (!name.is_empty()).then(|| path_from_bytes(name)),
        suffix: String::from_utf8_lossy(suffix).into_owned(),
        bytes: bytes.to_vec(),
        ..Piece::default()
    };
    Vec::from_iter(spool::parts(block)).as_chunks().0.iter().map(piece).collect()
}

impl Sorter {
    pub const ROOM: usize = 48 << 20;

    pub fn new(room: usize) -> Sorter {
        Sorter { room, held: Vec::new(), used: 0, spool: Spool::default(), runs: Vec::new() }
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
        let (mut pieces, mut block, mut run) =
            (self.sorted().peekable(), Vec::new(), VecDeque::new());
        while let Some(piece) = pieces.next() {
            put(&piece, &mut block);
            if block.len() >= BLOCK || pieces.peek().is_none() {
                run.push_back(self.spool.add(&std::mem::take(&mut block))?);
            }
        }
        self.runs.push(run);
        Ok(())
    }

    /// Pieces of the same order stay as they came.
    pub fn drain<E: From<io::Error>>(
        mut self,
        mut each: impl FnMut(Piece) -> Result<(), E>,
    ) -> Result<(), E> {
        if self.runs.is_empty() {
            return self.sorted().try_for_each(each);
        }
        self.spill()?;
        let mut loaded = Vec::from_iter(self.runs.iter().map(|_| VecDeque::new()));
        let (mut heads, mut stale) = (BinaryHeap::new(), Vec::from_iter(0..loaded.len()));
        loop {
            for run in stale.drain(..) {
                if loaded[run].is_empty()
                    && let Some(address) = self.runs[run].pop_front()
                {
                    loaded[run] = pieces(&self.spool.load(address)?);
                }
                heads.extend(
                    loaded[run]
                        .front_mut()
                        .map(|piece| Reverse((std::mem::take(&mut piece.order), run))),
                );
            }
            let Some(Reverse((_, run))) = heads.pop() else { return Ok(()) };
            loaded[run].pop_front().map_or(Ok(()), &mut each)?;
            stale.push(run);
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
