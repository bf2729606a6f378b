//! Checks a value that a user gives a property, before it is written into any record.

use super::outcome::amount;
use super::{DateReading, Outcome};
use crate::sgf::Id;
use crate::sgf::spec::{self, ValueType};
use crate::sgf::value::{self, Rectangle};

/// What the property takes, if `text` could not be read back as that.
pub(crate) fn wanted_instead(name: &str, text: &str) -> Option<&'static str> {
    let (id, text) = (Id::read(name.as_bytes()), text.trim());
    let raw = text.as_bytes();
    let (fits, wanted) = match (id, spec::of(id)?.value_type) {
        _ if text.is_empty() => return None,
        (Id::KM, _) => (amount(text).is_some(), "a number of points, such as 6.5"),
        (Id::HA, _) => (text.parse::<u16>().is_ok(), "a number of stones"),
        (Id::RE, _) => (Outcome::read(text).is_some(), "a result, such as B+R or W+2.5"),
        (Id::DT, _) => (DateReading::of(text).first().is_some(), "a date, such as 1846-09-11"),
        // Old records give hours, as in `5h`.
        (Id::TM, _) => {
            (text.starts_with(|first: char| first.is_ascii_digit()), "a number of seconds")
        }
        (_, ValueType::Number) => (value::number(raw).is_some(), "a whole number"),
        (_, ValueType::Real) => (value::is_real(raw), "a number"),
        (_, ValueType::Double) => (matches!(text, "1" | "2"), "1 or 2"),
        (_, ValueType::Color) => (matches!(text, "B" | "W"), "B or W"),
        (_, ValueType::Points | ValueType::PointsOrNone) => {
            (Rectangle::read(raw).is_some(), "a point, such as pd")
        }
        _ => return None,
    };
    (!fits).then_some(wanted)
}
