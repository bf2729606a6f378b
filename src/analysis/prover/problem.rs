//! A group's life as a game of its own, on a board no larger than its arena.

use super::arena::Arena;
use super::picture::Picture;
use crate::analysis::bits::Bits;
use crate::analysis::goban::{Chain, Goban};
use crate::analysis::{benson, eyes};
use crate::go::{Color, Point, Position, Size};

/// No point has this index.
pub(super) const PASS: usize = 0;
/// The side that needs progress may capture so often in one line. That keeps the game free of cycles.
const MOST_CAPTURES: u8 = 16;

#[derive(Clone, Copy, Debug)]
pub(super) struct Terms {
    /// Who wins if nothing more happens: the defender if a seki will do, and else the attacker.
    pub holder: Color,
    /// Who may take a ko back at once, and how often.
    pub threats: (Color, u8),
    /// Whether a defender who passes loses his threats, as the attacker could wait for the end of the game.
    pub attacker_can_wait: bool,
}

/// All of a position that is not on the board.
#[derive(Clone, Copy)]
pub(super) struct Turn {
    pub player: Color,
    pub last: usize,
    threats: u8,
    captures: u8,
    /// Whether the side that needs progress has passed since the last stone, and may not again.
    has_waited: bool,
}

impl Terms {
    pub fn start(self, player: Color) -> Turn {
        Turn { player, last: PASS, threats: self.threats.1, captures: 0, has_waited: false }
    }

    /// Who has threats left: nobody, the player to play, or the other.
    pub fn threats_for(self, turn: Turn) -> usize {
        if turn.threats == 0 { 0 } else { 1 + usize::from(self.threats.0 != turn.player) }
    }
}

impl Turn {
    /// Whether a win there, by the holder or by the other, is a win here.
    pub fn is_no_worse_than(self, there: Turn, holder_wins: bool) -> bool {
        (self.threats, self.has_waited) == (there.threats, there.has_waited)
            && if holder_wins {
                self.captures >= there.captures
            } else {
                self.captures <= there.captures
            }
    }
}

pub(super) struct Problem<const M: usize> {
    pub goban: Goban<M>,
    pub defender: Color,
    top_left: Point,
    pub inside: Bits<M>,
    pub fringe: Bits<M>,
    pub key: Bits<M>,
    precious: Bits<M>,
    /// The stones of both players that stand for all that is outside.
    frame: Bits<M>,
    pub picture: Picture,
}

/// What can be seen without reading.
pub(super) enum Sight<const M: usize> {
    /// With the points that it depends on.
    Won(Color, Bits<M>),
    /// The points that are still fought over, and those at which an eye could yet be.
    Open { field: Bits<M>, hopes: Bits<M> },
}

impl<const M: usize> Problem<M> {
    /// `None` if the arena does not fit in `M` words.
    pub fn of<const N: usize>(whole: &Goban<N>, arena: &Arena<N>) -> Option<Self> {
        let open = arena.inside | arena.fringe;
        let points = whole.points(whole.near(&open) & whole.board());
        let (left, right) =
            (points.iter().map(|p| p.x()).min()?, points.iter().map(|p| p.x()).max()?);
        let (top, bottom) = (points.first()?.y(), points.last()?.y());
        let size = Size::new((right - left + 1).into(), (bottom - top + 1).into())
            .filter(|&size| Goban::<M>::fits(size))?;
        let there = |point: Point| whole.index(Point::new(left + point.x(), top + point.y()));
        let mut goban = Goban::new(&Position::from_fn(size, |point| match there(point) {
            at if open.has(at) => whole.color(at),
            at if arena.friends.has(at) => Some(arena.defender),
            _ => Some(arena.defender.opponent()),
        }));
        let local = |bits: Bits<N>| -> Bits<M> {
            size.points()
                .filter(|&point| bits.has(there(point)))
                .map(|point| goban.index(point))
                .collect()
        };
        let [inside, fringe, key, precious, rim] =
            [arena.inside, arena.fringe, arena.key, arena.precious, whole.rim].map(local);
        let frame = goban.board() - inside - fringe;
        let ko = whole.ko.and_then(|(at, color)| Some((local(Bits::single(at)).first()?, color)));
        (goban.rim, goban.ko) = (rim, ko);
        goban.make_safe(frame);
        let (defender, top_left) = (arena.defender, Point::new(left, top));
        let picture = Picture::of(whole, arena, &goban, top_left);
        Some(Problem { goban, defender, top_left, inside, fringe, key, precious, frame, picture })
    }

    pub fn hash(&self, turn: Turn) -> u64 {
        let parts = [
            self.goban.ko.map_or(0, |ko| ko.0),
            turn.player as usize,
            turn.threats.into(),
            turn.captures.into(),
            turn.has_waited.into(),
        ];
        self.goban.hash()
            ^ parts
                .into_iter()
                .fold(0, |all, part| all << 10 | part as u64)
                .wrapping_mul(0xD6E8_FEB8_6659_FD93)
    }

    /// The empty points that matter to a player. The attacker may also take liberties from outside.
    pub fn points(&self, player: Color, field: Bits<M>) -> Bits<M> {
        let liberties = self.fringe & self.goban.near(&(field - self.goban.empty));
        self.goban.empty & if player == self.defender { field } else { field | liberties }
    }

