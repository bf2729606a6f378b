//! What was played next, and who won.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::board::{Color, Grid};
use crate::cli::options::Format;
use crate::cli::rows;
use crate::cli::text::{bar, grouped, percent, table};
use crate::diagram::plain::{self, Style};
use crate::diagram::{Figure, Mark};
use crate::query::pattern::{Cell, Pattern};
use crate::query::search::Spot;
use crate::sgf::value::Rectangle;

type Next = Option<(Color, Spot)>;

const LINES_SHOWN: usize = 26;

#[derive(Default)]
pub struct Tally {
    pub games: u64,
    /// Matches, Black's wins and White's.
    counts: BTreeMap<Next, [u64; 3]>,
}

#[derive(Default, Serialize)]
struct Row {
    next: Option<String>,
    matches: u64,
    black_wins: u64,
    white_wins: u64,
}

pub fn name(next: Next, pattern: &Pattern) -> Option<String> {
    let (color, spot) = next?;
    let place = match spot {
        Spot::At(point) => pattern.frame.0.vertex_name(pattern.framed(point)),
        Spot::Elsewhere => "elsewhere",
        Spot::Pass => "pass",
    };
    Some(format!("{} {place}", color.letter()))
}

impl Tally {
    /// Colours are the pattern's.
    pub fn add(&mut self, next: Next, winner: Option<Color>) {
        let wins = Color::BOTH.map(|color| u64::from(winner == Some(color)));
        self.merge(next, [1, wins[0], wins[1]]);
    }

    fn merge(&mut self, next: Next, more: [u64; 3]) {
        self.counts
            .entry(next)
            .or_default()
            .iter_mut()
            .zip(more)
            .for_each(|(count, more)| *count += more);
    }

    pub fn absorb(&mut self, page: Tally) {
        self.games += page.games;
        page.counts.into_iter().for_each(|(next, counts)| self.merge(next, counts));
    }

    pub fn matches(&self) -> u64 {
        self.counts.values().map(|counts| counts[0]).sum()
    }

    pub fn report(&self, pattern: &Pattern, format: Format) -> String {
        let mut counts: Vec<(Next, [u64; 3])> =
            self.counts.iter().map(|(&next, &counts)| (next, counts)).collect();
        counts.sort_by_key(|(_, counts)| std::cmp::Reverse(counts[0]));
        if format != Format::Text {
            let mut out = rows::bare_header(format, &Row::default());
            for (next, [matches, black_wins, white_wins]) in counts {
                rows::write_bare(
                    format,
                    &Row { next: name(next, pattern), matches, black_wins, white_wins },
                    &mut out,
                );
            }
            return out;
        }
        let (mut figure, mut letters) = (figure(pattern), 'a'..='z');
        let mut lines = vec![["", "next", "matches", "", "Black wins"].map(str::to_owned).to_vec()];
        for &(next, [matches, black, white]) in counts.iter().take(LINES_SHOWN) {
            let mut letter = String::new();
            if let Some((_, Spot::At(point))) = next {
                let mark = &mut figure.marks[pattern.framed(point)];
                if !matches!(mark, Some(Mark::Label(text)) if text != "?") {
                    *mark = letters.next().map(|letter| Mark::Label(letter.into()));
                }
                letter = if let Some(Mark::Label(text)) = mark { text.clone() } else { letter };
            }
            let rate =
                if black + white == 0 { "-".to_owned() } else { percent(black, black + white) };
            lines.push(vec![
                letter,
                name(next, pattern).unwrap_or("the end".to_owned()),
                grouped(matches),
                bar(matches, counts[0].1[0]),
                rate,
            ]);
        }
        let rest: u64 = counts.iter().skip(LINES_SHOWN).map(|(_, counts)| counts[0]).sum();
        lines.extend((rest > 0).then(|| vec![String::new(), "others".to_owned(), grouped(rest)]));
        plain::board(&figure, Style::Ascii) + &table(&lines, "llrlr")
    }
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
