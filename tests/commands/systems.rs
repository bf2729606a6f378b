//! Paths, names and files that differ between Linux, Windows and macOS.

use serde_json::json;

use crate::support::{Scratch, column};

const GAME: &str = "(;GM[1]SZ[9]PB[Ann];B[ee])";

fn tar(names: &[&str]) -> Vec<u8> {
    let mut tar = tar::Builder::new(Vec::new());
    for name in names {
        let mut header = tar::Header::new_gnu();
        header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
        header.set_size(GAME.len() as u64);
        header.set_cksum();
        tar.append(&header, GAME.as_bytes()).unwrap();
    }
    tar.into_inner().unwrap()
}

#[test]
fn every_path_that_is_written_has_slashes() {
    let scratch = Scratch::new();
    scratch
        .write("in/deep/a.sgf", GAME)
        .write("in/b.tar", tar(&["x/c.sgf", r"x\d.sgf", "C:/e.sgf"]));
    let paths = ["in/b.tar/x/c.sgf", "in/b.tar/x/d.sgf", "in/b.tar/C:/e.sgf", "in/deep/a.sgf"];
    assert_eq!(column(&scratch.words("info in --format jsonl").rows(), "path"), json!(paths));
    let typed = ["in", "deep"].join(std::path::MAIN_SEPARATOR_STR);
    assert!(scratch.run(&["sample", &typed]).out.contains("XS[in/deep/a.sgf#1]"));
    scratch.write("list", "in\\deep\\a.sgf\r\nin\\b.tar\\x\\d.sgf\r\n");
    let listed = scratch.words("info --files-from list --format jsonl").rows();
    assert_eq!(column(&listed, "path"), json!([paths[3], paths[1]]));
}

#[test]
fn a_shard_has_the_same_games_on_every_system_and_in_either_unicode_form() {
    for name in ["caf\u{E9}", "cafe\u{301}"] {
        let scratch = Scratch::new();
        scratch.write(format!("in/{name}/a.sgf"), GAME.repeat(10));
        let rows = scratch.words("info in --shard 1/7 --format jsonl").rows();
        assert_eq!(column(&rows, "game"), json!([5]), "{name:?}");
    }
}

#[test]
fn a_baseline_holds_in_either_unicode_form() {
    let (here, there, game) = (Scratch::new(), Scratch::new(), "(;B[aa];W[aa])");
    here.write("in/cafe\u{301}.sgf", game).words("validate in --write-baseline known.json");
    there.write("in/caf\u{E9}.sgf", game).write("known.json", here.read("known.json"));
    assert_eq!(there.words("validate in").status, 1);
    assert_eq!(there.words("validate in --baseline known.json").status, 0);
}

#[test]
fn new_names_differ_in_more_than_case_or_unicode_form() {
    let scratch = Scratch::new();
    scratch.write("a.sgf", "(;PB[R\u{E9}mi])(;PB[Re\u{301}mi])(;PB[R\u{C9}MI])");
    scratch.words("convert a.sgf --name {black} --out-dir out");
    let names = scratch.words("info out --fields path --format csv").out;
    assert!(names.contains("mi-2.sgf") && names.contains("MI-3.sgf"), "{names}");
}

#[test]
fn the_null_device_takes_an_output() {
    let (scratch, null) = (Scratch::new(), if cfg!(windows) { "NUL" } else { "/dev/null" });
    let run = scratch.write("a.sgf", GAME).run(&["convert", "a.sgf", "-o", null]);
    assert_eq!((run.status, scratch.path("").read_dir().unwrap().count()), (0, 1), "{}", run.err);
}

#[test]
fn a_redirected_output_is_not_read_as_it_grows() {
    let scratch = Scratch::new();
    let out = std::fs::File::create(scratch.write("a.sgf", GAME).path("z.sgf")).unwrap();
    let mut command = crate::support::command(&["convert", "."]);
    let done = command.current_dir(scratch.path("")).stdout(out).output().unwrap();
    assert!(done.status.success() && scratch.read("z.sgf").matches("Ann").count() == 1);
}

#[test]
fn a_long_path_is_written_and_changed() {
    let (scratch, deep) = (Scratch::new(), ["a-folder-with-a-long-name"; 12].join("/"));
    scratch.write("a.tar", tar(&["a.sgf"])).words(&format!("convert a.tar --out-dir {deep}"));
    let run = scratch.words(&format!("edit {deep} --set PB=Bo --in-place"));
    assert!(scratch.read(&format!("{deep}/a.sgf")).contains("PB[Bo]"), "{}", run.err);
}

#[cfg(windows)]
mod windows {
    use std::os::windows::fs::OpenOptionsExt;

    use super::*;

    #[test]
    fn wildcards_are_expanded() {
        let scratch = Scratch::new();
        for name in ["b.SGF", "a.sgf", "[Ann]1.sgf", "c.txt", "old/d.sgf"] {
            scratch.write(name, GAME);
        }
        let paths =
            |pattern| column(&scratch.run(&["info", pattern, "--format", "jsonl"]).rows(), "path");
        assert_eq!(paths("*.sgf"), json!(["[Ann]1.sgf", "a.sgf", "b.SGF"]));
        assert_eq!(
            [paths("[Ann]?.sgf"), paths(r"o*\*.sgf")],
            [json!(["[Ann]1.sgf"]), json!(["old/d.sgf"])]
        );
        let run = scratch.words("validate *.gib");
        assert!(run.status == 2 && (run.out + &run.err).contains("*.gib"));
    }

    #[test]
    fn an_engine_keeps_the_backslashes_of_its_path() {
        let scratch = Scratch::new();
        let run = scratch.write("a.sgf", GAME).run(&[
            "score",
            "a.sgf",
            "--engine",
            r#""no such\new\go.exe" -x"#,
        ]);
        assert!(run.err.contains(r"`no such\new\go.exe` cannot be started"), "{}", run.err);
    }

    #[test]
    fn a_file_that_another_program_holds_leaves_all_as_it_was() {
        let scratch = Scratch::new();
        scratch.write("in/a.sgf", GAME).write("in/b.sgf", GAME);
        let _held = std::fs::File::options()
            .read(true)
            .share_mode(1)
            .open(scratch.path("in/b.sgf"))
            .unwrap();
        let run = scratch.words("edit in --set PB=Bo --in-place");
        assert!(
            run.status == 2 && run.err.contains("b.sgf: cannot be written: another program"),
            "{}",
            run.err
        );
        assert_eq!([scratch.read("in/a.sgf"), scratch.read("in/b.sgf")], [GAME; 2]);
        assert_eq!(scratch.path("in").read_dir().unwrap().count(), 2);
    }

    #[test]
    fn members_get_names_that_windows_can_open() {
        let scratch = Scratch::new();
        scratch
            .write("a.tar", tar(&["nul.sgf", "Jr./who?.sgf", "C:/b.sgf"]))
            .words("convert a.tar --out-dir out");
        let paths = ["out/Jr/who_.sgf", "out/_nul.sgf", "out/b.sgf"];
        assert_eq!(column(&scratch.words("info out --format jsonl").rows(), "path"), json!(paths));
    }
}
