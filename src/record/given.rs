//! Checks a value that a user gives a property, before it is written into any record.

use super::typed_date::{self, DayOrder};
use super::{Rank, Record, RuleName};
use crate::go::{Points, Size};
use crate::sgf::spec::{self, ValueType};
use crate::sgf::value::{self, Rectangle};
use crate::sgf::{GameTree, Id, Tree};

/// What the property takes, if `text` could not be read back as that.
fn wanted_instead(name: &str, text: &str) -> Option<&'static str> {
    let (id, text) = (Id::read(name.as_bytes()), text.trim());
    let raw = text.as_bytes();
    let (fits, wanted) = match (id, spec::of(id)?.value_type) {
        _ if text.is_empty() => return None,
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

/// The value as the standard spells it, or else what the property takes.
pub(crate) fn standard_form(
    name: &str,
    text: &str,
    order: Option<DayOrder>,
) -> Result<String, String> {
    let (id, text) = (Id::read(name.as_bytes()), text.trim());
    let unfit = |wanted: &str| format!("{name} takes {wanted}, not `{text:.40}`");
    if text.contains(char::REPLACEMENT_CHARACTER) {
        return Err(format!("`{text:.40}` has damaged characters"));
    }
    if text.contains(|letter: char| {
        letter.is_control() && (!matches!(id, Id::GC | Id::C) || letter != '\n')
    }) {
        return Err(unfit("one line of text"));
    }
    let standard = match id {
        Id::DT => return typed_date::standard_form(text, order).map_err(|wanted| unfit(&wanted)),
        Id::KM => alone(name, text, |record| record.komi().recorded)
            .filter(|komi| komi.fraction() % 50 == 0)
            // A komi of 300 would be read back as hundredths.
            .filter(|komi| {
                alone(name, &komi.to_string(), |record| record.komi().recorded) == Some(*komi)
            })
            .map(|komi| komi.to_string())
            .ok_or("a komi in points, such as 6.5"),
        Id::RE => alone(name, text, |record| record.outcome().zip(record.written_result()))
            .map(|(outcome, read)| if read.says_more { text.into() } else { outcome.to_string() })
            .ok_or("a result, such as B+R, W+2.5, 0 or Void"),
        Id::HA => Points::parse(text)
            .filter(|stones| stones.fraction() == 0 && (0..=40_000).contains(&stones.hundredths()))
            .map(|stones| stones.to_string())
            .ok_or("a number of stones"),
        Id::TM => seconds(text)
            .map(|time| time.to_string())
            // In seconds, a very long time has more digits than a number may have.
            .filter(|time| seconds(time).is_some())
            .ok_or("seconds, or 90m or 8h"),
        Id::BR | Id::WR => Ok(Rank::read_bare(text).map_or(text.into(), |rank| rank.to_string())),
        Id::RU => RuleName::read(text)
            .map(|name| name.standard.unwrap_or(text).to_owned())
            .ok_or("a rule set that `sgfkit rules` lists"),
        _ => wanted_instead(name, text).map_or(Ok(text.to_owned()), Err),
    };
    standard.map_err(unfit)
}

/// How a record that had only this property would be read.
fn alone<T>(name: &str, text: &str, read: impl Fn(&Record<'_>) -> Option<T>) -> Option<T> {
    let mut tree = GameTree::new(Size::STANDARD);
    tree.push_text(Tree::ROOT, name, text);
    read(&Record::read(tree.view()).ok()?)
}

/// As in `5400`, `90m` and `1h 30m`.
fn seconds(text: &str) -> Option<Points> {
    let letters = text.trim_start_matches(|first: char| !first.is_alphabetic());
    let rest = letters.trim_start_matches(char::is_alphabetic).trim_start();
    let first = one_duration(text[..text.len() - rest.len()].trim_end())?;
    if rest.is_empty() {
        return Some(first);
    }
    // `1h30` leaves the unit to be guessed.
    Some(first + one_duration(rest).filter(|_| rest.ends_with(char::is_alphabetic))?)
}

fn one_duration(text: &str) -> Option<Points> {
    // In `1.800` the mark may part thousands.
    if text
        .rsplit_once(['.', ','])
        .is_some_and(|(_, digits)| digits.len() == 3 && digits.parse::<u16>().is_ok())
    {
        return None;
    }
    let number = text.trim_end_matches(char::is_alphabetic);
    let factor = match &*text[number.len()..].to_lowercase() {
        "" | "s" | "sec" | "seconds" => 1,
        "m" | "min" | "minutes" => 60,
        "h" | "hour" | "hours" => 3600,
        _ => return None,
    };
    Some(Points::parse(number.trim()).filter(|&time| time >= Points::ZERO)? * factor)
}

#[cfg(test)]
mod tests {
    use super::standard_form;

    #[test]
    fn values_are_respelt_or_refused() {
        for (name, typed, wanted) in [
            ("KM", "6,5", Some("6.5")),
            ("KM", "3.75", Some("7.5")),
            ("KM", "0", Some("0")),
            ("KM", "6.3", None),
            ("KM", "abc", None),
            ("RE", "b+resign", Some("B+R")),
            ("RE", "W+2,5", Some("W+2.5")),
            ("RE", "jigo", Some("0")),
            ("RE", "B+", Some("B+")),
            ("RE", "B+2..5", None),
            ("RE", "B+whatever", None),
            ("RE", "W+R (move 150)", Some("W+R (move 150)")),
            ("RU", "AGA (Territory)", Some("AGA (Territory)")),
            ("RU", "TrompTaylor", Some("TrompTaylor")),
            ("HA", "2.0", Some("2")),
            ("HA", "-2", None),
            ("TM", "8h", Some("28800")),
            ("TM", "2h30m", Some("9000")),
            ("TM", "1h30", None),
            ("TM", "1.800", None),
            ("TM", "333331 m", None),
            ("BR", "9 Dan", Some("9d")),
            ("BR", "Meijin", Some("Meijin")),
            ("RU", "jp", Some("Japanese")),
            ("RU", "japnese", None),
            ("PB", "two\nlines", None),
            ("GC", "two\nlines", Some("two\nlines")),
            ("PB", "\u{FFFD}x", None),
        ] {
            assert_eq!(standard_form(name, typed, None).ok().as_deref(), wanted, "{name} {typed}");
        }
    }
}
