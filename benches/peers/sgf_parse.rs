//! Parses a collection with the sgf-parse crate, which plays no moves, and prints the number of games.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let bytes = std::fs::read(std::env::args_os().nth(1).ok_or("name an SGF file")?)?;
    println!("{}", sgf_parse::parse(&String::from_utf8_lossy(&bytes))?.len());
    Ok(())
}
