use std::collections::{HashMap, HashSet};

use super::*;
use crate::board::{Position, naive};
use crate::life::bits::Bits;
use crate::life::playout::Dice;

const TERMS: Terms = Terms { budget: 100_000, attacker_can_wait: true, ko: None };

/// The fates of the chain marked `x` when attacked and when defended, with White's first move.
#[track_caller]
fn solved(diagram: &str, terms: Terms) -> (Fate, Fate, String) {
    let (position, marked) = Position::from_diagram(diagram);
    let goban = Goban::<7>::new(&position);
    let enclosure = Enclosure::around(&goban, goban.index(marked[0]), Bits::EMPTY, 14).unwrap();
    let Solution { attacked, defended, .. } = solve(&goban, &enclosure, terms);
    let first = attacked.line.first().and_then(|played| played.1);
    let name = first.map(|point| position.size().vertex(point)).unwrap_or_default();
    (attacked.fate.unwrap(), defended.fate.unwrap(), name)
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
        let found = solved(&corner(rows), TERMS);
        assert_eq!((found.0, found.1), (attacked, defended), "{rows}");
        assert!(vital.is_empty() || found.2 == vital, "{rows}: {}", found.2);
    }
}

#[test]
fn the_line_of_a_ko_ends_in_the_ko() {
    let (position, marked) = Position::from_diagram(&corner("....XO ...XXO xXXXOO OOOOO"));
    let goban = Goban::<7>::new(&position);
    let enclosure = Enclosure::around(&goban, goban.index(marked[0]), Bits::EMPTY, 14).unwrap();
    let Attempt { fate, line } = solve(&goban, &enclosure, TERMS).attacked;
    let names = line.iter().map(|played| position.size().vertex(played.1.unwrap()));
    assert_eq!((fate, Vec::from_iter(names).join(" ")), (Some(Fate::Ko), "C9 B8 B9 A9 A8".into()));
}

#[test]
fn bent_four_is_dead_only_where_the_attacker_can_wait() {
    let diagram = corner("OO.XO OXXXO .XOOO xXO OOO");
    assert_eq!(solved(&diagram, TERMS).1, Fate::Dead);
    assert_eq!(solved(&diagram, Terms { attacker_can_wait: false, ..TERMS }).1, Fate::Ko);
}

#[test]
fn a_group_that_is_nearly_enclosed_is_read_as_far_as_the_gap() {
    assert_eq!(solved(&corner("..X.... xXXOOOO OOOO"), TERMS).0, Fate::Dead);
}

/// A position, who is to play, the ko, and the attacker's ko threats.
type Turn = (Vec<Option<Color>>, Color, Option<Point>, Threats);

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
        let loses_threats = self.attacker_can_wait && color == Color::Black && ko.is_none();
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
            let turn = kind[dice.below(kind.len())];
            let goban = Goban::<1>::new(&plain.position(turn));
            let (arena, key) = (goban.bits(&plain.points), goban.chain(goban.index(key)).stones);
            let problem = Problem::<2>::of(
                &goban,
                &Enclosure { defender: Color::Black, arena, key, exits: Bits::EMPTY },
            )
            .unwrap();
            let start = State {
                to_play: turn.1,
                ko: turn.2.and_then(|ko| problem.index(ko)),
                ..problem.start
            };
            let mut search = Search::new(&problem, Color::White, plain.attacker_can_wait);
            search.budget = 100_000;
            // What is learnt with other threats must carry over soundly.
            search.solve(start, dice.below(3) as Threats - 1);
            assert_eq!(
                is_proved(&search.solve(start, turn.3)),
                Some(won.contains(turn)),
                "{shape}: {turn:?}"
            );
            seen[usize::from(won.contains(turn))] += 1;
        }
    }
    assert!(seen[0] >= 800 && seen[1] >= 800, "{seen:?}");
}
