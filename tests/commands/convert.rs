use serde_json::json;

use crate::support::{Scratch, pipe, row};

const TREE: &str = "(;SZ[9]C[start];B[cc]TR[cc](;W[gg];B[cg])(;W[gc]C[other]))";
const FOX: &str = "(;AP[foxwq]TC[3]TT[60]KM[0]HA[0]RE[B+3.5];B[pd])";

fn compact(text: &str, options: &[&str]) -> String {
    let run = pipe(text, &[&["convert", "--compact"], options].concat());
    assert_eq!(run.status, 0, "{}", run.err);
    run.out.replace("FF[4]CA[UTF-8]", "").trim_end().to_owned()
}

#[test]
fn json_keeps_every_byte() {
    let original = b"(;FF[4]AP[a\\:b:1]PB[\xe6\x8e?\xe6\xa3\x8b]AP[c]XYZ[][\\\\]\n;B[pd]C[soft\\\nhard\r\n\\]]\n(;W[dd];)\n(;W[]))\n";
    let scratch = Scratch::new();
    scratch.write("a.sgf", original).run(&["convert", "a.sgf", "-o", "a.json"]);
    let back = scratch.run(&["convert", "a.json", "-o", "b.sgf"]);
    assert_eq!(
        std::fs::read(scratch.path("b.sgf")).unwrap().escape_ascii().to_string(),
        original.escape_ascii().to_string()
    );
    assert!(back.err.contains("not UTF-8 kept"), "{}", back.err);
    assert!(scratch.run(&["convert", "a.sgf", "--replace-damaged"]).out.contains("PB[\u{FFFD}棋]"));
}

#[test]
fn two_byte_charsets_become_utf8() {
    // Both characters end in a byte that looks like a backslash.
    let run = pipe(b"(;CA[Shift_JIS]PB[\x95\x5c\x8f\x5c]C[a\\]])", &["convert", "--compact"]);
    assert_eq!(run.out, "(;FF[4]CA[UTF-8]PB[表十]C[a\\]])\n");
}

#[test]
fn lines_are_chosen_cut_and_stripped() {
    assert_eq!(
        compact(TREE, &["--main-line", "--strip", "comments,markup"]),
        "(;SZ[9];B[cc];W[gg];B[cg])"
    );
    assert_eq!(
        compact(TREE, &["--variation", "1", "--strip", "TR", "--set", "EV=a]"]),
        "(;SZ[9]C[start]EV[a\\]];B[cc];W[gc]C[other])"
    );
    assert_eq!(
        compact(TREE, &["--move", "2", "--strip", "C,TR"]),
        "(;SZ[9];B[cc](;W[gg])(;W[gc]))"
    );
    assert_eq!(compact("(;AB[aa];W[cc])", &["--move", "0"]), "(;AB[aa]PL[W])");
    assert_eq!(compact(TREE, &["--split", "variations"]).lines().count(), 2);
    assert_eq!(pipe(TREE, &["convert", "--strip", "SZ"]).status, 2);
}

#[test]
fn markup_komi_and_result_follow_the_board() {
    let text = "(;SZ[5:3]AB[aa:ba]LB[ea:x]AR[aa:ec];W[ab];B[])";
    assert_eq!(
        compact(text, &["--rotate", "90"]),
        "(;SZ[3:5]AB[ca:cb]LB[ce:x]AR[ca:ae];W[ba];B[])"
    );
    assert_eq!(
        compact(text, &["--rotate", "180", "--mirror", "vertical"]),
        compact(text, &["--mirror", "horizontal"])
    );
    assert_eq!(compact(&compact(text, &["--rotate", "270"]), &["--rotate", "90"]), text);
    assert_eq!(
        compact("(;PB[a]KM[6.5]RE[W+R];B[aa]TW[bb])", &["--swap-colors"]),
        "(;PW[a]KM[-6.5]RE[B+R];W[aa]TB[bb])"
    );
}

#[test]
fn reshaping_keeps_the_reading_of_a_dialect() {
    let reading = |text: &str| {
        let found = row(text, &["info"]);
        json!([found["komi"], found["result"], found["handicap"]])
    };
    assert_eq!(reading(&compact(FOX, &["--strip", "AP,TC,TT"])), json!([null, "B+3.5", 0]));
    assert_eq!(reading(&compact(FOX, &["--swap-colors"])), json!([-6.5, "W+3.5", 0]));
    assert_eq!(reading(&compact(FOX, &["--set", "KM=0"])), json!([0, "B+3.5", 0]));
    let stones = "(;AP[foxwq]RU[Chinese]KM[375]RE[W+2.5])";
    assert_eq!(reading(&compact(stones, &["--strip", "KM"])), json!([null, "W+5", 0]));
    assert_eq!(compact("(;HA[2];W[dd])", &["--mirror", "horizontal"]), "(;HA[2]AB[pp][dd];W[pd])");
}

#[test]
fn engines_get_legal_moves_and_the_user_hears_of_the_rest() {
    let text = "(;SZ[9]KM[0.5]RU[AGA]AB[cc][gg];W[ee];B[];W[ee])";
    let gtp = pipe(text, &["convert", "--to", "gtp"]);
    assert_eq!(
        gtp.out,
        "boardsize 9\nclear_board\nkomi 0.5\nset_free_handicap C7 G3\nplay W E5\nplay B pass\n"
    );
    assert!(gtp.status == 1 && gtp.err.contains("cut before move 3"), "{}", gtp.err);
    let query = pipe(text, &["convert", "--to", "katago", "--all-turns"]).rows().remove(0);
    let found =
        json!([query["initialStones"], query["moves"], query["rules"], query["analyzeTurns"]]);
    assert_eq!(
        found,
        json!([[["B", "C7"], ["B", "G3"]], [["W", "E5"], ["B", "pass"]], "aga", [0, 1, 2]])
    );
    assert!(pipe(TREE, &["convert", "--to", "gtp"]).err.contains("1 with variations left out"));
}

#[test]
fn the_table_has_a_row_for_each_stone() {
    let text = "(;SZ[9]RE[B+R]AB[ba];W[aa];B[ab];W[])";
    let wanted = "path,game,width,height,winner,move,action,color,point,x,y,captures,captured,legal\n\
        -,1,9,9,B,0,setup,B,B9,1,0,0,,true\n-,1,9,9,B,1,play,W,A9,0,0,0,,true\n-,1,9,9,B,2,play,B,A8,0,1,1,A9,true\n-,1,9,9,B,3,pass,W,,,,0,,true\n";
    assert_eq!(pipe(text, &["convert", "--to", "moves"]).out, wanted);
    assert_eq!(
        pipe(text, &["convert", "--to", "moves", "--format", "jsonl"]).rows()[2]["captured"],
        json!(["A9"])
    );
}

#[test]
fn no_file_is_replaced_unasked() {
    let scratch = Scratch::new();
    scratch.write("a.sgf", format!("{TREE}{FOX}")).write("old.sgf", "old");
    assert_eq!(scratch.run(&["convert", "a.sgf", "-o", "old.sgf"]).status, 2);
    assert_eq!(scratch.run(&["convert", "a.sgf", "-o", "a.sgf", "--force"]).status, 2);
    assert_eq!(
        (scratch.read("old.sgf"), scratch.read("a.sgf")),
        ("old".to_owned(), format!("{TREE}{FOX}"))
    );
    scratch.run(&["convert", "a.sgf", "--split", "games", "--out-dir", "out"]);
    assert!(scratch.read("out/a-0002.sgf").contains("foxwq"));
}
