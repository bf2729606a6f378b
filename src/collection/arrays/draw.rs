//! Fills the arrays of one batch from packed games.
//!
//! Shuffled positions lie all over the memory. So each array is filled in a loop of its own, in which
//! the processor can wait for many positions at once.

use std::sync::Arc;
use std::sync::atomic::AtomicU32;

use super::packed::{Change, PackedGame};
use super::{Array, Arrays};
use crate::go::Size;

/// Room for the single numbers of a game.
const FACT_BYTES: usize = 32;
/// The changes of so many positions are fetched together.
const FETCHED: usize = 32;

#[derive(Clone, Copy, Default)]
pub(super) struct Extras {
    pub has_symmetries: bool,
    pub has_sources: bool,
    pub history: usize,
}

/// A game that a loader holds.
pub(super) struct Held {
    /// Without its facts.
    pub game: PackedGame,
    /// Those that are single numbers, end to end.
    facts: [u8; FACT_BYTES],
    owners: Vec<u8>,
    pub turns: Arc<[Vec<u16>]>,
    pub undrawn: AtomicU32,
}

impl Held {
    pub fn new(mut game: PackedGame, turns: Arc<[Vec<u16>]>) -> Held {
        let (mut facts, mut owners, mut end) = ([0; FACT_BYTES], Vec::new(), 0);
        for Array { bytes, row_shape, .. } in std::mem::take(&mut game.facts) {
            if row_shape.is_empty() {
                facts[end..][..bytes.len()].copy_from_slice(&bytes);
                end += bytes.len();
            } else {
                owners = bytes;
            }
        }
        Held { undrawn: AtomicU32::new(game.rows.len() as u32), game, facts, owners, turns }
    }

    /// About how many it holds.
    pub fn bytes(&self) -> usize {
        size_of::<Held>() + self.owners.len() + self.game.bytes()
    }
}

pub(super) struct Pick {
    pub held: Arc<Held>,
    pub row: u32,
    pub symmetry: u8,
}

/// One position, with all that is needed of it at hand.
struct Position<'p> {
    held: &'p Held,
    index: usize,
    row: super::packed::Row,
    turn: &'p [u16],
    facts: [u8; FACT_BYTES],
}

impl Position<'_> {
    fn turned(&self, at: u16) -> usize {
        self.turn[usize::from(at)].into()
    }

    /// A change undoes itself.
    fn apply(&self, changes: &[Change], board: &mut [u8]) {
        changes.iter().for_each(|change| board[self.turned(change.at())] ^= change.bits());
    }

    /// All that lead to it from the empty board.
    fn changes(&self) -> &[Change] {
        &self.held.game.changes[..self.row.changes as usize]
    }

    /// Applies the changes of the last row among them, and gives those before.
    fn apply_last<'c>(&self, changes: &'c [Change], board: &mut [u8]) -> &'c [Change] {
        let first = changes.iter().rposition(|change| change.is_first()).unwrap_or(0);
        self.apply(&changes[first..], board);
        &changes[..first]
    }

    fn follows(&self, other: &Position<'_>) -> bool {
        std::ptr::eq(self.held, other.held)
            && std::ptr::eq(self.turn, other.turn)
            && self.index == other.index + 1
    }
}

/// The positions that a [`Loader`](super::loader::Loader) has chosen for one batch.
#[must_use]
pub struct Draw {
    pub(super) picks: Vec<Pick>,
    pub(super) frame: Size,
    pub(super) facts: Arc<[Array]>,
    pub(super) extras: Extras,
}

/// So many more bytes, all 0.
fn more(bytes: &mut Vec<u8>, count: usize) -> &mut [u8] {
    let start = bytes.len();
    bytes.resize(start + count, 0);
    &mut bytes[start..]
}

