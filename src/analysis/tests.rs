use std::collections::BTreeMap;

use super::*;
use crate::go::{Color, Point, Position, Size, Symmetry};
use crate::score::count::Survey;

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
    finds_the_dead(
        ".X.XO....
         X.XXO.x..
         XXXOO....
         OOOO.....
         .........",
    );
}

#[test]
fn a_false_eye_does_not_make_life() {
    finds_the_dead(
        ".x.xO....
         xxxOO....
         OOOO.....
         .........",
    );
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
        ".X....X.XX.
         X......XOXO
         .X...XXOOO.
         XXXXXXOO...
         OOOOOOO....
         ...........
         ...........",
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
    for (width, height) in [(1, 1), (2, 1), (1, 52), (20, 19), (52, 52)] {
        let size = Size::new(width, height).unwrap();
        let stripes = |point: Point| match point.x() % 4 {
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

#[test]
fn five_stones_that_cannot_be_taken_are_the_other_side_of_a_seki() {
    let (position, inside) =
        Position::from_diagram("....XO.xxx ....XO.xxO ....XOOOOO XXXXXXXXXX ..........");
    for to_play in Color::BOTH {
        let dead = studied(position.clone(), to_play, true).dead;
        assert!(inside.iter().all(|stone| !dead.contains(stone)), "{to_play}: {dead:?}");
    }
}

#[test]
fn stones_that_cannot_be_taken_without_a_loss_are_in_seki() {
    finds_the_dead(
        ".XO.OOX..
         X.O.OX...
         OOOOXX.X.
         XXXXX....
         .........
         ..X...X..
         .........",
    );
}

#[test]
fn a_life_elsewhere_does_not_kill_the_stones_beside_a_seki() {
    finds_the_dead(
        ".XXO.....
         XXXO.....
         .XXO.....
         XXXO.....
         OOOO.....
         ..OOOO...
         OOOXXOOOO
         XXXOXXXXO
         .X.O.X.XO",
    );
}

/// All that is said of a scene, in a form that does not depend on which way up it is.
fn told(
    scene: &Scene,
    back: impl Fn(Point) -> Point,
    sign: i32,
) -> impl PartialEq + std::fmt::Debug {
    let (found, study) = (appraise(scene, Depth::USUAL), study(scene, Request::default()));
    let stones = scene.position.points_where(Option::is_some);
    let case = |point| &found.cases[found.case_at[point]];
    let cases = BTreeMap::from_iter(stones.map(|at| {
        (back(at), (case(at).life, case(at).is_proved, case(at).chance, study.dead.contains(&at)))
    }));
    let line = found.answer.iter().flat_map(|answer| &answer.line);
    (cases, Vec::from_iter(line.map(|played| played.1.map(&back))), sign * study.estimate.0)
}

#[test]
fn no_answer_changes_under_turning_or_exchange_of_colours() {
    let (mut dice, size, mut answers) = (Dice::seeded(26), Size::new(6, 5).unwrap(), 0);
    for _ in 0..12 {
        let position = Position::filled(size, None);
        let mut scene =
            Scene { position, to_play: Color::Black, ko: None, recent: Vec::new(), passed: true };
        for _ in 0..26 {
            let allowed = Vec::from_iter(size.points().filter(|&point| scene.allows(point)));
            scene = allowed
                .get(dice.below(allowed.len()))
                .map_or(scene.clone(), |&point| scene.after(point));
        }
        (scene.ko, scene.recent, scene.passed) = (None, Vec::new(), true);
        answers += usize::from(appraise(&scene, Depth::USUAL).answer.is_some());
        let (turn, sign) =
            (Symmetry::eight().nth(1 + dice.below(7)).unwrap(), [1, -1][dice.below(2)]);
        let color = |color: Color| if sign < 0 { color.opponent() } else { color };
        let back = |turn: Symmetry| move |point| turn.inverse().apply(turn.size_after(size), point);
        let position = Position::from_fn(turn.size_after(size), |point| {
            scene.position[back(turn)(point)].map(color)
        });
        let turned = Scene { position, to_play: color(scene.to_play), ..scene.clone() };
        assert_eq!(told(&turned, back(turn), sign), told(&scene, back(Symmetry::default()), 1));
    }
    assert!(answers >= 3, "{answers}");
}
