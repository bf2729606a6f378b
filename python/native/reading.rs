//! Streams of games, rows and batches, which other threads make while Python works.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Mutex, PoisonError};

use numpy::IntoPyArray;
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use sgfkit::{Arrays, Collection, Fields};

use crate::game::Game;
use crate::values::{self, failure, mistake};

const GAMES_AHEAD: usize = 256;

/// What to read. Nothing is opened before a stream is asked for.
#[pyclass(module = "sgfkit._native", frozen)]
pub struct Source {
    pub collection: Collection,
    pub encoding: Option<String>,
}

pub enum Item {
    Game(Box<Game>),
    Batch(Arrays),
    /// A batch that a thread of its own is filling.
    Filling(std::thread::JoinHandle<Arrays>),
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

    pub fn refused(game: &sgfkit::Game<'_>, error: impl ToString) -> Item {
        Item::Failure("ReadError", game.path().into(), Some(game.number()), error.to_string())
    }

    pub fn into_python(self, py: Python<'_>) -> PyResult<Bound<'_, PyAny>> {
        match self {
            Item::Game(game) => game.into_bound_py_any(py),
            Item::Row(row) => row.into_bound_py_any(py),
            Item::Filling(thread) => {
                let batch =
                    py.detach(|| thread.join()).map_err(|_| failure(sgfkit::Error::Internal))?;
                Item::Batch(batch).into_python(py)
            }
            Item::Batch(batch) => {
                let source = |(game, path, number): (_, &std::path::Path, _)| {
                    (game, path.to_string_lossy().into_owned(), number)
                };
                let (sources, positions) =
                    (Vec::from_iter(batch.sources().map(source)), batch.positions());
                let arrays = batch.into_arrays().into_iter().map(|array| {
                    let shape = [&[positions], array.row_shape()].concat();
                    (array.name(), shape, array.dtype(), array.into_bytes().into_pyarray(py))
                });
                (Vec::from_iter(arrays), sources).into_bound_py_any(py)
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
    fn of(mut items: impl Iterator<Item = Item> + Send + 'static, ahead: usize) -> Stream {
        Stream::made_by(ahead, move |send| items.all(send))
    }

    /// `make` sends each item, and is told whether anybody still waits for them.
    pub fn made_by(
        ahead: usize,
        make: impl FnOnce(&mut dyn FnMut(Item) -> bool) -> bool + Send + 'static,
    ) -> Stream {
        let (sender, receiver) = mpsc::sync_channel(ahead);
        std::thread::spawn(move || {
            make(&mut |item| sender.send(Some(item)).is_ok());
            while sender.send(None).is_ok() {}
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
                self.items
                    .lock()
                    .unwrap_or_else(PoisonError::into_inner)
                    .recv_timeout(values::SIGNAL_DELAY)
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

    /// Only this one of so many shares, from 0.
    fn share(&self, index: u64, count: u64, threads: Option<NonZeroUsize>) -> Source {
        let collection = threads.into_iter().fold(self.collection.clone(), Collection::threads);
        Source { collection: collection.shard(index + 1, count), encoding: self.encoding.clone() }
    }
}
