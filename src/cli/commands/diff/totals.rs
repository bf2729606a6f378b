//! What `diff` adds up over a run.

use super::comparison;
use crate::cli::outcomes::Summary;
use crate::cli::page;
use crate::cli::text::{grouped, plural};
use crate::diagram::report::Cases;
use crate::game::Game;
use crate::ops::RuleComparison;
use crate::ops::outcomes::{Recount, Stated};
use crate::scoring::SetApart;

/// Why a game is on the page.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Concern {
    OtherWinner,
    Legality,
    SetApart(SetApart),
}

#[derive(Default)]
pub struct Totals {
    pub recount: Recount,
    /// The games that were counted, and those that differ in legality, winner and margin.
    counts: [u64; 4],
    pub cases: Cases<Concern>,
}

impl Totals {
    pub fn add(&mut self, comparison: &RuleComparison) {
        let is_counted = comparison.judgment.is_some() && comparison.set_apart().is_none();
        let differs = [comparison.winner_differs(), comparison.margin_differs()]
            .map(|differs| differs && is_counted);
        self.add_counts(
            [is_counted, comparison.disputed.is_some(), differs[0], differs[1]].map(u64::from),
        );
    }

    fn add_counts(&mut self, more: [u64; 4]) {
        self.counts.iter_mut().zip(more).for_each(|(count, more)| *count += more);
    }

    pub fn add_case(&mut self, game: &Game<'_>, comparison: &RuleComparison) {
        if let Some(offence) = comparison.legality.first_disputed() {
            self.cases.add(Concern::Legality, || {
                let board = offence
                    .action
                    .point()
                    .and_then(|point| page::illegal_move(game, offence.number, point));
                page::case(game, &comparison::describe(comparison.size, offence), board)
            });
        }
        let concern = match comparison.set_apart() {
            Some(why) => (why != SetApart::NoMargin).then_some(Concern::SetApart(why)),
            None => comparison.winner_differs().then_some(Concern::OtherWinner),
        };
        let case = || {
            let (text, board) = comparison::in_brief(comparison);
            page::case(game, &text, board)
        };
        if let Some(concern) = concern {
            self.cases.add(concern, case);
        }
    }

    pub fn absorb(&mut self, page: Totals) {
        self.recount.absorb(page.recount);
        self.add_counts(page.counts);
        self.cases.absorb(page.cases);
    }

    pub fn remarks(&self, all_were_counted: bool) -> Vec<String> {
        let [counted, legality, winner, margin] = self.counts.map(grouped);
        let counts =
            format!(", the winner in {winner} and the margin in {margin} of {counted} counted");
        vec![format!(
            "legality differs in {legality}{}",
            if all_were_counted { &counts } else { "" }
        )]
    }
}

pub fn as_page(summary: &Summary<'_>, cases: &Cases<Concern>, sides: &[Stated]) -> String {
    let others = if let [_, only] = sides {
        format!("with {}", only.words)
    } else {
        "under other rules".to_owned()
    };
    let mut page = page::start(&format!("How many games change winner {others}?"));
    summary.add_to(&mut page);
    for (concern, games, cases) in cases.kinds() {
        let what = match concern {
            Concern::OtherWinner => "Another winner".to_owned(),
            Concern::Legality => "A move that only some rules allow".to_owned(),
            Concern::SetApart(why) => format!("Set apart, as {}", why.describe()),
        };
        page.section(&format!("{what}: {}", plural(games, "game")));
        if *concern != Concern::Legality {
            page.aside(page::COUNTED_BOARDS);
        }
        page.cases(games, cases);
    }
    page.finish()
}
