//! What was played after the matches of a search, and who won.

use std::collections::BTreeMap;

use serde::Serialize;

use super::search::{Found, Next};
use crate::board::Color;
use crate::record::Winner;

/// Colours are the pattern's.
#[derive(Default)]
pub(crate) struct Tally {
    pub games: u64,
    replies: BTreeMap<Next, Reply>,
}

#[derive(Clone, Default, Serialize)]
pub(crate) struct Reply {
    pub next: Option<String>,
    pub matches: u64,
    pub black_wins: u64,
    pub white_wins: u64,
}

impl Tally {
    pub fn add(&mut self, found: &Found) {
        self.games += 1;
        for hit in &found.matches {
            let winner = found.winner.and_then(Winner::color);
            let winner = winner.map(|color| if hit.swapped { color.opponent() } else { color });
            let [black_wins, white_wins] =
                Color::BOTH.map(|color| u64::from(winner == Some(color)));
            self.merge(
                hit.answer,
                Reply { next: hit.next.clone(), matches: 1, black_wins, white_wins },
            );
        }
    }

    fn merge(&mut self, next: Next, more: Reply) {
        let reply = self.replies.entry(next).or_default();
        reply.next = more.next;
        reply.matches += more.matches;
        reply.black_wins += more.black_wins;
        reply.white_wins += more.white_wins;
    }

    pub fn absorb(&mut self, page: Tally) {
        self.games += page.games;
        page.replies.into_iter().for_each(|(next, reply)| self.merge(next, reply));
    }

    /// The most frequent first.
    pub fn replies(&self) -> Vec<(Next, &Reply)> {
        let mut replies: Vec<_> = self.replies.iter().map(|(&next, reply)| (next, reply)).collect();
        replies.sort_by_key(|(_, reply)| std::cmp::Reverse(reply.matches));
        replies
    }
}
