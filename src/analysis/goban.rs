//! The board that all reading runs on. Unlike the replay board, it knows each chain's
//! liberties, and can take moves back cheaply.

use super::bits::Bits;
use crate::go::{ByColor, Color, Point, Position, Size};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Cell {
    Empty,
    Stone(Color),
    Edge,
}

#[derive(Clone, Copy)]
pub(super) struct Chain<const N: usize> {
    pub stones: Bits<N>,
    pub liberties: Bits<N>,
    pub size: u16,
    /// The number of liberties.
    pub liberty_count: u16,
}

impl<const N: usize> Chain<N> {
    /// Whether [`Goban::make_safe`] has put it beyond capture.
    pub fn is_safe(&self) -> bool {
        self.liberties.has(0)
    }
}

#[derive(Clone, Copy)]
struct Played<const N: usize> {
    at: usize,
    color: Color,
    captured: Bits<N>,
    ko: Option<(usize, Color)>,
    first_saved: usize,
}

#[derive(Clone)]
pub(super) struct Goban<const N: usize> {
    pub size: Size,
    pub stride: usize,
    /// The first line.
    pub rim: Bits<N>,
    pub empty: Bits<N>,
    pub stones: ByColor<Bits<N>>,
    /// The point that one player may not take back just now.
    pub ko: Option<(usize, Color)>,
    cells: Vec<Cell>,
    heads: Vec<u16>,
    chains: Vec<Chain<N>>,
    played: Vec<Played<N>>,
    /// Chains as they were before a move changed them, and whether their stones got a new head.
    saved: Vec<(u16, bool, Chain<N>)>,
}

/// Runs `$work` on a goban of the position. Sets of points are as short as they can be up to 19x19.
macro_rules! on_goban {
    ($position:expr, |$goban:pat_param| $work:expr) => {
        if Goban::<7>::fits($position.size()) {
            let $goban = Goban::<7>::new($position);
            $work
        } else {
            let $goban = Goban::<45>::new($position);
            $work
        }
    };
}
pub(super) use on_goban;

impl<const N: usize> Goban<N> {
    pub fn fits(size: Size) -> bool {
        (usize::from(size.height()) + 2) * (usize::from(size.width()) + 1) < 64 * N
    }

    pub fn new(position: &Position) -> Self {
        let size = position.size();
        let blank =
            Chain { stones: Bits::EMPTY, liberties: Bits::EMPTY, size: 0, liberty_count: 0 };
        let mut goban = Goban {
            size,
            stride: usize::from(size.width()) + 1,
            rim: Bits::EMPTY,
            empty: Bits::EMPTY,
            stones: ByColor::new(Bits::EMPTY, Bits::EMPTY),
            ko: None,
            cells: vec![Cell::Edge; 64 * N],
            heads: vec![0; 64 * N],
            chains: vec![blank; 64 * N],
            played: Vec::new(),
            saved: Vec::new(),
        };
        for point in size.points() {
            let at = goban.index(point);
            goban.cells[at] = position[point].map_or(Cell::Empty, Cell::Stone);
            if size.neighbors(point).count() < 4 {
                goban.rim.insert(at);
            }
            match position[point] {
                Some(color) => goban.stones[color].insert(at),
                None => goban.empty.insert(at),
            }
        }
        for color in Color::BOTH {
            for stones in goban.stones[color].components(goban.stride) {
                let (head, liberties) =
                    (stones.first().unwrap_or(0), goban.near(&stones) & goban.empty);
                stones.iter().for_each(|at| goban.heads[at] = head as u16);
                goban.chains[head] = Chain {
                    stones,
                    liberties,
                    size: stones.len() as u16,
                    liberty_count: liberties.len() as u16,
                };
            }
        }
        goban
    }

    /// Gives these chains two liberties on the border, where nobody can play.
    pub fn make_safe(&mut self, stones: Bits<N>) {
        for stone in stones.iter() {
            let chain = &mut self.chains[usize::from(self.heads[stone])];
            chain.liberties |= Bits::from_iter([0, 1]);
            chain.liberty_count = chain.liberties.len() as u16;
        }
    }

    pub fn index(&self, point: Point) -> usize {
        (usize::from(point.y()) + 1) * self.stride + usize::from(point.x()) + 1
    }

    pub fn point(&self, at: usize) -> Point {
        Point::new(((at - 1) % self.stride) as u8, ((at - 1) / self.stride - 1) as u8)
    }

    pub fn points(&self, bits: Bits<N>) -> Vec<Point> {
        bits.iter().map(|at| self.point(at)).collect()
    }

    pub fn bits(&self, points: &[Point]) -> Bits<N> {
        points.iter().map(|&point| self.index(point)).collect()
    }

    pub fn cell(&self, at: usize) -> Cell {
        self.cells[at]
    }

    pub fn color(&self, at: usize) -> Option<Color> {
        if let Cell::Stone(color) = self.cells[at] { Some(color) } else { None }
    }

    pub fn head(&self, stone: usize) -> usize {
        usize::from(self.heads[stone])
    }

