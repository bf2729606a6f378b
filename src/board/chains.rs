//! The board that replay runs on: a move allocates nothing and seldom branches.
//!
//! Every cell names a head. A stone's head stands for its chain; an empty point or a wall is its
//! own head. Each head counts the pairs (member, empty neighbour). That is not the number of
//! liberties, but it is zero exactly when there are none, and placing a stone updates it by the
//! same four decrements whatever the neighbours are.

use super::{Color, Grid, Point, Position, Size, zobrist};

const STRIDE: usize = Point::STRIDE;
/// Room for the wall above and to the left of the first point.
const MARGIN: usize = STRIDE + 1;
const CELLS: usize = 0x1000 + 2 * MARGIN;

/// A cell is a head in the low twelve bits, and a tag above them.
const HEAD: u16 = 0x0FFF;
const WALL: u16 = 0x3000;
/// Added to the count of empty points and walls, so that only a chain can reach zero.
const NOT_A_CHAIN: u16 = 0x4000;

const fn tag(color: Color) -> u16 {
    0x1000 << color as u16
}

const fn around(at: usize) -> [usize; 4] {
    [at - STRIDE, at - 1, at + 1, at + STRIDE]
}

const fn head_of(cell: u16) -> usize {
    (cell & HEAD) as usize
}

struct Tables {
    cells: [u16; CELLS],
    /// By head: see the module's comment.
    freedom: [u16; CELLS],
    /// By head: the number of stones.
    weight: [u16; CELLS],
    /// Links the stones of a chain in a ring.
    next: [u16; CELLS],
}

impl Tables {
    fn boxed() -> Box<Tables> {
        let zeros = [0; CELLS];
        Box::new(Tables { cells: zeros, freedom: zeros, weight: zeros, next: zeros })
    }
}

pub(crate) struct Board {
    size: Size,
    tables: Box<Tables>,
    /// An empty board of this size, since copying beats working it out for every game.
    blank: Box<Tables>,
    hash: u64,
    stones: u16,
}

impl Board {
    pub fn new(size: Size) -> Board {
        let mut board =
            Board { size, tables: Tables::boxed(), blank: Tables::boxed(), hash: 0, stones: 0 };
        board.draw_blank();
        board.clear(size);
        board
    }

    pub fn clear(&mut self, size: Size) {
        if size != self.size {
            self.size = size;
            self.draw_blank();
        }
        let used = ..self.cells_in_use();
        self.tables.cells[used].copy_from_slice(&self.blank.cells[used]);
        self.tables.freedom[used].copy_from_slice(&self.blank.freedom[used]);
        self.tables.next[used].copy_from_slice(&self.blank.next[used]);
        self.tables.weight[used].fill(0);
        (self.hash, self.stones) = (0, 0);
    }

    fn cells_in_use(&self) -> usize {
        (usize::from(self.size.height()) + 2) * STRIDE
    }

