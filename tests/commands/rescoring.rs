//! Counting from the recorded result, totals by group, and reports as pages.

use serde_json::json;

use crate::support::{EAR, Scratch, column, pick, pipe, row};

/// Black down column E of 9x9 and White down F, so that Black leads by 9 either way.
fn walls(root: &str) -> String {
    let moves: String = ('a'..='i').map(|y| format!(";B[e{y}];W[f{y}]")).collect();
    format!("(;SZ[9]{root}{moves};B[];W[])\n")
}

fn counted(result: &str) -> String {
    walls(&format!("RU[Japanese]KM[0]RE[{result}]"))
}

fn margins(game: &str, args: &[&str]) -> serde_json::Value {
    column(row(game, &[&["diff"], args].concat())["results"].as_array().unwrap(), "margin")
}

#[test]
fn a_komi_given_with_a_rule_set_counts_and_that_of_a_rule_file_does_not() {
    let game = counted("B+9");
    assert_eq!(margins(&game, &["--rules", "japanese,chinese+komi=10"]), json!([9, -1]));
    assert_eq!(margins(&game, &["--rules", "chinese+komi=7.5,chinese"]), json!([1.5, 9]));
    assert_eq!(
        margins(&game, &["--rules", "japanese,chinese+komi=10", "--komi", "2"]),
        json!([7, -1])
    );
    assert_eq!(
        pick(&row(&game, &["score", "--rule", "komi=10"]), "margin komi_basis"),
        json!([-1, "given"])
    );
    assert_eq!(row(walls("KM[2]"), &["score", "--default-rules", "chinese+komi=5"])["margin"], 7);
    assert_eq!(row(walls(""), &["score", "--default-rules", "chinese+komi=5"])["margin"], 4);
    assert_eq!(row(walls("KM[2]RU[club]XR[1:japanese+komi=5]"), &["score"])["margin"], 7);
    let scratch = Scratch::new();
    scratch.write("a.sgf", &game).write("club.toml", "format = 1\nbase = \"chinese\"\nkomi = 10");
    assert_eq!(
        scratch.run(&["score", "a.sgf", "--rules", "club.toml", "--format", "jsonl"]).rows()[0]["margin"],
        9
    );
}

#[test]
fn recorded_keeps_its_terms_and_result_wherever_it_stands() {
    let game = counted("B+8");
    assert_eq!(margins(&game, &["--rules", "recorded,japanese", "--komi", "10"]), json!([8, -2]));
    assert_eq!(margins(&game, &["--rules", "recorded,recorded+komi=6.5"]), json!([8, 1.5]));
    // Only as the first does it steer.
    let second = row(&game, &["diff", "--rules", "korean,recorded"]);
    assert_eq!(
        pick(&second["results"][1], "margin terms"),
        json!([8, [{"term": "unplaced", "points": -1}]])
    );
    assert_eq!(second["results"][0]["margin"], 9);
}

#[test]
fn what_the_board_cannot_explain_is_unplaced_and_the_terms_add_up() {
    let found = row(counted("B+8"), &["score", "--from-result", "--komi", "6.5"]);
    assert_eq!(
        pick(&found, "margin unplaced confidence set_apart"),
        json!([1.5, -1, "settled", null])
    );
    let ear = std::fs::read_to_string(EAR).unwrap();
    for (result, by_area) in [("B+2", 3), ("B+3", 3), ("B+1", 1), ("0", 1)] {
        let found = row(
            ear.replace("RE[B+2]", &format!("RE[{result}]")),
            &["diff", "--rules", "recorded,chinese"],
        );
        let area = &found["results"][1];
        let terms: f64 = area["terms"]
            .as_array()
            .unwrap()
            .iter()
            .map(|term| term["points"].as_f64().unwrap())
            .sum();
        assert_eq!(
            (&area["margin"], area["shift"].as_f64()),
            (&json!(by_area), Some(terms)),
            "{result}"
        );
    }
}

#[test]
fn the_recorded_margin_chooses_the_dead_stones() {
    // The players left White's stone at B8 unmarked, which cost Black his side of the board.
    let game = walls("RU[Japanese]KM[0]AW[bb]RE[W+27]");
    assert_eq!(row(&game, &["score"])["dead"], json!(["B8"]));
    assert_eq!(
        pick(&row(&game, &["score", "--from-result"]), "margin dead unplaced"),
        json!([-27, [], 0])
    );
}

