//! Plays one site out exactly: both players fill its neutral points in the best order, defend when
//! they must, and may always play elsewhere.

use std::collections::HashMap;

use super::bits::Bits;
use super::field::{Field, Weakness};
use super::goban::Cell;
use super::playout::Dice;
use super::sites::Site;
use crate::board::{ByColor, Color};

const MOST_MOVES: usize = 30;
/// The defences to one threat that are compared.
const MOST_DEFENCES: usize = 6;
/// The positions visited in one solution.
const EFFORT: i32 = 300;

/// A way to play a site out.
#[derive(Clone, Default)]
pub(super) struct Line {
    /// Black's lead at its end.
    pub lead: i32,
    /// Last move first.
    pub moves: Vec<(Color, usize)>,
    /// Whether a player was left with a weakness that he could not mend in time.
    pub collapses: bool,
    /// Whether the first move and the second are answers to threats.
    pub forced: [bool; 2],
}

/// A hash of the stones on the board, and the player in question.
type Key = (u64, Color);

/// What the search carries from move to move.
#[derive(Clone, Copy)]
struct Turn<const N: usize> {
    color: Color,
    passed: bool,
    /// Each player's stones that have not been read since something changed near them.
    unread: ByColor<Bits<N>>,
    /// The lead that each player is already sure of.
    assured: ByColor<i32>,
}

pub(super) struct Solver<'f, const N: usize> {
    field: &'f mut Field<N>,
    site: &'f Site<N>,
    level: usize,
    /// Positions left to visit. After that, each player makes the first move that he thinks of.
    pub effort: i32,
    weaknesses: HashMap<Key, Option<Weakness<N>>>,
    defences: HashMap<Key, (Vec<usize>, bool)>,
    /// Each line with the leads assured when it was found; outside them it is only a bound.
    solved: HashMap<(Key, bool), (Line, ByColor<i32>)>,
    /// The deepest reading that made a player defend.
    pub deepest: usize,
    start: usize,
    /// The ko that may not be taken back as the first move.
    ko: Option<(usize, Color)>,
    /// The points whose stones are read.
    watched: Bits<N>,
    /// If set, the players take neutral points by lot instead of looking for the best.
    dice: Option<Dice>,
}

impl<'f, const N: usize> Solver<'f, N> {
    pub fn new(
        field: &'f mut Field<N>,
        site: &'f Site<N>,
        level: usize,
        ko: Option<(usize, Color)>,
    ) -> Self {
        let start = field.goban.depth();
        let watched = site.weak | site.zone | field.goban.near(&site.neutral);
        let (weaknesses, defences, solved) = Default::default();
        Solver {
            field,
            site,
            level,
            effort: 0,
            weaknesses,
            defences,
            solved,
            deepest: 0,
            start,
            ko,
            watched,
            dice: None,
        }
    }

    pub fn solve(&mut self, color: Color) -> Line {
        self.effort = EFFORT;
        self.best_line(self.first_turn(color))
    }

    /// One of the ways in which players who take no care over the order would fill the site.
    pub fn sample(&mut self, color: Color, seed: u64) -> Line {
        self.solved.clear();
        (self.dice, self.effort) = (Some(Dice::seeded(seed)), 0);
        self.best_line(self.first_turn(color))
    }

    fn first_turn(&self, color: Color) -> Turn<N> {
        let (unread, assured) =
            (ByColor::new(self.watched, self.watched), ByColor::new(i32::MIN, i32::MAX));
        Turn { color, passed: false, unread, assured }
    }

    pub fn weakness_now(&mut self, color: Color) -> Option<Weakness<N>> {
        self.weakness(color, self.watched)
    }

    fn key(&self, color: Color) -> Key {
        (self.field.goban.hash(), color)
    }

    fn weakness(&mut self, color: Color, among: Bits<N>) -> Option<Weakness<N>> {
        let key = self.key(color);
        let weakness = *self
            .weaknesses
            .entry(key)
            .or_insert_with(|| self.field.weakness(color, among, self.level));
        self.deepest = self.deepest.max(weakness.map_or(0, |weakness| weakness.level));
        weakness
    }

