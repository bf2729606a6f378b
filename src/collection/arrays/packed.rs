//! A game's arrays as the changes from one position to the next, so that millions of positions can
//! wait to be shuffled.

use std::path::PathBuf;

use super::{Array, Arrays};
use crate::go::Size;

/// The arrays that differ from row to row. Any other has one value for the game.
const OF_A_POSITION: [&str; 6] = ["board", "to_play", "move", "move_number", "ko", "legal"];

/// What a row has besides its board.
#[derive(Clone, Copy)]
pub(super) struct Row {
    /// Where its changes, and its forbidden points, end.
    pub changes: u32,
    pub forbidden: u32,
    pub number: i32,
    pub played: i16,
    pub ko: i16,
    pub to_play: u8,
}

/// A point, the bits in which its stone differs from the row before, and whether it is the first change
/// of its row. Every row has one, if only of no bits, so that a history needs nothing but the changes.
#[derive(Clone, Copy)]
pub(super) struct Change(u16);

impl Change {
    const FIRST: u16 = 1 << 12;

    /// Stones are -1, 0 and 1, so two bits with their sign tell any difference.
    fn new(at: u16, bits: u8) -> Change {
        Change(at | u16::from(bits & 3) << 14)
    }

    pub fn at(self) -> u16 {
        self.0 & (Change::FIRST - 1)
    }

    pub fn bits(self) -> u8 {
        (self.0.cast_signed() >> 14) as u8
    }

    pub fn is_first(self) -> bool {
        self.0 & Change::FIRST != 0
    }
}

/// The [`Arrays`] of one game in a twentieth of the room, for a [`Loader`](super::loader::Loader).
pub struct PackedGame {
    /// Of the arrays, and of the game within them.
    pub(super) frame: Size,
    pub(super) size: Size,
    pub(super) rows: Vec<Row>,
    pub(super) changes: Vec<Change>,
    /// The empty points, and the pass, that `legal` forbids. `None` without that array.
    pub(super) forbidden: Option<Vec<u16>>,
    /// The one row of each other array.
    pub(super) facts: Vec<Array>,
    pub(super) source: (u32, PathBuf, u64),
}

/// Eight points at a time, as few of them change.
fn note_changes(before: &[u8], after: &[u8], changes: &mut Vec<Change>) {
    let first = changes.len();
    let ((old, old_rest), (new, new_rest)) = (before.as_chunks::<8>(), after.as_chunks::<8>());
    let words = old.iter().zip(new).enumerate().filter(|(_, (old, new))| old != new);
    let words = words.map(|(word, (old, new))| (8 * word, &old[..], &new[..]));
    for (start, old, new) in words.chain([(8 * old.len(), old_rest, new_rest)]) {
        let points = (start as u16..).zip(old.iter().zip(new));
        changes.extend(
            points
                .filter(|(_, (old, new))| old != new)
                .map(|(at, (old, new))| Change::new(at, old ^ new)),
        );
    }
    if changes.len() == first {
        changes.push(Change::new(0, 0));
    }
    changes[first].0 |= Change::FIRST;
}

impl PackedGame {
    /// `None` unless these are the arrays of one game, and it has a move.
    pub fn of(game: &Arrays) -> Option<PackedGame> {
        let ([source], 1..) = (&game.sources[..], game.positions) else { return None };
        let bytes = |name| game.iter().find(|array| array.name == name).map(Array::bytes);
        let [boards, players, moves, numbers, kos] =
            std::array::from_fn(|index| bytes(OF_A_POSITION[index]).unwrap_or_default());
        let size = Size::new(bytes("width")?[0].into(), bytes("height")?[0].into())?;
        let (area, width) = (game.size.area(), usize::from(game.size.width()));
        let points = size.points().map(|at| usize::from(at.y()) * width + usize::from(at.x()));
        let (mut rows, mut changes, mut forbidden) =
            (Vec::with_capacity(game.positions), Vec::new(), Vec::new());
        let (mut before, legal) = (&vec![0; area][..], bytes("legal"));
        for (row, board) in boards.chunks(area).enumerate() {
            note_changes(std::mem::replace(&mut before, board), board, &mut changes);
            if let Some(legal) = legal.map(|legal| &legal[row * (area + 1)..]) {
                let empty = points.clone().filter(|&at| board[at] == 0).chain([area]);
                forbidden.extend(empty.filter(|&at| legal[at] == 0).map(|at| at as u16));
            }
            rows.push(Row {
                changes: changes.len() as u32,
                forbidden: forbidden.len() as u32,
                number: i32::from_le_bytes(numbers.as_chunks().0[row]),
                played: i16::from_le_bytes(moves.as_chunks().0[row]),
                ko: i16::from_le_bytes(kos.as_chunks().0[row]),
                to_play: players[row],
            });
        }
        changes.shrink_to_fit();
        let facts = game.iter().filter(|array| !OF_A_POSITION.contains(&array.name));
        let facts = facts.map(|array| Array {
            bytes: array.rows(&(0..1)).to_vec(),
            row_shape: array.row_shape.clone(),
            ..*array
        });
        let forbidden = legal.map(|_| forbidden);
        Some(PackedGame {
            frame: game.size,
            size,
            rows,
            changes,
            forbidden,
            facts: facts.collect(),
            source: source.clone(),
        })
    }

    /// The rows that it stands for.
    pub fn positions(&self) -> usize {
        self.rows.len()
    }

    /// Where a row's own forbidden points start.
    pub(super) fn forbidden_from(&self, row: usize) -> usize {
        row.checked_sub(1).map_or(0, |before| self.rows[before].forbidden as usize)
    }

    /// About how many bytes it holds, besides its facts.
    pub(super) fn bytes(&self) -> usize {
        let forbidden = self.forbidden.as_deref().map_or(0, size_of_val);
        size_of_val(&self.rows[..])
            + size_of_val(&self.changes[..])
            + forbidden
            + self.source.1.as_os_str().len()
    }
}
