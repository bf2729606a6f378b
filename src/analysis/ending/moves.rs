//! The moves that a player thinks of while a game is finished.

use super::field::Field;
use super::weakness::Weakness;
use crate::analysis::bits::Bits;
use crate::analysis::goban::Cell;
use crate::analysis::regions::Regions;
use crate::go::Color;

/// The most loose points together that a stone is wedged into.
const POCKET: usize = 3;
/// How much the net's liking for a move counts in the order, and below what all moves are alike to it.
const DISLIKE: f32 = 3.0;
const LEAST_LIKING: f32 = -8.0;

impl<const N: usize> Field<N> {
    pub(super) fn is_sound(&self, at: usize, color: Color) -> bool {
        self.goban.is_legal(at, color)
            && !self.goban.is_self_atari(at, color)
            && !self.takes_living(at, color)
    }

    pub(super) fn takes_living(&self, at: usize, color: Color) -> bool {
        let goban = &self.goban;
        let is_taken = |next: usize| {
            goban.color(next) == Some(color.opponent())
                && !self.dead.has(next)
                && goban.chain(next).liberty_count == 1
        };
        goban.around(at).into_iter().any(is_taken)
    }

    /// Whether `color` can play here and leave no weakness among these stones or his new one.
    pub(super) fn is_safe(
        &mut self,
        at: usize,
        color: Color,
        among: Bits<N>,
        level: usize,
    ) -> bool {
        self.is_sound(at, color)
            && self.after(at, color, |field| {
                field.weakness(color, among | Bits::single(at), level).is_none()
            })
    }

    /// Whether a stone here takes more from `color`'s prospects than it makes sure.
    pub(super) fn wastes(&mut self, at: usize, color: Color) -> bool {
        let board = self.goban.board();
        let gain = self.after(at, color, |field| field.prospects(board)) - self.prospects(board);
        color.sign() * gain < 0
    }

    /// Those of `points` that `color` may take, the most pressing first; only one of those that do
    /// the same. Those that touch both players, and so have to be filled, are given apart from the rest.
    /// The stones in `weak` may come under attack.
    pub(super) fn fills(&self, color: Color, points: Bits<N>, weak: Bits<N>) -> [Vec<usize>; 2] {
        let goban = &self.goban;
        let [own_side, enemy_side] =
            [color, color.opponent()].map(|color| goban.near(&self.living(color)));
        let (mut open, mut loose) = (points & goban.empty, Bits::EMPTY);
        if !(open - (own_side & enemy_side)).is_empty() {
            let regions = &self.regions;
            let hanes = self
                .living(color)
                .diagonals(goban.stride)
                .into_iter()
                .fold(Bits::EMPTY, |all, points| all | points)
                & goban.near(&(own_side & goban.empty));
            // Away from the edge such a stone might be lost in the opponent's territory.
            let is_pocket = |&at: &usize| {
                let grow = |space: Bits<N>, _| goban.near(&space) & regions.loose;
                (0..POCKET).fold(Bits::single(at), grow).len() <= POCKET
            };
            let pockets =
                (regions.loose & hanes & enemy_side & open).iter().filter(is_pocket).collect();
            let hanes = hanes & (goban.rim | pockets) & enemy_side;
            let captures = enemy_side & goban.near(&(self.dead & goban.stones[color.opponent()]));
            let front = goban.near(&goban.near(&(enemy_side & regions.neutral)));
            (open, loose) =
                (open & regions.neutral & ((own_side & front) | hanes | captures), regions.loose);
        }
        let effect = |at: usize| {
            let mut touched = goban.around(at).map(|next| match goban.cell(next) {
                Cell::Stone(stone)
                    if goban.chain(next).liberty_count > 5
                        && !weak.has(next)
                        && !self.dead.has(next) =>
                {
                    1 + usize::from(stone == color)
                }
                Cell::Stone(_) => goban.head(next),
                Cell::Empty => next,
                Cell::Edge => 0,
            });
            touched.sort_unstable();
            for index in 0..3 {
                if touched[index] == touched[index + 1] {
                    touched[index] = 0;
                }
            }
            touched.sort_unstable();
            touched
        };
        let urgency = |at: usize| {
            let around = goban.around(at);
            let pressed =
                around.into_iter().filter(|&next| weak.has(next) && goban.color(next).is_some());
            let pressure = |next: usize| {
                i32::from(goban.chain(next).liberty_count) * 2
                    + i32::from(goban.color(next) == Some(color))
            };
            let joins = goban.chains_near(&Bits::single(at), color).count() as i32;
            let at_stake = around.into_iter().filter(|&next| loose.has(next)).count() as i32;
            let dislike = -DISLIKE * self.likings[color].0[at].max(LEAST_LIKING);
            dislike as i32 + pressed.map(pressure).min().unwrap_or(12) - joins - 6 * at_stake
                + 20 * i32::from(!enemy_side.has(at))
        };
        let open = open.iter().filter(|&at| self.is_sound(at, color));
        let mut fills: Vec<_> = open.map(|at| (urgency(at), effect(at), at)).collect();
        fills.sort_unstable();
        fills.dedup_by_key(|fill| fill.1);
        let is_dame = |&at: &usize| own_side.has(at) && enemy_side.has(at);
        <[_; 2]>::from(fills.into_iter().map(|(.., at)| at).partition::<Vec<_>, _>(is_dame))
    }

