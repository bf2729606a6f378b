//! `info --by`: games, Black's win rate and mean length for each value of some fields.

use super::Row;
use crate::cli::text::{bar, grouped, percent, printable, table};
use crate::ops::summary::{Grouping, Key, Summary, Totals};
use crate::query::facts::Value;
use crate::rules::Points;
use crate::table::{self as rows, Format};

pub fn report(summary: Summary, by: &Grouping, format: Format) -> String {
    let groups = summary.in_order(by);
    if format == Format::Text { as_table(by, &groups) } else { as_rows(by, groups, format) }
}

fn as_table(by: &Grouping, groups: &[(Key, Totals)]) -> String {
    let most = groups.iter().map(|(_, group)| group.games).max().unwrap_or(0);
    let names = by.iter().map(|(name, _)| name.as_str()).chain([
        "games",
        "",
        "Black wins",
        "",
        "mean moves",
    ]);
    let mut lines = vec![names.map(str::to_owned).collect::<Vec<_>>()];
    for (key, Totals { games, wins: [black, white], moves }) in groups {
        let cells = key.iter().map(|value| {
            if *value == Value::Null {
                "-".to_owned()
            } else {
                printable(&value.to_string()).into_owned()
            }
        });
        let rate = if black + white == 0 { "-".to_owned() } else { percent(*black, black + white) };
        let figures = [
            grouped(*games),
            bar(*games, most),
            rate,
            bar(*black, black + white),
            format!("{:.0}", *moves as f64 / *games as f64),
        ];
        lines.push(cells.chain(figures).collect());
    }
    table(&lines, &("l".repeat(by.len()) + "rlrlr"))
}

fn as_rows(by: &Grouping, groups: Vec<(Key, Totals)>, format: Format) -> String {
    let names = || {
        by.iter().map(|(name, _)| name.as_str()).chain([
            "games",
            "black_wins",
            "white_wins",
            "black_win_percent",
            "mean_moves",
        ])
    };
    let mut out =
        rows::bare_header(format, &Row(names().map(|name| (name, Value::Null)).collect()));
    let ratio = |part: u64, whole: u64| {
        (100 * part + whole / 2).checked_div(whole).map_or(Value::Null, |hundredths| {
            Value::Points(Points::from_hundredths(hundredths as i32))
        })
    };
    for (key, Totals { games, wins: [black, white], moves }) in groups {
        let figures = [
            Value::Count(games),
            Value::Count(black),
            Value::Count(white),
            ratio(100 * black, black + white),
            ratio(moves, games),
        ];
        rows::write_bare(
            format,
            &Row(names().zip(key.into_iter().chain(figures)).collect()),
            &mut out,
        );
    }
    out
}
