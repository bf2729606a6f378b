//! The ordered parallel pipeline.
//!
//! One thread lists the inputs and packs them into units: small files by name, and the games of
//! large ones by content. Workers turn units into output. The caller's thread takes the output in
//! the order that the units were made. Every queue is bounded, so memory stays flat whatever the
//! input and however slow the consumer.

use std::borrow::Cow;
use std::ops::{ControlFlow, Range};
use std::panic::{self, AssertUnwindSafe};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::{fs, mem, thread};

use crossbeam_channel::{Sender, bounded};
use encoding_rs::Encoding;

use super::Input;
use super::read::{GameText, Reader};
use super::sources::{self, Source};
use crate::Error;
use crate::game::{Game, Place, Storage};
use crate::sgf::{Location, Outline};

const UNIT_BYTES: usize = 256 << 10;

/// What a command does with each game.
pub(crate) trait Job: Sync {
    /// Kept by a worker from one game to the next.
    type Tools;
    type Output: Default + Send;

    fn tools(&self) -> Self::Tools;
    /// Enough to spread the cost of a hand-over, and few enough to keep all workers busy.
    fn games_per_unit(&self) -> usize;
    fn game(&self, game: &Game<'_>, tools: &mut Self::Tools, output: &mut Self::Output);
    fn failure(&self, place: Place<'_>, failure: &Error, output: &mut Self::Output);
}

#[derive(Default)]
pub(crate) struct Settings {
    pub inputs: Vec<Input>,
    /// The real paths of files and directories that the run writes, and so must not read.
    pub outputs: Vec<PathBuf>,
    /// The real paths of others that a walk leaves out.
    pub left_out: Vec<PathBuf>,
    pub jobs: usize,
    pub encoding: Option<&'static Encoding>,
    /// Counts up as the inputs are read.
    pub bytes_read: AtomicU64,
    /// Counts the files that were passed over because they are no records.
    pub skipped: AtomicU64,
}

#[derive(Default)]
struct Unit {
    items: Vec<Item>,
    text: Vec<u8>,
}

enum Item {
    /// With whether it was met in a directory.
    File(PathBuf, bool),
    Found {
        path: Arc<Path>,
        game: Option<u64>,
        origin: Location,
        is_only_game: bool,
        content: Result<(Range<usize>, Storage), Error>,
    },
}

/// Runs `job` on every game and gives its output to `consume` in input order.
pub(crate) fn run<J: Job>(
    settings: &Settings,
    job: &J,
    mut consume: impl FnMut(J::Output) -> ControlFlow<()>,
) {
    if settings.jobs <= 1 {
        let mut worker = Worker::new(settings, job);
        return pack(settings, job, &mut |unit| worker.work(unit, &mut consume));
    }
    thread::scope(|scope| {
        let depth = 4 * settings.jobs;
        let (give_work, work) = bounded::<(Unit, Sender<J::Output>)>(depth);
        let (queue_result, results) = bounded(depth);
        for _ in 0..settings.jobs {
            let work = work.clone();
            scope.spawn(move || {
                let mut worker = Worker::new(settings, job);
                work.iter().try_for_each(|(unit, result)| {
                    worker.work(unit, &mut |output| go_on(result.send(output).is_ok()))
                })
            });
        }
        drop(work);
        let packer = scope.spawn(move || {
            pack(settings, job, &mut |unit| {
                let (result, awaited) = bounded(2);
                go_on(queue_result.send(awaited).is_ok() && give_work.send((unit, result)).is_ok())
            })
        });
        let _ = results.iter().flatten().try_for_each(consume);
        // Hanging up on the queued results is what stops the other threads after a break.
        results.try_iter().for_each(drop);
        drop(results);
        packer.join().unwrap_or_else(|cause| panic::resume_unwind(cause))
    })
}

fn go_on(condition: bool) -> ControlFlow<()> {
    if condition { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
}

fn pack(settings: &Settings, job: &impl Job, send: &mut dyn FnMut(Unit) -> ControlFlow<()>) {
    let mut packer = Packer { unit: Unit::default(), limit: job.games_per_unit(), send };
    let mut reader = Reader::new(settings);
    let mut last_was_large = false;
    let flow =
        sources::visit(&settings.inputs, (&settings.outputs, &settings.left_out), &mut |source| {
            match source {
                Source::Stdin => {
                    reader.stdin(&mut |place, content| packer.add_found(place, content))
                }
                Source::Bytes(name, bytes) => reader
                    .bytes(&name, &bytes, &mut |place, content| packer.add_found(place, content)),
                Source::Members(archive, members) => {
                    reader.members(&archive, members, &mut |place, content| {
                        packer.add_found(place, content)
                    })
                }
                Source::File { path, likely_small, is_found } => {
                    // Asking for every size would cost a tenth of the run, so only a sample is asked.
                    let sampled = packer.unit.items.is_empty() || last_was_large;
                    last_was_large = !likely_small
                        || (sampled && !fs::metadata(&path).is_ok_and(|m| sources::is_small(&m)));
                    if last_was_large {
                        reader.file(&path, is_found, &mut |place, content| {
                            packer.add_found(place, content)
                        })
                    } else {
                        packer.add(Item::File(path, is_found))
                    }
                }
                Source::Failed(path, failure) => {
                    packer.add_found(Place::whole_file(&path), Err(failure))
                }
                Source::Skipped => {
                    settings.skipped.fetch_add(1, Ordering::Relaxed);
                    ControlFlow::Continue(())
                }
            }
        });
    if flow.is_continue() {
        let _ = (packer.send)(packer.unit);
    }
}

struct Packer<'p> {
    unit: Unit,
    limit: usize,
    send: &'p mut dyn FnMut(Unit) -> ControlFlow<()>,
}

impl Packer<'_> {
    fn add_found(
        &mut self,
        place: Place<'_>,
        content: Result<GameText<'_>, Error>,
    ) -> ControlFlow<()> {
        let Unit { items, text } = &mut self.unit;
        let path = match items.last() {
            Some(Item::Found { path, .. }) if path.as_os_str() == place.path.as_os_str() => {
                Arc::clone(path)
            }
            _ => place.path.into(),
        };
        let content = content.map(|game| {
            if text.is_empty() {
                text.reserve((game.text.len() * self.limit * 2).min(UNIT_BYTES + game.text.len()));
            }
            text.extend_from_slice(game.text);
            (text.len() - game.text.len()..text.len(), game.storage)
        });
        let Place { game, origin, is_only_game, .. } = place;
        self.add(Item::Found { path, game, origin, is_only_game, content })
    }

    fn add(&mut self, item: Item) -> ControlFlow<()> {
        self.unit.items.push(item);
        if self.unit.items.len() < self.limit && self.unit.text.len() < UNIT_BYTES {
            return ControlFlow::Continue(());
        }
        (self.send)(mem::take(&mut self.unit))
    }
}

struct Worker<'w, J: Job> {
    reader: Reader<'w>,
    parser: GameParser<'w, J>,
}

