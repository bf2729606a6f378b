//! Finds the part of the board on which a group's life is decided.

use crate::board::Color;
use crate::life::bits::Bits;
use crate::life::goban::Goban;
use crate::life::regions::Regions;

/// Empty points beyond which a space behind a wall is open country, and no part of the fight.
const POCKET: usize = 8;
/// How far from its stones a nearly enclosed group is followed, and the most ways out:
/// one at each end of a group on the edge has two points, or three.
const FARTHEST: usize = 3;
const MOST_EXITS: usize = 6;

#[derive(Clone, Copy)]
pub(in crate::life) struct Enclosure<const N: usize> {
    pub defender: Color,
    /// Where stones can be played and captured.
    pub arena: Bits<N>,
    /// The group lives if any of these stones does.
    pub key: Bits<N>,
    /// Empty points outside. A group that gets next to one is out.
    pub exits: Bits<N>,
}

impl<const N: usize> Enclosure<N> {
    /// The enclosure of the chain on `stone`, if it has no more than `most` empty points. The
    /// stones in `safe` cannot be captured.
    pub fn around(goban: &Goban<N>, stone: usize, safe: Bits<N>, most: usize) -> Option<Self> {
        let (defender, chain) = (goban.color(stone)?, goban.chain(stone).stones);
        let passable = (goban.empty | goban.stones[defender]) - safe;
        let room = chain.flooded(&passable, goban.stride);
        let mut enclosure = Enclosure { defender, arena: room, key: chain, exits: Bits::EMPTY };
        if (room & goban.empty).len() > most {
            (enclosure.arena, enclosure.exits) = behind_a_gap(goban, chain, room, most)?;
        }
        while let Some(more) = enclosure.weak_wall(goban, safe, passable) {
            enclosure.arena |= more;
            if (enclosure.arena & goban.empty).len() > most {
                return None;
            }
        }
        Some(enclosure)
    }

    /// The attacker's stones that hold the group in, and are taken to be safe.
    pub fn wall(&self, goban: &Goban<N>) -> Bits<N> {
        goban.whole_chains(
            (goban.near(&self.arena) & goban.stones[self.defender.opponent()]) - self.arena,
        )
    }

    /// The defender's stones outside, to which the group may connect.
    pub fn friends(&self, goban: &Goban<N>) -> Bits<N> {
        goban.whole_chains((goban.near(&self.arena) & goban.stones[self.defender]) - self.arena)
    }

    /// For stones that would be dead beyond the gap too.
    pub fn closed(self) -> Self {
        Enclosure { exits: Bits::EMPTY, ..self }
    }

    /// Whether it rests on what is judged otherwise: on dead stones, or on the attacker's being safe
    /// in what is the defender's territory.
    pub fn contradicts(&self, goban: &Goban<N>, dead: Bits<N>, regions: &Regions<N>) -> bool {
        let beyond = (goban.near(&self.arena) & goban.empty) - self.arena;
        (self.wall(goban) | self.friends(goban)).meets(&dead)
            || beyond.meets(&regions.territory[self.defender])
    }

    /// The attacker's stones inside that are more than a move away from the wall.
    pub fn intruders(&self, goban: &Goban<N>) -> Bits<N> {
        let outside = goban.board() - self.arena - goban.stones[self.defender];
        let chains = goban.chains_in(self.arena & goban.stones[self.defender.opponent()]);
        let cut_off = chains.filter(|chain| !goban.near(&chain.liberties).meets(&outside));
        cut_off.fold(Bits::EMPTY, |all, chain| all | chain.stones)
    }

    /// A chain of the wall that could be captured, with the pockets behind it.
    fn weak_wall(&self, goban: &Goban<N>, safe: Bits<N>, passable: Bits<N>) -> Option<Bits<N>> {
        let outside = passable - self.arena - self.exits;
        goban.chains_in(self.wall(goban) - safe).find_map(|chain| {
            let behind = (goban.near(&chain.stones) & outside).flooded(&outside, goban.stride);
            let is_pocket = |space: &Bits<N>| {
                (*space & goban.empty).len() <= POCKET && !goban.near(space).meets(&self.exits)
            };
            let pockets = behind
                .components(goban.stride)
                .filter(is_pocket)
                .fold(Bits::EMPTY, |all, space| all | space);
            let free = chain.liberties - self.arena - pockets;
            // A liberty that joins it to the rest of the wall is filled from outside.
            let is_first_look = !goban.near(&(self.arena & self.outer(goban))).meets(&chain.stones);
            match free.len() {
                0 => Some(chain.stones | pockets),
                1 if is_first_look && !free.meets(&self.exits) => {
                    Some(chain.stones | pockets | free)
                }
                _ => None,
            }
        })
    }

    /// The empty points of the arena that were added from open country.
    fn outer(&self, goban: &Goban<N>) -> Bits<N> {
        goban.near(&(goban.empty - self.arena - self.exits)) & goban.empty
    }
}

/// The widest space round a chain from which there is only a narrow way out, and that way.
fn behind_a_gap<const N: usize>(
    goban: &Goban<N>,
    chain: Bits<N>,
    room: Bits<N>,
    most: usize,
) -> Option<(Bits<N>, Bits<N>)> {
    let (mut inside, mut found) = (chain, None);
    for step in 1..=FARTHEST {
        inside = goban.near(&inside) & room;
        inside |= goban.whole_chains(goban.near(&inside) & room & goban.occupied());
        if (inside & goban.empty).len() > most {
            break;
        }
        let pockets = (room - inside)
            .components(goban.stride)
            .filter(|space| (*space & goban.empty).len() <= POCKET);
        inside = pockets.fold(inside, |all, space| all | space);
        let exits = (goban.near(&inside) & room) - inside;
        let beyond_edge = exits - goban.near(&goban.rim);
        let is_narrow =
            exits.len() <= MOST_EXITS && (beyond_edge.is_empty() || exits.len() <= MOST_EXITS / 2);
        let is_out = goban.near(&exits).meets(&(inside & goban.occupied()));
        if step > 1 && is_narrow && !is_out && (inside & goban.empty).len() <= most {
            found = Some((inside, exits));
        }
    }
    found
}
