use super::*;
use crate::board::{Color, Position};
use crate::count::Survey;

fn studied(position: Position, to_play: Color, finish: bool) -> Study {
    let scene = Scene { position, to_play, ko: None, recent: Vec::new(), passed: !finish };
    study(&scene, Request { finish, ..Request::default() })
}

/// The dead stones are the small letters.
#[track_caller]
fn finds_the_dead(diagram: &str) -> Study {
    let (position, dead) = Position::from_diagram(diagram);
    let study = studied(position, Color::Black, false);
    assert_eq!(study.dead, dead);
    study
}

/// Whoever starts, each player must put so many stones inside his own walls.
#[track_caller]
fn costs(diagram: &str, black: usize, white: usize) {
    let position = Position::from_diagram(diagram).0;
    for to_play in Color::BOTH {
        let study = studied(position.clone(), to_play, true);
        let before = Survey::of(&position, &study.dead, &[]).map;
        let moves = study.by_territory.unwrap().moves;
        let inside = |color| {
            let own = moves.iter().filter(|played| played.0 == color);
            own.filter_map(|played| played.1)
                .filter(|&at| before[at].owner() == Some(color))
                .count()
        };
        assert_eq!(Color::BOTH.map(inside), [black, white], "{to_play}: {moves:?}");
    }
}

#[test]
fn several_chains_live_on_shared_eyes() {
    let study = finds_the_dead(
        ".X.XO....
         X.XXO.x..
         XXXOO....
         OOOO.....
         .........",
    );
    assert_eq!(study.proven.len(), 8);
}

#[test]
fn a_false_eye_does_not_make_life() {
    let study = finds_the_dead(
        ".x.xO....
         xxxOO....
         OOOO.....
         .........",
    );
    assert_eq!(study.proven, []);
}

#[test]
fn a_seki_stands() {
    finds_the_dead(
        "O.XXX.OX.X
         OOOOOOOXXX
         XXXXXXXX.X
         OOOOOOOXXX
         ......OOOO
         ..........",
    );
}

#[test]
fn a_square_four_that_can_grow_into_a_bulky_five_is_no_seki() {
    finds_the_dead(
        "XX.oX.XO..
         XX.oXXXO..
         ooooX.XO.O
         XXXXXXXOO.
         OOOOOOOO..
         ..........",
    );
}

#[test]
fn a_seki_collapses_when_an_outer_group_is_dead() {
    // The inner chains share two liberties, but the black wall that holds White in has one eye.
    finds_the_dead(
        "x.Ox.xO...
         x.OxxxO...
         xOOxOOO...
         OOxxO.....
         xxxOO.....
         OOOO......
         ..........",
    );
}

#[test]
fn the_side_with_an_eye_wins_the_race() {
    finds_the_dead(
        ".X.oX.X..
         XXooXXX..
         ooooX....
         XXXXX....
         .........",
    );
}

#[test]
fn bent_four_is_dead() {
    let study = finds_the_dead(
        "XX.oX....
         XoooX....
         .oXXX....
         ooX......
         XXX......
         .........",
    );
    assert_eq!(study.bent_four, study.dead);
}

#[test]
fn a_filled_neutral_point_forces_a_connection() {
    costs(
        "..X.O.O..
         ..XXXOO..
         ..X..XO..
         ..XXXXO..
         .....XO..",
        0,
        1,
    );
}

#[test]
fn a_point_that_neither_can_fill_costs_both() {
    costs(
        "...X.XX.
         ....XOXO
         ..XXOOO.
         XXXOO...
         OOOO....",
        1,
        1,
    );
}

#[test]
fn a_cut_shows_only_after_the_opponent_has_connected() {
    // White takes A1 with atari, Black connects, and then White must guard B3.
    costs(
        "...OX....
         ..OOX....
         ..OXX....
         ..OX.....
         OOXX.....
         .X.......",
        1,
        1,
    );
}

#[test]
fn boards_of_any_size_are_studied() {
    use crate::board::Size;
    for (width, height) in [(1, 1), (2, 1), (1, 52), (20, 19), (52, 52)] {
        let size = Size::new(width, height).unwrap();
        let stripes = |point: crate::board::Point| match point.x() % 4 {
            1 => Some(Color::Black),
            3 => Some(Color::White),
            _ => None,
        };
        let study = studied(Position::from_fn(size, stripes), Color::Black, true);
        assert!(
            study
                .by_territory
                .iter()
                .flat_map(|finished| &finished.moves)
                .all(|played| played.1.is_none_or(|point| size.contains(point)))
        );
    }
}

fn with_goban<T>(diagram: &str, look: impl Fn(&goban::Goban<7>, bits::Bits<7>) -> T) -> T {
    let (position, dead) = Position::from_diagram(diagram);
    let goban = goban::Goban::<7>::new(&position);
    look(&goban, goban.bits(&dead))
}

#[test]
fn five_stones_that_cannot_be_taken_are_the_other_side_of_a_seki() {
    with_goban("....XO.xxx ....XO.xxO ....XOOOOO XXXXXXXXXX ..........", |goban, dead| {
        let [(color, group)] = territory::lone_sekis(goban, dead)[..] else { panic!() };
        assert!(color == Color::White && territory::partners(goban, dead, group) == dead);
    });
}

#[test]
fn stones_in_atari_are_not_in_seki() {
    let doomed =
        |diagram| with_goban(diagram, |goban, dead| territory::false_sekis(goban, dead).len());
    assert_eq!(doomed("..XOOOOOOOX ..XO.XXX.OX ..XOOOOOOOX ..XXXXXXXXX ..........."), 0);
    assert_eq!(
        doomed("..XOOOOOOX. ..XO.XXXOX. ..XOOOOXOX. ..X...OOOX. ..XXXXXXXX. ..........."),
        4
    );
}
