//! Takes a node's markup into a figure.

use super::figure::Line;
use super::{Figure, Mark, Shape};
use crate::board::Grid;
use crate::record::Record;
use crate::sgf::value::{self, Rectangle};
use crate::sgf::{Id, NodeIndex};

/// More would only blacken the board.
const MOST_LINES: usize = 1000;

/// What holds for a whole subtree, by the node that last set it.
#[derive(Clone, Copy, Default)]
pub(crate) struct Inherited {
    dimmed: Option<NodeIndex>,
    pub(super) view: Option<Rectangle>,
    /// `PM`: 0 shows no numbers, and 2 drops their hundreds.
    pub(super) numbering: Option<i64>,
}

impl Inherited {
    #[must_use]
    pub fn along(record: &Record<'_>, line: &[NodeIndex]) -> Inherited {
        line.iter().fold(Inherited::default(), |above, &node| above.entering(record, node))
    }

    pub fn entering(mut self, record: &Record<'_>, node: NodeIndex) -> Inherited {
        for property in record.tree.properties(node) {
            match property.id() {
                Id::DD => self.dimmed = Some(node),
                Id::VW => self.view = Rectangle::around(record.points_in(&property)),
                Id::PM => self.numbering = value::number(property.raw()),
                _ => {}
            }
        }
        self
    }

    pub fn dim(&self, record: &Record<'_>, figure: &mut Figure) {
        let Some(property) = self.dimmed.and_then(|node| record.tree.property(node, Id::DD)) else {
            return;
        };
        let mut dimmed = Grid::filled(record.size, false);
        record
            .points_in(&property)
            .take(4 * record.size.area())
            .for_each(|point| dimmed[point] = true);
        figure.dimmed = dimmed.points_where(|&is_dimmed| is_dimmed).collect();
    }
}

impl Figure {
    /// Move numbers are never covered.
    pub fn add_markup(&mut self, record: &Record<'_>, node: NodeIndex) {
        let (size, charset) = (record.size, record.tree.charset());
        let mut put = |point, mark| {
            if size.contains(point) && !matches!(self.marks[point], Some(Mark::Number(_))) {
                self.marks[point] = Some(mark);
            }
        };
        for property in record.tree.properties(node) {
            let mark = match property.id() {
                Id::TR => Mark::Shape(Shape::Triangle),
                Id::SQ => Mark::Shape(Shape::Square),
                Id::CR => Mark::Shape(Shape::Circle),
                Id::MA | Id::M => Mark::Shape(Shape::Cross),
                Id::SL => Mark::Shape(Shape::Selected),
                Id::TB => Mark::Territory(crate::board::Color::Black),
                Id::TW => Mark::Territory(crate::board::Color::White),
                Id::L => {
                    record
                        .points_in(&property)
                        .zip('a'..='z')
                        .for_each(|(point, letter)| put(point, Mark::Label(letter.into())));
                    continue;
                }
                Id::LB => {
                    for (at, text) in property.raw_values().filter_map(|raw| charset.halves(raw)) {
                        let text: String =
                            charset.simple_text(text).trim().chars().take(40).collect();
                        value::point(at)
                            .filter(|_| !text.is_empty())
                            .into_iter()
                            .for_each(|point| put(point, Mark::Label(text.clone())));
                    }
                    continue;
                }
                id @ (Id::AR | Id::LN) => {
                    let ends = property.raw_values().filter_map(value::point_pair).filter(
                        |&(from, to)| from != to && size.contains(from) && size.contains(to),
                    );
                    let room = MOST_LINES - self.lines.len();
                    self.lines.extend(ends.take(room).map(|(from, to)| Line {
                        from,
                        to,
                        is_arrow: id == Id::AR,
                    }));
                    continue;
                }
                _ => continue,
            };
            record.points_in(&property).for_each(|point| put(point, mark.clone()));
        }
    }
}
