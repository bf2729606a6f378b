//! Where records and pictures go.

use std::fs;
use std::path::PathBuf;

use anyhow::{Result, ensure};

use crate::batch::sink::Target;
use crate::batch::{self, Packing};

#[derive(clap::Args)]
#[command(next_help_heading = "Output")]
pub struct OneFile {
    /// Write to this file; a .zip, .tar or .gz is packed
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
    /// Whether the pieces wait to be put in order.
    pub is_sorted: bool,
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
        let archive = self.one.output.clone().filter(|_| self.are_many());
        let (many, one) = (
            directory.or(archive.map(|path| Target::Archive(path, extension))),
            self.one.destination(),
        );
        Destination { target: many.or(one.target.clone()), ..one }
    }

    /// Whether the output is a directory or an archive.
    pub fn are_many(&self) -> bool {
        let packing = self.one.output.as_deref().map(Packing::of);
        self.out_dir.is_some() || matches!(packing, Some(Packing::Zip | Packing::Tar))
    }
}

impl OneFile {
    /// In small letters, and without that of any compression; empty if there is none.
    pub fn extension(&self) -> String {
        self.output.as_deref().map(batch::names::extension).unwrap_or_default().to_lowercase()
    }

    /// For a command that writes no other form.
    pub fn insist_on_sgf(&self, command: &str) -> Result<()> {
        let extension = self.extension();
        let is_other =
            ["json", "jsonl", "csv", "tsv", "gtp", "gib", "ngf", "ugf", "npz", "parquet"]
                .contains(&&*extension);
        ensure!(
            !is_other,
            "{command} writes SGF, not .{extension}; `sgfkit convert` writes other forms"
        );
        Ok(())
    }

    pub fn destination(&self) -> Destination {
        Destination {
            target: self.output.clone().map(Target::File),
            force: self.force,
            ..Destination::default()
        }
    }
}
