//! Where records and pictures go.

use std::path::PathBuf;

use anyhow::{Result, anyhow};

use super::courier;
use super::task::Status;
use super::text::path_name;
use crate::batch::Place;
use crate::batch::sink::{Piece, Sink, Target, WriteError};

#[derive(clap::Args)]
#[command(next_help_heading = "Output")]
pub struct OneFile {
    /// Write to this file instead of standard output
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// Replace files that exist
    #[arg(long, hide_short_help = true)]
    force: bool,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Output")]
pub struct Files {
    #[command(flatten)]
    pub one: OneFile,
    /// Write a file for each input, mirroring the input tree
    #[arg(long, value_name = "DIR", conflicts_with = "output")]
    pub out_dir: Option<PathBuf>,
}

/// Where a run's pieces go. Without a target, that is standard output.
#[derive(Clone, Default)]
pub struct Destination {
    pub target: Option<Target>,
    pub force: bool,
    /// Whether a file of this form can hold no more than one piece.
    pub holds_one: bool,
    /// Starts standard output, or every file.
    pub header: Vec<u8>,
}

impl Files {
    pub fn are_named(&self) -> bool {
        self.one.output.is_some() || self.out_dir.is_some()
    }

    pub fn destination(&self, extension: &'static str) -> Destination {
        let directory =
            self.out_dir.clone().map(|directory| Target::Directory(directory, extension));
        Destination {
            target: directory.or(self.one.output.clone().map(Target::File)),
            force: self.one.force,
            ..Destination::default()
        }
    }
}

pub fn describe(error: &WriteError) -> String {
    format!("{}: {error}", path_name(&error.path))
}

impl OneFile {
    /// In small letters; empty if there is none.
    pub fn extension(&self) -> String {
        self.output
            .as_ref()
            .and_then(|path| path.extension())
            .unwrap_or_default()
            .to_string_lossy()
            .to_lowercase()
    }

    /// The whole output of a command that reads no games.
    pub fn write(&self, bytes: &[u8]) -> Result<Status> {
        let Some(path) = &self.output else { return courier::print(bytes) };
        let written = Sink::new(Target::File(path.clone()), self.force, Vec::new(), &[]).and_then(
            |mut sink| {
                let errors = sink.add(Piece::new(Place::whole_file("".as_ref()), bytes.to_vec()));
                errors.into_iter().next().map_or_else(|| sink.close(), Err)
            },
        );
        written.map(|()| Status::Fine).map_err(|error| anyhow!(describe(&error)))
    }
}
