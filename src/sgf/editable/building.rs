//! Makes and changes a [`GameTree`] by raw, escaped values.

use std::borrow::Cow;
use std::ops::Range;

use super::{GameTree, NONE, NodeId, Original, Slot};
use crate::go::{Color, Point};
use crate::sgf::spec::{self, Role};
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
        tree.slots.reserve(from.nodes().len());
        original.nodes.reserve(from.nodes().len());
        original.properties.reserve(from.nodes().len() + from.value_spans().count());
        for (index, node) in (0..).zip(from.nodes()) {
            tree.attach(*node, 0);
            if from.bare_move(index).is_some() {
                original.properties.push(node.plain_move_span());
                original.nodes.push(Span { start: node.start, ..node.plain_move_span() });
                continue;
            }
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

    /// These nodes, listed in written order, with the names of FF[4]. The text is in UTF-8 if that
    /// takes no guess and loses no byte, and else as it was. What was damaged is marked in `XO`.
    pub(crate) fn standard(from: Tree<'_>, nodes: impl IntoIterator<Item = NodeIndex>) -> GameTree {
        GameTree::rebuilt(from, nodes, from.has_sure_text())
    }

    /// Every node, with the values in their own charset.
    pub(crate) fn copied(from: Tree<'_>) -> GameTree {
        GameTree::rebuilt(from, from.all_nodes(), false)
    }

    fn rebuilt(
        from: Tree<'_>,
        nodes: impl IntoIterator<Item = NodeIndex>,
        is_sure: bool,
    ) -> GameTree {
        let mut tree = GameTree::empty();
        if !is_sure {
            tree.charset = *from.charset();
        }
        let (nodes, room) = (nodes.into_iter(), from.source().len().min(1 << 16));
        tree.text.reserve(room + 32);
        tree.slots.reserve(nodes.size_hint().0);
        // The old and new numbers of the nodes from the root to the one in hand.
        let mut path: Vec<(NodeIndex, NodeIndex)> = Vec::with_capacity(nodes.size_hint().0);
        for old in nodes {
            while path.pop_if(|above| Some(above.0) != from.parent(old)).is_some() {}
            let parent = path.last().map_or(Tree::ROOT, |above| above.1);
            let node = from.nodes()[old as usize];
            if let Some(text) = from.bare_move(old) {
                let start = tree.text.len() as u32;
                tree.text.extend_from_slice(text);
                path.push((old, tree.attach(Node { start, parent, ..node }, 0)));
                continue;
            }
            let plain = node.plain_move();
            let new = match plain {
                Some((color, point)) => tree.push_move(parent, 0, color, Some(point)),
                None => tree.push_node(parent, 0),
            };
            for property in from.properties(old).skip(usize::from(plain.is_some())) {
                let text = |raw| if is_sure { from.charset().in_utf8(raw) } else { Cow::from(raw) };
                let values = property.raw_values().map(text);
                tree.push(new, &property.name(), values);
            }
            path.push((old, new));
        }
        tree.push_originals(from.new_damage_marks());
        tree
    }

    #[inline(always)]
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
        self.forget_outline();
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
        let mut written = Vec::new();
        self.write_after(&mut written, name, values);
        written
    }

    fn write_after(
        &mut self,
        written: &mut Vec<Value>,
        name: &str,
        values: impl IntoIterator<Item: AsRef<[u8]>>,
    ) {
        let (id, name_start, before) =
            (Id::read(name.as_bytes()), self.text.len() as u32, written.len());
        self.text.extend_from_slice(name.as_bytes());
        for value in values {
            let (value, start) = (value.as_ref(), self.text.len() + 1);
            self.text.push(b'[');
            self.text.extend_from_slice(value);
            self.text.push(b']');
            written.push(Value { id, name_start, text: Span::new(start, start + value.len()) });
            if self.charset.is_utf8() && !value.is_ascii() {
                self.charset.evidence =
                    str::from_utf8(value).map_or(Evidence::DamagedUtf8, |_| Evidence::ValidUtf8);
            }
        }
        if written.len() == before {
            self.text.truncate(name_start as usize);
        }
    }

    /// Adds a property at the end of a node, unless it has no values.
    pub(crate) fn push(
        &mut self,
        node: NodeIndex,
        name: &str,
        values: impl IntoIterator<Item: AsRef<[u8]>>,
    ) {
        let mut all = std::mem::take(&mut self.slot_mut(node).values);
        self.write_after(&mut all, name, values);
        self.slots[node as usize].values = all;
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

    /// Sets black stones up in the root.
    pub(crate) fn push_setup(&mut self, stones: Vec<Point>) {
        if !stones.is_empty() {
            self.move_out_of_root();
        }
        self.push_points(Tree::ROOT, "AB", stones);
    }

    /// Gives a move that stands in the root a node of its own.
    pub(crate) fn move_out_of_root(&mut self) {
        if !self.raw_properties(self.root()).any(|property| matches!(property.id(), Id::B | Id::W))
        {
            return;
        }
        let is_of_move = |property: &Property<'_>| {
            spec::of(property.id()).is_some_and(|spec| spec.role == Role::Move)
        };
        let moved: Vec<Rewritten> = (self.raw_properties(self.root()).filter(is_of_move))
            .map(|property| {
                (property.name().into(), property.raw_values().map(Vec::from).collect())
            })
            .collect();
        self.rewrite(Tree::ROOT, |property| is_of_move(property).then(Rewritten::default));
        let (children, node): (Vec<_>, _) =
            (self.children(self.root()).collect(), self.add_node(self.root()));
        moved.into_iter().for_each(|(name, values)| self.push(node.0, &name, values));
        children.iter().for_each(|child| self.slot_mut(child.0).node.parent = node.0);
        self.relink(node, children);
        self.relink(self.root(), vec![node]);
    }

    /// A new one goes first, so that a reader meets it before any text.
    pub(crate) fn declare_as(&mut self, name: &str, value: &str) {
        if self.has(self.root(), name) {
            self.rewrite(Tree::ROOT, |property| {
                let is_other = property.is_named(name)
                    && property.raw_values().any(|raw| raw != value.as_bytes());
                is_other.then(|| (name.to_owned(), vec![value.into(); property.value_count()]))
            });
        } else {
            let mut values = self.write(name, [value]);
            values.reserve(self.slot(self.root()).values.len() + 1);
            self.raw_properties(self.root()).for_each(|property| values.extend(property.values()));
            let root = self.slot_mut(Tree::ROOT);
            (root.values, root.node.played) = (values, Node::NO_MOVE);
        }
    }

    pub(super) fn all_slots(&self) -> Range<NodeIndex> {
        0..self.slots.len() as NodeIndex
    }
}
