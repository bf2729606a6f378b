//! Takes output to standard output or to its files.

use std::io::{self, Write};

use anyhow::{Result, anyhow, bail};

use super::output::{self, Destination};
use super::signals;
use super::task::{Page, Status};
use super::text::{path_name, say};
use crate::batch::sink::{Sink, State, Target};
use crate::batch::{self, Input};

/// Writes to standard output. If the reader has gone away, the run ends here, quietly.
pub fn emit(bytes: &[u8], status: Status) -> Result<()> {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(bytes).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => {
            batch::discard_unfinished_files();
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

pub struct Courier {
    sink: Option<Sink>,
    /// How many more pieces the output can hold.
    room: u64,
}

impl Courier {
    pub fn new(destination: Destination, inputs: &[Input]) -> Result<Courier> {
        let Destination { target, force, header, holds_one } = destination;
        match &target {
            Some(Target::File(path)) if batch::names::is_packed(path) => {
                bail!(
                    "{}: sgfkit writes no archives; pipe its output through gzip or the like",
                    path_name(path)
                )
            }
            Some(_) => signals::on_termination(batch::discard_unfinished_files),
            None => emit(&header, Status::Fine)?,
        }
        let room =
            if holds_one && !matches!(target, Some(Target::Directory(..))) { 1 } else { u64::MAX };
        let sink = target.map(|target| Sink::new(target, force, header, inputs));
        Ok(Courier {
            sink: sink.transpose().map_err(|error| anyhow!(output::describe(&error)))?,
            room,
        })
    }

    pub fn deliver<T>(&mut self, page: &mut Page<T>, out: &mut Vec<u8>) -> Result<()> {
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
        Ok(())
    }

    /// Returns the number of files written.
    pub fn finish(self, status: Status) -> Result<u64> {
        let Some(mut sink) = self.sink else { return Ok(0) };
        // A sound run that chose no game still owes its file, but a picture cannot be empty.
        if status == Status::Fine && self.room > 1 {
            sink.accept_empty();
        }
        sink.close().map_err(|error| anyhow!(output::describe(&error)))?;
        Ok(sink.files_written)
    }
}
