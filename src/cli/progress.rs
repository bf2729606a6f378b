//! The progress bar, which appears only on a terminal and only once a run proves long.

use std::io::{self, IsTerminal};
use std::sync::atomic::Ordering;
use std::thread;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use super::text::plural;
use crate::batch::{self, Settings};

const DELAY: Duration = Duration::from_millis(500);

pub struct Progress<'s> {
    settings: &'s Settings,
    /// `None` if no bar is wanted.
    started: Option<Instant>,
    bar: Option<ProgressBar>,
}

fn style(template: &str) -> ProgressStyle {
    ProgressStyle::with_template(template).expect("the templates are valid").progress_chars("=> ")
}

impl<'s> Progress<'s> {
    pub fn new(settings: &'s Settings, quiet: bool) -> Self {
        Progress {
            settings,
            started: (!quiet && io::stderr().is_terminal()).then(Instant::now),
            bar: None,
        }
    }

    pub fn update(&mut self, games: u64) {
        if self.started.is_none_or(|started| started.elapsed() < DELAY) {
            return;
        }
        let bar = self.bar.get_or_insert_with(|| {
            let bar = ProgressBar::no_length().with_style(style("{spinner} {msg}, {bytes}"));
            // Measuring a large directory takes a while, and the work need not wait for it.
            let (inputs, measured) = (self.settings.inputs.clone(), bar.downgrade());
            thread::spawn(move || {
                if let Some((total, bar)) = batch::total_bytes(&inputs).zip(measured.upgrade()) {
                    bar.set_length(total);
                    bar.set_style(style("[{bar:30}] {percent}%  {msg}, {eta} left"));
                }
            });
            bar
        });
        bar.set_message(plural(games, "game"));
        bar.set_position(self.settings.bytes_read.load(Ordering::Relaxed));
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
