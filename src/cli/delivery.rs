//! Takes output to standard output or to its files.

use std::io::{self, Write};

use anyhow::{Context, Result, anyhow, bail};

use super::options::Global;
use super::output::{Destination, OneFile};
use super::signals;
use super::task::{Page, Status};
use super::text::{path_name, say};
use crate::batch::sink::{Piece, Sink, State, Target, WriteError};
use crate::batch::{self, Input, Packing, Protected, Sorter};
use crate::error::describe_io;
use crate::game::Place;

fn write_out(bytes: &[u8]) -> io::Result<()> {
    let mut stdout = io::stdout().lock();
    stdout.write_all(bytes).and_then(|()| stdout.flush())
}

/// A reader that has gone away is no failure.
fn excuse_closed_pipe(written: io::Result<()>) -> Result<()> {
    match written {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            bail!("cannot write the output: {}", describe_io(&error))
        }
        _ => Ok(()),
    }
}

/// The whole output of a command that reads no games.
pub fn print(text: impl AsRef<[u8]>) -> Result<Status> {
    excuse_closed_pipe(write_out(text.as_ref())).map(|()| Status::Fine)
}

/// As [`print`], but to a file if one is named.
pub fn write_one(file: &OneFile, bytes: Vec<u8>, global: &Global) -> Result<Status> {
    Delivery::new(file.destination(), &mut [], &global.also_read)?.deliver_whole(bytes)
}

fn describe(error: &WriteError) -> String {
    let advice = if error.is_in_the_way() { "; --force replaces it" } else { "" };
    format!("{}: {error}{advice}", path_name(&error.path))
}

pub fn temporary_failure(error: &io::Error) -> anyhow::Error {
    let (folder, cause) = (std::env::temp_dir(), describe_io(error));
    anyhow!("the temporary file in {} failed: {cause}; TMPDIR moves it", folder.display())
}

/// For work in which every other failure of input or output has been explained already.
pub fn blame_temporary_file(error: anyhow::Error) -> anyhow::Error {
    error.downcast_ref().map(temporary_failure).unwrap_or(error)
}

pub struct Delivery {
    sink: Option<Sink>,
    sorter: Option<Sorter>,
    /// How many more pieces the output can hold.
    room: u64,
    /// Whether records were sent to standard output by name, so that the report must make way.
    is_report_displaced: bool,
    /// Why standard output takes no more.
    stdout: io::Result<()>,
}

impl Delivery {
    /// `inputs` hold the games, and `also_read` is all else that the run reads.
    pub fn new(
        destination: Destination,
        inputs: &mut [Input],
        also_read: &[Input],
    ) -> Result<Delivery> {
        let outputs = destination.outputs();
        let Destination { mut target, force, header, holds_one, is_sorted } = destination;
        let is_stdout = |target: &mut Target| matches!(target, Target::File(path) if batch::is_standard_output(path));
        let is_report_displaced = target.take_if(is_stdout).is_some();
        let room = if holds_one && !target.as_ref().is_some_and(Target::has_many_files) {
            1
        } else {
            u64::MAX
        };
        let mut delivery = Delivery {
            sink: None,
            sorter: is_sorted.then(|| Sorter::new(Sorter::ROOM)),
            room,
            is_report_displaced,
            stdout: Ok(()),
        };
        let Some(target) = target else {
            delivery.emit(&header);
            return Ok(delivery);
        };
        if let Target::File(path) = &target
            && Packing::of(path) != Packing::Single
        {
            let kinds = if Packing::of(path) == Packing::Other {
                "only zip and tar archives are written"
            } else {
                "this command writes one file, and no archive"
            };
            bail!("{}: {kinds}", path_name(path))
        }
        signals::on_termination(batch::discard_unfinished_files);
        let mut protected = Protected::default();
        if force && target.exists() {
            for input in inputs.iter_mut() {
                if let Input::List(list) = input {
                    list.keep().context("the list of paths cannot be kept")?;
                }
            }
            let others = also_read.iter().cloned();
            protected =
                Protected::of(&inputs.iter().cloned().chain(others).collect::<Vec<_>>(), &outputs);
        }
        let sink = Sink::new(target, force, header, inputs, protected);
        delivery.sink = Some(sink.map_err(|error| anyhow!(describe(&error)))?);
        Ok(delivery)
    }

    fn emit(&mut self, bytes: &[u8]) {
        if self.stdout.is_ok() {
            self.stdout = write_out(bytes);
        }
    }

    pub fn report(&mut self, bytes: &[u8]) {
        match self.is_report_displaced {
            true => drop(io::stderr().write_all(bytes)),
            false => self.emit(bytes),
        }
    }

    /// Whether nothing more can be delivered. The loss of the report never stops the files.
    pub fn is_closed(&self) -> bool {
        self.stdout.is_err() && self.sink.is_none()
    }

    pub fn deliver<T>(&mut self, page: &mut Page<T>) -> Result<()> {
        if let Some(sorter) = &mut self.sorter {
            let mut pieces = page.pieces.drain(..).filter(|piece| piece.state != State::Missing);
            return pieces
                .try_for_each(|piece| sorter.add(piece))
                .map_err(|error| temporary_failure(&error));
        }
        let mut out = Vec::new();
        for piece in std::mem::take(&mut page.pieces) {
            let room = self.room.checked_sub(u64::from(piece.state != State::Missing));
            self.room = room.ok_or_else(|| {
                anyhow!("a picture holds one game; --out-dir draws them all, and --game picks one")
            })?;
            match &mut self.sink {
                Some(sink) => {
                    for error in sink.add(piece) {
                        say!(page.err, "sgfkit: {}", describe(&error));
                        page.raise(Status::Trouble);
                    }
                }
                None => out.extend(piece.bytes),
            }
            // What is written while it is in the cache is copied faster.
            if out.len() > 1 << 16 {
                self.emit(&out);
                out.clear();
            }
        }
        self.emit(&out);
        Ok(())
    }

    /// For an output that is made in one piece.
    pub fn deliver_whole(mut self, bytes: Vec<u8>) -> Result<Status> {
        let mut page = Page::<()>::default();
        page.pieces.push(Piece::new(Place::whole_file("".as_ref()), bytes));
        self.deliver(&mut page)?;
        if let Some(failure) = page.err.strip_prefix("sgfkit: ") {
            bail!("{failure}");
        }
        self.finish_files(true)?;
        self.finish().map(|()| Status::Fine)
    }

    /// Delivers the pieces that have waited to be sorted, and notes any failures on `page`.
    pub fn deliver_sorted<T>(&mut self, page: &mut Page<T>) -> Result<()> {
        let Some(sorter) = self.sorter.take() else { return Ok(()) };
        let drained = sorter.drain(|piece| {
            page.pieces.extend((!self.is_closed()).then_some(piece));
            if page.is_full() { self.deliver(page) } else { Ok(()) }
        });
        drained.map_err(blame_temporary_file).and_then(|()| self.deliver(page))
    }

    /// Returns the number of files written.
    pub fn finish_files(&mut self, is_sound: bool) -> Result<u64> {
        let Some(sink) = &mut self.sink else { return Ok(0) };
        // A sound run that chose no game still owes its file, but a picture cannot be empty.
        if is_sound && self.room > 1 {
            sink.accept_empty();
        }
        sink.finish().map_err(|error| anyhow!(describe(&error)))?;
        Ok(sink.files_written)
    }

    pub fn finish(self) -> Result<()> {
        excuse_closed_pipe(self.stdout)
    }
}
