//! A run leaves the disk as it was, or as it should be.

use std::fs;
use std::io::{BufRead, BufReader, Write};

use crate::support::{Scratch, command, moves};

fn games(seeds: std::ops::RangeInclusive<u64>) -> String {
    seeds.map(|seed| format!("(;PB[b{seed}]{})\n", moves(30, seed))).collect()
}

fn names(scratch: &Scratch, folder: &str) -> Vec<String> {
    let entries = fs::read_dir(scratch.path(folder)).unwrap();
    let mut names: Vec<_> =
        entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn an_input_that_cannot_be_read_leaves_every_output_as_it_was() {
    let scratch = Scratch::new();
    scratch.write("a.sgf", games(1..=2)).write("old.sgf", "old").write("old.zip", "old");
    for line in [
        "dedupe a.sgf typo -o old.sgf --force",
        "convert a.sgf typo -o old.zip --force",
        "convert a.sgf typo --out-dir new",
        "sample a.sgf typo --parts x=1,y=1 --out-dir new",
        "convert a.sgf typo --to npz --out-dir new",
        "edit a.sgf typo --set PC=x --in-place",
        "merge a.sgf typo --in-place --write-names names.csv",
    ] {
        assert_eq!(scratch.words(line).status, 2, "{line}");
        assert_eq!(names(&scratch, ""), ["a.sgf", "old.sgf", "old.zip"], "{line}");
        let contents = ["a.sgf", "old.sgf", "old.zip"].map(|name| scratch.read(name));
        assert_eq!(contents, [games(1..=2), "old".into(), "old".into()], "{line}");
    }
}

#[test]
fn half_an_archive_replaces_nothing() {
    let scratch = Scratch::new();
    scratch.write("a.sgf", games(1..=900)).words("convert a.sgf -o a.sgf.gz");
    let packed = fs::read(scratch.path("a.sgf.gz")).unwrap();
    scratch.write("a.sgf.gz", &packed[..packed.len() / 2]).write("old.sgf", "old");
    assert_eq!(scratch.words("convert a.sgf.gz -o old.sgf --force").status, 2);
    assert_eq!(scratch.read("old.sgf"), "old");
    assert_eq!(
        scratch.write("junk", "junk").words("convert a.sgf junk -o old.sgf --force").status,
        2
    );
    assert_eq!(scratch.words("convert a.sgf.gz -o rescued.sgf").status, 1);
    assert!(scratch.read("rescued.sgf").contains("PB[b1]"));
}

#[test]
fn input_without_a_record_is_a_failure() {
    let scratch = Scratch::new();
    scratch.write("empty/notes.txt", "").write("a.sgf", games(1..=1));
    for line in [
        "validate empty",
        "validate empty --write-baseline b.json",
        "info empty --shard 1/2",
        "convert empty -o ship.zip",
        "sample empty --parts x=1,y=1 --out-dir new",
        "dedupe a.sgf --against a.sgf --against empty",
        "merge a.sgf empty --in-place",
    ] {
        let run = scratch.words(line);
        assert!(run.status > 0 && run.err.contains("no game was found in empty"), "{line}");
        assert_eq!(names(&scratch, ""), ["a.sgf", "empty"], "{line}");
    }
    assert_eq!(scratch.words("info a.sgf --where moves>99").status, 0);
}

#[test]
fn a_second_merge_waits_for_the_first() {
    let scratch = Scratch::new();
    scratch.write("m.sgf", games(1..=2)).write("b.sgf", games(9..=9));
    let start = |new| {
        command(&["merge", "m.sgf", new, "--in-place"])
            .current_dir(scratch.path(""))
            .spawn()
            .unwrap()
    };
    let mut first = start("-");
    // The pipe takes so much only once the first run is reading it, and so holds the lock.
    let text = games(3..=3) + &" ".repeat(1 << 20);
    first.stdin.as_mut().unwrap().write_all(text.as_bytes()).unwrap();
    let mut second = start("b.sgf");
    let mut note = String::new();
    BufReader::new(second.stderr.as_mut().unwrap()).read_line(&mut note).unwrap();
    let [first, second] =
        [first, second].map(|run| run.wait_with_output().unwrap().status.success());
    let master = scratch.read("m.sgf");
    assert_eq!([first, second], ["PB[b3]", "PB[b9]"].map(|name| master.contains(name)));
    assert!(!cfg!(unix) || (first && second && note.contains("waiting")), "{note}");
}

#[test]
fn a_file_that_changes_during_the_run_is_left_as_the_other_program_wrote_it() {
    let scratch = Scratch::new();
    scratch.write("m.sgf", games(1..=2));
    let mut merge = command(&["merge", "m.sgf", "-", "--in-place"]);
    let mut run = merge.current_dir(scratch.path("")).spawn().unwrap();
    let text = games(3..=3) + &" ".repeat(1 << 20);
    run.stdin.as_mut().unwrap().write_all(text.as_bytes()).unwrap();
    scratch.write("m.sgf", games(5..=7));
    assert_eq!(run.wait_with_output().unwrap().status.code(), Some(2));
    assert_eq!(scratch.read("m.sgf"), games(5..=7));
}

#[test]
fn archives_and_read_only_files_are_never_replaced() {
    let scratch = Scratch::new();
    scratch
        .write("a.sgf", games(1..=2))
        .write("new.sgf", games(9..=9))
        .words("convert a.sgf -o m.tgz");
    fs::rename(scratch.path("m.tgz"), scratch.path("master")).unwrap();
    let packed = fs::read(scratch.path("master")).unwrap();
    let mut permissions = fs::metadata(scratch.path("a.sgf")).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(scratch.path("a.sgf"), permissions).unwrap();
    for line in [
        "merge master new.sgf --in-place",
        "edit master --set PC=x --in-place",
        "edit a.sgf --set PC=x --in-place",
        "convert new.sgf -o a.sgf --force",
    ] {
        assert_eq!(scratch.words(line).status, 2, "{line}");
    }
    assert_eq!(fs::read(scratch.path("master")).unwrap(), packed);
    assert_eq!(scratch.read("a.sgf"), games(1..=2));
}

#[test]
fn outputs_have_names_of_their_own_that_tell_the_truth() {
    let scratch = Scratch::new();
    scratch.write("g/a.SGF", games(1..=1)).write("g/2019/a.SGF", games(2..=2));
    for line in [
        "fix g --out-dir g/2019 --force",
        "merge g/a.SGF g/2019 -o o.txt --write-names o.txt --force",
        "dedupe g -o x.png",
        "convert g --to json -o x.sgf",
        "render g/a.SGF --to svg -o x.png",
        "score g --to corrections -o x.sgf",
        "new -o x.csv",
    ] {
        assert_eq!(scratch.words(line).status, 2, "{line}");
        assert_eq!(names(&scratch, ""), ["g"], "{line}");
    }
    assert_eq!(scratch.read("g/2019/a.SGF"), games(2..=2));
    assert_eq!(scratch.words("fix g --out-dir r").status, 0);
    assert_eq!(names(&scratch, "r"), ["2019", "a.SGF"]);
}

#[test]
fn a_new_set_is_never_mixed_with_an_old_one_and_shards_add_up() {
    let scratch = Scratch::new();
    scratch.write("a.sgf", games(1..=6)).write("z/notes.txt", "");
    assert_eq!(scratch.words("convert a.sgf --to npz --per-file 60 --out-dir z").status, 0);
    assert_eq!(scratch.words("convert a.sgf --to npz --out-dir z --shard 1/2").status, 2);
    assert_eq!(scratch.words("convert a.sgf --to npz --out-dir z --shard 1/2 --force").status, 0);
    assert_eq!(scratch.words("convert a.sgf --to npz --out-dir z --shard 2/2").status, 0);
    let shards = ["notes.txt", "positions-1-of-2-0001.npz", "positions-2-of-2-0001.npz"];
    assert_eq!(names(&scratch, "z"), shards);
    scratch.write("b.sgf", games(7..=7)).write("c.sgf", games(8..=8));
    for shard in ["1/2", "2/2"] {
        scratch.words(&format!(
            "convert a.sgf b.sgf c.sgf --name {{year}} --out-dir n --force --shard {shard}"
        ));
    }
    assert_eq!(names(&scratch, "n").len(), 8);
    assert_eq!(scratch.words("sample a.sgf --parts x=1,y=1 --out-dir s").status, 0);
    assert_eq!(scratch.words("sample a.sgf --parts x=1,w=1 --out-dir s --force").status, 2);
    assert_eq!(names(&scratch, "s"), ["x.sgf", "y.sgf"]);
}

#[cfg(unix)]
#[test]
fn a_full_disk_leaves_the_old_archive() {
    let scratch = Scratch::new();
    scratch.write("a.sgf", games(1..=3000)).write("out.zip", "old");
    for output in ["-o out.zip --split games", "-o out.zip", "--out-dir d"] {
        let line = format!("ulimit -f 32; sgfkit convert a.sgf {output} --force");
        let run = scratch.shell(&line);
        assert!(run.status == 2 && !run.err.contains("ZipWriter"), "{}", run.err);
        assert_eq!(names(&scratch, ""), ["a.sgf", "out.zip"]);
        assert_eq!(scratch.read("out.zip"), "old");
    }
}
