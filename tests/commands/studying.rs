//! Problems as teachers mark them, joseki, and positions that are saved to start from.

use serde_json::json;

use crate::support::{Scratch, column, moves, pick, pipe, row};

const CORNER: &str = "AB[da][ab][bb][cb][db]AW[ea][eb][ac][bc][cc][dc][ec]";

fn captions(lines: &str) -> String {
    let sheet = pipe(format!("(;{CORNER}{lines})"), &["render", "--problems"]).out;
    let answers = sheet.split("Answers").nth(1).unwrap();
    let is_b19 = answers
        .lines()
        .filter(|line| line.starts_with("19"))
        .map(|line| line[6..].trim_start().starts_with("X1"));
    let names = answers.lines().filter_map(|line| line.strip_prefix("Problem 1: "));
    Vec::from_iter(
        names
            .zip(is_b19)
            .map(|(name, is_b19)| format!("{} {name}", if is_b19 { "B19" } else { "other" })),
    )
    .join(", ")
}

#[test]
fn each_teachers_mark_tells_the_right_line_and_no_mark_tells_none() {
    for (lines, wanted) in [
        ("(;B[aa];W[ba])(;B[ba]GB[1])", "B19 correct, other wrong"),
        ("(;B[aa];W[ba]GW[1])(;B[ba])", "B19 answer, other wrong"),
        ("(;B[aa];W[ba])(;B[ba]C[+])", "B19 correct, other wrong"),
        ("(;B[aa]TR[aa];W[ba])(;B[ba])", "B19 answer, other wrong"),
        ("(;B[ba]TR[ba])(;B[aa]TR[aa];W[ba])", "B19 answer, other variation"),
        ("(;B[ba])(;B[aa]C[+5 for White])", "B19 answer, other variation"),
    ] {
        assert_eq!(captions(lines), wanted, "{lines}");
    }
}

#[test]
fn a_book_that_is_too_long_is_told_how_to_take_a_part() {
    let book = format!("(;SZ[3]{})", "(;AB[aa]AW[bb])".repeat(20_001));
    let run = pipe(book, &["render", "--problems"]);
    assert!(run.status == 2 && run.err.contains("take a part with --numbers"), "{}", run.err);
}

#[test]
fn a_position_is_saved_as_setup() {
    let game = "(;SZ[5]HA[2]RE[B+R]KM[0.5]PB[Ann]AB[ba][dd]C[Start.];W[aa];B[ab]LB[cc:A]C[Here.](;W[cc])(;W[ee]))";
    let run = pipe(game, &["convert", "--move", "2", "--as-setup", "--compact"]);
    assert!(
        run.out.ends_with("SZ[5]KM[0.5]PB[Ann]AB[ba][ab][dd]PL[W]LB[cc:A]C[Here.])\n"),
        "{}",
        run.out
    );
    assert!(run.err.contains("prisoners") && row(&run.out, &["validate"])["ok"] == true);
    let fox = pipe(format!("(;AP[foxwq]KM[375]{})", moves(3, 1)), &["convert", "--as-setup"]).out;
    assert_eq!(pick(&row(fox, &["info"]), "komi moves"), json!([7.5, 0]));
}

const JOSEKI: &str = "(;RE[B+R];B[pd];W[dp];B[pp];W[qc];B[pc];W[qd])(;RE[B+R];B[dd];W[pp];B[qq];W[pq];B[qp])\
    (;B[pd];W[qc];B[pc];W[qd])(;B[pd];W[nc];B[qf];W[qc];B[pc];W[qd])";

#[test]
fn moves_in_one_corner_are_a_joseki_unless_the_whole_board_is_asked_for() {
    let find =
        |arguments: &[&str]| pipe(JOSEKI, &[&["find", "--format", "jsonl"], arguments].concat());
    let joseki = find(&["Q16 R17 Q17 R16"]);
    assert_eq!(column(&joseki.rows(), "game"), json!([1, 2, 3]));
    assert!(
        joseki.err.contains("searched for M12:T19 in any corner, for either player (--region all"),
        "{}",
        joseki.err
    );
    let whole = find(&["Q16 R17 Q17 R16", "--region", "all"]);
    assert!(
        column(&whole.rows(), "game") == json!([3])
            && whole.err.contains("searched for the whole board")
    );
    for (moves, searched) in
        [("Q16 D4", "the whole board"), ("K10", "the whole board"), ("D4 C10", "A1:H11")]
    {
        assert!(find(&[moves]).err.contains(searched), "{moves}");
    }
}

