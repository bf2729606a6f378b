//! Reads an input of any length in flat memory, a game at a time.

use std::collections::VecDeque;
use std::io::{self, Read};

use super::grammar::REACH;
use super::split::{self, Boundary, Cut};
use super::{Location, MAX_GAME_BYTES, Refusal};

const READ_SIZE: usize = 128 << 10;

/// How the games of one kind of file are told apart.
#[derive(Clone, Copy)]
pub(crate) struct Cutter {
    /// As [`split::first_game`].
    pub first_game: fn(&[u8], bool) -> Option<Cut>,
    /// Where to pick up after a game too large to read.
    pub resume: fn(&[u8]) -> Option<usize>,
}

impl Cutter {
    pub const SGF: Cutter = Cutter { first_game: split::first_game, resume: split::next_header };
    pub const WHOLE_FILE: Cutter = Cutter {
        first_game: |text, complete| complete.then(|| text.len().into()),
        resume: |_| None,
    };
}

/// One game's text, or the reason why it was passed over.
pub(crate) struct Piece<'a> {
    pub text: Result<&'a [u8], Refusal>,
    pub origin: Location,
    pub is_last: bool,
    /// Whether the game is unclosed, and where it ends is a guess.
    pub has_unclear_end: bool,
}

/// Cuts one game after another from a text.
pub(crate) struct Cuts {
    cutter: Cutter,
    /// The ends of unclosed games that lie ahead, counted from the start of the input.
    ahead: VecDeque<Boundary>,
    passed: usize,
}

impl Cuts {
    pub fn new(cutter: Cutter) -> Cuts {
        Cuts { cutter, ahead: VecDeque::new(), passed: 0 }
    }

    /// The end of the first game of `text`, which must be the rest of the last call's text.
    pub fn next(&mut self, text: &[u8], complete: bool) -> Option<Boundary> {
        let known = self.ahead.front().map(|next| Boundary { at: next.at - self.passed, ..*next });
        let text = known.map_or(text, |known| &text[..known.at]);
        let Cut { mut first, later } = (self.cutter.first_game)(text, complete || known.is_some())?;
        match known {
            Some(known) if known.at == first.at => {
                first.is_unclear |= known.is_unclear;
                self.ahead.pop_front();
            }
            Some(_) => {}
            None => {
                let passed = self.passed;
                self.ahead =
                    later.iter().map(|end| Boundary { at: passed + end.at, ..*end }).collect();
            }
        }
        self.passed += first.at;
        Some(first)
    }
}

/// An input, and the part of it that has been read but not yet handed out.
pub(crate) struct Stream<'a> {
    input: &'a mut dyn Read,
    buffer: &'a mut Vec<u8>,
    start: usize,
    end: usize,
    finished: Option<io::Result<()>>,
}

impl<'a> Stream<'a> {
    /// Reads the head of the input, so that its kind can be told.
    pub fn open(input: &'a mut dyn Read, buffer: &'a mut Vec<u8>) -> Stream<'a> {
        let mut stream = Stream { input, buffer, start: 0, end: 0, finished: None };
        stream.refill();
        stream
    }

    pub fn text(&self) -> &[u8] {
        &self.buffer[self.start..self.end]
    }

    /// Calls `each` until it returns false, and at least once unless reading fails at the start.
    /// After a read error, what was read is still yielded.
    pub fn split(
        mut self,
        cutter: Cutter,
        mut each: impl FnMut(Piece<'_>) -> bool,
    ) -> io::Result<()> {
        let mut origin = Location::START;
        let refused = |refusal| Piece {
            text: Err(refusal),
            origin: Location::START,
            is_last: true,
            has_unclear_end: false,
        };
        if let Some(refusal) = Refusal::by_signature(self.text()) {
            each(refused(refusal));
            return Ok(());
        }
        if self.end == 0 && matches!(self.finished, Some(Ok(()))) {
            each(refused(Refusal::Empty));
        }
        let (mut cuts, mut skipping) = (Cuts::new(cutter), false);
        while !(self.text().is_empty() && self.finished.is_some()) {
            let (text, complete) = (self.text(), self.finished.is_some());
            let length = if skipping {
                let next = (cutter.resume)(text);
                skipping = next.is_none();
                next.unwrap_or(if complete { text.len() } else { text.len().saturating_sub(REACH) })
            } else {
                let end = cuts.next(text, complete);
                let (length, piece) = match end.map(|end| end.at) {
                    Some(length) if length <= MAX_GAME_BYTES => (length, Ok(&text[..length])),
                    Some(length) => (length, Err(Refusal::TooManyBytes)),
                    None if text.len() > MAX_GAME_BYTES + 2 * REACH => {
                        skipping = true;
                        (MAX_GAME_BYTES, Err(Refusal::TooManyBytes))
                    }
                    None => {
                        self.refill();
                        continue;
                    }
                };
                let is_last = complete && length == text.len();
                let has_unclear_end = end.is_some_and(|end| end.is_unclear);
                if !each(Piece { text: piece, origin, is_last, has_unclear_end }) {
                    return Ok(());
                }
                length
            };
            if !complete || length < text.len() {
                origin = origin.after(&text[..length]);
            }
            self.start += length;
            if skipping {
                self.refill();
            }
        }
        self.finished.unwrap_or(Ok(()))
    }

    /// At least doubles the text in hand, so that scanning it again stays linear.
    fn refill(&mut self) {
        self.buffer.copy_within(self.start..self.end, 0);
        (self.start, self.end) = (0, self.end - self.start);
        let wanted = (2 * self.end).clamp(READ_SIZE, MAX_GAME_BYTES + READ_SIZE);
        if self.buffer.len() < wanted {
            self.buffer.reserve_exact(wanted - self.buffer.len());
            self.buffer.resize(wanted, 0);
        }
        while self.end < wanted && self.finished.is_none() {
            match self.input.read(&mut self.buffer[self.end..wanted]) {
                Ok(0) => self.finished = Some(Ok(())),
                Ok(count) => self.end += count,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => self.finished = Some(Err(error)),
            }
        }
    }
}

/// The whole input, head included, for a decoder to read.
impl Read for Stream<'_> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        if self.text().is_empty() {
            return match &mut self.finished {
                Some(end) => std::mem::replace(end, Ok(())).map(|()| 0),
                None => self.input.read(out),
            };
        }
        let count = self.text().read(out)?;
        self.start += count;
        Ok(count)
    }
}
