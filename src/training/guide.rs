//! Trains the prover's guide on the positions that the prover itself decides.

use std::path::PathBuf;

use super::games::Game;
use crate::analysis::prover::guide::{
    self, CHANCE, FACTS, Guide, Lesson, MIXING, PROMISE, ROWS, THREATS, UNITS, Units, VALUES, View,
    add, dot,
};
use crate::analysis::{Dice, prover};
use crate::go::{Position, Referee};
use crate::record::{Preferences, walk};

const BATCH: usize = 256;
const ENDINGS: usize = 1500;
/// The trust and the budget with which the problems are read in each round, and its steps of learning.
const ROUNDS: [(f32, i64, usize); 5] = [
    (f32::INFINITY, 4_000, 3_000),
    (f32::INFINITY, 10_000, 6_000),
    (20.0, 20_000, 16_000),
    (20.0, 100_000, 40_000),
    (24.0, 250_000, 70_000),
];

/// The positions that have no moves. Every third game of a file is kept for measuring.
pub(super) fn problems(paths: &[PathBuf]) -> Vec<Position> {
    let problem = |game: &crate::Game<'_>| {
        let (record, mut referee) = (game.record().ok()?, Referee::default());
        walk::play_main_line(&record, &Preferences::default().terms(&record).rules, &mut referee);
        let position = referee.board().position();
        let is_problem = referee.moves() == 0 && position.count(Option::is_some) > 0;
        (is_problem && !game.number().is_multiple_of(3)).then_some(position)
    };
    let all = paths.iter().fold(crate::Collection::default(), crate::Collection::and);
    let found = all.map(problem);
    found.filter_map(|problem| problem.ok()?).collect()
}

/// The bytes of the weights. Each round reads harder problems, with the guide of the round before.
pub(super) fn train(problems: &[Position], games: &[Game]) -> Vec<u8> {
    let mut dice = Dice::seeded(1);
    let mut guides = blank();
    weights(&mut guides).for_each(|weight| *weight = dice.below(1000) as f32 / 1e4 - 0.05);
    for (trust, budget, steps) in ROUNDS {
        let mut lessons = Vec::new();
        for mut position in problems.iter().cloned() {
            // With a stone less it is another problem.
            let stones = Vec::from_iter(position.points_where(Option::is_some));
            if let Some(&stone) = stones.get(dice.below(2 * stones.len())) {
                position[stone] = None;
            }
            lessons.extend(prover::lessons(
                &position,
                &guides,
                [0, 1, 1, 2][dice.below(4)],
                (trust, budget),
            ));
        }
        for game in games.iter().take(ENDINGS) {
            lessons.extend(prover::lessons(&game.scene.position, &guides, 0, (trust, budget / 10)));
        }
        eprintln!("guide: {} positions have something to teach", lessons.len());
        fit(&mut guides, &lessons, steps, &mut dice);
    }
    guide::VERSION
        .iter()
        .copied()
        .chain(weights(&mut guides).flat_map(|weight| weight.to_le_bytes()))
        .collect()
}

fn blank() -> Box<[Guide; 2]> {
    Box::new([(); 2].map(|()| Guide([[0.0; UNITS]; ROWS])))
}

fn weights(guides: &mut [Guide; 2]) -> impl Iterator<Item = &mut f32> {
    guides.iter_mut().flat_map(|guide| guide.0.as_flattened_mut())
}

fn turned(view: &View, symmetry: usize) -> View {
    std::array::from_fn(|fact| {
        let [row, column] = [(fact / 5, 1), (fact % 5, 2)]
            .map(|(line, bit)| if symmetry & bit > 0 { 4 - line.min(4) } else { line });
        view[if fact >= 25 {
            fact
        } else if symmetry & 4 > 0 {
            column * 5 + row
        } else {
            row * 5 + column
        }]
    })
}

fn where_active(units: &Units, slope: impl Fn(usize) -> f32) -> Units {
    std::array::from_fn(|unit| if units[unit] > 0.0 { slope(unit) } else { 0.0 })
}

/// Adds to `slopes` those of the cross entropy of the result and of the winning move.
fn descend(guide: &Guide, lesson: &Lesson, symmetry: usize, Guide(slopes): &mut Guide) {
    let views = Vec::from_iter(lesson.views.iter().map(|view| turned(view, symmetry)));
    let (seen, mut all) = (Vec::from_iter(views.iter().map(|view| guide.see(view))), [0.0; UNITS]);
    seen.iter().for_each(|units| add(&mut all, units, 1.0));
    let judged = guide.judge(&all, lesson.threats);
    let error = 1.0 / (1.0 + (-dot(&judged, &guide.0[CHANCE])).exp()) - f32::from(lesson.wins);
    add(&mut slopes[CHANCE], &judged, error);
    let of_judged = where_active(&judged, |unit| error * guide.0[CHANCE][unit]);
    add(&mut slopes[THREATS + lesson.threats], &of_judged, 1.0);
    (0..UNITS).for_each(|unit| add(&mut slopes[MIXING + unit], &of_judged, all[unit]));
    let of_all: Units = std::array::from_fn(|unit| dot(&guide.0[MIXING + unit], &of_judged));
    let odds = Vec::from_iter(
        seen.iter().map(|units| dot(units, &guide.0[PROMISE]).clamp(-60.0, 60.0).exp()),
    );
    let total: f32 = odds.iter().sum();
    for (index, (units, view)) in seen.iter().zip(&views).enumerate() {
        let error = lesson.best.map_or(0.0, |best| odds[index] / total - f32::from(index == best));
        add(&mut slopes[PROMISE], units, error);
        let of_seen = where_active(units, |unit| of_all[unit] + error * guide.0[PROMISE][unit]);
        (0..FACTS).for_each(|fact| {
            add(&mut slopes[fact * VALUES + usize::from(view[fact])], &of_seen, 1.0)
        });
    }
}

/// By Adam, with a rate that falls to nothing.
fn fit(guides: &mut [Guide; 2], lessons: &[Lesson], steps: usize, dice: &mut Dice) {
    let (mut slopes, mut moments) = (blank(), vec![(0.0, 0.0); 2 * ROWS * UNITS]);
    for step in 0..steps {
        for _ in 0..BATCH {
            let lesson = &lessons[dice.below(lessons.len())];
            let side = usize::from(lesson.is_defence);
            descend(&guides[side], lesson, dice.below(8), &mut slopes[side]);
        }
        let rate = 0.006 * (1.0 - step as f32 / steps as f32) * (step as f32 / 100.0).min(1.0);
        for ((weight, slope), (mean, square)) in
            weights(guides).zip(weights(&mut slopes)).zip(&mut moments)
        {
            // The small terms keep the numbers from becoming subnormal, which is very slow.
            (*mean, *square) = (
                0.9 * *mean + 0.1 * *slope + 1e-20,
                0.99 * *square + 0.01 * *slope * *slope + 1e-20,
            );
            *weight -= rate * (*mean / (f32::sqrt(*square) + 1e-3) + 0.02 * *weight);
            *slope = 0.0;
        }
    }
}
