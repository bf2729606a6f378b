use serde_json::json;

use crate::support::{Scratch, codes, column, pick, pipe, row};

#[test]
fn a_required_property_must_be_filled_in() {
    let missing = |record: &str, names: &str| {
        codes(&row(record, &["validate", "--require", names]))
            .iter()
            .filter(|code| **code == "missing-required")
            .count()
    };
    assert_eq!(missing("(;PB[Ann]PW[ ];B[pd])", "black,PW,dt"), 2);
    assert_eq!(missing("(;SZ[19]JD[Koka 3];B[pd]RE[B+R])", "SZ,JD,result"), 0);
    assert_eq!(missing("(;AP[foxwq]KM[0];B[pd])", "komi"), 1);
    assert!(pipe("(;)", &["validate", "--require", "moves"]).err.contains("--where"));
}

#[test]
fn a_baseline_survives_other_edits_and_excuses_each_finding_once() {
    let (scratch, old) = (Scratch::new(), "(;SZ[9];B[ee];W[ee])");
    scratch.write("d/c.sgf", format!("(;SZ[9];B[aa]){old}")).write("d/empty.sgf", "");
    assert_eq!(scratch.words("validate d --write-baseline d/known.json").status, 0);
    let gate = || {
        scratch.words(
            "validate d --baseline d/known.json --per-finding --format jsonl --allow several-games",
        )
    };
    assert_eq!((gate().status, gate().out.as_str()), (0, ""));
    scratch
        .write("d/c.sgf", "(;SZ[9];B[bb])\n(;SZ[9];B[aa])\n(;SZ[9]PB[Ann]\n;B[ee]C[Hm]\n;W[ee])");
    assert_eq!(gate().status, 0);
    assert_eq!(
        crate::support::run_in(&scratch.path("d"), &["validate", ".", "--baseline", "known.json"])
            .status,
        0
    );
    scratch.write("d/c.sgf", format!("(;SZ[9];B[cc];W[cc]){old}{old}"));
    assert_eq!((gate().status, column(&gate().rows(), "game")), (1, json!([1, 3])));
}

#[test]
fn a_new_finding_is_seen_behind_a_hundred_known_ones() {
    let (scratch, faults) = (Scratch::new(), ";B[ee];W[ee]".repeat(80));
    scratch
        .write("a.sgf", format!("(;SZ[9]{faults})"))
        .words("validate a.sgf --write-baseline known.json");
    scratch.write("a.sgf", format!("(;SZ[9]{faults};B[zz])"));
    let run = scratch.words("validate a.sgf --baseline known.json --format jsonl");
    assert_eq!((run.status, codes(&run.rows()[0])), (1, vec!["off-board"]));
}