/// What a worker needs once it has a game's text.
struct GameParser<'w, J: Job> {
    job: &'w J,
    outline: Outline,
    tools: J::Tools,
    output: J::Output,
    games_in_output: usize,
}

impl<'w, J: Job> Worker<'w, J> {
    fn new(settings: &'w Settings, job: &'w J) -> Self {
        let parser = GameParser {
            job,
            outline: Outline::default(),
            tools: job.tools(),
            output: J::Output::default(),
            games_in_output: 0,
        };
        Worker { reader: Reader::new(settings), parser }
    }

    fn work(
        &mut self,
        unit: Unit,
        emit: &mut dyn FnMut(J::Output) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let parser = &mut self.parser;
        for item in unit.items {
            match item {
                // A file taken for small may hold any number of games, so output goes out in parts.
                Item::File(path, is_found) => {
                    self.reader.file(&path, is_found, &mut |place, content| {
                        parser.take(place, content);
                        match parser.games_in_output > 4 * parser.job.games_per_unit() {
                            true => emit(parser.hand_over()),
                            false => ControlFlow::Continue(()),
                        }
                    })?
                }
                Item::Found { path, game, origin, is_only_game, content } => {
                    let content = content
                        .map(|(range, storage)| GameText { storage, text: &unit.text[range] });
                    parser.take(Place { path: &path, game, origin, is_only_game }, content);
                }
            }
        }
        emit(parser.hand_over())
    }
}

impl<J: Job> GameParser<'_, J> {
    fn hand_over(&mut self) -> J::Output {
        self.games_in_output = 0;
        mem::take(&mut self.output)
    }

    fn take(&mut self, mut place: Place<'_>, content: Result<GameText<'_>, Error>) {
        self.games_in_output += 1;
        let attempt = panic::catch_unwind(AssertUnwindSafe(|| {
            let GameText { text, storage } = content?;
            let (imported, import) =
                storage.format.import(text, storage.charset()).transpose()?.unzip();
            let (text, outline) = match &imported {
                Some(tree) => (tree.view().source(), tree.outline()),
                None => {
                    self.outline.parse(text, storage.charset()).map_err(Error::refused)?;
                    (text, &self.outline)
                }
            };
            let mut game = Game::new(text, Cow::Borrowed(outline), place, storage);
            game.import = import;
            self.job.game(&game, &mut self.tools, &mut self.output);
            Ok(())
        }));
        let failure = match attempt {
            Ok(Ok(())) => return,
            Ok(Err(failure)) => failure,
            Err(_) => {
                self.tools = self.job.tools();
                Error::Internal
            }
        };
        if matches!(failure, Error::NoGame(_)) && place.is_only_game {
            place.game = None;
        }
        self.job.failure(place, &failure, &mut self.output);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    struct Fragile;

    impl Job for Fragile {
        type Tools = ();
        type Output = Vec<Option<Error>>;

        fn tools(&self) {}

        fn games_per_unit(&self) -> usize {
            2
        }

        fn game(&self, game: &Game<'_>, _: &mut (), output: &mut Self::Output) {
            assert_ne!(game.number(), 2, "a fault on purpose");
            output.push(None);
        }

        fn failure(&self, _: Place<'_>, failure: &Error, output: &mut Self::Output) {
            output.push(Some(failure.clone()));
        }
    }

    #[test]
    fn an_internal_fault_costs_one_game() {
        let file = tempfile::NamedTempFile::new().unwrap();
        fs::write(&file, "(;B[aa])".repeat(3)).unwrap();
        for jobs in [1, 2] {
            let inputs = vec![Input::Path(file.path().to_owned())];
            let settings = Settings { inputs, jobs, ..Settings::default() };
            let mut all = Vec::new();
            run(&settings, &Fragile, |output| {
                all.extend(output);
                ControlFlow::Continue(())
            });
            assert_eq!(all, [None, Some(Error::Internal), None]);
        }
    }
}
