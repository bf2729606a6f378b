//! Finds the copies in a collection, with 72 bytes of memory for each game.
//!
//! Equal games share a fingerprint. A truncated copy sorts directly before the game that it is cut
//! from. Near copies share most runs of six moves, and so most of a few sampled ones. Candidates
//! are confirmed on their moves, which the caller keeps on disk.

use std::io;

use super::alignment::Alignment;
use super::stones::{Stones, mix};
use crate::board::Symmetry;

/// Different games can share this many opening moves; past that, only a cut copy does.
const LONGEST_OPENING: usize = 40;
const SHORTEST_TRUNCATED: usize = 20;
const SHORTEST_NEAR: usize = 50;
const RUN: usize = 6;
const SAMPLES: usize = 8;
const SAMPLES_TO_SHARE: usize = 3;
/// A popular joseki is a sample of many games, so each is tried against only so many others.
const NEIGHBOURS: usize = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Kind {
    Exact,
    Truncated,
    Near,
}

impl Kind {
    pub fn name(self) -> &'static str {
        ["exact", "truncated", "near"][self as usize]
    }

    pub fn of(alignment: &Alignment, copy: &Stones, original: &Stones) -> Kind {
        match alignment.differences() {
            0 if alignment.same_start && copy.moves.len() == original.moves.len() => Kind::Exact,
            0 if alignment.same_start => Kind::Truncated,
            _ => Kind::Near,
        }
    }
}

pub(crate) struct Key {
    /// Where the caller keeps the game.
    pub address: u64,
    fingerprint: u64,
    samples: [u32; SAMPLES],
    opening: u32,
    players: u32,
    moves: u32,
    /// Among copies of one length, the higher is the better.
    merit: u8,
    can_be_copy: bool,
}

impl Key {
    pub fn new(stones: &Stones, players: Option<&str>, merit: u8, least_moves: usize) -> Key {
        let canonical = stones.canonical();
        Key {
            address: 0,
            fingerprint: canonical.hash(usize::MAX),
            samples: samples(stones),
            opening: canonical.hash(SHORTEST_TRUNCATED) as u32,
            players: players.map_or(0, |names| {
                names.bytes().fold(0, |hash, byte| mix(hash ^ u64::from(byte))) as u32 | 1
            }),
            moves: stones.moves.len() as u32,
            merit,
            can_be_copy: stones.length() >= least_moves.max(1),
        }
    }
}

/// The least hashes of the game's runs of moves, which do not depend on orientation.
fn samples(stones: &Stones) -> [u32; SAMPLES] {
    let size = stones.size();
    let (mut least, mut runs) = ([u32::MAX; SAMPLES], [0_u128; 8]);
    for (index, stone) in stones.moves.iter().enumerate() {
        for (run, symmetry) in runs.iter_mut().zip(Symmetry::eight()) {
            *run =
                (*run << 13 | u128::from(stone.turned(symmetry, size).0)) & ((1 << (13 * RUN)) - 1);
        }
        if let Some(&run) = runs.iter().min().filter(|_| index + 1 >= RUN) {
            let hash = mix(run as u64 ^ mix((run >> 64) as u64));
            let sample = &mut least[hash as usize % SAMPLES];
            *sample = (*sample).min((hash >> 32) as u32);
        }
    }
    least
}

struct Finder<'f, L> {
    keys: &'f [Key],
    /// A better copy of each game, or the game itself.
    better: Vec<u32>,
    load: L,
}

