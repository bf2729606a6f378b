//! Writes a review into a tree in the properties that other programs show, and takes it out again.
//!
//! A node's `XA` repeats each comment and mark that was added to it, so that exactly those go.

use super::{Evaluation, Grade, Review, ReviewedMove, tenths};
use crate::Error;
use crate::record::{Basis, Game, Preferences, Record};
use crate::sgf::{GameTree, Id, NodeId, Property, escape};

/// In the `XA` of each node of an engine's line.
const LINE: &str = "line";
const VERDICTS: [&str; 4] = ["BM", "DO", "TE", "IT"];
const PARAGRAPH: &[u8] = b"\n\n";

/// A comment without a text that was added to it, if it has that text.
fn without(comment: &[u8], added: &[u8]) -> Option<Vec<u8>> {
    let at = memchr::memmem::rfind(comment, added)?;
    let (before, after) = (&comment[..at], &comment[at + added.len()..]);
    Some(match before.strip_suffix(PARAGRAPH).unwrap_or(before.trim_ascii_end()) {
        [] => after.trim_ascii_start().to_vec(),
        before => [before, after].concat(),
    })
}

fn values(property: &Property<'_>) -> Vec<Vec<u8>> {
    property.raw_values().map(Vec::from).collect()
}

impl GameTree {
    /// Writes a review of this game into it, in place of any earlier one. What a person wrote stays.
    pub fn add_review(&mut self, review: &Review) -> Result<(), Error> {
        let record = Record::read(self.view())?;
        if !review.fits(&record) {
            return Err(Error::NoReview(Some("it is of another game")));
        }
        let own = Preferences::default().terms(&record).into_owned();
        let assumed = |is_assumed| if is_assumed { " (assumed)" } else { "" };
        let about = format!(
            "Reviewed by KataGo with the net {} and {} visits, under {} rules{} with komi {}{}.",
            super::stored::word(&review.net),
            review.visits,
            super::stored::word(&review.rules),
            assumed(own.rules_basis == Basis::Assumed && own.rules.name() == review.rules),
            review.komi,
            assumed(own.komi_basis == Basis::Assumed && own.komi == review.komi),
        );
        let counts = record.tree.main_line().map(|node| record.moves_in(node).count());
        let nodes = Vec::from_iter(self.main_line().zip(counts));
        self.remove_review();
        let (root, mut moves) = (self.root(), 0);
        let mut added = [review.to_values(), self.add_comment(root, &about)].concat();
        for (index, &(node, count)) in nodes.iter().enumerate() {
            moves += count;
            let played = review.moves.get(moves.wrapping_sub(1)).filter(|_| count > 0);
            let is_start = moves == 0 && nodes.get(index + 1).is_none_or(|next| next.1 > 0);
            self.add_figures(node, played.map_or(review.start.filter(|_| is_start), |it| it.after));
            // A node with several moves cannot say which of them is meant.
            if let Some(played) = played.filter(|_| count == 1) {
                added.extend(self.add_verdict(node, review, played));
            }
            self.push(node.0, "XA", added.drain(..).map(|value| escape(&value)));
        }
        Ok(())
    }

    fn add_figures(&mut self, node: NodeId, evaluation: Option<Evaluation>) {
        let Some(Evaluation { lead, win_rate }) = evaluation else { return };
        for (name, figure) in [("SBKV", win_rate), ("SBKS", lead)] {
            self.remove(node, name);
            self.push_text(node.0, name, &figure.to_string());
        }
    }

