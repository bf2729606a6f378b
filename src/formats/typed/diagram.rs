//! Finds the diagrams in a text, and where each lies on its board.

use std::collections::VecDeque;

use super::line::{self, Cell, Line};
use crate::go::{Color, Point, Size};

/// A diagram's lines, with the prose round it.
#[derive(Clone, Default)]
pub(super) struct Block {
    /// Where its title starts in the text.
    pub start: usize,
    pub heading: Option<String>,
    pub is_senseis: bool,
    pub prose: Vec<String>,
    /// Each with the number of its line.
    pub rows: Vec<(u32, String)>,
    first_column: Option<usize>,
    has_top: bool,
    has_bottom: bool,
    /// Whether only blank lines part it from the block before.
    follows_closely: bool,
}

/// Goes only as far into the text as it is asked to.
pub(super) fn blocks(text: &[u8]) -> impl Iterator<Item = Block> {
    let (mut parts, mut ready) = (parts(text).peekable(), VecDeque::new());
    std::iter::from_fn(move || {
        if ready.is_empty() {
            ready.push_back(parts.next()?);
            let is_close = |part: &Block| part.follows_closely;
            ready.extend(std::iter::from_fn(|| parts.next_if(is_close)).take(Size::MAX.into()));
            // Blank lines may part the rows of one diagram, or one diagram from the next.
            let height: usize = ready.iter().map(|part| part.rows.len()).sum();
            if height == ready.len() || ready[0].cells().is_ok_and(|rows| rows.0[0].len() == height)
            {
                let join = |mut all: Block, part: Block| {
                    (all.has_bottom, all.rows, all.prose) = (
                        part.has_bottom,
                        [all.rows, part.rows].concat(),
                        [all.prose, part.prose].concat(),
                    );
                    all
                };
                return ready.drain(..).reduce(join);
            }
        }
        ready.pop_front()
    })
}

/// Runs of rows with nothing between them.
fn parts(text: &[u8]) -> impl Iterator<Item = Block> {
    let end = if text[..text.len().min(4096)].contains(&b'\n') { b'\n' } else { b'\r' };
    let (mut lines, mut offset) = ((1..).zip(text.split_inclusive(move |&byte| byte == end)), 0);
    // Once the rows of `open` are over, what follows them up to a blank line is still theirs.
    let (mut open, mut next) = (Block::default(), None::<Block>);
    let mut is_under = false;
    std::iter::from_fn(move || {
        for (number, bytes) in lines.by_ref() {
            let text = String::from_utf8_lossy(crate::text::without_bom(bytes));
            let (line, start) = (Line::of(&text), offset);
            offset += bytes.len();
            let starts_another = match line {
                Line::Row(_) | Line::Edge => {
                    is_under && (next.is_some() || open.has_bottom || matches!(line, Line::Row(_)))
                }
                Line::Heading(_) => !open.rows.is_empty(),
                Line::Columns(_) => next.is_some(),
                _ => false,
            };
            let fresh = Block { start, ..Block::default() };
            let done = starts_another
                .then(|| std::mem::replace(&mut open, next.take().unwrap_or(fresh.clone())));
            is_under = !open.rows.is_empty() && !matches!(line, Line::Row(_));
            match line {
                Line::Blank if is_under && next.is_none() => {
                    next = Some(Block { follows_closely: !open.has_bottom, ..fresh });
                }
                Line::Blank => {}
                Line::Edge if is_under => open.has_bottom = true,
                Line::Edge => (open.has_top, open.follows_closely) = (true, false),
                Line::Columns(first) => {
                    (open.first_column, open.follows_closely) =
                        (Some(first), open.follows_closely && is_under)
                }
                Line::Row(row) => {
                    open.is_senseis |= text.trim_start().starts_with("$$");
                    open.rows.push((number, row.to_owned()));
                }
                Line::Heading(heading) => {
                    (open.heading, open.follows_closely) = (Some(heading.to_owned()), false)
                }
                Line::Prose => {
                    let owner = next.as_mut().unwrap_or(&mut open);
                    owner.follows_closely &= !owner.rows.is_empty();
                    owner.prose.push(text.trim().to_owned());
                }
            }
            if done.is_some() {
                return done;
            }
        }
        open.prose.extend(next.take().into_iter().flat_map(|rest| rest.prose));
        Some(std::mem::take(&mut open)).filter(|last| !last.rows.is_empty())
    })
}

/// What the first line of a diagram of Sensei's Library says: `$$Wc19m41 Title`.
#[derive(Default)]
pub(super) struct Heading<'h> {
    pub first_player: Option<Color>,
    pub side: Option<u32>,
    pub first_number: Option<u32>,
    pub title: &'h str,
}

/// A diagram on its board.
pub(super) struct Diagram {
    pub size: Size,
    pub cells: Vec<(Point, Cell)>,
}

