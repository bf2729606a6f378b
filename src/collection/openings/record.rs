//! The tree as a record, with each position's replies lettered and its figures in a comment.

use std::collections::BTreeMap;

use super::growth::Results;
use super::walk::Openings;
use crate::go::Color;
use crate::sgf::{GameTree, NodeId};

impl Openings {
    fn figures(&self, games: u64, Results { black_wins, white_wins, .. }: Results) -> String {
        let count = format!("{games} {}{}", self.unit(), if games == 1 { "" } else { "s" });
        match black_wins + white_wins {
            0 => count,
            decided => {
                format!("{count}, Black wins {:.1}%", 100.0 * black_wins as f64 / decided as f64)
            }
        }
    }

    fn annotate(&self, tree: &mut GameTree, node: NodeId, mut comment: String, replies: &[usize]) {
        let (mut labels, mut letters) = (BTreeMap::new(), 'A'..='Z');
        comment.extend((!replies.is_empty()).then_some('\n'));
        for reply in replies.iter().map(|&reply| &self.branches[reply]) {
            // A letter is its variation's, as viewers number them, so a pass has one too.
            let letter = letters.next().map(|letter| {
                reply.point.map_or(letter, |point| *labels.entry(point).or_insert(letter))
            });
            let letter = letter.map(|letter| format!("{letter}: ")).unwrap_or_default();
            comment += &format!(
                "\n{letter}{} {}, {}",
                reply.color,
                self.move_name(reply.point),
                self.figures(reply.by_this_move, reply.results)
            );
        }
        let labels =
            labels.iter().map(|(point, letter)| format!("{point:?}:{letter}").into_bytes());
        tree.push(node.0, "LB", labels.collect::<Vec<_>>());
        tree.push_text(node.0, "C", &comment);
    }

    /// As a record, with the figures of each position in its comment.
    pub fn to_record(&self) -> GameTree {
        let mut tree = GameTree::new(self.size());
        let root = tree.root();
        tree.push_text(root.0, "GN", if self.is_part { "Corner tree" } else { "Opening tree" });
        for (name, color) in [("AB", Color::Black), ("AW", Color::White)] {
            let points =
                self.starting_stones().filter(|stone| stone.0 == color).map(|stone| stone.1);
            tree.push_points(root.0, name, points);
        }
        if self.is_part {
            let view = self.start.view;
            tree.push(
                root.0,
                "VW",
                [format!("{:?}:{:?}", view.top_left, view.bottom_right).into_bytes()],
            );
        }
        let root = self
            .given_moves()
            .iter()
            .fold(root, |last, &(color, point)| tree.add_move(last, color, point));
        // The root's replies are last.
        let mut replies = vec![Vec::new(); self.branches.len() + 1];
        for (index, branch) in self.branches.iter().enumerate() {
            replies[branch.parent.unwrap_or(self.branches.len())].push(index);
        }
        self.annotate(
            &mut tree,
            root,
            self.figures(self.results.games, self.results) + ".",
            &replies[self.branches.len()],
        );
        let mut nodes: Vec<NodeId> = Vec::with_capacity(self.branches.len());
        for (branch, replies) in self.branches.iter().zip(&replies) {
            let parent = branch.parent.map_or(root, |parent| nodes[parent]);
            let (node, mut comment) = (
                tree.add_move(parent, branch.color, branch.point),
                self.figures(branch.results.games, branch.results) + ".",
            );
            if branch.by_this_move < branch.results.games {
                comment += &format!(" {} came by this move.", branch.by_this_move);
            }
            if let Some(home) = branch.transposes_to {
                comment += &format!(" The position is continued under {}.", self.line(home));
            }
            self.annotate(&mut tree, node, comment, replies);
            nodes.push(node);
        }
        tree
    }
}
