//! Finds the pairs of a collection that may be related, with about 120 bytes of memory a game.
//!
//! Equal games share a hash. A beginning sorts directly before the game that it is cut from. Near
//! copies share a few sampled runs of moves, or their players and day. Each pair that is found so
//! is judged by [`relate`], on stones that the caller keeps on disk.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::io;

use super::alignment::Alignment;
use super::kinship::{Evidence, Kinship, LEAST_MOVES, LONG_LINE, LONGEST_OPENING, relate};
use crate::record::stones::{Stone, Stones};

const RUN: usize = 6;
const SAMPLES: usize = 8;
const SAMPLES_TO_SHARE: usize = 3;
/// A popular joseki is a sample of many games, so each is tried against only so many others.
const NEIGHBOURS: usize = 12;
/// A beginning is tried against so many of the games that continue it.
const MOST_SEQUELS: usize = 1000;

/// What makes one copy better than another of about its length. Later fields weigh less.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Merit {
    /// Legal and undamaged.
    pub is_sound: bool,
    /// Whether the colours are as games have them, with Black first or taking the handicap.
    pub has_usual_colors: bool,
    /// How well its header is attested.
    pub attestation: u8,
    /// No character of its text is lost.
    pub has_whole_text: bool,
    /// Its comments and variations.
    pub annotations: u8,
}

pub(crate) struct Key {
    /// Where the caller keeps the game.
    pub address: u64,
    /// The same for the same stones, in any orientation and either colours.
    pub line: u64,
    /// The same for a game that is reached twice, by any path.
    place: u64,
    samples: [u32; SAMPLES],
    /// Of the first moves, or of the position of a problem.
    opening: u32,
    moves: u32,
    pub evidence: Evidence,
    merit: Merit,
    /// Of the text that is in no known charset, and so cannot join another record; 0 for none.
    pub guessed_text: u16,
}

impl Key {
    pub fn new(stones: &Stones, evidence: Evidence, merit: Merit, place: u64) -> Key {
        let canonical = stones.clone().without_colors().canonical();
        let line = canonical.quick_hash(usize::MAX);
        let opening = match evidence.is_problem {
            true => {
                let start = Stones::new(stones.size(), stones.start.clone(), Vec::new());
                start.without_colors().canonical().quick_hash(0)
            }
            false => canonical.quick_hash(LEAST_MOVES),
        };
        Key {
            address: 0,
            line,
            place: place ^ line,
            samples: samples(stones),
            opening: opening as u32,
            moves: stones.moves.len() as u32,
            evidence,
            merit,
            guessed_text: 0,
        }
    }

    fn shared_samples(&self, other: &Key) -> usize {
        let pairs = self.samples.iter().zip(&other.samples);
        pairs.filter(|&(a, b)| a == b && *a != u32::MAX).count()
    }

    /// Soundness and a good header outweigh a quarter of the moves, which uniting brings back.
    fn worth(&self, longest: u32) -> impl Ord + use<> {
        let has_most = 4 * self.moves >= 3 * longest;
        (has_most.then_some(self.merit), self.moves, self.merit)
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

/// What is looked for.
#[derive(Clone, Copy)]
pub struct Likeness {
    /// The loosest kinship that joins two records.
    pub widest: Kinship,
    /// Shorter games are copies only by their headers or their whole text.
    pub least_moves: usize,
}

impl Likeness {
    /// With the usual least number of moves.
    pub fn up_to(widest: Kinship) -> Likeness {
        Likeness { widest, least_moves: LEAST_MOVES }
    }
}

struct Finder<'f, L> {
    keys: &'f [Key],
    likeness: Likeness,
    /// Leads from each game to the first of those that it is joined with.
    earlier: Vec<u32>,
    /// The pairs that have proved unrelated, since several searches find them.
    refused: HashSet<(u32, u32)>,
    load: L,
}

/// For each game, the one that stands for it; `None` if it is an earlier game, reached again.
///
/// That is the best of its copies, or of all that share a line with it or with one another. The
/// first `masters` games always stand for themselves.
pub(crate) fn keepers(
    keys: &[Key],
    likeness: Likeness,
    masters: usize,
    load: impl FnMut(&Key) -> io::Result<Stones>,
) -> io::Result<Vec<Option<u32>>> {
    let key = |game: u32| &keys[game as usize];
    let mut games: Vec<u32> = (0..keys.len() as u32).collect();
    let mut finder =
        Finder { keys, likeness, earlier: games.clone(), refused: HashSet::new(), load };
    games.sort_unstable_by_key(|&game| (key(game).place, game));
    games.dedup_by_key(|game| key(*game).place);
    finder.join_all(games.clone())?;
    let mut joined: Vec<_> = games.into_iter().map(|game| (finder.first(game), game)).collect();
    joined.sort_unstable();
    let mut keepers = vec![None; keys.len()];
    for group in joined.chunk_by(|a, b| a.0 == b.0) {
        let mut games: Vec<u32> = group.iter().map(|entry| entry.1).collect();
        let longest = games.iter().map(|&game| key(game).moves).max().unwrap_or(0);
        games.sort_by_key(|&game| (game as usize >= masters, Reverse(key(game).worth(longest))));
        if games.len() == 1 || likeness.widest == Kinship::SharedLine {
            games.iter().for_each(|&game| keepers[game as usize] = Some(games[0]));
        } else {
            finder.part(&games, masters, &mut keepers)?;
        }
    }
    Ok(keepers)
}

impl<'f, L: FnMut(&Key) -> io::Result<Stones>> Finder<'f, L> {
    fn key(&self, game: u32) -> &'f Key {
        &self.keys[game as usize]
    }

