//! Benson's proof of unconditional life: stones that cannot be captured even if their owner
//! passes for ever.

use super::bits::Bits;
use super::goban::Goban;
use crate::go::{Color, Point, Position};

pub(super) struct Proof<const N: usize> {
    pub stones: Bits<N>,
    /// The eyes that keep them alive. No enemy stone in these can live.
    pub eyes: Bits<N>,
}

pub(super) fn prove<const N: usize>(goban: &Goban<N>, color: Color) -> Proof<N> {
    prove_among(goban.stones[color], goban.board() - goban.stones[color], goban.empty, goban.stride)
}

/// `spaces` are the other points that `stones` wall in.
pub(super) fn prove_among<const N: usize>(
    mut stones: Bits<N>,
    spaces: Bits<N>,
    empty: Bits<N>,
    stride: usize,
) -> Proof<N> {
    let mut eyes = spaces - ((spaces & empty) - stones.grown(stride)).flooded(&spaces, stride);
    loop {
        let mut mortal = Bits::EMPTY;
        for chain in stones.components(stride) {
            let beside = chain.grown(stride);
            // An eye serves a chain if each of its empty points is a liberty.
            let vital = eyes - ((eyes & empty) - beside).flooded(&eyes, stride);
            let mut touched = vital.components(stride).filter(|eye| eye.meets(&beside));
            if touched.nth(1).is_none() {
                mortal |= chain;
            }
        }
        if mortal.is_empty() {
            return Proof { stones, eyes: (eyes & stones.grown(stride)).flooded(&eyes, stride) };
        }
        stones -= mortal;
        eyes -= (eyes & mortal.grown(stride)).flooded(&eyes, stride);
        if !eyes.has_several() {
            return Proof { stones: Bits::EMPTY, eyes: Bits::EMPTY };
        }
    }
}

/// The stones inside pass-alive territory, which cannot live however many moves their owner gets.
pub(crate) fn surely_dead(position: &Position) -> Vec<Point> {
    let goban = Goban::<45>::new(position);
    let mut dead = Bits::EMPTY;
    for color in Color::BOTH {
        let (proof, own) = (prove(&goban, color), goban.stones[color]);
        let enemy = goban.stones[color.opponent()];
        for space in (goban.empty | enemy).components(goban.stride) {
            let walls = goban.near(&space) & own;
            // Two eyes would need two points that touch no wall.
            let is_small = (space - goban.near(&own)).len() < 2 || space.meets(&proof.eyes);
            if is_small && !walls.is_empty() && (walls - proof.stones).is_empty() {
                dead |= space & enemy;
            }
        }
    }
    goban.points(dead)
}
