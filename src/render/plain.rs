//! A figure in ASCII or in Unicode, for terminals.

use std::borrow::Cow;

use unicode_width::UnicodeWidthStr;

use super::{Figure, Mark, Shape, Sheet};
use crate::go::{Color, Point, column_name};
use crate::text::safe::{ascii_only, printable};

pub(crate) const COUNT_LEGEND: &str =
    "b w points of Black and White, x o dead stones, # @ s stones and eyes in seki";
const LONGEST_LABEL: usize = 3;

/// The characters that a board is drawn with.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TextStyle {
    /// Nothing but ASCII, in names and comments too.
    Ascii,
    /// Box drawing.
    Unicode,
    /// Unicode on a wooden background.
    Colored,
}

/// Foreground and background among the 256 colours.
type Ink = (u8, u8);
const WOOD: u8 = 179;
const GRID: Ink = (94, WOOD);
const DIMMED: Ink = (137, WOOD);
const MARKED: Ink = (124, WOOD);

impl TextStyle {
    pub(crate) fn safe(self, text: &str) -> Cow<'_, str> {
        if self == TextStyle::Ascii { ascii_only(text) } else { printable(text) }
    }

    fn pick(self, ascii: &'static str, unicode: &'static str) -> &'static str {
        if self == TextStyle::Ascii { ascii } else { unicode }
    }

    fn shape(self, shape: Shape) -> &'static str {
        match shape {
            Shape::Triangle => self.pick("^", "△"),
            Shape::Square => self.pick("=", "□"),
            Shape::Circle => self.pick("*", "◎"),
            Shape::Cross => self.pick("%", "×"),
            Shape::Selected => self.pick("$", "◇"),
        }
    }

    fn stone(self, color: Color) -> &'static str {
        match (self, color) {
            (TextStyle::Colored, _) | (TextStyle::Unicode, Color::Black) => "●",
            (TextStyle::Unicode, Color::White) => "○",
            (TextStyle::Ascii, Color::Black) => "X",
            (TextStyle::Ascii, Color::White) => "O",
        }
    }

    fn crossing(self, figure: &Figure, point: Point) -> &'static str {
        const BOXES: [[&str; 3]; 3] = [["┌", "┬", "┐"], ["├", "┼", "┤"], ["└", "┴", "┘"]];
        let side = |at: u8, lines: u8| usize::from(at > 0) + usize::from(at > 0 && at + 1 == lines);
        let size = figure.stones.size();
        match figure.is_star_point(point) {
            true => self.pick("+", "╋"),
            false => {
                self.pick(".", BOXES[side(point.y(), size.height())][side(point.x(), size.width())])
            }
        }
    }

    fn cell(self, figure: &Figure, point: Point) -> (String, Ink) {
        let stone = figure.stones[point];
        let by_color = |color, black: &str, white: &str| {
            if color == Color::Black { black } else { white }.to_owned()
        };
        let ink = |color| (if color == Color::Black { 16 } else { 231 }, WOOD);
        let writing = match (stone, &figure.marks[point]) {
            (Some(color), Some(Mark::Territory(owner))) if color != *owner => {
                return (by_color(color, "x", "o"), ink(color));
            }
            (_, Some(Mark::Territory(owner))) if self == TextStyle::Colored => {
                return ("▪".to_owned(), ink(*owner));
            }
            (_, Some(Mark::Territory(owner))) => return (by_color(*owner, "b", "w"), MARKED),
            (Some(color), Some(Mark::Dead)) => return (by_color(color, "x", "o"), ink(color)),
            (Some(color), Some(Mark::Seki)) => return (by_color(color, "#", "@"), ink(color)),
            (None, Some(Mark::Seki)) => "s".to_owned(),
            (_, Some(Mark::Number(number))) => number.to_string(),
            (_, Some(Mark::Shape(shape))) => self.shape(*shape).to_owned(),
            (_, Some(Mark::Label(text))) if self.fits(text) => text.clone(),
            (_, Some(Mark::Label(_))) => "\"".to_owned(),
            (Some(color), _) => return (self.stone(color).to_owned(), ink(color)),
            (None, _) => return (self.crossing(figure, point).to_owned(), GRID),
        };
        match (stone, self) {
            (None, _) => (writing, MARKED),
            (Some(Color::Black), TextStyle::Colored) => (writing, (231, 16)),
            (Some(Color::White), TextStyle::Colored) => (writing, (16, 231)),
            (Some(color), _) => (format!("{}{writing}", self.stone(color)), MARKED),
        }
    }

    /// Whether a label can stand on the board, rather than under it.
    fn fits(self, label: &str) -> bool {
        (1..=LONGEST_LABEL).contains(&label.width())
            && self.safe(label) == label
            && !(self == TextStyle::Ascii && matches!(label, "X" | "O"))
    }

    fn paint(self, text: &str, (front, back): Ink, out: &mut String) {
        if self == TextStyle::Colored {
            *out += &format!("\x1b[38;5;{front};48;5;{back}m{text}")
        } else {
            *out += text
        }
    }
}

