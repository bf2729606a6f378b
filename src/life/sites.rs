//! Finds the places where filling the neutral points may change the score.
//!
//! Each player in turn is put through his worst case: the opponent takes every neutral point that
//! he safely can. Whatever then needs defending is a site, with the neutral points that bear on it.

use super::bits::Bits;
use super::field::{Field, TOP_LEVEL, Weakness};
use super::playout::Playouts;
use crate::board::{ByColor, Color};

/// Defences in one worst case. Only a board in mid-game needs more.
const MOST_DEFENCES: usize = 24;

#[derive(Clone, Copy)]
pub(super) struct Site<const N: usize> {
    /// The stones that may come under attack.
    pub weak: Bits<N>,
    /// The neutral points that matter here.
    pub neutral: Bits<N>,
    /// Each player's defences in his worst case.
    pub defences: ByColor<Bits<N>>,
    /// The points played in the attacks.
    pub zone: Bits<N>,
    /// The deepest reading that showed a weakness.
    pub level: usize,
    /// The stones in the smallest chain attacked, and the dead stones that help the attacks.
    pub smallest: u16,
    pub helpers: u16,
}

impl<const N: usize> Site<N> {
    const EMPTY: Self = Site {
        weak: Bits::EMPTY,
        neutral: Bits::EMPTY,
        defences: ByColor::new(Bits::EMPTY, Bits::EMPTY),
        zone: Bits::EMPTY,
        level: 0,
        smallest: 99,
        helpers: 0,
    };

    pub fn extent(&self) -> Bits<N> {
        self.weak | self.neutral | self.defences[Color::Black] | self.defences[Color::White]
    }

    fn join(self, other: Self) -> Self {
        Site {
            weak: self.weak | other.weak,
            neutral: self.neutral | other.neutral,
            defences: ByColor::from_fn(|color| self.defences[color] | other.defences[color]),
            zone: self.zone | other.zone,
            level: self.level.max(other.level),
            smallest: self.smallest.min(other.smallest),
            helpers: self.helpers.max(other.helpers),
        }
    }
}

impl<const N: usize> Field<N> {
    /// Whether `color` can take a neutral point without putting stones at risk.
    pub fn can_fill(&mut self, at: usize, color: Color, level: usize) -> bool {
        self.is_sound(at, color)
            && !self.takes_living(at, color)
            && self
                .after(at, color, |field| field.weakness(color, Bits::single(at), level).is_none())
    }

    /// `color` takes every one of `points` that he safely can.
    fn fill_all(&mut self, color: Color, points: Bits<N>) -> Bits<N> {
        let mut filled = Bits::EMPTY;
        loop {
            let before = filled;
            for at in (points & self.goban.empty & self.goban.near(&self.living(color))).iter() {
                if self.can_fill(at, color, 1) {
                    self.play(at, color);
                    filled.insert(at);
                }
            }
            if filled == before {
                return filled;
            }
        }
    }