    /// The watched stones whose safety a stone here bears on.
    fn stirred(&self, at: usize) -> Bits<N> {
        let goban = &self.field.goban;
        let mut stirred = goban.near(&Bits::single(at));
        for most in [4, 2] {
            for chain in
                goban.chains_in(stirred & goban.occupied()).filter(|chain| chain.freedom <= most)
            {
                stirred |= goban.near(&(chain.stones | chain.liberties));
            }
        }
        goban
            .chains_in(stirred & goban.occupied())
            .filter(|chain| chain.stones.meets(&self.watched))
            .fold(Bits::EMPTY, |all, chain| all | chain.stones)
    }

    /// The capture of living stones that stand in atari when the record stops, as in the last ko.
    fn capture(&mut self, color: Color) -> Option<usize> {
        let goban = &self.field.goban;
        let prey = goban
            .chains_in(self.site.weak & self.field.living(color.opponent()))
            .filter(|chain| chain.freedom == 1);
        let at = prey
            .filter_map(|chain| chain.liberties.first())
            .find(|&at| goban.is_legal(at, color) && self.ko != Some((at, color)));
        at.filter(|_| goban.depth() == self.start)
    }

    /// The best line after `color` plays here and `next` is to move; none if a stone that must be
    /// safe is not.
    fn line_after(
        &mut self,
        at: usize,
        color: Color,
        mut next: Turn<N>,
        must_be_safe: bool,
    ) -> Option<Line> {
        let mark = self.field.mark();
        let stirred = self.stirred(at);
        self.field.play(at, color);
        let stirred = stirred | self.stirred(at);
        next.unread = next.unread.map(|unread| unread | stirred);
        let mut line = None;
        if !must_be_safe || self.weakness(color, stirred).is_none() {
            if must_be_safe {
                next.unread[color] = Bits::EMPTY;
            }
            line = Some(self.best_line(Turn { passed: false, ..next }));
        }
        self.field.restore(mark);
        line.map(|mut line| {
            line.moves.push((color, at));
            line.forced = [false, line.forced[0]];
            line
        })
    }

    /// Fills a neutral point that neither player can take as things stand, with the fewest moves.
    fn completion(&mut self, turn: Turn<N>) -> Option<Line> {
        let left = self.site.neutral & self.field.neutral();
        let mut lines = Vec::new();
        for (at, color) in
            left.iter().take(3).flat_map(|at| [(at, turn.color), (at, turn.color.opponent())])
        {
            if self.effort < 0 && !lines.is_empty() {
                break;
            }
            let Some(backfill) = self.field.backfill(at, color, self.level, 2) else { continue };
            let mark = self.field.mark();
            backfill.iter().for_each(|&point| self.field.play(point, color));
            let next =
                Turn { color: color.opponent(), assured: ByColor::new(i32::MIN, i32::MAX), ..turn };
            let line = self.line_after(at, color, next, false);
            self.field.restore(mark);
            lines.extend(line.map(|mut line| {
                line.moves.extend(backfill.into_iter().rev().map(|point| (color, point)));
                line
            }));
        }
        lines.into_iter().min_by_key(|line| (line.collapses, line.moves.len()))
    }

    fn best_line(&mut self, turn: Turn<N>) -> Line {
        let key = (self.key(turn.color), turn.passed);
        if let Some((line, assured)) = self.solved.get(&key) {
            let (at_most, at_least) =
                (line.lead <= assured[Color::Black], line.lead >= assured[Color::White]);
            if (!at_most || line.lead <= turn.assured[Color::Black])
                && (!at_least || line.lead >= turn.assured[Color::White])
            {
                return line.clone();
            }
        }
        self.effort = if self.field.budget < 0 { -1 } else { self.effort - 1 };
        let line = self.search(turn);
        self.solved.insert(key, (line.clone(), turn.assured));
        line
    }

