//! Dates as people type them and spreadsheets save them, which need not start with the year.

use super::{Date, DateReading, date_text};

/// Which comes first in a date such as `03/04/2020`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum DayOrder {
    DayFirst,
    MonthFirst,
}

/// The days that a text may mean, each with the order that gives it. Where the spelling itself says
/// which is the month, there is no order.
fn readings(text: &str) -> Vec<(Option<DayOrder>, Date)> {
    let Some(([a, b, year], has_dots)) = date_text::numbers_before_year(text) else {
        let DateReading::Respelt(date) = DateReading::of(text) else { return Vec::new() };
        return vec![(None, date)];
    };
    let (day_first, month_first) =
        (Date { year, month: b, day: a }, Date { year, month: a, day: b });
    // Nobody types the month first with dots.
    let mut found = match has_dots || a == b {
        true => vec![(None, day_first)],
        false => {
            vec![(Some(DayOrder::DayFirst), day_first), (Some(DayOrder::MonthFirst), month_first)]
        }
    };
    found.retain(|reading| reading.1.exists());
    found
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
