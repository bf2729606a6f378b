mod tally;

use std::path::PathBuf;

use anyhow::{Result, anyhow, bail};
use serde::Serialize;

use crate::batch::Entry;
use crate::cli::gather::gather;
use crate::cli::moment::Moment;
use crate::cli::options::{self, Format, Global, Inputs, Report};
use crate::cli::rows;
use crate::cli::session::Session;
use crate::cli::task::{Page, Status, Task};
use crate::cli::text::{game_name, grouped, path_name, say};
use crate::diagram::figures::Look;
use crate::diagram::region::Region;
use crate::diagram::{Inherited, Mark, Shape};
use crate::query::pattern::Pattern;
use crate::query::search::{Hit, Search};
use crate::rules::Referee;
use crate::sgf::{Outline, Tree};
use tally::Tally;

#[derive(clap::Args)]
#[command(after_long_help = "\
A record stands for its last position, or the one that --move chooses. It is a whole board, unless
VW or --region makes it a part of one; there, points marked with MA are wildcards.

A diagram has X, O and . for Black, White and empty; ? for anything; x and o for that colour or
empty; and | and - where it must touch the edge. Its rows end at line breaks or at /.

The status is 1 if nothing is found.

Examples:
  sgfkit find opening.sgf games/ --move 6
  sgfkit find joseki.sgf games/ --region top-right --swap-colors --summary
  sgfkit find '?X?/XOX/?X?' games/")]
pub struct Args {
    /// A record, a file with a diagram, or a diagram itself
    pattern: PathBuf,
    #[command(flatten)]
    moment: Moment,
    /// Look only for this part of the record's board: A1:K10, top-left, or auto
    #[arg(long, value_parser = options::region)]
    region: Option<Region>,
    /// Also match with the colours exchanged
    #[arg(long)]
    swap_colors: bool,
    /// Match only as the pattern lies, not turned or mirrored
    #[arg(long)]
    no_symmetry: bool,
    /// Print only the tally of the next moves
    #[arg(long, help_heading = "Output")]
    summary: bool,
    #[command(flatten)]
    report: Report,
    #[command(flatten)]
    inputs: Inputs,
}

#[derive(Default, Serialize)]
struct Row {
    moves: Vec<u32>,
    matches: Vec<Match>,
    result: Option<String>,
}

#[derive(Serialize)]
struct Match {
    #[serde(rename = "move")]
    number: u32,
    /// What turns the pattern to lie as it does in the game.
    orientation: &'static str,
    swapped: bool,
    /// Its top left, on the game's board.
    corner: &'static str,
    /// As on the pattern.
    next: Option<String>,
}

struct Find<'a> {
    args: &'a Args,
    pattern: Pattern,
    search: Search,
}

fn read_pattern(args: &Args, global: &Global) -> Result<Pattern> {
    const LARGEST_DIAGRAM: u64 = 1 << 16;
    let (path, name) = (&args.pattern, path_name(&args.pattern));
    let is_small =
        path.metadata().is_ok_and(|about| about.is_file() && about.len() < LARGEST_DIAGRAM);
    let is_inline = !path.exists()
        && name.contains(['X', 'O'])
        && !name.contains(|mark| !"XOxo.,+?*|-/ \\n$".contains(mark));
    let text = if is_inline {
        Some(path.to_string_lossy().into_owned())
    } else {
        let bytes = is_small.then(|| std::fs::read(path).ok()).flatten();
        let decoded = bytes.as_ref().map(|bytes| encoding_rs::UTF_8.decode(bytes));
        decoded.filter(|(.., is_damaged)| !is_damaged).map(|(text, ..)| text.into_owned())
    };
    if let Some(text) = text.filter(|text| !text.contains(['[', '{']) && !text.contains("\nPM")) {
        return Pattern::parse(&text).map_err(|reason| anyhow!("{name}: {reason}"));
    }
    let [game] = &gather(&args.inputs.others(vec![path.clone()]), 2, global)?.0[..] else {
        bail!(
            "{name}: the pattern must be one game or a diagram; `sgfkit convert --game N` takes one from a collection"
        );
    };
    let (mut outline, mut referee) = (Outline::default(), Referee::default());
    let record = game.record(&mut outline)?;
    let nodes =
        args.moment.reach(&record, &mut referee).map_err(|reason| anyhow!("{name}: {reason}"))?;
    let inherited =
        nodes.iter().fold(Inherited::default(), |above, &node| above.entering(&record, node));
    let view =
        args.region.as_ref().unwrap_or(&Region::Whole).on(&record).map_err(anyhow::Error::msg)?;
    let look =
        Look { view, heeds_view: args.region.is_none(), with_markup: true, with_comments: false };
    let figure =
        look.position(&record, nodes.last().copied().unwrap_or(Tree::ROOT), inherited, &referee);
    let wildcards: Vec<_> =
        figure.marks.points_where(|mark| *mark == Some(Mark::Shape(Shape::Cross))).collect();
    Ok(Pattern::of_position(&figure.stones, figure.view, &wildcards))
}

