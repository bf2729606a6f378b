//! One game, with where it came from. Each subject adds its own methods to it.

use std::borrow::Cow;
use std::fmt;
use std::path::{Path, PathBuf};

use encoding_rs::Encoding;

use super::Record;
use super::source::{FileHead, Import, InputFormat};
use crate::Error;
use crate::go::{Color, Size};
use crate::sgf::damage::Mark;
use crate::sgf::stream::{Cuts, Cutter};
use crate::sgf::write::{self, Layout};
use crate::sgf::{GameTree, Location, NodeIndex, Outline, Tree};

/// Where a game is.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Place<'a> {
    /// The file, with the path inside any archive.
    pub path: &'a Path,
    /// From 1 within the file; `None` where a failure concerns the whole file.
    pub game: Option<u64>,
    /// Where the game's text starts in the file.
    pub(crate) origin: Location,
    /// Whether the file has no other game.
    pub is_only_game: bool,
}

impl<'a> Place<'a> {
    /// All of a file.
    pub fn whole_file(path: &'a Path) -> Place<'a> {
        Place { path, game: None, origin: Location::START, is_only_game: true }
    }
}

/// How a game is stored, and how it stands to the others in its file.
#[derive(Clone, Copy, Default)]
pub(crate) struct Storage {
    pub format: InputFormat,
    /// Compressed, or in an archive.
    pub is_packed: bool,
    /// The charset from which the whole file was turned into UTF-8.
    pub transcoded: Option<&'static Encoding>,
    /// The charset that the user says it is in.
    pub given: Option<&'static Encoding>,
    /// The head of the file's first game, for the games after it.
    pub first_game: Option<FileHead>,
    /// Whether the game is unclosed, and where it ends is a guess.
    pub has_unclear_end: bool,
    /// Whether the text is that of an editable tree, in which the nodes are in no order.
    pub is_edited: bool,
    /// The side of the player whose games were asked for.
    pub side: Option<Color>,
}

impl Storage {
    /// The charset to read the game's text in, if it need not be worked out.
    pub fn charset(self) -> Option<&'static Encoding> {
        self.transcoded.map(|_| encoding_rs::UTF_8).or(self.given)
    }
}

/// One game, as it was read. It may borrow its text; see [`Game::into_owned`].
#[derive(Clone)]
pub struct Game<'a> {
    text: Cow<'a, [u8]>,
    outline: Cow<'a, Outline>,
    path: Cow<'a, Path>,
    number: u64,
    origin: Location,
    is_only_game: bool,
    pub(crate) storage: Storage,
    /// For a game in another format than SGF, how it was read.
    pub(crate) import: Option<Import>,
}

/// The games of an SGF text, parsed one at a time. A bad game does not hide those after it.
///
/// For other formats, UTF-16 and archives, see [`Collection::from_bytes`](crate::Collection).
pub fn games(text: &[u8]) -> impl Iterator<Item = Result<Game<'_>, Error>> {
    let (mut rest, mut cuts) = (Some(text), Cuts::new(Cutter::SGF));
    let mut next = Place { game: Some(1), ..Place::whole_file("".as_ref()) };
    std::iter::from_fn(move || {
        let end = cuts.next(rest?, true)?;
        let (text, after) = rest?.split_at(end.at);
        rest = Some(after).filter(|after| !after.is_empty());
        let place = Place { is_only_game: next.is_only_game && rest.is_none(), ..next };
        let (game, origin) = (place.game.map(|number| number + 1), place.origin.after(text));
        next = Place { game, origin, is_only_game: false, ..place };
        let mut outline = Outline::default();
        let storage = Storage { has_unclear_end: end.is_unclear, ..Storage::default() };
        let parsed = outline.parse(text, None).map(drop).map_err(Error::refused);
        Some(parsed.map(|()| Game::new(text, Cow::Owned(outline), place, storage)))
    })
}

impl<'a> Game<'a> {
    pub(crate) fn new(
        text: &'a [u8],
        outline: Cow<'a, Outline>,
        place: Place<'a>,
        storage: Storage,
    ) -> Self {
        let Place { path, game, origin, is_only_game } = place;
        let (text, path, number) = (text.into(), path.into(), game.unwrap_or(1));
        Game { text, outline, path, number, origin, is_only_game, storage, import: None }
    }

