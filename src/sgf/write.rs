//! Writes SGF. Every node, property and value comes out in its order, byte for byte.

use super::{NodeIndex, Property, Tree};
use crate::board::{Point, Size};

/// A new line starts at the first node past this column.
const LINE_LENGTH: usize = 60;

/// Takes the properties of one node.
pub(crate) struct NodeWriter<'a> {
    out: &'a mut Vec<u8>,
}

impl NodeWriter<'_> {
    /// Writes values that are already escaped, but for any bare `]` that a lenient reading let in.
    pub fn raw<V: AsRef<[u8]>>(&mut self, name: &str, values: impl IntoIterator<Item = V>) {
        let mut values = values.into_iter().peekable();
        if values.peek().is_some() {
            self.out.extend_from_slice(name.as_bytes());
        }
        for value in values {
            self.out.push(b'[');
            let mut escaped = false;
            for &byte in value.as_ref() {
                if byte == b']' && !escaped {
                    self.out.push(b'\\');
                }
                self.out.push(byte);
                escaped = byte == b'\\' && !escaped;
            }
            if escaped {
                self.out.push(b'\\');
            }
            self.out.push(b']');
        }
    }

    /// Writes a property as it was read, in its own charset.
    pub fn copy(&mut self, tree: Tree<'_>, property: &Property<'_>) {
        let values = property.raw_values().map(|raw| tree.charset().escaped_bytewise(raw));
        self.raw(&String::from_utf8_lossy(property.name_as_written()), values);
    }

    /// The root properties that start a new record.
    #[cfg_attr(not(feature = "cli"), allow(dead_code))]
    pub fn header(&mut self, size: Size) {
        self.text("GM", "1");
        self.text("FF", "4");
        self.text("CA", "UTF-8");
        self.text("SZ", &size_value(size));
    }

    #[cfg_attr(not(feature = "cli"), allow(dead_code))]
    pub fn text(&mut self, name: &str, text: &str) {
        self.raw(name, [text.replace('\\', "\\\\")]);
    }

    /// Writes nothing if there are no points.
    #[cfg_attr(not(feature = "cli"), allow(dead_code))]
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
#[cfg_attr(not(feature = "cli"), allow(dead_code))]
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
    let mut detailed = tree.detailed_nodes().iter().peekable();
    nodes(&parents, layout, out, |node, writer| {
        let this = &tree.nodes()[node as usize];
        if detailed.next_if_eq(&&node).is_some() {
            tree.properties(node).for_each(|property| writer.copy(tree, &property));
        } else if this.plain_move().is_some() {
            writer.out.extend_from_slice(&tree.source()[this.plain_move_span().range()]);
        }
        if node == Tree::ROOT {
            writer.raw("XO", tree.new_damage_marks());
        }
    });
}
