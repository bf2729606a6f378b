//! Lays the tree on one board, so that each line can be played as it is written.

use std::collections::BTreeMap;
use std::io;

use super::growth::{Edge, Grown, OpeningLines, Results};
use super::lines::Start;
use super::orientations::Frame;
use crate::go::{ANY_RULES, Color, Move, Point, Referee, Size};
use crate::sgf::value::Rectangle;

/// One move of the tree.
pub struct Branch {
    /// From 1.
    pub depth: usize,
    /// Its place among the branches; `None` for a first move.
    pub parent: Option<usize>,
    /// Who plays it.
    pub color: Color,
    /// `None` is a pass, or a move elsewhere.
    pub point: Option<Point>,
    /// Of the position, by any order of moves.
    pub results: Results,
    /// The lines that came to it by this move.
    pub by_this_move: u64,
    /// The branch under which the position is continued, if it is another.
    pub transposes_to: Option<usize>,
}

/// The tree of the commonest openings.
pub struct Openings {
    pub(super) start: Start,
    /// Of all its lines.
    pub results: Results,
    /// Each before those that follow from it, the commonest first.
    pub branches: Vec<Branch>,
    /// The lines that have another board or other starting stones.
    pub left_out: u64,
    /// Rarer positions are left out.
    pub least_games: u64,
    /// Whether its lines are parts of games, in which a move may be elsewhere.
    pub is_part: bool,
}

impl OpeningLines {
    /// `None` if no game was added.
    pub fn into_tree(self, least_games: Option<u64>) -> io::Result<Option<Openings>> {
        Ok(self.grow(least_games)?.map(Openings::of))
    }
}

/// Of moves that come to the same, books show the one in the top right, nearest the right side.
fn custom(size: Size, point: Point) -> impl Ord {
    let (from_right, from_top) = (size.width() - 1 - point.x(), point.y());
    (from_right + from_top, from_right)
}

impl Openings {
    fn of(Grown { start, nodes, left_out, least }: Grown) -> Openings {
        let (frame, mut referee) = (Frame::new(start.size, start.view), Referee::default());
        referee.start(frame.size, ANY_RULES);
        referee.set_up(start.stones.iter().copied(), 0);
        let mut orientations = frame.empty();
        for point in frame.view.points() {
            referee
                .board()
                .get(point)
                .into_iter()
                .for_each(|color| frame.toggle(&mut orientations, color, point));
        }
        let (mut branches, mut homes, mut joins) =
            (Vec::<Branch>::new(), vec![0; nodes.len()], Vec::new());
        let mut waiting: Vec<_> =
            nodes[0].edges.iter().rev().map(|edge| (edge, None, orientations)).collect();
        while let Some((edge, parent, mut orientations)) = waiting.pop() {
            let &Edge { step, games, node, transposes } = edge;
            let depth = parent.map_or(0, |parent: usize| branches[parent].depth) + 1;
            referee.rewind(depth as u32 - 1);
            let point = step.point.and_then(|point| {
                let choices = frame
                    .to_standard(&orientations)
                    .map(|turn| turn.inverse().apply(frame.size, point));
                choices.min_by_key(|&point| custom(frame.size, point))
            });
            if let Some(point) = point {
                referee.play(step.color, point, depth as u32);
                frame.toggle(&mut orientations, step.color, point);
                referee.last_captures().for_each(|stone| {
                    frame.toggle(&mut orientations, step.color.opponent(), stone)
                });
            }
            let (here, results) = (branches.len(), nodes[node].results);
            if transposes {
                joins.push((here, node));
            } else {
                homes[node] = here;
                waiting.extend(
                    nodes[node].edges.iter().rev().map(|edge| (edge, Some(here), orientations)),
                );
            }
            branches.push(Branch {
                depth,
                parent,
                color: step.color,
                point,
                results,
                by_this_move: games,
                transposes_to: None,
            });
        }
        joins
            .into_iter()
            .for_each(|(branch, node)| branches[branch].transposes_to = Some(homes[node]));
        let (results, is_part) = (nodes[0].results, !frame.is_whole_board());
        Openings { start, results, branches, left_out, least_games: least, is_part }
    }

    /// Of the board.
    pub fn size(&self) -> Size {
        self.start.size
    }

    /// The part of the board, if it is not the whole.
    pub fn part(&self) -> Option<String> {
        let Rectangle { top_left, bottom_right } = self.start.view;
        let name = |x: Point, y: Point| self.size().vertex_name(Point::new(x.x(), y.y()));
        self.is_part.then(|| [name(top_left, bottom_right), name(bottom_right, top_left)].join(":"))
    }

    /// The moves that lead to the position that it grows from.
    pub(crate) fn given_moves(&self) -> &[Move] {
        &self.start.moves
    }

    /// Those that no move has put down.
    pub(crate) fn starting_stones(&self) -> impl Iterator<Item = (Color, Point)> {
        let set_up = self.start.stones.iter().copied().filter(|_| self.start.moves.is_empty());
        let last = BTreeMap::from_iter(set_up);
        last.into_iter().filter_map(|(point, stone)| Some((stone?, point)))
    }

    /// What a line is: a game, or one of its corners or sides.
    pub fn unit(&self) -> &'static str {
        if self.is_part { "sequence" } else { "game" }
    }

    pub(crate) fn move_name(&self, point: Option<Point>) -> &'static str {
        let none = if self.is_part { "tenuki" } else { "pass" };
        point.map_or(none, |point| self.size().vertex_name(point))
    }

    /// The starting stones and the moves that lead to a branch, as a search takes them. A move's
    /// colour is named only out of turn.
    pub fn line(&self, last: usize) -> String {
        let branches = std::iter::successors(Some(last), |&at| self.branches[at].parent);
        let branches = branches.map(|at| (self.branches[at].color, self.branches[at].point));
        let mut line = Vec::from_iter(branches.chain(self.given_moves().iter().rev().copied()));
        let (mut words, mut player) = (Vec::new(), Color::Black);
        for (color, point) in self.starting_stones() {
            words.extend([color.letter(), self.size().vertex_name(point)]);
        }
        let mut is_after_stones = !words.is_empty();
        while let Some((color, point)) = line.pop() {
            let is_out_of_turn = std::mem::take(&mut is_after_stones) || color != player;
            words.extend(is_out_of_turn.then_some(color.letter()));
            words.push(self.move_name(point));
            player = color.opponent();
        }
        words.join(" ")
    }
}
