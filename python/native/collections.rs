//! The work on whole collections. Each call runs on a thread of its own, and gives its rows as JSON.

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};

use pyo3::prelude::*;
use sgfkit::report::{path_name, write_row};
use sgfkit::{
    Action, Catalogue, Collection, Coverage, Describer, Format, Kinship, Likeness, Merger, Met,
    Near, OpeningLines, Output, Piece, Purpose, Region, Sampler, Target, Tracer, Writer,
};

use crate::game::Game;
use crate::reading::{Item, Source};
use crate::values::{self, WriteError, failure, interruptible, mistake};

#[derive(FromPyObject)]
pub enum Given<'py> {
    Source(Bound<'py, Source>),
    Games(Vec<Bound<'py, Game>>),
}

enum Games {
    Source(Box<Collection>),
    Held(Vec<sgfkit::Game<'static>>),
}

/// Copies are told apart by their places, so a game that has no place of its own is given one.
fn placed<const N: usize>(given: [(Option<Given<'_>>, &str); N]) -> [Games; N] {
    let mut taken = HashSet::new();
    given.map(|(given, name)| match given {
        None => Games::Held(Vec::new()),
        Some(Given::Source(source)) => Games::Source(source.get().collection.clone().into()),
        Some(Given::Games(games)) => {
            let place = |(number, game): (u64, Bound<'_, Game>)| {
                let game = game.get().game.clone();
                let is_file = game.path().ancestors().any(|above| above.is_file());
                let is_own = is_file && taken.insert((game.path().to_owned(), game.number()));
                if is_own { game } else { game.read_from(name, number) }
            };
            Games::Held((1..).zip(games).map(place).collect())
        }
    })
}

/// The output, whether it may replace a file, and whether a game that cannot be read ends the call.
#[derive(FromPyObject)]
pub struct Manners(Option<PathBuf>, bool, bool);

struct Job<'j> {
    is_stopped: &'j AtomicBool,
    is_strict: bool,
    writer: Option<Writer>,
    coverage: Coverage,
    done: Done,
}

/// The faults, the rows as lines of JSON, and each game that was not written to a file, after its part.
#[derive(Default)]
struct Done {
    faults: Vec<Item>,
    rows: String,
    games: Vec<(usize, Game)>,
    /// Whether the first fault ended the call.
    is_fatal: bool,
}

type Answer<'py> = PyResult<(Vec<Bound<'py, PyAny>>, String, Vec<(usize, Game)>)>;

fn from_library(error: sgfkit::Error) -> PyErr {
    values::exception("", &error)
}

fn unwritten(error: sgfkit::WriteError) -> PyErr {
    let advice = if matches!(error.cause, sgfkit::WriteCause::Exists) {
        "; force=True replaces it"
    } else {
        ""
    };
    WriteError::new_err(format!("{}: {error}{advice}", path_name(&error.path)))
}

/// Lets the library's errors pass through a closure that raises Python's.
struct Raised(PyErr);

impl From<sgfkit::Error> for Raised {
    fn from(error: sgfkit::Error) -> Raised {
        Raised(from_library(error))
    }
}

impl Job<'_> {
    fn go_on(&self) -> PyResult<()> {
        let is_over = self.is_stopped.load(Ordering::Relaxed)
            || (self.is_strict && !self.done.faults.is_empty());
        if is_over { Err(failure("stopped")) } else { Ok(()) }
    }

    /// Gives `take` what `make` makes of each game, in order.
    fn read<S, T: Send + 'static>(
        &mut self,
        games: &Games,
        tools: impl Fn() -> S + Sync,
        make: impl Fn(&mut S, &sgfkit::Game<'_>) -> Result<T, sgfkit::Error> + Sync,
        mut take: impl FnMut(&mut Self, T) -> PyResult<()>,
    ) -> PyResult<()> {
        let fault = |place: sgfkit::Place<'_>, error: &sgfkit::Error| {
            (
                Item::Failure("ReadError", place.path.into(), place.game, error.to_string()),
                error.into(),
            )
        };
        let work =
            |met: Met<'_>, tools: &mut S, page: &mut Vec<Result<T, (Item, Coverage)>>| match met {
                Met::Game(game) => {
                    page.push(make(tools, game).map_err(|error| fault(game.place(), &error)))
                }
                Met::Unplayable(game, error) => page.push(Err(fault(game.place(), error))),
                Met::Failure(place, error, _) => page.push(Err(fault(place, error))),
                Met::LeftOut(..) | Met::Elsewhere(..) => {}
            };
        let beside = |games: &Collection| {
            self.writer.iter().fold(games.clone(), |games, writer| writer.beside(games))
        };
        let (source, held) = match games {
            Games::Source(games) => (Some(beside(games)), &[][..]),
            Games::Held(games) => (None, &games[..]),
        };
        let mut result = Ok(());
        let mut consume = |page: Vec<Result<T, (Item, Coverage)>>| {
            result = page.into_iter().try_for_each(|made| match made {
                Ok(made) => take(self, made),
                Err((fault, coverage)) => {
                    self.coverage = self.coverage.max(coverage);
                    self.done.faults.push(fault);
                    Ok(())
                }
            });
            result = std::mem::replace(&mut result, Ok(())).and_then(|()| self.go_on());
            if result.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        };
        source.iter().for_each(|games| games.visit(128, &tools, work, &mut consume));
        let mut own = tools();
        let _ = held.iter().try_for_each(|game| {
            let mut page = Vec::new();
            work(Met::Game(game), &mut own, &mut page);
            consume(page)
        });
        result
    }

    fn catalogue(
        &mut self,
        games: &Games,
        describer: fn() -> Describer,
        catalogue: &mut Catalogue,
    ) -> PyResult<()> {
        self.read(games, describer, Describer::describe, |_, game| {
            catalogue.add(game).map_err(from_library)
        })
    }

    /// Writes a piece, or keeps its games as this part's.
    fn put(&mut self, piece: Piece, part: usize, place: sgfkit::Place<'_>) -> PyResult<()> {
        self.go_on()?;
        let Some(writer) = &mut self.writer else {
            for game in sgfkit::games(piece.bytes()).filter(|_| !piece.bytes().is_empty()) {
                let game = game
                    .map_err(from_library)?
                    .into_owned()
                    .read_from(place.path, place.game.unwrap_or(1));
                self.done.games.push((part, Game { game, encoding: None }));
            }
            return Ok(());
        };
        writer.add(piece, &mut |_| ()).map_err(unwritten)
    }
}

