//! All that the latest release documents is still there. See `tests/released/README.md`.

use std::collections::BTreeSet;
use std::fs;
use std::io::Read;
use std::path::Path;

use serde_json::{Value, json};

use crate::support::{Run, Scratch, run_in};

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/released/a74daf7");

fn call(line: &str) -> Run {
    run_in(FOLDER.as_ref(), &line.split(' ').collect::<Vec<_>>())
}

fn list(name: &str) -> Value {
    serde_json::from_slice(&fs::read(Path::new(FOLDER).join(name)).unwrap()).unwrap()
}

fn entries(name: &str, section: &str) -> impl Iterator<Item = (String, Value)> + use<> {
    list(name)[section].as_object().unwrap().clone().into_iter()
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
fn every_flag_is_still_taken_or_has_its_upgrade_step() {
    let changelog = include_str!("../../CHANGELOG.md");
    for (command, flags) in entries("surface.json", "flags") {
        let help = call(&format!("{command} --help")).out;
        let words: BTreeSet<_> = help.split([' ', ',', '\n', '[']).collect();
        let is_gone = |flag: &&str| {
            !words.contains(flag) && !changelog.contains(&format!("{command} {flag}"))
        };
        let gone: Vec<_> = texts(&flags).filter(is_gone).collect();
        assert!(gone.is_empty(), "{command} has lost {gone:?}");
    }
}

#[test]
fn every_key_and_status_stays() {
    for (line, wanted) in entries("surface.json", "rows").chain(entries("inner-keys.json", "rows"))
    {
        let (run, mut keys) = (call(&format!("{line} --format jsonl")), BTreeSet::new());
        collect_keys(&json!(run.rows()), "", &mut keys);
        let gone: Vec<_> = texts(&wanted["keys"]).filter(|key| !keys.contains(*key)).collect();
        assert_eq!((json!(run.status), gone), (wanted["status"].clone(), vec![]), "{line}");
    }
}

#[test]
fn every_code_stays() {
    let table = call("explain").out;
    let known: BTreeSet<_> = table.lines().filter_map(|line| line.split(' ').next()).collect();
    assert_eq!(texts(&list("surface.json")["codes"]).find(|code| !known.contains(code)), None);
}

#[test]
fn stored_files_read_the_same() {
    for (line, wanted) in entries("surface.json", "same output") {
        assert_eq!(call(&line).out, wanted, "{line}");
    }
    let count =
        call("score game.sgf --rules rules-1.toml --dead B9 --format jsonl").rows().remove(0);
    assert_eq!(json!([count["rules"], count["komi"], count["margin"]]), json!(["club", 6.5, 2.5]));
    assert_eq!(
        call("info marks-1.sgf --fields handicap,komi,damaged,XH --format csv").out,
        "handicap,komi,damaged,XH\n2,0,false,1.5\n0,7.5,false,\n0,6.5,true,\n"
    );
}

#[test]
fn arrays_of_version_1_keep_their_names_types_and_values() {
    let scratch = Scratch::new();
    scratch.write("game.sgf", fs::read(Path::new(FOLDER).join("game.sgf")).unwrap());
    scratch.words("convert game.sgf --move 2 -o new.npz");
    let [mut stored, mut new] = [Path::new(FOLDER).join("arrays-1.npz"), scratch.path("new.npz")]
        .map(|path| zip::ZipArchive::new(fs::File::open(path).unwrap()).unwrap());
    // The list of rule sets may grow.
    for name in stored.file_names().map(|name| name.unwrap().to_string()).collect::<Vec<_>>() {
        let [old, new] = [&mut stored, &mut new].map(|zip| {
            let mut bytes = Vec::new();
            zip.by_name(&name).unwrap().read_to_end(&mut bytes).unwrap();
            bytes
        });
        assert!(old == new || name == "rule_names.npy", "{name}");
    }
}
