//! NGF, of WBaduk and Cyberoro.

use super::{
    Flaws, PLAYERS, Read, add_handicap, add_player, new_game, numbered_lines, point_at, square,
};
use crate::go::{Color, Points};
use crate::record::{DateReading, Outcome, Rank};
use crate::sgf::{GameTree, Tree};

const HEADER_LINES: usize = 12;

pub(super) fn is_move(line: &[u8]) -> bool {
    matches!(line, [b'P', b'M', _, _, b'B' | b'W', _, _, _, _])
        && line.iter().all(u8::is_ascii_graphic)
}

/// For a game without moves: numbers stand where size, handicap, komi and length belong.
pub(super) fn has_header(text: &[u8]) -> bool {
    let lines: Vec<&[u8]> =
        super::byte_lines(text).take(HEADER_LINES).map(<[u8]>::trim_ascii).collect();
    let is_number =
        |line: &&[u8]| (1..=3).contains(&line.len()) && line.iter().all(u8::is_ascii_digit);
    [1, 5, 6, 7, 11].into_iter().all(|index| lines.get(index).is_some_and(is_number))
}

/// The meanings of the header's lines, which differ between the two layouts.
#[derive(Default)]
struct Header<'a> {
    title: &'a str,
    size: &'a str,
    /// Black, then White.
    players: [&'a str; 2],
    place: &'a str,
    handicap: &'a str,
    komi: &'a str,
    date: &'a str,
    minutes: &'a str,
    result: &'a str,
    moves: &'a str,
}

impl<'a> Header<'a> {
    fn of(lines: &[&'a str], text: &'a str) -> Option<Header<'a>> {
        match *lines {
            [title, white, black, _, _, date, size, handicap, _, komi, moves, ..]
                if title.starts_with("GI") && size.starts_with("GI") =>
            {
                let [title, white, black, date, size, handicap, komi, moves] =
                    [title, white, black, date, size, handicap, komi, moves]
                        .map(|line| line.strip_prefix("GI").unwrap_or(line));
                let remark = text
                    .rsplit_once("IDB[")
                    .and_then(|(_, rest)| rest.split_once(']')?.1.split('[').next());
                let result = remark.unwrap_or_default();
                Some(Header {
                    title,
                    size,
                    players: [black, white],
                    handicap,
                    komi,
                    date,
                    result,
                    moves,
                    ..Header::default()
                })
            }
            [title, size, white, black, place, handicap, _, komi, date, minutes, result, moves] => {
                Some(Header {
                    title,
                    size,
                    players: [black, white],
                    place,
                    handicap,
                    komi,
                    date,
                    minutes,
                    result,
                    moves,
                })
            }
            _ => None,
        }
    }
}

pub(super) fn read(text: &str, flaws: &mut Flaws) -> Read<GameTree> {
    let lines = numbered_lines(text)?;
    let head: Vec<&str> = lines
        .clone()
        .map(|line| line.1)
        .take_while(|line| !is_move(line.as_bytes()))
        .take(HEADER_LINES)
        .collect();
    let header = Header::of(&head, text)
        .ok_or("an NGF record starts with twelve lines of header, and this has fewer")?;
    let size = square(Some(header.size))?;
    let mut tree = new_game(size);
    for (properties, line) in PLAYERS.into_iter().zip(header.players) {
        let parts =
            line.rsplit_once(char::is_whitespace).filter(|(_, rank)| Rank::read(rank).is_some());
        let (name, rank) = parts.unwrap_or((line, ""));
        add_player(&mut tree, properties, name, rank);
    }
    let handicap = header
        .handicap
        .parse()
        .map_err(|_| format!("`{:.20}` is not a handicap", header.handicap))?;
    // An even game's komi is stored without its half point.
    let half = |komi: Points| {
        Points::from_hundredths(if handicap == 0 && komi.fraction() == 0 { 50 } else { 0 })
    };
    let result = header.result.split(">>").next().unwrap_or_default().trim();
    for (name, value) in [
        ("KM", Points::parse(header.komi).map(|komi| (komi + half(komi)).to_string())),
        ("RE", Outcome::read(result).map(|outcome| outcome.to_string())),
        ("DT", DateReading::of(header.date).first().map(|date| date.to_string())),
        ("EV", Some(header.title.to_owned())),
        ("PC", Some(header.place.to_owned())),
        (
            "TM",
            header.minutes.parse::<u32>().ok().map(|minutes| (u64::from(minutes) * 60).to_string()),
        ),
        ("GC", Outcome::read(result).is_none().then(|| result.to_owned())),
    ] {
        tree.push_text(Tree::ROOT, name, &value.unwrap_or_default());
    }
    add_handicap(&mut tree, size, handicap, 6, flaws);
    let mut last_line = 1;
    let is_meant_as_move =
        |line: &str| line.get(..2).is_some_and(|start| start.eq_ignore_ascii_case("PM"));
    for (number, line) in lines.skip(head.len()).filter(|line| is_meant_as_move(line.1)) {
        if line.starts_with("PMAB") && tree.last_node() > 1 && tree.last_node() < 26 * 26 {
            flaws.add(
                number,
                "a second game starts here, and is not read; NGF takes one game a file",
            );
            break;
        }
        last_line = number;
        let read = match *line.as_bytes() {
            [_, _, _, _, color @ (b'B' | b'W'), x, y, ..] => {
                let point =
                    point_at(i64::from(x) - i64::from(b'B'), i64::from(y) - i64::from(b'B'));
                let color = if color == b'B' { Color::Black } else { Color::White };
                (point.is_some() || [x, y] == *b"AA").then_some((color, point))
            }
            _ => None,
        };
        match read {
            Some((color, point)) => drop(tree.push_move(tree.last_node(), number, color, point)),
            None => flaws.unreadable(number, line),
        }
    }
    // The stated length is off by a pass or two in sound records.
    if let Some(stated) = header
        .moves
        .parse::<u32>()
        .ok()
        .filter(|&stated| stated.saturating_sub(tree.last_node()) > 3)
    {
        flaws.add(
            last_line,
            format!("the header promises {stated} moves, but the record has {}", tree.last_node()),
        );
    }
    Ok(tree)
}
