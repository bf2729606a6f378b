use serde_json::{Value, json};

use crate::support::{Scratch, column, moves, pick, pipe};

/// The master afterwards and the log, once it is seen that a second run changes nothing.
fn merged(master: &str, new: &str, options: &str) -> (String, Vec<Value>) {
    let (scratch, line) =
        (Scratch::new(), format!("merge m.sgf new.sgf --in-place --format jsonl{options}"));
    let log = scratch.write("m.sgf", master).write("new.sgf", new).words(&line).rows();
    let once = scratch.read("m.sgf");
    scratch.words(&line);
    assert_eq!(scratch.read("m.sgf"), once);
    (once, log)
}

#[test]
fn the_master_wins_and_gains_what_it_lacks() {
    let master = format!("(;PB[Ann]  KM[7.5]RE[B+R]{}C[Notes])\n", moves(45, 1));
    let copy = format!(
        "(;PB[ann99]KM[6.5]DT[2019-10-10]RE[B+R]{})(;PB[Cy]{})",
        moves(60, 1),
        moves(60, 2)
    );
    let (text, log) = merged(&master, &pipe(copy, &["convert", "--rotate", "90"]).out, "");
    assert!(
        text.starts_with("(;PB[Ann]  KM[7.5]RE[B+R]")
            && text.contains(&format!("{}C[Notes]", moves(45, 1))),
        "{text}"
    );
    assert_eq!(column(&log, "action"), json!(["merged", "added"]));
    assert_eq!(pick(&log[0], "filled moves_added kind"), json!([["date"], 15, "truncated"]));
    assert_eq!(column(log[0]["conflicts"].as_array().unwrap(), "field"), json!(["black", "komi"]));
}

#[test]
fn nothing_doubtful_is_filled_in() {
    let master = format!("(;PW[Bo]{})", moves(50, 1));
    let copy = format!("(;CA[UTF-8]AP[foxwq]PB[张\u{FFFD}]KM[0]{}{})", moves(50, 1), moves(1, 1));
    let (text, log) = merged(&master, &copy, "");
    let facts = crate::support::row(&text, &["info"]);
    assert_eq!(pick(&facts, "black komi moves variations"), json!([null, null, 50, 1]));
    assert!(log[0]["conflicts"].to_string().contains("move 51 is not legal"));
}

#[test]
fn reviews_become_one_tree() {
    let review = |comment: &str, other: &str| {
        format!("(;PB[Ann]{}(;B[bb]C[{comment}])(;B[{other}]))", moves(40, 1))
    };
    let (text, log) = merged(&review("First", "bd"), &review("Second", "bf"), "");
    assert!(
        text.contains("C[First\n\nSecond]") && text.contains("B[bd]") && text.contains("B[bf]"),
        "{text}"
    );
    assert_eq!(pick(&log[0], "notes_added variations_added"), json!([1, 1]));
}

#[test]
fn a_near_copy_becomes_a_variation_unless_it_is_skipped_or_added() {
    let master = format!("(;PB[Ann]{})\n", moves(90, 1));
    let copy = master.replace(&moves(90, 1)[6 * 70..6 * 71], ";B[bb]");
    let (text, log) = merged(&master, &copy, " --near skip");
    assert_eq!((&text, pick(&log[0], "action kind")), (&master, json!(["skipped", "near"])));
    assert_eq!(sgfkit::games(merged(&master, &copy, " --near add").0.as_bytes()).count(), 2);
    assert!(merged(&master, &copy, "").0.contains("(;B[bb]"));
}

#[test]
fn short_and_cut_games_are_added_once_and_stay_apart() {
    let (text, _) = merged("(;PB[Ann];B[pd];W[d", "(;B[aa])(;PB[Cy];B[dd])", "");
    assert_eq!(sgfkit::games(text.as_bytes()).count(), 3, "{text}");
}

#[test]
fn a_directory_gains_named_files_and_paired_names_are_listed() {
    let scratch = Scratch::new();
    scratch.write("d/2020/Cy.sgf", format!("(;PB[Cho U]{})", moves(60, 1)));
    scratch.write(
        "new.sgf",
        format!("(;CA[UTF-8]PB[张栩]{})(;PB[Cy]DT[2020]{})", moves(60, 1), moves(60, 2)),
    );
    assert_eq!(
        scratch
            .words("merge d new.sgf --in-place --name {year}/{black} --write-names n.csv")
            .status,
        0
    );
    assert_eq!(
        scratch.facts("d", "path black"),
        json!([["d/2020/Cy-2.sgf", "Cy"], ["d/2020/Cy.sgf", "Cho U"]])
    );
    assert_eq!(scratch.read("n.csv"), "Cho U,张栩\n");
    assert!(scratch.words("edit new.sgf --names n.csv").out.contains("PB[Cho U]"));
}

#[test]
fn only_the_chosen_gaps_are_filled_and_rules_must_fit_the_komi() {
    let master = format!("(;KM[7.5]{})", moves(50, 1));
    let copy = format!("(;KM[7.5]RU[Japanese]PB[ann99]DT[2019-10-10]{})", moves(50, 1));
    assert_eq!(merged(&master, &copy, "").1[0]["filled"], json!(["black", "date"]));
    assert_eq!(merged(&master, &copy, " --fill date").1[0]["filled_with"], json!(["2019-10-10"]));
}

#[test]
fn a_short_copy_is_known_after_its_players_are_respelt() {
    let game = |name, length| format!("(;PB[{name}]DT[2014-12-10]RE[B+R]{})", moves(length, 1));
    assert_eq!(merged(&game("Fan Yin", 80), &game("范胤", 26), "").1[0]["kind"], "truncated");
}
