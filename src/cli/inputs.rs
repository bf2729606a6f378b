//! The options that say which games are read.

use std::io::{self, IsTerminal};
use std::num::NonZeroUsize;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use anyhow::{Context, Result, anyhow, bail, ensure};
use sgfkit::report::path_name;
use sgfkit::{Collection, Filter};

use super::options::{Build, Global};
use super::system;

/// Far more threads than cores only costs memory.
const MOST_JOBS: usize = 256;

#[derive(clap::Args, Clone, Default)]
#[command(next_help_heading = "Input")]
pub struct Inputs {
    /// Files, directories or archives; - or a pipe is standard input
    #[arg(id = "paths", value_name = "PATH", help_heading = None)]
    typed: Vec<PathBuf>,
    /// The same, with their wildcards expanded once.
    #[arg(skip)]
    expanded: OnceLock<Vec<PathBuf>>,
    /// Also read the paths listed in FILE, one a line; - is standard input
    #[arg(long, value_name = "FILE", hide_short_help = true)]
    files_from: Option<PathBuf>,
    /// End each path in a list with a NUL byte, when reading and when writing
    #[arg(short = '0', long, hide_short_help = true)]
    pub null: bool,
    /// Read text that is not UTF-8 in this charset, whatever the record says
    #[arg(long, value_name = "CHARSET", value_parser = encoding, hide_short_help = true)]
    pub encoding: Option<String>,
    /// Take only some games, as in 'moves >= 100 and legal'
    #[arg(long = "where", value_name = "EXPR")]
    filters: Vec<Filter>,
    /// Take only this player's games, and report from her side
    #[arg(long, value_name = "NAME", hide_short_help = true)]
    pub player: Option<String>,
    /// Say on standard error why each game that fails --where was left out
    #[arg(long, requires = "filters", hide_short_help = true)]
    pub left_out: bool,
    /// Take only these games of each file, as in 3 or 1,5-9
    #[arg(long = "game", value_name = "N", value_delimiter = ',', value_parser = numbers, hide_short_help = true)]
    games: Vec<RangeInclusive<u64>>,
    /// Take only the Kth of N parts of the input, from 1
    #[arg(long, value_name = "K/N", value_parser = shard, hide_short_help = true)]
    pub shard: Option<(u64, u64)>,
    /// What stands for the paths and the list, if they are not simply to be opened.
    #[arg(skip)]
    instead: Option<Collection>,
}

fn encoding(name: &str) -> Result<String> {
    let known = Collection::default().charset(name).map(|_| name.to_owned());
    known.map_err(|_| anyhow!("unknown charset; try utf-8, latin1, shift_jis, gbk, big5 or euc-kr"))
}

fn numbers(text: &str) -> Result<RangeInclusive<u64>> {
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    let range = first
        .parse()
        .ok()
        .zip(if last.is_empty() { Some(u64::MAX) } else { last.parse().ok() })
        .map(|(first, last)| first..=last);
    range
        .filter(|range| *range.start() > 0 && !range.is_empty())
        .ok_or_else(|| anyhow!("games are numbered from 1; give a number or a range, as in 5-9"))
}

fn shard(text: &str) -> Result<(u64, u64)> {
    let parts =
        text.split_once('/').and_then(|(part, parts)| part.parse().ok().zip(parts.parse().ok()));
    parts
        .filter(|&(part, parts)| (1..=parts).contains(&part))
        .ok_or_else(|| anyhow!("give a part and the number of parts, from 1/4 to 4/4"))
}

impl Inputs {
    /// Another file or folder, to be read in the same charset but with no selection.
    pub fn other(&self, path: &Path) -> Inputs {
        Inputs {
            typed: vec![path.to_owned()],
            encoding: self.encoding.clone(),
            ..Inputs::default()
        }
    }

    /// The same choice among the games of these files.
    pub fn replaced_by(&self, files: &[PathBuf]) -> Inputs {
        Inputs { instead: Some(Collection::default().and_files(files)), ..self.clone() }
    }

