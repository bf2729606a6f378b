//! What comes of each move that a student might try in a problem.

use super::appraisal::Depth;
use super::bits::Bits;
use super::goban::{Goban, on_goban};
use super::orientation::Orientation;
use super::prover::{Arena, Attempt, Fate, Line, Prover};
use super::reading::Question;
use super::scene::Scene;
use super::status;
use crate::go::{Color, Point};

/// The positions that are read at an effort of 1, for one move and for a whole problem.
const MOVE_BUDGET: i64 = 120_000;
const PROBLEM_BUDGET: i64 = 4_000_000;

/// A move other than the answer.
pub(crate) struct Try {
    pub point: Point,
    /// Whether it does as well as the answer.
    pub works: bool,
    /// Whose group is at stake, and what becomes of it.
    pub outcome: (Color, Fate),
    /// The opponent's best play after it. Empty if he needs no move, or achieves nothing.
    pub reply: Line,
}

/// Each line leads from the problem to one of the student's turns, and ends with the answer there. A
/// turn gets no tries unless the solver agrees that this answer achieves something. A move that could
/// not be read out gets none either.
pub(crate) fn tries(scene: &Scene, depth: Depth, lines: &[Line]) -> Vec<Vec<Try>> {
    let turn = Orientation::of(scene, &[]);
    let turned = turn.scene(scene);
    on_goban!(&turned.position, |goban| read(goban, (&turned, turn), depth, lines))
}

struct Trial<const N: usize> {
    goban: Goban<N>,
    arena: Arena<N>,
    depth: Depth,
    budget: i64,
}

fn read<const N: usize>(
    mut goban: Goban<N>,
    (scene, turn): (&Scene, Orientation),
    depth: Depth,
    lines: &[Line],
) -> Vec<Vec<Try>> {
    goban.ko = scene.ko.map(|point| (goban.index(point), scene.to_play));
    let Depth { effort, attacker_can_wait, .. } = depth;
    let (alive, focus) = (Bits::EMPTY, Bits::EMPTY);
    let question =
        Question { dead: None, alive, focus, effort, is_thorough: true, attacker_can_wait };
    let readings = status::judge(&goban, scene, question).readings;
    let Some(reading) = readings.iter().find(|it| it.attacked.fate < it.defended.fate) else {
        return Vec::new();
    };
    let budget = PROBLEM_BUDGET * i64::from(effort);
    let mut trial = Trial { goban: goban.clone(), arena: reading.arena, depth, budget };
    let at_turn = |line: &Line| {
        let (answer, before) = line.split_last()?;
        let index = |point| goban.index(turn.point(point));
        trial.goban = goban.clone();
        for &(color, point) in before {
            let (at, color) = (index(point?), turn.color(color));
            trial.goban.is_legal(at, color).then(|| trial.goban.play(at, color))?;
        }
        trial.all(index(answer.1?), turn)
    };
    lines.iter().map(at_turn).map(Option::unwrap_or_default).collect()
}

impl<const N: usize> Trial<N> {
    /// White's best after a move or a pass. On the turned board the student is Black.
    fn after(&mut self, at: Option<usize>) -> Option<Attempt> {
        let mut goban = self.goban.clone();
        match at {
            Some(at) => {
                goban.is_legal(at, Color::Black).then(|| _ = goban.play(at, Color::Black))?
            }
            None => goban.ko = None,
        }
        let share = self.budget.min(MOVE_BUDGET * i64::from(self.depth.effort));
        let mut prover = Prover::new(&goban, &self.arena, share).filter(|_| share > 0)?;
        prover.attacker_can_wait = self.depth.attacker_can_wait;
        let found = prover.attempt(Color::White);
        self.budget -= share - prover.budget;
        found
    }

    fn all(&mut self, answer: usize, turn: Orientation) -> Option<Vec<Try>> {
        let (Arena { defender, inside, fringe, .. }, empty) = (self.arena, self.goban.empty);
        let (aim, tenuki) = (self.after(Some(answer))?.fate, self.after(None)?);
        let works = |fate: Fate| if defender == Color::Black { fate >= aim } else { fate <= aim };
        if works(tenuki.fate) {
            return None;
        }
        // A move against the wall is neither read nor a move elsewhere.
        let wall = self.goban.near(&self.arena.wall(&self.goban));
        let mut tries = Vec::new();
        for at in empty.iter().filter(|&at| at != answer) {
            let found = match () {
                () if (inside | fringe).has(at) => self.after(Some(at)),
                () => Some(tenuki.clone()).filter(|_| !wall.has(at) || defender == Color::White),
            };
            let back = |&(color, point): &(Color, Option<Point>)| {
                (turn.color(color), point.map(|at| turn.point_back(at)))
            };
            tries.extend(found.map(|Attempt { fate, line, .. }| Try {
                point: turn.point_back(self.goban.point(at)),
                works: works(fate),
                outcome: (turn.color(defender), fate),
                reply: line.iter().map(back).collect(),
            }));
        }
        Some(tries)
    }
}
