//! Games, wins, length and margin for each value of some fields.

use std::collections::BTreeMap;

use super::groups::{self, Grouping, Groups, Total};
use crate::collection::query::facts::Facts;
use crate::go::{Color, Points};
use crate::record::Winner;
use crate::sgf::Id;
use crate::{Absorb, Error, Game};

#[derive(Clone, Default)]
pub(crate) struct Totals {
    pub games: u64,
    /// Black's and White's.
    pub wins: [u64; 2],
    /// The wins and losses of the group's player.
    pub record: [u64; 2],
    pub moves: u64,
    /// The counted games, by their margins.
    margins: BTreeMap<Points, u64>,
}

impl Totals {
    /// Black minus White, of the games that were counted.
    pub fn median_margin(&self) -> Option<Points> {
        let nth = |place: u64| {
            let mut seen = 0;
            self.margins.iter().find_map(|(margin, games)| {
                seen += games;
                (seen > place).then_some(margin.hundredths())
            })
        };
        let counted: u64 = self.margins.values().sum();
        Some(Points::from_hundredths(
            nth(counted.checked_sub(1)? / 2)?.midpoint(nth(counted / 2)?) as i32
        ))
    }
}

impl Total for Totals {
    fn games(&self) -> u64 {
        self.games
    }

    fn absorb(&mut self, more: &Totals) {
        (self.games, self.moves) = (self.games + more.games, self.moves + more.moves);
        self.wins = [0, 1].map(|side| self.wins[side] + more.wins[side]);
        self.record = [0, 1].map(|side| self.record[side] + more.record[side]);
        more.margins
            .iter()
            .for_each(|(&margin, games)| *self.margins.entry(margin).or_default() += games);
    }
}

/// Games, wins, length and margin for each group of games.
#[derive(Default)]
pub struct Summary {
    pub(crate) whole: Totals,
    pub(crate) groups: Groups<Totals>,
}

impl Summary {
    /// Adds a game to the whole, and to its groups.
    pub fn add(&mut self, game: &Game<'_>, by: &Grouping) -> Result<(), Error> {
        game.with_facts(&by.preferences, |facts| self.add_facts(by, facts))
    }

    /// The wins and the losses of the player whose games were asked for.
    pub fn record(&self) -> [u64; 2] {
        self.whole.record
    }

    fn add_facts(&mut self, by: &Grouping, facts: &mut Facts<'_>) {
        let (winner, side) =
            (facts.record.winner().and_then(Winner::color), facts.game.storage.side);
        // A game against oneself is neither won nor lost.
        let side =
            side.filter(|_| facts.record.info_text(Id::PB) != facts.record.info_text(Id::PW));
        let record_of = |is_own: &dyn Fn(Color) -> bool| {
            [winner, winner.map(Color::opponent)].map(|color| u64::from(color.is_some_and(is_own)))
        };
        let mut game = Totals {
            games: 1,
            wins: Color::BOTH.map(|color| u64::from(winner == Some(color))),
            record: record_of(&|color| side == Some(color)),
            moves: facts.played().moves.into(),
            margins: facts.record.counted_margin().map(|margin| (margin, 1)).into_iter().collect(),
        };
        self.whole.absorb(&game);
        for (key, colors) in groups::keys(by, facts).into_iter().filter(|_| !by.is_empty()) {
            if groups::is_by_player(by) {
                game.record = record_of(&|color| colors[color]);
            }
            self.groups.add(key, &game);
        }
    }
}

impl Absorb for Summary {
    fn absorb(&mut self, page: Summary) {
        self.whole.absorb(&page.whole);
        self.groups.absorb(page.groups);
    }
}