#[test]
fn a_tree_grows_from_a_position_in_any_corner_and_for_either_player() {
    let scratch = Scratch::new();
    scratch.write("a.sgf", JOSEKI);
    let grow = |from| {
        scratch.run(&[
            "openings", "a.sgf", "--region", "M12:T19", "--from", from, "--depth", "1", "--format",
            "jsonl", "-o", "t.sgf", "--force",
        ])
    };
    for from in ["D4 C3", "Q16 R17"] {
        assert_eq!(
            Vec::from_iter(
                grow(from).rows().iter().map(|row| pick(row, "line games black_wins white_wins"))
            ),
            [json!(["Q16 R17 R16", 3, 1, 1])]
        );
    }
    assert!(scratch.read("t.sgf").contains(";B[pd];W[qc]LB[qd:A]"), "{}", scratch.read("t.sgf"));
    assert_eq!([grow("Q16 Q17").status, grow("Q16 D4").status, grow("Q16 Q16").status], [1, 2, 2]);
    let whole = scratch
        .run(&["openings", "a.sgf", "--from", "Q16 D4", "--depth", "1", "--format", "jsonl"]);
    assert_eq!(column(&whole.rows(), "games"), json!([1, 1]));
}

#[test]
fn in_a_josekis_figure_a_letter_has_one_meaning_and_a_tenuki_is_no_pass() {
    let games = [";B[pe];B[qg]", ";B[pe];B[qg]", ";B[pe];W[lc]", ";W[pe]"]
        .map(|tail| format!("(;B[qd];W[oc]{tail})"));
    let scratch = Scratch::new();
    scratch
        .write("a.sgf", games.concat())
        .words("openings a.sgf --region M12:T19 --depth 5 -o t.sgf");
    let page = scratch.words("render t.sgf --to html --all-variations").out;
    assert!(page.split("<figure").all(|figure| figure.matches("A: ").count() < 2));
    assert!(page.contains("= tenuki") && !page.contains("= pass"));
}

#[test]
fn a_referees_sheet_takes_every_option_of_a_count() {
    let options = |command| {
        let help = pipe("", &[command, "--help"]).out;
        let counting =
            help.split("Counting:").nth(1).unwrap().split("\n\n\n").next().unwrap().to_owned();
        let own = counting.lines().take_while(|line| !line.ends_with(':') || line.starts_with(' '));
        Vec::from_iter(
            own.filter_map(|line| {
                Some(line.trim().strip_prefix("--")?.split(' ').next()?.to_owned())
            }),
        )
    };
    let mut of_score = options("score");
    of_score.retain(|option| option != "move");
    assert!(of_score.len() > 10 && of_score == options("render"), "{of_score:?}");
    // The marks give Black the white stones on the right too.
    let game = "(;SZ[7]KM[0]AB[da:df]AW[ea:ef];B[dg];W[eg];B[];W[]TB[aa:cg][ea:gg])";
    for option in ["--estimate", "--ignore-marks"] {
        let result = row(game, &["score", option])["result"].as_str().unwrap().to_owned();
        assert!(
            pipe(game, &["render", option]).out.contains(&format!("Count: {result}")),
            "{option}"
        );
    }
}

#[test]
fn a_position_that_the_game_never_reaches_is_not_saved() {
    let run = pipe("(;B[aa];W[bb])", &["convert", "--move", "3", "--as-setup"]);
    assert!(run.status != 0 && run.out.is_empty() && run.err.contains("no move 3"), "{}", run.err);
}

#[test]
fn problems_keep_their_numbers_when_only_some_are_solved() {
    let book =
        ["a", "b", "c", "d"].map(|name| format!("(;SZ[5]C[{name}!]AB[ab]AW[aa];B[ba])")).concat();
    let sheet = |solves: &[&str]| {
        pipe(&book, &[&["render", "--problems", "--numbers", "2-3"], solves].concat()).out
    };
    assert!(
        sheet(&[]).contains("Problem 3") && sheet(&[]).contains("c!") && !sheet(&[]).contains("a!")
    );
    assert_eq!(sheet(&["--solve"]), sheet(&[]));
}
