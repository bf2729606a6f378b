//! A board on which the dead stones are known: whose territory is where, and what is at risk.

use super::locality::Locality;
use super::reader::{Allowance, Reader};
use super::weakness::{LEVELS, Memory, Weakness};
use crate::analysis::bits::Bits;
use crate::analysis::goban::{Chain, Goban};
use crate::analysis::net::Likings;
use crate::analysis::regions::Regions;
use crate::go::{ByColor, Color};

/// The most positions read at an effort of 1: for one attack, one place, and one game.
const ATTACK_BUDGET: i32 = 600;
/// Plain threats are still seen when the budget is spent.
const LEAST_BUDGET: i32 = 60;
/// What it costs to set a locality up, in positions.
const LOCALITY_COST: i32 = 20;
const TASK_BUDGET: i32 = 100_000;
const GAME_BUDGET: i32 = 300_000;
const OVERDRAFT: i32 = 300_000;
/// A point, in the units of [`Field::prospects`].
pub(super) const POINT: i32 = 16;
/// A chain inside its owner's walls is worth attacking from this size on.
const INNER_TARGET: u16 = 3;

/// What is known of the game's last moments.
pub(in crate::analysis) struct Moment {
    pub to_play: Color,
    pub ko: Option<(usize, Color)>,
    /// The points of the last moves, the latest first.
    pub recent: Vec<usize>,
}

impl Moment {
    /// If the last stone touches no territory, the players had begun on the neutral points.
    pub fn made_territory<const N: usize>(&self, goban: &Goban<N>, regions: &Regions<N>) -> bool {
        let last: Bits<N> = self.recent.iter().copied().take(1).collect();
        Color::BOTH.iter().any(|&color| goban.near(&last).meets(&regions.territory[color]))
    }
}

pub(in crate::analysis) struct Field<const N: usize> {
    pub goban: Goban<N>,
    /// Points whose stones are dead. A point is cleared when a stone is played on it.
    pub dead: Bits<N>,
    pub regions: Regions<N>,
    /// The stones that each player has captured.
    prisoners: ByColor<Bits<N>>,
    /// The points whose living stones would be missed: those on the borders, and larger chains
    /// that hold dead stones in.
    precious: Bits<N>,
    /// Positions left to read for the task in hand, and for those after it.
    pub budget: i32,
    reserve: i32,
    /// A multiple of the usual budgets.
    pub(super) effort: i32,
    /// The attacks that were given up unread.
    pub given_up: usize,
    /// What the net thinks of each move where the record stops.
    pub(super) likings: ByColor<Likings>,
    memory: Memory<N>,
    /// What was so before each move.
    past: Vec<(Bits<N>, Regions<N>, ByColor<Bits<N>>)>,
}

fn precious<const N: usize>(goban: &Goban<N>, regions: &Regions<N>) -> Bits<N> {
    let Regions { living, neutral, .. } = *regions;
    let mut precious = neutral & goban.empty;
    for color in Color::BOTH {
        let border = goban.near(&(neutral | living[color.opponent()]));
        for chain in goban.chains_in(living[color]) {
            if chain.size >= INNER_TARGET || chain.stones.meets(&border) {
                precious |= chain.stones;
            }
        }
    }
    precious
}

impl<const N: usize> Field<N> {
    pub fn new(goban: Goban<N>, dead: Bits<N>, likings: ByColor<Likings>, effort: i32) -> Self {
        let regions = Regions::of(&goban, dead);
        Field {
            precious: precious(&goban, &regions),
            goban,
            dead,
            regions,
            prisoners: ByColor::new(Bits::EMPTY, Bits::EMPTY),
            budget: 0,
            reserve: effort * GAME_BUDGET,
            effort,
            given_up: 0,
            likings,
            memory: Memory::new(),
            past: Vec::new(),
        }
    }

    /// Before any move is played.
    pub(super) fn revive(&mut self, stones: Bits<N>) {
        self.dead -= stones;
        self.regions = Regions::of(&self.goban, self.dead);
        self.precious = precious(&self.goban, &self.regions);
    }

    /// Allows the reading of one more task, unless the game has had its share.
    pub fn renew_budget(&mut self) {
        self.reserve += self.budget;
        self.budget = self.reserve.min(self.effort * TASK_BUDGET);
        self.reserve -= self.budget;
    }

    /// Whether even the hasty reading that follows a spent budget has to stop.
    pub(super) fn is_overdrawn(&self) -> bool {
        self.budget < -OVERDRAFT
    }

    pub fn positions_read(&self) -> i32 {
        (self.effort * GAME_BUDGET - self.reserve - self.budget).max(0)
    }

    pub fn living(&self, color: Color) -> Bits<N> {
        self.regions.living[color]
    }

    pub fn neutral(&self) -> Bits<N> {
        self.regions.neutral & self.goban.empty
    }