pub fn run(args: &Args, global: &Global) -> Result<Status> {
    let pattern = read_pattern(args, global)?;
    let search =
        Search::new(&pattern, !args.no_symmetry, args.swap_colors).map_err(anyhow::Error::msg)?;
    let find = Find { args, pattern, search };
    let mut session = Session::open(&find, &args.inputs, global)?;
    session.read()?;
    let found = if session.totals().games == 0 { Status::Negative } else { Status::Fine };
    Ok(session.close(Vec::new())?.max(found))
}

impl Task for Find<'_> {
    type Scratch = Referee;
    type Totals = Tally;
    type Row = Row;

    fn format(&self) -> Format {
        if self.args.summary { Format::Text } else { self.args.report.format }
    }

    fn game(&self, entry: &Entry<'_>, referee: &mut Referee, page: &mut Page<Tally>) {
        let Some(record) = self.record(entry, page) else { return };
        let hits = self.search.hits(&record, referee);
        if hits.is_empty() {
            return;
        }
        let winner = record.winner().flatten();
        page.totals.games += 1;
        hits.iter().for_each(|hit| {
            page.totals
                .add(hit.next, winner.map(|color| if hit.swaps { color.opponent() } else { color }))
        });
        let mut moves: Vec<u32> = hits.iter().map(|hit| hit.number).collect();
        moves.dedup();
        if self.format() != Format::Text {
            let describe = |hit: &Hit| Match {
                number: hit.number,
                orientation: hit.symmetry.name(),
                swapped: hit.swaps,
                corner: record.size.vertex_name(hit.corner),
                next: tally::name(hit.next, &self.pattern),
            };
            let row = Row {
                moves,
                matches: hits.iter().map(describe).collect(),
                result: record.outcome().map(|outcome| outcome.to_string()),
            };
            rows::write(self.format(), entry.place, &row, None, &mut page.out);
        } else if !self.args.summary {
            let numbers: Vec<String> = moves.iter().map(u32::to_string).collect();
            say!(page.out, "{}: move {}", game_name(entry.place), numbers.join(", "));
        }
    }

    fn absorb(&self, totals: &mut Tally, page: Tally, _out: &mut Vec<u8>) {
        totals.absorb(page);
    }

    fn finish(&self, tally: Tally, out: &mut Vec<u8>) -> Vec<String> {
        let format = self.args.report.format;
        if (self.args.summary && format != Format::Text)
            || (format == Format::Text && tally.games > 0)
        {
            out.extend((!self.args.summary).then_some(b'\n'));
            out.extend(tally.report(&self.pattern, format).bytes());
        }
        let matches = tally.matches();
        vec![format!(
            "{} match{} in {}",
            grouped(matches),
            if matches == 1 { "" } else { "es" },
            grouped(tally.games)
        )]
    }
}
