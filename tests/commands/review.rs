//! `review` with an engine: KataGo where it is installed, and a thread of the test that stands in for it.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Write};
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

use crate::support::{Run, Scratch, column, pick};

/// By the stand-in's lights, Black's second move loses 12 points and White's second 3.
const GAME: &str = "(;SZ[9]RU[Chinese]KM[7]PB[Ann]PW[Bo];B[ee];W[ec];B[aa]C[mine];W[ia];B[cc])";

/// Black's lead goes by the corners that were played. A9 loses 12 points and J9 3. A1 seems to lose 9,
/// until it is looked at with 20 visits.
fn answers(query: &Value) -> Vec<Value> {
    let visits = query["maxVisits"].as_u64().unwrap();
    let gain = |played: &Value| {
        let lost = match played[1].as_str().unwrap() {
            "A9" => 12.0,
            "J9" => 3.0,
            "A1" if visits < 20 => 9.0,
            _ => 0.0,
        };
        if played[0] == "B" { -lost } else { lost }
    };
    let answer = |turn: &Value| {
        let moves = &query["moves"].as_array().unwrap()[..turn.as_u64().unwrap() as usize];
        let lead = 1.0 + moves.iter().map(gain).sum::<f64>();
        let candidate = |order, name, lead| json!({"move": name, "order": order, "visits": 9, "scoreLead": lead, "pv": [name, "D4", "pass"]});
        json!({
            "id": query["id"],
            "turnNumber": turn,
            "rootInfo": {"scoreLead": lead, "winrate": (0.5 + lead / 25.0).clamp(0.0, 1.0), "visits": visits},
            "moveInfos": [candidate(1, "G3", lead + 0.5), candidate(0, "C7", lead), candidate(2, "B2", lead + 5.0)],
        })
    };
    query["analyzeTurns"].as_array().unwrap().iter().map(answer).collect()
}

/// Runs a line of `sh` with a `katago` that gives these replies to each query, and dies at `None`.
/// Also returns the queries.
fn with_engine(
    scratch: &Scratch,
    line: &str,
    mut reply: impl FnMut(&Value) -> Option<Vec<Value>> + Send + 'static,
) -> (Run, Vec<Value>) {
    let script = "#!/bin/sh\necho >>started\ncat replies &\nexec cat >queries\n";
    scratch.write("bin/katago", script).write("net.gz", "");
    scratch.shell("chmod +x bin/katago; rm -f queries replies; mkfifo queries replies");
    let (pipes, asked) =
        (["queries", "replies"].map(|name| scratch.path(name)), Arc::new(Mutex::new(Vec::new())));
    let seen = Arc::clone(&asked);
    std::thread::spawn(move || {
        let queries = BufReader::new(File::open(&pipes[0]).ok()?);
        let mut replies = File::options().write(true).open(&pipes[1]).ok()?;
        for line in queries.lines() {
            let query: Value = serde_json::from_str(&line.ok()?).unwrap();
            let is_start = query["action"].is_string();
            seen.lock().unwrap().extend((!is_start).then(|| query.clone()));
            let lines = if is_start { vec![json!({"id": query["id"]})] } else { reply(&query)? };
            lines
                .iter()
                .try_for_each(|line| replies.write_all(format!("{line}\n").as_bytes()))
                .ok()?;
        }
        Some(())
    });
    let run = scratch.shell(&format!("PATH=$PWD/bin:$PATH; {line}"));
    (run, asked.lock().unwrap().clone())
}

fn review(scratch: &Scratch, arguments: &str) -> (Run, Vec<Value>) {
    with_engine(scratch, &format!("sgfkit review --katago net.gz {arguments}"), |query| {
        Some(answers(query))
    })
}

fn lost(scratch: &Scratch, file: &str) -> Value {
    column(
        &scratch.words(&format!("review {file} --per-move --format jsonl")).rows(),
        "points_lost",
    )
}

/// Games that differ in their komi, from 1 on.
fn games(count: usize) -> Vec<String> {
    (1..=count).map(|komi| GAME.replace("KM[7]", &format!("KM[{komi}]"))).collect()
}

