//! Benson's proof of unconditional life: stones that cannot be captured even if their owner
//! passes for ever.

use super::bits::Bits;
use super::goban::Goban;
use crate::board::Color;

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
