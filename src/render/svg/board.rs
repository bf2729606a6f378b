//! One figure's board, stones and marks as SVG elements.

use std::collections::BTreeMap;
use std::fmt::Write;

use unicode_width::UnicodeWidthStr;

use super::{Layer, Theme};
use crate::go::{Color, Point, column_name};
use crate::render::figure::Line;
use crate::render::{Figure, Mark, Shape};
use crate::sgf::value::Rectangle;
use crate::text::safe::{markup, printable};

/// The distance between lines.
const STEP: f32 = 26.0;
const RADIUS: f32 = 12.4;

pub(in crate::render) struct BoardSvg {
    pub width: f32,
    pub height: f32,
    pub body: String,
}

struct Pen<'f> {
    figure: &'f Figure,
    theme: Theme,
    /// From the drawing's edge to the first line.
    inset: f32,
    out: String,
}

macro_rules! draw {
    ($pen:expr, $($format:tt)*) => {{
        let _ = writeln!($pen.out, $($format)*);
    }};
}

fn paint(color: Color) -> &'static str {
    if color == Color::Black { "#000" } else { "#fff" }
}

impl BoardSvg {
    pub fn of(figure: &Figure, theme: Theme) -> BoardSvg {
        BoardSvg::layer(figure, theme, Layer::All)
    }

    pub fn layer(figure: &Figure, theme: Theme, layer: Layer<'_>) -> BoardSvg {
        let mut pen = Pen::new(figure, theme);
        let (right, bottom) = pen.at(figure.view.bottom_right);
        let (width, height) = (right + pen.inset, bottom + pen.inset);
        if !matches!(layer, Layer::Play(_)) {
            draw!(
                pen,
                r#"<rect class="wood" width="{width}" height="{height}" rx="3" fill="{}"/>"#,
                pen.wood()
            );
            pen.grid();
            if figure.has_coordinates {
                pen.coordinates(width, height);
            }
        }
        if !matches!(layer, Layer::Board) {
            pen.stones(if let Layer::Play(is_drawn) = layer { is_drawn } else { &|_| true });
            pen.marks();
        }
        BoardSvg { width, height, body: pen.out }
    }

    /// Only what lies over the stones.
    pub fn marks(figure: &Figure, theme: Theme) -> String {
        let mut pen = Pen::new(figure, theme);
        pen.marks();
        pen.out
    }

    /// Where the view's first point is drawn, the distance between lines, and a stone's radius.
    pub fn measures(figure: &Figure) -> [f32; 3] {
        [Pen::new(figure, Theme::Wood).inset, STEP, RADIUS]
    }

    /// A small picture of each sign of a count that the figure has, with its meaning.
    pub fn legend(figure: &Figure, theme: Theme) -> Vec<(BoardSvg, &'static str)> {
        let meaning = |point: Point| match (&figure.marks[point], figure.stones[point]) {
            (Some(Mark::Territory(Color::Black)), None) => Some((0, "Black's point")),
            (Some(Mark::Territory(Color::White)), None) => Some((1, "White's point")),
            (Some(Mark::Dead), _) => Some((2, "dead")),
            (Some(Mark::Seki), _) => Some((3, "seki")),
            (None, Some(_)) if figure.highlights.contains(&point) => Some((4, "added move")),
            _ => None,
        };
        let mut examples = BTreeMap::new();
        for point in figure.view.points().filter(|_| !figure.table.is_empty()) {
            examples.extend(meaning(point).map(|meaning| (meaning, point)));
        }
        examples.extend(figure.doubted.first().map(|&point| ((5, "in doubt"), point)));
        let sign = |((_, meaning), point)| {
            let mut one = Figure { view: Rectangle::spanning(point, point), ..figure.clone() };
            one.doubted.retain(|_| meaning == "in doubt");
            let mut pen = Pen { figure: &one, theme, inset: STEP / 2.0 + 2.0, out: String::new() };
            let side = 2.0 * pen.inset;
            draw!(
                pen,
                r#"<rect class="wood" width="{side}" height="{side}" rx="3" fill="{}"/>"#,
                pen.wood()
            );
            pen.stones(&|_| true);
            pen.marks();
            (BoardSvg { width: side, height: side, body: pen.out }, meaning)
        };
        examples.into_iter().map(sign).collect()
    }
}

