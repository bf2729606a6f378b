use super::repair;
use crate::record::Storage;
use crate::sgf::Outline;

fn fixed(text: &[u8]) -> Vec<u8> {
    let once = |text: &[u8]| {
        repair(Outline::default().parse(text, None).unwrap(), Storage::default()).text
    };
    let first = once(text).unwrap_or(text.to_vec());
    assert_eq!(once(&first), None, "a second run changed {}", first.escape_ascii());
    first
}

#[test]
fn what_is_certain_is_repaired() {
    let cases = [
        (";GM[1];B[pd])", "(;GM[1];B[pd])"),
        ("(GM[1];B[pd;W[dd])", "(;GM[1];B[pd];W[dd])"),
        ("(;PB[a [3k]];B[pd]())", "(;PB[a [3k\\]];B[pd])"),
        ("(;GM[1];B[pd](;W[dd];B[p", "(;GM[1]XO[cut:B[p];B[pd](;W[dd];))"),
        ("(;GM[1];AB[aa][bb][c", "(;GM[1]XO[cut:[c];AB[aa][bb])"),
        ("(;GM[1];B[pd]\n", "(;GM[1]XO[cut:];B[pd])\n"),
        ("(;GM[1];B[pd]))\0\0", "(;GM[1];B[pd])"),
        ("mail\n((;GM[1];B[pd]))", "mail\n(;GM[1]\n;B[pd])\n"),
        ("(;PlayerBlack[a];B[pass];W[d d];B[R16])", "(;PB[a];B[];W[dd];B[qd])"),
        ("(;C[a [1] b [2]; c];B[aa])", "(;C[a [1\\] b [2\\]; c];B[aa])"),
        ("(;CA[GBK]PB[José])", "(;CA[UTF-8]PB[José])"),
        ("(;PB[秀策])", "(;CA[UTF-8]PB[秀策])"),
        ("(;CA[GBK]PB[秀策])", "(;CA[UTF-8]PB[秀策])"),
        ("(;KM[6.5]AB[aa]KM[6.5]AB[bb])", "(;KM[6.5]AB[aa][bb])"),
        ("(;KM[6,5]RE[b+r]DT[2001/2/3]RU[JP])", "(;KM[6.5]RE[B+R]DT[2001-02-03]RU[Japanese])"),
        ("(;DT[2017.06.22 23:31])", "(;DT[2017-06-22]XO[DT:2017.06.22 23:31])"),
        ("(;TE[Cup]RD[2009-03-25]KO[7.5])", "(;EV[Cup]DT[2009-03-25]KM[7.5])"),
        (
            "(;AP[foxwq]RU[Chinese]KM[375]RE[W+2.5])",
            "(;AP[foxwq]RU[Chinese]KM[7.5]RE[W+5]XO[RE:W+2.5])",
        ),
        (
            "(;AP[GNU Go:3.8]AP[foxwq]HA[2];W[dd])",
            "(;AP[foxwq]HA[2]XO[AP:GNU Go:3.8]AB[dp][pd];W[dd])",
        ),
    ];
    for (before, after) in cases {
        assert_eq!(String::from_utf8(fixed(before.as_bytes())).unwrap(), after);
    }
}

#[test]
fn what_is_uncertain_or_clean_is_left() {
    let cases: [&[u8]; 11] = [
        b" (;GM[1]  KM[6.50]RE[B+Resign]RU[japanese]\r\n;B[pd] ;W[tt])\r\n",
        b"(;AP[foxwq]KM[0]RE[W+0.02];B[pd])",
        b"(;AP[foxwq]RE[draw])",
        b"(;RE[B+1.5 (time penalty)]DT[ca. 1700])",
        b"(;RE[B+4.5]RE[B+1.5]C[a]C[a])",
        b"(;GM[1];B[pd];Wdd];B[pp])",
        b"(;HA[3];W[jj])",
        b"(;HA[2];W[pd])",
        b"(;CA[GBK]PB[\xd0\xa1\xc3\xa8])",
        b"(;PB[\xba\xda\xc6\xe5])",
        b"(;FF[3]PlayerBlack[a])",
    ];
    for text in cases {
        assert_eq!(fixed(text), text, "{}", text.escape_ascii());
    }
}
