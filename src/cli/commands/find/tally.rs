//! What was played next, and who won, as text.

use crate::board::Grid;
use crate::cli::text::{bar, grouped, percent, table};
use crate::diagram::plain::{self, Style};
use crate::diagram::{Figure, Mark};
use crate::ops::tally::{Reply, Tally};
use crate::query::pattern::{Cell, Pattern};
use crate::query::search::Spot;
use crate::sgf::value::Rectangle;
use crate::table::{self as rows, Format};

const LINES_SHOWN: usize = 26;

pub fn report(tally: &Tally, pattern: &Pattern, format: Format) -> String {
    let replies = tally.replies();
    if format != Format::Text {
        let mut out = rows::bare_header(format, &Reply::default());
        replies.iter().for_each(|(_, reply)| rows::write_bare(format, reply, &mut out));
        return out;
    }
    let (mut figure, mut letters) = (figure(pattern), 'a'..='z');
    let mut lines = vec![["", "next", "matches", "", "Black wins"].map(str::to_owned).to_vec()];
    for &(next, reply) in replies.iter().take(LINES_SHOWN) {
        let Reply { matches, black_wins: black, white_wins: white, .. } = *reply;
        let mut letter = String::new();
        if let Some((_, Spot::At(point))) = next {
            let mark = &mut figure.marks[pattern.framed(point)];
            if !matches!(mark, Some(Mark::Label(text)) if text != "?") {
                *mark = letters.next().map(|letter| Mark::Label(letter.into()));
            }
            letter = if let Some(Mark::Label(text)) = mark { text.clone() } else { letter };
        }
        let rate = if black + white == 0 { "-".to_owned() } else { percent(black, black + white) };
        lines.push(vec![
            letter,
            reply.next.clone().unwrap_or("the end".to_owned()),
            grouped(matches),
            bar(matches, replies[0].1.matches),
            rate,
        ]);
    }
    let rest: u64 = replies.iter().skip(LINES_SHOWN).map(|(_, reply)| reply.matches).sum();
    lines.extend((rest > 0).then(|| vec![String::new(), "others".to_owned(), grouped(rest)]));
    plain::board(&figure, Style::Ascii) + &table(&lines, "llrlr")
}

fn figure(pattern: &Pattern) -> Figure {
    let mut figure = Figure::of(Grid::filled(pattern.frame.0, None));
    for at in pattern.cells.size().points() {
        match pattern.cells[at] {
            Cell::Is(stone) => figure.stones[pattern.framed(at)] = stone,
            Cell::AtMost(_) | Cell::Anything => {
                figure.marks[pattern.framed(at)] = Some(Mark::Label("?".to_owned()))
            }
        }
    }
    figure.view = Rectangle::around(pattern.cells.size().points().map(|at| pattern.framed(at)))
        .unwrap_or(figure.view);
    figure.has_star_points = pattern.is_whole_board();
    figure
}
