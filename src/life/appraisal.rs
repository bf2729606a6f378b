//! The status of every chain of a position: read out where that can be done, and judged elsewhere.

use super::bits::Bits;
use super::goban::{Chain, Goban, on_goban};
use super::regions::Regions;
use super::scene::Scene;
use super::tactics::Tactics;
use super::tsumego::{self, Attempt, Enclosure, Fate, Line, Solution, Terms};
use crate::board::{Color, Grid, Point};

/// At an effort of 1: the positions that the solver reads for a board with one problem on it, and
/// that the tactical reader does for one chain and for all.
const SOLVER_BUDGET: i64 = 1_000_000;
const CHAIN_BUDGET: i64 = 40_000;
const TACTICS_BUDGET: i64 = 400_000;
/// The empty points of the largest enclosure that is tried.
const MOST_POINTS: usize = 30;
/// With more, it gets only a glance unless it is asked about.
const ROOMY: usize = 22;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Life {
    Dead,
    Unsettled,
    Seki,
    Alive,
    UnconditionallyAlive,
}

impl Life {
    #[cfg_attr(not(feature = "cli"), allow(dead_code))]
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
    /// Whether it was read out, rather than judged.
    pub is_proved: bool,
    /// Whether more effort might prove it.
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
        Case {
            life,
            is_proved,
            is_cut_short: false,
            defence_is_ko: false,
            attack_is_ko: false,
            defence: Line::new(),
            attack: Line::new(),
        }
    }

    #[cfg(feature = "cli")]
    pub fn by_ko(&self) -> bool {
        self.defence_is_ko || self.attack_is_ko
    }

    /// What the budget did not reach is taken from the `judged` status.
    fn solved(Solution { attacked, defended, .. }: Solution, judged: Life) -> Option<Case> {
        let guess = if judged >= Life::Seki { Fate::Alive } else { Fate::Dead };
        let is_proved = attacked.fate.is_some() && defended.fate.is_some();
        let (worst, best) = match (attacked.fate, defended.fate) {
            (None, None) => return None,
            (Some(worst), None) => (worst, guess.max(worst)),
            (worst, Some(best)) => (worst.unwrap_or(guess.min(best)), best),
        };
        let life = match (worst, best) {
            (_, Fate::Dead) => Life::Dead,
            (Fate::Dead | Fate::Ko, _) => Life::Unsettled,
            (_, Fate::Seki) => Life::Seki,
            _ => Life::Alive,
        };
        let [attack, defence] = [attacked, defended].map(|Attempt { fate, line }| {
            // A guess at the first move is worth giving only as a vital point.
            if fate.is_some() || life == Life::Unsettled { line } else { Line::new() }
        });
        Some(Case {
            life,
            is_proved,
            is_cut_short: !is_proved,
            defence_is_ko: best == Fate::Ko,
            attack_is_ko: worst == Fate::Ko,
            defence,
            attack,
        })
    }

    /// The case of the enemy's stones inside, whose life is the group's death.
    fn reversed(&self) -> Case {
        let life = if self.life == Life::Dead { Life::Alive } else { self.life };
        Case {
            life,
            defence_is_ko: self.attack_is_ko,
            attack_is_ko: self.defence_is_ko,
            defence: self.attack.clone(),
            attack: self.defence.clone(),
            ..self.clone()
        }
    }
}

/// How a chain is taken by force if the opponent starts, and then how its owner saves it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Threat {
    pub capture: Option<Line>,
    pub escape: Option<Line>,
}

pub(crate) struct Appraisal {
    pub cases: Vec<Case>,
    /// For each stone, an index into the cases.
    pub case_at: Grid<usize>,
    /// At the first stone of each chain.
    pub threats: Grid<Threat>,
}

#[derive(Clone, Copy)]
pub(crate) struct Reading {
    /// A multiple of the usual budgets.
    pub effort: u32,
    pub attacker_can_wait: bool,
    /// The group here gets the effort that a lone problem would.
    pub focus: Option<Point>,
}

impl Reading {
    pub const USUAL: Reading = Reading { effort: 1, attacker_can_wait: true, focus: None };
}

