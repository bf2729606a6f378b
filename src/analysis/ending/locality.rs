//! The surroundings of one chain as a small graph, so that a set of places is one word.
//!
//! A place is an empty point, a stone that may be captured and played under, or any other whole
//! chain. Reading is about three times as fast here as on the board.

use crate::analysis::bits::Bits;
use crate::analysis::goban::{Cell, Goban};
use crate::go::{ByColor, Color};

pub(super) type Places = u64;

const PLACES: usize = Places::BITS as usize;
/// Stands for all liberties that are too far away to be filled.
const BEYOND: usize = PLACES - 1;
/// The most moves in a line.
pub(super) const DEEPEST: usize = 40;
/// The liberties of a chain with more are not followed.
const SHORT: u16 = 5;
/// A larger chain that is captured leaves a liberty for good.
const LARGEST_PLAYED_UNDER: u16 = 5;
const ABSENT: u8 = u8::MAX;

pub(super) fn each(mut places: Places) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let first = (places != 0).then(|| places.trailing_zeros() as usize % PLACES)?;
        places &= places - 1;
        Some(first)
    })
}

pub(super) fn has_several(places: Places) -> bool {
    places & places.wrapping_sub(1) != 0
}

#[derive(Clone, Copy, Default)]
pub(super) struct Chain {
    pub stones: Places,
    /// The places next to its stones.
    pub around: Places,
}

/// A position in a locality. It holds until another move is played from one before it.
#[derive(Clone, Copy)]
pub(super) struct State {
    pub stones: ByColor<Places>,
    pub empty: Places,
    /// Where the player to move may not take back a ko.
    pub ko: Places,
    pub depth: u8,
    /// For each stone, its chain among the locality's.
    pub chain: [u8; PLACES],
}

pub(super) struct Locality {
    /// A point of each place.
    points: [u16; PLACES],
    length: usize,
    around: [Places; PLACES],
    /// The chains at the start, and then the one that each move of the line makes.
    chains: [Chain; 2 * PLACES],
    /// Places that are several stones.
    large: Places,
    /// Places whose surroundings are not all known. The attacker plays no stone there.
    pub distant: Places,
}

impl Locality {
    /// The chain of `stone` is the first place. A chain without a stone in `whole` may be played under.
    pub fn around<const N: usize>(
        goban: &Goban<N>,
        stone: usize,
        whole: Bits<N>,
    ) -> (Locality, State) {
        let mut locality = Locality {
            points: [0; PLACES],
            length: 0,
            around: [0; PLACES],
            chains: [Chain::default(); 2 * PLACES],
            large: 0,
            distant: 1 << BEYOND,
        };
        let mut state = State {
            stones: ByColor::default(),
            empty: 1 << BEYOND,
            ko: 0,
            depth: 0,
            chain: [0; PLACES],
        };
        let mut index = [[ABSENT; 64]; N];
        let mut survey = Survey {
            goban,
            whole,
            locality: &mut locality,
            state: &mut state,
            index: index.as_flattened_mut(),
            strong: ByColor::default(),
        };
        survey.place(stone);
        let mut done = 0;
        while done < survey.locality.length {
            survey.link(done);
            done += 1;
        }
        for place in each(state.stones[Color::Black] | state.stones[Color::White]) {
            locality.chains[usize::from(state.chain[place])].around |= locality.around[place];
        }
        (locality, state)
    }

    pub fn places_of(&self, mut holds: impl FnMut(usize) -> bool) -> Places {
        (0..self.length).fold(0, |all, place| all | Places::from(holds(self.point(place))) << place)
    }

    pub fn point(&self, place: usize) -> usize {
        usize::from(self.points[place])
    }

    pub fn points<const N: usize>(&self, places: Places) -> Bits<N> {
        each(places & !(1 << BEYOND)).map(|place| self.point(place)).collect()
    }

    pub fn next_to(&self, place: usize) -> Places {
        self.around[place % PLACES]
    }

    pub fn near(&self, places: Places) -> Places {
        each(places).fold(places, |all, place| all | self.around[place])
    }

    /// The places that are single points.
    pub fn playable(&self) -> Places {
        !self.large & !(1 << BEYOND)
    }

    pub fn is_one_stone(&self, stones: Places) -> bool {
        !has_several(stones) && stones & self.large == 0
    }

    pub fn chain(&self, state: &State, stone: usize) -> Chain {
        self.chains[usize::from(state.chain[stone % PLACES]) % (2 * PLACES)]
    }

    /// Each chain that has one of these stones, with its liberties.
    pub fn chains_in(
        &self,
        state: &State,
        mut stones: Places,
    ) -> impl Iterator<Item = (Chain, Places)> {
        std::iter::from_fn(move || {
            let chain = self.chain(state, each(stones).next()?);
            stones &= !chain.stones;
            Some((chain, chain.around & state.empty))
        })
    }

    /// The last liberties of those of these stones that can be captured at once.
    pub fn captures_of(&self, state: &State, stones: Places) -> Places {
        let in_atari = self.chains_in(state, stones).filter(|chain| !has_several(chain.1));
        in_atari.fold(0, |all, chain| all | chain.1)
    }

    /// The liberties that a stone here would have, leaving aside what it captures.
    pub fn liberties_after(&self, state: &State, at: usize, color: Color) -> Places {
        let friends = self.chains_in(state, self.next_to(at) & state.stones[color]);
        friends.fold(self.next_to(at) & state.empty, |all, friend| all | friend.1) & !(1 << at)
    }

