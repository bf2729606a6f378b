//! Writes a changed game back, and makes sure that it reads as it was meant.

use encoding_rs::{Encoding, UTF_8};

use crate::Error;
use crate::formats::InputFormat;
use crate::game::Game;
use crate::sgf::{FaultKind, GameTree, Outline, Tree};

pub(crate) struct Rewritten {
    pub text: Vec<u8>,
    /// The charset that the game was in, if it is now in UTF-8 instead.
    pub moved_from: Option<&'static str>,
}

fn reads_as(text: &[u8], charset: Option<&'static Encoding>, meant: Tree<'_>) -> bool {
    let mut outline = Outline::default();
    let Ok(read) = outline.parse(text, charset) else { return false };
    let is_alike = |node| {
        let [read, meant] = [read, meant].map(|tree| {
            let named = tree.properties(node).map(|property| (property.name(), property));
            named
                .flat_map(|(name, property)| property.texts().map(move |text| (name.clone(), text)))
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

    /// Whether whatever is written after it could be taken for a part of it.
    pub(crate) fn is_open_ended(&self) -> bool {
        let is_open = |kind| matches!(kind, FaultKind::Unclosed | FaultKind::Truncated);
        self.tree().faults().iter().any(|fault| is_open(fault.kind))
    }

    /// The game as it is, in an SGF file.
    pub(crate) fn kept_text(&self) -> Vec<u8> {
        match self.import.is_some() || self.storage.transcoded.is_some() {
            true => self.to_sgf(),
            false => self.tree().source().to_vec(),
        }
    }

    /// Well formed, in FF[4] and UTF-8, with any damage marked.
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
            // A charset that is only guessed may be guessed otherwise from the new text.
            let is_moved = tree.set(tree.root(), "CA", UTF_8.name()).is_ok();
            text = tree.to_sgf();
            if !is_moved || !reads_as(&text, None, tree.view()) {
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
