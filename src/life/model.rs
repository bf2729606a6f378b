//! Small learned judges. Each weighs the possible answers to a question, from facts that the
//! playouts and the reader supply. `train` makes the weights.

use std::sync::LazyLock;

pub(crate) const HIDDEN: usize = 32;

/// The nets, by what they decide.
#[derive(Clone)]
pub(crate) struct Judges {
    /// Which groups of a fight are dead.
    pub status: Net,
    /// How a site would have been played out.
    pub endgame: Net,
    /// Whether the count as a whole is right.
    pub trust: Net,
}

pub(crate) static JUDGES: LazyLock<Judges> = LazyLock::new(|| Judges {
    status: Net::read(include_str!("weights/status.txt")),
    endgame: Net::read(include_str!("weights/endgame.txt")),
    trust: Net::read(include_str!("weights/trust.txt")),
});

/// Numbers between -1 and 1 that describe one part of an answer.
#[derive(Clone, Default)]
pub(crate) struct Facts {
    /// Where the numbers enter the net, so that parts of different kinds get weights of their own.
    pub first_input: usize,
    pub values: Vec<f32>,
}

impl Facts {
    pub fn starting_at(first_input: usize) -> Facts {
        Facts { first_input, values: vec![1.0] }
    }

    pub fn flag(&mut self, holds: bool) {
        self.values.push(f32::from(u8::from(holds)));
    }

    pub fn share(&mut self, share: f32) {
        self.values.push(share);
    }

    /// An amount without bounds; `typical` comes out as one half.
    pub fn amount(&mut self, amount: impl TryInto<i16>, typical: i16) {
        let amount = f32::from(amount.try_into().unwrap_or(i16::MAX));
        self.values.push(amount / (amount.abs() + f32::from(typical)));
    }
}

/// The answers to one question, each described in any number of parts.
pub(crate) type Question = Vec<Vec<Facts>>;

/// One hidden layer of rectified units. An answer's score is the sum over its parts.
#[derive(Clone)]
pub(crate) struct Net {
    /// The weights out of the hidden layer, then those into it from each input.
    pub rows: Vec<[f32; HIDDEN]>,
}

impl Net {
    /// A line for each row, in thousandths.
    pub fn read(text: &str) -> Net {
        let row = |line: &str| {
            let mut numbers = line.split(' ').map(|number| number.parse::<f32>().unwrap_or(0.0));
            std::array::from_fn(|_| numbers.next().unwrap_or(0.0) / 1000.0)
        };
        Net { rows: text.lines().map(row).collect() }
    }

    pub fn hidden(&self, facts: &Facts) -> [f32; HIDDEN] {
        let mut hidden = [0.0; HIDDEN];
        for (value, row) in facts.values.iter().zip(self.rows.iter().skip(1 + facts.first_input)) {
            hidden.iter_mut().zip(row).for_each(|(unit, weight)| *unit += value * weight);
        }
        hidden.map(|unit: f32| unit.max(0.0))
    }

    fn score(&self, facts: &Facts) -> f32 {
        self.hidden(facts).iter().zip(&self.rows[0]).map(|(unit, weight)| unit * weight).sum()
    }

    /// The chance that each answer is the right one.
    pub fn weigh(&self, question: &Question) -> Vec<f32> {
        let scores = question.iter().map(|parts| parts.iter().map(|facts| self.score(facts)).sum());
        let mut chances: Vec<f32> = scores.collect();
        let top = chances.iter().copied().fold(f32::MIN, f32::max);
        // A polynomial for the exponential, whose last digits differ between systems.
        chances.iter_mut().for_each(|score| {
            *score =
                (0..10).fold((1.0 + (*score - top) / 1024.0).max(0.0), |power, _| power * power);
        });
        let total: f32 = chances.iter().sum();
        chances.into_iter().map(|chance| chance / total).collect()
    }
}

/// Possible answers, with the chance of each.
pub(crate) struct Choice<T> {
    pub answers: Vec<T>,
    #[cfg_attr(not(feature = "train"), allow(dead_code))]
    pub question: Question,
    pub chances: Vec<f32>,
    pub best: usize,
}

impl<T> Choice<T> {
    pub(super) fn by(net: &Net, answers: Vec<T>, question: Question) -> Choice<T> {
        let chances = net.weigh(&question);
        let best = (0..chances.len()).rev().max_by(|&a, &b| chances[a].total_cmp(&chances[b]));
        Choice { answers, question, chances, best: best.unwrap_or(0) }
    }

    pub fn map<U>(self, change: impl FnMut(T) -> U) -> Choice<U> {
        let Choice { answers, question, chances, best } = self;
        Choice { answers: answers.into_iter().map(change).collect(), question, chances, best }
    }

    pub fn chosen(&self) -> &T {
        &self.answers[self.best]
    }

    pub fn certainty(&self) -> f32 {
        self.chances[self.best]
    }

    /// The other answers that have at least this chance.
    pub fn rivals(&self, least: f32) -> impl Iterator<Item = &T> {
        let rivals =
            (0..self.answers.len()).filter(move |&at| at != self.best && self.chances[at] >= least);
        rivals.map(|at| &self.answers[at])
    }
}
