//! Decides which stones are dead.
//!
//! Proof and playouts settle most chains. The rest are joined into groups that live or die as
//! one, and groups that touch into fights. Every outcome of a fight is then weighed as a whole,
//! as the players would have left it: living groups have eyes or a seki, and walls are closed.

use super::benson;
use super::bits::Bits;
use super::evidence::{Evidence, Group};
use super::eyes;
use super::goban::Goban;
use super::model::{Choice, Net};
use super::playout::Playouts;
use super::regions::Regions;
use crate::board::{ByColor, Color};

const PLAYOUTS: u32 = 64;
/// The shares of playouts survived beyond which a group that looks the part is not weighed.
const SURELY_DEAD: f32 = 0.04;
const SURELY_ALIVE: f32 = 0.85;
/// In an opening, only a group that survives less often than this is dead.
const HOPELESS: f32 = 0.1;
/// A board is contested if more of it than this is away from all stones and not firmly held. By the
/// first measure of firmness it is then an opening, and by the second at least still in play.
const MOST_CONTESTED_PERCENT: usize = 8;
const FIRM_HOLDS: [f32; 2] = [0.5, 0.7];
/// A wall that survives so often is not killed for a gap of so many points.
const HOLDS_ITS_OWN: f32 = 0.8;
const WIDEST_GAP: usize = 3;
/// The groups of one fight that are weighed; any others go by the playouts.
const MOST_GROUPS: usize = 6;
/// The fights that are weighed. Only a board in mid-game has more.
const MOST_FIGHTS: usize = 24;

pub(super) struct Status<const N: usize> {
    pub dead: Bits<N>,
    /// Unconditionally alive.
    pub proven: Bits<N>,
    /// Each answer is the stones that die in that fight.
    pub fights: Vec<Choice<Bits<N>>>,
    pub playouts: Playouts<N>,
    /// Whether much of the board is still to be shared out.
    pub is_in_play: bool,
}

impl<const N: usize> Status<N> {
    /// The stones over which a fight could well go another way.
    pub fn doubted(&self) -> Bits<N> {
        let rivals = self
            .fights
            .iter()
            .flat_map(|fight| fight.rivals(0.02).map(|&rival| (rival, *fight.chosen())));
        rivals.fold(Bits::EMPTY, |all, (rival, chosen)| all | (rival - chosen) | (chosen - rival))
    }

    /// Of `stones`, just those in `dead` die, and no fight over them is in doubt.
    pub fn overrule(&mut self, stones: Bits<N>, dead: Bits<N>) {
        self.dead = (self.dead - stones) | dead;
        self.fights.retain(|fight| !fight.answers.iter().any(|answer| answer.meets(&stones)));
    }
}

/// What the players or the user have said.
#[derive(Clone, Copy)]
pub(super) struct Said<const N: usize> {
    pub dead: Option<Bits<N>>,
    pub alive: Bits<N>,
    pub passed: bool,
}

pub(super) fn judge<const N: usize>(goban: &mut Goban<N>, said: Said<N>, net: &Net) -> Status<N> {
    let (mut proven, mut doomed) = (Bits::EMPTY, Bits::EMPTY);
    for color in Color::BOTH {
        let proof = benson::prove(goban, color);
        proven |= proof.stones;
        doomed |= proof.eyes & goban.stones[color.opponent()];
    }
    let mut playouts = Playouts::new(goban);
    playouts.run(goban, PLAYOUTS);
    let mut groups = groups(goban, &playouts, goban.occupied() - proven - doomed);
    let is_stray =
        |group: &&Group<N>| group.survival < if group.stones.len() <= 2 { 0.5 } else { HOPELESS };
    let strays = groups.iter().filter(is_stray).fold(doomed, |all, group| all | group.stones);
    let homes = ByColor::from_fn(|color| walled_in(goban, said.dead.unwrap_or(strays), color));
    let vacant =
        goban.empty - goban.near(&goban.occupied()) - homes[Color::Black] - homes[Color::White];
    let [is_opening, is_in_play] = FIRM_HOLDS.map(|firm| {
        let contested =
            vacant.iter().filter(|&at| playouts.hold(&Bits::single(at), Color::Black).abs() < firm);
        contested.count() * 100 > goban.size.area() * MOST_CONTESTED_PERCENT
    });
    // Players who pass on a board that is a third full have agreed on the dead.
    let is_opening = is_opening && !(said.passed && 3 * goban.occupied().len() > goban.size.area());
    if let Some(dead) = said.dead {
        return Status { dead, proven, fights: Vec::new(), playouts, is_in_play };
    }
    groups.retain(|group| !group.stones.meets(&said.alive));
    let least = if is_opening { HOPELESS } else { 0.5 };
    let likely_dead = groups.iter().filter(|group| group.survival < least);
    let mut dead =
        likely_dead.fold(doomed - goban.whole_chains(said.alive), |all, group| all | group.stones);
    let regions = Regions::of(goban, dead);
    let leaking = homes.map(|home| home & regions.neutral & goban.empty);
    // The net knows finished games, and would close an open board by killing one side.
    groups.retain(|group| {
        !is_opening && is_open_to_doubt(goban, &regions, leaking[group.color], group)
    });
    let mut fights = Vec::new();
    for fight in into_fights(goban, groups) {
        let evidence = Evidence::gather(goban, &playouts, &fight, dead, said.passed);
        let choice = Choice::by(net, evidence.outcomes(), evidence.question(goban, &playouts));
        dead = fight.iter().fold(dead, |dead, group| dead - group.stones) | *choice.chosen();
        fights.push(choice);
    }
    let is_in_play = is_in_play || is_too_early_to_die(goban, dead);
    Status { dead, proven, fights, playouts, is_in_play }
}

