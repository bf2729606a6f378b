//! The part of the board on which a group's life is read.

use crate::analysis::bits::Bits;
use crate::analysis::goban::Goban;
use crate::analysis::regions::Regions;
use crate::go::Color;

/// A space behind the group or its wall with more empty points than this is open country.
const POCKET: usize = 14;

/// Inside a territory: the empty points that an arena grows to, those of a nook that is added to it, and
/// the most liberties of a neighbour that may be drawn into the fight.
const HOME_ROOM: usize = 10;
const NOOK: usize = 3;
const WEAK_NEIGHBOUR: u16 = 4;

/// The group may play only inside, and all that is outside is the attacker's. So a life that is
/// found here is a life on the whole board. A death is sure only if the arena is closed.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::analysis) struct Arena<const N: usize> {
    pub defender: Color,
    /// The points inside, with the stones on them.
    pub inside: Bits<N>,
    /// The empty points next to those. Only the attacker may play here.
    pub fringe: Bits<N>,
    /// The group lives if any of these stones does.
    pub key: Bits<N>,
    /// If it can make two eyes only by giving up some of these, it is left in seki.
    pub precious: Bits<N>,
    /// Its owner's stones and territory outside, which are safe, and to which it may connect.
    pub friends: Bits<N>,
}

impl<const N: usize> Arena<N> {
    /// Follows the chain on `stone` for a `reach` of 0, 1, 2 and so on. `safe` stones cannot be captured.
    pub fn around(goban: &Goban<N>, stone: usize, safe: Bits<N>, reach: u16) -> Option<Self> {
        let (defender, stride) = (goban.color(stone)?, goban.stride);
        let (own, enemy) =
            (goban.stones[defender] - safe, goban.stones[defender.opponent()] - safe);
        let (mut group, mut inside) = (Bits::EMPTY, goban.chain(stone).stones);
        let (mut joined, second_line) = (inside, goban.near(&goban.rim) & goban.empty);
        while joined != group {
            group = joined;
            let mut room = goban.near(&group) & goban.empty;
            // A group runs farthest along the edge, and least far in the open.
            for steps_left in (0..=reach).rev() {
                let lines = [goban.rim & goban.empty, second_line, goban.empty]
                    [usize::from(steps_left.min(2))];
                room |= goban.near(&(room & lines)) & lines;
            }
            inside |= group | room | (goban.near(&(room & second_line)) & goban.rim & goban.empty);
            for chain in goban
                .chains_in(goban.near(&group) & enemy)
                .filter(|chain| chain.liberty_count <= 2 + reach / 2)
            {
                inside |= chain.stones | chain.liberties;
            }
            for rest in [goban.empty | own, goban.board()].map(|points| points - inside) {
                let spaces = (goban.near(&inside) & rest).flooded(&rest, stride).components(stride);
                let pockets = spaces
                    .filter(|space| !space.meets(&safe) && (*space & goban.empty).len() <= POCKET);
                pockets.for_each(|pocket| inside |= pocket);
            }
            let close = group
                .diagonals(stride)
                .into_iter()
                .fold(goban.near(&inside), |all, more| all | more);
            joined |= goban.whole_chains(close & own);
        }
        let held = goban
            .chains_in(goban.near(&inside) & enemy)
            .filter(|chain| (chain.liberties - inside).is_empty());
        let inside = held.fold(inside, |all, chain| all | chain.stones);
        let around = goban.near(&inside) - inside;
        let friends = around & safe & goban.stones[defender];
        // Otherwise any stone that could reach its friends would stand for all.
        let key = if friends.is_empty() { group } else { goban.chain(stone).stones };
        Some(Arena {
            defender,
            inside,
            fringe: around & goban.empty,
            key,
            precious: Bits::EMPTY,
            friends,
        })
    }

    /// Round one `chain` of a finished board. It is safe if it reaches the territory beyond.
    pub fn at_home(
        goban: &Goban<N>,
        regions: &Regions<N>,
        chain: Bits<N>,
        defender: Color,
        safe: Bits<N>,
    ) -> Self {
        let (own, home) = (regions.living[defender] - safe, regions.territory[defender]);
        let mut inside = chain;
        for _ in 0..3 {
            let room = inside | (goban.near(&inside) & home);
            let close = goban.chains_in((goban.near(&room) - room) & (own | (home - goban.empty)));
            let weak = close
                .filter(|chain| chain.liberty_count <= WEAK_NEIGHBOUR || chain.stones.meets(&home));
            let more = weak.fold(room, |all, chain| all | chain.stones);
            if inside != chain && (more & goban.empty).len() > HOME_ROOM {
                break;
            }
            inside = more;
        }
        let rest = home - inside;
        let spaces =
            (goban.near(&inside) & rest).flooded(&rest, goban.stride).components(goban.stride);
        let inside =
            spaces.filter(|space| space.len() <= NOOK).fold(inside, |all, nook| all | nook);
        let held = goban
            .chains_in(goban.near(&inside) & own)
            .filter(|chain| (chain.liberties - inside).is_empty());
        let inside = held.fold(inside, |all, chain| all | chain.stones);
        let friends =
            (goban.near(&goban.near(&inside)) & (regions.living[defender] | home)) - inside;
        Arena { defender, inside, fringe: Bits::EMPTY, key: chain, precious: Bits::EMPTY, friends }
    }

    /// Whether the group could leave only by capturing a part of its wall.
    pub fn is_closed(&self, goban: &Goban<N>) -> bool {
        let passable = goban.empty | (goban.stones[self.defender] & self.inside);
        !self.key.flooded(&passable, goban.stride).meets(&self.fringe)
    }

    /// The attacker's stones that hold the group in, and are taken to be safe.
    pub fn wall(&self, goban: &Goban<N>) -> Bits<N> {
        goban.whole_chains(
            (goban.near(&self.inside) & goban.stones[self.defender.opponent()]) - self.inside,
        )
    }

    /// Whether no part of the wall is short of liberties outside.
    pub fn has_sound_wall(&self, goban: &Goban<N>, safe: Bits<N>) -> bool {
        let mut chains = goban.chains_in(self.wall(goban));
        chains.all(|chain| (chain.liberties - self.inside).len() > 2 || chain.stones.meets(&safe))
    }

    /// The attacker's stones inside that are more than a move away from the outside.
    pub fn intruders(&self, goban: &Goban<N>) -> Bits<N> {
        let outside = goban.board() - self.inside - goban.stones[self.defender];
        let chains = goban.chains_in(self.inside & goban.stones[self.defender.opponent()]);
        let cut_off = chains.filter(|chain| !goban.near(&chain.liberties).meets(&outside));
        cut_off.fold(Bits::EMPTY, |all, chain| all | chain.stones)
    }

    /// How much it looks like a problem: many stones and some room, and little open country beyond.
    pub fn weight(&self, goban: &Goban<N>) -> i32 {
        let open = self.fringe - goban.near(&goban.stones[self.defender.opponent()]);
        let [stones, room, open] =
            [self.key, self.inside & goban.empty, open].map(|points| points.len() as i32);
        2 * stones.min(12) + room.min(10) - 3 * open
    }
}
