//! Groups the copies in a collection, and says how each stands to the best.

mod spool;

use std::io;
use std::path::PathBuf;

use serde::Serialize;

use crate::Error;
use crate::batch;
use crate::board::Symmetry;
use crate::game::{Game, Place};
use crate::query::alignment::{Alignment, Kind};
use crate::query::copies::{self, Description, Doubt, Key, Merit};
use crate::query::facts::Facts;
use crate::query::fields::Column;
use crate::query::stones::{Stones, mix};
use crate::record::Preferences;
use crate::rules::Referee;
use crate::sgf::Id;
use spool::FACTS;
pub(crate) use spool::{Spool, Spooled};

/// Notes what is needed of each game. Each worker has one.
pub struct Describer {
    least_moves: usize,
    keeps_text: bool,
    /// Whether a short game must be known again after it has been written anew.
    pub is_for_merging: bool,
    facts: Vec<Column>,
    referee: Referee,
    /// With its identity.
    last_file: (PathBuf, u64),
}

pub(crate) struct Candidate(Key, Vec<u8>);

impl Describer {
    pub fn new(least_moves: usize, keeps_text: bool) -> Describer {
        let facts = FACTS.into_iter().flat_map(Column::named).collect();
        Describer {
            least_moves,
            keeps_text,
            is_for_merging: false,
            facts,
            referee: Referee::default(),
            last_file: Default::default(),
        }
    }

    pub fn describe(&mut self, game: &Game<'_>) -> Result<Candidate, Error> {
        self.note_file(game);
        let (key, stones, facts) = self.profile(game)?;
        let text = if self.keeps_text { game.to_standard_tree().to_sgf() } else { Vec::new() };
        Ok(Candidate(key, Spooled { facts, text, ..Spooled::of(game, stones) }.encode()))
    }

    /// By its stones alone, whichever player has which. `text` is kept for it.
    pub fn describe_stones(&mut self, game: &Game<'_>, text: Vec<u8>) -> Result<Candidate, Error> {
        self.note_file(game);
        let stones = Stones::of(&game.record()?).without_colors();
        let about = Description {
            text: Some(game.tree().source()),
            place: self.place(game),
            ..Description::default()
        };
        let key = Key::new(&stones, &about, self.least_moves);
        Ok(Candidate(key, Spooled { text, ..Spooled::of(game, stones) }.encode()))
    }

    fn note_file(&mut self, game: &Game<'_>) {
        if self.last_file.0 != game.path() {
            self.last_file = (game.path().to_owned(), batch::identity(game.path()));
        }
    }

    fn place(&self, game: &Game<'_>) -> u64 {
        mix(self.last_file.1 ^ game.number())
    }

    pub fn profile(
        &mut self,
        game: &Game<'_>,
    ) -> Result<(Key, Stones, [String; FACTS.len()]), Error> {
        let (record, defaults, tree) = (game.record()?, Preferences::default(), game.tree());
        let (terms, stones) = (defaults.terms(&record), Stones::of(&record));
        let mut known = Facts::new(&record, &terms, game, &mut self.referee);
        let facts: [String; FACTS.len()] =
            std::array::from_fn(|index| self.facts[index].read(&mut known).to_string());
        let has_comment = |node: &&u32| tree.filled_in(**node..**node + 1, Id::C).is_some();
        let comments = tree.detailed_nodes().iter().filter(has_comment);
        let merit = Merit {
            is_sound: known.played().is_legal && !game.is_damaged(),
            has_whole_text: tree.undecodable_values().next().is_none()
                && !facts.iter().any(|fact| fact.contains(char::REPLACEMENT_CHARACTER)),
            annotations: (comments.count() + tree.line_ends().count() - 1).min(u8::MAX.into())
                as u8,
            facts: facts.iter().filter(|fact| !fact.is_empty()).count() as u8,
            properties: tree.properties(0).count().min(15) as u8,
        };
        let [black, white, date, _, result] = facts.each_ref().map(String::as_str);
        let is_short = self.is_for_merging && stones.length() < self.least_moves;
        let lasting =
            is_short.then(|| match [black, white, date].contains(&"") || stones.moves.is_empty() {
                true => game.to_standard_tree().to_sgf(),
                false => {
                    format!("{black}|{white}|{date}|{result}|{}", stones.fingerprint()).into_bytes()
                }
            });
        // Bare scraps within one file may be alike by chance.
        let own = (game.place().is_only_game || merit.facts > 0).then(|| tree.source());
        let (text, place) = (lasting.as_deref().or(own), self.place(game));
        let about = Description {
            players: [black, white],
            date,
            result,
            merit,
            text,
            place,
            may_be_respelt: self.is_for_merging,
        };
        Ok((Key::new(&stones, &about, self.least_moves), stones, facts))
    }
}

/// The games so far. Only their keys are in memory.
#[derive(Default)]
pub(crate) struct Catalogue {
    keys: Vec<Key>,
    spool: Option<Spool>,
    /// How many are the collection's own; those after them are only held against it.
    own: Option<usize>,
}

impl Catalogue {
    pub fn add(&mut self, Candidate(mut key, encoded): Candidate) -> io::Result<()> {
        let spool = match &mut self.spool {
            Some(spool) => spool,
            none => none.insert(Spool::new()?),
        };
        key.address = spool.add(&encoded)?;
        self.keys.push(key);
        Ok(())
    }

