//! `info --by`: games, wins and mean length for each value of some fields.

use serde::Serialize;

use crate::cli::options::Form;
use crate::cli::text::{bar, grouped, percent, table};
use crate::cli::{grouping, page};
use crate::diagram::chart::Bar;
use crate::ops::groups::{self, Grouping, Key};
use crate::ops::summary::{Summary, Totals};
use crate::rules::Points;
use crate::table::{self as rows, Format};

pub fn report(summary: Summary, by: &Grouping, form: Form) -> String {
    let groups = summary.groups.in_order(by);
    match form {
        Form::Plain(Format::Text) => {
            let (lines, alignment) = lines(by, &groups, true);
            table(&lines, &alignment)
        }
        Form::Plain(format) => as_rows(by, &groups, format),
        _ => as_page(by, &groups, summary.whole),
    }
}

fn rate([wins, losses]: [u64; 2]) -> String {
    if wins + losses == 0 { "-".to_owned() } else { percent(wins, wins + losses) }
}

fn mean_moves(totals: &Totals) -> String {
    format!("{:.0}", totals.moves as f64 / totals.games.max(1) as f64)
}

fn lines(by: &Grouping, groups: &[(Key, Totals)], with_bars: bool) -> (Vec<Vec<String>>, String) {
    let most = groups.iter().map(|(_, group)| group.games).max().unwrap_or(0);
    let figures = |group: &Totals| {
        let [black, white] = group.wins;
        let mut figures = vec![("games", grouped(group.games)), ("", bar(group.games, most))];
        if groups::is_by_player(by) {
            figures.extend([
                ("wins", grouped(group.record[0])),
                ("losses", grouped(group.record[1])),
                ("won", rate(group.record)),
            ]);
        } else {
            figures.extend([("Black wins", rate(group.wins)), ("", bar(black, black + white))]);
        }
        figures.push(("mean moves", mean_moves(group)));
        figures.into_iter().filter(|figure| with_bars || !figure.0.is_empty())
    };
    let names = || figures(&Totals::default()).map(|figure| figure.0.to_owned());
    let mut lines: Vec<Vec<_>> = vec![grouping::names(by).into_iter().chain(names()).collect()];
    lines.extend(groups.iter().map(|(key, group)| {
        grouping::cells(key).into_iter().chain(figures(group).map(|figure| figure.1)).collect()
    }));
    (
        lines,
        "l".repeat(by.len())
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
}

fn as_rows(by: &Grouping, groups: &[(Key, Totals)], format: Format) -> String {
    let ratio = |part: u64, whole: u64| {
        (100 * part + whole / 2)
            .checked_div(whole)
            .map(|hundredths| Points::from_hundredths(hundredths as i32))
    };
    let row =
        |key: &Key, &Totals { games, wins: [black_wins, white_wins], record, moves }: &Totals| {
            let [wins, losses] = record.map(|games| groups::is_by_player(by).then_some(games));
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
                },
            )
        };
    let mut out = rows::bare_header(format, &row(&Key::new(), &Totals::default()));
    groups.iter().for_each(|(key, group)| rows::write_bare(format, &row(key, group), &mut out));
    out
}

fn as_page(by: &Grouping, groups: &[(Key, Totals)], whole: Totals) -> String {
    let (names, is_series) = (grouping::names(by).join(" and "), groups::is_ordered(by));
    let mut page = page::start(&format!("How many games are there by {names}, and who won them?"));
    page.totals(&[
        (grouped(whole.games), "games"),
        (grouped(groups.len() as u64), "groups"),
        (rate(whole.wins), "of the decided games won by Black"),
        (mean_moves(&whole), "moves in a game"),
    ]);
    let label = |key: &Key| grouping::cells(key).join(", ");
    let games: Vec<_> = groups
        .iter()
        .map(|(key, group)| Bar::count(label(key), group.games, grouped(group.games)))
        .collect();
    page.chart(&format!("Games by {names}"), &games, is_series, "");
    let share = |(key, group): &(Key, Totals)| {
        let record @ [wins, losses] =
            if groups::is_by_player(by) { group.record } else { group.wins };
        let note = format!("{} of {}", rate(record), grouped(wins + losses));
        (wins + losses > 0).then(|| Bar {
            label: label(key),
            value: 100.0 * wins as f64 / (wins + losses) as f64,
            bounds: None,
            note,
        })
    };
    let whose = if groups::is_by_player(by) { "Each player's" } else { "Black's" };
    page.chart(
        &format!("{whose} share of the decided games"),
        &groups.iter().filter_map(share).collect::<Vec<_>>(),
        is_series,
        "%",
    );
    page.subsection("The figures");
    let (lines, alignment) = lines(by, groups, false);
    page.table(&lines, &alignment);
    page.finish()
}
