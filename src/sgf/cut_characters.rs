//! UTF-8 as Fox damages it: names cut inside a character, and bytes turned into `?`.

/// The bytes that Windows-1252 leaves undefined. Text passed through it has `?` in their place.
const LOST_BYTES: [u8; 5] = [0x81, 0x8D, 0x8F, 0x90, 0x9D];

#[derive(Clone, Copy, Default)]
pub(super) struct Survey {
    /// Whole characters of more than one byte.
    pub intact: usize,
    /// Those of three or four bytes, which other charsets seldom form by chance.
    pub long: usize,
    /// Characters with a `?` in place of a byte.
    pub holed: usize,
    /// Whether the text ends inside a character.
    pub cut: bool,
}

impl Survey {
    pub fn is_whole(self) -> bool {
        self.holed == 0 && !self.cut
    }
}

/// The length that a character starting with this byte should have.
fn width(lead: u8) -> Option<usize> {
    match lead {
        0..=0x7F => Some(1),
        0xC2..=0xDF => Some(2),
        0xE0..=0xEF => Some(3),
        0xF0..=0xF4 => Some(4),
        _ => None,
    }
}

/// The character at the start of `text`, with any holes, or as much of it as there is.
fn first_character(text: &[u8]) -> Option<&[u8]> {
    let character = &text[..width(*text.first()?)?.min(text.len())];
    character[1..].iter().all(|&byte| byte & 0xC0 == 0x80 || byte == b'?').then_some(character)
}

/// `None` if the text is not UTF-8 even with that damage allowed for.
pub(super) fn survey(text: &[u8]) -> Option<Survey> {
    let mut survey = Survey::default();
    let mut rest = text;
    while let Some(skipped) = rest.iter().position(|byte| !byte.is_ascii()) {
        let character = first_character(&rest[skipped..])?;
        rest = &rest[skipped + character.len()..];
        if character.contains(&b'?') {
            survey.holed += 1;
        } else if Some(character.len()) != width(character[0]) {
            survey.cut = true;
        } else {
            str::from_utf8(character).ok()?;
            survey.intact += 1;
            survey.long += usize::from(character.len() > 2);
        }
    }
    let contradicted = survey.holed > 0 && text.iter().any(|byte| LOST_BYTES.contains(byte));
    (!contradicted).then_some(survey)
}

/// Decodes with one U+FFFD for each damaged character.
pub(super) fn decode_damaged(mut text: &[u8]) -> String {
    let mut decoded = String::with_capacity(text.len());
    while let Some(chunk) = text.utf8_chunks().next() {
        decoded.push_str(chunk.valid());
        text = &text[chunk.valid().len()..];
        if !text.is_empty() {
            decoded.push(char::REPLACEMENT_CHARACTER);
            text = &text[first_character(text).map_or(chunk.invalid().len(), <[u8]>::len)..];
        }
    }
    decoded
}
