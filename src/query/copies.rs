//! Finds the copies in a collection, with about 100 bytes of memory for each game.
//!
//! Equal games share a fingerprint. A truncated copy sorts directly before the game that it is cut
//! from. Near copies share most runs of six moves, and so most of a few sampled ones. Candidates
//! are confirmed on their moves, which the caller keeps on disk.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::io;

use super::alignment::{Alignment, Kind};
use super::stones::{Stone, Stones, mix};

/// Different games can share this many opening moves; past that, only a cut copy does.
const LONGEST_OPENING: usize = 40;
const SHORTEST_TRUNCATED: usize = 20;
const SHORTEST_NEAR: usize = 50;
const SURELY_ONE_GAME: usize = 100;
const RUN: usize = 6;
const SAMPLES: usize = 8;
const SAMPLES_TO_SHARE: usize = 3;
/// A popular joseki is a sample of many games, so each is tried against only so many others.
const NEIGHBOURS: usize = 6;

/// What makes one copy better than another of about its length. Later fields weigh less.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Merit {
    /// Legal and undamaged.
    pub is_sound: bool,
    /// No character of its text is lost.
    pub has_whole_text: bool,
    /// Its comments and variations.
    pub annotations: u8,
    /// How many of the players, date, komi and result it has.
    pub facts: u8,
    /// In its root.
    pub properties: u8,
}

/// What is known of a game besides its stones.
#[derive(Default)]
pub(crate) struct Description<'a> {
    /// Empty where unknown.
    pub players: [&'a str; 2],
    pub date: &'a str,
    pub result: &'a str,
    pub merit: Merit,
    /// The record, if an equal one is a copy however short the game.
    pub text: Option<&'a [u8]>,
    /// The same for a game that is reached twice, by any path.
    pub place: u64,
    /// Whether a keeper may have unified the names since the game was first met.
    pub may_be_respelt: bool,
}

pub(crate) struct Key {
    /// Where the caller keeps the game.
    pub address: u64,
    /// Of the stones, or of the text if the game is too short to tell by them.
    fingerprint: u64,
    place: u64,
    samples: [u32; SAMPLES],
    opening: u32,
    /// Hashes, or 0 if unknown.
    players: u32,
    date: u32,
    result: u16,
    /// The first letter of the result.
    winner: u8,
    moves: u32,
    merit: Merit,
    is_long_enough: bool,
    can_be_copy: bool,
    may_be_respelt: bool,
}

pub(crate) fn hash_of(bytes: impl IntoIterator<Item = u8>) -> u64 {
    mix(bytes.into_iter().fold(0, |hash: u64, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01B3).rotate_left(5)
    }))
}

impl Key {
    pub fn new(stones: &Stones, about: &Description<'_>, least_moves: usize) -> Key {
        let canonical = stones.canonical();
        let whole = canonical.quick_hash(usize::MAX);
        let known = |text: &str| {
            if text.is_empty() { 0 } else { hash_of(text.to_lowercase().bytes()) as u32 | 1 }
        };
        let is_long_enough = stones.length() >= least_moves.max(1);
        let words =
            |text: &[u8]| hash_of(text.iter().copied().filter(|byte| !byte.is_ascii_whitespace()));
        Key {
            address: 0,
            fingerprint: about.text.filter(|_| !is_long_enough).map_or(whole, words),
            place: about.place ^ whole,
            samples: samples(stones),
            opening: canonical.quick_hash(SHORTEST_TRUNCATED) as u32,
            players: known(about.players.join("\n").trim()),
            date: known(about.date),
            result: known(about.result) as u16,
            winner: about.result.bytes().next().unwrap_or(0),
            moves: stones.moves.len() as u32,
            merit: about.merit,
            is_long_enough,
            may_be_respelt: about.may_be_respelt,
            can_be_copy: is_long_enough || about.text.is_some(),
        }
    }

    /// Equal for exact copies.
    pub fn fingerprint(&self) -> u64 {
        self.fingerprint
    }

    /// How unlike two games of one group look, before their moves are lined up.
    pub fn distance(&self, other: &Key) -> impl Ord + use<> {
        let facts =
            [self.players != other.players, self.date != other.date, self.result != other.result];
        (
            self.is_other_game(other),
            self.fingerprint != other.fingerprint,
            facts,
            self.moves.abs_diff(other.moves),
        )
    }

    /// The same players or, where names may have been respelt, the same date and result.
    fn has_header_of(&self, other: &Key) -> bool {
        let is_same = |a: u32, b: u32| a == b && a != 0;
        is_same(self.players, other.players)
            || (self.may_be_respelt
                && is_same(self.date, other.date)
                && is_same(self.result.into(), other.result.into()))
    }

