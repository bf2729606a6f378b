use crate::support::{Scratch, codes, pipe, row};

const BROKEN: &str = "(;GM[1]\nKM[6,5]\n;B[pd])\n";
const MENDED: &str = "(;GM[1]\nKM[6.5]\n;B[pd])\n";

#[test]
fn files_change_only_on_request() {
    let scratch = Scratch::new();
    scratch.write("g/a.sgf", format!("{MENDED}{BROKEN}")).write("g/clean.sgf", MENDED);
    let plain = scratch.run(&["fix", "g/a.sgf"]);
    assert_eq!(plain.out, MENDED.repeat(2));
    assert!(
        plain.err.starts_with("g/a.sgf:5: fixed[nonstandard-value]: KM[6,5] is now KM[6.5]\n"),
        "{}",
        plain.err
    );
    assert_eq!(
        scratch.run(&["fix", "g/a.sgf", "--diff"]).out,
        "--- g/a.sgf\n+++ g/a.sgf\n@@ -5,1 +5,1 @@\n-KM[6,5]\n+KM[6.5]\n"
    );
    let check = scratch.run(&["fix", "g", "--check"]);
    assert_eq!(
        (check.status, &*check.out, scratch.read("g/a.sgf")),
        (1, "", format!("{MENDED}{BROKEN}"))
    );

    let stamp = || std::fs::metadata(scratch.path("g/clean.sgf")).unwrap().modified().unwrap();
    let before = stamp();
    assert_eq!(scratch.run(&["fix", "g", "--in-place"]).status, 0);
    assert_eq!((scratch.read("g/a.sgf"), stamp()), (MENDED.repeat(2), before));
    assert_eq!(scratch.run(&["fix", "g", "--check"]).status, 0);
}

#[cfg(unix)]
#[test]
fn permissions_and_links_are_kept() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let scratch = Scratch::new();
    std::fs::set_permissions(
        scratch.write("a.sgf", BROKEN).path("a.sgf"),
        PermissionsExt::from_mode(0o640),
    )
    .unwrap();
    symlink("a.sgf", scratch.path("link.sgf")).unwrap();
    scratch.run(&["fix", "link.sgf", "--in-place"]);
    assert_eq!(scratch.read("a.sgf"), MENDED);
    assert_eq!(scratch.path("a.sgf").metadata().unwrap().permissions().mode() & 0o777, 0o640);
    assert!(scratch.path("link.sgf").is_symlink());
}

#[test]
fn what_is_left_is_listed() {
    let text = "(;KM[6,5];B[pd];W[pd])";
    assert_eq!(codes(&row(text, &["fix"])), ["occupied"]);
    assert_eq!(pipe(text, &["fix"]).status, 1);
}

#[test]
fn normalize_is_fix_then_convert() {
    assert_eq!(pipe(BROKEN, &["convert", "--normalize"]).out, pipe(MENDED, &["convert"]).out);
}

#[test]
fn a_repair_that_cannot_be_written_is_not_passed_over() {
    // Half a character in the first game would be lost in UTF-8.
    let letters = "(;GM[1]C[".encode_utf16().chain([0xD800]).chain("])".encode_utf16());
    let wide: Vec<u8> = letters.chain(BROKEN.encode_utf16()).flat_map(u16::to_le_bytes).collect();
    let scratch = Scratch::new();
    let run = scratch.write("a.sgf", &wide).run(&["fix", "a.sgf", "--game", "2", "--in-place"]);
    assert!(run.status == 2 && run.err.contains("left as it was"), "{}", run.err);
    assert_eq!(std::fs::read(scratch.path("a.sgf")).unwrap(), wide);
}

#[test]
fn a_repaired_copy_has_the_games_of_other_formats_too() {
    let (scratch, json) = (Scratch::new(), r#"{"sgfkit":1,"nodes":[{"KM":["6,5"]},{"B":["pd"]}]}"#);
    let run = scratch.write("in/a.json", json).words("fix in --out-dir out");
    assert!(run.status == 0 && scratch.read("out/a.sgf").contains("KM[6.5]"), "{}", run.err);
    assert!(scratch.words("fix in --in-place").status == 1 && scratch.read("in/a.json") == json);
}
