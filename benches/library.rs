//! Times the library on the Ear-Reddening Game. Each benchmark checks its own answer.

use divan::counter::ItemsCount;
use divan::{Bencher, black_box};

const GAME: &[u8] = include_bytes!("../testdata/ear-reddening.sgf");
const MOVES: u32 = 325;

fn main() {
    divan::main();
}

#[divan::bench]
fn parse(bencher: Bencher<'_, '_>) {
    let collection = GAME.repeat(100);
    bencher.counter(ItemsCount::new(100 * MOVES)).bench(|| {
        assert_eq!(sgfkit::games(black_box(&collection)).flatten().count(), 100);
    });
}

#[divan::bench]
fn validate(bencher: Bencher<'_, '_>) {
    let game = sgfkit::games(GAME).flatten().next().expect("the game parses");
    bencher
        .counter(ItemsCount::new(MOVES))
        .bench(|| assert_eq!(black_box(&game).validate(None), []));
}

#[divan::bench]
fn score(bencher: Bencher<'_, '_>) {
    let game = sgfkit::games(GAME).flatten().next().expect("the game parses");
    bencher.bench(|| {
        assert_eq!(black_box(&game).score(None).map(|score| score.margin.hundredths()), Ok(200))
    });
}

#[divan::bench(args = ["recorded+komi=7", "chinese+komi=7"])]
fn diff(bencher: Bencher<'_, '_>, other: &str) {
    let game = sgfkit::games(GAME).flatten().next().expect("the game parses");
    let sides = [sgfkit::Side::recorded(), other.parse().expect("the rules are known")];
    let mut scorer = sgfkit::Scorer::new();
    bencher.bench_local(|| {
        let found = scorer.compare_rules(black_box(&game), &sides);
        assert!(found.is_ok_and(|found| found.winner_differs()));
    });
}