    /// The empty points that touch both players' living stones.
    pub fn dame(&self) -> Bits<N> {
        self.goban.near(&self.living(Color::Black))
            & self.goban.near(&self.living(Color::White))
            & self.goban.empty
    }

    fn captives(&self, captor: Color) -> Bits<N> {
        self.prisoners[captor] | (self.dead & self.goban.stones[captor.opponent()])
    }

    /// Black's territory and prisoners, less White's.
    pub fn lead(&self) -> i32 {
        self.lead_among(self.goban.board())
    }

    pub(super) fn lead_among(&self, points: Bits<N>) -> i32 {
        let territory = self.regions.territory;
        ByColor::from_fn(|color| {
            ((territory[color] & points).len() + (self.captives(color) & points).len()) as i32
        })
        .lead()
    }

    /// The lead among these points. One behind an open border goes to the nearer player: by half if
    /// one move of the opponent's spoils it, by three quarters if two do.
    pub(super) fn prospects(&self, among: Bits<N>) -> i32 {
        let (goban, open) = (&self.goban, self.regions.neutral);
        let sure = POINT * self.lead_among(among);
        if !self.regions.loose.meets(&among) {
            return sure;
        }
        let step = |points: &Bits<N>| goban.near(points) & open;
        let first = ByColor::from_fn(|color| step(&self.living(color)));
        let (mut claimed, mut left) = (first, open - first[Color::Black] - first[Color::White]);
        while left.meets(&among) {
            let next = ByColor::from_fn(|color| {
                step(&(claimed[color] - claimed[color.opponent()])) & left
            });
            let reached = next[Color::Black] | next[Color::White];
            if reached.is_empty() {
                break;
            }
            claimed = ByColor::from_fn(|color| claimed[color] | next[color]);
            left -= reached;
        }
        let worth = |color: Color| {
            let own = (claimed[color] - claimed[color.opponent()]) & among;
            let second = step(&first[color.opponent()]);
            let mut quarters = 4 * own.len();
            if second.meets(&own) {
                quarters -= (own & second).len() + (own & step(&second)).len();
            }
            quarters as i32 * POINT / 4
        };
        sure + ByColor::from_fn(worth).lead()
    }

    /// A state to come back to.
    pub fn mark(&self) -> usize {
        self.past.len()
    }

    pub fn restore(&mut self, mark: usize) {
        if let Some(&before) = self.past.get(mark) {
            (self.dead, self.regions, self.prisoners) = before;
            self.past.truncate(mark);
            self.goban.rewind(mark);
        }
    }

    /// Plays a legal move. Dead stones that it joins come to life. Who wins a ko is for the plans to
    /// say, so none is left standing; the point that could not be taken back is returned.
    pub fn play(&mut self, at: usize, color: Color) -> Option<usize> {
        self.past.push((self.dead, self.regions, self.prisoners));
        let captured = self.goban.play(at, color);
        let (takes_living, chain) =
            (!(captured - self.dead).is_empty(), self.goban.chain(at).stones);
        self.prisoners[color] |= captured;
        // A stone that takes living ones stands on the new border.
        if takes_living {
            self.precious.insert(at);
        }
        let moves_walls = takes_living
            || (chain - Bits::single(at)).meets(&self.dead)
            || self.regions.territory[color.opponent()].has(at);
        self.dead -= captured | chain;
        match moves_walls {
            true => self.regions = Regions::of(&self.goban, self.dead),
            false => self.regions.add(&self.goban, at, color),
        }
        self.goban.ko.take().map(|ko| ko.0)
    }

    /// What `look` makes of the position after a move, which is then taken back.
    pub fn after<T>(&mut self, at: usize, color: Color, look: impl FnOnce(&mut Self) -> T) -> T {
        let mark = self.mark();
        self.play(at, color);
        let seen = look(self);
        self.restore(mark);
        seen
    }

    /// The living stones of `color` whose loss would matter.
    pub(super) fn targets(&self, color: Color) -> Bits<N> {
        self.living(color) & self.precious
    }

    /// A weakness of one of `color`'s chains that have a stone in `among`.
    pub fn weakness(&mut self, color: Color, among: Bits<N>, level: usize) -> Option<Weakness<N>> {
        let chains = self
            .goban
            .chains_in(among & self.living(color))
            .filter(|chain| self.is_suspect(chain, color, level));
        let mut suspects: Vec<_> =
            chains.filter_map(|chain| Some((chain.liberty_count, chain.stones.first()?))).collect();
        suspects.sort_unstable();
        suspects.into_iter().find_map(|(_, stone)| {
            if let Some(attack) = self.plain_capture(stone, color) {
                return Some(Weakness {
                    stone,
                    attack,
                    zone: Bits::single(attack),
                    guards: Bits::single(attack),
                    level: 0,
                });
            }
            self.memory.recall(&self.goban, self.dead, stone, level).unwrap_or_else(|| {
                let (found, tried) = self.read(stone, color, level, false);
                self.memory.keep(&self.goban, self.dead, stone, level, tried, found);
                found
            })
        })
    }

