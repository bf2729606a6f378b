//! Life and death, in `inspect` and in the count.

use serde_json::{Value, json};

use crate::support::{EAR, pick, pipe, row, run};

/// A typed 9x9 board with these rows in its top left corner.
fn corner(rows: &str) -> String {
    rows.split(' ')
        .chain([""; 9])
        .take(9)
        .flat_map(|row| [format!("{row:.<9}"), "\n".to_owned()])
        .collect()
}

/// The same as a record, with more nodes.
fn record(rows: &str, more: &str) -> String {
    let sgf = pipe(corner(rows), &["convert"]).out;
    format!("{}{more})", sgf.trim_end().strip_suffix(')').unwrap())
}

fn holding(list: &Value, stone: &str) -> Value {
    let holds = |item: &&Value| item["stones"].as_array().unwrap().contains(&json!(stone));
    list.as_array().unwrap().iter().find(holds).unwrap().clone()
}

fn group(rows: &str, stone: &str, options: &[&str]) -> Value {
    let found = row(corner(rows), &[&["inspect"], options].concat());
    pick(&holding(&found["groups"], stone), "status to_live to_kill by_ko proved")
}

#[test]
fn a_group_is_unsettled_if_its_life_depends_on_who_starts() {
    let three = "...XO XXXXO OOOOO";
    assert_eq!(group(three, "A8", &[]), json!(["unsettled", "B9", "B9", false, true]));
    assert_eq!(group(three, "A7", &[]), json!(["alive", null, null, false, false]));
    assert_eq!(group(".O.XO XXXXO OOOOO", "A8", &[]), json!(["dead", null, null, false, true]));
    assert_eq!(group(".O.XO XXXXO OOOOO", "B9", &[])[0], "alive");
    let six = group("...X.O ...XOO XXXXO OOOOO", "A7", &[]);
    assert_eq!((&six[0], &six[2], &six[3]), (&json!("unsettled"), &json!("B9"), &json!(true)));
}

#[test]
fn a_seki_has_two_sides() {
    for stone in ["A8", "B9"] {
        assert_eq!(group(".OOO.XO XXXXXXO OOOOOOO", stone, &[])[0], "seki");
    }
}

#[test]
fn bent_four_follows_the_rules() {
    let bent_four = "OO.XO OXXXO .XOOO XXO OOO";
    assert_eq!(group(bent_four, "B8", &["--rules", "japanese"])[0], "dead");
    let by_area = group(bent_four, "B8", &["--rules", "chinese"]);
    assert_eq!((&by_area[0], &by_area[3]), (&json!("unsettled"), &json!(true)));
}

#[test]
fn a_stone_in_atari_is_not_alive_and_its_attackers_not_dead() {
    let found = row(corner(". . ...X ..XOX"), &["inspect"]);
    assert_eq!(pick(&holding(&found["chains"], "D6"), "to_capture to_escape"), json!(["D5", "D5"]));
    assert_eq!(holding(&found["groups"], "D7")["status"], "alive");
    assert_ne!(holding(&found["groups"], "D6")["status"], "alive");
}

#[test]
fn the_sequences_are_drawn_and_can_be_written() {
    let three = corner("...XO XXXXO OOOOO");
    let text = pipe(&three, &["inspect", "--point", "A8"]).out;
    assert!(text.contains("White first: D9 is killed") && text.contains("O1"), "{text}");
    let sgf = pipe(&three, &["inspect", "--point", "A8", "--to", "sgf"]).out;
    assert!(sgf.contains(";B[ba]") && sgf.contains(";W[ba]"), "{sgf}");
    assert_eq!(row(sgf, &["validate"])["findings"], json!([]));
}

#[test]
fn an_open_board_is_never_settled() {
    for number in ["1", "3", "30", "120"] {
        let found = run(&["score", EAR, "--move", number, "--format", "jsonl"]).rows().remove(0);
        assert_eq!(pick(&found, "confidence agrees recorded"), json!(["unfinished", null, "B+2"]));
    }
    assert_eq!(row("(;B[pd];W[dp])", &["score"])["dead"], json!([]));
    assert!(run(&["score", EAR, "--move", "999"]).err.contains("there is no move 999"));
}

#[test]
fn a_small_board_whose_walls_we_must_finish_is_doubtful() {
    let walls = ". . . OOO XXOOOOOO ..XXXXXO .......X";
    let found = row(record(walls, ""), &["score"]);
    assert_eq!(found["confidence"], "doubtful", "{found}");
    assert_ne!(found["doubts"], json!([]));
}

