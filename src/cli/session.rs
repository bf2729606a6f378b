//! Runs a command over its inputs: the one path from the pipeline to the terminal.

use std::io::{self, IsTerminal, Write};
use std::ops::ControlFlow;

use anyhow::{Result, anyhow, bail};
use serde::Serialize;

use super::options::{Format, Global, Inputs};
use super::output::{self, Destination};
use super::progress::Progress;
use super::rows;
use super::text::{game_name, path_name, plural, printable, say};
use crate::batch::sink::{Piece, Sink, State, Target};
use crate::batch::{self, Entry, Failure, FailureKind, Job, Place};
use crate::record::Record;

/// The exit status.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    #[default]
    Fine = 0,
    Negative = 1,
    Trouble = 2,
}

impl From<FailureKind> for Status {
    fn from(kind: FailureKind) -> Status {
        match kind {
            FailureKind::Unreadable | FailureKind::Internal => Status::Trouble,
            _ => Status::Negative,
        }
    }
}

/// What a worker has to say about a run of games.
#[derive(Default)]
pub struct Page<T> {
    pub out: String,
    pub err: String,
    /// Records or pictures, which go where the task's destination says.
    pub pieces: Vec<Piece>,
    pub totals: T,
    pub status: Status,
    games: u64,
    failures: u64,
}

impl<T> Page<T> {
    pub fn raise(&mut self, status: Status) {
        self.status = self.status.max(status);
    }
}

pub trait Task: Sync {
    type Scratch: Default;
    type Totals: Default + Send;
    /// What `--format` writes for a game.
    type Row: Serialize + Default;

    fn format(&self) -> Format;

    fn destination(&self) -> Destination {
        Destination::default()
    }

    fn games_per_unit(&self) -> usize {
        128
    }

    /// Stands for a game that could not be read, and names the columns.
    fn blank_row(&self) -> Self::Row {
        Self::Row::default()
    }

    fn header(&self) -> String {
        rows::header(self.format(), &self.blank_row())
    }

    fn game(&self, entry: &Entry<'_>, scratch: &mut Self::Scratch, page: &mut Page<Self::Totals>);

    fn failure(&self, place: Place<'_>, failure: &Failure, page: &mut Page<Self::Totals>) {
        self.refuse(place, &failure.message, failure.kind.into(), page);
    }

    /// Adds a page's totals to the run's. Pages come in input order.
    fn absorb(&self, _totals: &mut Self::Totals, _page: Self::Totals, _out: &mut Vec<u8>) {}

    /// Writes what comes after the last game, and returns what the closing summary should add.
    fn finish(&self, _totals: Self::Totals, _out: &mut Vec<u8>) -> Vec<String> {
        Vec::new()
    }

    /// Reports a game that gets no answer.
    fn refuse(
        &self,
        place: Place<'_>,
        reason: &str,
        status: Status,
        page: &mut Page<Self::Totals>,
    ) {
        page.raise(status);
        say!(page.err, "sgfkit: {}: {}", game_name(place), printable(reason));
        if self.format() != Format::Text {
            rows::write(self.format(), place, &self.blank_row(), Some(reason), &mut page.out);
        }
    }

    fn mention_damage(&self, entry: &Entry<'_>, page: &mut Page<Self::Totals>) {
        let tree = entry.tree;
        if let Some(fault) = tree.faults().iter().find(|fault| fault.kind.is_damage()) {
            let at = entry.place.origin.after(&tree.source()[..fault.span.start as usize]);
            let path = path_name(entry.place.path);
            say!(
                page.err,
                "sgfkit: {path}:{}:{}: damaged: {}",
                at.line,
                at.column,
                fault.kind.describe()
            );
            page.raise(Status::Negative);
        }
        for flaw in entry.import.iter().flat_map(|import| import.flaws.first()) {
            let (path, line) =
                (path_name(entry.place.path), entry.place.origin.line + u64::from(flaw.line) - 1);
            say!(page.err, "sgfkit: {path}:{line}: damaged: {}", printable(&flaw.message));
            page.raise(Status::Negative);
        }
    }

    /// The game's record, with a word to the user if it is damaged or cannot be played through.
    fn record<'a>(&self, entry: &Entry<'a>, page: &mut Page<Self::Totals>) -> Option<Record<'a>> {
        self.mention_damage(entry, page);
        let refuse = |error: crate::record::Unplayable| {
            self.refuse(entry.place, &error.to_string(), Status::Negative, page)
        };
        Record::read(entry.tree).map_err(refuse).ok()
    }
}

struct Paged<'t, T>(&'t T);

impl<T: Task> Job for Paged<'_, T> {
    type Scratch = T::Scratch;
    type Output = Page<T::Totals>;

    fn games_per_unit(&self) -> usize {
        self.0.games_per_unit()
    }

    fn game(&self, entry: &Entry<'_>, scratch: &mut T::Scratch, page: &mut Self::Output) {
        self.0.game(entry, scratch, page);
        page.games += 1;
    }

    fn failure(&self, place: Place<'_>, failure: &Failure, page: &mut Self::Output) {
        page.failures += 1;
        page.pieces.push(Piece { state: State::Missing, ..Piece::new(place, Vec::new()) });
        self.0.failure(place, failure, page);
    }
}

