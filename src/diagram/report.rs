//! A report on a collection as one page that needs no other file. It stays short however many games
//! there are.

use std::collections::BTreeMap;
use std::fmt::Write;

use super::chart::{self, Bar};
use super::svg::Theme;
use super::{Figure, html};
use crate::safe_text::markup;

/// The games of one kind that get a board, and those that are listed.
const MOST_BOARDS: usize = 12;
const MOST_CASES: usize = 100;
const MOST_ROWS: usize = 500;

const STYLE: &str = "\
body{font:15px/1.45 system-ui,sans-serif;color:#1b1b1b;background:#fff;max-width:62rem;margin:2rem auto;padding:0 1rem;overflow-wrap:anywhere}
h1{font-size:1.5rem;line-height:1.25}h2{font-size:1.2rem;margin:2.2rem 0 .4rem;padding-top:.8rem;border-top:1px solid #ddd}h3{font-size:1rem;margin:1.6rem 0 .4rem}
pre{background:#f4f2ee;padding:.6rem .8rem;white-space:pre-wrap}
.totals{display:flex;flex-wrap:wrap;gap:.8rem 2.2rem;margin:1.2rem 0}.totals b{display:block;font-size:1.5rem}.totals span,small,.aside{color:#595959}
.chart{width:100%;min-width:34rem;max-width:50rem;font-size:13px}.chart rect{fill:#6f9ac4}.chart path{stroke:#1b1b1b;stroke-width:1.3;fill:none}
.chart .thin{stroke-width:.6}.chart .rule{stroke:#ddd;stroke-width:1}.note{fill:#595959}
.wide{overflow-x:auto}table{border-collapse:collapse;margin:.8rem 0;overflow-wrap:break-word}th,td{padding:.15rem .9rem .15rem 0;text-align:left;vertical-align:top}
th{border-bottom:1px solid #888}td{border-bottom:1px solid #eee}.r{text-align:right;white-space:nowrap;font-variant-numeric:tabular-nums}
.boards{display:grid;grid-template-columns:repeat(auto-fill,minmax(14rem,1fr));gap:1.4rem 1rem}
figure{margin:0;font-size:.87em;break-inside:avoid}figure svg{display:block;max-width:100%;height:auto;margin-bottom:.3rem}figure b,figure small{display:block}
summary{cursor:pointer;margin-top:.8rem}
";

/// A game that a report is about.
pub(crate) struct Case {
    /// Where it is.
    pub place: String,
    /// Who played, and when.
    pub heading: String,
    pub text: String,
    pub figure: Option<Figure>,
}

/// The first cases of each kind, and how many there are.
pub(crate) struct Cases<K>(BTreeMap<K, (u64, Vec<Case>)>);

impl<K> Default for Cases<K> {
    fn default() -> Self {
        Cases(BTreeMap::new())
    }
}

impl<K: Ord> Cases<K> {
    /// The case is only made if there is room for it.
    pub fn add(&mut self, kind: K, case: impl FnOnce() -> Case) {
        let (total, kept) = self.0.entry(kind).or_default();
        *total += 1;
        if kept.len() < MOST_CASES {
            let case = case();
            kept.push(Case { figure: case.figure.filter(|_| kept.len() < MOST_BOARDS), ..case });
        }
    }

    pub fn absorb(&mut self, page: Cases<K>)
    where
        K: Clone,
    {
        for (kind, (total, cases)) in page.0 {
            self.0.entry(kind.clone()).or_default().0 += total - cases.len() as u64;
            cases.into_iter().for_each(|case| self.add(kind.clone(), || case));
        }
    }

    pub fn kinds(&self) -> impl Iterator<Item = (&K, u64, &[Case])> {
        self.0.iter().map(|(kind, (total, cases))| (kind, *total, &cases[..]))
    }
}

pub(crate) struct Report(String);

impl Report {
    pub fn new(question: &str, command: &str) -> Report {
        let head = html::head_with(question, STYLE);
        Report(format!("{head}<h1>{}</h1>\n<pre>{}</pre>\n", markup(question), markup(command)))
    }

    fn element(&mut self, start: &str, text: &str) {
        let _ = writeln!(
            self.0,
            "<{start}>{}</{}>",
            markup(text),
            start.split(' ').next().unwrap_or(start)
        );
    }

    pub fn section(&mut self, title: &str) {
        self.element("h2", title);
    }

    pub fn subsection(&mut self, title: &str) {
        self.element("h3", title);
    }

    pub fn aside(&mut self, text: &str) {
        self.element("p class=\"aside\"", text);
    }

    pub fn list(&mut self, items: &[String]) {
        self.0 += "<ul>";
        items.iter().for_each(|item| self.element("li", item));
        self.0 += "</ul>\n";
    }

    /// Each figure with what it counts.
    pub fn totals(&mut self, totals: &[(String, &str)]) {
        self.0 += "<div class=\"totals\">";
        for (figure, name) in totals {
            let _ =
                write!(self.0, "<div><b>{}</b><span>{}</span></div>", markup(figure), markup(name));
        }
        self.0 += "</div>\n";
    }

    /// `is_series` says that the bars are in the order of their labels.
    pub fn chart(&mut self, title: &str, bars: &[Bar], is_series: bool, unit: &str) {
        if bars.is_empty() {
            return;
        }
        let chart = chart::chart(title, bars, is_series, unit);
        self.subsection(title);
        let _ = writeln!(self.0, "<div class=\"wide\">{}</div>", chart.svg);
        if chart.bars_shown < bars.len() {
            self.aside(&format!("The first {} of {}.", chart.bars_shown, bars.len()));
        }
    }

    /// The first row has the names. Columns whose letter in `alignment` is `r` are set to the right.
    pub fn table(&mut self, rows: &[Vec<String>], alignment: &str) {
        self.0 += "<div class=\"wide\"><table>\n";
        for (index, row) in rows.iter().take(MOST_ROWS + 1).enumerate() {
            self.0 += "<tr>";
            for (column, cell) in row.iter().enumerate() {
                let class = if alignment.as_bytes().get(column) == Some(&b'r') {
                    " class=\"r\""
                } else {
                    ""
                };
                let _ = write!(
                    self.0,
                    "<{}{class}>{}",
                    if index == 0 { "th" } else { "td" },
                    markup(cell)
                );
            }
            self.0.push('\n');
        }
        self.0 += "</table></div>\n";
        self.left_off(rows.len().saturating_sub(MOST_ROWS + 1) as u64);
    }

    pub fn cases(&mut self, total: u64, cases: &[Case]) {
        self.0 += "<div class=\"boards\">\n";
        let mut rows = vec![["Game", "Players", ""].map(String::from).to_vec()];
        for Case { place, heading, text, figure } in cases {
            let Some(figure) = figure else {
                rows.push(vec![place.clone(), heading.clone(), text.clone()]);
                continue;
            };
            let (board, [place, heading, text]) = (
                html::board(figure, Theme::Wood, text),
                [place, heading, text].map(|text| markup(text)),
            );
            let _ = writeln!(
                self.0,
                "<figure>{board}<b>{heading}</b><small>{place}</small>{text}</figure>"
            );
        }
        self.0 += "</div>\n";
        let (listed, is_folded) = (rows.len() - 1, rows.len() > MOST_BOARDS);
        if is_folded {
            let more = if listed < cases.len() { " more" } else { "" };
            let _ = write!(self.0, "<details><summary>List {listed}{more}</summary>");
        }
        if listed > 0 {
            self.table(&rows, "");
        }
        self.left_off(total - cases.len() as u64);
        self.0 += if is_folded { "</details>\n" } else { "" };
    }

    fn left_off(&mut self, rows: u64) {
        if rows > 0 {
            self.aside(&format!("And {rows} more, which the same command gives in full as CSV."));
        }
    }

    pub fn finish(self) -> String {
        self.0
    }
}
