use proptest::prelude::*;

use super::*;
use crate::go::board::naive;
use crate::go::{ByColor, Color, Point, Position, Size};
use crate::testing::seeded;

/// A position, who left it, and, unless by a pass, the points that the move emptied.
type Left = (Position, Color, Option<Vec<Point>>);

/// The rules in their plainest words. The game starts as if White had just moved.
fn is_legal(rules: &Rules, past: &[Left], color: Color, point: Point) -> bool {
    let now = &past[past.len() - 1].0;
    let mut next = now.clone();
    let removed = naive::play(&mut next, color, point);
    let before = &past[past.len().saturating_sub(2)].0;
    let suicide_is_allowed = match rules.suicide {
        Suicide::Forbidden => false,
        Suicide::MultiStone => removed.len() > 1,
        Suicide::Allowed => true,
    };
    let repeats = past.iter().any(|(position, mover, emptied)| {
        *position == next
            && match rules.ko {
                Ko::Positional => true,
                Ko::Situational => *mover == color,
                Ko::NaturalSituational => *mover == color && emptied.is_some(),
                Ko::Basic | Ko::Vacated => false,
            }
    });
    let vacated =
        rules.ko == Ko::Vacated && past[past.len() - 1].2.iter().flatten().any(|&p| p == point);
    let lives_or_may_die = if next[point].is_some() { next != *before } else { suicide_is_allowed };
    now[point].is_none() && lives_or_may_die && !repeats && !vacated
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn rulings_and_undo_agree_with_the_plain_rules(
        ko in prop::sample::select(&["basic", "positional", "situational", "natural-situational", "vacated"]),
        suicide in prop::sample::select(&["forbidden", "multi-stone"]),
        (width, height) in (1..4u32, 2..4u32),
        steps in prop::collection::vec((0..3u8, 0..3u8, 0..14u8), 0..150),
    ) {
        let mut rules = JAPANESE.clone();
        rules.set("ko", ko).unwrap();
        rules.set("suicide", suicide).unwrap();
        let size = Size::new(width, height).unwrap();
        let mut referee = Referee::default();
        referee.start(size, &rules);
        let mut past = vec![(Position::filled(size, None), Color::White, Some(Vec::new()))];
        let mut prisoners = vec![ByColor::default()];
        for (x, y, kind) in steps {
            let (mut position, last, _) = past[past.len() - 1].clone();
            let mut taken = prisoners[prisoners.len() - 1];
            let (color, point) = (last.opponent(), Point::new(x % size.width(), y % size.height()));
            if kind == 0 {
                past.truncate(past.len().saturating_sub(usize::from(x)).max(1));
                prisoners.truncate(past.len());
                referee.rewind(past.len() as u32 - 1);
            } else {
                let mut emptied = Vec::new();
                if kind == 1 {
                    referee.pass(color, past.len() as u32);
                } else {
                    let ruling = referee.play(color, point, past.len() as u32);
                    let legal = !matches!(ruling, Ruling::Illegal(_));
                    prop_assert_eq!(legal, is_legal(&rules, &past, color, point), "{:?}", ruling);
                    prop_assert_eq!(&referee.position_before_last_turn(), &position);
                    for (stone, victim) in naive::play(&mut position, color, point) {
                        emptied.push(stone);
                        taken[victim.opponent()] += 1;
                    }
                }
                past.push((position, color, (kind != 1).then_some(emptied)));
                prisoners.push(taken);
            }
            prop_assert_eq!(&referee.board().position(), &past[past.len() - 1].0);
            prop_assert_eq!(referee.prisoners(), prisoners[prisoners.len() - 1]);
            prop_assert_eq!(referee.moves() as usize, past.len() - 1);
        }
    }
}
