//! Can an attacker, moving first, capture any stones that count as alive?
//!
//! He may give atari freely but make only a few other moves, each of which must be a threat. The
//! search follows the fight to the chains that each move touches, so it finds double ataris and
//! squeezes. The defender tries whatever bears on the points that the threat would use.

use super::locality::{Chain, DEEPEST, Locality, Places, State, each, has_several};
use crate::go::Color;

const REMEMBERED: usize = 1024;

#[derive(Clone, Copy)]
pub(super) struct Allowance {
    /// Moves that are not atari.
    pub quiet: u32,
    /// Whether a ko or a seki is success enough.
    pub ko: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Attack {
    pub first: usize,
    /// The places played in it, against any defence.
    pub zone: Places,
}

pub(super) struct Reader<'l> {
    board: &'l mut Locality,
    attacker: Color,
    /// The defender's stones that are worth capturing.
    targets: Places,
    /// The attacker's stones that he cannot afford to lose.
    stakes: Places,
    /// Whether the stakes are taken to be safe, as they will be once their owner has defended them.
    pub stakes_are_safe: bool,
    /// Positions left to look at. Once they are spent, every attack fails.
    pub budget: i32,
    /// Every place that was played.
    pub tried: Places,
    /// Whether an attack failed only for a ko or a seki.
    pub met_ko: bool,
    /// The last answer that refuted an attack at each place.
    answers: [Places; Places::BITS as usize],
    failures: [u16; REMEMBERED],
}

/// The places of each set in turn, none twice.
fn in_order<const K: usize>(sets: [Places; K]) -> impl Iterator<Item = usize> {
    let (mut set, mut seen) = (0, 0);
    std::iter::from_fn(move || {
        loop {
            match each(sets.get(set)? & !seen).next() {
                Some(place) => {
                    seen |= 1 << place;
                    return Some(place);
                }
                None => set += 1,
            }
        }
    })
}

impl<'l> Reader<'l> {
    pub fn new(
        board: &'l mut Locality,
        attacker: Color,
        targets: Places,
        stakes: Places,
        budget: i32,
    ) -> Self {
        Reader {
            board,
            attacker,
            targets,
            stakes,
            stakes_are_safe: false,
            budget,
            tried: 0,
            met_ko: false,
            answers: [0; _],
            failures: [0; REMEMBERED],
        }
    }

    /// A way to capture some target among or around the chains of `focus`.
    pub fn attack(&mut self, state: &State, focus: Places, allowance: Allowance) -> Option<Attack> {
        self.budget -= 1;
        if self.budget < 0 || usize::from(state.depth) > DEEPEST {
            return None;
        }
        let (moves, rescues) = self.attacking_moves(state, focus, allowance.quiet);
        if moves.iter().all(|&places| places == 0) {
            return None;
        }
        let terms = u64::from(allowance.quiet) << 1 | u64::from(allowance.ko);
        let mix = |hash: u64, word: Places| {
            let product = u128::from(hash ^ word) * 0x9E37_79B9_7F4A_7C15;
            (product >> 64) as u64 ^ product as u64
        };
        let key = [state.stones[self.attacker], state.empty, state.ko]
            .into_iter()
            .fold(mix(!0, terms), mix);
        let (slot, key) = (key as usize % REMEMBERED, (key >> 32) as u16 | 1);
        if self.failures[slot] == key {
            return None;
        }
        for at in in_order(moves) {
            let mut next = allowance;
            if state.ko >> at & 1 != 0 {
                self.met_ko = true;
                if !allowance.ko {
                    continue;
                }
                next.ko = false;
            }
            if let Some(zone) = self.try_attack(state, at, focus, next, rescues >> at & 1 != 0) {
                return Some(Attack { first: at, zone: zone | 1 << at });
            }
        }
        self.failures[slot] = key;
        None
    }

