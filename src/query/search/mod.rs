//! Finds the moves at which a pattern appears in a main line.

use std::ops::ControlFlow;

use super::pattern::{Cell, Pattern};
use crate::board::{Board, ByColor, Color, Point, Size, Symmetry};
use crate::record::Record;
use crate::replay::{self, Observer, Step};
use crate::rules::{ANY_RULES, Referee};
use crate::sgf::NodeIndex;

/// A game that fills and empties one spot for ever must not fill memory too.
const MOST_HITS: usize = 1000;

/// The top bits of a hash rule out nearly every position before a search among the variants.
const SIEVE_BITS: u32 = 10;

/// A bit for each stone of a colour, row by row.
type Rows = ByColor<[u64; Size::MAX as usize]>;

fn no_rows() -> Rows {
    ByColor::from_fn(|_| [0; Size::MAX as usize])
}

/// The pattern in one orientation and colouring.
#[derive(Clone)]
struct Variant {
    pattern: Pattern,
    /// The changes that give it; a symmetric pattern has several.
    changes: Vec<(Symmetry, bool)>,
    hash: u64,
    required: ByColor<Vec<Point>>,
    /// For each row and colour, where there must be a stone, and where there must be none.
    masks: Vec<ByColor<(u64, u64)>>,
}

/// What may be done to a pattern to make it match.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Likeness {
    pub turns: bool,
    pub swaps: bool,
}

#[derive(Clone)]
pub(crate) struct Matcher {
    variants: Vec<Variant>,
    is_whole_board: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Spot {
    /// In the pattern's own orientation.
    At(Point),
    Elsewhere,
    Pass,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Hit {
    /// The move after which the pattern stands; 0 is the start.
    pub number: u32,
    pub symmetry: Symmetry,
    pub swaps: bool,
    /// The top left of the match, on the game's board.
    pub corner: Point,
    /// In the pattern's colours.
    pub next: Option<(Color, Spot)>,
    variant: usize,
}

impl Variant {
    fn new(pattern: Pattern, change: (Symmetry, bool)) -> Variant {
        let (cells, size) = (&pattern.cells, pattern.cells.size());
        let required = ByColor::from_fn(|color| {
            cells.points_where(|&cell| cell == Cell::Is(Some(color))).collect::<Vec<_>>()
        });
        let mut board = Board::new(size);
        Color::BOTH.into_iter().for_each(|color| {
            required[color].iter().for_each(|&point| board.set(point, Some(color)))
        });
        let bits = |y, wanted: &dyn Fn(Cell) -> bool| {
            (0..size.width()).filter(|&x| wanted(cells[Point::new(x, y)])).map(|x| 1 << x).sum()
        };
        let row = |y| {
            ByColor::from_fn(|color| {
                (
                    bits(y, &|cell| cell == Cell::Is(Some(color))),
                    bits(y, &|cell| !cell.allows(Some(color))),
                )
            })
        };
        Variant {
            changes: vec![change],
            hash: board.hash(),
            required,
            masks: (0..size.height()).map(row).collect(),
            pattern,
        }
    }

    fn lies_at(&self, (x, y): (u8, u8), size: Size, rows: &Rows) -> bool {
        let (own, [left, top, right, bottom]) = (self.pattern.cells.size(), self.pattern.edges);
        let fits = |at: u8, length: u8, lines: u8, first: bool, last: bool| {
            at + length <= lines && (!first || at == 0) && (!last || at + length == lines)
        };
        fits(x, own.width(), size.width(), left, right)
            && fits(y, own.height(), size.height(), top, bottom)
            && self.masks.iter().zip(usize::from(y)..).all(|(masks, y)| {
                Color::BOTH.into_iter().all(|color| {
                    (rows[color][y] >> x) & (masks[color].0 | masks[color].1) == masks[color].0
                })
            })
    }
}

impl Hit {
    fn new(number: u32, variants: &[Variant], variant: usize, corner: Point) -> Hit {
        let (symmetry, swaps) = variants[variant].changes[0];
        Hit { number, symmetry, swaps, corner, next: None, variant }
    }

    /// `None` is a pass.
    fn answer(&mut self, variants: &[Variant], color: Color, point: Option<Point>) {
        let variant = &variants[self.variant];
        let own = variant.pattern.cells.size();
        let inside = |point: Point| {
            Some(Point::new(
                point.x().checked_sub(self.corner.x())?,
                point.y().checked_sub(self.corner.y())?,
            ))
        };
        let spot = |symmetry: Symmetry| match point
            .map(|point| inside(point).filter(|&at| own.contains(at)))
        {
            Some(Some(at)) => Spot::At(symmetry.inverse().apply(own, at)),
            Some(None) => Spot::Elsewhere,
            None => Spot::Pass,
        };
        // Answers that a symmetric pattern cannot tell apart are counted as one.
        let alike = variant
            .changes
            .iter()
            .filter(|change| change.1 == self.swaps)
            .map(|change| spot(change.0));
        self.next =
            alike.min().map(|spot| (if self.swaps { color.opponent() } else { color }, spot));
    }
}

impl Matcher {
    fn boards(&self, record: &Record<'_>, referee: &mut Referee) -> Vec<Hit> {
        replay::play_main_line(record, ANY_RULES, referee);
        let sieve = self.variants.iter().fold([false; 1 << SIEVE_BITS], |mut sieve, variant| {
            sieve[(variant.hash >> (64 - SIEVE_BITS)) as usize] = true;
            sieve
        });
        let hits = referee
            .positions()
            .filter(|position| sieve[(position.1 >> (64 - SIEVE_BITS)) as usize])
            .filter_map(|(number, hash, next)| {
                let variant = self.variants.iter().position(|variant| {
                    variant.hash == hash && variant.pattern.cells.size() == record.size
                })?;
                let mut hit = Hit::new(number, &self.variants, variant, Point::new(0, 0));
                next()
                    .into_iter()
                    .for_each(|(color, point)| hit.answer(&self.variants, color, point));
                Some(hit)
            });
        hits.take(MOST_HITS).collect()
    }

    pub fn new(pattern: &Pattern, Likeness { turns, swaps }: Likeness) -> Matcher {
        let mut variants: Vec<Variant> = Vec::new();
        let changes = [false, true].into_iter().take(1 + usize::from(swaps)).flat_map(|swaps| {
            Symmetry::eight().take(if turns { 8 } else { 1 }).map(move |symmetry| (symmetry, swaps))
        });
        for change in changes {
            let changed = pattern.changed(change.0, change.1);
            match variants.iter_mut().find(|variant| variant.pattern == changed) {
                Some(variant) => variant.changes.push(change),
                None => variants.push(Variant::new(changed, change)),
            }
        }
        Matcher { variants, is_whole_board: pattern.is_whole_board() }
    }

    /// A pattern that stays on the board is found once, when it appears.
    pub fn hits(&self, record: &Record<'_>, referee: &mut Referee) -> Vec<Hit> {
        if self.is_whole_board {
            return self.boards(record, referee);
        }
        let mut watch = Watch {
            search: self,
            size: record.size,
            rows: no_rows(),
            hits: Vec::new(),
            answered: 0,
            has_started: false,
        };

        let _ = replay::play(record, ANY_RULES, referee, record.tree.main_line(), &mut watch);
        if !watch.has_started {
            watch.look_everywhere(0, &referee.board().position());
        }
        watch.hits
    }
}

struct Watch<'w> {
    search: &'w Matcher,
    size: Size,
    rows: Rows,
    hits: Vec<Hit>,
    /// The hits before this one have their next move.
    answered: usize,
    has_started: bool,
}

impl Watch<'_> {
    fn found(&mut self, number: u32, variant: usize, (x, y): (u8, u8)) {
        if self.hits.len() < MOST_HITS {
            self.hits.push(Hit::new(number, &self.search.variants, variant, Point::new(x, y)));
        }
    }

