use std::collections::{HashMap, HashSet};

use super::*;
use crate::analysis::Dice;
use crate::analysis::bits::Bits;
use crate::go::board::naive;
use crate::go::{Point, Position};

/// The fates of the chain marked `x` when attacked and when defended, with White's first move.
#[track_caller]
fn solved(diagram: &str, attacker_can_wait: bool) -> (Fate, Fate, String) {
    let (position, marked) = Position::from_diagram(diagram);
    let goban = Goban::<7>::new(&position);
    let arena = Arena::around(&goban, goban.index(marked[0]), Bits::EMPTY, 0).unwrap();
    let mut prover = Prover {
        attacker_can_wait,
        most_to_confirm: 1_000_000,
        ..Prover::new(&goban, &arena, 1_000_000).unwrap()
    };
    let [defended, attacked] = Color::BOTH.map(|first| prover.attempt(first).unwrap());
    assert!(attacked.is_exact && defended.is_exact);
    let first = attacked.line.first().and_then(|played| played.1);
    let name = first.map(|point| position.size().vertex(point)).unwrap_or_default();
    (attacked.fate, defended.fate, name)
}

/// In the top left corner of a 9x9 board.
fn corner(rows: &str) -> String {
    let rows = rows.split(' ').chain([""; 9]).take(9);
    rows.flat_map(|row| [format!("{row:.<9}"), " ".to_owned()]).collect()
}

#[test]
fn textbook_shapes() {
    use Fate::*;
    for (rows, attacked, defended, vital) in [
        ("...XO xXXXO OOOOO", Dead, Alive, "B9"),
        ("...XO ..XXO xXXOO OOOO", Dead, Alive, "B9"),
        ("..XO ..XO xXXO OOOO", Dead, Dead, ""),
        ("....XO xXXXXO OOOOOO", Alive, Alive, ""),
        // The rectangular six in the corner, with no, one and two outside liberties.
        ("...XO ...XO xXXXO OOOOO", Dead, Alive, "B8"),
        ("...X.O ...XOO xXXXO OOOOO", Ko, Alive, "B9"),
        ("...X.O ...X.O xXXXOO OOOOO", Alive, Alive, ""),
        (".OOO.XO xXXXXXO OOOOOOO", Seki, Seki, ""),
    ] {
        let found = solved(&corner(rows), true);
        assert_eq!((found.0, found.1), (attacked, defended), "{rows}");
        assert!(vital.is_empty() || found.2 == vital, "{rows}: {}", found.2);
    }
}

#[test]
fn the_line_of_a_ko_ends_in_the_ko() {
    let (position, marked) = Position::from_diagram(&corner("...X.O ...XOO xXXXO OOOOO"));
    let (goban, size) = (Goban::<7>::new(&position), position.size());
    let arena = Arena::around(&goban, goban.index(marked[0]), Bits::EMPTY, 0).unwrap();
    let line = ko_line(goban, &arena, (Color::White, size.point("B9")));
    let names = Vec::from_iter(line.iter().map(|played| size.vertex(played.1.unwrap())));
    assert_eq!(names.join(" "), "B9 B8 C9 A9 A8");
}

#[test]
fn stones_that_are_thrown_away_do_not_stave_off_a_ko() {
    assert_eq!(solved(&corner("....X.O ...XOOO .xXXO .XOOO XOO .O OO"), true).0, Fate::Ko);
}

#[test]
fn bent_four_is_dead_only_where_the_attacker_can_wait() {
    let diagram = corner("OO.XO OXXXO .XOOO xXO OOO");
    assert_eq!([true, false].map(|waits| solved(&diagram, waits).1), [Fate::Dead, Fate::Ko]);
}

#[test]
fn a_group_whose_wall_is_open_is_read_too() {
    assert_eq!(solved(&corner("..X.... xXXOOOO OOOO"), true).0, Fate::Dead);
}

/// A position, who is to play, the ko, and the attacker's ko threats.
type Turn = (Vec<Option<Color>>, Color, Option<Point>, i8);

/// The game as the rule book has it: White must capture the stone on `key`, playing on `points`.
struct Plain {
    start: Position,
    points: Vec<Point>,
    key: Point,
    attacker_can_wait: bool,
}

impl Plain {
    fn position(&self, turn: &Turn) -> Position {
        let mut position = self.start.clone();
        self.points.iter().zip(&turn.0).for_each(|(&point, &stone)| position[point] = stone);
        position
    }

