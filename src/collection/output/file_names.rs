//! The names of the files in an output directory or archive.

use std::collections::{HashMap, HashSet};
use std::ffi::{OsStr, OsString};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Component, Path, PathBuf};

use crate::collection::input::names;
use crate::text::paths::{composed, with_slashes};
use crate::text::safe::is_hazard;

/// File systems allow 255 bytes, and a number and an extension are still to come.
const LONGEST_NAME: usize = 200;

/// Where a source lies below the path that the user named, without its extensions.
pub(crate) fn mirrored(source: &Path, roots: &[PathBuf]) -> PathBuf {
    let within = |root: &PathBuf| match source.strip_prefix(root).ok()? {
        rest if rest.as_os_str().is_empty() => source.file_name().map(Path::new),
        rest => Some(rest),
    };
    // Whatever an archive calls its members, they stay inside the directory.
    let parts = roots.iter().find_map(within).unwrap_or(source).components();
    let names =
        parts.filter_map(|part| if let Component::Normal(name) = part { Some(name) } else { None });
    let mut path: PathBuf = names.map(harmless).collect();
    if path.as_os_str().is_empty() || source == "-" {
        path = "stdin".into();
    }
    while names::is_packed(&path) || names::is_record(&path) {
        path.set_extension("");
    }
    path
}

/// The extensions of one form each. A name with any other extension promises nothing.
const FORMS: &str = "sgf,sgfs json,jsonl,ndjson csv tsv gtp npz svg png gif html,htm gib ngf ugf,ugi \
    pdf jpg,jpeg webp toml xml xls,xlsx ods doc,docx npy h5,hdf5 parquet,pq db,sqlite,duckdb";

fn form_of(extension: &str) -> Option<&'static str> {
    let has = |form: &&str| form.split(',').any(|known| known.eq_ignore_ascii_case(extension));
    FORMS.split_whitespace().find(has)
}

/// Whether the name is that of another form than files with this `extension` have.
pub(crate) fn promises_other_form(path: &Path, extension: &str) -> bool {
    form_of(&names::extension(path)).is_some_and(|form| Some(form) != form_of(extension))
}

/// The extension of a file that mirrors `source`: its own, if that is one of the same form.
pub(super) fn mirrored_extension(source: &Path, extension: &str) -> String {
    let own = names::extension(source);
    let is_alike =
        names::is_record(names::uncompressed(source)) && form_of(&own) == form_of(extension);
    if is_alike { own.into_owned() } else { extension.to_owned() }
}

/// Windows keeps these names for devices, with any extension.
fn is_device(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or_default().trim_end().to_uppercase();
    let is_port = |kind| {
        stem.strip_prefix(kind).is_some_and(|rest: &str| {
            rest.chars().count() == 1 && rest.starts_with(char::is_numeric)
        })
    };
    ["CON", "PRN", "AUX", "NUL", "CONIN$", "CONOUT$"].contains(&&*stem)
        || is_port("COM")
        || is_port("LPT")
}

/// A name without control characters, that this system can make and open again.
fn harmless(name: &OsStr) -> OsString {
    let is_harmful = |character: char| {
        character.is_control()
            || character == '\\'
            || (cfg!(windows) && "<>:\"|?*".contains(character))
    };
    let text = name.to_string_lossy();
    if cfg!(windows) && (is_device(&text) || text.ends_with(['.', ' '])) {
        return portable(&text).into();
    }
    if text.contains(is_harmful) { text.replace(is_harmful, "_").into() } else { name.to_owned() }
}

/// A text as a name that any system takes, and that is neither hidden nor like an option.
pub(crate) fn portable(text: &str) -> String {
    let is_unfit = |letter: char| is_hazard(letter) || "<>:\"/\\|?*\u{FFFD}".contains(letter);
    let text = text.replace(is_unfit, "_");
    let mut name = text[..text.floor_char_boundary(LONGEST_NAME)]
        .trim_start()
        .trim_end_matches(['.', ' '])
        .to_owned();
    if name.is_empty() || name.starts_with(['.', '-']) || is_device(&name) {
        name.insert(0, '_');
    }
    name
}

pub(crate) fn with_ending(stem: &Path, ending: &str) -> PathBuf {
    let mut name = stem.as_os_str().to_owned();
    name.push(ending);
    name.into()
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// Windows and macOS take names that differ in letter case for one, and macOS in Unicode form too.
fn folded(path: &Path) -> u64 {
    hash(composed(&with_slashes(path.into()).to_string_lossy()).to_lowercase())
}

/// The names given out so far, as hashes, since there may be millions.
#[derive(Default)]
pub(super) struct Taken {
    exact: HashSet<u64>,
    folded: HashSet<u64>,
    /// The last number of each name that has clashed.
    numbers: HashMap<u64, u64>,
}

impl Taken {
    /// Whether it was free.
    pub fn claim(&mut self, path: &Path) -> bool {
        self.folded.insert(folded(path));
        self.exact.insert(hash(path))
    }

    /// The first of `stem`, `stem-2`, `stem-3` that is neither given out nor `in_use`.
    pub fn numbered(
        &mut self,
        stem: &Path,
        extension: &str,
        in_use: impl Fn(&Path) -> bool,
    ) -> PathBuf {
        let is_free = |path: &Path| !self.folded.contains(&folded(path)) && !in_use(path);
        let mut path = with_ending(stem, &format!(".{extension}"));
        while !is_free(&path) {
            let number = self.numbers.entry(folded(stem)).or_insert(1);
            *number += 1;
            path = with_ending(stem, &format!("-{number}.{extension}"));
        }
        path
    }
}

#[test]
fn names_are_fit_for_any_system() {
    let typed = ["a/b: c?", "..", ".git", "-rf", "nul", "Com1.x", "Como", "Jr. ", "张栩"];
    assert_eq!(
        typed.map(portable),
        ["a_b_ c_", "_", "_.git", "_-rf", "_nul", "_Com1.x", "Como", "Jr", "张栩"]
    );
    assert_eq!(portable(&"栩".repeat(100)).len(), 198);
}
