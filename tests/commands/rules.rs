use serde_json::json;

use crate::support::{Scratch, codes, pipe, row, run, testdata};

#[test]
fn every_preset_is_read_back_from_its_file() {
    let presets = run(&["rules", "--format", "jsonl"]).rows();
    assert_eq!(presets.len(), 13);
    for preset in presets {
        let scratch = Scratch::new();
        scratch.write(
            "r.toml",
            run(&["rules", "show", preset["name"].as_str().unwrap(), "--format", "toml"]).out,
        );
        assert_eq!(scratch.run(&["rules", "show", "r.toml", "--format", "jsonl"]).rows(), [preset]);
    }
}

/// This file stands for those that users have stored, so it must never be regenerated.
#[test]
fn a_file_of_format_1_is_read() {
    let found = row("", &["rules", "show", &testdata("rules-format-1.toml")]);
    assert_eq!(
        json!([found["name"], found["ko"], found["komi"]]),
        json!(["club", "natural-situational", 7.5])
    );
}

#[test]
fn mistakes_get_the_valid_choices() {
    for (file, said) in [
        ("format = 1\nbase = 'aga'\nko = 'super'", "basic, positional, situational"),
        ("format = 1\nbase = 'aga'\nkoo = 'basic'", "choose from ko, long-cycle"),
        ("format = 1\nko = 'basic'", "these fields too: long-cycle"),
        ("format = 2", "later sgfkit"),
        ("base = 'aga'", "format = 1"),
    ] {
        let refused = Scratch::new().write("r.toml", file).run(&["score", "--rules", "r.toml"]);
        assert!(
            refused.status == 2 && refused.err.contains(said) && refused.err.contains("r.toml"),
            "{}",
            refused.err
        );
    }
    assert!(run(&["score", "--rules", "japanes"]).err.contains("choose from japanese"));
}

#[test]
fn single_fields_are_overridden() {
    let game = "(;SZ[9]AB[aa][cc];B[ee](;W[ff];B[gg])(;W[];B[hh]))";
    assert_eq!(row(game, &["validate", "--rule", "stone-supply=4"])["ok"], true);
    let short = row(game, &["validate", "--rule", "stone-supply=3", "--rule", "passes=false"]);
    assert_eq!(codes(&short), ["out-of-stones", "forbidden-pass", "out-of-stones"]);
    assert_eq!(short["rules"], "japanese+stone-supply=3/3+passes=false");
}

#[test]
fn the_tibetan_bonus_is_an_option() {
    let margin = |rules| {
        row("(;SZ[5]AB[ca:ce];W[];B[])", &["score", "--rules", rules, "--dead", "none"])["margin"]
            .clone()
    };
    assert_eq!(json!([margin("tibetan"), margin("tibetan+corner-bonus=true")]), json!([25, 50]));
}

#[test]
fn long_cycles_are_reported_by_custom() {
    let said =
        |rules| run(&["validate", &testdata("cases/rules/triple-ko.sgf"), "--rules", rules]).out;
    assert!(said("korean").contains("without result") && said("ing").contains("referee"));
    assert!(said("chinese").contains("usually void"));
}

#[test]
fn chinese_results_are_also_in_stones_and_aga_counts_twice() {
    let path = testdata("cases/rules/aga-pass-stones.sgf");
    assert_eq!(
        row("", &["score", &path, "--rules", "chinese", "--dead", "none"])["result_in_stones"],
        "W+0.25"
    );
    let out = pipe("", &["score", &path, "--rules", "aga", "--dead", "none"]).out;
    assert!(out.contains(": W+0.5 (") && out.contains("by territory: W+0.5"), "{out}");
}
