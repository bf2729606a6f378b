//! Unites the copies of a game in one record, which keeps all that a person wrote in any of them.

mod header;
mod main_line;
mod notes;
pub(crate) mod plan;
pub(crate) mod spellings;
mod union;

use std::path::PathBuf;

use crate::record::Place;
use serde::Serialize;

use super::copies::Spooled;
use super::copies::alignment::Alignment;
use super::copies::kinship::Kinship;
use crate::Error;
use crate::go::Symmetry;
use crate::record::stones::Stones;
use crate::record::{Game, Record};
use crate::sgf::{GameTree, Id};
use notes::Carrier;
pub(crate) use spellings::Pairing;
use union::Union;

/// What becomes of a copy in which a few moves differ.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Near {
    /// It is reported, and left out.
    Skip,
    /// It becomes a game of its own.
    Add,
    /// Its other moves become a variation.
    #[default]
    Unite,
}

/// What became of a new game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Action {
    /// It is a game of its own.
    Added,
    /// The master has gained something from it.
    Merged,
    /// The master has all that can be taken from it.
    Known,
    /// A near copy, which is left for a person to judge.
    Skipped,
}

/// Something in a copy that the master says otherwise, or that could not be taken.
#[derive(Clone, Serialize)]
pub struct Conflict {
    /// What they disagree on.
    pub field: &'static str,
    /// The value that stands, if there is one.
    pub master: Option<String>,
    /// The value that was not taken.
    pub copy: String,
}

/// What was done with one new game.
#[derive(Clone, Default, Serialize)]
pub struct Merged {
    /// `None` only in a blank row.
    pub action: Option<Action>,
    /// The file of the game that it is a copy of.
    pub master_path: Option<String>,
    /// The number of that game.
    pub master_game: Option<u64>,
    /// The name of its [`Kinship`].
    pub kind: Option<&'static str>,
    /// What turned the copy to lie as the master does.
    pub orientation: Option<Symmetry>,
    /// Against the master.
    pub differing_moves: Option<usize>,
    /// The fields that the master has gained.
    pub filled: Vec<&'static str>,
    /// Their values.
    pub filled_with: Vec<String>,
    /// At the end of the main line.
    pub moves_added: usize,
    /// The nodes that gained a comment or a mark.
    pub notes_added: usize,
    /// With the moves in which it differs.
    pub variations_added: usize,
    /// All that was not taken.
    pub conflicts: Vec<Conflict>,
    /// Whether its colours were exchanged too.
    pub swapped: Option<bool>,
    /// The values that another outweighed, and that `XO` has gained.
    pub values_kept: usize,
    #[serde(skip)]
    pub(crate) is_masters_only_game: bool,
    /// The new game's path, its number, and whether its file has no other.
    #[serde(skip)]
    source: (PathBuf, u64, bool),
    #[serde(skip)]
    address: u64,
    #[serde(skip)]
    pub(crate) spellings: Vec<Pairing>,
}

impl Merged {
    /// Where the new game is.
    pub fn place(&self) -> Place<'_> {
        let (path, game, is_only_game) = &self.source;
        Place { game: Some(*game), is_only_game: *is_only_game, ..Place::whole_file(path) }
    }

    fn has_gains(&self) -> bool {
        self.filled.len()
            + self.values_kept
            + self.moves_added
            + self.notes_added
            + self.variations_added
            > 0
    }

    /// For a master that could not be written.
    pub(crate) fn undone(self) -> Merged {
        let (filled, filled_with, moves_added, notes_added, variations_added) = Default::default();
        Merged {
            action: Some(Action::Skipped),
            filled,
            filled_with,
            moves_added,
            notes_added,
            variations_added,
            values_kept: 0,
            ..self
        }
    }
}

/// How copies are united. [`Merger::plan`] starts a merge.
#[derive(Default)]
pub struct Merger {
    /// What becomes of a near copy.
    pub near: Near,
    /// The properties that may be filled; none means all.
    pub fills: Vec<String>,
}

/// A copy, lying as its keeper does.
struct Laid<'r> {
    tree: GameTree,
    report: &'r mut Merged,
}

/// A game that no master has, with its copies in it.
pub(crate) struct United {
    pub text: Vec<u8>,
    /// For each copy. One that is `Added` is still to be written, as it is.
    pub reports: Vec<Merged>,
}

fn parsed(game: &Spooled) -> Result<Game<'_>, Error> {
    crate::games(&game.text).next().unwrap_or(Err(Error::Internal))
}

fn laid(copy: &Game<'_>, alignment: &Alignment) -> Result<GameTree, Error> {
    let mut tree = copy.to_tree();
    if alignment.symmetry != Symmetry::default() {
        tree.turn(alignment.symmetry)?;
    }
    if alignment.swapped {
        tree.swap_colors()?;
        // That spells out the terms which were only assumed, and they are no evidence.
        let record = copy.record()?;
        let assumed =
            [("RU", record.info(Id::RU).is_none()), ("KM", record.komi().recorded.is_none())];
        for node in tree.main_line().collect::<Vec<_>>() {
            assumed.iter().filter(|term| term.1).for_each(|term| _ = tree.remove(node, term.0));
        }
    }
    Ok(tree)
}

