//! Repairs to the charset and to game information. Inferred readings are left as they are written.

use encoding_rs::UTF_8;

use super::{Charsets, Plan, end_of_root};
use crate::check::{Code, quote_property};
use crate::record::{DateReading, Dialect, Outcome, Record, WonBy, is_standard_result};
use crate::replay;
use crate::rules::{ANY_RULES, Points, Referee};
use crate::sgf::{Id, Property, Tree, value};
use crate::text::Evidence;

/// Names the charset that the text is in. Only text in two charsets is written anew, and a guess
/// is not made a fact.
pub(super) fn charset(tree: Tree<'_>, charsets: Charsets, plan: &mut Plan) {
    let (charset, label) = (tree.charset(), tree.property(Tree::ROOT, Id::CA));
    let encoding = match charset.evidence {
        _ if charsets.transcoded.is_some() => UTF_8,
        Evidence::Declared if charset.mixed && tree.undecodable_values().next().is_none() => {
            let spans = tree
                .detailed_nodes()
                .iter()
                .flat_map(|&node| tree.properties(node))
                .flat_map(|property| property.value_spans());
            for range in spans
                .map(|span| span.range())
                .filter(|range| !tree.source()[range.clone()].is_ascii())
            {
                plan.edits
                    .push((range.clone(), charset.in_utf8(&tree.source()[range]).into_owned()));
            }
            plan.changes.push((0, Code::MixedCharsets, "wrote all text in UTF-8".to_owned()));
            UTF_8
        }
        Evidence::ValidUtf8 | Evidence::DamagedUtf8 => UTF_8,
        Evidence::Given
            if str::from_utf8(tree.source()).is_err()
                && tree.undecodable_values().next().is_none() =>
        {
            charset.encoding
        }
        Evidence::Ascii
            if tree.declared_encoding().is_some_and(|declared| !declared.is_ascii_compatible()) =>
        {
            UTF_8
        }
        _ => return,
    };
    let new = format!("CA[{}]", encoding.name());
    match label {
        _ if tree.declared_encoding() == Some(encoding) => {}
        Some(label) => {
            let message = format!("{} is now {new}", quote_property(tree, &label));
            plan.replace(label.span().range(), new, Code::WrongCharset, message);
        }
        None if tree.source().is_ascii() => {}
        // First, so that a reader meets it before any text.
        None => plan.insert(
            tree.node_span(Tree::ROOT).end as usize,
            &*new,
            Code::UndeclaredCharset,
            format!("added {new}"),
        ),
    }
}

pub(super) fn stand_ins(tree: Tree<'_>, _: Charsets, plan: &mut Plan) {
    for &(standard, stand_in) in Dialect::of(tree).renamed() {
        if let Some(property) = tree
            .property(Tree::ROOT, stand_in)
            .filter(|_| tree.first_in(tree.main_line(), standard).is_none())
        {
            let start = property.span().start as usize;
            let name = start..start + property.name_as_written().len();
            plan.replace(
                name,
                standard.to_string(),
                Code::UnknownProperty,
                format!("Cyberoro's {stand_in} is now {standard}"),
            );
        }
    }
}

/// Servers differ on the third stone, so elsewhere than on Fox three stones are not certain.
pub(super) fn handicap_stones(tree: Tree<'_>, _: Charsets, plan: &mut Plan) {
    let Ok(record) = Record::read(tree) else { return };
    let fits_the_moves = || replay::play_main_line(&record, ANY_RULES, &mut Referee::default());
    if !record.implied_stones.is_empty()
        && (record.dialect == Dialect::Fox || record.handicap != 3)
        && fits_the_moves()
    {
        let values = record
            .implied_stones
            .iter()
            .flat_map(|point| [&b"["[..], &point.letters(), b"]"].concat());
        let message = format!(
            "wrote the handicap stones at {}",
            record.size.vertices(&record.implied_stones).join(" ")
        );
        plan.insert(
            end_of_root(tree),
            b"AB".iter().copied().chain(values).collect::<Vec<_>>(),
            Code::ImpliedHandicap,
            message,
        );
    }
}

fn respell(
    tree: Tree<'_>,
    property: &Property<'_>,
    new: &str,
    keeps_original: bool,
    plan: &mut Plan,
) {
    let Some(span) = property.value_spans().next().filter(|_| property.value_count() == 1) else {
        return;
    };
    let message = format!("{} is now {}[{new}]", quote_property(tree, property), property.name());
    plan.replace(span.range(), new, Code::NonstandardValue, message);
    if keeps_original {
        plan.keep(property);
    }
}

pub(super) fn result(tree: Tree<'_>, _: Charsets, plan: &mut Plan) {
    let Ok(record) = Record::read(tree) else { return };
    let Some((property, outcome)) = record.info(Id::RE).zip(record.outcome()) else { return };
    let text = property.simple_text().trim().to_lowercase();
    let is_certain = match outcome {
        Outcome::Win(_, WonBy::Unknown) => matches!(&*text, "b" | "w" | "b+" | "w+"),
        Outcome::Win(..) => !text.contains(['(', '?', '（']) && text.len() <= 48,
        Outcome::Draw => {
            record.dialect != Dialect::Fox
                && (text == "jigo"
                    || text == "draw"
                    || text.chars().count() <= 3 && !text.contains('+'))
        }
        Outcome::Void => text == "void",
        Outcome::Unknown => true,
    };
    let is_as_written = is_standard_result(property.raw()) && Outcome::read(&text) == Some(outcome);
    if is_certain && !is_as_written && !matches!(property.raw(), b"Void" | b"Draw") {
        let new = outcome.to_string();
        respell(
            tree,
            &property,
            &new,
            !text.eq_ignore_ascii_case(&new) && outcome != Outcome::Draw,
            plan,
        );
    }
}

pub(super) fn komi(tree: Tree<'_>, _: Charsets, plan: &mut Plan) {
    let Ok(record) = Record::read(tree) else { return };
    let Some((property, points)) = record.info(Id::KM).zip(record.komi().recorded) else { return };
    if !value::is_real(property.raw()) || Points::parse(&property.simple_text()) != Some(points) {
        respell(tree, &property, &points.to_string(), false, plan);
    }
}

pub(super) fn date_and_rules(tree: Tree<'_>, _: Charsets, plan: &mut Plan) {
    let Ok(record) = Record::read(tree) else { return };
    if let Some((property, DateReading::Respelt(date))) = record.info(Id::DT).zip(record.date()) {
        respell(tree, &property, &date.to_string(), property.raw().contains(&b':'), plan);
    }
    if let Some((property, name)) = record.info(Id::RU).zip(record.respelt_rules()) {
        respell(tree, &property, name, property.raw().len() > 3, plan);
    }
}

/// Where a margin in stones is told by the komi, neither can change alone.
pub(super) fn result_and_komi(tree: Tree<'_>, charsets: Charsets, plan: &mut Plan) {
    result(tree, charsets, plan);
    komi(tree, charsets, plan);
}
