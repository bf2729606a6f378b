//! The parentheses of a text, found without parsing it.
//!
//! The scan jumps from one parenthesis to the next. The nearest bracket behind a parenthesis tells
//! whether it is inside a value.

use super::first_node::FirstNode;
use super::lookahead;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Paren {
    Open,
    Close,
    /// A game that starts inside a value, because the one before it was cut short there.
    Intruder,
}

pub(super) struct Parens<'a> {
    text: &'a [u8],
    /// Just after the game's own `(`.
    body: usize,
    scanned: usize,
    /// Where the value in hand starts, or its latest part.
    value: Option<usize>,
}

impl<'a> Parens<'a> {
    pub fn new(text: &'a [u8], body: usize) -> Self {
        Parens { text, body, scanned: body, value: None }
    }

    fn pass_brackets(&mut self, at: usize) {
        let Some(back) = memchr::memrchr2(b'[', b']', &self.text[self.scanned..at]) else { return };
        let (before, after) = self.text.split_at(self.scanned + back + 1);
        let is_inside = before.ends_with(b"[")
            || is_escaped(&before[self.scanned..], after)
            || lookahead::value_goes_on(before, after).is_some_and(|end| before.len() + end > at);
        self.value = is_inside.then_some(before.len());
    }

    #[cold]
    fn is_intruder(&self, value: usize, at: usize) -> bool {
        /// No text worth the name is as short as this, but points and numbers are.
        const SHORT_VALUE: usize = 5;
        let rest = &self.text[at + 1..];
        let node = FirstNode::of(rest);
        let could_follow = || {
            at - value <= SHORT_VALUE
                || node.has_header()
                || matches!(self.text[at - 1], b'\n' | b'\r')
                || node.resembles(&FirstNode::of(&self.text[self.body..at]))
        };
        (node.header_size >= 2 || (lookahead::starts_with_node(rest) && could_follow()))
            && !lookahead::is_quoted(rest)
    }
}

impl Iterator for Parens<'_> {
    type Item = (usize, Paren);

    #[inline]
    fn next(&mut self) -> Option<(usize, Paren)> {
        loop {
            let at = self.scanned + memchr::memchr2(b'(', b')', &self.text[self.scanned..])?;
            self.pass_brackets(at);
            self.scanned = at + 1;
            match (self.text[at], self.value) {
                (b'(', None) => return Some((at, Paren::Open)),
                (_, None) => return Some((at, Paren::Close)),
                (b'(', Some(value)) if self.is_intruder(value, at) => {
                    return Some((at, Paren::Intruder));
                }
                _ => {}
            }
        }
    }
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
