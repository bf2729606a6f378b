//! The viewer's count, in which groups can be called dead or alive.

use crossterm::event::KeyCode;

use crate::board::{Color, Point};
use crate::count::{Count, Ending};
use crate::record::{Record, Terms};
use crate::rules::Referee;
use crate::scoring;

pub struct Counting {
    ending: Ending,
    pub cursor: Point,
}

impl Counting {
    pub fn of(record: &Record<'_>, referee: &Referee, to_play: Color) -> Counting {
        let cursor = Point::new(record.size.width() / 2, record.size.height() / 2);
        Counting { ending: scoring::as_it_stands(record, referee, to_play), cursor }
    }

    pub fn count(&self, terms: &Terms<'_>) -> Count {
        Count::of(&self.ending, &terms.rules, terms.komi)
    }

    /// Returns whether the key is one of the count's.
    pub fn press(&mut self, key: KeyCode) -> bool {
        let (across, down) = match key {
            KeyCode::Left | KeyCode::Char('h') => (-1, 0),
            KeyCode::Right | KeyCode::Char('l') => (1, 0),
            KeyCode::Up | KeyCode::Char('k') => (0, -1),
            KeyCode::Down | KeyCode::Char('j') => (0, 1),
            KeyCode::Enter | KeyCode::Char(' ') => {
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
