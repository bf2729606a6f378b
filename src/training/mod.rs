//! Makes the weights of the prover's guide from problems, and those of the ending's judges from
//! counted games. For the judges, the recorded margins are all the teaching there is.

mod fit;
mod games;
mod guide;

use std::path::PathBuf;
use std::{fs, io, thread};

use crate::analysis::model::{Judges, Net};
use fit::Lesson;
use games::Game;

/// How far a count is from the recorded margin when the decisions in question are right.
const FINISHED: &[f32] = &[0.88, 0.035, 0.006, 0.002];

/// An archive of games may hold a few positions too.
const FEWEST_PROBLEMS: usize = 500;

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
    let miss = game.shortfall_after(&study).abs();
    let target = i32::from(miss > 0) + i32::from(miss >= 4);
    let questions = vec![(study.trust_question, vec![0, 1, 2])];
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

/// Learns from the records under `folders` and writes `src/analysis/weights`: the guide if there are
/// problems among them, and else the judges. It is not part of the library's API.
pub fn train(folders: &[PathBuf]) -> io::Result<()> {
    let games = games::read(folders)?;
    if games.is_empty() {
        return Err(io::Error::other("name the folders that hold the counted games"));
    }
    let problems = guide::problems(folders);
    if problems.len() >= FEWEST_PROBLEMS {
        return fs::write("src/analysis/weights/guide.bin", guide::train(&problems, &games));
    }
    let mut judges = Judges::default();
    let learn = |name: &str, lesson: fn(&Game, &Judges) -> Lesson, judges: &Judges| {
        let mut lessons = in_parallel(&games, |game| lesson(game, judges));
        lessons.retain(|lesson| lesson.questions.iter().any(|question| question.1.len() > 1));
        eprintln!("{name}: {} of {} games have something to teach", lessons.len(), games.len());
        let weights = fit::fit(&Vec::from_iter(&lessons));
        fs::write(format!("src/analysis/weights/{name}.txt"), &weights)?;
        Net::read(&weights).map_err(io::Error::other)
    };
    // Each judge learns from games in which those before it have had their say.
    judges.endgame = learn("endgame", endgame_lesson, &judges)?;
    learn("trust", trust_lesson, &judges)?;
    Ok(())
}
