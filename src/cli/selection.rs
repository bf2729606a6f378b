//! The options that choose among the games of the input.

use std::ops::RangeInclusive;

use anyhow::{Result, anyhow, ensure};

use crate::game::{Game, Place};
use crate::query::facts::Facts;
use crate::query::filter::Filter;
use crate::query::stones::mix;
use crate::record::Preferences;
use crate::rules::Referee;

#[derive(Clone, Default, clap::Args)]
#[command(next_help_heading = "Input")]
pub struct Selection {
    /// Take only some games, as in 'moves >= 100 and legal'
    #[arg(long = "where", value_name = "EXPR", value_parser = filter)]
    filters: Vec<Filter>,
    /// Say on standard error why each game that fails --where was left out
    #[arg(long, requires = "filters", hide_short_help = true)]
    left_out: bool,
    /// Take only these games of each file, as in 3 or 1,5-9
    #[arg(long = "game", value_name = "N", value_delimiter = ',', value_parser = numbers, hide_short_help = true)]
    games: Vec<RangeInclusive<u64>>,
    /// Take only the Kth of N parts of the input, from 1
    #[arg(long, value_name = "K/N", value_parser = shard, hide_short_help = true)]
    pub shard: Option<(u64, u64)>,
}

pub enum Verdict {
    Taken,
    /// In another shard, or not among the numbers asked for.
    Elsewhere,
    LeftOut(Option<String>),
    Unplayable(String),
}

fn filter(text: &str) -> Result<Filter> {
    text.parse().map_err(|error| anyhow!("{error}"))
}

fn numbers(text: &str) -> Result<RangeInclusive<u64>> {
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    let range = first
        .parse()
        .ok()
        .zip(if last.is_empty() { Some(u64::MAX) } else { last.parse().ok() })
        .map(|(first, last)| first..=last);
    range
        .filter(|range| *range.start() > 0 && !range.is_empty())
        .ok_or_else(|| anyhow!("games are numbered from 1; give a number or a range, as in 5-9"))
}

fn shard(text: &str) -> Result<(u64, u64)> {
    let parts =
        text.split_once('/').and_then(|(part, parts)| part.parse().ok().zip(parts.parse().ok()));
    parts
        .filter(|&(part, parts)| (1..=parts).contains(&part))
        .ok_or_else(|| anyhow!("give a part and the number of parts, from 1/4 to 4/4"))
}

impl Selection {
    /// Whether some games of the input may not be looked at.
    pub fn is_partial(&self) -> bool {
        self.shard.is_some() || !self.games.is_empty() || !self.filters.is_empty()
    }

    pub fn takes_place(&self, place: Place<'_>, keeps_files_whole: bool) -> bool {
        let is_numbered = self.games.is_empty()
            || place.game.is_none_or(|game| self.games.iter().any(|range| range.contains(&game)));
        is_numbered && self.is_in_shard(place, keeps_files_whole)
    }

    pub fn is_in_shard(&self, place: Place<'_>, keeps_files_whole: bool) -> bool {
        self.shard.is_none_or(|(part, parts)| {
            // The end of the path, so that machines may keep the input in different places.
            let names = place.path.iter().rev().take(2).flat_map(|name| name.as_encoded_bytes());
            let file = names.fold(0, |hash, &byte| mix(hash ^ u64::from(byte)));
            file.wrapping_add(place.game.filter(|_| !keeps_files_whole).unwrap_or(1)) % parts
                == part - 1
        })
    }

    #[inline]
    pub fn judge(
        &self,
        game: &Game<'_>,
        preferences: Option<&Preferences>,
        referee: &mut Option<Referee>,
    ) -> Verdict {
        if self.filters.is_empty() {
            return Verdict::Taken;
        }
        let record = match game.record() {
            Ok(record) => record,
            Err(error) => return Verdict::Unplayable(error.to_string()),
        };
        let defaults = Preferences::default();
        let terms = preferences.unwrap_or(&defaults).terms(&record);
        let mut facts = Facts::new(&record, &terms, game, referee.get_or_insert_default());
        match self.filters.iter().find(|filter| !filter.condition.admits(&mut facts)) {
            Some(filter) => {
                Verdict::LeftOut(self.left_out.then(|| filter.condition.objection(&mut facts)))
            }
            None => Verdict::Taken,
        }
    }

    /// A number that no file reaches is a mistake, not an empty answer.
    pub fn insist(&self, games_met: u64) -> Result<()> {
        ensure!(
            games_met > 0 || self.games.is_empty() || self.shard.is_some(),
            "no file has a game with a number that --game gives"
        );
        Ok(())
    }
}
