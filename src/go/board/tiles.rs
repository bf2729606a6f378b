//! The board that replay runs on: a move allocates nothing and seldom branches.
//!
//! No chains are kept. Spreading life by shifts, from the empty points of the tile that has a move in
//! its middle, shows for 19 moves in 20 that nothing is captured. Only the others have their chains
//! traced.

use super::tiling::{ACROSS, BORDER, INNER_COLUMNS, Spot, TILES, Tile, spread};
use super::zobrist;
use crate::go::{Color, Grid, Point, Position, Size};

/// A move as its record holds it, so that the hot loop needs no list of its own.
pub(crate) trait Move {
    fn point_played_by(&self, color: Color) -> Option<Point>;

    /// Only asked of a move that has a point.
    fn stone(&self) -> (Color, Point);
}

/// A bit for each point, row by row.
type Marks = [u64; 64];

#[derive(Clone)]
pub(crate) struct Board {
    size: Size,
    tiles: [Tile; TILES],
    hash: u64,
    count: u16,
    /// The most stones that there were when one was taken off.
    peak: u16,
    chain: Vec<Point>,
}

impl Board {
    pub fn new(size: Size) -> Board {
        let mut board = Board {
            size,
            tiles: [Tile::default(); TILES],
            hash: 0,
            count: 0,
            peak: 0,
            chain: Vec::new(),
        };
        size.points().for_each(|point| {
            Spot::of(point).in_each_tile(|tile, mask| board.tiles[tile].inside |= mask)
        });
        board
    }

    pub fn clear(&mut self, size: Size) {
        if size != self.size {
            *self = Board::new(size);
        }
        let used = |lines: u8| usize::from(lines).div_ceil(4) + 1;
        for row in self.tiles.chunks_exact_mut(ACROSS.into()).take(used(size.height())) {
            for tile in &mut row[..used(size.width())] {
                (tile.stones, tile.vacated) = Default::default();
            }
        }
        (self.hash, self.count, self.peak) = (0, 0, 0);
    }

    pub fn size(&self) -> Size {
        self.size
    }

    pub fn hash(&self) -> u64 {
        self.hash
    }

    pub fn stones(&self) -> u16 {
        self.count
    }

    /// Whether the board holds more stones than it ever has.
    pub fn is_fullest(&self) -> bool {
        self.count > self.peak
    }

    /// Whether a stone has ever left this point. If none has, a stone there makes a new position.
    pub fn was_vacated(&self, point: Point) -> bool {
        let spot = Spot::of(point);
        self.tile(spot).vacated & spot.mask() != 0
    }

    #[inline(always)]
    fn tile(&self, spot: Spot) -> &Tile {
        &self.tiles[usize::from(spot.tile)]
    }

    /// False off the board.
    #[inline(always)]
    pub fn is_empty(&self, point: Point) -> bool {
        let spot = Spot::of(point);
        self.tile(spot).empty() & spot.mask() != 0
    }

    pub fn get(&self, point: Point) -> Option<Color> {
        let spot = Spot::of(point);
        Color::BOTH.into_iter().find(|&color| self.tile(spot).stones[color] & spot.mask() != 0)
    }

    pub fn position(&self) -> Position {
        Grid::from_fn(self.size, |point| self.get(point))
    }

    /// Changes one point and captures nothing.
    pub fn set(&mut self, point: Point, stone: Option<Color>) {
        self.get(point).into_iter().for_each(|color| self.lift(color, point));
        stone.into_iter().for_each(|color| self.put(color, point));
    }

    #[inline(always)]
    fn flip(&mut self, color: Color, spot: Spot) {
        spot.in_each_tile(|tile, mask| self.tiles[tile].stones[color] ^= mask);
    }

    #[inline(always)]
    fn put(&mut self, color: Color, point: Point) {
        self.flip(color, Spot::of(point));
        self.hash ^= zobrist::key(color, point);
        self.count += 1;
    }

    #[inline(always)]
    fn lift(&mut self, color: Color, point: Point) {
        let spot = Spot::of(point);
        self.flip(color, spot);
        self.tiles[usize::from(spot.tile)].vacated |= spot.mask();
        self.hash ^= zobrist::key(color, point);
        self.peak = self.peak.max(self.count);
        self.count -= 1;
    }

