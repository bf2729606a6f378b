use serde_json::json;

use crate::support::{EAR, codes, pipe, row, run};

const KO: &str = "(;SZ[9]AB[ab][ba]AW[bb][ca]\n;W[aa];B[ba])";

#[test]
fn a_clean_game_prints_nothing() {
    let run = run(&["validate", EAR, "--strict"]);
    assert_eq!((run.status, run.out.as_str()), (0, ""));
}

#[test]
fn piped_findings_take_one_line() {
    let run = pipe(KO, &["validate"]);
    let wanted = "-:2:8: error[ko]: move 2 (Black B9) retakes a ko at once, repeating the starting position\n";
    assert_eq!((run.status, run.out.as_str()), (1, wanted));
}

#[test]
fn full_findings_show_the_source_and_the_board() {
    let wanted = "\
error[ko]: move 3 (Black B3) retakes a ko at once, repeating the position after move 1
 --> -:1:39
1 | ...]AB[ab]AW[bb][ca];B[ba];W[aa];B[ba])
  |                                  ^^^^^
  |    A B C D
  |  3[O(X)O . 3
  |  2 X O . . 2
  |  1 . . . . 1
  |    A B C D
  | ( ) this move, [ ] the one before, at A3
  | the board is again as move 1 (Black B3) left it

";
    assert_eq!(
        pipe("(;SZ[4:3]AB[ab]AW[bb][ca];B[ba];W[aa];B[ba])", &["validate", "--style", "full"]).out,
        wanted
    );
}

#[test]
fn severities_can_be_changed() {
    let twice = "(;GM[1];B[aa];B[bb])";
    assert_eq!(pipe(twice, &["validate"]).status, 0);
    assert_eq!(pipe(twice, &["validate", "--strict"]).status, 1);
    assert_eq!(pipe(twice, &["validate", "--deny", "out-of-turn"]).status, 1);
    let allowed = row(KO, &["validate", "--allow", "ko"]);
    assert_eq!((&allowed["ok"], &allowed["legal"]), (&json!(true), &json!(false)));
    assert_eq!(pipe(KO, &["validate", "--allow", "kos"]).status, 2);
}

#[test]
fn quirks_are_counted_and_shown_on_request() {
    let quirky = "(;TM[5h]XY[1];B[aa])";
    let run = pipe(quirky, &["validate"]);
    assert!(run.out.is_empty() && run.err.contains("2 quirks not shown"), "{}", run.err);
    assert_eq!(pipe(quirky, &["validate", "--all"]).out.lines().count(), 2);
    assert_eq!(row(quirky, &["validate", "--summary"])["findings"], 1);
}

#[test]
fn a_forfeit_is_faithful_but_not_legal() {
    let found = row(KO.replace("SZ[9]", "SZ[9]RE[W+F]"), &["validate"]);
    assert_eq!(codes(&found), ["forfeit-move"]);
    assert_eq!(
        json!([found["ok"], found["legal"], found["first_illegal_move"]]),
        json!([true, false, 2])
    );
}

#[test]
fn variations_are_checked_unless_left_out() {
    let record = "(;SZ[9];B[ee](;W[cc])(;W[dd])(;W[ee]))";
    let found = row(record, &["validate"]);
    assert_eq!(
        json!([found["ok"], found["legal"], found["findings"][0]["variation"]]),
        json!([false, true, 2])
    );
    assert_eq!(pipe(record, &["validate", "--main-line"]).status, 0);
}

#[test]
fn a_header_quirk_does_not_hide_a_move() {
    let found = row("(;KM[some]DT[2023-13-01]HA[x];B[aa];W[aa])", &["validate"]);
    assert_eq!(
        codes(&found),
        ["unreadable-value", "impossible-date", "nonstandard-value", "occupied"]
    );
}

#[test]
fn a_collection_is_held_against_its_first_game() {
    let rows = pipe("(;FF[4])(;FF[3])(;FF[4])", &["validate", "--format", "jsonl"]).rows();
    assert_eq!(
        rows.iter().map(codes).collect::<Vec<_>>(),
        [vec![], vec!["several-games", "mixed-collection"], vec![]]
    );
}

#[test]
fn codes_are_explained() {
    assert!(run(&["explain", "ko"]).out.contains("retakes a ko"));
    assert!(run(&["explain", "bad-date"]).err.contains("similar:"));
}
