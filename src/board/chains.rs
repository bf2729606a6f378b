//! The board that replay runs on: a move allocates nothing and seldom branches.
//!
//! Every cell names a head. A stone's head stands for its chain; an empty point or a wall is its
//! own head. Each head counts the pairs (member, empty neighbour). That is not the number of
//! liberties, but it is zero exactly when there are none, and placing a stone updates it by the
//! same four decrements whatever the neighbours are.

use super::{ByColor, Color, Grid, Point, Position, Size, zobrist};

const STRIDE: usize = Point::STRIDE;
/// Room for the wall above and to the left of the first point.
const MARGIN: usize = STRIDE + 1;
const CELLS: usize = 0x1000 + 2 * MARGIN;

/// A head's state has its stones in the low half. The high half has its pairs less one, so that
/// the sign tells a chain without liberties.
const PAIR: i32 = 1 << 16;
/// Walls and empty points start so high that they never reach zero, and can be told by it.
const WALL: i32 = 0x3000 * PAIR;
const EMPTY: i32 = 0x4000 * PAIR;

const fn around(at: usize) -> [usize; 4] {
    [at - STRIDE, at - 1, at + 1, at + STRIDE]
}

/// A head beside its complement. In the union of several, the halves overlap unless all are equal.
const fn badge(head: u16) -> u32 {
    head as u32 | (!head as u32) << 16
}

struct Tables {
    heads: [u16; CELLS],
    /// For each colour, the badge of a stone's head, or zero.
    badges: ByColor<[u32; CELLS]>,
    /// Links the stones of a chain in a ring.
    next: [u16; 1 << 16],
    /// By head. Any `u16` is an index, which spares the checks.
    states: [i32; 1 << 16],
}

pub(crate) struct Board {
    size: Size,
    tables: Box<Tables>,
    /// The states of an empty board of this size.
    blank: Vec<i32>,
    hash: u64,
    stones: u16,
}

impl Board {
    pub fn new(size: Size) -> Board {
        let tables = Tables { heads: [0; CELLS], badges: ByColor::new([0; CELLS], [0; CELLS]), next: [0; 1 << 16], states: [0; 1 << 16] };
        let mut board = Board { size, tables: Box::new(tables), blank: Vec::new(), hash: 0, stones: 0 };
        board.draw_blank();
        board.clear(size);
        board
    }

    pub fn clear(&mut self, size: Size) {
        if size != self.size {
            self.size = size;
            self.draw_blank();
        }
        static OWN_HEADS: [u16; CELLS] = {
            let (mut heads, mut at) = ([0; CELLS], 0);
            while at < CELLS {
                heads[at] = at as u16;
                at += 1;
            }
            heads
        };
        // In blocks of a fixed length, which need no calls. Walls count their neighbours too.
        const BLOCK: usize = 21;
        let tables = &mut *self.tables;
        for row in 0..usize::from(size.height()) + 2 {
            for column in (0..usize::from(size.width()) + 2).step_by(BLOCK) {
                let at = (row * STRIDE + column) & 0xFFF;
                tables.heads[at..at + BLOCK].copy_from_slice(&OWN_HEADS[at..at + BLOCK]);
                tables.states[at..at + BLOCK].copy_from_slice(&self.blank[at..at + BLOCK]);
                Color::BOTH.into_iter().for_each(|color| tables.badges[color][at..at + BLOCK].fill(0));
            }
        }
        (self.hash, self.stones) = (0, 0);
    }

    fn draw_blank(&mut self) {
        self.blank = vec![WALL; CELLS];
        self.tables.states[..CELLS].fill(WALL);
        Color::BOTH.into_iter().for_each(|color| self.tables.badges[color].fill(0));
        for point in self.size.points() {
            self.blank[point.packed() + MARGIN] = EMPTY + self.size.neighbors(point).count() as i32 * PAIR;
        }
    }

    pub fn size(&self) -> Size {
        self.size
    }

