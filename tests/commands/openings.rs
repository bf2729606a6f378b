use serde_json::{Value, json};

use crate::support::{Scratch, codes, moves, pick, pipe, row};

fn tree(games: &str, options: &str, keys: &str) -> Value {
    let line = format!("openings --format jsonl {options}");
    pipe(games, &line.split(' ').collect::<Vec<_>>())
        .rows()
        .iter()
        .map(|row| pick(row, keys))
        .collect()
}

#[test]
fn orientations_are_joined() {
    let games = "(;RE[B+R];B[pd];W[dp])(;RE[W+R];B[dd];W[pp])(;RE[B+R];B[dp];W[dd])(;HA[2]AB[pd][dp];W[dd])";
    assert_eq!(
        tree(games, "--min-games 1", "depth line games black_wins white_wins"),
        json!([[1, "Q16", 3, 2, 1], [2, "Q16 D4", 2, 1, 1], [2, "Q16 Q4", 1, 1, 0]])
    );
    assert!(pipe(games, &["openings"]).err.contains("1 game left out"));
    assert_eq!(tree(games, "--where handicap=2", "line"), json!([["B Q16 B D4 W Q4"]]));
    assert_eq!(pipe(games, &["find", "B Q16 B D4 W Q4"]).status, 0);
}

#[test]
fn a_position_counts_every_order_of_its_moves() {
    let games = "(;B[pd];W[dd];B[qp];W[cp])".repeat(2) + "(;B[qp];W[dd];B[pd];W[cp])";
    assert_eq!(
        tree(&games, "--min-games 2", "depth games by_this_move"),
        json!([[1, 2, 2], [2, 2, 2], [3, 3, 2], [4, 3, 3]])
    );
    assert_eq!(pipe(&games, &["openings"]).out.matches("  = Q16 Q4 ").count(), 1);
    let record = pipe(&games, &["openings", "--min-games", "2", "-o", "-"]).out;
    assert!(record.contains("C[2 games.\n\nA: Black D17, 2 games]"), "{record}");
}

#[test]
fn each_corner_is_a_sequence_of_its_own() {
    let game = "(;RE[B+R];B[pd];W[dp];B[cn];W[nc];B[jj];W[qf];B[pp];W[fq])";
    assert_eq!(
        tree(game, "--region O13:T19 --min-games 2", "line games black_wins white_wins"),
        json!([["Q16", 3, 2, 1], ["Q16 R14", 2, 1, 1]])
    );
    assert_eq!(
        tree("(;B[pd];W[dp];B[pp];W[qf];B[dd];W[nc])", "--region N13:T19 --depth 4", "line")[3],
        json!(["Q16 R14 tenuki O17"])
    );
}

#[test]
fn the_record_is_legal_and_every_line_is_found_as_often_as_it_says() {
    // Enough games that the steps go to disk.
    let games: String =
        (0..1500).map(|seed| format!("(;SZ[19]{})", moves(4, seed % 40 + seed % 7))).collect();
    let scratch = Scratch::new();
    let rows = scratch
        .write("a.sgf", games)
        .words("openings a.sgf --min-games 30 -o t.sgf --format jsonl")
        .rows();
    assert!(rows.len() > 20 && codes(&row(scratch.read("t.sgf"), &["validate"])).is_empty());
    for position in rows.iter().step_by(9) {
        let line = position["line"].as_str().unwrap();
        assert_eq!(
            position["games"],
            scratch
                .run(&["find", line, "a.sgf", "--region", "all", "--format", "jsonl"])
                .rows()
                .len()
        );
        assert_eq!(scratch.run(&["find", line, "t.sgf", "--variations"]).status, 0);
    }
    assert!(scratch.read("t.sgf").contains("C[1500 games.\n\nA: Black "));
}
