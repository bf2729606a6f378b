//! What the net thinks of the stones, group by group.

use super::bits::Bits;
use super::goban::Goban;
use super::net::{self, Likings, Owners};
use super::regions::Regions;
use super::territory;
use crate::go::{ByColor, Color, Position, Size, Symmetry};

/// A chance that is nearer than this to 0 or 1 is no doubt, and one half as near is no fight.
pub(super) const DOUBT: f32 = 0.1;
/// Chains whose chances differ by less than this are one group.
const ALIKE: f32 = 0.2;
/// A board on which the net is in doubt is shown to it so many more ways up.
const MORE_VIEWS: usize = 3;
/// All the ways in which so many groups could go are weighed.
const MOST_WEIGHED: usize = 6;
/// What a flaw leaves of the chance of a finished board, where the record just stops and after a pass.
/// A neutral point is one flaw, and two if it is loose.
const FLAW: [f32; 2] = [0.9, 0.85];
/// Those of a group with neither two eyes nor a seki, and of a dead chain in its own territory.
const FLAWS_OF_ABSURDITY: usize = 12;
/// With more loose points than this, a board on which nobody has passed is still being fought over.
pub(super) const MOST_LOOSE: usize = 20;

pub(super) fn is_rough(loose: usize, size: Size) -> bool {
    loose > MOST_LOOSE.min(size.area() / 8)
}

/// Chains that lie together, and that the net thinks alike of.
#[derive(Clone, Copy)]
pub(super) struct Group<const N: usize> {
    pub color: Color,
    pub stones: Bits<N>,
    /// That it lives, if its owner plays first and if the opponent does.
    pub chances: [f32; 2],
}

impl<const N: usize> Group<N> {
    pub fn chance(&self) -> f32 {
        self.chances[0].midpoint(self.chances[1])
    }

    /// The chance that it is misjudged.
    pub fn doubt(&self) -> f32 {
        0.5 - (self.chance() - 0.5).abs()
    }

    pub fn is_in_doubt(&self) -> bool {
        self.chances.iter().any(|&chance| chance < 1.0 - DOUBT)
            && self.chances.iter().any(|&chance| chance > DOUBT)
    }
}

/// The stones of those that are likelier to die than to live.
pub(super) fn looks_dead<const N: usize>(groups: &[Group<N>]) -> Bits<N> {
    let losing = groups.iter().filter(|group| group.chance() < 0.5);
    losing.fold(Bits::EMPTY, |all, group| all | group.stones)
}

/// Who will own each point and where he would play, with each player first, and the groups `among`
/// these stones.
pub(super) fn opinion<const N: usize>(
    goban: &Goban<N>,
    among: Bits<N>,
) -> (ByColor<Owners>, ByColor<Likings>, Vec<Group<N>>) {
    let [black, white] = Color::BOTH.map(|first| net::opinion(goban, first));
    let (mut views, likings) = (ByColor::new(black.0, white.0), ByColor::new(black.1, white.1));
    let mut found = groups(goban, &views, among);
    if found.iter().any(|group| group.doubt() > DOUBT && group.stones.has_several()) {
        for (turn, seen) in Symmetry::all(goban.size).skip(1).take(MORE_VIEWS).zip(2u8..) {
            let there = |point| goban.index(turn.apply(goban.size, point));
            let turned =
                Goban::<N>::new(&Position::from_fn(goban.size, |point| goban.color(there(point))));
            for first in Color::BOTH {
                let Owners(owners) = net::owners(&turned, first);
                for point in goban.size.points() {
                    let mean = &mut views[first].0[there(point)];
                    *mean += (owners[goban.index(point)] - *mean) / f32::from(seen);
                }
            }
        }
        found = groups(goban, &views, among);
    }
    (views, likings, found)
}