    pub fn hash(&self) -> u64 {
        self.hash
    }

    pub fn stones(&self) -> u16 {
        self.stones
    }

    /// False off the board.
    #[inline(always)]
    pub fn is_empty(&self, point: Point) -> bool {
        self.tables.states[point.packed() + MARGIN] >= EMPTY
    }

    pub fn get(&self, point: Point) -> Option<Color> {
        Color::BOTH.into_iter().find(|&color| self.tables.badges[color][point.packed() + MARGIN] != 0)
    }

    /// Whether a stone here belongs to a chain without liberties, which only setup can cause.
    pub fn is_smothered(&self, point: Point) -> bool {
        self.tables.is_smothered(point.packed() + MARGIN)
    }

    pub fn position(&self) -> Position {
        Grid::from_fn(self.size, |point| self.get(point))
    }

    /// Plays on an empty point. Enemy chains left without liberties go, then the mover's own if
    /// it has none; `removed` hears of each stone. Returns whether it was a suicide.
    #[inline(always)]
    pub fn play(&mut self, color: Color, point: Point, removed: impl FnMut(Color, Point)) -> bool {
        self.place(color, point) && self.capture_around(color, point, removed)
    }

    /// Changes one point and captures nothing.
    pub fn set(&mut self, point: Point, stone: Option<Color>) {
        if let Some(color) = self.get(point) {
            // Taking a stone out may split its chain, so the rest is put down anew.
            let mut rest = Vec::new();
            self.remove_chain(color, point.packed() + MARGIN, &mut |_, stone| rest.push(stone));
            for stone in rest.into_iter().filter(|&stone| stone != point) {
                self.place(color, stone);
            }
        }
        if let Some(color) = stone {
            self.place(color, point);
        }
    }

    /// Returns false if no chain lost its last liberty.
    #[inline(always)]
    fn place(&mut self, color: Color, point: Point) -> bool {
        debug_assert!(self.is_empty(point));
        self.hash ^= zobrist::key(color, point);
        self.stones += 1;
        let (tables, at) = (&mut *self.tables, point.packed() + MARGIN);
        let mut friends = around(at).into_iter().fold(0, |union, next| union | tables.badges[color][next]);
        if friends & friends >> 16 != 0 {
            friends = tables.merge_around(color, at);
        }
        let own_badge = std::hint::select_unpredictable(friends == 0, badge(at as u16), friends);
        let head = usize::from(own_badge as u16);
        let pairs = std::mem::replace(&mut tables.states[at], -PAIR) - EMPTY;
        tables.states[head] += pairs + 1;
        let mut signs = tables.states[head];
        for next in around(at) {
            let state = &mut tables.states[usize::from(tables.heads[next])];
            *state -= PAIR;
            signs |= *state;
        }
        tables.next[at] = at as u16;
        tables.next[at] = tables.next[head];
        tables.next[head] = at as u16;
        tables.heads[at] = head as u16;
        tables.badges[color][at] = own_badge;
        signs < 0
    }

    #[inline(never)]
    fn capture_around(&mut self, color: Color, point: Point, mut removed: impl FnMut(Color, Point)) -> bool {
        let (at, enemy) = (point.packed() + MARGIN, color.opponent());
        let is_taken = |tables: &Tables, next: usize| tables.is_smothered(next) & (tables.badges[enemy][next] != 0);
        // Gathered as bits, since a branch for each side would be a guess.
        let mut sides = around(at).into_iter().rev().fold(0_u32, |sides, next| 2 * sides + u32::from(is_taken(&self.tables, next)));
        while sides != 0 {
            let next = around(at)[sides.trailing_zeros() as usize % 4];
            if is_taken(&self.tables, next) {
                self.remove_chain(enemy, next, &mut removed);
            }
            sides &= sides - 1;
        }
        let is_suicide = self.is_smothered(point);
if is_suicide { self.remove_chain(color, at, &mut removed); }
is_suicide
    }

