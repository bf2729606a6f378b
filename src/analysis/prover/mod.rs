//! Reads whether a group lives.
//!
//! `arena` says where it may play, `problem` makes a small game of that, and `search` reads the game,
//! with `guide` to say what to read first. Life, seki, ko and bent four are the same game on other terms.

mod arena;
pub(crate) mod guide;
mod picture;
mod problem;
mod search;
mod view;

use super::goban::Goban;
use crate::go::{Color, Move};
pub(super) use arena::Arena;
use guide::{GUIDES, Guide, Lesson};
use problem::{PASS, Problem, Terms};
use search::Search;

/// Each player may be given so many ko threats. A ko that survives them is no ko.
const THREATS: i8 = 2;
/// A search takes about 150 bytes for each position.
const MOST_POSITIONS: i64 = 6_000_000;
/// The guide's odds, in doublings, beyond which a position is not read further: at a glance, and
/// in the readings that count.
const GLANCE: f32 = 11.0;
const TRUSTS: [f32; 2] = [16.0, 22.0];
const LONGEST_LINE: usize = 15;
const KO_LINE_BUDGET: i64 = 300_000;

pub(crate) type Line = Vec<Move>;

/// What becomes of a group, from worst to best for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Fate {
    Dead,
    Ko,
    Seki,
    Alive,
}

/// What comes of one player's moving first.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Attempt {
    pub fate: Fate,
    /// Whether every line was read to its end, and none left to the guide.
    pub is_exact: bool,
    /// Empty if he achieves nothing.
    pub line: Line,
}

enum Board {
    Small(Box<Problem<2>>),
    Large(Box<Problem<4>>),
}

pub(super) struct Prover<'g> {
    board: Board,
    defender: Color,
    pub guides: &'g [Guide; 2],
    pub lessons: Option<Vec<Lesson>>,
    /// Whether a ko that only the attacker can start is his, as bent four is by Japanese rules.
    pub attacker_can_wait: bool,
    /// The positions that may still be read.
    pub budget: i64,
    /// Of those, the most that go into confirming each answer.
    pub most_to_confirm: i64,
}

impl Prover<'_> {
    /// `None` if the arena is too large.
    pub fn new<const N: usize>(goban: &Goban<N>, arena: &Arena<N>, budget: i64) -> Option<Self> {
        let small = Problem::of(goban, arena).map(|problem| Board::Small(problem.into()));
        let board = small.or_else(|| Some(Board::Large(Problem::of(goban, arena)?.into())))?;
        Some(Prover {
            board,
            defender: arena.defender,
            guides: &GUIDES,
            lessons: None,
            attacker_can_wait: false,
            budget,
            most_to_confirm: budget / 20 + budget.min(50_000) / 5,
        })
    }

    /// The line by which `first` wins, if he does. `None` if the budget runs out.
    fn wins(
        &mut self,
        first: Color,
        terms: Terms,
        trust: f32,
        hint: &[Move],
    ) -> Option<Option<Line>> {
        fn read<const M: usize>(
            problem: &mut Problem<M>,
            (first, terms, guides): (Color, Terms, (&[Guide; 2], f32)),
            hint: &[Move],
            (budget, lessons): (&mut i64, &mut Option<Vec<Lesson>>),
        ) -> Option<Option<Line>> {
            let (hint, share) = (
                hint.first().and_then(|played| problem.index(played.1?)),
                MOST_POSITIONS.min(*budget),
            );
            let mut search = Search::new(problem, terms, guides, share);
            search.lessons = lessons.take();
            let (wins, mut moves) = (search.solve(first, hint), search.line(first));
            (*budget, *lessons) = (*budget - share + search.budget, search.lessons);
            moves.truncate(LONGEST_LINE);
            while moves.pop_if(|last| *last == PASS).is_some() {}
            let points = moves.into_iter().map(|at| (at != PASS).then(|| problem.point(at)));
            Some(wins?.then(|| [first, first.opponent()].into_iter().cycle().zip(points).collect()))
        }
        let (question, means) =
            ((first, terms, (self.guides, trust)), (&mut self.budget, &mut self.lessons));
        match &mut self.board {
            Board::Small(problem) => read(problem, question, hint, means),
            Board::Large(problem) => read(problem, question, hint, means),
        }
    }

    /// The terms on which a win by `first` is this fate. He has so many threats; fewer than none are the opponent's.
    fn terms(&self, first: Color, fate: Fate, threats: i8) -> Terms {
        let is_about_eyes = fate == if first == self.defender { Fate::Alive } else { Fate::Seki };
        Terms {
            holder: if is_about_eyes { self.defender.opponent() } else { self.defender },
            threats: (if threats < 0 { first.opponent() } else { first }, threats.unsigned_abs()),
            attacker_can_wait: self.attacker_can_wait,
        }
    }

    /// Whether `first` gets this fate or a better one if he has the ko threats, as far as a quick reading can tell.
    pub fn has_a_chance(&mut self, first: Color, fate: Fate) -> Option<bool> {
        Some(self.wins(first, self.terms(first, fate, THREATS), GLANCE, &[])?.is_some())
    }

    fn attempt_with(&mut self, first: Color, trust: f32, hint: &[Move]) -> Option<Attempt> {
        let (most, is_defence) = (THREATS, first == self.defender);
        let mut goal = |fate, threats, hint: &[Move]| {
            let line = self.wins(first, self.terms(first, fate, threats), trust, hint)?;
            Some(line.map(|line| Attempt { fate, is_exact: trust == f32::INFINITY, line }))
        };
        let (best, worst) =
            if is_defence { (Fate::Alive, Fate::Dead) } else { (Fate::Dead, Fate::Alive) };
        if let Some(won) = goal(best, -most, hint)? {
            return Some(won);
        }
        let Some(ko) = goal(Fate::Ko, most, hint)? else {
            let seki = if is_defence { None } else { goal(Fate::Seki, 0, hint)? };
            return Some(seki.unwrap_or(Attempt {
                fate: worst,
                is_exact: trust == f32::INFINITY,
                line: Line::new(),
            }));
        };
        // A ko in which he takes first is better than one for which he needs threats.
        let Some(ko) = goal(Fate::Ko, 0, &ko.line)? else { return Some(ko) };
        Some(if is_defence { goal(Fate::Seki, -most, &ko.line)?.unwrap_or(ko) } else { ko })
    }

    /// Reads again and again, each time with less trust in the guide, and gives the last reading
    /// that was finished. The first only finds a move to begin with.
    pub fn attempt(&mut self, first: Color) -> Option<Attempt> {
        let glance = self.attempt_with(first, GLANCE, &[])?;
        let mut found = self.attempt_with(first, TRUSTS[0], &glance.line)?;
        // Most of the budget is for finding an answer. One that stands so far is seldom overturned.
        let spare = (self.budget - self.most_to_confirm).max(0);
        self.budget -= spare;
        for trust in [TRUSTS[1], f32::INFINITY] {
            let Some(surer) = self.attempt_with(first, trust, &found.line) else { break };
            found = surer;
        }
        self.budget += spare;
        Some(found)
    }
}

