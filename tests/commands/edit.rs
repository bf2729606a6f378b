use std::fs;

use proptest::prelude::*;
use serde_json::json;

use crate::support::{Scratch, moves, pipe};

#[test]
fn values_are_written_in_standard_form() {
    let set = ["komi=6,5", "date=2020/1/2", "result=black+resign", "PB=A]b\\"]
        .map(|value| ["--set", value]);
    let run = pipe(
        "(;KM[5] PB[x]\nUS[me];B[pd])",
        &[&["edit", "--remove", "US"], set.as_flattened()].concat(),
    );
    for written in ["(;KM[6.5] PB[A\\]b\\\\]", "DT[2020-01-02]", "RE[B+R]"] {
        assert!(run.out.contains(written) && !run.out.contains("US"), "{}{}", run.out, run.err);
    }
    for wrong in ["KM=abc", "DT=2023-02-30", "RE=maybe", "B=aa", "SZ=9", "komi="] {
        assert_eq!(pipe("(;B[pd])", &["edit", "--set", wrong]).status, 2, "{wrong}");
    }
}

#[test]
fn a_file_keeps_its_charset_if_it_can() {
    let (scratch, latin) = (Scratch::new(), b"(;CA[ISO-8859-1]PB[Ren\xE9]PW[x];B[pd])");
    scratch.write("a.sgf", latin).words("edit a.sgf --set PW=Zoë --in-place");
    assert_eq!(
        fs::read(scratch.path("a.sgf")).unwrap(),
        b"(;CA[ISO-8859-1]PB[Ren\xE9]PW[Zo\xEB];B[pd])"
    );
    assert!(scratch.words("edit a.sgf --set PW=秀策 --in-place").out.contains("to UTF-8"));
    assert_eq!(scratch.read("a.sgf"), "(;CA[UTF-8]PB[René]PW[秀策];B[pd])");
}

#[test]
fn a_table_may_come_from_any_spreadsheet() {
    for table in [
        "path,game,komi,black\nc.sgf,2,7.5,'=Di\n",
        "\u{FEFF}Path;Game;Komi;Black\r\n;;;\r\nc.sgf;2;7,5;'=Di\r\n\r\n",
        "Corrections of May\n\npath\tgame\tKM\tpb\t# why\nc.sgf\t2.0\t 7.5 \t=Di\ttypo",
    ] {
        let scratch = Scratch::new();
        scratch.write("c.sgf", "(;PB[Ann] ;B[pd])\n(;PB[Cy]KM[0];B[dd])").write("t.csv", table);
        assert_eq!(scratch.words("edit --table t.csv --in-place").status, 0, "{table}");
        assert_eq!(scratch.read("c.sgf"), "(;PB[Ann] ;B[pd])\n(;PB[=Di]KM[7.5];B[dd])", "{table}");
    }
}

#[test]
fn a_table_that_comes_back_untouched_changes_nothing() {
    let (scratch, odd) =
        (Scratch::new(), "(;PB[-]BR[9段]KM[650]RE[White wins]DT[spring 1700]RU[JP]GC[a\nb];B[pd])");
    let table = scratch.write("a.sgf", odd).words("info a.sgf --format csv").out;
    assert_eq!(scratch.write("t.csv", table).words("edit --table t.csv --in-place").status, 0);
    assert_eq!(scratch.read("a.sgf"), odd);
}

#[test]
fn a_bad_table_changes_nothing_and_a_stray_row_is_reported() {
    let (scratch, games) = (Scratch::new(), "(;KM[5];B[pd])(;KM[5];B[dd])(;KM[5];B[aa])");
    scratch.write("c.sgf", games).write("t.csv", "path,game,komi\nc.sgf,1,6.5\nc.sgf,2,lots\n");
    let run = scratch.words("edit --table t.csv --in-place");
    assert!(run.status == 2 && run.err.contains("t.csv:3: "), "{}", run.err);
    let prints = scratch.facts("c.sgf", "fingerprint");
    let [twice, once] = [0, 2].map(|game| prints[game][0].as_str().unwrap());
    assert_eq!(scratch.read("c.sgf"), games);
    scratch.write("t.csv", format!("fingerprint,komi\n{twice},1\n{once},2\n0123456789abcdef,3"));
    let run = scratch.words("edit c.sgf --table t.csv --in-place");
    assert!(
        run.status == 1 && run.err.contains("t.csv:2: ") && run.err.contains("t.csv:4: "),
        "{}",
        run.err
    );
    assert_eq!(scratch.facts("c.sgf", "komi"), json!([[5], [5], [2]]));
}

