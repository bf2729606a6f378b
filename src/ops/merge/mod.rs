//! Takes copies into the games of a master, which loses nothing and keeps its own values.

mod header;
mod notes;
mod plan;
mod spellings;
mod union;

use serde::Serialize;

use super::copies::{Describer, Spooled};
use crate::Error;
use crate::board::Symmetry;
use crate::game::Game;
use crate::query::alignment::{Alignment, Kind};
use crate::sgf::GameTree;
pub(crate) use plan::Plan;
pub(crate) use spellings::Spellings;

/// Shorter games are told apart by their headers.
const LEAST_MOVES: usize = 20;

/// What becomes of a copy in which a few moves differ.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Near {
    Skip,
    Add,
    /// Its other moves become a variation.
    Unite,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Action {
    Added,
    Merged,
    /// The master has all that can be taken from it.
    Known,
    /// A near copy, which is left for a person to judge.
    Skipped,
}

/// Something in a copy that the master says otherwise, or that could not be taken.
#[derive(Clone, Serialize)]
pub(crate) struct Conflict {
    pub field: &'static str,
    pub master: Option<String>,
    pub copy: String,
}

/// What was done with one new game.
#[derive(Clone, Default, Serialize)]
pub(crate) struct Merged {
    pub action: Option<Action>,
    pub master_path: Option<String>,
    pub master_game: Option<u64>,
    pub kind: Option<&'static str>,
    /// What turned the copy to lie as the master does.
    pub orientation: Option<Symmetry>,
    pub differing_moves: Option<usize>,
    pub filled: Vec<&'static str>,
    pub filled_with: Vec<String>,
    pub moves_added: usize,
    /// The nodes that gained a comment or a mark.
    pub notes_added: usize,
    pub variations_added: usize,
    pub conflicts: Vec<Conflict>,
    #[serde(skip)]
    pub is_masters_only_game: bool,
    /// The master's name of each player, and the copy's.
    #[serde(skip)]
    pub spellings: Vec<[String; 2]>,
}

impl Merged {
    fn has_gains(&self) -> bool {
        self.filled.len() + self.moves_added + self.notes_added + self.variations_added > 0
    }

    /// For a master that could not be written.
    pub fn undone(self) -> Merged {
        let (filled, filled_with, moves_added, notes_added, variations_added) = Default::default();
        Merged {
            action: Some(Action::Skipped),
            filled,
            filled_with,
            moves_added,
            notes_added,
            variations_added,
            ..self
        }
    }

    /// With what a later round has found.
    fn add(&mut self, mut later: Merged) {
        later.filled.splice(0..0, self.filled.drain(..));
        later.filled_with.splice(0..0, self.filled_with.drain(..));
        later.moves_added += self.moves_added;
        later.notes_added += self.notes_added;
        later.variations_added += self.variations_added;
        let is_merged = later.has_gains();
        let action = later.action.map(|action| if is_merged { Action::Merged } else { action });
        let kind = self.kind.filter(|_| is_merged).or(later.kind);
        *self = Merged { action, kind, ..later };
    }
}

/// Each worker has one.
pub(crate) struct Merger {
    describer: Describer,
    near: Near,
    /// The properties that may be filled; none means all.
    fills: Vec<String>,
}

pub(crate) fn describer(keeps_text: bool) -> Describer {
    let mut describer = Describer::new(LEAST_MOVES, keeps_text);
    describer.is_for_merging = true;
    describer
}

fn parsed(game: &Spooled) -> Result<Game<'_>, Error> {
    crate::games(&game.text).next().unwrap_or(Err(Error::Internal))
}

impl Merger {
    pub fn new(near: Near, fills: Vec<String>) -> Merger {
        Merger { describer: describer(false), near, fills }
    }

    /// The master's tree if it has gained anything, and what was done with each copy. One that is
    /// `Added` has proved to be another game, and is still to be written.
    pub fn unite(
        &mut self,
        master: &Game<'_>,
        copies: &[Spooled],
    ) -> Result<(Option<GameTree>, Vec<Merged>), Error> {
        // A damaged game cannot gain nodes and keep its bytes, so the damage is kept in `XO`.
        let mut tree =
            if master.is_damaged() { master.to_standard_tree() } else { master.to_tree() };
        let mut reports = vec![Merged::default(); copies.len()];
        // What one copy fills may let another give more, and a second run must find nothing to do.
        let mut has_gained = true;
        for _ in 0..copies.len() {
            if !std::mem::take(&mut has_gained) {
                break;
            }
            for (copy, report) in copies.iter().zip(&mut reports) {
                let round = self.take(master, &mut tree, &parsed(copy)?)?;
                has_gained |= round.has_gains();
                report.add(round);
            }
        }
        Ok((reports.iter().any(Merged::has_gains).then_some(tree), reports))
    }

    /// For a new game, with its copies among the new ones.
    pub fn unite_new(
        &mut self,
        best: &Spooled,
        copies: &[Spooled],
    ) -> Result<(Vec<u8>, Vec<Merged>), Error> {
        if copies.is_empty() {
            return Ok((best.text.clone(), Vec::new()));
        }
        let (tree, mut reports) = self.unite(&parsed(best)?, copies)?;
        for report in reports.iter_mut().filter(|report| report.kind.is_some()) {
            (report.master_path, report.master_game) = (Some(best.path.clone()), Some(best.game));
            (report.is_masters_only_game, report.spellings) = (best.is_only_game, Vec::new());
        }
        Ok((tree.map_or_else(|| best.text.clone(), |tree| tree.to_sgf()), reports))
    }

    fn take(
        &mut self,
        master: &Game<'_>,
        tree: &mut GameTree,
        copy: &Game<'_>,
    ) -> Result<Merged, Error> {
        let (key, stones, _) = self.describer.profile(&tree.as_game())?;
        let (its_key, its_stones, _) = self.describer.profile(copy)?;
        let alignment = Alignment::of(&its_stones, &stones)
            .filter(|found| found.same_start && !key.is_other_game(&its_key));
        let Some(alignment) = alignment else {
            return Ok(Merged { action: Some(Action::Added), ..Merged::default() });
        };
        let kind = Kind::of(&alignment, &its_stones, &stones);
        let mut report = Merged {
            action: Some(Action::Known),
            master_path: Some(master.path().to_string_lossy().into()),
            master_game: Some(master.number()),
            is_masters_only_game: master.place().is_only_game,
            kind: Some(kind.name()),
            orientation: Some(alignment.symmetry),
            differing_moves: Some(alignment.differences()),
            ..Merged::default()
        };
        match (kind, self.near) {
            (Kind::Near, Near::Skip) => report.action = Some(Action::Skipped),
            (Kind::Near, Near::Add) => report.action = Some(Action::Added),
            _ => {
                let mut turned = copy.to_tree();
                turned.turn(alignment.symmetry)?;
                header::fill(tree, (&copy.record()?, &self.fills), &mut report)?;
                union::unite(tree, &turned, alignment.common, &mut report)?;
            }
        }
        Ok(report)
    }
}