    /// Returns the values for `XA`.
    fn add_verdict(&mut self, node: NodeId, review: &Review, played: &ReviewedMove) -> Vec<String> {
        let (Some(grade), Some(before), Some(after)) =
            (played.grade(), review.before(played), played.after)
        else {
            return Vec::new();
        };
        let mut added = Vec::new();
        if !self.raw_properties(node).any(|property| VERDICTS.contains(&&*property.name())) {
            let (name, value) = match grade {
                Grade::Doubtful => ("DO", ""),
                Grade::Mistake => ("BM", "1"),
                Grade::Blunder => ("BM", "2"),
            };
            self.push(node.0, name, [value]);
            added.push(format!("{name}:{value}"));
        }
        let [was, is] = [before, after].map(|it| tenths(it.of(played.color).win_rate));
        let rates = format!(", and {}'s win rate from {was}% to {is}%", played.color);
        let comment = format!(
            "KataGo: {}. The lead goes from {} to {}{}.",
            review.verdict(played),
            before.leader(),
            after.leader(),
            if was == is { "" } else { &rates }
        );
        added.extend(self.add_comment(node, &comment));
        let Some(mut last) = self.parent(node) else { return added };
        for (index, (color, point)) in played.line_of_moves().enumerate() {
            last = self.add_move(last, color, point);
            let mut own = vec![LINE.to_owned()];
            if index == 0 {
                self.add_figures(last, Some(before));
                own.extend(self.add_comment(last, "KataGo's line."));
            }
            self.push(last.0, "XA", own.iter().map(|value| escape(value)));
        }
        added
    }

    /// Works on the bytes, as the comment that is there may be in a charset that is only guessed.
    fn add_comment(&mut self, node: NodeId, text: &str) -> Vec<String> {
        let mut new = Some(escape(text));
        self.rewrite(node.0, |property| {
            let new = new.take_if(|_| property.id() == Id::C)?;
            let mut values = values(property);
            let last = values.last_mut()?;
            last.extend(if last.is_empty() { &[] } else { PARAGRAPH }.iter().chain(&new));
            Some(("C".to_owned(), values))
        });
        self.push(node.0, "C", new);
        vec![format!("C:{text}")]
    }

    /// Takes out all that [`GameTree::add_review`] wrote. A comment or a mark that a person has
    /// changed since stays, and so does an engine's line as far as a person has written in it.
    pub fn remove_review(&mut self) {
        if !self.view().has(Id::XA) {
            return;
        }
        let (nodes, main_line) = (Vec::from_iter(self.nodes()), self.main_line().count());
        for (index, &node) in nodes.iter().enumerate().rev() {
            let added: Vec<String> = self.get(node, "XA").unwrap_or_default();
            let is_line = added.first().is_some_and(|first| first == LINE);
            let is_root = added.first().is_some_and(|first| first.starts_with("version:"));
            let notes = Vec::from_iter(added.iter().filter_map(|value| value.split_once(':')));
            let notes = Vec::from_iter(
                notes.into_iter().filter(|note| ["C", "BM", "DO"].contains(&note.0)),
            );
            notes.iter().for_each(|&(name, text)| self.remove_note(node, name, text));
            // Another program may have its own use for the name.
            if is_line || is_root || !notes.is_empty() {
                self.remove(node, "XA");
            }
            if is_line || index < main_line {
                self.remove(node, "SBKV");
                self.remove(node, "SBKS");
            }
            let is_bare = self.raw_properties(node).count() == 1;
            if is_line && is_bare && index >= main_line && self.children(node).next().is_none() {
                self.remove_node(node);
            }
        }
    }

    fn remove_note(&mut self, node: NodeId, name: &str, text: &str) {
        let added = escape(text);
        self.rewrite(node.0, |property| {
            let mut values = (property.name() == name).then(|| values(property))?;
            let (index, rest) =
                values.iter().enumerate().find_map(|(index, value)| match name {
                    "C" => Some((index, without(value, &added)?)),
                    _ => (*value == added).then(|| (index, Vec::new())),
                })?;
            values.splice(index..=index, (!rest.is_empty()).then_some(rest));
            Some((name.to_owned(), values))
        });
    }

    /// Takes a review that fits the game out of it, to be written again after a change.
    pub(crate) fn take_review(&mut self) -> Option<Review> {
        self.get::<String>(self.root(), "XA")?;
        let review = Record::read(self.view()).ok()?.review().ok()?;
        self.remove_review();
        Some(review)
    }
}

impl Game<'_> {
    /// The record with a review written into it. All else keeps its bytes.
    pub fn with_review(&self, review: &Review) -> Result<Vec<u8>, Error> {
        // A damaged game cannot gain nodes and keep its bytes, so the damage is kept in `XO`.
        let mut tree = if self.is_damaged() { self.to_standard_tree() } else { self.to_tree() };
        tree.add_review(review)?;
        Ok(self.rewritten(tree)?.text)
    }
}