    /// Where a chain in atari is taken with no snapback to fear.
    fn plain_capture(&self, stone: usize, color: Color) -> Option<usize> {
        let chain = self.goban.chain(stone);
        let is_plain = |&at: &usize| {
            chain.size > 1 || !self.goban.liberties_after(at, color.opponent()).is_empty()
        };
        (chain.liberty_count == 1).then(|| chain.liberties.first().filter(is_plain))?
    }

    /// A chain with four liberties or more can only lose a race to dead stones.
    pub(super) fn is_suspect(&self, chain: &Chain<N>, color: Color, level: usize) -> bool {
        let is_racing = || {
            let rivals = self.goban.near(&(chain.stones | chain.liberties))
                & self.dead
                & self.goban.stones[color.opponent()];
            self.goban.chains_in(rivals).any(|rival| rival.liberty_count + 1 >= chain.liberty_count)
        };
        u32::from(chain.liberty_count) <= 2 + LEVELS[level].quiet
            && chain.stones.meets(&self.precious)
            && (chain.liberty_count <= 3 || is_racing())
            && !self.gets_away(chain, color, level)
    }

    /// Whether the chain has two ways to plenty of liberties, neither of which concerns another chain.
    fn gets_away(&self, chain: &Chain<N>, color: Color, level: usize) -> bool {
        let goban = &self.goban;
        let is_way_out = |&at: &usize| {
            let is_other = |next: usize| {
                goban.color(next) == Some(color)
                    && !chain.stones.has(next)
                    && goban.chain(next).liberty_count <= 3
            };
            goban.liberties_after(at, color).len() > 2 + (LEVELS[level].quiet as usize).min(2)
                && !goban.around(at).into_iter().any(is_other)
        };
        chain.liberty_count > 1 && chain.liberties.iter().filter(is_way_out).nth(1).is_some()
    }

    /// The plainest attack on a chain, and the points that were tried.
    pub(super) fn read(
        &mut self,
        stone: usize,
        color: Color,
        top_level: usize,
        is_one_sided: bool,
    ) -> (Option<Weakness<N>>, Bits<N>) {
        let (goban, enemy) = (&self.goban, color.opponent());
        let (targets, stakes) = (self.targets(color), self.living(enemy));
        let (mut board, state) = Locality::around(goban, stone, targets | stakes);
        let targets = board.places_of(|at| {
            targets.has(at)
                || (goban.color(at) == Some(color) && goban.chain(at).stones.meets(&targets))
        });
        let stakes = board.places_of(|at| stakes.has(at));
        let chain = board.chain(&state, 0);
        let liberties = chain.around & state.empty;
        let helpers = (chain.around | board.near(liberties)) & state.stones[enemy] & !stakes;
        // Stray stones of the defender's may be a source of liberties, or of forcing moves.
        let close = board
            .chains_in(&state, helpers)
            .fold(board.near(liberties), |all, helper| all | helper.0.around);
        let focus = chain.stones | (close & state.stones[color] & !targets);
        let budget = self.budget.clamp(LEAST_BUDGET, self.effort * ATTACK_BUDGET);
        let mut reader = Reader::new(&mut board, enemy, targets, stakes, budget);
        reader.stakes_are_safe = is_one_sided;
        let found = LEVELS[..=top_level].iter().enumerate().find_map(|(level, &allowance)| {
            // Time to spare is only of use with the help of dead stones.
            let most_quiet = if helpers == 0 { 1 } else { liberties.count_ones().clamp(3, 4) - 1 };
            let allowance = Allowance { quiet: allowance.quiet.min(most_quiet), ..allowance };
            let is_new =
                if allowance.ko { reader.met_ko } else { LEVELS[level].quiet <= most_quiet };
            let is_worth_it = is_new && liberties.count_ones() <= 2 + allowance.quiet;
            let attack = is_worth_it.then(|| reader.attack(&state, focus, allowance))??;
            let guards = reader
                .guards(&state, focus, attack.zone)
                .into_iter()
                .fold(0, |all, places| all | places);
            Some((attack, guards, level))
        });

        let (tried, left) = (reader.tried, reader.budget);
        self.given_up += usize::from(left < 0);
        self.budget -= LOCALITY_COST + budget - left.max(0);
        let found = found.map(|(attack, guards, level)| Weakness {
            stone,
            attack: board.point(attack.first),
            zone: board.points(attack.zone),
            guards: board.points(guards),
            level,
        });
        (found, board.points(tried))
    }
}
