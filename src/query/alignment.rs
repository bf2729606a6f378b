//! How the moves of two records line up.

use std::cmp::Reverse;

use super::stones::{Stone, Stones};
use crate::board::Symmetry;

/// Places are indices into the moves of the two records.
#[derive(Debug, Default)]
pub(crate) struct Alignment {
    /// Turns the first record to lie as the second does.
    pub symmetry: Symmetry,
    pub same_start: bool,
    /// The moves that agree from the beginning.
    pub common: usize,
    /// The same move, out of order.
    pub transposed: Vec<(usize, usize)>,
    /// Moves that the other record lacks, within the length of the shorter.
    pub only: [Vec<usize>; 2],
}

impl Alignment {
    /// `None` if the boards differ.
    pub fn of(first: &Stones, second: &Stones) -> Option<Alignment> {
        let fitting =
            Symmetry::eight().filter(|symmetry| symmetry.size_after(first.size()) == second.size());
        let mut played = [false; 1 << 13];
        second.moves.iter().for_each(|stone| played[usize::from(stone.0)] = true);
        let choices = fitting.map(|symmetry| (symmetry, first.turned(symmetry)));
        let (symmetry, turned) = choices.min_by_key(|(_, turned)| {
            let in_place = turned.moves.iter().zip(&second.moves).filter(|(a, b)| a == b).count();
            let anywhere = turned.moves.iter().filter(|stone| played[usize::from(stone.0)]).count();
            Reverse(in_place + anywhere + usize::from(turned.start == second.start))
        })?;
        let length = turned.moves.len().min(second.moves.len());
        let common = turned.moves.iter().zip(&second.moves).take_while(|(a, b)| a == b).count();
        // Most copies agree throughout, and have no moves to pair.
        let compared = if common == length { 0 } else { length };
        let (pairs, only) = pair_up(&turned.moves[..compared], &second.moves[..compared]);
        Some(Alignment {
            symmetry,
            same_start: turned.start == second.start,
            common,
            transposed: out_of_order(pairs),
            only,
        })
    }

    pub fn differences(&self) -> usize {
        self.transposed.len() + self.only[0].len().max(self.only[1].len())
    }
}

/// How a copy stands to its original.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Kind {
    Exact,
    Truncated,
    Near,
}

impl Kind {
    #[cfg_attr(not(feature = "cli"), allow(dead_code))]
    pub fn name(self) -> &'static str {
        ["exact", "truncated", "near"][self as usize]
    }

    pub fn of(alignment: &Alignment, copy: &Stones, original: &Stones) -> Kind {
        match alignment.differences() {
            0 if alignment.same_start && copy.moves.len() == original.moves.len() => Kind::Exact,
            0 if alignment.same_start => Kind::Truncated,
            _ => Kind::Near,
        }
    }
}

type Pairs = Vec<(usize, usize)>;

/// Moves that agree in place are partners. Of the rest, the nth play on a point goes with the nth.
fn pair_up(first: &[Stone], second: &[Stone]) -> (Pairs, [Vec<usize>; 2]) {
    let (same, others): (Vec<usize>, Vec<usize>) =
        (0..first.len()).partition(|&at| first[at] == second[at]);
    let mut pairs: Pairs = same.into_iter().map(|at| (at, at)).collect();
    let [mut a, mut b] = [first, second].map(|moves| {
        let mut sorted: Vec<_> = others.iter().map(|&at| (moves[at], at)).collect();
        sorted.sort_unstable();
        sorted.into_iter().peekable()
    });
    let mut only = [Vec::new(), Vec::new()];
    while let Some((x, y)) = a.peek().copied().zip(b.peek().copied()) {
        match x.0.cmp(&y.0) {
            std::cmp::Ordering::Less => only[0].extend(a.next().map(|stone| stone.1)),
            std::cmp::Ordering::Greater => only[1].extend(b.next().map(|stone| stone.1)),
            std::cmp::Ordering::Equal => {
                pairs.extend(a.next().zip(b.next()).map(|(x, y)| (x.1, y.1)))
            }
        }
    }
    for (list, rest) in only.iter_mut().zip([a, b]) {
        list.extend(rest.map(|stone| stone.1));
        list.sort_unstable();
    }
    pairs.sort_unstable();
    (pairs, only)
}

/// The pairs that have moved and lie outside the longest run that rises in both records.
fn out_of_order(mut pairs: Pairs) -> Pairs {
    let (mut tails, mut before): (Vec<usize>, Vec<Option<usize>>) = (Vec::new(), Vec::new());
    for (index, pair) in pairs.iter().enumerate() {
        let length = tails.partition_point(|&tail| pairs[tail].1 < pair.1);
        before.push(length.checked_sub(1).map(|shorter| tails[shorter]));
        match tails.get_mut(length) {
            Some(tail) => *tail = index,
            None => tails.push(index),
        }
    }
    let mut is_in_order = vec![false; pairs.len()];
    std::iter::successors(tails.last().copied(), |&index| before[index])
        .for_each(|index| is_in_order[index] = true);
    let moved: std::collections::HashSet<_> = pairs
        .iter()
        .zip(&is_in_order)
        .filter(|(_, stays)| !**stays)
        .map(|(pair, _)| *pair)
        .collect();
    // Of two moves that changed places, one is always in the run; both are named.
    pairs.retain(|&(a, b)| a != b && (moved.contains(&(a, b)) || moved.contains(&(b, a))));
    pairs
}