/// `target` says what kind of output a path is. No file of the inputs is replaced.
fn run<'py, const N: usize>(
    py: Python<'py>,
    inputs: [Games; N],
    (Manners(output, force, is_strict), target): (Manners, fn(PathBuf) -> Target),
    work: impl FnOnce(&mut Job<'_>, &[Games; N]) -> PyResult<()> + Send + 'static,
) -> Answer<'py> {
    let Done { faults, rows, games, is_fatal } = interruptible(py, move |is_stopped| {
        let read = inputs.iter().fold(Collection::default(), |all, games| match games {
            Games::Source(games) => all.and_all(games),
            Games::Held(games) => {
                all.and_files(&Vec::from_iter(games.iter().map(|game| game.path().into())))
            }
        });
        let open = |path| {
            let output =
                Output { target: Some(target(path)), extension: "sgf", force, ..Output::default() };
            Writer::open(output, &mut Collection::default(), &read, |_| ())
        };
        let writer = output.map(open).transpose().map_err(unwritten)?;
        let mut job =
            Job { is_stopped, is_strict, writer, coverage: Coverage::Whole, done: Done::default() };
        let worked = work(&mut job, &inputs);
        if job.is_strict && !job.done.faults.is_empty() {
            return Ok(Done { is_fatal: true, ..job.done });
        }
        worked.and_then(|()| job.go_on())?;
        if let Some(writer) = job.writer {
            if job.coverage == Coverage::Failed {
                return Err(WriteError::new_err(
                    "an input could not be read, so no file was written",
                ));
            }
            writer.commit(job.coverage, &mut |_| ()).map_err(unwritten)?;
        }
        Ok(job.done)
    })??;
    let faults =
        faults.into_iter().map(|fault| fault.into_python(py)).collect::<PyResult<Vec<_>>>()?;
    match faults.first() {
        Some(first) if is_fatal => Err(PyErr::from_value(first.clone())),
        _ => Ok((faults, rows, games)),
    }
}

