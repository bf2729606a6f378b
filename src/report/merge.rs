//! What `merge` did with each game, and in all.

use std::collections::BTreeMap;

use super::text::{grouped, plural, printable};
use crate::collection::merge::{Action, Conflict, Merged};
use crate::go::Symmetry;
use crate::record::Place;

const WORDS: [(Action, &str); 4] = [
    (Action::Added, "added"),
    (Action::Merged, "merged"),
    (Action::Known, "known"),
    (Action::Skipped, "skipped"),
];

/// What was done with a new game, in a line.
pub fn merged(report: &Merged) -> String {
    let place = report.place();
    let word = WORDS.iter().find(|word| Some(word.0) == report.action).map_or("", |word| word.1);
    let mut line = format!("{word:<7}  {}", place);
    let Some(path) = &report.master_path else { return line };
    let master = Place {
        game: report.master_game,
        is_only_game: report.is_masters_only_game,
        ..Place::whole_file(path.as_ref())
    };
    let counts = [
        (report.differing_moves.unwrap_or(0), "move", "unlike"),
        (report.moves_added, "move", "added"),
        (report.notes_added, "note", "added"),
        (report.variations_added, "variation", "added"),
    ];
    let turned = report.orientation.filter(|&symmetry| symmetry != Symmetry::default());
    let mut remarks = Vec::from_iter(turned.map(|symmetry| symmetry.name().to_owned()));
    remarks.extend((report.swapped == Some(true)).then(|| "colours swapped".to_owned()));
    let filled = report.filled.iter().zip(&report.filled_with);
    let filled: Vec<_> = filled.map(|(field, value)| format!("{field} {value:.40}")).collect();
    remarks.extend((!filled.is_empty()).then(|| format!("filled {}", filled.join(", "))));
    remarks.extend(
        counts
            .iter()
            .filter(|count| count.0 > 0)
            .map(|&(count, noun, how)| format!("{} {how}", plural(count as u64, noun))),
    );
    remarks.extend(report.conflicts.iter().map(|Conflict { field, master, copy }| match master {
        Some(master) => format!("kept {field} {master:.40}, not {copy:.40}"),
        None if matches!(*field, "moves" | "notes") => format!("{field}: {copy}"),
        None => format!("did not take {field} {copy:.40}"),
    }));
    let likeness = if report.differing_moves > Some(0) { "a near copy" } else { "a copy" };
    line += &format!(", {likeness} of {}", master);
    if !remarks.is_empty() {
        line += &format!(": {}", printable(&remarks.join("; ")));
    }
    line
}

crate::totals! {
    /// What was done with all the new games.
    pub struct MergeTotals {
        actions: BTreeMap<Action, u64>,
        with_conflicts: u64,
    }
}

impl MergeTotals {
    /// Counts one new game.
    pub fn add(&mut self, report: &Merged) {
        report.action.into_iter().for_each(|action| *self.actions.entry(action).or_default() += 1);
        self.with_conflicts += u64::from(!report.conflicts.is_empty());
    }

    /// The counts, in a phrase or two.
    pub fn remarks(&self) -> Vec<String> {
        let count = |action| self.actions.get(&action).copied().unwrap_or(0);
        let counts = WORDS.map(|(action, word)| format!("{} {word}", grouped(count(action))));
        let mut remarks = vec![format!(
            "of {}, {}",
            plural(self.actions.values().sum(), "new game"),
            counts.join(", ")
        )];
        remarks.extend(
            (self.with_conflicts > 0).then(|| grouped(self.with_conflicts) + " with conflicts"),
        );
        remarks
    }
}
