//! A game as flat arrays of spans over its text.
//!
//! Nodes are numbered in the order written, so the main line is a prefix, and a node comes after
//! its ancestors. Nearly every node of a real game is exactly `;B[pd]`; such a move is kept in the
//! node itself, and everything else in one list of values.

use std::borrow::Cow;
use std::ops::Range;

use super::charset::Charset;
use super::{Fault, Id, IdSet, id};
use crate::go::board::Move;
use crate::go::{Color, Point};

pub(crate) type NodeIndex = u32;

/// Byte offsets into one game's text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn new(start: usize, end: usize) -> Span {
        Span { start: start as u32, end: end as u32 }
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Node {
    pub(super) start: u32,
    /// The root is its own parent.
    pub parent: NodeIndex,
    pub(super) first_value: u32,
    /// A [`plain_move`](Node::plain_move): the point, and above it a bit for Black or for White.
    pub(super) played: u32,
}

impl Node {
    pub(super) const NO_MOVE: u32 = 0;

    pub(super) const fn color_bit(color: Color) -> u32 {
        0x1000 << color as u32
    }

    /// A move written with two small letters directly after the `;`.
    #[inline(always)]
    pub fn plain_move(&self) -> Option<(Color, Point)> {
        (self.played != Node::NO_MOVE).then_some(self.stone())
    }

    /// What [`Node::plain_move`] reads, if these letters are small.
    pub(super) fn pack(color: Color, point: Point) -> Option<u32> {
        (point.x() < 26 && point.y() < 26).then(|| Node::color_bit(color) | point.packed() as u32)
    }

    /// Where the plain move is written.
    pub fn plain_move_span(&self) -> Span {
        Span { start: self.start + 1, end: self.start + 6 }
    }
}

impl Move for Node {
    #[inline(always)]
    fn point_played_by(&self, color: Color) -> Option<Point> {
        let point = self.played ^ Node::color_bit(color);
        (point <= 0xFFF).then_some(Point::unpack(point as usize))
    }

    #[inline(always)]
    fn stone(&self) -> (Color, Point) {
        let is_black = self.played & Node::color_bit(Color::White) == 0;
        let color = if is_black { Color::Black } else { Color::White };
        (color, Point::unpack(self.played as usize & 0xFFF))
    }
}

/// A list whose spare room stays initialised, so that the parser can fill it without a check for
/// each node.
#[derive(Default)]
pub(super) struct Nodes {
    room: Vec<Node>,
    pub count: usize,
}

impl Nodes {
    pub fn spare(&mut self, wanted: usize) -> &mut [Node] {
        if self.room.len() < self.count + wanted {
            self.room.resize(self.count + wanted, Node::default());
        }
        &mut self.room[self.count..]
    }

    pub fn push(&mut self, node: Node) {
        self.spare(1)[0] = node;
        self.count += 1;
    }

    pub fn last_mut(&mut self) -> Option<&mut Node> {
        self.room[..self.count].last_mut()
    }
}

impl Clone for Nodes {
    fn clone(&self) -> Nodes {
        Nodes { room: self.to_vec(), count: self.count }
    }
}

impl std::ops::Deref for Nodes {
    type Target = [Node];

    fn deref(&self) -> &[Node] {
        &self.room[..self.count]
    }
}

#[derive(Clone, Copy)]
pub(super) struct Value {
    pub id: Id,
    /// The values of one property share this.
    pub name_start: u32,
    /// Between the brackets.
    pub text: Span,
}

/// The parsed shape of a game, apart from its text. Reusing one saves allocations.
#[derive(Clone, Default)]
pub(crate) struct Outline {
    pub(super) nodes: Nodes,
    pub(super) values: Vec<Value>,
    pub(super) detailed: Vec<NodeIndex>,
    pub(super) main_line_len: u32,
    /// Of all the values, so that a search for an absent property ends at once.
    pub(super) ids: IdSet,
    pub(super) faults: Vec<Fault>,
    pub(super) open_parens: Vec<NodeIndex>,
    pub(super) charset: Charset,
    /// For a game from another format, the line of that file from each offset on.
    pub(super) lines: Vec<(u32, u32)>,
    #[cfg(test)]
    pub(super) skips_optimisation: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct Tree<'a> {
    source: &'a [u8],
    outline: &'a Outline,
}