    #[inline(always)]
    fn remove_chain(&mut self, color: Color, start: usize, removed: &mut impl FnMut(Color, Point)) {
        let tables = &mut *self.tables;
        let mut at = start;
        loop {
            let point = Point::unpack(at - MARGIN);
            at = point.packed() + MARGIN;
            // The chain's own head is left alone: it may already be an empty point again.
            let (mut state, own) = (EMPTY, tables.badges[color][at]);
            for next in around(at) {
                state += i32::from(tables.states[next] >= EMPTY) * PAIR;
                tables.states[usize::from(tables.heads[next])] += i32::from(tables.badges[color][next] != own) * PAIR;
            }
            tables.heads[at] = at as u16;
            tables.badges[color][at] = 0;
            tables.states[at] = state;
            self.hash ^= zobrist::key(color, point);
            self.stones -= 1;
            removed(color, point);
            at = usize::from(tables.next[at]);
            if at == start {
                return;
            }
        }
    }
}

impl Tables {
    fn is_smothered(&self, at: usize) -> bool {
        self.states[usize::from(self.heads[at])] < 0
    }

    /// Makes one chain of those of a colour that touch a point, and returns its badge.
    #[inline(never)]
    fn merge_around(&mut self, color: Color, at: usize) -> u32 {
        let at = ((at - MARGIN) & 0xFFF) + MARGIN;
        loop {
            let [a, b, c, d] = around(at).map(|next| self.badges[color][next]);
            let highest = a.max(b).max(c.max(d));
            // Zero wraps round, and so is never the lowest.
            let lowest = a.wrapping_sub(1).min(b.wrapping_sub(1)).min(c.wrapping_sub(1).min(d.wrapping_sub(1))).wrapping_add(1);
            if highest == lowest {
                return highest;
            }
            let stones = |badge: u32| self.states[usize::from(badge as u16)] as u16;
            let kept = std::hint::select_unpredictable(stones(highest) >= stones(lowest), highest, lowest);
            let (head, old_head) = (usize::from(kept as u16), usize::from((highest ^ lowest ^ kept) as u16));
            let mut stone = old_head;
            for _ in 0..self.states[old_head] as u16 {
                (self.heads[stone], self.badges[color][stone]) = (head as u16, kept);
                stone = usize::from(self.next[stone]);
            }
            self.states[head] += self.states[old_head] + PAIR;
            self.next.swap(head, old_head);
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::board::naive;
    use crate::testing::seeded;

    proptest! {
        #![proptest_config(seeded(300))]

        #[test]
        fn agrees_with_the_naive_board(
            (width, height) in prop_oneof![9 => (1..8u32, 1..8u32), 1 => Just((52, 2)), 1 => Just((2, 52))],
            steps in prop::collection::vec((0..52u8, 0..52u8, any::<bool>(), 0..12u8), 0..300),
        ) {
            let size = Size::new(width, height).unwrap();
            let mut board = Board::new(Size::STANDARD);
            board.play(Color::Black, Point::new(0, 0), |_, _| {});
            board.clear(size);
            let mut plain = Position::filled(size, None);
            for (x, y, black, kind) in steps {
                let point = Point::new(x % size.width(), y % size.height());
                let color = if black { Color::Black } else { Color::White };
                if kind < 2 || plain[point].is_some() {
                    plain[point] = (kind == 0).then_some(color);
                    board.set(point, plain[point]);
                } else {
                    let mut removed = Vec::new();
                    board.play(color, point, |color, stone| removed.push((stone, color)));
                    removed.sort();
                    prop_assert_eq!(removed, naive::play(&mut plain, color, point));
                }
                prop_assert_eq!(&board.position(), &plain);
                let stones = size.points().filter_map(|p| Some(zobrist::key(plain[p]?, p)));
                prop_assert_eq!(board.hash(), stones.fold(0, |hash, key| hash ^ key));
                prop_assert_eq!(i32::from(board.stones()), plain.count(Option::is_some));
            }
        }
    }
}
