//! What is done with a record that has a review, which takes no engine.

use serde_json::json;

use crate::support::{Scratch, column, pick, pipe, row};

/// Ann loses 12.37 points at move 3, and Bo 12.78 at move 6. It is also the stored file of version 1.
const GAME: &str = include_str!("../../testdata/review-1.sgf");

fn rows(game: &str, arguments: &str) -> Vec<serde_json::Value> {
    pipe(game, &Vec::from_iter(format!("review --format jsonl {arguments}").split_whitespace()))
        .rows()
}

fn converted(arguments: &str) -> String {
    pipe(GAME, &Vec::from_iter(format!("convert {arguments}").split(' '))).out
}

#[test]
fn each_player_and_each_move_has_a_row() {
    let players = rows(GAME, "");
    assert_eq!(
        pick(&players[1], "player moves mean_points_lost opening endgame mistakes net visits"),
        json!(["Bo", 3, 4.35, 4.35, null, 1, "katago-g170-b6c96.bin.gz", 40])
    );
    assert_eq!(pick(&players[0]["worst"][0], "move point best"), json!([3, "A9", "G6"]));
    let moves = rows(GAME, "--per-move --player bo");
    assert_eq!(column(&moves, "move"), json!([2, 4, 6]));
    assert_eq!(
        pick(&moves[2], "color point best lead win_rate points_lost grade"),
        json!(["W", "J9", "D6", -0.18, 46.81, 12.78, "blunder"])
    );
}

#[test]
fn only_the_losers_move_decides_a_game() {
    let deciding = |game: &str| rows(game, "")[0]["deciding_move"].clone();
    let with = |game: &str, result| game.replacen("PB[", &format!("RE[{result}]PB["), 1);
    let five_moves = converted("--move 5");
    assert_eq!([deciding(GAME), deciding(&with(GAME, "W+0.5"))], [json!(null), json!(3)]);
    assert_eq!(
        [deciding(&five_moves), deciding(&with(&five_moves, "B+T"))],
        [json!(3), json!(null)]
    );
}

#[test]
fn a_player_is_summed_up_by_year_whichever_colour_she_had() {
    let earlier = GAME.replace("2026", "2025").replace("PB[Ann]PW[Bo]", "PB[Cy]PW[Ann]");
    let games = [GAME, &earlier].concat();
    let figures = |arguments| {
        rows(&games, arguments)
            .iter()
            .map(|row| pick(row, "games moves mean_points_lost"))
            .collect::<Vec<_>>()
    };
    assert_eq!(figures("--player Ann"), [json!([2, 6, 4.27])]);
    assert_eq!(figures("--player Ann --by year"), [json!([1, 3, 4.35]), json!([1, 3, 4.2])]);
    assert_eq!(figures("--by player")[0], json!([2, 6, 4.27]));
}

#[test]
fn a_review_is_turned_with_its_game() {
    let turned = converted("--rotate 90 --swap-colors");
    assert_eq!(
        pick(&rows(&turned, "--per-move")[2], "color point best lead win_rate"),
        json!(["W", "J9", "F3", 12.37, 97.05])
    );
    assert!(
        turned.contains("J9 loses 12.4 points; F3 is better") && !turned.contains("G6 is better")
    );
}

#[test]
fn a_review_of_another_game_is_not_used() {
    for (from, to, why) in [
        ("KM[7]", "KM[0.5]", "have changed since"),
        (";W[ec]", ";W[fc]", "have changed since"),
        ("SZ[9]", "SZ[9]AB[ii]", "have changed since"),
        ("version:1", "version:2", "a later sgfkit"),
        ("[2:W E7", "[2:W Z7", "damaged"),
    ] {
        let run = pipe(GAME.replacen(from, to, 1), &["review"]);
        assert!(run.status == 2 && run.err.contains(why), "{to}: {}", run.err);
    }
}

