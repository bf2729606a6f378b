//! One game under several rule sets, as text.

use super::counting::{confidence_text, decision_text, signed};
use super::page;
use super::text::{printable, say, table};
use crate::formats::rows::{self, Format};
use crate::go::{Color, Counting, Points, Size};
use crate::record::{Action, Outcome};
use crate::render::{Figure, plain};
use crate::score::ledger::Cause;
use crate::score::legality::Offence;
use crate::score::rule_diff::ComparisonRow;
use crate::score::rule_diff::{RuleComparison, RuleResult, Side};

fn name(result: &RuleResult) -> String {
    printable(&result.name).into_owned()
}

/// What differs between the rule sets in one game, and why.
pub fn comparison_text(comparison: &RuleComparison, with_boards: bool) -> String {
    let recorded = comparison.recorded.map(|outcome| format!("; recorded {outcome}"));
    let ((doubts, margin), first) = (&comparison.doubts, &comparison.results[0]);
    let state = match comparison.is_counted() {
        true if comparison.judgment.is_none() => "by the recorded margin".to_owned(),
        true => confidence_text(comparison.size, comparison.confidence, doubts, *margin),
        false => "not counted without --estimate".to_owned(),
    };
    let decision = comparison
        .recorded
        .filter(|_| comparison.is_counted() && !comparison.has_counted_winner())
        .and_then(decision_text);
    let remarks = [decision, comparison.objection().map(|why| format!("set apart: {why}"))];
    let remarks: String = remarks.iter().flatten().flat_map(|remark| ["; ", remark]).collect();
    let mut text = format!("{state}{}{remarks}\n", recorded.unwrap_or_default());
    write_legality(comparison, &mut text);
    if !comparison.is_counted() {
        return text;
    }
    let has_one_basis =
        comparison.results.iter().all(|result| result.komi_basis == first.komi_basis);
    let basis = |result: &RuleResult, is_said: bool| {
        if is_said { format!(" ({})", result.komi_basis.word()) } else { String::new() }
    };
    let komi = format!("komi{}", basis(first, has_one_basis));
    let mut lines =
        vec![["  rules", &komi, "result", "shift", "because of"].map(String::from).to_vec()];
    let counted = comparison.results.iter().filter_map(|result| Some((result, result.margin?)));
    for (set, (result, margin)) in counted.enumerate() {
        let mut line = vec![
            if Side::is_own(&result.name) {
                format!(
                    "  {} ({})",
                    name(result),
                    printable(result.rules.without_imposed_komi().name())
                )
            } else {
                format!("  {}", name(result))
            },
            format!("{}{}", result.komi, basis(result, !has_one_basis)),
            if result.result == Some(Outcome::Void) {
                "no result".to_owned()
            } else {
                result.rules.describe_margin(margin)
            },
        ];
        let causes: Vec<_> =
            result.causes.iter().map(|&term| term_text(term, first.rules.counting)).collect();
        let flips =
            result.result.and_then(Outcome::winner) != first.result.and_then(Outcome::winner);
        let reason = causes.join(", ") + if flips { "; the winner changes" } else { "" };
        line.extend(
            result
                .shift
                .filter(|_| set > 0)
                .into_iter()
                .flat_map(|shift| [signed(shift), reason.clone()]),
        );
        lines.push(line);
    }
    text += &table(&lines, "lrlr");
    if with_boards {
        write_boards(comparison, &mut text);
    }
    text
}

/// The results on one line, and the board of the first side that has another winner.
pub(super) fn in_brief(comparison: &RuleComparison) -> (String, Option<Figure>) {
    let (first, (doubts, margin)) = (&comparison.results[0], &comparison.doubts);
    let said = |result: &RuleResult| {
        let outcome = match result.result {
            Some(Outcome::Draw) => "a draw".to_owned(),
            other => other.map_or("?".to_owned(), |result| result.to_string()),
        };
        format!("{}: {outcome}", name(result))
    };
    let mut text = comparison.results.iter().map(said).collect::<Vec<_>>().join("; ");
    let confidence = || {
        let whose = comparison.results.iter().find(|result| result.margin == Some(*margin));
        let whose = whose.filter(|_| comparison.confidence == crate::score::Confidence::Doubtful);
        confidence_text(comparison.size, comparison.confidence, doubts, *margin)
            + &whose.map(|result| format!(" under {}", name(result))).unwrap_or_default()
    };
    text += &format!(" ({})", comparison.objection().unwrap_or_else(confidence));
    let winner = |result: &RuleResult| result.result.and_then(Outcome::winner);
    let shown =
        comparison.results.iter().find(|result| winner(result) != winner(first)).unwrap_or(first);
    let board = || {
        let (account, base) = (shown.account.as_ref()?, first.account.as_ref()?);
        let ending = comparison.judgment.as_ref()?.ending(&shown.rules);
        let unlike = account
            .points_unlike(base)
            .into_iter()
            .filter(|&point| ending.position[point].is_none());
        Some(page::counted_board(
            ending,
            &account.count,
            unlike.chain(doubts.iter().flat_map(|doubt| doubt.points.clone())),
        ))
    };
    (text, board())
}

