//! Tactical reading: can an attacker, moving first, capture stones that count as alive?
//!
//! The attacker may give atari freely but make only a few other moves. The search follows the
//! fight to the chains that each move touches, so it finds double ataris and squeezes.

use super::bits::Bits;
use super::goban::{Chain, Goban};
use crate::board::Color;

const MAX_DEPTH: usize = 24;

/// A short list of moves to try, without repeats.
struct Moves {
    points: [u16; 20],
    length: usize,
}

impl Moves {
    fn new() -> Moves {
        Moves { points: [0; 20], length: 0 }
    }

    fn extend(&mut self, points: impl IntoIterator<Item = usize>) {
        for at in points {
            if self.length < self.points.len() && !self.points[..self.length].contains(&(at as u16))
            {
                self.points[self.length] = at as u16;
                self.length += 1;
            }
        }
    }

    fn iter(&self) -> impl Iterator<Item = usize> {
        self.points[..self.length].iter().map(|&at| usize::from(at))
    }
}

pub(super) struct Reader<'g, const N: usize> {
    pub goban: &'g mut Goban<N>,
    pub attacker: Color,
    /// The defender's stones that are worth capturing.
    pub targets: Bits<N>,
    /// The attacker's stones that he cannot afford to lose.
    pub stakes: Bits<N>,
    /// Positions left to look at. Once they are spent, every attack fails.
    pub budget: i32,
    /// The points played in lines that succeeded.
    pub zone: Bits<N>,
    /// Whether the ko rule stopped some attacking move.
    pub met_ko: bool,
    /// Whether the stakes are taken to be safe, as they will be once their owner has defended them.
    pub stakes_are_safe: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Allowance {
    /// Moves that are not atari.
    pub quiet: u16,
    /// Whether the attacker may still take back a ko at once, as if after a threat.
    pub ko: bool,
    pub depth: usize,
}

impl Allowance {
    pub const fn quiet(quiet: u16) -> Allowance {
        Allowance { quiet, ko: false, depth: 0 }
    }
}

impl<'g, const N: usize> Reader<'g, N> {
    pub fn new(
        goban: &'g mut Goban<N>,
        attacker: Color,
        targets: Bits<N>,
        stakes: Bits<N>,
        budget: i32,
    ) -> Self {
        Reader {
            goban,
            attacker,
            targets,
            stakes,
            budget,
            zone: Bits::EMPTY,
            met_ko: false,
            stakes_are_safe: false,
        }
    }

    /// Whether the defender, moving first, can save a chain that is under attack.
    pub fn can_escape(&mut self, chain: Bits<N>, allowance: Allowance) -> bool {
        let Some(stone) = chain.first() else { return true };
        self.defend(chain, stone, Allowance { quiet: allowance.quiet + 1, ..allowance })
    }

    /// A first move that captures some target among or around the chains of `focus`.
    pub fn attack(&mut self, focus: Bits<N>, allowance: Allowance) -> Option<usize> {
        self.budget -= 1;
        if self.budget < 0 || allowance.depth > MAX_DEPTH {
            return None;
        }
        let (attacker, defender) = (self.attacker, self.attacker.opponent());
        for at in self.attacking_moves(focus, allowance).iter() {
            let mut next = Allowance { depth: allowance.depth + 1, ..allowance };
            let ko = self.goban.ko;
            self.met_ko |= ko == Some((at, attacker));
            if ko == Some((at, attacker)) && allowance.ko {
                (self.goban.ko, next.ko) = (None, false);
            }
            let mut wins = false;
            if self.goban.is_legal(at, attacker) {
                let captured = self.goban.play(at, attacker);
                let own = self.goban.chain(at);
                let is_snapback = own.freedom == 1 && own.size > 1 && captured.len() == 1;
                let touched = self
                    .goban
                    .around(at)
                    .into_iter()
                    .filter(|&next| self.goban.color(next) == Some(defender));
                let focus = focus | touched.collect();
                wins = (captured.meets(&self.targets) && !is_snapback)
                    || self.is_seki(at)
                    || !self.defend(focus, at, next);
                self.goban.undo();
            }
            self.goban.ko = ko;
            if wins {
                self.zone.insert(at);
                return Some(at);
            }
        }
        None
    }

    /// Whether the defender can take no liberty of the attacker's chain here, now or later.
    fn is_seki(&self, stone: usize) -> bool {
        let (goban, defender) = (&*self.goban, self.attacker.opponent());
        let chain = goban.chain(stone);
        if chain.freedom != 2 || chain.stones.meets(&self.stakes) {
            return false;
        }
        let is_untouchable = |at: usize| {
            let left = goban.liberties_after(at, defender);
            goban.is_self_atari(at, defender)
                && goban
                    .around(at)
                    .into_iter()
                    .any(|next| self.targets.has(next) && goban.color(next) == Some(defender))
                && (left - chain.liberties).is_empty()
        };
        let has_prey = |own: &Chain<N>| {
            goban.chains_near(&own.stones, self.attacker).any(|prey| prey.freedom == 1)
        };
        chain.liberties.iter().all(is_untouchable)
            && !goban.chains_near(&chain.liberties, defender).any(has_prey)
    }

