//! The findings that a repository already knows of, so that only new ones fail its gate.
//!
//! A finding is known by its file, its game's opening, its code, its move and the text that it
//! points at. No line or game number is kept, as any edit would move them.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::Finding;
use super::validator::Validation;
use super::{Code, Severity};
use crate::record::Game;
use crate::record::stones::Stones;
use crate::text::paths::composed;

const VERSION: u64 = 1;
/// Enough to tell the games of a file apart, and few enough to let a game be completed.
const OPENING: usize = 40;
const LONGEST_TEXT: usize = 60;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct Trace {
    path: String,
    code: String,
    #[serde(rename = "move")]
    move_number: Option<u32>,
    text: String,
}

#[derive(Serialize, Deserialize)]
struct Entry {
    #[serde(flatten)]
    trace: Trace,
    opening: String,
    count: u64,
}

#[derive(Deserialize)]
struct Stored {
    findings: Vec<Entry>,
}

/// Why a file is not read as a baseline.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
pub enum BaselineError {
    #[error("it is not a baseline")]
    Foreign,
    #[error("baseline format {0} needs a later sgfkit; this one reads format {VERSION}")]
    Later(u64),
    #[error("the baseline is damaged: {0}")]
    Damaged(#[from] serde_json::Error),
}

/// The findings that are known already, so that only new ones are reported.
#[derive(Clone, Default)]
pub struct Baseline {
    /// Paths are kept from here, so that the gate works from any folder of any checkout.
    folder: PathBuf,
    /// How many there are in the games of each opening.
    known: BTreeMap<Trace, BTreeMap<String, u64>>,
}

/// Without `.` and `..`. Links are not followed, as the path may lead into an archive.
fn tidied(path: &Path) -> PathBuf {
    let mut tidy = PathBuf::new();
    for part in path.components().filter(|part| *part != Component::CurDir) {
        match part {
            Component::ParentDir if tidy.file_name().is_some() => _ = tidy.pop(),
            part => tidy.push(part),
        }
    }
    tidy
}

fn absolute(path: &Path) -> PathBuf {
    tidied(&std::path::absolute(path).unwrap_or_else(|_| path.to_owned()))
}

fn opening(game: Option<&Game<'_>>) -> String {
    let record = game.and_then(|game| game.record().ok());
    record.map_or(String::new(), |record| format!("{:016x}", Stones::of(&record).hash(OPENING)))
}

impl Baseline {
    /// An empty one, that is to be stored in this file.
    pub fn new(file: &Path) -> Baseline {
        let mut folder = absolute(file);
        folder.pop();
        Baseline { folder, known: BTreeMap::new() }
    }

    /// `file` is where it lies, since its paths are relative to that.
    pub fn read(file: &Path, bytes: &[u8]) -> Result<Baseline, BaselineError> {
        let text = encoding_rs::UTF_8.decode(bytes).0;
        if !text.contains("\"sgfkit_baseline\"") {
            return Err(BaselineError::Foreign);
        }
        let stored: serde_json::Value = serde_json::from_str(&text)?;
        match stored["sgfkit_baseline"].as_u64() {
            Some(VERSION) => {}
            Some(later) if later > VERSION => return Err(BaselineError::Later(later)),
            _ => return Err(BaselineError::Foreign),
        }
        let mut baseline = Baseline::new(file);
        Stored::deserialize(stored)?.findings.into_iter().for_each(|entry| baseline.keep(entry));
        Ok(baseline)
    }

    fn keep(&mut self, Entry { mut trace, opening, count }: Entry) {
        trace.path = composed(&trace.path).into();
        let known = self.known.entry(trace).or_default().entry(opening).or_default();
        *known = known.saturating_add(count);
    }

    /// Sorted, and one finding a line, so that a change can be reviewed.
    pub fn to_json(&self) -> String {
        let lines = self.known.iter().flat_map(|(trace, games)| {
            games.iter().map(|(opening, &count)| {
                crate::formats::rows::json(&Entry {
                    trace: trace.clone(),
                    opening: opening.clone(),
                    count,
                })
            })
        });
        let lines = lines.map(|line| format!("\n{line}")).collect::<Vec<_>>().join(",");
        format!("{{\"sgfkit_baseline\":{VERSION},\"findings\":[{lines}\n]}}\n")
    }

    /// How many it holds. Those that have excused a finding are gone.
    pub fn findings(&self) -> u64 {
        self.known
            .values()
            .flat_map(BTreeMap::values)
            .fold(0, |sum, &count| sum.saturating_add(count))
    }

    fn trace(&self, path: &Path, game: Option<&Game<'_>>, finding: &Finding) -> Trace {
        let path = absolute(path).strip_prefix(&self.folder).map_or(tidied(path), Path::to_owned);
        let quoted = game.and_then(|game| {
            let tree = game.tree();
            let bytes = tree.source().get(finding.span.range())?;
            Some(tree.charset().simple_text(&bytes[..bytes.len().min(8 * LONGEST_TEXT)]))
        });
        let text = match finding.code == Code::MissingRequired.name() {
            true => finding.message.split(' ').next().unwrap_or_default(),
            false => quoted.as_deref().unwrap_or_default(),
        };
        Trace {
            path: composed(&path.to_string_lossy()).replace(std::path::MAIN_SEPARATOR, "/"),
            code: finding.code.to_owned(),
            move_number: finding.move_number,
            text: text
                .chars()
                .filter(|letter| !letter.is_whitespace())
                .take(LONGEST_TEXT)
                .collect(),
        }
    }

    /// Takes in the errors and warnings of a game, or of a file that gave none.
    pub fn learn(&mut self, path: &Path, game: Option<&Game<'_>>, found: &Validation) {
        let opening = std::cell::LazyCell::new(|| opening(game));
        for finding in found.findings.iter().filter(|finding| finding.severity > Severity::Note) {
            self.keep(Entry {
                trace: self.trace(path, game, finding),
                opening: opening.clone(),
                count: 1,
            });
        }
    }

    /// Removes the known findings, and returns how many they were. Each excuses only one.
    pub fn excuse(&mut self, path: &Path, game: Option<&Game<'_>>, found: &mut Validation) -> u64 {
        let (opening, before) = (std::cell::LazyCell::new(|| opening(game)), found.findings.len());
        let is_only_game = game.is_none_or(|game| game.place().is_only_game);
        found.findings.retain(|finding| {
            let trace =
                (finding.severity > Severity::Note).then(|| self.trace(path, game, finding));
            let Some(games) = trace.and_then(|trace| self.known.get_mut(&trace)) else {
                return true;
            };
            // A file's only game is the same game, whatever has become of its opening.
            let left = match games.contains_key(&*opening) || !is_only_game {
                true => games.get_mut(&*opening),
                false => games.values_mut().find(|left| **left > 0),
            };
            let Some(left) = left.filter(|left| **left > 0) else { return true };
            *left -= 1;
            let is_its = |count: &&mut (Code, Severity, u64)| {
                (count.0.name(), count.1) == (finding.code, finding.severity)
            };
            found.counts.iter_mut().filter(is_its).for_each(|count| count.2 -= 1);
            false
        });
        found.counts.retain(|count| count.2 > 0);
        found.ok = found.counts.iter().all(|count| count.1 != Severity::Error);
        (before - found.findings.len()) as u64
    }
}