/// The board with coordinates. The last move is in `( )` and highlights are in `[ ]`.
pub(crate) fn board(figure: &Figure, style: TextStyle) -> String {
    let (first, last) = (figure.view.top_left, figure.view.bottom_right);
    let columns = first.x()..=last.x();
    let cells: Vec<_> =
        figure.view.points().map(|point| (point, style.cell(figure, point))).collect();
    let width =
        cells.iter().map(|(_, cell)| cell.0.width()).fold(column_name(last.x()).len(), usize::max);
    let sides = figure.closed_sides();
    // ASCII has no crossings to show the edges with, so a part of a board gets a frame on them.
    let [left, top, right, bottom] =
        sides.map(|is_closed| is_closed && style == TextStyle::Ascii && sides.contains(&false));
    let indent = if figure.has_coordinates { "  " } else { "" };
    let names: String = columns.clone().map(|x| format!(" {:>width$}", column_name(x))).collect();
    let names =
        figure.has_coordinates.then(|| format!("{indent}{}{names}\n", if left { " " } else { "" }));
    let bar = |is_drawn: bool, corner: &'static str| if is_drawn { corner } else { "" };
    let edge = format!(
        "{indent}{}{}{}\n",
        bar(left, "+"),
        "-".repeat(columns.len() * (width + 1) + 1),
        bar(right, "+")
    );
    let mut text = names.clone().unwrap_or_default();
    text.extend(top.then_some(&*edge));
    for row in cells.chunks(columns.len()) {
        let number = figure.has_coordinates.then(|| figure.stones.size().height() - row[0].0.y());
        text.extend(number.map(|number| format!("{number:>2}")));
        text += bar(left, "|");
        write_row(figure, row, width, style, &mut text);
        text += bar(right, "|");
        text.extend(number.map(|number| number.to_string()));
        text.truncate(text.trim_end_matches(' ').len());
        text.push('\n');
    }
    text.extend(bottom.then_some(&*edge));
    text + &names.unwrap_or_default()
}

fn write_row(
    figure: &Figure,
    row: &[(Point, (String, Ink))],
    width: usize,
    style: TextStyle,
    out: &mut String,
) {
    let line = style.pick(" ", "─");
    let mut closing = None;
    for (point, (cell, ink)) in row {
        let brackets = match figure.last_move == Some(*point) {
            true => Some(("(", ")")),
            false => figure.highlights.contains(point).then_some(("[", "]")),
        };
        let is_dimmed = figure.dimmed.binary_search(point).is_ok();
        let mut gap = vec![if point.x() == 0 { " " } else { line }; width + 1 - cell.width()];
        let end = gap.len() - 1;
        gap[0] = closing.unwrap_or(gap[0]);
        if let Some((opening, _)) = brackets {
            // Neighbours share the space between them.
            gap[end] = match (gap[end], opening) {
                ("]", "[") => "|",
                (")", _) => ")",
                _ => opening,
            };
        }
        for part in gap {
            style.paint(part, if part == line { GRID } else { MARKED }, out);
        }
        style.paint(cell, if is_dimmed { DIMMED } else { *ink }, out);
        closing = brackets.map(|brackets| brackets.1);
    }
    let open_end = if figure.closed_sides()[2] { " " } else { line };
    style.paint(closing.unwrap_or(open_end), if closing.is_some() { MARKED } else { GRID }, out);
    *out += if style == TextStyle::Colored { "\x1b[0m" } else { "" };
}

/// The figures of a count, lined up.
pub(crate) fn table(rows: &[[String; 3]]) -> impl Iterator<Item = String> {
    let width = |column: usize| rows.iter().map(|row| row[column].len()).max().unwrap_or(0);
    let [names, black, white] = [0, 1, 2].map(width);
    rows.iter().map(move |[name, b, w]| format!("  {name:names$}  {b:>black$}  {w:>white$}"))
}

/// What a grid of characters cannot show, or shows by a sign that needs a key.
pub(crate) fn remarks(figure: &Figure, style: TextStyle) -> Vec<String> {
    let size = figure.stones.size();
    let marks =
        || figure.view.points().filter_map(|point| Some((point, figure.marks[point].as_ref()?)));
    let shapes = [Shape::Triangle, Shape::Square, Shape::Circle, Shape::Cross, Shape::Selected];
    let used = shapes.into_iter().filter(|&shape| {
        style == TextStyle::Ascii && marks().any(|mark| *mark.1 == Mark::Shape(shape))
    });
    let key: Vec<_> =
        used.map(|shape| format!("{} {}", style.shape(shape), shape.name())).collect();
    let mut remarks = Vec::from_iter((!key.is_empty()).then(|| key.join(", ")));
    if marks().any(|mark| matches!(mark.1, Mark::Territory(_) | Mark::Dead | Mark::Seki)) {
        remarks.push(if style == TextStyle::Colored {
            COUNT_LEGEND.replacen("b w", "▪", 1)
        } else {
            COUNT_LEGEND.to_owned()
        });
    }
    remarks.extend(marks().filter_map(|(point, mark)| match mark {
        Mark::Label(text) if !style.fits(text) => {
            Some(format!("\" at {}: {text}", size.vertex(point)))
        }
        _ => None,
    }));
    let lines = figure.lines.iter().map(|line| {
        format!(
            "{} {} {}",
            size.vertex(line.from),
            if line.is_arrow { "->" } else { "--" },
            size.vertex(line.to)
        )
    });
    remarks.extend(
        (!figure.lines.is_empty())
            .then(|| format!("Lines: {}", lines.collect::<Vec<_>>().join(", "))),
    );
    remarks.extend(table(&figure.table));
    if !figure.dimmed.is_empty() && style != TextStyle::Colored {
        remarks.push(format!("Dimmed: {}", size.vertices(&figure.dimmed).join(" ")));
    }
    remarks
}

pub(crate) fn sheet(sheet: &Sheet<'_>, style: TextStyle) -> String {
    let line = |line: &str| format!("{}\n", style.safe(line));
    let mut text: String = sheet.header.lines().map(line).collect();
    for figure in sheet.figures {
        text += if text.is_empty() { "" } else { "\n" };
        text += &board(figure, style);
        let under = [figure.caption.clone()]
            .into_iter()
            .chain(figure.notes())
            .chain(remarks(figure, style))
            .chain(figure.comment_lines());
        text.extend(under.map(|words| line(&words)));
    }
    text
}
