//! The rules and komi that a game is judged by, and where each came from.

use std::borrow::Cow;

use serde::Serialize;

use super::Record;
use crate::go::{CHINESE, ING, JAPANESE, Points, RuleChange, Rules};

/// Where the rules or the komi of a game came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Basis {
    /// The record states them.
    Recorded,
    /// The caller chose them.
    Given,
    /// Neither does, so they are a default or a guess.
    Assumed,
}

impl Basis {
    pub(crate) fn word(self) -> &'static str {
        match self {
            Basis::Recorded => "recorded",
            Basis::Given => "given",
            Basis::Assumed => "assumed",
        }
    }
}

/// A komi that is asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KomiChoice {
    /// So many points.
    Points(Points),
    /// The usual komi of the rule set.
    Rules,
}

impl KomiChoice {
    pub(crate) fn under(self, rules: &Rules, handicap: u32) -> Points {
        match self {
            KomiChoice::Points(points) => points,
            KomiChoice::Rules => rules.usual_komi(handicap),
        }
    }
}

/// What the user asks for, over or in default of what records say.
#[derive(Clone, Debug, Default)]
pub struct Preferences {
    /// These judge every game, whatever it says.
    pub rules: Option<Rules>,
    /// For records that name none. Without them, the komi suggests some.
    pub default_rules: Option<Rules>,
    /// Fields to change in whichever rule set applies.
    pub overrides: Vec<RuleChange>,
    /// This counts in every game, whatever it says.
    pub komi: Option<KomiChoice>,
    /// For records that state none.
    pub default_komi: Option<KomiChoice>,
}

#[derive(Clone, Debug)]
pub(crate) struct Terms<'p> {
    pub rules: Cow<'p, Rules>,
    pub rules_basis: Basis,
    pub komi: Points,
    pub komi_basis: Basis,
}

impl Terms<'_> {
    /// Whether a count on these terms can be held against a result that was counted on those.
    pub fn match_up_with(&self, played: &Terms<'_>) -> bool {
        self.komi == played.komi && self.rules.without_imposed_komi() == *played.rules
    }

    pub fn into_owned(self) -> Terms<'static> {
        let Terms { rules, rules_basis, komi, komi_basis } = self;
        Terms { rules: Cow::Owned(rules.into_owned()), rules_basis, komi, komi_basis }
    }
}

impl Preferences {
    /// Assumes these rules where a record names none. A komi of theirs gives way to a record's too.
    #[must_use]
    pub fn assuming(self, rules: Rules) -> Preferences {
        let default_komi = self.default_komi.or(rules.imposed_komi(0).map(KomiChoice::Points));
        Preferences {
            default_rules: Some(Rules { imposes_komi: [false; 2], ..rules }),
            default_komi,
            ..self
        }
    }

    /// The defaults alone, which give the terms that the players used.
    pub fn as_played(&self) -> Preferences {
        Preferences {
            default_rules: self.default_rules.clone(),
            default_komi: self.default_komi,
            ..Preferences::default()
        }
    }

    /// Whether anything overrules what a record says.
    pub fn has_given_terms(&self) -> bool {
        self.rules.is_some() || self.komi.is_some() || !self.overrides.is_empty()
    }

    pub(crate) fn played_under(&self, record: &Record<'_>) -> Terms<'static> {
        self.as_played().terms(record).into_owned()
    }

    pub(crate) fn terms(&self, record: &Record<'_>) -> Terms<'_> {
        let written = record.komi();
        let (mut rules, rules_basis) = match (&self.rules, &self.default_rules) {
            (Some(given), _) => (Cow::Borrowed(given), Basis::Given),
            (None, default) => match record.recorded_rules() {
                Some(recorded) => (recorded, Basis::Recorded),
                None => {
                    let by_komi = match written.recorded.map(Points::hundredths) {
                        Some(800) => &ING,
                        Some(750) => &CHINESE,
                        _ if written.in_stones => &CHINESE,
                        _ => &JAPANESE,
                    };
                    (Cow::Borrowed(default.as_ref().unwrap_or(by_komi)), Basis::Assumed)
                }
            },
        };
        self.overrides.iter().for_each(|change| rules.to_mut().apply(change));
        let resolve = |choice: KomiChoice| choice.under(&rules, record.handicap_or_one());
        let imposed = rules
            .imposed_komi(record.handicap_or_one())
            .filter(|_| self.komi != Some(KomiChoice::Rules));
        let (komi, komi_basis) = match (imposed.or(self.komi.map(resolve)), written.recorded) {
            (Some(given), _) => (given, Basis::Given),
            (None, Some(recorded)) => (recorded, Basis::Recorded),
            (None, None) => (
                self.default_komi.map(resolve).or(written.implied).unwrap_or_default(),
                Basis::Assumed,
            ),
        };
        Terms { rules, rules_basis, komi, komi_basis }
    }
}
