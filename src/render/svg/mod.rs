//! Figures as SVG. This file lays out a sheet, and `board` draws one figure.

mod board;

use std::fmt::Write;
use std::sync::LazyLock;

use base64::Engine;
pub(super) use board::BoardSvg;

use super::Sheet;
use super::sheet::unbreakable;
use crate::go::Point;
use crate::text::safe::{markup, printable, wrap};

/// The colours of a picture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Theme {
    /// A wooden board and shaded stones.
    #[default]
    Wood,
    /// Black on white.
    Print,
}

pub(super) const FONT_FAMILY: &str = "sgfkit, 'DejaVu Sans', Verdana, sans-serif";

/// Embeds the letters of ASCII, so that numbers fit their stones on any system.
pub(super) static FONT_FACE: LazyLock<String> = LazyLock::new(|| {
    let font =
        base64::engine::general_purpose::STANDARD.encode(include_bytes!("../fonts/ascii.ttf"));
    format!("@font-face{{font-family:sgfkit;src:url(data:font/ttf;base64,{font})}}")
});

const MARGIN: f32 = 12.0;
const TEXT_SIZE: f32 = 14.0;
/// The average width of a terminal column of text, in ems, with room to spare.
const COLUMN: f32 = 0.58;
const NARROWEST: f32 = 300.0;

struct Page {
    body: String,
    height: f32,
}

impl Page {
    fn text(&mut self, text: &str, (left, width): (f32, f32), size: f32) {
        for line in wrap(&printable(text), (width / (size * COLUMN)) as usize) {
            self.height += size * 1.4;
            let _ = writeln!(
                self.body,
                r#"<text x="{left}" y="{:.1}" font-size="{size}">{}</text>"#,
                self.height - size * 0.35,
                markup(&line.replace('\u{A0}', " "))
            );
        }
    }

    fn legend(&mut self, signs: Vec<(BoardSvg, &str)>, (left, width): (f32, f32)) {
        const SCALE: f32 = 0.66;
        let (size, mut x) = (TEXT_SIZE * 0.85, f32::INFINITY);
        for (sign, meaning) in signs {
            let (side, words) = (sign.width * SCALE, meaning.len() as f32 * size * COLUMN);
            if x + side + words > left + width {
                (x, self.height) = (left, self.height + side + 5.0);
            }
            let (top, start, base) = (self.height - side, x + side + 4.0, self.height - 0.3 * side);
            let _ = writeln!(
                self.body,
                "<g transform=\"translate({x:.1} {top:.1}) scale({SCALE})\">{}</g><text x=\"{start:.1}\" y=\"{base:.1}\" font-size=\"{size}\">{meaning}</text>",
                sign.body
            );
            x = start + words + 12.0;
        }
        self.height += if x.is_finite() { 5.0 } else { 0.0 };
    }

    fn table(&mut self, rows: &[[String; 3]], left: f32) {
        let size = TEXT_SIZE * 0.9;
        for (index, [name, black, white]) in rows.iter().enumerate() {
            if index == 1 || index + 1 == rows.len() {
                self.height += 3.0;
                let _ = writeln!(
                    self.body,
                    r##"<path d="M{left} {:.1}h280" stroke="#000" stroke-width=".6"/>"##,
                    self.height - 1.0
                );
            }
            self.height += size * 1.4;
            let y = self.height - size * 0.35;
            for (text, x, anchor) in
                [(name, left, "start"), (black, left + 220.0, "end"), (white, left + 280.0, "end")]
            {
                let _ = writeln!(
                    self.body,
                    r#"<text x="{x}" y="{y:.1}" font-size="{size}" text-anchor="{anchor}">{text}</text>"#
                );
            }
        }
        self.height += if rows.is_empty() { 0.0 } else { 6.0 };
    }

