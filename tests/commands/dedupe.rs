//! Which games are copies, and which copy is the best.

use serde_json::{Value, json};

use crate::support::{Scratch, column, pipe};

/// Up to 100 moves that never touch.
fn moves(count: usize) -> String {
    let node = |index: usize| {
        let [x, y] =
            [index * 37 % 10, index * 37 % 100 / 10].map(|line| char::from(b'a' + 2 * line as u8));
        format!(";{}[{x}{y}]", ["B", "W"][index % 2])
    };
    (0..count).map(node).collect()
}

/// The numbers of the games in groups, each group's best first.
fn grouped(games: &[impl AsRef<[u8]>]) -> Value {
    let text: Vec<u8> = games.iter().flat_map(|game| game.as_ref().to_vec()).collect();
    column(&pipe(text, &["dedupe", "--format", "jsonl"]).rows(), "game")
}

#[test]
fn a_file_is_not_a_copy_of_itself() {
    let scratch = Scratch::new();
    scratch.write("d/a.sgf", format!("(;PB[Ann]{})(;B[aa])", moves(60)));
    assert_eq!(scratch.run(&["dedupe", "d/a.sgf", "./d", "--check", "-o", "once.sgf"]).status, 0);
    assert_eq!(
        scratch.run(&["dedupe", "d/a.sgf", "--against", "d", "--check", "-o", "new.sgf"]).status,
        0
    );
    assert_eq!(
        ["once.sgf", "new.sgf"].map(|name| scratch.read(name).matches("(;").count()),
        [2, 2]
    );
}

#[test]
fn the_best_copy_is_sound_whole_and_annotated_unless_it_is_much_shorter() {
    let plain = |count| format!("(;{})", moves(count));
    let illegal = format!("(;{};B[aa])", moves(70));
    let annotated = |count| format!("(;{}C[Notes])", moves(count));
    let broken_name =
        [b"(;PB[\xe5\xae\x89\xe5\xae]PW[Bo]DT[2019]KM[6.5]", moves(62).as_bytes(), b")"].concat();
    assert_eq!(grouped(&[&illegal, &plain(60)]), json!([2, 1]));
    assert_eq!(grouped(&[&plain(40), &format!("(;{};B[aa])", moves(90))]), json!([2, 1]));
    let whole_name = format!("(;PB[An]PW[Bo]DT[2019]KM[6.5]{})", moves(60));
    assert_eq!(grouped(&[broken_name, whole_name.into()]), json!([2, 1]));
    assert_eq!(grouped(&[plain(62), annotated(60)]), json!([2, 1]));
    assert_eq!(grouped(&[annotated(60), plain(90)]), json!([2, 1]));
}

#[test]
fn games_that_only_begin_alike_are_kept_apart() {
    let game = |header: &str, count| format!("(;{header}{})", moves(count));
    let (ours, theirs) =
        ("PB[Ann]PW[Bo]DT[2017-11-14]RE[B+R]", "PB[Cy]PW[Di]DT[2017-11-24]RE[W+T]");
    assert_eq!(grouped(&[game(ours, 90), game(theirs, 41)]), json!([]));
    assert_eq!(grouped(&[game(ours, 90), game(theirs, 70)]), json!([]));
    assert_eq!(grouped(&[game(ours, 24), game(theirs, 24)]), json!([]));
    assert_eq!(grouped(&[game(ours, 90), game(theirs, 90)]), json!([1, 2]));
    assert_eq!(grouped(&[game(ours, 90), game("PB[安]PW[波]DT[2017-11-14]", 41)]), json!([1, 2]));
}

#[test]
fn short_games_are_copies_only_of_the_same_text() {
    let game = |name: &str, gap: &str| format!("(;PB[{name}]{gap}{})", moves(6));
    assert_eq!(grouped(&[game("Ann", ""), game("Bo", ""), game("Ann", "\r\n")]), json!([1, 3]));
    let scratch = Scratch::new();
    scratch.write("a.sgf", "(;B[aa])").write("b.sgf", "(;B[aa])");
    assert_eq!(scratch.run(&["dedupe", "a.sgf", "b.sgf", "--check"]).status, 1);
}

#[test]
fn a_folder_inside_the_input_can_be_what_it_is_held_against() {
    let scratch = Scratch::new();
    let game = |name: &str, count| format!("(;PB[{name}]{})", moves(count));
    scratch.write("all/a.sgf", game("Ann", 60)).write("all/b.sgf", game("Bo", 6));
    scratch.write("all/test/a.sgf", game("Ann", 60));
    scratch.run(&["dedupe", "all", "--against", "all/test", "-o", "train.sgf"]);
    let kept = scratch.run(&["info", "train.sgf", "--format", "jsonl"]).rows();
    assert_eq!(column(&kept, "black"), json!(["Bo"]));
}

#[test]
fn a_rematch_that_begins_alike_is_no_copy() {
    let game = |header: &str, count| format!("(;PB[Ann]PW[Bo]{header}{})", moves(count));
    assert_eq!(
        grouped(&[game("DT[2017-11-14]RE[B+R]", 90), game("DT[2018-02-01]RE[W+R]", 30)]),
        json!([])
    );
    let spellings = [game("DT[1969-12]RE[W+]", 36), game("DT[1969-11-30]RE[W+R]", 36)];
    assert_eq!(grouped(&spellings), json!([1, 2]));
}

#[test]
fn a_near_copy_is_found_whichever_comes_first() {
    let whole = moves(90);
    let mut nodes: Vec<&str> = whole.split_inclusive(']').collect();
    let shuffled = [5, 2, 1, 4, 0, 3].map(|at| nodes[60 + at]);
    nodes[60..66].copy_from_slice(&shuffled);
    let [a, b] = [whole.clone(), nodes.concat()].map(|moves| format!("(;SZ[19]{moves})"));
    assert_eq!([grouped(&[&a, &b]), grouped(&[&b, &a])], [json!([1, 2]), json!([1, 2])]);
}
