//! The progress bar, which appears only on a terminal and only once a run proves long.

use std::io::{self, IsTerminal};
use std::thread;
use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar, ProgressState, ProgressStyle};
use sgfkit::Collection;
use sgfkit::report::plural;

const DELAY: Duration = Duration::from_millis(500);

pub struct Progress<'s> {
    games: &'s Collection,
    /// What earlier readings of them came to.
    bytes_before: u64,
    /// `None` if no bar is wanted.
    started: Option<Instant>,
    bar: Option<ProgressBar>,
}

fn style(template: &str) -> ProgressStyle {
    ProgressStyle::with_template(template).expect("the templates are valid").progress_chars("=> ")
}

/// Counts positions. The time left goes by the whole run so far, as an engine answers in bursts.
pub fn of_positions(total: Option<u64>) -> ProgressBar {
    let left = |state: &ProgressState, out: &mut dyn std::fmt::Write| {
        let to_go = state.len().unwrap_or(0).saturating_sub(state.pos());
        let _ = match state.pos() {
            0 => write!(out, "starting"),
            done => write!(
                out,
                "{} left",
                HumanDuration(state.elapsed().mul_f64(to_go as f64 / done as f64))
            ),
        };
    };
    let bar = match total {
        Some(total) => ProgressBar::new(total).with_style(
            style("[{bar:30}] {human_pos} of {human_len} positions, {left}").with_key("left", left),
        ),
        None => ProgressBar::no_length().with_style(style("{spinner} {human_pos} positions")),
    };
    bar.enable_steady_tick(DELAY);
    bar
}

impl<'s> Progress<'s> {
    pub fn new(games: &'s Collection, quiet: bool) -> Self {
        Progress {
            games,
            bytes_before: games.meter().bytes_read(),
            started: (!quiet && io::stderr().is_terminal()).then(Instant::now),
            bar: None,
        }
    }

    /// A bar that its maker moves, as the work is slow and the bytes say nothing of it.
    pub fn moved_by_others(games: &'s Collection, bar: ProgressBar) -> Self {
        Progress { games, bytes_before: 0, started: None, bar: Some(bar) }
    }

    pub fn update(&mut self, games: u64) {
        if self.started.is_none_or(|started| started.elapsed() < DELAY) {
            return;
        }
        let bar = self.bar.get_or_insert_with(|| {
            let bar = ProgressBar::no_length().with_style(style("{spinner} {msg}, {bytes}"));
            // Measuring a large directory takes a while, and the work need not wait for it.
            let (games, measured) = (self.games.clone(), bar.downgrade());
            thread::spawn(move || {
                if let Some((total, bar)) = games.bytes().zip(measured.upgrade()) {
                    bar.set_length(total);
                    bar.set_style(style("[{bar:30}] {percent}%  {msg}, {eta} left"));
                }
            });
            bar
        });
        bar.set_message(plural(games, "game"));
        bar.set_position(self.games.meter().bytes_read() - self.bytes_before);
    }

    /// Keeps the bar out of the way while `print` writes to the terminal.
    pub fn suspend<T>(&self, print: impl FnOnce() -> T) -> T {
        match &self.bar {
            Some(bar) => bar.suspend(print),
            None => print(),
        }
    }
}

impl Drop for Progress<'_> {
    fn drop(&mut self) {
        if let Some(bar) = &self.bar {
            bar.finish_and_clear();
        }
    }
}
