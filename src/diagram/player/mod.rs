//! A page that steps through a game. Every position and mark is worked out here, and the script
//! only shows them.

use serde::Serialize;

use super::svg::{BoardSvg, FONT_FAMILY, Theme};
use super::{Figure, Heading, html};
use crate::board::{Color, Point};

/// One node of the record, as `player.js` reads it.
#[derive(Serialize)]
pub(crate) struct Step {
    pub parent: Option<u32>,
    /// The moves so far.
    pub number: u32,
    /// The first line that passes through it.
    pub variation: u32,
    pub title: String,
    /// By Black and by White.
    pub captures: [u32; 2],
    /// The column and row within the view, and what the point now holds: nothing, Black or White.
    pub changes: Vec<[u8; 3]>,
    /// The column and row of its move.
    pub point: Option<[u8; 2]>,
    /// As SVG.
    pub marks: String,
    pub comment: Option<String>,
    /// The letter and name of each child, if it has several.
    pub choices: Vec<(Option<char>, String)>,
    /// Whether the choices would give a problem away.
    pub is_question: bool,
}

#[derive(Serialize)]
struct Data<'d> {
    measures: [f32; 3],
    start: u32,
    steps: &'d [Step],
}

pub(crate) struct Player {
    /// The empty board.
    pub board: Figure,
    pub theme: Theme,
    pub steps: Vec<Step>,
    /// The step that is shown first.
    pub start: u32,
    pub count: Option<Figure>,
}

impl Player {
    pub fn place(&self, point: Point) -> Option<[u8; 2]> {
        let view = self.board.view;
        view.contains(point).then(|| [point.x() - view.top_left.x(), point.y() - view.top_left.y()])
    }

    pub fn change(&self, (point, stone): (Point, Option<Color>)) -> Option<[u8; 3]> {
        self.place(point).map(|[x, y]| [x, y, stone.map_or(0, |color| color as u8 + 1)])
    }

    pub fn marks(&self, figure: Figure) -> String {
        let Figure { view, has_coordinates, .. } = self.board;
        BoardSvg::marks(&Figure { view, has_coordinates, ..figure }, self.theme)
    }

    pub fn page(&self, heading: &Heading) -> String {
        let data = Data {
            measures: BoardSvg::measures(&self.board),
            start: self.start,
            steps: &self.steps,
        };
        // Nothing in a record can then end the element.
        let data = serde_json::to_string(&data).unwrap_or_default().replace('<', "\\u003c");
        let BoardSvg { width, height, body } = BoardSvg::of(&self.board, self.theme);
        let board = format!(
            "<svg id=\"board\" role=\"img\" aria-label=\"The board\" viewBox=\"0 0 {width} {height}\" font-family=\"{FONT_FAMILY}\">\n\
             {body}<g id=\"stones\" stroke=\"#000\" stroke-width=\".9\"></g><g id=\"marks\"></g></svg>"
        );
        let counted =
            |count| (html::board(count, self.theme, "The count"), html::words(count, self.theme));
        let (count_board, count_words) = self.count.as_ref().map(counted).unwrap_or_default();
        let title = heading.title.as_deref().unwrap_or("A game of Go");
        let head = html::head_with(title, &[html::STYLE, include_str!("player.css")].concat());
        format!(
            include_str!("player.html"),
            head = head,
            header = html::header(heading),
            board = board,
            count_board = count_board,
            count_words = count_words,
            data = data,
            script = include_str!("player.js")
        )
    }
}
