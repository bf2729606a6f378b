//! Changes game information in its place, so that the rest of a record reads as it did.

use crate::record::{Dialect, Outcome, Record};
use crate::rules::{self, Points};
use crate::sgf::{GameTree, Id, NodeId};

/// What becomes of a value that is replaced.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Displaced {
    /// In `XO`.
    Kept,
    #[cfg_attr(not(feature = "cli"), allow(dead_code))]
    Dropped,
}

/// A property that was changed. `None` is no value.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
pub(crate) struct Changed {
    pub property: String,
    pub old: Option<String>,
    pub new: Option<String>,
}

/// Whether the record says this already, in whatever spelling.
fn says(record: &Record<'_>, id: Id, old: &str, new: &str) -> bool {
    match id {
        Id::KM => record.komi().recorded.is_some_and(|komi| Some(komi) == Points::parse(new)),
        Id::RE if record.outcome() != Outcome::read(old) => record.outcome() == Outcome::read(new),
        Id::RU => {
            old == new || rules::preset(old).is_some_and(|rules| Some(rules) == rules::preset(new))
        }
        _ => old == new,
    }
}

/// Gives properties of the main line these values, which are in standard form. `None` removes one.
pub(crate) fn change(
    tree: &mut GameTree,
    values: &[(&str, Option<String>)],
    displaced: Displaced,
) -> Vec<Changed> {
    let Ok(record) = Record::read(tree.view()) else {
        return values
            .iter()
            .filter_map(|(name, new)| replace(tree, name, None, new.as_deref(), displaced))
            .collect();
    };
    let (dialect, mut komi, mut outcome) =
        (record.dialect, record.komi().recorded, record.outcome());
    let is_news = |(name, new): &&(&str, Option<String>)| {
        let id = Id::read(name.as_bytes());
        !new.as_ref()
            .zip(record.info_text(id).filter(|_| id != Id::OTHER))
            .is_some_and(|(new, old)| says(&record, id, &old, new))
    };
    let (news, mut changes): (Vec<_>, _) = (values.iter().filter(is_news).collect(), Vec::new());
    for (name, new) in news {
        let id = Id::read(name.as_bytes());
        changes.extend(replace(tree, name, dialect.stand_in(id), new.as_deref(), displaced));
        match id {
            Id::KM => komi = new.as_deref().and_then(Points::parse),
            Id::RE => outcome = new.as_deref().and_then(Outcome::read),
            _ => {}
        }
    }
    if !changes.is_empty() {
        let is_fox = dialect == Dialect::Fox && values.iter().all(|value| value.0 != "XD");
        keep_reading(tree, is_fox, komi, outcome);
    }
    changes
}

fn replace(
    tree: &mut GameTree,
    name: &str,
    stand_in: Option<Id>,
    new: Option<&str>,
    displaced: Displaced,
) -> Option<Changed> {
    let has = |node: &NodeId, name: &str| {
        tree.raw_properties(*node).any(|property| property.name() == name)
    };
    let mut places: Vec<_> = tree
        .main_line()
        .filter(|node| has(node, name))
        .map(|node| (node, name.to_owned()))
        .collect();
    let home = places.first().map_or(tree.root(), |place| place.0);
    places.extend(
        stand_in.map(|id| (tree.root(), id.to_string())).filter(|(root, name)| has(root, name)),
    );
    let properties = || {
        places.iter().flat_map(|(node, name)| {
            tree.raw_properties(*node).filter(move |property| property.name() == **name)
        })
    };
    let old = properties()
        .map(|property| property.text().trim().to_owned())
        .find(|text| !text.is_empty());
    if old.as_deref() == new && (new.is_some() || places.is_empty()) {
        return None;
    }
    if displaced == Displaced::Kept {
        let kept = properties().filter(|property| !property.raw().is_empty());
        let kept: Vec<_> = kept
            .map(|property| [property.name().as_bytes(), b":", property.raw()].concat())
            .collect();
        tree.push_originals(kept.into_iter());
    }
    for (node, other) in places.iter().filter(|place| (place.0, &*place.1) != (home, name)) {
        tree.remove(*node, other);
    }
    tree.set(home, name, Vec::from_iter(new.map(str::to_owned))).ok()?;
    Some(Changed { property: name.to_owned(), old, new: new.map(str::to_owned) })
}

pub(super) fn set_in_main_line(tree: &mut GameTree, name: &str, value: Vec<u8>) {
    tree.set_once(name, value, &tree.main_line().collect::<Vec<_>>());
}

/// How one value is read can depend on others, so the edited tree is read again, and whatever
/// has drifted is spelt out.
pub(super) fn keep_reading(
    tree: &mut GameTree,
    is_fox: bool,
    komi: Option<Points>,
    outcome: Option<Outcome>,
) {
    let read = |tree: &GameTree| {
        let record = Record::read(tree.view()).ok()?;
        Some((record.dialect, record.komi().recorded, record.outcome()))
    };
    let Some(mut now) = read(tree) else { return };
    for step in 0..5 {
        let (name, value) = match (step, komi, outcome) {
            (0, ..) if is_fox && now.0 != Dialect::Fox => ("XD", "fox".to_owned()),
            (1, Some(komi), _) if now.1 != Some(komi) => ("KM", komi.to_string()),
            // In Fox's dialect a komi of zero cannot be said.
            (2, Some(komi), _) if now.1 != Some(komi) => ("XD", "standard".to_owned()),
            (3, _, Some(outcome)) if now.2.is_some_and(|now| now != outcome) => {
                ("RE", outcome.to_string())
            }
            // A komi in stones makes the margin one in stones too.
            (4, Some(komi), Some(outcome)) if now.2.is_some_and(|now| now != outcome) => {
                ("KM", komi.to_string())
            }
            _ => continue,
        };
        set_in_main_line(tree, name, value.into_bytes());
        now = read(tree).unwrap_or(now);
    }
}
