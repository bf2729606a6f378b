//! Writes games in other forms, and reshapes them on the way.

pub(crate) mod labels;
pub(crate) mod table;

use std::path::PathBuf;

use super::arrays::{Arrays, Encoder};
use super::convert::labels::{SortKey, Template};
use super::output::{file_names::with_ending, piece::Piece};
use super::query::facts::Facts;
use crate::Error;
use crate::check::repair;
use crate::formats::reshape::{self, Edits};
use crate::formats::rows::Format;
use crate::formats::{Loss, Losses, as_setup, gtp, json_text, katago, sgf_text};
use crate::go::Referee;
use crate::record::Place;
use crate::record::{Game, Preferences, Record, moment};
use crate::sgf::write::Layout;
use crate::sgf::{FaultKind, GameTree, MAX_GAME_BYTES, MAX_NODES, NodeIndex, Outline, Tree};
use table::{MoveTable, Stock};

/// A record split into its variations repeats its trunk in each. This is the most that may make.
const MOST_BYTES_OF_PARTS: usize = 4 * MAX_GAME_BYTES;

/// The forms that a game can be written in.
#[derive(Clone, Default)]
pub enum Form {
    /// FF\[4\] in UTF-8.
    #[default]
    Sgf,
    /// SGF with one game a line.
    CompactSgf,
    /// The whole tree on one line.
    Json,
    /// Commands for a GTP engine.
    Gtp,
    /// A query for KataGo's analysis engine.
    Katago {
        /// Whether it asks about every turn, and not only the last.
        all_turns: bool,
    },
    /// A row for each move.
    Moves(MoveTable),
    /// A row for each position.
    Arrays(Box<Encoder>),
}

impl Form {
    /// That of its files.
    pub fn extension(&self) -> &'static str {
        match self {
            Form::Sgf | Form::CompactSgf => "sgf",
            Form::Json => "json",
            Form::Gtp => "gtp",
            Form::Arrays(_) => "npz",
            Form::Katago { .. } | Form::Moves(MoveTable { format: Format::Jsonl, .. }) => "jsonl",
            Form::Moves(MoveTable { format: Format::Tsv, .. }) => "tsv",
            Form::Moves(_) => "csv",
        }
    }
}

/// What a worker keeps from one game to the next.
#[derive(Default)]
pub struct ConversionTools {
    referee: Referee,
    stock: Option<Stock>,
    encoder: Option<Box<Encoder>>,
}

/// Which lines of a tree are written.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Lines {
    /// The whole tree.
    #[default]
    Together,
    /// This variation; 0 is the main line.
    Only(u32),
    /// Each as a record of its own.
    Apart,
}

/// Writes games in another form, and reshapes them on the way.
///
/// ```
/// use sgfkit::{Conversion, Form};
///
/// let conversion = Conversion { form: Form::Gtp, last_move: Some(1), ..Conversion::default() };
/// let game = sgfkit::games(b"(;SZ[9];B[ee];W[cc])").next().unwrap()?;
/// let converted = conversion.convert(&game, &mut Default::default())?;
/// assert!(converted.pieces[0].bytes().ends_with(b"play B E5\n"));
/// # Ok::<(), sgfkit::Error>(())
/// ```
#[derive(Default)]
pub struct Conversion {
    /// Whether each game, or each of its lines, is for a file of its own.
    pub is_split: bool,
    /// Whether each input has an output file, which is then sorted within itself.
    pub mirrors_inputs: bool,
    /// Goes after each name. A shard cannot know which names the others give out.
    pub name_ending: String,
    /// What is written.
    pub form: Form,
    /// Which lines of the tree.
    pub lines: Lines,
    /// Each line stops after this move.
    pub last_move: Option<u32>,
    /// Whether a line becomes its last position, as setup.
    pub as_setup: bool,
    /// What is changed on the way.
    pub edits: Edits,
    /// Whether each record is first repaired.
    pub repairs_first: bool,
    /// Whether characters that do not decode become U+FFFD, instead of keeping their bytes.
    pub replaces_damaged: bool,
    /// The rules and komi for the forms that state them.
    pub preferences: Preferences,
    /// Names a file for each game.
    pub name: Option<Template>,
    /// Gives each piece its place in a sorted output.
    pub sort: Vec<SortKey>,
}

/// One record of the output.
#[derive(Default)]
struct Part {
    /// If the lines are written apart.
    pub variation: Option<usize>,
    pub name: Option<PathBuf>,
    pub order: Vec<u8>,
    pub bytes: Vec<u8>,
    /// In place of the bytes.
    pub arrays: Option<Arrays>,
}

