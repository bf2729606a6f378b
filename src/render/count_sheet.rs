//! A count as a referee would show it: the board, the totals, the terms and what is in doubt.

use super::{Figure, count_table};
use crate::go::{Color, Points};
use crate::record::{Outcome, Record, Terms};
use crate::score::{Confidence, Score};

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
    let is_estimate = score.confidence == Confidence::Unfinished
        || record.outcome().is_some_and(Outcome::is_early_win);
    let kind = if is_estimate { "Estimate" } else { "Count" };
    let added =
        if figure.highlights.is_empty() { "" } else { ", after the marked finishing moves" };
    let doubt = match score.range().filter(|(low, high)| is_estimate && low < high) {
        Some((low, high)) => {
            format!(" (from {} to {})", Outcome::of_margin(low), Outcome::of_margin(high))
        }
        None if score.confidence == Confidence::Doubtful => " (doubtful)".to_owned(),
        None => String::new(),
    };
    let moment = if is_last { String::new() } else { format!("{} ", figure.caption) };
    figure.caption =
        format!("{moment}{kind}: {}{doubt}{added}.", terms.rules.describe_margin(score.margin));
    let (rules, komi) = (terms.rules_basis.word(), terms.komi_basis.word());
    let mut lines =
        vec![format!("Rules: {} ({rules}), komi {} ({komi}).", terms.rules.name(), score.komi())];
    let early = record.outcome().filter(|outcome| outcome.is_early_win());
    lines.extend(early.map(|result| format!("The game ended in {result}, whatever the count.")));
    let [black, white] = Color::BOTH.map(|color| {
        let ending = &score.ending;
        let dead = ending
            .dead
            .iter()
            .filter(|&&stone| ending.position[stone] == Some(color.opponent()))
            .count();
        let late = ending.taken_late[color];
        let captured = ending.tally.prisoners[color] - late;
        format!("{color} has {captured} from play and {} from dead stones", dead as i32 + late)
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
