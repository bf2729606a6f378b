//! One game's count, as a row and as text.

use serde::Serialize;
use serde_json::{Map, Value, json};

use crate::board::Color;
use crate::cli::counting::{self, confidence_text, move_text, result_text, winner_key};
use crate::cli::text::{printable, say, table};
use crate::count::Count;
use crate::diagram::{Figure, plain};
use crate::record::{Basis, Outcome, Record, Terms};
use crate::rules::Points;
use crate::scoring::{Confidence, DeadFrom, Doubt, Scored};

#[derive(Default, Serialize)]
pub struct Row {
    rules: Option<String>,
    rules_basis: Option<Basis>,
    komi: Option<Points>,
    komi_basis: Option<Basis>,
    margin: Option<Points>,
    winner: Option<&'static str>,
    result: Option<String>,
    result_in_stones: Option<String>,
    confidence: Option<Confidence>,
    margin_low: Option<Points>,
    margin_high: Option<Points>,
    recorded: Option<String>,
    agrees: Option<bool>,
    mismatch: Option<bool>,
    mismatch_cause: Option<&'static str>,
    dead: Option<Vec<String>>,
    dead_from: Option<DeadFrom>,
    added_moves: Option<Vec<String>>,
    doubts: Option<Vec<Value>>,
    breakdown: Option<Map<String, Value>>,
}

impl Row {
    pub fn new(record: &Record<'_>, terms: &Terms<'_>, scored: Option<&Scored>) -> Row {
        let result = scored.map_or(record.outcome(), |scored| Some(scored.result));
        let known = Row {
            rules: Some(terms.rules.name().to_owned()),
            rules_basis: Some(terms.rules_basis),
            komi: Some(terms.komi),
            komi_basis: Some(terms.komi_basis),
            winner: result.map(|result| winner_key(result.winner())),
            result: result.map(|result| result.to_string()),
            confidence: Some(Confidence::Unfinished),
            recorded: record.outcome().map(|outcome| outcome.to_string()),
            mismatch: Some(false),
            ..Row::default()
        };
        let Some(scored) = scored else { return known };
        let (count, size) = (&scored.count, record.size);
        let items = count.items.iter().map(|(item, points)| {
            (
                item.key().to_owned(),
                json!({"black": points[Color::Black], "white": points[Color::White]}),
            )
        });
        let range = (scored.confidence != Confidence::Unfinished)
            .then(|| Doubt::range(&scored.doubts, count.margin));
        let doubt =
            |doubt: &Doubt| json!({"kind": doubt.kind, "points": size.vertices(&doubt.points)});
        Row {
            margin: Some(count.margin),
            result_in_stones: counting::result_in_stones(count, &terms.rules)
                .map(|result| result.to_string()),
            confidence: Some(scored.confidence),
            margin_low: range.map(|range| range.0),
            margin_high: range.map(|range| range.1),
            agrees: scored.agrees,
            mismatch: Some(scored.mismatch.is_some()),
            mismatch_cause: scored
                .mismatch
                .as_ref()
                .and_then(|mismatch| Some(mismatch.cause.as_ref()?.0)),
            dead: Some(size.vertices(&scored.dead)),
            dead_from: Some(scored.dead_from),
            added_moves: Some(
                scored.added_moves.iter().map(|&played| move_text(size, played)).collect(),
            ),
            doubts: Some(scored.doubts.iter().map(doubt).collect()),
            breakdown: Some(items.collect()),
            ..known
        }
    }
}

pub fn line(record: &Record<'_>, terms: &Terms<'_>, scored: Option<&Scored>) -> String {
    let recorded = record.outcome().map(|outcome: Outcome| outcome.to_string());
    let Some(scored) = scored else {
        return format!(
            "{} as recorded; not counted without --estimate",
            recorded.unwrap_or_default()
        );
    };
    let mismatch = scored.mismatch.as_ref().map(|mismatch| {
        let note = if mismatch.rests_on_assumption {
            " (only a note: it rests on an assumption)"
        } else {
            ""
        };
        mismatch.explanation() + note
    });
    format!(
        "{} ({}); {} rules ({}), komi {} ({}){}{}",
        result_text(&scored.count, &terms.rules),
        confidence_text(record.size, scored.confidence, &scored.doubts, scored.count.margin),
        printable(terms.rules.name()),
        terms.rules_basis.word(),
        terms.komi,
        terms.komi_basis.word(),
        recorded.map(|recorded| format!("; recorded {recorded}")).unwrap_or_default(),
        mismatch.unwrap_or_default(),
    )
}

pub fn board(scored: &Scored) -> String {
    let mut figure = Figure::of(scored.ending.position.clone());
    figure.overlay_count(&scored.count);
    figure.highlights = scored.added_moves.iter().filter_map(|played| played.1).collect();
    let added = if figure.highlights.is_empty() { "" } else { ", [ ] added moves" };
    format!("{}{}{added}\n", plain::board(&figure, plain::Style::Ascii), plain::COUNT_LEGEND)
}

fn breakdown(count: &Count) -> String {
    let line = |name: &str, [black, white]: [String; 2]| {
        vec![format!("  {}", name.replace('_', " ")), black, white]
    };
    let mut lines = vec![line("", Color::BOTH.map(|color| color.to_string()))];
    for (item, points) in &count.items {
        lines.push(line(item.key(), Color::BOTH.map(|color| points[color].to_string())));
    }
    lines.push(line("total", Color::BOTH.map(|color| count.total(color).to_string())));
    table(&lines, "lrr")
}

pub fn details(scored: &Scored, terms: &Terms<'_>) -> String {
    let size = scored.ending.position.size();
    let mut text = breakdown(&scored.count);
    if let Some(other) = Count::by_territory(&scored.ending, &terms.rules, terms.komi) {
        say!(
            text,
            "  by territory: {}\n{}",
            result_text(&other, &terms.rules),
            breakdown(&other).trim_end()
        );
    }
    let dead = if scored.dead.is_empty() {
        "none".to_owned()
    } else {
        size.vertices(&scored.dead).join(" ")
    };
    say!(text, "  dead stones: {dead}");
    if !scored.added_moves.is_empty() {
        let moves: Vec<_> =
            scored.added_moves.iter().map(|&played| move_text(size, played)).collect();
        say!(text, "  added moves: {}", moves.join(", "));
    }
    text
}
