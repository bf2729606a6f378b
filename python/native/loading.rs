//! Batches for a training run, and the account of what they leave out.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use pyo3::prelude::*;
use sgfkit::{Absorb, Encoder, Loader, Met, PackedGame};

use crate::game::Game;
use crate::reading::{Item, Source, Stream};
use crate::values::{self, Lines};

const GAMES_AT_A_TIME: usize = 32;
/// In the bytes of a batch's boards.
const WORTH_A_THREAD: usize = 2 << 20;

sgfkit::totals! {
    #[derive(Clone, serde::Serialize)]
    struct Account {
        games: u64,
        positions: u64,
        /// Those that were taken although moves may be missing.
        damaged_games: u64,
        /// By the reason.
        games_left_out: BTreeMap<&'static str, u64>,
        positions_left_out: BTreeMap<&'static str, u64>,
    }
}

/// What a worker has made of some games.
#[derive(Default)]
struct Page {
    faults: Vec<Item>,
    games: Vec<(PackedGame, PathBuf, u64)>,
    account: Account,
}

impl Page {
    fn leave_out(&mut self, game: Option<&sgfkit::Game<'_>>, reason: &'static str) {
        *self.account.games_left_out.entry(reason).or_default() += 1;
        let moves = game.and_then(|game| game.moves().ok()).unwrap_or_default();
        self.lose(moves.len(), reason);
    }

    fn lose(&mut self, positions: usize, reason: &'static str) {
        if positions > 0 {
            *self.account.positions_left_out.entry(reason).or_default() += positions as u64;
        }
    }

    fn add(&mut self, game: &sgfkit::Game<'_>, encoder: &mut Encoder) {
        let arrays = match encoder.encode(game) {
            Ok(arrays) => arrays,
            Err(error) => {
                let is_large =
                    matches!(error, sgfkit::Error::OtherBoard { .. } | sgfkit::Error::TooLarge(_));
                self.faults.push(Item::refused(game, error));
                return self
                    .leave_out(Some(game), if is_large { "too large" } else { "unreadable" });
            }
        };
        self.faults.extend(
            game.is_damaged().then(|| Item::refused(game, "damaged, so moves may be missing")),
        );
        let cut =
            arrays.cut_at().map(|illegal| format!("cut before move {illegal}, which is illegal"));
        self.faults.extend(cut.as_ref().map(|cause| Item::refused(game, cause)));
        let Some(packed) = PackedGame::of(&arrays) else {
            return self
                .leave_out(Some(game), if cut.is_some() { "illegal move" } else { "no moves" });
        };
        if cut.is_some() {
            self.lose(game.moves().unwrap_or_default().len() - packed.positions(), "illegal move");
        }
        self.account.absorb(Account {
            games: 1,
            damaged_games: game.is_damaged().into(),
            positions: packed.positions() as u64,
            ..Account::default()
        });
        self.games.push((packed, game.path().into(), game.number()));
    }

    fn meet(&mut self, met: Met<'_>, encoder: &mut Encoder) {
        match met {
            Met::Game(game) => self.add(game, encoder),
            Met::LeftOut(game, _) => self.leave_out(Some(game), "where"),
            Met::Unplayable(game, error) => {
                self.faults.push(Item::refused(game, error));
                self.leave_out(None, "unreadable");
            }
            Met::Failure(place, error, true) => {
                self.faults.push(Item::Failure(
                    "ReadError",
                    place.path.into(),
                    place.game,
                    error.to_string(),
                ));
                self.leave_out(None, "unreadable");
            }
            Met::Elsewhere(..) | Met::Failure(..) => {}
        }
    }
}

/// One run of batches: of a source, or of the games that Python hands over.
#[pyclass(module = "sgfkit._native", frozen)]
pub struct Packer {
    // Python does not align an object as the board in an encoder needs.
    encoder: Mutex<Box<Encoder>>,
    run: Arc<Run>,
}

struct Run {
    loader: Mutex<Loader>,
    account: Mutex<Account>,
}

