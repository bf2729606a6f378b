//! One line of a text diagram: a row of points, an edge, the names of columns, or prose.

use crate::go::{Color, Size, column_name};

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Cell {
    pub stone: Option<Color>,
    /// The move that was played here.
    pub number: Option<u32>,
    /// The SGF property of its mark.
    pub mark: Option<&'static str>,
    pub label: Option<String>,
}

pub(super) enum Line<'t> {
    Blank,
    Edge,
    /// From this column on.
    Columns(usize),
    /// Still with any numbers of the row.
    Row(&'t str),
    /// What follows `$$` on the first line of a diagram of Sensei's Library.
    Heading(&'t str),
    Prose,
}

const EMPTY: &str = ".,+-·・┌┬┐├┼┤└┴┘╋";
const BLACK: &str = "Xx#●";
const WHITE: &str = "Oo@○";

/// What parts the points of a row, or sets one off.
fn is_gap(symbol: char) -> bool {
    symbol.is_whitespace() || "|()[]─│".contains(symbol)
}

fn is_plain(symbol: char) -> bool {
    [EMPTY, BLACK, WHITE].iter().any(|kind| kind.contains(symbol))
}

/// The text of each point. Where nothing parts them, that is each character.
pub(super) fn words(row: &str) -> Vec<&str> {
    let words: Vec<&str> = row.split(is_gap).filter(|word| !word.is_empty()).collect();
    let is_run = |word: &&str| word.chars().count() > 1 && word.chars().skip(1).any(is_plain);
    if words.len() > 1 && !words.iter().any(is_run) {
        return words;
    }
    words.into_iter().flat_map(|word| word.split_inclusive(|_| true)).collect()
}

impl<'t> Line<'t> {
    pub fn of(line: &'t str) -> Line<'t> {
        let (is_senseis, line) =
            line.trim().strip_prefix("$$").map_or((false, line.trim()), |rest| (true, rest));
        let bare = line.trim();
        let points = words(bare.trim_matches(|digit: char| digit.is_ascii_digit()));
        let is_point = |word: &&&str| {
            word.starts_with(is_plain) || word.parse::<u32>().is_ok() || "bwBW".contains(**word)
        };
        let is_row = points.iter().all(|word| word.chars().count() <= 5)
            && 2 * points.iter().filter(is_point).count() > points.len()
            && (points.len() > 1 || is_senseis);
        // Such as `43, 49 = 33`, or a date.
        let is_note = !bare.contains(|symbol| {
            (is_plain(symbol) && !",-".contains(symbol)) || "bwBW".contains(symbol)
        }) && !points.starts_with(&["-", "-"]);
        let is_word = bare.chars().all(|letter| letter.is_alphabetic() || " !:".contains(letter))
            && bare.contains(|letter: char| letter.is_alphabetic() && !"XOBWxobw".contains(letter))
            && bare.split(' ').any(|word| word.len() > 1);
        match () {
            () if bare.contains("--") && bare.chars().all(|symbol| "-+| ".contains(symbol)) => {
                Line::Edge
            }
            () if is_senseis && bare.starts_with(['{', '[']) => Line::Blank,
            () if is_senseis && (bare.starts_with('|') || bare.ends_with('|')) => Line::Row(bare),
            () if is_senseis
                && bare.len() > 1
                && line.starts_with(' ')
                && bare.split(' ').all(|word| word.len() == 1) =>
            {
                Line::Row(bare)
            }
            () if is_senseis && !(is_row && bare.contains(['.', 'X', 'O'])) => Line::Heading(line),
            () if bare.is_empty() => Line::Blank,
            () if let Some(first) = first_column(bare) => Line::Columns(first),
            () if is_row && !is_note && !is_word => Line::Row(bare),
            () => Line::Prose,
        }
    }
}

/// Of a line such as `A B C D`, with or without `I`, or `1 2 3 4`.
fn first_column(line: &str) -> Option<usize> {
    let names = words(line);
    let by_letter = |x: u8| char::from(b'A' + x % 26).to_string();
    let by_number = |x: u8| (x + 1).to_string();
    let spellings: [&dyn Fn(u8) -> String; 3] = [&column_name, &by_letter, &by_number];
    spellings.into_iter().filter(|_| names.len() > 1).find_map(|name| {
        let runs_from = |&first: &u8| {
            (first..Size::MAX)
                .map(name)
                .zip(&names)
                .filter(|(own, typed)| own.eq_ignore_ascii_case(typed))
                .count()
                == names.len()
        };
        (0..Size::MAX)
            .filter(|&first| name(first).eq_ignore_ascii_case(names[0]))
            .find(runs_from)
            .map(usize::from)
    })
}

/// Whether the left, top, right and bottom are edges, by the bars and crossings of a row.
pub(super) fn edges(row: &str) -> [bool; 4] {
    let row = row.trim_matches(|symbol: char| symbol.is_ascii_digit() || symbol == ' ');
    [
        row.starts_with(['|', '│']) || row.contains(['┌', '├', '└']),
        row.contains(['┌', '┬', '┐']),
        row.ends_with(['|', '│']) || row.contains(['┐', '┤', '┘']),
        row.contains(['└', '┴', '┘']),
    ]
}

impl Cell {
    /// In the notation of Sensei's Library, where `0` is the tenth move.
    pub fn senseis(symbol: char) -> Option<Cell> {
        const SIGNS: [(&str, Option<&str>); 5] = [
            ("XO.", None),
            ("BWC", Some("CR")),
            ("#@S", Some("SQ")),
            ("YQT", Some("TR")),
            ("ZPM", Some("MA")),
        ];
        let signed = SIGNS.into_iter().find_map(|(signs, mark)| {
            Some(Cell {
                stone: Color::BOTH.get(signs.find(symbol)?).copied(),
                mark,
                ..Cell::default()
            })
        });
        signed.or(match symbol {
            ',' | '+' | '_' | '?' => Some(Cell::default()),
            'a'..='z' => Some(Cell { label: Some(symbol.into()), ..Cell::default() }),
            _ => symbol
                .to_digit(10)
                .map(|digit| Cell { number: Some((digit + 9) % 10 + 1), ..Cell::default() }),
        })
    }

    /// As people type it, or as we draw it. `b` and `w` are stones only where `X` and `O` are not.
    pub fn typed(word: &str, has_crosses: bool) -> Option<Cell> {
        let first = word.chars().next()?;
        let stone = match first {
            _ if BLACK.contains(first) || (!has_crosses && "Bb".contains(first)) => {
                Some(Color::Black)
            }
            _ if WHITE.contains(first) || (!has_crosses && "Ww".contains(first)) || word == "0" => {
                Some(Color::White)
            }
            _ => None,
        };
        let writing =
            if stone.is_some() || EMPTY.contains(first) { &word[first.len_utf8()..] } else { word };
        let shapes = [("^△", "TR"), ("=□", "SQ"), ("*◎", "CR"), ("%×", "MA"), ("$◇", "SL")];
        let mark = shapes
            .into_iter()
            .find(|shape| !writing.is_empty() && shape.0.contains(writing))
            .map(|shape| shape.1);
        let number = writing.parse().ok().filter(|&number| number > 0);
        let is_label =
            number.is_none() && !writing.is_empty() && writing.chars().all(char::is_alphanumeric);
        let is_known = is_label
            || mark.is_some()
            || number.is_some()
            || ["", "?", "\"", "▪"].contains(&writing);
        is_known.then(|| Cell { stone, number, mark, label: is_label.then(|| writing.to_owned()) })
    }
}
