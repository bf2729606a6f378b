//! Other formats and charsets on the way in.

use serde_json::{Value, json};

use crate::support::{Scratch, codes, pipe, row};

const GIB: &str = "\\HS\r\n\\[GAMEBLACKNAME=Ansa (4D)\\]\r\n\\[GAMEWHITENAME=Belo(1급)\\]\r\n\\[GAMEDATE=2016- 3-26-17-29-25\\]\r\n\
\\[GAMEINFOMAIN=GTIME:1200-30-3,GRLT:1,ZIPSU:45,GONGJE:5\\]\r\n\\HE\r\n\\GS\r\n2 1 0\r\n5 0 &4\r\nINI 0 1 3 &4\r\n\
STO 0 2 2 15 15\r\nSKI 0 3\r\nSTO 0 4 2 2 9\r\n\\GE\r\n";
const NGF: &str = "Rated game\n19\nBelo Tarn   7D*\nAnsa  9DP\nsite\n0\n0\n6\n20170316 [09:37]\n10\nWhite loses on time\n2\nPMABBREER\nPMACWAAAA\n";
const UGF: &str = "# note\n[Header]\nSize=9\nHdcp=0,-5.50\nWinner=W,C\nCoordinateType=IGS\nPlayerB=Ansa,7d,,\n[Data]\nAA,B1,1,0\nYA,W1,2,0\n\
[ReviewNode]\nNODE,1,0,0,0\nNODE,2,1,1,1\nVARIATION,\nNODE,4,2,2,2\nVARIATION,\nNODE,6,1,4,4\nVARIATIONEND,\nNODE,5,1,3,3\nVARIATIONEND,\nNODE,3,2,0,0\n\
[ReviewComment]\n.Comment,5\nBetter [2k]\n";
const OGS: &str = r#"{"gamedata": {"width": 9, "height": 9, "handicap": 2, "free_handicap_placement": true, "komi": 0.5,
  "rules": "nz", "initial_player": "black", "start_time": 1583020799, "winner": 7, "outcome": "9.5 points", "white_player_id": 7,
  "players": {"black": {"username": "Ansa", "rank": 25.4}}, "moves": [[2, 2, 10], [6, 6, 10], [4, 4, 10], [-1, -1, 10]]}}"#;

fn as_sgf(text: &str) -> String {
    let run = pipe(text, &["convert", "--compact"]);
    assert_eq!(run.status, 0, "{}", run.err);
    run.out.trim_end().replacen("GM[1]FF[4]CA[UTF-8]", "", 1)
}

#[test]
fn each_format_is_told_by_its_content() {
    assert_eq!(
        as_sgf(GIB),
        "(;SZ[19]PB[Ansa]BR[4d]PW[Belo]WR[1k]KM[0.5]RE[W+4.5]DT[2016-03-26]TM[1200]OT[3x30 byo-yomi]HA[3]AB[dp][pd][dd];W[pp];B[];W[cj])"
    );
    assert_eq!(
        as_sgf(NGF),
        "(;SZ[19]PB[Ansa]BR[9p]PW[Belo Tarn]WR[7d]KM[6.5]RE[B+T]DT[2017-03-16]EV[Rated game]PC[site]TM[600];B[qd];W[])"
    );
    assert_eq!(
        as_sgf(UGF),
        "(;SZ[9]PB[Ansa]BR[7d]KM[-5.5]RE[W+R];B[ai](;W[])(;W[bh](;B[cg]C[Better [2k\\]])(;B[df])))"
    );
    assert_eq!(
        as_sgf(OGS),
        "(;SZ[9]PB[Ansa]BR[5k]RU[NZ]KM[0.5]HA[2]RE[W+9.5]DT[2020-02-29]AB[cc][gg];W[ee];B[])"
    );
}

#[test]
fn findings_name_the_line_of_the_original() {
    let found = row(
        GIB.replace("2 2 9", "2 15 15").replace("SKI 0 3", "STO 0 3 1 x").replace("\\GE\r\n", ""),
        &["validate"],
    );
    let lines: Vec<_> = found["findings"]
        .as_array()
        .unwrap()
        .iter()
        .map(|finding| (finding["code"].as_str().unwrap(), finding["line"].as_u64().unwrap()))
        .collect();
    assert_eq!(
        lines,
        [("damaged-record", 12), ("out-of-turn", 13), ("occupied", 13), ("damaged-record", 14)]
    );
}

