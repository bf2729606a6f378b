use std::fs;

use serde_json::json;

use crate::support::Scratch;

#[test]
fn names_are_safe_everywhere_and_never_clash() {
    let scratch = Scratch::new();
    scratch.write(
        "c.sgf",
        "(;PB[Ann];B[aa])(;PB[ANN];B[bb])(;PB[../a:b?];B[cc])(;PB[con];B[dd])(;B[ee])",
    );
    assert_eq!(scratch.words("convert c.sgf --name {black} --out-dir out").status, 0);
    let mut names: Vec<_> = fs::read_dir(scratch.path("out"))
        .unwrap()
        .map(|entry| entry.unwrap().file_name())
        .collect();
    names.sort();
    assert_eq!(names, ["ANN-2.sgf", "Ann.sgf", "_.._a_b_.sgf", "_con.sgf", "unknown.sgf"]);
}

#[test]
fn sorting_follows_the_meaning_of_a_field() {
    let scratch = Scratch::new();
    scratch.write(
        "c.sgf",
        "(;PB[a]BR[1p]DT[2021])(;PB[b])(;PB[c]BR[2k]DT[1999.11.02])(;PB[d]BR[10k]DT[1999-05])",
    );
    for (key, order) in [("date", "dcab"), ("-date", "acdb"), ("black_rank", "dcab")] {
        scratch.words(&format!("convert c.sgf --sort {key} -o s.sgf --force"));
        assert_eq!(
            scratch.facts("s.sgf", "black"),
            json!(order.chars().map(|name| [name]).collect::<Vec<_>>()),
            "{key}"
        );
    }
}

#[test]
fn an_archive_reads_back_and_has_the_same_bytes_each_time() {
    let scratch = Scratch::new();
    scratch.write("c.sgf", "(;PB[秀策]DT[1846];B[pd])(;PB[Ann]DT[2020];B[dd])");
    for name in ["a.zip", "a.tar", "a.tar.gz", "a.tar.bz2", "a.tar.xz", "a.tar.zst"] {
        let pack = |jobs: u32| {
            scratch.words(&format!(
                "convert c.sgf --name {{year}}/{{black}} -o {name} --force -j{jobs}"
            ));
            fs::read(scratch.path(name)).unwrap()
        };
        assert_eq!(pack(1), pack(3));
        assert_eq!(
            scratch.facts(name, "path"),
            json!([[format!("{name}/1846/秀策.sgf")], [format!("{name}/2020/Ann.sgf")]])
        );
    }
    assert!(scratch.words("convert c.sgf -o a.7z").err.contains("only zip and tar"));
}
