//! What a node does to the board.

use super::Record;
use crate::go::{Color, Point};
use crate::sgf::value::{self, Rectangle};
use crate::sgf::{Id, NodeIndex, Property, Tree};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Action {
    /// The point may be off the board.
    Play(Point),
    Pass,
    Unreadable,
}

impl Action {
    /// It may be off the board.
    pub fn point(self) -> Option<Point> {
        if let Action::Play(point) = self { Some(point) } else { None }
    }
}

impl<'a> Record<'a> {
    /// All the comments of a node.
    pub fn comment(&self, node: NodeIndex) -> Option<String> {
        let properties = self.tree.properties(node).filter(|property| property.id() == Id::C);
        let texts: Vec<_> = properties
            .map(|property| property.text().trim().to_owned())
            .filter(|text| !text.is_empty())
            .collect();
        (!texts.is_empty()).then(|| texts.join("\n"))
    }

    /// The nodes among `nodes` that come before move `last + 1` of their line.
    pub fn up_to_move(&self, nodes: Vec<NodeIndex>, last: u32) -> Vec<NodeIndex> {
        let mut path: Vec<(NodeIndex, u32)> = Vec::new();
        let is_early = |&node: &NodeIndex| {
            while path.pop_if(|above| Some(above.0) != self.tree.parent(node)).is_some() {}
            let moves = path.last().map_or(0, |above| above.1) + self.moves_in(node).count() as u32;
            path.push((node, moves));
            moves <= last || node == Tree::ROOT
        };
        nodes.into_iter().filter(is_early).collect()
    }

