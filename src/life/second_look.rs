//! Holds the judged statuses against the solver, wherever a group is small enough to read quickly.

use super::bits::Bits;
use super::goban::Goban;
use super::regions::Regions;
use super::tsumego::{self, Enclosure, Fate, Terms};

/// At an effort of 1: the positions read for one group, and for a board.
const GROUP_BUDGET: i64 = 800;
const BOARD_BUDGET: i64 = 4 * GROUP_BUDGET;
const MOST_POINTS: usize = 12;
/// For a group that the judge is unsure of: the most points, and how many times the budget.
const CLOSE_LOOK: (usize, i64) = (18, 12);
/// Fewer living stones are a matter for the endgame.
const FEWEST_STONES: usize = 4;

/// A group that was misjudged, or whose life depends on who plays first.
pub(super) struct Objection<const N: usize> {
    pub stones: Bits<N>,
    /// The enemy's stones inside.
    pub intruders: Bits<N>,
    /// `None` if it is unsettled.
    pub fate: Option<Fate>,
}

/// `safe` is pass-alive. The terms' budget is the effort.
pub(super) fn objections<const N: usize>(
    goban: &Goban<N>,
    dead: Bits<N>,
    safe: Bits<N>,
    doubted: Bits<N>,
    terms: Terms,
) -> Vec<Objection<N>> {
    let mut chains: Vec<_> =
        goban.chains_in(goban.occupied() - safe).filter(|chain| chain.size > 1).collect();
    chains.sort_by_key(|chain| (!chain.stones.meets(&doubted), std::cmp::Reverse(chain.size)));
    let (mut found, mut seen, mut left) = (Vec::new(), Bits::EMPTY, BOARD_BUDGET * terms.budget);
    let regions = Regions::of(goban, dead);
    for stone in chains.into_iter().filter_map(|chain| chain.stones.first()) {
        let (most_points, times) = if doubted.has(stone) { CLOSE_LOOK } else { (MOST_POINTS, 1) };
        if seen.has(stone) || left <= 0 {
            continue;
        }
        let Some(enclosure) = Enclosure::around(goban, stone, safe, most_points) else { continue };
        let stones = enclosure.arena & goban.stones[enclosure.defender];
        seen |= stones;
        let is_dead = dead.has(stone);
        let stones = if is_dead { stones & dead } else { stones - dead };
        if (stones.len() < FEWEST_STONES && !is_dead)
            || enclosure.contradicts(goban, dead, &regions)
        {
            continue;
        }
        // A living group may well have more beyond a gap.
        if !is_dead && !enclosure.exits.is_empty() {
            continue;
        }
        let enclosure = enclosure.closed();
        let budget = times * left.min(GROUP_BUDGET * terms.budget);
        let (fates, read) =
            tsumego::challenge(goban, &enclosure, is_dead, Terms { budget, ..terms });
        left -= read / times;
        let fate = match fates {
            None => continue,
            Some((Some(Fate::Dead), Some(Fate::Dead))) => Some(Fate::Dead),
            Some((Some(worst @ (Fate::Seki | Fate::Alive)), _)) => Some(worst),
            Some(_) => None,
        };
        found.push(Objection { stones, intruders: enclosure.intruders(goban), fate });
    }
    found
}
