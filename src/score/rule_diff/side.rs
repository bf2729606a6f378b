//! The ways to count a game that are compared.

use std::str::FromStr;

use crate::go::{RuleChange, Rules, RulesError};
use crate::record::{Preferences, Record, Terms};

const RECORDED: &str = "recorded";

/// One side of a [`RuleComparison`](crate::RuleComparison): a rule set, or the game as it was recorded.
///
/// It is parsed from a name with any changes, as in `chinese+komi=7` or `recorded+suicide=allowed`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Side {
    pub(crate) name: String,
    kind: Kind,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Kind {
    Fixed(Rules),
    /// Each game's own rules, with these changes.
    Own(Vec<RuleChange>),
}

impl Side {
    /// Each game with its own rules, komi and result. As the first side, it steers the count of all.
    pub fn recorded() -> Side {
        Side { name: RECORDED.to_owned(), kind: Kind::Own(Vec::new()) }
    }

    /// As reports call it.
    pub fn name(&self) -> &str {
        &self.name
    }

    pub(crate) fn is_recorded(&self) -> bool {
        matches!(&self.kind, Kind::Own(changes) if changes.is_empty())
    }

    /// Whether the name is one of those that go by each game's own rules.
    pub fn is_own(name: &str) -> bool {
        name.split('+').next().is_some_and(|base| base.trim().eq_ignore_ascii_case(RECORDED))
    }

    /// The same side under another name.
    #[must_use]
    pub fn named(self, name: &str) -> Side {
        Side { name: name.to_owned(), ..self }
    }

    /// Its rule set under its name, unless it goes by each game's own.
    pub fn definition(&self) -> Option<Rules> {
        Some(Rules { name: self.name.clone().into(), ..self.rules()?.clone() })
    }

    pub(crate) fn rules(&self) -> Option<&Rules> {
        if let Kind::Fixed(rules) = &self.kind { Some(rules) } else { None }
    }

    /// What is asked for on this side, beside what is on all.
    pub(crate) fn preferences(&self, shared: &Preferences) -> Preferences {
        match &self.kind {
            _ if self.is_recorded() => shared.as_played(),
            Kind::Fixed(rules) => {
                Preferences { rules: Some(rules.clone()), komi: shared.komi, ..shared.as_played() }
            }
            Kind::Own(changes) => Preferences {
                overrides: [&changes[..], &shared.overrides].concat(),
                komi: shared.komi,
                ..shared.as_played()
            },
        }
    }

    pub(super) fn terms(&self, shared: &Preferences, record: &Record<'_>) -> Terms<'static> {
        self.preferences(shared).terms(record).into_owned()
    }
}

impl From<Rules> for Side {
    fn from(rules: Rules) -> Side {
        // The name has only what differs from the preset, and its usual komi may be imposed too.
        let unnamed = rules.imposed_komi(0).filter(|_| !rules.name().contains("+komi="));
        let name = rules.name().to_owned()
            + &unnamed.map(|komi| format!("+komi={komi}")).unwrap_or_default();
        Side { name, kind: Kind::Fixed(rules) }
    }
}

impl FromStr for Side {
    type Err = RulesError;

    fn from_str(name: &str) -> Result<Side, RulesError> {
        if !Side::is_own(name) {
            return Rules::from_line(name).map(Side::from);
        }
        let changes = name.split('+').skip(1).map(|change| change.trim().parse());
        let changes: Vec<RuleChange> = changes.collect::<Result<_, _>>()?;
        let name = [RECORDED]
            .into_iter()
            .chain(changes.iter().map(|change| &*change.0))
            .collect::<Vec<_>>()
            .join("+");
        Ok(Side { name, kind: Kind::Own(changes) })
    }
}
