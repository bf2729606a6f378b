use anyhow::{Result, bail};
use serde::Serialize;

use crate::cli::delivery;
use crate::cli::gather::gather;
use crate::cli::options::{Global, Inputs, Report};
use crate::cli::task::Status;
use crate::cli::text::{game_name, plural, printable, say, table};
use crate::ops::{Difference, NumberedMove, Relation};
use crate::table::{self as rows, Format};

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
    #[serde(flatten)]
    difference: Difference,
}

fn describe(Row { a, b, difference: row }: &Row) -> String {
    let mut text = String::new();
    say!(text, "A: {a}, {}", plural(row.moves_a as u64, "move"));
    say!(text, "B: {b}, {}", plural(row.moves_b as u64, "move"));
    match row.orientation {
        None => say!(text, "The boards differ."),
        Some(orientation) => say!(text, "Orientation of B: {}", orientation.name()),
    }
    match (row.relation, row.first_difference) {
        (Relation::Exact, _) => say!(text, "The moves are the same."),
        (Relation::Truncated, Some(number)) => say!(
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
    let listed = |moves: &[NumberedMove]| {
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
    let row = Row {
        a: game_name(a.place()).into(),
        b: game_name(b.place()).into(),
        difference: a.compare(b)?,
    };
    let mut out = rows::bare_header(args.report.format, &Row::default());
    match args.report.format {
        Format::Text => out = describe(&row),
        format => rows::write_bare(format, &row, &mut out),
    }
    delivery::print(out)?;
    Ok(read.max(if row.difference.relation == Relation::Exact {
        Status::Fine
    } else {
        Status::Negative
    }))
}