/// `judged` has the status of each stone without reading.
pub(crate) fn appraise(scene: &Scene, judged: &Grid<Life>, reading: Reading) -> Appraisal {
    on_goban!(&scene.position, |goban| Appraiser::new(goban, scene, judged, reading).run())
}

struct Appraiser<'a, const N: usize> {
    goban: Goban<N>,
    judged: &'a Grid<Life>,
    reading: Reading,
    ko: Option<(Point, Color)>,
    /// The stones that have no case yet, and those that were read to live.
    open: Bits<N>,
    safe: Bits<N>,
    found: Appraisal,
}

impl<'a, const N: usize> Appraiser<'a, N> {
    fn new(mut goban: Goban<N>, scene: &Scene, judged: &'a Grid<Life>, reading: Reading) -> Self {
        let ko = scene.ko.map(|point| (point, scene.to_play));
        goban.ko = ko.map(|(point, color)| (goban.index(point), color));
        let (case_at, threats) =
            (Grid::filled(goban.size, 0), Grid::filled(goban.size, Threat::default()));
        let found = Appraisal { cases: Vec::new(), case_at, threats };
        Appraiser { open: goban.occupied(), safe: Bits::EMPTY, goban, judged, reading, ko, found }
    }

    fn run(mut self) -> Appraisal {
        self.safe = self.judged_as(Life::UnconditionallyAlive);
        self.settle(self.safe, Case::plain(Life::UnconditionallyAlive, true));
        let unsure = self.read_tactics();
        let unsolved = self.solve_enclosures();
        for stone in self.heads(self.open) {
            let (chain, point) = (self.goban.chain(stone).stones, self.goban.point(stone));
            let Threat { capture, escape } = self.found.threats[point].clone();
            let case = match (capture, self.judged[point]) {
                // A stone that can run is still dead in the enemy's territory.
                (Some(_), Life::Dead) if escape.is_some() => Case::plain(Life::Dead, false),
                (Some(attack), _) => Case {
                    life: if escape.is_some() { Life::Unsettled } else { Life::Dead },
                    is_proved: escape.is_none() || !unsure.has(stone),
                    is_cut_short: unsure.has(stone),
                    defence_is_ko: false,
                    attack_is_ko: false,
                    defence: escape.unwrap_or_default(),
                    attack,
                },
                (None, life) => {
                    Case { is_cut_short: unsolved.has(stone), ..Case::plain(life, false) }
                }
            };
            self.settle(chain, case);
        }
        self.pair_sekis();
        self.found
    }

    /// A seki has two sides. Stones that face no enemy in seki are short of eyes for another reason.
    fn pair_sekis(&mut self) {
        let goban = &self.goban;
        let is_in_seki =
            |&at: &usize| self.found.cases[self.found.case_at[goban.point(at)]].life == Life::Seki;
        let seki: Bits<N> = goban.occupied().iter().filter(is_in_seki).collect();
        for color in Color::BOTH {
            let (own, enemy) = (seki & goban.stones[color], seki - goban.stones[color]);
            let facing = goban.near(&(enemy | (goban.near(&enemy) & goban.empty))) & own;
            self.open |=
                own - facing.flooded(&(own | (goban.near(&own) & goban.empty)), goban.stride);
        }
        self.settle(self.open, Case::plain(Life::Alive, false));
    }

    fn judged_as(&self, life: Life) -> Bits<N> {
        self.goban
            .occupied()
            .iter()
            .filter(|&at| self.judged[self.goban.point(at)] == life)
            .collect()
    }

    /// The first stone of each chain, the largest chains first.
    fn heads(&self, stones: Bits<N>) -> Vec<usize> {
        let mut chains: Vec<_> = self.goban.chains_in(stones).collect();
        chains.sort_by_key(|chain| std::cmp::Reverse(chain.size));
        chains.into_iter().filter_map(|chain| chain.stones.first()).collect()
    }

    fn settle(&mut self, stones: Bits<N>, case: Case) {
        let cases = &mut self.found.cases;
        let index = cases.iter().position(|known| *known == case).unwrap_or(cases.len());
        cases.extend((index == cases.len()).then_some(case));
        (stones & self.open).iter().for_each(|at| self.found.case_at[self.goban.point(at)] = index);
        self.open -= stones;
    }

