//! A program written against the library as released. It must keep compiling and passing, unchanged,
//! with or without the default features.

use std::borrow::Cow;

use sgfkit::{
    Color, Confidence, Error, Finding, Game, Point, Points, Position, Rules, RulesError, Score,
    Severity, Size, games,
};

const WALLS: &[u8] = b"(;SZ[5]KM[0.5]PB[Ann];B[ca];W[da];B[cb];W[db];B[cc];W[dc];B[cd];W[dd]\
;B[ce];W[de];B[];W[])";

fn first<'a>(text: &'a [u8]) -> Result<Game<'a>, Error> {
    games(text).next().expect("a game")
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let game = first(WALLS)?;
    let name: Option<Cow<'_, str>> = game.property("PB");
    assert_eq!(name.as_deref(), Some("Ann"));
    let moves: Vec<(Color, Option<Point>)> = game.moves()?;
    let (Color::Black, Some(point)) = moves[0] else { panic!("Black plays first") };
    assert_eq!((point.x(), point.y(), Color::Black.opponent()), (2_u8, 0_u8, Color::White));

    let position: Position = game.position_after(u32::MAX)?;
    let size: Size = position.size();
    assert_eq!((size.width(), size.height(), size.points().count()), (5_u8, 5_u8, 25));
    assert_eq!((size.vertex(point), size.point("C5")), ("C5".to_string(), Some(point)));
    assert_eq!(position.stone(point), Some(Color::Black));
    assert_eq!((position.moves(), position.captured_by(Color::White)), (12_u32, 0_u32));

    let rules: Rules = Rules::from_toml(&Rules::named("chinese")?.to_toml())?;
    let unknown: Result<Rules, RulesError> = Rules::named("chess");
    assert!(rules.name() == "chinese" && unknown.is_err());
    let score: Score = game.score(Some(&rules))?;
    let dead: &Vec<Point> = &score.dead;
    assert_eq!(score.margin + Points::from_hundredths(50), Points::from_hundredths(500));
    assert_eq!(
        (score.margin.hundredths(), score.winner, dead.len()),
        (450_i64, Some(Color::Black), 0)
    );
    assert!(matches!(score.confidence, Confidence::Settled | Confidence::Doubtful));

    let findings: Vec<Finding> = first(b"(;SZ[9];B[ee];W[ee])")?.validate(None);
    let found = &findings[0];
    let code: &'static str = found.code;
    assert_eq!(
        (code, found.severity, found.move_number),
        ("occupied", Severity::Error, Some(2_u32))
    );
    assert!(found.line == 1_u64 && found.column > 1_u64 && !found.message.is_empty());

    let text: Vec<u8> = game.to_sgf();
    assert_eq!(first(&text)?.moves()?, moves);
    assert!(matches!(first(b"no record"), Err(Error::NoGame(_))));
    Ok(())
}
