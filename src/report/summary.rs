//! `info --by`: games, wins, length and margin for each value of some fields.

use serde::Serialize;

use super::chart::Bar;
use super::grouping;
use super::html::{Origin, Report};
use super::text::{bar, grouped, table, win_rate};
use crate::collection::totals::groups::{self, Grouping, Key};
use crate::collection::totals::summary::{Summary, Totals};
use crate::formats::rows::{self, Format};
use crate::go::Points;
use crate::record::Outcome;

impl Summary {
    /// As text or rows. `has_side` if each group is of one player, whose wins and losses are then shown.
    pub fn write(self, by: &Grouping, has_side: bool, format: Format) -> String {
        let (groups, has_side) = (self.groups.in_order(by), has_side || groups::is_by_player(by));
        if format != Format::Text {
            return as_rows(by, &groups, has_side, format);
        }
        let (lines, alignment) = lines(by, &groups, has_side, true);
        table(&lines, &alignment)
    }

    /// As an HTML page, which names the command that made it.
    pub fn into_html(self, by: &Grouping, has_side: bool, origin: &Origin) -> String {
        as_page(
            by,
            &self.groups.in_order(by),
            has_side || groups::is_by_player(by),
            self.whole,
            origin,
        )
    }
}

fn mean_moves(totals: &Totals) -> String {
    format!("{:.0}", totals.moves as f64 / totals.games.max(1) as f64)
}

fn lines(
    by: &Grouping,
    groups: &[(Key, Totals)],
    has_side: bool,
    with_bars: bool,
) -> (Vec<Vec<String>>, String) {
    let most = groups.iter().map(|(_, group)| group.games).max().unwrap_or(0);
    let figures = |group: &Totals| {
        let [black, white] = group.wins;
        let mut figures = vec![("games", grouped(group.games)), ("", bar(group.games, most))];
        if has_side {
            figures.extend([
                ("wins", grouped(group.record[0])),
                ("losses", grouped(group.record[1])),
                ("won", win_rate(group.record)),
            ]);
        } else {
            figures.extend([("Black wins", win_rate(group.wins)), ("", bar(black, black + white))]);
        }
        figures.push(("mean moves", mean_moves(group)));
        let median = group.median_margin().map(|margin| Outcome::of_margin(margin).to_string());
        figures.push(("median margin", median.unwrap_or_else(|| "-".to_owned())));
        figures.into_iter().filter(|figure| with_bars || !figure.0.is_empty())
    };
    let names = || figures(&Totals::default()).map(|figure| figure.0.to_owned());
    let mut lines: Vec<Vec<_>> = vec![grouping::names(by).into_iter().chain(names()).collect()];
    lines.extend(groups.iter().map(|(key, group)| {
        grouping::cells(key).into_iter().chain(figures(group).map(|figure| figure.1)).collect()
    }));
    (
        lines,
        "l".repeat(by.names.len())
            + &names().map(|name| if name.is_empty() { 'l' } else { 'r' }).collect::<String>(),
    )
}

#[derive(Serialize)]
struct Figures {
    games: u64,
    black_wins: u64,
    white_wins: u64,
    black_win_percent: Option<Points>,
    mean_moves: Option<Points>,
    #[serde(skip_serializing_if = "Option::is_none")]
    wins: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    losses: Option<u64>,
    median_margin: Option<Points>,
}

fn as_rows(by: &Grouping, groups: &[(Key, Totals)], has_side: bool, format: Format) -> String {
    let ratio = |part: u64, whole: u64| {
        (100 * part + whole / 2)
            .checked_div(whole)
            .map(|hundredths| Points::from_hundredths(hundredths as i32))
    };
    let row = |key: &Key, totals: &Totals| {
        let Totals { games, wins: [black_wins, white_wins], record, moves, .. } = *totals;
        let [wins, losses] = record.map(|games| has_side.then_some(games));
        let (black_win_percent, mean_moves) =
            (ratio(100 * black_wins, black_wins + white_wins), ratio(moves, games));
        grouping::row(
            by,
            key,
            &Figures {
                games,
                black_wins,
                white_wins,
                black_win_percent,
                mean_moves,
                wins,
                losses,
                median_margin: totals.median_margin(),
            },
        )
    };
    let mut out = rows::bare_header(format, &row(&Key::new(), &Totals::default()));
    groups.iter().for_each(|(key, group)| rows::write_bare(format, &row(key, group), &mut out));
    out
}

fn as_page(
    by: &Grouping,
    groups: &[(Key, Totals)],
    has_side: bool,
    whole: Totals,
    origin: &Origin,
) -> String {
    let (names, is_series) = (grouping::names(by).join(" and "), groups::is_ordered(by));
    let mut page =
        Report::new(&format!("How many games are there by {names}, and who won them?"), origin);
    page.totals(&[
        (grouped(whole.games), "games"),
        (grouped(groups.len() as u64), "groups"),
        (win_rate(whole.wins), "of the decided games won by Black"),
        (mean_moves(&whole), "moves in a game"),
    ]);
    let games = grouping::bars(by, groups, |group| {
        Some(Bar::count(String::new(), group.games, grouped(group.games)))
    });
    page.chart(&format!("Games by {names}"), &games, is_series, "");
    let share = |group: &Totals| {
        let record @ [wins, losses] = if has_side { group.record } else { group.wins };
        let note = format!("{} of {}", win_rate(record), grouped(wins + losses));
        (wins + losses > 0).then(|| Bar {
            label: String::new(),
            value: 100.0 * wins as f64 / (wins + losses) as f64,
            bounds: None,
            note,
        })
    };
    let whose = if has_side { "Each player's" } else { "Black's" };
    page.chart(
        &format!("{whose} share of the decided games"),
        &grouping::bars(by, groups, share),
        is_series,
        "%",
    );
    page.subsection("The figures");
    let (lines, alignment) = lines(by, groups, has_side, false);
    page.table(&lines, &alignment);
    page.finish()
}