/// Players stop when the borders are drawn, and every living group has its eyes or its seki. So each
/// way in which the groups in doubt could go is weighed by how finished it leaves the board. `dead`
/// are the stones that look dead so far.
pub(super) fn weigh_as_finished<const N: usize>(
    goban: &Goban<N>,
    groups: &mut [Group<N>],
    dead: Bits<N>,
    passed: bool,
) {
    let mut doubted = Vec::from_iter(groups.iter_mut().filter(|group| group.doubt() > DOUBT / 5.0));
    let stake = |group: &Group<N>| group.doubt() * (group.stones.len() as f32).sqrt();
    doubted.sort_by(|a, b| stake(b).total_cmp(&stake(a)));
    doubted.truncate(MOST_WEIGHED);
    // A board on which one player has lost everything looks finished, whatever is on it.
    let at_stake = doubted.iter().fold(dead, |all, group| all | group.stones);
    if Color::BOTH.into_iter().any(|color| (goban.stones[color] - at_stake).is_empty()) {
        return;
    }
    let dies = |way: usize, index: usize| way >> index & 1 == 1;
    let ways = Vec::from_iter((0..1 << doubted.len()).map(|way| {
        let (mut dead, mut chance) = (dead, 1.0);
        for (index, group) in doubted.iter().enumerate() {
            dead = if dies(way, index) { dead | group.stones } else { dead - group.stones };
            chance *= if dies(way, index) { 1.0 - group.chance() } else { group.chance() };
        }
        let Regions { neutral, loose, territory, .. } = Regions::of(goban, dead);
        let at_home = Color::BOTH
            .map(|color| goban.chains_in(dead & goban.stones[color] & territory[color]).count());
        let absurd = territory::lone_sekis(goban, dead).len() + at_home[0] + at_home[1];
        (chance, neutral.len() + loose.len() + FLAWS_OF_ABSURDITY * absurd, loose.len())
    }));
    if !passed && ways.iter().all(|way| is_rough(way.2, goban.size)) {
        return;
    }
    let fewest = ways.iter().map(|way| way.1).min().unwrap_or(0);
    let weights =
        Vec::from_iter(ways.iter().map(|way| {
            (fewest..way.1).fold(way.0, |weight, _| weight * FLAW[usize::from(passed)])
        }));
    let total: f32 = weights.iter().sum();
    for (index, group) in doubted.into_iter().enumerate() {
        let lives: f32 =
            (0..ways.len()).filter(|&way| !dies(way, index)).map(|way| weights[way]).sum();
        let (before, after) = (group.chance(), lives / total);
        // Who plays first matters as much as it did, beside the doubt that is left.
        let spread = (group.chances[0] - before) * after.min(1.0 - after) / group.doubt();
        group.chances = [after + spread, after - spread];
    }
}

fn groups<const N: usize>(
    goban: &Goban<N>,
    views: &ByColor<Owners>,
    among: Bits<N>,
) -> Vec<Group<N>> {
    let is_in_ko = |&stone: &usize| {
        let can_hold = |color| views[color].0[stone] * color.sign() as f32 > -0.5;
        goban.can_be_taken_in_ko(stone) && goban.color(stone).is_some_and(can_hold)
    };
    let kos = Bits::from_iter(among.iter().filter(is_in_ko));
    let group = |color: Color, stones: Bits<N>| {
        // A stone in a ko lives as the stones behind it do. Who wins the ko is for the ending.
        let behind = goban.near(&(goban.near(&stones) & goban.empty)) & goban.stones[color];
        let judged = [stones - kos, behind - kos].into_iter().find(|some| !some.is_empty());
        let chances = [color, color.opponent()]
            .map(|first| views[first].hold(&judged.unwrap_or(stones), color).midpoint(1.0));
        Group { color, stones, chances }
    };
    let mut chains: Vec<_> = goban
        .chains_in(among)
        .filter_map(|chain| Some(group(goban.color(chain.stones.first()?)?, chain.stones)))
        .collect();
    chains.sort_by_key(|chain| chain.stones.len());
    let mut groups = Vec::new();
    while let Some(seed) = chains.pop() {
        let (mut stones, mut before) = (seed.stones, Bits::EMPTY);
        while stones != before {
            before = stones;
            let close = goban.near(&(goban.near(&stones) & goban.empty));
            let is_alike = |chain: &mut Group<N>| {
                chain.color == seed.color
                    && chain.stones.meets(&close)
                    && (chain.chance() - seed.chance()).abs() < ALIKE
            };
            chains.extract_if(.., is_alike).for_each(|chain| stones |= chain.stones);
        }
        groups.push(group(seed.color, stones));
    }
    groups
}
