use std::ops::{Index, IndexMut};

use crate::go::{Color, Point, Size};

/// One value for each point of a board.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Grid<T> {
    size: Size,
    values: Vec<T>,
}

/// The stones on a board.
pub(crate) type Position = Grid<Option<Color>>;

impl<T> Grid<T> {
    pub fn filled(size: Size, value: T) -> Self
    where
        T: Clone,
    {
        Grid { size, values: vec![value; size.area()] }
    }

    pub fn from_fn(size: Size, value: impl FnMut(Point) -> T) -> Self {
        Grid { size, values: size.points().map(value).collect() }
    }

    pub fn size(&self) -> Size {
        self.size
    }

    pub fn points_where(&self, wanted: impl Fn(&T) -> bool) -> impl Iterator<Item = Point> {
        self.size.points().filter(move |&point| wanted(&self[point]))
    }

    pub fn count(&self, wanted: impl Fn(&T) -> bool) -> i32 {
        self.values.iter().filter(|value| wanted(value)).count() as i32
    }

    fn offset(&self, point: Point) -> usize {
        debug_assert!(self.size.contains(point));
        usize::from(point.y()) * usize::from(self.size.width()) + usize::from(point.x())
    }
}

impl Size {
    /// The connected sets of points that are `inside`.
    pub(crate) fn components(self, inside: impl Fn(Point) -> bool) -> Vec<Vec<Point>> {
        let mut seen = Grid::filled(self, false);
        let mut components = Vec::new();
        for start in self.points() {
            if !seen[start] && inside(start) {
                components.push(self.flood_unseen(start, &mut seen, &inside));
            }
        }
        components
    }

    /// `start`, and all that can be reached from it through points that are `inside`.
    pub(crate) fn flood(self, start: Point, inside: impl Fn(Point) -> bool) -> Vec<Point> {
        self.flood_unseen(start, &mut Grid::filled(self, false), &inside)
    }

    fn flood_unseen(
        self,
        start: Point,
        seen: &mut Grid<bool>,
        inside: &impl Fn(Point) -> bool,
    ) -> Vec<Point> {
        let mut found = vec![start];
        seen[start] = true;
        let mut done = 0;
        while let Some(&point) = found.get(done) {
            done += 1;
            for next in self.neighbors(point) {
                if !seen[next] && inside(next) {
                    seen[next] = true;
                    found.push(next);
                }
            }
        }
        found
    }

    /// The neighbours of `points` that are `wanted`, each once, in reading order.
    pub(crate) fn border(self, points: &[Point], wanted: impl Fn(Point) -> bool) -> Vec<Point> {
        let around = points.iter().flat_map(|&point| self.neighbors(point));
        let mut border: Vec<Point> = around.filter(|&point| wanted(point)).collect();
        border.sort_unstable();
        border.dedup();
        border
    }
}

impl Position {
    pub fn chain(&self, stone: Point) -> Vec<Point> {
        self.size.flood(stone, |point| self[point] == self[stone])
    }

    pub fn chains(&self, color: Color) -> Vec<Vec<Point>> {
        self.size.components(|point| self[point] == Some(color))
    }

    pub fn liberties(&self, chain: &[Point]) -> Vec<Point> {
        self.size.border(chain, |point| self[point].is_none())
    }

    /// Puts a stone down, and returns the enemy stones that it takes off.
    pub fn play(&mut self, color: Color, point: Point) -> Vec<Point> {
        self[point] = Some(color);
        let mut captured = Vec::new();
        for next in self.size.neighbors(point) {
            let enemy = (self[next] == Some(color.opponent())).then(|| self.chain(next));
            for stone in enemy.filter(|chain| self.liberties(chain).is_empty()).unwrap_or_default()
            {
                self[stone] = None;
                captured.push(stone);
            }
        }
        captured
    }

    /// Reads rows of `X`, `O` and `.`; small `x` and `o` are stones too, and are listed.
    #[cfg(test)]
    pub fn from_diagram(diagram: &str) -> (Position, Vec<Point>) {
        let rows: Vec<&[u8]> = diagram.split_whitespace().map(str::as_bytes).collect();
        let size = Size::new(rows[0].len() as u32, rows.len() as u32).unwrap();
        let symbol = |point: Point| rows[usize::from(point.y())][usize::from(point.x())];
        let position = Grid::from_fn(size, |point| match symbol(point) {
            b'X' | b'x' => Some(Color::Black),
            b'O' | b'o' => Some(Color::White),
            _ => None,
        });
        (position, size.points().filter(|&point| matches!(symbol(point), b'x' | b'o')).collect())
    }
}

impl<T> Index<Point> for Grid<T> {
    type Output = T;

    fn index(&self, point: Point) -> &T {
        &self.values[self.offset(point)]
    }
}

impl<T> IndexMut<Point> for Grid<T> {
    fn index_mut(&mut self, point: Point) -> &mut T {
        let offset = self.offset(point);
        &mut self.values[offset]
    }
}
