use crate::go::Move;
use std::fmt;

const COLUMN_LETTERS: &[u8; 25] = b"ABCDEFGHJKLMNOPQRSTUVWXYZ";

/// An intersection, counted from 0 at the top left. Points sort in reading order.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Point(u16);

impl Point {
    /// The distance between rows in [`Point::packed`]: the same on every board.
    pub(crate) const STRIDE: usize = 64;

    pub(crate) const fn new(x: u8, y: u8) -> Point {
        debug_assert!(x < Size::MAX && y < Size::MAX);
        Point((y as u16) << 6 | x as u16)
    }

    /// The column, from 0 at the left.
    pub const fn x(self) -> u8 {
        (self.0 & 63) as u8
    }

    /// The row, from 0 at the top.
    pub const fn y(self) -> u8 {
        (self.0 >> 6) as u8
    }

    /// The mask lets the compiler drop bounds checks on tables of 4,096 entries.
    pub(crate) const fn packed(self) -> usize {
        self.0 as usize & 0xFFF
    }

    pub(crate) const fn unpack(packed: usize) -> Point {
        Point(packed as u16)
    }

    /// Reads two SGF letters: `a`-`z`, then `A`-`Z`.
    pub(crate) fn from_letters(letters: &[u8]) -> Option<Point> {
        let line = |letter: u8| match letter {
            b'a'..=b'z' => Some(letter - b'a'),
            b'A'..=b'Z' => Some(letter - b'A' + 26),
            _ => None,
        };
        match *letters {
            [x, y] => Some(Point::new(line(x)?, line(y)?)),
            _ => None,
        }
    }

    pub(crate) fn letters(self) -> [u8; 2] {
        [self.x(), self.y()].map(|line| if line < 26 { b'a' + line } else { b'A' + line - 26 })
    }
}

impl fmt::Debug for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.letters().escape_ascii())
    }
}

/// The dimensions of a board: 1 to 52 lines a side.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Size {
    width: u8,
    height: u8,
}

impl Size {
    pub(crate) const MAX: u8 = 52;
    /// 19x19.
    pub const STANDARD: Size = Size { width: 19, height: 19 };

    /// `None` unless each side has 1 to 52 lines.
    pub fn new(width: u32, height: u32) -> Option<Size> {
        let side = |lines| u8::try_from(lines).ok().filter(|n| (1..=Size::MAX).contains(n));
        Some(Size { width: side(width)?, height: side(height)? })
    }

    /// Reads `19`, or columns and rows as in `7:11` or `7x11`.
    pub fn parse(text: &str) -> Option<Size> {
        let (width, height) = text.split_once([':', 'x', 'X', '*']).unwrap_or((text, text));
        Size::new(width.trim().parse().ok()?, height.trim().parse().ok()?)
    }

    /// The number of columns.
    pub const fn width(self) -> u8 {
        self.width
    }

    /// The number of rows.
    pub const fn height(self) -> u8 {
        self.height
    }

    pub(crate) const fn area(self) -> usize {
        self.width as usize * self.height as usize
    }

    /// The point in this column and row, from 0 at the top left.
    pub fn at(self, x: u8, y: u8) -> Option<Point> {
        (x < self.width && y < self.height).then(|| Point::new(x, y))
    }

    /// Whether the point is on this board.
    pub const fn contains(self, point: Point) -> bool {
        point.x() < self.width && point.y() < self.height
    }

    /// Every point, in reading order.
    pub fn points(self) -> impl Iterator<Item = Point> + Clone {
        (0..self.height).flat_map(move |y| (0..self.width).map(move |x| Point::new(x, y)))
    }

    pub(crate) fn step(self, from: Point, dx: i8, dy: i8) -> Option<Point> {
        let (x, y) = (from.x().wrapping_add_signed(dx), from.y().wrapping_add_signed(dy));
        self.at(x, y)
    }

    pub(crate) fn neighbors(self, point: Point) -> impl Iterator<Item = Point> + Clone {
        let steps = [(0, -1), (-1, 0), (1, 0), (0, 1)];
        steps.into_iter().filter_map(move |(dx, dy)| self.step(point, dx, dy))
    }

