//! What reading has found about chains, kept for as long as their surroundings stay the same.

use super::reader::Allowance;
use crate::analysis::bits::Bits;
use crate::analysis::goban::Goban;
use crate::go::{ByColor, Color};

/// How hard an attacker tries. Each level finds what those before it do.
pub(super) const LEVELS: [Allowance; 5] = [
    Allowance { quiet: 0, ko: false },
    Allowance { quiet: 1, ko: false },
    Allowance { quiet: 2, ko: false },
    Allowance { quiet: 3, ko: false },
    Allowance { quiet: 2, ko: true },
];
pub(super) const KO_LEVEL: usize = LEVELS.len() - 1;
/// What is found up to here is seldom wrong.
pub(super) const PLAIN_LEVEL: usize = 3;
/// A chain with more liberties is only looked at for whether it still has nearly so many.
const SHORT: u16 = 4;
const KEPT_FOR_A_CHAIN: usize = 48;

/// A way for the opponent to capture living stones.
#[derive(Clone, Copy)]
pub(in crate::analysis) struct Weakness<const N: usize> {
    pub stone: usize,
    pub attack: usize,
    /// The points played in the attack.
    pub zone: Bits<N>,
    /// Where a defence may be found.
    pub guards: Bits<N>,
    pub level: usize,
}

struct Finding<const N: usize> {
    /// The points that the reading depended on, and what stood on them.
    surroundings: Bits<N>,
    stones: ByColor<Bits<N>>,
    dead: Bits<N>,
    /// A stone of each chain there that had plenty of liberties.
    roomy: Bits<N>,
    read_to: usize,
    weakness: Option<Weakness<N>>,
}

/// By the first stone of each chain.
pub(super) struct Memory<const N: usize>(Vec<Vec<Finding<N>>>);

impl<const N: usize> Memory<N> {
    pub fn new() -> Self {
        Memory((0..64 * N).map(|_| Vec::new()).collect())
    }

    pub fn recall(
        &self,
        goban: &Goban<N>,
        dead: Bits<N>,
        stone: usize,
        level: usize,
    ) -> Option<Option<Weakness<N>>> {
        let found = self.0[stone].iter().rev().find(|found| {
            Color::BOTH
                .into_iter()
                .all(|color| goban.stones[color] & found.surroundings == found.stones[color])
                && dead & found.surroundings == found.dead
                && (found.read_to >= level || found.weakness.is_some())
                && found.roomy.iter().all(|stone| goban.chain(stone).liberty_count >= SHORT)
        })?;
        Some(found.weakness.filter(|weakness| weakness.level <= level))
    }

    pub fn keep(
        &mut self,
        goban: &Goban<N>,
        dead: Bits<N>,
        stone: usize,
        read_to: usize,
        tried: Bits<N>,
        weakness: Option<Weakness<N>>,
    ) {
        let chain = goban.chain(stone);
        let close = goban.near(&(chain.stones | chain.liberties | tried));
        let (mut surroundings, mut roomy) = (close, Bits::EMPTY);
        for other in goban.chains_in(close & goban.occupied()) {
            match (other.stones & close).first() {
                Some(stone) if other.liberty_count > SHORT => roomy.insert(stone),
                _ => surroundings |= goban.near(&other.stones),
            }
        }
        let (stones, dead) =
            (goban.stones.map(|stones| stones & surroundings), dead & surroundings);
        let kept = &mut self.0[stone];
        if kept.len() == KEPT_FOR_A_CHAIN {
            kept.drain(..KEPT_FOR_A_CHAIN / 4);
        }
        kept.push(Finding { surroundings, stones, dead, roomy, read_to, weakness });
    }
}
