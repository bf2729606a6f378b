//! Takes output to standard output or to its files.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, bail};

use super::output::{self, Destination};
use super::signals;
use super::task::{Page, Status};
use super::text::{path_name, say};
use crate::batch::sink::{Sink, State, Target};
use crate::batch::{self, Input, Protected};

fn write_out(bytes: &[u8]) -> io::Result<()> {
    let mut stdout = io::stdout().lock();
    stdout.write_all(bytes).and_then(|()| stdout.flush())
}

/// A reader that has gone away is no failure.
fn excuse_closed_pipe(written: io::Result<()>) -> Result<()> {
    match written {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            bail!("cannot write the output: {}", batch::describe_io(&error))
        }
        _ => Ok(()),
    }
}

/// The whole output of a command that reads no games.
pub fn print(text: impl AsRef<[u8]>) -> Result<Status> {
    excuse_closed_pipe(write_out(text.as_ref())).map(|()| Status::Fine)
}

pub struct Courier {
    sink: Option<Sink>,
    /// How many more pieces the output can hold.
    room: u64,
    /// Whether records were sent to standard output by name, so that the report must make way.
    is_report_displaced: bool,
    /// Why standard output takes no more.
    stdout: io::Result<()>,
}

impl Courier {
    /// `inputs` hold the games, and `also_read` is all else that the run reads.
    pub fn new(
        destination: Destination,
        inputs: &mut [Input],
        also_read: &[PathBuf],
    ) -> Result<Courier> {
        let outputs = destination.outputs();
        let Destination { mut target, force, header, holds_one } = destination;
        let is_stdout = |target: &mut Target| matches!(target, Target::File(path) if batch::is_standard_output(path));
        let is_report_displaced = target.take_if(is_stdout).is_some();
        let room =
            if holds_one && !matches!(target, Some(Target::Directory(..))) { 1 } else { u64::MAX };
        let mut courier = Courier { sink: None, room, is_report_displaced, stdout: Ok(()) };
        let Some(target) = target else {
            courier.emit(&header);
            return Ok(courier);
        };
        if let Target::File(path) = &target
            && batch::names::is_packed(path)
        {
            bail!(
                "{}: sgfkit writes no archives; pipe its output through gzip or the like",
                path_name(path)
            )
        }
        signals::on_termination(batch::discard_unfinished_files);
        let mut protected = Protected::default();
        if force && target.exists() {
            for input in inputs.iter_mut() {
                if let Input::List(list) = input {
                    list.keep().context("the list of paths cannot be kept")?;
                }
            }
            let others = also_read.iter().cloned().map(Input::Path);
            protected =
                Protected::of(&inputs.iter().cloned().chain(others).collect::<Vec<_>>(), &outputs);
        }
        let sink = Sink::new(target, force, header, inputs, protected);
        courier.sink = Some(sink.map_err(|error| anyhow!(output::describe(&error)))?);
        Ok(courier)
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
        let mut out = Vec::new();
        for piece in std::mem::take(&mut page.pieces) {
            let room = self.room.checked_sub(u64::from(piece.state != State::Missing));
            self.room = room.ok_or_else(|| {
                anyhow!("a picture holds one game; --out-dir draws them all, and --game picks one")
            })?;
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
        self.emit(&out);
        Ok(())
    }

    /// Returns the number of files written.
    pub fn finish_files(&mut self, status: Status) -> Result<u64> {
        let Some(sink) = &mut self.sink else { return Ok(0) };
        // A sound run that chose no game still owes its file, but a picture cannot be empty.
        if status == Status::Fine && self.room > 1 {
            sink.accept_empty();
        }
        sink.close().map_err(|error| anyhow!(output::describe(&error)))?;
        Ok(sink.files_written)
    }

    pub fn finish(self) -> Result<()> {
        excuse_closed_pipe(self.stdout)
    }
}