    /// The name of a point as GTP writes it, such as `K11`.
    pub fn vertex(self, point: Point) -> String {
        format!("{}{}", column_name(point.x()), i32::from(self.height) - i32::from(point.y()))
    }

    /// As [`Size::vertex`], without allocating. The point must be on the board.
    pub(crate) fn vertex_name(self, point: Point) -> &'static str {
        static NAMES: std::sync::LazyLock<Vec<String>> = std::sync::LazyLock::new(|| {
            let column = |x| (1..=Size::MAX).map(move |row| format!("{}{row}", column_name(x)));
            (0..Size::MAX).flat_map(column).collect()
        });
        &NAMES[usize::from(point.x()) * usize::from(Size::MAX)
            + usize::from(self.height - 1 - point.y())]
    }

    /// `B K11`, `W pass`.
    pub(crate) fn move_name(self, (color, point): Move) -> String {
        format!(
            "{} {}",
            color.letter(),
            point.map_or("pass".to_owned(), |point| self.vertex(point))
        )
    }

    pub(crate) fn vertices(self, points: &[Point]) -> Vec<String> {
        points.iter().map(|&point| self.vertex(point)).collect()
    }

    /// Reads a GTP vertex (`K11`, in any letter case) or two SGF letters (`ji`) on this board.
    pub fn point(self, name: &str) -> Option<Point> {
        let Some(digits) = name.find(|c: char| c.is_ascii_digit()) else {
            return Point::from_letters(name.as_bytes()).filter(|&point| self.contains(point));
        };
        let (column, row) = name.split_at(digits);
        let x = (0..self.width).find(|&x| column_name(x).eq_ignore_ascii_case(column))?;
        let row = row.parse().ok().filter(|row| (1..=self.height).contains(row))?;
        Some(Point::new(x, self.height - row))
    }

    /// Whether a diagram shows a dot here.
    pub(crate) fn is_star_point(self, point: Point) -> bool {
        #[derive(PartialEq)]
        enum Line {
            Corner,
            Middle,
        }
        let line = |at: u8, lines: u8| {
            let inset = if lines >= 12 { 3 } else { 2 };
            if lines >= 7 && (at == inset || at == lines - 1 - inset) {
                Some(Line::Corner)
            } else {
                (lines >= 5 && lines != 7 && lines % 2 == 1 && at == lines / 2)
                    .then_some(Line::Middle)
            }
        };
        match (line(point.x(), self.width), line(point.y(), self.height)) {
            (Some(Line::Middle), Some(Line::Corner)) => self.width >= 15,
            (Some(Line::Corner), Some(Line::Middle)) => self.height >= 15,
            (x, y) => x.is_some() && y.is_some(),
        }
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.width, self.height)
    }
}

/// `A` to `Z` without `I`, then `AA`, `AB` and so on.
pub(crate) fn column_name(x: u8) -> String {
    let letter = |index: u8| char::from(COLUMN_LETTERS[usize::from(index)]);
    (x / 25).checked_sub(1).into_iter().chain([x % 25]).map(letter).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_point_is_read_back_from_both_of_its_names() {
        let size = Size::new(52, 52).unwrap();
        for point in size.points() {
            assert_eq!(size.point(&size.vertex(point)), Some(point));
            assert_eq!(Point::from_letters(&point.letters()), Some(point));
        }
        assert_eq!(size.vertex(Point::new(25, 0)), "AA52");
        assert_eq!(size.vertex(Point::new(51, 51)), "BB1");
    }

    #[test]
    fn names_off_the_board_are_refused() {
        assert_eq!(Size::STANDARD.point("k11"), Size::STANDARD.point("ji"));
        for name in ["I5", "U1", "A0", "A20", "tt", "", "5", "é1"] {
            assert_eq!(Size::STANDARD.point(name), None, "{name}");
        }
    }

    #[test]
    fn star_points_follow_custom() {
        for (side, stars) in [(19, 9), (13, 5), (9, 5), (7, 4), (3, 0)] {
            let size = Size::new(side, side).unwrap();
            assert_eq!(size.points().filter(|&p| size.is_star_point(p)).count(), stars);
        }
    }
}
