//! Small records with model-labelled answers, in `testdata/cases`.

use serde_json::{Map, Value, json};

use crate::support::{row, run, testdata};

fn cases(folder: &str) -> Vec<(String, Value)> {
    let text = std::fs::read_to_string(testdata(&format!("cases/{folder}/expected.json"))).unwrap();
    let cases: Map<String, Value> = serde_json::from_str(&text).unwrap();
    assert!(cases.len() > 20);
    cases
        .into_iter()
        .map(|(name, wanted)| (testdata(&format!("cases/{folder}/{name}")), wanted))
        .collect()
}

fn by_rule_set<'a>(
    wanted: &'a Value,
    key: &str,
) -> impl Iterator<Item = (&'a String, &'a Value)> + use<'a> {
    wanted[key].as_object().into_iter().flatten()
}

#[test]
fn first_illegal_moves() {
    for (path, wanted) in cases("rules") {
        for (rules, number) in by_rule_set(&wanted, "illegal") {
            let found = row("", &["validate", &path, "--rules", rules]);
            assert_eq!(&found["first_illegal_move"], number, "{path} {rules}");
        }
    }
}

#[test]
fn margins() {
    for (path, wanted) in cases("rules") {
        let dead: Vec<_> =
            wanted["dead"].as_array().into_iter().flatten().filter_map(Value::as_str).collect();
        let dead = if dead.is_empty() { "none".to_owned() } else { dead.join(",") };
        for (rules, margin) in by_rule_set(&wanted, "score") {
            let found =
                row("", &["score", &path, "--rules", rules, "--dead", &dead, "--finish", "never"]);
            assert_eq!(found["margin"].as_f64(), margin.as_f64(), "{path} {rules}");
        }
    }
}

#[test]
fn dead_stones() {
    for (path, wanted) in cases("rules").into_iter().filter(|case| !case.1["dead"].is_null()) {
        let found = row("", &["score", &path, "--rules", "japanese", "--finish", "never"]);
        let sorted = |list: &Value| {
            list.as_array()
                .unwrap()
                .iter()
                .map(Value::to_string)
                .collect::<std::collections::BTreeSet<_>>()
        };
        assert_eq!(sorted(&found["dead"]), sorted(&wanted["dead"]), "{path}");
    }
}

#[test]
fn dialects() {
    for (path, wanted) in cases("dialects") {
        let mut games = run(&["info", &path, "--format", "jsonl"]).rows();
        games.retain(|game| !game["game"].is_null());
        let mut found = games.first().cloned().unwrap_or(json!({}));
        found["games"] = games.len().into();
        found["readable"] = (!games.is_empty()).into();
        found["size"] = json!([found["width"], found["height"]]);
        found["legal"] = row("", &["validate", &path])["legal"].clone();
        for (key, value) in wanted.as_object().unwrap().iter().filter(|(key, _)| *key != "why") {
            assert_eq!(&found[key], value, "{path} {key}");
        }
    }
}
