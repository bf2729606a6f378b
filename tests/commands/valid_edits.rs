//! What `edit`, `convert` and `fix` write is valid, and keeps all that it was not asked to change.

use crate::support::{Scratch, codes, pipe, row};

fn written(input: &str, line: &str) -> String {
    let run = pipe(input, &line.split(' ').collect::<Vec<_>>());
    assert_eq!(run.status, 0, "{line}: {}", run.err);
    run.out.replace('\n', "")
}

#[test]
fn game_information_joins_the_node_that_has_the_rest() {
    let game = "(;GM[1]FF[4]CA[UTF-8]SZ[9];PB[a]PW[b];B[ee];W[cc])";
    for line in
        ["edit --set EV=Cup", "convert --set event=Cup", "convert --swap-colors --set KM=6,5"]
    {
        let text = written(game, line);
        assert!(text.starts_with("(;GM[1]FF[4]CA[UTF-8]SZ[9];P"), "{line}: {text}");
        assert!(!codes(&row(&text, &["validate"])).contains(&"second-game-info"), "{text}");
    }
}

#[test]
fn edit_and_convert_set_values_alike() {
    let game = "(;CA[UTF-8]FF[4]RU[x]XR[1:japanese+ko=positional];B[pd]C[kept])";
    for setting in ["KM=6,5", "result=b+resign", "RU=cn", "C=first", "date=2020/1/2"] {
        let [edited, converted] =
            ["edit", "convert"].map(|command| written(game, &format!("{command} --set {setting}")));
        assert_eq!(edited, converted);
        assert!(edited.contains("C[kept]") && edited.contains("XR") != (setting == "RU=cn"));
    }
    for (command, setting) in [("edit", "SZ=9"), ("convert", "KM=x"), ("convert", "PB=")] {
        assert_eq!(pipe(game, &[command, "--set", setting]).status, 2, "{setting}");
    }
}

#[test]
fn no_setup_lands_beside_a_move() {
    let game = "(;GM[1]FF[4]CA[UTF-8]SZ[9]HA[2]W[ee];B[aa])";
    for line in ["edit --remove HA", "convert --main-line", "convert --rotate 90", "fix"] {
        let text = written(game, line);
        let root = text.split(';').nth(1).unwrap();
        assert!(!(root.contains("AB[") && root.contains("W[ee]")), "{line}: {text}");
        assert_eq!(row(&text, &["info"])["moves"], 2, "{text}");
        assert!(text.contains("AB[") || text.contains("HA[2]"), "{text}");
    }
    assert_eq!(pipe("(;W[ee])", &["convert", "--set", "PL=B"]).status, 1);
}

#[test]
fn stored_analysis_follows_or_goes_with_a_note() {
    let game = "(;SZ[19];B[pd]LZ[0.7 45.2 600 move D4 pv D4]SBKV[80.5]SBKS[-3.25];W[dp]KT[H4sI])";
    let turned = pipe(game, &["convert", "--rotate", "180"]);
    assert!(turned.out.contains("SBKV[80.5]SBKS[-3.25]") && turned.err.contains("analysis"));
    let swapped = pipe(game, &["convert", "--swap-colors"]);
    assert!(swapped.out.contains("SBKV[19.5]SBKS[3.25]") && swapped.err.contains("analysis"));
    for run in [turned, swapped] {
        assert!(!run.out.contains("LZ[") && !run.out.contains("KT["), "{}", run.out);
    }
    assert!(written(game, "convert --main-line").contains("LZ[0.7"));
}

#[test]
fn a_guessed_charset_takes_no_new_text() {
    let scratch = Scratch::new();
    scratch.write("a.sgf", b"(;PB[\xec\xb0\xf3\xe3\xfb\xc0];B[pd])");
    let run = scratch.words("edit a.sgf --set PW=Zoë --in-place");
    assert!(run.status == 1 && run.err.contains("--encoding"), "{}", run.err);
}
