//! The charset of a [`GameTree`]. Text leaves its own only if nothing is guessed and nothing lost.

use encoding_rs::{Encoding, UTF_8};

use super::{GameTree, NodeId, PropertyError};
use crate::sgf::charset::Charset;
use crate::sgf::{Id, Tree, escape};
use crate::text::{Evidence, charset_named};

impl GameTree {
    /// The name of the charset that [`GameTree::to_sgf`] writes.
    pub fn charset(&self) -> &'static str {
        self.charset.encoding.name()
    }

    /// Declares what a standard tree is: FF[4], and UTF-8 if it can be that.
    pub(crate) fn declare(&mut self) {
        let is_sure = |tree: &GameTree| tree.charset.is_utf8() || tree.view().has_sure_text();
        // The old declarations may be all that is unsure.
        let is_utf8 = is_sure(self) || {
            self.withdraw_utf8();
            self.declare_as("FF", "4");
            is_sure(self)
        };
        if is_utf8 {
            self.move_to_utf8();
        }
        self.declare_as("FF", "4");
    }

    /// `CA[UTF-8]` stands only over UTF-8.
    fn withdraw_utf8(&mut self) {
        self.rewrite(Tree::ROOT, |property| {
            (property.id() == Id::CA && charset_named(property.raw()) == Some(UTF_8))
                .then(Default::default)
        });
    }

    /// What does not decode becomes U+FFFD, so callers ask first whether the text is sure.
    pub(crate) fn move_to_utf8(&mut self) {
        let old = self.charset;
        if !old.is_utf8() {
            self.change_text(|raw| old.in_utf8(raw).into_owned());
            self.charset = Charset::new(UTF_8, Evidence::ValidUtf8);
            self.outline.take();
        }
        self.declare_as("CA", "UTF-8");
    }

    /// Makes room for values in UTF-8. The text is in that already, damaged or not, or is sure.
    pub(crate) fn admit_utf8(&mut self) {
        if self.charset.encoding != UTF_8 || self.charset.evidence == Evidence::Ascii {
            self.move_to_utf8();
        }
    }

    /// For a game of another format that was decoded by a guess: gives the values their bytes back.
    pub(crate) fn restore_bytes(&mut self, guess: &'static Encoding) {
        let utf8 = std::mem::replace(&mut self.charset, Charset::new(guess, Evidence::Guessed));
        self.change_text(|raw| escaped_bytes(&guess.encode(&utf8.decode(raw)).0));
        self.withdraw_utf8();
    }

    /// For values that came as bytes: works out their charset, as for a game that is read.
    pub(crate) fn read_charset(&mut self, given: Option<&'static Encoding>) {
        self.charset = Charset::detect(self.view(), given);
        self.outline.take();
    }

    fn change_text(&mut self, change: impl Fn(&[u8]) -> Vec<u8>) {
        for node in self.all_slots() {
            self.rewrite(node, |property| {
                let name = String::from_utf8_lossy(property.name_as_written());
                (property.raw_values().any(|raw| !raw.is_ascii()))
                    .then(|| (name.into(), property.raw_values().map(&change).collect()))
            });
        }
    }

    /// Makes a new value of `CA` true, or refuses it.
    pub(super) fn admit_label(&mut self, label: Option<&String>) -> Result<(), PropertyError> {
        let Some(label) = label.filter(|_| self.charset.evidence != Evidence::Ascii) else {
            return Ok(());
        };
        match charset_named(label.as_bytes()) {
            Some(named) if named == UTF_8 => sure(self.view()).map(|()| self.move_to_utf8()),
            Some(named) if self.charset.evidence == Evidence::Guessed => {
                let told =
                    Charset { encoding: named, evidence: Evidence::Declared, ..self.charset };
                let (text, mut values) = (self.view().source(), self.view().value_spans());
                let fits = values.all(|span| told.decodes(&text[span.range()]));
                drop(values);
                if !fits {
                    return Err(PropertyError::Charset(self.charset()));
                }
                self.charset = told;
                self.outline.take();
                Ok(())
            }
            named if named == Some(self.charset.encoding) => Ok(()),
            _ => Err(PropertyError::Charset(self.charset())),
        }
    }

    /// Makes the charset one that holds `text`, which is to replace a property.
    pub(super) fn make_room_for(
        &mut self,
        text: &str,
        (node, name): (NodeId, &str),
    ) -> Result<(), PropertyError> {
        let Charset { encoding, evidence, mixed, .. } = self.charset;
        let encoding = match evidence {
            Evidence::Ascii => (self.get::<String>(self.root(), "CA"))
                .and_then(|label| charset_named(label.as_bytes()))
                .filter(|declared| declared.is_ascii_compatible())
                .unwrap_or(UTF_8),
            _ if encoding == UTF_8 => return Ok(()),
            _ => encoding,
        };
        let (bytes, _, is_lossy) = encoding.encode(text);
        // Bytes that pass for UTF-8 would be read back as that.
        if evidence != Evidence::Guessed && !is_lossy && !mixed && str::from_utf8(&bytes).is_err() {
            if evidence == Evidence::Ascii {
                self.charset = Charset::new(encoding, Evidence::Declared);
            }
            return Ok(());
        }
        if evidence != Evidence::Ascii {
            let mut rest = self.clone();
            rest.remove(node, name);
            sure(rest.view())?;
        }
        self.move_to_utf8();
        Ok(())
    }

    pub(super) fn encoded(&self, text: &str) -> Vec<u8> {
        let encoding = self.charset.encoding;
        match self.charset.escapes_characters {
            true => encoding.encode(&String::from_utf8_lossy(&escape(text))).0.into_owned(),
            false => escaped_bytes(&encoding.encode(text).0),
        }
    }
}

fn sure(tree: Tree<'_>) -> Result<(), PropertyError> {
    match tree.has_sure_text() {
        true => Ok(()),
        false if tree.has_guessed_text() => Err(PropertyError::GuessedCharset),
        false => Err(PropertyError::DamagedText),
    }
}

fn escaped_bytes(bytes: &[u8]) -> Vec<u8> {
    let escaped =
        |&byte: &u8| matches!(byte, b'\\' | b']').then_some(b'\\').into_iter().chain([byte]);
    bytes.iter().flat_map(escaped).collect()
}
