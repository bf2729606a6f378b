//! The flags and keys that no test of a single command's work would notice.

use serde_json::{Value, json};

use crate::support::{EAR, Scratch, pick, pipe, row, run, testdata};

const WALLS: &str = "(;SZ[7]AB[ca:cg]AW[da:dg];B[];W[])";

#[test]
fn defaults_fill_only_what_a_record_leaves_out() {
    let terms = |game: &str, args: &[&str]| {
        let found = row(game, &[&["score"], args].concat());
        pick(&found, "rules rules_basis komi komi_basis margin")
    };
    let defaults = ["--default-rules", "chinese", "--default-komi", "rules"];
    assert_eq!(terms(WALLS, &[]), json!(["japanese", "assumed", 0, "assumed", -7]));
    assert_eq!(terms(WALLS, &defaults), json!(["chinese", "assumed", 7.5, "assumed", -14.5]));
    let stated = WALLS.replace("SZ[7]", "SZ[7]RU[AGA]KM[2]");
    assert_eq!(terms(&stated, &defaults), json!(["aga", "recorded", 2, "recorded", -9]));
    assert_eq!(
        terms(&stated, &["--rules", "nz", "--komi", "-3"]),
        json!(["new-zealand", "given", -3, "given", -4])
    );
}

#[test]
fn a_region_limits_a_picture_and_a_pattern() {
    let scratch = Scratch::new();
    scratch.write("a.sgf", "(;SZ[9];B[cc];W[gg])").write("b.sgf", "(;SZ[9];B[cc];W[gf])");
    let picture = scratch.run(&["render", "a.sgf", "--region", "A9:D6", "--no-header"]).out;
    assert!(picture.contains("A B C D\n") && !picture.contains('O'), "{picture}");
    assert_eq!(scratch.run(&["find", "a.sgf", "b.sgf"]).status, 1);
    let found = scratch.run(&["find", "a.sgf", "b.sgf", "--region", "A9:D6"]);
    assert!(found.out.starts_with("b.sgf: move 1\n"), "{}", found.out);
}

#[test]
fn copies_are_sought_up_to_a_likeness_and_from_a_length() {
    let part = |moves| run(&["convert", EAR, "--move", moves]).out;
    let near = part("325").replacen(";B[qd];W[dc];B[pq]", ";B[pq];W[dc];B[qd]", 1);
    let all = [part("325"), part("325"), part("100"), near].concat();
    let kinds = |games: &str, args: &[&str]| -> Value {
        let rows = pipe(games, &[&["dedupe", "--format", "jsonl"], args].concat()).rows();
        rows.iter().map(|row| row["kind"].clone()).collect()
    };
    assert_eq!(kinds(&all, &["--up-to", "exact"]), json!(["best", "exact"]));
    assert_eq!(kinds(&all, &["--up-to", "truncated"]), json!(["best", "exact", "truncated"]));
    assert_eq!(kinds(&all, &[]), json!(["best", "exact", "truncated", "near"]));
    let short = "(;B[pd];W[dd])(;B[dp];W[pp])";
    assert_eq!(kinds(short, &[]), json!([]));
    assert_eq!(kinds(short, &["--min-moves", "2"]), json!(["best", "exact"]));
}

#[test]
fn diff_names_the_disputed_move_and_counts_draws() {
    let suicide = "(;SZ[7]KM[0]AB[ca:cg][ab][bb][ba]AW[da:dg];W[aa];B[];W[])";
    let found = row(suicide, &["diff", "--rules", "japanese,nz", "--dead", "none"]);
    assert_eq!(
        pick(&found, "legality_differs disputed_move disputed_reason margin_differs"),
        json!([true, 1, "is suicide", true])
    );
    let level = "(;SZ[7]KM[-6]AB[ca:cg][aa]AW[da:dg];B[];W[])";
    let summary = row(level, &["diff", "--rules", "japanese,chinese", "--summary"]);
    assert_eq!(pick(&summary, "winner_changes to_black to_draw"), json!([0, 0, 0]));
    let summary = row(level, &["diff", "--rules", "japanese,nz", "--komi", "-7", "--summary"]);
    assert_eq!(pick(&summary, "winner_changes to_black to_draw"), json!([1, 0, 1]));
}

#[test]
fn a_doubtful_count_has_a_range_around_its_margin() {
    let found = row("", &["score", &testdata("bent-four-and-seki.sgf"), "--rules", "chinese"]);
    let [low, margin, high] =
        ["margin_low", "margin", "margin_high"].map(|key| found[key].as_f64().unwrap());
    assert!(low <= margin && margin <= high && low < high, "{found}");
}

#[test]
fn findings_and_changes_have_their_parts() {
    let flood = row(format!("(;SZ[9]{})", ";MN[x]".repeat(130)), &["validate"]);
    assert_eq!(flood["findings_omitted"], 30);
    assert_eq!(
        pick(&flood["findings"][0], "severity message"),
        json!(["warning", "MN[x] is wrong: MN takes a whole number"])
    );
    assert_eq!(
        row("(;\nKM[6,5])", &["fix"])["changes"],
        json!([{"code": "nonstandard-value", "message": "KM[6,5] is now KM[6.5]", "line": 2}])
    );
}

#[test]
fn compare_gives_the_relation() {
    let keys = "relation same_start moves_a moves_b only_in_a";
    let compared = |games| pick(&row(games, &["compare"]), keys);
    assert_eq!(compared("(;B[pd];W[dc])(;B[pd])"), json!(["truncated", true, 2, 1, []]));
    assert_eq!(
        compared("(;AB[jj];B[pd];W[dc])(;B[pd];W[dd])"),
        json!(["different", false, 2, 2, [{"move": 2, "played": "W D17"}]])
    );
}

#[test]
fn new_takes_names_and_a_layout() {
    let args = ["new", "--handicap", "3", "--layout", "gtp", "--black", "A]", "--white", "B"];
    let text = run(&args).out;
    assert!(text.contains("PB[A\\]]PW[B]AB[dp][pd][dd]"), "{text}");
}

#[test]
fn small_switches_of_the_output() {
    assert!(run(&["info", EAR, "--format", "csv", "--bom"]).out.starts_with("\u{FEFF}path,"));
    assert!(run(&["info", "--list-fields"]).out.contains("fingerprint"));
    assert!(pipe(WALLS.repeat(2), &["score", "--breakdown"]).out.contains("territory"));
    assert_eq!(pipe(WALLS.repeat(2), &["validate", "--quiet"]).err, "");
    assert!(pipe("(;B[aa];W[aa])", &["validate", "--color", "always"]).out.contains('\x1b'));
    let drawn = |args: &[&str]| {
        pipe("(;SZ[5];B[aa]LB[cc:z])", &[&["render", "--to", "svg"], args].concat()).out
    };
    assert!(drawn(&[]).contains(">z<") && !drawn(&["--no-markup"]).contains(">z<"));
    assert!(drawn(&["--overlay", "liberties"]) != drawn(&[]));
    assert!(drawn(&["--theme", "print"]) != drawn(&[]));
}
