//! Chooses the positions of each batch for a training run: shuffled across games, and turned.

use std::collections::{HashMap, VecDeque};
use std::num::NonZeroUsize;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::draw::{Draw, Extras, Held, Pick};
use super::packed::PackedGame;
use super::{Array, Arrays};
use crate::Error;
use crate::go::board::zobrist::mix;
use crate::go::{Size, Symmetry};

/// What waits to be shuffled takes no more, however short the games or many their captures.
const MOST_BYTES_WAITING: usize = 256 << 20;

/// Makes batches of the games of one [`Encoder`](super::Encoder). They have its arrays, with `move` as
/// int64. The same games and seed give the same batches.
///
/// ```
/// use sgfkit::{Encoder, Loader, PackedGame};
///
/// let mut loader = Loader::new(2.try_into()?).shuffled(1000).with_symmetries().with_history(2);
/// let game = sgfkit::games(b"(;SZ[3];B[bb];W[aa];B[])").next().unwrap()?;
/// loader.add(PackedGame::of(&Encoder::new().encode(&game)?).unwrap())?;
/// assert!(loader.next_batch(false).is_none());
/// let batch = loader.next_batch(true).unwrap();
/// assert_eq!(batch.iter().last().unwrap().row_shape(), [2, 3, 3]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[must_use]
pub struct Loader {
    positions: usize,
    /// How many positions wait, to be drawn from. With none they keep their order.
    buffer: usize,
    extras: Extras,
    state: u64,
    pool: Pool,
}

#[derive(Default)]
struct Pool {
    waiting: VecDeque<(Arc<Held>, u32)>,
    bytes: usize,
    games: u32,
    /// The board of the first game, and the arrays that have one value for a game.
    layout: Option<(Size, Arc<[Array]>)>,
    /// By the size of the game's own board.
    turns: HashMap<(u8, u8), Arc<[Vec<u16>]>>,
}

/// Where each symmetry puts each point of the arrays, and the pass.
fn turns_of(size: Size, frame: Size) -> Arc<[Vec<u16>]> {
    let index = |point: crate::Point| {
        u16::from(point.y()) * u16::from(frame.width()) + u16::from(point.x())
    };
    let turn = |symmetry: Symmetry| {
        let points = frame
            .points()
            .map(|at| index(if size.contains(at) { symmetry.apply(size, at) } else { at }));
        points.chain([frame.area() as u16]).collect()
    };
    Symmetry::all(size).map(turn).collect()
}

impl Loader {
    /// For batches of so many positions, in the order of the games.
    pub fn new(positions: NonZeroUsize) -> Loader {
        let (buffer, extras, state, pool) = Default::default();
        Loader { positions: positions.get(), buffer, extras, state, pool }
    }

    /// Draws each position from among so many that have been read, and take about 150 bytes each.
    pub fn shuffled(self, buffer: usize) -> Loader {
        Loader { buffer: buffer.max(1), ..self }
    }

    /// Another number gives another order and other symmetries.
    pub fn seed(self, seed: u64) -> Loader {
        Loader { state: mix(seed), ..self }
    }

    /// Turns or mirrors each position by chance, and adds `symmetry`. A rectangle keeps its shape.
    pub fn with_symmetries(self) -> Loader {
        Loader { extras: Extras { has_symmetries: true, ..self.extras }, ..self }
    }

    /// Adds `history`: so many boards before each position's own, the latest first.
    pub fn with_history(self, boards: usize) -> Loader {
        Loader { extras: Extras { history: boards, ..self.extras }, ..self }
    }

    /// Gives each batch its [`Arrays::sources`].
    pub fn with_sources(self) -> Loader {
        Loader { extras: Extras { has_sources: true, ..self.extras }, ..self }
    }

    /// Fails for another board than the first game's.
    pub fn add(&mut self, mut game: PackedGame) -> Result<(), Error> {
        let Pool { waiting, bytes, games, layout, turns } = &mut self.pool;
        let wanted = layout.get_or_insert_with(|| (game.frame, game.facts[..].into())).0;
        if wanted != game.frame {
            return Err(Error::OtherBoard { found: game.frame, wanted });
        }
        let numbers = game.facts.iter_mut().filter(|fact| fact.name == "game");
        numbers.for_each(|fact| fact.bytes = games.to_le_bytes().into());
        (game.source.0, *games) = (*games, *games + 1);
        let size = game.size;
        let turns =
            turns.entry((size.width(), size.height())).or_insert_with(|| turns_of(size, wanted));
        let held = Arc::new(Held::new(game, Arc::clone(turns)));
        *bytes += held.bytes();
        waiting.extend((0..held.game.rows.len() as u32).map(|row| (Arc::clone(&held), row)));
        Ok(())
    }

    /// By SplitMix64.
    fn below(&mut self, bound: usize) -> usize {
        self.state = self.state.wrapping_add(0x9E37_79B9_7F4A_7C15);
        ((u128::from(mix(self.state)) * bound as u128) >> 64) as usize
    }

    /// A batch, if enough positions wait. Once `all_were_added`, those are any, and the last batch is shorter.
    pub fn next_batch(&mut self, all_were_added: bool) -> Option<Arrays> {
        self.next_draw(all_were_added).map(Draw::into_arrays)
    }

    /// The same before its arrays are filled, which is most of the work and can go to another thread.
    pub fn next_draw(&mut self, all_were_added: bool) -> Option<Draw> {
        let buffer = if self.pool.bytes > MOST_BYTES_WAITING { 0 } else { self.buffer };
        let waiting = self.pool.waiting.len();
        if waiting == 0 || (!all_were_added && waiting < buffer.saturating_add(self.positions)) {
            return None;
        }
        let mut picks = Vec::with_capacity(self.positions.min(waiting));
        for _ in 0..self.positions.min(waiting) {
            let drawn = if self.buffer > 0 { self.below(self.pool.waiting.len()) } else { 0 };
            let (held, row) = self.pool.waiting.swap_remove_front(drawn)?;
            picks.push(Pick { held, row, symmetry: 0 });
        }
        for Pick { held, symmetry, .. } in &mut picks {
            *symmetry =
                if self.extras.has_symmetries { self.below(held.turns.len()) as u8 } else { 0 };
            // Only the loader changes it, and a locked subtraction would wait for each cache miss.
            let left = held.undrawn.load(Relaxed) - 1;
            held.undrawn.store(left, Relaxed);
            self.pool.bytes -= if left == 0 { held.bytes() } else { 0 };
        }
        let (frame, facts) = self.pool.layout.clone()?;
        Some(Draw { picks, frame, facts, extras: self.extras })
    }
}