#[test]
fn what_a_check_finds_can_be_applied() {
    let (scratch, board) =
        (Scratch::new(), "SZ[7]RU[Japanese]AB[da:dg]AW[ea:eg];B[];W[]TB[aa:cg]TW[fa:gg]");
    scratch.write(
        "c.sgf",
        format!("(;KM[0.5]RE[B+6.5]{board})(;KM[0.5]RE[W+6.5]{board})(;KM[0.5]RE[B+1.5]{board})"),
    );
    assert_eq!(scratch.words("score c.sgf --check --to corrections -o t.csv").status, 1);
    assert_eq!(scratch.words("edit --table t.csv --in-place").status, 0);
    assert_eq!(
        scratch.facts("c.sgf", "komi result"),
        json!([[0.5, "B+6.5"], [0.5, "B+6.5"], [5.5, "B+1.5"]])
    );
}

/// Properties as people write them, with the spaces between them.
fn header() -> impl Strategy<Value = Vec<String>> {
    let known = [
        "PB[Ann]",
        "PW[B\\]o]",
        "KM[650]",
        "EV[Cup\\\n]",
        "RE[Black wins]",
        "GameName[x]",
        "XY[a][b]",
        "C[(;PB[no\\])]",
    ];
    let spaced =
        (prop::sample::subsequence(known.to_vec(), 0..=known.len()).prop_shuffle(), "[ \n\t]{0,2}");
    spaced.prop_map(|(properties, space)| {
        properties.iter().map(|property| format!("{property}{space}")).collect()
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 48,
        failure_persistence: None,
        rng_seed: proptest::test_runner::RngSeed::Fixed(17),
        ..ProptestConfig::default()
    })]

    #[test]
    fn editing_changes_only_what_was_asked(
        headers in prop::collection::vec(header(), 1..4),
        chosen in 0..3_usize,
        name in prop::sample::select(vec!["PB", "PW", "EV", "PC"]),
        value in prop::option::of("[a-z][a-z\\]\\\\(;:]{0,6}"),
    ) {
        let games: Vec<_> = (headers.iter().zip(1..))
            .map(|(header, seed)| format!("(;{}{}(;B[bb]C[PB[x\\]])(;B[bd]))\r\n", header.concat(), moves(4, seed)))
            .collect();
        let chosen = chosen % games.len();
        let change = value.as_ref().map_or(format!("--remove={name}"), |value| format!("--set={name}={value}"));
        let out = pipe(games.concat(), &["edit", "--game", &(chosen + 1).to_string(), &change]).out;
        let edited = out.strip_prefix(&games[..chosen].concat()).and_then(|rest| rest.strip_suffix(&games[chosen + 1..].concat()));
        let old = headers[chosen].iter().find(|property| property.starts_with(name)).map_or("", |old| old.trim_end());
        let new = value.map_or(String::new(), |value| format!("{name}[{}]", value.replace('\\', "\\\\").replace(']', "\\]")));
        let edited = edited.unwrap();
        prop_assert!(edited.contains(&new));
        let (rest, was) = (edited.replacen(&new, "", 1), games[chosen].replacen(old, "", 1));
        // A property that comes or goes may bring its own line with it.
        let bare = |text: &str| text.replace(char::is_whitespace, "");
        match old.is_empty() != new.is_empty() {
            true => prop_assert_eq!(bare(&rest), bare(&was)),
            false => prop_assert_eq!(rest, was),
        }
    }
}

#[test]
fn a_diff_has_only_the_changed_lines() {
    let diff = Scratch::new()
        .write("a.sgf", "(;\nPB[A]\nKM[0]\nRE[0]\n)\n")
        .words("edit a.sgf --set komi=5 --diff");
    assert_eq!(diff.out, "--- a.sgf\n+++ a.sgf\n@@ -3,1 +3,1 @@\n-KM[0]\n+KM[5]\n");
}

#[test]
fn what_a_spreadsheet_has_spoilt_is_refused() {
    for (table, cause) in [
        ("path,round\na.sgf,01-Feb", "made by a spreadsheet"),
        ("path,event\na.sgf,#NAME?", "made by a spreadsheet"),
        ("path,komi,KM\na.sgf,5,6", "two columns give `KM`"),
    ] {
        let run = Scratch::new()
            .write("a.sgf", "(;PB[A])")
            .write("t.csv", table)
            .words("edit --table t.csv");
        assert!(run.status == 2 && run.err.contains(cause), "{}", run.err);
    }
}
