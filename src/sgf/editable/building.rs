//! Makes and changes a [`GameTree`] by raw, escaped values.

use std::ops::Range;

use encoding_rs::UTF_8;

use super::{GameTree, NONE, NodeId, Original, Slot};
use crate::board::{Color, Point};
use crate::sgf::charset::Charset;
use crate::sgf::tree::Value;
use crate::sgf::{Id, Node, NodeIndex, Property, Span, Tree, escape};
use crate::text::Evidence;

/// A property's new name and values. Without values it is removed.
pub(crate) type Rewritten = (String, Vec<Vec<u8>>);

impl GameTree {
    /// Without even a root.
    pub(crate) fn empty() -> GameTree {
        let (text, charset, slots, original, outline) = Default::default();
        GameTree { text, charset, slots, original, outline }
    }

    /// With its own bytes, to be written as they are.
    pub(crate) fn verbatim(from: Tree<'_>) -> GameTree {
        let mut tree = GameTree {
            text: from.source().to_vec(),
            charset: *from.charset(),
            ..GameTree::empty()
        };
        let mut original =
            Original { length: tree.text.len(), has_its_shape: true, ..Original::default() };
        original.faults = from.faults().to_vec();
        for (index, node) in (0..).zip(from.nodes()) {
            tree.attach(*node, 0);
            let others = from.properties(index).skip(usize::from(node.plain_move().is_some()));
            tree.slots[index as usize].values.extend(others.flat_map(|property| property.values()));
            original.properties.extend(from.properties(index).map(|property| property.span()));
            // A value that has lost its `]` ends at the next `;`.
            let last = original
                .properties
                .last_mut()
                .filter(|last| tree.text[last.end as usize - 1] == b';');
            last.into_iter().for_each(|last| last.end -= 1);
            let start = from.node_span(index);
            let last = original.properties.last().filter(|last| last.start >= start.start);
            original.nodes.push(Span { end: last.map_or(start.end, |last| last.end), ..start });
        }
        GameTree { original, ..tree }
    }

    /// These nodes, listed in written order, with the names of FF[4] and the text in UTF-8. What was
    /// damaged is marked in `XO`.
    pub(crate) fn standard(from: Tree<'_>, nodes: impl IntoIterator<Item = NodeIndex>) -> GameTree {
        let mut tree = GameTree::empty();
        tree.text.reserve(from.source().len().min(1 << 16));
        // The old and new numbers of the nodes from the root to the one in hand.
        let mut path: Vec<(NodeIndex, NodeIndex)> = Vec::new();
        for old in nodes {
            while path.pop_if(|above| Some(above.0) != from.parent(old)).is_some() {}
            let parent = path.last().map_or(Tree::ROOT, |above| above.1);
            let plain = from.nodes()[old as usize].plain_move();
            let new = match plain {
                Some((color, point)) => tree.push_move(parent, 0, color, Some(point)),
                None => tree.push_node(parent, 0),
            };
            for property in from.properties(old).skip(usize::from(plain.is_some())) {
                let values = property.raw_values().map(|raw| from.charset().in_utf8(raw));
                tree.push(new, &property.name(), values);
            }
            path.push((old, new));
        }
        tree.push_originals(from.new_damage_marks());
        tree
    }

    fn attach(&mut self, node: Node, line: u32) -> NodeIndex {
        let (index, values) = (self.slots.len() as NodeIndex, Vec::new());
        self.slots.push(Slot {
            node,
            first_child: NONE,
            last_child: NONE,
            next_sibling: NONE,
            values,
            line,
        });
        if index != Tree::ROOT {
            self.link(node.parent, index);
        }
        self.outline.take();
        self.original.has_its_shape = false;
        index
    }

    pub(crate) fn last_node(&self) -> NodeIndex {
        self.slots.len() as NodeIndex - 1
    }

    /// Says which line of a file in another format a node came from.
    pub(crate) fn set_line(&mut self, node: NodeIndex, line: u32) {
        self.slot_mut(node).line = line;
    }

    pub(crate) fn push_node(&mut self, parent: NodeIndex, line: u32) -> NodeIndex {
        // So that an excerpt shows what one line of that file said.
        if self.slots.last().is_some_and(|last| last.line != line) {
            self.text.push(b'\n');
        }
        let start = self.text.len() as u32;
        self.text.push(b';');
        self.attach(Node { start, parent, ..Node::default() }, line)
    }

    /// `None` is a pass.
    pub(crate) fn push_move(
        &mut self,
        parent: NodeIndex,
        line: u32,
        color: Color,
        point: Option<Point>,
    ) -> NodeIndex {
        let node = self.push_node(parent, line);
        self.text.pop();
        self.put_move(node, color, point);
        node
    }

    /// Gives a node that has no move one, before its other properties.
    fn put_move(&mut self, node: NodeIndex, color: Color, point: Option<Point>) {
        let start = self.text.len() as u32;
        self.text.push(b';');
        let played = point.and_then(|point| Node::pack(color, point));
        match point.filter(|_| played.is_some()).map(Point::letters) {
            Some([x, y]) => self.text.extend([color.letter().as_bytes()[0], b'[', x, y, b']']),
            None => {
                let letters = point.map(Point::letters);
                let value =
                    self.write(color.letter(), [letters.as_ref().map_or(&[][..], |both| both)]);
                self.slots[node as usize].values.splice(0..0, value);
            }
        }
        let this = &mut self.slot_mut(node).node;
        (this.start, this.played) = (start, played.unwrap_or(Node::NO_MOVE));
    }

