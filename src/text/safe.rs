//! Keeps text from a record from acting on whatever shows it.

use std::borrow::Cow;
use std::fmt::Write;
use std::path::Path;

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
pub fn printable(text: &str) -> Cow<'_, str> {
    spell_out(text, is_hazard)
}

pub(crate) fn ascii_only(text: &str) -> Cow<'_, str> {
    spell_out(text, |character| !matches!(character, ' '..='~'))
}

/// For text and attributes in SVG and HTML.
pub(crate) fn markup(text: &str) -> String {
    let allowed = spell_out(text, |character| {
        is_hazard(character) || matches!(character, '\u{FFFE}' | '\u{FFFF}')
    });
    allowed.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

/// Breaks one line of text to a width in terminal columns, at spaces where it has any.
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

/// A path with its control characters and its stray bytes spelt out.
pub fn path_name(path: &Path) -> Cow<'_, str> {
    if let Some(name) = path.to_str() {
        if cfg!(windows) {
            let name = name.strip_prefix(r"\\?\").unwrap_or(name).replace('\\', "/");
            return printable(&name).into_owned().into();
        }
        return printable(name);
    }
    let mut name = String::new();
    for chunk in path.as_os_str().as_encoded_bytes().utf8_chunks() {
        let _ = write!(name, "{}{}", printable(chunk.valid()), chunk.invalid().escape_ascii());
    }
    name.into()
}