    /// The game with a copy of its text, to be kept or sent to another thread.
    pub fn into_owned(self) -> Game<'static> {
        let Game { text, outline, path, number, origin, is_only_game, storage, import } = self;
        let (text, path) = (text.into_owned().into(), path.into_owned().into());
        let outline = Cow::Owned(outline.into_owned());
        Game { text, outline, path, number, origin, is_only_game, storage, import }
    }

    /// The game as if it had been read from there, for one that was stored apart from its file.
    #[must_use]
    pub fn read_from(self, path: impl Into<PathBuf>, number: u64) -> Game<'a> {
        Game { path: path.into().into(), number, ..self }
    }

    /// The file, with the path inside any archive. Empty for a game from [`games`].
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// From 1 within its file.
    pub fn number(&self) -> u64 {
        self.number
    }

    /// Whether some of the record could not be read, now or before it was last written.
    pub fn is_damaged(&self) -> bool {
        self.tree().is_damaged()
            || self.import.as_ref().is_some_and(|import| !import.flaws.is_empty())
    }

    /// The size of the board.
    pub fn size(&self) -> Result<Size, Error> {
        Ok(self.record()?.size)
    }

    /// The first value of a property of the root node, decoded and unescaped.
    pub fn property(&self, name: &str) -> Option<Cow<'_, str>> {
        let found = self.tree().properties(Tree::ROOT).find(|property| property.name() == name);
        found.map(|property| property.text())
    }

    /// The whole tree, with its variations, to be walked or edited.
    pub fn to_tree(&self) -> GameTree {
        if self.import.is_some() {
            let mut tree = self.standard_tree(self.tree(), self.tree().all_nodes());
            tree.declare();
            return tree;
        }
        if self.storage.is_edited {
            return GameTree::copied(self.tree());
        }
        let mut tree = GameTree::verbatim(self.tree());
        if self.storage.transcoded.is_some() {
            tree.move_to_utf8();
        }
        tree
    }

    /// Writes the game again as well-formed SGF, with every node, property and value that was
    /// read, in the charset that it came in.
    pub fn to_sgf(&self) -> Vec<u8> {
        let mut text = Vec::new();
        let converted =
            (self.import.is_some() || self.storage.transcoded.is_some()).then(|| self.to_tree());
        write::tree(
            converted.as_ref().map_or(self.tree(), GameTree::view),
            Layout::Wrapped,
            &mut text,
        );
        text
    }

    pub(crate) fn tree(&self) -> Tree<'_> {
        Tree::new(&self.text, &self.outline)
    }

    pub(crate) fn at(self, Place { path, game, origin, is_only_game }: Place<'a>) -> Game<'a> {
        Game { path: path.into(), number: game.unwrap_or(1), origin, is_only_game, ..self }
    }

    /// A changed tree as the game at this place.
    pub(crate) fn with_tree<'t>(&'t self, tree: Tree<'t>) -> Game<'t> {
        Game::new(tree.source(), Cow::Borrowed(tree.outline()), self.place(), self.storage)
    }

    pub(crate) fn record(&self) -> Result<Record<'_>, Error> {
        Ok(Record::read(self.tree())?)
    }

    /// The colour of the player whose games were asked for, or else both.
    pub fn sides(&self) -> impl Iterator<Item = Color> + use<> {
        let side = self.storage.side;
        Color::BOTH.into_iter().filter(move |&color| side.is_none_or(|side| side == color))
    }

    /// The game from the side of one player.
    pub(crate) fn seen_from(&self, side: Color) -> Game<'a> {
        Game { storage: Storage { side: Some(side), ..self.storage }, ..self.clone() }
    }

    /// The first thing that could not be read, with its line and, in SGF, its column.
    pub fn damage(&self) -> impl Iterator<Item = (u64, Option<u64>, &str)> {
        let fault = self.tree().faults().iter().find(|fault| fault.kind.is_damage()).map(|fault| {
            let at = self.origin.after(&self.text[..fault.span.start as usize]);
            (at.line, Some(at.column), fault.kind.describe())
        });
        let flaw = self.import.as_ref().and_then(|import| import.flaws.first());
        fault.into_iter().chain(
            flaw.map(|flaw| (self.origin.line + u64::from(flaw.line) - 1, None, &*flaw.message)),
        )
    }

    /// Where it is.
    pub fn place(&self) -> Place<'_> {
        let Game { origin, is_only_game, .. } = *self;
        Place { path: &self.path, game: Some(self.number), origin, is_only_game }
    }

    /// Some nodes of this game, or of `tree` if that is the game repaired, as they are to be written.
    pub(crate) fn standard_tree(
        &self,
        tree: Tree<'_>,
        nodes: impl IntoIterator<Item = NodeIndex>,
    ) -> GameTree {
        let mut standard = GameTree::standard(tree, nodes);
        self.mark_flaws(&mut standard);
        standard
    }

    /// Keeps in `XO` what could not be read in another format.
    pub(crate) fn mark_flaws(&self, tree: &mut GameTree) {
        let flaws = self.import.iter().flat_map(|import| &import.flaws);
        tree.push_originals(flaws.map(|flaw| Mark::Unread.keeping(flaw.message.as_bytes())));
    }

    /// Whether characters were replaced when the whole file was decoded.
    pub(crate) fn lost_characters(&self) -> bool {
        let was_decoded = self.storage.transcoded.is_some()
            || !matches!(self.storage.format, InputFormat::Sgf | InputFormat::Json);
        was_decoded && memchr::memmem::find(&self.text, "\u{FFFD}".as_bytes()).is_some()
    }

    /// The charset that the file was read in.
    pub(crate) fn charset(&self) -> &'static Encoding {
        let outer = self.storage.transcoded.or(self.import.as_ref().map(|import| import.encoding));
        outer.unwrap_or(self.tree().charset().encoding)
    }
}

impl GameTree {
    /// The tree as a game, to be checked, counted or drawn. Nothing is copied or parsed.
    pub fn as_game(&self) -> Game<'_> {
        let place = Place::whole_file("".as_ref());
        Game::new(
            self.view().source(),
            Cow::Borrowed(self.outline()),
            place,
            Storage { is_edited: true, ..Storage::default() },
        )
    }
}

impl fmt::Debug for Game<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Game").field("line", &self.origin.line).finish_non_exhaustive()
    }
}

/// The path, safe for a terminal, with the game's number if the file has several.
impl fmt::Display for Place<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&crate::text::safe::path_name(self.path))?;
        self.game.filter(|_| !self.is_only_game).map_or(Ok(()), |game| write!(f, " (game {game})"))
    }
}