    /// Whether the headers show two games that merely begin alike. Names and dates are spelt in many
    /// ways, so the more moves they share, the more must differ.
    pub fn is_other_game(&self, other: &Key) -> bool {
        let differs = |a: u32, b: u32| a != b && a != 0 && b != 0;
        let shared = self.moves.min(other.moves) as usize;
        let results_differ = differs(self.result.into(), other.result.into());
        let players_differ = differs(self.players, other.players);
        differs(self.date, other.date)
            && match shared {
                ..SHORTEST_NEAR => {
                    players_differ || differs(self.winner.into(), other.winner.into())
                }
                SHORTEST_NEAR..SURELY_ONE_GAME => {
                    players_differ && results_differ && self.moves != other.moves
                }
                _ => false,
            }
    }
}

/// The least hashes of the game's runs of moves, which depend on neither orientation nor colour.
fn samples(stones: &Stones) -> [u32; SAMPLES] {
    let (size, moves) = (stones.size(), &stones.moves[..]);
    // For one axis, a move's line from the edge and its distance from the move before.
    let along = |now: u16, before: u16, lines: u8| {
        let (now, before) = ((now & 63) as i16, (before & 63) as i16);
        now.min(i16::from(lines) - 1 - now) << 2 ^ (now - before).max(before - now)
    };
    let token = |(before, now): (&Stone, &Stone)| {
        let (across, down) =
            (along(now.0, before.0, size.width()), along(now.0 >> 6, before.0 >> 6, size.height()));
        (across.min(down) << 6 ^ across.max(down)) as u16
    };
    let tokens: Vec<u16> =
        moves.iter().zip(moves.get(1..).unwrap_or_default()).map(token).collect();
    let (mut least, mut run) = ([u32::MAX; SAMPLES], 0_u64);
    let (first, later) = tokens.split_at(tokens.len().min(RUN - 2));
    // A run of six moves has five tokens, and a sixth shifts the first out.
    let mut push = |token: u16| {
        run = run << 13 ^ u64::from(token);
        run
    };
    first.iter().for_each(|&token| _ = push(token));
    for run in later.iter().map(|&token| push(token)) {
        let hash = (run ^ run >> 29).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        let sample = &mut least[(hash >> 61) as usize % SAMPLES];
        *sample = (*sample).min((hash >> 29) as u32);
    }
    least
}

/// Which mistake is the worse one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Doubt {
    /// A game is dropped for a copy, so in doubt two games are kept apart.
    Parts,
    /// A copy leaks into a test set, so in doubt they are joined.
    Joins,
}

struct Finder<'f, L> {
    keys: &'f [Key],
    doubt: Doubt,
    /// Leads from each game to the first of its copies.
    earlier: Vec<u32>,
    /// The pairs that have been lined up, since they share several samples.
    tried: HashSet<(u32, u32)>,
    load: L,
}

/// For each game, the best of its copies; `None` if it is an earlier game, reached again.
pub(crate) fn best_copies(
    keys: &[Key],
    (widest, doubt): (Kind, Doubt),
    load: impl FnMut(&Key) -> io::Result<Stones>,
) -> io::Result<Vec<Option<u32>>> {
    let key = |game: u32| &keys[game as usize];
    let mut games: Vec<u32> = (0..keys.len() as u32).collect();
    let mut finder = Finder { keys, doubt, earlier: games.clone(), tried: HashSet::new(), load };
    games.sort_unstable_by_key(|&game| (key(game).place, game));
    games.dedup_by_key(|game| key(*game).place);
    let mut distinct = games.clone();
    games.retain(|&game| key(game).can_be_copy);
    finder.exact(&mut games);
    if widest >= Kind::Truncated {
        games.retain(|&game| {
            let is_long =
                key(game).is_long_enough && key(game).moves as usize >= SHORTEST_TRUNCATED;
            is_long && finder.first(game) == game
        });
        finder.truncated(&mut games)?;
    }
    if widest >= Kind::Near {
        games.retain(|&game| key(game).moves as usize >= SHORTEST_NEAR);
        finder.near(&games)?;
    }
    (0..keys.len() as u32).for_each(|game| finder.earlier[game as usize] = finder.first(game));
    distinct.sort_unstable_by_key(|&game| (finder.earlier[game as usize], game));
    let mut best = vec![None; keys.len()];
    for copies in
        distinct.chunk_by(|&a, &b| finder.earlier[a as usize] == finder.earlier[b as usize])
    {
        let longest = copies.iter().map(|&game| key(game).moves).max().unwrap_or(0);
        let chosen = copies.iter().copied().min_by_key(|&game| Reverse(worth(key(game), longest)));
        copies.iter().for_each(|&game| best[game as usize] = chosen);
    }
    Ok(best)
}

