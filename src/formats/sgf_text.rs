//! A standard tree as FF[4] in UTF-8.

use super::{Loss, Losses};
use crate::sgf::write::{self, Layout};
use crate::sgf::{GameTree, escape, unescaped_text};

/// Changes each value for which `change` has an answer.
fn change_values(tree: &mut GameTree, mut change: impl FnMut(&[u8]) -> Option<Vec<u8>>) {
    tree.rewrite_all(
        |color, point| (color, point),
        |property| super::reshape::with_values(property, &mut change),
    );
}

pub(crate) fn replace_damaged(tree: &mut GameTree, losses: &mut Losses) {
    change_values(tree, |raw| {
        str::from_utf8(raw).err()?;
        losses.insert(Loss::DamagedTextReplaced);
        Some(escape(&unescaped_text(raw)))
    });
}

pub(crate) fn write(mut tree: GameTree, layout: Layout, losses: &mut Losses, out: &mut Vec<u8>) {
    if layout == Layout::OneLine {
        change_values(&mut tree, |raw| {
            memchr::memchr2(b'\r', b'\n', raw).map(|_| joined(raw, losses))
        });
    }
    losses.extend(tree.view().undecodable_values().next().map(|_| Loss::DamagedTextKept));
    write::tree(tree.view(), layout, out);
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
