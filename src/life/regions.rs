//! How the board divides, given which stones are dead.

use super::bits::Bits;
use super::goban::Goban;
use crate::board::{ByColor, Color};

pub(super) struct Regions<const N: usize> {
    pub living: ByColor<Bits<N>>,
    /// Empty points and dead stones that only one player's living stones reach.
    pub territory: ByColor<Bits<N>>,
    /// Those that both reach.
    pub neutral: Bits<N>,
    /// Neutral points that do not touch both players. A finished game has next to none.
    pub loose: Bits<N>,
}

impl<const N: usize> Regions<N> {
    pub fn of(goban: &Goban<N>, dead: Bits<N>) -> Self {
        let open = goban.empty | dead;
        let living = goban.stones.map(|stones| stones - dead);
        let touched = living.map(|stones| goban.near(&stones) & open);
        let reach = touched.map(|points| points.flooded(&open, goban.stride));
        let neutral = reach[Color::Black] & reach[Color::White];
        let loose = neutral - (touched[Color::Black] & touched[Color::White]);
        Regions { living, territory: reach.map(|points| points - neutral), neutral, loose }
    }

    /// The loose points that touch one player's stones and are one step from the other's.
    pub fn contested(&self, goban: &Goban<N>) -> Bits<N> {
        let step = |points: Bits<N>| goban.near(&points) & self.neutral;
        let [black, white] = Color::BOTH.map(|color| step(self.living[color]));
        ((black & step(white)) | (white & step(black))) & self.loose
    }

    /// The living stones and territory joined to `stones` without crossing a neutral point.
    pub fn body(&self, goban: &Goban<N>, stones: Bits<N>, color: Color) -> Bits<N> {
        stones.flooded(&(self.living[color] | self.territory[color]), goban.stride)
    }

    /// For the nets: a rough measure of the eye space in `points`, in halves, up to three eyes.
    pub fn half_eyes(&self, goban: &Goban<N>, points: Bits<N>, color: Color) -> usize {
        let enemy = self.living[color.opponent()];
        let falsified = goban.falsified_by(enemy);
        let space = points & self.territory[color];
        if space.len() > 20 {
            return 6;
        }
        let worth = |eye: Bits<N>| {
            let intruders = (eye - goban.empty).len();
            match (eye - falsified).len() {
                0 => 0,
                1 | 2 => 2,
                size @ 3..=6 if intruders > 0 && intruders + 2 >= size => 2,
                3..=5 => 3,
                _ => 4,
            }
        };
        space.components(goban.stride).map(worth).sum::<usize>().min(6)
    }
}
