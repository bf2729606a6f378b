//! UTF-8 as Fox damages it: names cut inside a character, and bytes turned into `?`.

use crate::text::is_surely_utf8;

/// The bytes that Windows-1252 leaves undefined. Text passed through it has `?` in their place.
const LOST_BYTES: [u8; 5] = [0x81, 0x8D, 0x8F, 0x90, 0x9D];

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

/// The characters of a text, with any holes. They stop where it is not UTF-8 even so.
fn characters(mut text: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || text.split_off(..first_character(text)?.len()))
}

/// Whether these values are UTF-8 but for that damage.
pub(super) fn is_damaged_utf8(values: &[&[u8]]) -> bool {
    let has_its_form = |value: &&[u8]| {
        let has_holes = characters(value).any(|character| character[1..].contains(&b'?'));
        characters(value).map(<[u8]>::len).sum::<usize>() == value.len()
            && !(has_holes && value.iter().any(|byte| LOST_BYTES.contains(byte)))
    };
    // A lone accent at the end of a Latin-1 name also looks like a cut character, so it takes a
    // character that other charsets do not form by chance.
    let is_telling = |value: &&[u8]| {
        characters(value).any(|character| character.len() > 2) || is_surely_utf8(value)
    };
    values.iter().all(has_its_form) && values.iter().any(is_telling)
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
