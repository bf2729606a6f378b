//! Writes a changed game back, and makes sure that it reads as it was meant.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8};

use super::Game;
use super::source::InputFormat;
use crate::Error;
use crate::sgf::{FaultKind, GameTree, Outline, Property, Tree};

pub(crate) struct Rewritten {
    pub text: Vec<u8>,
    /// The charset that the game was in, if it is now in UTF-8 instead.
    pub moved_from: Option<&'static str>,
}

fn reads_as(text: &[u8], charset: Option<&'static Encoding>, meant: Tree<'_>) -> bool {
    let mut outline = Outline::default();
    let Ok(read) = outline.parse(text, charset) else { return false };
    // A guess may come out otherwise for the new text, so then only the bytes can be held to.
    let is_guess = meant.has_guessed_text();
    let is_alike = |node| {
        if let Some((read, meant)) = read.bare_move(node).zip(meant.bare_move(node)) {
            return read == meant;
        }
        let is_same = |(one, other): (Property<'_>, Property<'_>)| {
            (one.id(), one.name_as_written()) == (other.id(), other.name_as_written())
                && one.raw_values().eq(other.raw_values())
        };
        // The same bytes in the same charset need no decoding.
        if read.charset() == meant.charset()
            && read.properties(node).count() == meant.properties(node).count()
            && read.properties(node).zip(meant.properties(node)).all(is_same)
        {
            return true;
        }
        let [read, meant] = [read, meant].map(|tree| {
            let value = move |raw| match (is_guess, tree.charset().text(raw)) {
                (true, _) => Cow::from(raw),
                (_, Cow::Borrowed(text)) => text.as_bytes().into(),
                (_, Cow::Owned(text)) => text.into_bytes().into(),
            };
            tree.properties(node).flat_map(move |property| {
                property.raw_values().map(move |raw| (property.name(), value(raw)))
            })
        });
        read.eq(meant)
    };
    read.all_nodes() == meant.all_nodes()
        && read.all_nodes().all(|node| {
            let [one, other] = [read, meant].map(|tree| tree.nodes()[node as usize]);
            one.parent == other.parent && is_alike(node)
        })
}

impl Game<'_> {
    /// Whether it lies in a plain SGF file, which can be replaced.
    pub(crate) fn is_replaceable(&self) -> bool {
        self.storage.format == InputFormat::Sgf
            && !self.storage.is_packed
            && !self.lost_characters()
    }

    /// Fails if the game is to be changed in place, and its file cannot be.
    pub fn check_replaceable(&self, is_in_place: bool) -> Result<(), Error> {
        if is_in_place && !self.is_replaceable() { Err(Error::NotPlain) } else { Ok(()) }
    }

    /// Whether whatever is written after it could be taken for a part of it.
    pub(crate) fn is_open_ended(&self) -> bool {
        let is_open = |kind| matches!(kind, FaultKind::Unclosed | FaultKind::Truncated);
        self.tree().faults().iter().any(|fault| is_open(fault.kind))
    }

    /// The game as it is, in an SGF file.
    pub(crate) fn kept_text(&self) -> Vec<u8> {
        match (&self.import, self.storage.transcoded) {
            (Some(_), _) => self.to_sgf(),
            (None, Some(_)) => self.to_tree().to_sgf(),
            (None, None) => self.tree().source().to_vec(),
        }
    }

    /// The game as `convert` writes it: well formed, in FF\[4\] and if it can be in UTF-8, with any
    /// damage marked.
    pub fn to_standard_sgf(&self) -> Vec<u8> {
        self.to_standard_tree().to_sgf()
    }

    pub(crate) fn to_standard_tree(&self) -> GameTree {
        let mut tree = self.standard_tree(self.tree(), self.tree().all_nodes());
        tree.declare();
        tree
    }

    /// `tree` is this game, changed.
    pub(crate) fn rewritten(&self, mut tree: GameTree) -> Result<Rewritten, Error> {
        let refuse =
            |reason: &str| Err(Error::Unwritable(format!("it is left as it was: {reason}")));
        if self.storage.has_unclear_end {
            return refuse("it cannot be told where the game ends");
        }
        let given =
            |tree: &GameTree| self.storage.given.filter(|given| given.name() == tree.charset());
        let mut text = tree.to_sgf();
        if !reads_as(&text, given(&tree), tree.view()) {
            // What is left of the text may no longer fit the charset that `CA` names.
            let is_moved = tree.set(tree.root(), "CA", UTF_8.name()).is_ok();
            text = tree.to_sgf();
            if !is_moved || !reads_as(&text, None, tree.view()) {
                if tree.view().has_guessed_text() {
                    return Err(Error::GuessedCharset);
                }
                return refuse("it is too damaged to be changed safely; try `sgfkit fix` first");
            }
        }
        let declared =
            self.property("CA").and_then(|name| crate::text::charset_named(name.as_bytes()));
        let is_ascii = self.storage.transcoded.is_none() && self.tree().source().is_ascii();
        let before =
            if is_ascii { declared.filter(|_| !text.is_ascii()) } else { Some(self.charset()) };
        let moved_from = before.map(Encoding::name).filter(|&name| name != tree.charset());
        Ok(Rewritten { text, moved_from })
    }
}