fn folder(scratch: &Scratch) {
    (1..)
        .zip(games(3))
        .for_each(|(number, game)| _ = scratch.write(format!("in/{number}.sgf"), game));
}

fn files(scratch: &Scratch, folder: &str) -> String {
    scratch.shell(&format!("ls -A {folder} | tr '\\n' ' '")).out
}

#[test]
#[ignore = "needs KataGo, and a net in KATAGO_MODEL"]
fn katago_finds_a_blunder_of_either_colour() {
    let scratch = Scratch::new();
    scratch.write("a.sgf", GAME);
    let model = std::env::var("KATAGO_MODEL").unwrap();
    let rows = scratch
        .words(&format!("review a.sgf --katago {model} --visits 8 --per-move --format jsonl"))
        .rows();
    let figure = |number: usize, key| rows[number - 1][key].as_f64().unwrap();
    assert!(
        figure(3, "points_lost") > 4.0 && figure(3, "lead") < -4.0 && figure(3, "win_rate") < 25.0
    );
    assert!(figure(4, "points_lost") > 4.0 && figure(4, "lead") > figure(3, "lead"), "{rows:?}");
}

#[test]
fn the_review_is_written_as_sabaki_reads_it() {
    let scratch = Scratch::new();
    scratch.write("a.sgf", GAME);
    let (run, asked) = review(&scratch, "a.sgf --visits 80 -o b.sgf");
    assert_eq!(run.status, 0, "{}", run.err);
    assert_eq!(
        pick(&asked[0], "rules komi maxVisits analyzeTurns"),
        json!(["chinese-ogs", 7, 10, [0, 1, 2, 3, 4, 5]])
    );
    assert_eq!(
        (pick(&asked[1], "maxVisits analyzeTurns"), asked.len()),
        (json!([80, [2, 3, 4]]), 2)
    );
    let text = scratch.read("b.sgf");
    for part in [
        "C[Reviewed by KataGo with the net net.gz and 80 visits, under chinese rules with komi 7.]SBKV[54]SBKS[1]XA[version:1]",
        ";B[aa]C[mine\n\nKataGo: A9 loses 12.0 points; C7 is better. The lead goes from B+1.0 to W+11.0, and Black's win rate from 54.0% to 6.0%.]SBKV[6]SBKS[-11]BM[2]",
        ";W[ia]SBKV[18]SBKS[-8]DO[]",
        "(;B[cc]SBKV[54]SBKS[1]C[KataGo's line.]XA[line][C:KataGo's line.];W[df]XA[line];B[]XA[line])",
    ] {
        assert!(text.contains(part), "{part} is not in {text}");
    }
    assert_eq!(lost(&scratch, "b.sgf"), json!([0, 0, 12, 3, 0]));
    assert_eq!(scratch.words("validate b.sgf --strict").status, 0);
    assert_eq!(
        scratch.words("convert b.sgf --strip analysis").out,
        scratch.words("convert a.sgf").out
    );
}

#[test]
fn a_move_that_only_seemed_bad_is_no_mistake() {
    let scratch = Scratch::new();
    scratch.write("a.sgf", "(;SZ[9];B[ee];W[ai];B[cc];W[gg])");
    let (_, asked) = review(&scratch, "a.sgf --visits 40 -o b.sgf");
    assert!(!scratch.read("b.sgf").contains("BM[") && !scratch.read("b.sgf").contains("DO["));
    // The second look at move 2 makes move 4 seem bad in turn, but not move 3, which is the engine's.
    assert_eq!(column(&asked, "analyzeTurns"), json!([[0, 1, 2, 3, 4], [1, 2]]));
}

#[test]
fn a_handicap_and_a_missing_move_are_not_judged() {
    let scratch = Scratch::new();
    scratch.write("a.sgf", "(;SZ[9]HA[2]KM[0.5];B[gc];B[cg];W[aa];B[ee];B[ia];W[ee];B[bb])");
    let (run, asked) = review(&scratch, "a.sgf --visits 4 -o b.sgf");
    assert_eq!(
        pick(&asked[0], "initialStones initialPlayer"),
        json!([[["B", "G7"], ["B", "C3"]], "W"])
    );
    assert_eq!(lost(&scratch, "b.sgf"), json!([null, null, 12, 0, null, null, null]));
    assert!(run.err.contains("the review stops before move 6"), "{}", run.err);
    assert_eq!(review(&scratch, "b.sgf --visits 4").1.len(), 0);
}

