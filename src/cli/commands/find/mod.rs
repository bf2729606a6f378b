mod tally;

use std::path::PathBuf;

use anyhow::{Result, anyhow, bail};

use crate::Error;
use crate::cli::advice;
use crate::cli::gather::gather;
use crate::cli::moment::MomentArgs;
use crate::cli::options::{self, Global, Inputs, Report};
use crate::cli::session::Session;
use crate::cli::task::{Page, Status, Task};
use crate::cli::text::{game_name, grouped, path_name, say};
use crate::diagram::region::Region;
use crate::game::Game;
use crate::ops::Search;
use crate::ops::search::Found;
use crate::ops::tally::Tally;
use crate::query::pattern::Pattern;
use crate::table::{self as rows, Format};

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
    moment: MomentArgs,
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

struct Find<'a> {
    args: &'a Args,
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
        return text.parse().map_err(|reason| anyhow!("{name}: {reason}"));
    }
    let [game] = &gather(&args.inputs.others(vec![path.clone()]), 2, global)?.0[..] else {
        bail!(
            "{name}: the pattern must be one game or a diagram; `sgfkit convert --game N` takes one from a collection"
        );
    };
    let pattern = game.pattern(args.moment.moment(), args.region.as_ref());
    pattern.map_err(|error| anyhow!("{name}: {}", advice::on_error(&error, "--region")))
}

pub fn run(args: &Args, global: &Global) -> Result<Status> {
    let mut search = Search::new(read_pattern(args, global)?)?;
    search = if args.no_symmetry { search.as_it_lies() } else { search };
    let find =
        Find { args, search: if args.swap_colors { search.in_both_colors() } else { search } };
    let mut session = Session::open(&find, &args.inputs, global)?;
    session.read()?;
    let found = if session.totals().games == 0 { Status::Negative } else { Status::Fine };
    Ok(session.close(Vec::new())?.max(found))
}

impl Task for Find<'_> {
    type Tools = Search;
    type Totals = Tally;
    type Row = Found;

    fn tools(&self) -> Search {
        self.search.clone()
    }

    fn format(&self) -> Format {
        if self.args.summary { Format::Text } else { self.args.report.format }
    }

    fn game(
        &self,
        game: &Game<'_>,
        search: &mut Search,
        page: &mut Page<Tally>,
    ) -> Result<(), Error> {
        let Some(found) = search.find(game)? else { return Ok(()) };
        page.totals.add(&found);
        if self.format() != Format::Text {
            rows::write(self.format(), game.place(), &found, None, &mut page.out);
        } else if !self.args.summary {
            let numbers: Vec<String> = found.moves.iter().map(u32::to_string).collect();
            say!(page.out, "{}: move {}", game_name(game.place()), numbers.join(", "));
        }
        Ok(())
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
            out.extend(tally::report(&tally, &self.search.pattern, format).bytes());
        }
        let matches = tally.replies().iter().map(|(_, reply)| reply.matches).sum();
        vec![format!(
            "{} match{} in {}",
            grouped(matches),
            if matches == 1 { "" } else { "es" },
            grouped(tally.games)
        )]
    }
}
