//! What the node after a `(` holds, which tells the start of a game from that of a variation.

use super::Id;
use super::grammar::{self, near};
use super::spec::{self, Role};
use crate::go::Color;

#[derive(Clone, Copy, Default)]
pub(super) struct FirstNode {
    first_property: Option<Id>,
    /// Root properties and game information.
    pub header_size: usize,
    pub has_root_property: bool,
    pub has_game_info: bool,
    pub adds_black: bool,
    pub adds_white: bool,
    pub removes_stones: bool,
    pub played: Option<Color>,
}

impl FirstNode {
    /// `text` follows the `(`.
    pub fn of(text: &[u8]) -> FirstNode {
        let mut node = FirstNode::default();
        grammar::node(near(text)).for_each(|name| node.add(Id::read(name)));
        node
    }

    fn add(&mut self, id: Id) {
        self.first_property.get_or_insert(id);
        self.header_size += usize::from(spec::is_header(id));
        match (id, spec::of(id).map(|spec| spec.role)) {
            (_, Some(Role::Root)) => self.has_root_property = true,
            (_, Some(Role::GameInfo)) => self.has_game_info = true,
            (Id::AB, _) => self.adds_black = true,
            (Id::AW, _) => self.adds_white = true,
            (Id::AE, _) => self.removes_stones = true,
            (Id::B, _) => self.played = Some(Color::Black),
            (Id::W, _) => self.played = Some(Color::White),
            _ => {}
        }
    }

    pub fn has_header(&self) -> bool {
        self.header_size > 0
    }

    pub fn adds_stones(&self) -> bool {
        self.adds_black || self.adds_white
    }

    /// Whether it sets up a whole position, as a problem does.
    pub fn is_problem(&self) -> bool {
        self.adds_black && self.adds_white && !self.removes_stones && self.played.is_none()
    }

    /// Whether it starts as `root` does, which has no header and may be cut short. The games of one
    /// collection come from one writer.
    pub fn resembles(&self, root: &FirstNode) -> bool {
        if root.has_header() || self.removes_stones {
            false
        } else if root.adds_stones() {
            self.adds_black >= root.adds_black && self.adds_white >= root.adds_white
        } else {
            (self.first_property, self.played) == (root.first_property, root.played)
        }
    }
}
