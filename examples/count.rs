//! Parses, replays and counts each game of a file: `cargo run --example count -- FILE`.

use sgfkit::Color;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let text = std::fs::read(std::env::args_os().nth(1).ok_or("name an SGF file")?)?;
    for game in sgfkit::games(&text) {
        let game = game?;
        println!(
            "{:?} - {:?}",
            game.property("PB").unwrap_or_default(),
            game.property("PW").unwrap_or_default()
        );
        for finding in game.validate(None) {
            println!("  line {}: {}: {}", finding.line, finding.severity, finding.code);
        }
        let end = game.position_after(u32::MAX)?;
        println!("  {} moves; Black captured {}", end.moves(), end.captured_by(Color::Black));
        let score = game.score(None)?;
        println!("  Black leads by {} ({:?})", score.margin, score.confidence);
    }
    Ok(())
}