impl Block {
    pub fn heading(&self) -> Heading<'_> {
        let text = self.heading.as_deref().unwrap_or_default();
        let (options, title) = text.split_once(' ').unwrap_or((text, ""));
        let (options, first_number) = options.split_once('m').unwrap_or((options, ""));
        Heading {
            first_player: Color::BOTH.into_iter().find(|color| options.starts_with(color.letter())),
            side: options.trim_start_matches(['B', 'W', 'c']).parse().ok(),
            first_number: first_number.parse().ok(),
            title: title.trim(),
        }
    }

    /// The points of each row, and the number of the top row if the rows count down.
    fn cells(&self) -> Result<(Vec<Vec<Cell>>, Option<usize>), String> {
        let digits = |row: &str| row.bytes().take_while(u8::is_ascii_digit).count();
        let numbers: Option<Vec<usize>> =
            self.rows.iter().map(|(_, row)| row[..digits(row)].parse().ok()).collect();
        let numbers = numbers.filter(|numbers| {
            !self.is_senseis && numbers.windows(2).all(|pair| pair[0].abs_diff(pair[1]) == 1)
        });
        let has_crosses =
            self.rows.iter().any(|(_, row)| row.contains(['X', 'O', 'x', 'o', '●', '○']));
        let mut rows: Vec<Vec<Cell>> = Vec::new();
        for (line, row) in &self.rows {
            let (number, row) = row.split_at(if numbers.is_some() { digits(row) } else { 0 });
            let row = row
                .strip_suffix(number)
                .filter(|rest| !rest.ends_with(|digit: char| digit.is_ascii_digit()))
                .unwrap_or(row);
            let unknown = |word: &str| {
                format!("line {line} of the diagram has `{word}`, where X, O or `.` should be")
            };
            let cells: Result<Vec<Cell>, String> = match self.is_senseis {
                true => row
                    .chars()
                    .filter(|sign| !" |".contains(*sign))
                    .map(|sign| Cell::senseis(sign).ok_or_else(|| unknown(&sign.to_string())))
                    .collect(),
                false => line::words(row)
                    .into_iter()
                    .map(|word| Cell::typed(word, has_crosses).ok_or_else(|| unknown(word)))
                    .collect(),
            };
            let cells = cells?;
            if let Some(first) = rows.first().filter(|first| first.len() != cells.len()) {
                return Err(format!(
                    "line {line} of the diagram has {} points, but its first row has {}",
                    cells.len(),
                    first.len()
                ));
            }
            rows.push(cells);
        }
        Ok((
            rows,
            numbers
                .filter(|numbers| numbers[0] >= numbers[numbers.len() - 1])
                .map(|numbers| numbers[0]),
        ))
    }

    /// A diagram with no edges is a whole board, unless it is of Sensei's Library or its coordinates
    /// say otherwise. One with some lies against them.
    pub fn diagram(&self) -> Result<Diagram, String> {
        let (rows, top_number) = self.cells()?;
        let (width, height) = (rows[0].len(), rows.len());
        let marked = self.rows.iter().map(|row| line::edges(&row.1));
        let mut edges = marked.fold([false, self.has_top, false, self.has_bottom], |all, row| {
            std::array::from_fn(|side| all[side] || row[side])
        });
        let (left_of, below) = (
            self.first_column.unwrap_or(0),
            top_number.map_or(0, |top| top.saturating_sub(height)),
        );
        if edges == [false; 4] && left_of + below == 0 && !self.is_senseis {
            edges = [true; 4];
        }
        let [left, top, right, bottom] = edges;
        let known_width =
            (right && (left || self.first_column.is_some())).then_some(left_of + width);
        let known_height = (top && (bottom || top_number.is_some())).then_some(below + height);
        let usual = self
            .heading()
            .side
            .map(|side| side as usize)
            .or(known_width)
            .or(known_height)
            .unwrap_or(19);
        let (across, down) = (
            known_width.unwrap_or(usual.max(left_of + width)),
            known_height.unwrap_or(usual.max(below + height)),
        );
        let size = Size::new(across as u32, down as u32)
            .ok_or("a diagram has 1 to 52 rows and columns")?;
        let place = |is_near: bool, is_far: bool, spare: usize| {
            if is_near {
                0
            } else if is_far {
                spare
            } else {
                spare / 2
            }
        };
        let x = self.first_column.unwrap_or(place(left, right, across - width));
        let y = top_number.map_or(place(top, bottom, down - height), |_| down - below - height);
        let placed = (y..).zip(rows).flat_map(|(y, row)| {
            (x..).zip(row).map(move |(x, cell)| (Point::new(x as u8, y as u8), cell))
        });
        Ok(Diagram { size, cells: placed.collect() })
    }
}
