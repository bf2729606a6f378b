//! The first moves of a game, or of each of its corners, as steps between positions.

use super::orientations::Frame;
use crate::Error;
use crate::collection::search::sequence;
use crate::go::{ANY_RULES, Color, Move, Point, Referee, Ruling, Size, Symmetry, Trace};
use crate::record::{Game, Winner, walk};
use crate::render::region::Region;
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
    /// The moves that give those stones, if the tree grows from a given position.
    pub moves: Vec<Move>,
}

/// The first moves of one game, or of one of its corners.
pub struct OpeningLine {
    pub(super) start: Start,
    pub(super) start_key: u64,
    pub(super) steps: Vec<Step>,
    pub(super) winner: Option<Color>,
}

/// Finds the opening of a game, or the play in each of its corners.
///
/// ```
/// use sgfkit::{OpeningLines, Region, Tracer};
///
/// let (mut tracer, mut lines) = (Tracer::new(1, Region::Whole), OpeningLines::default());
/// for game in sgfkit::games(b"(;B[pd])(;B[dd])(;B[jj])") {
///     tracer.lines(&game?)?.into_iter().try_for_each(|line| lines.add(line))?;
/// }
/// let tree = lines.into_tree(Some(2))?.unwrap();
/// assert_eq!((tree.line(0), tree.branches[0].results.games), ("Q16".into(), 2));
/// # Ok::<(), sgfkit::Error>(())
/// ```
pub struct Tracer {
    depth: usize,
    region: Region,
    /// As they were typed.
    from: Option<String>,
    /// That of the last game's board, with its copies and the position to grow from.
    frame: Option<(Frame, Vec<Symmetry>, Option<Origin>)>,
    game: Referee,
    /// Plays only the moves in view.
    local: Referee,
}

/// A position that a tree grows from.
struct Origin {
    start: Start,
    /// Of its stones alone, and with who moved last.
    keys: [u64; 2],
    /// The most steps that a line may take to come to it, with moves elsewhere.
    reach: usize,
}

impl Origin {
    /// Moves in another corner than the frame's are turned into that.
    fn of(text: &str, frame: &Frame) -> Result<Origin, Error> {
        let (size, view) = (frame.size, frame.view);
        let (mut moves, position) = sequence::played(text, size, None).map_err(Error::BadValue)?;
        let fits = |turn: &Symmetry| {
            moves.iter().filter_map(|played| played.1).all(|at| view.contains(turn.apply(size, at)))
        };
        let turn = frame.copies().into_iter().find(fits);
        let turn =
            turn.ok_or_else(|| Error::BadValue("the moves do not lie in the region".to_owned()))?;
        moves.iter_mut().for_each(|played| played.1 = played.1.map(|at| turn.apply(size, at)));
        let (mut stones, mut orientations) = (Vec::new(), frame.empty());
        for (point, color) in
            size.points().filter_map(|at| Some((turn.apply(size, at), position[at]?)))
        {
            stones.push((point, Some(color)));
            frame.toggle(&mut orientations, color, point);
        }
        let (key, mover) =
            (frame.key(&orientations), moves.last().map_or(Color::White, |last| last.0));
        Ok(Origin {
            keys: [key, key ^ mover as u64],
            reach: 2 * moves.len() + 1,
            start: Start { size, view, stones, moves },
        })
    }

    /// The rest of a line that comes to this position.
    fn continued(&self, mut line: OpeningLine, depth: usize) -> Option<OpeningLine> {
        let reached = line.steps.iter().take(self.reach).position(|step| step.to == self.keys[1]);
        line.steps.drain(
            ..reached.map(|last| last + 1).or((line.start_key == self.keys[0]).then_some(0))?,
        );
        line.steps.truncate(depth);
        Some(OpeningLine { start: self.start.clone(), start_key: self.keys[1], ..line })
    }
}

impl Clone for Tracer {
    fn clone(&self) -> Tracer {
        Tracer { from: self.from.clone(), ..Tracer::new(self.depth, self.region.clone()) }
    }
}

impl Tracer {
    /// Follows the play in a region for so many moves.
    pub fn new(depth: usize, region: Region) -> Tracer {
        let (from, frame, game, local) = Default::default();
        Tracer { depth, region, from, frame, game, local }
    }

    /// Follows only the lines that come to the position after these moves, such as `Q16 R17`, and
    /// counts the depth from there. They may come in any order and orientation. It fails unless the
    /// moves can be played in the region on some board.
    pub fn from_moves(self, moves: &str) -> Result<Tracer, Error> {
        let on = |size: Size| {
            let view = self.region.within(size)?.unwrap_or(Rectangle::whole(size));
            Origin::of(moves, &Frame::new(size, view)).map(drop)
        };
        let mut others = (2..=Size::MAX.into()).filter_map(|lines| Size::new(lines, lines));
        on(Size::STANDARD)
            .or_else(|error| others.any(|size| on(size).is_ok()).then_some(()).ok_or(error))?;
        Ok(Tracer { from: Some(moves.to_owned()), frame: None, ..self })
    }

