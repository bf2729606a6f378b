//! Fits a net to games of which only the final margin is known.
//!
//! Each answer to a question shifts the margin. The answers that, together, come out at the
//! recorded margin are made more likely, in proportion to how likely they were already.

use std::collections::BTreeMap;

use crate::analysis::model::{HIDDEN, Net, Question};

const EPOCHS: usize = 40;
const BATCH: usize = 32;
const RATE: f32 = 0.006;
const DECAY: f32 = 0.1;

/// What one game teaches.
pub(crate) struct Lesson {
    /// Each with the points that its answers add to the margin.
    pub questions: Vec<(Question, Vec<i32>)>,
    /// The points that they should add up to.
    pub target: i32,
    /// The chances of missing the target by 0, 1, 2 and so on for other reasons; the last holds
    /// for any more.
    pub noise: &'static [f32],
}

impl Lesson {
    /// For each question, how well each answer explains the target.
    fn likelihoods(&self, chances: &[Vec<f32>]) -> Vec<Vec<f32>> {
        let of_question = |asked: usize| {
            let mut sums = BTreeMap::from([(0, 1.0)]);
            for other in (0..chances.len()).filter(|&other| other != asked) {
                let mut next = BTreeMap::new();
                for (shift, chance) in self.questions[other]
                    .1
                    .iter()
                    .zip(&chances[other])
                    .filter(|answer| *answer.1 > 1e-4)
                {
                    sums.iter().filter(|sum| *sum.1 > 1e-5).for_each(|(sum, share)| {
                        *next.entry(sum + shift).or_insert(0.0) += share * chance
                    });
                }
                sums = next;
            }
            let noise =
                |miss: i32| self.noise[(miss.unsigned_abs() as usize).min(self.noise.len() - 1)];
            let explain = |shift: &i32| {
                1e-9 + sums
                    .iter()
                    .map(|(sum, share)| share * noise(self.target - sum - shift))
                    .sum::<f32>()
            };
            self.questions[asked].1.iter().map(explain).collect()
        };
        (0..chances.len()).map(of_question).collect()
    }

    fn add_gradient(&self, net: &Net, gradient: &mut [[f32; HIDDEN]]) {
        let chances: Vec<_> =
            self.questions.iter().map(|question| net.weigh(&question.0)).collect();
        for (((question, _), chances), likelihoods) in
            self.questions.iter().zip(&chances).zip(self.likelihoods(&chances))
        {
            let total: f32 = chances
                .iter()
                .zip(&likelihoods)
                .map(|(chance, likelihood)| chance * likelihood)
                .sum();
            for ((parts, chance), likelihood) in question.iter().zip(chances).zip(likelihoods) {
                let pull = chance * likelihood / total - chance;
                for facts in parts.iter().filter(|_| pull.abs() > 1e-4) {
                    let hidden = net.hidden(facts);
                    let back: [f32; HIDDEN] = std::array::from_fn(|unit| {
                        if hidden[unit] > 0.0 { pull * net.rows[0][unit] } else { 0.0 }
                    });
                    gradient[0]
                        .iter_mut()
                        .zip(hidden)
                        .for_each(|(slope, unit)| *slope += pull * unit);
                    for (row, value) in gradient[net.rows_for(facts)].iter_mut().zip(&facts.values)
                    {
                        row.iter_mut().zip(back).for_each(|(slope, back)| *slope += back * value);
                    }
                }
            }
        }
    }
}

/// Adam with weight decay, from a fixed seed. Returns the weights as they are stored.
pub(crate) fn fit(lessons: &[&Lesson]) -> String {
    let mut seed = 1_u64;
    let mut random = move || {
        seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (seed >> 40) as f32 / (1 << 24) as f32
    };
    let parts = lessons
        .iter()
        .flat_map(|lesson| &lesson.questions)
        .flat_map(|question| question.0.iter().flatten());
    let kinds: BTreeMap<_, _> = parts.map(|facts| (facts.kind, facts)).collect();
    let names =
        [["", "", "output"]].into_iter().chain(kinds.values().flat_map(|facts| facts.inputs()));
    let names: Vec<_> = names.map(|name| name.map(str::to_owned)).collect();
    let rows = names.iter().map(|_| std::array::from_fn(|_| 0.3 * (random() - 0.5))).collect();
    let mut net = Net { rows, names };
    let zeros = vec![[0.0; HIDDEN]; net.rows.len()];
    let (mut mean, mut square) = (zeros.clone(), zeros.clone());
    let steps = EPOCHS * lessons.len() / BATCH;
    for step in 0..steps {
        let mut gradient = zeros.clone();
        for _ in 0..BATCH {
            lessons[(random() * lessons.len() as f32) as usize % lessons.len()]
                .add_gradient(&net, &mut gradient);
        }
        let rate = RATE * (1.0 - step as f32 / steps as f32) * (step as f32 / 100.0).min(1.0);
        let moments = mean.iter_mut().flatten().zip(square.iter_mut().flatten());
        for ((weight, slope), (mean, square)) in
            net.rows.iter_mut().flatten().zip(gradient.iter().flatten()).zip(moments)
        {
            *mean = 0.9 * *mean + 0.1 * slope;
            *square = 0.99 * *square + 0.01 * slope * slope;
            *weight += rate * (*mean / (square.sqrt() + 0.01) - DECAY * *weight);
        }
    }
    let line = |(name, row): (&[String; 3], &[f32; HIDDEN])| {
        let weights = row.map(|weight| ((1000.0 * weight).round() as i32).to_string());
        format!("{} {}\n", name.join("/"), weights.join(" "))
    };
    net.names.iter().zip(&net.rows).map(line).collect()
}
