//! Everything that a release offered is still there. See `tests/released/README.md`.

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;

use serde_json::{Value, json};

use crate::support::{Run, run_in};

/// Each release, with the checksum of its folder, so that no list can shrink by accident.
const RELEASES: [(&str, u64); 1] = [("b0a9bff", 11_441_127_581_742_272_718)];

fn folder(release: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "tests", "released", release].iter().collect()
}

fn files(release: &str) -> BTreeSet<PathBuf> {
    fs::read_dir(folder(release)).unwrap().map(|entry| entry.unwrap().path()).collect()
}

fn call(release: &str, line: &str) -> Run {
    run_in(&folder(release), &line.split(' ').collect::<Vec<_>>())
}

/// One section of every list of every release.
fn listed(section: &str) -> Vec<(&'static str, Value)> {
    let lists = RELEASES.into_iter().flat_map(|(release, _)| {
        let list = |path| serde_json::from_slice::<Value>(&fs::read(path).unwrap()).ok();
        files(release).into_iter().filter_map(list).map(move |list| (release, list))
    });
    let found: Vec<_> =
        lists.filter_map(|(release, list)| Some((release, list.get(section)?.clone()))).collect();
    assert!(!found.is_empty(), "no list has `{section}`");
    found
}

fn entries(section: &str) -> impl Iterator<Item = (&'static str, String, Value)> {
    listed(section).into_iter().flat_map(|(release, map)| {
        map.as_object().unwrap().clone().into_iter().map(move |(key, value)| (release, key, value))
    })
}

fn texts(list: &Value) -> impl Iterator<Item = &str> {
    list.as_array().unwrap().iter().map(|text| text.as_str().unwrap())
}

fn collect_keys(value: &Value, prefix: &str, keys: &mut BTreeSet<String>) {
    value.as_array().into_iter().flatten().for_each(|item| collect_keys(item, prefix, keys));
    for (key, inner) in value.as_object().into_iter().flatten() {
        keys.insert(format!("{prefix}{key}"));
        collect_keys(inner, &format!("{prefix}{key}."), keys);
    }
}

#[test]
fn the_lists_are_as_released() {
    for (release, wanted) in RELEASES {
        let bytes = files(release).into_iter().flat_map(|path| fs::read(path).unwrap());
        let fnv = |hash: u64, byte: u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01B3);
        assert_eq!(bytes.fold(0xCBF2_9CE4_8422_2325, fnv), wanted, "{release} has been changed");
    }
}

#[test]
fn every_flag_is_still_taken() {
    for (release, command, flags) in entries("flags") {
        let help = call(release, &format!("{command} --help")).out;
        let words: BTreeSet<_> = help.split([' ', ',', '\n', '[']).collect();
        let gone: Vec<_> = texts(&flags).filter(|flag| !words.contains(flag)).collect();
        assert!(gone.is_empty(), "{command} has lost {gone:?}");
    }
}

#[test]
fn every_key_and_status_stays() {
    for (release, line, wanted) in entries("rows") {
        let (run, mut keys) = (call(release, &format!("{line} --format jsonl")), BTreeSet::new());
        collect_keys(&json!(run.rows()), "", &mut keys);
        let gone: Vec<_> = texts(&wanted["keys"]).filter(|key| !keys.contains(*key)).collect();
        assert_eq!((json!(run.status), gone), (wanted["status"].clone(), vec![]), "{line}");
    }
}

#[test]
fn every_code_stays() {
    for (release, codes) in listed("codes") {
        let table = call(release, "explain").out;
        let known: BTreeSet<_> = table.lines().filter_map(|line| line.split(' ').next()).collect();
        assert_eq!(texts(&codes).find(|code| !known.contains(code)), None);
    }
}

#[test]
fn stored_files_read_the_same() {
    for (release, line, wanted) in entries("same output") {
        assert_eq!(call(release, &line).out, wanted, "{line}");
    }
    let line = "score game.sgf --rules rules-1.toml --dead B9 --format jsonl";
    let count = call("b0a9bff", line).rows().remove(0);
    assert_eq!(json!([count["rules"], count["komi"], count["margin"]]), json!(["club", 6.5, 2.5]));
}
