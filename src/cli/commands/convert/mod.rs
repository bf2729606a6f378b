mod arrays;
mod reshaping;

use std::collections::BTreeMap;
use std::io::IsTerminal;

use anyhow::{Result, anyhow, bail, ensure};
use clap::ValueEnum;

use crate::Error;
use crate::batch::sink::Piece;
use crate::cli::advice;
use crate::cli::options::{Global, Inputs, RuleChoice};
use crate::cli::output::{Destination, Files};
use crate::cli::session::Session;
use crate::cli::task::{Page, Status, Task};
use crate::cli::text::{game_name, grouped, say};
use crate::formats::Loss;
use crate::game::{Game, Place};
use crate::ops::convert::table::Table;
use crate::ops::convert::{Conversion, Converted, Output, Part, Tools};
use crate::ops::labels::{SortKey, Template};
use crate::query::fields::Column;
use crate::record::Preferences;
use crate::sgf::write::Layout;
use crate::table::Format;
use arrays::{ArrayArgs, Shelving};
use reshaping::{Reshaping, Split};

#[derive(clap::Args)]
#[command(after_long_help = "\
Several inputs are joined into one output, unless --out-dir is given. Whatever the output cannot
hold is counted in the closing summary.

Examples:
  sgfkit convert game.gib -o game.sgf
  sgfkit convert games/ --to json > games.jsonl
  sgfkit convert games.7z --where 'legal and moves >= 100' --main-line --strip comments --compact
  sgfkit convert train.sgf --to npz --arrays legal --out-dir arrays/
  sgfkit convert collection.sgf --split games --out-dir games/
  sgfkit convert games/ --sort date --name '{year}/{date}-{black}-{white}' -o games.zip")]
pub struct Args {
    /// The form to write [default: by the extension of -o, or sgf]
    #[arg(long, value_name = "FORM")]
    to: Option<Target>,
    /// First repair each record, as `fix` would
    #[arg(long)]
    normalize: bool,
    /// Write SGF with one game a line
    #[arg(long)]
    compact: bool,
    /// Write U+FFFD for characters that do not decode, instead of their bytes
    #[arg(long, hide_short_help = true)]
    replace_damaged: bool,
    /// Ask KataGo about every turn, not only the last
    #[arg(long, hide_short_help = true)]
    all_turns: bool,
    /// The form of the table of moves [default: csv]
    #[arg(long, hide_short_help = true)]
    format: Option<Format>,
    /// Add these fields of `info` to the table of moves
    #[arg(long, value_name = "NAMES", value_delimiter = ',', hide_short_help = true)]
    fields: Vec<String>,
    /// Write a file for each game, named as in '{year}/{date}-{black}-{white}'
    #[arg(long, value_name = "TEMPLATE", help_heading = "Output")]
    name: Option<Template>,
    /// Put the games in the order of these fields; -date has the latest first
    #[arg(
        long,
        value_name = "FIELDS",
        value_delimiter = ',',
        allow_hyphen_values = true,
        help_heading = "Output"
    )]
    sort: Vec<SortKey>,
    #[command(flatten)]
    reshaping: Reshaping,
    #[command(flatten)]
    arrays: ArrayArgs,
    #[command(flatten)]
    files: Files,
    #[command(flatten)]
    rules: RuleChoice,
    #[command(flatten)]
    inputs: Inputs,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Target {
    /// FF[4] in UTF-8
    Sgf,
    /// The whole tree, one game a line; sgfkit reads it back
    Json,
    /// Commands for a GTP engine
    Gtp,
    /// Queries for KataGo's analysis engine
    Katago,
    /// A table with a row for each move
    Moves,
    /// NumPy arrays with a row for each position
    Npz,
}

#[derive(Default)]
struct Totals {
    losses: BTreeMap<Loss, u64>,
    shelving: Shelving,
}

struct Convert<'a> {
    args: &'a Args,
    conversion: Conversion,
}

