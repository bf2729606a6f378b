//! `--to npz`: its options, and the names of its files.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, ensure};
use clap::ValueEnum;
use sgfkit::report::plural;
use sgfkit::{ArrayFiles, Coverage, Encoder, Error, Piece, Preferences, ReadError, Size};

use crate::cli::options::{self, Build};
use crate::cli::output::Files;
use crate::cli::session::Session;

const USUAL_PER_FILE: usize = 1_000_000;

#[derive(clap::Args)]
#[command(next_help_heading = "Arrays")]
pub struct ArrayArgs {
    /// Add these arrays to npz
    #[arg(long, value_name = "NAMES", value_delimiter = ',', hide_short_help = true)]
    arrays: Vec<Extra>,
    /// Put smaller boards at the top left of one of this size
    #[arg(long, value_name = "SIZE", value_parser = options::size, hide_short_help = true)]
    pad: Option<Size>,
    /// Say whether a rank such as 9d is a professional's, where the record does not show it
    #[arg(long, value_name = "WHOSE", hide_short_help = true)]
    dan: Option<Dan>,
    /// With --out-dir, start a new npz after so many positions [default: 1000000]
    #[arg(long, value_name = "N", hide_short_help = true)]
    per_file: Option<NonZeroUsize>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Extra {
    /// The moves that the rules allow in each position
    Legal,
    /// Whose each point is at the end, by our count, and the confidence of that
    Ownership,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Dan {
    Professional,
    Amateur,
}

impl ArrayArgs {
    /// The first of them that is given.
    pub fn given(&self) -> Option<&'static str> {
        let options = [
            (!self.arrays.is_empty(), "--arrays"),
            (self.pad.is_some(), "--pad"),
            (self.dan.is_some(), "--dan"),
            (self.per_file.is_some(), "--per-file"),
        ];
        options.into_iter().find(|option| option.0).map(|option| option.1)
    }

    pub fn encoder(&self, preferences: Preferences, files: &Files) -> Result<Encoder> {
        ensure!(
            self.per_file.is_none() || files.are_many(),
            "--per-file writes several files; add --out-dir"
        );
        let encoder = Encoder::new()
            .preferences(preferences)
            .given(self.pad, Encoder::padded_to)
            .given(self.dan.map(|dan| dan == Dan::Professional), Encoder::dans_are_professional);
        Ok(self.arrays.iter().fold(encoder, |encoder, extra| match extra {
            Extra::Legal => encoder.with_legal_moves(),
            Extra::Ownership => encoder.with_ownership(),
        }))
    }

    pub fn per_file(&self, files: &Files) -> usize {
        let usual = if files.are_many() { USUAL_PER_FILE } else { usize::MAX };
        self.per_file.map_or(usual, usize::from)
    }
}

pub fn deliver(
    files: ArrayFiles,
    shard: Option<(u64, u64)>,
    session: &mut Session<'_>,
) -> Result<()> {
    ensure!(
        files.positions > 0 || shard.is_some() || session.coverage() >= Coverage::Empty,
        "no game with a move was found, so there are no arrays"
    );
    session.remarks.push(plural(files.positions, "position"));
    // Each shard has its own names, so that shards which share a folder add up.
    let shard = shard.map(|(part, parts)| format!("{part}-of-{parts}-")).unwrap_or_default();
    files.drain(|number, bytes| {
        session.delivery.add(Piece::named(&format!("positions-{shard}{number:04}"), bytes))
    })
}

/// The arrays of earlier runs in a folder, but for those of the other shards of this run.
pub fn earlier_files(folder: &Path, shard: Option<(u64, u64)>) -> Vec<PathBuf> {
    let is_earlier = |path: &PathBuf| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let numbers = name.strip_prefix("positions-").and_then(|rest| rest.strip_suffix(".npz"));
        let numbers = numbers.unwrap_or_default().replacen("-of-", "-", 1);
        match numbers.split('-').map(str::parse).collect::<Result<Vec<u64>, _>>().as_deref() {
            Ok([_]) => true,
            Ok(&[part, parts, _]) => shard.is_none_or(|own| own.0 == part || own.1 != parts),
            _ => false,
        }
    };
    let entries = folder.read_dir().into_iter().flatten().flatten();
    entries.map(|entry| entry.path()).filter(is_earlier).collect()
}

pub fn explain(refusal: ReadError) -> anyhow::Error {
    match refusal.error {
        Error::OtherBoard { .. } => anyhow!(
            "{refusal}, so nothing is written\nChoose one board, as with --where 'size = 19', or mix them with --pad 19."
        ),
        other => other.into(),
    }
}
