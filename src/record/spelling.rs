//! What the grammars of results, dates, ranks and rule names share: words, numerals and remarks.

use nom::branch::alt;
use nom::bytes::complete::is_not;
use nom::character::complete::{char, digit1, one_of, space0};
use nom::combinator::{eof, opt, recognize};
use nom::sequence::{delimited, preceded, terminated};
use nom::{IResult, Parser};
use unicode_normalization::UnicodeNormalization;

pub(super) type Parsed<'a, T> = IResult<&'a str, T, ()>;

pub(super) const NO_MATCH: nom::Err<()> = nom::Err::Error(());

/// The text in NFKC and small letters, with single spaces.
pub(super) fn normalised(text: &str) -> String {
    let is_digit = |sign: char| matches!(sign, '0'..='9' | '０'..='９');
    let mut after_digit = false;
    // NFKC alone would run `1¾` together as `13⁄4`.
    let parted = text.chars().flat_map(|sign| {
        let gap = (after_digit && sign.is_numeric() && !is_digit(sign)).then_some(' ');
        after_digit = is_digit(sign);
        gap.into_iter().chain([sign])
    });
    let folded: String = parted.nfkc().flat_map(char::to_lowercase).collect();
    folded.split_whitespace().collect::<Vec<_>>().join(" ").replace('’', "'")
}

/// What `grammar` makes of a normalised text, if it takes all of it.
pub(super) fn whole<'a, T>(
    grammar: impl Parser<&'a str, Output = T, Error = ()>,
    text: &'a str,
) -> Option<T> {
    terminated(grammar, end).parse(text).ok().map(|(_, value)| value)
}

pub(super) fn end(input: &str) -> Parsed<'_, &str> {
    preceded(space0, eof).parse(input)
}

/// The length of the longest of `words`, which are parted by `|`, that the text starts with.
fn longest(words: &str, text: &str) -> Option<usize> {
    let (text, first) = (text.as_bytes(), text.as_bytes().first());
    let fits = |word: &&[u8]| {
        let is_letter = |byte: Option<&u8>| byte.is_some_and(u8::is_ascii_alphabetic);
        (word.is_empty() || word.first() == first)
            && text
                .strip_prefix(*word)
                .is_some_and(|rest| !(is_letter(word.last()) && is_letter(rest.first())))
    };
    words.as_bytes().split(|&byte| byte == b'|').filter(fits).map(<[u8]>::len).max()
}

/// The longest of some words, which are parted by `|`.
pub(super) fn word<'a>(words: &'static str) -> impl Fn(&'a str) -> Parsed<'a, &'a str> {
    move |input| {
        let input = input.trim_start();
        let (found, rest) = input.split_at(longest(words, input).ok_or(NO_MATCH)?);
        Ok((rest, found))
    }
}

/// The meaning of the longest word in a table.
pub(super) fn meaning<'a, T: Copy>(
    table: &'static [(&'static str, T)],
) -> impl Fn(&'a str) -> Parsed<'a, T> {
    move |input| {
        let input = input.trim_start();
        let found =
            table.iter().filter_map(|&(words, value)| Some((longest(words, input)?, value)));
        let (length, value) = found.max_by_key(|found| found.0).ok_or(NO_MATCH)?;
        Ok((&input[length..], value))
    }
}

/// The place of a word in a list, from 1.
pub(super) fn place_in<'a>(list: &'static [&'static str]) -> impl Fn(&'a str) -> Parsed<'a, u32> {
    move |input| {
        let found =
            (1..).zip(list).find_map(|(place, words)| Some((word(words)(input).ok()?.0, place)));
        found.ok_or(NO_MATCH)
    }
}

/// What stands in a pair of brackets, which may hold one more pair.
pub(super) fn remark(input: &str) -> Parsed<'_, &str> {
    let (open, close) = (|| one_of("([{【〔"), || one_of(")]}】〕"));
    let plain = || is_not("()[]{}【】〔〕");
    let inner = recognize((open(), opt(plain()), close()));
    let text = recognize(nom::multi::many0_count(alt((plain(), inner))));
    delimited((space0, open()), text, close()).parse(input)
}

/// So many digits, and no more after them.
pub(super) fn digits<'a>(
    lengths: std::ops::RangeInclusive<usize>,
) -> impl Fn(&'a str) -> Parsed<'a, u32> {
    move |input| {
        let fits = |digits: &str| digits.parse().ok().filter(|_| lengths.contains(&digits.len()));
        preceded(space0, digit1).map_opt(fits).parse(input)
    }
}

/// One of the Chinese digits, which Japanese shares.
pub(super) fn chinese_digit(input: &str) -> Parsed<'_, u32> {
    const DIGITS: &[&str] = &[
        "〇|零|○",
        "一|壱|壹",
        "二|两|兩|両|弐|贰",
        "三|参|叁",
        "四",
        "五",
        "六",
        "七",
        "八",
        "九",
    ];
    place_in(DIGITS).map(|place| place - 1).parse(input)
}

/// A number below 1,000 in Chinese characters, as in `百八十五` and `廿三`.
pub(super) fn chinese_number(input: &str) -> Parsed<'_, u32> {
    let digit = || chinese_digit.map_opt(|digit| (digit > 0).then_some(digit));
    let times =
        |sign, worth| terminated(opt(digit()), word(sign)).map(move |n| n.unwrap_or(1) * worth);
    let hundreds = terminated(times("百", 100), opt(word("零|〇")));
    let tens = alt((times("十|拾", 10), meaning(&[("廿", 20), ("卅", 30)])));
    (opt(hundreds), opt(tens), opt(digit())).map_opt(|(a, b, c)| sum([a, b, c])).parse(input)
}

fn sum<const N: usize>(parts: [Option<u32>; N]) -> Option<u32> {
    parts.into_iter().flatten().reduce(|sum, part| sum + part)
}

/// A number below 100 in either of the Korean ways to count.
pub(super) fn korean_number(input: &str) -> Parsed<'_, u32> {
    const BORROWED: &[&str] = &["일", "이", "삼", "사", "오", "육", "칠", "팔", "구"];
    const NATIVE: &[&str] = &["한", "두", "세|석", "네|넉", "다섯", "여섯", "일곱", "여덟", "아홉"];
    let tens = alt((
        terminated(opt(place_in(BORROWED)), word("십")).map(|tens| tens.unwrap_or(1)),
        place_in(&["열", "스물|스무", "서른", "마흔", "쉰"]),
    ));
    (opt(tens), opt(alt((place_in(NATIVE), place_in(BORROWED)))))
        .map_opt(|(tens, ones)| sum([tens.map(|tens| tens * 10), ones]))
        .parse(input)
}

/// A number below 100 in English words.
pub(super) fn english_number(input: &str) -> Parsed<'_, u32> {
    const SMALL: &[&str] = &[
        "one",
        "two",
        "three",
        "four",
        "five",
        "six",
        "seven",
        "eight",
        "nine",
        "ten",
        "eleven",
        "twelve",
        "thirteen",
        "fourteen",
        "fifteen",
        "sixteen",
        "seventeen",
        "eighteen",
        "nineteen",
    ];
    const TENS: &[&str] =
        &["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"];
    let ones = preceded(opt(char('-')), place_in(&SMALL[..9]));
    let large = (place_in(TENS), opt(ones)).map(|(tens, ones)| 10 + tens * 10 + ones.unwrap_or(0));
    alt((place_in(SMALL), large)).parse(input)
}

/// A whole number in digits or in Chinese characters.
pub(super) fn number(input: &str) -> Parsed<'_, u32> {
    alt((digits(1..=7), chinese_number)).parse(input)
}
