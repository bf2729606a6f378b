//! The status of every chain of a position, with the moves that show it.

use super::bits::Bits;
use super::goban::{Goban, on_goban};
use super::orientation::Orientation;
use super::prover::{self, Attempt, Fate, Line};
use super::reading::{Life, Question, Reading};
use super::scene::Scene;
use super::status::{self, Status};
use super::tactics::Tactics;
use super::territory;
use crate::go::{Color, Grid, Point};

/// The positions that the capture reader reads at an effort of 1, for one chain and for all.
const CHAIN_BUDGET: i64 = 40_000;
const TACTICS_BUDGET: i64 = 400_000;

impl Life {
    pub fn key(self) -> &'static str {
        match self {
            Life::Dead => "dead",
            Life::Unsettled => "unsettled",
            Life::Seki => "seki",
            Life::Alive => "alive",
            Life::UnconditionallyAlive => "unconditionally-alive",
        }
    }
}

/// What is known of some stones that share a fate.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Case {
    pub life: Life,
    /// Whether it was read out to the end, on no assumption about the rest of the board.
    pub is_proved: bool,
    /// That the stones live, in hundredths, if that is only the net's opinion.
    pub chance: Option<u8>,
    /// Whether more effort might have read it out.
    pub is_cut_short: bool,
    /// Whether the best that its owner gets by starting is a ko, and the best that the opponent does.
    pub defence_is_ko: bool,
    pub attack_is_ko: bool,
    /// The best play if its owner starts, and if the opponent does. Either may be empty.
    pub defence: Line,
    pub attack: Line,
}

impl Case {
    fn plain(life: Life, is_proved: bool) -> Case {
        let (chance, defence_is_ko, attack_is_ko, defence, attack) = Default::default();
        Case {
            life,
            is_proved,
            chance,
            is_cut_short: false,
            defence_is_ko,
            attack_is_ko,
            defence,
            attack,
        }
    }

    pub fn by_ko(&self) -> bool {
        self.defence_is_ko || self.attack_is_ko
    }

    /// The case of the enemy's stones inside, whose life is the group's death.
    fn reversed(self) -> Case {
        let life = match self.life {
            Life::Dead => Life::Alive,
            Life::Alive => Life::Dead,
            shared => shared,
        };
        Case {
            life,
            defence_is_ko: self.attack_is_ko,
            attack_is_ko: self.defence_is_ko,
            defence: self.attack,
            attack: self.defence,
            ..self
        }
    }
}

/// How a chain is taken by force if the opponent starts, and then how its owner saves it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Threat {
    pub capture: Option<Line>,
    pub escape: Option<Line>,
}

/// The move for the player to play, in the weightiest group whose fate it decides.
#[derive(Clone, Debug)]
pub(crate) struct Answer {
    /// Whose group it is.
    pub color: Color,
    pub target: Vec<Point>,
    pub fate: Fate,
    pub is_proved: bool,
    /// It starts with a stone.
    pub line: Line,
}

pub(crate) struct Appraisal {
    pub cases: Vec<Case>,
    /// For each stone, an index into the cases.
    pub case_at: Grid<usize>,
    /// At each stone.
    pub threats: Grid<Threat>,
    pub answer: Option<Answer>,
}

#[derive(Clone, Copy)]
pub(crate) struct Depth {
    /// A multiple of the usual budgets.
    pub effort: u32,
    pub attacker_can_wait: bool,
    /// The group here gets the effort that a problem would.
    pub focus: Option<Point>,
}

impl Depth {
    pub const USUAL: Depth = Depth { effort: 1, attacker_can_wait: true, focus: None };
}

pub(crate) fn appraise(scene: &Scene, depth: Depth) -> Appraisal {
    let turn = Orientation::of(scene, depth.focus.as_slice());
    let (turned, size) = (turn.scene(scene), scene.position.size());
    let (case_at, threats) =
        (Grid::filled(size, usize::MAX), Grid::filled(size, Threat::default()));
    let found = Appraisal { cases: Vec::new(), case_at, threats, answer: None };
    on_goban!(&turned.position, |goban| Appraiser { goban, turn, found }.run(&turned, depth))
}

struct Appraiser<const N: usize> {
    goban: Goban<N>,
    turn: Orientation,
    found: Appraisal,
}

