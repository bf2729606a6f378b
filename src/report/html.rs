//! A report on a collection as one page that needs no other file. It stays short however many games
//! there are.

use std::collections::{BTreeMap, HashMap};
use std::fmt::Write;
use std::sync::Arc;

use super::chart::{self, Bar};
use super::text::{grouped, plural};
use crate::render::player::{self, Items};
use crate::render::svg::Theme;
use crate::render::{Figure, Heading, html};
use crate::text::safe::markup;
use crate::{Drawing, Game};

/// The games of one kind that get a board, and those that are listed.
const MOST_BOARDS: usize = 12;
const MOST_CASES: usize = 100;
const MOST_ROWS: usize = 500;
/// In bytes: the text of a game that the page can open, and all its games as the player reads them.
const LARGEST_GAME: usize = 256 << 10;
const MOST_IN_GAMES: usize = 16 << 20;

const STYLE: &str = "\
body{font:15px/1.45 system-ui,sans-serif;color:#1b1b1b;background:#fff;max-width:62rem;margin:2rem auto;padding:0 1rem;overflow-wrap:anywhere}
h1{font-size:1.5rem;line-height:1.25}h2{font-size:1.2rem;margin:2.2rem 0 .4rem;padding-top:.8rem;border-top:1px solid #ddd}h3{font-size:1rem;margin:1.6rem 0 .4rem}
pre{background:#f4f2ee;padding:.6rem .8rem;white-space:pre-wrap}
.totals{display:flex;flex-wrap:wrap;gap:.8rem 2.2rem;margin:1.2rem 0}.totals b{display:block;font-size:1.5rem}.totals span,small,.aside{color:#595959}
.chart{max-width:50rem;font-size:13px;break-inside:avoid}.chart svg{width:100%;overflow:visible}.chart rect{fill:#6f9ac4}.chart line{stroke:#1b1b1b;stroke-width:1.3}
.lying{display:grid;grid-template-columns:fit-content(38%) fit-content(34%) minmax(0,1fr);gap:3px 8px;align-items:center;text-align:right;line-height:1.3}.upright{padding:0 1rem 0 3.2rem}
.chart .thin{stroke-width:.6}.chart .rule{stroke:#ddd;stroke-width:1}.note{fill:#595959;color:#595959}
.wide{overflow-x:auto}table{border-collapse:collapse;margin:.8rem 0;overflow-wrap:break-word}th,td{padding:.15rem .9rem .15rem 0;text-align:left;vertical-align:top}
th{border-bottom:1px solid #888}td{border-bottom:1px solid #eee}.r{text-align:right;white-space:nowrap;font-variant-numeric:tabular-nums}
.boards{display:grid;grid-template-columns:repeat(auto-fill,minmax(14rem,1fr));gap:1.4rem 1rem}
a{color:#0b57d0}figure{position:relative}figure a::after{content:\"\";position:absolute;inset:0}
figure{margin:0;font-size:.87em;break-inside:avoid}figure svg{display:block;max-width:100%;height:auto;margin-bottom:.3rem}figure b,figure small{display:block}
summary{cursor:pointer;margin-top:.8rem;padding:.3rem 0}main td a{display:inline-block;padding:.15rem 0}
@media print{.wide{overflow:visible}main td,main th{font-size:9pt;padding-right:.5rem}h2,h3{break-after:avoid}::details-content{content-visibility:visible}main a{color:inherit;text-decoration:none}}
";

/// The run that a page reports on.
#[derive(Clone, Default)]
pub struct Origin {
    /// As it was typed.
    pub command: String,
    /// The same for every row of a table of groups, and for a row for each game.
    pub commands_for_rows: [String; 2],
    /// The files and games that could not be read or judged.
    pub failures: u64,
    /// The games that were not asked for.
    pub unchosen: u64,
}

/// A game that a report is about.
pub(crate) struct Case {
    /// Where it is.
    pub place: String,
    /// Who played, and when.
    pub heading: String,
    pub text: String,
    pub figure: Option<Figure>,
    pub link: Option<Link>,
}

/// Where the player opens a game of the report.
#[derive(Clone)]
pub(crate) struct Link {
    pub game: Arc<Game<'static>>,
    /// As the player's address has it.
    pub address: String,
    /// The counted board, for the address `count`.
    pub count: Option<Figure>,
}

impl Link {
    /// `None` for a game that would take too much of the page.
    pub fn to(game: &Game<'_>, address: String) -> Option<Link> {
        let is_small = game.tree().source().len() <= LARGEST_GAME;
        is_small.then(|| Link { game: game.clone().into_owned().into(), address, count: None })
    }
}

/// The first cases of each kind, and how many there are.
pub struct Cases<K>(BTreeMap<K, (u64, Vec<Case>)>);

impl<K> Default for Cases<K> {
    fn default() -> Self {
        Cases(BTreeMap::new())
    }
}

impl<K: Ord> Cases<K> {
    /// The case is only made if there is room for it.
    pub(super) fn add(&mut self, kind: K, case: impl FnOnce() -> Case) {
        let (total, kept) = self.0.entry(kind).or_default();
        *total += 1;
        if kept.len() < MOST_CASES {
            let case = case();
            kept.push(Case { figure: case.figure.filter(|_| kept.len() < MOST_BOARDS), ..case });
        }
    }

    pub(super) fn kinds(&self) -> impl Iterator<Item = (&K, u64, &[Case])> {
        self.0.iter().map(|(kind, (total, cases))| (kind, *total, &cases[..]))
    }
}

impl<K: Ord + Clone + Send> crate::Absorb for Cases<K> {
    fn absorb(&mut self, page: Cases<K>) {
        for (kind, (total, cases)) in page.0 {
            self.0.entry(kind.clone()).or_default().0 += total - cases.len() as u64;
            cases.into_iter().for_each(|case| self.add(kind.clone(), || case));
        }
    }
}

pub(crate) struct Report {
    text: String,
    commands_for_rows: [String; 2],
    has_sections: bool,
    games: Items,
    /// The number of each game on the page, by its place and whether it has a count.
    numbers: HashMap<(String, bool), usize>,
    bytes_in_games: usize,
    /// The games that are named, and cannot be opened.
    unlinked: u64,
}

impl Report {
    pub fn new(question: &str, origin: &Origin) -> Report {
        let head = html::head_with(question, &[STYLE, player::STYLE].concat());
        let text = format!(
            "{head}<main>\n<h1>{}</h1>\n<pre>{}</pre>\n",
            markup(question),
            markup(&origin.command)
        );
        let (has_sections, games, numbers, bytes_in_games, unlinked) = Default::default();
        let commands_for_rows = origin.commands_for_rows.clone();
        let mut page = Report {
            text,
            commands_for_rows,
            has_sections,
            games,
            numbers,
            bytes_in_games,
            unlinked,
        };
        if origin.unchosen > 0 {
            page.aside(&format!(
                "Not on this page: {} that the command does not choose.",
                plural(origin.unchosen, "game")
            ));
        }
        if origin.failures > 0 {
            let inputs = plural(origin.failures, "input");
            page.aside_with_command(&format!("Not on this page: {inputs} that could not be read or judged. This command names each:"), 1);
        }
        page
    }

    /// Puts a game on the page, and gives its number there.
    fn take(&mut self, link: &Link) -> Option<usize> {
        let key = (link.game.place().to_string(), link.count.is_some());
        if let Some(&number) = self.numbers.get(&key) {
            return Some(number);
        }
        let record = link.game.record().ok().filter(|_| self.bytes_in_games < MOST_IN_GAMES)?;
        let mut heading = Heading::of(&record);
        heading.details.push(key.0.clone());
        let heading = Heading { title: heading.title.or_else(|| heading.details.pop()), ..heading };
        let item = Drawing::new().steps(&record, &heading, link.count.clone()).ok()?;
        self.bytes_in_games += item.bytes();
        Some(*self.numbers.entry(key).or_insert(self.games.add(item)))
    }

    /// The text as markup, which opens the game if that can be done.
    pub fn linked(&mut self, text: &str, link: Option<&Link>) -> String {
        match link.and_then(|link| Some((self.take(link)?, &link.address))) {
            Some((number, address)) => {
                format!("<a href=\"#g{number}-{address}\">{}</a>", markup(text))
            }
            None => {
                self.unlinked += 1;
                markup(text)
            }
        }
    }

    fn element(&mut self, start: &str, text: &str) {
        let _ = writeln!(
            self.text,
            "<{start}>{}</{}>",
            markup(text),
            start.split(' ').next().unwrap_or(start)
        );
    }

    pub fn section(&mut self, title: &str) {
        self.has_sections = true;
        self.element("h2", title);
    }

    pub fn subsection(&mut self, title: &str) {
        self.element(if self.has_sections { "h3" } else { "h2" }, title);
    }

    pub fn aside(&mut self, text: &str) {
        self.element("p class=\"aside\"", text);
    }

    pub fn list(&mut self, items: &[String]) {
        self.text += "<ul>";
        items.iter().for_each(|item| self.element("li", item));
        self.text += "</ul>\n";
    }

    /// Each figure with what it counts.
    pub fn totals(&mut self, totals: &[(String, &str)]) {
        self.text += "<div class=\"totals\">";
        for (figure, name) in totals {
            let _ = write!(
                self.text,
                "<div><b>{}</b><span>{}</span></div>",
                markup(figure),
                markup(name)
            );
        }
        self.text += "</div>\n";
    }

    /// `is_series` says that the bars are in the order of their labels.
    pub fn chart(&mut self, title: &str, bars: &[Bar], is_series: bool, unit: &str) {
        if bars.is_empty() {
            return;
        }
        let chart = chart::chart(title, bars, is_series, unit);
        self.subsection(title);
        let _ = writeln!(self.text, "{}", chart.html);
        if chart.bars_shown < bars.len() {
            self.aside_with_command(
                &format!(
                    "These are the first {} of {}. This command gives them all:",
                    chart.bars_shown,
                    grouped(bars.len() as u64)
                ),
                0,
            );
        }
    }

    /// The first row has the names. Columns whose letter in `alignment` is `r` are set to the right.
    pub fn table(&mut self, rows: &[Vec<String>], alignment: &str) {
        let marked_up = |row: &Vec<String>| row.iter().map(|cell| markup(cell)).collect();
        // The last row may be the total.
        let shown = rows
            .iter()
            .take(MOST_ROWS + 1)
            .chain(rows.last().filter(|last| rows.len() > MOST_ROWS + 1 && last[0] == "all"));
        let shown = Vec::from_iter(shown.map(marked_up));
        self.table_of_markup(&shown, alignment);
        if shown.len() < rows.len() {
            let more = plural((rows.len() - shown.len()) as u64, "more row");
            self.aside_with_command(
                &format!("The table leaves out {more}. This command gives them all:"),
                0,
            );
        }
    }

    /// The same, for cells that are markup already.
    pub fn table_of_markup(&mut self, rows: &[Vec<String>], alignment: &str) {
        self.text += "<div class=\"wide\" tabindex=\"0\"><table>\n";
        for (index, row) in rows.iter().enumerate() {
            self.text += "<tr>";
            for (column, cell) in row.iter().enumerate() {
                let class = if alignment.as_bytes().get(column) == Some(&b'r') {
                    " class=\"r\""
                } else {
                    ""
                };
                let _ =
                    write!(self.text, "<{}{class}>{}", if index == 0 { "th" } else { "td" }, cell);
            }
            self.text.push('\n');
        }
        self.text += "</table></div>\n";
    }

    pub fn cases(&mut self, total: u64, cases: &[Case]) {
        self.text += "<div class=\"boards\">\n";
        let mut rows = vec![["Game", "Players", "Remark"].map(String::from).to_vec()];
        for Case { place, heading, text, figure, link } in cases {
            let place = self.linked(place, link.as_ref());
            let board = figure.as_ref().map(|figure| html::board(figure, Theme::Wood, text));
            let [heading, text] = [heading, text].map(|text| markup(text));
            match board {
                None => rows.push(vec![place, heading, text]),
                Some(board) => {
                    let _ = writeln!(
                        self.text,
                        "<figure>{board}<b>{heading}</b><small>{place}</small>{text}</figure>"
                    );
                }
            }
        }
        self.text += "</div>\n";
        let (listed, is_folded) = (rows.len() - 1, rows.len() > MOST_BOARDS);
        if is_folded {
            let more = if listed < cases.len() { " more" } else { "" };
            let _ = write!(self.text, "<details><summary>List {listed}{more}</summary>");
        }
        if listed > 0 {
            self.table_of_markup(&rows, "");
        }
        self.text += if is_folded { "</details>\n" } else { "" };
        self.left_off(total.saturating_sub(cases.len() as u64));
    }

    pub fn left_off(&mut self, games: u64) {
        if games > 0 {
            let text = format!(
                "The page does not list {}. This command gives every game:",
                plural(games, "more game")
            );
            self.aside_with_command(&text, 1);
        }
    }

    /// With the command for the groups, which is 0, or for the games.
    pub fn aside_with_command(&mut self, text: &str, which: usize) {
        let command = markup(&self.commands_for_rows[which]);
        let _ =
            writeln!(self.text, "<p class=\"aside\">{} <code>{command}</code></p>", markup(text));
    }

    pub fn finish(mut self) -> String {
        if self.unlinked > 0 {
            self.aside("A game without a link cannot be played through, or found no room on this page. `sgfkit render GAME --to player` makes a page for one game.");
        }
        self.text + "</main>\n" + &self.games.into_dialog()
    }
}