/// For each game, the best of its copies: the longest, then by merit, then the first.
pub(crate) fn best_copies(
    keys: &[Key],
    widest: Kind,
    load: impl FnMut(&Key) -> io::Result<Stones>,
) -> io::Result<Vec<u32>> {
    let mut finder = Finder { keys, better: (0..keys.len() as u32).collect(), load };
    let mut games: Vec<u32> =
        (0..keys.len() as u32).filter(|&game| keys[game as usize].can_be_copy).collect();
    games.sort_unstable_by_key(|&game| (keys[game as usize].fingerprint, game));
    for pair in games
        .windows(2)
        .filter(|pair| keys[pair[0] as usize].fingerprint == keys[pair[1] as usize].fingerprint)
    {
        finder.join(pair[0], pair[1]);
    }
    if widest >= Kind::Truncated {
        games.retain(|&game| {
            finder.best(game) == game && keys[game as usize].moves as usize >= SHORTEST_TRUNCATED
        });
        finder.truncated(&mut games)?;
    }
    if widest >= Kind::Near {
        games.retain(|&game| keys[game as usize].moves as usize >= SHORTEST_NEAR);
        finder.near(&mut games)?;
    }
    (0..keys.len() as u32).for_each(|game| finder.better[game as usize] = finder.best(game));
    Ok(finder.better)
}

impl<L: FnMut(&Key) -> io::Result<Stones>> Finder<'_, L> {
    fn best(&mut self, mut game: u32) -> u32 {
        while self.better[game as usize] != game {
            self.better[game as usize] = self.better[self.better[game as usize] as usize];
            game = self.better[game as usize];
        }
        game
    }

    fn join(&mut self, a: u32, b: u32) {
        let mut pair = [self.best(a), self.best(b)];
        pair.sort_by_key(|&game| {
            (
                self.keys[game as usize].moves,
                self.keys[game as usize].merit,
                std::cmp::Reverse(game),
            )
        });
        self.better[pair[0] as usize] = pair[1];
    }

    fn truncated(&mut self, games: &mut [u32]) -> io::Result<()> {
        let keys = self.keys;
        games.sort_unstable_by_key(|&game| (keys[game as usize].opening, game));
        for alike in games
            .chunk_by(|&a, &b| keys[a as usize].opening == keys[b as usize].opening)
            .filter(|alike| alike.len() > 1)
        {
            let mut loaded = Vec::with_capacity(alike.len());
            for &game in alike {
                loaded.push(((self.load)(&keys[game as usize])?.canonical(), game));
            }
            loaded.sort_unstable();
            for (index, (short, game)) in loaded.iter().enumerate() {
                let players = keys[*game as usize].players;
                let longer = loaded[index + 1..]
                    .iter()
                    .take_while(|long| short.is_prefix_of(&long.0))
                    .take(1000);
                let mut longer = longer.map(|long| long.1);
                let by_players = longer
                    .clone()
                    .find(|&long| players != 0 && keys[long as usize].players == players);
                // Only one, since games that merely begin alike must not be joined through it.
                if let Some(long) =
                    by_players.or(longer.next().filter(|_| short.moves.len() >= LONGEST_OPENING))
                {
                    self.join(*game, long);
                }
            }
        }
        Ok(())
    }

    fn near(&mut self, games: &mut [u32]) -> io::Result<()> {
        let keys = self.keys;
        let samples = |game: u32| &keys[game as usize].samples;
        for slot in 0..SAMPLES {
            games.sort_unstable_by_key(|&game| {
                (samples(game)[slot], samples(game)[(slot + 1) % SAMPLES], game)
            });
            for (index, &game) in
                games.iter().enumerate().filter(|&(_, &game)| samples(game)[slot] != u32::MAX)
            {
                for &other in games[index + 1..]
                    .iter()
                    .take(NEIGHBOURS)
                    .take_while(|&&other| samples(other)[slot] == samples(game)[slot])
                {
                    let shared = samples(game)
                        .iter()
                        .zip(samples(other))
                        .filter(|&(a, b)| a == b && *a != u32::MAX)
                        .count();
                    if shared >= SAMPLES_TO_SHARE
                        && self.best(game) != self.best(other)
                        && self.are_near(game, other)?
                    {
                        self.join(game, other);
                    }
                }
            }
        }
        Ok(())
    }

    fn are_near(&mut self, a: u32, b: u32) -> io::Result<bool> {
        let (a, b) = ((self.load)(&self.keys[a as usize])?, (self.load)(&self.keys[b as usize])?);
        let allowed = (a.moves.len().min(b.moves.len()) / 20).clamp(4, 12);
        Ok(Alignment::of(&a, &b)
            .is_some_and(|alignment| alignment.same_start && alignment.differences() <= allowed))
    }
}
