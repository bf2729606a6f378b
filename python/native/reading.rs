//! Streams of games, batches and rows, which other threads make while Python works.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::PyByteArray;
use sgfkit::{Arrays, Batcher, Collection, Encoder, Fields};

use crate::game::Game;
use crate::values::{self, Lines, failure, mistake};

/// How long Ctrl-C may have to wait.
const PATIENCE: Duration = Duration::from_millis(50);
const GAMES_AHEAD: usize = 256;

/// What to read. Nothing is opened before a stream is asked for.
#[pyclass(module = "sgfkit._native", frozen)]
pub struct Source {
    collection: Collection,
    encoding: Option<String>,
}

enum Item {
    Game(Box<Game>),
    Batch(Arrays),
    /// As JSON.
    Row(String),
    /// The class of the exception, the path, the game and the cause.
    Failure(&'static str, PathBuf, Option<u64>, String),
}

impl Item {
    fn of(result: Result<Item, sgfkit::ReadError>) -> Item {
        result.unwrap_or_else(|failed| {
            Item::Failure("ReadError", failed.path, failed.game, failed.error.to_string())
        })
    }

    fn refused(game: &sgfkit::Game<'_>, error: impl ToString) -> Item {
        Item::Failure("ReadError", game.path().into(), Some(game.number()), error.to_string())
    }

    fn into_python(self, py: Python<'_>) -> PyResult<Bound<'_, PyAny>> {
        match self {
            Item::Game(game) => game.into_bound_py_any(py),
            Item::Row(row) => row.into_bound_py_any(py),
            Item::Batch(batch) => {
                let arrays = batch.iter().map(|array| {
                    let shape = [&[batch.positions()], array.row_shape()].concat();
                    (array.name(), shape, array.dtype(), PyByteArray::new(py, array.bytes()))
                });
                let sources = batch
                    .sources()
                    .map(|(game, path, number)| (game, path.to_string_lossy(), number));
                (arrays.collect::<Vec<_>>(), sources.collect::<Vec<_>>()).into_bound_py_any(py)
            }
            Item::Failure(class, path, game, cause) => {
                py.import("sgfkit._errors")?.call_method1(class, (path.as_os_str(), game, cause))
            }
        }
    }
}

/// Yields what was read, and an exception object for each thing that could not be.
#[pyclass(module = "sgfkit._native", frozen)]
pub struct Stream {
    items: Mutex<Receiver<Option<Item>>>,
    /// A fork does not take the threads along.
    process: u32,
}

impl Stream {
    /// The thread ends at the first item that nobody waits for.
    fn of(items: impl Iterator<Item = Item> + Send + 'static, ahead: usize) -> Stream {
        let (sender, receiver) = mpsc::sync_channel(ahead);
        let ended = items.map(Some).chain(std::iter::repeat_with(|| None));
        std::thread::spawn(move || {
            ended.into_iter().try_for_each(|item| sender.send(item)).is_ok()
        });
        Stream { items: receiver.into(), process: std::process::id() }
    }
}

#[pymethods]
impl Stream {
    fn __iter__(this: Bound<'_, Stream>) -> Bound<'_, Stream> {
        this
    }

    fn __next__<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyAny>>> {
        if self.process != std::process::id() {
            return Err(failure("this reader belongs to another process; open one in the worker"));
        }
        loop {
            match py.detach(|| {
                self.items.lock().unwrap_or_else(PoisonError::into_inner).recv_timeout(PATIENCE)
            }) {
                Ok(item) => return item.map(|item| item.into_python(py)).transpose(),
                Err(RecvTimeoutError::Timeout) => py.check_signals()?,
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(failure("the reading failed; please report it"));
                }
            }
        }
    }
}

#[derive(FromPyObject)]
enum Input {
    Paths(Vec<PathBuf>),
    Bytes(pyo3::pybacked::PyBackedBytes),
}

#[pymethods]
impl Source {
    #[new]
    fn new(
        input: Input,
        condition: Option<&str>,
        encoding: Option<String>,
        threads: Option<NonZeroUsize>,
    ) -> PyResult<Source> {
        let mut collection = match input {
            Input::Bytes(bytes) => Collection::from_bytes("<bytes>", &*bytes),
            Input::Paths(paths) => {
                let (first, others) =
                    paths.split_first().ok_or_else(|| mistake("no path is given"))?;
                others.iter().fold(Collection::open(first), Collection::and)
            }
        };
        if let Some(condition) = condition {
            collection = collection.filter(condition.parse().map_err(mistake)?);
        }
        if let Some(name) = &encoding {
            collection = collection.charset(name).map_err(mistake)?;
        }
        Ok(Source {
            collection: threads.into_iter().fold(collection, Collection::threads),
            encoding,
        })
    }