    fn try_attack(
        &mut self,
        state: &State,
        at: usize,
        focus: Places,
        allowance: Allowance,
        is_rescue: bool,
    ) -> Option<Places> {
        self.tried |= 1 << at;
        let (state, captured) = self.board.play(state, at, self.attacker)?;
        let own = self.board.chain(&state, at);
        let is_snapback = own.around & state.empty == captured
            && has_several(own.stones)
            && self.board.is_one_stone(captured);
        let takes = captured & self.targets != 0 && !is_snapback;
        let is_ko =
            if takes { state.ko != 0 && state.depth > 1 } else { self.is_seki(&state, own) };
        self.met_ko |= is_ko;
        if (is_ko && allowance.ko) || (takes && !is_ko) {
            return Some(0);
        }
        let focus = focus | (self.board.next_to(at) & state.stones[self.attacker.opponent()]);
        self.refute_defences(&state, focus, at, allowance, is_rescue)
    }

    /// Whether the defender can take no liberty of this chain of the attacker's, now or later.
    fn is_seki(&self, state: &State, chain: Chain) -> bool {
        let (board, defender, liberties) =
            (&*self.board, self.attacker.opponent(), chain.around & state.empty);
        if liberties.count_ones() != 2
            || chain.stones.count_ones() < 3
            || chain.stones & self.stakes != 0
        {
            return false;
        }
        let is_untouchable = |at: usize| {
            board.is_self_atari(state, at, defender)
                && board
                    .chains_in(state, board.next_to(at) & state.stones[defender])
                    .any(|wall| wall.0.stones & self.targets != 0)
                && board.liberties_after(state, at, defender) & !liberties == 0
        };
        let has_prey = |(wall, _): (Chain, Places)| {
            board.captures_of(state, wall.around & state.stones[self.attacker]) != 0
        };
        each(liberties).all(is_untouchable)
            && !board.chains_in(state, board.near(liberties) & state.stones[defender]).any(has_prey)
    }

    /// Also those among them that answer an atari, and so cost no quiet move.
    fn attacking_moves(&self, state: &State, focus: Places, quiet: u32) -> ([Places; 5], Places) {
        let (board, attacker, defender) = (&*self.board, self.attacker, self.attacker.opponent());
        let [mut captures, mut ataris, mut rescues, mut fills, mut preparations] = [0; 5];
        for (chain, liberties) in board.chains_in(state, focus & state.stones[defender]) {
            let liberty_count = liberties.count_ones();
            if liberties & board.distant != 0 || liberty_count > 2 + quiet {
                continue;
            }
            if liberty_count == 1 {
                captures |= liberties;
                continue;
            }
            if chain.stones & self.targets == 0 {
                if liberty_count == 2 && quiet > 0 {
                    preparations |= liberties;
                }
                continue;
            }
            if liberty_count == 2 {
                ataris |= liberties;
            } else if self.gets_away(state, liberties, quiet) {
                continue;
            } else {
                fills |= liberties;
            }
            let has_time = liberty_count < 2 + quiet;
            for (own, room) in board.chains_in(state, chain.around & state.stones[attacker]) {
                let is_stake = own.stones & self.stakes != 0;
                if room & !board.playable() != 0 || (is_stake && self.stakes_are_safe) {
                    continue;
                }
                if !has_several(room) {
                    rescues |= room | board.captures_of(state, own.around & state.stones[defender]);
                }
            }
            for liberty in each(if has_time { liberties } else { 0 }) {
                if board.is_self_atari(state, liberty, attacker) {
                    preparations |= board.liberties_after(state, liberty, attacker);
                } else if liberty_count == 2 {
                    preparations |= board.next_to(liberty) & state.empty;
                }
            }
        }
        (
            [captures, ataris, rescues, fills, preparations].map(|places| places & !board.distant),
            if state.depth > 0 { rescues } else { 0 },
        )
    }

