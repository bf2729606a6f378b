use std::num::{NonZeroU16, NonZeroU64};

use anyhow::{Context, Result, ensure};
use sgfkit::report::plural;
use sgfkit::{OpeningLines, Openings, Piece, Region, Tracer};

use crate::cli::inputs::Inputs;
use crate::cli::options::{self, Global, Report};
use crate::cli::output::OneFile;
use crate::cli::page::Status;
use crate::cli::session::{Session, Setup};

#[derive(clap::Args)]
#[command(after_long_help = "\
Games that come to the same position are counted together, in any orientation and by any order of
moves. The tree starts from the commonest size of board and starting stones. To see others, choose
the games with --where.

With --region, each part of a game that is like the region is followed on its own, so a game gives
four corners. Whoever plays there first is shown as Black. Tenuki means that the other player
moved there twice running.

Examples:
  sgfkit openings games/ --depth 6
  sgfkit openings games/ --where 'year >= 2017' --min-games 20 -o fuseki.sgf
  sgfkit openings games/ --region M12:T19 --depth 20 -o joseki.sgf
  sgfkit openings games/ --region M12:T19 --from 'Q16 R17'")]
pub struct Args {
    /// Follow each line for so many moves
    #[arg(long, value_name = "N", default_value = "10")]
    depth: NonZeroU16,
    /// Leave out rarer positions [default: 1% of the games or sequences]
    #[arg(long, value_name = "N")]
    min_games: Option<NonZeroU64>,
    /// Follow the play in this part of the board: top-right, or M12:T19
    #[arg(long, value_parser = options::region)]
    region: Option<Region>,
    /// Grow the tree from the position after these moves, as in 'Q16 R17'
    #[arg(long, value_name = "MOVES")]
    from: Option<String>,
    #[command(flatten)]
    report: Report,
    #[command(flatten)]
    file: OneFile,
    #[command(flatten)]
    inputs: Inputs,
}

pub fn run(args: &Args, global: &Global) -> Result<Status> {
    ensure!(
        args.region != Some(Region::Cropped),
        "--region takes a corner, a side or two points here"
    );
    let (setup, format) =
        (Setup { output: args.file.output("sgf"), ..Setup::default() }, args.report.format);
    let tracer = Tracer::new(args.depth.get().into(), args.region.clone().unwrap_or(Region::Whole));
    let tracer =
        args.from.as_deref().into_iter().try_fold(tracer, Tracer::from_moves).context("--from")?;
    let mut session = Session::open(&setup, &args.inputs, global)?;
    let (mut all, mut misfits) = (OpeningLines::default(), 0);
    session.read_each(
        || tracer.clone(),
        Tracer::lines,
        |lines| {
            misfits += u64::from(lines.is_empty());
            Ok(lines.into_iter().try_for_each(|line| all.add(line))?)
        },
    )?;
    let tree = all.into_tree(args.min_games.map(u64::from)).map_err(sgfkit::Error::from)?;
    let is_lacking = tree.is_none() && misfits > 0;
    ensure!(!is_lacking || args.from.is_some(), "--region: no game's board has those points");
    session.fail_if(is_lacking);
    if let Some(tree) = tree.as_ref().filter(|_| args.file.output.is_some()) {
        session.delivery.add(Piece::named("", tree.to_record().to_sgf()))?;
    }
    session.print(&Openings::header(tree.as_ref(), format));
    if let Some(tree) = tree {
        tree.lines(format).for_each(|line| session.print(&line));
        session.remarks = tree.remarks();
    }
    let why = match (&args.from, &args.region) {
        (None, _) => " left out for too small a board",
        (Some(_), None) => " without that position on the whole board (--region follows a corner)",
        (Some(_), Some(_)) => " without that position",
    };
    session.remarks.extend((misfits > 0).then(|| plural(misfits, "game") + why));
    session.close()
}
