mod pattern;

use std::ops::RangeInclusive;

use anyhow::Result;
use sgfkit::report::{Rows, grouped, reply_rows, reply_text, write_matches};
use sgfkit::{Color, Format, Occurrences, Piece, Preferences, Replies, Search};

use crate::cli::inputs::Inputs;
use crate::cli::options::{self, Build, Global, Report};
use crate::cli::output::Files;
use crate::cli::page::{Page, Status};
use crate::cli::session::{Session, Setup};

#[derive(clap::Args)]
#[command(after_long_help = "\
Moves that lie in one corner are a joseki, which is found in any corner and for either player. Add
--region all to take them as the whole board.

Other moves stand for the whole board. So does a record, at its last position or at --move. To
search for only a part of that board, give --region, or VW in the record. Points that the record
marks with MA match anything.

In a diagram, X is Black, O is White and a dot is empty. A ? matches anything, and x and o match
that colour or empty. | and - mark an edge of the board. A row ends at a line break or at /.

The exit status is 1 if nothing is found.

Examples:
  sgfkit find 'Q16 D4 Q3' games/ -o found.sgf
  sgfkit find 'Q16 R14' games/ --local --summary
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

pub fn run(args: &Args, global: &Global) -> Result<Status> {
    let format = args.report.format;
    let rows = Rows::new(if args.summary { Format::Text } else { format }, &Occurrences::default());
    let setup = Setup {
        rows: rows.choose(&args.fields, Preferences::default())?,
        output: args.files.output("sgf"),
        ..Setup::default()
    };
    let search = Search::new(args.pattern.read(&args.inputs, global)?)?
        .when(args.no_symmetry, Search::as_it_lies)
        .when(args.swap_colors, Search::in_both_colors)
        .when(args.variations, Search::with_variations)
        .when(args.local, Search::local)
        .given(args.to_play, Search::with_to_play)
        .given(args.moves.clone(), Search::during);
    let mut session = Session::open(&setup, &args.inputs, global)?;
    let replies = session.read(
        || search.clone(),
        |game, search, page: &mut Page<Replies>| {
            let Some(found) = search.find(game)? else { return Ok(()) };
            page.totals.add(&found);
            page.pieces.extend(
                args.files.are_named().then(|| Piece::new(game.place(), game.to_standard_sgf())),
            );
            if setup.rows.are_wanted() {
                setup.rows.write(game, &found, &mut page.out)?;
            } else if !args.summary {
                write_matches(game.place(), &found, &mut page.out);
            }
            Ok(())
        },
    )?;
    if format == Format::Text && replies.games > 0 {
        session.print(if args.summary { "" } else { "\n" });
        session.print(&reply_text(&replies, &search, args.local));
    } else if format != Format::Text && args.summary {
        session.print(&reply_rows(&replies, format));
    }
    let matches = replies.total().matches;
    let ending = if matches == 1 { "" } else { "es" };
    session.remarks.push(format!(
        "{} match{ending} in {}",
        grouped(matches),
        grouped(replies.games)
    ));
    let other =
        if search.is_for_joseki() { " (--region all asks for the whole board)" } else { "" };
    session.remarks.push(format!("searched for {}{other}", search.describe()));
    session.fail_if(replies.games == 0);
    session.close()
}
