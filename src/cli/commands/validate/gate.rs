//! `--baseline` and `--write-baseline`.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail, ensure};

use crate::Error;
use crate::batch::sink::Target;
use crate::cli::delivery::Delivery;
use crate::cli::options::{Global, read_file};
use crate::cli::output::Destination;
use crate::cli::task::Status;
use crate::cli::text::{grouped, path_name, plural};
use crate::game::{Game, Place};
use crate::ops::Validation;
use crate::ops::baseline::{Baseline, BaselineError};
use crate::sgf::Location;

/// What a worker has checked, until its turn comes.
pub enum Waiting {
    Game(Box<Game<'static>>),
    Failure { path: PathBuf, game: Option<u64>, origin: Location, is_only_game: bool, error: Error },
}

impl Waiting {
    pub fn failure(
        Place { path, game, origin, is_only_game }: Place<'_>,
        error: &Error,
    ) -> Waiting {
        Waiting::Failure { path: path.to_owned(), game, origin, is_only_game, error: error.clone() }
    }

    pub fn place(&self) -> Place<'_> {
        match *self {
            Waiting::Game(ref game) => game.place(),
            Waiting::Failure { ref path, game, origin, is_only_game, .. } => {
                Place { path, game, origin, is_only_game }
            }
        }
    }
}

pub struct Gate {
    baseline: Baseline,
    /// The file, if the baseline is being made.
    target: Option<PathBuf>,
    excused: u64,
    /// Of the findings that are left.
    pub status: Status,
}

impl Gate {
    pub fn open(known: Option<&Path>, target: Option<&Path>) -> Result<Option<Gate>> {
        let read =
            |path| read_file(path).map(|bytes| (bytes.is_empty(), Baseline::read(path, &bytes)));
        let baseline = match (known, target) {
            (Some(path), _) => read(path)?
                .1
                .map_err(|why| anyhow!("{}: {why}; --write-baseline makes one", path_name(path)))?,
            (_, Some(path)) => {
                if path.is_file() && matches!(read(path)?, (false, Err(BaselineError::Foreign))) {
                    bail!("{}: it is not a baseline, so it is not replaced", path_name(path));
                }
                Baseline::new(path)
            }
            (None, None) => return Ok(None),
        };
        Ok(Some(Gate {
            baseline,
            target: target.map(Path::to_owned),
            excused: 0,
            status: Status::Fine,
        }))
    }

    pub fn sift(&mut self, waiting: &Waiting, found: &mut Validation) {
        let game = match waiting {
            Waiting::Game(game) => Some(&**game),
            // What could not be opened may hold anything.
            Waiting::Failure { error, .. } if Status::from(error) == Status::Trouble => return,
            Waiting::Failure { .. } => None,
        };
        if self.target.is_some() {
            self.baseline.learn(waiting.place().path, game, found);
            // The report would be as long as the baseline, and a reader who left would cut the run short.
            found.findings.clear();
        } else {
            self.excused += self.baseline.excuse(waiting.place().path, game, found);
        }
    }

    /// With what the closing summary should add.
    pub fn close(self, is_whole: bool, global: &Global) -> Result<(Status, Vec<String>)> {
        let findings = self.baseline.findings();
        let Some(path) = self.target else {
            let gone = (findings > 0).then(|| grouped(findings) + " of the baseline not met");
            let known = plural(self.excused, "known finding") + " not shown";
            return Ok((self.status, [known].into_iter().chain(gone).collect()));
        };
        ensure!(is_whole, "not all the input was checked, so {} is not written", path_name(&path));
        let remark = format!("{} written to {}", plural(findings, "finding"), path_name(&path));
        let file =
            Destination { target: Some(Target::File(path)), force: true, ..Destination::default() };
        Delivery::new(file, &mut [], &global.also_read)?
            .deliver_whole(self.baseline.to_json().into_bytes())?;
        Ok((Status::Fine, vec![remark]))
    }
}
