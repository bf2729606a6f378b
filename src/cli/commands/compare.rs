use anyhow::{Result, bail};
use serde::Serialize;
use sgfkit::report::{bare_header, difference_text, write_bare};
use sgfkit::{Difference, Format, Relation};

use crate::cli::inputs::Inputs;
use crate::cli::options::{Global, Report};
use crate::cli::output;
use crate::cli::page::Status;
use crate::cli::session::gather;

#[derive(clap::Args)]
#[command(after_long_help = "\
The exit status is 0 if the two games have the same stones in some orientation, and 1 if they do
not. Their headers and their passes do not change the status.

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

pub fn run(args: &Args, global: &Global) -> Result<Status> {
    args.inputs.refuse_shards("compare")?;
    let (games, read) = gather(&args.inputs, 3, global)?;
    let [a, b] = &games[..] else {
        let found = ["none", "one", "two", "more"][games.len()];
        bail!("compare takes two games, and the input has {found}; --game chooses within a file");
    };
    let row = Row { a: a.place().to_string(), b: b.place().to_string(), difference: a.compare(b)? };
    let mut out = bare_header(args.report.format, &Row::default());
    match args.report.format {
        Format::Text => out = difference_text([&row.a, &row.b], &row.difference),
        format => write_bare(format, &row, &mut out),
    }
    output::print(out)?;
    Ok(read.max(if row.difference.relation == Relation::Exact {
        Status::Fine
    } else {
        Status::Negative
    }))
}
