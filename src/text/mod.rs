//! The one place where bytes become text. encoding_rs decodes, and chardetng guesses.

use std::borrow::Cow;
use std::io::Read;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, ISO_2022_JP, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// This much text settles a guess.
pub(crate) const ENOUGH: usize = 1 << 16;

/// Why a charset was chosen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Evidence {
    #[default]
    Ascii,
    ValidUtf8,
    DamagedUtf8,
    Declared,
    /// The text may be shown in this charset, but only its own bytes may be written.
    Guessed,
    Given,
}

pub(crate) fn has_bom(text: &[u8]) -> bool {
    text.starts_with("\u{FEFF}".as_bytes())
}

pub(crate) fn without_bom(text: &[u8]) -> &[u8] {
    text.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(text)
}

/// The charset of a text that is not UTF-8: the one given, the one declared if it fits, or a guess.
pub(crate) fn legacy_charset(
    sample: &[u8],
    given: Option<&'static Encoding>,
    declared: Option<&'static Encoding>,
) -> (&'static Encoding, Evidence) {
    let sample = &sample[..sample.len().min(ENOUGH)];
    let given = given.filter(|given| given.is_ascii_compatible());
    match (given, given.or(declared.filter(|declared| fits(declared, sample)))) {
        (_, Some(named)) if named == UTF_8 => (UTF_8, Evidence::DamagedUtf8),
        (Some(given), _) => (given, Evidence::Given),
        (None, Some(declared)) => (declared, Evidence::Declared),
        (None, None) => {
            let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
            detector.feed(sample, sample.len() < ENOUGH);
            (detector.guess(None, Utf8Detection::Deny), Evidence::Guessed)
        }
    }
}

/// A label fits if nine characters in ten decode, since servers cut values inside a character.
fn fits(declared: &'static Encoding, sample: &[u8]) -> bool {
    if declared == WINDOWS_1252 {
        // Programs stamp SGF's default on anything, and it decodes all bytes. No Western line is
        // mostly accents.
        return sample.split(|&byte| byte == b'\n').all(|line| {
            let accents = line.iter().filter(|byte| !byte.is_ascii()).count();
            accents < 4 || accents * 2 <= line.len()
        });
    }
    let text = declared.decode_without_bom_handling(sample).0;
    let lost = text.matches(char::REPLACEMENT_CHARACTER).count();
    lost * 10 <= text.chars().filter(|letter| !letter.is_ascii()).count()
}

/// Decodes a whole text in one charset.
pub(crate) fn decode<'a>(
    bytes: &'a [u8],
    given: Option<&'static Encoding>,
    declared: Option<&'static Encoding>,
) -> (Cow<'a, str>, &'static Encoding, Evidence) {
    let (encoding, evidence) = match str::from_utf8(bytes) {
        Ok(_) => (UTF_8, Evidence::ValidUtf8),
        Err(_) if has_bom(bytes) => (UTF_8, Evidence::DamagedUtf8),
        Err(_) => legacy_charset(bytes, given, declared),
    };
    (encoding.decode_with_bom_removal(bytes).0, encoding, evidence)
}

/// The charset of a file in which even SGF's own marks are not plain bytes.
pub(crate) fn wide_charset(head: &[u8]) -> Option<&'static Encoding> {
    let shifts_to_kanji = |at: usize| matches!(head[at + 1..], [b'$', b'B' | b'@', ..]);
    match head {
        [0xFF, 0xFE, ..] | [1..=0x7F, 0, 1..=0x7F, 0, 1..=0x7F, 0, ..] => Some(UTF_16LE),
        [0xFE, 0xFF, ..] | [0, 1..=0x7F, 0, 1..=0x7F, 0, 1..=0x7F, ..] => Some(UTF_16BE),
        _ => (memchr::memchr(0x1B, head).is_some_and(shifts_to_kanji) && head.is_ascii())
            .then_some(ISO_2022_JP),
    }
}

/// Without a charset, bytes pass as they are unless a byte order mark names one.
pub(crate) fn in_utf8<R: Read>(input: R, charset: Option<&'static Encoding>) -> impl Read + use<R> {
    let mut builder = encoding_rs_io::DecodeReaderBytesBuilder::new();
    builder.encoding(charset).utf8_passthru(true).strip_bom(true).build(input)
}

/// Looks up a charset by its MIME name, or by the names that Java and Windows have for it.
pub(crate) fn charset_named(name: &[u8]) -> Option<&'static Encoding> {
    Encoding::for_label_no_replacement(name).or_else(|| {
        let bare = name.iter().filter(|byte| byte.is_ascii_alphanumeric());
        let bare: String = bare.map(|byte| char::from(byte.to_ascii_lowercase())).collect();
        let label = match bare.as_str() {
            "cp932" | "shiftjis" | "mskanji" | "windows932" => "shift_jis",
            "cp936" | "ms936" | "euccn" | "windows936" => "gbk",
            "cp949" | "ms949" | "uhc" | "euckr" => "euc-kr",
            "cp950" | "ms950" | "windows950" => "big5",
            "eucjp" => "euc-jp",
            "macroman" | "macosroman" => "macintosh",
            "latin9" => "iso-8859-15",
            "utf8bom" | "utf8sig" => "utf-8",
            other => other,
        };
        Encoding::for_label_no_replacement(label.as_bytes())
    })
}

/// A short Chinese name can be valid UTF-8 by chance, but not with characters of three bytes,
/// accents beside ASCII letters, or four letters of another alphabet in a row.
pub(crate) fn is_surely_utf8(bytes: &[u8]) -> bool {
    let is_telling = |text: &str| {
        let mut pairs = text.chars().zip(text.chars().skip(1));
        let is_accent = |a: char, b: char| a.is_ascii_alphabetic() && ('À'..='ž').contains(&b);
        text.chars().any(|letter| letter.len_utf8() > 2)
            || pairs.any(|(a, b)| is_accent(a, b) || is_accent(b, a))
            || text.split(|letter: char| letter.is_ascii()).any(|word| word.len() >= 8)
    };
    str::from_utf8(bytes).is_ok_and(is_telling)
}

pub(crate) mod limit;
pub(crate) mod paths;
pub(crate) mod safe;