impl Merger {
    /// The master's tree if it has gained anything, and what was done with each copy. One that is
    /// `Added` cannot or may not be united, and is still to be written.
    pub(crate) fn unite(
        &self,
        master: &Game<'_>,
        copies: &[Spooled],
    ) -> Result<(Option<GameTree>, Vec<Merged>), Error> {
        self.take_in(master, copies, true)
    }

    /// For the best copy of a game and the others. Its values stand only if they are best attested.
    pub(crate) fn unite_new(&self, best: &Spooled, copies: &[Spooled]) -> Result<United, Error> {
        if copies.is_empty() {
            return Ok(United { text: best.text.clone(), reports: Vec::new() });
        }
        let keeper = parsed(best)?.at(best.place());
        let (tree, reports) = self.take_in(&keeper, copies, false)?;
        Ok(United { text: tree.map_or_else(|| best.text.clone(), |tree| tree.to_sgf()), reports })
    }

    fn take_in(
        &self,
        keeper: &Game<'_>,
        spooled: &[Spooled],
        is_master: bool,
    ) -> Result<(Option<GameTree>, Vec<Merged>), Error> {
        // A damaged game cannot gain nodes and keep its bytes, so the damage is kept in `XO`.
        let mut tree =
            if keeper.is_damaged() { keeper.to_standard_tree() } else { keeper.to_tree() };
        let (stones, carrier) = (Stones::to_compare(&keeper.record()?), Carrier::to(keeper.tree()));
        let (mut reports, mut copies) = (vec![Merged::default(); spooled.len()], Vec::new());
        for (copy, report) in spooled.iter().zip(&mut reports) {
            let alignment = Alignment::of(&copy.stones, &stones).filter(|found| found.same_start);
            let (game, Some(alignment)) = (parsed(copy)?, alignment) else {
                report.action = Some(Action::Added);
                continue;
            };
            let kinship = Kinship::by_stones(&alignment, &copy.stones, &stones);
            *report = Merged {
                master_path: Some(keeper.path().to_string_lossy().into()),
                master_game: Some(keeper.number()),
                is_masters_only_game: keeper.place().is_only_game,
                kind: Some(kinship.name()),
                orientation: Some(alignment.symmetry),
                swapped: Some(alignment.swapped),
                differing_moves: Some(alignment.differences()),
                ..Merged::default()
            };
            match (kinship, self.near) {
                (Kinship::Near, Near::Skip) => report.action = Some(Action::Skipped),
                (Kinship::Near, Near::Add) => report.action = Some(Action::Added),
                _ if !carrier.takes_notes_of(game.tree()) => {
                    let copy = "a charset is not known, so the two stay apart".to_owned();
                    report.conflicts.push(Conflict { field: "notes", master: None, copy });
                    report.action = Some(Action::Added);
                }
                _ => copies.push(Laid { tree: laid(&game, &alignment)?, report }),
            }
        }
        // Reviews stay out of the union, where an engine's line would pass for a person's.
        let own = tree.take_review();
        let others = Vec::from_iter(copies.iter_mut().map(|copy| copy.tree.take_review()));
        self.absorb(&mut tree, &mut copies, &carrier, is_master)?;
        let mut has_review = own.is_some_and(|review| tree.add_review(&review).is_ok());
        for (copy, review) in copies.iter_mut().zip(others) {
            let is_taken = !has_review && review.is_some_and(|it| tree.add_review(&it).is_ok());
            copy.report.notes_added += usize::from(is_taken);
            has_review |= is_taken;
        }
        for Laid { report, .. } in copies {
            report.action = Some(if report.has_gains() { Action::Merged } else { Action::Known });
        }
        Ok((reports.iter().any(Merged::has_gains).then_some(tree), reports))
    }

    fn absorb(
        &self,
        tree: &mut GameTree,
        copies: &mut [Laid<'_>],
        carrier: &Carrier<'_>,
        is_master: bool,
    ) -> Result<(), Error> {
        let (before, trees): (_, Vec<_>) =
            (tree.clone(), copies.iter().map(|copy| &copy.tree).collect());
        let keeper = Record::read(before.view())?;
        let records =
            trees.iter().map(|tree| Record::read(tree.view())).collect::<Result<Vec<_>, _>>()?;
        let witnesses = header::Witnesses::hear(&keeper, &records, is_master);
        let (whole, objections) = main_line::choose(&keeper, &records, &witnesses);
        let verdicts = witnesses.settle(tree, whole, &self.fills, carrier)?;
        for ((copy, mut verdict), objection) in copies.iter_mut().zip(verdicts).zip(objections) {
            verdict.conflicts.extend(objection.map(|copy| Conflict {
                field: "moves",
                master: None,
                copy,
            }));
            let report = &mut *copy.report;
            (report.filled, report.filled_with) = verdict.filled.into_iter().unzip();
            (report.conflicts, report.values_kept) = (verdict.conflicts, verdict.values_kept);
            report.spellings = verdict.spellings;
        }
        if let Some(whole) = whole {
            Union::with(tree, carrier)?.take_main_line(&mut copies[whole])?;
        }
        let mut union = Union::with(tree, carrier)?;
        copies.iter_mut().try_for_each(|copy| union.take(copy))?;
        union.finish();
        Ok(())
    }
}
