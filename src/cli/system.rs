//! What a shell does for us elsewhere, and Windows leaves to each program.

use std::path::{Path, PathBuf};

/// The variable that says where temporary files go.
pub const TEMPORARY: &str = if cfg!(windows) { "TMP" } else { "TMPDIR" };

/// The files that a path with `*` or `?` stands for, in order; or else the path itself.
pub fn expanded(path: &Path) -> Vec<PathBuf> {
    let is_pattern =
        |text: &&str| cfg!(windows) && text.contains(['*', '?']) && !text.starts_with(r"\\?\");
    // Brackets are common in the names of games, and are no wildcards there.
    let pattern = path.to_str().filter(is_pattern).map(|text| text.replace('[', "[[]"));
    let options = glob::MatchOptions { case_sensitive: false, ..glob::MatchOptions::new() };
    let found = pattern.and_then(|pattern| glob::glob_with(&pattern, options).ok());
    let found = found
        .into_iter()
        .flatten()
        .map(|found| found.unwrap_or_else(|failed| failed.path().into()));
    Some(Vec::from_iter(found))
        .filter(|found| !found.is_empty())
        .unwrap_or_else(|| vec![path.into()])
}

/// The words of a command line, or `None` if a quote is open. On Windows, `\` escapes nothing.
pub fn words(line: &str) -> Option<Vec<String>> {
    shlex::split(&if cfg!(windows) { line.replace('\\', r"\\") } else { line.to_owned() })
}

/// One word, as this system's shell takes it.
pub fn quoted(word: String) -> String {
    let is_plain = |letter: char| {
        letter.is_alphanumeric()
            || "-_+=,./:".contains(letter)
            || (cfg!(windows) && "\\*".contains(letter))
    };
    match word {
        _ if !word.is_empty() && word.chars().all(is_plain) => word,
        _ if cfg!(windows) => format!("\"{}\"", word.replace('"', "\\\"")),
        _ => format!("'{}'", word.replace('\'', r"'\''")),
    }
}