#[test]
fn a_second_review_replaces_the_first_and_keeps_what_a_person_added() {
    let scratch = Scratch::new();
    scratch.write("a.sgf", GAME.replace("W[ia]", "W[ia]TE[1]"));
    review(&scratch, "a.sgf --visits 8 -o b.sgf");
    review(&scratch, "a.sgf --visits 16 -o direct.sgf");
    review(&scratch, "b.sgf --visits 16 -o again.sgf");
    let same = |file| scratch.words(&format!("convert {file}")).out;
    assert_eq!(same("again.sgf"), same("direct.sgf"));
    assert!(!scratch.read("b.sgf").contains("DO["));
    let edited = scratch
        .read("b.sgf")
        .replacen("to 6.0%.]SBKV", "to 6.0%.\nOops.]SBKV", 1)
        .replacen(";W[df]XA", ";W[df]C[Why?]XA", 1);
    scratch.write("b.sgf", edited);
    assert_eq!(review(&scratch, "b.sgf --visits 16 --in-place").0.status, 0);
    let stripped = scratch.words("convert b.sgf --strip analysis --compact").out;
    assert!(
        stripped.ends_with(";W[ec](;B[aa]C[mine Oops.];W[ia]TE[1];B[cc])(;B[cc];W[df]C[Why?]))\n"),
        "{stripped}"
    );
}

#[test]
fn a_comment_in_a_guessed_charset_keeps_its_bytes() {
    let scratch = Scratch::new();
    scratch.write("a.sgf", b"(;SZ[9];B[aa]C[\xb0\xa1])");
    review(&scratch, "a.sgf -o b.sgf");
    let text = fs::read(scratch.path("b.sgf")).unwrap().escape_ascii().to_string();
    assert!(
        text.contains(r"C[\xb0\xa1\n\nKataGo: A9") && text.contains("komi 0 (assumed)"),
        "{text}"
    );
}

#[test]
fn one_process_takes_replies_in_any_order_among_warnings() {
    let scratch = Scratch::new();
    folder(&scratch);
    // It says nothing until it has all three games, and then answers from the back.
    let (mut held, mut seen) = (Vec::new(), 0);
    let (run, _) = with_engine(
        &scratch,
        "sgfkit review in --katago net.gz --out-dir out --format jsonl",
        move |query| {
            held.extend(answers(query));
            held.push(json!({"id": query["id"], "turnNumber": 0, "isDuringSearch": true}));
            held.push(json!({"id": query["id"], "field": "komi", "warning": "odd"}));
            seen += 1;
            Some(if seen < 3 { Vec::new() } else { held.drain(..).rev().collect() })
        },
    );
    assert_eq!((run.status, run.err.matches("warns: odd").count()), (0, 1), "{}", run.err);
    assert_eq!(column(&run.rows(), "mean_points_lost"), json!([4, 1.5, 4, 1.5, 4, 1.5]));
    assert_eq!(
        (scratch.read("started").len(), &*files(&scratch, "out")),
        (1, "1.sgf 2.sgf 3.sgf ")
    );
}

#[test]
fn a_game_that_is_refused_is_named_and_the_rest_go_on() {
    let refuse = |query: &Value| match query["komi"] == 2 {
        true => Some(vec![json!({"id": query["id"], "field": "komi", "error": "too odd"})]),
        false => Some(answers(query)),
    };
    let scratch = Scratch::new();
    folder(&scratch);
    scratch.write("in/all.sgf", games(3).concat());
    let (run, _) = with_engine(&scratch, "sgfkit review in --katago net.gz --out-dir out", refuse);
    assert!(
        run.status == 1
            && run.err.contains("in/2.sgf: the engine `katago` refuses the position: too odd"),
        "{}",
        run.err
    );
    assert_eq!(files(&scratch, "out"), "1.sgf 3.sgf all.sgf ");
    assert_eq!(scratch.facts("out/all.sgf", "komi variations"), json!([[1, 2], [2, 0], [3, 2]]));
}