#[pyfunction]
pub fn dedupe<'py>(
    py: Python<'py>,
    games: Given<'_>,
    against: Option<Given<'_>>,
    up_to: &str,
    manners: Manners,
) -> Answer<'py> {
    let widest = [Kinship::Exact, Kinship::Truncated, Kinship::Near]
        [values::choice("up_to", up_to, &["exact", "truncated", "near"])?];
    let has_other = against.is_some();
    let inputs = placed([(Some(games), "<games>"), (against, "<against>")]);
    run(py, inputs, (manners, Target::named), move |job, [games, against]| {
        let (mut catalogue, mut groups) = (Catalogue::default(), 0);
        job.catalogue(games, || Describer::default().with_text(), &mut catalogue)?;
        let own = catalogue.end_own();
        job.catalogue(against, Describer::default, &mut catalogue)?;
        if has_other && (job.coverage >= Coverage::Incomplete || catalogue.games() == own) {
            return Err(failure(
                "against holds no game, or an input could not be read, so games could leak",
            ));
        }
        let done = catalogue.dedupe(Likeness::up_to(widest), true, |copies, purpose| {
            if purpose == Purpose::Write {
                let (piece, best) = (copies.united()?.0, copies.best()?);
                return job.put(piece, 0, best.place()).map_err(Raised);
            }
            groups += 1;
            Ok(copies.members(groups, |place, member| {
                write_row(Format::Jsonl, place, &member, None, &mut job.done.rows)
            })?)
        });
        done.map_err(|Raised(error)| error)
    })
}

#[pyfunction]
pub fn merge<'py>(
    py: Python<'py>,
    master: Given<'_>,
    new: Given<'_>,
    near: &str,
    manners: Manners,
) -> Answer<'py> {
    let near = [Near::Unite, Near::Skip, Near::Add]
        [values::choice("near", near, &["unite", "skip", "add"])?];
    let inputs = placed([(Some(master), "<master>"), (Some(new), "<new>")]);
    run(py, inputs, (manners, Target::named), move |job, [master, new]| {
        let (mut catalogue, mut apart) = (Catalogue::default(), Vec::new());
        job.catalogue(master, Describer::default, &mut catalogue)?;
        if !job.done.faults.is_empty() {
            // The result would lack a game of the master.
            job.is_strict = true;
            return job.go_on();
        }
        catalogue.end_own();
        job.catalogue(new, || Describer::default().with_text(), &mut catalogue)?;
        let merge = Merger { near, fills: Vec::new() }.plan(catalogue).map_err(from_library)?;
        let update = |(): &mut (), game: &sgfkit::Game<'_>| {
            let update = merge.update(game, false);
            let changed =
                update.text?.or_else(|| game.closed()).map(|text| Piece::new(game.place(), text));
            Ok((
                changed.unwrap_or_else(|| Piece::kept(game, false)),
                game.clone().into_owned(),
                update.reports,
            ))
        };
        let log = |job: &mut Job<'_>, report: &sgfkit::Merged| {
            write_row(Format::Jsonl, report.place(), report, None, &mut job.done.rows)
        };
        let faults = job.done.faults.len();
        job.read(
            master,
            || (),
            update,
            |job, (piece, game, reports)| {
                let (added, known): (Vec<_>, Vec<_>) =
                    reports.into_iter().partition(|it| it.action == Some(Action::Added));
                known.iter().for_each(|report| log(job, report));
                apart.extend(added);
                job.put(piece, 0, game.place())
            },
        )?;
        if job.done.faults.len() > faults {
            job.done.faults.drain(..faults);
            job.is_strict = true;
        }
        for game in merge.newcomers(apart) {
            let game = game.map_err(from_library)?;
            game.reports.iter().for_each(|report| log(job, report));
            let place = game.reports[0].place();
            job.put(Piece::new(place, game.text), 0, place)?;
        }
        job.go_on()
    })
}

