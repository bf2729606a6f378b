//! Reviews as text, as rows and as a page: of one game, and added up over many.

use std::cmp::Reverse;

use serde::Serialize;

use super::chart::Bar;
use super::html::{Case, Link, Origin, Report};
use super::text::{grouped, plural, printable, say, table};
use super::{grouping, page};
use crate::collection::totals::groups::{self, Grouping, Key};
use crate::formats::rows::{self, Format};
use crate::go::{ANY_RULES, Color, Points, Referee};
use crate::record::review::{Review, ReviewedMove, tenths};
use crate::record::walk;
use crate::render::{Figure, Mark, Shape};
use crate::review::totals::{Performance, Performances, Tally};
use crate::text::safe::markup;
use crate::{Absorb, Error, Game};

const WORST_OF_A_GAME: usize = 3;
const WORST_OF_ALL: usize = 12;
/// The games that a page lists and opens.
const MOST_GAMES: usize = 300;
const COLUMNS: [&str; 8] = [
    "moves",
    "mean loss",
    "opening",
    "middle game",
    "endgame",
    "engine's move",
    "doubtful",
    "mistakes",
];

fn cells(first: impl IntoIterator<Item = String>, found: &Performance) -> Vec<String> {
    let figure = |mean: Option<Points>| {
        mean.map_or("-".to_owned(), |mean| format!("{:.2}", mean.hundredths() as f64 / 100.0))
    };
    let means =
        [found.mean_points_lost, found.opening, found.middle_game, found.endgame].map(figure);
    let best = found.best_move_percent.map_or("-".to_owned(), |share| tenths(share) + "%");
    let counts = [best, grouped(found.doubtful), grouped(found.mistakes)];
    first.into_iter().chain([grouped(found.moves)]).chain(means).chain(counts).collect()
}

fn names(first: impl IntoIterator<Item = String>) -> Vec<String> {
    first.into_iter().chain(COLUMNS.map(String::from)).collect()
}

fn alignment(left: usize) -> String {
    "l".repeat(left) + &"r".repeat(COLUMNS.len() + 1)
}

fn side(game: &Game<'_>, review: &Review, player: Color) -> (String, Performance) {
    let found = review.player_report(game, player);
    let name = found.player.map(|name| format!("{:.40} ({player})", printable(&name)));
    (name.unwrap_or(player.to_string()), found.performance)
}

fn sentence(review: &Review, played: &ReviewedMove) -> String {
    let (verdict, repeats) = (review.verdict(played), review.repeats(played));
    format!("Move {}: {}'s {verdict}{repeats}.", played.number, played.color)
}

/// A game's review in a few lines.
pub fn review_text(game: &Game<'_>, review: &Review) -> String {
    let sides = game.sides().map(|player| side(game, review, player));
    let mut lines = vec![names(["".to_owned()])];
    lines.extend(sides.map(|(name, found)| cells([format!("  {name}")], &found)));
    let mut out = format!("{}: {}\n{}", game.place(), review.about(), table(&lines, &alignment(1)));
    for played in game.sides().flat_map(|side| review.worst(side).into_iter().take(WORST_OF_A_GAME))
    {
        say!(out, "  {}", sentence(review, played));
    }
    match review.deciding_move() {
        Some(played) => {
            say!(out, "  Move {} decided the game: {}.", played.number, review.swing(played))
        }
        None => say!(out, "  No one move decided the game."),
    }
    review.second_thoughts().iter().for_each(|remark| say!(out, "  {remark}"));
    out
}

/// A line for each move of a review.
pub fn review_moves(game: &Game<'_>, review: &Review) -> String {
    let figure = |figure: Option<Points>| figure.map_or("-".to_owned(), tenths);
    let mut lines = vec![
        ["move", "color", "point", "best", "B lead", "B win %", "lost", ""]
            .map(String::from)
            .to_vec(),
    ];
    lines.extend(review.moves_of(game).map(|played| {
        vec![
            played.number.to_string(),
            played.color.letter().to_owned(),
            review.name(played.point).to_owned(),
            played.line.first().map_or("-", |&best| review.name(best)).to_owned(),
            figure(played.after.map(|after| after.lead)),
            figure(played.after.map(|after| after.win_rate)),
            figure(played.points_lost),
            played.grade().map_or("", |grade| grade.name()).to_owned(),
        ]
    }));
    let remark = review.second_thoughts().map(|remark| remark + "\n").unwrap_or_default();
    format!("{}: {}\n{}{remark}", game.place(), review.about(), table(&lines, "rlllrrr"))
}

