//! The game JSON of online-go.com.

use serde_json::{Value, json};

use crate::support::{pick, pipe, row};

/// A finished 5x5 game with walls on C and D, and these members added, or removed if null.
fn game(changes: Value) -> String {
    let walls = (0..5).flat_map(|y| [json!([2, y, 1]), json!([3, y, 1])]);
    let moves: Vec<_> = walls.chain([json!([-1, -1, 1]), json!([-1, -1, 1])]).collect();
    let mut game = json!({
        "width": 5, "height": 5, "rules": "japanese", "komi": 0.5, "handicap": 0, "moves": moves,
        "initial_player": "black", "initial_state": {"black": "", "white": ""}, "black_player_id": 1,
    });
    let members = game.as_object_mut().unwrap();
    members.extend(changes.as_object().unwrap().clone());
    members.retain(|_, value| !value.is_null());
    game.to_string()
}

fn as_sgf(changes: Value) -> String {
    pipe(game(changes), &["convert", "--compact"]).out
}

#[test]
fn the_removed_stones_are_dead_and_stay_so_in_sgf() {
    let agreed = json!({"removed": "dadbdcdddeeaebecedee", "outcome": "24.5 points", "winner": 1});
    for text in [game(agreed.clone()), as_sgf(agreed)] {
        assert_eq!(pick(&row(text, &["score"]), "margin dead_from"), json!([24.5, "marks"]));
    }
}

#[test]
fn white_is_paid_for_the_handicap_as_the_game_says() {
    let paid = |rules, stones, is_paid: Value| {
        let changes = json!({"rules": rules, "handicap": stones, "score_handicap": is_paid});
        let count = row(as_sgf(changes), &["score"]);
        assert_eq!(count["komi"], 0.5);
        count["breakdown"]["handicap_compensation"]["white"].as_i64().unwrap_or(0)
    };
    assert_eq!([paid("chinese", 1, json!(true)), paid("chinese", 3, json!(false))], [1, 0]);
    assert_eq!([paid("aga", 3, json!(true)), paid("ing", 3, Value::Null)], [2, 3]);
    assert_eq!([paid("japanese", 3, Value::Null), paid("aga", 1, json!(true))], [0, 0]);
}

#[test]
fn an_uploaded_game_is_its_sgf_and_what_was_played_after_it() {
    let changes =
        json!({"original_sgf": "(;SZ[5]KM[7]PB[Ann](;B[cc]C[x])(;B[dd]))", "moves": [[0, 0, 1]]});
    assert!(
        as_sgf(changes).ends_with("KM[7]PB[Ann]GM[1]RU[Japanese](;B[cc]C[x];W[aa])(;B[dd]))\n")
    );
}

#[test]
fn handicap_stones_are_placed() {
    let nine = |more: Value| {
        let mut changes = json!({"width": 9, "height": 9, "handicap": 3, "initial_state": null});
        changes.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        as_sgf(changes)
    };
    assert!(nine(json!({"moves": [[4, 4, 1]]})).ends_with("AB[cg][gc][gg];W[ee])\n"));
    let moves = json!([[0, 0], [-1, -1], [1, 1], [-1, -1], [2, 2], [4, 4], [-1, -1]]);
    let with_passes = json!({"free_handicap_placement": true, "moves": moves});
    assert!(nine(with_passes).ends_with("AB[aa][bb][cc];W[ee];B[])\n"));
}

#[test]
fn edits_are_setup_and_take_no_turn() {
    let edited = json!({"edited": true});
    let moves =
        json!([[2, 2, 1], [3, 3, 1], [3, 3, 0, 0, edited], [0, 0, 0, 2, edited], [1, 1, 1]]);
    assert!(as_sgf(json!({"moves": moves})).ends_with(";B[cc];W[dd];AE[dd];AW[aa];B[bb])\n"));
}

#[test]
fn every_kind_of_clock_is_kept() {
    for (clock, wanted) in [
        (json!({"total_time": 600}), json!(["600", null])),
        (json!({"initial_time": 120, "time_increment": 30}), json!(["120", "30 fischer"])),
        (
            json!({"main_time": 60, "period_time": 180, "stones_per_period": 10}),
            json!(["60", "10/180 canadian"]),
        ),
        (json!({"main_time": 60, "period_time": 30, "periods": 5}), json!(["60", "5x30 byo-yomi"])),
        (json!({"per_move": 10}), json!([null, "10 simple"])),
    ] {
        assert_eq!(
            pick(&row(game(json!({"time_control": clock})), &["info"]), "time overtime"),
            wanted
        );
    }
}
