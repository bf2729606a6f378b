//! Works out which charset a game's text is in.
//!
//! `CA` is often absent or stale, so the bytes come first: valid UTF-8, then damaged UTF-8, then
//! `CA` if the text fits it, then a guess.

use std::borrow::Cow;

use encoding_rs::{BIG5, EUC_JP, EUC_KR, Encoding, GB18030, GBK, SHIFT_JIS, UTF_8, WINDOWS_1252};

use super::{Id, Span, Tree, utf8};

/// This much text settles a guess.
const ENOUGH: usize = 1 << 16;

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

/// The bytes that start a two-byte character whose second byte may look like `\` or `]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum LeadBytes {
    None,
    ShiftJis,
    Chinese,
}

impl LeadBytes {
    pub fn contains(self, byte: u8) -> bool {
        match self {
            LeadBytes::None => false,
            LeadBytes::ShiftJis => matches!(byte, 0x81..=0x9F | 0xE0..=0xFC),
            LeadBytes::Chinese => matches!(byte, 0x81..=0xFE),
        }
    }
}

/// Looks up a charset by its MIME name or by one of the spellings found in records.
pub(crate) fn encoding_named(name: &[u8]) -> Option<&'static Encoding> {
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

impl Charset {
    fn new(encoding: &'static Encoding, evidence: Evidence) -> Charset {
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
        let (mut intact, mut long, mut holed, mut whole) = (0, 0, 0, true);
        let mut foreign = Vec::new();
        let mut any_text = false;
        for span in tree.value_spans().filter(|span| !source[span.range()].is_ascii()) {
            any_text = true;
            match utf8::survey(&source[span.range()]) {
                Some(survey) => {
                    intact += survey.intact;
                    long += if survey.is_whole() || survey.long > 1 { survey.long } else { 0 };
                    holed += survey.holed;
                    whole &= survey.is_whole();
                }
                None => foreign.push(span),
            }
        }
        if !any_text {
            return Charset::default();
        }
        if let Some(encoding) = declared.filter(|&encoding| {
            foreign.is_empty() && whole && long == 0 && only_looks_like_utf8(tree, encoding)
        }) {
            return Charset::new(encoding, Evidence::Declared);
        }
        if foreign.is_empty() && whole {
            return Charset::new(UTF_8, Evidence::ValidUtf8);
        }
        // A lone accent at the end of a Latin-1 name also looks like a cut character.
        if foreign.is_empty() && (intact > 0 || holed > usize::from(declared != Some(UTF_8))) {
            return Charset::new(UTF_8, Evidence::DamagedUtf8);
        }
        let mixed = long >= 2 || (long + intact > 0 && declared == Some(UTF_8) && intact >= 2);
        if !mixed {
            foreign = tree.value_spans().filter(|span| !source[span.range()].is_ascii()).collect();
        }
        let sample = sample(source, &foreign);
        let charset = match declared.filter(|&encoding| fits(encoding, &sample)) {
            Some(encoding) => Charset::new(encoding, Evidence::Declared),
            None => Charset::new(guess(&sample), Evidence::Guessed),
        };
        Charset { mixed, ..charset }
    }
}

/// A short Chinese name can be valid UTF-8 by chance. Real words in two-byte characters have
/// ASCII letters among them, or are longer.
fn only_looks_like_utf8(tree: Tree<'_>, declared: &'static Encoding) -> bool {
    let is_word = |run: &[u8]| match run {
        [a, b, ..]
            if (a.is_ascii_alphabetic() && !b.is_ascii())
                || (!a.is_ascii() && b.is_ascii_alphabetic()) =>
        {
            true
        }
        _ => run.len() == 8 && run.iter().all(|byte| !byte.is_ascii()),
    };
    let mut values = tree.value_spans().map(|span| &tree.source()[span.range()]);
    !declared.is_single_byte()
        && declared != UTF_8
        && values.all(|value| {
            !(0..value.len()).any(|at| is_word(&value[at..value.len().min(at + 8)]))
                && declared.decode_without_bom_handling_and_without_replacement(value).is_some()
        })
}

/// The text of `spans`, a line each, with any `]` that may be half of a character left in place.
fn sample(source: &[u8], spans: &[Span]) -> Vec<u8> {
    let mut sample = Vec::new();
    for span in spans {
        sample.extend_from_slice(&source[span.range()]);
        sample.extend_from_slice(b"]\n");
        if sample.len() > ENOUGH {
            break;
        }
    }
    sample
}

fn fits(encoding: &'static Encoding, sample: &[u8]) -> bool {
    if encoding == UTF_8 {
        return false;
    }
    if encoding == WINDOWS_1252 {
        // The standard's default gets stamped on anything, and any bytes are valid in it.
        return guess(sample).is_single_byte() || !has_ideograph_runs(sample);
    }
    let text = encoding.decode_without_bom_handling(sample).0;
    let broken = text.matches(char::REPLACEMENT_CHARACTER).count();
    broken * 10 <= text.chars().filter(|c| !c.is_ascii()).count()
}

