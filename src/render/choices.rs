//! The letters by which the next moves of a node are chosen.

use super::{Figure, Mark};
use crate::go::Point;
use crate::record::{Action, Record};
use crate::sgf::{Id, NodeIndex};

pub(crate) struct Choice {
    /// A capital. Past `Z` there is none.
    pub letter: Option<char>,
    /// As in `White G7`.
    pub name: String,
}

fn letter_of(mark: &Option<Mark>) -> Option<char> {
    let Some(Mark::Label(text)) = mark else { return None };
    text.parse()
        .ok()
        .filter(char::is_ascii_alphabetic)
        .map(|letter: char| letter.to_ascii_uppercase())
}

impl Figure {
    /// A move that the record has lettered keeps its letter. The others get those that the record
    /// does not use, and show them on the board. An only child is no choice.
    pub fn letter_choices(&mut self, record: &Record<'_>, children: &[NodeIndex]) -> Vec<Choice> {
        if children.len() < 2 {
            return Vec::new();
        }
        let used: Vec<char> =
            record.size.points().filter_map(|point| letter_of(&self.marks[point])).collect();
        let (mut free, mut given) =
            (('A'..='Z').filter(|letter| !used.contains(letter)), Vec::new());
        let choice = |&child: &NodeIndex| {
            let played = record.moves_in(child).next();
            let point: Option<Point> = played
                .and_then(|played| played.1.point())
                .filter(|&point| record.size.contains(point));
            let own = point
                .and_then(|point| letter_of(&self.marks[point]))
                .filter(|own| !given.contains(own));
            let letter = own.or_else(|| free.next());
            given.extend(letter);
            if let Some((point, letter)) = point.zip(letter) {
                self.marks[point].get_or_insert(Mark::Label(letter.into()));
            }
            let name = match played {
                Some((color, action)) if point.is_some() || action == Action::Pass => {
                    format!(
                        "{color} {}",
                        point.map_or(record.pass_name(), |at| record.size.vertex_name(at))
                    )
                }
                _ => "no move".to_owned(),
            };
            let is_engines =
                record.tree.property(child, Id::XA).is_some_and(|it| it.raw() == b"line");
            Choice { letter, name: if is_engines { name + " (engine)" } else { name } }
        };
        children.iter().map(choice).collect()
    }
}