/// A game of the page, with the figures of each side that counts.
struct Listed {
    case: Case,
    sides: Vec<(String, Performance)>,
    deciding_move: Option<u32>,
}

/// What the reviews of many games add up to.
#[derive(Default)]
pub struct ReviewTotals {
    performances: Performances,
    /// With the points that each lost.
    worst: Vec<(Points, Case)>,
    listed: Vec<Listed>,
    /// The games that have no review.
    pub left_out: u64,
}

#[derive(Default, Serialize)]
struct Row {
    games: u64,
    #[serde(flatten)]
    performance: Performance,
}

/// The position of a move, with a ring on the better one.
fn board(game: &Game<'_>, played: &ReviewedMove) -> Option<Figure> {
    let (record, mut referee) = (game.record().ok()?, Referee::default());
    walk::play_until(&record, ANY_RULES, &mut referee, record.tree.main_line(), played.number);
    let mut figure = Figure { last_move: played.point, ..Figure::of(referee.board().position()) };
    played
        .line
        .first()?
        .iter()
        .for_each(|&best| figure.marks[best] = Some(Mark::Shape(Shape::Circle)));
    Some(Figure { has_coordinates: false, ..figure })
}

impl ReviewTotals {
    /// Adds a game. For a page, the game itself is kept too.
    pub fn add(
        &mut self,
        game: &Game<'_>,
        review: &Review,
        by: &Grouping,
        is_page: bool,
    ) -> Result<(), Error> {
        self.performances.add(game, review, by)?;
        let link = is_page.then(|| Link::to(game, "0".to_owned())).flatten();
        let worst = game.sides().flat_map(|side| review.worst(side).into_iter().take(WORST_OF_ALL));
        self.keep_worst(worst.map(|played| {
            let text = sentence(review, played);
            let link =
                link.clone().map(|link| Link { address: format!("{}n0", played.number), ..link });
            let case = page::case(game, &text, is_page.then(|| board(game, played)).flatten());
            (played.points_lost.unwrap_or_default(), Case { link, ..case })
        }));
        if is_page && self.listed.len() < MOST_GAMES {
            self.listed.push(Listed {
                case: Case { link, ..page::case(game, "", None) },
                sides: game.sides().map(|player| side(game, review, player)).collect(),
                deciding_move: review.deciding_move().map(|played| played.number),
            });
        }
        Ok(())
    }

    fn keep_worst(&mut self, more: impl IntoIterator<Item = (Points, Case)>) {
        self.worst.extend(more);
        self.worst.sort_by_key(|worst| Reverse(worst.0));
        self.worst.truncate(WORST_OF_ALL);
    }

    /// The games that were added.
    pub fn games(&self) -> u64 {
        self.performances.whole.games
    }

    fn lines(by: &Grouping, groups: &[(Key, Tally)], whole: &Tally) -> (Vec<Vec<String>>, String) {
        let line = |key: Vec<String>, tally: &Tally| {
            cells(key.into_iter().chain([grouped(tally.games)]), &tally.performance())
        };
        let mut lines = vec![names(grouping::names(by).into_iter().chain(["games".to_owned()]))];
        lines.extend(
            groups
                .iter()
                .filter(|_| !by.is_empty())
                .map(|(key, tally)| line(grouping::cells(key), tally)),
        );
        lines.push(line(grouping::all(by), whole));
        (lines, alignment(by.names.len()))
    }

