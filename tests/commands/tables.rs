//! Tables and lists as files: their charset, their quoting and their size.

use crate::support::{EAR, Scratch, moves, run};

const GAMES: &str = "(;PB[Ann]RO[1-2];B[pd])(;PB[Bo];B[dd])(;PB[Cy];B[aa])";

/// The message with which the option refuses a file. The games must stay as they were.
fn refusal(option: &str, file: impl AsRef<[u8]>) -> String {
    let scratch = Scratch::new();
    scratch.write("c.sgf", GAMES).write("t.csv", file);
    let run = scratch.run(&["edit", "c.sgf", option, "t.csv", "--in-place"]);
    assert_eq!((run.status, &*scratch.read("c.sgf")), (2, GAMES), "{}", run.err);
    run.err
}

#[test]
fn a_table_is_unicode_or_has_its_charset_named() {
    for (option, text) in
        [("--table", "path,game,black\r\nc.sgf,1,柯洁\r\n"), ("--names", "Names\r\n柯洁,Ann\r\n")]
    {
        let gbk = encoding_rs::GBK.encode(text).0.into_owned();
        let message = refusal(option, &gbk);
        assert!(message.contains("t.csv:2: ") && message.contains("--encoding"), "{message}");
        let wide = format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect();
        for bytes in [gbk, wide, text.into()] {
            let scratch = Scratch::new();
            scratch.write("c.sgf", GAMES).write("t.csv", bytes);
            let run = scratch.run(&["edit", "c.sgf", option, "t.csv", "--encoding", "gbk"]);
            assert!(run.out.starts_with("(;CA[UTF-8]PB[柯洁]"), "{}{}", run.out, run.err);
        }
    }
}

#[test]
fn the_charset_of_a_table_is_not_forced_on_a_game_that_names_another() {
    let (scratch, game) = (Scratch::new(), b"(;CA[Shift_JIS]PW[\x8f\x47\x8d\xf4])");
    scratch.write("a.sgf", game).write("t.csv", b"path,black\na.sgf,\xbf\xc2\xbd\xe0");
    assert_eq!(scratch.words("edit --table t.csv --encoding gbk --in-place").status, 1);
    assert_eq!(std::fs::read(scratch.path("a.sgf")).unwrap(), game);
}

#[test]
fn an_unclosed_quote_is_named_with_its_line() {
    for (option, text, line) in [
        ("--table", "path,game,event,note\nc.sgf,1,A,\"see\nc.sgf,2,B,\n", 2),
        ("--table", "path,game,event,note\n\nc.sgf,1,A,\"see\nc.sgf,2,B,\"x\"\n", 3),
        ("--table", "path,game,event,note\nc.sgf,1,A,\"\nc.sgf,2,B,\"\nc.sgf,3,C,\n", 2),
        ("--table", "path;game;event\nc.sgf;1;A\nc.sgf;2;\"B", 3),
        ("--table", "\"Corrections\npath,game,event\nc.sgf,1,A\n", 1),
        ("--names", "Anne,Ann\n\"Beau,Bo\nCyril,Cy\n", 2),
        ("--names", "Anne,Ann\nBeau,\"Bo", 2),
    ] {
        let message = refusal(option, text);
        assert!(message.contains(&format!("t.csv:{line}: a quotation mark")), "{text}: {message}");
    }
}

#[test]
fn a_quoted_cell_may_hold_quotes_separators_and_lines() {
    let scratch = Scratch::new();
    scratch.write("a.sgf", "(;PB[a])");
    scratch.write(
        "t.csv",
        "path,black,white,GC\n\"a.sgf\" ,\"\"\"A\"\", B\",C \"D\",\"one\ntwo, three\"",
    );
    let run = scratch.words("edit --table t.csv");
    assert_eq!(run.out.trim(), "(;PB[\"A\", B]PW[C \"D\"]GC[one\ntwo, three])", "{}", run.err);
}

#[test]
fn a_spoilt_cell_is_refused_in_a_list_as_in_a_table() {
    for cell in ["1月2日", "2-Jan", "02.01.2026", "??", "#NAME?", "#WERT!", "曺薰?"] {
        assert!(refusal("--table", format!("path,game,round\nc.sgf,1,{cell}")).contains(cell));
        assert!(refusal("--names", format!("Beau,Bo\n{cell},Ann")).contains("t.csv:2: "));
        assert!(refusal("--names", format!("Anne,Ann,{cell}")).contains("t.csv:1: "));
    }
}

#[test]
fn every_table_can_start_with_a_byte_order_mark() {
    for words in [
        "info --format csv",
        "info --by komi --format tsv",
        "validate --summary --format csv",
        "replay --format csv",
        "dedupe --format csv",
        "edit --set PC=x --format csv",
        "convert --to moves",
        "convert --to moves --format tsv",
        "score --check --to corrections",
    ] {
        let words: Vec<_> = words.split(' ').chain([EAR]).collect();
        let marked = run(&[&words[..], &["--bom"]].concat()).out;
        assert_eq!(marked, format!("\u{FEFF}{}", run(&words).out), "{words:?}");
    }
    assert!(run(&["info", EAR, "--format", "jsonl", "--bom"]).out.starts_with('{'));
    let (scratch, play) = (Scratch::new(), moves(60, 1));
    scratch.write("a.sgf", format!("(;PB[Ann]{play})")).write("b.sgf", format!("(;PB[An]{play})"));
    scratch.words("merge a.sgf b.sgf -o c.sgf --write-names n.csv --bom");
    assert!(scratch.read("n.csv").starts_with('\u{FEFF}'));
}

#[cfg(unix)]
#[test]
fn a_file_without_end_is_refused_at_its_limit() {
    for (option, limit) in [
        ("edit --table", "250 MB"),
        ("edit --names", "250 MB"),
        ("validate --baseline", "250 MB"),
        ("validate --rules", "1 MB"),
        ("validate --config", "1 MB"),
        ("validate --files-from", "100000 bytes"),
        ("validate -0 --files-from", "100000 bytes"),
    ] {
        let run = run(&option.split(' ').chain(["/dev/zero", EAR]).collect::<Vec<_>>());
        assert!(run.status == 2 && run.err.contains(limit), "{option}: {}", run.err);
    }
}

#[test]
fn a_table_of_notes_alone_changes_nothing() {
    let scratch = Scratch::new();
    scratch.write("a.sgf", "(;KM[0])").write("t.csv", "path,game,komi,note\na.sgf,1,,in doubt\n");
    let run = scratch.words("edit --table t.csv --in-place");
    assert!(run.status == 0 && run.err.contains("no row has a value"), "{}", run.err);
}
