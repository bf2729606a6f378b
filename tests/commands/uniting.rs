//! Copies become one record that has all that a person wrote in any of them.

use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::json;

use crate::support::{Scratch, moves, pick, pipe, row};

fn game(root: &str, length: usize, tail: &str) -> String {
    format!("(;CA[UTF-8]{root}{}{tail})\n", moves(length, 1))
}

fn deduped(games: &[String]) -> String {
    pipe(games.concat(), &["dedupe", "-o", "-"]).out.replace(['\r'], "")
}

/// The master afterwards, once it is seen that a second run changes nothing.
fn merged(master: &str, new: &str) -> String {
    let scratch = Scratch::new();
    scratch.write("m.sgf", master).write("new.sgf", new).words("merge m.sgf new.sgf --in-place");
    let again = scratch.words("merge m.sgf new.sgf --check");
    assert_eq!(again.status, 0, "{}{}", again.out, scratch.read("m.sgf"));
    scratch.read("m.sgf")
}

fn facts(text: &str, keys: &str) -> serde_json::Value {
    pick(&row(text, &["info"]), keys)
}

#[test]
fn two_games_with_one_line_stay_two_and_still_leak() {
    let a = game("PB[Ann]PW[Bot]DT[2017-11-20]RE[W+R]", 90, "");
    let b = game("PB[Cy]PW[Bot]DT[2017-11-27]RE[B+R]", 90, ";B[bb];W[dd]");
    let fork = game("", 60, &moves(40, 2).replace(['a', 'c', 'e', 'g', 'i'], "b"));
    for pair in [[&a, &b], [&b, &a], [&a, &fork]] {
        assert_eq!(sgfkit::games(merged(pair[0], pair[1]).as_bytes()).count(), 2);
        assert_eq!(row(pair.map(String::clone).concat(), &["compare"])["kind"], "shared-line");
        let scratch = Scratch::new();
        scratch.write("a.sgf", pair[0]).write("b.sgf", pair[1]);
        assert_eq!(scratch.words("dedupe a.sgf --against b.sgf --check -o rest.sgf").status, 1);
        assert!(!scratch.path("rest.sgf").exists() || scratch.read("rest.sgf").is_empty());
        let parts =
            scratch.words("sample a.sgf b.sgf --parts x=1,y=1 --out-dir d --format jsonl").rows();
        assert_eq!(parts[0]["part"], parts[1]["part"]);
    }
}

#[test]
fn a_beginning_does_not_join_two_games() {
    let games = [
        game("PB[Ann]PW[Bo]DT[2017-01-02]RE[B+R]", 90, ""),
        game("", 60, ""),
        game("PB[Cy]PW[Di]DT[2018-05-06]RE[W+R]", 80, ""),
    ];
    assert_eq!(sgfkit::games(deduped(&games).as_bytes()).count(), 2);
}

#[test]
fn the_better_attested_value_stands_and_the_other_is_kept() {
    let full = game("EV[Cup]PB[Ann]PW[Bo]DT[1978]KM[4.5]RE[B+R]", 90, "");
    let plain = game("PB[Ann]PW[Bo]DT[1978-03-01]KM[5.5]", 90, "");
    let relay = game("AP[foxwq]PB[x]PW[y]DT[2018-10-20]KM[375]RU[Chinese]RE[B+R]", 99, "C[10]");
    let text = deduped(&[relay, plain.clone(), full, plain]);
    assert_eq!(
        facts(&text, "event black date komi rules_basis moves"),
        json!(["Cup", "Ann", "1978-03-01", 5.5, "assumed", 99])
    );
    for lost in ["[KM:4.5]", "[DT:2018-10-20]", "[PB:x]", "[RU:Chinese]", "C[10]"] {
        assert!(text.replace('\n', "").contains(lost), "{lost} in {text}");
    }
}

#[test]
fn only_evidence_fills_a_gap() {
    let fox = |root: &str| game(&format!("AP[foxwq]HA[0]RU[Japanese]{root}"), 90, "");
    let text =
        merged(&game("EV[Ing Cup]PB[Ann]", 90, ""), &fox("PB[x]PW[y]DT[2018]KM[650]RE[W+R]"));
    assert_eq!(facts(&text, "white date komi result"), json!([null, null, null, "W+R"]));
    assert_eq!(facts(&merged(&fox("PB[A]KM[0]"), &fox("PB[A]KM[650]")), "komi"), json!([6.5]));
}