    #[inline(always)]
    pub fn allows(&self, terms: Terms, turn: Turn, at: usize) -> bool {
        let (goban, player) = (&self.goban, turn.player);
        if at == PASS {
            return player == terms.holder || !turn.has_waited;
        }
        let may_retake =
            turn.threats > 0 && player == terms.threats.0 && goban.ko == Some((at, player));
        (goban.is_legal(at, player) || may_retake)
            && (player == terms.holder
                || turn.captures < MOST_CAPTURES
                || !goban.captures(at, player))
    }

    pub fn play(&mut self, terms: Terms, turn: Turn, at: usize) -> Turn {
        let (goban, player) = (&mut self.goban, turn.player);
        let mut next = Turn { player: player.opponent(), last: at, ..turn };
        if at == PASS {
            goban.ko = None;
            next.has_waited |= player != terms.holder;
            if terms.attacker_can_wait && player == self.defender && player == terms.threats.0 {
                next.threats = 0;
            }
            return next;
        }
        next.threats -= u8::from(goban.ko == Some((at, player)));
        next.captures += u8::from(!goban.play(at, player).is_empty() && player != terms.holder);
        Turn { has_waited: false, ..next }
    }

    pub fn point(&self, at: usize) -> Point {
        let point = self.goban.point(at);
        Point::new(self.top_left.x() + point.x(), self.top_left.y() + point.y())
    }

    pub fn index(&self, point: Point) -> Option<usize> {
        (self.inside | self.fringe).iter().find(|&at| self.point(at) == point)
    }

    /// Two eyes, by Benson's test, or no room left for them.
    #[inline(always)]
    pub fn look(&self, terms: Terms) -> Sight<M> {
        let (goban, stride, attacker) = (&self.goban, self.goban.stride, self.defender.opponent());
        let (own, enemy) = (goban.stones[self.defender], goban.stones[attacker]);
        let key = self.key & own;
        if key.is_empty() {
            return Sight::Won(attacker, self.key);
        }
        let precious = if terms.holder == attacker { self.precious } else { Bits::EMPTY };
        if !(precious - own).is_empty() {
            return Sight::Won(attacker, precious - own);
        }
        let home = goban.whole_chains(self.frame & own);
        if home.meets(&key) && (precious - home).is_empty() {
            return Sight::Won(self.defender, home);
        }
        let wall = goban.whole_chains(self.frame & enemy);
        let field = key.flooded(&(self.inside - wall), stride);
        let exposed = goban.near(&(wall | self.fringe));
        let sound = field - exposed - goban.falsified_by(wall);
        let hopes = sound - own;
        if !eyes::has_room_for_two(hopes, stride) && !goban.near(&field).meets(&home) {
            // Three points in one space could still hold a seki.
            let spaces = hopes.flooded(&(field - exposed - own), stride);
            // A few stones that are short of liberties can be given up for an eye under them.
            let is_small = |chain: &&Chain<M>| chain.liberty_count <= 2 && chain.size <= 5;
            let under = goban
                .chains_in(sound & own)
                .filter(is_small)
                .fold(hopes, |all, chain| all | (chain.stones & sound));
            if !eyes::has_room_for_two(under, stride)
                && (spaces.len() < 3 || !spaces.meets(&enemy) && hopes.len() < 2)
            {
                let around = field
                    .diagonals(stride)
                    .into_iter()
                    .fold(goban.near(&field), |all, more| all | more);
                return Sight::Won(attacker, (around & wall) | (sound & own) | (self.key - own));
            }
        }
        let open = field - own;
        let enclosed = open - (open & exposed).flooded(&open, stride);
        if eyes::has_room_for_two(enclosed, stride) {
            let proof = benson::prove_among(own & field, enclosed, goban.empty, stride);
            if proof.stones.meets(&key) && (precious - proof.stones - home).is_empty() {
                return Sight::Won(
                    self.defender,
                    proof.stones
                        | proof.eyes
                        | if precious.meets(&home) { home } else { Bits::EMPTY },
                );
            }
        }
        Sight::Open { field, hopes }
    }

    /// Adds to the zone of a win what keeps the winner's stones in it on the board for one more
    /// move, and what keeps the loser from playing at points of it.
    pub fn secured(&self, mut zone: Bits<M>, winner: Color) -> Bits<M> {
        let (goban, loser) = (&self.goban, winner.opponent());
        let (mut seen, mut holes) = (Bits::EMPTY, Bits::EMPTY);
        loop {
            let fresh = (zone & goban.stones[winner]) - seen;
            for chain in goban.chains_in(fresh) {
                seen |= chain.stones;
                zone |= chain.stones;
                let missing =
                    2usize.saturating_sub((chain.liberties & zone).iter().take(2).count());
                if missing > 0 && !chain.is_safe() {
                    (chain.liberties - zone).iter().take(missing).for_each(|at| zone.insert(at));
                }
            }
            let closed = ((zone & goban.empty) - goban.empty.beside(goban.stride)) - holes;
            if closed.is_empty() && fresh.is_empty() {
                return zone;
            }
            holes |= closed;
            for at in closed.iter().filter(|&at| !goban.is_legal(at, loser)) {
                let point = Bits::single(at);
                zone |= goban
                    .near(&(point | goban.whole_chains(goban.near(&point) & goban.stones[loser])));
            }
        }
    }
}
