//! What an audit accuses and proposes, and what a count writes into a record.

use serde_json::{Value, json};

use crate::support::{EAR, Scratch, column, pick, pipe, row};

/// Black down column E of 9x9 and White down F, so that Black leads by 9 either way.
fn walls(root: &str) -> String {
    let moves: String = ('a'..='i').map(|y| format!(";B[e{y}];W[f{y}]")).collect();
    format!("(;SZ[9]{root}{moves};B[];W[])\n")
}

/// The game of 1846, which Black won by 2 without komi. Its last moves are left to us.
fn ear(komi: &str, result: &str) -> String {
    let game = std::fs::read_to_string(EAR).unwrap();
    game.replace("KM[0]", &format!("KM[{komi}]")).replace("RE[B+2]", &format!("RE[{result}]"))
}

fn severity(game: &str) -> Value {
    let found = row(game, &["validate", "--results"]);
    let mut findings = found["findings"].as_array().unwrap().iter();
    findings
        .find(|found| found["code"] == "result-mismatch")
        .map_or(json!(null), |found| found["severity"].clone())
}

fn updated(game: &str, terms: &[&str]) -> String {
    pipe(game, &[&["score", "--to", "sgf", "--update"], terms].concat()).out
}

#[test]
fn a_near_miss_is_a_note_and_a_margin_out_of_reach_an_error_in_every_report() {
    for (game, wanted) in [
        (ear("0", "B+2"), json!(null)),
        (ear("0", "B+3"), json!("note")),
        (ear("0", "0"), json!("note")),
        (ear("0", "B+12"), json!("error")),
        (ear("5", "B+2"), json!("error")),
        (walls("RU[Japanese]KM[0]RE[B+8]"), json!("note")),
        (walls("RU[Japanese]KM[0]RE[W+9]"), json!("error")),
        (walls("RU[Japanese]RE[B+3]"), json!("note")),
    ] {
        let is_error = wanted == "error";
        assert_eq!(severity(&game), wanted, "{game}");
        assert_eq!(row(&game, &["score"])["mismatch"], is_error);
        let check = pipe(&game, &["score", "--check"]);
        assert_eq!((check.status == 1, !check.out.is_empty()), (is_error, is_error));
        let page = pipe(&game, &["score", "--check", "--format", "html"]).out;
        assert_eq!(page.contains("Mismatch, "), is_error);
        let table = pipe(&game, &["score", "--check", "--to", "corrections"]).out;
        assert_eq!(table.lines().count() == 2, is_error, "{table}");
    }
}

#[test]
fn a_doubtful_count_accuses_beyond_its_doubts_and_not_within_them() {
    let text = std::fs::read_to_string(crate::support::testdata("bent-four-and-seki.sgf")).unwrap();
    let game = |result: &str| text.replacen(";", &format!(";RU[Chinese]KM[0]RE[{result}]"), 1);
    let found = row(game("?"), &["score"]);
    assert_eq!(found["confidence"], "doubtful");
    let result = |margin: i64| format!("{}+{}", if margin > 0 { "B" } else { "W" }, margin.abs());
    let high = found["margin_high"].as_i64().unwrap();
    assert_eq!(severity(&game(&result(high))), json!(null));
    assert_eq!(severity(&game(&result(high + 20))), "error");
}

#[test]
fn a_correction_is_proposed_only_where_one_slip_fits_a_sure_count() {
    for (game, wanted) in [
        (walls("RU[Japanese]KM[0.5]RE[W+8.5]"), json!([0.5, "B+8.5"])),
        (walls("RU[Japanese]KM[0.5]RE[B+2.5]"), json!([6.5, "B+2.5"])),
        // Both the other winner and a komi of 6.5 would explain it.
        (walls("RU[Japanese]KM[11.5]RE[B+2.5]"), json!([11.5, "B+2.5"])),
        // The komi would rest on our finishing moves.
        (ear("0", "W+4.5"), json!([0, "W+4.5"])),
        // Japanese rules never count in stones.
        (walls("RU[Japanese]KM[-11]RE[B+10]"), json!([-11, "B+10"])),
    ] {
        let scratch = Scratch::new();
        scratch.write("a.sgf", &game);
        assert_eq!(scratch.words("score a.sgf --check --to corrections -o t.csv").status, 1);
        scratch.words("edit --table t.csv --in-place");
        assert_eq!(scratch.facts("a.sgf", "komi result"), json!([wanted]), "{game}");
    }
}

#[test]
fn an_update_never_puts_our_near_miss_in_the_place_of_the_players_count() {
    let facts = |game: String| pick(&row(game, &["info"]), "komi result");
    assert_eq!(facts(updated(&ear("0", "B+3"), &["--komi", "6"])), json!([0, "B+3"]));
    assert_eq!(facts(updated(&ear("0", "B+2"), &["--komi", "6"])), json!([6, "W+4"]));
    let followed = updated(&ear("0", "B+3"), &["--komi", "6", "--from-result"]);
    assert_eq!(facts(followed), json!([6, "W+3"]));
    assert_eq!(facts(updated(&walls("KM[0]RE[W+9]"), &[])), json!([0, "B+9"]));
    assert_eq!(facts(updated(&walls("KM[0]RE[B+2.5]"), &[])), json!([0, "B+2.5"]));
    let said = pipe(ear("0", "B+3"), &["score", "--to", "sgf", "--update"]).err;
    assert!(said.contains("not updated") && said.contains("--from-result"), "{said}");
}

