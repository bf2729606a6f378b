//! From the bytes of a value to its text: escapes, charset and line breaks.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8};

use super::charset::Charset;
use super::cut_characters;
use super::grammar::LeadBytes;
use crate::text::is_surely_utf8;

impl Charset {
    /// A Text value: line breaks become `\n`, and other white space a space.
    pub fn text<'a>(&self, raw: &'a [u8]) -> Cow<'a, str> {
        tidy_space(self.decode(raw), '\n')
    }

    /// A SimpleText value: all on one line.
    pub fn simple_text<'a>(&self, raw: &'a [u8]) -> Cow<'a, str> {
        tidy_space(self.decode(raw), ' ')
    }

    /// Splits a composed value at its first unescaped `:`.
    pub fn halves<'a>(&self, raw: &'a [u8]) -> Option<(&'a [u8], &'a [u8])> {
        self.unescaped(raw, b':').next().map(|at| (&raw[..at], &raw[at + 1..]))
    }

    pub fn bare_brackets(&self, raw: &[u8]) -> Vec<usize> {
        self.unescaped(raw, b']').collect()
    }

    /// Whether this byte of a value starts a character of two, the second of which is bare.
    pub fn starts_pair(&self, raw: &[u8]) -> impl Fn(u8) -> bool + use<> {
        let leads = self.leads_in(raw);
        move |byte| leads.contains(byte)
    }

    /// The places of a mark that is neither escaped nor half of a character.
    fn unescaped<'a>(&self, raw: &'a [u8], mark: u8) -> impl Iterator<Item = usize> + 'a {
        let leads = self.leads_in(raw);
        let next = move |&at: &usize| {
            raw.get(at).map(|&byte| at + 1 + usize::from(byte == b'\\' || leads.contains(byte)))
        };
        std::iter::successors(Some(0), next).filter(move |&at| raw.get(at) == Some(&mark))
    }

    /// The value with every `\` and `]` escaped, even as half of a character, as the standard asks.
    pub fn escaped_bytewise<'a>(&self, raw: &'a [u8]) -> Cow<'a, [u8]> {
        let leads = self.leads_in(raw);
        if leads == LeadBytes::None {
            return raw.into();
        }
        let mut escaped = Vec::with_capacity(raw.len());
        let mut is_trail = false;
        for &byte in raw {
            if is_trail && matches!(byte, b'\\' | b']') {
                escaped.push(b'\\');
            }
            escaped.push(byte);
            is_trail = !is_trail && leads.contains(byte);
        }
        escaped.into()
    }

    /// The value in UTF-8, with its escapes as recorded. What does not decode becomes U+FFFD.
    pub fn in_utf8<'a>(&self, raw: &'a [u8]) -> Cow<'a, [u8]> {
        let encoding = self.encoding_of(raw);
        if raw.is_ascii() || (encoding == UTF_8 && str::from_utf8(raw).is_ok()) {
            return raw.into();
        }
        let text = self.decode(raw);
        // An escape or a line break may stand between the bytes of one character.
        match encoding.decode_without_bom_handling_and_without_replacement(raw) {
            Some(direct) if unescaped_text(direct.as_bytes()) == text => {
                direct.into_owned().into_bytes().into()
            }
            _ => escape(&text).into(),
        }
    }

    pub fn decodes(&self, raw: &[u8]) -> bool {
        let bytes = unescape(raw, self.leads_in(raw));
        self.encoding_of(raw).decode_without_bom_handling_and_without_replacement(&bytes).is_some()
    }

    pub(super) fn is_utf8_among_others(&self, raw: &[u8]) -> bool {
        self.mixed && (is_surely_utf8(raw) || cut_characters::is_damaged_utf8(&[raw]))
    }

    fn encoding_of(&self, raw: &[u8]) -> &'static Encoding {
        if self.is_utf8_among_others(raw) { UTF_8 } else { self.encoding }
    }

    fn leads_in(&self, raw: &[u8]) -> LeadBytes {
        let applies = self.escapes_characters && !self.is_utf8_among_others(raw);
        if applies { self.lead_bytes() } else { LeadBytes::None }
    }

    pub fn decode<'a>(&self, raw: &'a [u8]) -> Cow<'a, str> {
        let encoding = self.encoding_of(raw);
        match unescape(raw, self.leads_in(raw)) {
            Cow::Borrowed(bytes) => decode(encoding, bytes),
            Cow::Owned(bytes) => decode(encoding, &bytes).into_owned().into(),
        }
    }
}

fn decode<'a>(encoding: &'static Encoding, bytes: &'a [u8]) -> Cow<'a, str> {
    if encoding == UTF_8 {
        str::from_utf8(bytes)
            .map_or_else(|_| cut_characters::decode_damaged(bytes).into(), Cow::from)
    } else {
        encoding.decode_without_bom_handling(bytes).0
    }
}

/// A text as the inside of a value.
pub(crate) fn escape(text: &str) -> Vec<u8> {
    text.replace('\\', "\\\\").replace(']', "\\]").into_bytes()
}

/// The text of a value in UTF-8, with its white space as it is.
pub(crate) fn unescaped_text(raw: &[u8]) -> Cow<'_, str> {
    Charset::default().decode(raw)
}

/// Drops each escaping backslash, and the line break after it if there is one.
fn unescape(raw: &[u8], leads: LeadBytes) -> Cow<'_, [u8]> {
    if !raw.contains(&b'\\') {
        return raw.into();
    }
    let mut plain = Vec::with_capacity(raw.len());
    let mut rest = raw;
    loop {
        let character = match rest {
            [b'\\', b'\r', b'\n', after @ ..]
            | [b'\\', b'\n', b'\r', after @ ..]
            | [b'\\', b'\n' | b'\r', after @ ..] => {
                rest = after;
                continue;
            }
            [] => return plain.into(),
            [b'\\', escaped @ ..] if !escaped.is_empty() => escaped,
            _ => rest,
        };
        let width = if leads.contains(character[0]) { character.len().min(2) } else { 1 };
        plain.extend_from_slice(&character[..width]);
        rest = &character[width..];
    }
}

fn tidy_space(text: Cow<'_, str>, line_break: char) -> Cow<'_, str> {
    if !text.bytes().any(|byte| matches!(byte, b'\t'..=b'\r')) {
        return text;
    }
    let mut tidy = String::with_capacity(text.len());
    let mut characters = text.chars().peekable();
    while let Some(character) = characters.next() {
        tidy.push(match character {
            '\n' | '\r' => {
                characters.next_if_eq(if character == '\n' { &'\r' } else { &'\n' });
                line_break
            }
            '\t' | '\x0B' | '\x0C' => ' ',
            other => other,
        });
    }
    tidy.into()
}
