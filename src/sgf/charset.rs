//! What SGF and its servers add to the choice of a charset.
//!
//! `CA` is often absent or stale, so the bytes come first. Fox cuts UTF-8 inside characters, and
//! editors leave values in UTF-8 beside values in another charset.

use encoding_rs::{BIG5, Encoding, GB18030, GBK, SHIFT_JIS, UTF_8};

use super::grammar::LeadBytes;
use super::{Id, Span, Tree, cut_characters};
use crate::text::{self, Evidence};

#[derive(Clone, Copy, Debug)]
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
        if let Some(encoding) = given {
            return Charset::new(encoding, Evidence::Given);
        }
        let declared = tree.declared_encoding().filter(|encoding| encoding.is_ascii_compatible());
        let values = tree.value_spans().map(|span| &source[span.range()]);
        let values: Vec<_> = values.filter(|value| !value.is_ascii()).collect();
        let (mut intact, mut long, mut holed, mut whole) = (0, 0, 0, true);
        let mut foreign = Vec::new();
        for &value in &values {
            match cut_characters::survey(value) {
                Some(survey) => {
                    intact += survey.intact;
                    long += if survey.is_whole() || survey.long > 1 { survey.long } else { 0 };
                    holed += survey.holed;
                    whole &= survey.is_whole();
                }
                None => foreign.push(value),
            }
        }
        let is_utf8_by_chance = |declared: &&'static Encoding| {
            let decodes = |value| {
                declared.decode_without_bom_handling_and_without_replacement(value).is_some()
            };
            !declared.is_single_byte()
                && *declared != UTF_8
                && values.iter().all(|value| !text::is_surely_utf8(value) && decodes(value))
        };
        if values.is_empty() {
            return Charset::default();
        }
        if foreign.is_empty() && whole {
            return match declared.filter(is_utf8_by_chance) {
                Some(encoding) => Charset::new(encoding, Evidence::Declared),
                None => Charset::new(UTF_8, Evidence::ValidUtf8),
            };
        }
        // A lone accent at the end of a Latin-1 name also looks like a cut character.
        if foreign.is_empty() && (intact > 0 || holed > usize::from(declared != Some(UTF_8))) {
            return Charset::new(UTF_8, Evidence::DamagedUtf8);
        }
        let mixed = long >= 2 || (declared == Some(UTF_8) && intact >= 2);
        // The `]` after a value may be half of its last character.
        let lines =
            if mixed { &foreign } else { &values }.iter().flat_map(|value| [*value, b"]\n"]);
        let sample: Vec<u8> = lines.flatten().copied().take(text::ENOUGH).collect();
        let (encoding, evidence) = text::legacy_charset(&sample, declared);
        Charset { mixed, ..Charset::new(encoding, evidence) }
    }
}

impl<'a> Tree<'a> {
    pub fn declared_encoding(self) -> Option<&'static Encoding> {
        text::charset_named(self.filled_in(0..1, Id::CA)?.raw())
    }

    /// The values that hold bytes with no meaning in the game's charset.
    pub fn undecodable_values(self) -> impl Iterator<Item = Span> + 'a {
        let sound = matches!(self.charset().evidence, Evidence::Ascii | Evidence::ValidUtf8);
        let suspects = self.value_spans().take(if sound { 0 } else { usize::MAX });
        suspects.filter(move |span| !self.charset().decodes(&self.source()[span.range()]))
    }
}
