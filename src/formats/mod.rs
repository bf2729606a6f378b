//! Other formats, in and out.
//!
//! A record in another format becomes a [`GameTree`] on the way in, so that everything above reads
//! one kind of tree. Each node remembers the line that it came from.

pub(crate) mod as_setup;
mod gib;
pub(crate) mod gtp;
mod json;
mod json_split;
pub(crate) mod json_text;
pub(crate) mod katago;
pub(crate) mod loss;
pub(crate) mod moves;
mod ngf;
mod ogs;
pub(crate) mod reshape;
pub(crate) mod rows;
mod script;
pub(crate) mod sgf_text;
pub(crate) mod transform;
mod typed;
mod ugf;

use encoding_rs::{Encoding, UTF_8};
pub(crate) use loss::{Loss, Losses};

use crate::Error;
use crate::go::rules::setup::{HandicapLayout, handicap_points};
use crate::go::{Point, Size};
use crate::record::Rank;
pub(crate) use crate::record::source::{Flaw, Import, InputFormat};
use crate::sgf::split::Cut;
use crate::sgf::stream::Cutter;
use crate::sgf::{GameTree, MAX_NODES, Tree};
use crate::text::{self, Evidence};

/// A reason alone says why there is no game.
struct Refused(Error);

impl<T: Into<String>> From<T> for Refused {
    fn from(reason: T) -> Refused {
        Refused(Error::NoGame(format!("no game: {}", reason.into())))
    }
}

fn too_large() -> Refused {
    Refused(Error::refused(crate::sgf::Refusal::TooManyNodes))
}

type Read<T> = Result<T, Refused>;

#[derive(Default)]
struct Flaws(Vec<Flaw>);

impl Flaws {
    fn add(&mut self, line: u32, message: impl Into<String>) {
        const KEPT: usize = 1000;
        if self.0.len() < KEPT {
            self.0.push(Flaw { line, message: message.into() });
        }
    }

    fn unreadable(&mut self, line: u32, text: &str) {
        self.add(line, format!("`{}` cannot be read", String::from_iter(text.chars().take(40))));
    }
}

impl InputFormat {
    /// The content decides. The name only breaks a tie, so that the error fits what was meant.
    pub fn of(head: &[u8], extension: &str) -> InputFormat {
        let head = text::without_bom(head).trim_ascii_start();
        if head.starts_with(b"(;") {
            return InputFormat::Sgf;
        }
        let lines = || byte_lines(head).take(40).map(<[u8]>::trim_ascii);
        let named = |names: &[&str]| {
            names.iter().any(|name| extension.eq_ignore_ascii_case(name))
                && memchr::memmem::find(head, b"(;").is_none()
        };
        match () {
            () if json_split::starts(head) => InputFormat::Json,
            () if head.starts_with(b"\\HS") || head.starts_with(b"\\GS") => InputFormat::Gib,
            () if lines().any(|line| line.eq_ignore_ascii_case(b"[Header]")) => InputFormat::Ugf,
            () if lines().any(ngf::is_move) || ngf::has_header(head) => InputFormat::Ngf,
            () if head.iter().all(|&byte| byte == 0) => InputFormat::Sgf,
            () if named(&["gib"]) => InputFormat::Gib,
            () if named(&["ngf"]) => InputFormat::Ngf,
            () if named(&["ugf", "ugi"]) => InputFormat::Ugf,
            () if named(&["json", "jsonl", "ndjson"]) => InputFormat::Json,
            () if !crate::sgf::holds_a_game(head) && typed::starts(head) => InputFormat::Diagram,
            () => InputFormat::Sgf,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            InputFormat::Sgf => "sgf",
            InputFormat::Gib => "gib",
            InputFormat::Ngf => "ngf",
            InputFormat::Ugf => "ugf",
            InputFormat::Json => "json",
            InputFormat::Diagram => "diagram",
        }
    }

    /// Whether a file with a record's extension is one of those that merely lie among records:
    /// JSON about something else, or the metadata that macOS puts beside every file.
    pub fn is_bystander(self, head: &[u8]) -> bool {
        let has = |key: &[u8]| memchr::memmem::find(head, key).is_some();
        match self {
            InputFormat::Json => {
                !(has(b"\"sgfkit\"")
                    || has(b"\"initial_player\"")
                    || has(b"\"black_player_id\"")
                    || has(b"\"original_sgf\""))
            }
            _ => head.starts_with(crate::sgf::APPLE_DOUBLE),
        }
    }

