use crate::support::{Scratch, moves, pipe};

fn captions(text: &str, options: &[&str]) -> Vec<String> {
    let out = pipe(text, &[&["render", "--problems"], options].concat()).out;
    out.lines().filter_map(|line| Some(line.strip_prefix("Problem ")?.to_owned())).collect()
}

#[test]
fn problems_come_from_collections_branches_and_chains() {
    let wanted = ["1: White to play", "2: Black to play"];
    for book in [
        "(;PL[W]AB[aa]AW[bb])(;AB[cc]AW[dd])",
        "(;C[Book](;N[Chapter](;AB[aa];AW[bb]C[White to play])(;AB[cc]AW[dd])))",
        "(;AB[aa]AW[bb]PL[W];AE[aa][bb]AB[cc]AW[dd]PL[B])",
    ] {
        assert_eq!(captions(book, &[]), wanted, "{book}");
    }
    assert_eq!(
        captions("(;B[pd];W[dd];B[pp])", &["--move", "1"]),
        ["1: White to play", "1: answer"]
    );
    assert!(pipe("(;B[pd])", &["render", "--problems"]).err.contains("holds no problem"));
}

#[test]
fn correct_lines_come_first() {
    let problem = "(;AB[cc]AW[dd](;B[aa]C[The correct move is elsewhere.])(;B[ab](;W[ac];B[ad]C[Seki.RIGHT])(;W[ba];B[bb]))(;B[ca]TE[1]))";
    assert_eq!(captions(problem, &[])[1..], ["1: correct", "1: correct", "1: wrong"]);
    assert_eq!(captions(problem, &["--all-variations"])[3], "1: variation");
    let out = pipe(problem, &["render", "--problems"]).out;
    let (front, back) = out.split_once("Answers").unwrap();
    assert!(
        !front.contains("X1") && back.contains("3: Seki.\n") && !back.contains("RIGHT"),
        "{out}"
    );
}

#[test]
fn the_solvers_answer_is_marked_as_such() {
    let problem = "(;AB[ab][bb][cb][db][da]AW[ac][bc][cc][dc][ec][eb][ea]PL[W])";
    assert_eq!(captions(problem, &[]), ["1: White to play"]);
    let out = pipe(problem, &["render", "--problems", "--solve"]).out;
    let answer = out.split_once("Answers").unwrap().1;
    let (names, row) = (
        answer.lines().nth(2).unwrap(),
        answer.lines().find(|line| line.starts_with("19")).unwrap(),
    );
    assert_eq!(row.find("O1").unwrap() + 1, names.find('B').unwrap(), "{answer}");
    assert!(answer.contains("Problem 1: solver's answer\nBlack dies."), "{answer}");
}

#[test]
fn a_directory_gets_a_picture_of_each() {
    let scratch = Scratch::new();
    scratch
        .write("a.sgf", "(;AB[cc]AW[dd]C[<b>];B[aa])(;AB[cc]AW[ee])")
        .words("render a.sgf --problems --to svg --out-dir out");
    assert!(
        scratch.read("out/problem-0001.svg").contains("&lt;b&gt;")
            && scratch.path("out/problem-0002.svg").exists()
    );
    assert!(scratch.read("out/answer-0001-1.svg").contains("Problem 1: answer"));
}

#[test]
fn a_range_of_problems_keeps_its_numbers() {
    for book in ["(;(;AB[aa])(;AB[bb]PL[W])(;AB[cc]))", "(;AB[aa])(;(;AB[bb]PL[W])(;AB[cc]))"] {
        assert_eq!(captions(book, &["--numbers", "2"]), ["2: White to play"], "{book}");
        let beyond = pipe(book, &["render", "--problems", "--numbers", "4-"]);
        assert!(beyond.err.contains("only 3 problems"), "{}", beyond.err);
    }
}

#[test]
fn what_a_problem_does_not_say_is_told() {
    let book = "(;AB[aa]AW[bb])(;AB[cc]AW[dd];B[ee])";
    let sheet = pipe(book, &["render", "--problems"]);
    assert!(sheet.err.contains("1 not saying who plays") && sheet.out.contains("None for 1."));
    assert_eq!(
        captions(book, &["--to-play", "white"])[..2],
        ["1: White to play", "2: Black to play"]
    );
}

#[test]
fn a_game_answers_its_position_with_ten_moves() {
    let out =
        pipe(format!("(;SZ[19]{})", moves(40, 1)), &["render", "--problems", "--move", "5"]).out;
    assert!(out.contains("X15") && !out.contains("O16"), "{out}");
}
