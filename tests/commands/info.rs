use serde_json::json;

use crate::support::{EAR, pipe, row};

#[test]
fn the_ear_reddening_game() {
    let found = row("", &["info", EAR]);
    let keys =
        ["moves", "captured_by_black", "captured_by_white", "result", "komi", "handicap", "date"];
    assert_eq!(
        json!(keys.map(|key| &found[key])),
        json!([325, 31, 29, "B+2", 0, 0, "1846-09-11,14,15"])
    );
}

#[test]
fn unknown_values_are_null_and_raw_values_are_kept() {
    let found = row("(;KM[3.75]RE[B+0.75]DT[2001.2.3])", &["info"]);
    assert_eq!(found.get("black"), Some(&json!(null)));
    let keys = ["komi", "raw_komi", "result", "date", "rules"];
    assert_eq!(
        json!(keys.map(|key| &found[key])),
        json!([7.5, "3.75", "B+1.5", "2001-02-03", "chinese"])
    );
}

#[test]
fn text_from_a_record_stays_text() {
    let record = "(;PB[\x1b[2J\u{9b}31m]PW[=1+1,\"x\"])";
    for format in ["text", "jsonl", "csv", "tsv"] {
        let out = pipe(record, &["info", "--format", format]).out;
        assert!(out.contains("31m") && !out.contains(['\x1b', '\u{9b}']), "{format}: {out}");
    }
    assert!(pipe(record, &["info", "--format", "csv"]).out.contains(r#","'=1+1,""x""","#));
}

#[test]
fn a_damaged_game_is_answered_but_not_in_silence() {
    let run = pipe("(;B[aa];W[b", &["info", "--format", "jsonl"]);
    assert_eq!((run.status, &run.rows()[0]["moves"]), (1, &json!(1)));
    assert!(run.err.contains("-:1:9: damaged"), "{}", run.err);
}
