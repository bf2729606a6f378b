//! Dates, in the standard's spelling and in the common others.

use std::fmt;

use super::date_text::{self, Written};

/// A year, a month or a day. Parts not given are 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Date {
    /// As written; old records may mean the Julian or a lunar calendar.
    pub year: u32,
    /// From 1, or 0.
    pub month: u32,
    /// From 1, or 0.
    pub day: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum DateReading {
    /// The first date of a value that follows the standard.
    Standard(Date),
    /// One date in another spelling, perhaps with a time of day.
    Respelt(Date),
    /// A range or an estimate, with its first date. Text that is not understood has none.
    Loose(Option<Date>),
    /// A day that no calendar has.
    Impossible(Date),
}

impl Date {
    /// The day in UTC, up to the year 9999.
    pub(crate) fn of_unix_time(seconds: u64) -> Option<Date> {
        let mut days = seconds / 86_400;
        for (year, month) in
            (1970..10_000).flat_map(|year| (1..=12).map(move |month| (year, month)))
        {
            let length = (28..=31).rfind(|&day| Date { year, month, day }.exists())?;
            match days.checked_sub(length.into()) {
                Some(rest) => days = rest,
                None => return Some(Date { year, month, day: days as u32 + 1 }),
            }
        }
        None
    }

    pub(super) fn exists(self) -> bool {
        let days = match self.month {
            // Every fourth year until the Gregorian calendar had spread.
            2 if self.year.is_multiple_of(4)
                && (self.year < 1900
                    || !self.year.is_multiple_of(100)
                    || self.year.is_multiple_of(400)) =>
            {
                29
            }
            2 => 28,
            4 | 6 | 9 | 11 => 30,
            _ => 31,
        };
        self.month <= 12 && self.day <= days && (self.month > 0 || self.day == 0)
    }
}

impl DateReading {
    pub fn of(text: &str) -> DateReading {
        standard(text, |_| {}).unwrap_or_else(|| {
            let Some(Written { parts: [year, month, day], is_exact }) = date_text::read(text)
            else {
                return DateReading::Loose(None);
            };
            match (Date { year, month, day }) {
                date if !date.exists() => DateReading::Impossible(date),
                date if is_exact => DateReading::Respelt(date),
                date => DateReading::Loose(Some(date)),
            }
        })
    }

    pub fn first(self) -> Option<Date> {
        match self {
            DateReading::Standard(date) | DateReading::Respelt(date) => Some(date),
            DateReading::Loose(date) => date,
            DateReading::Impossible(_) => None,
        }
    }
}

/// `11, 14, 15 September 1846`. `None` unless the text is only dates.
pub(crate) fn dates_in_words(text: &str) -> Option<String> {
    const MONTHS: [&str; 13] = [
        "",
        "January",
        "February",
        "March",
        "April",
        "May",
        "June",
        "July",
        "August",
        "September",
        "October",
        "November",
        "December",
    ];
    let mut dates = Vec::new();
    match DateReading::of(text) {
        DateReading::Standard(_) => drop(standard(text, |date| dates.push(date))),
        DateReading::Respelt(date) => dates.push(date),
        _ => return None,
    }
    let words = |(index, date): (usize, &Date)| {
        let shares_year =
            dates.get(index + 1).filter(|next| next.year == date.year && date.month > 0);
        let shares_month = shares_year.is_some_and(|next| next.month == date.month && date.day > 0);
        let parts = [
            (date.day > 0).then(|| date.day.to_string()),
            (date.month > 0 && !shares_month).then(|| MONTHS[date.month as usize].to_owned()),
            shares_year.is_none().then(|| date.year.to_string()),
        ];
        Vec::from_iter(parts.into_iter().flatten()).join(" ")
    };
    Some(dates.iter().enumerate().map(words).collect::<Vec<_>>().join(", "))
}

/// `each` hears of every date.
fn standard(text: &str, mut each: impl FnMut(Date)) -> Option<DateReading> {
    let number = |digits: &[u8]| {
        let value =
            digits.iter().try_fold(0, |sum, &d| Some(sum * 10 + char::from(d).to_digit(10)?));
        value.filter(|&value| value > 0)
    };
    let (mut first, mut last) = (None, None::<Date>);
    for item in text.as_bytes().split(|&byte| byte == b',') {
        let date = match (item, last) {
            ([_, _, _, _], _) => Date { year: number(item)?, month: 0, day: 0 },
            ([_, _, _, _, b'-', _, _], _) => {
                Date { year: number(&item[..4])?, month: number(&item[5..])?, day: 0 }
            }
            ([_, _, _, _, b'-', _, _, b'-', _, _], _) => Date {
                year: number(&item[..4])?,
                month: number(&item[5..7])?,
                day: number(&item[8..])?,
            },
            ([_, _, b'-', _, _], Some(last)) if last.month > 0 => {
                Date { month: number(&item[..2])?, day: number(&item[3..])?, ..last }
            }
            ([_, _], Some(last)) if last.day > 0 => Date { day: number(item)?, ..last },
            ([_, _], Some(last)) if last.month > 0 => Date { month: number(item)?, ..last },
            _ => return None,
        };
        if !date.exists() {
            return Some(DateReading::Impossible(date));
        }
        each(date);
        (first, last) = (first.or(Some(date)), Some(date));
    }
    first.map(DateReading::Standard)
}

impl fmt::Display for Date {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:04}", self.year)?;
        let mut given = [self.month, self.day].into_iter().take_while(|&part| part > 0);
        given.try_for_each(|part| write!(f, "-{part:02}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dates_are_classified() {
        let describe = |text| match DateReading::of(text) {
            DateReading::Standard(date) => format!("standard {date}"),
            DateReading::Respelt(date) => format!("respelt {date}"),
            DateReading::Impossible(date) => format!("impossible {date}"),
            DateReading::Loose(date) => format!("loose {}", date.map_or(0, |date| date.year)),
        };
        for (text, wanted) in [
            ("2024-03-30,31,04-01", "standard 2024-03-30"),
            ("2024-03,04", "standard 2024-03"),
            ("2024-02-29", "standard 2024-02-29"),
            ("2023-02-28,29", "impossible 2023-02-29"),
            ("2023-13-01", "impossible 2023-13-01"),
            ("2017.06.22 23:31", "respelt 2017-06-22"),
            ("2001-2-3", "respelt 2001-02-03"),
            ("20170316", "respelt 2017-03-16"),
            ("2012年11月22日", "respelt 2012-11-22"),
            ("1990-00-00", "respelt 1990"),
            ("ca. 1700", "loose 1700"),
            ("01/02/2024", "loose 2024"),
            ("1933-10-16..1934-01-29", "loose 1933"),
            ("?", "loose 0"),
        ] {
            assert_eq!(describe(text), wanted);
        }
    }
}
