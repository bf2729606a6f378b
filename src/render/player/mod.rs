//! The pages with a script: one steps through games, and one lets a student try problems. Every
//! position, mark and verdict is worked out when the page is made.

mod review;
mod steps;

use serde::Serialize;
use serde_json::value::RawValue;

use super::svg::{BoardSvg, FONT_FAMILY, Theme};
use super::{Figure, Heading, html};
use crate::go::{Color, Move, Point, Position, column_name};

pub(crate) const STYLE: &str = include_str!("player.css");
const BOARD_SCRIPT: &str = include_str!("board.js");

/// An empty board, as `board.js` reads it.
#[derive(Clone, PartialEq, Serialize)]
struct Backdrop {
    svg: String,
    extent: [f32; 2],
    measures: [f32; 3],
    view: [u8; 4],
    columns: Vec<String>,
    rows: u8,
    is_wood: bool,
}

/// Draws on the one board of a game or a problem.
pub(crate) struct Canvas {
    empty: Figure,
    theme: Theme,
}

/// A game or a problem, ready for a page.
pub(crate) struct Item(Backdrop, Box<RawValue>);

/// The games or the problems of a page. Most of them share a board.
#[derive(Default, Serialize)]
pub(crate) struct Items {
    boards: Vec<Backdrop>,
    items: Vec<(usize, Box<RawValue>)>,
}

/// As the scripts have a player.
pub(crate) fn code(color: Color) -> u8 {
    color as u8 + 1
}

pub(crate) fn stone((point, color): (Point, Option<Color>)) -> [u8; 3] {
    [point.x(), point.y(), color.map_or(0, code)]
}

pub(crate) fn stones(position: &Position) -> Vec<[u8; 3]> {
    let points = position.size().points().filter(|&point| position[point].is_some());
    points.map(|point| stone((point, position[point]))).collect()
}

pub(crate) fn played((color, point): Move) -> Vec<u8> {
    [code(color)].into_iter().chain(point.into_iter().flat_map(|at| [at.x(), at.y()])).collect()
}

impl Canvas {
    /// With the size, the view and the coordinates of this figure.
    pub fn like(figure: &Figure, theme: Theme) -> Canvas {
        let (&Figure { view, has_coordinates, .. }, size) = (figure, figure.stones.size());
        let empty = Figure { view, has_coordinates, ..Figure::of(Position::filled(size, None)) };
        Canvas { empty, theme }
    }

    /// What lies over the stones of a figure.
    pub fn marks(&self, figure: Figure) -> String {
        let Figure { view, has_coordinates, .. } = self.empty;
        BoardSvg::marks(&Figure { view, has_coordinates, ..figure }, self.theme)
    }

    pub fn item(&self, content: &impl Serialize) -> Item {
        let BoardSvg { width, height, body } = BoardSvg::of(&self.empty, self.theme);
        let (view, size) = (self.empty.view, self.empty.stones.size());
        let backdrop = Backdrop {
            svg: body,
            extent: [width, height],
            measures: BoardSvg::measures(&self.empty),
            view: [
                view.top_left.x(),
                view.top_left.y(),
                view.bottom_right.x(),
                view.bottom_right.y(),
            ],
            columns: (0..size.width()).map(column_name).collect(),
            rows: size.height(),
            is_wood: self.theme == Theme::Wood,
        };
        Item(backdrop, serde_json::value::to_raw_value(content).expect("it is plain data"))
    }
}

impl Item {
    pub fn bytes(&self) -> usize {
        self.1.get().len()
    }
}

impl Items {
    /// Returns its number on the page.
    pub fn add(&mut self, Item(board, content): Item) -> usize {
        let known = self.boards.iter().position(|known| *known == board);
        self.items.push((known.unwrap_or(self.boards.len()), content));
        self.boards.extend(known.is_none().then_some(board));
        self.items.len() - 1
    }

    fn scripts(&self, own: &[&str]) -> String {
        // Nothing in a record can then end the element.
        let data = serde_json::to_string(self).unwrap_or_default().replace('<', "\\u003c");
        let own = own.concat();
        format!(
            "<script id=\"data\" type=\"application/json\">{data}</script>\n<script>{BOARD_SCRIPT}{own}</script>\n"
        )
    }

    /// The games, in an element that starts and ends so.
    fn player(&self, (start, end): (&str, &str)) -> String {
        let body = format!(include_str!("player.html"), board = board());
        let scripts = self.scripts(&[include_str!("review.js"), include_str!("player.js")]);
        format!("{start}\n{body}{end}\n{scripts}")
    }

    /// A page for its one game.
    pub fn into_game_page(self, heading: &Heading) -> String {
        let start =
            format!("<main id=\"player\"><div id=\"heading\">{}</div>", html::header(heading));
        head(heading) + &self.player((&start, "</main>"))
    }

    /// What follows a report, whose links open these games.
    pub fn into_dialog(self) -> String {
        let start = "<dialog id=\"player\" aria-label=\"A game\"><button id=\"close\">Back to the report</button><div id=\"heading\"></div>";
        if self.items.is_empty() { String::new() } else { self.player((start, "</dialog>")) }
    }

    pub fn into_problem_page(self, heading: &Heading) -> String {
        let (header, body) =
            (html::header(heading), format!(include_str!("problems.html"), board = board()));
        let scripts = self.scripts(&[include_str!("problems.js")]);
        format!(
            "{}<main id=\"player\"><div id=\"heading\">{header}</div>\n{body}</main>\n{scripts}",
            head(heading)
        )
    }
}

fn head(heading: &Heading) -> String {
    html::head_with(
        heading.title.as_deref().unwrap_or_default(),
        &["body{margin:0}\n", STYLE].concat(),
    )
}

fn board() -> String {
    format!(
        "<svg id=\"board\" role=\"img\" aria-label=\"The board\" font-family=\"{FONT_FAMILY}\"><g id=\"lines\"></g>\
         <g id=\"stones\" stroke=\"#000\" stroke-width=\".9\"></g><g id=\"marks\"></g></svg>"
    )
}
