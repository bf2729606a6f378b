//! What `merge` did with each game, and in all.

use std::collections::BTreeMap;

use crate::board::Symmetry;
use crate::cli::text::{game_name, grouped, plural, printable};
use crate::game::Place;
use crate::ops::merge::{Action, Conflict, Merged};

const WORDS: [(Action, &str); 4] = [
    (Action::Added, "added"),
    (Action::Merged, "merged"),
    (Action::Known, "known"),
    (Action::Skipped, "skipped"),
];

pub fn line(place: Place<'_>, report: &Merged) -> String {
    let word = WORDS.iter().find(|word| Some(word.0) == report.action).map_or("", |word| word.1);
    let mut line = format!("{word:<7}  {}", game_name(place));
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
        None => format!("left out {field}: {copy:.60}"),
    }));
    let likeness = if report.differing_moves > Some(0) { "a near copy" } else { "a copy" };
    line += &format!(", {likeness} of {}", game_name(master));
    if !remarks.is_empty() {
        line += &format!(": {}", printable(&remarks.join("; ")));
    }
    line
}

#[derive(Default)]
pub struct Tally {
    actions: BTreeMap<Action, u64>,
    with_conflicts: u64,
}

impl Tally {
    pub fn add(&mut self, report: &Merged) {
        report.action.into_iter().for_each(|action| *self.actions.entry(action).or_default() += 1);
        self.with_conflicts += u64::from(!report.conflicts.is_empty());
    }

    pub fn absorb(&mut self, more: Tally) {
        more.actions
            .into_iter()
            .for_each(|(action, games)| *self.actions.entry(action).or_default() += games);
        self.with_conflicts += more.with_conflicts;
    }

    pub fn remarks(&self) -> Vec<String> {
        let count = |action| self.actions.get(&action).copied().unwrap_or(0);
        let counts = WORDS.map(|(action, word)| format!("{} {word}", grouped(count(action))));
        let mut remarks = vec![format!(
            "of {}, {}",
            plural(self.actions.values().sum(), "new game"),
            counts.join(", ")
        )];
        remarks
            .extend((count(Action::Skipped) > 0).then(|| "--near takes in near copies".to_owned()));
        remarks.extend(
            (self.with_conflicts > 0).then(|| grouped(self.with_conflicts) + " with conflicts"),
        );
        remarks
    }
}
