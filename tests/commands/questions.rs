//! The questions that a keeper asks of an archive.

use serde_json::json;

use crate::support::{column, pick, pipe, row};

fn rows(input: &str, line: &str) -> Vec<serde_json::Value> {
    pipe(input, &line.split(' ').chain(["--format", "jsonl"]).collect::<Vec<_>>()).rows()
}

fn walls(root: &str) -> String {
    format!("(;SZ[7]RU[Japanese]{root}AB[ca:cg]AW[da:dg];B[];W[]TB[aa:bg]TW[ea:gg])")
}

#[test]
fn games_are_chosen_and_grouped_by_their_findings() {
    let games = "(;PB[a];B[aa];W[aa])(;PB[b];B[aa];B[bb];W[aa])(;PB[c];B[aa])".to_owned()
        + &walls("PB[d]KM[0]RE[B+30]");
    let chosen =
        |code: &str| column(&rows(&games, &format!("info --where finding={code}")), "black");
    assert_eq!(chosen("occupied"), json!(["a", "b"]));
    assert_eq!(chosen("result-mismatch"), json!(["d"]));
    assert_eq!(pipe(&games, &["info", "--where", "finding = ocupied"]).status, 2);
    assert_eq!(
        pick(&rows(&games, "info --by finding")[0], "finding games"),
        json!(["occupied", 2])
    );
}

#[test]
fn a_player_has_her_opponents_wins_and_losses() {
    let games =
        "(;PB[Ann]PW[Bo]RE[B+R])(;PB[Bo]PW[ann]RE[W+R])(;PB[Cy]PW[Ann]RE[B+R])(;PB[Cy]PW[Bo])";
    let record = rows(games, "info --player Ann --by opponent");
    let record: Vec<_> = record.iter().map(|row| pick(row, "opponent wins losses")).collect();
    assert_eq!(record, [json!(["Bo", 2, 0]), json!(["Cy", 0, 1])]);
    assert!(pipe(games, &["info", "--player", "Ann"]).err.contains("Ann won 2 and lost 1"));
    assert_eq!(rows(games, "validate --player Ann --where opponent=Cy").len(), 1);
    assert_eq!(pipe(games, &["info", "--by", "opponent"]).status, 2);
}

#[test]
fn a_komi_has_a_basis_and_a_group_a_median_margin() {
    assert_eq!(column(&rows("(;KM[0])(;)", "info"), "komi_basis"), json!(["recorded", "assumed"]));
    let games = "(;RE[B+1])(;RE[W+9])(;RE[B+R])(;RE[B+2])(;RE[B+40])";
    assert_eq!(row(games, &["info", "--by", "komi"])["median_margin"], 1.5);
}

#[test]
fn summaries_tally_deciding_terms_and_repairs() {
    let games = walls("KM[0]RE[W+7]") + &walls("KM[-9]RE[B+2]");
    let changes = &rows(&games, "diff --rules recorded,japanese+komi=-8 --summary")[0];
    assert_eq!(pick(changes, "winner_changes decided_by"), json!([1, {"komi": 1}]));
    let repairs = rows("(;KM[6,5]RE[b+resign])(;KM[650];B[aa", "fix --summary");
    assert_eq!(pick(&repairs[0], "code changes games"), json!(["nonstandard-value", 3, 2]));
}
