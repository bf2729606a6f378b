//! Runs a command over its inputs: the one path from the pipeline to the terminal.

use std::io::{self, IsTerminal, Write};
use std::ops::ControlFlow;
use std::path::PathBuf;

use anyhow::Result;

use super::delivery::Delivery;
use super::listing::Listing;
use super::options::{Global, Inputs};
use super::progress::Progress;
use super::selection::{Selection, Verdict};
use super::task::{Page, Status, Task};
use super::text::{game_name, grouped, plural, printable, say};
use crate::Error;
use crate::batch::sink::{Piece, State, Target};
use crate::batch::{self, Input, Job};
use crate::game::{Game, Place};
use crate::rules::Referee;

struct Paged<'t, T> {
    task: &'t T,
    selection: &'t Selection,
    /// Where each input has an output file, its games must stay in one shard.
    keeps_files_whole: bool,
    is_in_place: bool,
}

impl<T: Task> Job for Paged<'_, T> {
    type Tools = (T::Tools, Option<Referee>);
    type Output = Page<T::Totals>;

    fn tools(&self) -> Self::Tools {
        (self.task.tools(), None)
    }

    fn games_per_unit(&self) -> usize {
        self.task.games_per_unit()
    }

    fn game(&self, game: &Game<'_>, (tools, referee): &mut Self::Tools, page: &mut Self::Output) {
        let place = game.place();
        let verdict = match self.selection.takes_place(place, self.keeps_files_whole) {
            true => self.selection.judge(game, self.task.preferences(), referee),
            false => Verdict::Elsewhere,
        };
        match verdict {
            Verdict::Taken => {
                if !T::REPORTS_DAMAGE {
                    page.mention_damage(game);
                }
                if let Err(error) = self.task.game(game, tools, page) {
                    self.task.failure(place, &error, page);
                }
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
        if self.is_in_place || self.selection.is_in_shard(place, self.keeps_files_whole) {
            page.pieces.extend(self.task.pass_over(game, self.is_in_place));
        }
    }

    fn failure(&self, place: Place<'_>, failure: &Error, page: &mut Self::Output) {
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
    inputs: &'s Inputs,
    /// Of `inputs`, until they are read.
    sources: Vec<Input>,
    delivery: Delivery,
    whole: Page<T::Totals>,
    listing: Option<Listing>,
    skipped: u64,
    is_silent: bool,
    may_be_empty: bool,
}

/// For a command that answers game by game.
pub fn run<T: Task>(task: &T, inputs: &Inputs, global: &Global) -> Result<Status> {
    let mut session = Session::open(task, inputs, global)?;
    session.read()?;
    session.close(Vec::new())
}

impl<'s, T: Task> Session<'s, T> {
    pub fn open(task: &'s T, inputs: &'s Inputs, global: &'s Global) -> Result<Self> {
        let mut sources = inputs.settings(global)?.inputs;
        let mut delivery = Delivery::new(task.destination(), &mut sources, &global.also_read)?;
        delivery.report(task.header().as_bytes());
        Ok(Session {
            task,
            global,
            inputs,
            sources,
            delivery,
            whole: Page::default(),
            listing: task.listing(),
            skipped: 0,
            is_silent: false,
            may_be_empty: inputs.selection.shard.is_some(),
        })
    }

    /// For a first pass, whose complaints the second will repeat.
    pub fn silent(self) -> Self {
        Session { is_silent: true, ..self }
    }

    /// For an input that need not hold a game.
    pub fn expecting_nothing(self) -> Self {
        Session { may_be_empty: true, ..self }
    }

    /// Whether the reading was broken off because nobody reads the output.
    pub fn is_cut_short(&self) -> bool {
        self.delivery.is_closed()
    }

    /// Whether the input should have held a game, and has none.
    pub fn lacks_games(&self) -> bool {
        self.whole.games + self.whole.left_out + self.whole.failures == 0 && !self.may_be_empty
    }

    pub fn status(&self) -> Status {
        self.whole.status
    }

    pub fn totals(&mut self) -> &mut T::Totals {
        &mut self.whole.totals
    }

    pub fn read(&mut self) -> Result<()> {
        self.read_without(&[])
    }

    /// Leaves these files and folders out of the directories that it walks.
    pub fn read_without(&mut self, paths: &[PathBuf]) -> Result<()> {
        let left_out = paths.iter().flat_map(std::fs::canonicalize).collect();
        let (inputs, sources) = (self.inputs, std::mem::take(&mut self.sources));
        self.read_from(
            inputs,
            batch::Settings { inputs: sources, left_out, ..inputs.settings(self.global)? },
        )
    }

    /// Reads more than the inputs that the session was opened with.
    pub fn read_also(&mut self, inputs: &Inputs) -> Result<()> {
        self.read_from(inputs, inputs.settings(self.global)?)
    }

    fn read_from(&mut self, inputs: &Inputs, mut settings: batch::Settings) -> Result<()> {
        let destination = self.task.destination();
        settings.outputs = destination.outputs();
        if self.global.jobs.is_none() {
            settings.jobs = settings.jobs.max(self.task.least_jobs());
        }
        let is_in_place = matches!(destination.target, Some(Target::InPlace));
        let keeps_files_whole = destination.target.as_ref().is_some_and(Target::has_many_files);
        let job =
            Paged { task: self.task, selection: &inputs.selection, keeps_files_whole, is_in_place };
        let mut progress = Progress::new(&settings, self.global.quiet);
        let mut written = Ok(());
        batch::run(&settings, &job, |page| {
            written = self.put_beside(page, Some(&progress));
            progress.update(self.whole.games + self.whole.left_out);
            if written.is_ok()
                && !self.delivery.is_closed()
                && !self.task.has_failed(&self.whole.totals)
            {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        });
        drop(progress);
        self.skipped += settings.skipped.into_inner();
        written?;
        if self.delivery.is_closed() {
            return Ok(());
        }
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
        if self.is_silent {
            page.err.clear();
        }
        let reaches_terminal = !page.err.is_empty()
            || (!(page.out.is_empty() && page.pieces.is_empty() && page.listed.is_empty())
                && io::stdout().is_terminal());
        let mut print = || {
            let mut out = std::mem::take(&mut page.out).into_bytes();
            let delivered = self.delivery.deliver(&mut page);
            let whole = &mut self.whole;
            whole.raise(page.status);
            whole.games += page.games;
            whole.failures += page.failures;
            whole.left_out += page.left_out;
            if let Some(listing) = &mut self.listing {
                listing.add(std::mem::take(&mut page.listed), false, &mut out);
            }
            self.task.absorb(&mut whole.totals, std::mem::take(&mut page.totals), &mut out);
            delivered?;
            self.delivery.report(&out);
            let _ = io::stderr().write_all(page.err.as_bytes());
            Ok(())
        };
        match progress.filter(|_| reaches_terminal) {
            Some(progress) => progress.suspend(print),
            None => print(),
        }
    }

    /// Completes the output and prints the closing summary.
    pub fn close(mut self, mut remarks: Vec<String>) -> Result<Status> {
        let mut last = Page::default();
        self.delivery.deliver_sorted(&mut last)?;
        self.put(last)?;
        let lacks_games = self.lacks_games();
        let Session { task, global, inputs, mut delivery, whole, listing, skipped, .. } = self;
        let files = delivery.finish_files(whole.status == Status::Fine && !lacks_games)?;
        let mut out = Vec::new();
        listing.into_iter().for_each(|mut listing| listing.add(Vec::new(), true, &mut out));
        remarks.extend(task.finish(whole.totals, &mut out));
        remarks.extend((files > 1).then(|| plural(files, "file") + " written"));
        delivery.report(&out);
        let is_cut_short = delivery.is_closed();
        delivery.finish()?;
        if is_cut_short {
            return Ok(whole.status);
        }
        if lacks_games {
            let _ = writeln!(io::stderr(), "sgfkit: no game was found in {}", inputs.describe());
        }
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
