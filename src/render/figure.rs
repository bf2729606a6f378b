use crate::analysis::Life;
use crate::go::{Color, Grid, Point, Position};
use crate::score::count::{Count, Verdict};
use crate::score::inspection::Inspection;
use crate::sgf::value::Rectangle;

/// What is drawn on a point, over its stone if it has one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Mark {
    Territory(Color),
    Dead,
    Seki,
    Label(String),
    /// A move's number, as shown.
    Number(u32),
    Shape(Shape),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shape {
    Triangle,
    Square,
    Circle,
    Cross,
    Selected,
}

impl Shape {
    pub fn name(self) -> &'static str {
        match self {
            Shape::Triangle => "triangle",
            Shape::Square => "square",
            Shape::Circle => "circle",
            Shape::Cross => "cross",
            Shape::Selected => "selected",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Line {
    pub from: Point,
    pub to: Point,
    pub is_arrow: bool,
}

/// A move that belongs to a numbered figure.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Played {
    /// As shown.
    pub number: u32,
    pub color: Color,
    /// `None` is a pass.
    pub point: Option<Point>,
    /// False if its point was taken, so that it goes into the notes.
    pub is_drawn: bool,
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
    pub dimmed: Vec<Point>,
    pub lines: Vec<Line>,
    pub moves: Vec<Played>,
    /// What a move without a point is called.
    pub pass_name: &'static str,
    pub has_coordinates: bool,
    pub has_star_points: bool,
    pub has_notes: bool,
    pub caption: String,
    /// Each with the number of its move, if that is shown.
    pub comments: Vec<(Option<u32>, String)>,
    /// The labels and shapes that comments may speak of, and that their points do not show.
    pub displaced: Vec<(Point, Mark)>,
    /// Stones and points on which a count may be wrong.
    pub doubted: Vec<Point>,
    /// The figures of a count: a name, then Black's and White's.
    pub table: Vec<[String; 3]>,
}

impl Figure {
    pub fn of(stones: Position) -> Figure {
        let size = stones.size();
        Figure {
            stones,
            marks: Grid::filled(size, None),
            view: Rectangle::whole(size),
            last_move: None,
            highlights: Vec::new(),
            dimmed: Vec::new(),
            lines: Vec::new(),
            moves: Vec::new(),
            pass_name: "pass",
            has_coordinates: true,
            has_star_points: true,
            has_notes: true,
            caption: String::new(),
            comments: Vec::new(),
            displaced: Vec::new(),
            doubted: Vec::new(),
            table: Vec::new(),
        }
    }

    /// The surroundings of a move that may be illegal, and so captures nothing.
    pub fn around_move(before: Position, color: Color, point: Point) -> Figure {
        let mut figure = Figure { last_move: Some(point), ..Figure::of(before) };
        figure.stones[point].get_or_insert(color);
        figure.crop_around(point, 3);
        figure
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

    /// Whether the left, top, right and bottom of the view are edges of the board.
    pub fn closed_sides(&self) -> [bool; 4] {
        self.view.edges_on(self.stones.size())
    }

    pub fn is_star_point(&self, point: Point) -> bool {
        self.has_star_points && self.stones.size().is_star_point(point)
    }

    /// The passes, and the moves whose point is taken or out of view.
    pub fn hidden_moves(&self) -> impl Iterator<Item = &Played> {
        self.moves.iter().filter(|played| {
            !played.is_drawn || played.point.is_some_and(|point| !self.view.contains(point))
        })
    }

    /// The moves that are not drawn, grouped by their point, as in `43, 49 = 33`; then the marks
    /// that are not, as in `A = 2`.
    pub fn notes(&self) -> Vec<String> {
        let mut groups: Vec<(Option<Point>, Vec<String>)> = Vec::new();
        for played in self.hidden_moves().filter(|_| self.has_notes) {
            match groups.iter_mut().find(|group| group.0 == played.point) {
                Some(group) => group.1.push(played.number.to_string()),
                None => groups.push((played.point, vec![played.number.to_string()])),
            }
        }
        let place =
            |point: Point| match self.marks[point].as_ref().filter(|_| self.view.contains(point)) {
                Some(Mark::Number(number)) => number.to_string(),
                Some(Mark::Label(text)) => text.clone(),
                _ => self.stones.size().vertex(point),
            };
        let moves = groups.into_iter().map(|(point, numbers)| {
            format!("{} = {}", numbers.join(", "), point.map_or(self.pass_name.to_owned(), place))
        });
        let mut marks: Vec<(&Mark, Vec<String>)> = Vec::new();
        for (point, mark) in &self.displaced {
            match marks.iter_mut().find(|known| known.0 == mark) {
                Some(known) => known.1.push(place(*point)),
                None => marks.push((mark, vec![place(*point)])),
            }
        }
        let marks = marks.into_iter().filter_map(|(mark, places)| match mark {
            // A bare number would pass for a move.
            Mark::Label(text) if text.starts_with(|first: char| first.is_ascii_digit()) => {
                Some(format!("label {text} = {}", places.join(", ")))
            }
            Mark::Label(text) => Some(format!("{text} = {}", places.join(", "))),
            Mark::Shape(shape) => Some(format!("{} = {}", shape.name(), places.join(", "))),
            _ => None,
        });
        moves.chain(marks).collect()
    }

    /// Writes on every stone the liberties of its chain.
    pub fn overlay_liberties(&mut self) {
        for chain in Color::BOTH.into_iter().flat_map(|color| self.stones.chains(color)) {
            let label = Mark::Label(self.stones.liberties(&chain).len().to_string());
            chain.into_iter().for_each(|stone| self.marks[stone] = Some(label.clone()));
        }
    }

    pub fn overlay_life(&mut self, found: &Inspection) {
        for group in &found.groups {
            let mark = match group.case.life {
                Life::Dead => Mark::Dead,
                Life::Seki => Mark::Seki,
                Life::Unsettled => Mark::Label("?".to_owned()),
                Life::Alive | Life::UnconditionallyAlive => continue,
            };
            group.stones.iter().for_each(|&stone| self.marks[stone] = Some(mark.clone()));
        }
        for eye in found.eyes.iter().filter(|eye| eye.is_false) {
            let empty = eye.points.iter().filter(|&&point| self.stones[point].is_none());
            empty.for_each(|&point| self.marks[point] = Some(Mark::Label("f".to_owned())));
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

/// What each player gets for each item of a count, and in all.
pub(crate) fn count_table(count: &Count) -> Vec<[String; 3]> {
    let row = |name: &str, cell: &dyn Fn(Color) -> String| {
        [name.replace('_', " "), cell(Color::Black), cell(Color::White)]
    };
    let mut rows = vec![row("", &|color| color.to_string())];
    rows.extend(
        count
            .items
            .iter()
            .map(|(item, points)| row(item.key(), &|color| points[color].to_string())),
    );
    rows.push(row("total", &|color| count.total(color).to_string()));
    rows
}