    /// The figures of each group, or of all the games. As text, the worst moves follow.
    pub fn write(self, by: &Grouping, format: Format) -> String {
        let groups = self.performances.groups.in_order(by);
        if format != Format::Text {
            let mut out =
                rows::bare_header(format, &grouping::row(by, &Key::new(), &Row::default()));
            for (key, tally) in &groups {
                let row = Row { games: tally.games, performance: tally.performance() };
                rows::write_bare(format, &grouping::row(by, key, &row), &mut out);
            }
            return out;
        }
        let (lines, alignment) = ReviewTotals::lines(by, &groups, &self.performances.whole);
        let mut out = table(&lines, &alignment);
        out.extend((!self.worst.is_empty()).then_some("\nThe worst moves:\n"));
        self.worst.iter().for_each(|(_, case)| say!(out, "  {}: {}", case.place, case.text));
        out
    }

    /// As an HTML page, which names the command that made it. Its links open the games.
    pub fn into_html(self, by: &Grouping, player: Option<&str>, origin: &Origin) -> String {
        let ReviewTotals { performances: Performances { whole, groups }, worst, listed, left_out } =
            self;
        let question = player.map_or("How well were these games played?".to_owned(), |name| {
            format!("How well did {name} play?")
        });
        let (mut page, groups) = (Report::new(&question, origin), groups.in_order(by));
        let figures = cells([grouped(whole.games)], &whole.performance());
        let meanings = [
            "games",
            "moves",
            "points lost a move",
            "in the opening",
            "in the middle game",
            "in the endgame",
            "were the engine's move",
            "doubtful moves",
            "mistakes",
        ];
        page.totals(&Vec::from_iter(figures.into_iter().zip(meanings)));
        page.aside("A doubtful move loses two points or more, and a mistake four or more.");
        if left_out > 0 {
            page.aside(&format!(
                "Left out, for lack of a review: {}. The option --katago reviews them.",
                plural(left_out, "game")
            ));
        }
        if !by.is_empty() {
            page.section(&format!("By {}", grouping::names(by).join(" and ")));
            let bar = |tally: &Tally| {
                let mean = tally.performance().mean_points_lost?.hundredths() as f64 / 100.0;
                let note = format!("{mean:.2} in {}", plural(tally.games, "game"));
                Some(Bar { label: String::new(), value: mean, bounds: None, note })
            };
            page.chart(
                "Points lost a move",
                &grouping::bars(by, &groups, bar),
                groups::is_ordered(by),
                "",
            );
            let (lines, alignment) = ReviewTotals::lines(by, &groups, &whole);
            page.table(&lines, &alignment);
        }
        if !worst.is_empty() {
            page.section("The worst moves");
            page.aside(
                "A dot marks the move, and a ring the better one. Each board opens its game.",
            );
            page.cases(worst.len() as u64, &Vec::from_iter(worst.into_iter().map(|worst| worst.1)));
        }
        page.section(&format!("The games: {}", grouped(whole.games)));
        let mut lines = vec![names(["game", "decided by", "player"].map(String::from))];
        for Listed { case, sides, deciding_move } in &listed {
            let game = page.linked(&case.place, case.link.as_ref())
                + &format!("<br><small>{}</small>", markup(&case.heading));
            let deciding = deciding_move.map(|number| {
                let link =
                    case.link.clone().map(|link| Link { address: format!("{number}n0"), ..link });
                page.linked(&format!("move\u{A0}{number}"), link.as_ref())
            });
            let mut first = Some([game, deciding.unwrap_or("-".to_owned())]);
            for (name, found) in sides {
                lines.push(cells(
                    first.take().unwrap_or_default().into_iter().chain([markup(name)]),
                    found,
                ));
            }
        }
        page.table_of_markup(&lines, &alignment(3));
        page.left_off(whole.games - listed.len() as u64);
        page.finish()
    }
}

impl Absorb for ReviewTotals {
    fn absorb(&mut self, more: ReviewTotals) {
        self.performances.absorb(more.performances);
        self.keep_worst(more.worst);
        self.listed.extend(more.listed.into_iter().take(MOST_GAMES - self.listed.len()));
        self.left_out += more.left_out;
    }
}
