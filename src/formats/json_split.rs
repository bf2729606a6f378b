//! Cuts JSON into its top-level objects, whether they stand one a line, indented, or in a list.

use crate::sgf::split::Cut;
use crate::sgf::stream::Cutter;

pub(super) const CUTTER: Cutter =
    Cutter { first_game, resume: |text| Some(memchr::memmem::find(text, b"\n{")? + 1) };

/// What may stand between the objects.
pub(super) fn is_filler(byte: u8) -> bool {
    byte.is_ascii_whitespace() || b"[,]".contains(&byte)
}

pub(super) fn starts(head: &[u8]) -> bool {
    let head = head.strip_prefix(b"[").unwrap_or(head).trim_ascii_start();
    head.strip_prefix(b"{").is_some_and(|rest| rest.trim_ascii_start().starts_with(b"\""))
}

fn first_game(text: &[u8], complete: bool) -> Option<Cut> {
    let (mut depth, mut in_string, mut escaped) = (0_usize, false, false);
    let end = (0..text.len()).find(|&at| {
        match (text[at], in_string) {
            // A line that is cut short must not swallow the games after it.
            (b'\n', _) if depth > 0 && (in_string || text[at + 1..].starts_with(b"{")) => {
                return true;
            }
            _ if escaped => escaped = false,
            (b'\\', true) => escaped = true,
            (b'"', _) => in_string = !in_string && depth > 0,
            (b'{', false) => depth += 1,
            (b'}', false) if depth <= 1 => return true,
            (b'}', false) => depth -= 1,
            _ => {}
        }
        false
    });
    let next = end.and_then(|end| (end + 1..text.len()).find(|&at| !is_filler(text[at])));
    next.or(complete.then_some(text.len())).map(Cut::from)
}