pub(super) fn describe(size: Size, offence: &Offence) -> String {
    let what = match offence.action {
        Action::Play(point) if size.contains(point) => size.vertex(point),
        Action::Pass => "pass".to_owned(),
        _ => "?".to_owned(),
    };
    format!("move {} ({} {what}) {}", offence.number, offence.color, offence.violation)
}

fn write_legality(comparison: &RuleComparison, text: &mut String) {
    let (legality, size) = (&comparison.legality, comparison.size);
    let disputed = legality.first_disputed();
    let is_earlier =
        |first: &&Offence| disputed.is_none_or(|disputed| first.number < disputed.number);
    if let Some(first) = legality.first_illegal(0).filter(is_earlier) {
        say!(text, "  {}: illegal under all of these", describe(size, first));
    }
    if let Some(disputed) = disputed {
        let [illegal, legal] = [true, false].map(|forbids| {
            let sets = comparison.results.iter().enumerate();
            let sets = sets
                .filter(|(set, _)| legality.offence(*set, disputed.number).is_some() == forbids);
            sets.map(|(_, result)| name(result)).collect::<Vec<_>>().join(", ")
        });
        say!(
            text,
            "  {}\n    illegal under {illegal}\n    legal under {legal}",
            describe(size, disputed)
        );
    }
}

fn term_text((cause, points): (Cause, Points), base: Counting) -> String {
    match cause {
        Cause::TieRule => "the tie rule".to_owned(),
        Cause::StonesPlayed => {
            let is_black = (points > Points::ZERO) == (base == Counting::Territory);
            format!(
                "{} {} played more stones",
                signed(points),
                if is_black { Color::Black } else { Color::White }
            )
        }
        _ => format!("{} {}", signed(points), cause.key().replace('_', " ")),
    }
}

fn write_boards(comparison: &RuleComparison, text: &mut String) {
    let first = &comparison.results[0];
    let (Some(judgment), Some(base)) = (&comparison.judgment, &first.account) else {
        return say!(text, "  Only the komi differs.");
    };
    let mut drawn = false;
    for (result, account) in
        comparison.results.iter().filter_map(|result| Some((result, result.account.as_ref()?)))
    {
        let mut figure = Figure::of(judgment.ending(&result.rules).position.clone());
        figure.overlay_count(&account.count);
        figure.highlights = account.points_unlike(base);
        if !figure.highlights.is_empty() {
            say!(text, "\nUnder {}; [ ] counts differently under {}:", name(result), name(first));
            *text += &plain::board(&figure, plain::TextStyle::Ascii);
            drawn = true;
        }
    }
    say!(
        text,
        "{}",
        if drawn { plain::COUNT_LEGEND } else { "  Every empty point counts the same." }
    );
}

/// What a table has for each rule set, and what can be chosen besides.
const SIDE_KEYS: [&str; 4] = ["first_illegal_move", "margin", "winner", "terms"];
const MORE_SIDE_KEYS: [&str; 6] =
    ["result", "komi", "shift", "margin_low", "margin_high", "winner_from"];

/// A comparison as a row, or a blank one. A table gets columns for each side instead of a list, and a
/// row from which columns are chosen gets all of both.
pub fn comparison_row(
    comparison: Option<&RuleComparison>,
    sides: &[crate::Side],
    format: Format,
    has_choice: bool,
) -> impl serde::Serialize + use<> {
    let mut row = comparison.map_or_else(|| rows::fields(&ComparisonRow::default()), rows::fields);
    if format != Format::Jsonl || has_choice {
        let [results, set_apart] =
            ["results", "set_apart"].map(|key| row.shift_remove(key).unwrap_or_default());
        for (index, side) in sides.iter().enumerate() {
            for key in SIDE_KEYS.iter().chain(MORE_SIDE_KEYS.iter().filter(|_| has_choice)) {
                row.insert(format!("{}_{key}", side.name), results[index][key].clone());
            }
        }
        row.insert("set_apart".to_owned(), set_apart);
        row.extend(has_choice.then(|| ("results".to_owned(), results)));
    }
    row
}
