//! Imports point one way: down the layers, and never in a circle among the files of one.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

/// A module may use only those after it.
const LAYERS: [&str; 21] = [
    "main",
    "manual",
    "cli",
    "fuzzing",
    "training",
    "report",
    "review",
    "engine",
    "collection",
    "render",
    "check",
    "formats",
    "score",
    "record",
    "analysis",
    "error",
    "sgf",
    "go",
    "text",
    "absorb",
    "bit_writer",
];

/// Pairs that the order would allow, but that must stay strangers.
const STRANGERS: [(&str, &str); 1] = [("analysis", "sgf")];

fn entries(folder: &Path) -> Vec<PathBuf> {
    fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path()).collect()
}

fn src() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("src")
}

fn name(path: &Path) -> &str {
    path.file_stem().unwrap().to_str().unwrap()
}

/// The code of a file or folder, without comments and tests.
fn source(path: &Path) -> String {
    if path.extension().is_none_or(|extension| extension != "rs") || name(path) == "tests" {
        return entries(path).iter().map(|entry| source(entry)).collect();
    }
    let text = fs::read_to_string(path).unwrap();
    let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
    code.lines()
        .filter(|line| !line.trim_start().starts_with("//"))
        .flat_map(|l| [l, "\n"])
        .collect()
}

/// The first names of the paths that start with `root`, in braces or not.
fn names_after<'t>(root: &str, text: &'t str) -> BTreeSet<&'t str> {
    let first_name = |path: &'t str| {
        path.trim_start().split(|letter: char| !letter.is_alphanumeric() && letter != '_').next()
    };
    let mut names = BTreeSet::new();
    for rest in text.split(root).skip(1) {
        names.extend(first_name(rest));
        let mut depth = 0;
        for (at, letter) in rest.char_indices() {
            depth += i32::from(letter == '{') - i32::from(letter == '}');
            match (depth, letter) {
                (0, _) => break,
                (1, '{' | ',') => names.extend(first_name(&rest[at + 1..])),
                _ => {}
            }
        }
    }
    names.remove("");
    names
}

/// For each name that a `lib.rs` or `mod.rs` takes from one of its modules, that module.
fn homes(index: &str) -> BTreeMap<&str, &str> {
    let mut homes = BTreeMap::new();
    for statement in index.split("use ").skip(1) {
        let paths = statement.split(';').next().unwrap();
        let mut words = paths.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
        let module = words.next().unwrap();
        homes.extend(words.map(|word| (word, module)));
    }
    homes
}

#[test]
fn imports_follow_the_layers() {
    let rank = |name: &str| {
        let rank = LAYERS.iter().position(|&layer| layer == name);
        rank.unwrap_or_else(|| panic!("`{name}` has no layer"))
    };
    let index = source(&src().join("lib.rs"));
    let homes = homes(&index);
    for path in entries(&src()) {
        let (module, text) = (name(&path), source(&path));
        if matches!(module, "lib" | "testing") {
            continue;
        }
        for used in names_after("crate::", &text).into_iter().filter(|&used| used != "testing") {
            let used = match used {
                "say" => "report",
                "totals" => "absorb",
                _ if LAYERS.contains(&used) => used,
                _ => homes[used],
            };
            let is_allowed = rank(module) <= rank(used) && !STRANGERS.contains(&(module, used));
            assert!(is_allowed, "{module} uses {used}");
        }
        let crates = ["clap::", "anyhow::", "indicatif::"];
        let is_plain = !crates.iter().any(|name| text.contains(name));
        let is_command = matches!(module, "cli" | "manual");
        assert!(is_command || is_plain, "{module} uses a crate of the command line");
    }
}

#[test]
fn the_library_does_not_know_the_command() {
    assert!(!source(&src().join("lib.rs")).contains("mod cli"));
    assert!(!source(&src()).contains(r#"feature = "cli""#));
}

/// The files that are on a circle of imports, or lead into one.
fn in_circles<'n>(mut uses: BTreeMap<&'n str, BTreeSet<&'n str>>) -> Vec<&'n str> {
    while let Some(&leaf) =
        uses.keys().find(|&file| !uses[file].iter().any(|used| uses.contains_key(used)))
    {
        uses.remove(leaf);
    }
    uses.into_keys().collect()
}

#[test]
fn the_files_of_a_folder_import_each_other_in_no_circle() {
    let mut folders: Vec<PathBuf> = entries(&src());
    let mut circles = Vec::new();
    while let Some(folder) = folders.pop() {
        let inside = entries(&folder);
        let files: Vec<_> = inside
            .iter()
            .filter(|path| name(path) != "mod" && path.is_file())
            .map(|path| (name(path), source(path)))
            .collect();
        let uses = files.iter().map(|(name, text)| (*name, names_after("super::", text)));
        let found = in_circles(uses.collect());
        circles.extend((!found.is_empty()).then(|| format!("{}: {found:?}", folder.display())));
        folders.extend(inside);
    }
    assert!(circles.is_empty(), "{circles:#?}");
}

#[test]
fn a_circle_is_seen_however_it_is_spelt() {
    let files = [
        ("a", "use super::{x::{P, Q}, b};"),
        ("b", "fn f() { super::c::g() }"),
        ("c", "use super::a::T;"),
        ("x", "use crate::a;"),
    ];
    let uses = files.map(|(name, text)| (name, names_after("super::", text)));
    assert_eq!(in_circles(uses.into()), ["a", "b", "c"]);
}
