//! What a recount changes over a whole collection: as text, as rows, and on a page.

use std::collections::BTreeMap;

use super::chart::Bar;
use super::counting::signed;
use super::grouping;
use super::html::Report;
use super::text::{grouped, percent, plural, printable, say, table};
use crate::collection::totals::groups::{self, Grouping, Key};
use crate::collection::totals::outcomes::{Outcomes, Recount, Sides, Stated};
use crate::formats::rows::{self, Format};
use crate::go::{Color, Points};
use crate::record::Winner;

/// The histogram joins neighbouring shifts until it has no more rows than this.
const MOST_BARS: usize = 15;
const BAR_WIDTH: u64 = 40;

/// What a recount changes over a whole collection.
pub struct RecountSummary<'a> {
    /// The first is the one that the others are held against.
    sides: &'a [Stated],
    by: &'a Grouping,
    whole: Sides,
    groups: Vec<(Key, Sides)>,
}

impl<'a> RecountSummary<'a> {
    /// The first of the sides is the one that the others are held against.
    pub fn new(recount: Recount, sides: &'a [Stated], by: &'a Grouping) -> RecountSummary<'a> {
        let mut whole = recount.whole;
        whole.0.resize(sides.len() - 1, Outcomes::default());
        RecountSummary { sides, by, whole, groups: recount.groups.in_order(by) }
    }

    fn each(&self) -> impl Iterator<Item = (usize, &Stated, &Outcomes)> {
        self.sides[1..]
            .iter()
            .zip(&self.whole.0)
            .enumerate()
            .map(|(index, (side, whole))| (index, side, whole))
    }

    /// As text, or as rows.
    pub fn write(&self, format: Format) -> String {
        match format {
            Format::Text => {
                self.each().map(|(index, side, whole)| self.text(index, side, whole)).collect()
            }
            format => self.rows(format),
        }
    }

    fn rows(&self, format: Format) -> String {
        let row = |key: &Key, side: &Stated, outcomes: &Outcomes| {
            grouping::row(self.by, key, &outcomes.row(side, &self.sides[0]))
        };
        let mut out =
            rows::bare_header(format, &row(&Key::new(), &self.sides[0], &Outcomes::default()));
        let whole = [(Key::new(), self.whole.clone())];
        for (key, sides) in if self.by.is_empty() { &whole[..] } else { &self.groups } {
            for (side, outcomes) in self.sides[1..].iter().zip(&sides.0) {
                rows::write_bare(format, &row(key, side, outcomes), &mut out);
            }
        }
        out
    }

    fn text(&self, index: usize, side: &Stated, whole: &Outcomes) -> String {
        let (changes, first) = (whole.changes(), &self.sides[0]);
        let mut out = format!(
            "{} against {}: the winner changes in {} of {} ({})\n",
            printable(&side.name),
            printable(&first.name),
            grouped(changes),
            plural(whole.counted, "counted game"),
            percent(changes, whole.counted)
        );
        say!(out, "  {}, against {}", printable(&side.words), printable(&first.words));
        notes(whole).iter().for_each(|note| say!(out, "  {note}"));
        if self.by.is_empty() {
            say!(out, "{}", histogram(&whole.shifts));
        } else {
            let (lines, alignment) = self.table(index, whole);
            say!(out, "\n{}", table(&lines, &alignment));
        }
        out
    }

    fn table(&self, index: usize, whole: &Outcomes) -> (Vec<Vec<String>>, String) {
        let names = [
            "counted",
            "left out",
            "changes",
            "share",
            "least",
            "most",
            "to Black",
            "to White",
            "to a draw",
            "Black wins",
        ];
        let figures = |outcomes: &Outcomes| {
            let share = |part| {
                if outcomes.counted == 0 { "-".to_owned() } else { percent(part, outcomes.counted) }
            };
            let [black, white, draw] = [Some(Color::Black), Some(Color::White), None]
                .map(|winner| grouped(outcomes.changes_to(winner)));
            let [counted, left_out, changes, least, most] = [
                outcomes.counted,
                outcomes.games_left_out(),
                outcomes.changes(),
                outcomes.sure_changes,
                outcomes.possible_changes,
            ]
            .map(grouped);
            vec![
                counted,
                left_out,
                changes,
                share(outcomes.changes()),
                least,
                most,
                black,
                white,
                draw,
                share(outcomes.wins(Some(Color::Black))),
            ]
        };
        let mut lines = vec![[grouping::names(self.by), names.map(String::from).to_vec()].concat()];
        lines.extend(
            self.groups
                .iter()
                .map(|(key, sides)| [grouping::cells(key), figures(&sides.0[index])].concat()),
        );
        lines.push([grouping::all(self.by), figures(whole)].concat());
        (lines, "l".repeat(self.by.names.len()) + &"r".repeat(names.len()))
    }

    pub(super) fn add_to(&self, page: &mut Report) {
        for (index, side, whole) in self.each() {
            page.section(&format!("{} against {}", side.name, self.sides[0].name));
            page.aside(&format!(
                "Counted with {}, and held against {}.",
                side.words, self.sides[0].words
            ));
            page.totals(&[
                (grouped(whole.counted), "games counted"),
                (
                    format!(
                        "{} ({})",
                        grouped(whole.changes()),
                        percent(whole.changes(), whole.counted)
                    ),
                    "change winner",
                ),
                (
                    format!(
                        "{} to {}",
                        grouped(whole.sure_changes),
                        grouped(whole.possible_changes)
                    ),
                    "as the doubts may fall",
                ),
                (grouped(whole.games_left_out()), "left out"),
            ]);
            page.list(&notes(whole));
            if !self.by.is_empty() {
                let bar = |sides: &Sides| {
                    let outcomes = Some(&sides.0[index]).filter(|outcomes| outcomes.counted > 0)?;
                    let share = |games: u64| 100.0 * games as f64 / outcomes.counted as f64;
                    Some(Bar {
                        label: String::new(),
                        value: share(outcomes.changes()),
                        bounds: Some((
                            share(outcomes.sure_changes),
                            share(outcomes.possible_changes),
                        )),
                        note: format!(
                            "{} of {}",
                            percent(outcomes.changes(), outcomes.counted),
                            grouped(outcomes.counted)
                        ),
                    })
                };
                let title = format!(
                    "Changes of winner by {}, with the least and most that the doubts allow",
                    grouping::names(self.by).join(" and ")
                );
                page.chart(
                    &title,
                    &grouping::bars(self.by, &self.groups, bar),
                    groups::is_ordered(self.by),
                    "%",
                );
                let (lines, alignment) = self.table(index, whole);
                page.table(&lines, &alignment);
            }
            let bars: Vec<_> = spread(&whole.shifts)
                .into_iter()
                .map(|(label, games)| Bar::count(label, games, grouped(games)))
                .collect();
            page.chart("Games by the shift of their margin, in points for Black", &bars, true, "");
        }
    }
}