impl<'f> Pen<'f> {
    fn new(figure: &'f Figure, theme: Theme) -> Pen<'f> {
        // The halves put lines on whole pixels.
        let inset = if figure.has_coordinates { 34.5 } else { 17.5 };
        Pen { figure, theme, inset, out: String::new() }
    }

    fn marks(&mut self) {
        let Figure { view, lines, doubted, .. } = self.figure;
        view.points().for_each(|point| self.mark(point));
        for &point in doubted.iter().filter(|&&point| view.contains(point)) {
            let ((x, y), ink) = (self.at(point), self.accent("#888"));
            draw!(
                self,
                r#"<circle cx="{x}" cy="{y}" r="{RADIUS}" fill="none" stroke="{ink}" stroke-width="3" stroke-dasharray="4.5 2"/>"#
            );
        }
        self.dimming();
        lines
            .iter()
            .filter(|line| view.contains(line.from) && view.contains(line.to))
            .for_each(|line| self.line(line));
    }

    fn at(&self, point: Point) -> (f32, f32) {
        let first = self.figure.view.top_left;
        (
            self.inset + f32::from(point.x() - first.x()) * STEP,
            self.inset + f32::from(point.y() - first.y()) * STEP,
        )
    }

    fn wood(&self) -> &'static str {
        if self.theme == Theme::Wood { "#e3bb72" } else { "#fff" }
    }

