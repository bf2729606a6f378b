//! What changes over a whole collection.

use std::collections::BTreeMap;

use serde::Serialize;

use super::comparison::{Comparison, signed};
use crate::board::Color;
use crate::cli::options::Format;
use crate::cli::rows;
use crate::cli::text::{grouped, percent, plural, printable, say, table};
use crate::rules::Points;

/// The histogram joins neighbouring shifts until it has no more rows than this.
const MOST_BARS: usize = 15;
const BAR_WIDTH: u64 = 40;

#[derive(Default)]
pub struct Summary {
    pub games: u64,
    counted: u64,
    legality_differs: u64,
    winner_differs: u64,
    margin_differs: u64,
    /// By rule set, the winner under the first rule set, and the winner under this one.
    flips: BTreeMap<(usize, Option<Color>, Option<Color>), u64>,
    shifts: BTreeMap<(usize, Points), u64>,
}

#[derive(Serialize)]
struct Row<'a> {
    rules: &'a str,
    against: &'a str,
    counted: u64,
    winner_changes: u64,
    to_black: u64,
    to_white: u64,
    to_draw: u64,
    shifts: Vec<Bar>,
}

#[derive(Serialize)]
struct Bar {
    shift: Points,
    games: u64,
}

impl Summary {
    pub fn add(&mut self, comparison: &Comparison<'_>) {
        self.games += 1;
        self.legality_differs += u64::from(comparison.legality.first_disputed().is_some());
        self.winner_differs += u64::from(comparison.winner_differs());
        self.margin_differs += u64::from(comparison.margin_differs());
        let Some(base) = comparison.accounts.first().map(|account| &account.count) else { return };
        self.counted += 1;
        for (set, account) in comparison.accounts.iter().enumerate().skip(1) {
            *self.shifts.entry((set, account.count.margin - base.margin)).or_default() += 1;
            if account.count.winner != base.winner && comparison.has_counted_winner() {
                *self.flips.entry((set, base.winner, account.count.winner)).or_default() += 1;
            }
        }
    }

    pub fn absorb(&mut self, page: Summary) {
        self.games += page.games;
        self.counted += page.counted;
        self.legality_differs += page.legality_differs;
        self.winner_differs += page.winner_differs;
        self.margin_differs += page.margin_differs;
        page.flips
            .into_iter()
            .for_each(|(key, games)| *self.flips.entry(key).or_default() += games);
        page.shifts
            .into_iter()
            .for_each(|(key, games)| *self.shifts.entry(key).or_default() += games);
    }

    pub fn remarks(&self, all_were_counted: bool) -> Vec<String> {
        let [legality, winner, margin] =
            [self.legality_differs, self.winner_differs, self.margin_differs].map(grouped);
        let counts = format!(
            ", the winner in {winner} and the margin in {margin} of {} counted",
            grouped(self.counted)
        );
        vec![format!(
            "legality differs in {legality}{}",
            if all_were_counted { &counts } else { "" }
        )]
    }

    pub fn report(&self, names: &[String], format: Format) -> String {
        let mut out = String::new();
        for (set, name) in names.iter().enumerate().skip(1) {
            let flips = self.flips.iter().filter(|(key, _)| key.0 == set);
            let to = |winner| {
                flips.clone().filter(|(key, _)| key.2 == winner).map(|(_, games)| games).sum()
            };
            let shifts = self.shifts.iter().filter(|(key, _)| key.0 == set);
            let row = Row {
                rules: name,
                against: &names[0],
                counted: self.counted,
                winner_changes: flips.clone().map(|(_, games)| games).sum(),
                to_black: to(Some(Color::Black)),
                to_white: to(Some(Color::White)),
                to_draw: to(None),
                shifts: shifts.map(|(&(_, shift), &games)| Bar { shift, games }).collect(),
            };
            if format != Format::Text {
                out += &if set == 1 { rows::bare_header(format, &row) } else { String::new() };
                rows::write_bare(format, &row, &mut out);
                continue;
            }
            let (changes, games) = (row.winner_changes, plural(self.counted, "counted game"));
            let share = percent(changes, self.counted);
            say!(
                out,
                "{} against {}: the winner changes in {} of {games} ({share})",
                printable(name),
                printable(row.against),
                grouped(changes)
            );
            for (&(_, from, to), &games) in flips {
                let side = |winner: Option<Color>| {
                    winner.map_or("a draw".to_owned(), |color| color.to_string())
                };
                say!(out, "  from {} to {}: {}", side(from), side(to), grouped(games));
            }
            say!(out, "{}", histogram(&row.shifts));
        }
        out
    }
}

fn histogram(shifts: &[Bar]) -> String {
    // The lowest and highest shift in each bar, and its games.
    let mut bars: Vec<_> = shifts.iter().map(|bar| (bar.shift, bar.shift, bar.games)).collect();
    while bars.len() > MOST_BARS {
        let smallest = (1..bars.len()).min_by_key(|&at| bars[at - 1].2 + bars[at].2).unwrap_or(1);
        let (_, high, games) = bars.remove(smallest);
        bars[smallest - 1] = (bars[smallest - 1].0, high, bars[smallest - 1].2 + games);
    }
    let most = bars.iter().map(|bar| bar.2).max().unwrap_or(1);
    let mut lines = vec![vec!["  shift for Black".to_owned(), "games".to_owned()]];
    for (low, high, games) in bars {
        let range =
            if low == high { signed(low) } else { format!("{} to {}", signed(low), signed(high)) };
        lines.push(vec![
            range,
            grouped(games),
            "#".repeat((games * BAR_WIDTH).div_ceil(most) as usize),
        ]);
    }
    table(&lines, "rr")
}
