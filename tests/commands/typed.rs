//! Positions as people type them, and as we draw them.

use serde_json::{Value, json};

use crate::support::{EAR, column, pick, pipe, row, run};

/// The size, and the stones of each colour.
fn stones(text: &str) -> Value {
    let sgf = pipe(text, &["convert"]);
    assert_eq!(sgf.status, 0, "{text}\n{}", sgf.err);
    let board =
        &pipe(sgf.out, &["render", "--no-coordinates", "--region", "all", "--no-markup"]).out;
    let rows =
        board.lines().filter(|line| line.starts_with([' ', '(']) && line.contains(['.', 'X', 'O']));
    rows.map(|line| line.replace([' ', '(', ')'], "").replace('+', ".")).collect()
}

#[test]
fn a_diagram_is_the_same_however_it_is_typed() {
    for text in [
        ".XO.\nXXO.\n.OO.\n....\n",
        ". X O .\r\nX X O .\r\n. O O .\r\n. . . .",
        "\u{FEFF}Problem 1, by Ann.\n\n  . x o .\n  x x o .\n  . o o +\n  . . . .\n\nThat is all.\n",
        ".XO.\n\nXXO.\n\n.OO.\n\n....\n",
        ".XO.\rXXO.\r.OO.\r....\r",
        "  A B C D\n4 . X O . 4\n3 X X O . 3\n2 . O O . 2\n1 . . . . 1\n  A B C D\n",
        " abcd\n1.XO.\n2XXO.\n3.OO.\n4....\n",
        "+---------+\n| . X O . |\n| X X O . |\n| . O O . |\n| . . . . |\n+---------+\n",
        "-\tB\tW\t-\nB\tB\tW\t-\n-\tW\tW\t-\n-\t-\t-\t-\n",
        ". # 0 .\n# # 0 .\n. 0 0 .\n. . . .\n",
        "$$ A title\n$$ ---------\n$$ | . X O . |\n$$ | X X O a |\n$$ | . W Q , |\n$$ | . . . . |\n$$ ---------\n",
    ] {
        assert_eq!(stones(text), json!([".XO.", "XXO.", ".OO.", "...."]), "{text}");
    }
}

#[test]
fn a_part_of_a_board_lies_against_its_edges() {
    let text = "$$Wc Ko (3 at 1)\n$$ . X O . |\n$$ X 2 1 O |\n$$ . X O . |\n$$ --------+\n";
    assert_eq!(pick(&row(text, &["info"]), "width moves"), json!([19, 3]));
    let moves = pipe(text, &["replay", "--format", "jsonl"]).rows();
    assert_eq!(
        (column(&moves, "point"), column(&moves, "color")),
        (json!(["S2", "R2", "S2"]), json!(["W", "B", "W"]))
    );
}

#[test]
fn a_faulty_diagram_is_refused_with_its_line() {
    for (text, cause) in [
        ("T\n. X .\n. X\n. . .\n", "line 3 of the diagram has 2 points"),
        (". X .\n. & .\n. . .\n", "line 2 of the diagram has `&`"),
    ] {
        let run = pipe(text, &["info"]);
        assert!(run.status == 1 && run.err.contains(cause), "{}", run.err);
    }
}

#[test]
fn diagrams_that_do_not_go_on_are_games_of_their_own() {
    let text = "One, White to play\nX..\n...\n...\n\nTwo\nO...\n....\n\nThree\n..\nX.\n";
    let games = pipe(text, &["info", "--format", "jsonl", "--fields", "width,PL,C"]).rows();
    assert_eq!(column(&games, "width"), json!([3, 4, 2]));
    assert_eq!((&games[0]["PL"], &games[1]["C"]), (&json!("W"), &json!("Two")));
}

#[test]
fn our_own_drawings_are_read_back() {
    let game = std::fs::read_to_string(EAR).unwrap();
    let (wanted, fingerprint) = (stones(&game), &row(&game, &["info"])["fingerprint"]);
    for form in ["ascii", "unicode", "sensei"] {
        assert_eq!(stones(&run(&["render", EAR, "--to", form]).out), wanted, "{form}");
        let figures = run(&["render", EAR, "--to", form, "--per-figure", "60"]).out;
        assert_eq!(&row(figures, &["info"])["fingerprint"], fingerprint, "{form}");
    }
    let corner = |text: &str| {
        pipe(text, &["render", "--region", "top-right", "--no-header"]).out.replace(['(', ')'], " ")
    };
    let (first, second) = (corner(&game), corner(&corner(&game)));
    assert_eq!(
        first.lines().take(11).collect::<Vec<_>>(),
        second.lines().take(11).collect::<Vec<_>>()
    );
}

#[test]
fn a_diagram_in_a_comment_does_not_make_a_record_one() {
    let old = "(\n;\nGaMe[1]Comment[\n. X .\n. O .\n]\n;Black[pd]\n)";
    assert_eq!(pick(&row(old, &["info"]), "format moves"), json!(["sgf", 1]));
}

#[test]
fn the_player_to_play_may_be_named_in_many_ways() {
    for words in
        ["W to play", "White’s turn", "白先", "백선", "White to play and force Black to connect"]
    {
        let sgf = pipe(format!("{words}\n.XO.\nXXO.\n.OO.\n....\n"), &["convert"]).out;
        assert!(sgf.contains("PL[W]"), "{sgf}");
    }
    assert!(!pipe("How to play\n.XO.\nXXO.\n.OO.\n....\n", &["convert"]).out.contains("PL["));
}

#[test]
fn a_position_without_an_answer_says_so() {
    let out = pipe(". X . X O .\nX X X X O .\nO O O O O O\n. O . O . O\n", &["inspect"]).out;
    assert!(out.contains("Black to play has no answer: no move was found"), "{out}");
}
