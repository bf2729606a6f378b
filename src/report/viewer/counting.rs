//! The viewer's count, in which groups can be called dead or alive.

use super::Key;

use crate::go::{Color, Point, Referee};
use crate::record::{Record, Terms};
use crate::score;
use crate::score::count::{Count, Ending};

pub struct Counting {
    ending: Ending,
    pub cursor: Point,
}

impl Counting {
    pub fn of(record: &Record<'_>, referee: &Referee, to_play: Color) -> Counting {
        let cursor = Point::new(record.size.width() / 2, record.size.height() / 2);
        Counting { ending: score::as_it_stands(record, referee, to_play), cursor }
    }

    pub fn count(&self, terms: &Terms<'_>) -> Count {
        Count::of(&self.ending, &terms.rules, terms.komi)
    }

    /// Returns whether the key is one of the count's.
    pub fn press(&mut self, key: Key) -> bool {
        let (across, down) = match key {
            Key::Left | Key::Char('h') => (-1, 0),
            Key::Right | Key::Char('l') => (1, 0),
            Key::Up | Key::Char('k') => (0, -1),
            Key::Down | Key::Char('j') => (0, 1),
            Key::Enter | Key::Char(' ') => {
                self.ending.toggle(self.cursor);
                (0, 0)
            }
            _ => return false,
        };
        self.cursor =
            self.ending.position.size().step(self.cursor, across, down).unwrap_or(self.cursor);
        true
    }
}
