//! Reads one file or stream and yields the text of each game in it.

use std::fs::File;
use std::io::{self, Read};
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};

use encoding_rs::Encoding;

use super::{Failure, Place};
use crate::check::FileHead;
use crate::sgf::split::Splitter;
use crate::sgf::{Location, Outline};

#[derive(Clone, Copy)]
pub(super) struct GameText<'a> {
    pub text: &'a [u8],
    pub first_game: Option<FileHead>,
}

pub(super) type Each<'e> =
    &'e mut dyn FnMut(Place<'_>, Result<GameText<'_>, Failure>) -> ControlFlow<()>;

impl<'a> Place<'a> {
    pub fn whole_file(path: &'a Path) -> Place<'a> {
        Place { path, game: None, origin: Location::START, is_only_game: true }
    }
}

/// Keeps its buffers from one file to the next.
pub(super) struct Reader<'s> {
    splitter: Splitter,
    outline: Outline,
    encoding: Option<&'static Encoding>,
    bytes_read: &'s AtomicU64,
}

struct Counted<'c, R>(R, &'c AtomicU64);

impl<R: Read> Read for Counted<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.0.read(buffer)?;
        self.1.fetch_add(count as u64, Ordering::Relaxed);
        Ok(count)
    }
}

impl<'s> Reader<'s> {
    pub fn new(encoding: Option<&'static Encoding>, bytes_read: &'s AtomicU64) -> Self {
        Reader { splitter: Splitter::default(), outline: Outline::default(), encoding, bytes_read }
    }

    pub fn file(&mut self, path: &Path, each: Each<'_>) -> ControlFlow<()> {
        match File::open(path) {
            Ok(file) => self.games(path, &mut Counted(file, self.bytes_read), each),
            Err(error) => each(Place::whole_file(path), Err(Failure::unreadable(&error))),
        }
    }

    pub fn stdin(&mut self, each: Each<'_>) -> ControlFlow<()> {
        self.games(Path::new("-"), &mut Counted(io::stdin().lock(), self.bytes_read), each)
    }

    fn games(&mut self, path: &Path, input: &mut dyn Read, each: Each<'_>) -> ControlFlow<()> {
        let (mut number, mut first_game, mut flow) = (0, None, ControlFlow::Continue(()));
        let read = self.splitter.split(input, |piece| {
            number += 1;
            let is_only_game = number == 1 && piece.is_last;
            let place = Place { path, game: Some(number), origin: piece.origin, is_only_game };
            flow = each(
                place,
                piece.text.map(|text| GameText { text, first_game }).map_err(Failure::from),
            );
            if number == 1 && !piece.is_last {
                first_game = piece
                    .text
                    .and_then(|text| self.outline.parse(text, self.encoding))
                    .ok()
                    .map(FileHead::of);
            }
            flow.is_continue()
        });
        match read {
            Err(error) => each(Place::whole_file(path), Err(Failure::unreadable(&error))),
            Ok(()) => flow,
        }
    }
}
