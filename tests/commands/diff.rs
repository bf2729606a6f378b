use serde_json::{Value, json};

use crate::support::{row, run, testdata};

fn case(name: &str) -> String {
    testdata(&format!("cases/rules/{name}.sgf"))
}

fn terms(name: &str, rules: &str, more: &[&str]) -> Value {
    let found =
        row("", &[&["diff", &case(name), "--rules", rules, "--finish", "never"], more].concat());
    let terms = found["results"][1]["terms"].as_array().unwrap().iter();
    terms.map(|term| (term["term"].as_str().unwrap(), term["points"].clone())).collect()
}

#[test]
fn each_cause_is_named() {
    let none = &["--dead", "none"];
    assert_eq!(terms("last-dame-black", "japanese,chinese", none), json!({"stones_played": 1}));
    assert_eq!(terms("seki-black-eyes", "japanese,chinese", none), json!({"eyes_in_seki": 2}));
    assert_eq!(terms("group-tax", "chinese,stone-scoring", none), json!({"group_tax": -2}));
    assert_eq!(terms("sunjang-atari-wall", "korean,sunjang", none), json!({"lifted_stones": -1}));
    assert_eq!(terms("jigo-komi-7", "chinese,ing", none), json!({"tie_rule": 0}));
    assert_eq!(terms("jigo-komi-7", "nz,ing", &["--komi", "rules"]), json!({"komi": -1}));
    assert_eq!(
        terms("dead-stone-left", "nz,tromp-taylor", &["--dead", "C1"]),
        json!({"dead_stones_not_removed": -21})
    );
    assert_eq!(
        terms("handicap-2", "japanese,chinese", none),
        json!({"handicap_compensation": -2, "setup_stones": 2, "stones_played": -1})
    );
}

#[test]
fn only_keeps_the_games_that_differ() {
    let found = run(&[
        "diff",
        &case("triple-ko"),
        &case("ko-immediate"),
        "--rules",
        "japanese,aga",
        "--only",
        "legality",
    ]);
    assert!(
        found
            .out
            .contains("move 8 (White B2) repeats the position after move 2\n    illegal under aga"),
        "{}",
        found.out
    );
    assert!(!found.out.contains("ko-immediate"));
}

#[test]
fn the_summary_counts_flips_and_shifts() {
    let found = row(
        "",
        &[
            "diff",
            &case("last-dame-black"),
            &case("jigo-komi-7"),
            "--rules",
            "japanese,aga",
            "--summary",
        ],
    );
    assert_eq!(json!([found["counted"], found["to_black"], found["to_white"]]), json!([2, 1, 0]));
    assert_eq!(found["shifts"], json!([{"shift": 0, "games": 1}, {"shift": 1, "games": 1}]));
}

#[test]
fn the_board_marks_what_counts_differently() {
    let out = run(&[
        "diff",
        &case("seki-black-eyes"),
        "--rules",
        "japanese,chinese",
        "--dead",
        "none",
        "--board",
    ])
    .out;
    assert!(out.contains(" 9[b]# . @ @ @ . #[b]9"), "{out}");
}

#[test]
fn without_games_the_definitions_are_compared() {
    let out = run(&["diff", "--rules", "aga,new-zealand"]).out;
    assert!(out.contains("suicide") && !out.contains("situational"), "{out}");
    assert_eq!(run(&["diff", "--rules", "aga"]).status, 2);
}