    /// The games added from now on are of another collection.
    pub fn end_own(&mut self) -> usize {
        *self.own.insert(self.keys.len())
    }

    /// Shows `each` every game with its copies, if it has any, in the order of the best copies.
    pub fn groups<E: From<io::Error>>(
        &mut self,
        widest: Kind,
        mut each: impl FnMut(Copies<'_>) -> Result<(), E>,
    ) -> Result<(), E> {
        let (keys, Some(spool)) = (&self.keys, &mut self.spool) else { return Ok(()) };
        let best = copies::best_copies(keys, (widest, Doubt::Parts), |key| {
            Ok(spool.load(key.address)?.stones)
        })?;
        let best_of = |game: u32| best[game as usize];
        let mut order: Vec<u32> =
            (0..keys.len() as u32).filter(|&game| best_of(game).is_some()).collect();
        order.sort_unstable_by_key(|&game| (best_of(game), best_of(game) != Some(game), game));
        let own = self.own.unwrap_or(keys.len());
        order
            .chunk_by(|&a, &b| best_of(a) == best_of(b))
            .try_for_each(|games| each(Copies { games, keys, spool, own }))
    }

    /// Each game, with a number that all its likely copies share. A game that was reached twice comes once.
    pub fn kin(&mut self, widest: Kind) -> io::Result<impl Iterator<Item = (&Key, u32)>> {
        let (keys, spool) = (&self.keys, &mut self.spool);
        let best = match spool {
            Some(spool) => copies::best_copies(keys, (widest, Doubt::Joins), |key| {
                Ok(spool.load(key.address)?.stones)
            })?,
            None => Vec::new(),
        };
        Ok(keys.iter().zip(best).filter_map(|(key, best)| Some((key, best?))))
    }

    pub fn into_spool(self) -> Option<Spool> {
        self.spool
    }
}

/// The copies of one game, the best first.
pub(crate) struct Copies<'c> {
    games: &'c [u32],
    keys: &'c [Key],
    spool: &'c mut Spool,
    own: usize,
}

/// How one copy stands to the best.
#[derive(Default, Serialize)]
pub struct Member {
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
    pub differing_moves: Option<usize>,
    /// With the best copy, where both have a value.
    disagrees: Vec<&'static str>,
    black: Option<String>,
    white: Option<String>,
    date: Option<String>,
    komi: Option<serde_json::Number>,
    result: Option<String>,
    /// `None` for the best.
    #[serde(skip)]
    pub kind: Option<Kind>,
    /// Each fact, with this copy's value and the best's.
    #[serde(skip)]
    pub disagreements: Vec<[String; 3]>,
}

impl Spooled {
    fn of(game: &Game<'_>, stones: Stones) -> Spooled {
        let (path, is_only_game) =
            (game.path().to_string_lossy().into(), game.place().is_only_game);
        Spooled {
            stones,
            path,
            game: game.number(),
            is_only_game,
            facts: Default::default(),
            text: Vec::new(),
        }
    }

    pub fn place(&self) -> Place<'_> {
        Place {
            game: Some(self.game),
            is_only_game: self.is_only_game,
            ..Place::whole_file(self.path.as_ref())
        }
    }
}

impl<'c> Copies<'c> {
    /// Those of the collection itself, or those of the other.
    pub fn keys(&self, are_own: bool) -> Vec<&'c Key> {
        let side = self.games.iter().filter(|&&game| ((game as usize) < self.own) == are_own);
        side.map(|&game| &self.keys[game as usize]).collect()
    }

    pub fn spooled(&mut self, key: &Key) -> io::Result<Spooled> {
        self.spool.load(key.address)
    }

    /// How many are of the collection itself, and how many of the other.
    pub fn sides(&self) -> (usize, usize) {
        let own = self.games.iter().filter(|&&game| (game as usize) < self.own).count();
        (own, self.games.len() - own)
    }

    fn load(&mut self, game: u32) -> io::Result<Spooled> {
        self.spool.load(self.keys[game as usize].address)
    }

    pub fn with_best<T>(&mut self, take: impl FnOnce(Place<'_>, Vec<u8>) -> T) -> io::Result<T> {
        let mut best = self.load(self.games[0])?;
        let text = std::mem::take(&mut best.text);
        Ok(take(best.place(), text))
    }

    pub fn members(
        &mut self,
        group: u64,
        mut each: impl FnMut(Place<'_>, Member),
    ) -> io::Result<()> {
        let best = self.load(self.games[0])?;
        for (index, &game) in self.games.iter().enumerate() {
            let copy = self.load(game)?;
            let alignment = Alignment::of(&best.stones, &copy.stones).unwrap_or_default();
            let kind = (index > 0).then(|| Kind::of(&alignment, &copy.stones, &best.stones));
            let pairs = FACTS.into_iter().zip(copy.facts.iter().zip(&best.facts));
            let unlike =
                pairs.filter(|(_, (own, best))| own != best && !own.is_empty() && !best.is_empty());
            let [black, white, date, komi, result] =
                copy.facts.clone().map(|fact| Some(fact).filter(|fact| !fact.is_empty()));
            let member = Member {
                group: Some(group),
                standing: Some(kind.map_or("best", Kind::name)),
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
