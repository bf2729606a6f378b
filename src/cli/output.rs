//! Where records and pictures go.

use std::path::PathBuf;

use anyhow::{Result, anyhow};

use super::session::{self, Status};
use super::text::path_name;
use crate::batch::describe_io;
use crate::batch::write::AtomicFile;

#[derive(clap::Args)]
#[command(next_help_heading = "Output")]
pub struct OneFile {
    /// Write to this file instead of standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Replace files that exist
    #[arg(long)]
    force: bool,
}

impl OneFile {
    pub fn write(&self, bytes: &[u8]) -> Result<Status> {
        let Some(path) = &self.output else { return session::print(bytes) };
        let written = AtomicFile::create(path, self.force).and_then(|mut file| {
            file.write_all(bytes)?;
            file.finish()
        });
        written.map_err(|error| {
            anyhow!("{}: cannot be written: {}", path_name(path), describe_io(&error))
        })?;
        Ok(Status::Fine)
    }
}
