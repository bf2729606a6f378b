//! Repairs to game information. Inferred readings are left as they are written.

use super::{Plan, end_of_root};
use crate::check::{Code, quote_property};
use crate::go::rules::setup::is_customary;
use crate::go::{ANY_RULES, Points, Referee};
use crate::record::Storage;
use crate::record::{DateReading, Dialect, Outcome, Record, WonBy, is_standard_result, walk};
use crate::sgf::{Id, Property, Tree, value};

/// Game information stands in one node, so a renamed property goes where the rest of it is.
pub(super) fn stand_ins(tree: Tree<'_>, _: Storage, plan: &mut Plan) {
    let renamed = Dialect::of(tree).renamed();
    let Some(Ok(record)) = renamed.first().map(|_| Record::read(tree)) else { return };
    let home = tree.main_line().find(|&node| record.has_game_info(node)).unwrap_or(Tree::ROOT);
    for &(standard, stand_in) in renamed {
        if let Some(property) = tree
            .property(Tree::ROOT, stand_in)
            .filter(|_| tree.first_in(tree.main_line(), standard).is_none())
        {
            let old = property.span().range();
            let values = &tree.source()[old.start + property.name_as_written().len()..old.end];
            let at = if home == Tree::ROOT { old.start } else { tree.node_span(home).end as usize };
            plan.edits.push((old, Vec::new()));
            plan.insert(
                at,
                [standard.to_string().as_bytes(), values].concat(),
                Code::UnknownProperty,
                format!("Cyberoro's {stand_in} is now {standard}"),
            );
        }
    }
}

/// Servers differ on the third stone, so elsewhere than on Fox three stones are not certain. A node
/// may not hold both setup and a move, so the stones stay implied where the root has a move.
pub(super) fn handicap_stones(tree: Tree<'_>, _: Storage, plan: &mut Plan) {
    let Ok(record) = Record::read(tree) else { return };
    let fits_the_moves = || walk::play_main_line(&record, ANY_RULES, &mut Referee::default());
    if !record.implied_stones.is_empty()
        && (record.dialect == Dialect::Fox || record.handicap != 3)
        && record.moves_in(Tree::ROOT).next().is_none()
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

/// Black's first moves are certain to be a handicap where they lie on the points of a fixed one.
pub(super) fn handicap_number(tree: Tree<'_>, _: Storage, plan: &mut Plan) {
    let Ok(record) = Record::read(tree) else { return };
    let Some(property) = record.info(Id::HA).filter(|_| record.understates_handicap()) else {
        return;
    };
    let placed = record.main_line_moves().take(record.handicap as usize);
    let stones: Vec<_> = placed.filter_map(|(_, action)| action.point()).collect();
    if is_customary(record.size, &stones) {
        respell(tree, &property, &record.handicap.to_string(), true, plan);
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

pub(super) fn result(tree: Tree<'_>, _: Storage, plan: &mut Plan) {
    let Ok(record) = Record::read(tree) else { return };
    let Some((property, outcome)) = record.info(Id::RE).zip(record.outcome()) else { return };
    let Some(written) = record.written_result().filter(|written| !written.says_more) else {
        return;
    };
    // Fox's codes and its draws are read by inference.
    let is_inferred = match outcome {
        Outcome::Win(_, WonBy::Unknown) => written.outcome != outcome,
        Outcome::Draw => record.dialect == Dialect::Fox,
        _ => false,
    };
    let is_as_written = is_standard_result(property.raw()) && written.outcome == outcome;
    if !is_inferred && !is_as_written {
        let new = outcome.to_string();
        let is_same_word = property.trimmed_text().eq_ignore_ascii_case(&new);
        respell(tree, &property, &new, !is_same_word && outcome != Outcome::Draw, plan);
    }
}

pub(super) fn komi(tree: Tree<'_>, _: Storage, plan: &mut Plan) {
    let Ok(record) = Record::read(tree) else { return };
    let Some((property, points)) = record.info(Id::KM).zip(record.komi().recorded) else { return };
    if !value::is_real(property.raw()) || Points::parse(&property.simple_text()) != Some(points) {
        respell(tree, &property, &points.to_string(), false, plan);
    }
}

pub(super) fn date_and_rules(tree: Tree<'_>, _: Storage, plan: &mut Plan) {
    let Ok(record) = Record::read(tree) else { return };
    if let Some((property, DateReading::Respelt(date))) = record.info(Id::DT).zip(record.date()) {
        // An era, a weekday or a time of day is more than the new spelling says.
        let says_more =
            |sign: char| sign == ':' || sign.is_alphabetic() && !"年月日년월일".contains(sign);
        respell(
            tree,
            &property,
            &date.to_string(),
            property.simple_text().contains(says_more),
            plan,
        );
    }
    if let Some((property, name)) = record.info(Id::RU).zip(record.respelt_rules()) {
        respell(tree, &property, name, property.raw().len() > 3, plan);
    }
}

/// Where a margin in stones is told by the komi, neither can change alone.
pub(super) fn result_and_komi(tree: Tree<'_>, storage: Storage, plan: &mut Plan) {
    result(tree, storage, plan);
    komi(tree, storage, plan);
}
