//! Writes a [`GameTree`] so that what was not touched keeps its bytes.

use super::{GameTree, NodeId};
use crate::sgf::Span;
use crate::sgf::write::{self, Layout};

impl GameTree {
    /// The game as SGF. Whatever has not been edited is written as it was read, white space and
    /// text around the game included. A damaged game whose nodes were changed is written anew, and
    /// one that was read from UTF-16 or ISO-2022-JP is written in UTF-8.
    pub fn to_sgf(&self) -> Vec<u8> {
        let (original, mut out) = (&self.original, Vec::with_capacity(self.text.len()));
        let is_faulty = original
            .faults
            .iter()
            .any(|fault| fault.kind != crate::sgf::FaultKind::TextOutsideGame);
        if original.nodes.is_empty() || (is_faulty && !original.has_its_shape) {
            write::tree(self.view(), Layout::Wrapped, &mut out);
            return out;
        }
        if original.has_its_shape {
            self.write_in_place(&mut out);
            return out;
        }
        // The nodes that have a `(` before them and are not closed yet, with how many.
        let mut open: Vec<(NodeId, usize)> = Vec::new();
        let mut path: Vec<NodeId> = Vec::new();
        for node in self.nodes() {
            let mut closes = 0;
            while let Some(left) = path.pop_if(|above| Some(*above) != self.parent(node)) {
                closes += open.pop_if(|last| last.0 == left).map_or(0, |last| last.1);
            }
            let gap = self.gap_before(node.0 as usize);
            let count = |paren| memchr::memchr_iter(paren, gap).count();
            let is_branch =
                self.parent(node).is_none_or(|parent| self.children(parent).nth(1).is_some());
            let opens =
                if node == self.root() { 1 } else { count(b'(').max(usize::from(is_branch)) };
            if node == self.root() || (count(b')'), count(b'(')) == (closes, opens) {
                out.extend_from_slice(gap);
            } else {
                out.extend(std::iter::repeat_n(b')', closes));
                out.extend(gap.iter().filter(|byte| byte.is_ascii_whitespace()));
                out.extend(std::iter::repeat_n(b'(', opens));
            }
            open.extend((opens > 0).then_some((node, opens)));
            path.push(node);
            self.write_node(node, &mut out);
        }
        let (mut tail, closes) =
            (self.gap_before(original.nodes.len()), open.iter().map(|open| open.1).sum());
        let marks =
            tail.iter().take_while(|&&byte| byte == b')' || byte.is_ascii_whitespace()).count();
        let closing = tail[..marks].trim_ascii_end();
        if memchr::memchr_iter(b')', closing).count() != closes {
            out.extend(std::iter::repeat_n(b')', closes));
            tail = &tail[closing.len()..];
        }
        out.extend_from_slice(tail);
        out
    }

    /// Copies the text as it was read, but for the nodes that may have changed.
    fn write_in_place(&self, out: &mut Vec<u8>) {
        let mut copied = 0;
        for ((index, slot), read) in (0..).zip(&self.slots).zip(&self.original.nodes) {
            let is_bare = slot.values.is_empty() && slot.node.plain_move().is_some();
            if !is_bare || *read != (Span { start: slot.node.start, ..slot.node.plain_move_span() })
            {
                out.extend_from_slice(&self.text[copied..read.start as usize]);
                self.write_node(NodeId(index), out);
                copied = read.end as usize;
            }
        }
        out.extend_from_slice(&self.text[copied..self.original.length]);
    }

    /// What was read between a node and the one written before it, or after the last.
    fn gap_before(&self, index: usize) -> &[u8] {
        let nodes = &self.original.nodes;
        let start =
            index.checked_sub(1).map_or(Some(0), |before| Some(nodes.get(before)?.end as usize));
        let end = nodes.get(index).map_or(self.original.length, |node| node.start as usize);
        start.map_or(&[], |start| &self.text[start..end])
    }

    /// Between its properties stands what stood there: white space, or text that was not read.
    fn write_node(&self, node: NodeId, out: &mut Vec<u8>) {
        let whole = self.original.nodes.get(node.0 as usize).copied().unwrap_or_default();
        let all = &self.original.properties;
        let mut read = &all[all.partition_point(|span| span.start < whole.start)
            ..all.partition_point(|span| span.start < whole.end)];
        let has_semicolon = whole.range().is_empty() || self.text[whole.start as usize] == b';';
        out.extend(has_semicolon.then_some(b';'));
        let mut copied = whole.start as usize + usize::from(has_semicolon);
        let mut pass = |span: &Span, out: &mut Vec<u8>| {
            out.extend_from_slice(&self.text[copied..span.start as usize]);
            copied = span.end as usize;
        };
        let spans: Vec<Span> = self.raw_properties(node).map(|property| property.span()).collect();
        let is_kept = |old: &Span| spans.iter().any(|span| span.start == old.start);
        for span in &spans {
            // A new property takes the place of one that has gone, if that stood here.
            let passed = match read.iter().position(|old| old.start == span.start) {
                Some(index) => index + 1,
                None => usize::from(read.first().is_some_and(|old| !is_kept(old))),
            };
            read.split_off(..passed).into_iter().flatten().for_each(|old| pass(old, out));
            // A value that has lost its `]` is followed at once by the next node.
            let text = &self.text[span.range()];
            out.extend_from_slice(text.strip_suffix(b";").unwrap_or(text));
        }
        read.iter().for_each(|old| pass(old, out));
        // A node without a `;` may have been cut short in its first property.
        out.extend_from_slice(self.text.get(copied..whole.end as usize).unwrap_or_default());
    }
}