    fn attacking_moves(&self, focus: Bits<N>, allowance: Allowance) -> Moves {
        let (goban, attacker, defender) = (&*self.goban, self.attacker, self.attacker.opponent());
        let (mut captures, mut ataris, mut quiet) = (Bits::EMPTY, Bits::EMPTY, Bits::EMPTY);
        for chain in goban.chains_in(focus & goban.stones[defender]) {
            let is_target = chain.stones.meets(&self.targets);
            match chain.freedom {
                1 => captures |= chain.liberties,
                2 if is_target => {
                    ataris |= chain.liberties;
                    if allowance.quiet > 0 {
                        // Nets, and approach moves where a liberty cannot be taken at once.
                        for liberty in chain.liberties.iter() {
                            if goban.is_self_atari(liberty, attacker) {
                                quiet |= goban.liberties_after(liberty, attacker);
                            } else {
                                quiet |= goban.near(&Bits::single(liberty)) & goban.empty;
                            }
                        }
                    }
                }
                2 if allowance.quiet > 0 => quiet |= chain.liberties,
                freedom if is_target && freedom <= 2 + allowance.quiet => quiet |= chain.liberties,
                _ => continue,
            }
            if is_target && allowance.quiet > 0 {
                // The stones that hem the target in may need saving first.
                for own in goban.chains_near(&chain.stones, attacker).filter(|own| own.freedom == 1)
                {
                    quiet |= own.liberties;
                    goban
                        .chains_near(&own.stones, defender)
                        .filter(|prey| prey.freedom == 1)
                        .for_each(|prey| quiet |= prey.liberties);
                }
            }
        }
        let mut moves = Moves::new();
        [captures, ataris, quiet].into_iter().for_each(|points| moves.extend(points.iter()));
        moves
    }

    /// Whether the defender, to move after `last`, can save every target in `focus`.
    fn defend(&mut self, focus: Bits<N>, last: usize, mut allowance: Allowance) -> bool {
        let (goban, attacker, defender) = (&*self.goban, self.attacker, self.attacker.opponent());
        let targets = || {
            goban
                .chains_in(focus & goban.stones[defender])
                .filter(|chain| chain.stones.meets(&self.targets))
        };
        let mut moves = Moves::new();
        for chain in targets().filter(|chain| chain.freedom == 1) {
            let prey = goban.chains_near(&chain.stones, attacker).filter(|prey| prey.freedom == 1);
            moves.extend(
                prey.filter_map(|prey| prey.liberties.first()).chain(chain.liberties.first()),
            );
        }
        if moves.length == 0 {
            let Some(quiet) = allowance.quiet.checked_sub(1) else { return true };
            allowance.quiet = quiet;
            let ko = self.goban.ko.take();
            let threat = self.attack(focus, allowance);
            self.goban.ko = ko;
            let Some(threat) = threat else { return true };
            let intruder = self.goban.chain(last);
            moves.extend(intruder.liberties.iter().take(if intruder.freedom <= 2 { 2 } else { 0 }));
            moves.extend([threat]);
            moves.extend(self.guards(focus, 2 + quiet).iter());
        }
        moves.iter().any(|at| {
            if !self.goban.is_legal(at, defender) {
                return false;
            }
            let captured = self.goban.play(at, defender);
            let is_ko = self.goban.ko.is_some();
            let holds = match captured.meets(&self.stakes) {
                true if self.stakes_are_safe => false,
                true if !is_ko => true,
                _ => self.attack(focus | Bits::single(at), allowance).is_none(),
            };
            self.goban.undo();
            if !holds {
                self.zone.insert(at);
            }
            holds
        })
    }

    /// Moves that may help the targets in `focus` that have no more than `freedom` liberties.
    pub fn guards(&self, focus: Bits<N>, freedom: u16) -> Bits<N> {
        let goban = &*self.goban;
        let mut guards = Bits::EMPTY;
        for chain in goban.chains_in(focus & goban.stones[self.attacker.opponent()]) {
            if chain.freedom <= freedom {
                guards |= chain.liberties;
                let rivals = goban.chains_near(&chain.stones, self.attacker);
                rivals
                    .filter(|rival| rival.freedom <= chain.freedom + 1)
                    .for_each(|rival| guards |= rival.liberties);
            }
        }
        guards
    }
}
