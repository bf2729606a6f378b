//! A draft as FF[4] in UTF-8.

use super::{Loss, Losses};
use crate::sgf::draft::Draft;
use crate::sgf::write::Layout;
use crate::sgf::{escape, unescaped_text};

pub(crate) fn replace_damaged(draft: &mut Draft<'_>, losses: &mut Losses) {
    for item in draft.items.iter_mut().filter(|item| str::from_utf8(&item.value).is_err()) {
        item.value = escape(&unescaped_text(&item.value)).into();
        losses.insert(Loss::DamagedTextReplaced);
    }
}

pub(crate) fn write(
    mut draft: Draft<'_>,
    on_one_line: bool,
    losses: &mut Losses,
    out: &mut Vec<u8>,
) {
    for item in draft
        .items
        .iter_mut()
        .filter(|item| item.value.iter().any(|byte| !(b' '..=b'~').contains(byte)))
    {
        losses.extend(str::from_utf8(&item.value).is_err().then_some(Loss::DamagedTextKept));
        if on_one_line && item.value.iter().any(|byte| b"\r\n".contains(byte)) {
            item.value = joined(&item.value, losses).into();
        }
    }
    draft.write(if on_one_line { Layout::OneLine } else { Layout::Wrapped }, out);
}

/// SGF has no way to spell a line break but with one.
fn joined(mut rest: &[u8], losses: &mut Losses) -> Vec<u8> {
    let line_break = |text: &[u8]| match text {
        [b'\r', b'\n', ..] | [b'\n', b'\r', ..] => 2,
        [b'\r' | b'\n', ..] => 1,
        _ => 0,
    };
    let mut line = Vec::with_capacity(rest.len());
    while let [first, after @ ..] = rest {
        let (kept, skipped) = match (first, line_break(rest)) {
            (b'\\', _) if line_break(after) > 0 => (&[][..], 1 + line_break(after)),
            (b'\\', _) => (&rest[..rest.len().min(2)], rest.len().min(2)),
            (_, 0) => (&rest[..1], 1),
            (_, length) => {
                losses.insert(Loss::LineBreaks);
                (&b" "[..], length)
            }
        };
        line.extend_from_slice(kept);
        rest = &rest[skipped..];
    }
    line
}