    fn search(&mut self, turn: Turn<N>) -> Line {
        let (color, enemy) = (turn.color, turn.color.opponent());
        let end = |solver: &Self, collapses| Line {
            lead: solver.field.lead(),
            collapses,
            ..Line::default()
        };
        if self.field.goban.depth() > self.start + MOST_MOVES {
            return end(self, true);
        }
        let mut next = Turn { color: enemy, ..turn };
        let mut best: Option<Line> = None;
        // Returns whether there is no need to look further.
        let mut offer = |line: Option<Line>, next: &mut Turn<N>| {
            let Some(line) = line else { return false };
            let is_better =
                |than: i32| if color == Color::Black { line.lead > than } else { line.lead < than };
            let cuts = line.lead == next.assured[enemy] || is_better(next.assured[enemy]);
            if is_better(next.assured[color]) {
                next.assured[color] = line.lead;
            }
            if best.as_ref().is_none_or(|best| is_better(best.lead)) {
                best = Some(line);
            }
            cuts
        };
        let mut is_done = false;
        if let Some(at) = self.capture(color).filter(|_| !turn.passed) {
            is_done = offer(self.line_after(at, color, next, false), &mut next);
        }
        if let Some(weakness) = self.weakness(color, turn.unread[color]) {
            let key = self.key(color);
            let find = || self.field.defences(color, &weakness, turn.unread[color], self.level);
            let (moves, mends) = self.defences.entry(key).or_insert_with(find).clone();
            // A player who needs two moves would have made the first in good time.
            if mends {
                next.unread[color] = Bits::EMPTY
            } else {
                next.color = color
            }
            for &at in moves.iter().take(if mends { MOST_DEFENCES } else { 1 }) {
                let line = self.line_after(at, color, next, false).map(|line| Line {
                    collapses: line.collapses || !mends,
                    forced: [true, line.forced[1]],
                    ..line
                });
                if offer(line, &mut next) || self.effort < 0 {
                    break;
                }
            }
            return best.unwrap_or_else(|| end(self, true));
        }
        next.unread[color] = Bits::EMPTY;
        let mut has_moved = false;
        let mut fills = self.fills(color);
        if let Some(dice) = &mut self.dice {
            (1..fills.len()).for_each(|last| fills.swap(last, dice.below(last + 1)));
        }
        for at in fills {
            if is_done {
                break;
            }
            let line = self.line_after(at, color, next, true);
            has_moved |= line.is_some();
            is_done = offer(line, &mut next) || (has_moved && self.effort < 0);
        }
        if !is_done && !turn.passed {
            offer(Some(self.best_line(Turn { passed: true, ..next })), &mut next);
        }
        // Someone has to fill each neutral point in the end.
        if !is_done && turn.passed && has_moved {
            offer(self.completion(next), &mut next);
        }
        best.or_else(|| self.completion(next)).unwrap_or_else(|| end(self, false))
    }

    /// The neutral points that `color` may take, the most pressing first; only one of those that
    /// do the same.
    fn fills(&self, color: Color) -> Vec<usize> {
        let (field, goban) = (&*self.field, &self.field.goban);
        let effect = |at: usize| {
            let mut touched = goban.around(at).map(|next| match goban.cell(next) {
                Cell::Stone(stone)
                    if goban.chain(next).freedom > 5 && !self.site.weak.has(next) =>
                {
                    usize::from(stone == color)
                }
                Cell::Stone(_) => goban.head(next),
                Cell::Empty => next,
                Cell::Edge => 0,
            });
            touched.sort_unstable();
            (0..3).for_each(|index| {
                if touched[index] == touched[index + 1] {
                    touched[index] = 0
                }
            });
            touched.sort_unstable();
            touched
        };
        let urgency = |at: usize| {
            let weak = goban
                .around(at)
                .into_iter()
                .filter(|&next| self.site.weak.has(next) && goban.color(next).is_some());
            let pressure = |next: usize| {
                i32::from(goban.chain(next).freedom) * 2
                    + i32::from(goban.color(next) == Some(color))
            };
            let joins = goban.chains_near(&Bits::single(at), color).count() as i32;
            weak.map(pressure).min().unwrap_or(20) - joins
        };
        let open = self.site.neutral & field.neutral() & goban.near(&field.living(color));
        let open =
            open.iter().filter(|&at| field.is_sound(at, color) && !field.takes_living(at, color));
        let mut fills: Vec<_> = open.map(|at| (urgency(at), effect(at), at)).collect();
        fills.sort_unstable();
        fills.dedup_by_key(|fill| fill.1);
        fills.into_iter().map(|fill| fill.2).collect()
    }
}
