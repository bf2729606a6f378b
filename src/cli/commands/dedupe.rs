use std::path::PathBuf;

use anyhow::{Result, bail};
use clap::ValueEnum;

use crate::Error;
use crate::batch::sink::Piece;
use crate::cli::cataloguing::Cataloguing;
use crate::cli::delivery::blame_temporary_file;
use crate::cli::options::{Global, Inputs, Report};
use crate::cli::output::{Destination, Files};
use crate::cli::session::Session;
use crate::cli::task::{Page, Status, Task};
use crate::cli::text::{game_name, grouped, plural, printable, say};
use crate::game::{Game, Place};
use crate::ops::copies::{Describer, Member};
use crate::query::alignment::Kind;
use crate::table::{self as rows, Format};

#[derive(clap::Args)]
#[command(after_long_help = "\
Lists each group of copies, the best first, and never deletes. -o or --out-dir also writes the best
copy of every game; with --against, of every game that the other collection lacks. The moves wait
in a temporary file, in TMPDIR.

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
    up_to: Likeness,
    /// Shorter games are copies only of the same text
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
enum Likeness {
    Exact,
    Truncated,
    Near,
}

impl Task for Args {
    type Tools = Describer;
    type Totals = Cataloguing;
    type Row = Member;

    fn tools(&self) -> Describer {
        Describer::new(self.min_moves, self.files.are_named())
    }

    fn format(&self) -> Format {
        self.report.format
    }

    fn destination(&self) -> Destination {
        self.files.destination("sgf")
    }

    fn game(
        &self,
        game: &Game<'_>,
        describer: &mut Describer,
        page: &mut Page<Cataloguing>,
    ) -> Result<(), Error> {
        describer.describe(game).map(|candidate| page.totals.fresh.push(candidate))
    }

    fn absorb(&self, totals: &mut Cataloguing, page: Cataloguing, _out: &mut Vec<u8>) {
        totals.absorb(page);
    }
}

fn write_line(place: Place<'_>, member: &Member, out: &mut String) {
    let count = |moves: Option<usize>| plural(moves.unwrap_or(0) as u64, "move");
    let mut remarks =
        Vec::from_iter((member.against == Some(true)).then(|| "in --against".to_owned()));
    remarks.extend(match member.kind {
        None | Some(Kind::Truncated) => Some(count(member.moves)),
        Some(Kind::Near) => Some(count(member.differing_moves) + " unlike"),
        Some(Kind::Exact) => None,
    });
    let turned = member.orientation.filter(|&symmetry| symmetry != Default::default());
    remarks.extend(turned.map(|symmetry| symmetry.name().to_owned()));
    let unlike = |[name, own, best]: &[String; 3]| {
        printable(&format!("{name} {own:.40}, not {best:.40}")).into_owned()
    };
    remarks.extend(member.disagreements.iter().map(unlike));
    let remarks =
        if remarks.is_empty() { String::new() } else { format!("  ({})", remarks.join("; ")) };
    let gap = if member.kind.is_none() && member.group > Some(1) { "\n" } else { "" };
    say!(out, "{gap}{:<9}  {}{remarks}", member.standing.unwrap_or_default(), game_name(place));
}

pub fn run(args: &Args, global: &Global) -> Result<Status> {
    args.inputs.refuse_shards("dedupe")?;
    args.files.one.insist_on_sgf("dedupe")?;
    let mut session = Session::open(args, &args.inputs, global)?;
    // A test set inside the collection is the other collection's, and not its own.
    session.read_without(&args.against)?;
    let own = session.totals().catalogue.end_own() as u64;
    if !args.against.is_empty() {
        session.read_also(&args.inputs.others(args.against.clone()))?;
    }
    if session.status() == Status::Trouble && !args.against.is_empty() && args.files.are_named() {
        bail!("an input could not be read, so games could leak; nothing is written");
    }
    let mut catalogue = session.totals().finish()?;
    let (mut groups, mut kinds, mut shared, mut page) = (0, [0; 3], 0, Page::default());
    let widest = [Kind::Exact, Kind::Truncated, Kind::Near][args.up_to as usize];
    let listed = catalogue.groups(widest, |mut copies| {
        let (ours, theirs) = copies.sides();
        if theirs == 0 && args.files.are_named() {
            page.pieces.push(copies.with_best(Piece::new)?);
        }
        if ours > 0 && if args.against.is_empty() { ours > 1 } else { theirs > 0 } {
            (groups, shared) = (groups + 1, shared + ours as u64);
            copies.members(groups, |place, member| {
                member.kind.into_iter().for_each(|kind| kinds[kind as usize] += 1);
                match args.format() {
                    Format::Text => write_line(place, &member, &mut page.out),
                    format => rows::write(format, place, &member, None, &mut page.out),
                }
            })?;
            page.raise(if args.check { Status::Negative } else { Status::Fine });
        }
        if page.is_full() { session.put(std::mem::take(&mut page)) } else { Ok(()) }
    });
    listed.map_err(blame_temporary_file)?;
    session.put(page)?;
    let [exact, truncated, near] = kinds.map(grouped);
    let mut remarks = vec![format!(
        "{} of copies, with {exact} exact, {truncated} truncated and {near} near",
        plural(groups, "group")
    )];
    remarks.extend((!args.against.is_empty()).then(|| {
        format!("{} of the first {} are in --against too", grouped(shared), grouped(own))
    }));
    session.close(remarks)
}