#[test]
fn an_unsettled_group_and_a_gap_are_doubts() {
    let kinds = |rows: &str| {
        let found = row(record(rows, ";B[];W[]"), &["score"]);
        let kinds = found["doubts"].as_array().unwrap().iter().map(|doubt| doubt["kind"].clone());
        (kinds.collect::<Vec<_>>(), found["dead"].clone())
    };
    let closed = "...XOOX XXXXO.OX OOOOOOOX ..O..OX OOOOOOX XXXXXXX";
    assert!(kinds(closed).0.contains(&json!("unsettled")));
    let gap = kinds("....XO ....XO ....XO ....XO ....X ....XO ....XO ....XO ....XO");
    assert!(gap.0.contains(&json!("gap")) && gap.1 == json!([]), "{gap:?}");
}

#[test]
fn a_long_cycle_or_a_void_game_has_no_winner_where_the_rules_give_no_result() {
    let rows = "X.X.XXXXX XXXXXXXXX XOOOOOOOX XOXO.O.OX OX.XOXOXO OXXXXXXXO OOOOOOOOO O.O.OOOOO";
    let triple_ko = record(rows, ";B[ed];W[ce];B[gd];W[ee];B[cd];W[ge]");
    let found = row(&triple_ko, &["score", "--rules", "japanese"]);
    assert_eq!(pick(&found, "winner result"), json!([null, "Void"]));
    assert_ne!(found["confidence"], "settled");
    let void = "(;SZ[7]RE[Void]AB[da:dg]AW[ea:eg];B[];W[])";
    let results =
        &row(void, &["diff", "--rules", "japanese,tromp-taylor", "--komi", "0"])["results"];
    assert_eq!((&results[0]["winner"], &results[1]["winner"]), (&Value::Null, &json!("B")));
}

#[test]
fn one_group_can_be_overruled() {
    let game = "(;SZ[9]AB[ea:ei]AW[fa:fi];B[ha];W[ba];B[];W[])";
    assert_eq!(row(game, &["score"])["dead"], json!(["B9", "H9"]));
    assert_eq!(row(game, &["score", "--alive", "B9"])["dead"], json!(["H9"]));
    assert!(pipe(game, &["score", "--alive", "A1"]).err.contains("--alive names A1"));
}

#[test]
fn the_dead_stones_that_are_listed_are_those_that_are_counted() {
    let found = run(&["score", EAR, "--format", "jsonl"]).rows().remove(0);
    let taken = ["black", "white"]
        .map(|color| found["breakdown"]["dead_stones_taken"][color].as_u64().unwrap());
    assert_eq!((taken[0] + taken[1]) as usize, found["dead"].as_array().unwrap().len());
}

#[test]
fn shapes_as_books_draw_them_do_not_live_by_crawling() {
    let status = |text: &str, stone: &str| {
        holding(&row(text, &["inspect"])["groups"], stone)["status"].clone()
    };
    let side = |rows: &[&str]| format!("{}\n-----\n", rows.join("\n"));
    assert_eq!(status(&side(&[".OOOOOOOO.", ".OXXXXXXO.", ".........."]), "K2"), "dead");
    assert_eq!(status(&side(&[".OOOOOOOOO.", ".OXXXXXXXO.", "..........."]), "K2"), "unsettled");
    assert_eq!(status(&corner(". ..XO ..XO.O .XXO .OO ...O"), "C8"), "dead");
}

#[test]
fn a_crosscut_is_no_seki() {
    let found = row("(;B[jj];W[kj];B[kk];W[jk])", &["inspect"]);
    assert!(found["groups"].as_array().unwrap().iter().all(|group| group["status"] == "alive"));
}

#[test]
fn an_empty_board_of_any_size_is_about_even() {
    for size in [9, 19, 37, 52] {
        let found = row(format!("(;SZ[{size}]RU[Chinese]KM[7])"), &["score"]);
        let [low, margin, high] =
            ["margin_low", "margin", "margin_high"].map(|key| found[key].as_f64().unwrap());
        assert!(low < 0.0 && margin.abs() < 3.0 && high > 0.0, "{found}");
    }
}

#[test]
fn a_fight_that_fills_a_small_board_is_unfinished() {
    let game = "(;SZ[9]KM[7];B[ee];W[eg];B[fg];W[ff];B[ef];W[fh];B[gg];W[dg];B[gf];W[ce];B[gh];W[dc]
                ;B[ec];W[eb];B[dd];W[cd];B[fb];W[fc];B[ed];W[gb];B[db];W[fa];B[cc];W[bc];B[cb];W[gd])";
    assert_eq!(row(game, &["score"])["confidence"], "unfinished");
}

#[test]
fn stones_are_not_dead_with_nobody_there_to_take_them() {
    assert_eq!(row("(;SZ[52]AB[aa:ZY])", &["score"])["dead"], json!([]));
}
