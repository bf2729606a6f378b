//! Writes games in other forms, and reshapes them on the way.

pub(crate) mod table;

use std::path::PathBuf;

use super::labels::{SortKey, Template};
use super::{Arrays, Encoder, moment};
use crate::Error;
use crate::formats::reshape::{self, Edits};
use crate::formats::{Loss, Losses, gtp, json_text, katago, sgf_text};
use crate::game::Game;
use crate::query::facts::Facts;
use crate::record::{Preferences, Record};
use crate::repair::{self, Charsets};
use crate::rules::Referee;
use crate::sgf::write::Layout;
use crate::sgf::{FaultKind, GameTree, MAX_GAME_BYTES, MAX_NODES, NodeIndex, Outline, Tree};
use crate::text::Evidence;
use table::{Stock, Table};

/// A record split into its variations repeats its trunk in each. This is the most that may make.
const MOST_BYTES_OF_PARTS: usize = 4 * MAX_GAME_BYTES;

#[derive(Clone)]
pub(crate) enum Output {
    Sgf(Layout),
    Json,
    Gtp,
    Katago { all_turns: bool },
    Moves(Table),
    Arrays(Box<Encoder>),
}

/// What a worker keeps from one game to the next.
#[derive(Default)]
pub(crate) struct Tools {
    referee: Referee,
    stock: Option<Stock>,
    encoder: Option<Box<Encoder>>,
}

/// Which lines of a tree are written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Lines {
    Together,
    Only(u32),
    /// Each as a record of its own.
    Apart,
}

pub(crate) struct Conversion {
    pub output: Output,
    pub lines: Lines,
    pub last_move: Option<u32>,
    pub edits: Edits,
    pub repairs_first: bool,
    pub replaces_damaged: bool,
    pub preferences: Preferences,
    pub name: Option<Template>,
    pub sort: Vec<SortKey>,
}

/// One record of the output.
#[derive(Default)]
pub(crate) struct Part {
    /// If the lines are written apart.
    pub variation: Option<usize>,
    pub name: Option<PathBuf>,
    pub order: Vec<u8>,
    pub bytes: Vec<u8>,
    /// In place of the bytes.
    pub arrays: Option<Arrays>,
}

#[derive(Default)]
pub(crate) struct Converted {
    pub parts: Vec<Part>,
    pub losses: Losses,
}

impl Conversion {
    pub fn convert(&self, game: &Game<'_>, tools: &mut Tools) -> Result<Converted, Error> {
        let (repaired, mut outline) = (self.repaired(game), Outline::default());
        let charset = game.import.as_ref().map(|_| encoding_rs::UTF_8).or(game.storage.charset());
        let tree = repaired.as_ref().and_then(|text| outline.parse(text, charset).ok());
        let mut converted = self.parts(game, tree.unwrap_or(game.tree()), tools)?;
        if matches!(self.output, Output::Sgf(_) | Output::Json) {
            let is_guess = game.tree().charset().evidence == Evidence::Guessed;
            let is_guess = game.import.as_ref().map_or(is_guess, |import| import.is_guess);
            let has_outside_text =
                game.tree().faults().iter().any(|fault| fault.kind == FaultKind::TextOutsideGame);
            converted.losses.extend(is_guess.then_some(Loss::GuessedCharset));
            converted.losses.extend(game.lost_characters().then_some(Loss::DamagedTextReplaced));
            converted.losses.extend(has_outside_text.then_some(Loss::OutsideText));
        }
        Ok(converted)
    }

    fn repaired(&self, game: &Game<'_>) -> Option<Vec<u8>> {
        let charsets = Charsets { given: game.storage.given, transcoded: game.storage.transcoded };
        match game.import {
            _ if !self.repairs_first => None,
            None => repair::repair(game.tree(), charsets).text,
            // Repairs are edits to SGF text, which a game from another format does not have yet.
            Some(_) => {
                let (text, given) = (
                    GameTree::standard(game.tree(), game.tree().all_nodes()).to_sgf(),
                    Some(encoding_rs::UTF_8),
                );
                repair::repair(
                    Outline::default().parse(&text, given).ok()?,
                    Charsets { given, ..charsets },
                )
                .text
            }
        }
    }

