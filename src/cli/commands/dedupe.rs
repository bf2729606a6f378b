use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::ValueEnum;
use sgfkit::report::{Rows, grouped, plural, write_member, write_row};
use sgfkit::{Catalogue, Copies, Coverage, Describer, Format, Kinship, Likeness, Member, Purpose};

use crate::cli::inputs::Inputs;
use crate::cli::options::{Build, Global, Report};
use crate::cli::output::Files;
use crate::cli::page::Status;
use crate::cli::session::{Session, Setup};

#[derive(clap::Args)]
#[command(after_long_help = "\
This lists each group of copies, with the best copy first. It never deletes a file. With -o or
--out-dir it also writes every game once, with the comments and variations of all its copies.

With --against, a game that the other collection has too is reported and is not written. So is a
game that only shares a long line with it.

The moves wait in a temporary file. The variable TMPDIR, or TMP on Windows, says where.

Examples:
  sgfkit dedupe games/
  sgfkit dedupe games/ more.zip -o unique.sgf
  sgfkit dedupe train/ --against test/ --check")]
pub struct Args {
    /// Report only the games that this other collection has too
    #[arg(long, value_name = "PATH")]
    against: Vec<PathBuf>,
    /// The loosest kind of copy to look for
    #[arg(long, value_name = "KIND", default_value = "near")]
    up_to: Loosest,
    /// Take shorter games for copies only if their headers or their whole text agree
    #[arg(long, value_name = "N", default_value_t = 20)]
    min_moves: usize,
    /// Fail if any copy is reported
    #[arg(long)]
    check: bool,
    #[command(flatten)]
    report: Report,
    #[command(flatten)]
    files: Files,
    #[command(flatten)]
    inputs: Inputs,
}

#[derive(Clone, Copy, ValueEnum)]
enum Loosest {
    Exact,
    Truncated,
    Near,
}

/// A merge into nothing.
fn write_united(copies: &mut Copies<'_>, session: &mut Session<'_>) -> Result<()> {
    let (piece, apart) = copies.united()?;
    for name in apart {
        session.delivery.warn(format!(
            "{name}: note: it is written too, as a charset is not known; --encoding names it\n"
        ));
    }
    session.delivery.add(piece)
}

pub fn run(args: &Args, global: &Global) -> Result<Status> {
    args.inputs.refuse_shards("dedupe")?;
    let (format, writes, has_other) =
        (args.report.format, args.files.are_named(), !args.against.is_empty());
    let setup = Setup {
        rows: Rows::new(format, &Member::default()),
        output: args.files.output("sgf"),
        ..Setup::default()
    };
    // A test set inside the collection is the other collection's, and not its own.
    let mut session = Session::open(&setup, &args.inputs, global)?.without(&args.against);
    let describer =
        || Describer::default().least_moves(args.min_moves).when(writes, Describer::with_text);
    let mut catalogue = Catalogue::default();
    session.read_each(describer, Describer::describe, |game| catalogue.add(game))?;
    let own = catalogue.end_own() as u64;
    if session.lacks_games() {
        return session.close();
    }
    for other in &args.against {
        session.with_inputs(args.inputs.other(other), |session| {
            session.read_each(describer, Describer::describe, |game| catalogue.add(game))
        })?;
    }
    ensure!(
        session.coverage() < Coverage::Incomplete || !has_other || !writes,
        "an input could not be read, so games could leak; nothing is written"
    );
    let widest = [Kinship::Exact, Kinship::Truncated, Kinship::Near][args.up_to as usize];
    let (mut groups, mut kinds, mut shared) = (0, [0; 4], 0);
    catalogue.dedupe(
        Likeness { widest, least_moves: args.min_moves },
        writes,
        |copies, purpose| {
            if purpose == Purpose::Write {
                return write_united(copies, &mut session);
            }
            (groups, shared) = (groups + 1, shared + copies.sides().0 as u64);
            let mut out = String::new();
            copies.members(groups, |place, member| {
                member.kind.into_iter().for_each(|kind| kinds[kind as usize] += 1);
                match format {
                    Format::Text => write_member(place, &member, &mut out),
                    format => write_row(format, place, &member, None, &mut out),
                }
            })?;
            session.print(&out);
            Ok(())
        },
    )?;
    let ([exact, truncated, near, sharing], remarks) = (kinds.map(grouped), &mut session.remarks);
    remarks.push(format!(
        "{} of copies, with {exact} exact, {truncated} truncated and {near} near",
        plural(groups, "group")
    ));
    remarks.extend((kinds[3] > 0).then(|| format!("{sharing} that share a line")));
    remarks.extend(has_other.then(|| {
        format!("{} of the first {} are in --against too", grouped(shared), grouped(own))
    }));
    session.fail_if(args.check && groups > 0);
    session.close()
}