    /// Returns the chains for which the budget ran out.
    fn read_tactics(&mut self) -> Bits<N> {
        let heads = self.heads(self.open);
        let share = CHAIN_BUDGET.min(TACTICS_BUDGET / heads.len().max(1) as i64);
        let mut unsure = Bits::EMPTY;
        for stone in heads {
            let budget =
                if self.is_in_focus(self.goban.chain(stone).stones) { CHAIN_BUDGET } else { share };
            let (budget, point) =
                (budget * i64::from(self.reading.effort), self.goban.point(stone));
            let capture = Tactics::new(&mut self.goban, stone, budget)
                .and_then(|mut tactics| tactics.capture());
            let mut tactics =
                Tactics::new(&mut self.goban, stone, budget).filter(|_| capture.is_some());
            let escape = tactics.as_mut().and_then(Tactics::escape);
            if tactics.is_some_and(|tactics| !tactics.is_sure()) {
                unsure.insert(stone);
            }
            self.found.threats[point] = Threat { capture, escape };
        }
        unsure
    }

    fn is_in_focus(&self, points: Bits<N>) -> bool {
        self.reading.focus.is_some_and(|point| points.has(self.goban.index(point)))
    }

    /// Stones that the opponent can take by force.
    fn capturable(&self, stones: Bits<N>) -> Bits<N> {
        let is_capturable =
            |&stone: &usize| self.found.threats[self.goban.point(stone)].capture.is_some();
        self.goban.whole_chains(self.heads(stones).into_iter().filter(is_capturable).collect())
    }

    /// Failing a closed space, friends that are judged alive are a safe place to connect to.
    fn enclosure(&self, stone: usize, alive: Bits<N>) -> Option<Enclosure<N>> {
        let goban = &self.goban;
        Enclosure::around(goban, stone, self.safe, MOST_POINTS).or_else(|| {
            let friends = (alive & goban.stones[goban.color(stone)?]) - goban.chain(stone).stones;
            let is_doubted = !alive.has(stone) && !friends.is_empty();
            Enclosure::around(goban, stone, self.safe | friends, MOST_POINTS).filter(|_| is_doubted)
        })
    }

    /// Returns the stones for which the budget ran out.
    fn solve_enclosures(&mut self) -> Bits<N> {
        let (alive, dead) = (self.judged_as(Life::Alive), self.judged_as(Life::Dead));
        let mut problems: Vec<(usize, Enclosure<N>)> = Vec::new();
        for stone in self.heads(self.open) {
            problems.extend(self.enclosure(stone, alive).map(|enclosure| (stone, enclosure)));
        }
        // The group that is walled in comes before the stones inside it.
        problems.sort_by_key(|(_, enclosure)| !enclosure.friends(&self.goban).is_empty());
        let mut covered = Bits::EMPTY;
        let is_apart = |(stone, enclosure): &&(usize, Enclosure<N>)| {
            let is_apart = !covered.has(*stone);
            covered |= enclosure.arena;
            is_apart
        };
        // A board with many fights is a game, and nobody waits for each as for a problem.
        let fights = problems.iter().filter(is_apart).count().max(1) as i64;
        let whole = SOLVER_BUDGET * i64::from(self.reading.effort);
        let regions = Regions::of(&self.goban, dead);
        let mut has_focus_to_come = true;
        let (mut left, mut tried) = (whole / fights, Bits::EMPTY);
        for (stone, _) in problems {
            let Some(enclosure) =
                self.enclosure(stone, alive).filter(|_| (self.open - tried).has(stone))
            else {
                continue;
            };
            if enclosure.contradicts(&self.goban, dead - self.safe, &regions) {
                continue;
            }
            let is_focus =
                self.is_in_focus(enclosure.arena) && std::mem::take(&mut has_focus_to_come);
            let budget = if is_focus {
                whole
            } else {
                left.min(whole / fights / fights / self.vastness(&enclosure))
            };
            let unspent = self.solve_group(&enclosure, budget);
            left -= if is_focus { 0 } else { budget - unspent };
            if self.open.has(stone) {
                tried |= enclosure.arena & self.goban.stones[enclosure.defender];
            }
        }
        tried
    }

