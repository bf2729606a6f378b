//! Our answers against those of other programs, on seeded random input.

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::support::{Scratch, pipe};

struct Random(u64);

impl Random {
    fn below(&mut self, bound: usize) -> usize {
        self.0 =
            self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as usize % bound
    }
}

/// GNU Go plays what it accepts of some random moves. We must agree on the captures, and refuse
/// each move that it refused.
#[test]
#[ignore = "needs GNU Go"]
fn legality_and_captures_agree_with_gnu_go() {
    let settings = [
        (["--simple-ko", "--forbid-suicide"], ["ko=basic", "suicide=forbidden"]),
        (["--simple-ko", "--allow-suicide"], ["ko=basic", "suicide=multi-stone"]),
        (["--positional-superko", "--forbid-suicide"], ["ko=positional", "suicide=forbidden"]),
        (["--situational-superko", "--forbid-suicide"], ["ko=situational", "suicide=forbidden"]),
    ];
    let mut random = Random(1846);
    for (options, rules) in settings {
        let mut engine = Command::new("gnugo")
            .args(["--mode", "gtp"])
            .args(options)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let (mut input, mut output) =
            (engine.stdin.take().unwrap(), BufReader::new(engine.stdout.take().unwrap()).lines());
        let mut ask = |command: String| {
            writeln!(input, "{command}").unwrap();
            output
                .by_ref()
                .map(Result::unwrap)
                .find(|line| !line.is_empty())
                .unwrap()
                .strip_prefix('=')
                .map(|answer| answer.trim().to_owned())
        };
        let (mut games, mut wanted) = (String::new(), Vec::new());
        for side in [2, 3, 3, 4, 5, 9, 13].repeat(6) {
            ask(format!("boardsize {side}")).and(ask("clear_board".to_owned())).unwrap();
            let (mut record, mut moves) = (format!("(;SZ[{side}]"), 0);
            for _ in 0..(6 * side * side).min(420) {
                let (color, x, y) = (["B", "W"][moves % 2], random.below(side), random.below(side));
                let node = format!(
                    ";{color}[{}{}]",
                    char::from(b'a' + x as u8),
                    char::from(b'a' + y as u8)
                );
                let vertex = format!("{}{}", char::from(b"ABCDEFGHJKLMN"[x]), side - y);
                if ask(format!("is_legal {color} {vertex}")).unwrap() == "1" {
                    ask(format!("play {color} {vertex}")).unwrap();
                    (record, moves) = (record + &node, moves + 1);
                } else {
                    games += &format!("{record}{node})");
                    wanted.push(json!([false]));
                }
            }
            games += &format!("{record})");
            let captures = ["black", "white"]
                .map(|color| ask(format!("captures {color}")).unwrap().parse::<u32>().unwrap());
            wanted.push(json!([true, captures[0], captures[1]]));
        }
        drop(input);
        engine.wait().unwrap();
        let rows =
            pipe(&games, &["info", "--format", "jsonl", "--rule", rules[0], "--rule", rules[1]])
                .rows();
        assert_eq!(rows.len(), wanted.len());
        for ((row, wanted), game) in rows.iter().zip(wanted).zip(games.split_inclusive(')')) {
            let found = if row["legal"] == true {
                json!([true, row["captured_by_black"], row["captured_by_white"]])
            } else {
                json!([false])
            };
            assert_eq!(found, wanted, "{options:?} {game}");
        }
    }
}

fn random_tree(random: &mut Random, depth: usize) -> String {
    const VALUES: [&str; 8] = ["", "aa", "a\\]b", "(;)", "\\\\", "秀策", "x:y", "[\n"];
    let mut text = "(".to_owned();
    for _ in 0..=random.below(3) {
        text += [";", " ;\n"][random.below(2)];
        for name in ["C", "N", "XYZ"] {
            let values: String = (0..random.below(3))
                .map(|_| format!("[{}]", VALUES[random.below(VALUES.len())]))
                .collect();
            text.extend((!values.is_empty()).then(|| format!("{name}{values}")));
        }
    }
    text.extend((0..random.below(4)).filter(|_| depth > 0).map(|_| random_tree(random, depth - 1)));
    text + ")"
}

#[test]
#[ignore = "needs Python's sgfmill"]
fn trees_agree_with_sgfmill() {
    let (scratch, mut random) = (Scratch::new(), Random(127));
    scratch.write(
        "a.sgf",
        (0..300)
            .map(|_| format!("(;FF[4]CA[UTF-8]{})", random_tree(&mut random, 4)))
            .collect::<String>(),
    );
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/sgfmill_nodes.py");
    let theirs = Command::new("python3")
        .arg(script)
        .arg(scratch.path("a.sgf"))
        .stderr(Stdio::inherit())
        .output()
        .unwrap()
        .stdout;
    let ours: Vec<Value> = scratch
        .run(&["convert", "a.sgf", "--to", "json"])
        .rows()
        .iter()
        .map(|row| row["nodes"].clone())
        .collect();
    assert_eq!(ours.len(), 300);
    assert_eq!(ours, serde_json::from_slice::<Vec<Value>>(&theirs).unwrap());
}

#[test]
#[ignore = "needs mandoc"]
fn the_manual_pages_have_no_errors() {
    let pages = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/man"))
        .unwrap()
        .map(|page| page.unwrap().path());
    let lint =
        Command::new("mandoc").args(["-T", "lint", "-W", "error"]).args(pages).output().unwrap();
    assert!(lint.status.success(), "{}", String::from_utf8_lossy(&lint.stdout));
}