/// Writes to standard output. If the reader has gone away, the run ends here, quietly.
fn emit(bytes: &[u8], status: Status) -> Result<()> {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(bytes).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => {
            std::process::exit(status as i32)
        }
        written => written
            .map_err(|error| anyhow!("cannot write the output: {}", batch::describe_io(&error))),
    }
}

/// The whole output of a command that reads no games.
pub fn print(text: impl AsRef<[u8]>) -> Result<Status> {
    emit(text.as_ref(), Status::Fine).map(|()| Status::Fine)
}

/// Takes pieces to standard output or to their files.
struct Courier {
    sink: Option<Sink>,
    /// How many more pieces the output can hold.
    room: u64,
}

impl Courier {
    fn new(destination: Destination, settings: &mut batch::Settings) -> Result<Courier> {
        if let Some(Target::Directory(directory, _)) = &destination.target {
            settings.skipped_directory = Some(directory.clone());
        }
        let room = if destination.holds_one && settings.skipped_directory.is_none() {
            1
        } else {
            u64::MAX
        };
        match &destination.target {
            Some(Target::File(path)) if batch::names::is_packed(path) => {
                bail!(
                    "{}: sgfkit writes no archives; pipe its output through gzip or the like",
                    path_name(path)
                )
            }
            Some(_) => {}
            None => emit(&destination.header, Status::Fine)?,
        }
        let Destination { target, force, header, .. } = destination;
        let sink = target.map(|target| Sink::new(target, force, header, &settings.inputs));
        Ok(Courier {
            sink: sink.transpose().map_err(|error| anyhow!(output::describe(&error)))?,
            room,
        })
    }

    fn deliver<T>(&mut self, page: &mut Page<T>, out: &mut Vec<u8>) -> Result<()> {
        for piece in std::mem::take(&mut page.pieces) {
            let room = self.room.checked_sub(u64::from(piece.state != State::Missing));
            self.room = room.ok_or_else(|| anyhow!("a file of this kind holds one picture; --out-dir writes them all, and --game picks one"))?;
            match &mut self.sink {
                Some(sink) => {
                    for error in sink.add(piece) {
                        say!(page.err, "sgfkit: {}", output::describe(&error));
                        page.raise(Status::Trouble);
                    }
                }
                None => out.extend(piece.bytes),
            }
        }
        Ok(())
    }

    /// Returns the number of files written.
    fn finish(self) -> Result<u64> {
        let Some(mut sink) = self.sink else { return Ok(0) };
        sink.close().map_err(|error| anyhow!(output::describe(&error)))?;
        Ok(sink.files_written)
    }
}

pub fn run<T: Task>(task: &T, inputs: &Inputs, global: &Global) -> Result<Status> {
    let mut settings = inputs.settings(global)?;
    let mut courier = Courier::new(task.destination(), &mut settings)?;
    let mut progress = Progress::new(&settings, global.quiet);
    let mut whole = Page::<T::Totals>::default();
    let on_terminal = io::stdout().is_terminal();
    let mut written = Ok(());
    emit(task.header().as_bytes(), Status::Fine)?;
    batch::run(&settings, &Paged(task), |mut page| {
        let mut out = std::mem::take(&mut page.out).into_bytes();
        let delivered = courier.deliver(&mut page, &mut out);
        whole.raise(page.status);
        whole.games += page.games;
        whole.failures += page.failures;
        task.absorb(&mut whole.totals, page.totals, &mut out);
        let print = || {
            let written = emit(&out, whole.status);
            let _ = io::stderr().write_all(page.err.as_bytes());
            written
        };
        let reaches_terminal = !page.err.is_empty() || (on_terminal && !out.is_empty());
        written = delivered.and(if reaches_terminal { progress.suspend(print) } else { print() });
        progress.update(whole.games);
        if written.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    drop(progress);
    written?;
    let files = courier.finish()?;
    let skipped = settings.skipped.into_inner();
    let mut out = Vec::new();
    let mut remarks = task.finish(whole.totals, &mut out);
    remarks.extend((files > 1).then(|| plural(files, "file") + " written"));
    emit(&out, whole.status)?;

    let mut counts = vec![plural(whole.games, "game")];
    counts.extend((whole.failures > 0).then(|| plural(whole.failures, "unreadable input")));
    counts.extend((skipped > 0).then(|| plural(skipped, "file") + " skipped as no record"));
    let is_news = !remarks.is_empty() || whole.games + whole.failures != 1 || skipped > 0;
    if is_news && !global.quiet {
        let remarks =
            if remarks.is_empty() { String::new() } else { format!(": {}", remarks.join("; ")) };
        let _ = writeln!(io::stderr(), "{}{remarks}", counts.join(", "));
    }
    Ok(whole.status)
}
