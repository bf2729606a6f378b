//! `--where`, `--shard`, summaries, `dedupe`, `compare` and `find`.

use serde_json::json;

use crate::support::{EAR, Scratch, column, pipe, run};

const THREE: &str = "(;PB[Ansa]KM[6.5]RE[B+R];B[pd];W[dd])(;PB[Belo]KM[6.5]RE[W+R];B[dp];W[pp];B[jj])(;PB[=Ciro]KM[0.5]RE[B+2.5]XY[z];B[aa];W[aa])";

fn ear(options: &[&str]) -> String {
    run(&[&["convert", EAR, "--compact"], options].concat()).out
}

#[test]
fn a_filter_cuts_a_set_and_says_why() {
    let cut =
        pipe(THREE, &["convert", "--compact", "--where", "legal and moves > 2", "--left-out"]);
    assert_eq!(cut.out.lines().count(), 1);
    let wanted = "- (game 1): left out: fails `moves > 2` (moves is 2)\n- (game 3): left out: fails `legal` (legal is false)\n1 game, 2 left out\n";
    assert_eq!(cut.err, wanted);
    assert_eq!(pipe(THREE, &["info", "--game", "4"]).status, 2);
}

#[test]
fn games_that_are_not_chosen_stay_in_a_repaired_file() {
    let scratch = Scratch::new();
    scratch.write("a.sgf", "(;KM[5,5])(;KM[6,5])(;KM[7,5])").run(&[
        "fix",
        "a.sgf",
        "--in-place",
        "--where",
        "komi > 6",
        "--game",
        "1-2",
    ]);
    assert_eq!(scratch.read("a.sgf"), "(;KM[5,5])(;KM[6.5])(;KM[7,5])");
}

#[test]
fn columns_are_chosen_and_aligned() {
    assert_eq!(
        pipe(THREE, &["info", "--fields", "black,moves,XY", "--format", "csv"]).out,
        "black,moves,XY\nAnsa,2,\nBelo,3,\n'=Ciro,2,z\n"
    );
    assert_eq!(
        pipe(THREE, &["info", "--fields", "black,moves,XY"]).out,
        "black  moves  XY\nAnsa       2  -\nBelo       3  -\n=Ciro      2  z\n"
    );
}

#[test]
fn win_rate_by_komi() {
    let wanted = "komi,games,black_wins,white_wins,black_win_percent,mean_moves,median_margin\n0.5,1,1,0,100,2,2.5\n6.5,2,1,1,50,2.5,\n";
    assert_eq!(pipe(THREE, &["info", "--by", "komi", "--format", "csv"]).out, wanted);
}

#[test]
fn shards_add_up_to_the_whole() {
    let scratch = Scratch::new();
    for index in 0..12 {
        scratch.write(format!("g/{index}.sgf"), if index == 5 { "" } else { THREE });
    }
    let lines = |options: &[&str]| {
        scratch
            .run(&[&["validate", "g", "--format", "jsonl"], options].concat())
            .out
            .lines()
            .map(str::to_owned)
            .collect::<Vec<_>>()
    };
    let shards = ["1/4", "2/4", "3/4", "4/4"].map(|shard| lines(&["--shard", shard]));
    assert!(shards.iter().all(|shard| !shard.is_empty()));
    let (mut joined, mut whole) = (shards.concat(), lines(&[]));
    joined.sort();
    whole.sort();
    assert_eq!(joined, whole);
}

#[test]
fn copies_of_each_kind_are_found() {
    let scratch = Scratch::new();
    let swapped = ear(&[])
        .replacen(";B[qd];W[dc];B[pq]", ";B[pq];W[dc];B[qd]", 1)
        .replace(";W[ea];B[sr]", ";W[aa];B[sr]");
    scratch
        .write("g/a.sgf", ear(&[]))
        .write(
            "g/b.json",
            pipe(ear(&["--rotate", "90", "--set", "KM=5.5"]), &["convert", "--to", "json"]).out,
        )
        .write("g/c.sgf", ear(&["--mirror", "vertical", "--move", "60", "--strip", "PB,PW"]))
        .write("g/d.sgf", pipe(swapped, &["convert", "--rotate", "180"]).out)
        .write("g/e.sgf", ear(&["--move", "25", "--set", "PB=Another", "--set", "DT=1850"]))
        .write("g/short.sgf", "(;C[a])(;C[b])(;B[pd])(;B[dd])");
    let found = scratch.run(&["dedupe", "g", "--format", "jsonl", "-o", "unique.sgf"]).rows();
    assert_eq!(column(&found, "kind"), json!(["best", "exact", "truncated", "near"]));
    assert_eq!(
        column(&found, "orientation"),
        json!(["same", "rotate-90", "mirror-vertical", "rotate-180"])
    );
    assert_eq!(
        (&found[1]["disagrees"], &found[3]["differing_moves"]),
        (&json!(["komi"]), &json!(3))
    );
    assert_eq!(
        column(&scratch.run(&["info", "unique.sgf", "--format", "jsonl"]).rows(), "moves"),
        json!([325, 25, 0, 0, 1, 1])
    );

    let unread = scratch.run(&["dedupe", "g", "--against", "nowhere", "-o", "clean.sgf"]);
    assert!(unread.status == 2 && !scratch.path("clean.sgf").exists());
    let leaks = scratch.run(&[
        "dedupe",
        "g/c.sgf",
        "g/e.sgf",
        "--against",
        "g/a.sgf",
        "--check",
        "-o",
        "clean.sgf",
    ]);
    assert!(
        leaks.status == 1 && leaks.err.contains("2 of the first 2 are in --against too"),
        "{}",
        leaks.err
    );
    assert_eq!(
        scratch.read("clean.sgf").matches("PB[Another]").count(),
        scratch.read("clean.sgf").matches("(;").count()
    );
}

#[test]
fn compare_names_each_difference() {
    let (a, b) = (
        "(;KM[6.5]RE[B+Resign];B[pd];W[dp];B[pq];W[dc];B[qk];W[jj];B[ce])",
        "(;KM[5.5]RE[B+R];B[dd];W[pp];B[ck];W[pc];B[dq];W[jk];B[qe])",
    );
    let run = pipe([a, b].concat(), &["compare", "--format", "jsonl"]);
    let found = &run.rows()[0];
    assert_eq!(
        json!([run.status, found["orientation"], found["first_difference"]]),
        json!([1, "mirror-horizontal", 3])
    );
    assert_eq!(column(found["transposed"].as_array().unwrap(), "move_a"), json!([3, 5]));
    assert_eq!(
        (&found["only_in_b"], &found["header"]),
        (
            &json!([{"move": 6, "played": "W K9"}]),
            &json!([{"property": "KM", "a": "6.5", "b": "5.5"}])
        )
    );
    assert_eq!(pipe([a, a].concat(), &["compare"]).status, 0);
}
