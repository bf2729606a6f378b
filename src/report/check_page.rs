//! A check of recorded results as a page. Each game is in exactly one column.

use super::chart::Bar;
use super::html::{Cases, Origin, Report};
use super::text::{grouped, percent, plural};
use super::{grouping, page, score, score_page};
use crate::collection::totals::groups::{self, Grouping, Groups, Total};
use crate::record::Game;
use crate::score::Confidence;
use crate::score::scorer::ScoreReport;
use crate::{Absorb, Error};

/// The name of each column in a table, and under a total. The first three are the games that were checked.
const COLUMNS: [(&str, &str); 6] = [
    ("as recorded", "as recorded"),
    ("within reach", "different, but within reach of the count or on assumed terms"),
    ("mismatches", "against the record"),
    ("unfinished", "not checked, as the board is unfinished"),
    ("no margin", "not checked, as there is no margin or komi to check"),
    ("not counted", "not checked, being won by resignation, time or forfeit"),
];
const MISMATCH: usize = 2;

#[derive(Default)]
struct Columns([u64; COLUMNS.len()]);

impl Total for Columns {
    fn games(&self) -> u64 {
        self.0.iter().sum()
    }

    fn absorb(&mut self, more: &Columns) {
        Absorb::absorb(&mut self.0, more.0);
    }
}

/// What a check of the recorded results finds in many games.
#[derive(Default)]
pub struct CheckTotals {
    whole: Columns,
    groups: Groups<Columns>,
    /// By the slip that would explain them.
    mismatches: Cases<&'static str>,
}

impl CheckTotals {
    /// Adds a game to the whole, and to its groups.
    pub fn add(
        &mut self,
        game: &Game<'_>,
        found: &ScoreReport,
        by: &Grouping,
    ) -> Result<(), Error> {
        let mismatch =
            found.score.as_ref().and_then(|score| score.contradiction().zip(Some(score)));
        let column = match found.score.as_ref().map(|score| (score.agrees, score.confidence)) {
            _ if mismatch.is_some() => MISMATCH,
            Some((Some(true), _)) => 0,
            Some((Some(false), _)) => 1,
            Some((None, Confidence::Unfinished)) => 3,
            Some((None, _)) => 4,
            None => 5,
        };
        let one = Columns(std::array::from_fn(|index| u64::from(index == column)));
        self.whole.absorb(&one);
        let keys = game.with_facts(&by.preferences, |facts| groups::keys(by, facts))?;
        keys.into_iter().for_each(|key| self.groups.add(key.0, &one));
        if let Some((mismatch, counted)) = mismatch {
            self.mismatches.add(mismatch.key(), || {
                score_page::case(game, &score::score_line(found, true), counted)
            });
        }
        Ok(())
    }

    /// As an HTML page, which names the command that made it.
    pub fn into_html(self, by: &Grouping, origin: &Origin) -> String {
        let CheckTotals { whole, groups, mismatches } = self;
        let mut page = Report::new("Which recorded results does a count contradict?", origin);
        let totals = whole.0.iter().zip(COLUMNS).map(|(&games, column)| (grouped(games), column.1));
        page.totals(&Vec::from_iter(
            [(grouped(whole.games()), "games, of which")].into_iter().chain(totals),
        ));
        page.aside_with_command("Only the mismatches are listed here. In each, the recorded margin is beyond the reach of the count. This command gives every game:", 1);
        let bar = |(slip, games, _): (&&str, u64, _)| {
            Bar::count((*slip).to_owned(), games, grouped(games))
        };
        let mut bars = Vec::from_iter(mismatches.kinds().map(bar));
        bars.sort_by(|a, b| b.value.total_cmp(&a.value));
        page.chart("Mismatches by what would explain them", &bars, false, "");
        if !by.is_empty() {
            let (groups, names) = (groups.in_order(by), grouping::names(by));
            let share = |group: &Columns| {
                let (wrong, checked) =
                    (group.0[MISMATCH], group.0[..=MISMATCH].iter().sum::<u64>());
                let note = format!("{} of {}", percent(wrong, checked), grouped(checked));
                (checked > 0).then(|| Bar {
                    value: 100.0 * wrong as f64 / checked as f64,
                    ..Bar::count(String::new(), 0, note)
                })
            };
            let title =
                format!("Mismatches among the games that were checked, by {}", names.join(" and "));
            page.chart(&title, &grouping::bars(by, &groups, share), groups::is_ordered(by), "%");
            let line = |key: Vec<String>, group: &Columns| {
                Vec::from_iter(
                    key.into_iter().chain([group.games()].into_iter().chain(group.0).map(grouped)),
                )
            };
            let headings = ["games"].into_iter().chain(COLUMNS.map(|column| column.0));
            let mut lines =
                vec![Vec::from_iter(names.iter().cloned().chain(headings.map(String::from)))];
            lines.extend(groups.iter().map(|(key, group)| line(grouping::cells(key), group)));
            lines.push(line(grouping::all(by), &whole));
            page.table(&lines, &("l".repeat(names.len()) + &"r".repeat(1 + COLUMNS.len())));
        }
        for (slip, games, cases) in mismatches.kinds() {
            page.section(&format!("Mismatch, {slip}: {}", plural(games, "game")));
            page.aside(page::COUNTED_BOARDS);
            page.cases(games, cases);
        }
        page.finish()
    }
}

impl Absorb for CheckTotals {
    fn absorb(&mut self, more: CheckTotals) {
        self.whole.absorb(&more.whole);
        self.groups.absorb(more.groups);
        self.mismatches.absorb(more.mismatches);
    }
}