    fn stones(&mut self, game: u32) -> io::Result<Stones> {
        (self.load)(&self.keys[game as usize])
    }

    fn first(&mut self, mut game: u32) -> u32 {
        while self.earlier[game as usize] != game {
            self.earlier[game as usize] = self.earlier[self.earlier[game as usize] as usize];
            game = self.earlier[game as usize];
        }
        game
    }

    /// How far apart two games are, unless they are further than is looked for.
    fn distance(&self, a: (u32, &Stones), b: (u32, &Stones)) -> Option<impl Ord + use<L>> {
        let (alignment, ours, theirs) = (Alignment::of(a.1, b.1)?, self.key(a.0), self.key(b.0));
        let both = [(a.1, &ours.evidence), (b.1, &theirs.evidence)];
        let kinship = relate(both, &alignment, self.likeness.least_moves)?;
        let has_other_names = ours.evidence.names != theirs.evidence.names;
        let unlike = [
            has_other_names,
            ours.evidence != theirs.evidence,
            ours.guessed_text != theirs.guessed_text,
        ];
        (kinship <= self.likeness.widest).then(|| (kinship, alignment.differences(), unlike))
    }

    fn join_if_related(&mut self, a: (u32, &Stones), b: (u32, &Stones)) -> bool {
        let (first, second) = (self.first(a.0), self.first(b.0));
        let is_joined = first == second || self.distance(a, b).is_some();
        if is_joined {
            self.earlier[first.max(second) as usize] = first.min(second);
        }
        is_joined
    }

    /// Sorts by `order`, and tries each game against the next ones of its first part.
    fn join_neighbours<O: Ord>(
        &mut self,
        games: &[u32],
        order: impl Fn(&Key) -> Option<(u64, O)>,
        is_likely: impl Fn(&Key, &Key) -> bool,
    ) -> io::Result<()> {
        let entry =
            |&game: &u32| order(self.key(game)).map(|(group, within)| (group, within, game));
        let mut sorted: Vec<_> = games.iter().filter_map(entry).collect();
        sorted.sort_unstable();
        for (index, &(group, _, game)) in sorted.iter().enumerate() {
            let next = sorted[index + 1..].iter().take(NEIGHBOURS);
            for &(.., other) in next.take_while(|other| other.0 == group) {
                let pair = (game.min(other), game.max(other));
                if is_likely(self.key(game), self.key(other))
                    && self.first(game) != self.first(other)
                    && !self.refused.contains(&pair)
                {
                    let (ours, theirs) = (self.stones(game)?, self.stones(other)?);
                    if !self.join_if_related((game, &ours), (other, &theirs)) {
                        // Short games are tried only once, and there may be millions.
                        self.refused.extend((ours.moves.len() >= LEAST_MOVES).then_some(pair));
                    }
                }
            }
        }
        Ok(())
    }