    pub fn chain(&self, stone: usize) -> &Chain<N> {
        &self.chains[self.head(stone)]
    }

    pub fn occupied(&self) -> Bits<N> {
        self.stones[Color::Black] | self.stones[Color::White]
    }

    pub fn board(&self) -> Bits<N> {
        self.occupied() | self.empty
    }

    /// All of each chain that has one of these stones.
    pub fn whole_chains(&self, stones: Bits<N>) -> Bits<N> {
        self.chains_in(stones).fold(Bits::EMPTY, |all, chain| all | chain.stones)
    }

    /// Tells positions apart.
    pub fn hash(&self) -> u64 {
        self.stones[Color::White].mixed_into(self.stones[Color::Black].mixed_into(0))
    }

    pub fn around(&self, at: usize) -> [usize; 4] {
        [at - self.stride, at - 1, at + 1, at + self.stride]
    }

    pub fn corners(&self, at: usize) -> [usize; 4] {
        [at - self.stride - 1, at - self.stride + 1, at + self.stride - 1, at + self.stride + 1]
    }

    pub fn count(&self, points: [usize; 4], cell: Cell) -> usize {
        points.into_iter().filter(|&at| self.cells[at] == cell).count()
    }

    /// The points and their neighbours; may include the border.
    pub fn near(&self, points: &Bits<N>) -> Bits<N> {
        points.grown(self.stride)
    }

    /// Each chain that has one of these stones.
    pub fn chains_in(&self, mut stones: Bits<N>) -> impl Iterator<Item = &Chain<N>> {
        std::iter::from_fn(move || {
            let chain = self.chain(stones.first()?);
            stones -= chain.stones;
            Some(chain)
        })
    }

