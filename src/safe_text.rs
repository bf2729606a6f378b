//! Keeps text from a record from acting on whatever shows it.

use std::borrow::Cow;

/// Control characters, and those that break lines or reorder the text around them.
pub(crate) fn is_hazard(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
}

fn spell_out(text: &str, is_unfit: impl Fn(char) -> bool) -> Cow<'_, str> {
    if !text.contains(&is_unfit) {
        return text.into();
    }
    let mut safe = String::with_capacity(text.len() + 8);
    for character in text.chars() {
        if is_unfit(character) {
            safe.extend(character.escape_default())
        } else {
            safe.push(character)
        }
    }
    safe.into()
}

/// Spells out whatever a terminal would act on.
pub(crate) fn printable(text: &str) -> Cow<'_, str> {
    spell_out(text, is_hazard)
}

pub(crate) fn ascii_only(text: &str) -> Cow<'_, str> {
    spell_out(text, |character| !matches!(character, ' '..='~'))
}

/// For text and attributes in SVG and HTML.
#[cfg_attr(not(feature = "pictures"), allow(dead_code))]
pub(crate) fn markup(text: &str) -> String {
    let allowed = spell_out(text, |character| {
        is_hazard(character) || matches!(character, '\u{FFFE}' | '\u{FFFF}')
    });
    allowed.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

/// Breaks one line of text to a width in terminal columns, at spaces where it has any.
#[cfg_attr(not(feature = "pictures"), allow(dead_code))]
pub(crate) fn wrap(line: &str, width: usize) -> Vec<&str> {
    use unicode_width::UnicodeWidthChar;
    let (mut lines, mut rest) = (Vec::new(), line);
    loop {
        let mut used = 0;
        let mut overflows = |&(at, character): &(usize, char)| {
            used += character.width().unwrap_or(0);
            used > width && at > 0
        };
        let Some((cut, next)) = rest.char_indices().find(|pair| overflows(pair)) else {
            lines.push(rest);
            return lines;
        };
        let cut = if next == ' ' {
            cut
        } else {
            rest[..cut].rfind(' ').filter(|&gap| gap > cut / 2).unwrap_or(cut)
        };
        lines.push(&rest[..cut]);
        rest = rest[cut..].trim_start_matches(' ');
    }
}
