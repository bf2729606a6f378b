//! Runs a command over its inputs: the one path from the pipeline to the terminal.

use std::io::{self, IsTerminal, Write};
use std::ops::ControlFlow;

use anyhow::Result;

use super::courier::{Courier, emit};
use super::options::{Global, Inputs};
use super::progress::Progress;
use super::selection::{Selection, Verdict};
use super::task::{Page, Status, Task};
use super::text::{game_name, grouped, plural, printable, say};
use crate::batch::sink::{Piece, State, Target};
use crate::batch::{self, Entry, Failure, Job, Place};
use crate::rules::Referee;

struct Paged<'t, T> {
    task: &'t T,
    selection: &'t Selection,
    /// Where each input has an output file, its games must stay in one shard.
    keeps_files_whole: bool,
    is_in_place: bool,
}

impl<T: Task> Job for Paged<'_, T> {
    type Scratch = (T::Scratch, Option<Referee>);
    type Output = Page<T::Totals>;

    fn games_per_unit(&self) -> usize {
        self.task.games_per_unit()
    }

    fn game(
        &self,
        entry: &Entry<'_>,
        (scratch, referee): &mut Self::Scratch,
        page: &mut Self::Output,
    ) {
        let place = entry.place;
        let verdict = match self.selection.takes_place(place, self.keeps_files_whole) {
            true => self.selection.judge(entry, self.task.preferences(), referee),
            false => Verdict::Elsewhere,
        };
        match verdict {
            Verdict::Taken => {
                self.task.game(entry, scratch, page);
                page.games += 1;
                return;
            }
            Verdict::Elsewhere => {}
            Verdict::LeftOut(reason) => {
                page.left_out += 1;
                reason.iter().for_each(|reason| {
                    say!(page.err, "{}: left out: {}", game_name(place), printable(reason))
                });
            }
            Verdict::Unplayable(reason) => self.task.refuse(place, &reason, Status::Negative, page),
        }
        // A file that is replaced must keep the games that were not chosen.
        if self.is_in_place {
            let state =
                if entry.packaging.is_plain_sgf() { State::Unchanged } else { State::Missing };
            page.pieces.push(Piece { state, ..Piece::new(place, entry.tree.source().to_vec()) });
        }
    }

    fn failure(&self, place: Place<'_>, failure: &Failure, page: &mut Self::Output) {
        page.pieces.push(Piece { state: State::Missing, ..Piece::new(place, Vec::new()) });
        if self.selection.takes_place(place, self.keeps_files_whole) {
            page.failures += 1;
            self.task.failure(place, failure, page);
        }
    }
}

pub struct Session<'s, T: Task> {
    task: &'s T,
    global: &'s Global,
    courier: Courier,
    whole: Page<T::Totals>,
    skipped: u64,
}

/// For a command that answers game by game.
pub fn run<T: Task>(task: &T, inputs: &Inputs, global: &Global) -> Result<Status> {
    let mut session = Session::open(task, inputs, global)?;
    session.read(inputs)?;
    session.close(Vec::new())
}

impl<'s, T: Task> Session<'s, T> {
    pub fn open(task: &'s T, inputs: &Inputs, global: &'s Global) -> Result<Self> {
        let courier = Courier::new(task.destination(), &inputs.settings(global)?.inputs)?;
        emit(task.header().as_bytes(), Status::Fine)?;
        Ok(Session { task, global, courier, whole: Page::default(), skipped: 0 })
    }

    pub fn status(&self) -> Status {
        self.whole.status
    }

    pub fn totals(&mut self) -> &mut T::Totals {
        &mut self.whole.totals
    }

    pub fn read(&mut self, inputs: &Inputs) -> Result<()> {
        let target = self.task.destination().target;
        let mut settings = inputs.settings(self.global)?;
        settings.skipped_directory = if let Some(Target::Directory(directory, _)) = &target {
            Some(directory.clone())
        } else {
            None
        };
        let is_in_place = matches!(target, Some(Target::InPlace));
        let keeps_files_whole = is_in_place || settings.skipped_directory.is_some();
        let job =
            Paged { task: self.task, selection: &inputs.selection, keeps_files_whole, is_in_place };
        let mut progress = Progress::new(&settings, self.global.quiet);
        let mut written = Ok(());
        batch::run(&settings, &job, |page| {
            written = self.put_beside(page, Some(&progress));
            progress.update(self.whole.games + self.whole.left_out);
            if written.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        drop(progress);
        self.skipped += settings.skipped.into_inner();
        written?;
        inputs.selection.insist(self.whole.games + self.whole.left_out + self.whole.failures)
    }

    /// Writes a page that was made after the reading.
    pub fn put(&mut self, page: Page<T::Totals>) -> Result<()> {
        self.put_beside(page, None)
    }

    fn put_beside(
        &mut self,
        mut page: Page<T::Totals>,
        progress: Option<&Progress<'_>>,
    ) -> Result<()> {
        let mut out = std::mem::take(&mut page.out).into_bytes();
        let delivered = self.courier.deliver(&mut page, &mut out);
        let whole = &mut self.whole;
        whole.raise(page.status);
        whole.games += page.games;
        whole.failures += page.failures;
        whole.left_out += page.left_out;
        self.task.absorb(&mut whole.totals, page.totals, &mut out);
        delivered?;
        let print = || {
            let written = emit(&out, whole.status);
            let _ = io::stderr().write_all(page.err.as_bytes());
            written
        };
        let reaches_terminal =
            || !page.err.is_empty() || (!out.is_empty() && io::stdout().is_terminal());
        progress
            .filter(|_| reaches_terminal())
            .map_or_else(print, |progress| progress.suspend(print))
    }

    /// Completes the output and prints the closing summary.
    pub fn close(self, mut remarks: Vec<String>) -> Result<Status> {
        let Session { task, global, courier, whole, skipped } = self;
        let files = courier.finish(whole.status)?;
        let mut out = Vec::new();
        remarks.extend(task.finish(whole.totals, &mut out));
        remarks.extend((files > 1).then(|| plural(files, "file") + " written"));
        emit(&out, whole.status)?;
        let mut counts = vec![plural(whole.games, "game")];
        counts.extend((whole.left_out > 0).then(|| grouped(whole.left_out) + " left out"));
        counts.extend((whole.failures > 0).then(|| plural(whole.failures, "unreadable input")));
        counts.extend((skipped > 0).then(|| plural(skipped, "other file") + " skipped"));
        let is_news = !remarks.is_empty()
            || whole.games + whole.failures != 1
            || skipped + whole.left_out > 0;
        if is_news && !global.quiet {
            let remarks = if remarks.is_empty() {
                String::new()
            } else {
                format!(": {}", remarks.join("; "))
            };
            let _ = writeln!(io::stderr(), "{}{remarks}", counts.join(", "));
        }
        Ok(whole.status)
    }
}
