//! `--katago`, against KataGo where it is installed and against scripts that stand in for it.
#![cfg(unix)]

use serde_json::{Value, json};

use crate::support::{EAR, Run, Scratch, column, pick, row};

/// Black gains a point if he wins the ko at D1, which White would otherwise connect.
const KO: &str = "(;SZ[7]KM[0]AB[da:de][ce][cf][bf][bg]AW[ea:eg][df][cg][ff];W[fb])";
/// The two white stones on the left are dead.
const DEAD: &str = "(;SZ[7]KM[0.5]AB[ca:cg]AW[da:dg][ac][ad];B[];W[])";

/// Runs sgfkit with a `katago` that answers the question for its version, and does `rest` with `$id`
/// for each other one.
fn with_mock(scratch: &Scratch, rest: &str, arguments: &str) -> Run {
    with_mock_after(scratch, "", rest, arguments)
}

/// The same, with a `katago` that first does `start`.
fn with_mock_after(scratch: &Scratch, start: &str, rest: &str, arguments: &str) -> Run {
    let script = format!(
        "#!/bin/sh\necho \"$@\" >>started\n{start}\nwhile read -r query; do\n id=${{query##*\\\"id\\\":}}; id=${{id%\\}}}}\n \
         case $query in *query_version*) echo \"{{\\\"id\\\":$id}}\";; *) echo \"$query\" >>asked; {rest};; esac\ndone\n"
    );
    scratch.write("bin/katago", script).write("net.gz", "");
    scratch.shell(&format!(
        "chmod +x bin/katago; PATH=$PWD/bin:$PATH sgfkit {arguments} --katago net.gz"
    ))
}

/// An answer for a 7x7 board, on which Black holds the columns before `border`.
fn answer(lead: f64, border: usize) -> String {
    let ownership: Vec<_> = (0..49).map(|point| if point % 7 < border { 1 } else { -1 }).collect();
    let keys =
        json!({"rootInfo": {"scoreLead": lead}, "ownership": ownership, "policy": vec![0; 50]})
            .to_string();
    format!("echo \"{{\\\"id\\\":$id,\"'{}'", &keys[1..])
}

fn advised(game: &str, lead: f64, border: usize) -> Value {
    let scratch = Scratch::new();
    scratch.write("a.sgf", game);
    let run = with_mock(&scratch, &answer(lead, border), "score a.sgf --katago-all --format jsonl");
    assert_eq!(run.status, 0, "{}", run.err);
    run.rows().remove(0)
}

#[test]
#[ignore = "needs KataGo, and a net in KATAGO_MODEL"]
fn katago_is_understood() {
    let model = std::env::var("KATAGO_MODEL").unwrap();
    let theirs = row("", &["score", EAR, "--katago", &model, "--katago-all"]);
    assert_eq!(theirs["dead"], row("", &["score", EAR])["dead"]);
    assert!((theirs["margin"].as_f64().unwrap() - 2.0).abs() <= 3.0, "{theirs}");
    assert_eq!(
        row(DEAD, &["score", "--katago", &model, "--katago-all"])["dead"],
        json!(["A5", "A4"])
    );
}

#[test]
fn its_lead_chooses_among_our_endings() {
    let ours = row(KO, &["score"]);
    let [agreed, steered] = [0.0, 1.0].map(|lead| advised(KO, lead, 4));
    assert_eq!(
        pick(&agreed, "margin added_moves unplaced"),
        pick(&ours, "margin added_moves unplaced")
    );
    assert_eq!(steered["margin"].as_f64(), ours["margin"].as_f64().map(|margin| margin + 1.0));
    assert_eq!(json!([steered["added_moves"][0], steered["unplaced"]]), json!(["B D1", 0]));
}

#[test]
fn its_lead_is_rounded_and_an_unclear_one_is_a_doubt() {
    let ours = advised(KO, 0.0, 4)["margin"].as_f64().unwrap();
    for (lead, shift, confidence) in [
        (0.2, 0.0, "settled"),
        (0.45, 1.0, "doubtful"),
        (0.9, 1.0, "settled"),
        (-2.1, -2.0, "doubtful"),
    ] {
        let found = advised(KO, lead, 4);
        assert_eq!(
            (found["margin"].as_f64(), &found["confidence"]),
            (Some(ours + shift), &json!(confidence)),
            "{lead}"
        );
    }
}

#[test]
fn what_no_ending_explains_is_unplaced_and_the_sum_holds() {
    let found = advised(KO, -9.0, 4);
    let lead = |item: &Value| item["black"].as_f64().unwrap() - item["white"].as_f64().unwrap();
    assert_eq!(found["unplaced"], -9);
    assert_eq!(
        Some(found["breakdown"].as_object().unwrap().values().map(lead).sum()),
        found["margin"].as_f64()
    );
}

