//! How the moves of two records line up.

use std::cmp::Reverse;

use crate::go::Symmetry;
use crate::record::stones::{Stone, Stones};

/// Places are indices into the moves of the two records.
#[derive(Debug, Default)]
pub(crate) struct Alignment {
    /// Turns the first record to lie as the second does.
    pub symmetry: Symmetry,
    /// Whether its colours must be exchanged too.
    pub swapped: bool,
    pub same_start: bool,
    /// The moves that agree from the beginning.
    pub common: usize,
    /// The same move, out of order.
    pub transposed: Vec<(usize, usize)>,
    /// Moves that the other record lacks, within the length of the shorter.
    pub only: [Vec<usize>; 2],
}

impl Alignment {
    /// `None` if the boards differ. The other order gives the same answer from the other side.
    pub fn of(first: &Stones, second: &Stones) -> Option<Alignment> {
        let is_first_less = (first.moves.len(), first) <= (second.moves.len(), second);
        let (less, more) = if is_first_less { (first, second) } else { (second, first) };
        let mut found = Alignment::onto(less, more)?;
        if !found.transposed.is_empty() {
            // Which moves are out of order is a greedy choice, and may be better from the other side.
            let other = Alignment::onto(more, less)?.reversed();
            found = if other.differences() < found.differences() { other } else { found };
        }
        Some(if is_first_less { found } else { found.reversed() })
    }

    fn reversed(mut self) -> Alignment {
        self.only.reverse();
        self.transposed.iter_mut().for_each(|pair| *pair = (pair.1, pair.0));
        self.transposed.sort_unstable();
        Alignment { symmetry: self.symmetry.inverse(), ..self }
    }

    fn onto(first: &Stones, second: &Stones) -> Option<Alignment> {
        let (symmetry, swapped) = orientation(first, second)?;
        let turned = first.turned(symmetry);
        let turned = if swapped { turned.swapped() } else { turned };
        let length = turned.moves.len().min(second.moves.len());
        let common = turned.common(second);
        // Most copies agree throughout, and have no moves to pair.
        let compared = if common == length { 0 } else { length };
        let (pairs, only) = pair_up(&turned.moves[..compared], &second.moves[..compared]);
        Some(Alignment {
            symmetry,
            swapped,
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

/// The turn, and whether the colours are exchanged, by which `first` is most like `second`.
fn orientation(first: &Stones, second: &Stones) -> Option<(Symmetry, bool)> {
    let (size, opener) = (first.size(), |stones: &Stones| Some(stones.moves.first()?.color()));
    let may_swap =
        opener(first).is_none() || opener(first) != opener(second) || first.has_own_start();
    let fitting = Symmetry::eight().filter(|symmetry| symmetry.size_after(size) == second.size());
    let choices = [false, true].into_iter().filter(|&swapped| may_swap || !swapped);
    let choices = choices.flat_map(|swapped| fitting.clone().map(move |turn| (turn, swapped)));
    let laid = |stone: &Stone, (symmetry, swapped): (Symmetry, bool)| {
        if swapped { stone.swapped() } else { *stone }.turned(symmetry, size)
    };
    let has_same_start = |way| {
        let is_there = |stone| second.start.binary_search(&laid(stone, way)).is_ok();
        first.start.len() == second.start.len() && first.start.iter().all(is_there)
    };
    let pairs = |way| first.moves.iter().map(move |stone| laid(stone, way)).zip(&second.moves);
    // Most copies agree throughout, and a wrong turn shows at once.
    let agrees = |&way: &(Symmetry, bool)| pairs(way).all(|(a, b)| a == *b) && has_same_start(way);
    choices.clone().find(agrees).or_else(|| {
        let mut played = [false; 1 << 13];
        second.moves.iter().for_each(|stone| played[usize::from(stone.0)] = true);
        choices.min_by_key(|&way| {
            let likeness = |(a, b): (Stone, &Stone)| {
                usize::from(a == *b) + usize::from(played[usize::from(a.0)])
            };
            Reverse((has_same_start(way), pairs(way).map(likeness).sum::<usize>()))
        })
    })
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
