//! What was played after the matches of a search, and who won.

use std::collections::BTreeMap;

use serde::Serialize;

use super::matches::{Next, Occurrences};
use crate::Absorb;
use crate::go::Color;
use crate::record::Winner;

/// Colours are the pattern's.
#[derive(Default)]
pub struct Replies {
    /// Those that have a match.
    pub games: u64,
    replies: BTreeMap<Next, Reply>,
}

/// How often one move was played next, and how those games ended.
#[derive(Clone, Default, Serialize)]
#[allow(missing_docs, reason = "the names say it")]
pub struct Reply {
    pub next: Option<String>,
    pub matches: u64,
    pub black_wins: u64,
    pub white_wins: u64,
    pub elsewhere_first: u64,
    pub first_year: Option<u32>,
    pub last_year: Option<u32>,
}

impl Reply {
    pub(crate) fn absorb(&mut self, more: &Reply) {
        self.matches += more.matches;
        self.black_wins += more.black_wins;
        self.white_wins += more.white_wins;
        self.elsewhere_first += more.elsewhere_first;
        self.first_year = self.first_year.into_iter().chain(more.first_year).min();
        self.last_year = self.last_year.max(more.last_year);
    }
}

impl Replies {
    /// A shape that is remade on the same points counts once.
    pub fn add(&mut self, found: &Occurrences) {
        self.games += 1;
        for hit in found.matches.iter().filter(|hit| !hit.remade) {
            // The result is that of the main line.
            let winner = found.winner.and_then(Winner::color).filter(|_| hit.variation == 0);
            let winner = winner.map(|color| if hit.swapped { color.opponent() } else { color });
            let [black_wins, white_wins] =
                Color::BOTH.map(|color| u64::from(winner == Some(color)));
            self.reply(hit.answer, &hit.next).absorb(&Reply {
                next: None,
                matches: 1,
                black_wins,
                white_wins,
                elsewhere_first: hit.elsewhere_first.into(),
                first_year: found.year,
                last_year: found.year,
            });
        }
    }

    fn reply(&mut self, next: Next, name: &Option<String>) -> &mut Reply {
        self.replies.entry(next).or_insert_with(|| Reply { next: name.clone(), ..Reply::default() })
    }

    /// All the replies together.
    pub fn total(&self) -> Reply {
        let mut total = Reply::default();
        self.replies.values().for_each(|reply| total.absorb(reply));
        total
    }

    /// The most frequent first.
    pub(crate) fn replies(&self) -> Vec<(Next, &Reply)> {
        let mut replies: Vec<_> = self.replies.iter().map(|(&next, reply)| (next, reply)).collect();
        replies.sort_by_key(|(_, reply)| std::cmp::Reverse(reply.matches));
        replies
    }
}

impl Absorb for Replies {
    fn absorb(&mut self, page: Replies) {
        self.games += page.games;
        page.replies
            .into_iter()
            .for_each(|(next, reply)| self.reply(next, &reply.next).absorb(&reply));
    }
}
