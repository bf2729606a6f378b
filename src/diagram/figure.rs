use crate::board::{Color, Grid, Point, Position};
use crate::count::{Count, Verdict};
use crate::scoring::inspection::{Inspection, Life};
use crate::sgf::value::Rectangle;

/// What is drawn on a point, over its stone if it has one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Mark {
    Territory(Color),
    Dead,
    Seki,
    Label(String),
}

#[derive(Clone, Debug)]
pub(crate) struct Figure {
    pub stones: Position,
    pub marks: Grid<Option<Mark>>,
    /// The part of the board that is drawn.
    pub view: Rectangle,
    pub last_move: Option<Point>,
    /// Other points to draw the eye to.
    pub highlights: Vec<Point>,
}

impl Figure {
    pub fn of(stones: Position) -> Figure {
        let size = stones.size();
        let view =
            Rectangle::spanning(Point::new(0, 0), Point::new(size.width() - 1, size.height() - 1));
        Figure {
            stones,
            marks: Grid::filled(size, None),
            view,
            last_move: None,
            highlights: Vec::new(),
        }
    }

    /// Shows no more than `reach` lines on each side of a point.
    pub fn crop_around(&mut self, centre: Point, reach: u8) {
        let size = self.stones.size();
        let window = |at: u8, lines: u8| {
            let first = at.saturating_sub(reach).min(lines.saturating_sub(2 * reach + 1));
            (first, (first + 2 * reach).min(lines - 1))
        };
        let ((left, right), (top, bottom)) =
            (window(centre.x(), size.width()), window(centre.y(), size.height()));
        self.view = Rectangle::spanning(Point::new(left, top), Point::new(right, bottom));
    }

    pub fn overlay_life(&mut self, found: &Inspection) {
        for group in &found.groups {
            let mark = match group.life {
                Life::Dead => Mark::Dead,
                Life::Seki => Mark::Seki,
                Life::Unsettled => Mark::Label("?".to_owned()),
                Life::Alive | Life::UnconditionallyAlive => continue,
            };
            group.stones.iter().for_each(|&stone| self.marks[stone] = Some(mark.clone()));
        }
    }

    pub fn overlay_count(&mut self, count: &Count) {
        self.marks = Grid::from_fn(self.stones.size(), |point| {
            match (count.survey.map[point], count.owners[point]) {
                _ if count.survey.dead[point] => Some(Mark::Dead),
                (_, Some(owner)) => Some(Mark::Territory(owner)),
                (Verdict::SekiEye(_) | Verdict::SekiStone(_), _) => Some(Mark::Seki),
                _ => None,
            }
        });
    }
}