    pub fn cutter(self) -> Cutter {
        match self {
            InputFormat::Sgf => Cutter::SGF,
            InputFormat::Json => json_split::CUTTER,
            InputFormat::Gib => Cutter {
                first_game: |text, complete| up_to_second(b"\\HS", text, complete),
                ..Cutter::WHOLE_FILE
            },
            InputFormat::Ugf => Cutter {
                first_game: |text, complete| up_to_second(b"[Header]", text, complete),
                ..Cutter::WHOLE_FILE
            },
            InputFormat::Ngf => Cutter::WHOLE_FILE,
            InputFormat::Diagram => Cutter { first_game: typed::first_game, ..Cutter::WHOLE_FILE },
        }
    }

    /// `None` for SGF.
    pub fn import(
        self,
        bytes: &[u8],
        given: Option<&'static Encoding>,
    ) -> Option<Result<(GameTree, Import), Error>> {
        type Reader = fn(&str, &mut Flaws) -> Read<GameTree>;
        let (read, told, declared): (Reader, _, _) = match self {
            InputFormat::Sgf => return None,
            InputFormat::Gib => (gib::read, given, gib::charset(bytes)),
            InputFormat::Ngf => (ngf::read, given, None),
            InputFormat::Ugf => (ugf::read, given, Some(ugf::charset(bytes))),
            InputFormat::Diagram => (typed::read, given, None),
            InputFormat::Json => (json::read, Some(UTF_8), None),
        };
        let (text, mut encoding, evidence) = text::decode(bytes, told, declared);
        let mut flaws = Flaws::default();
        let import = read(&text, &mut flaws).map(|mut tree| {
            if evidence == Evidence::Guessed {
                tree.restore_bytes(encoding);
            } else if !tree.view().charset().is_utf8() {
                // Our JSON keeps the bytes of a game whose charset was not known.
                tree.read_charset(given);
                encoding = tree.view().charset().encoding;
            }
            flaws.0.sort_by_key(|flaw| flaw.line);
            (tree, Import { encoding, flaws: flaws.0 })
        });
        Some(import.map_err(|refused| refused.0))
    }
}

/// For files that were joined, each of which starts with a line that is `opener`.
fn up_to_second(opener: &[u8], text: &[u8], complete: bool) -> Option<Cut> {
    let mut starts = memchr::memmem::find_iter(text, opener)
        .filter(|at| matches!(text.get(at + opener.len()), Some(b'\r' | b'\n')));
    starts.nth(1).or(complete.then_some(text.len())).map(Cut::from)
}

/// The lines of a file from any system.
fn byte_lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    let end = if text.contains(&b'\n') { b'\n' } else { b'\r' };
    text.split(move |&byte| byte == end)
}

/// Trimmed lines with their numbers, or a refusal if there are more than a game can have.
fn numbered_lines(text: &str) -> Read<impl Iterator<Item = (u32, &str)> + Clone> {
    if memchr::memchr_iter(b'\n', text.as_bytes()).count() > MAX_NODES {
        return Err(too_large());
    }
    let separator = if text.contains('\n') { '\n' } else { '\r' };
    Ok((1..).zip(text.split(separator).take(MAX_NODES + 1).map(str::trim)))
}

fn new_game(size: Size) -> GameTree {
    let mut tree = GameTree::new(size);
    tree.set_line(Tree::ROOT, 1);
    tree
}

fn square(side: Option<&str>) -> Result<Size, String> {
    let side = side.map(str::trim).filter(|side| !side.is_empty());
    side.map_or(Ok(Size::STANDARD), |side| {
        Size::parse(side).ok_or_else(|| format!("`{side:.20}` is not a board size"))
    })
}

/// A point that SGF can spell, though it may be off the board.
fn point_at(x: i64, y: i64) -> Option<Point> {
    let line = |at: i64| u8::try_from(at).ok().filter(|&at| at < Size::MAX);
    Some(Point::new(line(x)?, line(y)?))
}

/// GIB and NGF store only the number of handicap stones.
fn add_handicap(tree: &mut GameTree, size: Size, stones: u32, line: u32, flaws: &mut Flaws) {
    if stones > 0 {
        tree.push_text(Tree::ROOT, "HA", &stones.to_string());
    }
    match handicap_points(size, stones, HandicapLayout::Gtp) {
        _ if stones < 2 => {}
        Some(points) => tree.push_points(Tree::ROOT, "AB", points),
        None => {
            flaws.add(line, format!("no points are known for {stones} handicap stones on {size}"))
        }
    }
}

/// The names of the properties for a player and for the player's rank, Black's first.
const PLAYERS: [(&str, &str); 2] = [("PB", "BR"), ("PW", "WR")];

fn add_player(
    tree: &mut GameTree,
    properties: (&'static str, &'static str),
    name: &str,
    rank: &str,
) {
    tree.push_text(Tree::ROOT, properties.0, name);
    tree.push_text(
        Tree::ROOT,
        properties.1,
        &Rank::read_bare(rank).map_or(rank.to_owned(), |rank| rank.to_string()),
    );
}