/// One game in its new form.
#[derive(Default)]
pub struct Converted {
    parts: Vec<Part>,
    /// A record for each game or line.
    pub pieces: Vec<Piece>,
    /// In their place, if arrays are wanted.
    pub arrays: Vec<Arrays>,
    /// What the form could not hold.
    pub losses: Losses,
}

impl Conversion {
    /// Fails if the game lacks the line that is asked for, or cannot be put into the form.
    pub fn convert(
        &self,
        game: &Game<'_>,
        tools: &mut ConversionTools,
    ) -> Result<Converted, Error> {
        let (repaired, mut outline) = (self.repaired(game), Outline::default());
        let charset = game.storage.charset();
        let tree = repaired.as_ref().and_then(|text| outline.parse(text, charset).ok());
        let mut converted = self.parts(game, tree.unwrap_or(game.tree()), tools)?;
        if matches!(self.form, Form::Sgf | Form::CompactSgf | Form::Json) {
            let has_outside_text =
                game.tree().faults().iter().any(|fault| fault.kind == FaultKind::TextOutsideGame);
            converted.losses.extend(game.lost_characters().then_some(Loss::DamagedTextReplaced));
            converted.losses.extend(has_outside_text.then_some(Loss::OutsideText));
        }
        for part in std::mem::take(&mut converted.parts) {
            match part.arrays {
                Some(arrays) => converted.arrays.push(arrays),
                None => converted.pieces.push(self.piece(game.place(), part)),
            }
        }
        Ok(converted)
    }

    fn piece(
        &self,
        place: Place<'_>,
        Part { variation, name, mut order, bytes, .. }: Part,
    ) -> Piece {
        let piece = match self.is_split {
            true => Piece::apart(place, variation.map(|number| format!("v{number}")), bytes),
            false => Piece::new(place, bytes),
        };
        let shares_its_file = name.is_none() && piece.suffix.is_empty() && !place.is_only_game;
        if !order.is_empty() && self.mirrors_inputs && shares_its_file {
            order = [&[u8::MAX], place.path.as_os_str().as_encoded_bytes(), &[0], &order].concat();
        }
        Piece { name: name.map(|name| with_ending(&name, &self.name_ending)), order, ..piece }
    }

    fn repaired(&self, game: &Game<'_>) -> Option<Vec<u8>> {
        let storage = game.storage;
        match game.import {
            _ if !self.repairs_first => None,
            None => repair::repair(game.tree(), storage).text,
            // Repairs are edits to SGF text, which a game from another format does not have yet.
            Some(_) => {
                let text = GameTree::standard(game.tree(), game.tree().all_nodes()).to_sgf();
                repair::repair(Outline::default().parse(&text, storage.charset()).ok()?, storage)
                    .text
            }
        }
    }

    fn parts(
        &self,
        game: &Game<'_>,
        tree: Tree<'_>,
        tools: &mut ConversionTools,
    ) -> Result<Converted, Error> {
        let mut converted = Converted::default();
        let Converted { parts, losses, .. } = &mut converted;
        let is_whole = self.lines == Lines::Together && self.last_move.is_none() && !self.as_setup;
        if is_whole && self.edits.are_none() {
            let labelled = self.labelled(&game.with_tree(tree))?;
            parts.push(match self.form {
                Form::Sgf | Form::CompactSgf | Form::Json => Part {
                    bytes: self.write_tree(
                        game.standard_tree(tree, tree.all_nodes()),
                        game,
                        losses,
                    )?,
                    ..labelled
                },
                _ => self.write_line(tree, (game, labelled), tools, losses)?,
            });
            return Ok(converted);
        }
        let (record, mut written) = (Record::read(tree)?, 0);
        for (index, nodes) in self.nodes_of_parts(&record)?.enumerate() {
            let variation = (self.lines == Lines::Apart).then_some(index);
            if let Some(wanted) = self.last_move.filter(|_| self.as_setup) {
                let moves = nodes.iter().flat_map(|&node| record.moves_in(node)).count() as u32;
                if moves < wanted {
                    return Err(Error::NoSuchMove { wanted, moves });
                }
            }
            let mut part = game.standard_tree(tree, nodes.iter().copied());
            reshape::write_implied_stones(&record, &mut part);
            if nodes.iter().all(|&node| record.moves_in(node).next().is_none()) {
                reshape::write_first_player(&record, &mut part);
            }
            if !self.edits.are_none() {
                self.edits.apply(&record, &mut part, losses)?;
            }
            if self.as_setup {
                as_setup::flatten(&mut part, losses)?;
            }
            let labelled = match self.has_labels() {
                true => self.labelled(&game.with_tree(part.view()))?,
                false => Part::default(),
            };
            let labelled = Part { variation, ..labelled };
            let part = match self.form {
                Form::Sgf | Form::CompactSgf | Form::Json => {
                    Part { bytes: self.write_tree(part, game, losses)?, ..labelled }
                }
                _ => self.write_line(part.view(), (game, labelled), tools, losses)?,
            };
            let arrays = part.arrays.iter().flat_map(Arrays::iter).map(|array| array.bytes().len());
            // Nodes cost time even where they leave no bytes.
            written += part.bytes.len() + arrays.sum::<usize>() + size_of::<u64>() * nodes.len();
            if index > 0 && written > MOST_BYTES_OF_PARTS {
                let limit = MOST_BYTES_OF_PARTS >> 20;
                return Err(Error::TooLarge(format!(
                    "its variations come to more than the limit of {limit} MiB"
                )));
            }
            parts.push(part);
        }
        Ok(converted)
    }

