//! What changes between rule sets over a whole collection.

use std::collections::BTreeMap;

use serde::Serialize;

use super::RuleComparison;
use crate::record::Winner;
use crate::rules::{Points, Rules};

#[derive(Default)]
pub(crate) struct Summary {
    pub games: u64,
    pub counted: u64,
    pub legality_differs: u64,
    pub winner_differs: u64,
    pub margin_differs: u64,
    /// By rule set, the winner under the first rule set, and the winner under this one.
    flips: BTreeMap<(usize, Winner, Winner), u64>,
    shifts: BTreeMap<(usize, Points), u64>,
}

/// One rule set against the first.
#[derive(Serialize)]
pub(crate) struct Changes<'a> {
    pub rules: &'a str,
    pub against: &'a str,
    pub counted: u64,
    pub winner_changes: u64,
    to_black: u64,
    to_white: u64,
    to_draw: u64,
    pub shifts: Vec<Shift>,
    /// From whom to whom, and in how many games.
    #[serde(skip)]
    pub flips: Vec<(Winner, Winner, u64)>,
}

#[derive(Serialize)]
pub(crate) struct Shift {
    pub shift: Points,
    pub games: u64,
}

impl Summary {
    pub fn add(&mut self, comparison: &RuleComparison) {
        self.games += 1;
        self.counted += u64::from(comparison.judgment.is_some());
        self.legality_differs += u64::from(comparison.disputed.is_some());
        self.winner_differs += u64::from(comparison.winner_differs());
        self.margin_differs += u64::from(comparison.margin_differs());
        let winner = |set: usize| comparison.results[set].result.and_then(Winner::by);
        for (set, result) in comparison.results.iter().enumerate().skip(1) {
            result
                .shift
                .into_iter()
                .for_each(|shift| *self.shifts.entry((set, shift)).or_default() += 1);
            if let Some((from, to)) = winner(0).zip(winner(set)).filter(|(from, to)| from != to) {
                *self.flips.entry((set, from, to)).or_default() += 1;
            }
        }
    }

    pub fn absorb(&mut self, page: Summary) {
        self.games += page.games;
        self.counted += page.counted;
        self.legality_differs += page.legality_differs;
        self.winner_differs += page.winner_differs;
        self.margin_differs += page.margin_differs;
        page.flips
            .into_iter()
            .for_each(|(key, games)| *self.flips.entry(key).or_default() += games);
        page.shifts
            .into_iter()
            .for_each(|(key, games)| *self.shifts.entry(key).or_default() += games);
    }

    pub fn changes<'a>(&'a self, sets: &'a [Rules]) -> impl Iterator<Item = Changes<'a>> {
        sets.iter().enumerate().skip(1).map(|(set, rules)| {
            let flips = self.flips.iter().filter(|(key, _)| key.0 == set);
            let flips: Vec<_> = flips.map(|(&(_, from, to), &games)| (from, to, games)).collect();
            let to = |winner| flips.iter().filter(|flip| flip.1 == winner).map(|flip| flip.2).sum();
            let shifts = self.shifts.iter().filter(|(key, _)| key.0 == set);
            Changes {
                rules: rules.name(),
                against: sets[0].name(),
                counted: self.counted,
                winner_changes: flips.iter().map(|flip| flip.2).sum(),
                to_black: to(Winner::Black),
                to_white: to(Winner::White),
                to_draw: to(Winner::Draw),
                shifts: shifts.map(|(&(_, shift), &games)| Shift { shift, games }).collect(),
                flips,
            }
        })
    }
}
