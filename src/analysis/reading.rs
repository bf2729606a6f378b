//! Which groups the prover is asked about, and what is made of its answers.

use std::cmp::Reverse;

use super::bits::Bits;
use super::goban::Goban;
use super::groups::{DOUBT, Group};
use super::net::Owners;
use super::prover::{Arena, Attempt, Fate, Prover};
use crate::go::Color;

/// The positions that the prover may read at an effort of 1: for a problem, and for all the other
/// groups of a board together.
const PROBLEM_BUDGET: i64 = 2_000_000;
const BOARD_BUDGET: i64 = 200_000;
/// In a game a group gets so many, and so many more for each stone that the net may have misjudged.
const GROUP_BUDGET: (f32, f32) = (1_200.0, 12_000.0);
/// For a question on the side.
const SMALL_BUDGET: i64 = 3_000;
/// The most empty points of an arena that is read unasked, if the net is in doubt and if it is sure.
const MOST_ROOM: [usize; 2] = [18, 12];
const FEWEST_STONES: usize = 3;
/// A group that holds a point beyond its arena more firmly than this has a way out.
const WAY_OUT: f32 = 0.3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Life {
    Dead,
    Unsettled,
    Seki,
    Alive,
    UnconditionallyAlive,
}

/// What is asked, and what the players or the user have said.
#[derive(Clone, Copy)]
pub(super) struct Question<const N: usize> {
    pub dead: Option<Bits<N>>,
    pub alive: Bits<N>,
    /// The group here is read as a problem would be.
    pub focus: Bits<N>,
    pub effort: u32,
    /// Whether a game that is still in play is read as closely as a position that was set up.
    pub is_thorough: bool,
    pub attacker_can_wait: bool,
}

/// It decides how much is read.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Problem,
    /// Another position that was set up, or one that is looked at closely.
    Study,
    Game,
}

/// What the prover has found of a group.
pub(super) struct Reading<const N: usize> {
    pub arena: Arena<N>,
    /// The enemy's stones inside, whose life is its death.
    pub intruders: Bits<N>,
    pub attacked: Attempt,
    pub defended: Attempt,
    /// Whether it holds on the whole board, whatever the net thinks of the stones round it.
    pub is_proved: bool,
    /// Whether it is dead only because the attacker can wait, as bent four is.
    pub needs_waiting: bool,
}

impl<const N: usize> Reading<N> {
    pub fn life(&self) -> Life {
        match (self.attacked.fate, self.defended.fate) {
            (_, Fate::Dead) => Life::Dead,
            (Fate::Dead | Fate::Ko, _) => Life::Unsettled,
            (_, Fate::Seki) => Life::Seki,
            _ => Life::Alive,
        }
    }
}

/// What is believed before any reading.
pub(super) struct Reader<'s, const N: usize> {
    pub groups: &'s [Group<N>],
    pub owners: &'s Owners,
    pub dead: Bits<N>,
    /// Unconditionally alive.
    pub proven: Bits<N>,
}

