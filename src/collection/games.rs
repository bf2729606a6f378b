//! Where games come from, and the ways to go through them.

use std::num::NonZeroUsize;
use std::ops::{ControlFlow, RangeInclusive};
use std::path::PathBuf;
use std::sync::Arc;
use std::{io, panic, thread};

use encoding_rs::Encoding;

use super::input::list::List;
use super::input::pipeline::{Job, Page, Settings, run};
use super::input::sources::{Input, Meter, total_bytes};
use super::query::filter::Filter;
use super::selection::{Met, Selection};
use crate::record::{Game, Place, Preferences};
use crate::text::paths::real_path;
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
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Collection {
    pub(super) inputs: Vec<Input>,
    threads: Option<NonZeroUsize>,
    charset: Option<&'static Encoding>,
    pub(super) selection: Selection,
    /// The real paths of what the run writes, and so must not read.
    pub(super) outputs: Vec<PathBuf>,
    left_out: Vec<PathBuf>,
    meter: Arc<Meter>,
}

impl Collection {
    fn of(input: Input) -> Collection {
        Collection { inputs: vec![input], ..Collection::default() }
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

    /// Also reads the paths that this file lists, each on a line or else ended by NUL.
    pub fn and_list(mut self, list: impl Into<PathBuf>, is_null_ended: bool) -> Collection {
        self.inputs.push(Input::List(List::new(list.into(), is_null_ended)));
        self
    }

    /// Also reads these files, which a table or the like has named.
    pub fn and_files(mut self, files: &[PathBuf]) -> Collection {
        self.inputs.push(Input::Paths(files.into()));
        self
    }

    /// Also reads the inputs of another collection, unless they are a list that can be read only once.
    pub fn and_all(mut self, other: &Collection) -> Collection {
        let is_lasting = |input: &&Input| !matches!(input, Input::List(list) if !list.is_lasting());
        self.inputs.extend(other.inputs.iter().filter(is_lasting).cloned());
        self
    }

    /// Leaves these files and folders out of the folders that it walks.
    pub fn without(self, paths: &[PathBuf]) -> Collection {
        Collection { left_out: paths.iter().flat_map(real_path).collect(), ..self }
    }

    /// Takes only the games that meet this condition too.
    pub fn filter(mut self, filter: Filter) -> Collection {
        self.selection.filters.push(filter);
        self
    }

    /// Has the conditions judge by these rules and komi.
    pub fn preferences(mut self, preferences: Preferences) -> Collection {
        self.selection.preferences = preferences;
        self
    }

    /// Takes only this player's games, and her side in them. Letter case plays no part.
    pub fn player(mut self, name: &str) -> Collection {
        self.selection.player = Some(name.trim().to_lowercase());
        self
    }

    /// Takes only the games with these numbers in each file, and those of earlier calls.
    pub fn numbers(mut self, numbers: RangeInclusive<u64>) -> Collection {
        self.selection.numbers.push(numbers);
        self
    }

    /// Takes only one of so many parts, counted from 1.
    pub fn shard(mut self, part: u64, parts: u64) -> Collection {
        self.selection.shard = Some((part.max(1), parts.max(1)));
        self
    }

    /// Stores any list that comes from a pipe, so that it can be read again.
    pub fn keep_lists(&mut self) -> io::Result<()> {
        self.inputs.iter_mut().try_for_each(|input| match input {
            Input::List(list) => list.keep(),
            _ => Ok(()),
        })
    }

    /// The size of all the inputs, unless one of them can be read only once.
    pub fn bytes(&self) -> Option<u64> {
        total_bytes(&self.inputs)
    }

    /// How far the reading has come. Clones of a collection share it.
    pub fn meter(&self) -> &Meter {
        &self.meter
    }

    /// Shows `work` all that is met, on several threads with their own `tools`. Each thread fills a
    /// page for up to `games_per_page` games, and `consume` gets the pages in the order of the input.
    pub fn visit<S, P: Default + Send + 'static>(
        &self,
        games_per_page: usize,
        tools: impl Fn() -> S + Sync,
        work: impl Fn(Met<'_>, &mut S, &mut P) + Sync,
        mut consume: impl FnMut(P) -> ControlFlow<()>,
    ) {
        let Collection { inputs, outputs, left_out, charset, meter, .. } = self;
        let jobs =
            self.threads.or_else(|| thread::available_parallelism().ok()).map_or(1, usize::from);
        let (selection, encoding, games_per_unit) = (&self.selection, *charset, games_per_page);
        let settings = Settings {
            inputs,
            outputs,
            left_out,
            selection,
            jobs,
            games_per_unit,
            encoding,
            meter,
        };
        let job = || {
            Box::new(Visit { new_tools: &tools, work: &work, tools: tools(), page: P::default() })
                as _
        };
        run(&settings, &job, &mut |page| {
            consume(*page.downcast().expect("the jobs make no other pages"))
        });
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
        let (sender, batches) = crossbeam_channel::bounded(2);
        let work = move |met: Met<'_>, tools: &mut S, batch: &mut Vec<_>| {
            let failed = |Place { path, game, .. }: Place<'_>, error: &Error| ReadError {
                path: path.into(),
                game,
                error: error.clone(),
            };
            match met {
                Met::Game(game) => batch.push(Ok(work(tools, game))),
                Met::Unplayable(game, error) => batch.push(Err(failed(game.place(), error))),
                Met::Failure(place, error, true) => batch.push(Err(failed(place, error))),
                _ => {}
            }
        };
        // It ends at the first batch that nobody waits for.
        let mut reader = Some(thread::spawn(move || {
            self.visit(32, make_tools, work, |batch| {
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

struct Visit<'v, S, P> {
    new_tools: &'v dyn Fn() -> S,
    work: &'v dyn Fn(Met<'_>, &mut S, &mut P),
    tools: S,
    page: P,
}

impl<S, P: Default + Send + 'static> Job for Visit<'_, S, P> {
    fn meet(&mut self, met: Met<'_>) {
        (self.work)(met, &mut self.tools, &mut self.page);
    }

    fn hand_over(&mut self) -> Page {
        Box::new(std::mem::take(&mut self.page))
    }

    fn recover(&mut self) {
        self.tools = (self.new_tools)();
    }
}
