//! The grammar of SGF, as nom parsers over bytes.
//!
//! ```text
//! Collection = GameTree { GameTree }
//! GameTree   = "(" Sequence { GameTree } ")"
//! Sequence   = Node { Node }
//! Node       = ";" { Property }
//! Property   = PropIdent PropValue { PropValue }
//! PropValue  = "[" CValueType "]"
//! ```
//!
//! `GameTree` is the one rule that recurses. `parse` follows it with a stack of its own, and asks
//! for one [`element`] at a time, so depth costs nothing and it can go on after a fault.

use nom::branch::alt;
use nom::bytes::complete::{take, take_while, take_while1};
use nom::combinator::{iterator, opt, peek, recognize, value, verify};
use nom::error::{Error, ErrorKind};
use nom::multi::{many0_count, many1_count};
use nom::sequence::{delimited, preceded, terminated};
use nom::{IResult, Parser};

use super::Node;
use crate::go::{Color, Point};

/// How far a judgment about damaged text may look ahead.
pub(super) const REACH: usize = 4096;

pub(super) fn near(text: &[u8]) -> &[u8] {
    &text[..text.len().min(REACH)]
}

pub(super) type Parsed<'a, T> = IResult<&'a [u8], T>;

/// The bytes that start a two-byte character whose second byte may look like `\` or `]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum LeadBytes {
    None,
    ShiftJis,
    Chinese,
}

impl LeadBytes {
    pub fn contains(self, byte: u8) -> bool {
        match self {
            LeadBytes::None => false,
            LeadBytes::ShiftJis => matches!(byte, 0x81..=0x9F | 0xE0..=0xFC),
            LeadBytes::Chinese => matches!(byte, 0x81..=0xFE),
        }
    }
}

/// What may come next in a game tree, rightly or wrongly.
#[derive(Clone, Copy)]
pub(super) enum Element<'a> {
    TreeStart,
    TreeEnd,
    NodeStart,
    /// A property, up to its first value.
    Property(&'a [u8]),
    NameWithoutValue(&'a [u8]),
    /// Up to that value.
    ValueWithoutName,
    Stray(&'a [u8]),
}

/// Fails only at the end of the input.
#[inline]
pub(super) fn element(input: &[u8]) -> Parsed<'_, Element<'_>> {
    let is_stray = |byte: u8| !(byte.is_ascii_alphabetic() || b"();[".contains(&byte));
    alt((
        terminated(prop_ident, value_ahead).map(Element::Property),
        value(Element::NodeStart, mark(b';')),
        value(Element::TreeEnd, mark(b')')),
        value(Element::TreeStart, mark(b'(')),
        prop_ident.map(Element::NameWithoutValue),
        value(Element::ValueWithoutName, peek(mark(b'['))),
        take_while1(is_stray).map(Element::Stray),
    ))
    .parse(input)
}

/// As nom's `tag`, which is several times slower for one byte.
#[inline(always)]
fn mark(wanted: u8) -> impl Fn(&[u8]) -> Parsed<'_, ()> {
    move |input| match input {
        [first, rest @ ..] if *first == wanted => Ok((rest, ())),
        _ => Err(nom::Err::Error(Error::new(input, ErrorKind::Char))),
    }
}

/// White space may stand between any two elements, and between values.
#[inline]
pub(super) fn skip_space(input: &[u8]) -> &[u8] {
    input.trim_ascii_start()
}

#[inline]
fn space(input: &[u8]) -> Parsed<'_, ()> {
    Ok((skip_space(input), ()))
}

/// The standard has only capitals. Older versions have small letters too, and some private names
/// digits and underscores.
#[inline]
fn prop_ident(input: &[u8]) -> Parsed<'_, &[u8]> {
    let name = take_while(|byte: u8| byte.is_ascii_alphanumeric() || byte == b'_');
    verify(name, |name: &[u8]| name.first().is_some_and(u8::is_ascii_alphabetic)).parse(input)
}

/// Goes up to the `[` of a value.
#[inline]
pub(super) fn value_ahead(input: &[u8]) -> Parsed<'_, ()> {
    terminated(space, peek(mark(b'['))).parse(input)
}

/// Gives what stands between the brackets, still escaped.
#[inline]
pub(super) fn prop_value(input: &[u8], leads: LeadBytes) -> Parsed<'_, &[u8]> {
    let plain = |input| plain_text(input, leads);
    let character = || {
        let lead = verify(take(1_usize), move |byte: &[u8]| leads.contains(byte[0]));
        preceded(lead, take(1_usize))
    };
    let escaped = preceded(mark(b'\\'), alt((character(), take(1_usize))));
    let text = recognize((plain, many0_count((alt((escaped, character())), plain))));
    // Nearly every value is one run of plain text.
    preceded(mark(b'['), alt((terminated(plain, mark(b']')), terminated(text, mark(b']')))))
        .parse(input)
}