/// Each part has its name and its share.
#[pyfunction]
pub fn sample<'py>(
    py: Python<'py>,
    games: Given<'_>,
    count: Option<u64>,
    parts: Vec<(String, f64)>,
    seed: u64,
    manners: Manners,
) -> Answer<'py> {
    let (names, shares): (Vec<_>, Vec<_>) = parts.into_iter().unzip();
    if !shares.iter().all(|share| (1e-9..1e12).contains(share))
        || !names.iter().all(|name| Target::is_portable(name) && !name.contains('.'))
    {
        return Err(mistake("each part has a share above 0, and a name that a file can have"));
    }
    let files = manners
        .0
        .iter()
        .flat_map(|folder| folder.read_dir())
        .flatten()
        .flatten()
        .map(|entry| entry.path());
    let is_own = |file: &PathBuf| names.iter().any(|name| file.ends_with(format!("{name}.sgf")));
    if let Some(file) = files.into_iter().find(|file| !is_own(file) && Sampler::is_part(file)) {
        return Err(WriteError::new_err(format!(
            "{}: it is a part of another sample, and could share games with the new parts",
            path_name(&file)
        )));
    }
    let target: fn(PathBuf) -> Target =
        if names.len() > 1 { Target::Directory } else { Target::File };
    run(py, placed([(Some(games), "<games>")]), (manners, target), move |job, [games]| {
        let mut catalogue = Catalogue::default();
        job.catalogue(games, || Describer::default().with_sources(), &mut catalogue)?;
        let mut deal =
            Sampler { seed, games: count, shares }.deal(catalogue).map_err(from_library)?;
        for (part, name) in names.iter().enumerate() {
            let mut games = 0;
            // An older file of that name must not stay beside the new ones.
            job.put(
                Piece::named(name, Vec::new()),
                part,
                sgfkit::Place::whole_file(name.as_ref()),
            )?;
            for game in deal.part(part) {
                let game = game.map_err(from_library)?;
                job.put(Piece::named(name, game.text.clone()), part, game.place())?;
                games += 1;
            }
            job.done.rows += &format!("{games}\n");
        }
        Ok(())
    })
}

/// Its one game is the tree.
#[pyfunction]
pub fn openings<'py>(
    py: Python<'py>,
    games: Given<'_>,
    limits: (std::num::NonZeroU16, Option<u64>),
    region: Option<&str>,
    from_moves: Option<&str>,
    manners: Manners,
) -> Answer<'py> {
    let region = region.map_or(Ok(Region::Whole), values::region)?;
    let tracer = Tracer::new(limits.0.get().into(), region);
    let tracer =
        Box::new(from_moves.into_iter().try_fold(tracer, Tracer::from_moves).map_err(mistake)?);
    run(py, placed([(Some(games), "<games>")]), (manners, Target::File), move |job, [games]| {
        let mut all = OpeningLines::default();
        job.read(
            games,
            || Tracer::clone(&tracer),
            Tracer::lines,
            |_, lines| {
                lines
                    .into_iter()
                    .try_for_each(|line| all.add(line))
                    .map_err(|error| from_library(error.into()))
            },
        )?;
        let Some(tree) = all.into_tree(limits.1).map_err(|error| from_library(error.into()))?
        else {
            return Ok(());
        };
        job.done.rows = tree.lines(Format::Jsonl).collect();
        let place = sgfkit::Place::whole_file("<openings>".as_ref());
        job.put(Piece::new(place, tree.to_record().to_sgf()), 0, place)
    })
}