    /// Whether a chain has two ways to more liberties than the attacker has time to fill.
    fn gets_away(&self, state: &State, liberties: Places, quiet: u32) -> bool {
        let gains = |&at: &usize| {
            let after = self.board.liberties_after(state, at, self.attacker.opponent());
            after & self.board.distant != 0 || after.count_ones() > quiet + 2
        };
        each(liberties).filter(gains).nth(1).is_some()
    }

    /// The places that it takes, if no defence to the move at `last` saves every target in `focus`.
    fn refute_defences(
        &mut self,
        state: &State,
        focus: Places,
        last: usize,
        mut allowance: Allowance,
        is_rescue: bool,
    ) -> Option<Places> {
        let (board, attacker, defender) = (&*self.board, self.attacker, self.attacker.opponent());
        let (mut captures, mut zone) = (0, 0);
        for (chain, liberties) in board.chains_in(state, focus & state.stones[defender]) {
            if !has_several(liberties)
                && liberties & board.distant == 0
                && chain.stones & self.targets != 0
                && !self.is_snapback(state, chain)
            {
                captures |= board.captures_of(state, chain.around & state.stones[attacker]);
                zone |= liberties;
            }
        }
        let mut moves = [0, captures, zone, 0, 0, 0];
        if zone == 0 {
            allowance.quiet = allowance.quiet.checked_sub(u32::from(!is_rescue))?;
            let threat = self.attack(&State { ko: 0, ..*state }, focus, allowance)?;
            let room = self.board.chain(state, last).around & state.empty;
            let [races, defences, eyes] = self.guards(state, focus, threat.zone);
            moves = [
                self.answers[last] & (races | defences | eyes),
                if room.count_ones() <= 2 { room } else { 0 },
                1 << threat.first,
                races,
                defences,
                eyes,
            ];
            zone = threat.zone;
        }
        for at in
            in_order(moves.map(|places| places & state.empty & !state.ko & self.board.playable()))
        {
            self.tried |= 1 << at;
            let Some((next, captured)) = self.board.play(state, at, defender) else { continue };
            let lost = captured & self.stakes;
            let refutation = match lost {
                1.. if self.stakes_are_safe => Some(0),
                1.. if next.ko == 0 => None,
                _ => self.attack(&next, focus | 1 << at, allowance).map(|attack| attack.zone),
            };
            if refutation.is_none() {
                self.answers[last] = 1 << at;
            }
            zone |= refutation?;
        }
        Some(zone)
    }

    /// Whether taking this chain in atari would lose more.
    fn is_snapback(&self, state: &State, chain: Chain) -> bool {
        let (board, attacker) = (&*self.board, self.attacker);
        let is_trap = |at: usize| {
            let others = board.next_to(at) & state.stones[attacker.opponent()] & !chain.stones;
            board.next_to(at) & state.stones[attacker] != 0
                && board.liberties_after(state, at, attacker) == 0
                && board.captures_of(state, others) == 0
        };
        board.is_one_stone(chain.stones) && each(chain.around & state.empty).any(is_trap)
    }

    /// Where the chains of `focus` may be defended from an attack that uses `zone`, likeliest first.
    pub fn guards(&self, state: &State, focus: Places, zone: Places) -> [Places; 3] {
        let board = &*self.board;
        let (mut hemming, mut liberties, mut most) = (board.near(zone), 0, 2);
        for (chain, room) in
            board.chains_in(state, (focus | hemming) & state.stones[self.attacker.opponent()])
        {
            if !has_several(room & !zone) && room & board.distant == 0 {
                (hemming, liberties) = (hemming | chain.around, liberties | room);
                most = most.max(room.count_ones());
            }
        }
        let rivals =
            board.chains_in(state, hemming & state.stones[self.attacker]).map(|rival| rival.1);
        let races = rivals
            .filter(|room| room & !board.playable() == 0 && room.count_ones() <= most + 1)
            .fold(0, |all, room| all | room);
        let eyes = board.near(liberties);
        [races & !liberties, liberties | zone, eyes]
            .map(|places| places & state.empty & board.playable())
    }
}
