//! Changes game information in its place, so that the rest of a record reads as it did.

use super::{Dialect, Outcome, Record};
use crate::Error;
use crate::go::{Points, rules};
use crate::sgf::spec::{self, Role};
use crate::sgf::{GameTree, Id, NodeId, Tree};

/// A property and its new value, in standard form. `None` removes it.
pub type Setting = (String, Option<String>);

/// What becomes of a value that is replaced.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Displaced {
    /// In `XO`.
    Kept,
    Dropped,
}

/// A property that was changed. `None` is no value.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Changed {
    /// Its name.
    pub property: String,
    /// Before.
    pub old: Option<String>,
    /// After.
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

/// Makes the changes that a user asks for. Of two for one property, the later counts.
pub(crate) fn set(tree: &mut GameTree, settings: &[Setting]) -> Result<Vec<Changed>, Error> {
    let mut values: Vec<(&str, Option<String>)> = Vec::new();
    for (name, value) in settings {
        values.retain(|earlier| earlier.0 != name);
        values.push((name, value.clone()));
    }
    // A custom rule set would overrule the new one.
    if values.iter().any(|value| value.0 == "RU") && values.iter().all(|value| value.0 != "XR") {
        values.push(("XR", None));
    }
    let implied = Record::read(tree.view())?.implied_stones;
    let changes = change(tree, &values, Displaced::Dropped)?;
    // Stones that only the header implied must not go with it.
    if !changes.is_empty() && Record::read(tree.view())?.implied_stones != implied {
        tree.push_setup(implied);
    }
    Ok(changes)
}

/// Gives properties of the main line these values, which are in standard form. `None` removes one.
pub(crate) fn change(
    tree: &mut GameTree,
    values: &[(&str, Option<String>)],
    displaced: Displaced,
) -> Result<Vec<Changed>, Error> {
    let record = Record::read(tree.view())?;
    let (dialect, mut komi, mut outcome) =
        (record.dialect, record.komi().recorded, record.outcome());
    let recorded_komi = komi;
    let is_news = |(name, new): &&(&str, Option<String>)| {
        let id = Id::read(name.as_bytes());
        !new.as_ref()
            .zip(record.info_text(id).filter(|_| id != Id::OTHER))
            .is_some_and(|(new, old)| says(&record, id, &old, new))
    };
    let (news, mut changes): (Vec<_>, _) = (values.iter().filter(is_news).collect(), Vec::new());
    for (name, new) in news {
        let id = Id::read(name.as_bytes());
        changes.extend(replace(tree, name, dialect.stand_in(id), new.as_deref(), displaced)?);
        match id {
            Id::KM => komi = new.as_deref().and_then(Points::parse),
            Id::RE => outcome = new.as_deref().and_then(Outcome::read),
            _ => {}
        }
    }
    // Fox's `KM[0]` is no komi, so setting that changes the reading and not the text.
    if changes.is_empty() && komi != recorded_komi {
        let new = komi.map(|komi| komi.to_string());
        changes.push(Changed { property: "KM".to_owned(), old: None, new });
    }
    if !changes.is_empty() {
        let is_fox = dialect == Dialect::Fox && values.iter().all(|value| value.0 != "XD");
        keep_reading(tree, is_fox, komi, outcome);
    }
    Ok(changes)
}

fn role(id: Id) -> Option<Role> {
    spec::of(id).map(|spec| spec.role)
}

/// Where a new property goes. A line may have its game information in only one node.
fn home_of(tree: &GameTree, id: Id) -> NodeId {
    let has_info = |&node: &NodeId| {
        tree.raw_properties(node).any(|property| role(property.id()) == Some(Role::GameInfo))
    };
    let holder = (role(id) == Some(Role::GameInfo)).then(|| tree.main_line().find(has_info));
    holder.flatten().unwrap_or(tree.root())
}

fn replace(
    tree: &mut GameTree,
    name: &str,
    stand_in: Option<Id>,
    new: Option<&str>,
    displaced: Displaced,
) -> Result<Option<Changed>, Error> {
    let id = Id::read(name.as_bytes());
    let is_clash = |other| {
        matches!(
            [role(id), other],
            [Some(Role::Setup), Some(Role::Move)] | [Some(Role::Move), Some(Role::Setup)]
        )
    };
    if new.is_some() && tree.view().properties(Tree::ROOT).any(|other| is_clash(role(other.id()))) {
        let reason =
            format!("{name} cannot go into its first node, as setup and a move may not share one");
        return Err(Error::Unwritable(reason));
    }
    // Comments, marks and the like belong to their nodes, so only the root's are meant.
    let depth =
        if spec::is_header(id) || matches!(id, Id::XD | Id::XH | Id::XR) { usize::MAX } else { 1 };
    let mut places: Vec<_> = tree
        .main_line()
        .take(depth)
        .filter(|&node| tree.has(node, name))
        .map(|node| (node, name.to_owned()))
        .collect();
    let home = places.first().map_or_else(|| home_of(tree, id), |place| place.0);
    places.extend(
        stand_in
            .map(|id| (tree.root(), id.to_string()))
            .filter(|(root, name)| tree.has(*root, name)),
    );
    let properties = || {
        places.iter().flat_map(|(node, name)| {
            tree.raw_properties(*node).filter(move |property| property.is_named(name))
        })
    };
    let old = properties()
        .map(|property| property.text().trim().to_owned())
        .find(|text| !text.is_empty());
    if old.as_deref() == new && (new.is_some() || places.is_empty()) {
        return Ok(None);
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
    tree.set(home, name, Vec::from_iter(new.map(str::to_owned)))?;
    Ok(Some(Changed { property: name.to_owned(), old, new: new.map(str::to_owned) }))
}

pub(crate) fn set_in_main_line(tree: &mut GameTree, name: &str, value: Vec<u8>) {
    let (home, mut value) = (home_of(tree, Id::read(name.as_bytes())), Some(value));
    for node in tree.main_line().collect::<Vec<_>>() {
        tree.rewrite(node.0, |property| {
            (property.name() == name).then(|| (name.to_owned(), Vec::from_iter(value.take())))
        });
    }
    tree.push(home.0, name, value);
}

/// How one value is read can depend on others, so the edited tree is read again, and whatever
/// has drifted is spelt out.
pub(crate) fn keep_reading(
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
