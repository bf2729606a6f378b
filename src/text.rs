//! The one place where bytes become text. encoding_rs decodes, and chardetng guesses.

use std::borrow::Cow;
use std::io::Read;

use encoding_rs::{Encoding, ISO_2022_JP, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// This much text settles a guess.
pub(crate) const ENOUGH: usize = 1 << 16;
/// With fewer bytes outside ASCII, a guess among the Western charsets means nothing.
const LEAST_TO_GUESS_BY: usize = 5;

/// Why a charset was chosen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Evidence {
    #[default]
    Ascii,
    ValidUtf8,
    DamagedUtf8,
    Declared,
    Guessed,
    Given,
}

pub(crate) fn without_bom(text: &[u8]) -> &[u8] {
    text.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(text)
}

/// The charset of a text that is not UTF-8: the one that it declares, unless over a tenth of it
/// would be lost, or else a guess.
pub(crate) fn legacy_charset(
    sample: &[u8],
    declared: Option<&'static Encoding>,
) -> (&'static Encoding, Evidence) {
    let sample = &sample[..sample.len().min(ENOUGH)];
    let mut detector = chardetng::EncodingDetector::new(chardetng::Iso2022JpDetection::Deny);
    detector.feed(sample, sample.len() < ENOUGH);
    let guess = detector.guess(None, chardetng::Utf8Detection::Deny);
    let is_scant = sample.iter().filter(|byte| !byte.is_ascii()).count() < LEAST_TO_GUESS_BY;
    let fits = |encoding: &&'static Encoding| {
        let text = encoding.decode_without_bom_handling(sample).0;
        let lost = text.matches(char::REPLACEMENT_CHARACTER).count();
        // SGF's default gets stamped on anything, and any bytes are valid in it.
        let is_mere_default = *encoding == WINDOWS_1252 && !guess.is_single_byte() && !is_scant;
        *encoding != UTF_8
            && !is_mere_default
            && lost * 10 <= text.chars().filter(|letter| !letter.is_ascii()).count()
    };
    match declared.filter(fits) {
        Some(encoding) => (encoding, Evidence::Declared),
        None if is_scant && guess.is_single_byte() => (WINDOWS_1252, Evidence::Guessed),
        None => (guess, Evidence::Guessed),
    }
}

/// Decodes a whole text in one charset.
pub(crate) fn decode<'a>(
    bytes: &'a [u8],
    given: Option<&'static Encoding>,
    declared: Option<&'static Encoding>,
) -> (Cow<'a, str>, &'static Encoding, Evidence) {
    let bytes = without_bom(bytes);
    let (encoding, evidence) = match given.filter(|given| given.is_ascii_compatible()) {
        Some(given) => (given, Evidence::Given),
        None if str::from_utf8(bytes).is_ok() => (UTF_8, Evidence::ValidUtf8),
        None if declared == Some(UTF_8) => (UTF_8, Evidence::DamagedUtf8),
        None => legacy_charset(bytes, declared),
    };
    (encoding.decode_without_bom_handling(bytes).0, encoding, evidence)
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