    fn has_labels(&self) -> bool {
        self.name.is_some() || !self.sort.is_empty()
    }

    /// The name and the order come from the game as it is written.
    fn labelled(&self, game: &Game<'_>) -> Result<Part, Error> {
        if !self.has_labels() {
            return Ok(Part::default());
        }
        game.with_facts(&self.preferences, |facts| {
            let mut order = Vec::new();
            self.sort.iter().for_each(|key| key.put(facts, &mut order));
            Part { name: self.name.as_ref().map(|name| name.fill(facts)), order, ..Part::default() }
        })
    }

    fn nodes_of_parts<'r>(
        &'r self,
        record: &'r Record<'_>,
    ) -> Result<impl Iterator<Item = Vec<NodeIndex>> + 'r, Error> {
        let tree = record.tree;
        let lines: Box<dyn Iterator<Item = Vec<NodeIndex>>> = match self.lines {
            Lines::Only(variation) => Box::new([moment::line(record, variation)?].into_iter()),
            Lines::Apart => Box::new(tree.line_ends().map(move |end| tree.line_to(end))),
            Lines::Together => Box::new([tree.all_nodes().collect()].into_iter()),
        };
        Ok(lines.map(|nodes| match self.last_move {
            Some(last) => record.up_to_move(nodes, last),
            None => nodes,
        }))
    }

    fn write_tree(
        &self,
        mut tree: GameTree,
        game: &Game<'_>,
        losses: &mut Losses,
    ) -> Result<Vec<u8>, Error> {
        let mut out = Vec::new();
        if self.replaces_damaged && !tree.view().has_sure_text() {
            if tree.view().has_guessed_text() {
                return Err(Error::GuessedCharset);
            }
            losses.insert(Loss::DamagedTextReplaced);
            tree.move_to_utf8();
        }
        tree.declare();
        losses.extend(tree.view().has_guessed_text().then_some(Loss::GuessedCharset));
        match self.form {
            Form::Sgf => sgf_text::write(tree, Layout::Wrapped, losses, &mut out),
            Form::CompactSgf => sgf_text::write(tree, Layout::OneLine, losses, &mut out),
            _ => json_text::write(
                tree.view(),
                &game.path().to_string_lossy(),
                game.number(),
                &mut out,
            ),
        }
        Ok(out)
    }

    /// The forms that hold the stones of one line.
    fn write_line(
        &self,
        tree: Tree<'_>,
        (game, mut part): (&Game<'_>, Part),
        ConversionTools { referee, stock, encoder }: &mut ConversionTools,
        losses: &mut Losses,
    ) -> Result<Part, Error> {
        let record = Record::read(tree)?;
        let (terms, mut out) = (self.preferences.terms(&record), Vec::new());
        match self.form {
            Form::Katago { all_turns } => {
                let variation =
                    part.variation.map(|number| format!("#{number}")).unwrap_or_default();
                let id = format!("{}#{}{variation}", game.path().display(), game.number());
                katago::write(&record, &terms, (&id, all_turns), referee, losses, &mut out);
            }
            Form::Moves(_) if record.setup_size() > MAX_NODES => {
                return Err(Error::TooLarge(format!(
                    "its setup comes to more than the limit of {MAX_NODES} rows"
                )));
            }
            Form::Moves(ref table) => {
                let frame =
                    table.frame(&mut Facts::new(&record, &terms, &game.with_tree(tree), referee));
                out = table.write((&record, &terms.rules), frame, (referee, stock), losses);
            }
            Form::Arrays(ref first) => {
                let arrays =
                    encoder.get_or_insert_with(|| first.clone()).encode(&game.with_tree(tree))?;
                losses.extend(arrays.cut_at().map(Loss::IllegalMove));
                losses.extend((tree.main_line() != tree.all_nodes()).then_some(Loss::Variations));
                part.arrays = Some(arrays);
            }
            Form::Gtp => gtp::write(&record, &terms, referee, losses, &mut out)?,
            Form::Sgf | Form::CompactSgf | Form::Json => return Err(Error::Internal),
        }
        Ok(Part { bytes: out, ..part })
    }
}
