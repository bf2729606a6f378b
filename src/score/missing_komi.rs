//! The komi of a game whose result shows that it had one, although none is recorded.

use super::count::Count;
use super::judgment::{Judgment, MissingKomi};
use crate::go::Points;
use crate::record::{Basis, Terms};

/// The largest komi that is taken to have gone unrecorded.
pub(super) const MOST_KOMI: Points = Points::whole(10);

impl Judgment {
    /// `None` if the board is no guide to the komi.
    pub(super) fn implied_komi(&self, recorded: Points, played: &Terms<'_>) -> Option<Points> {
        let lead = Count::of(self.ending(&played.rules), &played.rules, Points::ZERO).margin;
        Some(lead - recorded)
            .filter(|komi| self.is_last_position && !self.is_open() && komi.abs() <= MOST_KOMI)
    }

    pub(super) fn stand_in_komi(&self, recorded: Points, played: &Terms<'_>) -> MissingKomi {
        let usual = MissingKomi::Usual(played.rules.usual_komi(self.stood.handicap));
        self.implied_komi(recorded, played).map_or(usual, MissingKomi::Implied)
    }

    /// What stands in for the komi of these terms, unless the user has given one.
    pub fn missing_komi_in(&self, terms: &Terms<'_>) -> Option<MissingKomi> {
        self.missing_komi.filter(|_| terms.komi_basis == Basis::Assumed)
    }

    /// Whether the komi is too unsure for a count on these terms to name a winner.
    pub fn leaves_winner_to_record(&self, terms: &Terms<'_>) -> bool {
        self.is_last_position && matches!(self.missing_komi_in(terms), Some(MissingKomi::Usual(_)))
    }

    pub fn complete<'p>(&self, terms: Terms<'p>) -> Terms<'p> {
        match self.missing_komi_in(&terms) {
            Some(MissingKomi::Implied(komi) | MissingKomi::Usual(komi)) => Terms { komi, ..terms },
            None => terms,
        }
    }
}