#[test]
fn an_update_writes_assumed_terms_only_where_the_result_needs_them() {
    let plain = updated(&walls(""), &[]);
    assert!(
        plain.contains("RE[B+9]") && !plain.contains("RU[") && !plain.contains("KM["),
        "{plain}"
    );
    // A komi of 7.5 alone would be read as Chinese rules.
    let other = updated(&walls(""), &["--default-komi", "7.5"]);
    assert!(other.contains("RU[Japanese]") && other.contains("KM[7.5]"), "{other}");
}

#[test]
fn added_moves_are_named_as_ours_and_stones_in_doubt_are_not_marked() {
    assert_eq!(updated(&ear("0", "B+2"), &[]).matches("sgfkit added the moves").count(), 1);
    let game = std::fs::read(crate::support::testdata("bent-four-and-seki.sgf")).unwrap();
    let run = pipe(game, &["score", "--rules", "chinese", "--to", "sgf"]);
    assert!(!run.out.contains("TB[") && run.err.contains("stones are in doubt"), "{}", run.err);
}

#[test]
fn half_a_point_without_komi_is_never_counted_with_none() {
    for (result, komi, winner) in [("W+0.5", 9.5, "W"), ("B+2.5", 6.5, "B"), ("W+30.5", 6.5, "W")] {
        let game = walls(&format!("RU[Japanese]RE[{result}]"));
        assert_eq!(
            pick(
                &row(&game, &["score"]),
                "komi komi_basis result winner winner_from confidence agrees"
            ),
            json!([komi, "assumed", result, winner, "record", "doubtful", null])
        );
        let diff = row(&game, &["diff", "--rules", "japanese,chinese"]);
        let sides = diff["results"].as_array().unwrap();
        assert_eq!(column(sides, "winner"), json!([winner, winner]));
        assert_eq!(column(sides, "komi"), json!([komi, komi]));
        for terms in [&[][..], &["--from-result"], &["--rules", "chinese"]] {
            let written = updated(&game, terms);
            assert!(
                written.contains(&format!("RE[{result}]")) && !written.contains("KM["),
                "{written}"
            );
        }
        assert_eq!(row(&game, &["score", "--move", "18"])["komi"], 6.5);
        assert_eq!(row(&game, &["score", "--komi", "0"])["result"], "B+9");
    }
}

/// Black's H8 and White's B8 and B2 are dead.
fn with_dead_stones() -> String {
    walls("RU[Japanese]KM[0.5]AB[hb]AW[bb][bh]")
}

#[test]
fn stones_that_a_list_leaves_out_are_a_doubt_unless_they_are_called_alive() {
    let game = with_dead_stones();
    let found = row(&game, &["score", "--dead", "B8"]);
    assert_eq!(
        pick(&found, "dead confidence doubts"),
        json!([["B8"], "doubtful", [{"kind": "group", "points": ["H8", "B2"]}]])
    );
    for named in [&["--dead", "B8,B2,H8"][..], &["--dead", "B8,B2", "--alive", "H8"]] {
        assert_eq!(row(&game, &[&["score"], named].concat())["doubts"], json!([]));
    }
    let kept = row(&game, &["score", "--dead", "none", "--rules", "tromp-taylor"]);
    assert_eq!(kept["doubts"], json!([]));
}

#[test]
fn a_chain_can_be_added_to_those_found_or_marked() {
    let game = with_dead_stones();
    let dead =
        |game: &str, named: &[&str]| row(game, &[&["score"], named].concat())["dead"].clone();
    assert_eq!(dead(&game, &["--dead", "+B8"]), json!(["B8", "H8", "B2"]));
    assert_eq!(dead(&game, &["--dead", "+B8", "--alive", "H8"]), json!(["B8", "B2"]));
    assert_eq!(dead(&game, &["--dead", "+F1"]).as_array().unwrap().len(), 12);
    let marked = game.replace(";W[])", ";W[]TB[bb])");
    assert_eq!(dead(&marked, &["--dead", "+H8,+B2"]), json!(["B8", "H8", "B2"]));
    let both = pipe(&game, &["score", "--dead", "+F1", "--alive", "F9"]);
    assert!(both.status == 2 && both.err.contains("both dead and alive"), "{}", both.err);
    let drawn = |named: &[&str]| pipe(&game, &[&["render"], named].concat()).out;
    assert_eq!(drawn(&["--dead", "+B8", "--alive", "H8"]), drawn(&["--alive", "H8"]));
    assert_eq!(drawn(&["--dead", "+B8"]), drawn(&["--overlay", "count"]));
}
