//! Shuffles a collection by a seed, and deals it into parts that share no copy.

use std::io;

use super::copies::{Candidate, Catalogue, Describer, Spool, Spooled};
use crate::Error;
use crate::game::Game;
use crate::query::alignment::Kind;
use crate::query::stones::mix;
use crate::sgf::{Id, Tree};

pub(crate) struct Sampler {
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
pub(crate) struct Deal {
    cards: Vec<Card>,
    spool: Option<Spool>,
    /// The games taken that have a copy among them, besides one of each group.
    pub copies: u64,
}

pub(crate) fn describer() -> Describer {
    Describer::new(1, true)
}

/// The game as it will be written. `XS` says where it came from, unless it does so already.
pub(crate) fn describe(game: &Game<'_>, describer: &mut Describer) -> Result<Candidate, Error> {
    let mut tree = game.to_standard_tree();
    if !game.tree().has(Id::of("XS")) {
        tree.push_text(Tree::ROOT, "XS", &format!("{}#{}", game.path().display(), game.number()));
    }
    describer.describe_stones(game, tree.to_sgf())
}

impl Sampler {
    /// Lots come from the seed and the stones, so neither paths nor the order of the input play a
    /// part, and a game keeps its part as the collection grows, unless it lies at a part's end.
    pub fn deal(&self, mut catalogue: Catalogue) -> io::Result<Deal> {
        let (seed, has_parts) = (mix(self.seed ^ 0x9E37_79B9_7F4A_7C15), self.shares.len() > 1);
        let kin = catalogue.kin(if has_parts { Kind::Near } else { Kind::Exact })?;
        let mut cards: Vec<_> = kin
            .map(|(key, group)| Card {
                group,
                own_lot: mix(seed ^ key.fingerprint()),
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
    pub fn part(&mut self, part: usize) -> impl Iterator<Item = io::Result<Spooled>> {
        let cards = self.cards.iter().filter(move |card| card.part as usize == part);
        cards.filter_map(|card| Some(self.spool.as_mut()?.load(card.address)))
    }
}
