//! One game under several rule sets, as text.

use crate::board::{Color, Size};
use crate::cli::counting::confidence_text;
use crate::cli::text::{printable, say, table};
use crate::diagram::{Figure, plain};
use crate::ops::{RuleComparison, RuleResult};
use crate::record::{Action, Outcome};
use crate::rules::{Counting, Points};
use crate::scoring::ledger::Cause;
use crate::scoring::legality::Offence;

pub fn signed(points: Points) -> String {
    if points == Points::ZERO { "0".to_owned() } else { format!("{points:+}") }
}

fn name(result: &RuleResult) -> String {
    printable(result.rules.name()).into_owned()
}

pub fn text(comparison: &RuleComparison, with_boards: bool) -> String {
    let recorded = comparison.recorded.map(|outcome| format!("; recorded {outcome}"));
    let ((doubts, margin), first) = (&comparison.doubts, &comparison.results[0]);
    let state = match comparison.judgment {
        Some(_) => confidence_text(comparison.size, comparison.confidence, doubts, *margin),
        None => "not counted without --estimate".to_owned(),
    };
    let mut text = format!("{state}{}\n", recorded.unwrap_or_default());
    write_legality(comparison, &mut text);
    if first.account.is_none() {
        return text;
    }
    let komi = format!("komi ({})", first.komi_basis.word());
    let mut lines =
        vec![["  rules", &komi, "result", "shift", "because of"].map(String::from).to_vec()];
    let counted = comparison
        .results
        .iter()
        .filter_map(|result| Some((result, &result.account.as_ref()?.count)));
    for (set, (result, count)) in counted.enumerate() {
        let mut line = vec![
            format!("  {}", name(result)),
            result.komi.to_string(),
            if result.result == Some(Outcome::Void) {
                "no result".to_owned()
            } else {
                count.describe(&result.rules)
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

fn describe(size: Size, offence: &Offence) -> String {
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
    let (Some(judgment), Some(base)) = (&comparison.judgment, &first.account) else { return };
    let mut drawn = false;
    for (result, account) in
        comparison.results.iter().filter_map(|result| Some((result, result.account.as_ref()?)))
    {
        let mut figure = Figure::of(judgment.ending(&result.rules).position.clone());
        figure.overlay_count(&account.count);
        figure.highlights = account.points_unlike(base);
        if !figure.highlights.is_empty() {
            say!(text, "\nUnder {}; [ ] counts differently under {}:", name(result), name(first));
            *text += &plain::board(&figure, plain::Style::Ascii);
            drawn = true;
        }
    }
    say!(
        text,
        "{}",
        if drawn { plain::COUNT_LEGEND } else { "  Every empty point counts the same." }
    );
}
