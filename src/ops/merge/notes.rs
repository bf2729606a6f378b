//! Carries the comments and marks of a copy's node over to the master's.

use std::collections::HashSet;

use super::header::is_damaged;
use crate::sgf::{GameTree, NodeId};

const MARKS: [&str; 6] = ["LB", "TR", "SQ", "CR", "MA", "SL"];
const LINES: [&str; 2] = ["AR", "LN"];
/// A node has one name, one verdict on its move and one on its position.
const VERDICTS: [&[&str]; 4] =
    [&["N"], &["BM", "TE", "DO", "IT"], &["GB", "GW", "DM", "UC"], &["HO"]];

/// A position, whichever of the nodes that show it is meant.
pub(super) type Position = u32;

#[derive(Default)]
pub(super) struct Notes {
    /// Each paragraph, mark and verdict that the master has at a position.
    known: HashSet<(Position, &'static str, String)>,
    /// Those that were damaged, or clashed with the master's.
    pub left_out: usize,
}

fn paragraphs(comment: &str) -> impl Iterator<Item = &str> {
    comment.split("\n\n").map(str::trim).filter(|paragraph| !paragraph.is_empty())
}

fn words(paragraph: &str) -> String {
    paragraph.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn values(tree: &GameTree, node: NodeId, name: &str) -> Vec<String> {
    tree.get(node, name).unwrap_or_default()
}

/// What a mark takes up: its point, and its letter if it is a label.
fn claims(mark: &str) -> impl Iterator<Item = (&'static str, String)> {
    let (point, label) = mark.split_once(':').unwrap_or((mark, ""));
    [("point", point), ("label", label)]
        .into_iter()
        .filter(|claim| !claim.1.is_empty())
        .map(|(kind, text)| (kind, text.to_owned()))
}

impl Notes {
    pub fn learn(&mut self, tree: &GameTree, node: NodeId, at: Position) {
        if tree.raw_properties(node).all(|property| matches!(&*property.name(), "B" | "W")) {
            return;
        }
        let mut add = |kind, text| self.known.insert((at, kind, text));
        values(tree, node, "C")
            .iter()
            .flat_map(|comment| paragraphs(comment))
            .for_each(|text| _ = add("C", words(text)));
        for name in MARKS.into_iter().chain(LINES).chain(VERDICTS.concat()) {
            for value in values(tree, node, name) {
                claims(&value)
                    .filter(|_| MARKS.contains(&name))
                    .for_each(|(kind, text)| _ = add(kind, text));
                add(name, value);
            }
        }
    }

    /// Returns whether the master's node has gained anything.
    pub fn carry(
        &mut self,
        (copy, from): (&GameTree, NodeId),
        tree: &mut GameTree,
        to: NodeId,
        at: Position,
    ) -> bool {
        if copy.raw_properties(from).all(|property| matches!(&*property.name(), "B" | "W")) {
            return false;
        }
        let comments = values(copy, from, "C");
        let news = comments
            .iter()
            .flat_map(|comment| paragraphs(comment))
            .filter(|text| self.admits(at, "C", &words(text), true));
        let news: Vec<_> = news.collect();
        let mut has_gained = !news.is_empty();
        if has_gained {
            let own = values(tree, to, "C");
            let all: Vec<_> = own
                .iter()
                .map(String::as_str)
                .filter(|own| !own.trim().is_empty())
                .chain(news)
                .collect();
            has_gained = tree.set(to, "C", all.join("\n\n")).is_ok();
        }
        for name in MARKS.into_iter().chain(LINES).chain(VERDICTS.concat()) {
            let rivals =
                VERDICTS.iter().filter(|kind| kind.contains(&name)).flat_map(|kind| kind.iter());
            let is_said = rivals.into_iter().any(|rival| !values(tree, to, rival).is_empty());
            let mut news = values(copy, from, name);
            news.retain(|value| {
                let mut needed = claims(value).filter(|_| MARKS.contains(&name));
                let has_room =
                    !is_said && needed.all(|(kind, text)| !self.known.contains(&(at, kind, text)));
                self.admits(at, name, value, has_room)
            });
            if !news.is_empty() {
                has_gained |= tree.set(to, name, [values(tree, to, name), news].concat()).is_ok();
                self.learn(tree, to, at);
            }
        }
        has_gained
    }

    fn admits(&mut self, at: Position, name: &'static str, text: &str, has_room: bool) -> bool {
        let note = (at, name, text.to_owned());
        if self.known.contains(&note) {
            return false;
        }
        let is_fit = has_room && !is_damaged(text);
        self.left_out += usize::from(!is_fit);
        is_fit && self.known.insert(note)
    }
}
