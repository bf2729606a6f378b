//! Plays a position out many times, quickly and plausibly, to see who ends up with each point.
//!
//! The players answer ataris, contact and threats to their eyes, never fill a true eye, and put
//! themselves in atari only to kill. So life, death and seki mostly survive a playout.

use super::bits::Bits;
use super::eyes;
use super::goban::{Cell, Goban};
use crate::board::{ByColor, Color};

/// How often, in percent, a move that is not atari gets a local answer.
const ANSWERS: usize = 90;

/// Xorshift: the same position always gets the same playouts.
pub(super) struct Dice(u64);

impl Dice {
    pub fn seeded(seed: u64) -> Dice {
        Dice((seed + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15))
    }

    pub fn below(&mut self, bound: usize) -> usize {
        self.0 ^= self.0 << 13;
        self.0 ^= self.0 >> 7;
        self.0 ^= self.0 << 17;
        (((self.0 >> 32) * bound as u64) >> 32) as usize
    }

    fn chance(&mut self, percent: usize) -> bool {
        self.below(100) < percent
    }
}

pub(super) struct Playouts<const N: usize> {
    goban: Goban<N>,
    dice: Dice,
    /// The empty points, and some that have been filled since.
    open: Vec<u16>,
    listed: Bits<N>,
    /// For each point, a bit for each playout that ended with that player holding it.
    held: ByColor<Vec<u128>>,
    /// Likewise for ending next to a liberty that both players share, as in seki.
    shared: Vec<u128>,
    /// For each point, the playouts in which no stone on it was captured.
    spared: Vec<u32>,
    captured: Bits<N>,
    start: ByColor<Bits<N>>,
    pub played: u32,
}

/// Keeps the candidate with the highest score, breaking ties by lot.
#[derive(Default)]
struct Best(Option<(usize, usize)>);

impl Best {
    fn offer(&mut self, at: usize, score: usize, dice: &mut Dice) {
        self.0 = self.0.max(Some((score * 64 + dice.below(64), at)));
    }

    fn get(self) -> Option<usize> {
        self.0.map(|(_, at)| at)
    }
}

impl<const N: usize> Playouts<N> {
    pub fn new(start: &Goban<N>) -> Self {
        let dice = Dice::seeded(0);
        Playouts {
            goban: start.clone(),
            dice,
            open: Vec::new(),
            listed: Bits::EMPTY,
            held: ByColor::from_fn(|_| vec![0; 64 * N]),
            shared: vec![0; 64 * N],
            spared: vec![0; 64 * N],
            captured: Bits::EMPTY,
            start: start.stones,
            played: 0,
        }
    }

    /// A bit for each playout.
    pub fn all(&self) -> u128 {
        u128::MAX >> (128 - self.played)
    }

    pub fn started_by(&self, color: Color) -> u128 {
        self.all() & ((u128::MAX / 3) << color as usize)
    }

    /// The playouts at whose end a chain's place was its owner's.
    pub fn lived_in(&self, chain: &Bits<N>) -> u128 {
        let color =
            if chain.meets(&self.start[Color::Black]) { Color::Black } else { Color::White };
        let mut runs = chain.iter().map(|at| self.held[color][at]);
        let first = runs.next().unwrap_or(0);
        first & runs.last().unwrap_or(first)
    }

    pub fn shared_liberties_in(&self, stones: &Bits<N>) -> u128 {
        stones.iter().fold(0, |all, at| all | self.shared[at])
    }

    /// How often these stones stayed on the board, from 0 to 1.
    pub fn kept(&self, stones: &Bits<N>) -> f32 {
        stones.iter().map(|at| self.spared[at]).sum::<u32>() as f32
            / (self.played as usize * stones.len().max(1)) as f32
    }

    /// How firmly `color` holds these points, from -1 to 1.
    pub fn hold(&self, points: &Bits<N>, color: Color) -> f32 {
        let runs = |color: Color| {
            points.iter().map(|at| self.held[color][at].count_ones()).sum::<u32>() as f32
        };
        (runs(color) - runs(color.opponent())) / (self.played as usize * points.len().max(1)) as f32
    }

    /// No more than 128 in all.
    pub fn run(&mut self, start: &Goban<N>, count: u32) {
        for _ in 0..count {
            self.goban.reset_to(start);
            (self.goban.ko, self.captured) = (None, Bits::EMPTY);
            self.play_out(Color::BOTH[self.played as usize % 2]);
            let (goban, run) = (&self.goban, 1 << self.played);
            let touched = goban.stones.map(|stones| goban.near(&stones) & goban.empty);
            for color in Color::BOTH {
                let eyes = touched[color] - touched[color.opponent()];
                (goban.stones[color] | eyes).iter().for_each(|at| self.held[color][at] |= run);
            }
            goban
                .near(&(touched[Color::Black] & touched[Color::White]))
                .iter()
                .for_each(|at| self.shared[at] |= run);
            (start.occupied() - self.captured).iter().for_each(|at| self.spared[at] += 1);
            self.played += 1;
        }
    }

