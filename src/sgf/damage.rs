//! The marks in `XO` by which a damaged game stays known as such once it is written well formed.

use std::fmt::Write as _;

use super::{FaultKind, Id, Span, Tree, escape};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mark {
    /// The game was cut short.
    Cut,
    /// A part of it could not be read.
    Unread,
}

impl Mark {
    fn name(self) -> &'static str {
        match self {
            Mark::Cut => "cut",
            Mark::Unread => "unread",
        }
    }

    pub fn describe(self) -> &'static str {
        match self {
            Mark::Cut => "the game was cut short, and has been closed since",
            Mark::Unread => "a part of the game could not be read, and is kept in XO",
        }
    }

    /// An escaped value of `XO` that keeps `text`.
    pub fn keeping(self, text: &[u8]) -> Vec<u8> {
        // Text that is in no known charset, or that could pass for a game, is kept as bytes.
        let opens_a_game = |at: usize| text[at..].contains(&b'[');
        match str::from_utf8(text) {
            Ok(plain)
                if text.is_ascii() && !memchr::memchr(b'(', text).is_some_and(opens_a_game) =>
            {
                [self.name().as_bytes(), b":", &escape(plain)].concat()
            }
            _ => format!("{}-hex:{}", self.name(), hex(text)).into_bytes(),
        }
    }

    fn of(value: &[u8]) -> Option<Mark> {
        [Mark::Cut, Mark::Unread].into_iter().find(|mark| {
            let rest = value.strip_prefix(mark.name().as_bytes());
            rest.is_some_and(|rest| rest.starts_with(b":") || rest.starts_with(b"-hex:"))
        })
    }
}

pub(crate) fn hex(bytes: &[u8]) -> String {
    bytes.iter().fold(String::new(), |mut text, byte| {
        let _ = write!(text, "{byte:02x}");
        text
    })
}

impl Tree<'_> {
    /// Whether the tree may lack something that its author wrote.
    pub fn is_damaged(self) -> bool {
        self.faults().iter().any(|fault| fault.kind.is_damage()) || self.damage_mark().is_some()
    }

    pub fn damage_mark(self) -> Option<(Span, Mark)> {
        self.property(Tree::ROOT, Id::XO)?;
        let mut originals = self.properties(Tree::ROOT).filter(|property| property.id() == Id::XO);
        originals
            .find_map(|property| Some((property.span(), property.raw_values().find_map(Mark::of)?)))
    }

    /// The text of a game cut inside a property that has not been read. The earlier values of a
    /// list have been.
    pub fn unread_tail(self, fault: Span) -> Span {
        let last = self.properties(self.all_nodes().end - 1).last();
        Span {
            start: fault.start.max(last.map_or(0, |last| last.span().end)).min(fault.end),
            ..fault
        }
    }

    /// The values that `XO` must gain if only the nodes are written.
    pub fn new_damage_marks(self) -> impl Iterator<Item = Vec<u8>> {
        use FaultKind::*;
        self.faults().iter().filter_map(move |fault| {
            let text = |span: Span| &self.source()[span.range()];
            match fault.kind {
                Unclosed => Some(Mark::Cut.keeping(b"")),
                Truncated => Some(Mark::Cut.keeping(text(self.unread_tail(fault.span)))),
                SgfOutsideGame | LostStart | StrayText | ValueWithoutName => {
                    Some(Mark::Unread.keeping(text(fault.span)))
                }
                _ => None,
            }
        })
    }
}
