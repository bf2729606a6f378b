use serde_json::json;

use crate::support::{EAR, pipe, row, testdata};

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

#[test]
fn dead_stones_are_found_unaided_and_marks_can_be_ignored() {
    let wrongly_marked = format!("{GAME}TW[ea:gg])");
    assert_eq!(row(&wrongly_marked, &["score"])["dead"], json!([]));
    let found = row(&wrongly_marked, &["score", "--ignore-marks"]);
    assert_eq!(json!([found["dead"], found["dead_from"]]), json!([["A5"], "analysis"]));
}

#[test]
fn the_ear_reddening_game_counts_to_its_result_without_being_told() {
    let blind = std::fs::read_to_string(EAR).unwrap().replace("RE[B+2]", "");
    let found = row(&blind, &["score"]);
    assert_eq!(json!([found["result"], found["recorded"]]), json!(["B+2", null]));
    let misled = row(blind.replacen("SZ[19]", "SZ[19]RE[B+3]", 1), &["score"]);
    assert_eq!(json!([misled["margin"], misled["agrees"]]), json!([2, false]));
}

/// Once A1 is filled, White must guard against the cut at B3.
const UNFILLED: &str =
    "(;SZ[9:6]RU[Japanese]KM[0]AB[ea:ec][dc:de][ce][bf:cf]AW[da:db][cb:cd][ae:be];W[aa];B[ie]";

#[test]
fn a_record_that_stops_early_is_finished_and_one_that_was_counted_is_not() {
    let margin = |end: &str, args: &[&str]| {
        row(format!("{UNFILLED}{end})"), &[&["score"], args].concat())["margin"].as_i64().unwrap()
    };
    let as_it_stands = margin("", &["--finish", "never"]);
    assert_eq!(margin(";W[];B[]", &[]), as_it_stands);
    assert_eq!(margin("", &[]), as_it_stands + 1);
    assert_eq!(margin(";W[];B[]", &["--finish", "always"]), as_it_stands + 1);
    let added = |end: &str, rules| {
        row(format!("{UNFILLED}{end})"), &["score", "--rules", rules])["added_moves"].clone()
    };
    assert!(
        ["W B3", "W A3", "W B4"]
            .iter()
            .any(|guard| added("", "japanese").to_string().contains(guard))
    );
    assert_eq!(added(";W[];B[]", "japanese"), json!([]));
    assert_ne!(added(";W[];B[]", "chinese"), json!([]));
}

#[test]
fn the_counted_record_counts_the_same_and_keeps_its_variations() {
    let game = UNFILLED.replace(";B[ie]", "(;B[ie]C[main])(;B[ia]C[other]))");
    let counted = pipe(&game, &["score", "--to", "sgf"]).out;
    assert!(counted.contains("C[main]") && counted.contains("(;B[ia]C[other])"), "{counted}");
    let again = row(&counted, &["score"]);
    assert_eq!(
        json!([again["margin"], again["dead_from"]]),
        json!([row(&game, &["score"])["margin"], "marks"])
    );
    assert_eq!(row(&counted, &["validate"])["findings"], json!([]));
}

#[test]
fn a_resigned_game_keeps_its_winner() {
    let game = format!("{})", GAME.replace("W+5.5", "B+R"));
    let keys = ["margin", "winner", "result", "agrees"];
    let plain = row(&game, &["score"]);
    assert_eq!(json!(keys.map(|key| &plain[key])), json!([null, "B", "B+R", null]));
    let asked = row(&game, &["score", "--estimate", "--check"]);
    assert_eq!(json!(keys.map(|key| &asked[key])), json!([-6.5, "B", "B+R", null]));
    assert_eq!(row(&game, &["diff", "--rules", "all"])["winner_differs"], false);
}

#[test]
fn an_open_board_gets_an_estimate_that_contradicts_nothing() {
    let game = "(;RU[Japanese]KM[6.5]RE[B+80.5];B[pd];W[dd];B[pp];W[dp])";
    let run = pipe(game, &["score"]);
    assert!(run.out.contains("an estimate"), "{}", run.out);
    let found = row(game, &["score", "--check"]);
    assert_eq!(json!([found["confidence"], found["agrees"]]), json!(["unfinished", null]));
}