    fn frame_for(&self, size: Size) -> Option<(Frame, Vec<Symmetry>, Option<Origin>)> {
        let frame = Frame::new(size, self.region.within(size).ok()??);
        let origin = self.from.as_ref().map(|moves| Origin::of(moves, &frame)).transpose().ok()?;
        Some((frame.clone(), frame.copies(), origin))
    }

    /// None if the game's board lacks the region, or the game the position to grow from.
    pub fn lines(&mut self, game: &Game<'_>) -> Result<Vec<OpeningLine>, Error> {
        let record = game.record()?;
        if self.frame.as_ref().is_none_or(|known| known.0.size != record.size) {
            self.frame = self.frame_for(record.size);
        }
        let Some((frame, copies, origin)) = &self.frame else { return Ok(Vec::new()) };
        let depth = self.depth + origin.as_ref().map_or(0, |origin| origin.reach);
        match frame.is_whole_board() {
            true => walk::play_opening(&record, &mut self.game, depth),
            false => drop(walk::play_main_line(&record, ANY_RULES, &mut self.game)),
        }
        let winner = record.winner().and_then(Winner::color);
        let mut trace = |symmetry, swaps| {
            let mut view = View { frame, symmetry, swaps, local: &mut self.local };
            let line = view.trace(&self.game, depth);
            OpeningLine { winner: winner.map(|color| view.color(color)), ..line }
        };
        // Either player may have come to a given position of a corner.
        let colorings =
            [Some(false), Some(true)].into_iter().take(if frame.is_whole_board() { 1 } else { 2 });
        let line = |&symmetry| match origin {
            Some(origin) => colorings
                .clone()
                .find_map(|swaps| origin.continued(trace(symmetry, swaps), self.depth)),
            None => Some(trace(symmetry, None)),
        };
        Ok(copies.iter().filter_map(line).collect())
    }
}

/// One part of one game, turned to lie in the frame.
struct View<'v> {
    frame: &'v Frame,
    symmetry: Symmetry,
    /// Unless it is given, whoever is first in an empty corner is called Black.
    swaps: Option<bool>,
    local: &'v mut Referee,
}

impl View<'_> {
    fn color(&self, color: Color) -> Color {
        if self.swaps == Some(true) { color.opponent() } else { color }
    }

    fn point(&self, point: Point) -> Option<Point> {
        Some(self.symmetry.apply(self.frame.size, point))
            .filter(|&point| self.frame.view.contains(point))
    }

    fn changes(&self, trace: Trace<'_>) -> impl Iterator<Item = (Point, Option<Color>)> {
        trace.changes().filter_map(|(point, stone)| {
            Some((self.point(point)?, stone.map(|color| self.color(color))))
        })
    }

    /// The line ends where it could not be played without the rest of the game: at a capture from
    /// outside, a ko taken back after threats elsewhere, a later setup or an illegal move.
    fn trace(&mut self, game: &Referee, depth: usize) -> OpeningLine {
        let (frame, setups) =
            (self.frame, game.trail(0).take_while(|trace| trace.moves() == 0).count());
        let stones: Vec<_> =
            game.trail(0).take(setups).flat_map(|trace| self.changes(trace)).collect();
        self.local.start(frame.size, ANY_RULES);
        let mut orientations = frame.empty();
        if !stones.is_empty() {
            self.local.set_up(stones.iter().copied(), 0);
            for point in frame.view.points() {
                self.local
                    .board()
                    .get(point)
                    .into_iter()
                    .for_each(|color| frame.toggle(&mut orientations, color, point));
            }
        }
        let (start_key, is_part, mut steps) =
            (frame.key(&orientations), !frame.is_whole_board(), Vec::<Step>::new());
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
            self.swaps.get_or_insert(is_part && stones.is_empty() && mover == Color::White);
            let color = self.color(mover);
            let key = |orientations, mover: Color| frame.key(&orientations) ^ mover as u64;
            if is_part && steps.last().is_some_and(|last| last.color == color) {
                let color = color.opponent();
                self.local.pass(color, 0);
                steps.push(Step { to: key(orientations, color), color, point: None });
            }
            let standard = frame.to_standard(&orientations).next().unwrap_or_default();
            if let Some(point) = point {
                let ruling = self.local.play(color, point, 0);
                let captures = self.local.last_captures().count();
                if matches!(ruling, Ruling::Illegal(_))
                    || self.local.board().is_empty(point)
                    || self.changes(trace).count() != 1 + captures
                {
                    break;
                }
                frame.toggle(&mut orientations, color, point);
                self.local
                    .last_captures()
                    .for_each(|stone| frame.toggle(&mut orientations, color.opponent(), stone));
            } else {
                self.local.pass(color, 0);
            }
            let point = point.map(|point| standard.apply(frame.size, point));
            steps.push(Step { to: key(orientations, color), color, point });
        }
        steps.truncate(depth);
        OpeningLine {
            start: Start { size: frame.size, view: frame.view, stones, moves: Vec::new() },
            start_key,
            steps,
            winner: None,
        }
    }
}