    /// The moves that may mend a weakness, likeliest first, and whether each costs a point.
    pub(super) fn defences(&self, color: Color, weakness: &Weakness<N>) -> Vec<(usize, bool)> {
        let (goban, chain) = (&self.goban, self.goban.chain(weakness.stone));
        let Regions { territory, neutral, .. } = self.regions;
        let guards = match chain.liberty_count {
            1 => chain.liberties | goban.liberties_near(chain.stones, color.opponent(), 1),
            _ => weakness.guards,
        };
        let strays = neutral - goban.near(&goban.near(&self.living(color)));
        let prey = goban.near(&(chain.stones | weakness.zone))
            & self.dead
            & goban.stones[color.opponent()];
        let racing = goban.near(&goban.whole_chains(prey)) - chain.liberties;
        let sound = (guards - territory[color.opponent()] - strays)
            .iter()
            .filter(|&at| self.is_sound(at, color));
        let mut moves: Vec<_> = sound.map(|at| (at, territory[color].has(at))).collect();
        moves.sort_by_cached_key(|&(at, costs)| {
            let reach = goban.liberties_after(at, color).len().min(6);
            let gains = if chain.liberties.has(at) { reach } else { 0 };
            let worth = 8 * usize::from(goban.captures(at, color))
                + 4 * usize::from(racing.has(at))
                + 2 * usize::from(at == weakness.attack)
                + gains;
            (costs, std::cmp::Reverse((worth, reach)))
        });
        moves
    }

    /// For a weakness that no one move mends with all the others: the move to begin with.
    pub(super) fn urgent_repair(
        &mut self,
        color: Color,
        weakness: &Weakness<N>,
        level: usize,
    ) -> Option<usize> {
        let moves = self.defences(color, weakness);
        let mends = moves
            .iter()
            .find(|defence| self.is_safe(defence.0, color, Bits::single(weakness.stone), level));
        let first = mends.or(moves.iter().find(|defence| defence.1)).or(moves.first());
        let chain = self.goban.chain(weakness.stone);
        // A chain that is still in atari after it connects will have to connect again.
        let inside = chain.liberties & self.regions.territory[color];
        let link =
            inside.first().filter(|&at| chain.liberty_count == 1 && self.goban.is_legal(at, color));
        first.map(|defence| defence.0).or(link).or_else(|| {
            let goban = &self.goban;
            let prey = goban.chains_in(goban.near(&goban.chain(weakness.stone).stones) & self.dead);
            prey.min_by_key(|chain| chain.liberty_count)?
                .liberties
                .iter()
                .find(|&at| self.is_sound(at, color))
        })
    }

    /// A move inside his walls that lets `color` fill a neutral point, and how plain the need for it is.
    pub(super) fn backfill(
        &mut self,
        at: usize,
        color: Color,
        among: Bits<N>,
        level: usize,
    ) -> Option<(usize, usize)> {
        if !self.goban.is_legal(at, color)
            || self.takes_living(at, color)
            || !self.goban.near(&self.living(color)).has(at)
        {
            return None;
        }
        let weakness =
            self.after(at, color, |field| field.weakness(color, among | Bits::single(at), level))?;
        let goban = &self.goban;
        let chains = goban.whole_chains(goban.near(&Bits::single(at)) & goban.stones[color]);
        let guards = weakness.zone
            | weakness.guards
            | goban.near(&chains)
            | goban.liberties_near(chains, color.opponent(), 2);
        let guards = guards & self.regions.territory[color] & goban.empty;
        let is_enough = |&guard: &usize| {
            self.is_sound(guard, color)
                && self.after(guard, color, |field| field.is_safe(at, color, among, level))
        };
        Some((guards.iter().find(is_enough)?, weakness.level))
    }
}
