//! Dates as people type them and spreadsheets save them, which need not start with the year.

use super::{Date, DateReading};

/// Which comes first in a date such as `03/04/2020`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum DayOrder {
    DayFirst,
    MonthFirst,
}

const MONTHS: &str =
    "january february march april may june july august september october november december";

fn month_named(word: &str) -> Option<u32> {
    let word = Some(word.to_lowercase()).filter(|word| word.len() >= 3)?;
    (1..).zip(MONTHS.split(' ')).find(|month| month.1.starts_with(&word)).map(|month| month.0)
}

/// The days that a text with the year last may mean, each with the order that gives it. Where the
/// spelling itself says which is the month, there is no order.
fn readings(text: &str) -> Vec<(Option<DayOrder>, Date)> {
    let text =
        text.rsplit_once(' ').filter(|(_, time)| time.contains(':')).map_or(text, |all| all.0);
    let words: Vec<_> = text.split([' ', ',', '.', '/', '-']).filter(|w| !w.is_empty()).collect();
    let number = |word: &str| word.trim_end_matches(['s', 't', 'n', 'd', 'r', 'h']).parse().ok();
    let Some((year, before)) = words.split_last() else { return Vec::new() };
    let Some(year) = number(year).filter(|_| year.len() == 4) else { return Vec::new() };
    let on = |order, month: Option<u32>, day: Option<u32>| {
        let date = Date { year, month: month.filter(|&month| month > 0)?, day: day? };
        Some((order, date)).filter(|_| date.exists() && (date.day > 0 || before.len() == 1))
    };
    let found = match *before {
        [month] => vec![on(None, month_named(month).or(number(month)), Some(0))],
        [a, b] if month_named(a).is_some() => vec![on(None, month_named(a), number(b))],
        [a, b] if month_named(b).is_some() => vec![on(None, month_named(b), number(a))],
        // Nobody writes the month first with dots.
        [a, b] if text.contains('.') || number(a) == number(b) => {
            vec![on(None, number(b), number(a))]
        }
        [a, b] => vec![
            on(Some(DayOrder::DayFirst), number(b), number(a)),
            on(Some(DayOrder::MonthFirst), number(a), number(b)),
        ],
        _ => Vec::new(),
    };
    found.into_iter().flatten().collect()
}

/// The order that this date proves, as `25/12/2020` does.
pub(crate) fn order_of(text: &str) -> Option<DayOrder> {
    if let [(order, _)] = readings(text)[..] { order } else { None }
}

/// Whether a spreadsheet could have respelt `date` so, perhaps with a year of two digits.
pub(crate) fn may_mean(text: &str, date: Date) -> bool {
    let short = format!("{:02}", date.year % 100);
    let long = text.strip_suffix(&short).map(|rest| format!("{rest}{}", date.year));
    // A month alone is saved as its first day.
    let is_meant = |read: Date| read == date || (date.day == 0 && read == Date { day: 1, ..date });
    let mut meanings = [text, &long.unwrap_or_default()].map(readings).into_iter().flatten();
    meanings.any(|(_, read)| is_meant(read))
}

/// As `DT` has it, or else what is wanted.
pub(super) fn standard_form(text: &str, order: Option<DayOrder>) -> Result<String, String> {
    match (DateReading::of(text), &readings(text)[..]) {
        (DateReading::Standard(_), _) => Ok(text.to_owned()),
        (DateReading::Respelt(date), _) | (_, &[(_, date)]) => Ok(date.to_string()),
        (_, both @ &[(_, one), (_, other)]) => (both.iter().find(|reading| reading.0 == order))
            .map(|reading| reading.1.to_string())
            .ok_or_else(|| format!("a date that can be read in one way, such as {one} or {other}")),
        _ => Err("a date that exists, such as 1846-09-11".to_owned()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings() {
        for typed in [
            "2020/3/25",
            "25.03.2020",
            "25/3/2020",
            "3/25/2020 0:00",
            "March 25th, 2020",
            "25-Mar-2020",
        ] {
            assert_eq!(standard_form(typed, None).as_deref(), Ok("2020-03-25"), "{typed}");
        }
        for typed in ["3/4/2020", "31.02.2020", "25/3/20", "soon", "0/3/2020"] {
            assert!(standard_form(typed, None).is_err(), "{typed}");
        }
        assert_eq!(standard_form("3/4/2020", order_of("3/25/2020")).as_deref(), Ok("2020-03-04"));
        assert!(may_mean("3/4/20", Date { year: 2020, month: 4, day: 3 }));
        assert!(may_mean("May-99", Date { year: 1999, month: 5, day: 0 }));
    }
}
