//! Bar charts for a page.

use std::fmt::Write;

use unicode_width::UnicodeWidthStr;

use crate::text::safe::{markup, printable, wrap};

/// The columns of text that an axis has room for on a phone.
const AXIS_COLUMNS: usize = 42;
const LONGEST_LABEL: usize = 30;
/// More bars than this stand upright, if their order matters.
const MOST_ROWS: usize = 45;
const MOST_COLUMNS: usize = 3000;

pub(crate) struct Bar {
    pub label: String,
    pub value: f64,
    /// The least and the most that the value may be.
    pub bounds: Option<(f64, f64)>,
    /// The value in words.
    pub note: String,
}

pub(super) struct Chart {
    pub html: String,
    pub bars_shown: usize,
}

impl Bar {
    pub fn count(label: String, count: u64, note: String) -> Bar {
        Bar { label, value: count as f64, bounds: None, note }
    }

    fn reach(&self) -> f64 {
        self.bounds.map_or(self.value, |bounds| bounds.1.max(self.value))
    }

    fn range(&self) -> Option<(f64, f64)> {
        self.bounds.filter(|(low, high)| low < high)
    }

    fn short_label(&self) -> String {
        let label = printable(&self.label);
        match wrap(&label, LONGEST_LABEL)[..] {
            [first, _, ..] => format!("{first}…"),
            _ => label.into_owned(),
        }
    }
}

/// `unit` follows the numbers on an axis. Lengths are shares of the page's width, so that a chart
/// fits a phone and its text keeps its size.
pub(super) fn chart(title: &str, bars: &[Bar], is_series: bool, unit: &str) -> Chart {
    let is_upright = is_series && (MOST_ROWS + 1..=MOST_COLUMNS).contains(&bars.len());
    let bars = &bars[..bars.len().min(if is_upright { MOST_COLUMNS } else { MOST_ROWS })];
    let most = bars.iter().map(Bar::reach).fold(f64::MIN_POSITIVE, f64::max);
    let (class, body) = if is_upright {
        ("upright", upright(bars, most, unit))
    } else {
        ("lying", lying(bars, most))
    };
    let title = markup(title);
    let html =
        format!("<div class=\"chart {class}\" role=\"img\" aria-label=\"{title}\">\n{body}</div>");
    Chart { html, bars_shown: bars.len() }
}

fn lying(bars: &[Bar], most: f64) -> String {
    let (mut body, x) = (String::new(), |value: f64| format!("{:.1}%", 100.0 * value / most));
    for bar in bars {
        let (label, note, width) = (markup(&bar.short_label()), markup(&bar.note), x(bar.value));
        let _ = write!(
            body,
            r#"<span>{label}</span><span class="note">{note}</span><svg height="16"><rect width="{width}" height="16"/>"#
        );
        if let Some((low, high)) = bar.range().map(|(low, high)| (x(low), x(high))) {
            for (x1, x2, y1, y2) in
                [(&low, &high, 8, 8), (&low, &low, 3, 13), (&high, &high, 3, 13)]
            {
                let _ = write!(body, r#"<line x1="{x1}" x2="{x2}" y1="{y1}" y2="{y2}"/>"#);
            }
        }
        body += "</svg>\n";
    }
    body
}

/// The least of 1, 2 or 5 times a power of ten that goes into `whole` at most so many times.
fn round_step(whole: f64, times: f64, least: f64) -> f64 {
    let power = 10_f64.powf((whole / times).max(least).log10().floor());
    let steps = [1.0, 2.0, 5.0].map(|factor| factor * power);
    steps.into_iter().find(|step| whole / step <= times).unwrap_or(10.0 * power)
}

fn upright(bars: &[Bar], most: f64, unit: &str) -> String {
    let (floor, step) = (230.0, 100.0 / bars.len() as f64);
    let y = |value: f64| floor - value * 220.0 / most;
    let (mut body, tick) =
        (format!("<svg height=\"{}\">", floor + 24.0), round_step(most, 6.0, 0.1));
    for line in 0..=(most / tick) as u32 {
        let value = (f64::from(line) * tick * 10.0).round() / 10.0;
        let y = y(value);
        let _ = writeln!(
            body,
            r#"<line class="rule" x2="100%" y1="{y:.1}" y2="{y:.1}"/><text class="note" x="-6" y="{:.0}" text-anchor="end">{value}{unit}</text>"#,
            y + 4.0
        );
    }
    let widest = bars.iter().map(|bar| bar.short_label().width()).max().unwrap_or(0);
    let stride =
        round_step(bars.len() as f64, (AXIS_COLUMNS / (widest + 2)).max(1) as f64, 1.0) as usize;
    // Years are named at round numbers.
    let is_round =
        |bar: &Bar| bar.label.parse().is_ok_and(|year: usize| year.is_multiple_of(stride));
    let first = bars.iter().take(stride).position(is_round).unwrap_or(0);
    for (index, bar) in bars.iter().enumerate() {
        let (x, label) = (index as f64 * step, markup(&bar.short_label()));
        let middle = format!("{:.2}%", x + step * 0.425);
        let _ = write!(
            body,
            r#"<rect x="{x:.2}%" y="{:.1}" width="{:.2}%" height="{:.1}"><title>{label}: {}</title></rect>"#,
            y(bar.value),
            (step * 0.85).max(0.15),
            floor - y(bar.value),
            markup(&bar.note)
        );
        if let Some([low, high]) = bar.range().map(|(low, high)| [low, high].map(y)) {
            let _ = write!(
                body,
                r#"<line class="thin" x1="{middle}" x2="{middle}" y1="{low:.1}" y2="{high:.1}"/>"#
            );
        }
        if index % stride == first {
            let base = floor + 17.0;
            let _ = write!(
                body,
                r#"<text x="{middle}" y="{base}" text-anchor="middle">{label}</text>"#
            );
        }
        body.push('\n');
    }
    body + "</svg>"
}
