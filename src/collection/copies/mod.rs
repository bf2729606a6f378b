//! Groups the copies in a collection, and says how each stands to the best.

pub(crate) mod alignment;
pub(crate) mod compare;
pub(crate) mod finder;
pub(crate) mod kinship;
pub(crate) mod sample;
pub(crate) mod spooled;

use std::collections::HashSet;
use std::io;

use serde::Serialize;

use super::copies::alignment::Alignment;
use super::copies::finder::{Key, Likeness, Merit};
use super::copies::kinship::{Evidence, Kinship, LEAST_MOVES, relate};
use super::merge::{Action, Merger, United};
use super::output::piece::Piece;
use super::query::facts::Facts;
use super::query::fields::Column;
use super::spool::Spool;
use crate::go::board::zobrist::mix;
use crate::go::{Color, Referee, Symmetry};
use crate::record::stones::{Stones, hash_of};
use crate::record::{Game, Place, Preferences};
use crate::sgf::Id;
use crate::{Error, collection};
use spooled::FACTS;
pub(crate) use spooled::Spooled;

/// Notes what is needed of each game. Each worker has one.
pub struct Describer {
    least_moves: usize,
    text: fn(&Game<'_>) -> Vec<u8>,
    facts: Vec<Column>,
    referee: Referee,
    files: collection::FileIdentities,
}

/// What a [`Describer`] has noted of a game.
pub struct Candidate(Key, Vec<u8>);

impl Default for Describer {
    fn default() -> Describer {
        let (facts, (referee, files)) =
            (FACTS.into_iter().flat_map(Column::named).collect(), Default::default());
        Describer { least_moves: LEAST_MOVES, text: |_| Vec::new(), facts, referee, files }
    }
}

impl Describer {
    /// For a search with this [`Likeness::least_moves`].
    #[must_use]
    pub fn least_moves(self, least_moves: usize) -> Describer {
        Describer { least_moves, ..self }
    }

    /// Also keeps the text of each game, which uniting and merging need.
    #[must_use]
    pub fn with_text(self) -> Describer {
        Describer { text: |game| game.to_standard_sgf(), ..self }
    }

    /// Keeps the text for a sample, with the property `XS` to say where the game came from.
    #[must_use]
    pub fn with_sources(self) -> Describer {
        Describer { text: sample::with_source, ..self }
    }

    /// Fails for a game that cannot be played through.
    pub fn describe(&mut self, game: &Game<'_>) -> Result<Candidate, Error> {
        let (record, defaults, tree) = (game.record()?, Preferences::default(), game.tree());
        let (terms, stones) = (defaults.terms(&record), Stones::to_compare(&record));
        let mut known = Facts::new(&record, &terms, game, &mut self.referee);
        let facts: [String; FACTS.len()] =
            std::array::from_fn(|index| self.facts[index].read(&mut known).to_string());
        let has_comment = |node: &&u32| tree.filled_in(**node..**node + 1, Id::C).is_some();
        let comments = tree.detailed_nodes().iter().filter(has_comment);
        let first_stone = stones.start.first().or(stones.moves.first());
        let merit = Merit {
            is_sound: known.played().is_legal && !game.is_damaged(),
            has_usual_colors: first_stone.is_none_or(|stone| stone.color() == Color::Black),
            attestation: record.attestation(),
            has_whole_text: tree.undecodable_values().next().is_none(),
            annotations: (comments.count() + tree.line_ends().count() - 1).min(u8::MAX.into())
                as u8,
        };
        let evidence = Evidence::of(&record, &stones, self.least_moves);
        let mut key =
            Key::new(&stones, evidence, merit, mix(self.files.of(game.path()) ^ game.number()));
        if tree.has_guessed_text() {
            let guessed = tree.source().iter().copied().filter(|byte| !byte.is_ascii());
            key.guessed_text = hash_of(guessed) as u16 | 1;
        }
        let (path, is_only_game) =
            (game.path().to_string_lossy().into(), game.place().is_only_game);
        let spooled = Spooled {
            stones,
            path,
            game: game.number(),
            is_only_game,
            facts,
            text: (self.text)(game),
        };
        Ok(Candidate(key, spooled.encode()))
    }
}

/// The games among which copies are looked for. Only their keys are in memory.
///
/// ```
/// use sgfkit::{Catalogue, Kinship, Likeness};
///
/// let mut catalogue = Catalogue::default();
/// for text in ["(;PB[Ann]DT[2020-01-02];B[pd]C[One])", "(;PB[Ann]DT[2020-01-02];B[dd]C[Two])"] {
///     let game = sgfkit::games(text.as_bytes()).next().unwrap()?;
///     catalogue.add_game(&game.read_from(text, 1))?;
/// }
/// catalogue.groups(Likeness::up_to(Kinship::Near), |mut copies| {
///     assert!(copies.united()?.0.bytes().ends_with(b"C[One\n\nTwo])\n"));
///     Ok::<(), sgfkit::Error>(())
/// })?;
/// # Ok::<(), sgfkit::Error>(())
/// ```
#[derive(Default)]
pub struct Catalogue {
    keys: Vec<Key>,
    spool: Spool,
    /// How many are the collection's own; those after them are only held against it.
    own: Option<usize>,
}

impl Catalogue {
    /// Adds a game with its text. To share the work among threads, use a [`Describer`] in each.
    pub fn add_game(&mut self, game: &Game<'_>) -> Result<(), Error> {
        self.add(Describer::default().with_text().describe(game)?)
    }

