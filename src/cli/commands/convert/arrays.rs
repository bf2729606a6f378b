//! `--to npz`: its options, and the way from the shelf to the files.

use std::num::NonZeroUsize;

use anyhow::{Result, anyhow, ensure};
use clap::ValueEnum;

use crate::Error;
use crate::batch::sink::Piece;
use crate::board::Size;
use crate::cli::delivery::{blame_temporary_file, temporary_failure};
use crate::cli::options;
use crate::cli::output::Files;
use crate::cli::session::Session;
use crate::cli::task::{Page, Task};
use crate::cli::text::{game_name, plural};
use crate::game::Place;
use crate::ops::arrays::npz::{Refusal, Shelf};
use crate::ops::{Arrays, Encoder};
use crate::record::Preferences;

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

impl ArrayArgs {
    /// The first of them that is given.
    pub fn given(&self) -> Option<&'static str> {
        let options = [
            (!self.arrays.is_empty(), "--arrays"),
            (self.pad.is_some(), "--pad"),
            (self.per_file.is_some(), "--per-file"),
        ];
        options.into_iter().find(|option| option.0).map(|option| option.1)
    }

    pub fn encoder(&self, preferences: Preferences, files: &Files) -> Result<Encoder> {
        ensure!(
            self.per_file.is_none() || files.are_many(),
            "--per-file writes several files; add --out-dir"
        );
        let mut encoder = self.pad.into_iter().fold(Encoder::new(), Encoder::padded_to);
        encoder.preferences = preferences;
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

#[derive(Default)]
pub struct Shelving {
    /// A worker's games, until they join the shelf.
    pub fresh: Vec<Arrays>,
    shelf: Shelf,
    pub refusal: Option<Refusal>,
}

impl Shelving {
    pub fn absorb(&mut self, page: Shelving, per_file: usize) {
        if self.refusal.is_none() {
            self.refusal =
                page.fresh.into_iter().try_for_each(|game| self.shelf.add(game, per_file)).err();
        }
    }

    /// Returns what the closing summary should add.
    pub fn deliver<T: Task>(self, session: &mut Session<'_, T>) -> Result<String> {
        match self.refusal {
            Some(Refusal::Game(path, number, error)) => {
                return Err(mixed_boards(&path, number, &error));
            }
            Some(Refusal::Disk(error)) => return Err(temporary_failure(&error)),
            None => ensure!(
                self.shelf.positions > 0,
                "no game with a move was found, so there are no arrays"
            ),
        }
        let remark = plural(self.shelf.positions, "position");
        let delivered = self.shelf.drain(|number, bytes| {
            let (mut page, name) = (Page::default(), format!("positions-{number:04}"));
            page.pieces.push(Piece::new(Place::whole_file(name.as_ref()), bytes));
            session.put(page)
        });
        delivered.map_err(blame_temporary_file).map(|()| remark)
    }
}

fn mixed_boards(path: &std::path::Path, number: u64, error: &Error) -> anyhow::Error {
    let name = game_name(Place {
        game: Some(number),
        is_only_game: number == 1,
        ..Place::whole_file(path)
    });
    anyhow!(
        "{name}: {error}, so nothing is written\nChoose one board, as with --where 'size = 19', or mix them with --pad 19."
    )
}
