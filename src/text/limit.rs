//! Reads the files that are held whole in memory: tables, lists, baselines and rule files.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

/// The most that a kind of file may hold.
#[derive(Clone, Copy)]
pub struct Limit {
    megabytes: u64,
}

impl Limit {
    /// For rule files and `sgfkit.toml`.
    pub const SETTINGS: Limit = Limit { megabytes: 1 };
    /// For tables of corrections and lists of names.
    pub const TABLE: Limit = Limit { megabytes: 250 };
    /// For baselines.
    pub const BASELINE: Limit = Limit { megabytes: 1000 };
    /// A pipe's length is known only once it has been read, so it never gets more than this.
    const PIPE: Limit = Limit { megabytes: 250 };

    fn admit(self, bytes: u64) -> io::Result<()> {
        if bytes > self.megabytes * 1_000_000 {
            let reason = format!("it is larger than the limit of {} MB", self.megabytes);
            return Err(io::Error::other(reason));
        }
        Ok(())
    }

    /// A file that is too large is refused before it is read.
    pub fn read(self, path: &Path) -> io::Result<Vec<u8>> {
        let file = File::open(path)?;
        match file.metadata()? {
            about if about.is_file() => self.admit(about.len()).and_then(|()| self.take(file)),
            _ => self.read_pipe(file),
        }
    }

    /// For what has no length until it has been read.
    pub fn read_pipe(self, pipe: impl Read) -> io::Result<Vec<u8>> {
        Limit { megabytes: self.megabytes.min(Limit::PIPE.megabytes) }.take(pipe)
    }

    fn take(self, input: impl Read) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        input.take(self.megabytes * 1_000_000 + 1).read_to_end(&mut bytes)?;
        self.admit(bytes.len() as u64).map(|()| bytes)
    }
}

/// The system's words, without its error number.
pub fn describe_io(error: &io::Error) -> String {
    let text = error.to_string();
    // Windows ends them with a full stop.
    text.split(" (os error").next().unwrap_or_default().trim_end_matches('.').to_owned()
}
