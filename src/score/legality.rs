//! Where rule sets part ways over the legality of a game's main line.

use std::ops::ControlFlow;

use crate::go::{Color, Referee, Rules, Ruling, Violation};
use crate::record::walk::{self, Step};
use crate::record::{Action, Record};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Offence {
    pub number: u32,
    pub color: Color,
    pub action: Action,
    pub violation: Violation,
}

#[derive(Clone, Debug)]
pub(crate) struct Legality {
    /// Every illegal move, in order, for each rule set.
    offences: Vec<Vec<Offence>>,
}

impl Legality {
    pub fn of<'r>(
        record: &Record<'_>,
        sets: impl Iterator<Item = &'r Rules>,
        referee: &mut Referee,
    ) -> Legality {
        let mut offences_under = |rules| {
            let mut offences = Vec::new();
            let mut note = |step: &Step, referee: &Referee| {
                if let Ruling::Illegal(violation) = step.ruling {
                    offences.push(Offence {
                        number: referee.moves(),
                        color: step.color,
                        action: step.action,
                        violation,
                    });
                }
                ControlFlow::Continue(())
            };
            let _ = walk::play(record, rules, referee, record.tree.main_line(), &mut note);
            offences
        };
        let (mut offences, mut last) = (Vec::<Vec<Offence>>::new(), None::<&Rules>);
        for rules in sets {
            let is_alike = last.replace(rules).is_some_and(|last| last.differs_only_in_komi(rules));
            let known = offences.last().filter(|_| is_alike).cloned();
            offences.push(known.unwrap_or_else(|| offences_under(rules)));
        }
        Legality { offences }
    }

    pub fn first_illegal(&self, set: usize) -> Option<&Offence> {
        self.offences[set].first()
    }

    /// What a rule set has against a move, if anything.
    pub fn offence(&self, set: usize, number: u32) -> Option<&Offence> {
        let offences = &self.offences[set];
        offences
            .binary_search_by_key(&number, |offence| offence.number)
            .ok()
            .map(|at| &offences[at])
    }

    /// The first move that is legal under one rule set and not under another.
    pub fn first_disputed(&self) -> Option<&Offence> {
        let is_disputed = |offence: &&Offence| {
            (0..self.offences.len()).any(|set| self.offence(set, offence.number).is_none())
        };
        self.offences
            .iter()
            .filter_map(|offences| offences.iter().find(is_disputed))
            .min_by_key(|offence| offence.number)
    }
}
