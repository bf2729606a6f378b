//! Benson's proof of unconditional life: stones that cannot be captured even if their owner
//! passes for ever.

use super::bits::Bits;
use super::goban::Goban;
use crate::board::{Color, Point, Position};

pub(super) struct Proof<const N: usize> {
    pub stones: Bits<N>,
    /// The eyes that keep them alive. No enemy stone in these can live.
    pub eyes: Bits<N>,
}

pub(super) fn prove<const N: usize>(goban: &Goban<N>, color: Color) -> Proof<N> {
    let mut stones = goban.stones[color];
    let liberties = goban.near(&stones);
    let spaces = (goban.empty | goban.stones[color.opponent()]).components(goban.stride);
    let mut eyes: Vec<_> =
        spaces.filter(|space| ((*space & goban.empty) - liberties).is_empty()).collect();
    let is_vital = |eye: &Bits<N>, liberties: Bits<N>| {
        eye.meets(&liberties) && ((*eye & goban.empty) - liberties).is_empty()
    };
    loop {
        let mut mortal = Bits::EMPTY;
        for chain in goban.chains_in(stones) {
            if eyes.iter().filter(|eye| is_vital(eye, chain.liberties)).nth(1).is_none() {
                mortal |= chain.stones;
            }
        }
        if mortal.is_empty() {
            return Proof {
                stones,
                eyes: eyes
                    .into_iter()
                    .filter(|eye| goban.near(&stones).meets(eye))
                    .fold(Bits::EMPTY, |all, eye| all | eye),
            };
        }
        stones -= mortal;
        eyes.retain(|eye| !goban.near(&mortal).meets(eye));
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
