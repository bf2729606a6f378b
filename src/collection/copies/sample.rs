//! Shuffles a collection by a seed, and deals it into parts that share no copy.

use super::finder::Likeness;
use super::kinship::Kinship;
use super::{Catalogue, Spooled};
use crate::Error;
use crate::collection::spool::Spool;
use crate::go::board::zobrist::mix;
use crate::record::Game;
use crate::sgf::{Id, Tree};

/// Shuffles games, takes some, and deals them into parts that share no long line.
///
/// ```
/// use sgfkit::{Catalogue, Sampler};
///
/// let mut catalogue = Catalogue::default();
/// for game in sgfkit::games(b"(;B[aa])(;B[bb])(;B[cc])(;B[dd])") {
///     catalogue.add_game(&game?)?;
/// }
/// let mut deal = Sampler { seed: 7, games: None, shares: vec![3.0, 1.0] }.deal(catalogue)?;
/// assert_eq!([0, 1].map(|part| deal.part(part).count()), [3, 1]);
/// # Ok::<(), sgfkit::Error>(())
/// ```
pub struct Sampler {
    /// Another number gives another order and other parts.
    pub seed: u64,
    /// How many games are taken in all.
    pub games: Option<u64>,
    /// The share of each part, in any unit.
    pub shares: Vec<f64>,
}

/// A game's place in the output.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Card {
    part: u32,
    /// Of its group while the parts are dealt, and then its own.
    lot: u64,
    group: u32,
    own_lot: u64,
    address: u64,
}

/// The chosen games, part by part.
pub struct Deal {
    cards: Vec<Card>,
    spool: Spool,
    /// The games taken that have a copy among them, besides one of each group.
    pub copies: u64,
}

/// The game as it will be written. `XS` says where it came from, unless it does so already.
pub(super) fn with_source(game: &Game<'_>) -> Vec<u8> {
    let mut tree = game.to_standard_tree();
    if !game.tree().has(Id::XS) {
        tree.push_text(Tree::ROOT, "XS", &format!("{}#{}", game.path().display(), game.number()));
    }
    tree.to_sgf()
}

impl Sampler {
    /// Lots come from the seed and the stones, so neither paths nor the order of the input play a
    /// part, and a game keeps its part as the collection grows, unless it lies at a part's end.
    pub fn deal(&self, mut catalogue: Catalogue) -> Result<Deal, Error> {
        let (seed, has_parts) = (mix(self.seed ^ 0x9E37_79B9_7F4A_7C15), self.shares.len() > 1);
        let widest = if has_parts { Kinship::SharedLine } else { Kinship::Exact };
        let kin = catalogue.kin(Likeness::up_to(widest))?;
        let mut cards: Vec<_> = kin
            .map(|(key, group)| Card {
                group,
                own_lot: mix(seed ^ key.line),
                address: key.address,
                ..Card::default()
            })
            .collect();
        cards.sort_unstable();
        for group in cards.chunk_by_mut(|a, b| a.group == b.group) {
            let (first, mut last, mut repeats) = (group[0].own_lot, None, 0);
            for card in group {
                // Exact copies must not stay side by side.
                repeats =
                    if last.replace(card.own_lot) == Some(card.own_lot) { repeats + 1 } else { 0 };
                card.own_lot = mix(card.own_lot.wrapping_add(repeats));
                card.lot = if has_parts { first } else { mix(card.own_lot) };
            }
        }
        cards.sort_unstable();
        cards.truncate(self.games.map_or(usize::MAX, |games| games as usize));
        let copies = if has_parts { self.cut(&mut cards) } else { 0 };
        cards.iter_mut().for_each(|card| card.lot = card.own_lot);
        cards.sort_unstable();
        Ok(Deal { cards, spool: catalogue.into_spool(), copies })
    }

    /// Gives each group to the part in which its middle lies. Returns the number of copies.
    fn cut(&self, cards: &mut [Card]) -> u64 {
        let (games_a_share, mut end) = (cards.len() as f64 / self.shares.iter().sum::<f64>(), 0.0);
        let ends: Vec<f64> = (self.shares.iter())
            .map(|share| {
                end += share * games_a_share;
                end
            })
            .collect();
        let (mut dealt, mut groups) = (0, 0);
        for group in cards.chunk_by_mut(|a, b| a.group == b.group) {
            let middle = dealt as f64 + group.len() as f64 / 2.0;
            let part = ends.partition_point(|&end| end <= middle).min(ends.len() - 1);
            group.iter_mut().for_each(|card| card.part = part as u32);
            (dealt, groups) = (dealt + group.len(), groups + 1);
        }
        (dealt - groups) as u64
    }
}

impl Deal {
    /// The games of one part, in their new order.
    pub fn part(&mut self, part: usize) -> impl Iterator<Item = Result<Spooled, Error>> {
        let cards = self.cards.iter().filter(move |card| card.part as usize == part);
        cards.map(|card| Ok(Spooled::load(&mut self.spool, card.address)?))
    }
}

impl Sampler {
    /// Whether a file starts with a game that a sample has taken.
    pub fn is_part(path: &std::path::Path) -> bool {
        path.extension().is_some_and(|extension| extension == "sgf")
            && path.is_file()
            && (crate::Collection::open(path).games().next())
                .is_some_and(|game| game.is_ok_and(|game| game.property("XS").is_some()))
    }
}