    fn play_out(&mut self, mut color: Color) {
        self.listed = self.goban.empty;
        self.open.clear();
        self.open.extend(self.listed.iter().map(|at| at as u16));
        let (mut last, mut passes) = (None, 0);
        // A multiple ko would go on for ever.
        for _ in 0..3 * self.open.len() + 40 {
            last = last.and_then(|last| self.answer(last, color)).or_else(|| self.any_move(color));
            if let Some(at) = last {
                passes = 0;
                let captured = self.goban.play_for_good(at, color);
                if !captured.is_empty() {
                    self.open.extend((captured - self.listed).iter().map(|at| at as u16));
                    self.listed |= captured;
                    self.captured |= captured;
                }
            } else {
                passes += if self.goban.ko.take().is_some() { 0 } else { 1 };
                if passes == 2 {
                    return;
                }
            }
            color = color.opponent();
        }
    }

    fn any_move(&mut self, color: Color) -> Option<usize> {
        let mut untried = self.open.len();
        while untried > 0 {
            let pick = self.dice.below(untried);
            let at = usize::from(self.open[pick]);
            untried -= 1;
            self.open.swap(pick, untried);
            if self.goban.cell(at) != Cell::Empty {
                self.open.swap_remove(untried);
                self.listed.remove(at);
            } else if self.is_sensible(at, color) {
                return self.vital_point(at, color).or(Some(at));
            }
        }
        None
    }

    fn is_sound(&self, at: usize, color: Color) -> bool {
        self.goban.is_legal(at, color) && !self.goban.is_self_atari(at, color)
    }

    fn is_sensible(&self, at: usize, color: Color) -> bool {
        let goban = &self.goban;
        if !goban.is_legal(at, color) {
            return false;
        }
        if goban.is_eye(at, color) {
            let in_atari =
                |next: usize| goban.color(next).is_some() && goban.chain(next).freedom == 1;
            return goban.around(at).into_iter().any(in_atari) && !goban.is_self_atari(at, color);
        }
        !goban.is_self_atari(at, color) || self.is_useful_sacrifice(at, color)
    }

    /// A throw-in, or stones that leave only one eye when they are captured.
    fn is_useful_sacrifice(&self, at: usize, color: Color) -> bool {
        let goban = &self.goban;
        let mut stones = Bits::single(at);
        for next in goban.around(at).into_iter().filter(|&next| goban.color(next) == Some(color)) {
            stones |= goban.chain(next).stones;
        }
        let size = stones.len();
        if size > eyes::LARGEST_KILLING_SHAPE {
            return false;
        }
        if size == 1 {
            return true;
        }
        let enemies = goban.near(&stones) & goban.stones[color.opponent()];
        let last_liberty = goban.liberties_after(at, color);
        if goban.chains_in(enemies).any(|chain| chain.freedom > 3)
            || !goban.near(&last_liberty).meets(&enemies)
        {
            return false;
        }
        eyes::is_killing_shape(stones, goban.stride)
    }

    /// A local reply to the move at `last`, if it calls for one.
    fn answer(&mut self, last: usize, color: Color) -> Option<usize> {
        let mut best = Best::default();
        self.rescues(last, color, &mut best);
        let intruder = self.goban.chain(last);
        if let (1, Some(at)) =
            (intruder.freedom, intruder.liberties.first().filter(|_| intruder.freedom == 1))
            && self.goban.is_legal(at, color)
        {
            best.offer(at, 100 + usize::from(intruder.size), &mut self.dice);
        }
        if best.0.is_none() && self.dice.chance(ANSWERS) {
            self.races(last, color, &mut best);
        }
        if best.0.is_none() && self.dice.chance(ANSWERS) {
            self.contact(last, color, &mut best);
        }
        best.get()
    }

    /// Saves the chains that `last` put in atari.
    fn rescues(&mut self, last: usize, color: Color, best: &mut Best) {
        let goban = &self.goban;
        for next in goban.around(last) {
            if goban.color(next) != Some(color) || goban.chain(next).freedom != 1 {
                continue;
            }
            let chain = goban.chain(next);
            let urgency = 100 + usize::from(chain.size);
            for prey in
                goban.chains_near(&chain.stones, color.opponent()).filter(|prey| prey.freedom == 1)
            {
                if let Some(at) = prey.liberties.first().filter(|&at| goban.is_legal(at, color)) {
                    best.offer(at, urgency + usize::from(prey.size), &mut self.dice);
                }
            }
            if let Some(at) = chain.liberties.first().filter(|&at| self.is_sound(at, color)) {
                best.offer(at, urgency, &mut self.dice);
            }
        }
    }

