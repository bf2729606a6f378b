//! Lists the counted games of an archive that Chinese rules would give to the other player:
//! `cargo run --release --example rescore -- games.zip`.

use sgfkit::{Collection, Confidence, Error, Game, Rules, Scorer};

/// A line about the game, if it changes hands.
fn upset(scorer: &mut Scorer, game: &Game<'_>) -> Result<Option<String>, Error> {
    let (header, report) = (game.header()?, scorer.report(game)?);
    let (Some(recorded), Some(score)) = (report.recorded, report.score) else { return Ok(None) };
    let is_upset = score.confidence == Confidence::Settled && score.winner != recorded.winner();
    let [black, white] = [header.black, header.white].map(Option::unwrap_or_default);
    Ok(is_upset.then(|| format!("{black:?} - {white:?}: {recorded} becomes {}", score.result)))
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args_os().nth(1).ok_or("name a file, a folder or an archive")?;
    let rules = Rules::named("chinese")?;
    let scorer = move || Scorer::new().rules(rules.clone());
    for line in Collection::open(path).filter("moves >= 100".parse()?).map_with(scorer, upset) {
        match line {
            Ok(Ok(line)) => line.into_iter().for_each(|line| println!("{line}")),
            Ok(Err(error)) => eprintln!("a game cannot be counted: {error}"),
            Err(error) => eprintln!("{error}"),
        }
    }
    Ok(())
}
