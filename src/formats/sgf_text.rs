//! A standard tree as FF[4].

use super::{Loss, Losses};
use crate::sgf::GameTree;
use crate::sgf::write::{self, Layout};

pub(crate) fn write(mut tree: GameTree, layout: Layout, losses: &mut Losses, out: &mut Vec<u8>) {
    if layout == Layout::OneLine {
        let charset = *tree.view().charset();
        let mut join = |raw: &[u8]| {
            memchr::memchr2(b'\r', b'\n', raw)
                .map(|_| joined(raw, charset.starts_pair(raw), losses))
        };
        tree.rewrite_all(
            |color, point| (color, point),
            |property| super::reshape::with_values(property, &mut join),
        );
    }
    losses.extend(tree.view().undecodable_values().next().map(|_| Loss::DamagedTextKept));
    write::tree(tree.view(), layout, out);
}

/// SGF has no way to spell a line break but with one.
fn joined(mut rest: &[u8], starts_pair: impl Fn(u8) -> bool, losses: &mut Losses) -> Vec<u8> {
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
            (&lead, _) if starts_pair(lead) && after.starts_with(b"\\") => (&rest[..2], 2),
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
