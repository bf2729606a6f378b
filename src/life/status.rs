//! Decides which stones are dead.
//!
//! Proof and playouts settle most chains. The rest are joined into groups that live or die as
//! one, and groups that touch into fights. Every outcome of a fight is then weighed as a whole,
//! as the players would have left it: living groups have eyes or a seki, and walls are closed.

use super::benson;
use super::bits::Bits;
use super::evidence::{Evidence, Group};
use super::goban::Goban;
use super::model::{Choice, Net};
use super::playout::Playouts;
use super::regions::Regions;
use crate::board::Color;

const PLAYOUTS: u32 = 64;
/// The shares of playouts survived beyond which a group that looks the part is not weighed.
const SURELY_DEAD: f32 = 0.04;
const SURELY_ALIVE: f32 = 0.85;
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
}

pub(super) fn judge<const N: usize>(
    goban: &mut Goban<N>,
    given: Option<Bits<N>>,
    passed: bool,
    net: &Net,
) -> Status<N> {
    let (mut proven, mut doomed) = (Bits::EMPTY, Bits::EMPTY);
    for color in Color::BOTH {
        let proof = benson::prove(goban, color);
        proven |= proof.stones;
        doomed |= proof.eyes & goban.stones[color.opponent()];
    }
    let mut playouts = Playouts::new(goban);
    playouts.run(goban, PLAYOUTS);
    if let Some(dead) = given {
        return Status { dead, proven, fights: Vec::new(), playouts };
    }
    let mut groups = groups(goban, &playouts, goban.occupied() - proven - doomed);
    let likely_dead = groups.iter().filter(|group| group.survival < 0.5);
    let mut dead = likely_dead.fold(doomed, |all, group| all | group.stones);
    let regions = Regions::of(goban, dead);
    groups.retain(|group| is_open_to_doubt(goban, &regions, group));
    let mut fights = Vec::new();
    for fight in into_fights(goban, groups) {
        let evidence = Evidence::gather(goban, &playouts, &fight, dead, passed);
        let choice = Choice::by(net, evidence.outcomes(), evidence.question(goban, &playouts));
        dead = fight.iter().fold(dead, |dead, group| dead - group.stones) | *choice.chosen();
        fights.push(choice);
    }
    Status { dead, proven, fights, playouts }
}

fn is_open_to_doubt<const N: usize>(
    goban: &Goban<N>,
    regions: &Regions<N>,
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
        survival < SURELY_ALIVE || regions.half_eyes(goban, reach, color) < 4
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
