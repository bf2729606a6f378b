use super::{MAX_GAME_BYTES, MAX_NODES, Span};

/// How the files start that macOS puts beside each file on a foreign disk.
pub(crate) const APPLE_DOUBLE: &[u8] = b"\x00\x05\x16\x07";

/// A place where the parser had to recover.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Fault {
    pub kind: FaultKind,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FaultKind {
    TextOutsideGame,
    SgfOutsideGame,
    LostStart,
    MissingOpenParen,
    MissingSemicolon,
    DoubledParen,
    EmptyVariation,
    NodeAfterVariation,
    StrayText,
    NulByte,
    /// The values get the [`Id`](super::Id) of `AB` or `AW`.
    SetupAsMove,
    MissingValue,
    ValueWithoutName,
    UnescapedBracket,
    MissingBracket,
    Unclosed,
    Truncated,
}

impl FaultKind {
    pub const COUNT: usize = FaultKind::Truncated as usize + 1;

    /// Whether the tree may lack something that its author wrote.
    pub fn is_damage(self) -> bool {
        use FaultKind::*;
        matches!(
            self,
            SgfOutsideGame
                | LostStart
                | MissingOpenParen
                | StrayText
                | ValueWithoutName
                | MissingBracket
                | Unclosed
                | Truncated
        )
    }

    pub fn describe(self) -> &'static str {
        use FaultKind::*;
        match self {
            TextOutsideGame => "text outside the game is ignored",
            SgfOutsideGame => "properties outside the game's parentheses are not read",
            LostStart => {
                "these nodes stand outside any game, and are read as one that has lost its start"
            }
            MissingOpenParen => "the game lacks its opening `(`",
            MissingSemicolon => "a node lacks its `;`",
            DoubledParen => "`(` is followed by another `(`, not by a node",
            EmptyVariation => "a variation has no node",
            NodeAfterVariation => "a node follows a variation, and is read as one more variation",
            StrayText => "text between properties is not read",
            NulByte => "the record holds NUL bytes",
            SetupAsMove => "a move has many points, and is read as setup",
            MissingValue => "a property has no value",
            ValueWithoutName => "a value belongs to no property and is not read",
            UnescapedBracket => "a `]` inside this value is not escaped, and is read as text",
            MissingBracket => "this value lacks its `]`",
            Unclosed => "the game ends without its closing `)`; it may be cut short",
            Truncated => "the game is cut short inside this property",
        }
    }
}

/// Why some text gave no tree at all.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Refusal {
    #[error("no game: the file is empty")]
    Empty,
    #[error("no game: the file holds only NUL bytes")]
    Zeros,
    #[error("no game: this is {0}, not a game record")]
    Foreign(&'static str),
    #[error("no game: the file holds parentheses but no node, which would start with `;`")]
    OnlyParens,
    #[error("no game: nothing here starts like SGF, with `(;`")]
    NoStart,
    #[error("the game is larger than the limit of {} MiB", MAX_GAME_BYTES >> 20)]
    TooManyBytes,
    #[error("the game has more than the limit of {MAX_NODES} nodes")]
    TooManyNodes,
}

impl Refusal {
    /// Recognises files that are sure to hold no record, whatever bytes come later.
    pub fn by_signature(head: &[u8]) -> Option<Refusal> {
        use infer::{app, archive, image};
        Some(Refusal::Foreign(match head {
            [b'(', ..] => return None,
            _ if image::is_png(head) => "a PNG picture",
            _ if image::is_jpeg(head) => "a JPEG picture",
            _ if image::is_gif(head) && head.get(3) == Some(&b'8') => "a GIF picture",
            _ if archive::is_pdf(head) => "a PDF document",
            _ if app::is_elf(head) => "a program",
            _ if archive::is_rar(head) => "a RAR archive (unpack it first)",
            _ if head.starts_with(APPLE_DOUBLE) => "macOS metadata",
            _ => return None,
        }))
    }

    /// The best reason why `text` has no game.
    pub(super) fn of(text: &[u8]) -> Refusal {
        let text = crate::text::without_bom(text).trim_ascii();
        if text.is_empty() {
            Refusal::Empty
        } else if text.iter().all(|&byte| byte == 0) {
            Refusal::Zeros
        } else if text.iter().all(|byte| b"()".contains(byte) || byte.is_ascii_whitespace()) {
            Refusal::OnlyParens
        } else {
            Refusal::by_signature(text).unwrap_or(Refusal::NoStart)
        }
    }

    pub fn is_limit(self) -> bool {
        matches!(self, Refusal::TooManyBytes | Refusal::TooManyNodes)
    }
}
