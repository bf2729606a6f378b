//! Judgments about damaged text, shared by the splitter and the parser so that they agree.
//!
//! None looks further than `REACH`, which keeps both linear and lets the splitter stream.

use super::first_node::FirstNode;
use super::grammar::{self, REACH, near, property_start, skip_space};
use super::{Id, spec};
use crate::text::without_bom;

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

/// If the `]` that ends `before` was meant as part of its value: the offset in `after` of the next
/// `]` to try.
#[inline]
pub(super) fn value_goes_on(before: &[u8], after: &[u8]) -> Option<usize> {
    if syntax_follows(after) {
        return None;
    }
    // What follows the end of a game may be the rest of another, which has lost its start.
    let may_end_game = skip_space(after).starts_with(b")");
    surplus_bracket(after).filter(|_| !may_end_game || closes_inner_bracket(before))
}

/// Whether the `]` that ends `before` answers a `[` in the text, as in `C[(see [1]`.
fn closes_inner_bracket(before: &[u8]) -> bool {
    let text = &before[before.len().saturating_sub(REACH)..before.len() - 1];
    memchr::memrchr2(b'[', b']', text).is_some_and(|at| {
        text[at] == b'[' && !matches!(text[..at].trim_ascii_end(), [.., b'A'..=b'Z' | b']'])
    })
}

/// Whether `text`, which follows a `(`, has a `;` and then a standard property with a value.
pub(super) fn starts_with_node(text: &[u8]) -> bool {
    let text = skip_space(near(text));
    let marks = text.iter().take_while(|&&byte| byte == b';' || byte.is_ascii_whitespace()).count();
    let is_standard =
        |(value, name): (&[u8], _)| spec::of(Id::read(name)).is_some() && !value.starts_with(b"[]");
    marks > 0 && property_start(&text[marks..]).is_ok_and(is_standard)
}

/// Whether the SGF at the start of `text` is only quoted in a value, with its `]` escaped.
pub(super) fn is_quoted(text: &[u8]) -> bool {
    let text = near(text);
    let Some(at) = memchr::memchr(b']', text).filter(|&at| text[..at].ends_with(b"\\")) else {
        return false;
    };
    let after = skip_space(&text[at + 1..]);
    matches!(after, [b';' | b'(' | b')' | b'[', ..]) || property_start(after).is_ok()
}

/// Where a game begins.
#[derive(Clone, Copy)]
pub(super) struct Start {
    /// The first `(`, or else the first byte that is the game's.
    pub at: usize,
    /// Just after the last `(`, or else the first node or property that is whole.
    pub body: usize,
    /// Whether the game is what is left of one that has lost its start.
    pub is_lost: bool,
}

pub(super) fn find_start(text: &[u8]) -> Option<Start> {
    let first = text.len() - skip_space(without_bom(skip_space(text))).len();
    if text.get(first) == Some(&b';') && FirstNode::of(&text[first..]).has_header() {
        return Some(Start { at: first, body: first, is_lost: false });
    }
    let whole = whole_start(text, first);
    let before = &text[first..whole.map_or(text.len(), |start| start.at)];
    let lost = |body| Start { at: first, body: first + body, is_lost: true };
    if before.is_empty() {
        return whole;
    }
    let bare = || ends_a_value(before, &text[first + before.len()..]).then_some(before.len());
    fragment_body(before).or_else(bare).map(lost).or(whole)
}

pub(crate) fn holds_a_game(text: &[u8]) -> bool {
    find_start(text).is_some()
}

/// Where reading can start in a text that is the end of a game.
#[cold]
fn fragment_body(text: &[u8]) -> Option<usize> {
    let ends_a_tree = |at: usize| matches!(skip_space(&text[at + 1..]), [] | [b')', ..]);
    let last = memchr::memrchr_iter(b']', text).find(|&at| ends_a_tree(at))?;
    let is_whole_property = |from: usize| {
        grammar::property(near(&text[from..]))
            .is_ok_and(|(_, name)| spec::of(Id::read(name)).is_some())
    };
    let mark =
        memchr::memchr2_iter(b';', b']', &text[..last]).find(|&at| is_whole_property(at + 1));
    let after_mark = mark.map(|at| at + usize::from(text[at] == b']'));
    // A name at the very start may be the end of a longer one, unless it has two letters.
    if matches!(text, [b'A'..=b'Z', b'A'..=b'Z', b'[', ..]) && is_whole_property(0) {
        return Some(0);
    }
    after_mark.or(looks_like_sgf(text).then_some(0).filter(|_| is_whole_property(0)))
}

/// Whether all that is left before some variations is the end of a value.
fn ends_a_value(text: &[u8], after: &[u8]) -> bool {
    text.trim_ascii_end().ends_with(b"]")
        && !text.contains(&b'[')
        && after.first() == Some(&b'(')
        && !FirstNode::of(&after[1..]).has_header()
}

/// The first `(` of a game. After other text, only a standard property is convincing.
fn whole_start(text: &[u8], first: usize) -> Option<Start> {
    let mut at = first;
    loop {
        at += memchr::memchr(b'(', &text[at..])?;
        let run = text[at..].iter().take_while(|&&b| b == b'(' || b.is_ascii_whitespace()).count();
        let body = at + text[at..at + run].trim_ascii_end().len();
        let next = near(&text[at + run..]);
        let starts_with = |text, wanted: fn(Id) -> bool| {
            property_start(text).is_ok_and(|(_, name)| wanted(Id::read(name)))
        };
        let is_game = match next.strip_prefix(b";") {
            Some(_) if at == first => true,
            Some(node) => {
                let marks = node.iter().take_while(|&&b| b == b';' || b.is_ascii_whitespace());
                starts_with(&node[marks.count()..], |id| spec::of(id).is_some())
                    || FirstNode::of(next).has_header()
            }
            None if at == first => starts_with(next, |_| true),
            None => starts_with(next, |id| spec::is_header(id) || id == Id::TE),
        };
        if is_game {
            return Some(Start { at, body, is_lost: false });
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
