//! Endings as small diagrams. Dead stones are small letters.

use super::*;
use crate::analysis::bits::Bits;
use crate::analysis::goban::Goban;
use crate::analysis::model::Net;
use crate::analysis::net;
use crate::go::{ByColor, Color, Position};

struct Played {
    /// Black's, by territory.
    lead: i32,
    moves: Vec<String>,
    field: Field<7>,
}

/// By reading alone: a net that has learnt nothing takes the main line.
fn played(diagram: &str, to_play: Color, by_area: bool) -> Played {
    let (position, dead) = Position::from_diagram(diagram);
    let goban = Goban::<7>::new(&position);
    let dead = goban.bits(&dead);
    let likings = ByColor::from_fn(|color| net::opinion(&goban, color).1);
    let mut field = Field::new(goban, dead, likings, 1);
    let moment = Moment { to_play, ko: None, recent: Vec::new() };
    let terms = Terms { judge: Some(&Net::default()), shift: 0, revivable: Bits::EMPTY };
    let ending = field.play_out(&moment, terms);
    let turns = if by_area { field.play_for_area(&moment, &ending) } else { ending.turns };
    let name = |(color, at): (Color, Option<usize>)| {
        position.size().move_name((color, at.map(|at| field.goban.point(at))))
    };
    Played { lead: field.lead(), moves: turns.into_iter().map(name).collect(), field }
}

/// With Black to play, and with White. No neutral point and no threat may be left.
#[track_caller]
fn leads(diagram: &str) -> [i32; 2] {
    Color::BOTH.map(|to_play| {
        let Played { lead, moves, mut field } = played(diagram, to_play, false);
        assert!(field.dame().is_empty(), "{moves:?}");
        field.renew_budget();
        for color in Color::BOTH {
            assert!(
                field.weakness(color, field.living(color), weakness::PLAIN_LEVEL).is_none(),
                "{moves:?}"
            );
        }
        lead
    })
}

#[test]
fn the_last_point_goes_to_the_player_to_move() {
    assert_eq!(leads("..XO.. ..XO.. XXXOOO X..OO. XXXOOO ..XO.."), [0, -1]);
}

#[test]
fn two_such_points_are_shared_whoever_starts() {
    assert_eq!(leads("..XO.. XXXOO. X..OO. XXXOOO ..X..O ..XOOO ..XO.."), [2, 2]);
}

#[test]
fn a_gap_is_closed_or_pushed_into() {
    assert_eq!(leads("....XO.. ...XXO.. .....O.. ...XXO.. ....XO.."), [8, 7]);
}

#[test]
fn dead_stones_that_cannot_connect_are_taken_to_close_the_border() {
    assert_eq!(leads("..XXXXXO. ..Xoo.O.O ..XXXXXO. ......XO."), [13, 13]);
}

#[test]
fn a_wall_that_is_short_of_liberties_has_to_take_the_dead_stones() {
    let diagram = ".X...... OXXo.... OOXoXXX. .OOXXOX. .OOOOOXX ....O.OO";
    for to_play in Color::BOTH {
        let moves = played(diagram, to_play, false).moves;
        assert!(
            ["B D6", "B E5"].iter().any(|defence| moves.iter().any(|played| played == defence)),
            "{moves:?}"
        );
    }
}

#[test]
fn a_cut_that_would_be_caught_needs_no_defence() {
    assert_eq!(leads(".....XO.. ..XX.XO.. .....XO.. ...XXOO.. ...XOO... ...XO...."), [7, 7]);
}

#[test]
fn under_area_rules_nobody_passes_while_a_point_can_be_gained() {
    let diagram = "..X.O.O.. ..XXXOO.. ..X..XO.. ..XXXXO.. ....X.O.. ....X.O.. ....X.O..";
    for to_play in Color::BOTH {
        let Played { moves, field, .. } = played(diagram, to_play, true);
        assert!(
            field.dame().is_empty() && moves.iter().all(|played| !played.ends_with("pass")),
            "{moves:?}"
        );
    }
}

#[test]
fn a_seki_is_left_alone() {
    let diagram = "O.XXX.OX.X OOOOOOOXXX XXXXXXXX.X OOOOOOOXXX ......OOOO ..........";
    for by_area in [false, true] {
        assert_eq!(played(diagram, Color::Black, by_area).moves, [""; 0]);
    }
}

#[test]
fn a_group_is_not_left_to_be_cut_off() {
    let diagram = ".O.OXXXXXXX. OOO.OOOOOOX. XXXX......X. ...XXXXXXXX. ............";
    for to_play in Color::BOTH {
        let Played { moves, field, .. } = played(diagram, to_play, false);
        let cut_off = crate::analysis::territory::lone_sekis(&field.goban, field.dead);
        assert!(cut_off.is_empty(), "{moves:?}");
    }
}

#[test]
fn under_area_rules_a_forced_connection_gains_no_neutral_point() {
    let diagram = "..X.X.O.. ...XOOO.. ...X.O... ...X.O... ...X.O... ...XXO...";
    for to_play in Color::BOTH {
        let moves = played(diagram, to_play, true).moves;
        assert!(moves.len() == 5 && moves.contains(&"B D6".to_owned()), "{moves:?}");
    }
}

#[test]
fn a_rectangular_six_in_the_corner_needs_a_move_once_its_liberties_are_gone() {
    let diagram = "...XO.... ...XO.... XXXXO.... .OOOO.... OO....... ......... .........";
    for to_play in Color::BOTH {
        let Played { lead, moves, field } = played(diagram, to_play, false);
        let Played { lead: safe, .. } =
            played(&diagram.replacen("...XO.... ...X", ".X.XO.... .X.X", 1), to_play, false);
        assert!(lead == safe + 1 && field.dame().is_empty(), "{moves:?}");
    }
}

#[test]
fn a_corridor_in_which_no_point_can_be_made_is_filled() {
    let diagram = "..XXXOO.. ..X..OO.. ..XOO.O.. ..XXO.O.. ...XOOO..";
    for to_play in Color::BOTH {
        let Played { moves, field, .. } = played(diagram, to_play, false);
        assert!(field.neutral().is_empty(), "{moves:?}");
    }
}

#[test]
fn hasty_filling_leaves_no_neutral_point_under_area_rules() {
    let diagram = "..XXXOO.. ..X..OO.. ..XOO.O.. ..XXO.O.. ...XOOO..";
    let goban = Goban::<7>::new(&Position::from_diagram(diagram).0);
    let likings = ByColor::from_fn(|color| net::opinion(&goban, color).1);
    let mut field = Field::new(goban, Bits::EMPTY, likings, 1);
    let moment = Moment { to_play: Color::Black, ko: None, recent: Vec::new() };
    let ending = field.play_out(&moment, Terms { judge: None, shift: 0, revivable: Bits::EMPTY });
    let turns = field.play_for_area(&moment, &ending);
    assert!(field.neutral().is_empty() && turns.iter().all(|turn| turn.1.is_some()), "{turns:?}");
}