    fn worst_case(&mut self, color: Color, neutral: Bits<N>, sites: &mut Vec<Site<N>>) {
        let (mark, enemy) = (self.mark(), color.opponent());
        let before = self.living(color);
        self.fill_all(enemy, neutral);
        // What the opponent cannot fill, the player may have to fill himself.
        for at in (neutral & self.goban.empty).iter() {
            if self.can_fill(at, color, 1) {
                self.play(at, color);
            } else if let Some(moves) = self.backfill(at, color, 1, 2) {
                let mut site = Site { neutral: Bits::single(at), ..Site::EMPTY };
                site.defences[color] = moves.into_iter().collect();
                self.goban
                    .chains_near(&site.neutral, color)
                    .for_each(|chain| site.weak |= chain.stones);
                site.weak = site.weak & self.living(color) & before;
                site.neutral |= self.goban.near(&site.weak) & neutral;
                sites.push(site);
            }
        }
        let mut unread = self.living(color);
        // The opponent will have mended his own walls, so they offer no way out.
        self.is_one_sided = true;
        for _ in 0..MOST_DEFENCES {
            let Some(weakness) = self.next_weakness(color, &mut unread) else { break };
            let involved = self.involved(&weakness);
            let mut site = Site {
                weak: involved & self.living(color),
                zone: weakness.zone,
                level: weakness.level,
                ..Site::EMPTY
            };
            site.smallest = self.goban.chain(weakness.stone).size;
            site.helpers = (involved & self.dead).len() as u16;
            site.neutral = self.goban.near(&site.weak) & neutral;
            let hemming = self
                .goban
                .chains_in(involved & self.living(enemy))
                .filter(|chain| chain.freedom <= 2);
            hemming.for_each(|chain| site.neutral |= chain.liberties & neutral);
            match self.defences(color, &weakness, Bits::EMPTY, TOP_LEVEL).0.first() {
                Some(&at) => {
                    self.play(at, color);
                    site.defences[color].insert(at);
                    self.fill_all(enemy, neutral);
                }
                None => unread -= self.goban.chain(weakness.stone).stones,
            }
            sites.push(site);
        }
        self.is_one_sided = false;
        self.restore(mark);
    }

    /// Strikes the chains that are safe off `unread`, shortest of liberties first.
    fn next_weakness(&mut self, color: Color, unread: &mut Bits<N>) -> Option<Weakness<N>> {
        loop {
            let chain = self.goban.chains_in(*unread).min_by_key(|chain| chain.freedom)?.stones;
            match self.weakness(color, chain, TOP_LEVEL) {
                None => *unread -= chain,
                found => return found,
            }
        }
    }

    /// Closes the gaps in the walls of territory that the playouts gave to one player. Returns the
    /// moves made.
    pub fn seal(&mut self, playouts: &Playouts<N>) -> Vec<(Color, usize)> {
        let mut moves = Vec::new();
        for color in Color::BOTH {
            let regions = self.regions();
            let exposed = self.goban.near(&regions.living[color.opponent()]);
            let inside =
                (regions.neutral - (exposed & self.goban.empty)).components(self.goban.stride);
            for home in inside.filter(|home| home.len() >= 4 && playouts.hold(home, color) > 0.4) {
                let gaps = (self.goban.near(&home) & regions.neutral) - home;
                for at in gaps.iter().filter(|_| 2 * gaps.len() <= home.len() && gaps.len() <= 4) {
                    if self.is_sound(at, color) && !self.takes_living(at, color) {
                        self.play(at, color);
                        moves.push((color, at));
                    }
                }
            }
        }
        moves
    }

    pub fn sites(&mut self) -> Vec<Site<N>> {
        let regions = self.regions();
        let neutral = regions.neutral & self.goban.empty;
        let mut found = Vec::new();
        for color in Color::BOTH {
            self.worst_case(color, neutral, &mut found);
        }
        // A gap in a wall is worth a move to both players.
        for gap in regions
            .neutral
            .components(self.goban.stride)
            .filter(|space| space.meets(&regions.loose))
        {
            let close = self.goban.near(&(gap & regions.loose)) & neutral;
            found.extend(
                close.components(self.goban.stride).map(|neutral| Site { neutral, ..Site::EMPTY }),
            );
        }
        let mut sites: Vec<Site<N>> = Vec::new();
        for mut site in found {
            // A player may need another neutral point before he can take one of these.
            let goban = &self.goban;
            let short = goban
                .chains_in(goban.near(&site.neutral) & (goban.occupied() - self.dead))
                .filter(|chain| chain.freedom <= 3);
            let support = short.fold(goban.near(&site.neutral), |all, chain| all | chain.liberties);
            site.neutral |= support & neutral;
            let overlapping = sites.extract_if(.., |other| other.extent().meets(&site.extent()));
            let joined = overlapping.fold(site, Site::join);
            sites.push(joined);
        }
        sites
    }
}
