//! What changes over a whole collection, as text.

use super::comparison::signed;
use crate::cli::text::{grouped, percent, plural, printable, say, table};
use crate::ops::rule_diff::summary::{Shift, Summary};
use crate::record::Winner;
use crate::rules::Rules;
use crate::table::{self as rows, Format};

/// The histogram joins neighbouring shifts until it has no more rows than this.
const MOST_BARS: usize = 15;
const BAR_WIDTH: u64 = 40;

pub fn remarks(summary: &Summary, all_were_counted: bool) -> Vec<String> {
    let [legality, winner, margin] =
        [summary.legality_differs, summary.winner_differs, summary.margin_differs].map(grouped);
    let counts = format!(
        ", the winner in {winner} and the margin in {margin} of {} counted",
        grouped(summary.counted)
    );
    vec![format!("legality differs in {legality}{}", if all_were_counted { &counts } else { "" })]
}

pub fn report(summary: &Summary, sets: &[Rules], format: Format) -> String {
    let mut out = String::new();
    for row in summary.changes(sets) {
        if format != Format::Text {
            out += &if out.is_empty() { rows::bare_header(format, &row) } else { String::new() };
            rows::write_bare(format, &row, &mut out);
            continue;
        }
        let (changes, games) = (grouped(row.winner_changes), plural(row.counted, "counted game"));
        let (rules, against, share) = (
            printable(row.rules),
            printable(row.against),
            percent(row.winner_changes, row.counted),
        );
        say!(
            out,
            "{rules} against {against}: the winner changes in {changes} of {games} ({share})"
        );
        for (from, to, games) in row.flips {
            let side = |winner: Winner| {
                winner.color().map_or("a draw".to_owned(), |color| color.to_string())
            };
            say!(out, "  from {} to {}: {}", side(from), side(to), grouped(games));
        }
        say!(out, "{}", histogram(&row.shifts));
    }
    out
}

fn histogram(shifts: &[Shift]) -> String {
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
