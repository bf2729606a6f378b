//! Changes to a record's shape, properties and orientation that keep its reading.

use super::{Loss, Losses};
use crate::Error;
use crate::go::{Color, Point, Points, Symmetry};
use crate::record::changes::{self, Setting, keep_reading, set_in_main_line};
use crate::record::{Basis, Dialect, Komi, Outcome, Preferences, Record};
use crate::sgf::spec::{self, ValueType};
use crate::sgf::value::{self, Rectangle};
use crate::sgf::{GameTree, Id, Property, Rewritten, Tree, escape, write};

/// What is changed in a record on its way to another form.
#[derive(Clone, Default)]
pub struct Edits {
    /// The properties that are removed.
    pub strip: Vec<String>,
    /// Whether reviews are removed, ours and those of other programs.
    pub strips_analysis: bool,
    /// The properties that are given a value.
    pub set: Vec<Setting>,
    /// Turns or mirrors the board.
    pub symmetry: Symmetry,
    /// Exchanges Black and White, with komi and result.
    pub swap_colors: bool,
}

/// Writes down the handicap stones that only the rest of the record implies.
pub(crate) fn write_implied_stones(record: &Record<'_>, tree: &mut GameTree) {
    tree.push_setup(record.implied_stones.clone());
}

/// For a tree that is cut before its first move, which alone told whose turn it is.
pub(crate) fn write_first_player(record: &Record<'_>, tree: &mut GameTree) {
    if record.opening().1 == Some(Color::White) && !tree.view().has(Id::PL) {
        tree.push_text(Tree::ROOT, "PL", "W");
    }
}

/// The property with each value for which `change` has an answer, if there is any.
pub(super) fn with_values(
    property: &Property<'_>,
    mut change: impl FnMut(&[u8]) -> Option<Vec<u8>>,
) -> Option<Rewritten> {
    let changed: Vec<_> = property.raw_values().map(|raw| (change(raw), raw)).collect();
    changed.iter().any(|value| value.0.is_some()).then(|| {
        let values = changed.into_iter().map(|(new, old)| new.unwrap_or_else(|| old.to_vec()));
        (property.name().into_owned(), values.collect())
    })
}

fn renamed(property: &Property<'_>, name: String) -> Rewritten {
    (name, property.raw_values().map(Vec::from).collect())
}

impl Edits {
    pub(crate) fn are_none(&self) -> bool {
        self.strip.is_empty()
            && !self.strips_analysis
            && self.set.is_empty()
            && self.symmetry == Symmetry::default()
            && !self.swap_colors
    }

    fn strips(&self, name: &str) -> bool {
        self.strip.iter().any(|stripped| stripped == name)
    }

    /// `tree` holds `record`, or a part of it.
    pub(crate) fn apply(
        &self,
        record: &Record<'_>,
        tree: &mut GameTree,
        losses: &mut Losses,
    ) -> Result<(), Error> {
        tree.rewrite(Tree::ROOT, |property| {
            let (standard, _) =
                record.dialect.renamed().iter().find(|pair| pair.1 == property.id())?;
            let is_free = record.tree.first_in(record.tree.main_line(), *standard).is_none();
            is_free.then(|| renamed(property, standard.to_string()))
        });
        let (mut komi, mut outcome) = (record.komi(), record.outcome());
        let is_turned = self.symmetry != Symmetry::default();
        if self.strips_analysis {
            tree.remove_analysis();
        }
        // Its comments name points and players, so it is written anew.
        let review = (is_turned || self.swap_colors).then(|| tree.take_review()).flatten();
        if is_turned {
            self.turn(record, tree, losses);
        }
        if self.swap_colors {
            swap_colors(record, tree, losses);
            komi = Komi {
                recorded: komi.recorded.or(komi.implied).map(|komi| -komi),
                ..Komi::default()
            };
            outcome = outcome.map(swapped);
        }
        if let Some(review) = review {
            let turned =
                review.turned(&Record::read(tree.view())?, self.symmetry, self.swap_colors);
            losses.extend(tree.add_review(&turned).is_err().then_some(Loss::Analysis));
        }
        tree.rewrite_all(
            |color, point| (color, point),
            |property| {
                let name = property.name();
                let is_stale =
                    (is_turned || self.swap_colors) && GameTree::is_opaque_analysis(&name);
                losses.extend((is_stale && !self.strips(&name)).then_some(Loss::Analysis));
                (is_stale || self.strips(&name)).then(Rewritten::default)
            },
        );
        let is_fox = record.dialect == Dialect::Fox && !self.strips("XD");
        let komi = komi.recorded.filter(|_| !self.strips("KM"));
        keep_reading(tree, is_fox, komi, outcome.filter(|_| !self.strips("RE")));
        if !self.set.is_empty() {
            changes::set(tree, &self.set)?;
        }
        Ok(())
    }