#[test]
fn a_whole_game_outlasts_a_snapshot_and_its_result() {
    let header = "PB[A]PW[B]DT[2018-08-08]";
    let whole = game(&format!("{header}RE[W+R]"), 100, "");
    let slip = game(header, 30, ";B[bb]C[slip]");
    let text = merged(&slip, &whole);
    assert_eq!(facts(&text, "moves result variations"), json!([100, "W+R", 1]));
    assert!(text.contains("B[bb]C[slip]"));
    let resigned = game(&format!("{header}RE[B+R]"), 61, "");
    assert_eq!(facts(&merged(&resigned, &whole), "moves result"), json!([100, "W+R"]));
    let review = game(header, 100, "");
    assert_eq!(
        facts(&merged(&resigned, &review), "moves result variations"),
        json!([61, "B+R", 1])
    );
    assert_eq!(facts(&merged(&review, &resigned), "moves result"), json!([100, null]));
}

#[test]
fn marks_are_joined_by_their_points_and_keep_their_escapes() {
    let text = merged(&game("", 30, r"TR[bb:db]"), &game("", 30, r"SQ[cb][fb]LB[dd:x\:y]"));
    assert!(text.contains(r"TR[bb:db]XO[SQ:cb]SQ[fb]LB[dd:x\:y]"), "{text}");
}

#[test]
fn two_answers_to_a_problem_become_one_tree_unless_the_other_player_starts() {
    let problem =
        |answer: &str| format!("(;AB[da][ab][bb][cb][db]AW[ea][eb][ac][bc][cc][dc][ec]{answer})");
    let turned = pipe(problem(";B[aa];W[ba]"), &["convert", "--rotate", "90", "--swap-colors"]).out;
    assert_eq!(facts(&merged(&problem(";B[ba]"), &turned), "moves variations"), json!([1, 1]));
    assert_eq!(sgfkit::games(merged(&problem(";B[ba]"), &problem(";W[ba]")).as_bytes()).count(), 2);
}

#[test]
fn a_comment_in_an_unknown_charset_keeps_its_copy_apart() {
    let guessed = [b"(;C[\xec\xb0\xf3\xe3\xfb\xc0]", moves(60, 1).as_bytes(), b")"].concat();
    let scratch = Scratch::new();
    scratch.write("m.sgf", game("C[é]", 60, "")).write("new.sgf", &guessed);
    assert!(scratch.words("dedupe m.sgf new.sgf -o u.sgf").err.contains("--encoding"));
    scratch.words("merge m.sgf new.sgf --in-place");
    assert_eq!(scratch.words("merge m.sgf new.sgf --check").status, 0);
    for file in ["u.sgf", "m.sgf"] {
        assert_eq!(scratch.facts(file, "moves"), json!([[60], [60]]));
    }
}

#[test]
fn the_list_of_names_grows_and_one_relay_adds_nothing() {
    let scratch = Scratch::new();
    let game = |root: &str, seed| format!("(;{root}{})", moves(60, seed));
    scratch
        .write("m.sgf", game("PB[Ann]PW[Bo]", 1) + &game("PB[Cy]PW[Bo]", 2))
        .write("n.csv", "Cyril;Cy");
    scratch.write("new.sgf", game("PB[fan1]PW[fan2]", 1) + &game("PB[Cyr]PW[Bo]", 2));
    for _ in 0..2 {
        assert_eq!(scratch.words("merge m.sgf new.sgf --in-place --write-names n.csv").status, 0);
        assert_eq!(scratch.read("n.csv"), "Cyril;Cy\nCyril;Cyr\n");
    }
}

/// What the records say, each with the stones that lead to it.
fn contents(text: &str) -> BTreeSet<String> {
    let mut found = BTreeSet::new();
    for game in sgfkit::games(text.as_bytes()) {
        let tree = game.unwrap().to_tree();
        let mut waiting = vec![(tree.root(), String::new())];
        while let Some((node, mut line)) = waiting.pop() {
            for (name, values) in tree.properties(node) {
                if matches!(&*name, "B" | "W") {
                    line += &values[0];
                    found.insert(line.clone());
                }
                for value in values.iter().flat_map(|value| value.lines()) {
                    match &*name {
                        "C" | "TR" | "SQ" | "LB" => found.insert(format!("{line} {name}:{value}")),
                        "XO" => found.insert(format!("{line} {value}")),
                        _ => false,
                    };
                }
            }
            waiting.extend(tree.children(node).map(|child| (child, line.clone())));
        }
    }
    found
}

