//! The words for the outcome of a count.

use crate::go::{Points, Size};
use crate::record::Outcome;
use crate::score::{Confidence, Doubt};

pub fn signed(points: Points) -> String {
    if points == Points::ZERO { "0".to_owned() } else { format!("{points:+}") }
}

/// `B+3.5`, or `0`.
pub fn margin_text(margin: Points) -> String {
    Outcome::of_margin(margin).to_string()
}

/// Why the winner is not the count's, if the game was decided in another way.
pub fn decision_text(result: Outcome) -> Option<String> {
    let how = match result.source(false) {
        "record" => "as recorded".to_owned(),
        "time" => "on time".to_owned(),
        early => format!("by {early}"),
    };
    Some(format!("{} won {how}, whatever the count", result.winner()?))
}

pub fn confidence_text(
    size: Size,
    confidence: Confidence,
    doubts: &[Doubt],
    margin: Points,
) -> String {
    const NAMED: usize = 3;
    match confidence {
        Confidence::Settled => "settled".to_owned(),
        Confidence::Unfinished => "an estimate: the game is unfinished".to_owned(),
        Confidence::Doubtful => {
            let mut names: Vec<_> =
                doubts.iter().take(NAMED).map(|doubt| doubt.name(size)).collect();
            names.extend((doubts.len() > NAMED).then(|| format!("{} more", doubts.len() - NAMED)));
            let (low, high) = Doubt::range(doubts, margin);
            format!("doubtful: {}; {} to {}", names.join(", "), margin_text(low), margin_text(high))
        }
    }
}
