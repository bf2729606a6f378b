use super::*;
use crate::go::{Color, Position};

/// The verdicts as a diagram: `b` `w` territory, `s` an eye in seki, `x` `o` stones in seki.
fn surveyed(diagram: &str) -> String {
    let (position, dead) = Position::from_diagram(diagram);
    let survey = Survey::of(&position, &dead, &[]);
    let size = position.size();
    let symbols = size.points().map(|point| match survey.map[point] {
        Verdict::Stone(Color::Black) => 'X',
        Verdict::Stone(Color::White) => 'O',
        Verdict::SekiStone(Color::Black) => 'x',
        Verdict::SekiStone(Color::White) => 'o',
        Verdict::Territory(Color::Black) => 'b',
        Verdict::Territory(Color::White) => 'w',
        Verdict::SekiEye(_) => 's',
        Verdict::FalseEye(_) => 'f',
        Verdict::Neutral => '.',
    });
    let symbols: Vec<char> = symbols.collect();
    symbols.chunks(size.width().into()).map(String::from_iter).collect::<Vec<_>>().join(" ")
}

#[test]
fn an_open_neutral_point_makes_no_seki() {
    for diagram in [".oX.O.. ..XXO.. ..XOO..", "..X.O.. .oXXO.. ..XOO.."] {
        assert_eq!(surveyed(diagram), "bbX.Oww bbXXOww bbXOOww");
    }
}

#[test]
fn eyes_in_seki_are_told_from_territory() {
    assert_eq!(
        surveyed(".O.X.XO.. OOOXXXO.. XXXOOOO.. ..XO..... ..XO..... ..XO....."),
        "so.xsxOww oooxxxOww XXXOOOOww bbXOwwwww bbXOwwwww bbXOwwwww"
    );
}

#[test]
fn a_big_eye_holding_a_killing_shape_is_one_eye() {
    assert_eq!(
        surveyed("xx.O.X.ooXO.. OOOOOXXXXXO.. XXXXXOOOOOO.. ....XO......."),
        "ssso.xsssxOww oooooxxxxxOww XXXXXOOOOOOww bbbbXOwwwwwww"
    );
}

#[test]
fn a_point_that_must_be_filled_is_no_territory() {
    assert_eq!(surveyed("..X.X.O.. ..XXOOO.. ..XXO...."), "bbXfX.Oww bbXXOOOww bbXXOwwww");
}

#[test]
fn a_group_with_one_eye_that_is_said_to_live_is_in_seki() {
    assert_eq!(surveyed(".XO... XXO... OOO..."), "sxOwww xxOwww OOOwww");
}

#[test]
fn a_stone_thrown_in_at_a_false_eye_costs_the_point_beside_it_too() {
    assert_eq!(surveyed(".X..oXO.. XXXXXOO.. OOOOOO...").split(' ').next(), Some("bXbffXOww"));
}

#[test]
fn false_eyes_in_a_chain_are_all_filled() {
    assert_eq!(
        surveyed(".....X.XX.XO.. XXXXXXXOXXOO.. OOOOOOOOOOO...").split(' ').next(),
        Some("bbbbbXfXXfXOww")
    );
}