/// Soundness outweighs a quarter of the moves, and what else a record holds a tenth of them.
fn worth(key: &Key, longest: u32) -> impl Ord {
    let Merit { is_sound, has_whole_text, annotations, facts, .. } = key.merit;
    let (has_most, is_nearly_whole) = (4 * key.moves >= 3 * longest, 10 * key.moves >= 9 * longest);
    let contents = is_nearly_whole.then_some((has_whole_text, annotations, facts));
    (is_sound && has_most, contents, key.moves, key.merit)
}

impl<L: FnMut(&Key) -> io::Result<Stones>> Finder<'_, L> {
    fn first(&mut self, mut game: u32) -> u32 {
        while self.earlier[game as usize] != game {
            self.earlier[game as usize] = self.earlier[self.earlier[game as usize] as usize];
            game = self.earlier[game as usize];
        }
        game
    }

    fn join(&mut self, a: u32, b: u32) {
        let (a, b) = (self.first(a), self.first(b));
        self.earlier[a.max(b) as usize] = a.min(b);
    }

    fn exact(&mut self, games: &mut [u32]) {
        let keys = self.keys;
        let key = |game: u32| &keys[game as usize];
        // Those without a header come last, so that two games are not joined through one of them.
        games.sort_unstable_by_key(|&game| {
            let Key { fingerprint, players, date, .. } = *key(game);
            (fingerprint, players == 0 || date == 0, players, date, game)
        });
        for alike in games.chunk_by(|&a, &b| key(a).fingerprint == key(b).fingerprint) {
            for pair in alike.windows(2).filter(|pair| !key(pair[0]).is_other_game(key(pair[1]))) {
                self.join(pair[0], pair[1]);
            }
        }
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
                let longer = loaded[index + 1..]
                    .iter()
                    .take_while(|long| short.is_prefix_of(&long.0))
                    .take(1000);
                if self.doubt == Doubt::Joins {
                    longer.for_each(|long| self.join(*game, long.1));
                    continue;
                }
                let is_same_game =
                    |long: &u32| !keys[*game as usize].is_other_game(&keys[*long as usize]);
                let mut longer = longer.map(|long| long.1).filter(is_same_game);
                let by_header = longer
                    .clone()
                    .find(|&long| keys[*game as usize].has_header_of(&keys[long as usize]));
                // Only one, since games that merely begin alike must not be joined through it.
                if let Some(long) =
                    by_header.or(longer.next().filter(|_| short.moves.len() >= LONGEST_OPENING))
                {
                    self.join(*game, long);
                }
            }
        }
        Ok(())
    }

    fn near(&mut self, games: &[u32]) -> io::Result<()> {
        let keys = self.keys;
        let samples = |game: u32| &keys[game as usize].samples;
        let neighbours = match self.doubt {
            Doubt::Parts => NEIGHBOURS,
            Doubt::Joins => 4 * NEIGHBOURS,
        };
        for slot in 0..SAMPLES {
            let mut sorted: Vec<_> = (games.iter())
                .map(|&game| (samples(game)[slot], samples(game)[(slot + 1) % SAMPLES], game))
                .filter(|entry| entry.0 != u32::MAX)
                .collect();
            sorted.sort_unstable_by_key(|entry| {
                u128::from(entry.0) << 64 | u128::from(entry.1) << 32 | u128::from(entry.2)
            });
            for (index, &(sample, _, game)) in sorted.iter().enumerate() {
                for &(.., other) in sorted[index + 1..]
                    .iter()
                    .take(neighbours)
                    .take_while(|other| other.0 == sample)
                {
                    let shared = samples(game)
                        .iter()
                        .zip(samples(other))
                        .filter(|&(a, b)| a == b && *a != u32::MAX)
                        .count();
                    if shared >= SAMPLES_TO_SHARE
                        && self.first(game) != self.first(other)
                        && !keys[game as usize].is_other_game(&keys[other as usize])
                        && self.tried.insert((game.min(other), game.max(other)))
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
        // Lining up is greedy, so it may succeed from one side only.
        let is_near = |b: &Stones| {
            let mut found = [(&a, b), (b, &a)].into_iter().filter_map(|(a, b)| Alignment::of(a, b));
            found.any(|found| found.same_start && found.differences() <= allowed)
        };
        Ok(is_near(&b) || (self.doubt == Doubt::Joins && is_near(&b.swapped())))
    }
}