    pub fn is_self_atari(&self, state: &State, at: usize, color: Color) -> bool {
        let liberties = self.liberties_after(state, at, color);
        !has_several(liberties)
            && liberties & self.distant == 0
            && self.captures_of(state, self.next_to(at) & state.stones[color.opponent()]) == 0
    }

    /// The position after a move on an empty place, unless it is suicide, and what it captures.
    pub fn play(&mut self, state: &State, at: usize, color: Color) -> Option<(State, Places)> {
        let (stone, around, enemy) = (1 << at, self.next_to(at), color.opponent());
        let mut chain = Chain { stones: stone, around };
        for (friend, _) in self.chains_in(state, around & state.stones[color]) {
            chain = Chain {
                stones: chain.stones | friend.stones,
                around: chain.around | friend.around,
            };
        }
        let prey =
            self.chains_in(state, around & state.stones[enemy]).filter(|prey| prey.1 == stone);
        let captured = prey.fold(0, |all, prey| all | prey.0.stones);
        let empty = (state.empty | captured) & !stone;
        if chain.around & empty == 0 {
            return None;
        }
        let mut next = State { empty, ko: 0, depth: state.depth + 1, ..*state };
        next.stones[color] |= stone;
        next.stones[enemy] &= !captured;
        let number = PLACES + usize::from(state.depth) % PLACES;
        self.chains[number] = chain;
        each(chain.stones).for_each(|stone| next.chain[stone] = number as u8);
        if chain.stones == stone && around & empty == captured && self.is_one_stone(captured) {
            next.ko = captured;
        }
        Some((next, captured))
    }
}

/// Numbers the places, nearest first.
struct Survey<'s, const N: usize> {
    goban: &'s Goban<N>,
    whole: Bits<N>,
    locality: &'s mut Locality,
    state: &'s mut State,
    /// The place of each point that has been met.
    index: &'s mut [u8],
    /// The one place of all of a player's chains that have plenty of liberties.
    strong: ByColor<Option<usize>>,
}

impl<const N: usize> Survey<'_, N> {
    /// `None` if there is no room for it.
    #[inline]
    fn place(&mut self, at: usize) -> Option<usize> {
        if self.index[at] == ABSENT {
            self.index[at] = self.new_place(at)? as u8;
        }
        Some(usize::from(self.index[at]))
    }

    fn new_place(&mut self, at: usize) -> Option<usize> {
        let goban = self.goban;
        let color = goban.color(at);
        if color.is_some() && self.index[goban.head(at)] != ABSENT {
            return Some(usize::from(self.index[goban.head(at)]));
        }
        let first = self.locality.length;
        let Some(color) = color else {
            self.state.empty |= Places::from(first < BEYOND) << first;
            return (first < BEYOND).then(|| self.add(at));
        };
        let chain = goban.chain(at);
        if chain.liberty_count > SHORT
            && let Some(place) = self.strong[color]
        {
            return Some(place);
        }
        let is_whole = chain.liberty_count > SHORT
            || chain.size == 1
            || chain.size > LARGEST_PLAYED_UNDER
            || chain.stones.meets(&self.whole);
        if first + if is_whole { 1 } else { usize::from(chain.size) } > BEYOND {
            return None;
        }
        if is_whole {
            self.add(goban.head(at));
            let is_large = chain.size > 1 || chain.liberty_count > SHORT;
            self.locality.large |= Places::from(is_large) << first;
            self.locality.distant |= Places::from(is_large) << first;
            self.strong[color] =
                self.strong[color].or((chain.liberty_count > SHORT).then_some(first));
        } else {
            chain.stones.iter().for_each(|stone| _ = self.add(stone));
        }
        let stones = (1 << self.locality.length) - (1 << first);
        self.state.stones[color] |= stones;
        self.locality.chains[first].stones = stones;
        self.state.chain[first..self.locality.length].fill(first as u8);
        Some(if is_whole { first } else { usize::from(self.index[at]) })
    }

    fn add(&mut self, at: usize) -> usize {
        let place = self.locality.length;
        (self.locality.points[place], self.index[at]) = (at as u16, place as u8);
        self.locality.length += 1;
        place
    }

    fn join(&mut self, place: usize, at: usize) -> bool {
        let Some(other) = self.place(at) else { return false };
        self.locality.around[place] |= 1 << other;
        self.locality.around[other] |= 1 << place;
        true
    }

    fn link(&mut self, place: usize) {
        let (goban, at) = (self.goban, self.locality.point(place));
        let Some(color) = goban.color(at).filter(|_| self.locality.large >> place & 1 != 0) else {
            for next in goban.around(at).into_iter().filter(|&next| goban.cell(next) != Cell::Edge)
            {
                if !self.join(place, next) {
                    self.locality.distant |= 1 << place;
                    self.locality.around[place] |= 1 << BEYOND;
                }
            }
            return;
        };
        let chain = goban.chain(at);
        if chain.liberty_count > SHORT
            || !chain.liberties.iter().all(|liberty| self.join(place, liberty))
        {
            self.locality.around[place] |= 1 << BEYOND;
            return;
        }
        let mut rivals = goban.near(&chain.stones) & goban.stones[color.opponent()];
        while let Some(stone) = rivals.first() {
            let rival = goban.chain(stone);
            if rival.liberty_count <= SHORT {
                self.join(place, stone);
            }
            rivals -=
                if rival.stones.meets(&self.whole) { rival.stones } else { Bits::single(stone) };
        }
    }
}
