//! Judgments about damaged text, shared by the splitter and the parser so that they agree.
//!
//! None looks further than [`REACH`], which keeps both linear and lets the splitter stream.

use super::Id;
use super::charset::LeadBytes;
use super::spec::{self, Role};
use super::tokens::{property_start, skip_space, value_text};

pub(super) const REACH: usize = 4096;

fn near(text: &[u8]) -> &[u8] {
    &text[..text.len().min(REACH)]
}

pub(super) fn without_bom(text: &[u8]) -> &[u8] {
    text.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(text)
}

/// Whether `text`, which follows a `]`, goes on as SGF would.
#[inline]
pub(super) fn syntax_follows(text: &[u8]) -> bool {
    let text = skip_space(near(text));
    if let [] | [b'[', ..] | [b'A'..=b'Z', b'A'..=b'Z', b'[', ..] = text {
        return true;
    }
    let marks = text.iter().take_while(|b| b"();".contains(b) || b.is_ascii_whitespace()).count();
    let (marks, rest) = text.split_at(marks);
    // Anything may follow the end of a game, unless it is the rest of a value.
    let may_end_game = || marks.contains(&b')');
    rest.is_empty()
        || property_start(rest).is_ok()
        || (may_end_game() && !(marks.len() <= 3 && surplus_bracket(rest).is_some()))
}

/// The offset of the first `]` that closes nothing, if it comes before the next move or game.
fn surplus_bracket(text: &[u8]) -> Option<usize> {
    let text = near(text);
    let mut depth = 0;
    for at in memchr::memchr2_iter(b'[', b']', text) {
        match (&text[..at], text[at]) {
            ([.., b';', b'A'..=b'Z'] | [.., b';', b'A'..=b'Z', b'A'..=b'Z'], b'[') => return None,
            (_, b'[') => depth += 1,
            ([.., b'\\'], _) => depth = 0.max(depth - 1),
            _ if depth == 0 => return Some(at),
            _ => depth -= 1,
        }
    }
    None
}

/// If the `]` before `text` was meant as part of its value: the offset of the next `]` to try.
#[inline]
pub(super) fn value_goes_on(text: &[u8]) -> Option<usize> {
    if syntax_follows(text) { None } else { surplus_bracket(text) }
}

/// The properties at the start of `text`, which follows a `(`, if a `;` comes first.
fn first_node(text: &[u8]) -> impl Iterator<Item = Id> {
    let mut rest = skip_space(near(text)).strip_prefix(b";").unwrap_or_default();
    std::iter::from_fn(move || {
        let (inside, name) = property_start(skip_space(rest)).ok()?;
        rest = value_text(inside, LeadBytes::None).ok()?.0;
        while let Some(inside) = skip_space(rest).strip_prefix(b"[") {
            rest = value_text(inside, LeadBytes::None).map_or(&[], |(rest, _)| rest);
        }
        Some(Id::read(name))
    })
}

/// How many header properties the node after a `(` has.
pub(super) fn header_size(text: &[u8]) -> usize {
    first_node(text).filter(|&id| spec::is_header(id)).count()
}

pub(super) fn first_node_has(text: &[u8], role: Role) -> bool {
    first_node(text).any(|id| spec::of(id).is_some_and(|spec| spec.role == role))
}

/// Where a game begins.
#[derive(Clone, Copy)]
pub(super) struct Start {
    /// The first `(`, or the `;` if there is none.
    pub at: usize,
    /// Just after the last `(`.
    pub body: usize,
}

/// Finds the first game in `text`. After other text, only a standard property is convincing.
pub(super) fn find_start(text: &[u8]) -> Option<Start> {
    let mut at = text.len() - skip_space(without_bom(skip_space(text))).len();
    let first = at;
    if text.get(at) == Some(&b';') && header_size(&text[at..]) > 0 {
        return Some(Start { at, body: at });
    }
    loop {
        at += memchr::memchr(b'(', &text[at..])?;
        let run = text[at..].iter().take_while(|&&b| b == b'(' || b.is_ascii_whitespace()).count();
        let body = at + text[at..at + run].trim_ascii_end().len();
        let next = near(&text[at + run..]);
        let starts_with = |text, wanted: fn(Id) -> bool| {
            property_start(skip_space(text)).is_ok_and(|(_, name)| wanted(Id::read(name)))
        };
        let is_game = match next.strip_prefix(b";") {
            Some(_) if at == first => true,
            Some(node) => {
                let marks = node.iter().take_while(|&&b| b == b';' || b.is_ascii_whitespace());
                starts_with(&node[marks.count()..], |id| spec::of(id).is_some())
                    || header_size(next) > 0
            }
            None if at == first => starts_with(next, |_| true),
            None => starts_with(next, |id| spec::is_header(id) || id == Id::TE),
        };
        if is_game {
            return Some(Start { at, body });
        }
        at += run;
    }
}

/// Whether text outside a game holds what look like moves or stones.
pub(super) fn looks_like_sgf(text: &[u8]) -> bool {
    memchr::memchr_iter(b'[', text).any(|at| {
        matches!(
            (&text[..at], &text[at + 1..]),
            ([.., b'B' | b'W'], [b'a'..=b'z', b'a'..=b'z', b']', ..])
                | ([.., b';', b'A'..=b'Z'] | [.., b';', b'A'..=b'Z', b'A'..=b'Z'], _)
        )
    })
}
