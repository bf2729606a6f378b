//! A game that owns its text and can be changed.
//!
//! The text only grows: a property that is changed is written anew at its end. So the spans of
//! everything else stay valid, and the usual borrowed [`Tree`] can be had without parsing.

mod building;
mod charsets;
mod properties;
mod writing;

use std::fmt;
use std::sync::OnceLock;

pub(crate) use building::Rewritten;
pub(crate) use properties::single_values;
pub use properties::{FromProperty, PropertyError, ToProperty};

use super::charset::Charset;
use super::tree::{Properties, Text, Value};
use super::{Fault, Node, NodeIndex, Outline, Span, Tree};
use crate::go::{Color, Point, Size};

/// A node of a [`GameTree`]. It stays valid through every edit of that tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct NodeId(pub(crate) NodeIndex);

const NONE: NodeIndex = NodeIndex::MAX;

#[derive(Clone)]
struct Slot {
    /// With the parent as an index into the slots.
    node: Node,
    first_child: NodeIndex,
    last_child: NodeIndex,
    next_sibling: NodeIndex,
    /// All but a plain move.
    values: Vec<Value>,
    /// In the format that the game came from; 0 if that was SGF.
    line: u32,
}

/// What a tree was read from.
#[derive(Clone, Default)]
struct Original {
    length: usize,
    /// Of each node, from its `;` to its last `]`.
    nodes: Vec<Span>,
    /// The start and end of each property that was read, in order.
    properties: Vec<Span>,
    faults: Vec<Fault>,
    /// Whether no node has been added, removed or moved.
    has_its_shape: bool,
}

/// An SGF game tree that can be edited. It is flat, so no depth overflows the stack.
///
/// A [`NodeId`] belongs to the tree that gave it. With one from another tree, a method may panic.
///
/// ```
/// use sgfkit::{Color, Points};
///
/// let game = sgfkit::games(b"(;SZ[9]  KM[5.5]\n;B[ee])").next().unwrap()?;
/// let mut tree = game.to_tree();
/// assert_eq!(tree.get(tree.root(), "KM"), Some(Points::from_hundredths(550)));
/// tree.set(tree.root(), "KM", Points::from_hundredths(650))?;
/// let last = tree.main_line().last().unwrap();
/// let reply = tree.add_move(last, Color::White, game.size()?.point("C3"));
/// tree.set(reply, "C", "Calm")?;
/// assert_eq!(tree.to_sgf(), b"(;SZ[9]  KM[6.5]\n;B[ee];W[cg]C[Calm])");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct GameTree {
    text: Vec<u8>,
    charset: Charset,
    slots: Vec<Slot>,
    original: Original,
    /// Until the next edit.
    outline: OnceLock<Outline>,
}

impl GameTree {
    /// A game that has only its root, with `GM`, `FF`, `CA` and `SZ`.
    pub fn new(size: Size) -> GameTree {
        let mut tree = GameTree::empty();
        tree.push_node(Tree::ROOT, 0);
        let size = super::write::size_value(size);
        for (name, text) in [("GM", "1"), ("FF", "4"), ("CA", "UTF-8"), ("SZ", &size)] {
            tree.push_text(Tree::ROOT, name, text);
        }
        tree
    }

    /// The first node, which holds the header.
    pub fn root(&self) -> NodeId {
        NodeId(Tree::ROOT)
    }

    /// `None` for the root, and for a node that has been removed.
    pub fn parent(&self, node: NodeId) -> Option<NodeId> {
        linked(self.slot(node).node.parent).filter(|_| node != self.root())
    }

    /// The first child continues the line, and the others start variations.
    pub fn children(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        let first = linked(self.slot(node).first_child);
        std::iter::successors(first, |&child| linked(self.slot(child).next_sibling))
    }

    /// The root, its first child, that node's first child, and so on.
    pub fn main_line(&self) -> impl Iterator<Item = NodeId> {
        std::iter::successors(Some(self.root()), |&node| self.children(node).next())
    }

    /// Every node, in the order in which they are written.
    pub fn nodes(&self) -> impl Iterator<Item = NodeId> {
        std::iter::successors(Some(self.root()), |&node| {
            linked(self.slot(node).first_child).or_else(|| self.next_branch(node))
        })
    }

    #[inline(never)]
    fn next_branch(&self, node: NodeId) -> Option<NodeId> {
        let mut upwards = std::iter::successors(Some(node), |&node| self.parent(node));
        upwards.find_map(|above| linked(self.slot(above).next_sibling))
    }

    /// Adds an empty node as the last child of `parent`.
    pub fn add_node(&mut self, parent: NodeId) -> NodeId {
        NodeId(self.push_node(parent.0, self.slot(parent).line))
    }