    /// Plays on an empty point. Enemy chains left without liberties go, then the mover's own if
    /// it has none; `removed` hears of each stone. Returns whether it was a suicide.
    #[inline(always)]
    pub fn play(
        &mut self,
        color: Color,
        point: Point,
        mut removed: impl FnMut(Color, Point),
    ) -> bool {
        debug_assert!(self.is_empty(point));
        self.put(color, point);
        let spot = Spot::of(point);
        let tile = self.tile(spot);
        let suspects = spot.neighbors() & tile.stones[color.opponent()] & !spread(tile.empty());
        let before = self.count;
        self.remove_smothered(color.opponent(), point, suspects, &mut removed);
        if self.count < before {
            return false;
        }
        self.remove_smothered(color, point, Spot::of(point).mask(), &mut removed);
        self.count < before
    }

    /// Plays `moves` for the colours in turn, as long as it is plain that nothing is captured and
    /// that the position is new. Each gives `log` an entry, from its colour, its point and the new
    /// hash.
    #[inline(always)]
    pub fn play_quiet_moves<E>(
        &mut self,
        (first, moves): (Color, &[impl Move]),
        log: &mut Vec<E>,
        mut entry: impl FnMut(Color, Point, u64) -> E,
    ) -> usize {
        let (played, mut hash) = (moves.len() - self.put_while_quiet(first, moves), self.hash);
        log.extend(moves[..played].iter().map(Move::stone).map(|(color, point)| {
            hash ^= zobrist::key(color, point);
            entry(color, point, hash)
        }));
        (self.hash, self.count) = (hash, self.count + played as u16);
        played
    }

    /// The hot loop, kept apart from the log so that it fits the registers. Returns how many moves
    /// are left, and leaves the hash and the count to the caller.
    #[inline(never)]
    fn put_while_quiet(&mut self, first: Color, mut moves: &[impl Move]) -> usize {
        // Expanded once for each colour, so that each gets code of its own.
        macro_rules! put {
            ($color:expr) => {
                if let [next, later @ ..] = moves
                    && let Some(point) = next.point_played_by($color)
                    && self.put_if_quiet($color, point)
                {
                    moves = later;
                    true
                } else {
                    false
                }
            };
        }
        if first == Color::Black || put!(Color::White) {
            while put!(Color::Black) && put!(Color::White) {}
        }
        moves.len()
    }

    #[inline(always)]
    fn put_if_quiet(&mut self, color: Color, point: Point) -> bool {
        let spot = Spot::of(point);
        let (tile, here, around) = (self.tile(spot), spot.mask(), spot.neighbors());
        let (friends, enemies) = (tile.stones[color], tile.stones[color.opponent()]);
        let liberties = tile.empty() ^ here;
        if (liberties | tile.vacated) & here != 0 {
            return false;
        }
        // Three shifts do for four: the life that they miss along the last row only sends a move
        // the slow way. What spills round the edge lands in an outer column, and goes no further.
        let beside = |points: u64| {
            let diagonal = points | points << 7;
            diagonal << 1 | diagonal >> 8
        };
        let by_liberty = beside(liberties);
        let step = |life: u64| life | beside(life & enemies & INNER_COLUMNS);
        if by_liberty & (here | around & friends) == 0
            || (around & enemies & !by_liberty != 0
                && around & enemies & !step(step(step(by_liberty))) != 0)
        {
            return false;
        }
        self.flip(color, spot);
        true
    }

    /// `suspects` are stones of a colour in the tile of `centre`.
    #[inline(always)]
    fn remove_smothered(
        &mut self,
        color: Color,
        centre: Point,
        mut suspects: u64,
        removed: &mut impl FnMut(Color, Point),
    ) {
        let spot = Spot::of(centre);
        let (stones, by_liberty) = (self.tile(spot).stones[color], spread(self.tile(spot).empty()));
        let offset = |bit: u32| bit as usize / 8 * Point::STRIDE + bit as usize % 8;
        let first_of = |points: u64| {
            Point::unpack(
                centre.packed() + offset(points.trailing_zeros()) - offset(spot.bit.into()),
            )
        };
        while suspects != 0 {
            let (mut chain, mut earlier) = (suspects & suspects.wrapping_neg(), 0);
            while chain != earlier && chain & by_liberty == 0 {
                earlier = spread(chain) & stones;
                chain = spread(earlier) & stones;
            }
            suspects &= !chain;
            if chain & by_liberty != 0 {
                continue;
            }
            if chain & BORDER != 0 {
                self.remove_if_smothered(color, first_of(chain), removed);
                continue;
            }
            while chain != 0 {
                self.lift(color, first_of(chain));
                removed(color, first_of(chain));
                chain &= chain - 1;
            }
        }
    }

