//! `--baseline` and `--write-baseline`.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail, ensure};
use sgfkit::report::{grouped, path_name, plural};
use sgfkit::{Baseline, BaselineError, Game, Limit, Output, Target, Validation};

use crate::cli::options::{Global, read_file};
use crate::cli::output;
use crate::cli::page::Status;
use crate::cli::session::Session;

pub struct Gate {
    baseline: Baseline,
    /// The file, if the baseline is being made.
    target: Option<PathBuf>,
    excused: u64,
}

impl Gate {
    pub fn open(known: Option<&Path>, target: Option<&Path>) -> Result<Option<Gate>> {
        let read = |path| {
            let bytes = read_file(path, Limit::BASELINE);
            bytes.map(|bytes| (bytes.is_empty(), Baseline::read(path, &bytes)))
        };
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
        Ok(Some(Gate { baseline, target: target.map(Path::to_owned), excused: 0 }))
    }

    /// Each known finding excuses the first that is like it, so games must come in the order of the input.
    pub fn sift(&mut self, path: &Path, game: Option<&Game<'_>>, found: &mut Validation) {
        if self.target.is_some() {
            self.baseline.learn(path, game, found);
            // The report would be as long as the baseline, and a reader who left would cut the run short.
            found.findings.clear();
        } else {
            self.excused += self.baseline.excuse(path, game, found);
        }
    }

    pub fn close(self, session: &mut Session<'_>, global: &Global) -> Result<()> {
        let findings = self.baseline.findings();
        let Some(path) = self.target else {
            session.remarks.push(plural(self.excused, "known finding") + " not shown");
            session
                .remarks
                .extend((findings > 0).then(|| grouped(findings) + " of the baseline not met"));
            return Ok(());
        };
        let is_whole = !session.delivery.is_closed() && session.status != Status::Trouble;
        ensure!(is_whole, "not all the input was checked, so {} is not written", path_name(&path));
        session.remarks.push(format!(
            "{} written to {}",
            plural(findings, "finding"),
            path_name(&path)
        ));
        let file = Output {
            target: Some(Target::File(path)),
            extension: "json",
            force: true,
            ..Output::default()
        };
        session.status = output::write_whole(file, self.baseline.to_json().into_bytes(), global)?;
        Ok(())
    }
}