fn column<'p, const N: usize>(
    positions: &[Position<'p>],
    value: impl Fn(&Position<'p>) -> [u8; N],
) -> Vec<u8> {
    Vec::from_iter(positions.iter().map(value)).into_flattened()
}

/// The boards, and so many earlier ones for each. Before the first move the board is taken to be empty.
fn boards(positions: &[Position<'_>], area: usize, earlier: usize) -> (Vec<u8>, Vec<u8>) {
    let mut boards = Vec::with_capacity(positions.len() * area);
    let mut history = Vec::with_capacity(positions.len() * area * earlier);
    let (mut board, mut older, mut last) = (vec![0; area], vec![0; area], None);
    for some in positions.chunks(FETCHED) {
        let is_in_order = matches!(some, [first, second, ..] if second.follows(first));
        for position in some.iter().filter(|_| !is_in_order) {
            let one_of_each_line = position.changes().iter().rev().step_by(32);
            std::hint::black_box(one_of_each_line.fold(0, |all, change| all ^ change.at()));
        }
        for position in some {
            let mut changes = position.changes();
            if last.replace(position).is_some_and(|last| position.follows(last)) {
                position.apply_last(changes, &mut board);
            } else {
                board.fill(0);
                position.apply(changes, &mut board);
            }
            boards.extend_from_slice(&board);
            for back in 0..earlier {
                if back == 0 {
                    older.copy_from_slice(&board);
                }
                changes = position.apply_last(changes, &mut older);
                history.extend_from_slice(&older);
            }
        }
    }
    (boards, history)
}

fn owners(positions: &[Position<'_>], area: usize) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(positions.len() * area);
    for position in positions {
        let owners = more(&mut bytes, area);
        (0..)
            .zip(&position.held.owners)
            .for_each(|(at, &owner)| owners[position.turned(at)] = owner);
    }
    bytes
}

fn legal_moves(positions: &[Position<'_>], boards: &[u8], frame: Size) -> Vec<u8> {
    let (area, width) = (frame.area(), usize::from(frame.width()));
    let mut bytes = Vec::with_capacity(positions.len() * (area + 1));
    for (position, board) in positions.iter().zip(boards.chunks(area)) {
        let (legal, game) = (more(&mut bytes, area + 1), &position.held.game);
        let lines =
            legal.chunks_mut(width).zip(board.chunks(width)).take(game.size.height().into());
        for (legal, stones) in lines {
            let points = legal.iter_mut().zip(&stones[..game.size.width().into()]);
            points.for_each(|(legal, &stone)| *legal = u8::from(stone == 0));
        }
        legal[area] = 1;
        let own = game.forbidden_from(position.index)..position.row.forbidden as usize;
        let forbidden = &game.forbidden.as_deref().unwrap_or_default()[own];
        forbidden.iter().for_each(|&at| legal[position.turned(at)] = 0);
    }
    bytes
}

impl Draw {
    /// About how many bytes its boards take, which is a measure of the work.
    pub fn board_bytes(&self) -> usize {
        self.picks.len() * self.frame.area() * (1 + self.extras.history)
    }

    /// Fills the arrays.
    pub fn into_arrays(self) -> Arrays {
        let Draw { picks, frame, facts, extras } = self;
        let positions = Vec::from_iter(picks.iter().map(|Pick { held, row, symmetry }| {
            let (index, turn) = (*row as usize, &held.turns[usize::from(*symmetry)]);
            Position { held, index, row: held.game.rows[index], turn, facts: held.facts }
        }));
        let (area, shape) = (frame.area(), [frame.height().into(), frame.width().into()]);
        let array = |name, dtype, row_shape: &[usize], bytes| Array {
            name,
            dtype,
            row_shape: row_shape.into(),
            bytes,
        };
        let (boards, history) = boards(&positions, area, extras.history);
        let has_legal_moves = picks.iter().take(1).any(|pick| pick.held.game.forbidden.is_some());
        let legal = has_legal_moves.then(|| legal_moves(&positions, &boards, frame));
        let played = |it: &Position<'_>| (it.turned(it.row.played as u16) as i64).to_le_bytes();
        let ko = |it: &Position<'_>| {
            u16::try_from(it.row.ko).map_or(-1, |at| it.turned(at) as i16).to_le_bytes()
        };
        let mut arrays = vec![
            array("board", "|i1", &shape, boards),
            array("to_play", "|i1", &[], column(&positions, |it| [it.row.to_play])),
            array("move", "<i8", &[], column(&positions, played)),
            array("move_number", "<i4", &[], column(&positions, |it| it.row.number.to_le_bytes())),
            array("ko", "<i2", &[], column(&positions, ko)),
        ];
        let mut start = 0;
        for fact in facts.iter() {
            let bytes = match fact.bytes.len() {
                _ if !fact.row_shape.is_empty() => owners(&positions, area),
                1 => column(&positions, |it| [it.facts[start]]),
                _ => {
                    column::<4>(&positions, |it| std::array::from_fn(|byte| it.facts[start + byte]))
                }
            };
            start += if fact.row_shape.is_empty() { fact.bytes.len() } else { 0 };
            arrays.push(array(fact.name, fact.dtype, &fact.row_shape, bytes));
        }
        arrays.extend(legal.map(|legal| array("legal", "|b1", &[area + 1], legal)));
        let symmetries = || picks.iter().map(|pick| pick.symmetry).collect();
        arrays.extend(extras.has_symmetries.then(|| array("symmetry", "|i1", &[], symmetries())));
        let stack = [extras.history, shape[0], shape[1]];
        arrays.extend((extras.history > 0).then(|| array("history", "|i1", &stack, history)));
        let mut sources = Vec::from_iter(
            picks.iter().filter(|_| extras.has_sources).map(|pick| &pick.held.game.source),
        );
        sources.sort_unstable_by_key(|source| source.0);
        sources.dedup_by_key(|source| source.0);
        let sources = sources.into_iter().cloned().collect();
        Arrays { size: frame, positions: picks.len(), arrays, sources, cut_at: None }
    }
}
