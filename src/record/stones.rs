//! A game as nothing but its stones, which is what its copies share.

use super::{Action, Record};
use crate::go::board::zobrist::mix;
use crate::go::{Color, Point, Size, Symmetry};
use crate::sgf::Node;

/// A colour and a point in 16 bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Stone(pub u16);

impl Stone {
    fn new(color: Color, point: Point) -> Stone {
        Stone((color as u16) << 12 | point.packed() as u16)
    }

    pub fn color(self) -> Color {
        Color::BOTH[usize::from(self.0 >> 12 & 1)]
    }

    pub fn point(self) -> Point {
        Point::new((self.0 & 63) as u8, (self.0 >> 6 & 63) as u8)
    }

    pub fn swapped(self) -> Stone {
        Stone(self.0 ^ 1 << 12)
    }

    pub fn turned(self, symmetry: Symmetry, size: Size) -> Stone {
        // On the bits themselves, so that a run of stones is turned many at a time.
        let flip = |at: u16, lines: u8, flips| if flips { u16::from(lines) - 1 - at } else { at };
        let x = flip(self.0 & 63, size.width(), symmetry.flip_x);
        let y = flip(self.0 >> 6 & 63, size.height(), symmetry.flip_y);
        Stone(self.0 & 1 << 12 | if symmetry.transpose { x << 6 | y } else { y << 6 | x })
    }
}

/// Passes are left out, as some servers never write them.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Stones {
    sides: (u8, u8),
    /// Sorted. Handicap stones are here even if they were written as moves.
    pub start: Vec<Stone>,
    pub moves: Vec<Stone>,
}

pub(crate) fn hash_of(bytes: impl IntoIterator<Item = u8>) -> u64 {
    mix(bytes.into_iter().fold(0, |hash: u64, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01B3).rotate_left(5)
    }))
}

fn stir(hash: u64, word: u16) -> u64 {
    mix(hash ^ (1 << 16 | u64::from(word)))
}

impl Stones {
    pub fn new(size: Size, start: Vec<Stone>, moves: Vec<Stone>) -> Stones {
        Stones { sides: (size.width(), size.height()), start, moves }
    }

    /// As copies are compared: a handicap may also have become White's.
    pub fn to_compare(record: &Record<'_>) -> Stones {
        let stones = Stones::of(record);
        match stones.moves.first() {
            Some(first) if first.color() == Color::White && stones.start.is_empty() => {
                stones.swapped().with_handicap_set_up().swapped()
            }
            _ => stones,
        }
    }

    /// Likewise, with the number that each move has in the record.
    pub fn numbered(record: &Record<'_>) -> (Stones, Vec<u32>) {
        let stones = Stones::to_compare(record);
        let is_stone =
            |action: Action| action.point().is_some_and(|point| record.size.contains(point));
        let played = (1..).zip(record.main_line_moves()).filter(|(_, played)| is_stone(played.1));
        let mut numbers: Vec<u32> = played.map(|(number, _)| number).collect();
        numbers.drain(..numbers.len() - stones.moves.len());
        (stones, numbers)
    }

    pub fn of(record: &Record<'_>) -> Stones {
        let size = record.size;
        let mut setup = std::collections::BTreeMap::from_iter(
            record.implied_stones.iter().map(|&point| (point, Some(Color::Black))),
        );
        setup.extend(record.opening().0);
        let start: Vec<Stone> = setup
            .into_iter()
            .filter_map(|(point, color)| Some(Stone::new(color?, point)))
            .collect();
        let (tree, mut next) = (record.tree, 0);
        let (nodes, mut detailed) =
            (&tree.nodes()[..tree.main_line().len()], tree.detailed_nodes());
        let mut moves = Vec::with_capacity(nodes.len());
        while next < nodes.len() {
            // Nearly all nodes are in runs of plain moves, which need no search.
            let end = detailed.first().map_or(nodes.len(), |&node| nodes.len().min(node as usize));
            let is_stone =
                |node: &&Node| node.plain_move().is_some_and(|played| size.contains(played.1));
            let run = &nodes[next..next + nodes[next..end].iter().take_while(is_stone).count()];
            moves.extend(run.iter().map(|node| {
                node.plain_move().map_or(Stone(0), |(color, point)| Stone::new(color, point))
            }));
            next += run.len();
            detailed = &detailed[usize::from(detailed.first() == Some(&(next as u32)))..];
            if next < nodes.len() {
                let played = record
                    .moves_in(next as u32)
                    .filter_map(|(color, action)| Some((color, action.point()?)));
                moves.extend(
                    played
                        .filter(|played| size.contains(played.1))
                        .map(|(color, point)| Stone::new(color, point)),
                );
            }
            next += 1;
        }
        Stones::new(size, start, moves).with_handicap_set_up()
    }