/// Answers the first game in full, and then does `then` with the others.
fn only_the_first(
    then: Option<Vec<Value>>,
) -> impl FnMut(&Value) -> Option<Vec<Value>> + Send + use<> {
    move |query| if query["komi"] == 1 { Some(answers(query)) } else { then.clone() }
}

#[test]
fn a_death_or_a_stall_keeps_the_finished_games_for_the_same_command() {
    for (then, said) in
        [(None, "stopped before answering"), (Some(Vec::new()), "did not answer in time")]
    {
        for (input, output, kept) in [
            ("in", "--out-dir out", true),
            ("all.sgf", "-o out/1.sgf", false),
            ("all.sgf", "--out-dir out", false),
        ] {
            let scratch = Scratch::new();
            folder(&scratch);
            scratch.write("all.sgf", games(3).concat()).shell("mkdir out");
            let arguments = format!("{input} {output} --engine-timeout 2 -j1");
            let line = format!("sgfkit review --katago net.gz {arguments}");
            let (run, _) = with_engine(&scratch, &line, only_the_first(then.clone()));
            assert!(
                run.status == 2
                    && run.err.matches(said).count() == 1
                    && run.err.contains("2 games not reviewed"),
                "{}",
                run.err
            );
            assert_eq!(scratch.shell("ls out").out, if kept { "1.sgf\n" } else { "" });
            let (run, asked) = review(&scratch, &arguments);
            assert_eq!(
                (run.status, column(&asked, "komi")),
                (0, json!([2, 2, 3, 3])),
                "{}",
                run.err
            );
            assert_eq!(scratch.facts("out", "komi variations"), json!([[1, 2], [2, 2], [3, 2]]));
            assert!(!files(&scratch, "out").contains(".sgfkit"));
        }
    }
}

#[test]
fn a_run_that_is_killed_keeps_the_finished_games() {
    let scratch = Scratch::new();
    folder(&scratch);
    let line = "sgfkit review in --katago net.gz --out-dir out & until [ -e out/1.sgf ] || ! kill -0 $!; do sleep 0.1; done; kill $!; wait";
    with_engine(&scratch, line, only_the_first(Some(Vec::new())));
    let (run, asked) = review(&scratch, "in --out-dir out");
    assert!(
        asked.iter().all(|query| query["komi"] != 1)
            && run.err.contains("2 reviewed; 1 reviewed before"),
        "{}",
        run.err
    );
}

#[test]
fn another_file_in_the_way_is_replaced_only_by_force() {
    let scratch = Scratch::new();
    folder(&scratch);
    scratch.write("out/2.sgf", "(;C[precious])");
    let (run, _) = review(&scratch, "in --out-dir out");
    assert!(
        run.status == 2 && run.err.contains("out/2.sgf exists, and lacks this review; --force"),
        "{}",
        run.err
    );
    assert_eq!(scratch.read("out/2.sgf"), "(;C[precious])");
    let (run, asked) = review(&scratch, "in --out-dir out --force");
    assert_eq!((run.status, column(&asked, "komi")), (0, json!([2, 2])));
}

#[test]
fn the_message_says_where_to_get_what_is_missing() {
    let scratch = Scratch::new();
    scratch.write("a.sgf", GAME.repeat(3)).write("net.gz", "");
    let run = scratch.shell(
        "program=$(command -v sgfkit); PATH=/none $program review a.sgf --katago net.gz -o b.sgf",
    );
    assert!(run.status == 2 && run.err.matches("KataGo/releases").count() == 1, "{}", run.err);
    assert!(scratch.words("review a.sgf --katago none.gz").err.contains("katagotraining.org"));
    let run = scratch.words("review a.sgf -o b.sgf");
    assert!(
        run.status == 2 && run.err.contains("--katago MODEL") && !scratch.path("b.sgf").exists()
    );
}