    /// The chains of one colour that touch these points.
    pub fn chains_near(
        &self,
        points: &Bits<N>,
        color: Color,
    ) -> impl Iterator<Item = &Chain<N>> + use<'_, N> {
        self.chains_in(self.near(points) & self.stones[color])
    }

    /// The liberties of the chains of `color` that touch these points and have no more than `most`.
    pub fn liberties_near(&self, points: Bits<N>, color: Color, most: u16) -> Bits<N> {
        let short = self.chains_near(&points, color).filter(|chain| chain.liberty_count <= most);
        short.fold(Bits::EMPTY, |all, chain| all | chain.liberties)
    }

    pub fn captures(&self, at: usize, color: Color) -> bool {
        let dies = |next: usize| {
            self.cells[next] == Cell::Stone(color.opponent()) && self.chain(next).liberty_count == 1
        };
        self.around(at).into_iter().any(dies)
    }

    /// Not occupied, suicide or a ko.
    pub fn is_legal(&self, at: usize, color: Color) -> bool {
        let gives_liberty = |next: usize| match self.cells[next] {
            Cell::Empty => true,
            Cell::Stone(stone) => (stone == color) == (self.chain(next).liberty_count > 1),
            Cell::Edge => false,
        };
        self.cells[at] == Cell::Empty
            && self.ko != Some((at, color))
            && self.around(at).into_iter().any(gives_liberty)
    }

    /// The liberties that a stone here would have, leaving aside what it captures.
    pub fn liberties_after(&self, at: usize, color: Color) -> Bits<N> {
        let mut liberties = Bits::EMPTY;
        for next in self.around(at) {
            match self.cells[next] {
                Cell::Empty => liberties.insert(next),
                Cell::Stone(stone) if stone == color => liberties |= self.chain(next).liberties,
                _ => {}
            }
        }
        liberties.remove(at);
        liberties
    }

    pub fn can_be_taken_in_ko(&self, stone: usize) -> bool {
        let (Some(color), chain) = (self.color(stone), self.chain(stone)) else { return false };
        let is_mouth = |at| self.liberties_after(at, color.opponent()).is_empty();
        chain.size == 1 && chain.liberty_count == 1 && chain.liberties.iter().all(is_mouth)
    }

    pub fn is_self_atari(&self, at: usize, color: Color) -> bool {
        let is_roomy = |next: usize| {
            self.cells[next] == Cell::Stone(color) && self.chain(next).liberty_count > 2
        };
        let around = self.around(at);
        !(self.count(around, Cell::Empty) > 1
            || around.into_iter().any(is_roomy)
            || self.captures(at, color))
            && self.liberties_after(at, color).iter().nth(1).is_none()
    }

    /// Plays a legal move and returns the stones that it captures.
    pub fn play(&mut self, at: usize, color: Color) -> Bits<N> {
        let (ko, first_saved) = (self.ko, self.saved.len());
        let captured = self.apply(at, color);
        self.played.push(Played { at, color, captured, ko, first_saved });
        captured
    }

    fn save(&mut self, head: usize, moves: bool) {
        self.saved.push((head as u16, moves, self.chains[head]));
    }

    fn apply(&mut self, at: usize, color: Color) -> Bits<N> {
        let around = self.around(at);
        let friends = around.into_iter().filter(|&next| self.cells[next] == Cell::Stone(color));
        let head =
            friends.max_by_key(|&next| self.chain(next).size).map_or(at, |next| self.head(next));
        self.save(head, false);
        if head == at {
            self.chains[at] = Chain {
                stones: Bits::EMPTY,
                liberties: Bits::single(at),
                size: 0,
                liberty_count: 1,
            };
        }
        let mut captured = Bits::EMPTY;
        let mut merged = false;
        for next in around {
            let other = self.head(next);
            match self.cells[next] {
                Cell::Empty => {
                    let chain = &mut self.chains[head];
                    chain.liberty_count += u16::from(!chain.liberties.has(next));
                    chain.liberties.insert(next);
                }
                Cell::Stone(stone) if stone == color && other != head => {
                    self.save(other, true);
                    let Chain { stones, liberties, size, .. } = self.chains[other];
                    stones.iter().for_each(|stone| self.heads[stone] = head as u16);
                    let chain = &mut self.chains[head];
                    (chain.stones, chain.liberties) =
                        (chain.stones | stones, chain.liberties | liberties);
                    chain.size += size;
                    merged = true;
                }
                Cell::Stone(stone) if stone != color && self.chains[other].liberties.has(at) => {
                    self.save(other, self.chains[other].liberty_count == 1);
                    let chain = &mut self.chains[other];
                    chain.liberties.remove(at);
                    chain.liberty_count -= 1;
                    if chain.liberty_count == 0 {
                        captured |= chain.stones;
                    }
                }
                _ => {}
            }
        }
        let chain = &mut self.chains[head];
        chain.stones.insert(at);
        chain.liberties.remove(at);
        chain.size += 1;
        chain.liberty_count =
            if merged { chain.liberties.len() as u16 } else { chain.liberty_count - 1 };
        (self.cells[at], self.heads[at], self.ko) = (Cell::Stone(color), head as u16, None);
        self.stones[color].insert(at);
        self.empty.remove(at);
        if let Some(first) = captured.first() {
            self.take_off(captured, color);
            let chain = &self.chains[head];
            if chain.size == 1 && chain.liberty_count == 1 && captured == Bits::single(first) {
                self.ko = Some((first, color.opponent()));
            }
        }
        captured
    }

    fn take_off(&mut self, captured: Bits<N>, captor: Color) {
        captured.iter().for_each(|at| self.cells[at] = Cell::Empty);
        self.stones[captor.opponent()] -= captured;
        self.empty |= captured;
        let mut freed = self.near(&captured) & self.stones[captor];
        while let Some(stone) = freed.first() {
            let head = self.head(stone);
            self.save(head, false);
            let chain = &mut self.chains[head];
            chain.liberties |= chain.stones.grown(self.stride) & captured;
            chain.liberty_count = chain.liberties.len() as u16;
            freed -= chain.stones;
        }
    }

    /// The number of moves that can be taken back.
    pub fn depth(&self) -> usize {
        self.played.len()
    }

    pub fn undo(&mut self) {
        let Some(Played { at, color, captured, ko, first_saved }) = self.played.pop() else {
            return;
        };
        for (head, moved, chain) in self.saved.drain(first_saved..).rev() {
            if moved {
                chain.stones.iter().for_each(|stone| self.heads[stone] = head);
            }
            self.chains[usize::from(head)] = chain;
        }
        if !captured.is_empty() {
            captured.iter().for_each(|stone| self.cells[stone] = Cell::Stone(color.opponent()));
            self.stones[color.opponent()] |= captured;
            self.empty -= captured;
        }
        (self.cells[at], self.ko) = (Cell::Empty, ko);
        self.stones[color].remove(at);
        self.empty.insert(at);
    }

    pub fn rewind(&mut self, depth: usize) {
        while self.depth() > depth {
            self.undo();
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::go::board::naive;
    use crate::testing::seeded;

    proptest! {
        #![proptest_config(seeded(100))]

        #[test]
        fn liberties_and_undo_agree_with_the_naive_board(
            steps in prop::collection::vec((0..5u8, 0..4u8, any::<bool>(), 0..9u8), 0..200),
        ) {
            let mut past = vec![Position::filled(Size::new(5, 4).unwrap(), None)];
            let mut goban = Goban::<1>::new(&past[0]);
            for (x, y, black, kind) in steps {
                let (point, color) = (Point::new(x, y), if black { Color::Black } else { Color::White });
                if kind == 0 {
                    past.truncate(past.len().saturating_sub(x.into()).max(1));
                    goban.rewind(past.len() - 1);
                } else if goban.is_legal(goban.index(point), color) {
                    past.push(past[past.len() - 1].clone());
                    naive::play(past.last_mut().unwrap(), color, point);
                    goban.play(goban.index(point), color);
                }
                let plain = &past[past.len() - 1];
                for point in plain.size().points() {
                    prop_assert_eq!(goban.color(goban.index(point)), plain[point]);
                    if plain[point].is_some() {
                        let (chain, liberties) = (goban.chain(goban.index(point)), plain.liberties(&plain.chain(point)));
                        prop_assert_eq!((goban.points(chain.liberties), usize::from(chain.liberty_count)), (liberties.clone(), liberties.len()));
                    }
                }
            }
        }
    }
}