    /// Adds what a [`Describer`] has noted of a game.
    pub fn add(&mut self, Candidate(mut key, encoded): Candidate) -> Result<(), Error> {
        key.address = self.spool.add(&encoded)?;
        self.keys.push(key);
        Ok(())
    }

    /// How many were added.
    pub fn games(&self) -> usize {
        self.keys.len()
    }

    /// The games added from now on are of another collection.
    pub fn end_own(&mut self) -> usize {
        *self.own.insert(self.keys.len())
    }

    fn keepers(&mut self, likeness: Likeness, masters: usize) -> io::Result<Vec<Option<u32>>> {
        finder::keepers(&self.keys, likeness, masters, |key| {
            Ok(Spooled::load(&mut self.spool, key.address)?.stones)
        })
    }

    /// Shows `each` every game with those that it stands for, in the order of the input.
    pub fn groups<E: From<Error>>(
        &mut self,
        likeness: Likeness,
        each: impl FnMut(Copies<'_>) -> Result<(), E>,
    ) -> Result<(), E> {
        self.groups_among(likeness, false, each)
    }

    /// Shows `each` the groups to report and those to write. With another collection, it reports the
    /// own games that leak into that, and writes only the others.
    pub fn dedupe<E: From<Error>>(
        &mut self,
        likeness: Likeness,
        writes: bool,
        mut each: impl FnMut(&mut Copies<'_>, Purpose) -> Result<(), E>,
    ) -> Result<(), E> {
        let has_other = self.own.is_some_and(|own| own < self.keys.len());
        // What merely shares a line is no copy, and still leaks.
        let is_leak_test = has_other && likeness.widest == Kinship::Near;
        let widest = if is_leak_test { Kinship::SharedLine } else { likeness.widest };
        let mut leaked = HashSet::new();
        self.groups(Likeness { widest, ..likeness }, |mut copies| {
            let (ours, theirs) = copies.sides();
            if theirs > 0 {
                leaked.extend(copies.games().iter().copied());
            } else if writes && !is_leak_test {
                each(&mut copies, Purpose::Write)?;
            }
            let is_reported = ours > 0 && if has_other { theirs > 0 } else { ours > 1 };
            if is_reported { each(&mut copies, Purpose::Report) } else { Ok(()) }
        })?;
        if !(writes && is_leak_test) {
            return Ok(());
        }
        self.groups(likeness, |mut copies| {
            match copies.games().iter().any(|game| leaked.contains(game)) {
                true => Ok(()),
                false => each(&mut copies, Purpose::Write),
            }
        })
    }

    /// If the own games `are_masters`, none of them is taken for a copy.
    pub(crate) fn groups_among<E: From<Error>>(
        &mut self,
        likeness: Likeness,
        are_masters: bool,
        mut each: impl FnMut(Copies<'_>) -> Result<(), E>,
    ) -> Result<(), E> {
        let own = self.own.unwrap_or(self.keys.len());
        let keepers =
            self.keepers(likeness, if are_masters { own } else { 0 }).map_err(Error::from)?;
        let (keys, spool) = (&self.keys, &mut self.spool);
        let keeper = |game: u32| keepers[game as usize];
        let mut order: Vec<u32> =
            (0..keys.len() as u32).filter(|&game| keeper(game).is_some()).collect();
        order.sort_unstable_by_key(|&game| (keeper(game), keeper(game) != Some(game), game));
        order
            .chunk_by(|&a, &b| keeper(a) == keeper(b))
            .try_for_each(|games| each(Copies { games, keys, spool, own, likeness }))
    }

    /// Each game, with a number that its whole group shares. A game that was reached twice comes once.
    pub(crate) fn kin(
        &mut self,
        likeness: Likeness,
    ) -> io::Result<impl Iterator<Item = (&Key, u32)>> {
        let keepers = self.keepers(likeness, 0)?;
        Ok(self.keys.iter().zip(keepers).filter_map(|(key, keeper)| Some((key, keeper?))))
    }

    pub(crate) fn into_spool(self) -> Spool {
        self.spool
    }
}

/// Why [`Catalogue::dedupe`] shows a group.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// It has copies, or leaks.
    Report,
    /// It belongs in the output, [united](Copies::united).
    Write,
}

/// The copies of one game, the best first.
pub struct Copies<'c> {
    games: &'c [u32],
    keys: &'c [Key],
    spool: &'c mut Spool,
    own: usize,
    likeness: Likeness,
}

/// How one copy stands to the best.
#[derive(Default, Serialize)]
pub struct Member {
    /// The number of its group.
    pub group: Option<u64>,
    /// `best`, or its kind.
    #[serde(rename = "kind")]
    pub standing: Option<&'static str>,
    /// Whether it is of the other collection.
    pub against: Option<bool>,
    /// What turns the best copy into this one.
    pub orientation: Option<Symmetry>,
    /// Without passes.
    pub moves: Option<usize>,
    /// Against the best copy.
    pub differing_moves: Option<usize>,
    /// With the best copy, where both have a value.
    disagrees: Vec<&'static str>,
    black: Option<String>,
    white: Option<String>,
    date: Option<String>,
    komi: Option<serde_json::Number>,
    result: Option<String>,
    /// Whether its colours are the other way round.
    pub swapped: Option<bool>,
    /// `None` for the best.
    #[serde(skip)]
    pub kind: Option<Kinship>,
    /// Each fact, with this copy's value and the best's.
    #[serde(skip)]
    pub disagreements: Vec<[String; 3]>,
}

impl Spooled {
    /// Where it was read.
    pub fn place(&self) -> Place<'_> {
        Place {
            game: Some(self.game),
            is_only_game: self.is_only_game,
            ..Place::whole_file(self.path.as_ref())
        }
    }
}

impl Copies<'_> {
    /// The numbers of the games in the catalogue.
    pub fn games(&self) -> &[u32] {
        self.games
    }

