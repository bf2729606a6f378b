//! Shows a position, and saves it as a picture: `cargo run --example draw -- game.sgf 127 out.svg`.

use sgfkit::{Collection, Drawing, Moment};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [_, path, number, picture] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("name a record, a move and a file for the picture".into());
    };
    let game = Collection::open(path).games().next().ok_or("the file holds no game")??;
    let drawing = Drawing::new().at(Moment::after_move(number.parse()?));
    print!("{}", drawing.text(&game)?);
    Ok(std::fs::write(picture, drawing.svg(&game)?)?)
}
