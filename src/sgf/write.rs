//! Writes SGF. Every node, property and value comes out in its order, byte for byte.

use super::charset::Charset;
use super::{NodeIndex, Property, Tree};
use crate::go::{Point, Size};
use crate::text::Evidence;

/// A new line starts at the first node past this column.
const LINE_LENGTH: usize = 60;

/// Takes the properties of one node.
pub(crate) struct NodeWriter<'a> {
    out: &'a mut Vec<u8>,
}

impl NodeWriter<'_> {
    /// Writes values that are already escaped, but for any bare `]` that a lenient reading let in.
    pub fn raw<V: AsRef<[u8]>>(&mut self, name: &str, values: impl IntoIterator<Item = V>) {
        self.in_charset(name, values, &Charset::default());
    }

    fn in_charset<V: AsRef<[u8]>>(
        &mut self,
        name: &str,
        values: impl IntoIterator<Item = V>,
        charset: &Charset,
    ) {
        let mut values = values.into_iter().peekable();
        if values.peek().is_some() {
            self.out.extend_from_slice(name.as_bytes());
        }
        for value in values {
            self.out.push(b'[');
            let starts_pair = charset.starts_pair(value.as_ref());
            // The byte before, if it takes this one with it.
            let mut taker = None;
            for &byte in value.as_ref() {
                if byte == b']' && taker.is_none() {
                    self.out.push(b'\\');
                }
                self.out.push(byte);
                taker = (taker.is_none() && (byte == b'\\' || starts_pair(byte))).then_some(byte);
            }
            self.out.extend(taker.filter(|&byte| byte == b'\\'));
            self.out.push(b']');
        }
    }

    /// Writes a property as it was read, in its own charset.
    pub fn copy(&mut self, tree: Tree<'_>, property: &Property<'_>) {
        let is_simple = |byte: &u8| byte.is_ascii() && !matches!(byte, b'\\' | b']');
        if property.is_plain() && property.raw().iter().all(is_simple) {
            let text = &tree.source()[property.span().range()];
            self.out.extend_from_slice(&text[..property.raw().len() + 3]);
            return self.out.push(b']');
        }
        let (name, charset) = (String::from_utf8_lossy(property.name_as_written()), tree.charset());
        match charset.evidence {
            // Which bytes are halves of characters is a part of the guess.
            Evidence::Guessed => self.in_charset(&name, property.raw_values(), charset),
            _ => self.raw(&name, property.raw_values().map(|raw| charset.escaped_bytewise(raw))),
        }
    }

    #[inline(never)]
    fn copy_node(&mut self, tree: Tree<'_>, node: NodeIndex) {
        tree.properties(node).for_each(|property| self.copy(tree, &property));
        if node == Tree::ROOT {
            self.raw("XO", tree.new_damage_marks());
        }
    }

    /// The root properties that start a new record.
    pub fn header(&mut self, size: Size) {
        self.text("GM", "1");
        self.text("FF", "4");
        self.text("CA", "UTF-8");
        self.text("SZ", &size_value(size));
    }

    pub fn text(&mut self, name: &str, text: &str) {
        self.raw(name, [text.replace('\\', "\\\\")]);
    }

    /// Writes nothing if there are no points.
    pub fn points(&mut self, name: &str, points: impl IntoIterator<Item = Point>) {
        self.raw(name, points.into_iter().map(Point::letters));
    }
}

pub(crate) fn size_value(size: Size) -> String {
    match (size.width(), size.height()) {
        (width, height) if width == height => width.to_string(),
        (width, height) => format!("{width}:{height}"),
    }
}

/// Where lines break.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Layout {
    Wrapped,
    OneLine,
}

/// Writes a tree whose nodes are listed in written order by their parents; the root's is ignored.
pub(crate) fn nodes(
    parents: &[NodeIndex],
    layout: Layout,
    out: &mut Vec<u8>,
    mut properties: impl FnMut(NodeIndex, &mut NodeWriter<'_>),
) {
    let mut children = vec![0_u32; parents.len()];
    for &parent in parents.iter().skip(1) {
        children[parent as usize] += 1;
    }
    // The first node of each variation that is open.
    let mut open: Vec<NodeIndex> = Vec::new();
    let mut line_start = out.len();
    out.push(b'(');
    for (node, &parent) in (0..).zip(parents) {
        while open.pop_if(|first| *first > parent).is_some() {
            out.push(b')');
        }
        let opens = node > 0 && children[parent as usize] > 1;
        if layout == Layout::Wrapped
            && (opens || node == 1 || out.len() - line_start >= LINE_LENGTH)
        {
            out.push(b'\n');
            line_start = out.len();
        }
        if opens {
            out.push(b'(');
            open.push(node);
        }
        out.push(b';');
        properties(node, &mut NodeWriter { out });
    }
    out.extend(std::iter::repeat_n(b')', open.len() + 1));
    out.push(b'\n');
}

/// Writes a tree well formed, in its own charset.
pub(crate) fn tree(tree: Tree<'_>, layout: Layout, out: &mut Vec<u8>) {
    let parents: Vec<NodeIndex> = tree.nodes().iter().map(|node| node.parent).collect();
    out.reserve(tree.source().len() + tree.source().len() / 32 + 16);
    nodes(&parents, layout, out, |node, writer| {
        match tree.bare_move(node).filter(|_| node != Tree::ROOT) {
            Some([_, played @ ..]) => writer.out.extend_from_slice(played),
            None => writer.copy_node(tree, node),
        }
    });
}