impl Args {
    /// A name must not promise another form than the file has.
    fn form(&self) -> Result<Target> {
        let extension = self.files.one.extension();
        Ok(match (self.to, extension.as_str()) {
            (_, "parquet" | "pq" | "arrow" | "feather" | "orc" | "avro") => bail!(
                "sgfkit does not write .{extension}. Write -o moves.csv, and for Parquet then run\n  \
                 duckdb -c \"COPY (FROM 'moves.csv') TO 'moves.parquet'\""
            ),
            (_, "npy" | "h5" | "hdf5" | "pt" | "pkl" | "tfrecord" | "safetensors") => {
                bail!("sgfkit does not write .{extension}; it writes arrays as .npz")
            }
            (_, "xls" | "xlsx" | "ods" | "db" | "sqlite" | "duckdb") => {
                bail!(
                    "sgfkit does not write .{extension}; it writes tables as .csv, .tsv and .jsonl"
                )
            }
            (Some(Target::Npz), "sgf" | "csv" | "tsv" | "json" | "jsonl") => {
                bail!("--to npz writes .npz, not .{extension}")
            }
            (None | Some(Target::Npz), "npz") => Target::Npz,
            (Some(_), "npz") => bail!("only --to npz writes .npz"),
            (Some(form), _) => form,
            (None, "json" | "jsonl") => Target::Json,
            (None, "gtp") => Target::Gtp,
            (None, "csv" | "tsv") => Target::Moves,
            (None, "gib" | "ngf" | "ugf" | "ugi") => {
                bail!("sgfkit reads {extension} but does not write it; see --to")
            }
            (None, "svg" | "png" | "gif" | "html" | "pdf") => {
                bail!("pictures come from `sgfkit render`")
            }
            (None, _) => Target::Sgf,
        })
    }
}

pub fn run(args: &Args, global: &Global) -> Result<Status> {
    let (form, extension) = (args.form()?, args.files.one.extension());
    for (is_given, option, owner) in [
        (args.compact, "--compact", Target::Sgf),
        (args.all_turns, "--all-turns", Target::Katago),
        (args.format.is_some(), "--format", Target::Moves),
        (!args.fields.is_empty(), "--fields", Target::Moves),
        (args.arrays.given().is_some(), args.arrays.given().unwrap_or_default(), Target::Npz),
    ] {
        if is_given && form != owner {
            bail!(
                "{option} goes only with --to {}",
                owner.to_possible_value().unwrap_or_default().get_name()
            );
        }
    }
    let is_split = args.reshaping.split == Some(Split::Games);
    if form == Target::Npz {
        ensure!(
            !is_split && args.name.is_none() && args.sort.is_empty(),
            "arrays have the games in the order of the input, cut by --per-file; sort or name them in a run before"
        );
        ensure!(
            args.files.are_named() || !std::io::stdout().is_terminal(),
            "arrays are not for a terminal; add -o FILE"
        );
    }
    if (is_split || args.name.is_some()) && !args.files.are_many() {
        let option = if is_split { "--split games" } else { "--name" };
        bail!("{option} writes a file for each game; add --out-dir, or -o with a zip or a tar");
    }
    let table_format = args
        .format
        .or_else(|| Format::from_str(&extension, true).ok())
        .filter(|&format| format != Format::Text);
    let output = match form {
        Target::Sgf => Output::Sgf(if args.compact { Layout::OneLine } else { Layout::Wrapped }),
        Target::Json => Output::Json,
        Target::Gtp => Output::Gtp,
        Target::Npz => {
            Output::Arrays(args.arrays.encoder(args.rules.preferences(), &args.files)?.into())
        }
        Target::Katago => Output::Katago { all_turns: args.all_turns },
        Target::Moves => {
            let fields: Result<Vec<_>, _> =
                args.fields.iter().map(|name| Column::all_named(name.trim())).collect();
            let fields = fields.map_err(|why| anyhow!("--fields: {why}"))?.concat();
            Output::Moves(Table::new(table_format.unwrap_or(Format::Csv), fields))
        }
    };
    let conversion = Conversion {
        output,
        lines: args.reshaping.lines(),
        last_move: args.reshaping.last_move,
        edits: args.reshaping.edits(),
        repairs_first: args.normalize,
        replaces_damaged: args.replace_damaged,
        preferences: args.rules.preferences(),
        name: args.name.clone(),
        sort: args.sort.clone(),
    };
    let convert = Convert { args, conversion };
    let mut session = Session::open(&convert, &args.inputs, global)?;
    session.read()?;
    let shelving = (form == Target::Npz).then(|| std::mem::take(&mut session.totals().shelving));
    let remark = shelving.map(|shelving| shelving.deliver(&mut session)).transpose()?;
    session.close(Vec::from_iter(remark))
}

