//! Makes the weights of the learned judges from counted games. No stone is labelled: the
//! recorded margins are all the teaching there is.

mod fit;
mod games;

use std::path::PathBuf;
use std::{fs, io, thread};

use crate::board::Point;
use crate::life::model::{Judges, Net};
use fit::Lesson;
use games::Game;

/// How far a count is from the recorded margin when the decisions in question are right.
const COUNTED_AS_IT_STOOD: &[f32] = &[0.95, 0.01, 0.003, 0.0005];
const LEFT_UNFINISHED: &[f32] = &[0.45, 0.19, 0.05, 0.012, 0.003, 0.001];
const FINISHED: &[f32] = &[0.88, 0.035, 0.006, 0.002];

fn status_lesson(game: &Game, judges: &Judges) -> Lesson {
    let study = game.study(false, judges);
    let target = game.shortfall(&study.dead);
    let questions = study.fights.into_iter().map(|fight| {
        let others: Vec<_> =
            study.dead.iter().copied().filter(|stone| !fight.chosen().contains(stone)).collect();
        let shift = |answer: &Vec<Point>| target - game.shortfall(&[&others[..], answer].concat());
        let shifts = fight.answers.iter().map(shift).collect();
        (fight.question, shifts)
    });
    Lesson {
        questions: questions.collect(),
        target,
        noise: if game.scene.passed { COUNTED_AS_IT_STOOD } else { LEFT_UNFINISHED },
    }
}

fn endgame_lesson(game: &Game, judges: &Judges) -> Lesson {
    if game.scene.passed || game.is_by_area() {
        return Lesson { questions: Vec::new(), target: 0, noise: FINISHED };
    }
    let study = game.study(true, judges);
    let target = game.shortfall_after(&study)
        + study.sites.iter().map(|site| site.gain.chosen()).sum::<i32>();
    Lesson {
        questions: study
            .sites
            .into_iter()
            .map(|site| (site.gain.question, site.gain.answers))
            .collect(),
        target,
        noise: FINISHED,
    }
}

fn trust_lesson(game: &Game, judges: &Judges) -> Lesson {
    if !game.scene.passed && game.is_by_area() {
        return Lesson { questions: Vec::new(), target: 0, noise: FINISHED };
    }
    let study = game.study(!game.scene.passed, judges);
    let target = i32::from(game.shortfall_after(&study) != 0);
    let questions = vec![(study.trust_question, vec![0, 1])];
    Lesson { questions, target, noise: &[1.0, 0.0] }
}

fn in_parallel<T: Send>(games: &[Game], work: impl Fn(&Game) -> T + Sync) -> Vec<T> {
    let threads = thread::available_parallelism().map_or(1, usize::from);
    let mut done: Vec<(usize, T)> = thread::scope(|scope| {
        let work = &work;
        let share = |first| {
            scope.spawn(move || {
                games
                    .iter()
                    .enumerate()
                    .skip(first)
                    .step_by(threads)
                    .map(|(index, game)| (index, work(game)))
                    .collect::<Vec<_>>()
            })
        };
        let workers: Vec<_> = (0..threads).map(share).collect();
        workers.into_iter().flat_map(|worker| worker.join().expect("a worker failed")).collect()
    });
    done.sort_by_key(|result| result.0);
    done.into_iter().map(|result| result.1).collect()
}

/// Learns from the games under `folders` and writes `src/life/weights`. It is not part of the
/// library's API.
pub fn train(folders: &[PathBuf]) -> io::Result<()> {
    let games = games::read(folders)?;
    if games.is_empty() {
        return Err(io::Error::other("name the folders that hold the counted games"));
    }
    let mut judges = Judges::default();
    let learn = |name: &str, lesson: fn(&Game, &Judges) -> Lesson, judges: &Judges| {
        let mut lessons = in_parallel(&games, |game| lesson(game, judges));
        lessons.retain(|lesson| lesson.questions.iter().any(|question| question.1.len() > 1));
        eprintln!("{name}: {} of {} games have something to teach", lessons.len(), games.len());
        let weights = fit::fit(&lessons);
        fs::write(format!("src/life/weights/{name}.txt"), &weights)?;
        Net::read(&weights).map_err(io::Error::other)
    };
    // Each judge learns from games in which those before it have had their say.
    for _ in 0..2 {
        judges.status = learn("status", status_lesson, &judges)?;
    }
    judges.endgame = learn("endgame", endgame_lesson, &judges)?;
    learn("trust", trust_lesson, &judges)?;
    Ok(())
}