#[test]
fn only_a_baseline_is_read_or_replaced_as_one() {
    let scratch = Scratch::new();
    scratch.write("a.sgf", "(;B[pd])").write("later.json", r#"{"sgfkit_baseline":2}"#);
    for (line, cause) in [
        ("validate a.sgf --write-baseline a.sgf", "not a baseline"),
        ("validate a.sgf --baseline a.sgf", "not a baseline"),
        ("validate a.sgf --baseline later.json", "later sgfkit"),
        ("validate lost.sgf --write-baseline new.json", "not written"),
    ] {
        let run = scratch.words(line);
        assert!(run.status == 2 && run.err.contains(cause), "{line}: {}", run.err);
    }
    assert_eq!(scratch.read("a.sgf"), "(;B[pd])");
}

#[test]
fn a_baseline_of_version_1_is_read() {
    let scratch = Scratch::new();
    scratch.write("known.json", include_str!("../../testdata/baseline-1.json"));
    scratch.write("d/c.sgf", "(;SZ[9]PB[Ann];B[aa])(;SZ[9];B[ee];W[ee])");
    assert_eq!(scratch.words("validate d --require PB --baseline known.json").status, 0);
}

#[test]
fn annotations_cannot_be_forged_by_a_name() {
    let scratch = Scratch::new();
    scratch.write("d/a,b%.sgf", "(;SZ[9]\n;B[ee];W[ee])");
    let run = scratch.words("validate ./d --format github");
    assert!(
        run.out.starts_with("::error file=d/a%2Cb%25.sgf,line=2,col=8,title=occupied::"),
        "{}",
        run.out
    );
}

#[test]
fn findings_are_rows() {
    let run = pipe("(;SZ[9];B[ee];W[ee];B[zz])", &["validate", "--per-finding", "--format", "csv"]);
    let lines: Vec<_> = run.out.lines().collect();
    assert_eq!(
        (lines.len(), lines[0]),
        (3, "path,game,code,severity,message,line,column,move,variation,error")
    );
    assert!(
        lines[2].starts_with("-,1,off-board,error,") && lines[2].ends_with(",3,0,"),
        "{}",
        lines[2]
    );
}

#[test]
fn a_project_has_defaults_and_flags_win() {
    let scratch = Scratch::new();
    scratch
        .write("d/a.sgf", "(;SZ[9]PB[Ann];B[ee];W[ee])")
        .write("club.toml", "format = 1\nname = 'club'\nbase = 'aga'");
    scratch.write("sgfkit.toml", "\u{FEFF}format = 1\r\n[validate]\r\nrequire = ['PW']\r\nallow = ['occupied']\r\nrules = 'club.toml'\r\nformat = 'jsonl'\r\n");
    let found = |line: &str| codes(&scratch.words(line).rows()[0]).join(" ");
    assert_eq!(found("validate d"), "missing-required");
    assert_eq!(found("validate --require PB -- d"), "");
    assert_eq!(found("validate d --require PB --deny occupied"), "occupied");
    assert_eq!(found("validate d --no-config --format jsonl"), "occupied");
    assert_eq!(scratch.words("validate d --list bad").out, "d/a.sgf\n");
    let below = crate::support::run_in(&scratch.path("d"), &["validate", "a.sgf"]);
    assert_eq!(pick(&below.rows()[0], "rules ok"), json!(["club", false]));
}

#[test]
fn a_fault_in_the_defaults_names_its_line() {
    let scratch = Scratch::new();
    scratch.write("a.sgf", "(;B[pd])");
    for (text, message) in [
        ("[validate]", "1: the file must start with `format = 1`"),
        ("\nformat = 2", "2: format 2 is unknown"),
        ("format = 1\n[validate]\nstrict = yes", "3: "),
        ("format = 1\n[validate]\nstrict = 'yes'", "3: `strict`: give true or false"),
        ("format = 1\n[validat]", "2: there is no command `validat`; did you mean `validate`?"),
        (
            "format = 1\n\n[score]\nkommi = 'aga'",
            "4: score has no option `kommi`; did you mean `komi`?",
        ),
        ("format = 1\n[validate]\nallow = ['koo']", "3: `allow`: `koo` will not do"),
        (
            "format = 1\n[validate]\nformat = 'xml'",
            "3: `format`: `xml` will not do: choose among text",
        ),
        (
            "format = 1\n[validate]\nsummary = true\nlist = 'bad'",
            "4: `list` cannot go with `summary`",
        ),
        (
            "format = 1\n[score]\nengine = 'touch x'",
            "3: --engine can be given only on the command line",
        ),
    ] {
        let run = scratch.write("sgfkit.toml", text).words("validate a.sgf");
        assert!(
            run.status == 2 && run.err.contains(&format!("sgfkit.toml:{message}")),
            "{text}: {}",
            run.err
        );
    }
    assert_eq!(scratch.words("validate --help").status, 0);
    assert_eq!(
        scratch.write("sgfkit.toml", "format = 1\nbase = 'aga'").words("validate a.sgf").status,
        0
    );
}

#[test]
fn a_gate_does_not_pass_an_empty_folder() {
    let scratch = Scratch::new();
    scratch.write("games/README.md", "");
    assert_eq!(scratch.words("validate games --require black").status, 1);
}