    /// Adds a node with a move as the last child of `parent`. `None` is a pass.
    pub fn add_move(&mut self, parent: NodeId, color: Color, point: Option<Point>) -> NodeId {
        NodeId(self.push_move(parent.0, self.slot(parent).line, color, point))
    }

    /// Removes a node and all that follows from it. The root stays.
    pub fn remove_node(&mut self, node: NodeId) {
        if let Some(parent) = self.parent(node) {
            self.relink(parent, self.children(parent).filter(|&child| child != node).collect());
            let slot = &mut self.slots[node.0 as usize];
            (slot.node.parent, slot.next_sibling) = (NONE, NONE);
        }
    }

    /// Makes the line through this node the main line.
    pub fn promote(&mut self, mut node: NodeId) {
        while let Some(parent) = self.parent(node) {
            if self.children(parent).next() != Some(node) {
                let others = self.children(parent).filter(|&child| child != node);
                self.relink(parent, [node].into_iter().chain(others).collect());
            }
            node = parent;
        }
    }

    fn relink(&mut self, parent: NodeId, children: Vec<NodeId>) {
        self.slot_mut(parent.0).first_child = NONE;
        children.into_iter().for_each(|child| self.link(parent.0, child.0));
        self.original.has_its_shape = false;
    }

    #[inline]
    fn link(&mut self, parent: NodeIndex, child: NodeIndex) {
        self.slots[child as usize].next_sibling = NONE;
        let above = &mut self.slots[parent as usize];
        match (above.first_child, std::mem::replace(&mut above.last_child, child)) {
            (NONE, _) => above.first_child = child,
            (_, elder) => self.slots[elder as usize].next_sibling = child,
        }
    }

    fn slot(&self, node: NodeId) -> &Slot {
        &self.slots[node.0 as usize]
    }

    fn slot_mut(&mut self, node: NodeIndex) -> &mut Slot {
        self.forget_outline();
        &mut self.slots[node as usize]
    }

    #[inline]
    fn forget_outline(&mut self) {
        if self.outline.get_mut().is_some() {
            self.outline = OnceLock::new();
        }
    }

    #[inline]
    pub(crate) fn has(&self, node: NodeId, name: &str) -> bool {
        let may_have = name.len() == 1 || !self.slot(node).values.is_empty();
        may_have && self.raw_properties(node).any(|property| property.is_named(name))
    }

    pub(crate) fn raw_properties(&self, node: NodeId) -> Properties<'_> {
        let slot = self.slot(node);
        Text { source: &self.text, charset: &self.charset }.properties(&slot.node, &slot.values)
    }

    /// The game as everything else reads one. Its nodes are numbered in written order.
    pub(crate) fn view(&self) -> Tree<'_> {
        Tree::new(&self.text, self.outline())
    }

    pub(crate) fn outline(&self) -> &Outline {
        self.outline.get_or_init(|| self.flatten())
    }

    fn flatten(&self) -> Outline {
        let faults = self.original.faults.clone();
        let mut outline = Outline { charset: self.charset, faults, ..Outline::default() };
        let mut numbers = vec![Tree::ROOT; self.slots.len()];
        let (room, mut count, mut main_line_len) = (outline.nodes.spare(self.slots.len()), 0, 0);
        outline.values.reserve(self.slot(self.root()).values.len());
        for ((number, node), place) in (0..).zip(self.nodes()).zip(room) {
            let slot = self.slot(node);
            numbers[node.0 as usize] = number;
            let (parent, first_value) =
                (numbers[slot.node.parent as usize], outline.values.len() as u32);
            (*place, count) = (Node { parent, first_value, ..slot.node }, count + 1);
            main_line_len += u32::from(main_line_len == number && parent + 1 >= number);
            if slot.values.is_empty() && slot.line == 0 {
                continue;
            }
            outline.detailed.extend((!slot.values.is_empty()).then_some(number));
            for value in &slot.values {
                outline.values.push(*value);
                outline.ids.insert(value.id);
            }
            if slot.line > 0 {
                let starts =
                    slot.values.iter().map(|value| value.name_start).chain([slot.node.start]);
                outline.lines.extend(starts.map(|start| (start, slot.line)));
            }
        }
        (outline.nodes.count, outline.main_line_len) = (count, main_line_len);
        outline.lines.sort_unstable();
        outline
    }
}

fn linked(index: NodeIndex) -> Option<NodeId> {
    (index != NONE).then_some(NodeId(index))
}

impl fmt::Debug for GameTree {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("GameTree").field("nodes", &self.nodes().count()).finish_non_exhaustive()
    }
}