#[test]
fn an_estimate_gives_up_the_stones_that_are_said_to_be_dead() {
    // Black loses 43 stones, and the points under them.
    let margin = row("", &["score", crate::support::EAR, "--dead", "K10"])["margin"].as_f64();
    assert!(margin.is_some_and(|margin| margin < -86.0), "{margin:?}");
}

#[test]
fn a_check_names_the_slip_that_fits() {
    let with =
        |header: &str| format!("(;SZ[7]{header}AB[ca:cg]AW[da:dg][ac];B[];W[]TB[aa:bg]TW[ea:gg])");
    for (header, cause, status) in [
        ("RU[Japanese]KM[0.5]RE[W+6.5]", json!(null), 0),
        ("RU[Japanese]KM[0.5]RE[B+6.5]", json!("colours-swapped"), 1),
        ("RU[Japanese]KM[0.5]RE[W+11.5]", json!("komi"), 1),
        ("RU[Japanese]KM[0.5]RE[W+7.5]", json!("rules"), 0),
        ("RU[Japanese]KM[0.5]RE[W+21.5]", json!("dead-stone-left"), 1),
        ("RU[Chinese]KM[13]RE[W+10]", json!("stones-for-points"), 1),
        ("RU[Chinese]HA[5]KM[0.5]RE[W+7.5]", json!("handicap-compensation"), 1),
        ("RU[Japanese]KM[0.5]RE[B+30.5]", json!(null), 1),
        ("RU[Japanese]RE[W+12]", json!("komi"), 0),
        ("KM[0.5]RE[W+7.5]", json!("rules"), 0),
    ] {
        let run = pipe(with(header), &["score", "--check", "--format", "jsonl"]);
        assert_eq!((&run.rows()[0]["mismatch_cause"], run.status), (&cause, status), "{header}");
        assert_eq!(pipe(with(header), &["validate", "--results"]).status, status, "{header}");
    }
}

#[test]
fn bent_four_is_doubtful_only_where_it_is_played_out_against_a_lasting_threat() {
    let case = std::fs::read_to_string(testdata("cases/rules/bent-four-dead.sgf")).unwrap();
    for rules in ["japanese", "chinese"] {
        assert_eq!(row(&case, &["score", "--rules", rules])["confidence"], "settled");
    }
    let with_seki = std::fs::read_to_string(testdata("bent-four-and-seki.sgf")).unwrap();
    let kinds = |rules| row(&with_seki, &["score", "--rules", rules])["doubts"].to_string();
    assert!(kinds("chinese").contains("bent-four") && !kinds("japanese").contains("bent-four"));
}

#[test]
fn a_game_counts_the_same_in_every_orientation_and_colouring() {
    for moves in ["305", "325"] {
        let counted = |changes: &[&str], sign: f64| {
            let game = crate::support::run(&[&["convert", EAR], changes].concat()).out;
            let found = row(game, &["score", "--komi", "0", "--move", moves]);
            json!([
                sign * found["margin"].as_f64().unwrap() + 0.0,
                found["confidence"],
                found["chance"]
            ])
        };
        let plain = counted(&[], 1.0);
        assert_eq!(counted(&["--rotate", "90"], 1.0), plain);
        assert_eq!(counted(&["--rotate", "180", "--mirror", "horizontal"], 1.0), plain);
        assert_eq!(counted(&["--rotate", "270", "--swap-colors"], -1.0), plain);
    }
}

#[test]
fn the_count_by_area_agrees_with_the_count_by_territory() {
    let found = row("", &["score", EAR, "--rules", "chinese", "--komi", "0"]);
    assert_eq!(found["margin"], 3);
}

#[test]
fn settled_is_a_matter_of_the_chance() {
    for moves in ["100", "300", "325"] {
        let found = row("", &["score", EAR, "--move", moves]);
        let chance = found["chance"].as_f64().unwrap();
        assert_eq!(found["confidence"] == "settled", chance >= 0.86, "{found}");
        assert!((0.0..1.0).contains(&chance));
        assert!(found["unplaced"] == 0 || found["confidence"] == "unfinished");
    }
}