fn notes(whole: &Outcomes) -> Vec<String> {
    let side =
        |winner: Winner| winner.color().map_or("a draw".to_owned(), |color| color.to_string());
    let flips = whole.flips.iter().map(|(&(from, to), &games)| {
        format!("from {} to {}: {}", side(from), side(to), grouped(games))
    });
    let [black, white, draws] =
        [Some(Color::Black), Some(Color::White), None].map(|winner| grouped(whole.wins(winner)));
    let doubt = format!(
        "in doubt: {}, so {} to {} changes",
        plural(whole.in_doubt, "game"),
        grouped(whole.sure_changes),
        grouped(whole.possible_changes)
    );
    let left_out = whole
        .left_out
        .iter()
        .map(|(why, &games)| format!("left out, {}: {}", why.describe(), grouped(games)));
    let mut terms: Vec<_> = whole.decided_by.iter().collect();
    terms.sort_by_key(|term| std::cmp::Reverse(term.1));
    let terms = terms
        .into_iter()
        .map(|(term, &games)| format!("decided by {}: {}", term.replace('_', " "), grouped(games)));
    flips
        .chain(terms)
        .chain([format!("Black then wins {black}, White {white}; draws: {draws}")])
        .chain((whole.in_doubt > 0).then_some(doubt))
        .chain(left_out)
        .collect()
}

/// The games for each shift, or run of shifts.
fn spread(shifts: &BTreeMap<Points, u64>) -> Vec<(String, u64)> {
    let mut bars: Vec<_> = shifts.iter().map(|(&shift, &games)| (shift, shift, games)).collect();
    while bars.len() > MOST_BARS {
        let smallest = (1..bars.len()).min_by_key(|&at| bars[at - 1].2 + bars[at].2).unwrap_or(1);
        let (_, high, games) = bars.remove(smallest);
        bars[smallest - 1] = (bars[smallest - 1].0, high, bars[smallest - 1].2 + games);
    }
    let range = |low, high| {
        if low == high { signed(low) } else { format!("{} to {}", signed(low), signed(high)) }
    };
    bars.into_iter().map(|(low, high, games)| (range(low, high), games)).collect()
}

fn histogram(shifts: &BTreeMap<Points, u64>) -> String {
    let bars = spread(shifts);
    let most = bars.iter().map(|bar| bar.1).max().unwrap_or(1);
    let mut lines = vec![vec!["  shift for Black".to_owned(), "games".to_owned()]];
    lines.extend(bars.into_iter().map(|(range, games)| {
        vec![range, grouped(games), "#".repeat((games * BAR_WIDTH).div_ceil(most) as usize)]
    }));
    table(&lines, "rr")
}
