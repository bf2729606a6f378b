//! The gaps in the walls of territory that the net gives to one player.

use super::field::Field;
use crate::analysis::net::Owners;
use crate::go::Color;

const SMALLEST_HOME: usize = 4;
const WIDEST_GAP: usize = 4;
const FIRM_HOLD: f32 = 0.4;

impl<const N: usize> Field<N> {
    /// Each with whose wall it is; and how many loose points would be left if they were closed.
    pub(in crate::analysis) fn gaps(&mut self, owners: &Owners) -> (Vec<(Color, usize)>, usize) {
        let (mark, mut found) = (self.mark(), Vec::new());
        for color in Color::BOTH {
            let regions = self.regions;
            let exposed = self.goban.near(&regions.living[color.opponent()]) & self.goban.empty;
            let inside = (regions.neutral - exposed).components(self.goban.stride);
            for home in inside
                .filter(|home| home.len() >= SMALLEST_HOME && owners.hold(home, color) > FIRM_HOLD)
            {
                let gaps = (self.goban.near(&home) & regions.neutral) - home;
                for at in gaps.iter().filter(|_| gaps.len() <= WIDEST_GAP.min(home.len() / 2)) {
                    if self.is_sound(at, color) {
                        self.play(at, color);
                        found.push((color, at));
                    }
                }
            }
        }
        let loose = self.regions.loose.len();
        self.restore(mark);
        (found, loose)
    }
}