    fn accent(&self, otherwise: &'static str) -> &'static str {
        if self.theme == Theme::Wood { "#d0261c" } else { otherwise }
    }

    /// Lines run on past an open side, and only the board's own edges are heavy.
    fn grid(&mut self) {
        let (view, sides) = (self.figure.view, self.figure.closed_sides());
        let ((left, top), (right, bottom)) = (self.at(view.top_left), self.at(view.bottom_right));
        let [x0, y0, x1, y1] = std::array::from_fn(|side| {
            let reach = if sides[side] { 0.0 } else { STEP / 2.0 };
            [left - reach, top - reach, right + reach, bottom + reach][side]
        });
        let (down, across) =
            (|x: f32| format!("M{x} {y0}V{y1}"), |y: f32| format!("M{x0} {y}H{x1}"));
        let steps = |from: f32, to: f32| {
            (0..=((to - from) / STEP).round() as u8).map(move |step| from + f32::from(step) * STEP)
        };
        let thin: String =
            steps(left, right).map(down).chain(steps(top, bottom).map(across)).collect();
        draw!(self, r##"<path d="{thin}" stroke="#000" stroke-width=".7" fill="none"/>"##);
        let edges = [down(left), across(top), down(right), across(bottom)];
        let heavy: String = edges
            .into_iter()
            .zip(sides)
            .filter_map(|(edge, is_closed)| is_closed.then_some(edge))
            .collect();
        if !heavy.is_empty() {
            draw!(
                self,
                r##"<path d="{heavy}" stroke="#000" stroke-width="1.6" stroke-linecap="square" fill="none"/>"##
            );
        }
        for point in view.points().filter(|&point| self.figure.is_star_point(point)) {
            let (x, y) = self.at(point);
            draw!(self, r#"<circle cx="{x}" cy="{y}" r="2.6"/>"#);
        }
    }

    fn coordinates(&mut self, width: f32, height: f32) {
        let (first, last) = (self.figure.view.top_left, self.figure.view.bottom_right);
        draw!(self, r##"<g font-size="10" text-anchor="middle" fill="#333">"##);
        for column in first.x()..=last.x() {
            let (x, name) = (self.at(Point::new(column, first.y())).0, column_name(column));
            draw!(
                self,
                r#"<text x="{x}" y="15">{name}</text><text x="{x}" y="{}">{name}</text>"#,
                height - 8.0
            );
        }
        for row in first.y()..=last.y() {
            let (y, name) = (
                self.at(Point::new(first.x(), row)).1 + 3.5,
                self.figure.stones.size().height() - row,
            );
            draw!(
                self,
                r#"<text x="11" y="{y}">{name}</text><text x="{}" y="{y}">{name}</text>"#,
                width - 11.0
            );
        }
        draw!(self, "</g>");
    }

    fn is_dead(&self, point: Point) -> bool {
        match &self.figure.marks[point] {
            Some(Mark::Territory(owner)) => self.figure.stones[point] == Some(owner.opponent()),
            mark => *mark == Some(Mark::Dead),
        }
    }

    fn stones(&mut self, is_drawn: &dyn Fn(Point) -> bool) {
        for color in Color::BOTH {
            draw!(self, r##"<g fill="{}" stroke="#000" stroke-width=".9">"##, paint(color));
            let stones =
                self.figure.view.points().filter(|&point| self.figure.stones[point] == Some(color));
            for point in stones.filter(|&point| is_drawn(point)) {
                let ((x, y), faded) =
                    (self.at(point), self.is_dead(point) && self.theme == Theme::Wood);
                draw!(
                    self,
                    r#"<circle cx="{x}" cy="{y}" r="{RADIUS}"{}/>"#,
                    if faded { r#" opacity=".5""# } else { "" }
                );
            }
            draw!(self, "</g>");
        }
    }

    fn mark(&mut self, point: Point) {
        let (figure, (x, y)) = (self.figure, self.at(point));
        let stone = figure.stones[point];
        let ink = stone.map_or("#000", |color| paint(color.opponent()));
        match (&figure.marks[point], stone) {
            (_, Some(color)) if self.is_dead(point) => self.dot((x, y), color.opponent()),
            (Some(Mark::Territory(owner)), _) => self.dot((x, y), *owner),
            (Some(Mark::Seki), _) => self.shape((x, y), Shape::Triangle, ink),
            (Some(Mark::Shape(shape)), _) => self.shape((x, y), *shape, ink),
            (Some(Mark::Number(number)), _) => self.writing((x, y), &number.to_string(), ink),
            (Some(Mark::Label(text)), _) => {
                if stone.is_none() {
                    let reach = (2.2 * text.width() as f32).max(10.0);
                    draw!(
                        self,
                        r#"<ellipse class="wood" cx="{x}" cy="{y}" rx="{reach:.0}" ry="10" fill="{}"/>"#,
                        self.wood()
                    );
                }
                self.writing((x, y), text, ink);
            }
            _ if figure.last_move == Some(point) => {
                draw!(self, r#"<circle cx="{x}" cy="{y}" r="5" fill="{}"/>"#, self.accent(ink));
            }
            _ => {}
        }
        if figure.highlights.contains(&point) && stone.is_some() && figure.marks[point].is_none() {
            self.shape((x, y), Shape::Circle, ink);
        }
    }

    fn dot(&mut self, (x, y): (f32, f32), owner: Color) {
        draw!(
            self,
            r##"<rect x="{}" y="{}" width="9" height="9" fill="{}" stroke="#000" stroke-width=".7"/>"##,
            x - 4.5,
            y - 4.5,
            paint(owner)
        );
    }

    fn shape(&mut self, (x, y): (f32, f32), shape: Shape, ink: &str) {
        let path = match shape {
            Shape::Triangle => "m0-8.5 7.4 12.8h-14.8z",
            Shape::Square => "m-6-6h12v12h-12z",
            Shape::Circle => "m-6.5 0a6.5 6.5 0 1 0 13 0a6.5 6.5 0 1 0-13 0",
            Shape::Cross => "m-6-6 12 12m0-12-12 12",
            Shape::Selected => "m0-8 8 8-8 8-8-8z",
        };
        draw!(self, r#"<path d="M{x} {y}{path}" stroke="{ink}" stroke-width="1.7" fill="none"/>"#);
    }

    /// Longer texts are set smaller and narrower, to stay on their stone.
    fn writing(&mut self, (x, y): (f32, f32), text: &str, ink: &str) {
        let text = printable(text);
        let size = match text.width() {
            0..=1 => 15.5,
            2 => 14.0,
            3 => 12.5,
            _ => 9.0,
        };
        let squeeze = (21.0 / (text.width() as f32 * size * 0.636)).clamp(0.7, 1.0);
        let place = match y + size * 0.36 {
            y if squeeze < 1.0 => format!(r#"transform="matrix({squeeze:.2} 0 0 1 {x} {y:.1})""#),
            y => format!(r#"x="{x}" y="{y:.1}""#),
        };
        draw!(
            self,
            r#"<text {place} font-size="{size}" text-anchor="middle" fill="{ink}">{}</text>"#,
            markup(&text)
        );
    }

    fn dimming(&mut self) {
        let corner = |&point: &Point| {
            let (x, y) = self.at(point);
            format!("M{} {}h{STEP}v{STEP}h-{STEP}z", x - STEP / 2.0, y - STEP / 2.0)
        };
        let squares: String = self
            .figure
            .dimmed
            .iter()
            .filter(|&&point| self.figure.view.contains(point))
            .map(corner)
            .collect();
        if !squares.is_empty() {
            draw!(
                self,
                r#"<path class="wood" d="{squares}" fill="{}" opacity=".65"/>"#,
                self.wood()
            );
        }
    }

    fn line(&mut self, line: &Line) {
        let ((x0, y0), (x1, y1)) = (self.at(line.from), self.at(line.to));
        let mut path = format!("M{x0} {y0}L{x1} {y1}");
        if line.is_arrow {
            let length = ((x1 - x0).powi(2) + (y1 - y0).powi(2)).sqrt();
            let (dx, dy) = (10.0 * (x1 - x0) / length, 10.0 * (y1 - y0) / length);
            let barb = |side: f32| {
                format!("{:.1} {:.1}", x1 - dx + side * dy / 2.0, y1 - dy - side * dx / 2.0)
            };
            path += &format!("M{}L{x1} {y1}L{}", barb(1.0), barb(-1.0));
        }
        // The pale stroke keeps it visible over black stones.
        for (ink, width) in [("#fff", 3.6), (self.accent("#000"), 2.0)] {
            draw!(
                self,
                r#"<path d="{path}" stroke="{ink}" stroke-width="{width}" stroke-linecap="round" stroke-linejoin="round" fill="none"/>"#
            );
        }
    }
}
