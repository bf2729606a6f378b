use serde_json::json;

use crate::support::{pipe, row};

/// Black holds three columns, with a dead white stone on A5; White holds the rest.
const GAME: &str = "(;SZ[7]KM[0.5]RE[W+5.5]AB[ca:cg]AW[da:dg][ac];B[];W[]";

#[test]
fn dead_stones_come_from_the_marks_or_the_user() {
    let marked = format!("{GAME}TB[aa:bg]TW[ea:gg])");
    let found = row(&marked, &["score"]);
    let keys = ["margin", "winner", "result", "dead", "confidence"];
    assert_eq!(json!(keys.map(|key| &found[key])), json!([-6.5, "W", "W+6.5", ["A5"], "settled"]));
    assert_eq!(json!([found["recorded"], found["agrees"]]), json!(["W+5.5", false]));
    assert_eq!(row(&marked, &["score", "--dead", "none"])["margin"], -21.5);
    assert_eq!(
        row(format!("{GAME})"), &["score", "--dead", "ac", "--rules", "chinese"])["margin"],
        -7.5
    );
}

#[test]
fn a_dead_point_must_hold_a_stone() {
    let run = pipe(format!("{GAME})"), &["score", "--dead", "A1"]);
    assert!(run.status == 2 && run.err.contains("A1, where there is no stone"), "{}", run.err);
}

#[test]
fn the_breakdown_can_be_checked_by_hand() {
    let wanted = "
                     Black  White
  territory             14     21
  captured in play       0      0
  dead stones taken      1      0
  komi                   0    0.5
  total                 15   21.5
";
    let out = pipe(format!("{GAME})"), &["score", "--dead", "A5"]).out;
    assert!(out.contains(wanted), "{out}");
}