    fn parts(
        &self,
        game: &Game<'_>,
        tree: Tree<'_>,
        tools: &mut Tools,
    ) -> Result<Converted, Error> {
        let mut converted = Converted::default();
        let Converted { parts, losses } = &mut converted;
        if self.lines == Lines::Together && self.last_move.is_none() && self.edits.are_none() {
            let labelled = self.labelled(&game.with_tree(tree), &mut tools.referee)?;
            parts.push(match self.output {
                Output::Sgf(_) | Output::Json => Part {
                    bytes: self.write_tree(
                        game.standard_tree(tree, tree.all_nodes()),
                        game,
                        losses,
                    ),
                    ..labelled
                },
                _ => self.write_line(tree, (game, labelled), tools, losses)?,
            });
            return Ok(converted);
        }
        let (record, mut written) = (Record::read(tree)?, 0);
        for (index, nodes) in self.nodes_of_parts(&record)?.enumerate() {
            let variation = (self.lines == Lines::Apart).then_some(index);
            let mut part = game.standard_tree(tree, nodes.iter().copied());
            reshape::write_implied_stones(&record, &mut part);
            if nodes.iter().all(|&node| record.moves_in(node).next().is_none()) {
                reshape::write_first_player(&record, &mut part);
            }
            if !self.edits.are_none() {
                self.edits.apply(&record, &mut part, losses);
            }
            let labelled = match self.has_labels() {
                true => self.labelled(&game.with_tree(part.view()), &mut tools.referee)?,
                false => Part::default(),
            };
            let labelled = Part { variation, ..labelled };
            let part = match self.output {
                Output::Sgf(_) | Output::Json => {
                    Part { bytes: self.write_tree(part, game, losses), ..labelled }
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
    fn labelled(&self, game: &Game<'_>, referee: &mut Referee) -> Result<Part, Error> {
        if !self.has_labels() {
            return Ok(Part::default());
        }
        game.with_facts(&self.preferences, referee, |facts| {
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

    fn write_tree(&self, mut tree: GameTree, game: &Game<'_>, losses: &mut Losses) -> Vec<u8> {
        let mut out = Vec::new();
        tree.declare();
        if self.replaces_damaged {
            sgf_text::replace_damaged(&mut tree, losses);
        }
        match self.output {
            Output::Sgf(layout) => sgf_text::write(tree, layout, losses, &mut out),
            _ => json_text::write(
                tree.view(),
                &game.path().to_string_lossy(),
                game.number(),
                &mut out,
            ),
        }
        out
    }

    /// The forms that hold the stones of one line.
    fn write_line(
        &self,
        tree: Tree<'_>,
        (game, mut part): (&Game<'_>, Part),
        Tools { referee, stock, encoder }: &mut Tools,
        losses: &mut Losses,
    ) -> Result<Part, Error> {
        let record = Record::read(tree)?;
        let (terms, mut out) = (self.preferences.terms(&record), Vec::new());
        match self.output {
            Output::Katago { all_turns } => {
                let variation =
                    part.variation.map(|number| format!("#{number}")).unwrap_or_default();
                let id = format!("{}#{}{variation}", game.path().display(), game.number());
                katago::write(&record, &terms, (&id, all_turns), referee, losses, &mut out);
            }
            Output::Moves(_) if record.setup_size() > MAX_NODES => {
                return Err(Error::TooLarge(format!(
                    "its setup comes to more than the limit of {MAX_NODES} rows"
                )));
            }
            Output::Moves(ref table) => {
                let frame =
                    table.frame(&mut Facts::new(&record, &terms, &game.with_tree(tree), referee));
                out = table.write((&record, &terms.rules), frame, (referee, stock), losses);
            }
            Output::Arrays(ref first) => {
                let arrays =
                    encoder.get_or_insert_with(|| first.clone()).encode(&game.with_tree(tree))?;
                losses.extend(arrays.cut_at().map(Loss::IllegalMove));
                losses.extend((tree.main_line() != tree.all_nodes()).then_some(Loss::Variations));
                part.arrays = Some(arrays);
            }
            _ => gtp::write(&record, &terms, referee, losses, &mut out)?,
        }
        Ok(Part { bytes: out, ..part })
    }
}