    /// In a record of a part of the board, a pass stands for a move elsewhere.
    pub fn pass_name(&self) -> &'static str {
        let is_part = self
            .tree
            .filled_in(0..1, Id::VW)
            .is_some_and(|view| self.points_in(&view).count() < self.size.area());
        if is_part && self.outcome().is_none() { "tenuki" } else { "pass" }
    }

    pub fn is_standard_pass(&self, raw: &[u8]) -> bool {
        raw.is_empty() || (raw == b"tt" && self.size.width().max(self.size.height()) <= 19)
    }

    /// The move that a `B` or `W` property makes.
    pub fn move_in(&self, property: &Property<'_>) -> Option<(Color, Action)> {
        let color = match property.id() {
            Id::B => Color::Black,
            Id::W => Color::White,
            _ => return None,
        };
        let raw = property.raw().trim_ascii();
        let action = match value::point(raw) {
            Some(point) if self.is_standard_pass(&point.letters()) => Action::Pass,
            Some(point) if Some(point) == self.odd_pass => Action::Pass,
            Some(point) => Action::Play(point),
            None if raw.is_empty() || raw == b"``" || raw.eq_ignore_ascii_case(b"pass") => {
                Action::Pass
            }
            // Some programs write vertices, as in `B[R16]`.
            None => str::from_utf8(raw)
                .ok()
                .and_then(|name| self.size.point(name))
                .map_or(Action::Unreadable, Action::Play),
        };
        Some((color, action))
    }

    pub fn moves_in(&self, node: NodeIndex) -> impl Iterator<Item = (Color, Action)> {
        self.tree.properties(node).filter_map(|property| self.move_in(&property))
    }

    pub fn main_line_moves(&self) -> impl Iterator<Item = (Color, Action)> {
        let (tree, mut detailed) = (self.tree, self.tree.detailed_nodes());
        tree.main_line().flat_map(move |node| {
            let is_detailed = detailed.first() == Some(&node);
            detailed = &detailed[usize::from(is_detailed)..];
            // Nearly every node is a move and no more, which needs no search.
            let plain = tree.nodes()[node as usize]
                .plain_move()
                .filter(|played| !is_detailed && self.size.contains(played.1));
            let others = plain.is_none().then(|| self.moves_in(node));
            plain
                .map(|(color, point)| (color, Action::Play(point)))
                .into_iter()
                .chain(others.into_iter().flatten())
        })
    }

    /// The moves of the main line, with no point where they name none of the board.
    pub fn moves_on_board(&self) -> impl Iterator<Item = (Color, Option<Point>)> {
        let on_board = |action: Action| action.point().filter(|&point| self.size.contains(point));
        self.main_line_moves().map(move |(color, action)| (color, on_board(action)))
    }

    /// The points of a list that are on the board.
    pub fn points_in(&self, property: &Property<'a>) -> impl Iterator<Item = Point> + use<'a> {
        let size = self.size;
        let points = property.raw_values().filter_map(Rectangle::read).flat_map(Rectangle::points);
        points.filter(move |&point| size.contains(point))
    }

    /// What `AB`, `AW` and `AE` put on each point, in the order written.
    pub fn setup_in(&self, node: NodeIndex) -> impl Iterator<Item = (Point, Option<Color>)> {
        let lists = self.tree.properties(node).filter_map(|property| {
            let stone = stone_set_by(property.id())?;
            Some(self.points_in(&property).map(move |point| (point, stone)))
        });
        lists.flatten()
    }

    /// The points that all setup names, on the board or off it.
    pub fn setup_size(&self) -> usize {
        let properties =
            self.tree.detailed_nodes().iter().flat_map(|&node| self.tree.properties(node));
        let lists = properties.filter(|property| Record::is_setup(property.id()));
        lists
            .flat_map(|list| list.raw_values())
            .filter_map(Rectangle::read)
            .map(Rectangle::area)
            .sum()
    }

    /// Whose turn it is after these nodes, by the last move or `PL`.
    pub fn player_after(&self, line: impl DoubleEndedIterator<Item = NodeIndex>) -> Color {
        let said_in = |node| match self.moves_in(node).last() {
            Some((mover, _)) => Some(mover.opponent()),
            None => self.player_in(node),
        };
        let usual = if self.handicap > 0 { Color::White } else { Color::Black };
        line.rev().find_map(said_in).unwrap_or(usual)
    }

    /// The handicap stones that Black plays as moves, and White's passes between them.
    pub fn handicap_moves(&self) -> (u32, u32) {
        let (mut stones, mut passes, wanted) = (0, 0, self.handicap_to_place());
        for (color, action) in self.main_line_moves() {
            match (color, action) {
                _ if stones == wanted => break,
                (Color::Black, Action::Play(_)) => stones += 1,
                (Color::White, Action::Pass) if stones > 0 => passes += 1,
                _ => break,
            }
        }
        (stones, passes)
    }

    /// The handicap stones that no setup gives.
    fn handicap_to_place(&self) -> u32 {
        if self.handicap == 0 {
            return 0;
        }
        let set_up = self.opening().0.iter().filter(|stone| stone.1 == Some(Color::Black)).count();
        self.handicap.saturating_sub(set_up as u32)
    }

    /// The turns at the start of the main line that place the handicap, and are no moves of the
    /// game. There are none unless they place all of it.
    pub fn handicap_turns(&self) -> u32 {
        let (stones, passes) = self.handicap_moves();
        if stones == self.handicap_to_place() { stones + passes } else { 0 }
    }

    /// The player that `PL` names.
    pub fn player_in(&self, node: NodeIndex) -> Option<Color> {
        match self.tree.filled_in(node..node + 1, Id::PL)?.raw().trim_ascii() {
            [b'B' | b'b' | b'1', ..] => Some(Color::Black),
            [b'W' | b'w' | b'2', ..] => Some(Color::White),
            _ => None,
        }
    }

    /// The setup of the main line up to its first move, and who makes that move.
    pub fn opening(&self) -> (Vec<(Point, Option<Color>)>, Option<Color>) {
        let mut setup = Vec::new();
        for node in self.tree.main_line() {
            setup.extend(self.setup_in(node));
            if setup.len() > 4 * self.size.area() {
                break;
            }
            if let Some((color, _)) = self.moves_in(node).next() {
                return (setup, Some(color));
            }
        }
        (setup, None)
    }

    /// The points marked `TB` and `TW` after the last stone of the main line was played.
    pub fn territory_marks(&self) -> Option<Vec<(Point, Color)>> {
        for node in self.tree.main_line().rev() {
            let mut marks = Vec::new();
            for property in self.tree.properties(node) {
                let owner = match property.id() {
                    Id::TB => Color::Black,
                    Id::TW => Color::White,
                    _ => continue,
                };
                marks.extend(
                    self.points_in(&property).map(|point| (point, owner)).take(self.size.area()),
                );
            }
            if !marks.is_empty() {
                return Some(marks);
            }
            if self.moves_in(node).any(|(_, action)| action != Action::Pass) {
                break;
            }
        }
        None
    }

    pub fn is_setup(id: Id) -> bool {
        stone_set_by(id).is_some()
    }
}

fn stone_set_by(id: Id) -> Option<Option<Color>> {
    match id {
        Id::AB => Some(Some(Color::Black)),
        Id::AW => Some(Some(Color::White)),
        Id::AE => Some(None),
        _ => None,
    }
}