impl<const N: usize> Reader<'_, N> {
    /// Reads the groups that are worth it, within the budget for this `kind` of position.
    /// Also gives the stones for which the budget was too small.
    pub fn read(
        &self,
        goban: &Goban<N>,
        question: Question<N>,
        kind: Kind,
    ) -> (Vec<Reading<N>>, Bits<N>) {
        let mut arenas = self.arenas(goban, question.alive, kind);
        arenas.sort_by_cached_key(|(group, arena)| {
            let is_doubted = kind != Kind::Problem && group.is_in_doubt();
            Reverse((arena.key.meets(&question.focus), is_doubted, arena.weight(goban)))
        });
        let (effort, mut readings) = (i64::from(question.effort), Vec::<Reading<N>>::new());
        let (mut left, mut cut_short) = (effort * BOARD_BUDGET, Bits::EMPTY);
        for (index, (group, arena)) in arenas.into_iter().enumerate() {
            let is_main = arena.key.meets(&question.focus)
                || (kind == Kind::Problem && arena.weight(goban) > 0);
            let is_problem = index == 0 && is_main;
            let is_read =
                readings.iter().any(|read| (read.arena.key | read.intruders).meets(&arena.key));
            if is_read || !(is_problem || self.can_be_read(goban, group, &arena, kind)) {
                continue;
            }
            let doubt = group.doubt().max(self.doubt_inside(goban, &arena) / 2.0);
            let worth = GROUP_BUDGET.0 + GROUP_BUDGET.1 * doubt * arena.key.len() as f32;
            let budget = match kind {
                _ if is_problem => effort * PROBLEM_BUDGET,
                Kind::Game => (left / 2).min(effort * worth as i64),
                _ => left / 2,
            };
            let Some(mut prover) = Prover::new(goban, &arena, budget) else { continue };
            if is_problem || kind != Kind::Game || self.may_be_wrong(goban, &arena, &mut prover) {
                prover.attacker_can_wait = question.attacker_can_wait;
                // A wall that is short of liberties may be no better off than the group, as in a seki.
                let is_trusted = kind == Kind::Problem
                    || arena.key.meets(&self.dead)
                    || arena.has_sound_wall(goban, self.proven);
                let reading = self.reading(goban, &arena, &mut prover);
                if reading.is_none() {
                    cut_short |= arena.key;
                }
                readings
                    .extend(reading.filter(|reading| is_trusted || reading.life() != Life::Dead));
            }
            left -= if is_problem { 0 } else { budget - prover.budget };
        }
        (readings, cut_short)
    }

    fn arenas(&self, goban: &Goban<N>, alive: Bits<N>, kind: Kind) -> Vec<(&Group<N>, Arena<N>)> {
        let is_sure = |group: &&Group<N>| !group.is_in_doubt() && group.chance() > 0.5;
        let sure = self
            .groups
            .iter()
            .filter(is_sure)
            .fold(self.proven | alive, |all, group| all | group.stones);
        let (is_problem, mut seen) = (kind == Kind::Problem, Bits::EMPTY);
        let arenas = self.groups.iter().filter_map(|group| {
            let main = goban.chains_in(group.stones).max_by_key(|chain| chain.size)?;
            let stone = main.stones.first().filter(|&stone| !seen.has(stone))?;
            // The net knows games, and is no judge of who is safe in a problem.
            let friends = if is_problem || is_sure(&group) {
                Bits::EMPTY
            } else {
                sure & goban.stones[group.color]
            };
            let mut arena = Arena::around(goban, stone, self.proven | friends, is_problem.into())?;
            if !is_problem {
                // A living neighbour must not stand for a stone that has been given up.
                arena.key = arena.key & group.stones;
                if arena.intruders(goban).has_several() {
                    let chains = goban.chains_in(arena.key).filter(|chain| chain.size > 1);
                    arena.precious = chains.fold(Bits::EMPTY, |all, chain| all | chain.stones);
                }
            }
            seen |= arena.key;
            Some((group, arena))
        });
        arenas.collect()
    }

    /// Whether the arena is small, and what it assumes of the outside is what the net thinks too.
    fn can_be_read(
        &self,
        goban: &Goban<N>,
        group: &Group<N>,
        arena: &Arena<N>,
        kind: Kind,
    ) -> bool {
        let is_in_doubt = group.is_in_doubt() || self.doubt_inside(goban, arena) > DOUBT;
        let most = MOST_ROOM[usize::from(kind == Kind::Game && !is_in_doubt)];
        let is_hemmed_in = |at: usize| self.owners.0[at] * arena.defender.sign() as f32 <= WAY_OUT;
        (arena.inside & goban.empty).len() <= most
            && arena.key.len() >= FEWEST_STONES
            && !arena.wall(goban).meets(&self.dead)
            && arena.fringe.iter().all(is_hemmed_in)
    }

    /// The greatest chance that stones inside, which look dead, are not.
    fn doubt_inside(&self, goban: &Goban<N>, arena: &Arena<N>) -> f32 {
        let intruders = arena.intruders(goban) & self.dead;
        let inner = self.groups.iter().filter(|inner| (inner.stones & intruders).has_several());
        inner.map(Group::doubt).fold(0.0, f32::max)
    }

    /// Whether the player who loses here, as the net sees it, has any chance by moving first.
    fn may_be_wrong(&self, goban: &Goban<N>, arena: &Arena<N>, prover: &mut Prover<'_>) -> bool {
        let may_be_seki = self.doubt_inside(goban, arena) > DOUBT / 10.0;
        let (loser, hope) = match arena.key.meets(&self.dead) {
            true => (arena.defender, Fate::Ko),
            false => (arena.defender.opponent(), if may_be_seki { Fate::Seki } else { Fate::Ko }),
        };
        prover.has_a_chance(loser, hope) == Some(true)
    }

    fn reading(
        &self,
        goban: &Goban<N>,
        arena: &Arena<N>,
        prover: &mut Prover<'_>,
    ) -> Option<Reading<N>> {
        let (color, is_closed) = (arena.defender, arena.is_closed(goban));
        if is_closed {
            prover.most_to_confirm = prover.budget;
        }
        // Black is the player to play, and half of the budget is kept for the other.
        let reserve = prover.budget / 2;
        prover.budget -= reserve;
        let own = prover.attempt(Color::Black);
        prover.budget += reserve;
        let own = own?;
        let is_hopeless = own.fate == if color == Color::Black { Fate::Dead } else { Fate::Alive };
        let other = if is_hopeless { own.clone() } else { prover.attempt(Color::White)? };
        let (defended, attacked) = if color == Color::Black { (own, other) } else { (other, own) };
        let is_proved = attacked.is_exact
            && defended.is_exact
            && (arena.friends - self.proven).is_empty()
            && (attacked.fate == Fate::Alive
                || (is_closed && arena.has_sound_wall(goban, self.proven)));

        let open = self.groups.iter().fold(Bits::EMPTY, |all, group| all | group.stones);
        let mut intruders = arena.intruders(goban) & open;
        prover.budget += SMALL_BUDGET;
        let needs_waiting = std::mem::take(&mut prover.attacker_can_wait)
            && defended.fate == Fate::Dead
            && !intruders.is_empty()
            && prover.has_a_chance(color, Fate::Ko) == Some(true);
        if attacked.fate == Fate::Alive && !arena.key.meets(&self.dead) {
            // The group may live without taking them, so they have to be read for themselves.
            for chain in goban.chains_in(intruders - self.dead) {
                if self.is_lost(goban, chain.stones) != Some(true) {
                    intruders -= chain.stones;
                }
            }
        }
        Some(Reading { arena: *arena, intruders, attacked, defended, is_proved, needs_waiting })
    }

    fn is_lost(&self, goban: &Goban<N>, chain: Bits<N>) -> Option<bool> {
        let arena = Arena::around(goban, chain.first()?, self.proven, 0)?;
        let has_a_chance =
            Prover::new(goban, &arena, SMALL_BUDGET)?.has_a_chance(arena.defender, Fate::Ko)?;
        Some(!has_a_chance && arena.has_sound_wall(goban, self.proven))
    }
}
