//! The pipeline as an iterator.

use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::{panic, thread};

use encoding_rs::Encoding;

use super::{Input, Job, Settings};
use crate::game::{Game, Place};
use crate::query::filter::Filter;
use crate::rules::Referee;
use crate::{Error, text};

/// A file or a game that could not be read. The others still are.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}{}: {error}", .path.display(), .game.map(|game| format!(" (game {game})")).unwrap_or_default())]
#[non_exhaustive]
pub struct ReadError {
    /// The file, with the path inside any archive.
    pub path: PathBuf,
    /// From 1 within the file; `None` if the whole file is concerned.
    pub game: Option<u64>,
    /// The cause.
    pub error: Error,
}

/// The games in files, folders, archives or bytes, in any format that sgfkit reads.
///
/// They are read as they are asked for, so memory stays flat, and they come in the order of the
/// input however many threads work.
///
/// ```
/// use sgfkit::{Collection, Scorer};
///
/// let margins = Collection::open("testdata/ear-reddening.sgf")
///     .filter("moves >= 100".parse()?)
///     .map_with(Scorer::new, |scorer, game| scorer.count(game).map(|score| score.margin));
/// for margin in margins {
///     assert_eq!(margin??.to_string(), "2");
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Collection {
    inputs: Vec<Input>,
    threads: Option<NonZeroUsize>,
    charset: Option<&'static Encoding>,
    filters: Vec<Filter>,
}

impl Collection {
    fn of(input: Input) -> Collection {
        Collection { inputs: vec![input], threads: None, charset: None, filters: Vec::new() }
    }

    /// A file, a folder, an archive, or a path into an archive. `-` is standard input. Nothing is
    /// read yet, so a wrong path is the first item.
    pub fn open(path: impl Into<PathBuf>) -> Collection {
        Collection::of(Input::Path(path.into()))
    }

    /// What a file of this name would hold.
    pub fn from_bytes(name: impl Into<PathBuf>, bytes: impl Into<Vec<u8>>) -> Collection {
        Collection::of(Input::Bytes(name.into(), bytes.into().into()))
    }

    /// Reads this path too, after the others.
    pub fn and(mut self, path: impl Into<PathBuf>) -> Collection {
        self.inputs.push(Input::Path(path.into()));
        self
    }

    /// Takes only the games that meet this condition too.
    pub fn filter(mut self, filter: Filter) -> Collection {
        self.filters.push(filter);
        self
    }

    /// Uses so many threads, and not one for each core.
    pub fn threads(self, threads: NonZeroUsize) -> Collection {
        Collection { threads: Some(threads), ..self }
    }

    /// Reads text in this charset, such as `gbk`, whatever the records say.
    pub fn charset(self, name: &str) -> Result<Collection, Error> {
        let charset = text::charset_named(name.as_bytes());
        let charset = charset.ok_or_else(|| Error::NoSuchCharset(name.to_owned()))?;
        Ok(Collection { charset: Some(charset), ..self })
    }

    /// Each game, with its own copy of its text.
    pub fn games(self) -> impl Iterator<Item = Result<Game<'static>, ReadError>> + Send {
        self.map(|game| game.clone().into_owned())
    }

    /// Works on the games side by side. A panic in `work` costs that game alone.
    pub fn map<T, F>(self, work: F) -> impl Iterator<Item = Result<T, ReadError>> + Send + use<T, F>
    where
        T: Send + 'static,
        F: Fn(&Game<'_>) -> T + Send + Sync + 'static,
    {
        self.map_with(|| (), move |(), game| work(game))
    }

    /// As [`Collection::map`], with tools that each thread makes once and keeps.
    pub fn map_with<S, T, M, F>(
        self,
        make_tools: M,
        work: F,
    ) -> impl Iterator<Item = Result<T, ReadError>> + Send + use<S, T, M, F>
    where
        T: Send + 'static,
        M: Fn() -> S + Send + Sync + 'static,
        F: Fn(&mut S, &Game<'_>) -> T + Send + Sync + 'static,
    {
        let Collection { inputs, threads, charset: encoding, filters } = self;
        let jobs = threads.or_else(|| thread::available_parallelism().ok()).map_or(1, usize::from);
        let (sender, batches) = crossbeam_channel::bounded(2);
        // It ends at the first batch that nobody waits for.
        let mut reader = Some(thread::spawn(move || {
            let settings = Settings { inputs, jobs, encoding, ..Settings::default() };
            super::run(&settings, &Mapping { filters, make_tools, work }, |batch| {
                sender.send(batch).map_or(ControlFlow::Break(()), ControlFlow::Continue)
            });
        }));
        // The end of the batches must not pass for the end of the games if the reader has died.
        let end = std::iter::from_fn(move || {
            reader.take()?.join().map_or_else(|cause| panic::resume_unwind(cause), |()| None)
        });
        batches.into_iter().flatten().chain(end)
    }
}

struct Mapping<M, F> {
    filters: Vec<Filter>,
    make_tools: M,
    work: F,
}

impl<S, T: Send, M: Fn() -> S + Sync, F: Fn(&mut S, &Game<'_>) -> T + Sync> Job for Mapping<M, F> {
    type Tools = (S, Referee);
    type Output = Vec<Result<T, ReadError>>;

    fn tools(&self) -> Self::Tools {
        ((self.make_tools)(), Referee::default())
    }

    fn games_per_unit(&self) -> usize {
        32
    }

    fn game(&self, game: &Game<'_>, (tools, referee): &mut Self::Tools, output: &mut Self::Output) {
        let mut verdicts = self.filters.iter().map(|filter| filter.admits_with(game, referee));
        match verdicts.find(|verdict| *verdict != Ok(true)) {
            None => output.push(Ok((self.work)(tools, game))),
            Some(Err(error)) => self.failure(game.place(), &error, output),
            Some(Ok(_)) => {}
        }
    }

    fn failure(&self, place: Place<'_>, error: &Error, output: &mut Self::Output) {
        output.push(Err(ReadError {
            path: place.path.to_owned(),
            game: place.game,
            error: error.clone(),
        }));
    }
}
