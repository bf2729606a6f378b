mod pattern;
mod tally;

use std::ops::RangeInclusive;

use anyhow::Result;

use crate::Error;
use crate::batch::sink::Piece;
use crate::board::Color;
use crate::cli::columns::Columns;
use crate::cli::options::{self, Global, Inputs, Report};
use crate::cli::output::{Destination, Files};
use crate::cli::session::Session;
use crate::cli::task::{Page, Status, Task};
use crate::cli::text::{game_name, grouped, printable, say};
use crate::game::{Game, Place};
use crate::ops::Search;
use crate::ops::search::Found;
use crate::ops::tally::Tally;
use crate::table::Format;

#[derive(clap::Args)]
#[command(after_long_help = "\
Moves, and a record at its last position or at --move, stand for the whole board, unless --region or
VW makes them a part of one. In a record, points marked with MA are wildcards.

A diagram has X, O and . for Black, White and empty; ? for anything; x and o for that colour or
empty; and | and - where it must touch the edge. Its rows end at line breaks or at /.

The status is 1 if nothing is found.

Examples:
  sgfkit find 'Q16 D4 Q3' games/ -o found.sgf
  sgfkit find 'Q16 R14' games/ --region M12:T19 --swap-colors --local --summary
  sgfkit find opening.sgf games/ --move 6 --fields black,white,date,event
  sgfkit find '?X?/XOX/?.?' games/ --to-play white --moves 1-50")]
pub struct Args {
    #[command(flatten)]
    pattern: pattern::PatternArgs,
    /// Also match with the colours exchanged
    #[arg(long)]
    swap_colors: bool,
    /// Match only as the pattern lies, not turned or mirrored
    #[arg(long)]
    no_symmetry: bool,
    /// Also search the variations
    #[arg(long)]
    variations: bool,
    /// Only where it is this player's turn, in the pattern's colours
    #[arg(long, value_name = "PLAYER", value_parser = options::player)]
    to_play: Option<Color>,
    /// Only where the pattern appears at these moves: 1-50, or 101-
    #[arg(long, value_name = "A-B", value_parser = options::moves)]
    moves: Option<RangeInclusive<u32>>,
    /// Tally the next move inside the pattern's area, however much later
    #[arg(long)]
    local: bool,
    /// Print only the tally of the next moves
    #[arg(long, help_heading = "Output")]
    summary: bool,
    /// The columns: keys of the row, and fields as in `info`
    #[arg(
        long,
        value_name = "NAMES",
        value_delimiter = ',',
        conflicts_with = "summary",
        help_heading = "Output"
    )]
    fields: Vec<String>,
    #[command(flatten)]
    report: Report,
    #[command(flatten)]
    files: Files,
    #[command(flatten)]
    inputs: Inputs,
}

struct Find<'a> {
    args: &'a Args,
    search: Search,
    columns: Option<Columns>,
}

impl Args {
    fn search(&self, global: &Global) -> Result<Search> {
        let mut search = Search::new(self.pattern.read(&self.inputs, global)?)?;
        let options = [
            (self.no_symmetry, Search::as_it_lies as fn(Search) -> Search),
            (self.swap_colors, Search::in_both_colors),
            (self.variations, Search::with_variations),
            (self.local, Search::local),
        ];
        for (_, apply) in options.into_iter().filter(|option| option.0) {
            search = apply(search);
        }
        let search = self.to_play.into_iter().fold(search, Search::with_to_play);
        Ok(self.moves.clone().into_iter().fold(search, Search::during))
    }
}

pub fn run(args: &Args, global: &Global) -> Result<Status> {
    args.files.one.insist_on_sgf("find")?;
    let columns =
        Columns::choose(&args.fields, &Found::default(), args.report.format, Default::default())?;
    let find = Find { args, search: args.search(global)?, columns };
    let mut session = Session::open(&find, &args.inputs, global)?;
    session.read()?;
    let found = if session.totals().games == 0 { Status::Negative } else { Status::Fine };
    Ok(session.close(Vec::new())?.max(found))
}

/// `a.sgf: move 12, 40  (Ann - Cy, 1846-09-11, B+2)`.
fn write_line(place: Place<'_>, found: &Found, out: &mut String) {
    let mut moves: Vec<_> =
        found.matches.iter().map(|hit| (hit.move_number, hit.variation)).collect();
    moves.dedup();
    let lines = moves.chunk_by(|one, other| one.1 == other.1).map(|line| {
        let numbers = Vec::from_iter(line.iter().map(|hit| hit.0.to_string())).join(", ");
        match line[0].1 {
            0 => format!("move {numbers}"),
            variation => format!("move {numbers} of variation {variation}"),
        }
    });
    let players = [&found.black, &found.white].map(|name| name.as_deref().unwrap_or("?"));
    let players = (players != ["?"; 2]).then(|| players.join(" - "));
    let facts = [players, found.date.clone(), found.result.map(|result| result.to_string())];
    let facts = Vec::from_iter(facts.into_iter().flatten()).join(", ");
    let facts = if facts.is_empty() { facts } else { format!("  ({})", printable(&facts)) };
    say!(out, "{}: {}{facts}", game_name(place), Vec::from_iter(lines).join("; "));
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

    fn columns(&self) -> Option<&Columns> {
        self.columns.as_ref()
    }

    fn destination(&self) -> Destination {
        self.args.files.destination("sgf")
    }

    fn game(
        &self,
        game: &Game<'_>,
        search: &mut Search,
        page: &mut Page<Tally>,
    ) -> Result<(), Error> {
        let Some(found) = search.find(game)? else { return Ok(()) };
        page.totals.add(&found);
        if self.args.files.are_named() {
            page.pieces.push(Piece::new(game.place(), game.to_standard_tree().to_sgf()));
        }
        if self.format() != Format::Text || self.columns.is_some() {
            self.write_row(game, &found, page)?;
        } else if !self.args.summary {
            write_line(game.place(), &found, &mut page.out);
        }
        Ok(())
    }

    fn absorb(&self, totals: &mut Tally, page: Tally, _out: &mut Vec<u8>) {
        totals.absorb(page);
    }

    fn finish(&self, tally: Tally, out: &mut Vec<u8>) -> Vec<String> {
        let Args { summary, local, report: Report { format }, .. } = *self.args;
        if format == Format::Text && tally.games > 0 {
            out.extend((!summary).then_some(b'\n'));
            out.extend(tally::report(&tally, &self.search.pattern, local).bytes());
        } else if format != Format::Text && summary {
            out.extend(tally::rows(&tally, format).bytes());
        }
        let matches = tally.total().matches;
        let ending = if matches == 1 { "" } else { "es" };
        vec![format!("{} match{ending} in {}", grouped(matches), grouped(tally.games))]
    }
}
