//! Takes a node's markup into a figure.

use std::collections::BTreeMap;

use super::figure::Line;
use super::{Figure, Mark, Shape};
use crate::go::{Color, Grid, Point};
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

    pub fn view(&self) -> Option<Rectangle> {
        self.view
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

/// The labels, shapes and territory marks of a node.
pub(super) fn marks(record: &Record<'_>, node: NodeIndex) -> Vec<(Point, Mark)> {
    let (charset, mut marks) = (record.tree.charset(), BTreeMap::new());
    for property in record.tree.properties(node) {
        let mark = match property.id() {
            Id::TR => Mark::Shape(Shape::Triangle),
            Id::SQ => Mark::Shape(Shape::Square),
            Id::CR => Mark::Shape(Shape::Circle),
            Id::MA | Id::M => Mark::Shape(Shape::Cross),
            Id::SL => Mark::Shape(Shape::Selected),
            Id::TB => Mark::Territory(Color::Black),
            Id::TW => Mark::Territory(Color::White),
            Id::L => {
                marks.extend(
                    record
                        .points_in(&property)
                        .zip(('a'..='z').map(|letter| Mark::Label(letter.into()))),
                );
                continue;
            }
            Id::LB => {
                for (at, text) in property.raw_values().filter_map(|raw| charset.halves(raw)) {
                    let text: String = charset.simple_text(text).trim().chars().take(40).collect();
                    let point = value::point(at)
                        .filter(|&point| record.size.contains(point) && !text.is_empty());
                    marks.extend(point.map(|point| (point, Mark::Label(text))));
                }
                continue;
            }
            _ => continue,
        };
        marks.extend(record.points_in(&property).map(|point| (point, mark.clone())));
    }
    marks.into_iter().collect()
}

impl Figure {
    /// For a figure of one position.
    pub fn add_markup(&mut self, record: &Record<'_>, node: NodeIndex) {
        marks(record, node).into_iter().for_each(|(point, mark)| self.marks[point] = Some(mark));
        self.add_lines(record, node);
    }

    pub(super) fn add_lines(&mut self, record: &Record<'_>, node: NodeIndex) {
        let size = record.size;
        for property in
            record.tree.properties(node).filter(|property| matches!(property.id(), Id::AR | Id::LN))
        {
            let ends = property.raw_values().filter_map(value::point_pair);
            let ends =
                ends.filter(|&(from, to)| from != to && size.contains(from) && size.contains(to));
            let (room, is_arrow) = (MOST_LINES - self.lines.len(), property.id() == Id::AR);
            self.lines.extend(ends.take(room).map(|(from, to)| Line { from, to, is_arrow }));
        }
    }
}
