//! How likely each other margin is than the one that was counted.

use std::collections::BTreeMap;

/// The chance of a miss that no doubt of ours explains, beside those that one does.
const UNEXPLAINED: f32 = 0.08;
const NEGLIGIBLE: f32 = 1e-4;
/// Unexplained misses are spread this far.
const FARTHEST: i32 = 400;

/// By the points that the true lead by territory is above ours.
#[derive(Clone)]
pub(super) struct Spread(BTreeMap<i32, f32>);

impl Spread {
    /// `chance` is that of no difference. Each question has its answers' shifts and chances.
    pub fn of(chance: f32, questions: impl Iterator<Item = Vec<(i32, f32)>>) -> Spread {
        let mut sums = BTreeMap::from([(0, 1.0)]);
        for answers in questions {
            let mut next = BTreeMap::new();
            for (sum, share) in sums.into_iter().filter(|sum| sum.1 > NEGLIGIBLE) {
                answers.iter().for_each(|(shift, chance)| {
                    *next.entry(sum + shift).or_insert(0.0) += share * chance
                });
            }
            sums = next;
        }
        // Misses fall off with the square of their size, and these weights add up to about one.
        for shift in (-FARTHEST..=FARTHEST).filter(|&shift| shift != 0) {
            *sums.entry(shift).or_insert(0.0) += UNEXPLAINED * 0.3 / (shift * shift) as f32;
        }
        sums.remove(&0);
        let mut spread = Spread(sums).scaled_to(1.0 - chance);
        spread.0.insert(0, chance);
        spread
    }

    fn scaled_to(mut self, total: f32) -> Spread {
        let sum: f32 = self.0.values().sum();
        self.0.values_mut().for_each(|chance| *chance *= total / sum);
        self
    }

    pub fn chance(&self, is_meant: impl Fn(i32) -> bool) -> f32 {
        self.0.iter().filter(|entry| is_meant(*entry.0)).map(|entry| entry.1).sum()
    }

    /// Once the other shifts are ruled out.
    pub fn within(mut self, is_possible: impl Fn(i32) -> bool) -> Spread {
        self.0.retain(|&shift, _| is_possible(shift));
        self.0.values_mut().for_each(|chance| *chance = chance.max(NEGLIGIBLE));
        self.scaled_to(1.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_doubt_takes_most_of_the_chance_of_a_miss() {
        let spread = Spread::of(0.6, [vec![(0, 0.7), (3, 0.3)]].into_iter());
        assert!((spread.chance(|_| true) - 1.0).abs() < 1e-4);
        assert!(
            spread.chance(|shift| shift == 3) > 0.3 && spread.chance(|shift| shift == -1) > 0.01
        );
    }
}