/// The play from `opening` until the ko is taken, in which neither player gives the ko up. Only the
/// opening move, if that is not found.
pub(super) fn ko_line<const N: usize>(
    mut goban: Goban<N>,
    arena: &Arena<N>,
    opening: Move,
) -> Line {
    let (mut line, mut budget) = (vec![opening], KO_LINE_BUDGET);
    while let Some(&(player, Some(point))) = line.last().filter(|_| line.len() <= LONGEST_LINE) {
        goban.play(goban.index(point), player);
        if goban.ko.is_some() {
            return line;
        }
        let (Some(mut prover), next) = (Prover::new(&goban, arena, budget), player.opponent())
        else {
            break;
        };
        let mut best = |threats| {
            prover.wins(next, prover.terms(next, Fate::Ko, threats), TRUSTS[0], &[]).flatten()
        };
        let Some(found) = best(0).or_else(|| best(THREATS)) else { break };
        line.push(found.first().copied().unwrap_or((next, None)));
        budget = prover.budget;
    }
    vec![opening]
}

/// Reads each group of a position that looks like a problem, for both players, and keeps what the
/// guide can learn from that.
#[cfg(feature = "train")]
pub(crate) fn lessons(
    position: &crate::go::Position,
    guides: &[Guide; 2],
    reach: u16,
    (trust, budget): (f32, i64),
) -> Vec<Lesson> {
    use super::bits::Bits;
    if !Goban::<7>::fits(position.size()) {
        return Vec::new();
    }
    let goban = Goban::<7>::new(position);
    let stones = goban.chains_in(goban.occupied()).filter_map(|chain| chain.stones.first());
    let arenas = stones.filter_map(|stone| Arena::around(&goban, stone, Bits::EMPTY, reach));
    let small = arenas.filter(|arena| (arena.inside & goban.empty).len() <= 30);
    let prover = small
        .max_by_key(|arena| arena.weight(&goban))
        .and_then(|arena| Prover::new(&goban, &arena, 0));
    let Some(mut prover) = prover else { return Vec::new() };
    (prover.guides, prover.lessons, prover.attacker_can_wait) = (guides, Some(Vec::new()), true);
    for (first, share) in [(Color::Black, 1), (Color::White, 3)] {
        prover.budget = budget / share;
        prover.attempt_with(first, trust, &[]);
    }
    prover.lessons.unwrap_or_default()
}

#[cfg(test)]
mod tests;