    fn draw_blank(&mut self) {
        for at in 0..self.cells_in_use() {
            self.blank.cells[at] = WALL | at as u16;
            self.blank.freedom[at] = NOT_A_CHAIN;
            self.blank.next[at] = at as u16;
        }
        for point in self.size.points() {
            let at = point.packed() + MARGIN;
            self.blank.cells[at] = at as u16;
            self.blank.freedom[at] += self.size.neighbors(point).count() as u16;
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

    #[inline(always)]
    pub fn is_empty(&self, point: Point) -> bool {
        self.tables.cells[point.packed() + MARGIN] <= HEAD
    }

    pub fn get(&self, point: Point) -> Option<Color> {
        let cell = self.tables.cells[point.packed() + MARGIN];
        Color::BOTH.into_iter().find(|&color| cell & !HEAD == tag(color))
    }

    /// Whether a stone here belongs to a chain without liberties, which only setup can cause.
    pub fn is_smothered(&self, point: Point) -> bool {
        self.tables.freedom[head_of(self.tables.cells[point.packed() + MARGIN])] == 0
    }

    pub fn position(&self) -> Position {
        Grid::from_fn(self.size, |point| self.get(point))
    }

    /// Plays on an empty point. Enemy chains left without liberties go, then the mover's own if
    /// it has none; `removed` hears of each stone.
    #[inline(always)]
    pub fn play(&mut self, color: Color, point: Point, removed: impl FnMut(Color, Point)) {
        if self.place(color, point) {
            self.capture_around(color, point, removed);
        }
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

    /// Returns false if it is certain that no chain lost its last liberty.
    #[inline(always)]
    fn place(&mut self, color: Color, point: Point) -> bool {
        debug_assert!(self.size.contains(point) && self.is_empty(point));
        self.hash ^= zobrist::key(color, point);
        self.stones += 1;
        let tables = &mut *self.tables;
        let at = point.packed() + MARGIN;
        let neighbors = around(at).map(|next| tables.cells[next]);
        let mut least = u16::MAX;
        for cell in neighbors {
            let freedom = &mut tables.freedom[head_of(cell)];
            *freedom -= 1;
            least = least.min(*freedom);
        }

        // With the mover's tag cancelled, friends are the keys up to HEAD.
        let keys = neighbors.map(|cell| u32::from(cell ^ tag(color)));
        let lowest = keys[0].min(keys[1]).min(keys[2].min(keys[3]));
        let joins = lowest <= u32::from(HEAD);
        let head = std::hint::select_unpredictable(joins, lowest as usize, at) & usize::from(HEAD);
        let own = std::mem::take(&mut tables.freedom[at]) - NOT_A_CHAIN;
        tables.freedom[head] += own;
        least = least.min(tables.freedom[head]);
        tables.weight[head] += 1;
        tables.next[at] = tables.next[head];
        tables.next[head] = at as u16;
        tables.cells[at] = tag(color) | head as u16;

        // Keys equal to the lowest wrap round, which leaves the gap to the second lowest.
        let gaps = keys.map(|key| key.wrapping_sub(lowest + 1));
        let gap = gaps[0].min(gaps[1]).min(gaps[2].min(gaps[3]));
        if u64::from(gap) + u64::from(lowest) < u64::from(HEAD) {
            tables.merge_around(at);
        }
        least == 0
    }

    #[inline(never)]
    fn capture_around(
        &mut self,
        color: Color,
        point: Point,
        mut removed: impl FnMut(Color, Point),
    ) {
        let at = point.packed() + MARGIN;
        let enemy = color.opponent();
        for next in around(at) {
            let cell = self.tables.cells[next];
            if (self.tables.freedom[head_of(cell)] == 0) & (cell & !HEAD == tag(enemy)) {
                self.remove_chain(enemy, next, &mut removed);
            }
        }
        if self.is_smothered(point) {
            self.remove_chain(color, at, &mut removed);
        }
    }

    fn remove_chain(&mut self, color: Color, start: usize, removed: &mut impl FnMut(Color, Point)) {
        let tables = &mut *self.tables;
        let mut at = start;
        loop {
            let point = Point::unpack(at - MARGIN);
            at = point.packed() + MARGIN;
            // The chain's own head is left alone: it may already be an empty point again.
            let mut freedom = NOT_A_CHAIN;
            let own = tables.cells[at];
            for next in around(at) {
                let cell = tables.cells[next];
                freedom += u16::from(cell <= HEAD);
                tables.freedom[head_of(cell)] += u16::from(cell != own);
            }
            tables.cells[at] = at as u16;
            tables.freedom[at] = freedom;
            tables.weight[at] = 0;
            self.hash ^= zobrist::key(color, point);
            self.stones -= 1;
            removed(color, point);
            at = usize::from(std::mem::replace(&mut tables.next[at], at as u16));
            if at == start {
                return;
            }
        }
    }
}

impl Tables {
    #[inline(never)]
    fn merge_around(&mut self, at: usize) {
        for next in around(at) {
            let (mut kept, mut other) = (self.cells[at], self.cells[next]);
            if (kept ^ other).wrapping_sub(1) >= HEAD {
                continue;
            }
            if self.weight[head_of(kept)] < self.weight[head_of(other)] {
                (kept, other) = (other, kept);
            }
            let (head, old_head) = (head_of(kept), head_of(other));
            self.freedom[head] += self.freedom[old_head];
            self.weight[head] += self.weight[old_head];
            let mut stone = old_head;
            for _ in 0..self.weight[old_head] {
                self.cells[stone] = kept;
                stone = head_of(self.next[stone]);
            }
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
