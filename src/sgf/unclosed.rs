//! Finds where a game ends that has lost its `)`.
//!
//! The games after it then look like its variations. Only the trees that hang directly on a `(`
//! that never closes can be either, and each is judged by how it starts.

use std::collections::HashSet;

use super::first_node::FirstNode;
use super::grammar::near;
use crate::go::Color;

/// No position has this many variations, but a collection has this many games.
pub(super) const MANY: usize = 32;
/// A line of fewer nodes is hardly a game.
const SHORTEST_GAME: usize = 8;

/// Where a piece ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Boundary {
    pub at: usize,
    /// Whether it cannot be told if the trees around here are games or variations.
    pub is_unclear: bool,
}

/// A `(` that hangs directly on one that is not closed.
#[derive(Clone, Copy)]
pub(super) struct Branch {
    pub at: usize,
    pub is_closed: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Verdict {
    Variation,
    LikelyVariation,
    LikelyGame,
    Game,
}

/// An unclosed game, as far as the branch in hand.
struct Trunk {
    root: FirstNode,
    /// Cut before the end of its first value.
    is_stump: bool,
    last_mover: Option<Color>,
    played_on: HashSet<[u8; 2]>,
}

/// The end of each unclosed game in `text`, of which the first starts at `body`. The last
/// boundary is the end of the text.
pub(super) fn boundaries(text: &[u8], body: usize, branches: &[Branch]) -> Vec<Boundary> {
    let mut found = Vec::new();
    let (mut trunk, mut fork, mut is_unclear) = (None, Some(body), false);
    let mut is_inside = true;
    // Each run is the branches of one fork.
    for siblings in branches.split_inclusive(|branch| !branch.is_closed) {
        for (index, branch) in siblings.iter().enumerate() {
            if !is_inside {
                break;
            }
            let stretch = fork.take().map_or(&[][..], |from| &text[from..branch.at]);
            let trunk = trunk.get_or_insert_with(|| Trunk {
                root: FirstNode::of(stretch),
                is_stump: !stretch.contains(&b']'),
                last_mover: None,
                played_on: HashSet::new(),
            });
            for (mover, point) in moves(stretch) {
                trunk.last_mover = Some(mover);
                trunk.played_on.extend(point);
            }
            match trunk.judge(text, siblings, index) {
                Verdict::Variation => {}
                Verdict::LikelyVariation => is_unclear = true,
                verdict => {
                    let is_unclear = std::mem::take(&mut is_unclear) || verdict != Verdict::Game;
                    found.push(Boundary { at: branch.at, is_unclear });
                    is_inside = false;
                }
            }
        }
        fork = siblings.last().map(|last| last.at + 1);
        if !std::mem::replace(&mut is_inside, true) {
            trunk = None;
        }
    }
    found.push(Boundary { at: text.len(), is_unclear });
    found
}

impl Trunk {
    fn judge(&self, text: &[u8], siblings: &[Branch], index: usize) -> Verdict {
        let (root, at) = (&self.root, siblings[index].at);
        let line = near(&text[at + 1..siblings.get(index + 1).map_or(text.len(), |next| next.at)]);
        let (node, first_mover) =
            (FirstNode::of(&text[at + 1..]), moves(line).next().map(|first| first.0));
        let is_out_of_turn = first_mover.is_some() && first_mover == self.last_mover;
        let starts_a_row = text[..at].ends_with(b"\n") || text[..at].ends_with(b"\r");
        // A game that is cut inside its last variation explains the lack by itself.
        let are_last = siblings[siblings.len() - 1].is_closed;
        let game_if = |is_sure| if is_sure { Verdict::Game } else { Verdict::LikelyGame };
        if node.has_root_property {
            return Verdict::Game;
        }
        if node.has_game_info && (node.played.is_none() || root.played.is_some()) {
            let answers_black = first_mover == Some(Color::White) && !node.adds_stones();
            return match self.last_mover {
                None if root.has_game_info || !root.has_header() => {
                    game_if(!root.has_root_property)
                }
                Some(_) if root.has_game_info || is_out_of_turn => Verdict::Game,
                Some(_) if !answers_black => Verdict::LikelyGame,
                _ if are_last => Verdict::LikelyVariation,
                _ => Verdict::Variation,
            };
        }
        if self.is_stump || node.resembles(root) {
            let is_short = memchr::memchr_iter(b';', line).count() < SHORTEST_GAME;
            return match () {
                () if node.adds_stones() => game_if(self.last_mover.is_some()),
                () if is_out_of_turn && !is_short => Verdict::Game,
                () if is_out_of_turn || starts_a_row || !is_short => Verdict::LikelyGame,
                () => Verdict::LikelyVariation,
            };
        }
        if first_mover == Some(Color::Black) && !node.removes_stones && self.is_played_over(line) {
            return game_if(starts_a_row);
        }
        if !are_last {
            return Verdict::Variation;
        }
        // The first branch is the main line, which goes on with a move in turn.
        let can_open = node.adds_stones() || first_mover == Some(Color::Black);
        let breaks_off = starts_a_row && (node.is_problem() || is_out_of_turn);
        match () {
            () if !can_open => Verdict::Variation,
            () if index == 0
                && self.last_mover.is_some()
                && (breaks_off || siblings.len() > MANY) =>
            {
                Verdict::LikelyGame
            }
            () if node.adds_stones() || siblings.len() > MANY => Verdict::LikelyVariation,
            // No writer opens a fork for one line.
            () if siblings.len() == 1 && starts_a_row && moves(line).count() >= SHORTEST_GAME => {
                Verdict::LikelyVariation
            }
            () => Verdict::Variation,
        }
    }

    /// Whether most of a line's first moves fall where the trunk has played, as those of another
    /// game do. A ko gives only two such points.
    fn is_played_over(&self, line: &[u8]) -> bool {
        let points = moves(line).take(SHORTEST_GAME).filter_map(|(_, point)| point);
        let taken: HashSet<_> = points.filter(|point| self.played_on.contains(point)).collect();
        taken.len() >= SHORTEST_GAME * 3 / 4
    }
}

/// The moves in a stretch of text, each with the letters of its point unless it is a pass.
fn moves(text: &[u8]) -> impl Iterator<Item = (Color, Option<[u8; 2]>)> {
    memchr::memchr_iter(b'[', text).filter_map(|at| {
        let mover = match text[..at] {
            [.., b';' | b']' | b' ' | b'\n', b'B'] => Color::Black,
            [.., b';' | b']' | b' ' | b'\n', b'W'] => Color::White,
            _ => return None,
        };
        match text[at + 1..] {
            [x, y, b']', ..] => Some((mover, Some([x, y]))),
            _ => Some((mover, None)),
        }
    })
}