    fn games(&self) -> Stream {
        let encoding = self.encoding.clone();
        let games = self.collection.clone().map(move |game| match game.size() {
            Ok(_) => Item::Game(Box::new(Game {
                game: game.clone().into_owned(),
                encoding: encoding.clone(),
            })),
            Err(error) => Item::refused(game, error),
        });
        Stream::of(games.map(Item::of), GAMES_AHEAD)
    }

    fn rows(&self, names: Option<Vec<String>>) -> PyResult<(Vec<String>, Stream)> {
        let fields = names.map_or(Ok(Fields::all()), Fields::named).map_err(mistake)?;
        let names = fields.names().map(str::to_owned).collect();
        let row = |fields: &mut Fields, game: &sgfkit::Game<'_>| match fields.read(game) {
            Ok(row) => serde_json::to_string(&row)
                .map_or_else(|error| Item::refused(game, error), Item::Row),
            Err(error) => Item::refused(game, error),
        };
        let rows = self.collection.clone().map_with(move || fields.clone(), row);
        Ok((names, Stream::of(rows.map(Item::of), GAMES_AHEAD)))
    }

    fn batches(&self, packer: &Packer) -> Stream {
        let (encoder, mut batcher) = (packer.encoder.clone(), Batcher::new(packer.size));
        let games = self.collection.clone().map_with(move || encoder.clone(), encode);
        let batches = games.map(Some).chain([None]).flat_map(move |game| match game {
            Some(Ok(encoded)) => pack(&mut batcher, encoded),
            Some(Err(failed)) => vec![Item::of(Err(failed))],
            None => Vec::from_iter(batcher.finish().map(Item::Batch)),
        });
        Stream::of(batches, 2)
    }
}

/// How batches are made. It also makes them of games that Python hands over.
#[pyclass(module = "sgfkit._native")]
pub struct Packer {
    encoder: Encoder,
    size: NonZeroUsize,
    batcher: Batcher,
}

#[pymethods]
impl Packer {
    #[new]
    fn new(
        size: NonZeroUsize,
        rules: Option<PathBuf>,
        pad: Option<Lines>,
        legal: bool,
        ownership: bool,
    ) -> PyResult<Packer> {
        let mut encoder = values::rules(rules)?.into_iter().fold(Encoder::new(), Encoder::rules);
        encoder =
            pad.map(|pad| pad.size()).transpose()?.into_iter().fold(encoder, Encoder::padded_to);
        encoder = if legal { encoder.with_legal_moves() } else { encoder };
        encoder = if ownership { encoder.with_ownership() } else { encoder };
        Ok(Packer { encoder, size, batcher: Batcher::new(size) })
    }

    /// None ends the games.
    fn add<'py>(
        &mut self,
        py: Python<'py>,
        game: Option<&Game>,
    ) -> PyResult<Vec<Bound<'py, PyAny>>> {
        let items = py.detach(|| match game {
            Some(game) => pack(&mut self.batcher, encode(&mut self.encoder, &game.game)),
            None => Vec::from_iter(self.batcher.finish().map(Item::Batch)),
        });
        items.into_iter().map(|item| item.into_python(py)).collect()
    }
}

/// What went wrong, and then the game's arrays if it has any.
fn encode(encoder: &mut Encoder, game: &sgfkit::Game<'_>) -> Vec<Item> {
    let arrays = match encoder.encode(game) {
        Ok(arrays) => arrays,
        Err(error) => return vec![Item::refused(game, error)],
    };
    let damage = game.is_damaged().then(|| "damaged, so moves may be missing".to_owned());
    let cut = arrays.cut_at().map(|illegal| format!("cut before move {illegal}, which is illegal"));
    let faults = damage.into_iter().chain(cut).map(|cause| Item::refused(game, cause));
    faults.chain([Item::Batch(arrays)]).collect()
}

fn pack(batcher: &mut Batcher, encoded: Vec<Item>) -> Vec<Item> {
    let mut add = |game: Arrays| {
        let (path, number) =
            game.sources().next().map(|(_, path, number)| (path.to_owned(), number)).unzip();
        match batcher.add(game) {
            Ok(full) => full.into_iter().map(Item::Batch).collect(),
            Err(error) => {
                let cause = format!(
                    "{error}; choose one with where=\"size = 19\", or mix them with pad=19"
                );
                vec![Item::Failure("MixedBoards", path.unwrap_or_default(), number, cause)]
            }
        }
    };
    let items = encoded.into_iter().flat_map(|item| match item {
        Item::Batch(game) => add(game),
        failure => vec![failure],
    });
    items.collect()
}
