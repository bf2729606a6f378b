//! What was played next, and who won, as text.

use super::text::printable;
use super::text::{bar, grouped, percent, say, table, win_rate};
use crate::collection::search::Spot;
use crate::collection::search::matches::Next;
use crate::collection::search::matches::Occurrences;
use crate::collection::search::pattern::{Cell, Pattern};
use crate::collection::search::tally::{Replies, Reply};
use crate::formats::rows::{self, Format};
use crate::go::{Color, Grid};
use crate::render::plain::{self, TextStyle};
use crate::render::{Figure, Mark};
use crate::sgf::value::Rectangle;
use crate::{Place, Search};

const LETTERS: usize = 26;

/// A row for each move that was played next.
pub fn reply_rows(tally: &Replies, format: Format) -> String {
    let mut out = rows::bare_header(format, &Reply::default());
    tally.replies().iter().for_each(|(_, reply)| rows::write_bare(format, reply, &mut out));
    out
}

/// The board with the replies lettered, and a table for each player's.
pub fn reply_text(tally: &Replies, Search { pattern, .. }: &Search, is_local: bool) -> String {
    let (replies, total) = (tally.replies(), tally.total());
    let player = |next: &Next| next.map(|next| next.0);
    let mut players: Vec<Option<Color>> = Vec::new();
    for (next, _) in replies.iter().filter(|(next, _)| next.is_some()) {
        players.extend(Some(player(next)).filter(|player| !players.contains(player)));
    }
    let most = LETTERS / players.len().max(1);
    let (mut figure, mut letters) = (figure(pattern), 'a'..='z');
    let line = |letter: String, name: &str, reply: &Reply| {
        let years = match reply.first_year.zip(reply.last_year) {
            Some((first, last)) if first < last => format!("{first}-{last}"),
            years => years.map_or("-".to_owned(), |years| years.0.to_string()),
        };
        let (count, wins) = (reply.matches, win_rate([reply.black_wins, reply.white_wins]));
        let mut cells = vec![
            letter,
            name.to_owned(),
            grouped(count),
            bar(count, replies[0].1.matches),
            wins,
            years,
        ];
        cells.extend(is_local.then(|| percent(reply.elsewhere_first, count)));
        cells
    };
    let heads = ["", "next", "matches", "", "Black wins", "years", "elsewhere first"];
    let mut lines = vec![heads.map(str::to_owned)[..6 + usize::from(is_local)].to_vec()];
    for wanted in players.into_iter().chain([None]) {
        let mut own = replies.iter().filter(|(next, _)| player(next) == wanted).peekable();
        lines.extend((lines.len() > 1 && own.peek().is_some()).then(Vec::new));
        for (next, reply) in own.by_ref().take(most) {
            let mut letter = String::new();
            if let Some((_, Spot::At(point))) = next {
                let mark = &mut figure.marks[pattern.framed(*point)];
                if !matches!(mark, Some(Mark::Label(text)) if text != "?") {
                    *mark = letters.next().map(|letter| Mark::Label(letter.into()));
                }
                letter = if let Some(Mark::Label(text)) = mark { text.clone() } else { letter };
            }
            let none = if is_local { "never" } else { "the end" };
            lines.push(line(letter, reply.next.as_deref().unwrap_or(none), reply));
        }
        let mut rest = Reply::default();
        own.for_each(|(_, reply)| rest.absorb(reply));
        let name = format!("{} others", wanted.map_or("", Color::letter));
        lines.extend((rest.matches > 0).then(|| line(String::new(), &name, &rest)));
    }
    let mut text = plain::board(&figure, TextStyle::Ascii) + &table(&lines, "llrlrlr");
    if is_local {
        let share = percent(total.elsewhere_first, total.matches);
        say!(text, "\nIn {share} of the matches, a move was played elsewhere first.");
    }
    text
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

/// `a.sgf: move 12, 40  (Ann - Cy, 1846-09-11, B+2)`.
pub fn write_matches(place: Place<'_>, found: &Occurrences, out: &mut String) {
    let mut moves: Vec<_> =
        found.matches.iter().map(|hit| (hit.move_number, hit.variation)).collect();
    moves.dedup();
    let lines = moves.chunk_by(|one, other| one.1 == other.1).map(|line| {
        let numbers = Vec::from_iter(line.iter().map(|hit| hit.0.to_string())).join(", ");
        match line[0].1 {
            0 => format!("move {numbers}"),
            variation => format!("move {numbers} of variation {variation}"),
        }
    });
    let players = [&found.black, &found.white].map(|name| name.as_deref().unwrap_or("?"));
    let players = (players != ["?"; 2]).then(|| players.join(" - "));
    let facts = [players, found.date.clone(), found.result.map(|result| result.to_string())];
    let facts = Vec::from_iter(facts.into_iter().flatten()).join(", ");
    let facts = if facts.is_empty() { facts } else { format!("  ({})", printable(&facts)) };
    say!(out, "{}: {}{facts}", place, Vec::from_iter(lines).join("; "));
}