#[test]
fn a_record_that_no_count_comes_near_is_set_apart_with_its_reason() {
    for (game, reason) in [
        (counted("B+60"), "far"),
        (counted("B+8.5"), "fraction"),
        (counted("B+"), "no-margin"),
        ("(;KM[0]RE[B+3];B[pd];W[dp])".to_owned(), "unfinished"),
    ] {
        assert_eq!(row(&game, &["score", "--from-result"])["set_apart"], reason);
        let summary = row(&game, &["diff", "--rules", "recorded,chinese", "--summary"]);
        assert_eq!(pick(&summary, "counted left_out_for"), json!([0, {reason: 1}]));
    }
    assert_eq!(row(counted("B+60"), &["score", "--from-result"])["confidence"], "doubtful");
    assert!(
        pipe(counted("W+9"), &["score", "--from-result"])
            .out
            .contains("set apart: the result is far from any count (the colours swapped")
    );
}

#[test]
fn half_a_point_without_komi_is_a_doubt_that_can_be_selected() {
    let game = walls("RE[B+3.5]");
    assert_eq!(
        pick(&row(&game, &["score"]), "confidence doubts"),
        json!(["doubtful", [{"kind": "komi", "points": []}]])
    );
    assert_eq!(row(&game, &["score", "--default-komi", "5.5"])["confidence"], "settled");
    assert_eq!(
        pick(&row(&game, &["score", "--from-result"]), "margin komi confidence"),
        json!([3.5, 5.5, "doubtful"])
    );
    assert_eq!(margins(&game, &["--rules", "recorded,japanese+komi=7"]), json!([3.5, 2]));
    let both = game + &walls("RE[B+9]");
    assert_eq!(
        column(&pipe(both, &["info", "--where", "lacks_komi", "--format", "jsonl"]).rows(), "game"),
        json!([1])
    );
}

#[test]
fn changes_of_winner_come_by_group_with_their_bounds() {
    let games = [
        walls("DT[1951]RU[Japanese]KM[0]RE[B+9]"),
        walls("DT[1958]RU[Japanese]KM[0]RE[B+R]"),
        walls("DT[1963]RU[Japanese]KM[9.5]RE[W+0.5]"),
        // Two points that the board does not show leave the area result in doubt by one.
        walls("DT[1964]RU[Japanese]KM[0]RE[B+11]"),
    ];
    let rows = pipe(
        games.concat(),
        &["diff", "--rules", "recorded,chinese+komi=10", "--by", "decade", "--format", "jsonl"],
    )
    .rows();
    let keys = "decade counted left_out winner_changes winner_changes_low winner_changes_high to_white rules_komi against_komi";
    assert_eq!(pick(&rows[0], keys), json!([1950, 1, 1, 1, 1, 1, 1, 10, null]));
    assert_eq!(pick(&rows[1], keys), json!([1960, 2, 0, 0, 0, 1, 0, 10, null]));
    let text = pipe(games.concat(), &["score", "--komi", "9", "--by", "decade"]);
    assert!(
        text.out
            .contains("each game's rules and komi 9, against the recorded rules, komi and results"),
        "{}",
        text.out
    );
    assert!(
        text.out.contains("from Black to a draw: 2") && !text.err.contains("RE reproduced"),
        "{}",
        text.err
    );
}

#[test]
fn fields_choose_among_the_keys_of_the_row_and_those_of_the_game() {
    let game = walls("PB[Ann]DT[1951]RE[B+1]");
    assert_eq!(
        pipe(&game, &["score", "--fields", "black,decade,margin", "--format", "csv"]).out,
        "black,decade,margin\nAnn,1950,9\n"
    );
    let listed = pipe(
        &game,
        &["diff", "--rules", "japanese,aga+komi=2", "--fields", "black,aga+komi=2_result"],
    );
    assert_eq!(listed.out, "black  aga+komi=2_result\nAnn    B+7\n");
    let wrong = pipe(&game, &["score", "--fields", "margn"]);
    assert!(wrong.status == 2 && wrong.err.contains("did you mean `margin`"));
}

