use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::go::Color;

/// Holds a reader to a file of spellings, and names every line that it fails.
fn check(cases: &str, read: impl Fn(&str) -> Option<String>) {
    let wrong = cases.lines().skip(1).filter_map(|line| {
        let (text, wanted) = line.split_once('\t').unwrap();
        let found = read(text).unwrap_or("-".to_owned());
        (found != wanted).then(|| format!("`{text}` is read as {found}, not {wanted}"))
    });
    assert_eq!(wrong.collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn results() {
    check(include_str!("../../testdata/spellings/results.tsv"), |text| {
        Some(Outcome::read(text)?.to_string())
    });
}

#[test]
fn dates() {
    check(include_str!("../../testdata/spellings/dates.tsv"), |text| match DateReading::of(text) {
        DateReading::Respelt(date) => Some(date.to_string()),
        other => Some(format!("~{}", other.first()?.year)),
    });
}

#[test]
fn ranks() {
    check(include_str!("../../testdata/spellings/ranks.tsv"), |text| {
        Rank::respelt(text).or(Some(text.to_owned()))
    });
}

#[test]
fn rule_names() {
    check(include_str!("../../testdata/spellings/rules.tsv"), |text| {
        Some(RuleName::read(text)?.rules.name().to_owned())
    });
}

#[test]
fn every_preset_is_read_back_from_its_name() {
    for (rules, _) in crate::go::PRESETS {
        assert_eq!(*RuleName::read(rules.sgf_name()).unwrap().rules, *rules);
    }
}

#[test]
fn the_board_tells_a_total_from_a_margin() {
    let read =
        |side| ResultReading::of("黑45子胜", Size::new(side, side).unwrap()).unwrap().outcome;
    assert_eq!(read(9), Outcome::Win(Color::Black, WonBy::Unknown));
    assert_eq!(read(19).margin(), Some(Points::whole(90)));
}

/// Pieces of all the grammars, to be joined in any order.
fn jumble() -> impl Strategy<Value = String> {
    let pieces = "B|W|+|黑|白|胜|wins| |(|)|0|1|9999999|2015|¾|/|.|-|半|子|点|百|十|년|平成|元|年|月|&|,|d|段|ko|score|\u{301}";
    let piece = proptest::sample::select(Vec::from_iter(pieces.split('|')));
    proptest::collection::vec(piece, 0..9).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 3000,
        rng_seed: RngSeed::Fixed(1846),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn what_is_read_is_written_and_read_back(text in jumble()) {
        if let Some(outcome) = Outcome::read(&text) {
            prop_assert_eq!(Outcome::read(&outcome.to_string()), Some(outcome));
        }
        if let Some(date) = DateReading::of(&text).first() {
            prop_assert_eq!(DateReading::of(&date.to_string()), DateReading::Standard(date));
        }
        if let Some(ranks) = Rank::respelt(&text) {
            prop_assert_eq!(Rank::of_each(&ranks), Rank::of_each(&text));
        }
        if let Some(RuleName { rules, standard: Some(name) }) = RuleName::read(&text) {
            prop_assert_eq!(RuleName::read(name).unwrap().rules, rules);
        }
    }
}
