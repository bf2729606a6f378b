//! Changes to a record's shape, properties and orientation that keep its reading.

use std::borrow::Cow;

use super::{Loss, Losses};
use crate::board::{Color, Point, Symmetry};
use crate::record::{Basis, Dialect, Komi, Outcome, Preferences, Record};
use crate::rules::Points;
use crate::sgf::draft::{Draft, Item};
use crate::sgf::spec::{self, Form};
use crate::sgf::value::{self, Rectangle};
use crate::sgf::{Id, NodeId, Outline, Tree, escape, write};

#[derive(Clone, Default)]
pub(crate) struct Edits {
    pub strip: Vec<String>,
    pub set: Vec<(String, String)>,
    pub symmetry: Symmetry,
    pub swap_colors: bool,
}

/// The nodes among `nodes` that come before move `last + 1` of their line.
pub(crate) fn up_to_move(record: &Record<'_>, nodes: Vec<NodeId>, last: u32) -> Vec<NodeId> {
    let mut path: Vec<(NodeId, u32)> = Vec::new();
    let is_early = |&node: &NodeId| {
        while path.pop_if(|above| Some(above.0) != record.tree.parent(node)).is_some() {}
        let moves = path.last().map_or(0, |above| above.1) + record.moves_in(node).count() as u32;
        path.push((node, moves));
        moves <= last || node == Tree::ROOT
    };
    nodes.into_iter().filter(is_early).collect()
}

/// Writes down the handicap stones that only the rest of the record implies.
pub(crate) fn write_implied_stones(record: &Record<'_>, draft: &mut Draft<'_>) {
    if !record.implied_stones.is_empty() {
        draft.add_points(Tree::ROOT, "AB", record.implied_stones.iter().copied());
        draft.sort();
    }
}

/// For a draft that is cut before its first move, which alone told whose turn it is.
pub(crate) fn write_first_player(record: &Record<'_>, draft: &mut Draft<'_>) {
    if record.opening().1 == Some(Color::White) && draft.items.iter().all(|item| item.name != "PL")
    {
        draft.set("PL", b"W".to_vec(), 1);
    }
}

impl Edits {
    pub fn are_none(&self) -> bool {
        self.strip.is_empty()
            && self.set.is_empty()
            && self.symmetry == Symmetry::default()
            && !self.swap_colors
    }

    fn touches(&self, name: &str) -> bool {
        self.strip
            .iter()
            .chain(self.set.iter().map(|(name, _)| name))
            .any(|touched| touched == name)
    }

    /// `draft` holds `record`, or a part of it.
    pub fn apply(&self, record: &Record<'_>, draft: &mut Draft<'_>, losses: &mut Losses) {
        for item in draft.items.iter_mut().take_while(|item| item.node == Tree::ROOT) {
            let standard = record.dialect.renamed().iter().find(|pair| pair.1 == item.id());
            if let Some((id, _)) = standard
                .filter(|(id, _)| record.tree.first_in(record.tree.main_line(), *id).is_none())
            {
                item.name = id.to_string().into();
            }
        }
        let (mut komi, mut outcome) = (record.komi(), record.outcome());
        if self.symmetry != Symmetry::default() {
            self.turn(record, draft, losses);
        }
        if self.swap_colors {
            swap_colors(record, draft, losses);
            komi = Komi {
                recorded: komi.recorded.or(komi.implied).map(|komi| -komi),
                ..Komi::default()
            };
            outcome = outcome.map(swapped);
        }
        draft.items.retain(|item| !self.strip.iter().any(|name| *name == item.name));
        for (name, text) in &self.set {
            draft.set(name, escape(text), NodeId::MAX);
        }
        let given = |wanted: &str| {
            self.set.iter().rfind(|(name, _)| name == wanted).map(|(_, text)| text.as_str())
        };
        let komi = if self.touches("KM") {
            given("KM").and_then(Points::parse).filter(|&komi| komi == Points::ZERO)
        } else {
            komi.recorded
        };
        let is_fox = record.dialect == Dialect::Fox && !self.touches("XD");
        keep_reading(draft, is_fox, komi, outcome.filter(|_| !self.touches("RE")));
    }

