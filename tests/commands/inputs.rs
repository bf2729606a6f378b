//! What every command shares: finding games, keeping their order, and surviving bad files.

use std::io::Read;

use serde_json::json;

use crate::support::{Scratch, codes, command, pipe};

const GOOD: &str = "(;SZ[9];B[ee];W[cc])";

#[test]
fn a_bad_file_is_named_and_the_batch_goes_on() {
    let parens = "(".repeat(1_000_000);
    for (content, cause) in [
        (&b""[..], "the file is empty"),
        (b"\x89PNG\r\n\x1a\n(;B[aa])", "a PNG picture"),
        (b"(;SZ[9];B[ee];W[c", "cut short"),
        (parens.as_bytes(), "parentheses but no node"),
        (b"(;SZ[53])", "1 to 52 lines"),
    ] {
        let scratch = Scratch::new();
        scratch.write("bad.sgf", content).write("good.sgf", GOOD);
        for name in ["validate", "info", "score"] {
            let run = scratch.run(&[name, "bad.sgf", "good.sgf"]);
            let said = run.out + &run.err;
            assert_eq!(run.status, 1, "{name}: {said}");
            assert!(
                said.lines().any(|line| line.contains("bad.sgf") && line.contains(cause)),
                "{said}"
            );
            let rows = scratch.run(&[name, "bad.sgf", "good.sgf", "--format", "jsonl"]).rows();
            assert_eq!((rows.len(), &rows[1]["error"]), (2, &json!(null)));
        }
    }
}

#[test]
fn a_missing_path_is_trouble() {
    let run = Scratch::new()
        .write("good.sgf", GOOD)
        .run(&["info", "gone.sgf", "good.sgf", "--format", "jsonl"]);
    assert_eq!(run.status, 2);
    assert!(run.err.contains("gone.sgf: cannot be read"), "{}", run.err);
    assert_eq!(
        json!(run.rows().iter().map(|row| row["game"].clone()).collect::<Vec<_>>()),
        json!([null, 1])
    );
}

#[test]
fn directories_are_sorted_and_other_files_are_counted() {
    let scratch = Scratch::new();
    scratch.write("d/b.SGF", GOOD).write("d/a/z.sgf", GOOD).write("d/notes.txt", "");
    let run = scratch.run(&["validate", "d", "--list", "good"]);
    assert_eq!(run.out.replace('\\', "/"), "d/a/z.sgf\nd/b.SGF\n");
    assert!(run.err.contains("1 other file skipped"), "{}", run.err);
}

#[test]
fn lists_of_paths_are_read_and_written() {
    let scratch = Scratch::new();
    scratch
        .write("a b", GOOD)
        .write("two", format!("{GOOD}(;B[aa];W[aa])"))
        .write("list", "a b\0two\0");
    let listed =
        |which| scratch.run(&["validate", "--files-from", "list", "-0", "--list", which]).out;
    assert_eq!((listed("good"), listed("bad")), ("a b\0".into(), "two\0".into()));
}

fn collection(games: usize) -> String {
    (0..games)
        .map(|game| {
            format!(
                "(;SZ[9]GN[{game}]C[(;)]\n;B[ee];W[{}])\n",
                if game % 7 == 0 { "ee" } else { "cc" }
            )
        })
        .collect()
}

#[test]
fn output_is_the_same_at_any_number_of_jobs() {
    let scratch = Scratch::new();
    for file in 0..300 {
        scratch.write(
            format!("d/{file:03}.sgf"),
            collection(if file == 77 { 9000 } else { file % 3 }),
        );
    }
    let output = |jobs| scratch.run(&["validate", "d", "--format", "jsonl", "--jobs", jobs]).out;
    let alone = output("1");
    assert_eq!(alone.lines().count(), 9398);
    assert!(alone == output("2") && alone == output("7"));
}

#[test]
fn places_are_right_far_into_a_stream() {
    let out = pipe(collection(9000), &["validate"]).out;
    assert!(
        out.lines().last().unwrap().starts_with("-:17992:8: error[occupied]: game 8996: move 2")
    );
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let scratch = Scratch::new();
    scratch.write("many.sgf", collection(20_000));
    let mut child =
        command(&["info", "--format", "jsonl"]).arg(scratch.path("many.sgf")).spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 10]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), vec![]));
}

#[test]
fn a_game_past_a_limit_is_refused_alone() {
    for huge in [format!("({})", ";".repeat(2_000_001)), format!("(;C[{}])", "x".repeat(65 << 20))]
    {
        let rows = pipe(huge + GOOD, &["validate", "--format", "jsonl"]).rows();
        assert_eq!((codes(&rows[0]), &rows[0]["game"]), (vec!["too-large"], &json!(1)));
        assert_eq!((rows.len(), &rows[1]["ok"]), (2, &json!(true)));
    }
}

#[test]
fn a_list_may_be_saved_on_any_system() {
    let scratch = Scratch::new();
    scratch.write("a b.sgf", GOOD).write("é.sgf", GOOD);
    let wide = "\u{FEFF}a b.sgf\r\né.sgf\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let plain =
        ["a b.sgf\ré.sgf\r", "\u{FEFF}\n \t\na b.sgf \r\n\r\né.sgf", "\"a b.sgf\"\né.sgf\n"];
    for list in plain.map(Vec::from).into_iter().chain([wide]) {
        let run = scratch.write("list", list).run(&[
            "validate",
            "--files-from",
            "list",
            "--list",
            "good",
        ]);
        assert_eq!((&*run.out, run.status), ("a b.sgf\né.sgf\n", 0), "{}", run.err);
    }
}

#[test]
fn a_repository_is_not_walked_and_a_run_without_games_says_so() {
    let scratch = Scratch::new();
    let run = scratch.write("d/.git/old.sgf", GOOD).run(&["validate", "d", "-q"]);
    assert_eq!(run.err, "sgfkit: no game was found in d\n");
    assert_eq!(scratch.run(&["validate", "d/.git", "--list", "good"]).out.lines().count(), 1);
}
