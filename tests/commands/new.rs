use crate::support::{Scratch, codes, pipe, row, run};

fn new(args: &str) -> String {
    let made = run(&["new"].into_iter().chain(args.split(' ')).collect::<Vec<_>>());
    assert_eq!(made.status, 0, "{args}: {}", made.err);
    made.out
}

#[test]
fn every_record_validates_cleanly() {
    let mut requests: Vec<String> = [
        "--rules tibetan",
        "--rules stone-scoring --size 13",
        "--rules sunjang",
        "--rules sunjang --handicap 0.5",
        "--rules sunjang --handicap 1",
        "--rules sunjang --handicap 1.5 --stones G7,N13",
        "--rules sunjang --stones G7,N13,G13",
        "--stones D4,R4 --black a]b",
        "--handicap 11 --layout free",
        "--size 7x11 --rule ko=positional",
        "--handicap 3 --layout gtp",
        "--handicap 1",
    ]
    .map(String::from)
    .into();
    for rules in [
        "japanese",
        "korean",
        "chinese",
        "aga",
        "nz",
        "tromp-taylor",
        "ing",
        "stone-scoring",
        "ancient-territory",
    ] {
        requests.extend(
            [0, 3, 13, 17, 21].map(|stones| format!("--rules {rules} --handicap {stones}")),
        );
    }
    for size in [9, 13, 19] {
        requests.extend((2..=9).map(|stones| format!("--size {size} --handicap {stones}")));
    }
    for request in requests {
        let found = row(new(&request), &["validate"]);
        assert_eq!(
            (codes(&found), found["rules_basis"].as_str()),
            (vec![], Some("recorded")),
            "{request}"
        );
    }
}

#[test]
fn stones_stand_where_custom_has_them() {
    for (request, stones) in [
        ("--handicap 3", "AB[dp][pd][pp]PL[W]"),
        ("--handicap 3 --layout gtp", "AB[dp][pd][dd]PL[W]"),
        ("--handicap 3 --layout old-chinese", "AB[dp][pd][jj]PL[W]"),
        ("--handicap 7 --size 9", "AB[cg][gc][gg][cc][ce][ge][ee]PL[W]"),
        ("--handicap 13", "[jj][cq][cc][qq][qc]PL[W]"),
        ("--rules stone-scoring", "AB[dp][pd]AW[dd][pp]PL[W]"),
        ("--rules sunjang", "PL[B]\n;B[jj])"),
    ] {
        assert!(new(request).contains(stones), "{request}: {}", new(request));
    }
}

#[test]
fn a_half_stone_frees_the_centre_move() {
    let elsewhere = |record: String| record.replace(";B[jj]", "").replace(')', ";B[cc])");
    assert_eq!(codes(&row(elsewhere(new("--rules sunjang")), &["validate"])), ["unexpected-setup"]);
    assert_eq!(
        codes(&row(elsewhere(new("--rules sunjang --handicap 0.5")), &["validate"])),
        [""; 0]
    );
}

#[test]
fn a_custom_rule_set_travels_with_the_record() {
    let record = new("--rule passes=false").replace(')', ";B[])");
    assert!(pipe(record, &["validate"]).out.contains("forbidden-pass"));
}

#[test]
fn impossible_requests_say_what_to_do() {
    for (args, advice) in [
        (&["new", "--handicap", "10"][..], "--stones"),
        (&["new", "--rules", "sunjang", "--handicap", "3"], "name 3 with --stones"),
        (&["new", "--rules", "tibetan", "--size", "19"], "does not fit"),
        (&["new", "--stones", "D4,D4"], "named twice"),
    ] {
        let refused = run(args);
        assert!(refused.status == 2 && refused.err.contains(advice), "{}", refused.err);
    }
}

#[test]
fn a_file_is_not_replaced_unasked() {
    let scratch = Scratch::new();
    scratch.write("game.sgf", "old");
    assert_eq!(scratch.run(&["new", "-o", "game.sgf"]).status, 2);
    assert_eq!(scratch.read("game.sgf"), "old");
    assert_eq!(scratch.run(&["new", "-o", "game.sgf", "--force"]).status, 0);
    assert!(scratch.read("game.sgf").starts_with("(;GM[1]"));
}