    /// `None` is the capture.
    fn moves(&self, turn: &Turn) -> Vec<Option<Turn>> {
        let &(_, color, ko, threats) = turn;
        let spent = if color == Color::White { 1 } else { -1 };
        let loses_threats = self.attacker_can_wait && color == Color::Black;
        let mut moves = vec![Some((
            turn.0.clone(),
            color.opponent(),
            None,
            if loses_threats { threats.max(0) } else { threats },
        ))];
        let before = self.position(turn);
        for &point in self.points.iter().filter(|&&point| before[point].is_none()) {
            let mut after = before.clone();
            let removed = naive::play(&mut after, color, point);
            if after[point].is_none() || (ko == Some(point) && threats * spent <= 0) {
                continue;
            }
            let is_ko = removed.len() == 1
                && after.chain(point).len() == 1
                && after.liberties(&[point]).len() == 1;
            let stones = self.points.iter().map(|&point| after[point]).collect();
            let threats = threats - if ko == Some(point) { spent } else { 0 };
            moves.push(
                after[self.key]
                    .map(|_| (stones, color.opponent(), is_ko.then(|| removed[0].0), threats)),
            );
        }
        moves
    }

    /// Every turn that can be reached, and those from which White captures.
    fn solve(&self) -> (Vec<Turn>, HashSet<Turn>) {
        let stones: Vec<_> = self.points.iter().map(|&point| self.start[point]).collect();
        let mut turns =
            vec![(stones.clone(), Color::White, None, -1), (stones, Color::White, None, 1)];
        let mut numbers: HashMap<Turn, usize> = turns.iter().cloned().zip(0..).collect();
        let mut moves: Vec<Vec<Option<usize>>> = Vec::new();
        while let Some(turn) = turns.get(moves.len()).cloned() {
            let mut number = |next: Turn| {
                *numbers.entry(next).or_insert_with_key(|next| {
                    turns.push(next.clone());
                    turns.len() - 1
                })
            };
            moves.push(self.moves(&turn).into_iter().map(|next| next.map(&mut number)).collect());
        }
        let mut is_won = vec![false; turns.len()];
        loop {
            let before = is_won.clone();
            for index in (0..turns.len()).rev() {
                let mut wins = moves[index].iter().map(|next| next.is_none_or(|next| is_won[next]));
                is_won[index] = if turns[index].1 == Color::White {
                    wins.any(|won| won)
                } else {
                    wins.all(|won| won)
                };
            }
            if before == is_won {
                let won = turns
                    .iter()
                    .zip(is_won)
                    .filter(|turn| turn.1)
                    .map(|turn| turn.0.clone())
                    .collect();
                return (turns, won);
            }
        }
    }
}

#[test]
fn the_search_agrees_with_a_plain_exhaustive_one() {
    // The points marked `o` are played on.
    let shapes = [
        "ooooO. ooooO. OOOOO. ......",
        "oooO. oooO. ooOO. OOO.. .....",
        ".OoooooO. .OOoooOO. ..OOOOO.. .........",
    ];
    let (mut dice, mut seen) = (Dice::seeded(1846), [0; 2]);
    for (index, shape) in shapes.iter().enumerate() {
        let (mut start, points) = Position::from_diagram(shape);
        points.iter().for_each(|&point| start[point] = None);
        let key = points[5 + index % 2];
        start[key] = Some(Color::Black);
        let plain = Plain { start, points, key, attacker_can_wait: index != 1 };
        let (turns, won) = plain.solve();
        let kinds: (Vec<&Turn>, Vec<&Turn>) = turns.iter().partition(|turn| won.contains(turn));
        for kind in [&kinds.0, &kinds.1].repeat(400).into_iter().filter(|kind| !kind.is_empty()) {
            let turn @ (_, first, ko, threats) = kind[dice.below(kind.len())];
            let mut goban = Goban::<1>::new(&plain.position(turn));
            goban.ko = ko.map(|point| (goban.index(point), *first));
            let (inside, key) = (goban.bits(&plain.points), goban.chain(goban.index(key)).stones);
            let (defender, fringe, friends) = (Color::Black, Bits::EMPTY, Bits::EMPTY);
            let arena = Arena { defender, inside, key, precious: Bits::EMPTY, fringe, friends };
            let terms = Terms {
                holder: defender,
                threats: (
                    if *threats > 0 { Color::White } else { defender },
                    threats.unsigned_abs(),
                ),
                attacker_can_wait: plain.attacker_can_wait,
            };
            let mut prover = Prover::new(&goban, &arena, 100_000).unwrap();
            let wins = prover.wins(*first, terms, f32::INFINITY, &[]).unwrap().is_some();
            let stones = plain.position(turn);
            let picture = String::from_iter(
                stones.size().points().map(|point| stones[point].map_or(".", Color::letter)),
            );
            assert_eq!(
                wins == (*first == Color::White),
                won.contains(turn),
                "{picture} {terms:?} {first} {ko:?}"
            );
            seen[usize::from(won.contains(turn))] += 1;
        }
    }
    assert!(seen[0] >= 800 && seen[1] >= 800, "{seen:?}");
}
