mod arrays;
mod reshaping;

use std::collections::BTreeMap;
use std::io::IsTerminal;

use anyhow::{Context, Result, bail, ensure};
use clap::ValueEnum;
use sgfkit::report::grouped;
use sgfkit::{
    Absorb, ArrayFiles, Arrays, Conversion, ConversionTools, Error, Fields, Form, Format, Game,
    Loss, MoveTable, Output, Place, SortKey, Template, say,
};

use crate::cli::advice;
use crate::cli::inputs::Inputs;
use crate::cli::options::{self, Global, RuleChoice};
use crate::cli::output::Files;
use crate::cli::page::{Page, Status};
use crate::cli::session::{Session, Setup};
use arrays::ArrayArgs;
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
    #[arg(long, value_parser = options::format(), hide_short_help = true)]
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

sgfkit::totals! {
    struct Totals {
        losses: BTreeMap<Loss, u64>,
        arrays: Vec<Arrays>,
    }
}

impl Args {
    /// A name must not promise another form than the file has.
    fn target(&self) -> Result<Target> {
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
            (None, "npz") => Target::Npz,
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

    /// No option may go unheeded.
    fn check(&self, form: Target) -> Result<()> {
        for (is_given, option, owner) in [
            (self.compact, "--compact", Target::Sgf),
            (self.all_turns, "--all-turns", Target::Katago),
            (self.format.is_some(), "--format", Target::Moves),
            (!self.fields.is_empty(), "--fields", Target::Moves),
            (self.arrays.given().is_some(), self.arrays.given().unwrap_or_default(), Target::Npz),
        ] {
            if is_given && form != owner {
                bail!(
                    "{option} goes only with --to {}",
                    owner.to_possible_value().unwrap_or_default().get_name()
                );
            }
        }
        let is_split = self.reshaping.split == Some(Split::Games);
        if form == Target::Npz {
            ensure!(
                !is_split && self.name.is_none() && self.sort.is_empty(),
                "arrays have the games in the order of the input, cut by --per-file; sort or name them in a run before"
            );
            ensure!(
                self.files.are_named() || !std::io::stdout().is_terminal(),
                "arrays are not for a terminal; add -o FILE"
            );
        }
        if (is_split || self.name.is_some()) && !self.files.are_many() {
            let option = if is_split { "--split games" } else { "--name" };
            bail!("{option} writes a file for each game; add --out-dir, or -o with a zip or a tar");
        }
        Ok(())
    }

    fn form(&self) -> Result<Form> {
        let target = self.target()?;
        self.check(target)?;
        Ok(match target {
            Target::Sgf if self.compact => Form::CompactSgf,
            Target::Sgf => Form::Sgf,
            Target::Json => Form::Json,
            Target::Gtp => Form::Gtp,
            Target::Npz => {
                Form::Arrays(self.arrays.encoder(self.rules.preferences(), &self.files)?.into())
            }
            Target::Katago => Form::Katago { all_turns: self.all_turns },
            Target::Moves => {
                let format =
                    self.format.or_else(|| options::format_named(&self.files.one.extension()));
                let format = format.filter(|&format| format != Format::Text).unwrap_or(Format::Csv);
                Form::Moves(MoveTable::new(
                    format,
                    Fields::named(&self.fields).context("--fields")?,
                ))
            }
        })
    }
}

pub fn run(args: &Args, global: &Global) -> Result<Status> {
    let (form, shard) = (args.form()?, args.inputs.shard);
    let (is_arrays, header) = (
        matches!(form, Form::Arrays(_)),
        match &form {
            Form::Moves(table) => global.table_mark(table.format).to_owned() + &table.header(),
            _ => String::new(),
        },
    );
    let output = Output {
        header: header.into(),
        is_sorted: !args.sort.is_empty(),
        is_set: is_arrays,
        ..args.files.output(form.extension())
    };
    // A game's arrays are a hundred times its text.
    let setup = Setup {
        output,
        preferences: args.rules.preferences(),
        batch: is_arrays.then_some(8),
        ..Setup::default()
    };
    let conversion = Conversion {
        form,
        is_split: args.reshaping.split.is_some(),
        mirrors_inputs: args.files.are_many(),
        name_ending: shard.map(|(part, parts)| format!("-{part}-of-{parts}")).unwrap_or_default(),
        lines: args.reshaping.lines(),
        last_move: args.reshaping.last_move,
        as_setup: args.reshaping.as_setup,
        edits: args.reshaping.edits(),
        repairs_first: args.normalize,
        replaces_damaged: args.replace_damaged,
        preferences: args.rules.preferences(),
        name: args.name.clone(),
        sort: args.sort.clone(),
    };
    let convert = |game: &Game<'_>, tools: &mut ConversionTools, page: &mut Page<Totals>| {
        let converted = conversion.convert(game, tools)?;
        page.pieces.extend(converted.pieces);
        page.totals.arrays.extend(converted.arrays);
        for loss in converted.losses {
            if loss.is_grave() {
                say!(page.err, "sgfkit: {}: {}", game.place(), loss.describe());
                page.raise(Status::Negative);
            } else {
                *page.totals.losses.entry(loss).or_default() += 1;
            }
        }
        Ok(())
    };
    let fail = |place: Place<'_>, error: &Error, page: &mut Page<Totals>| match error {
        // Among many games, one without that variation is no mistake in the options.
        Error::NoSuchVariation { .. } => {
            setup.refuse_as(place, (&error.to_string(), Status::Negative), page)
        }
        _ => setup.refuse(place, error, page),
    };
    let mut session = Session::open(&setup, &args.inputs, global)?;
    if let Some(folder) = args.files.out_dir.as_ref().filter(|_| is_arrays) {
        arrays::earlier_files(folder, shard)
            .iter()
            .try_for_each(|file| session.delivery.writer.displace(file))?;
    }
    let (mut losses, mut files, per_file) =
        (BTreeMap::new(), ArrayFiles::default(), args.arrays.per_file(&args.files));
    session.read_pages(ConversionTools::default, convert, fail, |more, _| {
        losses.absorb(more.losses);
        more.arrays
            .into_iter()
            .try_for_each(|game| files.add(game, per_file))
            .map_err(arrays::explain)
    })?;
    if is_arrays {
        arrays::deliver(files, shard, &mut session)?;
    }
    session.remarks.extend(
        losses
            .into_iter()
            .map(|(loss, games)| format!("{} with {}", grouped(games), advice::on_loss(loss))),
    );
    session.close()
}