/// Up to the next byte that may end a value or escape one that would.
#[inline]
fn plain_text(input: &[u8], leads: LeadBytes) -> Parsed<'_, &[u8]> {
    /// Points and numbers are too short to repay a vector search.
    const SHORT: usize = 4;
    let is_special = |byte: &u8| matches!(byte, b']' | b'\\');
    let length = match leads {
        LeadBytes::None => input
            .iter()
            .take(SHORT)
            .position(is_special)
            .or_else(|| Some(SHORT + memchr::memchr2(b']', b'\\', input.get(SHORT..)?)?)),
        _ => input.iter().position(|byte| is_special(byte) || leads.contains(*byte)),
    };
    let (text, rest) = input.split_at(length.unwrap_or(input.len()));
    Ok((rest, text))
}

/// A name with a capital in it, up to its first value. Prose seldom looks like that.
pub(super) fn property_start(input: &[u8]) -> Parsed<'_, &[u8]> {
    let capitalised = verify(prop_ident, |name: &[u8]| name.iter().any(u8::is_ascii_uppercase));
    delimited(space, capitalised, value_ahead).parse(input)
}

/// Gives the name of a whole property.
pub(super) fn property(input: &[u8]) -> Parsed<'_, &[u8]> {
    let values = many1_count(preceded(space, |input| prop_value(input, LeadBytes::None)));
    terminated(property_start, values).parse(input)
}

/// The names in a node, of which the last may be cut short. Cyberoro leaves out the root's `;`.
pub(super) fn node(input: &[u8]) -> impl Iterator<Item = &[u8]> {
    let started: Parsed<'_, _> = preceded(space, opt(mark(b';'))).parse(input);
    let mut names =
        iterator(started.map_or(input, |(rest, _)| rest), alt((property, property_start)));
    std::iter::from_fn(move || names.next())
}

// The rest is an optimisation, which a property test holds to the grammar above.

/// `;B[pd]` or `;W[pd]`, which is nearly all of any archive, as a [`Node`] keeps it.
#[inline(always)]
pub(super) fn plain_move(text: &[u8; 6]) -> Option<u32> {
    let pairs = MOVE_PARTS.iter().zip(text.as_chunks().0);
    let parts = pairs.map(|(parts, &pair)| parts[usize::from(u16::from_le_bytes(pair))]);
    Some(parts.fold(0, |played, part| played | u32::from(part))).filter(|&played| played != 0xFFFF)
}

/// What each of the three pairs of bytes adds to the move; all bits if it is wrong.
static MOVE_PARTS: [[u16; 1 << 16]; 3] = {
    const fn pair(first: u8, second: u8) -> usize {
        u16::from_le_bytes([first, second]) as usize
    }
    let mut parts = [[u16::MAX; 1 << 16]; 3];
    parts[0][pair(b';', b'B')] = Node::color_bit(Color::Black) as u16;
    parts[0][pair(b';', b'W')] = Node::color_bit(Color::White) as u16;
    let mut line = 0;
    while line < 26 {
        parts[1][pair(b'[', b'a' + line)] = Point::new(line, 0).packed() as u16;
        parts[2][pair(b'a' + line, b']')] = Point::new(0, line).packed() as u16;
        line += 1;
    }
    parts
};

/// `PB[Shusaku]` in ASCII, with two capitals and no escape, before another such name or a move.
/// That is nearly all of any header. Gives the value's length, and the text from the next element on.
#[inline(always)]
pub(super) fn plain_property(input: &[u8]) -> Option<(usize, &[u8])> {
    let [b'A'..=b'Z', b'A'..=b'Z', b'[', value @ ..] = input else { return None };
    let length = value.iter().position(|&byte| ENDS_PLAIN_TEXT[usize::from(byte)])?;
    let rest = skip_space(value[length..].strip_prefix(b"]")?);
    matches!(rest, [b'A'..=b'Z' | b';', b'A'..=b'Z', b'[', ..]).then_some((length, rest))
}

static ENDS_PLAIN_TEXT: [bool; 256] = {
    let mut ends = [true; 256];
    let mut byte = 0;
    while byte < 128 {
        ends[byte] = matches!(byte as u8, b']' | b'\\' | b';');
        byte += 1;
    }
    ends
};
