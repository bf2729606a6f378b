//! A handicap is one handicap however it is written, and other setup is none.

use serde_json::{Value, json};

use crate::support::{codes, pick, pipe, row};

const PLACINGS: [&str; 4] =
    ["HA[2]AB[cg][gc]", "AP[foxwq]HA[0];B[cg];B[gc]", "HA[2];B[cg];W[];B[gc]", "HA[2]AB[cg];B[gc]"];

/// White walls off the top left corner.
fn game(placing: &str) -> String {
    format!("(;SZ[9]RU[Chinese]KM[0.5]{placing};W[ab];B[ac];W[bb];B[bc];W[];B[ee])")
}

fn query(game: &str) -> Value {
    pipe(game, &["convert", "--to", "katago"]).rows().remove(0)
}

#[test]
fn every_way_to_write_a_handicap_gives_the_same_game() {
    let seen = |game: String| {
        let paid = row(&game, &["score"])["breakdown"]["handicap_compensation"]["white"].clone();
        let gtp = pipe(&game, &["convert", "--to", "gtp"]).out;
        json!([row(&game, &["info"])["handicap"], paid, gtp, query(&game)])
    };
    let usual = seen(game(PLACINGS[0]));
    assert_eq!([&usual[0], &usual[1]], [2, 2]);
    assert!(usual[2].as_str().unwrap().contains("set_free_handicap G7 C3\nplay W A8"));
    for placing in PLACINGS {
        assert_eq!(seen(game(placing)), usual, "{placing}");
        assert!(!codes(&row(game(placing), &["validate"])).contains(&"out-of-turn"), "{placing}");
    }
}

#[test]
fn black_moves_in_a_row_are_a_handicap_on_fox_or_on_the_fixed_points() {
    for (game, wanted) in [
        ("(;AP[foxwq]HA[0]KM[0];B[qd];B[dc];B[oq];W[dp];B[cc])", json!([3, 0])),
        ("(;AP[foxwq]HA[0]KM[0];B[qd];W[dp];B[cc])", json!([0, null])),
        ("(;AP[foxwq]HA[0]KM[650];B[qd];B[qc];W[pd];W[pc])", json!([0, 6.5])),
        ("(;B[pd];B[dp];B[pp];W[dd])", json!([3, null])),
        ("(;B[qd];B[dc];W[dp])", json!([0, null])),
    ] {
        assert_eq!(pick(&row(game, &["info"]), "handicap komi"), wanted, "{game}");
    }
}

#[test]
fn fix_states_a_handicap_that_is_certain() {
    assert!(pipe(game(PLACINGS[1]), &["fix"]).out.contains("HA[2]XO[HA:0];B[cg];B[gc]"));
    let free = game("AP[foxwq]HA[0];B[hh];B[gc]");
    assert_eq!(pipe(&free, &["fix"]).out, free);
}

#[test]
fn katago_pays_what_our_count_does() {
    for (setup, wanted) in [
        ("HA[2]AB[cg][gc];W[ee]", json!([null, 7.5])),
        ("AB[cg][gc];B[ee]", json!(["0", 7.5])),
        (";B[ee];W[];B[cc]", json!(["0", 7.5])),
        ("HA[2]AB[cg][gc][cc];W[ee]", json!(["0", 9.5])),
        ("HA[2]AB[cg][gc]AW[cc];W[ee]", json!(["0", 9.5])),
    ] {
        let query = query(&format!("(;SZ[9]RU[Chinese]KM[7.5]{setup})"));
        assert_eq!(json!([query["whiteHandicapBonus"], query["komi"]]), wanted, "{setup}");
        assert_eq!(query["rules"], "chinese-ogs");
    }
}

#[test]
fn gtp_calls_no_other_setup_a_handicap() {
    let script = pipe("(;SZ[9]AB[cg][gc];B[ee])", &["convert", "--to", "gtp"]).out;
    assert!(script.ends_with("komi 0\nplay B G7\nplay B C3\nplay B E5\n"), "{script}");
}
