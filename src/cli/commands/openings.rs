use std::io;
use std::num::{NonZeroU16, NonZeroU64};

use anyhow::{Result, ensure};
use serde::Serialize;

use crate::Error;
use crate::batch::sink::Piece;
use crate::board::Color;
use crate::cli::delivery::temporary_failure;
use crate::cli::options::{self, Global, Inputs, Report};
use crate::cli::output::{Destination, OneFile};
use crate::cli::session::Session;
use crate::cli::task::{Page, Status, Task};
use crate::cli::text::{grouped, percent, plural, say, win_rate};
use crate::diagram::region::Region;
use crate::game::{Game, Place};
use crate::ops::openings::{Branch, Grove, Line, Openings, Tracer};
use crate::table::{self as rows, Format};

#[derive(clap::Args)]
#[command(after_long_help = "\
Orientations are joined, and so are orders of moves that come to the same position. The tree starts
from the commonest board and starting stones; --where chooses others.

With --region, every part of a game that is like the region is a sequence of its own, such as each
corner. Whoever plays there first is shown as Black, and tenuki means that the other player moved
there twice running.

Examples:
  sgfkit openings games/ --depth 6
  sgfkit openings games/ --where 'year >= 2017' --min-games 20 -o fuseki.sgf
  sgfkit openings games/ --region M12:T19 --depth 20 -o joseki.sgf")]
pub struct Args {
    /// Follow each line for so many moves
    #[arg(long, value_name = "N", default_value = "10")]
    depth: NonZeroU16,
    /// Leave out rarer positions [default: one game in a hundred]
    #[arg(long, value_name = "N")]
    min_games: Option<NonZeroU64>,
    /// Follow the play in this part of the board: top-right, or M12:T19
    #[arg(long, value_parser = options::region)]
    region: Option<Region>,
    #[command(flatten)]
    report: Report,
    #[command(flatten)]
    file: OneFile,
    #[command(flatten)]
    inputs: Inputs,
}

#[derive(Default)]
pub struct Totals {
    fresh: Vec<Line>,
    /// The games whose board lacks the region.
    misfits: u64,
    grove: Grove,
    failure: Option<io::Error>,
}

#[derive(Default, Serialize)]
struct Row {
    depth: usize,
    line: String,
    games: u64,
    black_wins: u64,
    white_wins: u64,
    by_this_move: u64,
}

impl Task for Args {
    type Tools = Tracer;
    type Totals = Totals;
    type Row = ();

    fn tools(&self) -> Tracer {
        Tracer::new(self.depth.get().into(), self.region.clone().unwrap_or(Region::Whole))
    }

    fn format(&self) -> Format {
        Format::Text
    }

    fn header(&self) -> String {
        rows::bare_header(self.report.format, &Row::default())
    }

    fn destination(&self) -> Destination {
        self.file.destination()
    }

    fn game(
        &self,
        game: &Game<'_>,
        tracer: &mut Tracer,
        page: &mut Page<Totals>,
    ) -> Result<(), Error> {
        let lines = tracer.lines(game)?;
        page.totals.misfits += u64::from(lines.is_empty());
        page.totals.fresh.extend(lines);
        Ok(())
    }

    fn absorb(&self, totals: &mut Totals, page: Totals, _out: &mut Vec<u8>) {
        totals.misfits += page.misfits;
        if totals.failure.is_none() {
            totals.failure =
                page.fresh.into_iter().try_for_each(|line| totals.grove.add(line)).err();
        }
    }
}

pub fn run(args: &Args, global: &Global) -> Result<Status> {
    args.file.insist_on_sgf("openings")?;
    ensure!(
        args.region != Some(Region::Cropped),
        "--region takes a corner, a side or two points here"
    );
    let mut session = Session::open(args, &args.inputs, global)?;
    session.read()?;
    let Totals { grove, misfits, failure, .. } = std::mem::take(session.totals());
    let grown = failure.map_or_else(|| grove.into_tree(args.min_games.map(u64::from)), Err);
    let Some(tree) = grown.map_err(|error| temporary_failure(&error))? else {
        ensure!(misfits == 0, "--region: no game's board has those points");
        return session.close(Vec::new());
    };
    let mut page = Page::default();
    if args.file.output.is_some() {
        page.pieces.push(Piece::new(Place::whole_file("".as_ref()), tree.to_record().to_sgf()));
    }
    if args.report.format == Format::Text {
        write_heading(&tree, &mut page.out);
    }
    for (index, branch) in tree.branches.iter().enumerate() {
        match args.report.format {
            Format::Text => write_branch(&tree, branch, &mut page.out),
            _ if branch.transposes_to.is_some() => {}
            format => rows::write_bare(format, &row(&tree, index), &mut page.out),
        }
        if page.is_full() {
            session.put(std::mem::take(&mut page))?;
        }
    }
    session.put(page)?;
    let positions = tree.branches.iter().filter(|branch| branch.transposes_to.is_none()).count();
    let mut remarks = vec![format!(
        "{} with {} or more",
        plural(positions as u64, "position"),
        plural(tree.least_games, tree.unit())
    )];
    remarks.extend((tree.left_out > 0).then(|| {
        plural(tree.left_out, tree.unit()) + " left out for another board or other starting stones"
    }));
    remarks
        .extend((misfits > 0).then(|| plural(misfits, "game") + " left out for too small a board"));
    session.close(remarks)
}

fn row(tree: &Openings, index: usize) -> Row {
    let Branch { depth, results, by_this_move, .. } = tree.branches[index];
    let (games, black_wins, white_wins) = (results.games, results.black_wins, results.white_wins);
    Row { depth, line: tree.line(index), games, black_wins, white_wins, by_this_move }
}

fn write_heading(tree: &Openings, out: &mut String) {
    let (games, wins) =
        (grouped(tree.results.games), win_rate(tree.results.black_wins, tree.results.white_wins));
    let name = |(color, point): (Color, _)| {
        format!("{} {}", color.letter(), tree.size().vertex_name(point))
    };
    let start = [tree.size().to_string()].into_iter().chain(tree.part());
    let start = Vec::from_iter(start.chain(tree.starting_stones().map(name))).join(", ");
    say!(out, "{:>10}   share  Black wins", tree.unit().to_owned() + "s");
    say!(out, "{games:>10}  {:>6}  {wins:>10}  {start}", "");
}

fn write_branch(tree: &Openings, branch: &Branch, out: &mut String) {
    let before = branch.parent.map_or(tree.results, |parent| tree.branches[parent].results);
    let Branch { depth, color, results, .. } = branch;
    let join = branch.transposes_to.map(|home| format!("  = {}", tree.line(home)));
    say!(
        out,
        "{:>10}  {:>6}  {:>10}  {}{depth} {} {}{}",
        grouped(results.games),
        percent(branch.by_this_move, before.games),
        win_rate(results.black_wins, results.white_wins),
        "| ".repeat(depth - 1),
        color.letter(),
        tree.move_name(branch),
        join.unwrap_or_default()
    );
}