impl<const N: usize> Appraiser<N> {
    fn run(
        mut self,
        scene: &Scene,
        Depth { effort, attacker_can_wait, focus }: Depth,
    ) -> Appraisal {
        self.goban.ko = scene.ko.map(|point| (self.goban.index(point), scene.to_play));
        let point = self.goban.bits(&self.turn.points(focus.as_slice()));
        let focus = if point.meets(&self.goban.empty) { self.goban.near(&point) } else { point };
        let question = Question {
            dead: None,
            alive: Bits::EMPTY,
            focus,
            effort,
            is_thorough: true,
            attacker_can_wait,
        };
        let mut status = status::judge(&self.goban, scene, question);
        for Reading { attacked, defended, arena, .. } in &mut status.readings {
            for Attempt { line, .. } in
                [attacked, defended].into_iter().filter(|attempt| attempt.fate == Fate::Ko)
            {
                let opening = line.first().copied();
                *line = opening.map_or(Line::new(), |opening| {
                    prover::ko_line(self.goban.clone(), arena, opening)
                });
            }
        }
        self.read_tactics(self.goban.occupied() - status.proven, focus, effort.into());
        self.settle(status.proven, Case::plain(Life::UnconditionallyAlive, true));
        self.found.answer = status.readings.iter().find_map(|reading| self.answer(reading));
        for reading in &status.readings {
            let is_taken =
                |at| matches!(self.threat(at), Threat { capture: Some(_), escape: None });
            let is_proved = reading.is_proved
                || (reading.life() == Life::Dead && reading.arena.key.iter().all(is_taken));
            let case = Case {
                defence_is_ko: reading.defended.fate == Fate::Ko,
                attack_is_ko: reading.attacked.fate == Fate::Ko,
                defence: self.line(&reading.defended.line),
                attack: self.line(&reading.attacked.line),
                ..Case::plain(reading.life(), is_proved)
            };
            // A group that lives may still lose a tail.
            let main = self
                .goban
                .chains_in(reading.arena.key)
                .max_by_key(|chain| chain.size)
                .map_or(Bits::EMPTY, |chain| chain.stones);
            let is_tail = |&at: &usize| {
                case.life == Life::Alive && !main.has(at) && self.threat(at).capture.is_some()
            };
            self.settle(
                reading.arena.key - reading.arena.key.iter().filter(is_tail).collect(),
                case.clone(),
            );
            let inside = if case.life == Life::Alive {
                reading.intruders & status.dead
            } else {
                reading.intruders
            };
            self.settle(inside, case.reversed());
        }
        self.settle_the_rest(&status);
        self.found
    }

    fn answer(&self, reading: &Reading<N>) -> Option<Answer> {
        // On the turned board it is always Black to play.
        let own = if reading.arena.defender == Color::Black {
            &reading.defended
        } else {
            &reading.attacked
        };
        let matters = reading.attacked.fate < reading.defended.fate || own.fate == Fate::Ko;
        own.line.first()?.1.filter(|_| matters).map(|_| Answer {
            color: self.turn.color(reading.arena.defender),
            target: self.turn.points_back(self.goban.points(reading.arena.key)),
            fate: own.fate,
            is_proved: reading.is_proved,
            line: self.line(&own.line),
        })
    }

    fn line(&self, line: &Line) -> Line {
        line.iter()
            .map(|&(color, point)| {
                (self.turn.color(color), point.map(|point| self.turn.point_back(point)))
            })
            .collect()
    }

    fn place(&self, at: usize) -> Point {
        self.turn.point_back(self.goban.point(at))
    }

    fn threat(&self, at: usize) -> &Threat {
        &self.found.threats[self.place(at)]
    }

    /// Gives the case to those of the stones that have none yet.
    fn settle(&mut self, stones: Bits<N>, case: Case) {
        let cases = &mut self.found.cases;
        let index = cases.iter().position(|known| *known == case).unwrap_or(cases.len());
        cases.extend((index == cases.len()).then_some(case));
        for point in Vec::from_iter(stones.iter().map(|at| self.place(at))) {
            self.found.case_at[point] = if self.found.case_at[point] == usize::MAX {
                index
            } else {
                self.found.case_at[point]
            };
        }
    }

    fn read_tactics(&mut self, stones: Bits<N>, focus: Bits<N>, effort: i64) {
        let chains = Vec::from_iter(self.goban.chains_in(stones).map(|chain| chain.stones));
        let share = CHAIN_BUDGET.min(TACTICS_BUDGET / chains.len().max(1) as i64);
        for (chain, stone) in chains.into_iter().filter_map(|chain| Some((chain, chain.first()?))) {
            let budget = effort * if chain.meets(&focus) { CHAIN_BUDGET } else { share };
            let capture = Tactics::new(&mut self.goban, stone, budget)
                .and_then(|mut tactics| tactics.capture());
            let escape = capture
                .as_ref()
                .and_then(|_| Tactics::new(&mut self.goban, stone, budget)?.escape());
            let [capture, escape] = [capture, escape].map(|line| line.map(|line| self.line(&line)));
            for point in Vec::from_iter(chain.iter().map(|at| self.place(at))) {
                self.found.threats[point] =
                    Threat { capture: capture.clone(), escape: escape.clone() };
            }
        }
    }

    /// Stones that were not read as a group are dead or not as in a count. Those that live may be in a
    /// seki, or need a move.
    fn settle_the_rest(&mut self, status: &Status<N>) {
        let seki = if status.is_in_play {
            Bits::EMPTY
        } else {
            territory::sekis(&self.goban, status.dead)
        };
        for chain in
            Vec::from_iter(self.goban.chains_in(self.goban.occupied()).map(|chain| chain.stones))
        {
            let Some(stone) = chain.first() else { continue };
            let group = status.groups.iter().find(|group| group.stones.has(stone));
            let case = match self.threat(stone).clone() {
                Threat { capture: Some(attack), escape: None } if status.dead.has(stone) => {
                    Case { attack, ..Case::plain(Life::Dead, true) }
                }
                Threat { capture: Some(attack), escape: Some(defence) }
                    if !status.dead.has(stone)
                        || group.is_some_and(|group| group.chances[0] > 0.5) =>
                {
                    Case { attack, defence, ..Case::plain(Life::Unsettled, false) }
                }
                _ => {
                    let life = if status.dead.has(stone) {
                        Life::Dead
                    } else if seki.has(stone) {
                        Life::Seki
                    } else {
                        Life::Alive
                    };
                    Case {
                        chance: group.map(|group| (100.0 * group.chance()).round() as u8),
                        is_cut_short: status.cut_short.has(stone),
                        ..Case::plain(life, false)
                    }
                }
            };
            self.settle(chain, case);
        }
    }
}
