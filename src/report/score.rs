//! One game's count, as text.

use super::counting::margin_text;
use super::counting::{confidence_text, decision_text, signed};
use super::text::{printable, say};
use crate::Confidence;
use crate::go::Points;
use crate::record::Outcome;
use crate::render::{Figure, count_table, plain};
use crate::score::Score;
use crate::score::count::{Count, Item};
use crate::score::scorer::ScoreReport;

/// A count on other terms than the players' is only held against the record in a check.
pub fn score_line(report: &ScoreReport, is_check: bool) -> String {
    let (score, recorded) = (&report.score, report.recorded.map(|outcome| outcome.to_string()));
    let Some(score) = score else {
        return format!(
            "{} as recorded; not counted without --estimate",
            recorded.unwrap_or_default()
        );
    };
    let mismatch = score.mismatch.as_ref().filter(|_| is_check || score.is_comparable);
    let mut remarks = Vec::from_iter(recorded.map(|recorded| format!("recorded {recorded}")));
    remarks.extend(
        decision_text(score.result)
            .filter(|_| !score.decides && score.result.winner() != score.winner),
    );
    if let Some((low, high)) = score.range().filter(|_| score.confidence == Confidence::Unfinished)
    {
        remarks.push(format!("probably {} to {}", margin_text(low), margin_text(high)));
    }
    if let Some(followed) = &score.followed {
        remarks.extend(
            (score.unplaced() != Points::ZERO)
                .then(|| format!("{} unplaced", signed(score.unplaced()))),
        );
        remarks.extend(followed.objection().map(|why| format!("set apart: {why}")));
    }
    let counted = report.rules.describe_margin(score.margin);
    format!(
        "{} ({}); {} rules ({}), komi {} ({}){}{}",
        if score.result == Outcome::Void {
            format!("no result; the board counts {counted}")
        } else {
            counted
        },
        confidence_text(report.size, score.confidence, &score.doubts, score.count.margin),
        printable(report.rules.name()),
        report.rules_basis.word(),
        report.komi,
        report.komi_basis.word(),
        remarks.iter().flat_map(|remark| ["; ", remark]).collect::<String>(),
        mismatch.map(|mismatch| mismatch.explanation()).unwrap_or_default(),
    )
}

/// The counted board.
pub fn score_board(score: &Score) -> String {
    let mut figure = Figure::of(score.ending.position.clone());
    figure.overlay_count(&score.count);
    figure.highlights = score.added_moves.iter().filter_map(|played| played.1).collect();
    let added = if figure.highlights.is_empty() { "" } else { ", [ ] added moves" };
    format!("{}{}{added}\n", plain::board(&figure, plain::TextStyle::Ascii), plain::COUNT_LEGEND)
}

fn breakdown(count: &Count) -> String {
    plain::table(&count_table(count)).map(|line| line + "\n").collect()
}

/// How each total is made up, with the dead stones and the added moves.
pub fn score_details(score: &Score, report: &ScoreReport) -> String {
    let size = score.ending.position.size();
    let mut text = breakdown(&score.count);
    if let Some(other) = Count::by_territory(&score.ending, &report.rules, report.komi) {
        say!(
            text,
            "  by territory: {}\n{}",
            report.rules.describe_margin(other.margin),
            breakdown(&other).trim_end()
        );
    }
    let dead = if score.dead.is_empty() {
        "none".to_owned()
    } else {
        size.vertices(&score.dead).join(" ")
    };
    say!(text, "  dead stones: {dead}");
    let taken = score.breakdown().find(|line| line.0 == Item::Dead).map(|line| line.1 + line.2);
    let uncounted = taken.map(|taken| Points::whole(score.dead.len() as i32) - taken);
    if let Some(uncounted) = uncounted.filter(|&uncounted| uncounted > Points::ZERO) {
        say!(text, "  not taken, being in a seki or saved by an added move: {uncounted}");
    }
    if !score.added_moves.is_empty() {
        let moves: Vec<_> =
            score.added_moves.iter().map(|&played| size.move_name(played)).collect();
        say!(text, "  added moves: {}", moves.join(", "));
    }
    text
}
