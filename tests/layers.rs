//! Imports point one way, so that there can be no cycle.

use std::fs;
use std::path::Path;

/// A module may use only those after it.
const LAYERS: [&str; 20] = [
    "main",
    "cli",
    "api",
    "fuzzing",
    "training",
    "batch",
    "diagram",
    "query",
    "repair",
    "check",
    "formats",
    "scoring",
    "replay",
    "record",
    "life",
    "count",
    "rules",
    "sgf",
    "board",
    "safe_text",
];

/// Pairs that the order would allow, but that must stay strangers.
const STRANGERS: [(&str, &str); 3] = [("rules", "sgf"), ("life", "sgf"), ("count", "sgf")];

fn source(path: &Path) -> String {
    match fs::read_dir(path) {
        Ok(entries) => entries.map(|entry| source(&entry.unwrap().path())).collect(),
        Err(_) if path.extension().is_some_and(|extension| extension == "rs") => {
            fs::read_to_string(path).unwrap()
        }
        Err(_) => String::new(),
    }
}

#[test]
fn imports_follow_the_layers() {
    let rank = |name: &str| {
        LAYERS
            .iter()
            .position(|&layer| layer == name)
            .unwrap_or_else(|| panic!("`{name}` has no layer"))
    };
    for entry in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/src")).unwrap() {
        let path = entry.unwrap().path();
        let (module, text) = (path.file_stem().unwrap().to_str().unwrap(), source(&path));
        if matches!(module, "lib" | "testing") {
            continue;
        }
        for rest in text.split("crate::").skip(1) {
            let paths: Vec<&str> = rest.strip_prefix('{').map_or(vec![rest], |list| {
                list.split(['}', ';']).next().unwrap().split(',').collect()
            });
            let used = paths.into_iter().filter_map(|path| {
                path.trim()
                    .split(|letter: char| !letter.is_ascii_lowercase() && letter != '_')
                    .next()
            });
            for used in used.filter(|&used| used != "testing") {
                assert!(
                    rank(module) <= rank(used) && !STRANGERS.contains(&(module, used)),
                    "{module} uses {used}"
                );
            }
        }
        assert!(
            module == "cli"
                || !["clap::", "anyhow::", "indicatif::"].iter().any(|name| text.contains(name)),
            "{module} uses a crate of the command line"
        );
    }
}
