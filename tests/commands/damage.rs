//! One damaged game costs no other, and stays known as damaged.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};

use crate::support::{Scratch, codes, pick, pipe, row};

#[derive(Clone, Copy, Debug)]
enum Style {
    FullHeader,
    PlayersOnly,
    Problem,
    TitledProblem,
    MovesOnly,
    EmptyRoot,
}

#[derive(Clone, Copy, Debug)]
enum Loss {
    End,
    Start,
    LastParen,
}

/// Every game of a style has its own stones, comments and, for some numbers, variations.
fn game(style: Style, number: usize) -> String {
    let point = |index: usize| {
        let at = (index * 37 + number * 11) % 361;
        String::from_iter([at % 19, at / 19].map(|line| char::from(b'a' + line as u8)))
    };
    let moves = |range: std::ops::Range<usize>| -> String {
        range.map(|index| format!(";{}[{}]", ["B", "W"][index % 2], point(index))).collect()
    };
    let stones = format!("AB[{}][{}]AW[{}]", point(50), point(51), point(52));
    let root = match style {
        Style::FullHeader => format!(";GM[1]FF[4]SZ[19]PB[Ann {number}]KM[6.5]RE[B+R]\n"),
        Style::PlayersOnly => format!(";PB[Ann {number}]PW[Bo (2)]"),
        Style::Problem => format!(";{stones}C[Problem {number}]"),
        Style::TitledProblem => format!(";C[Problem {number}]{stones}"),
        Style::MovesOnly => String::new(),
        Style::EmptyRoot => ";".to_owned(),
    };
    let (trunk, length) = (moves(0..9 + number % 2), 9 + number % 2);
    let ending = match number % 3 {
        0 => format!("({})({}C[no :)])", moves(length..length + 2), moves(length + 2..length + 4)),
        1 => "C[Good game (at last)]".to_owned(),
        _ => String::new(),
    };
    format!("({root}{trunk}{ending})")
}

fn described(text: &str) -> Vec<Value> {
    let rows = pipe(text, &["info", "--format", "jsonl"]).rows();
    let keys = "black komi moves variations fingerprint damaged";
    rows.iter().map(|row| pick(row, keys)).collect()
}

proptest! {
    #![proptest_config(Config {
        cases: 250,
        rng_seed: RngSeed::Fixed(1846),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn the_other_games_are_unchanged_before_and_after_fix(
        style in prop::sample::select(&[
            Style::FullHeader,
            Style::PlayersOnly,
            Style::Problem,
            Style::TitledProblem,
            Style::MovesOnly,
            Style::EmptyRoot,
        ]),
        loss in prop::sample::select(&[Loss::End, Loss::Start, Loss::LastParen]),
        gap in prop::sample::select(&["\n", "\r\n", "\n\n"]),
        victim in 0..6_usize,
        place in any::<prop::sample::Index>(),
    ) {
        let mut games: Vec<String> = (0..6).map(|number| game(style, number)).collect();
        let whole = described(&games.join(gap));
        prop_assert_eq!(whole.len(), 6);
        let text = &mut games[victim];
        let at = 1 + place.index(text.len() - 1);
        match loss {
            Loss::End => text.truncate(at),
            Loss::Start => drop(text.drain(..at)),
            Loss::LastParen => drop(text.pop()),
        }
        let damaged = games.join(gap);
        let fixed = pipe(&damaged, &["fix"]).out;
        for text in [damaged, fixed] {
            let found = described(&text);
            let (before, after) = (&whole[..victim], &whole[victim + 1..]);
            prop_assert!(
                found.len() >= 5 && found.starts_with(before) && found.ends_with(after),
                "{text}\n{}", json!(found)
            );
        }
    }
}

#[test]
fn fix_leaves_a_game_whose_end_is_unclear_and_says_so() {
    let text = "(;GM[1]KM[6,5]\n(;AB[aa]AW[bb])\n(;AB[cc]AW[dd])\n";
    let run = pipe(text, &["fix"]);
    assert_eq!((run.status, &*run.out), (1, text));
    assert!(run.err.contains("error[unclear-end]"), "{}", run.err);
}

#[test]
fn what_was_damaged_stays_so_through_every_writer() {
    let gib = "\\HS\n\\HE\n\\GS\nSTO 0 2 1 15 3\n";
    let sgf = ["(;B[pd];W[d", "(;B[pd]", "(;B[pd];Wdd];B[pp])", "(;B[pd]);W[dd])", "d];B[pd])"];
    let writers: [&[&str]; 6] = [
        &["convert"],
        &["convert", "--normalize", "--rotate", "90"],
        &["convert", "--to", "json"],
        &["score", "--to", "sgf"],
        &["dedupe"],
        &["fix"],
    ];
    for text in sgf.into_iter().chain([gib]) {
        for writer in writers.iter().filter(|writer| text != gib || **writer != ["fix"]) {
            let scratch = Scratch::new();
            scratch.write("in", text).run(&[writer, &["in", "-o", "out"][..]].concat());
            assert_eq!(row(scratch.read("out"), &["info"])["damaged"], true, "{text} {writer:?}");
        }
    }
    assert_eq!(codes(&row(pipe("(;GM[1];B[pd]", &["fix"]).out, &["validate"])), ["known-damage"]);
}

#[test]
fn variations_that_have_lost_their_trunk_are_one_damaged_game() {
    let found = described("(;GM[1];B[aa])\nlost start](;W[dp];B[pp])(;W[dd]))\n(;GM[1];B[bb])");
    assert_eq!(column(&found, 5), [false, true, false]);
    let found = described("title]\n(;B[dp];W[pp])\n(;B[dd])");
    assert_eq!(column(&found[found.len() - 2..], 2), [2, 1]);
}

#[test]
fn a_game_without_a_header_is_not_lost_in_one_that_has_one() {
    let (full, bare) = (game(Style::FullHeader, 1), game(Style::MovesOnly, 1));
    for cut in [&full[..full.find("(at last").unwrap()], &full[..full.find("C[Good").unwrap()]] {
        let found = described(&format!("{cut}\n{bare}"));
        assert_eq!((found.len(), &found[found.len() - 1]), (2, &described(&bare)[0]), "{cut}");
    }
}

fn column(rows: &[Value], index: usize) -> Vec<Value> {
    rows.iter().map(|row| row[index].clone()).collect()
}
