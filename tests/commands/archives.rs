use std::io::{Cursor, Write};

use crate::support::{Run, Scratch, pipe, testdata};

const GAME: &[u8] = b"(;SZ[9];B[ee];W[ce])\n";

fn tar(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut builder = tar::Builder::new(Vec::new());
    for (name, content) in members {
        let mut header = tar::Header::new_gnu();
        // The builder's own way refuses the names that we want to try.
        header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
        header.set_size(content.len() as u64);
        header.set_cksum();
        builder.append(&header, *content).unwrap();
    }
    builder.into_inner().unwrap()
}

fn zip(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in members {
        writer.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        writer.write_all(content).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

fn gzip(content: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::none());
    encoder.write_all(content).unwrap();
    encoder.finish().unwrap()
}

/// The paths of the games that were read.
fn paths(run: &Run) -> Vec<String> {
    let rows = run.rows();
    rows.iter()
        .filter(|row| row["error"].is_null())
        .map(|row| row["path"].as_str().unwrap().replace('\\', "/"))
        .collect()
}

fn info(scratch: &Scratch, inputs: &[&str]) -> Run {
    scratch.run(&[&["info", "--format", "jsonl"], inputs].concat())
}

#[test]
fn every_kind_of_archive_is_read_from_a_file_and_from_a_pipe() {
    for name in ["two.7z", "two.tar.xz", "two.tar.zst", "two.tar.bz2", "two-streamed.zip"] {
        let bytes = std::fs::read(testdata(&format!("archives/{name}"))).unwrap();
        let scratch = Scratch::new();
        assert_eq!(
            paths(&info(scratch.write("x", &bytes), &["x"])),
            ["x/a.sgf", "x/b.sgf"],
            "{name}"
        );
        assert_eq!(
            paths(&pipe(&bytes, &["info", "--format", "jsonl"])),
            ["-/a.sgf", "-/b.sgf"],
            "{name}"
        );
        let cut = pipe(&bytes[..bytes.len() / 2], &["validate"]);
        assert!(
            cut.status == 1 && cut.out.contains("damaged-archive"),
            "{name}: {}{}",
            cut.out,
            cut.err
        );
    }
}

#[test]
fn members_are_accounted_for_and_can_be_named() {
    let inner = zip(&[("c.sgf", GAME), ("d.sgf.gz", &gzip(GAME))]);
    let members: [(&str, &[u8]); 5] = [
        ("./g/a.sgf", GAME),
        ("g/b.SGF", GAME),
        ("notes.txt", b"x"),
        ("about.json", b"{\"a\": 1}"),
        ("in.zip", &inner),
    ];
    let scratch = Scratch::new();
    let all = info(scratch.write("x.tgz", gzip(&tar(&members))), &["x.tgz"]);
    assert_eq!(
        paths(&all),
        ["x.tgz/g/a.sgf", "x.tgz/g/b.SGF", "x.tgz/in.zip/c.sgf", "x.tgz/in.zip/d.sgf.gz"]
    );
    assert!(all.err.contains("4 games, 2 other files skipped"), "{}", all.err);
    let named = info(
        &scratch,
        &["x.tgz/in.zip/d.sgf.gz", "x.tgz/g/b.SGF", "x.tgz/none.sgf", "x.tgz/g", "x.tgz/in.zip"],
    );
    let wanted =
        ["in.zip/d.sgf.gz", "g/b.SGF", "g/a.sgf", "g/b.SGF", "in.zip/c.sgf", "in.zip/d.sgf.gz"];
    assert_eq!(paths(&named), wanted.map(|name| format!("x.tgz/{name}")));
    assert!(
        named.status == 2
            && named.err.contains("none.sgf: cannot be read: x.tgz holds no such member"),
        "{}",
        named.err
    );
}

#[test]
fn a_damaged_archive_yields_what_it_can() {
    let members: [(&str, &[u8]); 3] = [("a.sgf", GAME), ("b.sgf", GAME), ("c.sgf", GAME)];
    let (zipped, mut packed) = (zip(&members), gzip(&tar(&members)));
    let third = memchr::memmem::find(&zipped, b"c.sgf").unwrap();
    let cut = pipe(&zipped[..third], &["info", "--format", "jsonl"]);
    assert_eq!((paths(&cut).len(), cut.status), (2, 1));
    let checksum = packed.len() - 6;
    packed[checksum] ^= 1;
    let spoilt = pipe(&packed, &["info", "--format", "jsonl"]);
    assert_eq!((paths(&spoilt).len(), spoilt.status), (3, 1));
}

#[test]
fn nesting_is_limited() {
    let nested =
        |levels| (1..levels).fold(tar(&[("a.sgf", GAME)]), |inner, _| tar(&[("in.tar", &inner)]));
    assert_eq!(pipe(nested(3), &["validate"]).status, 0);
    assert!(pipe(nested(4), &["validate"]).out.contains("deeper than the limit of 3 levels"));
}

#[test]
fn members_stay_inside_the_output_directory() {
    let scratch = Scratch::new();
    scratch
        .write("in/x.tar", tar(&[("../../up.sgf", GAME), ("/root.sgf", GAME), ("root.gib", GAME)]));
    let run = scratch.run(&["convert", "in/x.tar", "--out-dir", "deep/out"]);
    assert!(
        scratch.path("deep/out/up.sgf").exists()
            && scratch.path("deep/out/root.sgf").exists()
            && !scratch.path("up.sgf").exists()
    );
    assert!(run.status == 2 && run.err.contains("so did an earlier input"), "{}", run.err);
}

#[test]
fn a_compressed_file_is_not_changed_in_place() {
    let (scratch, packed) = (Scratch::new(), gzip(b"(;KM[6,5])"));
    assert_eq!(
        scratch.write("a.sgf.gz", &packed).run(&["fix", "--in-place", "a.sgf.gz"]).status,
        1
    );
    assert_eq!(std::fs::read(scratch.path("a.sgf.gz")).unwrap(), packed);
}

#[test]
fn two_members_of_one_name_do_not_share_a_file() {
    let scratch = Scratch::new();
    let run = scratch.write("x.tar", tar(&[("a.sgf", GAME), ("a.sgf", GAME)])).run(&[
        "fix",
        "x.tar",
        "--out-dir",
        "out",
    ]);
    assert_eq!((run.status, scratch.read("out/a.sgf").as_bytes()), (2, GAME));
}