impl<'a> Tree<'a> {
    pub const ROOT: NodeIndex = 0;

    /// `outline` must have been parsed from `source`.
    pub fn new(source: &'a [u8], outline: &'a Outline) -> Self {
        Tree { source, outline }
    }

    pub fn source(self) -> &'a [u8] {
        self.source
    }

    pub fn outline(self) -> &'a Outline {
        self.outline
    }

    pub fn nodes(self) -> &'a [Node] {
        &self.outline.nodes
    }

    pub fn faults(self) -> &'a [Fault] {
        &self.outline.faults
    }

    /// How many `)` a game that is cut short lacks.
    pub fn open_parens(self) -> usize {
        self.outline.open_parens.len() + 1
    }

    pub fn charset(self) -> &'a Charset {
        &self.outline.charset
    }

    /// For a game from another format, the line there that this part of the text stands for.
    pub fn foreign_line(self, offset: u32) -> Option<u32> {
        let lines = &self.outline.lines;
        Some(lines.get(lines.partition_point(|line| line.0 <= offset).saturating_sub(1))?.1)
    }

    pub fn main_line(self) -> Range<NodeIndex> {
        0..self.outline.main_line_len
    }

    pub fn all_nodes(self) -> Range<NodeIndex> {
        0..self.outline.nodes.len() as NodeIndex
    }

    pub fn parent(self, node: NodeIndex) -> Option<NodeIndex> {
        (node != Self::ROOT).then(|| self.nodes()[node as usize].parent)
    }

    /// The text of a node that is just `;B[pd]`.
    #[inline]
    pub fn bare_move(self, node: NodeIndex) -> Option<&'a [u8; 6]> {
        let this = &self.nodes()[node as usize];
        let is_bare =
            this.plain_move().is_some() && this.first_value as usize == self.first_value(node + 1);
        self.source[this.start as usize..].first_chunk().filter(|_| is_bare)
    }

    /// The nodes that hold anything besides a plain move, in order.
    pub fn detailed_nodes(self) -> &'a [NodeIndex] {
        &self.outline.detailed
    }

    /// The nodes from the root to the end of a line. Lines are numbered as their ends are written,
    /// with the main line as 0.
    pub fn line(self, variation: u32) -> Option<Vec<NodeIndex>> {
        self.line_ends().nth(variation as usize).map(|last| self.line_to(last))
    }

    pub fn line_to(self, last: NodeIndex) -> Vec<NodeIndex> {
        let mut line: Vec<_> = std::iter::successors(Some(last), |&n| self.parent(n)).collect();
        line.reverse();
        line
    }

    /// The last node of the line that goes on from `node` by first children.
    pub fn end_of_line(self, node: NodeIndex) -> NodeIndex {
        let later = self.nodes()[node as usize + 1..].iter().zip(node..);
        node + later.take_while(|(next, before)| next.parent == *before).count() as NodeIndex
    }

    /// Of each node.
    pub fn children(self) -> Vec<Vec<NodeIndex>> {
        let mut children = vec![Vec::new(); self.nodes().len()];
        self.all_nodes()
            .skip(1)
            .for_each(|node| children[self.nodes()[node as usize].parent as usize].push(node));
        children
    }

    pub fn line_ends(self) -> impl Iterator<Item = NodeIndex> + 'a {
        let nodes = self.nodes();
        let from_main_end = self.outline.main_line_len - 1..nodes.len() as NodeIndex;
        from_main_end.filter(|&n| nodes.get(n as usize + 1).is_none_or(|next| next.parent != n))
    }

    /// The node's `;`.
    pub fn node_span(self, node: NodeIndex) -> Span {
        let start = self.nodes()[node as usize].start;
        Span { start, end: start + 1 }
    }

    #[inline]
    fn first_value(self, node: NodeIndex) -> usize {
        let node = self.nodes().get(node as usize);
        node.map_or(self.outline.values.len(), |node| node.first_value as usize)
    }

    fn values(self, nodes: Range<NodeIndex>) -> &'a [Value] {
        &self.outline.values[self.first_value(nodes.start)..self.first_value(nodes.end)]
    }

    fn text(self) -> Text<'a> {
        Text { source: self.source, charset: self.charset() }
    }

    pub fn properties(self, node: NodeIndex) -> Properties<'a> {
        self.text().properties(&self.nodes()[node as usize], self.values(node..node + 1))
    }

    /// The name of each value in a node.
    pub fn ids(self, node: NodeIndex) -> impl Iterator<Item = Id> + 'a {
        let Properties { plain, rest, .. } = self.properties(node);
        plain.into_iter().map(|value| value.id).chain(rest.iter().map(|value| value.id))
    }

    /// The first property of this name in a node. Not for moves.
    #[inline]
    pub fn property(self, node: NodeIndex, id: Id) -> Option<Property<'a>> {
        self.first_in(node..node + 1, id)
    }

    /// The first property of this name in a run of nodes. Not for moves.
    #[inline]
    pub fn first_in(self, nodes: Range<NodeIndex>, id: Id) -> Option<Property<'a>> {
        debug_assert!(id != Id::B && id != Id::W);
        if self.outline.ids.contains(id) { self.search(nodes, id) } else { None }
    }

    fn search(self, nodes: Range<NodeIndex>, id: Id) -> Option<Property<'a>> {
        let values = self.values(nodes);
        let first = values.iter().position(|value| value.id == id)?;
        Properties { text: self.text(), plain: None, rest: &values[first..] }.next()
    }

    /// As [`Tree::first_in`], from the first value that is not blank.
    #[inline(always)]
    pub fn filled_in(self, nodes: Range<NodeIndex>, id: Id) -> Option<Property<'a>> {
        if self.outline.ids.contains(id) { self.search_filled(nodes, id) } else { None }
    }

    fn search_filled(self, nodes: Range<NodeIndex>, id: Id) -> Option<Property<'a>> {
        let values = self.values(nodes);
        let is_filled = |value: &Value| !self.source[value.text.range()].trim_ascii().is_empty();
        let first = values.iter().position(|value| value.id == id && is_filled(value))?;
        Properties { text: self.text(), plain: None, rest: &values[first..] }.next()
    }

    /// Whether any node has this property. Not for moves.
    pub fn has(self, id: Id) -> bool {
        self.outline.ids.contains(id)
    }

    /// The text of every value but the plain moves.
    pub fn value_spans(self) -> impl Iterator<Item = Span> + 'a {
        self.outline.values.iter().map(|value| value.text)
    }
}

