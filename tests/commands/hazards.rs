//! Hostile file systems and interrupted runs.
#![cfg(unix)]

use std::io::Write;
use std::os::unix::process::ExitStatusExt;
use std::process::Command;

use crate::support::{Scratch, command, pipe};

#[test]
fn odd_entries_of_a_directory_are_named_and_passed() {
    let scratch = Scratch::new();
    scratch.write("g/z.sgf", "(;B[aa])");
    std::os::unix::fs::symlink(".", scratch.path("g/loop")).unwrap();
    std::os::unix::fs::symlink("nowhere", scratch.path("g/gone.sgf")).unwrap();
    assert!(Command::new("mkfifo").arg(scratch.path("g/pipe.sgf")).status().unwrap().success());
    let run = scratch.run(&["validate", "g"]);
    assert_eq!(run.status, 2);
    for wanted in [
        "g/loop: cannot be read",
        "g/gone.sgf: cannot be read",
        "g/pipe.sgf: cannot be read: it is not a regular file",
        "1 game",
    ] {
        assert!(run.err.contains(wanted), "{}", run.err);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_name_that_is_not_utf8_is_kept() {
    use std::ffi::OsStr;
    use std::os::unix::ffi::OsStrExt;

    let (scratch, name) = (Scratch::new(), OsStr::from_bytes(b"g/\xff\x1b.sgf"));
    let run = scratch.write(name, "(;KM[6,5])").run(&["fix", "g", "--in-place"]);
    assert!(run.out.starts_with("g/\\xff\\u{1b}.sgf:1: fixed"), "{}", run.out);
    assert_eq!(std::fs::read(scratch.path(name)).unwrap(), b"(;KM[6.5])");
}

/// A limit on the size of files fails a write just as a full disk does.
#[test]
fn a_failed_write_leaves_the_old_file_whole() {
    let (scratch, text) = (Scratch::new(), format!("(;KM[6,5]C[{}])", "x".repeat(100_000)));
    scratch.write("a.sgf", &text);
    let run = scratch.shell("trap '' XFSZ; ulimit -f 8; exec sgfkit fix a.sgf --in-place");
    assert!(run.status == 2 && run.err.contains("a.sgf: cannot be written"), "{}", run.err);
    assert_eq!(
        (scratch.read("a.sgf"), std::fs::read_dir(scratch.path("")).unwrap().count()),
        (text, 1)
    );
}

#[test]
fn an_interrupt_leaves_no_partial_file() {
    let scratch = Scratch::new();
    scratch.write("old.sgf", "old");
    let mut child = command(&["convert", "-o", "old.sgf", "--force"])
        .current_dir(scratch.path(""))
        .spawn()
        .unwrap();
    // More than a pipe holds, so that the run is under way when this returns.
    let mut input = child.stdin.take().unwrap();
    input.write_all("(;B[aa])".repeat(100_000).as_bytes()).unwrap();
    assert!(
        Command::new("sh")
            .args(["-c", &format!("kill -TERM {}", child.id())])
            .status()
            .unwrap()
            .success()
    );
    assert_eq!(child.wait().unwrap().signal(), Some(15));
    assert_eq!(
        (scratch.read("old.sgf"), std::fs::read_dir(scratch.path("")).unwrap().count()),
        ("old".to_owned(), 1)
    );
}

#[test]
fn no_report_passes_on_an_escape_sequence() {
    let moves: String = (b'a'..=b's')
        .flat_map(|x| [format!(";B[{}a]", x as char), format!(";W[{}c]", x as char)])
        .collect();
    let game = |name: &str| {
        format!(
            "(;PB[{name}\x1b[2J]RE[\x1b[2J]KM[\x1b]RU[\u{9b}]DT[2001/2/3]LB[ee:\x1b]C[\x1b]x\x1b{moves})"
        )
    };
    let commands: [&[&str]; 10] = [
        &["validate", "--all", "--style", "full"],
        &["score"],
        &["info"],
        &["info", "--by", "black"],
        &["fix", "--diff"],
        &["dedupe"],
        &["compare"],
        &["render", "--move", "0", "--comments", "--to", "unicode"],
        &["render", "--to", "sensei", "--comments"],
        &["replay", "--comments"],
    ];
    for arguments in commands {
        let run = pipe(game("a") + &game("b"), arguments);
        assert!(
            !run.out.is_empty() && !(run.out + &run.err).contains(['\x1b', '\u{9b}']),
            "{arguments:?}"
        );
    }
}
