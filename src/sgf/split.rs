//! Cuts a text into games without parsing them, so that workers can parse side by side.
//!
//! The scan jumps from one parenthesis to the next. The nearest bracket behind a parenthesis tells
//! whether it is inside a value. The pieces tile the input: text between games stays with the game
//! before it.

use super::lookahead::{self, REACH, Start};
use super::spec::Role;

/// A header inside an open game starts a new game if the old one is still open this much later,
/// or if this many headers come to be nested in each other.
const PATIENCE: usize = 1 << 20;
const NESTED_HEADERS: usize = 3;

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

/// Where to pick up after a game too large to read.
pub(crate) fn next_header(text: &[u8]) -> Option<usize> {
    memchr::memchr_iter(b'(', text).find(|&at| lookahead::header_size(&text[at + 1..]) > 0)
}