    fn look_everywhere(&mut self, number: u32, position: &crate::board::Position) {
        let mut rows = no_rows();
        for point in self.size.points() {
            position[point]
                .into_iter()
                .for_each(|color| rows[color][usize::from(point.y())] |= 1 << point.x());
        }
        self.look_for_new(number, rows);
    }

    fn look_for_new(&mut self, number: u32, rows: Rows) {
        let (before, size) = (std::mem::replace(&mut self.rows, rows), self.size);
        let had_started = std::mem::replace(&mut self.has_started, true);
        for (index, variant) in self.search.variants.iter().enumerate() {
            let (own, [left, top, right, bottom]) =
                (variant.pattern.cells.size(), variant.pattern.edges);
            let places = |length: u8, lines: u8, first: bool, last: bool| {
                let end = lines.saturating_sub(length);
                (if last { end } else { 0 })..=(if first { 0 } else { end })
            };
            for y in places(own.height(), size.height(), top, bottom) {
                for x in places(own.width(), size.width(), left, right) {
                    if variant.lies_at((x, y), size, &rows)
                        && !(had_started && variant.lies_at((x, y), size, &before))
                    {
                        self.found(number, index, (x, y));
                    }
                }
            }
        }
    }

    /// Without a capture, only a pattern that needs the new stone can be new.
    fn look_around(&mut self, number: u32, color: Color, point: Point) {
        self.rows[color][usize::from(point.y())] |= 1 << point.x();
        for (index, variant) in self.search.variants.iter().enumerate() {
            for corner in variant.required[color]
                .iter()
                .filter_map(|at| point.x().checked_sub(at.x()).zip(point.y().checked_sub(at.y())))
            {
                if variant.lies_at(corner, self.size, &self.rows) {
                    self.found(number, index, corner);
                }
            }
        }
    }

    /// After a capture or a move on a stone, anything may be new.
    fn look_after_removal(&mut self, point: Point, referee: &Referee) {
        let mut rows = self.rows;
        for changed in referee.last_captures().chain([point]) {
            for color in Color::BOTH {
                let row = &mut rows[color][usize::from(changed.y())];
                *row = *row & !(1 << changed.x())
                    | u64::from(referee.board().get(changed) == Some(color)) << changed.x();
            }
        }
        self.look_for_new(referee.moves(), rows);
    }
}

impl Observer for Watch<'_> {
    fn after_setup(&mut self, _node: NodeIndex, referee: &Referee) {
        if self.has_started {
            self.look_everywhere(referee.moves(), &referee.board().position());
        }
    }

    fn after_move(&mut self, step: &Step, referee: &Referee) -> ControlFlow<()> {
        if !self.has_started {
            self.look_everywhere(0, &referee.position_before_last_turn());
        }
        let point = step.action.point();
        self.hits[self.answered..]
            .iter_mut()
            .for_each(|hit| hit.answer(&self.search.variants, step.color, point));
        self.answered = self.hits.len();
        if self.answered == MOST_HITS {
            return ControlFlow::Break(());
        }
        if let Some(point) = point.filter(|&point| self.size.contains(point)) {
            let was_taken = Color::BOTH
                .iter()
                .any(|&color| self.rows[color][usize::from(point.y())] >> point.x() & 1 != 0);
            match was_taken || referee.last_captures().next().is_some() {
                true => self.look_after_removal(point, referee),
                false => self.look_around(referee.moves(), step.color, point),
            }
        }
        ControlFlow::Continue(())
    }
}
