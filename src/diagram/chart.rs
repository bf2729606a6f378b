//! Bar charts as SVG.

use std::fmt::Write;

use unicode_width::UnicodeWidthStr;

use crate::safe_text::{markup, printable, wrap};

const WIDTH: f64 = 760.0;
const ROW: f64 = 22.0;
/// The width of a column of text, with room to spare.
const LETTER: f64 = 7.6;
const LONGEST_LABEL: usize = 30;
/// More bars than this stand upright, if their order matters.
const MOST_ROWS: usize = 45;
const MOST_COLUMNS: usize = 600;

pub(crate) struct Bar {
    pub label: String,
    pub value: f64,
    /// The least and the most that the value may be.
    pub bounds: Option<(f64, f64)>,
    /// The value in words.
    pub note: String,
}

pub(super) struct Chart {
    pub svg: String,
    pub bars_shown: usize,
}

impl Bar {
    pub fn count(label: String, count: u64, note: String) -> Bar {
        Bar { label, value: count as f64, bounds: None, note }
    }

    fn reach(&self) -> f64 {
        self.bounds.map_or(self.value, |bounds| bounds.1.max(self.value))
    }

    fn short_label(&self) -> String {
        let label = printable(&self.label);
        match wrap(&label, LONGEST_LABEL)[..] {
            [first, _, ..] => format!("{first}…"),
            _ => label.into_owned(),
        }
    }
}

/// `unit` follows the numbers on an axis.
pub(super) fn chart(title: &str, bars: &[Bar], is_series: bool, unit: &str) -> Chart {
    let is_upright = is_series && (MOST_ROWS + 1..=MOST_COLUMNS).contains(&bars.len());
    let bars = &bars[..bars.len().min(if is_upright { MOST_COLUMNS } else { MOST_ROWS })];
    let most = bars.iter().map(Bar::reach).fold(f64::MIN_POSITIVE, f64::max);
    let (height, body) = if is_upright { upright(bars, most, unit) } else { lying(bars, most) };
    let svg = format!(
        "<svg class=\"chart\" role=\"img\" aria-label=\"{}\" viewBox=\"0 0 {WIDTH} {height}\">\n{body}</svg>\n",
        markup(title)
    );
    Chart { svg, bars_shown: bars.len() }
}

fn lying(bars: &[Bar], most: f64) -> (f64, String) {
    let widest = |text: &dyn Fn(&Bar) -> String| {
        LETTER * bars.iter().map(|bar| text(bar).width()).max().unwrap_or(0) as f64 + 10.0
    };
    let left = widest(&Bar::short_label);
    let scale = (WIDTH - left - widest(&|bar| bar.note.clone())).max(100.0) / most;
    let mut body = String::new();
    for (row, bar) in (0..).zip(bars) {
        let (top, x) = (f64::from(row) * ROW, |value: f64| left + value * scale);
        let _ = write!(
            body,
            r#"<text x="{:.0}" y="{}" text-anchor="end">{}</text><rect x="{left:.1}" y="{}" width="{:.1}" height="16"/>"#,
            left - 8.0,
            top + 15.0,
            markup(&bar.short_label()),
            top + 3.0,
            bar.value * scale
        );
        if let Some((low, high)) = bar.bounds.filter(|(low, high)| low < high) {
            let _ = write!(
                body,
                r#"<path d="M{:.1} {}v10m0-5H{:.1}m0-5v10"/>"#,
                x(low),
                top + 6.0,
                x(high)
            );
        }
        let _ = writeln!(
            body,
            r#"<text class="note" x="{:.0}" y="{}">{}</text>"#,
            x(bar.reach()) + 7.0,
            top + 15.0,
            markup(&bar.note)
        );
    }
    (bars.len() as f64 * ROW, body)
}

fn upright(bars: &[Bar], most: f64, unit: &str) -> (f64, String) {
    let (left, floor, tallest) = (62.0, 230.0, 220.0);
    let (step, y) =
        ((WIDTH - left - 20.0) / bars.len() as f64, |value: f64| floor - value * tallest / most);
    let mut body = String::new();
    let power = 10_f64.powf((most / 2.0).log10().floor().max(-1.0));
    let tick = [1.0, 2.0, 5.0, 10.0]
        .map(|times| times * power)
        .into_iter()
        .find(|tick| most / tick <= 6.0)
        .unwrap_or(most);
    for value in
        (0..=(most / tick) as u32).map(|line| (f64::from(line) * tick * 10.0).round() / 10.0)
    {
        let _ = writeln!(
            body,
            r#"<path class="rule" d="M{left} {:.1}H{WIDTH}"/><text class="note" x="{}" y="{:.0}" text-anchor="end">{value}{unit}</text>"#,
            y(value),
            left - 6.0,
            y(value) + 4.0
        );
    }
    let widest =
        bars.iter().map(|bar| bar.short_label().width()).max().unwrap_or(0) as f64 * LETTER + 20.0;
    for (index, bar) in bars.iter().enumerate() {
        let (x, label) = (left + index as f64 * step, markup(&bar.short_label()));
        let _ = write!(
            body,
            r#"<rect x="{x:.1}" y="{:.1}" width="{:.1}" height="{:.1}"><title>{label}: {}</title></rect>"#,
            y(bar.value),
            step * 0.85,
            floor - y(bar.value),
            markup(&bar.note)
        );
        if let Some((low, high)) = bar.bounds.filter(|(low, high)| low < high) {
            let _ = write!(
                body,
                r#"<path class="thin" d="M{:.1} {:.1}V{:.1}"/>"#,
                x + step * 0.425,
                y(low),
                y(high)
            );
        }
        // Counted from the last, which may be the bar of the games with no value.
        if (bars.len() - 1 - index).is_multiple_of((widest / step).ceil() as usize) {
            let _ = write!(
                body,
                r#"<text x="{:.0}" y="{}" text-anchor="middle">{label}</text>"#,
                x + step / 2.0,
                floor + 17.0
            );
        }
        body.push('\n');
    }
    (floor + 24.0, body)
}