    /// When `last` leaves a chain short of liberties, takes one from a rival or gains some.
    fn races(&mut self, last: usize, color: Color, best: &mut Best) {
        let goban = &self.goban;
        for next in goban.around(last) {
            if goban.color(next) != Some(color) || !(2..=3).contains(&goban.chain(next).freedom) {
                continue;
            }
            let chain = goban.chain(next);
            if chain.freedom > 2 && chain.size < 3 {
                continue;
            }
            for rival in goban
                .chains_near(&chain.stones, color.opponent())
                .filter(|rival| rival.freedom <= chain.freedom)
            {
                for at in rival.liberties.iter() {
                    if self.is_sound(at, color)
                        && (rival.freedom == 1
                            || !chain.liberties.has(at)
                            || rival.freedom < chain.freedom
                            || rival.size == 1)
                    {
                        let escape = goban.liberties_after(at, color.opponent()).len().min(5);
                        // Taking one liberty is useless if the rival gets many at another.
                        let runs = |other: usize| {
                            other != at
                                && goban.liberties_after(other, color.opponent()).len()
                                    > usize::from(chain.freedom) + 1
                        };
                        if !rival.liberties.iter().any(runs) {
                            best.offer(
                                at,
                                30 - 6 * usize::from(rival.freedom).min(4) + escape,
                                &mut self.dice,
                            );
                        }
                    }
                }
            }
            for at in chain.liberties.iter().filter(|_| chain.freedom == 2) {
                let gained = goban.liberties_after(at, color).len();
                if gained > 2 && !goban.is_eye(at, color) {
                    best.offer(at, 14 + gained.min(6), &mut self.dice);
                }
            }
        }
    }

    /// Blocks, connects or makes an eye next to `last`.
    fn contact(&mut self, last: usize, color: Color, best: &mut Best) {
        let goban = &self.goban;
        let (own, enemy) = (Cell::Stone(color), Cell::Stone(color.opponent()));
        for (at, is_adjacent) in goban
            .around(last)
            .map(|at| (at, true))
            .into_iter()
            .chain(goban.corners(last).map(|at| (at, false)))
        {
            if goban.cell(at) != Cell::Empty || goban.is_eye(at, color) || !self.is_sound(at, color)
            {
                continue;
            }
            let around = goban.around(at);
            let makes_eye = |next: usize| {
                goban.cell(next) == Cell::Empty
                    && goban.count(goban.around(next), Cell::Empty) == 1
                    && goban.count(goban.around(next), enemy) == 0
                    && !goban.is_false(next, color)
            };
            let eyes = around.into_iter().filter(|&next| makes_eye(next)).count();
            let mut friends = around
                .into_iter()
                .filter(|&next| goban.cell(next) == own)
                .map(|next| goban.head(next));
            let first = friends.next();
            let connects = friends.any(|head| Some(head) != first);
            let room = goban.count(around, Cell::Empty);
            let touches = goban.count(around, enemy) > 0;
            let supported = first.is_some() || goban.count(goban.corners(at), own) > 0;
            let guards_eye = !is_adjacent
                && around.into_iter().any(|next| goban.cell(next) == own)
                && goban
                    .corners(at)
                    .into_iter()
                    .any(|c| goban.cell(c) == Cell::Empty && goban.is_eye(c, color));
            let score = 3 * eyes
                + 2 * usize::from(connects && (touches || room > 0))
                + usize::from(is_adjacent && supported && room > 0) * (1 + room)
                + 2 * usize::from(guards_eye);
            if score >= 2 {
                best.offer(at, score, &mut self.dice);
            }
        }
    }

    /// The point that matters most in the small empty space around `start`.
    fn vital_point(&mut self, start: usize, color: Color) -> Option<usize> {
        let goban = &self.goban;
        let mut space = [start; 7];
        let (mut length, mut done) = (1, 0);
        while done < length {
            for next in goban.around(space[done]) {
                if goban.cell(next) == Cell::Empty && !space[..length].contains(&next) {
                    *space.get_mut(length)? = next;
                    length += 1;
                }
            }
            done += 1;
        }
        if length < 3 {
            return None;
        }
        let mut best = Best::default();
        for &at in &space[..length] {
            best.offer(at, goban.count(goban.around(at), Cell::Empty), &mut self.dice);
        }
        best.get().filter(|&at| self.is_sensible(at, color))
    }
}
