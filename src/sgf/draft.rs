//! A game in UTF-8 that can be built and changed, and then written.

use std::borrow::Cow;

use super::write::{self, Layout};
use super::{Id, NodeId, Tree, escape};
use crate::board::{Color, Point, Size};

/// One value of a property.
#[derive(Clone)]
pub(crate) struct Item<'a> {
    pub node: NodeId,
    pub name: Cow<'a, str>,
    /// Escaped. It is UTF-8, unless its text was damaged.
    pub value: Cow<'a, [u8]>,
    /// False for the later values of a property.
    pub is_first: bool,
}

impl Item<'_> {
    pub fn id(&self) -> Id {
        Id::read(self.name.as_bytes())
    }
}

/// Nodes and items may be added in any order; [`Draft::sort`] readies them for writing.
#[derive(Clone, Default)]
pub(crate) struct Draft<'a> {
    /// A parent comes before its children. The root is its own.
    pub parents: Vec<NodeId>,
    pub items: Vec<Item<'a>>,
    /// For a game from another format, the line that each node came from.
    pub lines: Vec<u32>,
}

impl<'a> Draft<'a> {
    pub fn of(tree: Tree<'a>) -> Draft<'a> {
        let mut items = Vec::with_capacity(tree.nodes().len() + 32);
        let mut detailed = tree.detailed_nodes().iter().peekable();
        for (node, this) in (0..).zip(tree.nodes()) {
            if let (None, Some((color, _))) = (detailed.next_if_eq(&&node), this.plain_move()) {
                let value = tree.source()[this.plain_move_span().range()][2..4].into();
                items.push(Item { node, name: color.letter().into(), value, is_first: true });
                continue;
            }
            for property in tree.properties(node) {
                let name = property.name();
                items.extend(property.raw_values().enumerate().map(|(index, raw)| Item {
                    node,
                    name: name.clone(),
                    value: tree.charset().in_utf8(raw),
                    is_first: index == 0,
                }));
            }
        }
        let parents = tree.nodes().iter().map(|node| node.parent).collect();
        let mut draft = Draft { parents, items, lines: Vec::new() };
        draft.add_originals(tree.new_damage_marks());
        draft
    }

    /// Adds values to the root's `XO`. The draft must be sorted, and stays so.
    pub fn add_originals(&mut self, values: impl Iterator<Item = Vec<u8>>) {
        let root = self.items.partition_point(|item| item.node == Tree::ROOT);
        let last = self.items[..root].iter().rposition(|item| item.name == "XO");
        let at = last.map_or(root, |last| last + 1);
        let item = |(index, value): (usize, Vec<u8>)| Item {
            node: Tree::ROOT,
            name: "XO".into(),
            value: value.into(),
            is_first: index == 0 && last.is_none(),
        };
        self.items.splice(at..at, values.enumerate().map(item));
    }

    /// A root with the properties that start any record.
    pub fn new(size: Size) -> Draft<'a> {
        let mut draft = Draft::default();
        draft.add_node(Tree::ROOT, 1);
        for (name, text) in
            [("GM", "1"), ("FF", "4"), ("CA", "UTF-8"), ("SZ", &write::size_value(size))]
        {
            draft.add_text(Tree::ROOT, name, text);
        }
        draft
    }

