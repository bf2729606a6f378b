//! The pieces of SGF's grammar, as nom parsers over bytes.

use nom::bytes::complete::{tag, take_while, take_while1};
use nom::combinator::{recognize, value, verify};
use nom::error::{Error, ErrorKind};
use nom::sequence::terminated;
use nom::{IResult, Parser, branch::alt};

use super::charset::LeadBytes;
use crate::board::{Color, Point};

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
pub(super) fn plain_move(input: &[u8]) -> Parsed<'_, (Color, Point)> {
    const FRAME: u64 = u64::from_le_bytes(*b"\xFF\xFF\xFF\0\0\xFF\0\0");
    const BLACK: u64 = u64::from_le_bytes(*b";B[\0\0]\0\0");
    const WHITE: u64 = u64::from_le_bytes(*b";W[\0\0]\0\0");
    if let Some(word) = input.first_chunk::<8>() {
        let frame = u64::from_le_bytes(*word) & FRAME;
        let (x, y) = (word[3].wrapping_sub(b'a'), word[4].wrapping_sub(b'a'));
        if ((frame == BLACK) | (frame == WHITE)) && x < 26 && y < 26 {
            let color = if frame == BLACK { Color::Black } else { Color::White };
            return Ok((&input[6..], (color, Point::new(x, y))));
        }
    }
    Err(nom::Err::Error(Error::new(input, ErrorKind::Tag)))
}

/// What follows a `[`, up to the first `]` that is neither escaped nor half of a character.
#[inline]
pub(super) fn value_text(input: &[u8], leads: LeadBytes) -> Parsed<'_, &[u8]> {
    let mut at = 0;
    while let Some(rest) = input.get(at..) {
        let special = match leads {
            LeadBytes::None => memchr::memchr2(b']', b'\\', rest),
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
