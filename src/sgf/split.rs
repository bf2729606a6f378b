//! Cuts a text into games without parsing them, so that workers can parse side by side.
//!
//! The pieces tile the input: text between games stays with the game before it. A damaged game
//! costs no other: see `unclosed` for one that has lost its end, and [`fragment_end`] for one that
//! has lost its start.

use super::MAX_GAME_BYTES;
use super::first_node::FirstNode;
use super::grammar::{REACH, skip_space};
use super::lookahead::{self, Start};
use super::parens::{Paren, Parens};
pub(crate) use super::unclosed::Boundary;
use super::unclosed::{self, Branch, MANY};

/// Root properties inside an open game start a new game if the old one is still open this much
/// later, or if this many such nodes come to be nested in each other. Weaker signs count only if
/// the game never closes.
const PATIENCE: usize = 1 << 20;
const NESTED_ROOTS: usize = 3;

/// The end of the first game of a text.
pub(crate) struct Cut {
    pub first: Boundary,
    /// The ends of other unclosed games, found on the way. Looking for each again from its own
    /// start would take quadratic time.
    pub later: Vec<Boundary>,
}

impl From<usize> for Cut {
    fn from(at: usize) -> Cut {
        Cut { first: Boundary { at, is_unclear: false }, later: Vec::new() }
    }
}

/// `None` asks for more input, and is never the answer when `complete` says that there is no more.
pub(crate) fn first_game(text: &[u8], complete: bool) -> Option<Cut> {
    let is_settled = |looked_at: usize| complete || looked_at + 2 * REACH <= text.len();
    let Some(start) = lookahead::find_start(text) else {
        return complete.then(|| text.len().into());
    };
    if start.is_lost {
        let (end, looked_at) = fragment_end(text, start.body);
        return is_settled(looked_at).then(|| end.into());
    }
    match scan(text, start) {
        Scanned::Closed(end) => {
            let (end, looked_at) = next_start(text, end);
            is_settled(looked_at).then(|| end.into())
        }
        Scanned::Open { branches, horizon, is_game_there } => {
            if !is_settled(horizon) && text.len() <= MAX_GAME_BYTES + 2 * REACH {
                return None;
            }
            let mut later = unclosed::boundaries(&text[..horizon], start.body, &branches);
            if !is_game_there && (horizon < text.len() || !complete) {
                later.pop();
            }
            later.retain(|boundary| is_settled(boundary.at));
            (!later.is_empty()).then(|| Cut { first: later.remove(0), later })
        }
    }
}

enum Scanned {
    /// Just after the game's `)`.
    Closed(usize),
    /// Given up at `horizon`.
    Open { branches: Vec<Branch>, horizon: usize, is_game_there: bool },
}

fn scan(text: &[u8], start: Start) -> Scanned {
    let mut branches: Vec<Branch> = Vec::new();
    // Places in `branches`: of the open ones, of those with root properties, and of both at once.
    let (mut open, mut roots, mut open_roots) = (Vec::new(), Vec::<usize>::new(), Vec::new());
    for (at, paren) in Parens::new(text, start.body) {
        let is_root = paren == Paren::Open && FirstNode::of(&text[at + 1..]).has_root_property;
        if paren == Paren::Intruder || (is_root && open_roots.len() + 1 == NESTED_ROOTS) {
            return Scanned::Open { branches, horizon: at, is_game_there: true };
        }
        if paren == Paren::Open {
            roots.extend(is_root.then_some(branches.len()));
            open_roots.extend(is_root.then_some(branches.len()));
            open.push(branches.len());
            branches.push(Branch { at, is_closed: false });
            continue;
        }
        let Some(closed) = open.pop() else { return Scanned::Closed(at + 1) };
        branches.truncate(closed + 1);
        branches[closed].is_closed = true;
        open_roots.pop_if(|root| *root == closed);
        while roots.pop_if(|root| *root > closed).is_some() {}
        // A game that has lost its start must not lend this one its `)`.
        let is_broken_off = || !matches!(skip_space(&text[at + 1..]), [] | [b'(' | b')', ..]);
        if roots.first().is_some_and(|&root| at - branches[root].at > PATIENCE || is_broken_off()) {
            return Scanned::Open { branches, horizon: at + 1, is_game_there: false };
        }
    }
    Scanned::Open { branches, horizon: text.len(), is_game_there: false }
}

/// Where the piece of a game that closes at `end` stops, and how far that was judged from.
fn next_start(text: &[u8], end: usize) -> (usize, usize) {
    let rest = &text[end..];
    match lookahead::find_start(rest) {
        // Nodes directly after a `)` are this game's own, cut off by a spare parenthesis.
        Some(next) if next.is_lost && matches!(rest, [b';' | b')', ..]) => {
            let (stop, looked_at) = fragment_end(rest, next.body);
            (end + stop, end + looked_at)
        }
        Some(next) => (end + next.at, end + next.body),
        None => (text.len(), text.len()),
    }
}

/// The end of a game that has lost its start, and how far that was judged from. Trees after it
/// are its variations only if a spare `)` follows them directly.
fn fragment_end(text: &[u8], body: usize) -> (usize, usize) {
    let (mut depth, mut last_close) = (0_usize, None);
    // The trees since the last spare `)`: where they start, and how many they are.
    let (mut trees, mut count) = (None, 0);
    for (at, paren) in Parens::new(text, body) {
        let stop = trees.unwrap_or(at);
        let gap = last_close.filter(|_| depth == 0).map(|from| (from, &text[from..at]));
        if let Some((from, gap)) = gap.filter(|gap| lookahead::looks_like_sgf(gap.1)) {
            return (trees.unwrap_or(from + gap.len() - skip_space(gap).len()), at);
        }
        match paren {
            Paren::Intruder => return (stop, at),
            _ if at - stop > PATIENCE => return (stop, at),
            Paren::Open if depth == 0 => {
                let node = FirstNode::of(&text[at + 1..]);
                if node.has_header() || node.is_problem() || count == MANY {
                    return (stop, at);
                }
                (trees, count, depth) = (Some(stop), count + 1, 1);
            }
            Paren::Open => depth += 1,
            Paren::Close if depth == 0 => (trees, count, last_close) = (None, 0, Some(at + 1)),
            Paren::Close => (depth, last_close) = (depth - 1, Some(at + 1)),
        }
    }
    (trees.unwrap_or(text.len()), text.len())
}

/// Where to pick up after a game too large to read.
pub(crate) fn next_header(text: &[u8]) -> Option<usize> {
    memchr::memchr_iter(b'(', text).find(|&at| FirstNode::of(&text[at + 1..]).has_header())
}
