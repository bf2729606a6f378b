//! What the commands share of `--format html`.

use super::html::{Case, Link};
use crate::go::{ANY_RULES, Point, Referee};
use crate::record::{Game, Place, walk};
use crate::render::{Figure, Mark, Shape};
use crate::score::count::{Count, Ending};

fn shortened(text: &str, most: usize) -> String {
    let mut short: String = text.chars().take(most).collect();
    short.extend((short.len() < text.len()).then_some('…'));
    short
}

pub fn unread_case(place: Place<'_>, text: &str) -> Case {
    Case {
        place: place.to_string(),
        heading: String::new(),
        text: shortened(text, 400),
        figure: None,
        link: None,
    }
}

pub fn case(game: &Game<'_>, text: &str, figure: Option<Figure>) -> Case {
    let heading = game.header().ok().map(|header| {
        let players: Vec<_> = [header.black, header.white]
            .into_iter()
            .flatten()
            .map(|name| shortened(&name, 60))
            .collect();
        let parts =
            [players.join(" – "), header.date.map(|date| date.to_string()).unwrap_or_default()];
        parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(", ")
    });
    Case { heading: heading.unwrap_or_default(), figure, ..unread_case(game.place(), text) }
}

/// Its link opens the game at its count.
pub fn counted_case(game: &Game<'_>, text: &str, figure: Option<Figure>) -> Case {
    let count = figure.clone().map(|figure| Figure { caption: text.to_owned(), ..figure });
    let link = Link::to(game, "count".to_owned()).map(|link| Link { count, ..link });
    Case { link, ..case(game, text, figure) }
}

/// A counted board, with a triangle on each point in dispute.
pub fn counted_board(
    ending: &Ending,
    count: &Count,
    disputed: impl IntoIterator<Item = Point>,
) -> Figure {
    let mut figure = Figure { has_coordinates: false, ..Figure::of(ending.position.clone()) };
    figure.overlay_count(count);
    figure.marks = crate::go::Grid::from_fn(figure.stones.size(), |point| {
        figure.marks[point].clone().filter(|mark| *mark != Mark::Seki)
    });
    disputed.into_iter().for_each(|point| figure.marks[point] = Some(Mark::Shape(Shape::Triangle)));
    figure
}

pub const COUNTED_BOARDS: &str = "Squares mark territory and dead stones, and triangles the points in dispute or in doubt. Each game opens at its count.";

/// The surroundings of a move of the main line, which is shown as if nothing were captured.
pub fn illegal_move(game: &Game<'_>, number: u32, point: Point) -> Option<Figure> {
    let record = game.record().ok().filter(|record| record.size.contains(point))?;
    let (color, mut referee) =
        (record.main_line_moves().nth(number as usize - 1)?.0, Referee::default());
    walk::play_until(&record, ANY_RULES, &mut referee, record.tree.main_line(), number - 1);
    Some(Figure::around_move(referee.board().position(), color, point))
}
