//! Cuts a stream into games without parsing them, so that workers can parse side by side.
//!
//! The scan jumps from one parenthesis to the next. The nearest bracket behind a parenthesis tells
//! whether it is inside a value. The pieces tile the input: text between games stays with the game
//! before it.

use std::io::{self, Read};

use super::lookahead::{self, REACH, Start};
use super::spec::Role;
use super::{Location, MAX_GAME_BYTES, Refusal};

/// A header inside an open game starts a new game if the old one is still open this much later,
/// or if this many headers come to be nested in each other.
const PATIENCE: usize = 1 << 20;
const NESTED_HEADERS: usize = 3;

const READ_SIZE: usize = 128 << 10;

/// The length of the first game in `text`, with the text around it. `None` asks for more input,
/// and is never the answer when `complete` says that there is no more.
pub(crate) fn first_game(text: &[u8], complete: bool) -> Option<usize> {
    let (cut, looked_at) = match lookahead::find_start(text) {
        Some(start) => find_cut(text, start),
        None => (text.len(), text.len()),
    };
    (complete || looked_at + 2 * REACH <= text.len()).then_some(cut)
}

/// The cut, and the furthest place that it was judged from.
fn find_cut(text: &[u8], start: Start) -> (usize, usize) {
    let mut depth = 1_usize;
    let mut in_value = false;
    let mut scanned = start.body;
    let mut first_header = None;
    let mut header_depths = Vec::new();
    let mut root_has_info = None;
    while let Some(gap) = memchr::memchr2(b'(', b')', &text[scanned..]) {
        let at = scanned + gap;
        if let Some(header) = first_header.filter(|header| at - header > PATIENCE) {
            return (header, at);
        }
        if let Some(back) = memchr::memrchr2(b'[', b']', &text[scanned..at]) {
            let (before, after) = text.split_at(scanned + back + 1);
            in_value = before.ends_with(b"[") || is_escaped(&before[scanned..], after);
            if !in_value && let Some(end) = lookahead::value_goes_on(after) {
                in_value = before.len() + end > at;
            }
        }
        scanned = at + 1;
        let rest = &text[scanned..];
        match (text[at], in_value) {
            // A game cut short inside a value, with the next one joined on.
            (b'(', true) if lookahead::header_size(rest) >= 2 => {
                return (first_header.unwrap_or(at), at);
            }
            (_, true) => {}
            (b'(', false) => {
                depth += 1;
                let mut root_has_info = || {
                    let root = &text[start.body..];
                    *root_has_info
                        .get_or_insert_with(|| lookahead::first_node_has(root, Role::GameInfo))
                };
                if lookahead::first_node_has(rest, Role::Root)
                    || (lookahead::first_node_has(rest, Role::GameInfo) && root_has_info())
                {
                    let header = *first_header.get_or_insert(at);
                    header_depths.push(depth);
                    if header_depths.len() == NESTED_HEADERS {
                        return (header, at);
                    }
                }
            }
            _ => {
                header_depths.pop_if(|open| *open == depth);
                depth -= 1;
                if depth == 0 {
                    return match lookahead::find_start(rest) {
                        Some(next) => (scanned + next.at, scanned + next.body),
                        None => (text.len(), text.len()),
                    };
                }
            }
        }
    }
    (first_header.unwrap_or(text.len()), text.len())
}

/// Whether the `]` that ends `before` is escaped.
fn is_escaped(before: &[u8], after: &[u8]) -> bool {
    let text = &before[..before.len() - 1];
    let slashes = text.iter().rev().take_while(|&&byte| byte == b'\\').count();
    if slashes == 0 {
        return false;
    }
    // In Shift_JIS, GBK and Big5 the first of them may be the second half of a character.
    let value = &text[memchr::memrchr(b'[', text).unwrap_or(0)..text.len() - slashes];
    if value.last().is_some_and(|&byte| byte >= 0x81) && str::from_utf8(value).is_err() {
        return !lookahead::syntax_follows(after);
    }
    slashes % 2 == 1
}

/// One game's text, or the reason why it was passed over.
pub(crate) struct Piece<'a> {
    pub text: Result<&'a [u8], Refusal>,
    pub origin: Location,
    pub is_last: bool,
}

/// Streams the games of one file. It yields at least one piece, even from an empty file.
#[derive(Default)]
pub(crate) struct Splitter {
    buffer: Vec<u8>,
}

impl Splitter {
    /// Calls `each` until it returns false. After a read error, what was read is still yielded.
    pub fn split(
        &mut self,
        input: &mut dyn Read,
        mut each: impl FnMut(Piece<'_>) -> bool,
    ) -> io::Result<()> {
        let mut window = Window { buffer: &mut self.buffer, start: 0, end: 0, finished: None };
        let mut origin = Location::START;
        window.refill(input);
        if let Some(refusal) = Refusal::by_signature(window.text()) {
            each(Piece { text: Err(refusal), origin, is_last: true });
            return Ok(());
        }
        if window.end == 0 && matches!(window.finished, Some(Ok(()))) {
            each(Piece { text: Err(Refusal::Empty), origin, is_last: true });
        }
        let mut skipping = false;
        while !(window.text().is_empty() && window.finished.is_some()) {
            let (text, complete) = (window.text(), window.finished.is_some());
            let length = if skipping {
                let next = next_header(text);
                skipping = next.is_none();
                next.unwrap_or(if complete { text.len() } else { text.len().saturating_sub(REACH) })
            } else {
                let (length, piece) = match first_game(text, complete) {
                    Some(length) if length <= MAX_GAME_BYTES => (length, Ok(&text[..length])),
                    Some(length) => (length, Err(Refusal::TooManyBytes)),
                    None if text.len() > MAX_GAME_BYTES + 2 * REACH => {
                        skipping = true;
                        (MAX_GAME_BYTES, Err(Refusal::TooManyBytes))
                    }
                    None => {
                        window.refill(input);
                        continue;
                    }
                };
                let is_last = complete && length == text.len();
                if !each(Piece { text: piece, origin, is_last }) {
                    return Ok(());
                }
                length
            };
            if !complete || length < text.len() {
                origin = origin.after(&text[..length]);
            }
            window.start += length;
            if skipping {
                window.refill(input);
            }
        }
        window.finished.unwrap_or(Ok(()))
    }
}

/// Where to pick up after a game too large to read.
fn next_header(text: &[u8]) -> Option<usize> {
    memchr::memchr_iter(b'(', text).find(|&at| lookahead::header_size(&text[at + 1..]) > 0)
}

/// The part of the input that has been read but not yet handed out.
struct Window<'a> {
    buffer: &'a mut Vec<u8>,
    start: usize,
    end: usize,
    finished: Option<io::Result<()>>,
}

impl Window<'_> {
    fn text(&self) -> &[u8] {
        &self.buffer[self.start..self.end]
    }

    /// At least doubles the window, so that scanning it again stays linear.
    fn refill(&mut self, input: &mut dyn Read) {
        self.buffer.copy_within(self.start..self.end, 0);
        (self.start, self.end) = (0, self.end - self.start);
        let wanted = (2 * self.end).clamp(READ_SIZE, MAX_GAME_BYTES + READ_SIZE);
        if self.buffer.len() < wanted {
            self.buffer.reserve_exact(wanted - self.buffer.len());
            self.buffer.resize(wanted, 0);
        }
        while self.end < wanted && self.finished.is_none() {
            match input.read(&mut self.buffer[self.end..wanted]) {
                Ok(0) => self.finished = Some(Ok(())),
                Ok(count) => self.end += count,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => self.finished = Some(Err(error)),
            }
        }
    }
}
