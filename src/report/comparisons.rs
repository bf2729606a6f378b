//! What `diff` adds up over a run.

use super::html::{Case, Cases, Link, Origin, Report};
use super::recount::RecountSummary;
use super::text::{grouped, plural};
use super::{comparison, page};
use crate::Absorb;
use crate::collection::totals::outcomes::{Outcomes, Stated};
use crate::record::Game;
use crate::score::SetApart;
use crate::score::rule_diff::RuleComparison;

/// Why a game is on the page.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Concern {
    OtherWinner,
    Legality,
    SetApart(SetApart),
}

crate::totals! {
    /// The differences between rule sets over many games.
    pub struct ComparisonTotals {
        /// The games that were counted, and those that differ in legality, winner and margin.
        counts: [u64; 4],
        cases: Cases<Concern>,
    }
}

impl ComparisonTotals {
    /// Counts one game.
    pub fn add(&mut self, comparison: &RuleComparison) {
        let is_counted = comparison.is_counted() && comparison.set_apart().is_none();
        let differs = [comparison.winner_differs(), comparison.margin_differs()]
            .map(|differs| differs && is_counted);
        self.counts.absorb(
            [is_counted, comparison.disputed.is_some(), differs[0], differs[1]].map(u64::from),
        );
    }

    /// Keeps a game for the page, if its winner or its legality differs.
    pub fn add_case(&mut self, game: &Game<'_>, comparison: &RuleComparison) {
        if let Some(offence) = comparison.legality.first_disputed() {
            self.cases.add(Concern::Legality, || {
                let board = offence
                    .action
                    .point()
                    .and_then(|point| page::illegal_move(game, offence.number, point));
                let link = Link::to(game, format!("{}n0", offence.number));
                Case {
                    link,
                    ..page::case(game, &comparison::describe(comparison.size, offence), board)
                }
            });
        }
        let concern = match comparison.set_apart() {
            Some(why) => (why != SetApart::NoMargin).then_some(Concern::SetApart(why)),
            None => {
                Outcomes::of_comparison(comparison).has_changes().then_some(Concern::OtherWinner)
            }
        };
        let case = || {
            let (text, board) = comparison::in_brief(comparison);
            page::counted_case(game, &text, board)
        };
        if let Some(concern) = concern {
            self.cases.add(concern, case);
        }
    }

    /// The counts, in a phrase.
    pub fn remarks(&self, all_were_counted: bool) -> Vec<String> {
        let [counted, legality, winner, margin] = self.counts.map(grouped);
        let counts =
            format!(", the winner in {winner} and the margin in {margin} of {counted} counted");
        vec![format!(
            "legality differs in {legality}{}",
            if all_were_counted { &counts } else { "" }
        )]
    }

    /// As an HTML page, which names the command that made it.
    pub fn to_html(
        &self,
        summary: &RecountSummary<'_>,
        sides: &[Stated],
        origin: &Origin,
    ) -> String {
        let others = if let [_, only] = sides {
            format!("with {}", only.words)
        } else {
            "under other rules".to_owned()
        };
        let mut page = Report::new(&format!("How many games change winner {others}?"), origin);
        summary.add_to(&mut page);
        for (concern, games, cases) in self.cases.kinds() {
            let what = match concern {
                Concern::OtherWinner if sides.len() > 2 => {
                    "Another winner under any of these".to_owned()
                }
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
}