    pub fn into_owned(self) -> Draft<'static> {
        let owned = |item: Item<'_>| Item {
            name: item.name.into_owned().into(),
            value: item.value.into_owned().into(),
            node: item.node,
            is_first: item.is_first,
        };
        Draft {
            items: self.items.into_iter().map(owned).collect(),
            parents: self.parents,
            lines: self.lines,
        }
    }

    pub fn last_node(&self) -> NodeId {
        self.parents.len() as NodeId - 1
    }

    pub fn add_node(&mut self, parent: NodeId, line: u32) -> NodeId {
        self.parents.push(parent);
        self.lines.push(line);
        self.last_node()
    }

    /// `None` is a pass.
    pub fn add_move(
        &mut self,
        parent: NodeId,
        line: u32,
        color: Color,
        point: Option<Point>,
    ) -> NodeId {
        let node = self.add_node(parent, line);
        self.add(
            node,
            color.letter(),
            [point.map_or(Vec::new(), |point| point.letters().to_vec())],
        );
        node
    }

    pub fn add(
        &mut self,
        node: NodeId,
        name: impl Into<Cow<'a, str>>,
        values: impl IntoIterator<Item = Vec<u8>>,
    ) {
        let name = name.into();
        let item = |(index, value): (usize, Vec<u8>)| Item {
            node,
            name: name.clone(),
            value: value.into(),
            is_first: index == 0,
        };
        self.items.extend(values.into_iter().enumerate().map(item));
    }

    /// Adds nothing for a blank text.
    pub fn add_text(&mut self, node: NodeId, name: &'a str, text: &str) {
        self.add(node, name, Some(text.trim()).filter(|text| !text.is_empty()).map(escape));
    }

    pub fn add_points(
        &mut self,
        node: NodeId,
        name: &'a str,
        points: impl IntoIterator<Item = Point>,
    ) {
        self.add(node, name, points.into_iter().map(|point| point.letters().to_vec()));
    }

    /// Gives a property one value: where it first stands among the nodes before `end`, or else in
    /// the root. The draft must be sorted, and stays so.
    pub fn set(&mut self, name: &str, value: Vec<u8>, end: NodeId) {
        let is_old = |item: &Item<'_>| item.node < end && item.name == name;
        let first = self.items.iter().position(is_old);
        let node = first.map_or(Tree::ROOT, |at| self.items[at].node);
        let at =
            first.unwrap_or_else(|| self.items.partition_point(|item| item.node == Tree::ROOT));
        self.items.retain(|item| !is_old(item));
        self.items.insert(
            at,
            Item { node, name: name.to_owned().into(), value: value.into(), is_first: true },
        );
    }

    /// Declares what every draft is: FF[4] in UTF-8.
    pub fn declare(&mut self) {
        for (name, value) in [("CA", "UTF-8"), ("FF", "4")] {
            let root = self.items.iter_mut().take_while(|item| item.node == Tree::ROOT);
            let found = root
                .filter(|item| item.name == name)
                .map(|item| item.value = value.as_bytes().into());
            if found.count() == 0 {
                let (name, value) = (name.into(), value.as_bytes().into());
                self.items.insert(0, Item { node: Tree::ROOT, name, value, is_first: true });
            }
        }
    }

    /// The draft with only these nodes, which must be listed in written order.
    pub fn with_nodes(&self, nodes: &[NodeId]) -> Draft<'a> {
        let mut draft = Draft::default();
        // The old and new numbers of the nodes from the root to the one in hand.
        let mut path: Vec<(NodeId, NodeId)> = Vec::new();
        for (new, &old) in (0..).zip(nodes) {
            while path.pop_if(|above| above.0 != self.parents[old as usize]).is_some() {}
            draft.parents.push(path.last().map_or(Tree::ROOT, |above| above.1));
            path.push((old, new));
            draft.lines.extend(self.lines.get(old as usize));
            let first = self.items.partition_point(|item| item.node < old);
            let items = self.items[first..].iter().take_while(|item| item.node == old);
            draft.items.extend(items.map(|item| Item { node: new, ..item.clone() }));
        }
        draft
    }

    /// Puts nodes and items in written order. Children keep the order in which they were added.
    pub fn sort(&mut self) {
        self.items.sort_by_key(|item| item.node);
        let mut by_parent: Vec<NodeId> = (1..self.parents.len() as NodeId).collect();
        by_parent.sort_by_key(|&node| self.parents[node as usize]);
        let (mut order, mut waiting) = (Vec::new(), vec![Tree::ROOT]);
        while let Some(node) = waiting.pop() {
            order.push(node);
            let bound =
                |node| by_parent.partition_point(|&child| self.parents[child as usize] < node);
            waiting.extend(by_parent[bound(node)..bound(node + 1)].iter().rev());
        }
        if !order.is_sorted() {
            *self = self.with_nodes(&order);
        }
    }

    /// The properties of each node in turn, each as the run of its values.
    pub fn nodes(&self) -> impl Iterator<Item = impl Iterator<Item = &[Item<'a>]>> {
        let mut rest = &self.items[..];
        (0..self.parents.len() as NodeId).map(move |node| {
            let count = rest.iter().take_while(|item| item.node == node).count();
            let items = rest.split_off(..count).unwrap_or_default();
            items.chunk_by(|_, next| !next.is_first)
        })
    }

    pub fn write(&self, layout: Layout<'_>, out: &mut Vec<u8>) {
        let mut nodes = self.nodes();
        write::nodes(&self.parents, layout, out, |_, writer| {
            for values in nodes.next().into_iter().flatten() {
                writer.raw(&values[0].name, values.iter().map(|item| &item.value));
            }
        });
    }

    pub fn to_sgf(&self) -> Vec<u8> {
        let mut text = Vec::new();
        self.write(Layout::Wrapped, &mut text);
        text
    }
}
