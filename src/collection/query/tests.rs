use proptest::prelude::*;

use super::filter::Filter;
use crate::collection::search::pattern::Pattern;
use crate::collection::search::{Likeness, Matcher, Scope};
use crate::go::{ANY_RULES, Point, Position, Referee, Symmetry};
use crate::record::stones::Stones;
use crate::record::{Record, walk};
use crate::sgf::Outline;

fn with_record<T>(text: &str, work: impl FnOnce(&Record<'_>) -> T) -> T {
    work(&Record::read(Outline::default().parse(text.as_bytes(), None).unwrap()).unwrap())
}

fn admits(expression: &str) -> bool {
    let text = "(;PB[Yasuda Shusaku]BR[4d]PW[Gennan]WR[8段]DT[1846-09]RE[B+2]TM[3600]JD[Koka 3];B[qd];W[dc])";
    let game = crate::games(text.as_bytes()).next().unwrap().unwrap();
    expression.parse::<Filter>().unwrap().admits(&game).unwrap()
}

#[test]
fn conditions() {
    let met = [
        "player ~ \"shusaku\" and date < 1850 and moves >= 2 and legal",
        "date = 1846",
        "rules = JP",
        "date in 1846-08..1846-10",
        "date <= 1846",
        "white_rank > 7d and black_rank < 1p",
        "rank in (1k, 8d)",
        "black ~ /^Y.* S/",
        "black ~ /^y/i",
        "TM > 600",
        "WR >= 5d and BR < 1p",
        "JD ~ koka",
        "not komi",
        "komi != 6.5",
        "result = b+2.0",
        "margin = 2 or damaged and komi",
        "!(moves < 2 || size = 9)",
        "moves not in 3..9",
    ];
    let unmet = [
        "date > 1846",
        "date < 1846-09-15",
        "date >= 1846-09-15",
        "komi < 100",
        "player != Gennan",
        "black ~ /^y/",
        "black !~ Shusaku",
        "TM > '600'",
    ];
    met.iter().for_each(|expression| assert!(admits(expression), "{expression}"));
    unmet.iter().for_each(|expression| assert!(!admits(expression), "{expression}"));
}

#[test]
fn a_mistake_gets_a_caret_and_a_suggestion() {
    let error = |expression: &str| expression.parse::<Filter>().err().unwrap().to_string();
    assert_eq!(
        error("legal and mvoes > 3"),
        "there is no field `mvoes`; did you mean `moves`?\n  legal and mvoes > 3\n            ^"
    );
    assert!(
        error("winner = black").starts_with("expected B, W or draw")
            && error("rank in 1k..5k").contains("empty")
    );
    assert!(error("date < soon").starts_with("expected a date"));
    assert!(error("black = Go Seigen").contains("in quotes"));
    assert!(error(&"(".repeat(100_000)).contains("nested"));
}

#[test]
fn fingerprints_never_change() {
    let fingerprint = |text| with_record(text, |record| Stones::of(record).fingerprint());
    assert_eq!(fingerprint("(;B[pd];W[dc])"), 7_580_809_806_794_170_030);
    assert_eq!(fingerprint("(;B[dp];B[pd];W[];W[cc])"), fingerprint("(;AB[dd][pp];W[qc])"));
}

fn game(moves: &[(u8, u8)]) -> String {
    let node = |(index, &(x, y)): (usize, &(u8, u8))| {
        format!(";{}[{}]", ["B", "W"][index % 2], Point::new(x, y).letters().escape_ascii())
    };
    format!("(;SZ[5:4]{})", moves.iter().enumerate().map(node).collect::<String>())
}

fn places(pattern: &Pattern, position: &Position) -> Vec<Point> {
    let (size, own) = (position.size(), pattern.cells.size());
    let lies_at = |corner: &Point| {
        let (right, bottom) = (corner.x() + own.width(), corner.y() + own.height());
        let on_edges =
            [corner.x() == 0, corner.y() == 0, right == size.width(), bottom == size.height()];
        right <= size.width()
            && bottom <= size.height()
            && (0..4).all(|side| on_edges[side] || !pattern.edges[side])
            && own.points().all(|at| {
                pattern.cells[at]
                    .allows(position[Point::new(corner.x() + at.x(), corner.y() + at.y())])
            })
    };
    size.points().filter(lies_at).collect()
}

/// Moves of any kind, legal or not, and some setup.
fn turns() -> impl Strategy<Value = String> {
    let turn = prop_oneof![12 => ";[BW]\\[[a-e][a-d]\\]", 1 => ";(A[BWE]\\[[a-e][a-d]\\]){1,4}"];
    prop::collection::vec(turn, 0..25).prop_map(|turns| turns.concat())
}

/// Small shapes, some on an edge.
fn diagrams() -> impl Strategy<Value = String> {
    let rows = (1..4_usize).prop_flat_map(|width| {
        prop::collection::vec(
            prop::string::string_regex(&format!("[XO.?xo]{{{width}}}")).unwrap(),
            1..4,
        )
    });
    (rows, "(--/)?", "\\|?")
        .prop_map(|(rows, top, left)| format!("{top}{left}{}", rows.join(&format!("/{left}"))))
}

proptest! {
    #![proptest_config(crate::testing::seeded(400))]

    #[test]
    fn the_search_agrees_with_looking_at_every_position(
        trunk in turns(), branches in [turns(), turns()], diagram in diagrams(), swaps: bool,
    ) {
        let Ok(pattern) = diagram.parse::<Pattern>() else { return Ok(()) };
        prop_assume!(pattern.insist_on_a_stone().is_ok());
        let mut variants: Vec<Pattern> = Vec::new();
        for swaps in [false, swaps] {
            for variant in Symmetry::eight().map(|symmetry| pattern.changed(symmetry, swaps)) {
                variants.extend(Some(variant).filter(|variant| !variants.contains(variant)));
            }
        }
        let text = format!("(;SZ[5:4];B[]{trunk}(;W[]{})(;W[]{}))", branches[0], branches[1]);
        with_record(&text, |record| {
            let (mut referee, mut wanted) = (Referee::default(), Vec::new());
            for variation in 0..2 {
                let (line, mut before) = (record.tree.line(variation).unwrap(), Vec::new());
                for (index, node) in line.iter().enumerate() {
                    walk::play_until(record, ANY_RULES, &mut referee, line[..=index].to_vec(), u32::MAX);
                    let position = referee.board().position();
                    let now: Vec<_> = variants.iter().enumerate().flat_map(|(index, variant)| places(variant, &position).into_iter().map(move |at| (index, at))).collect();
                    if variation == 0 || !record.tree.main_line().contains(node) {
                        wanted.extend(now.iter().filter(|place| !before.contains(*place)).map(|place| (variation, referee.moves(), place.1)));
                    }
                    before = now;
                }
            }
            wanted.sort_unstable();
            let matcher = Matcher::new(&pattern, Likeness { turns: true, swaps });
            for variations in [true, false] {
                let hits = matcher.hits(record, &Scope { variations, ..Scope::default() }, &mut referee);
                let mut found: Vec<_> = hits.iter().map(|hit| (hit.variation, hit.number, hit.corner)).collect();
                found.sort_unstable();
                wanted.retain(|hit| variations || hit.0 == 0);
                assert!(found == wanted || found.len() == 1000, "{found:?} {wanted:?}");
            }
        });
    }

    #[test]
    fn orientation_changes_no_fingerprint(moves in prop::collection::vec((0..5_u8, 0..4_u8), 0..12)) {
        let stones = with_record(&game(&moves), Stones::of);
        prop_assert!(Symmetry::eight().all(|symmetry| stones.turned(symmetry).fingerprint() == stones.fingerprint()));
    }
}