    pub(crate) fn addresses(&self) -> impl Iterator<Item = u64> {
        self.games.iter().map(|&game| self.keys[game as usize].address)
    }

    /// How many are of the collection itself, and how many of the other.
    pub fn sides(&self) -> (usize, usize) {
        let own = self.games.iter().filter(|&&game| (game as usize) < self.own).count();
        (own, self.games.len() - own)
    }

    pub(crate) fn load(&mut self, game: u32) -> io::Result<Spooled> {
        Spooled::load(self.spool, self.keys[game as usize].address)
    }

    /// The best copy, as it was read.
    pub fn best(&mut self) -> Result<Spooled, Error> {
        Ok(self.load(self.games[0])?)
    }

    /// The best copy with all that the others add, and the places of those that had to stay apart.
    /// These follow it in the piece, as a comment is in a charset that is not known.
    pub fn united(&mut self) -> Result<(Piece, Vec<String>), Error> {
        let games = self
            .games
            .iter()
            .map(|&game| Spooled::load(self.spool, self.keys[game as usize].address));
        let games = games.collect::<io::Result<Vec<_>>>()?;
        let United { mut text, reports } = Merger::default().unite_new(&games[0], &games[1..])?;
        let apart =
            games[1..].iter().zip(reports).filter(|pair| pair.1.action == Some(Action::Added));
        let names = apart.map(|(copy, _)| {
            text.extend(&copy.text);
            copy.place().to_string()
        });
        let names = names.collect();
        Ok((Piece::new(games[0].place(), text), names))
    }

    /// Shows `each` how every copy stands to the best. `group` is the number that the rows get.
    pub fn members(
        &mut self,
        group: u64,
        mut each: impl FnMut(Place<'_>, Member),
    ) -> Result<(), Error> {
        let best = self.load(self.games[0])?;
        for (index, &game) in self.games.iter().enumerate() {
            let copy = self.load(game)?;
            let alignment = Alignment::of(&best.stones, &copy.stones).unwrap_or_default();
            let evidence = |game: u32| &self.keys[game as usize].evidence;
            let both = [(&best.stones, evidence(self.games[0])), (&copy.stones, evidence(game))];
            // It may be in the group through a third game.
            let kind = (index > 0).then(|| {
                relate(both, &alignment, self.likeness.least_moves).unwrap_or(Kinship::SharedLine)
            });
            let pairs = FACTS.into_iter().zip(copy.facts.iter().zip(&best.facts));
            let unlike =
                pairs.filter(|(_, (own, best))| own != best && !own.is_empty() && !best.is_empty());
            let [black, white, date, komi, result] =
                copy.facts.clone().map(|fact| Some(fact).filter(|fact| !fact.is_empty()));
            let member = Member {
                group: Some(group),
                standing: Some(kind.map_or("best", Kinship::name)),
                against: Some(game as usize >= self.own),
                orientation: Some(alignment.symmetry),
                moves: Some(copy.stones.moves.len()),
                differing_moves: Some(alignment.differences()),
                disagrees: unlike.clone().map(|(name, _)| name).collect(),
                black,
                white,
                date,
                komi: komi.and_then(|komi| komi.parse().ok()),
                result,
                swapped: Some(alignment.swapped),
                kind,
                disagreements: unlike
                    .map(|(name, (own, best))| [name, own, best].map(str::to_owned))
                    .collect(),
            };
            each(copy.place(), member);
        }
        Ok(())
    }
}