#[derive(Clone)]
pub(crate) struct Properties<'a> {
    text: Text<'a>,
    plain: Option<Value>,
    rest: &'a [Value],
}

/// What spans point into.
#[derive(Clone, Copy)]
pub(super) struct Text<'a> {
    pub source: &'a [u8],
    pub charset: &'a Charset,
}

impl<'a> Text<'a> {
    /// Those of a node, whose other values are `rest`.
    pub fn properties(self, node: &Node, rest: &'a [Value]) -> Properties<'a> {
        let plain = node.plain_move().map(|(color, _)| Value {
            id: if color == Color::Black { Id::B } else { Id::W },
            name_start: node.start + 1,
            text: Span { start: node.start + 3, end: node.start + 5 },
        });
        Properties { text: self, plain, rest }
    }
}

impl<'a> Iterator for Properties<'a> {
    type Item = Property<'a>;

    #[inline]
    fn next(&mut self) -> Option<Property<'a>> {
        if let Some(first) = self.plain.take() {
            return Some(Property { text: self.text, first, more: &[] });
        }
        let (&first, rest) = self.rest.split_first()?;
        let count = rest.iter().take_while(|value| value.name_start == first.name_start).count();
        let (more, rest) = rest.split_at(count);
        self.rest = rest;
        Some(Property { text: self.text, first, more })
    }
}