#[test]
fn what_cannot_be_read_is_refused_for_its_reason() {
    let cases = [
        ("[Header]\nCrypt=1,SECRET\n", "encrypted"),
        (r#"{"name": "package"}"#, "neither an sgfkit record nor an OGS game"),
        (r#"{"sgfkit": 2, "nodes": [{}]}"#, "version 2"),
        (r#"{"sgfkit": 1, "nodes": [{}, {"parent": 1}]}"#, "node 1 has a parent"),
        (r#"{"sgfkit": 1, "nodes": [{"C[x];B": ["aa"]}]}"#, "not a name"),
    ];
    for (text, reason) in cases {
        let run = pipe(text, &["info"]);
        assert!(run.status == 1 && run.err.contains(reason), "{text}: {}", run.err);
    }
}

#[test]
fn a_broken_line_of_json_costs_only_its_own_game() {
    let good = r#"{"sgfkit":1,"nodes":[{},{"B":["pd"]}]}"#;
    for cut in [20, 27, 31] {
        let run =
            pipe(format!("{good}\n{}\n{good}\n", &good[..cut]), &["info", "--format", "jsonl"]);
        let moves: Vec<Value> = run.rows().iter().map(|row| row["moves"].clone()).collect();
        assert_eq!((json!(moves), run.status), (json!([1, null, 1]), 1));
    }
    assert_eq!(
        pipe(format!("[\n {good},\n {good}\n]\n"), &["info", "--format", "jsonl"]).rows().len(),
        2
    );
}

#[test]
fn json_of_the_first_version_stays_readable() {
    let run = crate::support::run(&[
        "convert",
        "--compact",
        &crate::support::testdata("record-format-1.json"),
    ]);
    assert_eq!(run.out, "(;FF[4]AP[a\\:b:1]AP[c]PB[\u{FFFD}?];B[pd](;W[dd]C[\\]])(;W[]))\n");
}

#[test]
fn spelling_and_wrapping_do_not_change_the_answers() {
    let text = "(;SZ[9]PB[秀策]KM[5.5]\n;B[ee];W[ce]\n;B[cc])\n";
    let wide = |bytes: fn(u16) -> [u8; 2], text: &str| {
        text.encode_utf16().flat_map(bytes).collect::<Vec<u8>>()
    };
    let variants = [
        ("plain.sgf", text.into()),
        ("é/CRLF.SGF", text.replace('\n', "\r\n").into_bytes()),
        ("bom.Sgf", format!("\u{FEFF}{text}").into_bytes()),
        ("spaced.sgf", text.replace(';', " ;\t").replace(']', "] ").into_bytes()),
        ("le.sgf", wide(u16::to_le_bytes, &format!("\u{FEFF}{text}"))),
        ("be.sgf", wide(u16::to_be_bytes, text)),
        ("jis.sgf", b"(;SZ[9]PB[\x1b$B=(:v\x1b(B]KM[5.5];B[ee];W[ce];B[cc])".to_vec()),
    ];
    let scratch = Scratch::new();
    for (name, bytes) in &variants {
        scratch.write(name, bytes);
    }
    let rows = scratch.run(&["info", ".", "--format", "jsonl"]).rows();
    assert_eq!(rows.len(), variants.len());
    for found in rows {
        assert_eq!(
            json!([found["black"], found["komi"], found["moves"]]),
            json!(["秀策", 5.5, 3]),
            "{}",
            found["path"]
        );
    }
}

#[test]
fn a_guessed_charset_is_reported_and_can_be_overridden() {
    let text = encoding_rs::EUC_KR.encode(GIB).0;
    assert_eq!(codes(&row(&text, &["validate"])), ["guessed-charset"]);
    assert_eq!(row(&text, &["info", "--encoding", "cp949"])["white_rank"], "1k");
}

#[test]
fn joined_and_cut_files_do_not_pass_in_silence() {
    for joined in [GIB.repeat(2), UGF.repeat(2)] {
        assert_eq!(pipe(joined, &["info", "--format", "jsonl"]).rows().len(), 2);
    }
    for damaged in [NGF.repeat(2), UGF[..UGF.find("YA,W1").unwrap() + 5].to_owned()] {
        assert_eq!(codes(&row(damaged, &["validate"])), ["damaged-record"]);
    }
}

#[test]
fn moves_are_read_however_the_lines_were_saved_or_else_missed_aloud() {
    for (text, wanted) in [(GIB, GIB.replace(' ', "+")), (GIB, GIB.replace('\n', ""))] {
        assert_eq!(as_sgf(&wanted), as_sgf(text));
    }
    for text in [NGF, UGF] {
        assert_eq!(as_sgf(&text.replace('\n', "\r")), as_sgf(text));
    }
    let no_data = &UGF[..UGF.find("[Data]").unwrap()];
    for text in [
        &GIB.replace("STO 0 ", "STO,0,"),
        &NGF.replace("PM", "pm").replace("BREER", "bre"),
        no_data,
    ] {
        assert_eq!(row(text, &["info"])["damaged"], true, "{text}");
    }
}