    /// The same inputs, for a run that reads them twice; `why` says so if it cannot.
    pub fn for_two_passes(&self, why: &str) -> Result<Inputs> {
        let is_pipe = |path: &PathBuf| {
            path == Path::new("-")
                || path.metadata().is_ok_and(|about| !about.is_file() && !about.is_dir())
        };
        let (mut sources, is_piped) =
            (self.sources()?, !self.are_named() && self.instead.is_none());
        ensure!(
            !is_piped && !self.paths().iter().any(is_pipe),
            "{why}, so it cannot come from a pipe"
        );
        sources.keep_lists().context("the list of paths cannot be kept")?;
        Ok(Inputs { instead: Some(sources), ..self.clone() })
    }

    /// The files and lists, with nothing chosen yet.
    pub fn sources(&self) -> Result<Collection> {
        Ok(match &self.instead {
            Some(sources) => sources.clone(),
            None if self.are_named() => {
                let named = self.paths().iter().fold(Collection::default(), Collection::and);
                named.given(self.files_from.as_ref(), |games, list| games.and_list(list, self.null))
            }
            None if io::stdin().is_terminal() => bail!(
                "no input: name files or directories, or pipe a record in\nFor usage, add --help."
            ),
            None => Collection::open("-"),
        })
    }

    pub fn games(&self, global: &Global, least_jobs: usize) -> Result<Collection> {
        let cores = || std::thread::available_parallelism().map_or(1, usize::from).max(least_jobs);
        let jobs = NonZeroUsize::new(global.jobs.map_or_else(cores, usize::from).min(MOST_JOBS));
        let games =
            self.encoding.iter().try_fold(self.sources()?, |games, name| games.charset(name))?;
        let games = self.filters.iter().cloned().fold(games, Collection::filter);
        Ok(self
            .games
            .iter()
            .cloned()
            .fold(games, Collection::numbers)
            .given(jobs, Collection::threads)
            .given(self.player.as_deref(), Collection::player)
            .given(self.shard, |games, (part, parts)| games.shard(part, parts)))
    }

    /// Whether some games of the input may not be looked at.
    pub fn is_partial(&self) -> bool {
        self.shard.is_some()
            || !self.games.is_empty()
            || !self.filters.is_empty()
            || self.player.is_some()
    }

    /// A number that no file reaches is a mistake, and not an empty answer.
    pub fn insists_on_numbers(&self) -> bool {
        !self.games.is_empty() && self.shard.is_none()
    }

    pub fn check_fields(&self, shows_opponent: bool) -> Result<()> {
        let is_wanted = shows_opponent || self.filters.iter().any(|filter| filter.uses("opponent"));
        ensure!(self.player.is_some() || !is_wanted, "the field `opponent` needs --player NAME");
        Ok(())
    }

    pub fn paths(&self) -> &[PathBuf] {
        self.expanded
            .get_or_init(|| self.typed.iter().flat_map(|path| system::expanded(path)).collect())
    }

    pub fn refuse_shards(&self, command: &str) -> Result<()> {
        ensure!(
            self.shard.is_none(),
            "{command} must see all the games at once, so it takes no --shard"
        );
        Ok(())
    }

    /// For a message about all of them.
    pub fn describe(&self) -> String {
        let mut names = self.paths().iter().chain(&self.files_from).map(|path| path_name(path));
        match (names.next(), names.count()) {
            (None, _) if self.instead.is_some() => "the files of the table".to_owned(),
            (None, _) => "standard input".to_owned(),
            (Some(only), 0) => only.into_owned(),
            (Some(first), more) => format!("{first} and {more} more"),
        }
    }

    pub fn are_named(&self) -> bool {
        !self.paths().is_empty() || self.files_from.is_some()
    }

    /// Whether the user asked about one file, and so may want a fuller answer.
    pub fn is_one_file(&self) -> bool {
        self.files_from.is_none()
            && self.paths().len() <= 1
            && !self.paths().iter().any(|path| path.is_dir())
    }
}