/// Whether stones are given up for dead that still have room, on a board that is mostly empty.
fn is_too_early_to_die<const N: usize>(goban: &Goban<N>, dead: Bits<N>) -> bool {
    let has_room = |color: Color| {
        let (own, enemy) = (dead & goban.stones[color], goban.stones[color.opponent()] - dead);
        let room = (goban.near(&own) & goban.empty) - goban.near(&enemy);
        own.len() > 3 && room.len() * 100 > goban.size.area() * MOST_CONTESTED_PERCENT
    };
    5 * goban.empty.len() > 3 * goban.size.area() && Color::BOTH.into_iter().any(has_room)
}

/// The spaces that `color`'s stones enclose, but for a gap. A few stones do not enclose the board.
fn walled_in<const N: usize>(goban: &Goban<N>, dead: Bits<N>, color: Color) -> Bits<N> {
    let open = goban.empty | dead;
    let spaces =
        (open - goban.near(&(goban.stones[color.opponent()] - dead))).components(goban.stride);
    let is_walled_in = |space: &Bits<N>| {
        5 * space.len() <= 3 * goban.size.area()
            && ((goban.near(space) & open) - *space).len() <= WIDEST_GAP
    };
    spaces.filter(is_walled_in).fold(Bits::EMPTY, |all, space| all | space)
}

fn is_open_to_doubt<const N: usize>(
    goban: &Goban<N>,
    regions: &Regions<N>,
    leaking: Bits<N>,
    group: &Group<N>,
) -> bool {
    let Group { stones, color, survival, .. } = *group;
    if survival < 0.5 {
        survival > SURELY_DEAD || stones.len() > 5 || stones.meets(&regions.neutral)
    } else {
        let reach = stones.flooded(
            &(regions.living[color] | regions.territory[color] | regions.neutral),
            goban.stride,
        );
        // A wall with a gap in it is no less alive for that.
        let room = (goban.near(&stones) & leaking).flooded(&leaking, goban.stride);
        (room.len() < eyes::AMPLE_SPACE || survival < HOLDS_ITS_OWN)
            && (survival < SURELY_ALIVE || regions.half_eyes(goban, reach, color) < 4)
    }
}

/// Joins nearby chains of a colour that lived and died in the same playouts.
fn groups<const N: usize>(
    goban: &Goban<N>,
    playouts: &Playouts<N>,
    among: Bits<N>,
) -> Vec<Group<N>> {
    let mut chains: Vec<_> = goban.chains_in(among).collect();
    chains.sort_by_key(|chain| chain.size);
    let mut groups = Vec::new();
    while let Some(seed) = chains.pop() {
        let Some(color) = seed.stones.first().and_then(|at| goban.color(at)) else { continue };
        let (lived, mut stones) = (playouts.lived_in(&seed.stones), seed.stones);
        loop {
            let mut close = goban.near(&stones) & goban.empty;
            let captives =
                goban.chains_near(&stones, color.opponent()).filter(|enemy| enemy.size < 3);
            captives.for_each(|enemy| close |= enemy.stones);
            let close = goban.near(&close) & goban.stones[color];
            let shares_fate = |other: &Bits<N>| {
                (playouts.lived_in(other) ^ lived).count_ones() * 10 <= playouts.played
            };
            let before = stones;
            chains
                .extract_if(.., |chain| chain.stones.meets(&close) && shares_fate(&chain.stones))
                .for_each(|chain| stones |= chain.stones);
            if stones == before {
                break;
            }
        }
        groups.push(Group {
            stones,
            color,
            lived,
            survival: lived.count_ones() as f32 / playouts.played as f32,
        });
    }
    groups
}

fn into_fights<const N: usize>(goban: &Goban<N>, mut groups: Vec<Group<N>>) -> Vec<Vec<Group<N>>> {
    let mut fights = Vec::new();
    groups.reverse();
    while let Some(seed) = groups.pop().filter(|_| fights.len() < MOST_FIGHTS) {
        let mut fight = vec![seed];
        let mut done = 0;
        while let Some(group) = fight.get(done) {
            let touched = goban.near(&group.stones);
            let close = touched | goban.near(&(touched & goban.empty));
            let joined: Vec<_> =
                groups.extract_if(.., |other| other.stones.meets(&close)).collect();
            fight.extend(joined);
            done += 1;
        }
        let doubt = |group: &Group<N>| {
            (0.55 - (group.survival - 0.5).abs()) * (group.stones.len().min(9) as f32).sqrt()
        };
        fight.sort_by(|a, b| doubt(b).total_cmp(&doubt(a)));
        groups.extend(fight.drain(fight.len().min(MOST_GROUPS)..));
        fights.push(fight);
    }
    fights
}