fn locked<T>(shared: &Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Run {
    /// Sends the faults, and each batch as soon as it is ready, so that pages play no part in the order.
    fn add(
        &self,
        Page { faults, games, account }: Page,
        send: &mut dyn FnMut(Item) -> bool,
    ) -> bool {
        locked(&self.account).absorb(account);
        faults.into_iter().all(&mut *send)
            && games.into_iter().all(|(game, path, number)| {
                let refusal = locked(&self.loader).add(game).err().map(|error| {
                    let cause = format!(
                        "{error}; choose one with where=\"size = 19\", or mix them with pad=19"
                    );
                    Item::Failure("MixedBoards", path, Some(number), cause)
                });
                refusal.into_iter().chain(std::iter::from_fn(|| self.next(false))).all(&mut *send)
            })
    }

    fn next(&self, is_end: bool) -> Option<Item> {
        let draw = locked(&self.loader).next_draw(is_end)?;
        Some(match draw.board_bytes() {
            ..WORTH_A_THREAD => Item::Batch(draw.into_arrays()),
            _ => Item::Filling(std::thread::spawn(|| draw.into_arrays())),
        })
    }
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Options {
    size: NonZeroUsize,
    rules: Option<PathBuf>,
    pad: Option<Lines>,
    legal: bool,
    ownership: bool,
    sources: bool,
    professional: Option<bool>,
    buffer: Option<usize>,
    symmetry: bool,
    history: usize,
}

#[pymethods]
impl Packer {
    #[new]
    fn new(options: Options, seed: u64) -> PyResult<Packer> {
        let mut encoder =
            values::rules(options.rules)?.into_iter().fold(Encoder::new(), Encoder::rules);
        encoder = options
            .pad
            .map(|pad| pad.size())
            .transpose()?
            .into_iter()
            .fold(encoder, Encoder::padded_to);
        encoder = options.professional.into_iter().fold(encoder, Encoder::dans_are_professional);
        encoder = if options.legal { encoder.with_legal_moves() } else { encoder };
        encoder = if options.ownership { encoder.with_ownership() } else { encoder };
        let mut loader = Loader::new(options.size).seed(seed).with_history(options.history);
        loader = options.buffer.into_iter().fold(loader, Loader::shuffled);
        loader = if options.symmetry { loader.with_symmetries() } else { loader };
        loader = if options.sources { loader.with_sources() } else { loader };
        let run = Arc::new(Run { loader: loader.into(), account: Mutex::default() });
        Ok(Packer { encoder: Box::new(encoder).into(), run })
    }

    /// The batches of a source, which other threads make.
    fn stream(&self, source: &Source) -> Stream {
        let (games, run) = (source.collection.clone(), Arc::clone(&self.run));
        let encoder = Box::clone(&locked(&self.encoder));
        Stream::made_by(2, move |send| {
            let mut is_wanted = true;
            let work =
                |met: Met<'_>, encoder: &mut Box<Encoder>, page: &mut Page| page.meet(met, encoder);
            games.visit(
                GAMES_AT_A_TIME,
                || encoder.clone(),
                work,
                |page| {
                    is_wanted = run.add(page, send);
                    if is_wanted { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
                },
            );
            is_wanted && std::iter::from_fn(|| run.next(true)).all(send)
        })
    }

    /// Gives what is wrong with the game, and the batches that it completes.
    fn add<'py>(&self, py: Python<'py>, game: &Game) -> PyResult<Vec<Bound<'py, PyAny>>> {
        let (mut page, mut items) = (Page::default(), Vec::new());
        py.detach(|| {
            page.add(&game.game, &mut locked(&self.encoder));
            self.run.add(page, &mut |item| {
                items.push(item);
                true
            })
        });
        items.into_iter().map(|item| item.into_python(py)).collect()
    }

    /// One of the batches that are left once all the games were added.
    fn rest<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyAny>>> {
        py.detach(|| self.run.next(true)).map(|batch| batch.into_python(py)).transpose()
    }

    fn account<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let account = locked(&self.run.account).clone();
        values::report(py, "Intake", &account)
    }
}
