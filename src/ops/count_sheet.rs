//! A count as a referee would show it: the board, the totals, the terms and what is in doubt.

use crate::board::Color;
use crate::diagram::{Figure, count_table};
use crate::record::{Outcome, Record, Terms};
use crate::rules::Points;
use crate::scoring::{Confidence, Score};

/// `figure` is the position that was counted, without the added moves.
pub(super) fn fill(
    figure: &mut Figure,
    score: Score,
    record: &Record<'_>,
    terms: &Terms<'_>,
    is_last: bool,
) {
    figure.overlay_count(&score.count);
    figure.table = count_table(&score.count);
    figure.highlights = score.added_moves.iter().filter_map(|played| played.1).collect();
    figure.doubted = score.doubts.iter().flat_map(|doubt| doubt.points.iter().copied()).collect();
    let kind = if score.confidence == Confidence::Unfinished { "Estimate" } else { "Count" };
    let added =
        if figure.highlights.is_empty() { "" } else { ", after the marked finishing moves" };
    let doubt = if score.confidence == Confidence::Doubtful { " (doubtful)" } else { "" };
    let moment = if is_last { String::new() } else { format!("{} ", figure.caption) };
    figure.caption =
        format!("{moment}{kind}: {}{doubt}{added}.", score.count.describe(&terms.rules));
    let (rules, komi) = (terms.rules_basis.word(), terms.komi_basis.word());
    let mut lines =
        vec![format!("Rules: {} ({rules}), komi {} ({komi}).", terms.rules.name(), terms.komi)];
    let [black, white] = Color::BOTH.map(|color| {
        let ending = &score.ending;
        let dead = ending
            .dead
            .iter()
            .filter(|&&stone| ending.position[stone] == Some(color.opponent()))
            .count();
        let late = ending.taken_late[color];
        format!("{color} {} and {} dead", ending.tally.prisoners[color] - late, dead as i32 + late)
    });
    lines.push(format!("Prisoners: {black}; {white}."));
    lines.extend(score.doubts.iter().map(|doubt| {
        let [low, high] = [doubt.shift.0, doubt.shift.1]
            .map(|shift: Points| Outcome::of_margin(score.margin + shift));
        format!("In doubt: {}, {low} to {high}.", doubt.name(record.size))
    }));
    figure.comments.splice(0..0, lines.into_iter().map(|line| (None, line)));
    (figure.stones, figure.last_move) = (score.ending.position, None);
}
