//! Chooses among the games of a collection.

use std::ops::RangeInclusive;

use super::query::filter::Filter;
use crate::Error;
use crate::go::Color;
use crate::go::board::zobrist::mix;
use crate::record::{Game, Place, Preferences};
use crate::sgf::Id;
use crate::text::paths::composed;

#[derive(Clone, Debug, Default)]
pub(crate) struct Selection {
    pub filters: Vec<Filter>,
    /// In small letters.
    pub player: Option<String>,
    pub numbers: Vec<RangeInclusive<u64>>,
    pub shard: Option<(u64, u64)>,
    /// Whether all the games of a file go to one shard.
    pub keeps_files_whole: bool,
    /// The terms that the filters judge by.
    pub preferences: Preferences,
}

/// What [`Collection::visit`](crate::Collection::visit) comes across.
#[derive(Clone, Copy)]
pub enum Met<'a> {
    /// A game that was chosen.
    Game(&'a Game<'a>),
    /// A game that fails this condition, or else is not the player's.
    LeftOut(&'a Game<'a>, Option<&'a Filter>),
    /// A game of which no condition can be tested.
    Unplayable(&'a Game<'a>, &'a Error),
    /// A game with another number, and whether it is of this shard.
    Elsewhere(&'a Game<'a>, bool),
    /// What could not be read, and whether it would have been chosen.
    Failure(Place<'a>, &'a Error, bool),
}

impl Selection {
    pub fn takes(&self, place: Place<'_>) -> bool {
        let is_numbered = |game| self.numbers.iter().any(|range| range.contains(&game));
        (self.numbers.is_empty() || place.game.is_none_or(is_numbered)) && self.is_in_shard(place)
    }

    fn is_in_shard(&self, place: Place<'_>) -> bool {
        self.shard.is_none_or(|(part, parts)| {
            // The end of the path, so that machines may keep the input in different places.
            let file = place.path.iter().rev().take(2).fold(0, |hash, name| {
                let text = name.to_str().map(composed);
                let bytes = text.as_ref().map_or(name.as_encoded_bytes(), |text| text.as_bytes());
                bytes.iter().fold(hash, |hash, &byte| mix(hash ^ u64::from(byte)))
            });
            let game = place.game.filter(|_| !self.keeps_files_whole).unwrap_or(1);
            file.wrapping_add(game) % parts == part - 1
        })
    }

    fn side_in(&self, game: &Game<'_>) -> Option<Color> {
        let (wanted, record) = (self.player.as_ref()?, game.record().ok()?);
        let is_hers = |id| record.info_text(id).is_some_and(|name| name.to_lowercase() == *wanted);
        [(Color::Black, Id::PB), (Color::White, Id::PW)]
            .into_iter()
            .find(|side| is_hers(side.1))
            .map(|side| side.0)
    }

    #[inline]
    pub fn judge(&self, game: &Game<'_>, meet: impl FnOnce(Met<'_>)) {
        if !self.takes(game.place()) {
            return meet(Met::Elsewhere(game, self.is_in_shard(game.place())));
        }
        let sided = self.side_in(game).map(|side| game.seen_from(side));
        if self.player.is_some() && sided.is_none() {
            return meet(Met::LeftOut(game, None));
        }
        let game = sided.as_ref().unwrap_or(game);
        if self.filters.is_empty() {
            return meet(Met::Game(game));
        }
        let failed = game.with_facts(&self.preferences, |facts| {
            self.filters.iter().find(|filter| !filter.condition.admits(facts))
        });
        match failed {
            Ok(None) => meet(Met::Game(game)),
            Ok(failed) => meet(Met::LeftOut(game, failed)),
            Err(error) => meet(Met::Unplayable(game, &error)),
        }
    }
}