#[test]
fn an_updated_record_says_its_terms_and_keeps_the_old_ones() {
    let update = |game: &str, terms: &[&str]| {
        pipe(game, &[&["score", "--to", "sgf", "--update"], terms].concat()).out
    };
    let written = update(&counted("B+9"), &["--rules", "chinese+komi=10"]);
    assert_eq!(pick(&row(&written, &["info"]), "komi result rules"), json!([10, "W+1", "chinese"]));
    assert!(
        written.contains("XO[RU:Japanese][KM:0][RE:B+9]") && !written.contains("XR"),
        "{written}"
    );
    // In Fox's dialect neither a komi of zero nor a margin in points means what it says.
    let fox = walls("AP[foxwq]KM[375]RU[Chinese]RE[B+0.75]");
    assert_eq!(
        pick(&row(update(&fox, &["--komi", "0"]), &["info"]), "komi result"),
        json!([0, "B+9"])
    );
    assert!(update(&counted("W+R"), &["--komi", "3"]).contains("KM[0]"));
}

#[test]
fn an_estimate_says_why_its_winner_is_not_the_leader() {
    let found = row(counted("W+T"), &["score", "--estimate"]);
    assert_eq!(pick(&found, "margin winner winner_from"), json!([9, "W", "time"]));
    assert!(
        pipe(counted("W+R"), &["score", "--estimate"]).out.contains("White won by resignation")
    );
}

#[test]
fn a_player_wins_with_either_colour() {
    let games = "(;PB[Ann]PW[Bo]RE[B+R])(;PB[Bo]PW[Ann]RE[W+R])(;PB[Ann]PW[Cy]RE[W+1])(;PB[Ann]PW[Cy]RE[0])";
    assert_eq!(
        pick(&row(games, &["info", "--by", "player"]), "player games wins losses"),
        json!(["Ann", 4, 2, 1])
    );
}

#[test]
fn pages_keep_names_as_text_and_stay_short() {
    let game = walls("PB[<script>x</script>]DT[1951]KM[0]RE[B+39];B[aa];W[aa]");
    for args in [
        &["diff", "--rules", "recorded,chinese+komi=30", "--by", "black"][..],
        &["info", "--by", "black"],
        &["validate"],
        &["score", "--check"],
    ] {
        let page = pipe(&game, &[args, &["--format", "html"]].concat()).out;
        assert!(
            page.contains("<svg")
                && page.contains("&lt;script&gt;x")
                && !page.contains("<script>x"),
            "{args:?}"
        );
    }
    let [few, many] = [200, 2000]
        .map(|games| pipe("(;B[aa];W[aa])".repeat(games), &["validate", "--format", "html"]).out);
    assert!(many.len() < few.len() + 100 && many.contains("does not list 1,900 more games"));
}

#[test]
fn a_record_that_is_set_apart_is_neither_listed_nor_marked() {
    let far = counted("W+3");
    let listed = pipe(&far, &["diff", "--rules", "recorded,chinese+komi=-7", "--only", "winner"]);
    assert_eq!(listed.out, "");
    assert!(!pipe(&far, &["score", "--from-result", "--to", "sgf", "--update"]).out.contains("TB"));
}

#[test]
fn a_missing_komi_may_have_been_either_players() {
    for (result, komi) in [("B+2.5", 6.5), ("B+15.5", -6.5)] {
        assert_eq!(row(walls(&format!("RE[{result}]")), &["score"])["komi"], komi);
    }
}

#[test]
fn another_komi_moves_the_recorded_margin_without_a_count() {
    let sides = ["--rules", "recorded,recorded+komi=30,recorded+komi=31"];
    // The board gives B+9, and is not looked at.
    let found = row(counted("B+30"), &[&["diff"], &sides[..]].concat());
    assert_eq!(pick(&found, "dead set_apart confidence"), json!([null, null, "settled"]));
    let results = found["results"].as_array().unwrap();
    assert_eq!(column(results, "result"), json!(["B+30", "0", "W+1"]));
    assert_eq!(results[2]["terms"], json!([{"term": "komi", "points": -31}]));
    assert_eq!(row(counted("B+9.5"), &[&["diff"], &sides[..]].concat())["set_apart"], "fraction");
}

#[test]
fn area_follows_from_the_recorded_margin_and_the_last_neutral_point() {
    let game = std::fs::read_to_string(EAR).unwrap();
    // Before komi, a lead by area on this board is odd.
    for (recorded, by_area) in [(1, 1), (2, 3), (3, 3), (4, 5)] {
        let game = game.replace("RE[B+2]", &format!("RE[B+{recorded}]"));
        let found = row(&game, &["diff", "--rules", "recorded,chinese"]);
        let area = &found["results"][1];
        assert_eq!((&area["margin"], &found["confidence"]), (&json!(by_area), &json!("settled")));
        assert!(!area["terms"].to_string().contains("unplaced"), "{area}");
    }
}