fn copy() -> impl Strategy<Value = String> {
    let note = prop::sample::select(&[
        "C[good]",
        "C[good\nbad]",
        "C[悪手]",
        "TR[bb]",
        "SQ[bb][bd]",
        "LB[bb:A]",
        "LB[bb:B]",
        "(;B[bf];W[bh]C[try])(",
        "(;B[bf];W[bj])(",
    ]);
    let root =
        prop::sample::select(&["", "RE[B+R]", "RE[W+R]", "KM[6.5]C[intro]", "KM[5.5]EV[Cup]"]);
    let notes =
        prop::collection::btree_map(prop::sample::select(&[1_usize, 9, 39, 59, 69]), note, 0..4);
    let length = prop::sample::select(&[60, 70, 71, 100]);
    (root, length, notes, any::<bool>()).prop_map(|(root, length, notes, has_slip)| {
        let (line, mut text) =
            (moves(length, 1), format!("(;CA[UTF-8]PB[A]PW[B]DT[2020-01-02]{root}"));
        for (index, node) in line.split_inclusive(']').enumerate() {
            text += if has_slip && index == 56 { ";B[dr]" } else { node };
            // The game goes on in the first branch, so the variation is written after it.
            text += notes.get(&index).filter(|note| !note.starts_with('(')).unwrap_or(&"");
            if notes.get(&index).is_some_and(|note| note.starts_with('(')) && index + 1 < length {
                text += "(";
            }
        }
        for (_, note) in
            notes.iter().rev().filter(|(index, note)| note.starts_with('(') && **index + 1 < length)
        {
            text += &format!("){}", &note[..note.len() - 1]);
        }
        text + ")\n"
    })
}

proptest! {
    #![proptest_config(Config { cases: 40, rng_seed: RngSeed::Fixed(24), failure_persistence: None, ..Config::default() })]

    #[test]
    fn uniting_keeps_every_comment_mark_and_move_in_any_order(copies in prop::collection::vec(copy(), 2..5)) {
        let (wanted, backwards) = (contents(&copies.concat()), Vec::from_iter(copies.iter().rev().cloned()));
        for order in [&copies, &backwards] {
            for united in [deduped(order), merged(&order[0], &order[1..].concat())] {
                prop_assert_eq!(sgfkit::games(united.as_bytes()).count(), 1);
                let lost: Vec<_> = wanted.difference(&contents(&united)).cloned().collect();
                prop_assert!(lost.is_empty(), "{:?} in {}", lost, united);
                prop_assert_eq!(&merged(&united, &order.concat()), &united);
            }
        }
    }
}

#[test]
fn the_header_decides_between_two_records_of_a_game_and_a_repeated_line() {
    let kind = |a: String, b: String| row(a + &b, &["compare"])["kind"].clone();
    let header = "PB[Ann]PW[Bo]DT[2020-01-02]RE[B+R]";
    let other_ending = ";B[bb];W[bd];B[bf];W[bh];B[bj];W[bl];B[bn];W[bp]";
    assert_eq!(kind(game(header, 100, ""), game(header, 92, other_ending)), "near");
    assert_eq!(kind(game("", 100, ""), game("", 92, other_ending)), "shared-line");
    let fox = |day: u32, length| {
        game(&format!("AP[foxwq]PB[a]PW[bot]DT[2017-10-{day}]RE[B+R]"), length, "")
    };
    assert_eq!(kind(fox(13, 100), fox(21, 90)), "shared-line");
}

#[test]
fn a_snapshot_takes_in_only_one_of_two_games() {
    let ours = game("PB[Kim]PW[Lee]DT[2001-02-03]RE[B+R]", 100, "");
    let theirs = game("PB[Cho]PW[Park]DT[2009-01-01]RE[W+R]", 60, ";B[bb];W[bd]");
    let text = merged(&game("PB[Kim]PW[Lee]", 60, ""), &(theirs + &ours));
    assert_eq!(
        crate::support::column(&pipe(text, &["info", "--format", "jsonl"]).rows(), "moves"),
        json!([100, 62])
    );
    let counted = game("PB[Kim]PW[Lee]DT[2003-05-05]RE[B+2.5]", 100, "");
    let text = merged(&game("PB[Kim]PW[Lee]DT[2001-02-03]RE[B+R]", 45, ""), &counted);
    assert_eq!(sgfkit::games(text.as_bytes()).count(), 2);
}

#[test]
fn placeholders_are_gaps_and_repeated_values_are_kept() {
    let master = game("PB[Kim]PW[Unknown]BR[?]", 60, "C[A?\nNo.]");
    let text = merged(&master, &game("PB[Kim]PW[Lee]BR[3d]GC[one][two]", 60, "C[B?\nNo.]"));
    assert_eq!(facts(&text, "white black_rank comment"), json!(["Lee", "3d", "one"]));
    assert!(text.contains("[GC:two]") && text.contains("B?\nNo."), "{text}");
    let stock = game("PB[Black]PW[White]KM[0]RU[Japanese]PC[The KGS Go Server]", 60, "");
    assert_eq!(facts(&merged(&master, &stock), "komi place"), json!([null, null]));
    assert!(
        pipe("(;XO[LB:ab:2])", &["convert", "--mirror", "diagonal"]).out.contains("XO[LB:ba:2]")
    );
}
