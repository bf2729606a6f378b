use serde_json::{Value, json};

use crate::support::{EAR, Scratch, column, pick, pipe, row, run};

/// Some keys of each match in one game.
fn matches(game: &str, args: &[&str], keys: &str) -> Value {
    let found = pipe(game, &[&["find", "--format", "jsonl"], args].concat()).rows();
    found
        .iter()
        .flat_map(|row| row["matches"].as_array().unwrap())
        .map(|hit| pick(hit, keys))
        .collect()
}

#[test]
fn a_position_is_found_in_any_orientation() {
    let (scratch, ear) = (Scratch::new(), |edit: &str| run(&["convert", EAR, edit]).out);
    scratch
        .write("g/a.sgf", ear("--rotate=270"))
        .write("g/b.sgf", ear("--swap-colors"))
        .write("g/c.sgf", "(;B[pd])");
    let find = |options: &[&str]| {
        scratch.run(&[&["find", EAR, "g", "--move", "126", "--format", "jsonl"], options].concat())
    };
    let found = find(&[]).rows();
    assert_eq!(
        pick(&found[0]["matches"][0], "move orientation swapped corner next"),
        json!([126, "rotate-270", false, "A19", "B K11"])
    );
    assert_eq!(pick(&found[0], "black date"), json!(["Yasuda Shusaku", "1846-09-11,14,15"]));
    let summary = find(&["--swap-colors", "--summary"]).rows();
    assert_eq!(
        pick(&summary[0], "next matches black_wins white_wins last_year"),
        json!(["B K11", 2, 2, 0, 1846])
    );
    assert_eq!((found.len(), summary.len(), find(&["--no-symmetry"]).status), (1, 1, 1));
}

#[test]
fn a_diagram_may_have_edges_and_wildcards() {
    let game = "(;SZ[9];B[ee];W[ef];B[ia];W[ib];B[hb])";
    assert!(pipe(game, &["find", "XO"]).out.starts_with("-: move 2, 4, 5\n"));
    assert!(pipe(game, &["find", "+--/|XO/|.?"]).out.starts_with("-: move 4\n"));
    assert!(pipe(game, &["find", "XO/X"]).err.contains("row 2 has 1 points"));
    assert_eq!(matches(game, &["XO", "--to-play", "white"], "move"), json!([[5]]));
    assert_eq!(matches(game, &["XO", "--moves", "3-4"], "move"), json!([[4]]));
}

#[test]
fn moves_are_a_pattern_however_they_are_typed() {
    for typed in ["Q16 D4", "q16,d4", "B Q16; W D4", "1. Q16 2. D4", "W D4 black Q16", "Q16-D4"] {
        assert_eq!(matches("(;B[dd];W[pp];B[dp])", &[typed], "move"), json!([[2]]), "{typed}");
    }
    assert_eq!(matches("(;SZ[9];B[ee])", &["E5", "--size", "9"], "move"), json!([[1]]));
    for (typed, cause) in [("Q16 I4", "move 2, `I4`, is not a point"), ("Q16 Q16", "is on a stone")]
    {
        let refused = pipe("(;B[pd])", &["find", typed]);
        assert!(refused.status == 2 && refused.err.contains(cause), "{}", refused.err);
    }
}

#[test]
fn variations_are_searched_on_request() {
    let game = "(;RE[B+R];B[pd](;W[dd])(;W[dp];B[pp]))";
    assert_eq!(matches(game, &["Q16 D4"], "move"), json!([]));
    assert_eq!(matches(game, &["Q16 D4", "--variations"], "move variation"), json!([[2, 1]]));
    assert_eq!(
        matches(game, &["Q16", "--variations", "--region", "all"], "move variation"),
        json!([[1, 0]])
    );
    assert_eq!(row(game, &["find", "Q16 D4", "--variations", "--summary"])["black_wins"], 0);
}

#[test]
fn a_local_reply_may_come_later() {
    let games = "(;B[pd];W[qf];B[dp];W[dd];B[nc])(;B[dd];W[cf];B[fc])(;B[pd];W[qf];B[dp];W[qc])(;B[pd];W[qf];B[dd])";
    let args = ["find", "Q16 R14", "--region", "N13:T19", "--local", "--summary"];
    let rows = pipe(games, &[&args[..], &["--format", "jsonl"]].concat()).rows();
    let rows: Value = rows.iter().map(|row| pick(row, "next matches elsewhere_first")).collect();
    assert_eq!(rows, json!([["B O17", 2, 1], [null, 1, 1], ["W R17", 1, 1]]));
    assert!(pipe(games, &args).out.contains("In 75.0% of the matches"));
}

#[test]
fn a_shape_that_a_ko_remakes_counts_once() {
    let ko = "(;SZ[9]AB[ba][ab][bc]AW[ca][db][cc][bb];B[cb];W[hh];B[hi];W[bb];B[gg];W[gh];B[cb])";
    assert_eq!(matches(ko, &["?XO?/X.XO/?XO?"], "move remade"), json!([[1, false], [7, true]]));
    assert_eq!(row(ko, &["find", "?XO?/X.XO/?XO?", "--summary"])["matches"], 1);
}

#[test]
fn the_games_found_are_listed_and_written() {
    let scratch = Scratch::new();
    scratch.write("c.sgf", "(;PB[Ann]EV[Cup]DT[2001-02-03];B[pd];W[dp])(;PB[Cy];B[pd];W[dd])");
    let listed = scratch.run(&["find", "Q16 D4", "c.sgf", "-o", "found.sgf"]).out;
    assert!(listed.starts_with("c.sgf (game 1): move 2  (Ann - ?, 2001-02-03)\n"), "{listed}");
    assert_eq!(scratch.facts("found.sgf", "black"), json!([["Ann"]]));
    let rows =
        scratch.words("find Q16 c.sgf --region all --fields event,moves --format jsonl").rows();
    assert_eq!((column(&rows, "event"), &rows[0]["moves"]), (json!(["Cup", null]), &json!([1])));
}

#[test]
fn an_oblong_corner_holds_a_symmetric_shape_once() {
    let games = "(;B[pd];W[qc];B[pc])(;B[pd];W[qc];B[qd])";
    let tally = row(games, &["find", "Q16 R17", "--region", "N12:T19", "--summary"]);
    assert_eq!(pick(&tally, "next matches"), json!(["B Q17", 2]));
}

#[test]
fn a_diagram_that_starts_with_its_edge_follows_two_dashes() {
    assert_eq!(pipe("(;B[sa])", &["find", "--", "--+/.X|/..|"]).status, 0);
    assert!(pipe("(;B[sa])", &["find", "--+/.X|/..|"]).err.contains("use '-- --+/.X|/..|'"));
}

#[test]
fn a_short_flag_with_its_value_may_stand_before_the_pattern() {
    assert_eq!(pipe("(;B[pd])", &["find", "-q", "-j1", "Q16"]).status, 0);
}
