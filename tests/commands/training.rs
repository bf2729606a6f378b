use std::collections::BTreeSet;
use std::io::Read;

use serde_json::json;

use crate::support::{Scratch, column, moves, pipe};

fn players(scratch: &Scratch, file: &str) -> Vec<String> {
    scratch.facts(file, "event").as_array().unwrap().iter().map(|row| row[0].to_string()).collect()
}

#[test]
fn every_kind_of_copy_stays_in_the_part_of_its_game() {
    let games = |length, tail: &str| -> String {
        (0..30)
            .map(|seed| {
                format!("(;EV[{seed}]PB[{length}]DT[19{length}]{}{tail})", moves(length, seed))
            })
            .collect()
    };
    let near = games(80, "").replace("];W[aa]", "];W[bb]").replace("];B[cc]", "];B[dd]");
    let scratch = Scratch::new();
    scratch
        .write("in/a.sgf", games(80, ""))
        .write("in/cut.sgf", pipe(games(25, ""), &["convert", "--rotate", "90"]).out)
        .write("in/near.sgf", pipe(near, &["convert", "--swap-colors"]).out)
        .write("in/longer.sgf", games(80, ";B[bd]"));
    let run = scratch.words("sample in --parts train=80,test=20 --seed 3 --out-dir out");
    assert!(run.err.contains("96 in train, 24 in test"), "{}", run.err);
    let [train, test] =
        ["out/train.sgf", "out/test.sgf"].map(|file| BTreeSet::from_iter(players(&scratch, file)));
    assert!(train.is_disjoint(&test) && test.len() == 6);
    assert!(
        scratch.words("sample in --parts train=1,test=1 --out-dir out").err.contains("--force")
    );
}

#[test]
fn a_seed_fixes_the_sample_and_each_game_names_its_source() {
    let scratch = Scratch::new();
    let games: Vec<_> = (1..=50).map(|seed| format!("(;EV[{seed}]{})", moves(30, seed))).collect();
    scratch
        .write("a.sgf", games.concat())
        .write("b.sgf", games.iter().rev().cloned().collect::<String>());
    for line in ["a.sgf -o 1.sgf", "b.sgf -o 2.sgf -j1", "a.sgf -o 3.sgf --seed 1"] {
        scratch.words(&format!("sample --games 10 {line}"));
    }
    let [first, reversed, other] = ["1.sgf", "2.sgf", "3.sgf"].map(|file| players(&scratch, file));
    assert!(first.len() == 10 && first == reversed && first != other);
    for row in scratch.words("info 1.sgf --fields event,XS --format jsonl").rows() {
        assert_eq!(row["XS"], format!("a.sgf#{}", row["event"].as_str().unwrap()));
    }
    let rows = scratch.words("sample a.sgf --games 2 -o 4.sgf --format jsonl").rows();
    assert_eq!(column(&rows, "number"), json!([1, 2]));
}

/// The header of an array, and its bytes.
fn array(scratch: &Scratch, file: &str, name: &str) -> (String, Vec<u8>) {
    let mut zip = zip::ZipArchive::new(std::fs::File::open(scratch.path(file)).unwrap()).unwrap();
    let mut bytes = Vec::new();
    zip.by_name(&format!("{name}.npy")).unwrap().read_to_end(&mut bytes).unwrap();
    let data = bytes.split_off(10 + usize::from(bytes[8]));
    (String::from_utf8_lossy(&bytes[10..]).into_owned(), data)
}

#[test]
fn arrays_are_cut_into_files() {
    let scratch = Scratch::new();
    scratch.write("a.sgf", "(;SZ[3:2]RE[W+R];B[ba];W[aa];B[ab])(;SZ[3:2])(;SZ[3:2];W[cb];B[])");
    scratch.words("convert a.sgf --to npz --per-file 4 --out-dir out");
    let first = |name| array(&scratch, "out/positions-0001.npz", name);
    assert!(first("board").0.contains("'shape': (4,2,3,)"));
    assert_eq!(first("board").1[12..18], [255, 1, 0, 0, 0, 0]);
    assert_eq!(first("move").1, [1, 0, 0, 0, 3, 0, 5, 0]);
    assert_eq!(first("winner").1, [255, 255, 255, 0]);
    let second = |name| array(&scratch, "out/positions-0002.npz", name).1;
    assert_eq!(
        (second("move"), second("game"), second("source_number")[0]),
        (vec![6, 0], vec![1, 0, 0, 0], 3)
    );
}

#[test]
fn mixed_boards_are_refused_or_padded() {
    let scratch = Scratch::new();
    let refused = scratch.write("a.sgf", "(;B[pd])(;SZ[9];B[ab])").words("convert a.sgf -o a.npz");
    assert!(
        refused.status == 2 && refused.err.contains("a.sgf (game 2): its board is 9x9"),
        "{}",
        refused.err
    );
    assert_eq!(scratch.words("convert a.sgf -o a.npz --pad 19").status, 0);
    assert_eq!(array(&scratch, "a.npz", "move").1, [72, 0, 19, 0]);
}

#[test]
fn the_table_of_moves_carries_fields_and_no_name_is_a_false_promise() {
    let game = "(;KM[6,5]PB[=A, B];B[pd])";
    let table = pipe(game, &["convert", "--to", "moves", "--fields", "komi,black,winner"]).out;
    assert!(
        table.contains("legal,komi,black\n") && table.ends_with("true,6.5,\"'=A, B\"\n"),
        "{table}"
    );
    assert!(pipe(game, &["convert", "-o", "moves.parquet"]).err.contains("duckdb -c"));
}