    fn join_all(&mut self, mut games: Vec<u32>) -> io::Result<()> {
        let least = self.likeness.least_moves as u32;
        let may_be_one = |a: &Key, b: &Key| {
            a.moves >= least
                || a.evidence.is_problem
                || a.evidence.names.iter().any(|name| b.evidence.names.contains(name))
        };
        self.join_neighbours(&games, |key| Some((key.line, key.evidence)), may_be_one)?;
        if self.likeness.widest == Kinship::Exact {
            return Ok(());
        }
        let problem = |key: &Key| key.evidence.is_problem.then_some((key.opening.into(), key.line));
        self.join_neighbours(&games, problem, |_, _| true)?;
        games.retain(|&game| {
            self.key(game).moves as usize >= LEAST_MOVES && !self.key(game).evidence.is_problem
        });
        let day = |key: &Key| {
            let Evidence { names: [black, white], date, .. } = key.evidence;
            let players = u64::from(black.min(white)) << 32 | u64::from(black.max(white) ^ date);
            (key.evidence.has_day() && black | white != 0).then_some((players, key.opening))
        };
        self.join_neighbours(&games, day, |a, b| {
            a.opening == b.opening || a.shared_samples(b) > 1
        })?;
        // One of the equal games can stand for all from here on.
        games.sort_by_cached_key(|&game| {
            (self.key(game).opening, self.key(game).line, self.first(game))
        });
        games.dedup_by_key(|game| (self.key(*game).line, self.first(*game)));
        let keys = self.keys;
        for alike in games.chunk_by(|&a, &b| keys[a as usize].opening == keys[b as usize].opening) {
            if alike.len() > 1 {
                self.join_beginnings(alike)?;
            }
        }
        if self.likeness.widest >= Kinship::Near {
            games.retain(|&game| self.key(game).moves as usize >= LONG_LINE);
            for slot in 0..SAMPLES {
                let sample = |key: &Key| {
                    let next = key.samples[(slot + 1) % SAMPLES];
                    (key.samples[slot] != u32::MAX).then_some((key.samples[slot].into(), next))
                };
                self.join_neighbours(&games, sample, |a, b| {
                    a.shared_samples(b) >= SAMPLES_TO_SHARE
                })?;
            }
        }
        Ok(())
    }

    /// Among games with one opening, sorted by their moves, a long common line makes neighbours.
    fn join_beginnings(&mut self, games: &[u32]) -> io::Result<()> {
        let mut sorted = Vec::with_capacity(games.len());
        for &game in games {
            let stones = self.stones(game)?;
            sorted.push((stones.clone().without_colors().canonical(), game, stones));
        }
        sorted.sort_unstable();
        for (index, (line, game, stones)) in sorted.iter().enumerate() {
            let later = sorted[index + 1..].iter().take(MOST_SEQUELS).enumerate();
            let is_close = |(place, other): &(usize, &(Stones, u32, Stones))| {
                line.is_prefix_of(&other.0)
                    || (*place < 2 && line.common(&other.0) >= LONGEST_OPENING)
            };
            for (_, (_, other, its_stones)) in later.take_while(is_close) {
                self.join_if_related((*game, stones), (*other, its_stones));
            }
        }
        Ok(())
    }

    /// A beginning may have joined two games that are no copies of each other. So each game of a
    /// group, the best first, goes to the closest keeper that it is itself a copy of.
    fn part(
        &mut self,
        games: &[u32],
        masters: usize,
        keepers: &mut [Option<u32>],
    ) -> io::Result<()> {
        let (mut kept, mut shorter) = (Kept::default(), Vec::new());
        for &game in games {
            let stones = self.stones(game)?;
            match (game as usize >= masters).then(|| self.closest(&kept, game, &stones)).flatten() {
                Some(at) if stones.moves.len() > kept.all[at].stones.moves.len() => {
                    keepers[game as usize] = Some(kept.all[at].game);
                    kept.all[at].sequel.get_or_insert((game, stones));
                }
                Some(_) => shorter.push((game, stones)),
                None => {
                    keepers[game as usize] = Some(game);
                    kept.by_line.entry(self.key(game).line).or_default().push(kept.all.len());
                    kept.all.push(Keeper { game, stones, sequel: None });
                }
            }
        }
        for (game, stones) in shorter {
            let closest = self.closest(&kept, game, &stones);
            keepers[game as usize] = Some(closest.map_or(game, |at| kept.all[at].game));
        }
        Ok(())
    }

    fn closest(&self, kept: &Kept, game: u32, stones: &Stones) -> Option<usize> {
        let (count, equal) = (kept.all.len(), kept.by_line.get(&self.key(game).line));
        let others = (0..count).take(4 * NEIGHBOURS).chain(count.saturating_sub(NEIGHBOURS)..count);
        let distance = |at: usize| {
            let Keeper { game: keeper, stones: own, sequel } = &kept.all[at];
            if let Some(sequel) = sequel.as_ref().filter(|_| stones.moves.len() > own.moves.len()) {
                self.distance((game, stones), (sequel.0, &sequel.1))?;
            }
            Some((self.distance((game, stones), (*keeper, own))?, *keeper, at))
        };
        let tried = equal.into_iter().flatten().copied().take(MOST_SEQUELS).chain(others);
        tried.filter_map(distance).min().map(|found| found.2)
    }
}

struct Keeper {
    game: u32,
    stones: Stones,
    /// The best copy that goes on further. Any other that does must be a copy of this one too.
    sequel: Option<(u32, Stones)>,
}

#[derive(Default)]
struct Kept {
    all: Vec<Keeper>,
    /// The places in `all` of the keepers with each hash of stones.
    by_line: HashMap<u64, Vec<usize>>,
}
