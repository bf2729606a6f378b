//! What the viewer shows.

use unicode_width::UnicodeWidthStr;

use super::Viewer;
use crate::record::moment;
use crate::render::plain::{self, TextStyle};
use crate::render::{Figure, Heading, count_table};
use crate::text::safe::{printable, wrap};

const KEYS: [&str; 10] = [
    "Left, Right    one move back or on",
    "PgUp, PgDn     ten moves; Home, End: all",
    "Up, Down       choose the next variation",
    "A, B, ...      play that variation",
    "127 Enter      go to move 127",
    "i              next illegal move",
    "c              count this position",
    "[ ]            scroll the comment",
    "n, p           next, previous game",
    "q              quit",
];
const PANEL: usize = 28;

impl Viewer<'_> {
    /// The figure, and the lines that go beside it.
    fn content(&self) -> (Figure, Vec<String>) {
        let (record, here, referee) = (self.record, self.here(), &*self.walk.referee);
        let (mut figure, choices) = self.figure();
        let line = match record.tree.line_ends().take_while(|&end| end < here.node).count() {
            0 => String::new(),
            variation => format!("Variation {variation}. "),
        };
        let mut panel = vec![line + &moment::describe(record, referee), moment::captures(referee)];
        panel.extend(here.violation.map(|violation| format!("Illegal: it {violation}.")));
        if let Some(counting) = &self.counting {
            let (count, rules) = (counting.count(self.terms), &self.terms.rules);
            figure.overlay_count(&count);
            (figure.last_move, figure.highlights) = (None, vec![counting.cursor]);
            panel.push(format!(
                "As it stands: {} ({} rules)",
                rules.describe_margin(count.margin),
                rules.name()
            ));
            panel.extend(plain::table(&count_table(&count)));
        } else {
            let chosen = self.chosen[here.node as usize];
            panel.extend(choices.iter().enumerate().skip(chosen / 26 * 26).take(26).map(
                |(index, choice)| {
                    format!(
                        "{} {}: {}",
                        if index == chosen { '>' } else { ' ' },
                        choice.letter.unwrap_or(' '),
                        choice.name
                    )
                },
            ));
        }
        panel.push(String::new());
        match self.shows_keys {
            true => panel.extend(KEYS.map(str::to_owned)),
            false if figure.comments.is_empty() => {
                panel.extend(Heading::of(record).lines().map(str::to_owned))
            }
            false => panel.extend(figure.comment_lines()),
        }
        (figure, panel)
    }

    /// No line is wider, and there are no more lines, than the screen has room for.
    pub fn screen(&self, (width, height): (usize, usize), style: TextStyle) -> Vec<String> {
        let (mut figure, words) = self.content();
        let measure = |figure: &Figure| {
            let board = plain::board(figure, style);
            let widths: Vec<usize> = board
                .lines()
                .map(|line| anstream::adapter::strip_str(line).to_string().width())
                .collect();
            (board, widths)
        };
        let (mut board, mut widths) = measure(&figure);
        // On a small screen the view closes in on the last move.
        let size = self.record.size;
        let centre =
            figure.highlights.first().copied().or(figure.last_move).unwrap_or(figure.view.top_left);
        for reach in (0..size.width().max(size.height()) / 2 + 1).rev() {
            if widths.len() + 2 <= height && widths.iter().all(|&used| used <= width) {
                break;
            }
            figure.crop_around(centre, reach);
            (board, widths) = measure(&figure);
        }
        let board_width = widths.iter().copied().max().unwrap_or(0);
        let beside = width.checked_sub(board_width + 2).filter(|&room| room >= PANEL);
        let wrapped = words.iter().flat_map(|line| {
            wrap(&printable(line), beside.unwrap_or(width))
                .into_iter()
                .map(str::to_owned)
                .collect::<Vec<_>>()
        });
        let mut panel = wrapped.skip(self.scroll);
        let clip = |text: &str| wrap(text, width)[0].to_owned();
        let mut lines = vec![clip(self.name)];
        let mut rows = board.lines().zip(widths).filter(|_| board_width <= width);
        lines.extend((2..height).map(|_| match (rows.next(), beside) {
            (row, Some(_)) => {
                let (row, used) = row.unwrap_or_default();
                format!(
                    "{row}{}{}",
                    " ".repeat(board_width + 2 - used),
                    panel.next().unwrap_or_default()
                )
            }
            (Some((row, _)), None) => row.to_owned(),
            (None, None) => panel.next().unwrap_or_default(),
        }));
        lines.push(clip(&match (self.message, &*self.typed) {
            _ if self.counting.is_some() => {
                "Arrows: point   Space: dead or alive   c: leave the count".to_owned()
            }
            ("", "") => {
                "Arrows: move and choose   c: count   i: illegal   ?: keys   q: quit".to_owned()
            }
            ("", typed) => format!("Go to move {typed}_"),
            (message, _) => message.to_owned(),
        }));
        lines.truncate(height);
        lines
    }
}
