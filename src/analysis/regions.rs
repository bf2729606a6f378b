//! How the board divides, given which stones are dead.

use super::bits::Bits;
use super::goban::Goban;
use crate::go::{ByColor, Color};

#[derive(Clone, Copy)]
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
        let (living, none) = (goban.stones.map(|stones| stones - dead), Bits::EMPTY);
        let territory = ByColor::new(none, none);
        let mut regions = Regions { living, territory, neutral: goban.empty | dead, loose: none };
        regions.divide(goban);
        regions
    }

    /// Takes in a living stone that was played outside the opponent's territory, and took none of his.
    pub fn add(&mut self, goban: &Goban<N>, at: usize, color: Color) {
        self.living[color].insert(at);
        self.territory[color].remove(at);
        self.neutral.remove(at);
        if self.loose.has(at) || goban.around(at).into_iter().any(|next| self.loose.has(next)) {
            self.divide(goban);
        }
    }

    /// Gives each player the neutral points that only he reaches.
    fn divide(&mut self, goban: &Goban<N>) {
        let touched = self.living.map(|stones| goban.near(&stones) & self.neutral);
        let reach = touched.map(|points| points.flooded(&self.neutral, goban.stride));
        self.neutral = reach[Color::Black] & reach[Color::White];
        self.loose = self.neutral - (touched[Color::Black] & touched[Color::White]);
        Color::BOTH
            .into_iter()
            .for_each(|color| self.territory[color] |= reach[color] - self.neutral);
    }

    /// The loose points that touch one player's stones and are one step from the other's.
    pub fn contested(&self, goban: &Goban<N>) -> Bits<N> {
        let step = |points: Bits<N>| goban.near(&points) & self.neutral;
        let [black, white] = Color::BOTH.map(|color| step(self.living[color]));
        ((black & step(white)) | (white & step(black))) & self.loose
    }
}
