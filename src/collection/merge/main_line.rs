//! Chooses the copy, if any, whose main line is the whole game where the keeper's stops early.

use std::ops::ControlFlow;

use super::header::Witnesses;
use crate::collection::copies::kinship::LONGEST_OPENING;
use crate::go::{Referee, Ruling};
use crate::record::stones::Stones;
use crate::record::walk::{self, Step};
use crate::record::{Action, Preferences, Record};
use crate::sgf::Id;

/// The first move after `shared` that could not have been played.
fn first_fault(keeper: &Record<'_>, copy: &Record<'_>, shared: u32) -> Option<u32> {
    let (defaults, mut fault) = (Preferences::default(), None);
    let mut watch = |step: &Step, referee: &Referee| {
        let is_wrong = matches!(step.ruling, Ruling::Illegal(_))
            || step.out_of_turn
            || step.action == Action::Unreadable;
        fault = fault.or((is_wrong && referee.moves() > shared).then(|| referee.moves()));
        ControlFlow::Continue(())
    };
    let rules = defaults.terms(keeper).rules;
    let _ = walk::play(copy, &rules, &mut Referee::default(), copy.tree.main_line(), &mut watch);
    fault
}

fn has_ended(record: &Record<'_>) -> bool {
    let last = record.tree.main_line().end - 1;
    [Id::TB, Id::TW].iter().any(|&id| record.tree.property(last, id).is_some())
        || record.main_line_moves().last().is_some_and(|played| played.1 == Action::Pass)
}

/// The copy that goes on furthest, and for each other that goes on, why its moves are a variation.
pub(super) fn choose(
    keeper: &Record<'_>,
    copies: &[Record<'_>],
    witnesses: &Witnesses<'_>,
) -> (Option<usize>, Vec<Option<String>>) {
    let (ours, is_over) = (Stones::to_compare(keeper), has_ended(keeper));
    let (mut whole, mut longest, mut objections) = (None, ours.moves.len(), Vec::new());
    for (index, copy) in copies.iter().enumerate() {
        let (theirs, numbers) = Stones::numbered(copy);
        let (common, length) = (ours.common(&theirs), theirs.moves.len());
        // Where the moves differ, only a snapshot gives way.
        let goes_on = length > ours.moves.len()
            && (common == ours.moves.len()
                || (length >= LONGEST_OPENING && 3 * length > 4 * ours.moves.len())
                || (length >= LONGEST_OPENING
                    && keeper.winner().is_none()
                    && copy.winner().is_some()));
        let objection = goes_on.then(|| {
            if is_over {
                Some("the game had ended".to_owned())
            } else if !witnesses.may_outlast_result(index) {
                Some("they come after the result".to_owned())
            } else {
                let shared = common.checked_sub(1).map_or(0, |last| numbers[last]);
                first_fault(keeper, copy, shared)
                    .map(|number| format!("its move {number} is not legal"))
            }
        });
        if objection == Some(None) && length > longest {
            (whole, longest) = (Some(index), length);
        }
        let more = length.saturating_sub(ours.moves.len());
        objections.push(
            objection.flatten().map(|why| format!("{more} more as a variation, since {why}")),
        );
    }
    (whole, objections)
}
