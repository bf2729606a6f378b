//! The grammar of dates that are not spelt as the standard has them.

use nom::Parser;
use nom::branch::alt;
use nom::character::complete::{char, digit1, space1};
use nom::combinator::{opt, peek, value};
use nom::multi::{count, many0_count};
use nom::sequence::{delimited, preceded, terminated};

use super::spelling::{
    self, NO_MATCH, Parsed, chinese_digit, chinese_number, digits, meaning, number, place_in,
    remark, word,
};

/// The first date of a text.
#[derive(Clone, Copy)]
pub(super) struct Written {
    /// The year, the month and the day. Those not given are 0.
    pub parts: [u32; 3],
    /// The text is this date and no more, but for a weekday or a time of day.
    pub is_exact: bool,
}

/// `None` unless all of the text is understood.
pub(super) fn read(text: &str) -> Option<Written> {
    let text = spelling::normalised(text);
    let grammar = (opt(estimate), opt(weekday), date, time_of_day, many0_count(sequel));
    let (estimate, _, first, _, sequels) = spelling::whole(grammar, &text)?;
    Some(Written { is_exact: first.is_exact && estimate.is_none() && sequels == 0, ..first })
}

/// The two numbers and the year of a text such as `03/04/2020`, and whether dots part them.
pub(super) fn numbers_before_year(text: &str) -> Option<([u32; 3], bool)> {
    let text = spelling::normalised(text);
    spelling::whole(terminated(two_numbers_and_year, time_of_day), &text)
}

fn exact(parts: [u32; 3]) -> Written {
    Written { parts, is_exact: true }
}

fn year_alone(year: u32) -> Written {
    Written { parts: [year, 0, 0], is_exact: false }
}

fn date(input: &str) -> Parsed<'_, Written> {
    let compact = digits(8..=8).map(|all| exact([all / 10_000, all / 100 % 100, all % 100]));
    let early = terminated(digits(1..=3), word("ad|a.d.|ce")).map(year_alone);
    let western = (opt(word("西暦|西元|公元|서기")), year).map(|(_, year)| year);
    let year_first = western.flat_map(month_and_day);
    alt((compact, by_era, year_first, year_last, early))
        .map_opt(|written| (written.parts[0] > 0).then_some(written))
        .parse(input)
}

fn year(input: &str) -> Parsed<'_, u32> {
    let spelt =
        count(chinese_digit, 4).map(|all| all.iter().fold(0, |year, digit| year * 10 + digit));
    alt((digits(4..=4), spelt)).parse(input)
}

/// The number of a month or of a day.
fn small(input: &str) -> Parsed<'_, u32> {
    alt((digits(1..=2), chinese_number)).parse(input)
}

fn month_name(input: &str) -> Parsed<'_, u32> {
    const MONTHS: &[&str] = &[
        "january|jan",
        "february|feb",
        "march|mar",
        "april|apr",
        "may",
        "june|jun",
        "july|jul",
        "august|aug",
        "september|sept|sep",
        "october|oct",
        "november|nov",
        "december|dec",
    ];
    terminated(place_in(MONTHS), opt(char('.'))).parse(input)
}

/// What follows a year.
fn month_and_day<'a>(year: u32) -> impl Fn(&'a str) -> Parsed<'a, Written> {
    move |input| {
        let month = alt((small, value(1, word("元"))));
        let day = terminated(small, opt(word("日|일|号|號")));
        let marked = preceded(word("年|년"), opt((terminated(month, word("月|월")), opt(day))));
        let parted = |mark: &'static str| {
            let day = preceded(word(mark), small);
            // Koreans end a date with a dot.
            let dot = opt((char('.'), spelling::end));
            delimited(word(mark), (alt((small, month_name)), opt(day)), dot).map(Some)
        };
        let spaced = alt(((month_name, opt(small)), (small, preceded(space1, small).map(Some))));
        let (rest, found) =
            opt(alt((marked, parted("-"), parted("."), parted("/"), spaced.map(Some))))
                .parse(input)?;
        let (month, day) = found.flatten().map_or((0, 0), |(month, day)| (month, day.unwrap_or(0)));
        // `2011/12` may be a season.
        let is_two_years = input.starts_with('/') && day == 0 && month == (year + 1) % 100;
        let is_year_alone = is_two_years || (month == 0 && day > 0);
        Ok((rest, if is_year_alone { year_alone(year) } else { exact([year, month, day]) }))
    }
}

/// Each era with its first year and its last.
#[rustfmt::skip]
const ERAS: &[(&str, (u32, u32))] = &[
    ("令和|reiwa|r", (2019, 2118)), ("平成|heisei|h", (1989, 2019)),
    ("昭和|showa|shōwa|shouwa|s", (1926, 1989)), ("大正|taisho|taishō|t", (1912, 1926)),
    ("明治|meiji|m", (1868, 1912)), ("民國|民国|中華民國|中华民国|中華民国|minguo|roc", (1912, 2111)),
    ("慶応|慶應", (1865, 1868)), ("元治", (1864, 1865)), ("文久", (1861, 1864)), ("万延", (1860, 1861)),
    ("安政", (1854, 1860)), ("嘉永", (1848, 1854)), ("弘化", (1844, 1848)), ("天保", (1830, 1844)),
    ("文政", (1818, 1830)), ("文化", (1804, 1818)), ("享和", (1801, 1804)), ("寛政", (1789, 1801)),
    ("天明", (1781, 1789)), ("安永", (1772, 1781)), ("明和", (1764, 1772)), ("宝暦", (1751, 1764)),
    ("寛延", (1748, 1751)), ("延享", (1744, 1748)), ("寛保", (1741, 1744)), ("元文", (1736, 1741)),
    ("享保", (1716, 1736)), ("正徳", (1711, 1716)), ("宝永", (1704, 1711)), ("元禄", (1688, 1704)),
    ("貞享", (1684, 1688)), ("天和", (1681, 1684)), ("延宝", (1673, 1681)), ("寛文", (1661, 1673)),
    ("万治", (1658, 1661)), ("明暦", (1655, 1658)), ("承応", (1652, 1655)), ("慶安", (1648, 1652)),
    ("正保", (1644, 1648)), ("寛永", (1624, 1644)), ("元和", (1615, 1624)), ("慶長", (1596, 1615)),
];