    fn turn(&self, record: &Record<'_>, draft: &mut Draft<'_>, losses: &mut Losses) {
        let size = record.size;
        let turned = |point: Point| size.contains(point).then(|| self.symmetry.apply(size, point));
        let one = |raw: &[u8]| Some(turned(value::point(raw)?)?.letters().to_vec());
        let pair = |(a, b): (Point, Point)| [&a.letters()[..], b":", &b.letters()].concat();
        let both = |raw: &[u8]| value::point_pair(raw).and_then(|(a, b)| turned(a).zip(turned(b)));
        for item in &mut draft.items {
            let raw = &*item.value;
            let form = match item.id() {
                // Dropped from the standard, and so not checked, but they name points all the same.
                Id::RG | Id::SC | Id::SE | Id::EX => Some(Form::Points),
                id => spec::of(id).map(|spec| spec.form),
            };
            let new = match form {
                Some(Form::Move) => one(raw)
                    .or_else(|| one(&size.point(str::from_utf8(raw).ok()?.trim())?.letters())),
                Some(Form::Points | Form::PointsOrNone) => one(raw).or_else(|| {
                    let corners = both(raw).map(|(a, b)| Rectangle::spanning(a, b))?;
                    Some(pair((corners.top_left, corners.bottom_right)))
                }),
                Some(Form::Lines) => both(raw).map(pair),
                Some(Form::Labels) => raw
                    .iter()
                    .position(|&byte| byte == b':')
                    .and_then(|colon| Some([&one(&raw[..colon])?, &raw[colon..]].concat())),
                Some(Form::Size) if self.symmetry.transpose => {
                    Some(write::size_value(self.symmetry.size_after(size)).into_bytes())
                }
                None | Some(Form::Opaque) => {
                    losses.extend(
                        (raw.len() == 2 && one(raw).is_some()).then_some(Loss::PrivatePoints),
                    );
                    None
                }
                Some(_) => None,
            };
            if let Some(new) = new {
                item.value = new.into();
            }
        }
    }
}

fn swapped(outcome: Outcome) -> Outcome {
    if let Outcome::Win(winner, won_by) = outcome {
        Outcome::Win(winner.opponent(), won_by)
    } else {
        outcome
    }
}

fn swap_colors(record: &Record<'_>, draft: &mut Draft<'_>, losses: &mut Losses) {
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
    for item in &mut draft.items {
        if let Some(pair) = PAIRS.iter().find(|pair| pair.contains(&&*item.name)) {
            item.name = pair[usize::from(pair[0] == item.name)].into();
        }
        if let Some(new) = swapped_value(item, losses) {
            item.value = Cow::Owned(new.into_bytes());
        }
    }
    // With `HA` the stones would be taken for Black's.
    losses.extend((record.handicap > 0).then_some(Loss::Handicap));
    draft.items.retain(|item| item.name != "HA");
    if let Some(komi) = komi.recorded.or(komi.implied) {
        draft.set("KM", (-komi).to_string().into_bytes(), record.tree.main_line().end);
    }
    // Rules that are told by the komi cannot be told by its negative.
    let defaults = Preferences::default();
    let terms = defaults.terms(record);
    if terms.rules_basis == Basis::Assumed && *terms.rules != crate::rules::JAPANESE {
        draft.set("RU", escape(terms.rules.sgf_name()), 1);
    }
}

fn swapped_value(item: &Item<'_>, losses: &mut Losses) -> Option<String> {
    let text = || str::from_utf8(&item.value).unwrap_or_default().trim();
    match item.id() {
        Id::PL => Some(if text().starts_with(['B', 'b', '1']) { "W" } else { "B" }.to_owned()),
        Id::V | Id::KM => Some(
            text()
                .strip_prefix('-')
                .map_or_else(|| format!("-{}", text().trim_start_matches('+')), str::to_owned),
        )
        .filter(|negated| value::is_real(negated.as_bytes())),
        Id::RE => match (text().split_once('+'), Outcome::read(text())) {
            (Some(("B", how)), _) => Some(format!("W+{how}")),
            (Some(("W", how)), _) => Some(format!("B+{how}")),
            (_, Some(outcome)) => outcome.winner().map(|_| swapped(outcome).to_string()),
            (_, None) => {
                losses.extend((!item.value.is_empty()).then_some(Loss::Result));
                None
            }
        },
        _ => None,
    }
}

/// How one value is read can depend on others, so the edited draft is read again, and whatever
/// has drifted is spelt out.
fn keep_reading(
    draft: &mut Draft<'_>,
    is_fox: bool,
    komi: Option<Points>,
    outcome: Option<Outcome>,
) {
    let mut outline = Outline::default();
    let mut read = |draft: &Draft<'_>| {
        let text = draft.to_sgf();
        let record = Record::read(outline.parse(&text, None).ok()?).ok()?;
        Some((
            record.dialect,
            record.komi().recorded,
            record.outcome(),
            record.tree.main_line().end,
        ))
    };
    let Some(mut now) = read(draft) else { return };
    for step in 0..4 {
        let (name, value) = match (step, komi, outcome) {
            (0, ..) if is_fox && now.0 != Dialect::Fox => ("XD", "fox".to_owned()),
            (1, Some(komi), _) if now.1 != Some(komi) => ("KM", komi.to_string()),
            // In Fox's dialect a komi of zero cannot be said.
            (2, Some(komi), _) if now.1 != Some(komi) => ("XD", "standard".to_owned()),
            (3, _, Some(outcome)) if now.2.is_some_and(|now| now != outcome) => {
                ("RE", outcome.to_string())
            }
            _ => continue,
        };
        draft.set(name, value.into_bytes(), now.3);
        now = read(draft).unwrap_or(now);
    }
}