#[test]
fn a_line_of_the_engine_that_became_the_main_line_is_not_stripped() {
    let stripped = pipe(converted("--variation 2"), &["convert", "--strip", "analysis"]).out;
    assert_eq!(row(&stripped, &["info"])["moves"], 8);
    assert!(!stripped.contains("XA") && !stripped.contains("KataGo"));
}

#[test]
fn the_analysis_of_other_programs_is_stripped_and_a_persons_words_stay() {
    let game = "(;KTV[1.0];B[aa]SBKV[50]SBKS[1]LZ[x]C[Black's winrate: 55.3% (-1.2%)\n(KataGo / 1.6k playouts)\n\nOne.]\
        ;W[bb]KT[x]C[Two.\n\u{3164}\u{3164}Score: B+1\u{3164}\u{200B}];B[cc]C[* Win rate: W 56.00%\n* Score drop: B ⇣1.25\n* Visits: 123\n]\
        ;W[dd]C[0.51 0.49 0.00 0.6 v=600 weight=1.00];B[ee]C[Win rate: low. * Visits: 3])";
    let stripped = pipe(game, &["convert", "--strip", "analysis", "--compact"]).out;
    assert!(
        stripped.ends_with(
            "];B[aa]C[One.];W[bb]C[Two.];B[cc];W[dd];B[ee]C[Win rate: low. * Visits: 3])\n"
        ),
        "{stripped}"
    );
}

#[test]
fn united_copies_have_one_review_and_every_persons_line() {
    let scratch = Scratch::new();
    let plain = converted("--strip analysis")
        .replace(";B[aa]", "(;B[aa]")
        .replace("W[ia])", "W[ia])(;B[gd];W[dg]))");
    scratch.write("a.sgf", &plain).write("b.sgf", GAME).write("c.sgf", converted("--rotate 180"));
    assert_eq!(scratch.words("merge a.sgf b.sgf c.sgf -o all.sgf").status, 0);
    assert_eq!(scratch.read("all.sgf").matches("[version:1]").count(), 1);
    assert_eq!(rows(&scratch.read("all.sgf"), "--per-move"), rows(GAME, "--per-move"));
    assert_eq!(
        scratch.words("convert all.sgf --strip analysis --compact").out,
        pipe(plain, &["convert", "--compact"]).out
    );
}

#[test]
fn mistakes_become_problems() {
    let sheet =
        |player| pipe(GAME, &["render", "--problems", "--mistakes", "--player", player]).out;
    assert!(
        sheet("Ann").contains("Problem 1: Black to play\n* circle\nAnn - Bo, 2026-03-01, move 3.")
    );
    assert!(
        sheet("Bo").contains("The game had a (J9), which lost 12.8 points. About as good: b (G7).")
    );
    assert!(!sheet("Bo").contains("Problem 2"));
    let run = pipe("(;B[aa])", &["render", "--problems", "--mistakes"]);
    assert!(run.status == 2 && run.err.contains("it has no review; `sgfkit review"), "{}", run.err);
}

#[test]
fn a_report_tells_of_a_chance_that_was_missed_again_and_of_the_engines_doubts() {
    let game = GAME
        .replace("[5:B C7 -12.96 3.79 0 F4,F3 -]", "[5:B C7 -19 1 4.6 G6,F3 -]")
        .replace("[4:W E3 -14.4 2.47 0 G6,", "[4:W E3 -7 9 0 E3,");
    let report = pipe(&game, &["review"]).out;
    assert!(report.contains("A9 loses 12.4 points; G6 is better, as at move 5."), "{report}");
    assert!(report.contains("KataGo changed its mind at move 4, where it needs more visits."));
    assert!(!pipe(GAME, &["review"]).out.contains("changed its mind"));
}

#[test]
fn a_page_to_try_names_no_letter_that_it_does_not_draw() {
    let page = pipe(GAME, &["render", "--problems", "--mistakes", "--to", "player"]).out;
    assert!(page.contains("The game had J9, which lost 12.8 points. About as good: G7."));
}