/// Western text has no four accented letters in a row.
fn has_ideograph_runs(sample: &[u8]) -> bool {
    sample.windows(4).any(|run| run.iter().filter(|byte| !byte.is_ascii()).count() == 4)
}

fn guess(sample: &[u8]) -> &'static Encoding {
    // A name or two is too little for statistics, but the words of Go give a record away.
    const WORDS: [(&Encoding, &str); 5] = [
        (GBK, "段级黑白胜棋围赛杯局盘届战贴"),
        (SHIFT_JIS, "段級黒白勝棋碁戦杯局番期目"),
        (EUC_KR, "단급흑백승패집국전배회바둑"),
        (BIG5, "段級黑白勝棋圍賽盃局盤屆戰貼"),
        (EUC_JP, "段級黒白勝棋碁戦杯局番期目"),
    ];
    let mut detector = chardetng::EncodingDetector::new(chardetng::Iso2022JpDetection::Deny);
    detector.feed(sample, true);
    let likeliest = detector.guess(None, chardetng::Utf8Detection::Deny);
    let hits = |&(encoding, words): &(&'static Encoding, &str)| {
        let text = encoding.decode_without_bom_handling_and_without_replacement(sample);
        let hits = text.map_or(0, |text| text.chars().filter(|&c| words.contains(c)).count());
        (hits, encoding == likeliest)
    };
    let best = WORDS.iter().rev().max_by_key(|entry| hits(entry));
    match best.filter(|entry| hits(entry).0 >= 2) {
        Some(&(encoding, _)) => encoding,
        // The standard's default, unless there is enough text to speak against it.
        None if likeliest.is_single_byte()
            && sample.iter().filter(|b| !b.is_ascii()).count() < 5 =>
        {
            WINDOWS_1252
        }
        None => likeliest,
    }
}

/// Decodes a whole file that is not SGF. `hint` is the charset that the file claims.
pub(crate) fn decode_file<'a>(
    bytes: &'a [u8],
    given: Option<&'static Encoding>,
    hint: Option<&'static Encoding>,
) -> (Cow<'a, str>, &'static Encoding, Evidence) {
    let bytes = super::lookahead::without_bom(bytes);
    let (encoding, evidence) = match (given, hint) {
        (Some(given), _) if given.is_ascii_compatible() => (given, Evidence::Given),
        _ if str::from_utf8(bytes).is_ok() => (UTF_8, Evidence::ValidUtf8),
        _ if is_mostly_utf8(bytes) => (UTF_8, Evidence::DamagedUtf8),
        (_, Some(hint)) if fits(hint, bytes) => (hint, Evidence::Declared),
        _ => (guess(&bytes[..bytes.len().min(ENOUGH)]), Evidence::Guessed),
    };
    (encoding.decode_without_bom_handling(bytes).0, encoding, evidence)
}

/// The one charset of the names in an archive, but for those that are [surely](is_surely_utf8)
/// UTF-8. A name alone is too short to tell by.
pub(crate) fn encoding_of_names<'n>(
    names: impl Iterator<Item = &'n [u8]>,
    given: Option<&'static Encoding>,
) -> &'static Encoding {
    let (mut sample, mut seen) = (Vec::new(), std::collections::HashSet::new());
    // A folder's name counts once, however many members it has.
    let parts =
        names.filter(|name| !is_surely_utf8(name)).flat_map(|name| name.split(|&b| b == b'/'));
    for part in parts.filter(|part| !part.is_ascii() && seen.insert(*part)) {
        sample.extend([part, b"\n"].concat());
        if sample.len() > ENOUGH {
            break;
        }
    }
    decode_file(&sample, given, None).1
}

/// Short Chinese names can be valid UTF-8 by chance, but not with characters of three bytes or
/// with accents among ASCII letters.
pub(crate) fn is_surely_utf8(name: &[u8]) -> bool {
    let is_telling = |text: &str| {
        let pairs = text.chars().zip(text.chars().skip(1));
        text.chars().any(|letter| letter.len_utf8() > 2)
            || pairs.into_iter().any(|(a, b)| a.is_ascii_alphabetic() && ('À'..='ž').contains(&b))
    };
    str::from_utf8(name).is_ok_and(is_telling)
}

fn is_mostly_utf8(bytes: &[u8]) -> bool {
    let (mut long, mut broken) = (0, 0);
    for chunk in bytes.utf8_chunks() {
        long += chunk.valid().chars().filter(|character| character.len_utf8() > 2).count();
        broken += usize::from(!chunk.invalid().is_empty());
    }
    long > 2 * broken
}

impl<'a> Tree<'a> {
    pub fn declared_encoding(self) -> Option<&'static Encoding> {
        encoding_named(self.filled_in(0..1, Id::CA)?.raw())
    }

    /// The values that hold bytes with no meaning in the game's charset.
    pub fn undecodable_values(self) -> impl Iterator<Item = Span> + 'a {
        let sound = matches!(self.charset().evidence, Evidence::Ascii | Evidence::ValidUtf8);
        let suspects = self.value_spans().take(if sound { 0 } else { usize::MAX });
        suspects.filter(move |span| !self.charset().decodes(&self.source()[span.range()]))
    }
}