    fn with_handicap_set_up(mut self) -> Stones {
        let placed = self.moves.iter().take_while(|stone| stone.color() == Color::Black).count();
        if self.start.is_empty() && (2..self.moves.len()).contains(&placed) {
            self.start.extend(self.moves.drain(..placed));
        }
        self.start.sort_unstable();
        self
    }

    pub fn swapped(mut self) -> Stones {
        self.start.iter_mut().chain(&mut self.moves).for_each(|stone| *stone = stone.swapped());
        self.start.sort_unstable();
        self
    }

    /// The same for a game and for its copy with the colours exchanged.
    pub fn without_colors(self) -> Stones {
        let black_first = |stones: Stones| match stones.moves.first() {
            Some(first) if first.color() == Color::White => stones.swapped(),
            Some(_) => stones,
            None => stones.clone().swapped().canonical().min(stones.canonical()),
        };
        black_first(black_first(self).with_handicap_set_up())
    }

    pub fn size(&self) -> Size {
        Size::new(self.sides.0.into(), self.sides.1.into()).unwrap_or(Size::STANDARD)
    }

    /// Whether the start is a position of its own. The stones that old rules start from are the
    /// same in every game, and the same after a half turn.
    pub fn has_own_start(&self) -> bool {
        let has = |color| self.start.iter().any(|stone| stone.color() == color);
        let half_turn = Symmetry::ROTATE_90.then(Symmetry::ROTATE_90);
        let has_twin = |stone: &Stone| {
            let twin = stone.turned(half_turn, self.size());
            [twin, twin.swapped()].iter().any(|twin| self.start.binary_search(twin).is_ok())
        };
        Color::BOTH.into_iter().all(has) && !self.start.iter().all(has_twin)
    }

    /// The moves that agree from the beginning.
    pub fn common(&self, other: &Stones) -> usize {
        self.moves.iter().zip(&other.moves).take_while(|(a, b)| a == b).count()
    }

    pub fn turned(&self, symmetry: Symmetry) -> Stones {
        let size = self.size();
        let turn = |stones: &[Stone]| {
            stones.iter().map(|stone| stone.turned(symmetry, size)).collect::<Vec<_>>()
        };
        let mut start = turn(&self.start);
        start.sort_unstable();
        Stones::new(symmetry.size_after(size), start, turn(&self.moves))
    }

    /// The least of the eight orientations. That of a prefix is a prefix of it.
    pub fn canonical(&self) -> Stones {
        let (size, head) =
            (self.size(), Stones { moves: Vec::new(), start: self.start.clone(), ..*self });
        let moves = |symmetry| self.moves.iter().map(move |stone| stone.turned(symmetry, size));
        let choices = Symmetry::eight().map(|symmetry| (head.turned(symmetry), symmetry));
        let least = choices.min_by(|a, b| a.0.cmp(&b.0).then_with(|| moves(a.1).cmp(moves(b.1))));
        self.turned(least.map(|least| least.1).unwrap_or_default())
    }

    fn head(&self) -> impl Iterator<Item = u16> {
        let sizes = [self.sides.0.into(), self.sides.1.into(), self.start.len() as u16];
        sizes.into_iter().chain(self.start.iter().map(|stone| stone.0))
    }

    /// A hash of the board, the start and so many moves, as they lie. It is never stored.
    pub fn quick_hash(&self, moves: usize) -> u64 {
        let (fours, rest) = self.moves[..moves.min(self.moves.len())].as_chunks::<4>();
        let word =
            |four: &[Stone; 4]| four.iter().fold(1, |word, stone| word << 13 | u64::from(stone.0));
        let hash = self.head().chain(rest.iter().map(|stone| stone.0)).fold(0, stir);
        fours.iter().fold(hash, |hash, four| mix(hash ^ word(four)))
    }

    /// The same in every release.
    pub fn hash(&self, moves: usize) -> u64 {
        self.head().chain(self.moves.iter().take(moves).map(|stone| stone.0)).fold(0, stir)
    }

    pub fn fingerprint(&self) -> u64 {
        self.canonical().hash(usize::MAX)
    }

    pub fn is_prefix_of(&self, longer: &Stones) -> bool {
        self.sides == longer.sides
            && self.start == longer.start
            && longer.moves.starts_with(&self.moves)
    }
}

/// Moves 20, 40 and 60, then 31, 51 and 71, in the orientation that sorts first.
pub(crate) fn dyer_signature(record: &Record<'_>) -> String {
    let moves: Vec<Action> = record.main_line_moves().take(71).map(|played| played.1).collect();
    let signature = |symmetry: Symmetry| {
        [20, 40, 60, 31, 51, 71].map(|number| match moves.get(number - 1) {
            Some(&Action::Play(point)) if record.size.contains(point) => {
                symmetry.apply(record.size, point).letters()
            }
            Some(_) => *b"tt",
            None => *b"??",
        })
    };
    String::from_utf8_lossy(
        Symmetry::all(record.size).map(signature).min().unwrap_or_default().as_flattened(),
    )
    .into_owned()
}
