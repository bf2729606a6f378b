//! Prints the games of a file with another event, and every other byte as it was:
//! `cargo run --example edit_header -- games.sgf "Castle Game"`.

use std::io::Write;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [_, path, event] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("name a file and an event".into());
    };
    for game in sgfkit::Collection::open(path).games() {
        let mut tree = game?.to_tree();
        tree.set(tree.root(), "EV", event.as_str())?;
        std::io::stdout().write_all(&tree.to_sgf())?;
    }
    Ok(())
}
