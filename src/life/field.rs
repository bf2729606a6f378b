//! A board on which the dead stones are known: whose territory is where, and what is at risk.

use super::bits::Bits;
use super::goban::Goban;
use super::reader::{Allowance, Reader};
use super::regions::Regions;
use crate::board::{ByColor, Color};

/// How hard an attacker tries. Each level finds what those before it do.
pub(super) const LEVELS: [Allowance; 5] = [
    Allowance::quiet(0),
    Allowance::quiet(1),
    Allowance::quiet(2),
    Allowance { ko: true, ..Allowance::quiet(2) },
    Allowance::quiet(3),
];
pub(super) const TOP_LEVEL: usize = LEVELS.len() - 1;

/// The most positions read for one attack, one site, and one game.
const ATTACK_BUDGET: i32 = 1_000;
const TASK_BUDGET: i32 = 150_000;
const GAME_BUDGET: i32 = 600_000;
/// A chain inside its owner's walls is worth attacking from this size on.
const INNER_TARGET: u16 = 3;

pub(super) struct Field<const N: usize> {
    pub goban: Goban<N>,
    /// Points whose stones are dead. A point is cleared when a stone is played on it.
    pub dead: Bits<N>,
    pub prisoners: ByColor<i32>,
    /// Positions left to read for the task in hand, and for those after it.
    pub budget: i32,
    reserve: i32,
    /// Whether reading takes the attacker's living stones to be safe.
    pub is_one_sided: bool,
}

/// A state to come back to.
#[derive(Clone, Copy)]
pub(super) struct Mark<const N: usize> {
    depth: usize,
    dead: Bits<N>,
    prisoners: ByColor<i32>,
    ko: Option<(usize, Color)>,
}

/// A way for the opponent to capture living stones.
#[derive(Clone, Copy)]
pub(super) struct Weakness<const N: usize> {
    pub stone: usize,
    pub attack: usize,
    pub level: usize,
    /// The points played in the attack.
    pub zone: Bits<N>,
    /// Where a defence may be found.
    pub guards: Bits<N>,
}

impl<const N: usize> Field<N> {
    pub fn new(goban: Goban<N>, dead: Bits<N>) -> Self {
        Field {
            goban,
            dead,
            prisoners: ByColor::default(),
            budget: 0,
            reserve: GAME_BUDGET,
            is_one_sided: false,
        }
    }

    /// Allows the reading of one more task, unless the game has had its share.
    pub fn renew_budget(&mut self) {
        self.reserve += self.budget.max(0);
        self.budget = self.reserve.min(TASK_BUDGET);
        self.reserve -= self.budget;
    }

    pub fn positions_read(&self) -> i32 {
        (GAME_BUDGET - self.reserve - self.budget).max(0)
    }

    pub fn living(&self, color: Color) -> Bits<N> {
        self.goban.stones[color] - self.dead
    }

    pub fn regions(&self) -> Regions<N> {
        Regions::of(&self.goban, self.dead)
    }

    pub fn neutral(&self) -> Bits<N> {
        self.regions().neutral & self.goban.empty
    }

    /// Black's territory and prisoners, less White's.
    pub fn lead(&self) -> i32 {
        let territory = self.regions().territory;
        let dead = |color: Color| (self.dead & self.goban.stones[color.opponent()]).len();
        ByColor::from_fn(|color| {
            (territory[color].len() + dead(color)) as i32 + self.prisoners[color]
        })
        .lead()
    }

    pub fn mark(&self) -> Mark<N> {
        Mark {
            depth: self.goban.depth(),
            dead: self.dead,
            prisoners: self.prisoners,
            ko: self.goban.ko,
        }
    }

    pub fn restore(&mut self, mark: Mark<N>) {
        self.goban.rewind(mark.depth);
        (self.dead, self.prisoners, self.goban.ko) = (mark.dead, mark.prisoners, mark.ko);
    }

    /// Plays a legal move. Dead stones that it joins come to life.
    pub fn play(&mut self, at: usize, color: Color) {
        let captured = self.goban.play(at, color);
        self.goban.ko = None;
        self.prisoners[color] += captured.len() as i32;
        self.dead -= captured | self.goban.chain(at).stones;
    }

    /// What `look` makes of the position after a move, which is then taken back.
    pub fn after<T>(&mut self, at: usize, color: Color, look: impl FnOnce(&mut Self) -> T) -> T {
        let mark = self.mark();
        self.play(at, color);
        let seen = look(self);
        self.restore(mark);
        seen
    }

    pub fn takes_living(&self, at: usize, color: Color) -> bool {
        let living = self.living(color.opponent());
        self.goban
            .around(at)
            .into_iter()
            .any(|next| living.has(next) && self.goban.chain(next).freedom == 1)
    }

    /// The moves, no more than two, that let `color` fill a neutral point that he cannot fill yet.
    pub fn backfill(
        &mut self,
        at: usize,
        color: Color,
        level: usize,
        most: usize,
    ) -> Option<Vec<usize>> {
        if !self.goban.is_legal(at, color)
            || self.takes_living(at, color)
            || !self.goban.near(&self.living(color)).has(at)
        {
            return None;
        }
        let Some(weakness) =
            self.after(at, color, |field| field.weakness(color, Bits::single(at), level))
        else {
            return Some(Vec::new());
        };
        let mut guards: Vec<_> =
            (weakness.guards & self.regions().territory[color]).iter().collect();
        guards.retain(|&guard| self.is_sound(guard, color) && !self.takes_living(guard, color));
        (0..most).find_map(|more| {
            guards.iter().take(if more == 0 { 12 } else { 3 }).find_map(|&guard| {
                let mut moves =
                    self.after(guard, color, |field| field.backfill(at, color, level, more))?;
                moves.insert(0, guard);
                Some(moves)
            })
        })
    }