    fn turn(&self, record: &Record<'_>, tree: &mut GameTree, losses: &mut Losses) {
        let size = record.size;
        let turned = |point: Point| size.contains(point).then(|| self.symmetry.apply(size, point));
        let one = |raw: &[u8]| Some(turned(value::point(raw)?)?.letters().to_vec());
        let pair = |(a, b): (Point, Point)| [&a.letters()[..], b":", &b.letters()].concat();
        let both = |raw: &[u8]| value::point_pair(raw).and_then(|(a, b)| turned(a).zip(turned(b)));
        let names_a_move = |raw: &[u8]| {
            let mut words = str::from_utf8(raw).unwrap_or_default().split_whitespace();
            words.any(|word| {
                word.ends_with(|last: char| last.is_ascii_digit()) && size.point(word).is_some()
            })
        };
        let mut turn_value = |id: Id, name: &str, raw: &[u8]| {
            // A mark that another copy's mark has displaced.
            if let (Id::XO, Some((mark, rest))) = (id, raw.split_at_checked(3))
                && ["TR:", "SQ:", "CR:", "MA:", "SL:", "LB:", "TB:", "TW:"]
                    .iter()
                    .any(|known| known.as_bytes() == mark)
            {
                return Some([mark, &one(rest.get(..2)?)?, &rest[2..]].concat());
            }
            let form = match id {
                // Dropped from the standard, and so not checked, but they name points all the same.
                Id::RG | Id::SC | Id::SE | Id::EX => Some(ValueType::Points),
                id => spec::of(id).map(|spec| spec.value_type),
            };
            match form {
                Some(ValueType::Move) => one(raw)
                    .or_else(|| one(&size.point(str::from_utf8(raw).ok()?.trim())?.letters())),
                Some(ValueType::Points | ValueType::PointsOrNone) => one(raw).or_else(|| {
                    let corners = both(raw).map(|(a, b)| Rectangle::spanning(a, b))?;
                    Some(pair((corners.top_left, corners.bottom_right)))
                }),
                Some(ValueType::Lines) => both(raw).map(pair),
                Some(ValueType::Labels) => raw
                    .iter()
                    .position(|&byte| byte == b':')
                    .and_then(|colon| Some([&one(&raw[..colon])?, &raw[colon..]].concat())),
                Some(ValueType::Size) if self.symmetry.transpose => {
                    Some(write::size_value(self.symmetry.size_after(size)).into_bytes())
                }
                None | Some(ValueType::Opaque) => {
                    let is_point = (raw.len() == 2 && one(raw).is_some()) || names_a_move(raw);
                    let is_private = !GameTree::is_opaque_analysis(name) && !name.starts_with('X');
                    losses.extend((is_point && is_private).then_some(Loss::PrivatePoints));
                    None
                }
                Some(_) => None,
            }
        };
        tree.rewrite_all(
            |color, point| (color, turned(point).unwrap_or(point)),
            |property| {
                with_values(property, |raw| turn_value(property.id(), &property.name(), raw))
            },
        );
    }
}

fn swapped(outcome: Outcome) -> Outcome {
    if let Outcome::Win(winner, won_by) = outcome {
        Outcome::Win(winner.opponent(), won_by)
    } else {
        outcome
    }
}

fn swap_colors(record: &Record<'_>, tree: &mut GameTree, losses: &mut Losses) {
    const PAIRS: [[&str; 2]; 11] = [
        ["B", "W"],
        ["AB", "AW"],
        ["PB", "PW"],
        ["BR", "WR"],
        ["BT", "WT"],
        ["BL", "WL"],
        ["OB", "OW"],
        ["TB", "TW"],
        ["GB", "GW"],
        ["BS", "WS"],
        ["BC", "WC"],
    ];
    let komi = record.komi();
    // With `HA` the stones would be taken for Black's.
    losses.extend((record.handicap > 0).then_some(Loss::Handicap));
    let swap = |property: &Property<'_>| {
        let name = property.name();
        match PAIRS.iter().find(|pair| pair.contains(&&*name)) {
            Some(pair) => Some(renamed(property, pair[usize::from(pair[0] == name)].to_owned())),
            None if property.id() == Id::HA => Some(Rewritten::default()),
            // Sabaki's chance for Black to win, in per cent, and Black's lead.
            None if matches!(&*name, "SBKV" | "SBKS") => {
                let even = Points::whole(if name == "SBKV" { 100 } else { 0 });
                let other_side = property
                    .simple_text()
                    .trim()
                    .parse::<f64>()
                    .ok()
                    .filter(|number| number.is_finite())
                    .map(|number| {
                        even - Points::from_hundredths(
                            (number.clamp(-1e6, 1e6) * 100.0).round() as i32
                        )
                    });
                losses.extend(other_side.is_none().then_some(Loss::Analysis));
                Some((
                    name.into_owned(),
                    Vec::from_iter(other_side.map(|value| value.to_string().into())),
                ))
            }
            None => {
                with_values(property, |raw| Some(swapped_value(property.id(), raw, losses)?.into()))
            }
        }
    };
    tree.rewrite_all(|color, point| (color.opponent(), point), swap);
    if let Some(komi) = komi.recorded.or(komi.implied) {
        set_in_main_line(tree, "KM", (-komi).to_string().into_bytes());
    }
    // Rules that are told by the komi cannot be told by its negative.
    let defaults = Preferences::default();
    let terms = defaults.terms(record);
    if terms.rules_basis == Basis::Assumed && *terms.rules != crate::go::JAPANESE {
        set_in_main_line(tree, "RU", escape(terms.rules.sgf_name()));
    }
}

fn swapped_value(id: Id, raw: &[u8], losses: &mut Losses) -> Option<String> {
    let text = || str::from_utf8(raw).unwrap_or_default().trim();
    match id {
        Id::PL => Some(if text().starts_with(['B', 'b', '1']) { "W" } else { "B" }.to_owned()),
        Id::V | Id::KM => Some(
            text()
                .strip_prefix('-')
                .map_or_else(|| format!("-{}", text().trim_start_matches('+')), str::to_owned),
        )
        .filter(|negated| value::is_real(negated.as_bytes())),
        Id::RE => match (text().split_once('+'), Outcome::read(text())) {
            (Some(("B", how)), Some(_)) => Some(format!("W+{how}")),
            (Some(("W", how)), Some(_)) => Some(format!("B+{how}")),
            (_, Some(outcome)) => outcome.winner().map(|_| swapped(outcome).to_string()),
            (_, None) => {
                losses.extend((!raw.is_empty()).then_some(Loss::Result));
                None
            }
        },
        _ => None,
    }
}