#[test]
fn its_ownership_settles_the_dead_stones() {
    assert_eq!(advised(DEAD, 0.0, 3)["dead"], json!(["A5", "A4"]));
    assert_eq!(advised(DEAD, 0.0, 0)["dead"].as_array().unwrap().len(), 7);
}

#[test]
fn one_process_has_many_queries_in_flight() {
    let scratch = Scratch::new();
    let names: Vec<_> = (10..42).map(|number| format!("many/{number}.sgf")).collect();
    names.iter().for_each(|name| _ = scratch.write(name, DEAD));
    // It holds its first answer back until it has given its second.
    let reply = answer(0.0, 3);
    let out_of_order = format!(
        "if [ -z \"$held\" ]; then held=$id; else for id in $id ${{given-$held}}; do {reply}; done; given=; fi"
    );
    let run = with_mock(&scratch, &out_of_order, "score many --katago-all --format jsonl");
    assert_eq!(column(&run.rows(), "path"), json!(names), "{}", run.err);
    assert_eq!((run.status, scratch.read("started").lines().count()), (0, 1));
}

#[test]
fn a_count_that_is_not_in_doubt_is_not_asked_about() {
    let scratch = Scratch::new();
    scratch.write("a.sgf", DEAD);
    assert_eq!(with_mock(&scratch, "exit", "score a.sgf --dead A5").status, 0);
    assert!(!scratch.path("asked").exists());
}

#[test]
fn a_configuration_that_is_given_is_used() {
    let scratch = Scratch::new();
    scratch.write("a.sgf", DEAD).write("gpu.cfg", "");
    with_mock(&scratch, &answer(0.0, 3), "score a.sgf --katago-config gpu.cfg");
    assert_eq!(scratch.read("started"), "analysis -model net.gz -config gpu.cfg\n");
}

#[test]
fn a_failure_is_named_with_the_cause() {
    for (rest, cause) in [
        ("echo out of memory >&2; exit 3", "out of memory"),
        ("sleep 30", "did not answer in time; --engine-timeout"),
        (r#"echo "{\"id\":$id,\"error\":\"bad komi\"}""#, "refuses the position: bad komi"),
        (r#"echo '{"error":"could not parse json"}'"#, "could not parse json"),
        ("head -c 17000000 /dev/zero", "longer than the limit of 16 MiB"),
        (r#"echo "{\"id\":$id}""#, "without a lead"),
    ] {
        let scratch = Scratch::new();
        scratch.write("a.sgf", DEAD.repeat(3));
        let run = with_mock(&scratch, rest, "score a.sgf --katago-all --engine-timeout 2");
        assert!(
            run.status == 2 && run.err.matches(cause).count() == 3 && run.out.is_empty(),
            "{rest}: {}",
            run.err
        );
    }
}

#[test]
fn a_long_answer_is_read_whole_after_warnings_and_partial_answers() {
    let scratch = Scratch::new();
    scratch.write("a.sgf", DEAD.repeat(2));
    let before = r#"echo "{\"id\":$id,\"field\":\"komi\",\"warning\":\"odd\"}"; echo "{\"id\":$id,\"isDuringSearch\":true}""#;
    let long = answer(0.0, 0)
        .replace("\"policy\"", &format!("\"pv\":{},\"policy\"", json!(vec!["A1"; 40_000])));
    let run = with_mock(
        &scratch,
        &format!("{before}; {long}"),
        "score a.sgf --katago-all --format jsonl",
    );
    assert_eq!(
        (run.status, run.err.matches("warns: odd (in `komi`)").count()),
        (0, 1),
        "{}",
        run.err
    );
    assert_eq!(run.rows()[1]["dead"].as_array().unwrap().len(), 7);
}

#[test]
fn tuning_is_no_timeout_but_a_start_that_hangs_is() {
    for (start, status, said) in [
        ("echo Performing autotuning >&2; sleep 3", 0, "is tuning itself"),
        ("echo Loaded tuning parameters from: a.txt >&2; sleep 30", 2, "did not answer in time"),
    ] {
        let scratch = Scratch::new();
        scratch.write("a.sgf", DEAD);
        let arguments = "score a.sgf --katago-all --engine-timeout 2";
        let run = with_mock_after(&scratch, start, &answer(0.0, 3), arguments);
        assert!(run.status == status && run.err.contains(said), "{start}: {}", run.err);
    }
}

#[test]
fn a_missing_program_or_net_is_said_once() {
    let scratch = Scratch::new();
    scratch.write("a.sgf", DEAD.repeat(3)).write("net.gz", "");
    let run = scratch
        .shell("program=$(command -v sgfkit); PATH=/none $program score a.sgf --katago net.gz");
    assert!(
        run.status == 2 && run.err.matches("`katago` cannot be started").count() == 1,
        "{}",
        run.err
    );
    assert!(scratch.run(&["score", "a.sgf", "--katago", "other.gz"]).err.contains("other.gz: "));
}
