//! What a `sgfkit.toml` may do when it was only found.

use crate::support::Scratch;

const GAME: &str = "(;SZ[7]RU[Japanese]KM[0.5]PB[Ann]C[kept]AB[da:dg]AW[ea:eg];B[];W[])";

#[test]
fn a_file_that_was_only_found_changes_no_record() {
    for (line, setting) in [
        ("edit a.sgf --set PC=x", "remove = ['PB']"),
        ("edit a.sgf --set PC=x", "names = 'names.csv'"),
        ("edit a.sgf --remove PC", "set = ['PB=Bo']"),
        ("convert a.sgf", "strip = ['comments']"),
        ("convert a.sgf", "swap-colors = true"),
        ("convert a.sgf", "where = ['moves > 9']"),
        ("convert a.sgf", "to = 'gtp'"),
        ("convert gbk.sgf", "encoding = 'euc-kr'"),
        ("score a.sgf --to sgf --update", "komi = 9.5"),
        ("score a.sgf --to sgf --update", "rules = 'chinese'"),
        ("score a.sgf", "to = 'sgf'"),
        ("new", "handicap = 2"),
    ] {
        let scratch = Scratch::new();
        scratch.write("a.sgf", GAME).write("gbk.sgf", b"(;PB[\xba\xda\xc6\xe5])");
        let plain = scratch.write("names.csv", "Bo,Ann").words(line);
        let command = line.split(' ').next().unwrap();
        scratch.write("sgfkit.toml", format!("format = 1\n[{command}]\nquiet = true\n{setting}"));
        let found = scratch.words(line);
        assert_eq!((found.status, &found.out), (plain.status, &plain.out), "{setting}");
        assert!(found.err.contains("sgfkit.toml may not change records"), "{}", found.err);
        assert_ne!(scratch.words(&format!("{line} --config sgfkit.toml")).out, plain.out);
    }
}

#[test]
fn a_run_names_the_file_that_has_changed_its_answer() {
    let scratch = Scratch::new();
    scratch.write("a.sgf", "(;B[aa];W[aa])");
    scratch.write("sgfkit.toml", "format = 1\n[validate]\nquiet = true\nallow = ['occupied']");
    let run = scratch.words("validate a.sgf");
    assert_eq!((run.status, &*run.err), (0, "note: sgfkit.toml adds --allow=occupied\n"));
    scratch.write("sgfkit.toml", "format = 1\n[validate]\nquiet = true\nformat = 'csv'");
    assert_eq!(scratch.words("validate a.sgf").err, "");
}

#[test]
fn a_default_may_hold_an_edit_back() {
    let scratch = Scratch::new();
    scratch.write("a.sgf", "(;PB[Ann])(;PB[Bo])");
    scratch.write("sgfkit.toml", "format = 1\n[edit]\nwhere = ['black = Bo']");
    let run = scratch.words("edit a.sgf --set PC=x --in-place");
    assert!(run.err.contains("sgfkit.toml adds --where"), "{}", run.err);
    assert_eq!(scratch.read("a.sgf"), "(;PB[Ann])(;PB[Bo]PC[x])");
}
