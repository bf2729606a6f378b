//! Games, wins and mean length for each value of some fields.

use super::groups::{self, Grouping, Groups, Total};
use crate::board::Color;
use crate::query::facts::Facts;
use crate::record::Winner;

#[derive(Clone, Copy, Default)]
pub(crate) struct Totals {
    pub games: u64,
    /// Black's and White's.
    pub wins: [u64; 2],
    /// The wins and losses of the group's player.
    pub record: [u64; 2],
    pub moves: u64,
}

impl Total for Totals {
    fn games(&self) -> u64 {
        self.games
    }

    fn absorb(&mut self, more: &Totals) {
        *self = Totals {
            games: self.games + more.games,
            wins: [0, 1].map(|side| self.wins[side] + more.wins[side]),
            record: [0, 1].map(|side| self.record[side] + more.record[side]),
            moves: self.moves + more.moves,
        };
    }
}

#[derive(Default)]
pub(crate) struct Summary {
    pub whole: Totals,
    pub groups: Groups<Totals>,
}

impl Summary {
    pub fn add(&mut self, by: &Grouping, facts: &mut Facts<'_>) {
        let winner = facts.record.winner().and_then(Winner::color);
        let wins = Color::BOTH.map(|color| u64::from(winner == Some(color)));
        let game = Totals { games: 1, wins, record: [0; 2], moves: facts.played().moves.into() };
        self.whole.absorb(&game);
        for (key, colors) in groups::keys(by, facts) {
            let record = [winner, winner.map(Color::opponent)]
                .map(|color| u64::from(color.is_some_and(|color| colors[color])));
            self.groups.add(key, &Totals { record, ..game });
        }
    }

    pub fn absorb(&mut self, page: Summary) {
        self.whole.absorb(&page.whole);
        self.groups.absorb(page.groups);
    }
}
