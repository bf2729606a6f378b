//! Tells two records apart.

use std::collections::BTreeMap;

use serde::Serialize;

use super::alignment::Alignment;
use super::kinship::{Evidence, Kinship, LEAST_MOVES, relate};
use crate::Error;
use crate::go::Symmetry;
use crate::record::stones::Stones;
use crate::record::{Game, Record};
use crate::sgf::Id;
use crate::sgf::spec::{self, Role};

/// How the stones of two records stand to each other, in some orientation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Relation {
    /// They are the same.
    Exact,
    /// One is the beginning of the other.
    Truncated,
    /// Neither.
    #[default]
    Different,
}

/// How two records differ. Serialised, it also lists the moves and header values that do.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Difference {
    /// Passes play no part in it.
    pub relation: Relation,
    /// What turns the first into the second; `None` if the boards differ.
    pub orientation: Option<Symmetry>,
    /// Whether the starting stones are the same.
    pub same_start: bool,
    /// In the first main line.
    pub moves_a: usize,
    /// In the second.
    pub moves_b: usize,
    /// As numbered in the first.
    pub first_difference: Option<u32>,
    pub(crate) transposed: Vec<Transposed>,
    pub(crate) only_in_a: Vec<NumberedMove>,
    pub(crate) only_in_b: Vec<NumberedMove>,
    pub(crate) header: Vec<HeaderDifference>,
    /// What the two are to each other, by their stones and their headers; `None` if unrelated.
    pub kind: Option<Kinship>,
    /// Whether the colours of the first must be exchanged too.
    pub swapped: bool,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Transposed {
    pub move_a: u32,
    pub move_b: u32,
    pub played: String,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct NumberedMove {
    #[serde(rename = "move")]
    pub number: u32,
    pub played: String,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct HeaderDifference {
    pub property: String,
    pub a: Option<String>,
    pub b: Option<String>,
}

/// Game information by its readings, so that two spellings of one value agree.
fn header(record: &Record<'_>) -> BTreeMap<String, String> {
    let tree = record.tree;
    let named = tree
        .properties(0)
        .map(|property| property.id())
        .filter(|&id| spec::of(id).is_some_and(|spec| spec.role == Role::GameInfo));
    let reading = |id: Id| match id {
        Id::KM => record.komi().recorded.map(|komi| komi.to_string()),
        Id::HA => (record.handicap > 0).then(|| record.handicap.to_string()),
        Id::RE => record
            .outcome()
            .map(|outcome| outcome.to_string())
            .or(record.info_text(id).map(Into::into)),
        _ => record.info_text(id).map(Into::into),
    };
    let header: BTreeMap<_, _> = named
        .chain([Id::KM, Id::RE, Id::DT, Id::PB, Id::PW, Id::HA, Id::EV])
        .map(|id| (id.to_string(), id))
        .collect();
    header
        .into_iter()
        .filter_map(|(name, id)| Some((name, reading(id)?)))
        .chain([("SZ".to_owned(), record.size.to_string())])
        .collect()
}

impl Game<'_> {
    /// Compares the stones of two main lines in any orientation, and the headers.
    ///
    /// ```
    /// let both: Vec<_> = sgfkit::games(b"(;B[pd];W[dc])(;B[dd])").flatten().collect();
    /// assert_eq!(both[0].compare(&both[1])?.relation, sgfkit::Relation::Truncated);
    /// # Ok::<(), sgfkit::Error>(())
    /// ```
    pub fn compare(&self, other: &Game<'_>) -> Result<Difference, Error> {
        Ok(compare(&self.record()?, &other.record()?))
    }
}

fn compare(a: &Record<'_>, b: &Record<'_>) -> Difference {
    let (first, second) = (header(a), header(b));
    let names: std::collections::BTreeSet<&String> = first
        .keys()
        .chain(second.keys())
        .filter(|&name| first.get(name) != second.get(name))
        .collect();
    let header = names.into_iter().map(|name| HeaderDifference {
        property: name.clone(),
        a: first.get(name).cloned(),
        b: second.get(name).cloned(),
    });
    let both = [Stones::numbered(a), Stones::numbered(b)];
    let row = Difference {
        moves_a: a.main_line_moves().count(),
        moves_b: b.main_line_moves().count(),
        header: header.collect(),
        ..Difference::default()
    };
    let Some(alignment) = Alignment::of(&both[0].0, &both[1].0) else { return row };
    let evidence =
        [(a, 0), (b, 1)].map(|(record, side)| Evidence::of(record, &both[side].0, LEAST_MOVES));
    let played = |side: usize, at: usize| {
        let (stones, numbers) = &both[side];
        NumberedMove {
            number: numbers[at],
            played: stones
                .size()
                .move_name((stones.moves[at].color(), Some(stones.moves[at].point()))),
        }
    };
    let [only_in_a, only_in_b] =
        [0, 1].map(|side| alignment.only[side].iter().map(|&at| played(side, at)).collect());
    let transposed = alignment.transposed.iter().map(|&(in_a, in_b)| Transposed {
        move_a: both[0].1[in_a],
        move_b: both[1].1[in_b],
        played: played(0, in_a).played,
    });
    Difference {
        relation: match Kinship::by_stones(&alignment, &both[0].0, &both[1].0) {
            Kinship::Exact => Relation::Exact,
            Kinship::Truncated => Relation::Truncated,
            _ => Relation::Different,
        },
        kind: relate([0, 1].map(|side| (&both[side].0, &evidence[side])), &alignment, LEAST_MOVES),
        swapped: alignment.swapped,
        orientation: Some(alignment.symmetry),
        same_start: alignment.same_start,
        first_difference: both
            .iter()
            .find_map(|(_, numbers)| numbers.get(alignment.common).copied()),
        transposed: transposed.collect(),
        only_in_a,
        only_in_b,
        ..row
    }
}
