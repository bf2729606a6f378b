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
    scratch.write("in/x.tar", tar(&[("../../up.sgf", GAME), ("/root.sgf", GAME)]));
    let run = scratch.run(&["convert", "in/x.tar", "--out-dir", "deep/out"]);
    assert!(
        scratch.path("deep/out/up.sgf").exists()
            && scratch.path("deep/out/root.sgf").exists()
            && !scratch.path("up.sgf").exists()
    );
    assert_eq!(run.status, 0, "{}", run.err);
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
    assert!(run.status == 2 && run.err.contains("earlier input") && !scratch.path("out").exists());
}

fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(testdata(&format!("archives/{name}"))).unwrap()
}

#[test]
fn padding_joined_streams_and_long_windows_are_read() {
    let tarred = gzip(&tar(&[("a.sgf", GAME), ("b.sgf", GAME)]));
    for packed in ["two.tar.xz", "two.tar.zst", "two.tar.bz2", "two-long.tar.zst"]
        .map(fixture)
        .into_iter()
        .chain([tarred])
    {
        let padded = [&packed[..], &[0; 5001]].concat();
        let run = pipe(padded.repeat(2), &["info", "--format", "jsonl"]);
        assert_eq!((paths(&run).len(), run.status), (4, 0), "{}", run.err);
    }
}

#[test]
fn volumes_are_read_once_and_a_missing_one_is_named() {
    let (scratch, whole) = (Scratch::new(), fixture("two.7z"));
    for (index, part) in whole.chunks(whole.len() / 3 + 1).enumerate() {
        scratch.write(format!("d/x.7z.00{}", index + 1), part);
    }
    let wanted = ["d/x.7z.001/a.sgf", "d/x.7z.001/b.sgf"];
    for inputs in [&["d"][..], &["d/x.7z.001"], &["d/x.7z.001", "d/x.7z.002", "d/x.7z.003"]] {
        assert_eq!(paths(&info(&scratch, inputs)), wanted);
    }
    for gone in ["x.7z.002", "x.7z.001"] {
        std::fs::remove_file(scratch.path("d").join(gone)).unwrap();
        let run = scratch.run(&["validate", "d", "--summary"]);
        assert!(
            run.status == 1 && run.err.contains(&format!("volume {gone} is missing")),
            "{}",
            run.err
        );
    }
}

#[test]
fn an_archive_that_cannot_be_opened_is_named_once() {
    let scratch = Scratch::new();
    scratch.write("d/a.sgf", GAME).write("d/more.rar", b"Rar!\x1a\x07\x01\x00");
    for name in ["locked.zip", "locked.7z", "locked-names.7z"] {
        scratch.write(format!("d/{name}"), fixture(name));
    }
    for args in [&["validate", "d", "--format", "jsonl"][..], &["info", "d", "-q"]] {
        let run = scratch.run(args);
        assert_eq!(
            run.err.matches(": cannot be opened: it needs a password").count(),
            3,
            "{}",
            run.err
        );
        assert!(
            run.status == 1 && run.err.contains("more.rar: cannot be opened: RAR"),
            "{}",
            run.err
        );
    }
}

#[test]
fn a_link_in_a_tar_is_no_damage() {
    let mut builder = tar::Builder::new(tar(&[("a.sgf", GAME)]));
    let mut header = tar::Header::new_gnu();
    header.set_entry_type(tar::EntryType::Link);
    header.set_size(0);
    builder.append_link(&mut header, "b.sgf", "a.sgf").unwrap();
    let run = pipe(builder.into_inner().unwrap(), &["validate"]);
    assert!(run.status == 0 && run.err.contains("1 game, 1 other file skipped"), "{}", run.err);
}

#[test]
fn a_zip_holds_what_its_directory_says() {
    // The body of one archive before another: a member that an update has deleted.
    let (old, new) = (zip(&[("deleted.sgf", GAME)]), zip(&[("kept.sgf", GAME)]));
    let body = memchr::memmem::find(&old, b"PK\x01\x02").unwrap();
    let run = pipe([&old[..body], &new].concat(), &["info", "--format", "jsonl"]);
    assert_eq!(paths(&run), ["-/kept.sgf"]);
}

#[test]
fn the_names_of_a_zip_have_one_charset() {
    let names = ["棋谱/柯洁/第三届决赛第一局.sgf", "棋谱/古力.sgf", "死活/1.sgf"];
    let raw = names.map(|name| encoding_rs::GBK.encode(name).0);
    let stand_ins: Vec<_> =
        (0..3).map(|index| index.to_string().repeat(raw[index].len())).collect();
    let mut bytes = zip(&stand_ins
        .iter()
        .map(|name| (&**name, GAME))
        .chain([("新/é.sgf", GAME)])
        .collect::<Vec<_>>());
    for (stand_in, raw) in stand_ins.iter().zip(&raw) {
        while let Some(at) = memchr::memmem::find(&bytes, stand_in.as_bytes()) {
            bytes[at..at + raw.len()].copy_from_slice(raw);
        }
    }
    let wanted: Vec<_> =
        names.iter().chain(&["新/é.sgf"]).map(|name| format!("-/{name}")).collect();
    assert_eq!(paths(&pipe(&bytes, &["info", "--format", "jsonl"])), wanted);
    let given = paths(&pipe(&bytes, &["info", "--format", "jsonl", "--encoding", "big5"]));
    assert_eq!(given[2], format!("-/{}", encoding_rs::BIG5.decode(&raw[2]).0));
}

#[test]
fn a_tar_cut_between_two_members_is_damaged() {
    let whole = tar(&[("a.sgf", GAME), ("b.sgf", GAME)]);
    let run = pipe(&whole[..1024], &["validate"]);
    assert!(run.status == 1 && run.out.contains("cut short"), "{}", run.out);
}

#[test]
fn a_hard_link_to_what_is_not_read_is_named() {
    let mut builder = tar::Builder::new(tar(&[("a.bak", GAME)]));
    let mut header = tar::Header::new_gnu();
    header.set_entry_type(tar::EntryType::Link);
    header.set_size(0);
    builder.append_link(&mut header, "b.sgf", "a.bak").unwrap();
    let run = pipe(builder.into_inner().unwrap(), &["validate"]);
    assert!(run.status == 1 && run.out.contains("hard link to a.bak"), "{}", run.out);
}

#[test]
fn the_last_part_of_a_split_zip_is_not_read_as_a_record() {
    let scratch = Scratch::new();
    let run = scratch.write("x.zip", &zip(&[("a.sgf", GAME)])[20..]).run(&["info", "x.zip"]);
    assert!(run.status == 1 && run.err.contains("does not start as a zip"), "{}", run.err);
}