    /// For a chain that reaches beyond a tile.
    #[inline(never)]
    fn remove_if_smothered(
        &mut self,
        color: Color,
        stone: Point,
        removed: &mut dyn FnMut(Color, Point),
    ) {
        let mut chain = std::mem::take(&mut self.chain);
        if self.get(stone) == Some(color)
            && !self.finds_liberty(color, stone, &mut [0; 64], &mut chain)
        {
            for &stone in &chain {
                self.lift(color, stone);
                removed(color, stone);
            }
        }
        self.chain = chain;
    }

    /// Traces a chain into `chain` as far as its first liberty. A stone marked by an earlier search
    /// that found one is as good.
    fn finds_liberty(
        &self,
        color: Color,
        start: Point,
        marks: &mut Marks,
        chain: &mut Vec<Point>,
    ) -> bool {
        let living = *marks;
        chain.clear();
        chain.push(start);
        marks[usize::from(start.y())] |= 1 << start.x();
        let mut traced = 0;
        while let Some(&stone) = chain.get(traced) {
            let spot = Spot::of(stone);
            if self.tile(spot).empty() & spot.neighbors() != 0
                || living[usize::from(stone.y())] >> stone.x() & 1 != 0
            {
                return true;
            }
            let mut friends = self.tile(spot).stones[color] & spot.neighbors();
            while friends != 0 {
                let step = friends.trailing_zeros() as isize - isize::from(spot.bit);
                let next = Point::unpack(stone.packed().wrapping_add_signed(if step % 8 == 0 {
                    step / 8 * Point::STRIDE as isize
                } else {
                    step
                }));
                let (row, bit) = (&mut marks[usize::from(next.y()) % 64], 1 << next.x());
                if std::mem::replace(row, *row | bit) & bit == 0
                    || living[usize::from(next.y()) % 64] & bit != 0
                {
                    chain.push(next);
                }
                friends &= friends - 1;
            }
            traced += 1;
        }
        false
    }

    /// The first of these points whose stone is in a chain without liberties, as only setup can cause.
    pub fn first_smothered(&self, mut points: impl Iterator<Item = Point>) -> Option<Point> {
        let (mut marks, mut chain) = ([0; 64], Vec::new());
        points.find(|&point| {
            self.get(point)
                .is_some_and(|color| !self.finds_liberty(color, point, &mut marks, &mut chain))
        })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::go::board::naive;
    use crate::testing::seeded;

    impl Move for (Color, Point) {
        fn point_played_by(&self, color: Color) -> Option<Point> {
            (self.0 == color).then_some(self.1)
        }

        fn stone(&self) -> (Color, Point) {
            *self
        }
    }

    proptest! {
        #![proptest_config(seeded(150))]

        #[test]
        fn agrees_with_the_naive_board(
            (width, height) in prop_oneof![9 => (1..8u32, 1..8u32), 2 => Just((52, 2)), 2 => Just((2, 52)), 4 => Just((13, 11))],
            steps in prop::collection::vec((0..52u8, 0..52u8, any::<bool>(), 0..12u8), 0..600),
        ) {
            let size = Size::new(width, height).unwrap();
            let mut board = Board::new(Size::STANDARD);
            board.play(Color::Black, Point::new(0, 0), |_, _| {});
            board.clear(size);
            let mut plain = Position::filled(size, None);
            for (x, y, black, kind) in steps {
                let point = Point::new(x % size.width(), y % size.height());
                let color = if black { Color::Black } else { Color::White };
                if plain[point].is_some() && kind > 2 {
                    continue;
                } else if kind < 2 || plain[point].is_some() {
                    plain[point] = (kind == 0).then_some(color);
                    board.set(point, plain[point]);
                } else {
                    let mut removed = Vec::new();
                    if board.play_quiet_moves((color, &[(color, point)]), &mut Vec::new(), |_, _, _| ()) == 0 {
                        board.play(color, point, |color, stone| removed.push((stone, color)));
                    }
                    removed.sort();
                    prop_assert_eq!(removed, naive::play(&mut plain, color, point));
                }
                prop_assert_eq!(&board.position(), &plain);
                if kind == 0 {
                    let is_smothered = |&point: &Point| plain[point].is_some() && plain.liberties(&plain.chain(point)).is_empty();
                    prop_assert_eq!(board.first_smothered(size.points()), size.points().find(is_smothered));
                }
                let stones = size.points().filter_map(|p| Some(zobrist::key(plain[p]?, p)));
                prop_assert_eq!(board.hash(), stones.fold(0, |hash, key| hash ^ key));
                prop_assert_eq!(i32::from(board.stones()), plain.count(Option::is_some));
            }
        }
    }
}
