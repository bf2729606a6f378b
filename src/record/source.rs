//! What is known of the file that a game was read from.

use encoding_rs::Encoding;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum InputFormat {
    #[default]
    Sgf,
    Gib,
    Ngf,
    Ugf,
    /// Ours, or that of OGS.
    Json,
    /// A position as text.
    Diagram,
}

/// How a game in another format was read.
#[derive(Clone)]
pub(crate) struct Import {
    pub encoding: &'static Encoding,
    /// In the order of their lines.
    pub flaws: Vec<Flaw>,
}

#[derive(Clone)]
pub(crate) struct Flaw {
    pub line: u32,
    pub message: String,
}

/// What the games of one file are expected to share.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct FileHead {
    pub version: Option<i64>,
    pub game: i64,
    pub charset: Option<&'static Encoding>,
}
