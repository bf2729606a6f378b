//! `--engine`, against GNU Go where it is installed and against scripts that misbehave.
#![cfg(unix)]

use serde_json::json;

use crate::support::{EAR, Scratch, pipe, row};

const GAME: &str = "(;SZ[7]KM[0.5]AB[ca:cg]AW[da:dg][ac];B[];W[])";

/// An engine that agrees to everything, and runs `last` when asked for the dead stones.
fn scripted(last: &str) -> String {
    format!(
        "sh -c 'while read q; do case $q in final*) {last};; *) printf \"=\\n\\n\";; esac; done'"
    )
}

#[test]
#[ignore = "needs GNU Go"]
fn gnu_go_finds_the_same_dead_stones() {
    let theirs = row("", &["score", EAR, "--engine", "gnugo --mode gtp"]);
    let ours = row("", &["score", EAR]);
    assert_eq!(json!([theirs["dead_from"], theirs["dead"]]), json!(["engine", ours["dead"]]));
}

#[test]
fn the_engine_has_the_last_word() {
    let engine = scripted(r#"printf "= a5\nc1\n\n""#);
    let dead = row(GAME, &["score", "--engine", &engine])["dead"].clone();
    assert_eq!(dead.as_array().unwrap().len(), 8);
}

#[test]
fn a_failing_engine_is_named_with_the_cause() {
    for (engine, cause) in [
        ("no-such-engine".to_owned(), "cannot be started"),
        (scripted("echo out of memory >&2; exit 3"), "out of memory"),
        (scripted("read never"), "in time"),
        (
            scripted(r#"printf "? unknown command\n\n""#),
            "refuses `final_status_list dead`: unknown command",
        ),
        (scripted(r#"printf "= G7\n\n""#), "where there is no stone"),
    ] {
        let run = pipe(GAME, &["score", "--engine", &engine, "--engine-timeout", "2"]);
        assert!(run.status == 2 && run.err.contains(cause), "{engine}: {}", run.err);
    }
}

#[test]
fn an_engine_may_tune_itself_before_its_first_answer() {
    let tuning = "'echo Performing autotuning >&2; sleep 3; while";
    let engine = scripted(r#"printf "= A5\n\n""#).replace("'while", tuning);
    let found = row(GAME, &["score", "--engine", &engine, "--engine-timeout", "2"]);
    assert_eq!(found["dead"], json!(["A5"]));
}

#[test]
fn the_next_game_gets_a_fresh_engine() {
    let scratch = Scratch::new();
    scratch.write("two.sgf", GAME.repeat(2));
    let engine = scripted(r#"mkdir tried && exit; printf "= A5\n\n""#);
    let rows =
        scratch.run(&["score", "two.sgf", "-j1", "--format", "jsonl", "--engine", &engine]).rows();
    assert_eq!(json!([rows[0]["dead"], rows[1]["dead"]]), json!([null, ["A5"]]));
}

#[cfg(target_os = "linux")]
#[test]
fn no_process_of_an_engine_outlives_the_run() {
    for ending in ["--engine-timeout 1", "& until [ -s pids ]; do sleep 0.01; done; kill $!; wait"]
    {
        let scratch = Scratch::new();
        scratch.write("a.sgf", GAME).write("engine", "read q; sleep 60 & echo $! >>pids; wait");
        scratch.shell(&format!("sgfkit score a.sgf --engine 'sh engine' {ending}"));
        let state = format!("/proc/{}/stat", scratch.read("pids").trim());
        let is_gone = || std::fs::read_to_string(&state).map_or(true, |stat| stat.contains(") Z "));
        let pause = |_: &u32| std::thread::sleep(std::time::Duration::from_millis(20));
        assert!((0..500).inspect(pause).any(|_| is_gone()), "{ending}");
    }
}

#[test]
fn an_engine_that_lists_nothing_settles_nothing() {
    let engine = scripted(r#"printf "= \n\n""#);
    let found = row(GAME, &["score", "--engine", &engine]);
    assert_eq!(found["doubts"], json!([{"kind": "group", "points": ["A5"]}]));
    assert_eq!(
        row(GAME.replace("[ac]", ""), &["score", "--engine", &engine])["confidence"],
        "settled"
    );
}
