//! The first moves of a game, or of each of its corners, as steps between positions.

use super::bearings::Frame;
use crate::Error;
use crate::board::{Color, Point, Size, Symmetry};
use crate::diagram::region::Region;
use crate::game::Game;
use crate::record::Winner;
use crate::replay;
use crate::rules::{ANY_RULES, Referee, Ruling, Trace};
use crate::sgf::value::Rectangle;

/// A move, in the standard orientation of the position before it.
#[derive(Clone, Copy)]
pub(super) struct Step {
    /// The position that it leaves, with who moved.
    pub to: u64,
    pub color: Color,
    /// `None` is a pass, or in a part of the board a move elsewhere.
    pub point: Option<Point>,
}

/// What stands before the first move.
#[derive(Clone)]
pub(super) struct Start {
    pub size: Size,
    pub view: Rectangle,
    pub stones: Vec<(Point, Option<Color>)>,
}

pub(crate) struct Line {
    pub(super) start: Start,
    pub(super) start_key: u64,
    pub(super) steps: Vec<Step>,
    pub(super) winner: Option<Color>,
}

/// Each worker has one.
pub struct Tracer {
    depth: usize,
    region: Region,
    /// The last game's, with its copies.
    frame: Option<(Frame, Vec<Symmetry>)>,
    game: Referee,
    /// Plays only the moves in view.
    local: Referee,
}

impl Tracer {
    pub fn new(depth: usize, region: Region) -> Tracer {
        Tracer { depth, region, frame: None, game: Referee::default(), local: Referee::default() }
    }

    /// None if the game's board lacks the region.
    pub fn lines(&mut self, game: &Game<'_>) -> Result<Vec<Line>, Error> {
        let record = game.record()?;
        if self.frame.as_ref().is_none_or(|known| known.0.size != record.size) {
            let frame = self
                .region
                .within(record.size)
                .ok()
                .flatten()
                .map(|view| Frame::new(record.size, view));
            self.frame = frame.map(|frame| (frame.clone(), frame.copies()));
        }
        let Some((frame, copies)) = &self.frame else { return Ok(Vec::new()) };
        match frame.is_whole_board() {
            true => replay::play_opening(&record, &mut self.game, self.depth),
            false => drop(replay::play_main_line(&record, ANY_RULES, &mut self.game)),
        }
        let winner = record.winner().and_then(Winner::color);
        let line = |&symmetry| {
            let mut view = View { frame, symmetry, swaps: false, local: &mut self.local };
            let line = view.trace(&self.game, self.depth);
            Line { winner: winner.map(|color| view.color(color)), ..line }
        };
        Ok(copies.iter().map(line).collect())
    }
}

/// One part of one game, turned to lie in the frame.
struct View<'v> {
    frame: &'v Frame,
    symmetry: Symmetry,
    /// Whoever is first in an empty corner is called Black.
    swaps: bool,
    local: &'v mut Referee,
}

impl View<'_> {
    fn color(&self, color: Color) -> Color {
        if self.swaps { color.opponent() } else { color }
    }

    fn point(&self, point: Point) -> Option<Point> {
        Some(self.symmetry.apply(self.frame.size, point))
            .filter(|&point| self.frame.view.contains(point))
    }

    fn changes(&self, trace: Trace<'_>) -> impl Iterator<Item = (Point, Option<Color>)> {
        trace.changes().filter_map(|(point, stone)| Some((self.point(point)?, stone)))
    }

    /// The line ends where it could not be played without the rest of the game: at a capture from
    /// outside, a ko taken back after threats elsewhere, a later setup or an illegal move.
    fn trace(&mut self, game: &Referee, depth: usize) -> Line {
        let (frame, setups) =
            (self.frame, game.trail(0).take_while(|trace| trace.moves() == 0).count());
        let stones: Vec<_> =
            game.trail(0).take(setups).flat_map(|trace| self.changes(trace)).collect();
        self.local.start(frame.size, ANY_RULES);
        let mut bearings = frame.empty();
        if !stones.is_empty() {
            self.local.set_up(stones.iter().copied(), 0);
            for point in frame.view.points() {
                self.local
                    .board()
                    .get(point)
                    .into_iter()
                    .for_each(|color| frame.toggle(&mut bearings, color, point));
            }
        }
        let (start_key, is_part, mut steps) =
            (frame.key(&bearings), !frame.is_whole_board(), Vec::<Step>::new());
        for trace in game.trail(setups) {
            let played = trace
                .played()
                .map(|(color, point)| (color, point.and_then(|point| self.point(point))));
            let (mover, point) = match played {
                _ if steps.len() >= depth => break,
                Some((color, point)) if point.is_some() || !is_part => (color, point),
                _ if trace.quiet_stone().is_some() || self.changes(trace).next().is_none() => {
                    continue;
                }
                _ => break,
            };
            self.swaps |= is_part && steps.is_empty() && stones.is_empty() && mover == Color::White;
            let color = self.color(mover);
            let key = |bearings, mover: Color| frame.key(&bearings) ^ mover as u64;
            if is_part && steps.last().is_some_and(|last| last.color == color) {
                let color = color.opponent();
                self.local.pass(color, 0);
                steps.push(Step { to: key(bearings, color), color, point: None });
            }
            let standard = frame.to_standard(&bearings).next().unwrap_or_default();
            if let Some(point) = point {
                let ruling = self.local.play(color, point, 0);
                let captures = self.local.last_captures().count();
                if matches!(ruling, Ruling::Illegal(_))
                    || self.local.board().is_empty(point)
                    || self.changes(trace).count() != 1 + captures
                {
                    break;
                }
                frame.toggle(&mut bearings, color, point);
                self.local
                    .last_captures()
                    .for_each(|stone| frame.toggle(&mut bearings, color.opponent(), stone));
            } else {
                self.local.pass(color, 0);
            }
            let point = point.map(|point| standard.apply(frame.size, point));
            steps.push(Step { to: key(bearings, color), color, point });
        }
        steps.truncate(depth);
        Line {
            start: Start { size: frame.size, view: frame.view, stones },
            start_key,
            steps,
            winner: None,
        }
    }
}
