//! What came of letting a recorded result steer a count.

use serde::Serialize;

use crate::go::Rules;

/// Why a recorded result is not taken on trust.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum SetApart {
    /// The record gives no margin.
    NoMargin,
    /// The record stops long before the count.
    Unfinished,
    /// No count gives this fraction of a point with this komi.
    Fraction,
    /// The margin is more than three points from any count that was found.
    Far,
}

impl SetApart {
    /// Its name in reports.
    pub fn key(self) -> &'static str {
        match self {
            SetApart::NoMargin => "no-margin",
            SetApart::Unfinished => "unfinished",
            SetApart::Fraction => "fraction",
            SetApart::Far => "far",
        }
    }

    /// In a phrase.
    pub fn describe(self) -> &'static str {
        match self {
            SetApart::NoMargin => "no recorded margin",
            SetApart::Unfinished => "the record stops early",
            SetApart::Fraction => "the result does not fit the komi",
            SetApart::Far => "the result is far from any count",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Followed {
    /// Those that the players counted by.
    pub rules: Rules,
    pub set_apart: Option<SetApart>,
    /// The slip that would explain a record that is set apart, in words.
    pub slip: Option<String>,
    /// Whether the points that the board lacks are known to be no more than forced moves.
    pub is_by_parity: bool,
}

impl Followed {
    /// Why the record is set apart, if it is.
    pub fn objection(&self) -> Option<String> {
        let slip = self.slip.as_ref().map(|slip| format!(" ({slip} would explain it)"));
        Some(self.set_apart?.describe().to_owned() + &slip.unwrap_or_default())
    }
}
