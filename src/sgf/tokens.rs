//! The pieces of SGF's grammar, as nom parsers over bytes.

use nom::bytes::complete::{tag, take_while, take_while1};
use nom::combinator::{recognize, value, verify};
use nom::error::{Error, ErrorKind};
use nom::sequence::terminated;
use nom::{IResult, Parser, branch::alt};

use super::Node;
use super::charset::LeadBytes;
use crate::board::{Color, Point};

const SHORT_VALUE: usize = 4;

/// How far a judgment about damaged text may look ahead.
pub(super) const REACH: usize = 4096;

pub(super) fn near(text: &[u8]) -> &[u8] {
    &text[..text.len().min(REACH)]
}

type Parsed<'a, T> = IResult<&'a [u8], T>;

#[derive(Clone, Copy)]
pub(super) enum Token<'a> {
    Open,
    Close,
    Semicolon,
    Name(&'a [u8]),
    Bracket,
    Stray(&'a [u8]),
}

/// Fails only at the end of the input.
#[inline]
pub(super) fn token(input: &[u8]) -> Parsed<'_, Token<'_>> {
    let is_stray = |byte: u8| !(byte.is_ascii_alphabetic() || b"();[".contains(&byte));
    alt((
        name.map(Token::Name),
        value(Token::Bracket, tag("[")),
        value(Token::Semicolon, tag(";")),
        value(Token::Close, tag(")")),
        value(Token::Open, tag("(")),
        take_while1(is_stray).map(Token::Stray),
    ))
    .parse(input)
}

#[inline]
pub(super) fn skip_space(input: &[u8]) -> &[u8] {
    input.trim_ascii_start()
}

/// Letters, then also the digits and underscores that some private names have.
#[inline]
fn name(input: &[u8]) -> Parsed<'_, &[u8]> {
    let tail = take_while(|byte: u8| byte.is_ascii_alphanumeric() || byte == b'_');
    recognize((take_while1(|byte: u8| byte.is_ascii_alphabetic()), tail)).parse(input)
}

/// A name with a capital in it, and the `[` after it.
pub(super) fn property_start(input: &[u8]) -> Parsed<'_, &[u8]> {
    let capitalised = verify(name, |name: &[u8]| name.iter().any(u8::is_ascii_uppercase));
    let space = take_while(|byte: u8| byte.is_ascii_whitespace());
    terminated(capitalised, (space, tag("["))).parse(input)
}

/// `;B[pd]` or `;W[pd]`, which is nearly all of any archive, matched as one word.
#[inline(always)]
pub(super) fn plain_move(input: &[u8]) -> Parsed<'_, u32> {
    const FRAME: u64 = u64::from_le_bytes(*b"\xFF\0\xFF\0\0\xFF\0\0");
    const MARKS: u64 = u64::from_le_bytes(*b";\0[\0\0]\0\0");
    if let Some(word) = input.first_chunk::<8>()
        && u64::from_le_bytes(*word) & FRAME == MARKS
    {
        let [colors, columns, rows] = &MOVE_PARTS;
        let played = colors[usize::from(word[1])]
            | columns[usize::from(word[3])]
            | rows[usize::from(word[4])];
        if played != u32::MAX {
            return Ok((&input[6..], played));
        }
    }
    Err(nom::Err::Error(Error::new(input, ErrorKind::Tag)))
}

/// What each byte adds to a [`Node`]'s move as its colour, column and row; all bits if it is wrong.
static MOVE_PARTS: [[u32; 256]; 3] = {
    let mut parts = [[u32::MAX; 256]; 3];
    parts[0][b'B' as usize] = Node::color_bit(Color::Black);
    parts[0][b'W' as usize] = Node::color_bit(Color::White);
    let mut line = 0;
    while line < 26 {
        parts[1][(b'a' + line) as usize] = Point::new(line, 0).packed() as u32;
        parts[2][(b'a' + line) as usize] = Point::new(0, line).packed() as u32;
        line += 1;
    }
    parts
};

/// What follows a `[`, up to the first `]` that is neither escaped nor half of a character.
#[inline]
pub(super) fn value_text(input: &[u8], leads: LeadBytes) -> Parsed<'_, &[u8]> {
    let mut at = 0;
    while let Some(rest) = input.get(at..) {
        let special = match leads {
            // Most values are too short to repay a vector search.
            LeadBytes::None => {
                match rest.iter().take(SHORT_VALUE).position(|&b| b == b']' || b == b'\\') {
                    None => rest
                        .get(SHORT_VALUE..)
                        .and_then(|long| memchr::memchr2(b']', b'\\', long))
                        .map(|at| at + SHORT_VALUE),
                    found => found,
                }
            }
            _ => rest.iter().position(|&b| b == b']' || b == b'\\' || leads.contains(b)),
        };
        let Some(skipped) = special else { break };
        at += skipped;
        match input[at..] {
            [b']', ..] => return Ok((&input[at + 1..], &input[..at])),
            [b'\\', escaped, ..] if leads.contains(escaped) => at += 3,
            _ => at += 2,
        }
    }
    Err(nom::Err::Error(Error::new(input, ErrorKind::Eof)))
}
