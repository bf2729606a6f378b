//! Where output goes, and what it must never cost.
#![cfg(unix)]

use crate::support::Scratch;

const KEEP: &str = "(;PB[keep];B[aa])";

#[test]
fn no_file_that_was_read_is_replaced() {
    let rules = "format = 1\nbase = \"japanese\"\n";
    for (line, victim) in [
        ("dedupe new/1.sgf --against old/1.sgf -o old/1.sgf", "old/1.sgf"),
        ("dedupe new --against old --out-dir old", "old/1.sgf"),
        ("convert new --rules club -o club", "club"),
        ("score new --to sgf --default-rules club -o club", "club"),
        ("new --rules club -o club", "club"),
        ("convert --files-from list -o list", "list"),
        ("convert --files-from list --where 'black = new' -o old/1.sgf", "old/1.sgf"),
        ("convert --files-from - -o list <list", "list"),
        ("convert -o old/1.sgf <old/1.sgf", "old/1.sgf"),
        ("convert linked -o old/1.sgf", "old/1.sgf"),
        ("convert new old/1.sgf --out-dir old", "old/1.sgf"),
    ] {
        let scratch = Scratch::new();
        scratch.write("old/1.sgf", KEEP).write("new/1.sgf", "(;PB[new];B[bb])");
        scratch.write("club", rules).write("list", "new/1.sgf\nold/1.sgf\n");
        let before = scratch.read(victim);
        let run = scratch
            .shell(&format!("mkdir linked; ln -s ../old/1.sgf linked; sgfkit {line} --force"));
        assert!(run.status == 2 && run.err.contains("one of the inputs"), "{line}: {}", run.err);
        assert_eq!(scratch.read(victim), before, "{line}");
    }
}

#[test]
fn a_piped_list_is_read_whole_although_it_is_also_checked() {
    let scratch = Scratch::new();
    scratch.write("a.sgf", KEEP).write("out.sgf", "old");
    assert_eq!(
        scratch.shell("echo a.sgf | sgfkit convert --files-from - -o a.sgf --force").status,
        2
    );
    scratch.shell("echo a.sgf | sgfkit convert --files-from - -o out.sgf --force");
    assert!(scratch.read("out.sgf").contains("keep"));
}

#[cfg(target_os = "linux")]
#[test]
fn redirected_output_is_not_read_again() {
    let scratch = Scratch::new();
    scratch.write("d/a.sgf", KEEP).shell("sgfkit convert d -j1 >d/z.sgf");
    assert_eq!(scratch.read("d/z.sgf").matches("keep").count(), 1);
    let run = scratch.shell("sgfkit convert d/a.sgf >>d/a.sgf");
    assert_eq!((run.status, scratch.read("d/a.sgf")), (2, KEEP.to_owned()));
}

#[test]
fn devices_and_descriptors_are_written_to_and_not_replaced() {
    let scratch = Scratch::new();
    scratch.write("a.sgf", "(;KM[6,5])\n");
    for name in ["/dev/stdout", "-", "log"] {
        scratch.shell(&format!("{{ echo before; sgfkit fix a.sgf -o {name}; echo after; }} >log"));
        assert_eq!(scratch.read("log"), "before\n(;KM[6.5])\nafter\n", "{name}");
    }
    scratch.shell("echo before >log; sgfkit fix a.sgf -o /dev/fd/3 3>>log");
    assert_eq!(scratch.read("log"), "before\n(;KM[6.5])\n");
    assert_eq!(scratch.shell("sgfkit fix a.sgf -o /dev/null").status, 0);
}

#[test]
fn files_are_all_written_although_the_report_is_not_read() {
    for (line, folder) in
        [("--in-place | true", "d"), ("--out-dir o | true", "o"), ("--in-place >&-", "d")]
    {
        let scratch = Scratch::new();
        for number in 0..1500 {
            scratch.write(format!("d/{number}.sgf"), "(;KM[650])");
        }
        scratch.shell(&format!("sgfkit fix d {line}"));
        let mended =
            |number: &usize| scratch.read(&format!("{folder}/{number}.sgf")) == "(;KM[6.5])";
        assert_eq!((0..1500).filter(mended).count(), 1500, "{line}");
    }
}

#[test]
fn a_hang_up_leaves_no_temporary_file_and_nohup_is_respected() {
    let hang_up = |prefix: &str| {
        let scratch = Scratch::new();
        scratch.shell(&format!(
            "mkdir o; mkfifo in; {prefix} sgfkit convert -o o/a.sgf <in & exec 3>in
             until ls -A o | grep -q .; do sleep 0.01; done
             echo '(;B[aa])' >&3; kill -HUP $!; sleep 0.3; exec 3>&-; wait"
        ));
        scratch.shell("ls -A o").out
    };
    // The tests may themselves run under nohup.
    assert_eq!(hang_up("env --default-signal=HUP"), "");
    assert_eq!(hang_up("nohup"), "a.sgf\n");
}