    /// Short notes share a line.
    fn notes(&mut self, notes: Vec<String>, place: (f32, f32)) {
        let (size, mut lines) = (TEXT_SIZE * 0.85, Vec::<String>::new());
        for note in notes {
            match lines
                .last_mut()
                .filter(|line| (line.len() + note.len() + 2) as f32 * size * COLUMN <= place.1)
            {
                Some(line) => line.extend(["; ", &note]),
                None => lines.push(note),
            }
        }
        lines.iter().for_each(|line| self.text(&unbreakable(line), place, size));
    }
}

pub(crate) fn sheet(sheet: &Sheet<'_>, theme: Theme) -> String {
    layer(sheet, theme, Layer::All).text
}

/// What is drawn of a sheet. Every layer has the same layout.
#[derive(Clone, Copy)]
pub(super) enum Layer<'l> {
    All,
    /// The heading and the empty boards.
    Board,
    /// The stones on these points, the marks, and the words below.
    Play(&'l dyn Fn(Point) -> bool),
}

pub(super) struct Drawn {
    pub text: String,
    pub sides: [f32; 2],
    /// The left, top, right and bottom of the last board.
    pub board: [f32; 4],
}

pub(super) fn layer(sheet: &Sheet<'_>, theme: Theme, layer: Layer<'_>) -> Drawn {
    let drawings: Vec<BoardSvg> =
        sheet.figures.iter().map(|figure| BoardSvg::layer(figure, theme, layer)).collect();
    let has_words = |figure: &super::Figure| !figure.caption.is_empty();
    let least = if sheet.header.title.is_some() || sheet.figures.iter().any(has_words) {
        NARROWEST
    } else {
        0.0
    };
    let column = drawings.iter().map(|drawing| drawing.width).fold(least, f32::max);
    let across = match drawings.len() {
        0..=1 => 1,
        2..=4 => 2,
        _ => 3,
    };
    let width = across as f32 * (column + MARGIN) + MARGIN;
    let mut page = Page { body: String::new(), height: MARGIN / 2.0 };
    let whole = (MARGIN, width - 2.0 * MARGIN);
    sheet.header.title.iter().for_each(|title| page.text(title, whole, TEXT_SIZE * 1.05));
    sheet.header.details.iter().for_each(|line| page.text(line, whole, TEXT_SIZE * 0.9));
    let mut board = [0.0; 4];
    if let Layer::Play(_) = layer {
        page.body.clear();
    }
    for (figures, drawings) in sheet.figures.chunks(across).zip(drawings.chunks(across)) {
        let (top, mut bottom) = (page.height.round() + MARGIN / 2.0, 0.0_f32);
        for (index, (figure, drawing)) in figures.iter().zip(drawings).enumerate() {
            let place = (MARGIN + index as f32 * (column + MARGIN), column);
            let _ = writeln!(
                page.body,
                "<g transform=\"translate({} {top})\">\n{}</g>",
                place.0, drawing.body
            );
            board = [place.0, top, place.0 + drawing.width, top + drawing.height];
            if let Layer::Board = layer {
                bottom = bottom.max(board[3]);
                continue;
            }
            page.height = top + drawing.height + 4.0;
            page.legend(BoardSvg::legend(figure, theme), place);
            page.text(&figure.caption, place, TEXT_SIZE);
            page.table(&figure.table, place.0);
            page.notes(figure.notes(), place);
            figure.comment_lines().for_each(|line| page.text(&line, place, TEXT_SIZE * 0.85));
            bottom = bottom.max(page.height);
        }
        page.height = bottom + MARGIN / 2.0;
    }
    let (height, body, font) = ((page.height + MARGIN / 2.0).ceil(), page.body, &*FONT_FACE);
    let paper = match layer {
        Layer::All => format!(
            "<style>{font}</style>\n<rect width=\"{width}\" height=\"{height}\" fill=\"#fff\"/>\n"
        ),
        _ => String::new(),
    };
    let text = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} {height}\" font-family=\"{FONT_FAMILY}\">\n\
         {paper}{body}</svg>\n"
    );
    Drawn { text, sides: [width, height], board }
}