    /// A wide territory, or a few stones lost in one, would use any budget up and stay unproved.
    fn vastness(&self, enclosure: &Enclosure<N>) -> i64 {
        let (empty, stones) = (
            enclosure.arena & self.goban.empty,
            enclosure.arena & self.goban.stones[enclosure.defender],
        );
        if empty.len() > ROOMY.min(4 * stones.len() + 4) { 200 } else { 1 }
    }

    /// Reads the chain on `stone`, spending no more than a `part` of the budget.
    fn solve_chain(
        &self,
        enclosure: &Enclosure<N>,
        stone: usize,
        budget: &mut i64,
        part: i64,
    ) -> Option<Case> {
        let (goban, judged) = (&self.goban, self.judged[self.goban.point(stone)]);
        let is_closed =
            self.capturable(enclosure.wall(goban) | enclosure.friends(goban)).is_empty();
        let problem = if judged == Life::Dead { enclosure.closed() } else { *enclosure };
        let problem = Enclosure { key: goban.chain(stone).stones, ..problem };
        let terms = Terms {
            budget: *budget / part,
            attacker_can_wait: self.reading.attacker_can_wait,
            ko: self.ko,
        };
        let solution = tsumego::solve(goban, &problem, terms);
        *budget -= solution.positions_read;
        let case = Case::solved(solution, judged)?;
        // Beyond a gap all is taken to be the attacker's, so only life without it is proved.
        let is_reversal = judged == Life::Dead && case.life >= Life::Seki;
        Some(Case {
            is_proved: case.is_proved && is_closed && (enclosure.exits.is_empty() || is_reversal),
            ..case
        })
    }

    /// A living group may still lose a tail. One that it can lose by reading gets its own case.
    fn shares_the_life(
        &mut self,
        enclosure: &Enclosure<N>,
        main: usize,
        tail: usize,
        life: Life,
        budget: &mut i64,
    ) -> bool {
        let (chain, safe) =
            (self.goban.chain(tail).stones, self.safe | self.goban.chain(main).stones);
        // With the main chain taken to be safe the question is small, and a bad answer is final.
        let near =
            Enclosure::around(&self.goban, tail, safe, MOST_POINTS).filter(|_| life == Life::Alive);
        let mut is_read = false;
        for problem in near.iter().chain([enclosure]) {
            let Some(case) =
                self.solve_chain(problem, tail, budget, 2).filter(|case| case.is_proved)
            else {
                continue;
            };
            if case.life < life {
                self.settle(chain, case);
                return false;
            }
            is_read = true;
        }
        is_read || self.capturable(chain).is_empty()
    }

    /// The chain with the most room stands for the group. Returns what is left of the budget.
    fn solve_group(&mut self, enclosure: &Enclosure<N>, mut budget: i64) -> i64 {
        let mut stones = enclosure.arena & self.goban.stones[enclosure.defender] & self.open;
        let mut heads = self.heads(stones);
        let weight = |chain: &Chain<N>| 3 * chain.freedom + chain.size;
        heads.sort_by_key(|&stone| std::cmp::Reverse(weight(self.goban.chain(stone))));
        let Some((&main, others)) = heads.split_first() else { return budget };
        let Some(mut case) = self.solve_chain(enclosure, main, &mut budget, 1) else {
            return budget;
        };
        for &other in others {
            let chain = self.goban.chain(other).stones;
            if case.life >= Life::Seki {
                if !self.shares_the_life(enclosure, main, other, case.life, &mut budget) {
                    stones -= chain;
                }
                continue;
            }
            // The main chain may be given up, or be only a part of a living group.
            let part = self.solve_chain(
                enclosure,
                other,
                &mut budget,
                if case.life == Life::Dead { 2 } else { 16 },
            );
            match part.filter(|part| part.is_proved && part.life > case.life) {
                Some(part) if part.life == Life::Unsettled => case = part,
                Some(part) => self.settle(chain, part),
                None => {}
            }
        }
        if case.life == Life::Alive {
            self.safe |= stones & self.open;
        } else {
            self.settle(enclosure.intruders(&self.goban), case.reversed());
        }
        self.settle(stones, case);
        budget
    }
}
