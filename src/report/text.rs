//! Text for people: made safe for terminals, coloured, counted and aligned.

use std::fmt::Display;

use anstyle::{AnsiColor, Style};
use unicode_width::UnicodeWidthStr;

use crate::check::Severity;
pub use crate::text::safe::{path_name, printable};

/// `writeln!` to a buffer in memory, which cannot fail.
#[macro_export]
#[doc(hidden)]
macro_rules! say {
    ($buffer:expr) => { $buffer.push('\n') };
    ($buffer:expr, $($format:tt)*) => {{
        use std::fmt::Write as _;
        let _ = writeln!($buffer, $($format)*);
    }};
}
pub use crate::say;

/// `12,345`.
pub fn grouped(number: u64) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

/// `1 game`, `2 games`.
pub fn plural(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count), if count == 1 { "" } else { "s" })
}

pub fn percent(part: u64, whole: u64) -> String {
    format!("{:.1}%", 100.0 * part as f64 / whole.max(1) as f64)
}

/// A share of the games that were decided.
pub fn win_rate([wins, losses]: [u64; 2]) -> String {
    if wins + losses == 0 { "-".to_owned() } else { percent(wins, wins + losses) }
}

pub fn bar(part: u64, whole: u64) -> String {
    const LONGEST: u64 = 20;
    "#".repeat((LONGEST * part + whole / 2).checked_div(whole).unwrap_or(0) as usize)
}

/// Lines up rows in columns. Those whose letter in `alignment` is `r` are set to the right.
pub fn table(rows: &[Vec<String>], alignment: &str) -> String {
    let columns = rows.iter().map(Vec::len).max().unwrap_or(0);
    let width = |column| {
        rows.iter().filter_map(|row| row.get(column)).map(|cell: &String| cell.width()).max()
    };
    let widths: Vec<usize> = (0..columns).map(|column| width(column).unwrap_or(0)).collect();
    let mut text = String::new();
    for row in rows {
        let mut line = String::new();
        for (column, cell) in row.iter().enumerate() {
            let padding = " ".repeat(widths[column] - cell.width());
            let right = alignment.as_bytes().get(column) == Some(&b'r');
            line.extend(if right { [&padding, cell, "  "] } else { [cell, &padding, "  "] });
        }
        say!(text, "{}", line.trim_end());
    }
    text
}

/// Colours text for a terminal, or leaves it plain.
#[derive(Clone, Copy)]
pub struct Paint {
    enabled: bool,
}

impl Paint {
    /// Plain unless it is enabled.
    pub fn new(enabled: bool) -> Paint {
        Paint { enabled }
    }

    /// Whether it colours.
    pub fn is_enabled(self) -> bool {
        self.enabled
    }

    fn styled(self, style: Style, text: impl Display) -> String {
        if self.enabled { format!("{style}{text}{style:#}") } else { text.to_string() }
    }

    /// In heavy type.
    pub fn bold(self, text: impl Display) -> String {
        self.styled(Style::new().bold(), text)
    }

    pub(crate) fn margin(self, text: impl Display) -> String {
        self.styled(AnsiColor::Blue.on_default().bold(), text)
    }

    pub(crate) fn severity(self, severity: Severity, text: impl Display) -> String {
        let color = match severity {
            Severity::Error => AnsiColor::Red,
            Severity::Warning => AnsiColor::Yellow,
            Severity::Note => AnsiColor::Cyan,
        };
        self.styled(color.on_default().bold(), text)
    }
}
