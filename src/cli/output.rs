//! Where records and pictures go.

use std::fs;
use std::path::PathBuf;

use anyhow::{Result, bail};

use super::courier::Courier;
use super::options::Global;
use super::task::{Page, Status};
use super::text::path_name;
use crate::batch::sink::{Piece, Target, WriteError};
use crate::batch::{self, Place};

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

impl Destination {
    /// The real paths of what grows during the run, and so must not be read.
    pub fn outputs(&self) -> Vec<PathBuf> {
        let directory = match &self.target {
            // It may not exist yet.
            Some(Target::Directory(directory, _)) => {
                fs::canonicalize(directory).ok().or_else(|| {
                    let whole = std::path::absolute(directory).ok()?;
                    let above = whole.ancestors().find(|above| above.exists())?;
                    Some(fs::canonicalize(above).ok()?.join(whole.strip_prefix(above).ok()?))
                })
            }
            _ => None,
        };
        directory.into_iter().chain(batch::standard_output_file()).collect()
    }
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
    pub fn write(&self, bytes: Vec<u8>, global: &Global) -> Result<Status> {
        let target = self.output.clone().map(Target::File);
        let destination = Destination { target, force: self.force, ..Destination::default() };
        let mut courier = Courier::new(destination, &mut [], &global.also_read)?;
        let mut page = Page::<()>::default();
        page.pieces.push(Piece::new(Place::whole_file("".as_ref()), bytes));
        courier.deliver(&mut page)?;
        if let Some(failure) = page.err.strip_prefix("sgfkit: ") {
            bail!("{failure}");
        }
        courier.finish_files(Status::Fine)?;
        courier.finish().map(|()| Status::Fine)
    }
}
