//! What the prover finds against living stones once the neutral points are gone: a placement, a ko or a
//! seki inside a territory, which the capture reader does not look for.

use super::field::Field;
use super::lines::Plan;
use super::search::Step;
use crate::analysis::benson;
use crate::analysis::bits::Bits;
use crate::analysis::prover::{Arena, Fate, Prover};
use crate::go::Color;

/// A chain with more liberties is safe.
const MOST_LIBERTIES: u16 = 6;
/// The positions that the prover may read at an effort of 1: to see whether there is a threat, to read
/// one out, and for the whole board.
const GLANCE: i64 = 1_000;
const READING: i64 = 8_000;
const BOARD: i64 = 40_000;

pub(in crate::analysis) struct Threat<const N: usize> {
    pub arena: Arena<N>,
    /// What becomes of the chain if the attacker plays first, and if its owner does.
    pub attacked: Fate,
    pub defended: Fate,
    /// The length of the attack.
    pub moves: usize,
    pub answer: Option<usize>,
    /// The dead stones that share the last liberties of the chain.
    pub partners: Bits<N>,
}

impl<const N: usize> Field<N> {
    /// Those against the chains that have no stone in `spared`.
    pub(super) fn threats(&self, spared: Bits<N>) -> Vec<Threat<N>> {
        let (goban, effort) = (&self.goban, i64::from(self.effort));
        let (mut threats, mut left) = (Vec::<Threat<N>>::new(), effort * BOARD);
        for color in Color::BOTH {
            let safe = benson::prove(goban, color).stones;
            let mut chains = Vec::from_iter(goban.chains_in(self.targets(color) - safe));
            chains.retain(|chain| {
                (2..=MOST_LIBERTIES).contains(&chain.liberty_count)
                    && !chain.liberties.meets(&self.regions.neutral)
                    && !chain.stones.meets(&spared)
            });
            chains.sort_by_key(|chain| std::cmp::Reverse(chain.size));
            for chain in chains {
                if left < 0 || threats.iter().any(|found| found.arena.inside.meets(&chain.stones)) {
                    continue;
                }
                let arena = Arena::at_home(goban, &self.regions, chain.stones, color, safe);
                let Some(mut prover) = Prover::new(goban, &arena, effort * GLANCE) else {
                    continue;
                };
                prover.attacker_can_wait = true;
                if prover.has_a_chance(color.opponent(), Fate::Seki) == Some(true) {
                    left -= effort * READING;
                    prover.budget += effort * READING;
                    threats.extend(self.threat(arena, &mut prover));
                }
                left -= effort * GLANCE - prover.budget;
            }
        }
        threats
    }

    fn threat(&self, arena: Arena<N>, prover: &mut Prover<'_>) -> Option<Threat<N>> {
        let color = arena.defender;
        let attacked =
            prover.attempt(color.opponent()).filter(|found| found.fate != Fate::Alive)?;
        let defended = prover.attempt(color)?;
        let goban = &self.goban;
        let close = goban.near(&(arena.key | (goban.near(&arena.key) & goban.empty)));
        let partners = goban.chains_in(close & self.dead & goban.stones[color.opponent()]);
        let partners = partners.filter(|chain| chain.liberty_count > 1);
        let answer = defended.line.first().and_then(|played| Some(self.goban.index(played.1?)));
        Some(Threat {
            arena,
            attacked: attacked.fate,
            defended: defended.fate,
            moves: attacked.line.len(),
            answer: answer.filter(|_| defended.fate == Fate::Alive),
            partners: partners.fold(Bits::EMPTY, |all, chain| all | chain.stones),
        })
    }

    /// What meets a threat, on the board where the record stops. If no one move does, its victim has to
    /// take the dead stones off while he still has liberties outside.
    pub(super) fn defence(&mut self, threat: &Threat<N>) -> Option<Plan> {
        let (color, mark) = (threat.arena.defender, self.mark());
        let liberties = self.goban.near(&threat.partners) & self.goban.empty;
        let mut left =
            threat.answer.map_or(liberties, Bits::single) & self.regions.territory[color];
        let mut steps = Vec::new();
        while let Some(at) = left.iter().find(|&at| self.is_sound(at, color)) {
            left.remove(at);
            self.play(at, color);
            steps.push(Step::plain(color, at));
        }
        self.restore(mark);
        let gain = -color.sign() * steps.len() as i32;
        (left.is_empty() && gain != 0).then_some(Plan { gain, steps, leaves_weakness: false })
    }
}