    /// Adds a property to the text, and to no node.
    fn write(&mut self, name: &str, values: impl IntoIterator<Item: AsRef<[u8]>>) -> Vec<Value> {
        let (id, name_start, mut written) =
            (Id::read(name.as_bytes()), self.text.len() as u32, Vec::new());
        self.text.extend_from_slice(name.as_bytes());
        for value in values {
            let (value, start) = (value.as_ref(), self.text.len() + 1);
            self.text.push(b'[');
            self.text.extend_from_slice(value);
            self.text.push(b']');
            written.push(Value { id, name_start, text: Span::new(start, start + value.len()) });
            if self.charset.encoding == UTF_8 && !value.is_ascii() {
                let evidence = if str::from_utf8(value).is_ok() {
                    Evidence::ValidUtf8
                } else {
                    Evidence::DamagedUtf8
                };
                if matches!(self.charset.evidence, Evidence::Ascii | Evidence::ValidUtf8) {
                    self.charset = Charset::new(UTF_8, evidence);
                }
            }
        }
        if written.is_empty() {
            self.text.truncate(name_start as usize);
        }
        written
    }

    /// Adds a property at the end of a node, unless it has no values.
    pub(crate) fn push(
        &mut self,
        node: NodeIndex,
        name: &str,
        values: impl IntoIterator<Item: AsRef<[u8]>>,
    ) {
        let values = self.write(name, values);
        self.slot_mut(node).values.extend(values);
    }

    /// Adds nothing for a blank text.
    pub(crate) fn push_text(&mut self, node: NodeIndex, name: &str, text: &str) {
        self.push(node, name, Some(text.trim()).filter(|text| !text.is_empty()).map(escape));
    }

    pub(crate) fn push_points(
        &mut self,
        node: NodeIndex,
        name: &str,
        points: impl IntoIterator<Item = Point>,
    ) {
        self.push(node, name, points.into_iter().map(Point::letters));
    }

    /// Adds values to the root's `XO`.
    pub(crate) fn push_originals(&mut self, values: impl Iterator<Item = Vec<u8>>) {
        let mut values: Vec<_> = values.collect();
        if values.is_empty() {
            return;
        }
        self.rewrite(Tree::ROOT, |property| {
            let own = property.raw_values().map(Vec::from);
            (property.id() == Id::XO)
                .then(|| ("XO".to_owned(), own.chain(values.drain(..)).collect()))
        });
        self.push(Tree::ROOT, "XO", values);
    }

    /// Changes the properties of a node for which `change` has an answer, each in its place.
    pub(crate) fn rewrite(
        &mut self,
        node: NodeIndex,
        mut change: impl FnMut(&Property<'_>) -> Option<Rewritten>,
    ) {
        let answers: Vec<_> =
            self.raw_properties(NodeId(node)).map(|property| change(&property)).collect();
        if answers.iter().all(Option::is_none) {
            return;
        }
        let old = self.raw_properties(NodeId(node)).map(|property| property.values().collect());
        let (old, mut values): (Vec<Vec<Value>>, _) = (old.collect(), Vec::new());
        let keeps_plain_move =
            self.slots[node as usize].node.plain_move().is_some() && answers[0].is_none();
        for (old, answer) in old.into_iter().zip(answers).skip(usize::from(keeps_plain_move)) {
            values.extend(answer.map_or(old, |(name, new)| self.write(&name, new)));
        }
        let slot = self.slot_mut(node);
        slot.values = values;
        slot.node.played = if keeps_plain_move { slot.node.played } else { Node::NO_MOVE };
    }

    /// Changes every move that is a point in small letters, and every other property, in any node.
    pub(crate) fn rewrite_all(
        &mut self,
        mut change_move: impl FnMut(Color, Point) -> (Color, Point),
        mut change: impl FnMut(&Property<'_>) -> Option<Rewritten>,
    ) {
        for node in 0..self.slots.len() as NodeIndex {
            let played = self.slots[node as usize].node.plain_move();
            if !self.slots[node as usize].values.is_empty() {
                let mut is_plain = played.is_some();
                self.rewrite(node, |property| {
                    if std::mem::take(&mut is_plain) { None } else { change(property) }
                });
            }
            let new = played.map(|(color, point)| change_move(color, point));
            if let Some((color, point)) = new.filter(|_| new != played) {
                self.put_move(node, color, Some(point));
            }
        }
    }

    /// Gives a property one value: where it first stands among these nodes, or else in the root.
    pub(crate) fn set_once(&mut self, name: &str, value: Vec<u8>, nodes: &[NodeId]) {
        let mut value = Some(value);
        for node in nodes {
            self.rewrite(node.0, |property| {
                (property.name() == name).then(|| (name.to_owned(), Vec::from_iter(value.take())))
            });
        }
        self.push(Tree::ROOT, name, value);
    }

    /// Declares what a standard tree is: FF[4] in UTF-8.
    pub(crate) fn declare(&mut self) {
        self.declare_as("CA", "UTF-8");
        self.declare_as("FF", "4");
    }

    /// A new one goes first, so that a reader meets it before any text.
    pub(super) fn declare_as(&mut self, name: &str, value: &str) {
        let mut is_there = false;
        self.rewrite(Tree::ROOT, |property| {
            let is_named = property.name() == name;
            is_there |= is_named;
            let is_other = is_named && property.raw_values().any(|raw| raw != value.as_bytes());
            is_other.then(|| (name.to_owned(), vec![value.into(); property.value_count()]))
        });
        if !is_there {
            let first = self.write(name, [value]);
            let rest = self.raw_properties(self.root()).flat_map(|property| property.values());
            let values = first.into_iter().chain(rest).collect();
            let root = self.slot_mut(Tree::ROOT);
            (root.values, root.node.played) = (values, Node::NO_MOVE);
        }
    }

    pub(super) fn all_slots(&self) -> Range<NodeIndex> {
        0..self.slots.len() as NodeIndex
    }
}
