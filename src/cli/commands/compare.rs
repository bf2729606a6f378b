use std::collections::BTreeMap;

use anyhow::{Result, bail};
use serde::Serialize;

use crate::cli::counting::move_text;
use crate::cli::gather::gather;
use crate::cli::options::{Format, Global, Inputs, Report};
use crate::cli::task::Status;
use crate::cli::text::{plural, printable, say, table};
use crate::cli::{courier, rows};
use crate::query::alignment::Alignment;
use crate::query::copies::Kind;
use crate::query::stones::Stones;
use crate::record::Record;
use crate::sgf::spec::{self, Role};
use crate::sgf::{Id, Outline};

const MOVES_SHOWN: usize = 20;

#[derive(clap::Args)]
#[command(after_long_help = "\
Passes are not compared. The status is 0 if the two have the same stones in some orientation, and
1 if not, whatever their headers say.

Examples:
  sgfkit compare a.sgf b.gib
  sgfkit compare collection.sgf --game 3,7")]
pub struct Args {
    #[command(flatten)]
    report: Report,
    #[command(flatten)]
    inputs: Inputs,
}

#[derive(Default, Serialize)]
struct Row {
    a: String,
    b: String,
    /// `exact`, `truncated` or `different`.
    relation: &'static str,
    /// What turns the first into the second.
    orientation: Option<&'static str>,
    same_start: bool,
    moves_a: usize,
    moves_b: usize,
    /// As numbered in the first.
    first_difference: Option<u32>,
    transposed: Vec<Transposed>,
    only_in_a: Vec<Move>,
    only_in_b: Vec<Move>,
    header: Vec<HeaderDifference>,
}

#[derive(Serialize)]
struct Transposed {
    move_a: u32,
    move_b: u32,
    played: String,
}

#[derive(Serialize)]
struct Move {
    #[serde(rename = "move")]
    number: u32,
    played: String,
}

#[derive(Serialize)]
struct HeaderDifference {
    property: String,
    a: Option<String>,
    b: Option<String>,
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

fn compare(a: &Record<'_>, b: &Record<'_>) -> Row {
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
    let row = Row {
        relation: "different",
        moves_a: a.main_line_moves().count(),
        moves_b: b.main_line_moves().count(),
        header: header.collect(),
        ..Row::default()
    };
    let Some(alignment) = Alignment::of(&both[0].0, &both[1].0) else { return row };
    let played = |side: usize, at: usize| {
        let (stones, numbers) = &both[side];
        Move {
            number: numbers[at],
            played: move_text(
                stones.size(),
                (stones.moves[at].color(), Some(stones.moves[at].point())),
            ),
        }
    };
    let [only_in_a, only_in_b] =
        [0, 1].map(|side| alignment.only[side].iter().map(|&at| played(side, at)).collect());
    let transposed = alignment.transposed.iter().map(|&(in_a, in_b)| Transposed {
        move_a: both[0].1[in_a],
        move_b: both[1].1[in_b],
        played: played(0, in_a).played,
    });
    Row {
        relation: Some(Kind::of(&alignment, &both[0].0, &both[1].0))
            .filter(|&kind| kind != Kind::Near)
            .map_or("different", Kind::name),
        orientation: Some(alignment.symmetry.name()),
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

fn describe(row: &Row) -> String {
    let mut text = String::new();
    say!(text, "A: {}, {}", row.a, plural(row.moves_a as u64, "move"));
    say!(text, "B: {}, {}", row.b, plural(row.moves_b as u64, "move"));
    match row.orientation {
        None => say!(text, "The boards differ."),
        Some(orientation) => say!(text, "Orientation of B: {orientation}"),
    }
    match (row.relation, row.first_difference) {
        ("exact", _) => say!(text, "The moves are the same."),
        ("truncated", Some(number)) => say!(
            text,
            "The moves are the same until {} ends, before move {number}.",
            if row.moves_a < row.moves_b { "A" } else { "B" }
        ),
        (_, Some(number)) => say!(text, "First difference: move {number}"),
        (_, None) => {}
    }
    if row.orientation.is_some() && !row.same_start {
        say!(text, "The starting stones differ.");
    }
    let listed = |moves: &[Move]| {
        moves
            .iter()
            .map(|played| format!("{} {}", played.number, played.played))
            .collect::<Vec<_>>()
    };
    let transposed = row
        .transposed
        .iter()
        .map(|moved| format!("{} is {} in A and {} in B", moved.played, moved.move_a, moved.move_b))
        .collect();
    for (title, items) in [
        ("Transposed", transposed),
        ("Only in A", listed(&row.only_in_a)),
        ("Only in B", listed(&row.only_in_b)),
    ] {
        if !items.is_empty() {
            let more = items
                .len()
                .checked_sub(MOVES_SHOWN)
                .filter(|&more| more > 0)
                .map(|more| format!(", and {more} more"));
            say!(
                text,
                "{title}: {}{}",
                items[..items.len().min(MOVES_SHOWN)].join(", "),
                more.unwrap_or_default()
            );
        }
    }
    let cell = |value: &Option<String>| {
        printable(&format!("{:.50}", value.as_deref().unwrap_or("-"))).into_owned()
    };
    let mut lines = vec![["", "A", "B"].map(str::to_owned).to_vec()];
    lines.extend(row.header.iter().map(|difference| {
        vec![difference.property.clone(), cell(&difference.a), cell(&difference.b)]
    }));
    text + &if row.header.is_empty() {
        "The headers agree.\n".to_owned()
    } else {
        table(&lines, "")
    }
}

pub fn run(args: &Args, global: &Global) -> Result<Status> {
    args.inputs.refuse_shards("compare")?;
    let (games, read) = gather(&args.inputs, 3, global)?;
    let [a, b] = &games[..] else {
        let found = ["none", "one", "two", "more"][games.len()];
        bail!("compare takes two games, and the input has {found}; --game chooses within a file");
    };
    let (mut first, mut second) = (Outline::default(), Outline::default());
    let row = Row {
        a: a.name.clone(),
        b: b.name.clone(),
        ..compare(&a.record(&mut first)?, &b.record(&mut second)?)
    };
    let mut out = rows::bare_header(args.report.format, &Row::default());
    match args.report.format {
        Format::Text => out = describe(&row),
        format => rows::write_bare(format, &row, &mut out),
    }
    courier::print(out)?;
    Ok(read.max(if row.relation == "exact" { Status::Fine } else { Status::Negative }))
}
