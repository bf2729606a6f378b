use super::*;
use crate::sgf::Outline;

fn found(text: &str) -> Vec<Finding> {
    let options = Options { results: text.contains("TB[aa:bg]"), ..Options::default() };
    let mut outline = Outline::default();
    let mut findings = Findings::new(&options.policy);
    let tree = outline.parse(text.as_bytes(), None).unwrap();
    game(tree, &options, &mut Counter::default(), &mut findings);
    findings.finish().0
}

fn codes(text: &str) -> Vec<Code> {
    found(text).iter().flat_map(|finding| Code::named(finding.code)).collect()
}

#[test]
fn each_example_earns_its_finding() {
    for &code in Code::ALL.iter().filter(|code| !code.about().example.is_empty()) {
        let findings = found(code.about().example);
        let finding = findings.iter().find(|finding| finding.code == code.name());
        assert_eq!(finding.map(|f| f.severity), Some(code.severity()), "{code:?}: {findings:?}");
    }
}

#[test]
fn sound_records_earn_none() {
    for text in [
        "(;FF[4]GM[1]SZ[9:13]KM[6.5]RE[W+0.5]DT[2024-03-30,31];B[ee]LB[aa:x\\:y]TB[];W[];B[tt])",
        "(;HA[3];B[dp];B[pd];B[pp];W[dd])",
        "(;GM[1];B[pd](;W[dd];B[pp])(;W[pp];B[dd]))",
        "(;GM[1];B[pd];PL[B](;B[dd])(;B[pp]))",
        "(;GM[1](;PB[a];B[pd])(;PB[b];B[dd]))",
    ] {
        assert_eq!(codes(text), [], "{text}");
    }
}

#[test]
fn a_variation_has_its_own_ko_history() {
    let start = "(;SZ[9]AB[ab][ba]AW[bb][ca];W[aa]";
    let findings = found(&format!("{start}(;B[ee];W[ff];B[ba])(;B[ba]))"));
    let places: Vec<_> = findings
        .iter()
        .map(|finding| (finding.code, finding.move_number.zip(finding.variation)))
        .collect();
    assert_eq!(places, [("ko", Some((2, 1)))]);
}

#[test]
fn a_flood_of_warnings_does_not_hide_an_error() {
    let findings = found(&format!("(;SZ[9]{};B[aa];W[aa])", ";MN[x]".repeat(300)));
    assert_eq!(findings.len(), 100);
    assert_eq!(findings[99].code, "occupied");
}

#[test]
fn only_the_loser_can_forfeit() {
    assert_eq!(codes("(;SZ[9]RE[B+F]AB[ab][ba]AW[bb][ca];W[aa];B[ba])"), [Code::Ko]);
}
