//! Moves as people type them: `Q16 D4`, `B q16, W d4` or `1. Q16 2. pass`.

use crate::go::{Color, Move, Point, Position, Size};

/// Whether the text is meant as moves. A diagram has no digits, except in a title.
pub(super) fn is_sequence(text: &str) -> bool {
    let is_vertex = |word: &str| {
        let row = word.trim_start_matches(|letter: char| letter.is_ascii_alphabetic());
        (1..=2).contains(&(word.len() - row.len())) && row.parse::<u8>().is_ok()
    };
    !text.contains(['$', '/', '|'])
        && words(text).next().is_some_and(|word| is_vertex(word) || Color::named(word).is_some())
        && words(text).any(is_vertex)
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    let is_number =
        |word: &str| word.trim_end_matches(['.', ')']).bytes().all(|byte| byte.is_ascii_digit());
    text.split(|mark: char| mark.is_whitespace() || ",;:-".contains(mark))
        .filter(move |word| !is_number(word))
}

/// So many of the moves, and the board after them. Black starts and the players take turns, unless a
/// colour is named.
pub(crate) fn played(
    text: &str,
    size: Size,
    last: Option<u32>,
) -> Result<(Vec<Move>, Position), String> {
    let (mut position, mut player, mut moves) = (Position::filled(size, None), Color::Black, 0);
    let mut line = Vec::new();
    for word in words(text) {
        if Some(moves) == last {
            break;
        }
        if let Some(named) = Color::named(word) {
            player = named;
            continue;
        }
        moves += 1;
        if ["pass", "tenuki"].iter().any(|name| word.eq_ignore_ascii_case(name)) {
            line.push((player, None));
        } else {
            let point =
                size.point(word).filter(|_| word.ends_with(|last: char| last.is_ascii_digit()));
            let point = point.ok_or_else(|| {
                format!("move {moves}, `{word}`, is not a point of the {size} board")
            })?;
            play(&mut position, player, point)
                .map_err(|why| format!("move {moves}, `{word}`, {why}"))?;
            line.push((player, Some(point)));
        }
        player = player.opponent();
    }
    match last.filter(|&last| last > moves) {
        Some(last) => Err(format!("there is no move {last}; the last is {moves}")),
        None => Ok((line, position)),
    }
}

fn play(position: &mut Position, color: Color, point: Point) -> Result<(), &'static str> {
    if position[point].is_some() {
        return Err("is on a stone");
    }
    position.play(color, point);
    if position.liberties(&position.chain(point)).is_empty() { Err("is a suicide") } else { Ok(()) }
}
