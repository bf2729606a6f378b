//! A charset that is only guessed is shown, and never written.

use std::fs;

use encoding_rs::{BIG5, EUC_KR, Encoding, GBK, SHIFT_JIS, WINDOWS_1250};
use serde_json::json;

use crate::support::{Scratch, codes, moves, pipe, row};

const NAMES: [(&Encoding, &str); 5] = [
    (EUC_KR, "李昌鎬"),
    (WINDOWS_1250, "Łukasz Pająk"),
    (GBK, "古力"),
    (BIG5, "許功蓋"),
    (SHIFT_JIS, "きりしま一能"),
];

fn game(header: &[u8]) -> Vec<u8> {
    [b"(;SZ[19]", header, moves(30, 1).as_bytes(), b")\n"].concat()
}

fn holds(text: &[u8], part: &[u8]) -> bool {
    text.windows(part.len()).any(|window| window == part)
}

fn black(scratch: &Scratch, file: &str, charset: &'static Encoding) -> serde_json::Value {
    let line = format!("info {file} --encoding {} --format jsonl", charset.name());
    scratch.words(&line).rows()[0]["black"].clone()
}

#[test]
fn every_writer_keeps_the_bytes_of_a_guess() {
    let writers = [
        "convert a.sgf",
        "convert a.sgf --rotate 90 --compact --normalize",
        "convert a.json",
        "dedupe a.sgf",
        "sample a.sgf",
        "merge empty.sgf a.sgf",
        "edit a.sgf --set komi=6.5",
        "fix a.sgf",
    ];
    for (charset, name) in NAMES {
        let scratch = Scratch::new();
        let property = [b"PB[", &*charset.encode(name).0, b"]PW[x]"].concat();
        scratch.write("a.sgf", game(&property)).write("empty.sgf", "");
        scratch.words("convert a.sgf -o a.json");
        for writer in writers {
            let run = scratch.words(&format!("{writer} -o b.sgf --force"));
            assert_eq!(run.status, 0, "{name}, {writer}: {}", run.err);
            let written = fs::read(scratch.path("b.sgf")).unwrap();
            assert!(!holds(&written, b"CA["), "{name}, {writer}");
            assert!(holds(&written, &property) || writer.ends_with("json"), "{name}, {writer}");
            assert_eq!(black(&scratch, "b.sgf", charset), name, "{writer}");
        }
    }
}

#[test]
fn a_named_charset_is_converted() {
    for (charset, name) in NAMES {
        let text = game(&[b"PB[", &*charset.encode(name).0, b"]"].concat());
        let run = pipe(text, &["convert", "--encoding", charset.name()]);
        assert!(run.out.contains("CA[UTF-8]") && run.out.contains(name), "{}", run.out);
    }
}

#[test]
fn text_does_not_move_into_a_guess_or_out_of_it() {
    let scratch = Scratch::new();
    let guessed = game(b"PB[\xB9\xC5\xC1\xA6]");
    scratch.write("a.sgf", &guessed).write("plain.sgf", game(b""));
    scratch.write("wide.sgf", game("C[Zoë]".as_bytes()));
    let run = scratch.words("convert a.sgf --replace-damaged");
    assert!(run.status != 0 && run.err.contains("--encoding"), "{}", run.err);
    assert_eq!(scratch.words("merge plain.sgf a.sgf --in-place --encoding gbk").status, 0);
    assert_eq!(scratch.facts("plain.sgf", "black"), json!([["古力"]]));
}

#[test]
fn a_guess_in_another_format_keeps_its_bytes_too() {
    let scratch = Scratch::new();
    let name = EUC_KR.encode("李昌鎬").0;
    let header = b"Game\n19\nAnn 9D\n";
    let rest = b" 9D\nsite\n0\n0\n6\n20200101 [10:00]\n5\nBlack wins by resign\n1\nPMABBQEEQ\n";
    scratch.write("a.ngf", [header, &*name, rest].concat()).words("convert a.ngf -o b.sgf");
    assert_eq!(black(&scratch, "b.sgf", EUC_KR), "李昌鎬");
}

#[test]
fn utf8_is_declared_only_over_utf8() {
    let damaged = b"PB[\xE7\x8E\x8B\xE5\xB0?]PW[\xE6\x9D\x8E]";
    for (label, command) in [("", "fix"), ("", "convert"), ("CA[UTF-8]", "convert")] {
        let scratch = Scratch::new();
        scratch.write("a.sgf", game(&[label.as_bytes(), damaged].concat()));
        scratch.words(&format!("{command} a.sgf -o b.sgf"));
        let written = fs::read(scratch.path("b.sgf")).unwrap();
        assert!(holds(&written, damaged) && !holds(&written, b"CA["), "{label}, {command}");
        assert_eq!(scratch.facts("b.sgf", "black white"), json!([["王\u{FFFD}", "李"]]));
    }
    assert!(pipe(game(damaged), &["convert", "--strip", "PB"]).out.contains("CA[UTF-8]"));
}

#[test]
fn a_label_counts_only_if_the_text_fits_it() {
    let read = |header: &[u8], more: &[&str]| row(game(header), &[&["info"], more].concat());
    assert_eq!(read(b"CA[ISO-8859-1]PB[Mu\xF1oz]", &[])["black"], "Muñoz");
    // These four bytes are valid UTF-8 by chance.
    assert_eq!(read(b"CA[GBK]PB[\xD0\xBB\xCE\xB0]", &[])["black"], "谢伟");
    assert_eq!(read("PB[柯洁]".as_bytes(), &["--encoding", "gbk"])["black"], "柯洁");
    for label in ["ISO-8859-1", "UTF-8"] {
        let header = [b"CA[", label.as_bytes(), b"]PB[\xB9\xC5\xC1\xA6]"].concat();
        assert!(codes(&row(game(&header), &["validate", "--all"])).contains(&"guessed-charset"));
    }
}

#[test]
fn an_edit_in_utf16_keeps_the_text_between_games() {
    let text = "\u{FEFF}Club\n(;PB[秀策] ;B[aa])\nround two\n(;PB[b] ;B[bb])\nend\n";
    let scratch = Scratch::new();
    scratch.write("m.sgf", text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    assert_eq!(scratch.words("edit m.sgf --game 2 --set PC=x --in-place").status, 0);
    assert_eq!(
        scratch.read("m.sgf"),
        "Club\n(;CA[UTF-8]PB[秀策] ;B[aa])\nround two\n(;CA[UTF-8]PB[b]PC[x] ;B[bb])\nend\n"
    );
}