/// A name and its values, of which there is at least one.
#[derive(Clone, Copy)]
pub(crate) struct Property<'a> {
    text: Text<'a>,
    first: Value,
    more: &'a [Value],
}

impl<'a> Property<'a> {
    pub fn id(&self) -> Id {
        self.first.id
    }

    pub fn name_as_written(&self) -> &'a [u8] {
        let head =
            &self.text.source[self.first.name_start as usize..self.first.text.start as usize];
        let length = head.iter().position(|&byte| byte == b'[').unwrap_or(head.len());
        head[..length].trim_ascii_end()
    }

    /// Whether it is two capitals directly before one value that is not empty.
    #[inline]
    pub fn is_plain(&self) -> bool {
        let Value { name_start, text, .. } = self.first;
        let head = self.text.source.get(name_start as usize..text.start as usize);
        matches!(head, Some([b'A'..=b'Z', b'A'..=b'Z', _]))
            && text.start < text.end
            && self.more.is_empty()
    }

    /// The name as FF[4] spells it.
    pub fn name(&self) -> Cow<'a, str> {
        match self.name_as_written() {
            // See `FaultKind::SetupAsMove`.
            _ if self.id() == Id::AB => "AB".into(),
            _ if self.id() == Id::AW => "AW".into(),
            name if name.iter().any(u8::is_ascii_lowercase) => id::capitals(name).into(),
            name => str::from_utf8(name).unwrap_or_default().into(),
        }
    }

    /// Whether [`Property::name`] is this.
    #[inline]
    pub fn is_named(&self, name: &str) -> bool {
        let id = Id::of(name);
        let is_short = id != Id::OTHER && name.bytes().all(|letter| letter.is_ascii_uppercase());
        (!is_short || self.id() == id) && self.name() == name
    }

    /// From the name to the last `]`.
    pub fn span(&self) -> Span {
        let end = self.more.last().unwrap_or(&self.first).text.end + 1;
        Span { start: self.first.name_start, end: end.min(self.text.source.len() as u32) }
    }

    pub(super) fn values(&self) -> impl Iterator<Item = Value> + use<'a> {
        std::iter::once(self.first).chain(self.more.iter().copied())
    }

    pub fn value_count(&self) -> usize {
        1 + self.more.len()
    }

    /// The first value, still escaped and in its own charset.
    pub fn raw(&self) -> &'a [u8] {
        &self.text.source[self.first.text.range()]
    }

    pub fn raw_values(&self) -> impl Iterator<Item = &'a [u8]> + use<'a> {
        let source = self.text.source;
        self.value_spans().map(move |span| &source[span.range()])
    }

    pub fn value_spans(&self) -> impl Iterator<Item = Span> + use<'a> {
        std::iter::once(self.first.text).chain(self.more.iter().map(|value| value.text))
    }

    /// The first value as one line of text.
    pub fn simple_text(&self) -> Cow<'a, str> {
        self.text.charset.simple_text(self.raw())
    }

    /// As [`Property::simple_text`], without space at the ends.
    pub fn trimmed_text(&self) -> Cow<'a, str> {
        let raw = self.raw();
        if raw.iter().all(|&byte| matches!(byte, b' '..=b'~') && byte != b'\\') {
            return str::from_utf8(raw.trim_ascii()).unwrap_or_default().into();
        }
        match self.simple_text() {
            Cow::Borrowed(text) => text.trim().into(),
            Cow::Owned(text) => text.trim().to_owned().into(),
        }
    }

    /// Every value as text with its line breaks.
    pub fn texts(&self) -> impl Iterator<Item = Cow<'a, str>> + use<'a> {
        let charset = self.text.charset;
        self.raw_values().map(|raw| charset.text(raw))
    }

    /// The first value as text with its line breaks.
    pub fn text(&self) -> Cow<'a, str> {
        self.text.charset.text(self.raw())
    }
}