/// Until this year Japan's months were lunar, and so are not those of `DT`.
const FIRST_SOLAR_YEAR: u32 = 1873;

fn by_era(input: &str) -> Parsed<'_, Written> {
    let (rest, (first, last)) = meaning(ERAS)(input)?;
    let is_initial = input.trim_start().len() - rest.len() == 1;
    let (rest, years) = alt((value(1, word("元")), number)).parse(rest)?;
    let year = first + years - 1;
    let (rest, written) = month_and_day(year)(rest)?;
    if !(first..=last).contains(&year) || (is_initial && written.parts[2] == 0) {
        return Err(NO_MATCH);
    }
    Ok((rest, if year < FIRST_SOLAR_YEAR { year_alone(year) } else { written }))
}

fn two_numbers_and_year(input: &str) -> Parsed<'_, ([u32; 3], bool)> {
    let mark = || alt((word("-|.|/"), space1));
    (digits(1..=2), mark(), digits(1..=2), mark(), year)
        .map_opt(|(a, mark, b, _, year)| (a > 0 && b > 0).then_some(([a, b, year], mark == ".")))
        .parse(input)
}

fn year_last(input: &str) -> Parsed<'_, Written> {
    const ROMAN: &[&str] =
        &["i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x", "xi", "xii"];
    let gap = || opt(word("-|.|/|,|of"));
    let day = || terminated(digits(1..=2), opt(word("st|nd|rd|th")));
    let days = || (day(), many0_count((word(",|-|–|&|and|to"), day())));
    let on = |(day, more): (u32, usize), month, year| Written {
        parts: [year, month, day],
        is_exact: more == 0,
    };
    let numbers = two_numbers_and_year.map(|([a, b, year], _)| match (a > 12, b > 12) {
        (false, false) if a != b => year_alone(year),
        (false, true) => exact([year, a, b]),
        _ => exact([year, b, a]),
    });
    let day_first = (days(), gap(), alt((month_name, place_in(ROMAN))), gap(), year)
        .map(|(days, _, month, _, year)| on(days, month, year));
    let month_first = (month_name, gap(), days(), gap(), year)
        .map(|(month, _, days, _, year)| on(days, month, year));
    let month_alone =
        (alt((month_name, terminated(digits(1..=2), peek(word("-|.|/"))))), gap(), year)
            .map(|(month, _, year)| exact([year, month, 0]));
    alt((numbers, day_first, month_first, month_alone)).parse(input)
}

fn weekday(input: &str) -> Parsed<'_, ()> {
    const ENGLISH: &str =
        "monday|tuesday|wednesday|thursday|friday|saturday|sunday|mon|tue|wed|thu|fri|sat|sun";
    let eastern = || word("月|火|水|木|金|土|日|월|화|수|목|금|토|일");
    alt((
        value((), (word(ENGLISH), opt(char(',')))),
        value((), (word("星期|周|週"), word("一|二|三|四|五|六|日|天"))),
        value((), (eastern(), word("曜|曜日|요일"))),
        value((), (word("("), alt((eastern(), word(ENGLISH))), word(")"))),
    ))
    .parse(input)
}

/// A weekday and a time, either of which may be missing.
fn time_of_day(input: &str) -> Parsed<'_, ()> {
    let half = || opt(word("am|pm|上午|下午|午前|午後|오전|오후"));
    let two = || digits(1..=2);
    let seconds = (char(':'), two(), opt((char('.'), digit1)));
    let clock = alt((
        value((), (two(), char(':'), two(), opt(seconds))),
        value(
            (),
            (two(), word("時|时|点|시"), opt((two(), word("分|분"))), opt((two(), word("秒|초")))),
        ),
    ));
    let offset = (word("+|-"), digit1, opt((char(':'), digit1)));
    let zone = (opt(word("z|utc|gmt|jst|kst|cst|cet|cest|est|edt|pst|pdt")), opt(offset));
    let time = (opt(word("t|,|at|[")), half(), clock, half(), zone, opt(word("]")));
    value((), (opt(weekday), opt(time))).parse(input)
}

fn estimate(input: &str) -> Parsed<'_, &str> {
    const WORDS: &str = "c|c.|ca|ca.|circa|about|around|approx.|probably|~|约|約|early|mid|late|\
        spring|summer|autumn|fall|winter|played|played on|published|published on|broadcast|\
        broadcast on";
    word(WORDS)(input)
}

/// What may follow the first date: a later one, a mark of doubt or a remark.
fn sequel(input: &str) -> Parsed<'_, ()> {
    const LINKS: &str = "..|...|-|–|—|~|〜|,|;|、|・|.|/|&|to|or|and|至|到|から";
    const MARKS: &str =
        "?|xx|+|-|s|'s|ad|approx|approx.|and later|or later|頃|ごろ|左右|代|경|春|夏|秋|冬";
    let short = (small, opt((word("月|월"), opt(small))), opt(word("日|일")));
    let later = (word(LINKS), opt(estimate), alt((value((), date), value((), short))), time_of_day);
    alt((value((), later), value((), word(MARKS)), value((), remark))).parse(input)
}
