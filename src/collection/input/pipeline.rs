//! The ordered parallel pipeline.
//!
//! One thread lists the inputs and packs them into units: small files by name, and the games of
//! large ones by content. Workers turn units into output. The caller's thread takes the output in
//! the order that the units were made. Every queue is bounded, so memory stays flat whatever the
//! input and however slow the consumer.

use std::any::Any;
use std::borrow::Cow;
use std::ops::{ControlFlow, Range};
use std::panic::{self, AssertUnwindSafe};
use std::path::PathBuf;
use std::sync::atomic::Ordering;
use std::{fs, mem, thread};

use crossbeam_channel::{Sender, bounded};
use encoding_rs::Encoding;

use super::read::{GameText, Reader};
use super::sources::{self, Meter, Source};
use crate::Error;
use crate::collection::Input;
use crate::collection::selection::{Met, Selection};
use crate::record::{Game, Place, Storage};
use crate::sgf::{Location, Outline};

const UNIT_BYTES: usize = 256 << 10;

/// What a job has made of some games. Its type is hidden, so that the pipeline is compiled once.
pub(crate) type Page = Box<dyn Any + Send>;

/// What one worker does with each game.
pub(crate) trait Job {
    fn meet(&mut self, met: Met<'_>);
    fn hand_over(&mut self) -> Page;
    /// Replaces the tools, which a panic may have left in any state.
    fn recover(&mut self);
}

pub(crate) struct Settings<'s> {
    pub inputs: &'s [Input],
    /// The real paths of files and directories that the run writes, and so must not read.
    pub outputs: &'s [PathBuf],
    /// The real paths of others that a walk leaves out.
    pub left_out: &'s [PathBuf],
    pub selection: &'s Selection,
    pub jobs: usize,
    /// Enough to spread the cost of a hand-over, and few enough to keep all workers busy.
    pub games_per_unit: usize,
    pub encoding: Option<&'static Encoding>,
    pub meter: &'s Meter,
}

#[derive(Default)]
struct Unit {
    items: Vec<Item>,
    paths: Vec<PathBuf>,
    text: Vec<u8>,
}

enum Item {
    /// With whether it was met in a directory.
    File(PathBuf, bool),
    Found {
        /// Among the paths of its unit.
        path: usize,
        game: Option<u64>,
        origin: Location,
        is_only_game: bool,
        content: Result<(Range<usize>, Storage), Error>,
    },
}

/// Runs a job in each thread on every game, and gives the pages to `consume` in input order.
pub(crate) fn run<'j>(
    settings: &Settings,
    job: &(dyn Fn() -> Box<dyn Job + 'j> + Sync),
    mut consume: &mut dyn FnMut(Page) -> ControlFlow<()>,
) {
    if settings.jobs <= 1 {
        let mut worker = Worker::new(settings, job());
        return pack(settings, &mut |unit| worker.work(unit, &mut consume));
    }
    thread::scope(|scope| {
        let depth = 4 * settings.jobs;
        let (give_work, work) = bounded::<(Unit, Sender<Page>)>(depth);
        let (queue_result, results) = bounded(depth);
        for _ in 0..settings.jobs {
            let work = work.clone();
            scope.spawn(move || {
                let mut worker = Worker::new(settings, job());
                work.iter().try_for_each(|(unit, result)| {
                    worker.work(unit, &mut |output| go_on(result.send(output).is_ok()))
                })
            });
        }
        drop(work);
        let packer = scope.spawn(move || {
            pack(settings, &mut |unit| {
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

fn pack(settings: &Settings, send: &mut dyn FnMut(Unit) -> ControlFlow<()>) {
    let mut packer = Packer { unit: Unit::default(), limit: settings.games_per_unit, send };
    let mut reader = Reader::new(settings);
    let mut last_was_large = false;
    let flow =
        sources::visit(settings.inputs, (settings.outputs, settings.left_out), &mut |source| {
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
                    settings.meter.skipped.fetch_add(1, Ordering::Relaxed);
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
        let Unit { paths, text, .. } = &mut self.unit;
        if paths.last().is_none_or(|last| last.as_os_str() != place.path.as_os_str()) {
            paths.push(place.path.into());
        }
        let path = paths.len() - 1;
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

struct Worker<'w> {
    reader: Reader<'w>,
    parser: GameParser<'w>,
}

/// What a worker needs once it has a game's text.
struct GameParser<'w> {
    job: Box<dyn Job + 'w>,
    selection: &'w Selection,
    outline: Outline,
    games_in_output: usize,
}

impl<'w> Worker<'w> {
    fn new(settings: &'w Settings<'w>, job: Box<dyn Job + 'w>) -> Self {
        let parser = GameParser {
            job,
            outline: Outline::default(),
            selection: settings.selection,
            games_in_output: 0,
        };
        Worker { reader: Reader::new(settings), parser }
    }

    fn work(
        &mut self,
        unit: Unit,
        emit: &mut dyn FnMut(Page) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let (parser, most) = (&mut self.parser, 4 * self.reader.settings.games_per_unit);
        for item in unit.items {
            match item {
                // A file taken for small may hold any number of games, so output goes out in parts.
                Item::File(path, is_found) => {
                    self.reader.file(&path, is_found, &mut |place, content| {
                        parser.take(place, content);
                        match parser.games_in_output > most {
                            true => emit(parser.hand_over()),
                            false => ControlFlow::Continue(()),
                        }
                    })?
                }
                Item::Found { path, game, origin, is_only_game, content } => {
                    let content = content
                        .map(|(range, storage)| GameText { storage, text: &unit.text[range] });
                    let path = &unit.paths[path];
                    parser.take(Place { path, game, origin, is_only_game }, content);
                }
            }
        }
        emit(parser.hand_over())
    }
}

impl GameParser<'_> {
    fn hand_over(&mut self) -> Page {
        self.games_in_output = 0;
        self.job.hand_over()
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
            self.selection.judge(&game, |met| self.job.meet(met));
            Ok(())
        }));
        let failure = match attempt {
            Ok(Ok(())) => return,
            Ok(Err(failure)) => failure,
            Err(_) => {
                self.job.recover();
                Error::Internal
            }
        };
        if matches!(failure, Error::NoGame(_)) && place.is_only_game {
            place.game = None;
        }
        self.job.meet(Met::Failure(place, &failure, self.selection.takes(place)));
    }
}

#[cfg(test)]
mod tests {
    use crate::{Collection, Error};

    #[test]
    fn an_internal_fault_costs_one_game() {
        for jobs in [1, 2] {
            let games = Collection::from_bytes("a.sgf", "(;B[aa])".repeat(3))
                .threads(jobs.try_into().unwrap());
            let all = games.map(|game| assert_ne!(game.number(), 2, "a fault on purpose"));
            let errors: Vec<_> = all.map(|done| done.err().map(|failed| failed.error)).collect();
            assert_eq!(errors, [None, Some(Error::Internal), None]);
        }
    }
}
