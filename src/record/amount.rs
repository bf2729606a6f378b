//! A margin or a komi as people write it: `6.5`, `六目半`, `3又3/4子`, `half a point`.

use nom::Parser;
use nom::branch::alt;
use nom::character::complete::{digit0, digit1, one_of, space0};
use nom::combinator::{opt, peek, recognize};
use nom::sequence::{preceded, separated_pair, terminated};

use super::spelling::{self, Parsed, english_number, korean_number, meaning, number, word};
use crate::go::Points;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Unit {
    Points,
    /// Each is worth two points.
    Stones,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Amount {
    /// `None` if hundredths cannot hold it, as with the sixths of early Ing rules.
    pub value: Option<Points>,
    pub unit: Option<Unit>,
}

/// Reads a text that is all one amount, which may be negative.
pub(super) fn read(text: &str) -> Option<(Points, Option<Unit>)> {
    if let Some(plain) = Points::parse(text) {
        return Some((plain, None));
    }
    let text = spelling::normalised(text);
    let (minus, Amount { value, unit }) = spelling::whole((opt(word("-|−")), amount), &text)?;
    Some((if minus.is_some() { -value? } else { value? }, unit))
}

pub(super) fn amount(input: &str) -> Parsed<'_, Amount> {
    let part_alone = (fraction, opt(unit)).map(|(value, unit)| Amount { value, unit });
    let part = preceded(opt(word("and|又|と|과|와")), (fraction, opt(unit)));
    let mixed = (count, opt(unit), opt(part)).map_opt(|(count, first, part)| {
        let Some((part, second)) = part else {
            return Some(Amount { value: Some(count), unit: first });
        };
        (count.fraction() == 0 && first.zip(second).is_none_or(|(first, second)| first == second))
            .then(|| Amount { value: part.map(|part| count + part), unit: first.or(second) })
    });
    alt((part_alone, mixed)).parse(input)
}

fn unit(input: &str) -> Parsed<'_, Unit> {
    meaning(&[
        ("point|points|pt|pts|moku|目|点|點|집|호|점", Unit::Points),
        ("zi|stone|stones|子", Unit::Stones),
    ])(input)
}

fn count(input: &str) -> Parsed<'_, Points> {
    let decimal = preceded(space0, recognize((digit0, one_of(".,"), digit1)));
    // `点` is a decimal point where a digit and a unit follow it, and otherwise a unit.
    let spoken = (number, word("点|點"), spelling::chinese_digit, peek(unit))
        .map(|(whole, _, tenths, _)| Points::from_hundredths((whole * 100 + tenths * 10) as i32));
    // Without a unit, a Korean numeral may as well be a part of a word.
    let korean = terminated(korean_number, peek(unit));
    let whole = alt((number, english_number, korean)).map(|count| Points::whole(count as i32));
    alt((decimal.map_opt(Points::parse), spoken, whole)).parse(input)
}

/// A part of one.
fn fraction(input: &str) -> Parsed<'_, Option<Points>> {
    let named = meaning(&[
        ("half|a half|half a|one half|半|반", (1, 2)),
        ("quarter|a quarter|one quarter|a quarter of a", (1, 4)),
        ("three quarters|three quarters of a", (3, 4)),
    ]);
    let slashed = separated_pair(number, word("/|⁄|∕"), number);
    let chinese = separated_pair(number, word("分之|分の"), number).map(|(of, parts)| (parts, of));
    let exact = |parts: u32, of| {
        (parts * 100).is_multiple_of(of).then(|| Points::from_hundredths((parts * 100 / of) as i32))
    };
    alt((named, slashed, chinese))
        .map_opt(|(parts, of)| (parts < of).then(|| exact(parts, of)))
        .parse(input)
}