    pub fn is_sound(&self, at: usize, color: Color) -> bool {
        self.goban.is_legal(at, color) && !self.goban.is_self_atari(at, color)
    }

    /// The living stones of `color` whose loss would matter: those on the boundary, and larger
    /// chains that hold dead stones in.
    fn targets(&self, color: Color) -> Bits<N> {
        let goban = &self.goban;
        let outside = goban.near(&self.living(color.opponent()));
        let boundary = goban.near(&((outside & goban.empty) | self.living(color.opponent())));
        let mut targets = boundary & self.living(color);
        for chain in goban.chains_in(self.living(color) - boundary) {
            if chain.size >= INNER_TARGET {
                targets |= chain.stones;
            }
        }
        targets
    }

    /// The plainest weakness of `color`'s chains that have a stone in `among`.
    pub fn weakness(
        &mut self,
        color: Color,
        among: Bits<N>,
        top_level: usize,
    ) -> Option<Weakness<N>> {
        let short = self
            .goban
            .chains_in(among & self.living(color))
            .filter(|chain| chain.freedom <= 2 + LEVELS[top_level].quiet);
        self.budget -= 1;
        let mut suspects: Vec<_> = short.map(|chain| (chain.freedom, chain.stones)).collect();
        if suspects.is_empty() || self.budget < 0 {
            return None;
        }
        suspects.sort_by_key(|suspect| suspect.0);
        let (targets, stakes) = (self.targets(color), self.living(color.opponent()));
        suspects.retain(|suspect| suspect.1.meets(&targets));
        let mut met_ko = Bits::EMPTY;
        for (level, &allowance) in LEVELS.iter().enumerate().take(top_level + 1) {
            for &(freedom, stones) in
                suspects.iter().filter(|suspect| suspect.0 <= 2 + allowance.quiet)
            {
                let is_racing = || {
                    self.goban
                        .near(&self.goban.near(&stones))
                        .meets(&(self.dead & self.goban.stones[color.opponent()]))
                };
                if (allowance.ko && !met_ko.meets(&stones)) || (allowance.quiet > 2 && !is_racing())
                {
                    continue;
                }
                let budget = self.budget.min(ATTACK_BUDGET);
                let mut reader =
                    Reader::new(&mut self.goban, color.opponent(), targets, stakes, budget);
                reader.stakes_are_safe = self.is_one_sided;
                let attack = reader.attack(stones, allowance);
                self.budget -= budget - reader.budget.max(0);
                if reader.met_ko {
                    met_ko |= stones;
                }
                if let Some((attack, stone)) = attack.zip(stones.first()) {
                    let touched = reader.goban.near(&Bits::single(attack));
                    let guards =
                        reader.zone | reader.guards(stones | touched, freedom.max(2)) | touched;
                    let zone = reader.zone;
                    return Some(Weakness {
                        stone,
                        attack,
                        level,
                        zone,
                        guards: guards & self.goban.empty,
                    });
                }
            }
        }
        None
    }

    /// The chains whose liberties bear on a weakness.
    pub fn involved(&self, weakness: &Weakness<N>) -> Bits<N> {
        let goban = &self.goban;
        let touched = goban.near(&weakness.zone) & goban.occupied();
        let chains = goban.chains_in(touched).filter(|chain| chain.freedom <= 4);
        chains.fold(goban.chain(weakness.stone).stones, |all, chain| all | chain.stones)
    }

    /// The moves that best mend a weakness, and whether they leave all of `among` safe. Those
    /// outside `color`'s own territory come first.
    pub fn defences(
        &mut self,
        color: Color,
        weakness: &Weakness<N>,
        among: Bits<N>,
        level: usize,
    ) -> (Vec<usize>, bool) {
        let own = self.regions().territory[color];
        let mut ranked = Vec::new();
        for at in weakness.guards.iter() {
            if !self.is_sound(at, color) {
                continue;
            }
            let reach = self.goban.liberties_after(at, color).len();
            let rank = self.after(at, color, |field| {
                let left = field.weakness(
                    color,
                    among | Bits::single(at) | Bits::single(weakness.stone),
                    level,
                );
                let chain = field.goban.chain(weakness.stone);
                let rivals = field
                    .goban
                    .chains_near(&chain.stones, color.opponent())
                    .filter(|rival| rival.stones.meets(&field.dead));
                let race = i32::from(chain.freedom.min(6))
                    - rivals.map(|rival| i32::from(rival.freedom)).min().unwrap_or(0);
                let danger = left.map_or(0, |left| {
                    1 + (TOP_LEVEL - left.level)
                        + if chain.stones.has(left.stone) { LEVELS.len() } else { 0 }
                });
                (danger, own.has(at), -race, at != weakness.attack, std::cmp::Reverse(reach))
            });
            ranked.push((rank, at));
        }
        ranked.sort_unstable();
        let least = ranked.first().map(|choice| choice.0.0);
        (
            ranked
                .into_iter()
                .filter(|choice| Some(choice.0.0) == least)
                .map(|choice| choice.1)
                .collect(),
            least == Some(0),
        )
    }
}
