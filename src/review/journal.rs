//! Keeps finished reviews from being made twice.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use crate::collection::input::names::STAGE_PREFIX;
use crate::record::review::Review;
use crate::record::stones::hash_of;
use crate::text::limit::describe_io;
use crate::text::safe::path_name;
use crate::{Collection, Error, Game, Reviewer};

/// By the game that each is of.
type Reviews = HashMap<u64, Review>;

/// The reviews that a run has finished, in a hidden file beside its output. The same run after a stop
/// finds them there, or in the files that were written.
pub struct Journal {
    path: PathBuf,
    earlier: Reviews,
    file: Mutex<Option<File>>,
    /// The output that was last looked into. The next game is likely to be in it too.
    output: Mutex<(PathBuf, Reviews)>,
}

fn keyed(review: Review) -> (u64, Review) {
    let moves = review.moves.iter().flat_map(|played| review.name(played.point).bytes());
    (hash_of(moves.chain(review.setup.to_le_bytes())), review)
}

impl Journal {
    /// For a run that writes into this folder, or to this file. Runs that share an output, as shards
    /// do, need different `name`s.
    pub fn open(output: &Path, is_folder: bool, name: &str) -> Journal {
        let path = match output.file_name().filter(|_| !is_folder) {
            None => output.join(format!("{STAGE_PREFIX}review{name}")),
            Some(file) => {
                let file = hash_of(file.as_encoded_bytes().iter().copied());
                output.with_file_name(format!("{STAGE_PREFIX}review{name}-{file:016x}"))
            }
        };
        let lines = File::open(&path).into_iter().flat_map(|file| BufReader::new(file).lines());
        // A line that a stop has cut short is no JSON.
        let read =
            |line: String| Review::from_values(&serde_json::from_str::<Vec<String>>(&line).ok()?);
        let earlier = lines.map_while(Result::ok).filter_map(read).map(keyed).collect();
        Journal { path, earlier, file: Mutex::default(), output: Mutex::default() }
    }

    /// What the reviewer would find of this game, if an earlier run noted it.
    pub fn recall(&self, game: &Game<'_>, reviewer: &Reviewer) -> Option<Review> {
        find(&self.earlier, game, reviewer)
    }

    /// The same, from a file that an earlier run wrote.
    pub fn recall_from(&self, file: &Path, game: &Game<'_>, reviewer: &Reviewer) -> Option<Review> {
        let mut output = self.output.lock().unwrap_or_else(PoisonError::into_inner);
        if output.0 != file {
            let games = Collection::open(file).threads(std::num::NonZeroUsize::MIN);
            let reviews = games.map(|game| game.review()).filter_map(|review| review.ok()?.ok());
            *output = (file.to_owned(), reviews.map(keyed).collect());
        }
        find(&output.1, game, reviewer)
    }

    /// Adds a review, which then outlasts the run.
    pub fn note(&self, review: &Review) -> Result<(), Error> {
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        let open = || {
            self.path.parent().map_or(Ok(()), fs::create_dir_all)?;
            File::options().create(true).append(true).open(&self.path)
        };
        let line = format!("\n{}", serde_json::json!(review.to_values()));
        let written = file
            .take()
            .map_or_else(open, Ok)
            .and_then(|open| file.insert(open).write_all(line.as_bytes()));
        written.map_err(|error| {
            Error::Unwritable(format!(
                "{} cannot be written: {}",
                path_name(&self.path),
                describe_io(&error)
            ))
        })
    }

    /// Removes the file, once all that it holds has been written.
    pub fn finish(self) {
        drop(self.file);
        // One that stays does no harm.
        let _ = fs::remove_file(self.path);
    }
}

fn find(reviews: &Reviews, game: &Game<'_>, reviewer: &Reviewer) -> Option<Review> {
    let (winner, key) =
        game.record().ok().map(|record| (record.winner(), keyed(reviewer.blank(&record)).0))?;
    let found = reviews.get(&key).filter(|found| reviewer.would_repeat(game, found))?;
    Some(Review { winner, ..found.clone() })
}