impl Task for Convert<'_> {
    type Tools = Tools;
    type Totals = Totals;
    type Row = ();

    fn tools(&self) -> Tools {
        Tools::default()
    }

    fn preferences(&self) -> Option<&Preferences> {
        Some(&self.conversion.preferences)
    }

    fn format(&self) -> Format {
        Format::Text
    }

    fn games_per_unit(&self) -> usize {
        // A game's arrays are a hundred times its text.
        if let Output::Arrays(_) = self.conversion.output { 8 } else { 128 }
    }

    fn has_failed(&self, totals: &Totals) -> bool {
        totals.shelving.refusal.is_some()
    }

    fn destination(&self) -> Destination {
        let output = &self.conversion.output;
        let extension = match output {
            Output::Sgf(_) => "sgf",
            Output::Json => "json",
            Output::Gtp => "gtp",
            Output::Arrays(_) => "npz",
            Output::Katago { .. } | Output::Moves(Table { format: Format::Jsonl, .. }) => "jsonl",
            Output::Moves(Table { format: Format::Tsv, .. }) => "tsv",
            Output::Moves(_) => "csv",
        };
        let header = if let Output::Moves(table) = output { table.header() } else { String::new() };
        let is_sorted = !self.args.sort.is_empty();
        Destination {
            header: header.into_bytes(),
            is_sorted,
            ..self.args.files.destination(extension)
        }
    }

    fn game(
        &self,
        game: &Game<'_>,
        tools: &mut Tools,
        page: &mut Page<Self::Totals>,
    ) -> Result<(), Error> {
        let (Converted { parts, losses }, place) =
            (self.conversion.convert(game, tools)?, game.place());
        for Part { variation, name, mut order, bytes, arrays } in parts {
            if let Some(arrays) = arrays {
                page.totals.shelving.fresh.push(arrays);
                continue;
            }
            let piece = match self.args.reshaping.split {
                Some(_) => Piece::apart(place, variation.map(|number| format!("v{number}")), bytes),
                None => Piece::new(place, bytes),
            };
            // A file that is mirrored is sorted within itself.
            if !order.is_empty()
                && name.is_none()
                && piece.suffix.is_empty()
                && !place.is_only_game
                && self.args.files.are_many()
            {
                order = [place.path.as_os_str().as_encoded_bytes(), &[0], &order].concat();
                order.insert(0, u8::MAX);
            }
            page.pieces.push(Piece { name, order, ..piece });
        }
        for loss in losses {
            if loss.is_grave() {
                say!(page.err, "sgfkit: {}: {}", game_name(place), loss.describe());
                page.raise(Status::Negative);
            } else {
                *page.totals.losses.entry(loss).or_default() += 1;
            }
        }
        Ok(())
    }

    fn failure(&self, place: Place<'_>, error: &Error, page: &mut Page<Self::Totals>) {
        // Among many games, one without that variation is no mistake in the options.
        let status =
            if let Error::NoSuchVariation { .. } = error { Status::Negative } else { error.into() };
        self.refuse(place, &error.to_string(), status, page);
    }

    fn absorb(&self, totals: &mut Self::Totals, page: Self::Totals, _out: &mut Vec<u8>) {
        page.losses
            .into_iter()
            .for_each(|(loss, games)| *totals.losses.entry(loss).or_default() += games);
        totals.shelving.absorb(page.shelving, self.args.arrays.per_file(&self.args.files));
    }

    fn finish(&self, totals: Self::Totals, _out: &mut Vec<u8>) -> Vec<String> {
        (totals.losses)
            .into_iter()
            .map(|(loss, games)| format!("{} with {}", grouped(games), advice::on_loss(loss)))
            .collect()
    }
}
