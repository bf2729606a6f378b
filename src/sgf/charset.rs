//! What SGF and its servers add to the choice of a charset.
//!
//! `CA` is often absent or stale, so the bytes come first. Fox cuts UTF-8 inside characters, and
//! editors leave values in UTF-8 beside values in another charset.

use encoding_rs::{BIG5, Encoding, GB18030, GBK, SHIFT_JIS, UTF_8};

use super::grammar::LeadBytes;
use super::{Id, Span, Tree, cut_characters};
use crate::text::{self, Evidence};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Charset {
    pub encoding: &'static Encoding,
    pub evidence: Evidence,
    /// Some values are UTF-8 although the rest are not.
    pub mixed: bool,
    /// A `\` or `]` that is the second byte of a character is written bare.
    pub(super) escapes_characters: bool,
}

impl Default for Charset {
    fn default() -> Self {
        Charset::new(UTF_8, Evidence::Ascii)
    }
}

impl Charset {
    pub(super) fn new(encoding: &'static Encoding, evidence: Evidence) -> Charset {
        Charset { encoding, evidence, mixed: false, escapes_characters: false }
    }

    pub(super) fn lead_bytes(&self) -> LeadBytes {
        match self.encoding {
            encoding if encoding == SHIFT_JIS => LeadBytes::ShiftJis,
            encoding if [GBK, GB18030, BIG5].contains(&encoding) => LeadBytes::Chinese,
            _ => LeadBytes::None,
        }
    }

    /// `tree` has been parsed byte by byte, which is good enough to find the text in it.
    pub(super) fn detect(tree: Tree<'_>, given: Option<&'static Encoding>) -> Charset {
        let source = tree.source();
        if source.is_ascii() {
            return Charset::default();
        }
        let values = tree.value_spans().map(|span| &source[span.range()]);
        let values: Vec<_> = values.filter(|value| !value.is_ascii()).collect();
        if values.is_empty() {
            return Charset::default();
        }
        let declared = tree.declared_encoding().filter(|encoding| encoding.is_ascii_compatible());
        let (sure, others): (Vec<&[u8]>, _) =
            values.iter().partition(|value| text::is_surely_utf8(value));
        let is_valid = others.iter().all(|value| str::from_utf8(value).is_ok());
        // A short name in a charset that somebody has named can be valid UTF-8 by chance.
        let is_by_chance = |named: &'static Encoding| {
            let decodes = |value: &&[u8]| !named.decode_without_bom_handling(value).1;
            !named.is_single_byte()
                && named != UTF_8
                && sure.is_empty()
                && others.iter().all(decodes)
        };
        if is_valid && (text::has_bom(source) || !given.or(declared).is_some_and(is_by_chance)) {
            let evidence = if given == Some(UTF_8) { Evidence::Given } else { Evidence::ValidUtf8 };
            return Charset::new(UTF_8, evidence);
        }
        if !is_valid && (text::has_bom(source) || cut_characters::is_damaged_utf8(&values)) {
            return Charset::new(UTF_8, Evidence::DamagedUtf8);
        }
        // The `]` after a value may be half of its last character.
        let lines = others.iter().flat_map(|value| [*value, b"]\n"]);
        let sample: Vec<u8> = lines.flatten().copied().take(text::ENOUGH).collect();
        let (encoding, evidence) = text::legacy_charset(&sample, given, declared);
        Charset { mixed: encoding != UTF_8 && !sure.is_empty(), ..Charset::new(encoding, evidence) }
    }

    /// Whether every value is known to be valid UTF-8.
    pub fn is_utf8(&self) -> bool {
        self.encoding == UTF_8 && self.evidence != Evidence::DamagedUtf8
    }
}

impl<'a> Tree<'a> {
    pub fn declared_encoding(self) -> Option<&'static Encoding> {
        text::charset_named(self.filled_in(0..1, Id::CA)?.raw())
    }

    /// The values that hold bytes with no meaning in the game's charset.
    pub fn undecodable_values(self) -> impl Iterator<Item = Span> + 'a {
        let suspects =
            self.value_spans().take(if self.charset().is_utf8() { 0 } else { usize::MAX });
        suspects.filter(move |span| !self.charset().decodes(&self.source()[span.range()]))
    }

    /// Whether some value is shown in a charset that is only guessed.
    pub fn has_guessed_text(self) -> bool {
        self.charset().evidence == Evidence::Guessed
            && self.value_spans().any(|span| self.is_guessed(&self.source()[span.range()]))
    }

    /// Whether this value is.
    pub fn is_guessed(self, raw: &[u8]) -> bool {
        let charset = self.charset();
        charset.evidence == Evidence::Guessed
            && !raw.is_ascii()
            && !charset.is_utf8_among_others(raw)
    }

    /// Whether the text can move to UTF-8 with nothing guessed and nothing lost.
    pub fn has_sure_text(self) -> bool {
        !self.has_guessed_text() && self.undecodable_values().next().is_none()
    }
}
