//! What the commands that start an engine share.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, anyhow};
use sgfkit::report::{describe_io, path_name, printable};
use sgfkit::{KataGo, KataGoSettings};

use super::output::tell;
use super::signals;

pub fn notify(message: &str) {
    tell(&format!("sgfkit: note: {}", printable(message)));
}

/// Makes sure that the files are there, and that the engine will not outlive us.
pub fn settings(model: &Path, config: Option<PathBuf>, seconds: u32) -> Result<KataGoSettings> {
    let open = |path: &Path, advice: &str| {
        let opened = std::fs::File::open(path);
        opened.map_err(|error| anyhow!("{}: {}{advice}", path_name(path), describe_io(&error)))
    };
    config.iter().try_for_each(|path| open(path, "").map(drop))?;
    open(
        model,
        &format!("; --katago takes the file of a net for KataGo, and {}", KataGo::SOURCES[1]),
    )?;
    signals::on_termination(sgfkit::stop_engines);
    Ok(KataGoSettings {
        model: model.into(),
        config,
        timeout: Duration::from_secs(seconds.into()),
        notify,
    })
}
