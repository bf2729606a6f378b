//! Whether a game starts as its rule set has it.

use super::{Code, Findings};
use crate::go::rules::setup::is_customary;
use crate::go::{Color, Opening, Placement, Point, Position};
use crate::record::{Action, Basis, Record, Terms};
use crate::sgf::{Id, Tree};

pub(super) fn check(record: &Record<'_>, terms: &Terms<'_>, findings: &mut Findings<'_>) {
    let rules = &terms.rules;
    let span = || {
        let setup = record.tree.first_in(record.tree.main_line(), Id::AB);
        setup.map_or(record.tree.node_span(Tree::ROOT), |property| property.span())
    };
    if rules.opening != Opening::Empty {
        if let Err(expected) = fits(record, rules.opening) {
            findings.add(Code::UnexpectedSetup, span(), || {
                format!("{} rules expect {expected}", rules.name())
            });
        }
    } else if record.handicap > 0
        && rules.placement == Placement::Fixed
        && terms.rules_basis != Basis::Assumed
    {
        let stones: Vec<Point> = record.opening().0.iter().map(|stone| stone.0).collect();
        if !stones.is_empty() && !is_customary(record.size, &stones) {
            findings.add(Code::FreeHandicap, span(), || {
                "the handicap stones are placed freely".to_owned()
            });
        }
    }
}

/// The error says what was expected.
fn fits(record: &Record<'_>, opening: Opening) -> Result<(), String> {
    if let Some(size) = opening.size().filter(|&size| size != record.size) {
        return Err(format!("a {size} board"));
    }
    let (setup, first_mover) = record.opening();
    let mut position = Position::filled(record.size, None);
    setup.into_iter().for_each(|(point, stone)| position[point] = stone);
    let expected = match (opening, opening.extra_stones(&position)) {
        (Opening::Corners, _) if record.handicap > 0 => return Ok(()),
        (Opening::Sunjang, Some(extra)) => return sunjang(record, &position, &extra),
        (Opening::Tibetan, Some(extra))
            if extra.is_empty() && first_mover == Some(Color::Black) =>
        {
            "White to move first"
        }
        (_, Some(extra)) if extra.is_empty() => return Ok(()),
        (Opening::Sunjang, _) => "the 16 starting stones of Sunjang Baduk",
        (Opening::Tibetan, _) => "the 12 starting stones of Tibetan Go",
        _ => "two stones of each colour on opposite corner star points",
    };
    Err(expected.to_owned())
}

/// The centre stone may be written as a move or as setup.
fn sunjang(record: &Record<'_>, position: &Position, extra: &[Point]) -> Result<(), String> {
    let centre = Point::new(9, 9);
    let handicap_stones = || extra.iter().filter(|&&point| point != centre);
    if handicap_stones().any(|&point| position[point] == Some(Color::White)) {
        return Err("no white stones besides the eight at the start".to_owned());
    }
    let player = if handicap_stones().count() > 0 { Color::White } else { Color::Black };
    let first_move = record.main_line_moves().next();
    let fits = match position[centre] {
        Some(color) => color == player,
        None if record.has_half_stone() => first_move.is_none_or(|(color, _)| color == player),
        None => first_move.is_none_or(|played| played == (player, Action::Play(centre))),
    };
    if fits { Ok(()) } else { Err(format!("{player} to start on the centre, K10")) }
}
