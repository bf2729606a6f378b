mod reshaping;
mod table;

use std::collections::BTreeMap;

use anyhow::{Result, bail};
use clap::ValueEnum;

use crate::batch::sink::Piece;
use crate::batch::{Entry, Place};
use crate::cli::options::{Format, Global, Inputs, RuleChoice};
use crate::cli::output::{Destination, Files};
use crate::cli::session;
use crate::cli::task::{Page, Status, Task};
use crate::cli::text::{game_name, grouped, say};
use crate::formats::reshape::{self, Edits};
use crate::formats::{Loss, Losses, gtp, json, katago, sgf_text};
use crate::record::{Preferences, Record};
use crate::repair::{self, Charsets};
use crate::rules::Referee;
use crate::sgf::draft::Draft;
use crate::sgf::{Evidence, FaultKind, MAX_GAME_BYTES, MAX_NODES, Outline, Tree};
use reshaping::{Reshaping, Split};

/// A record split into its variations repeats its trunk in each. This is the most that may make.
const MOST_BYTES_OF_PARTS: usize = 4 * MAX_GAME_BYTES;

#[derive(clap::Args)]
#[command(after_long_help = "\
Several inputs are joined into one output, unless --out-dir is given. Whatever the output cannot
hold is counted in the closing summary.

Examples:
  sgfkit convert game.gib -o game.sgf
  sgfkit convert games/ --to json > games.jsonl
  sgfkit convert games.7z --where 'legal and moves >= 100' --main-line --strip comments --compact
  sgfkit convert collection.sgf --split games --out-dir games/")]
pub struct Args {
    /// The form to write [default: by the extension of -o, or sgf]
    #[arg(long, value_name = "FORM")]
    to: Option<Form>,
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
    #[command(flatten)]
    reshaping: Reshaping,
    #[command(flatten)]
    files: Files,
    #[command(flatten)]
    rules: RuleChoice,
    #[command(flatten)]
    inputs: Inputs,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Form {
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
}

struct Convert<'a> {
    args: &'a Args,
    form: Form,
    table_format: Format,
    edits: Edits,
    preferences: Preferences,
}

#[derive(Default)]
struct Scratch {
    repaired: Outline,
    reshaped: Outline,
    referee: Referee,
}

pub fn run(args: &Args, global: &Global) -> Result<Status> {
    let extension = args.files.one.extension();
    let form = match (args.to, extension.as_str()) {
        (Some(form), _) => form,
        (None, "json" | "jsonl") => Form::Json,
        (None, "gtp") => Form::Gtp,
        (None, "csv" | "tsv") => Form::Moves,
        (None, "gib" | "ngf" | "ugf" | "ugi") => {
            bail!("sgfkit reads {extension} but does not write it; see --to")
        }
        (None, "svg" | "png" | "html") => bail!("pictures come from `sgfkit render`"),
        (None, _) => Form::Sgf,
    };
    for (is_given, option, owner) in [
        (args.compact, "--compact", Form::Sgf),
        (args.all_turns, "--all-turns", Form::Katago),
        (args.format.is_some(), "--format", Form::Moves),
    ] {
        if is_given && form != owner {
            bail!(
                "{option} goes only with --to {}",
                owner.to_possible_value().unwrap_or_default().get_name()
            );
        }
    }
    if args.reshaping.split == Some(Split::Games) && args.files.out_dir.is_none() {
        bail!("--split games writes a file for each game; add --out-dir");
    }
    let table_format = args
        .format
        .or_else(|| Format::from_str(&extension, true).ok())
        .filter(|&format| format != Format::Text);
    let convert = Convert {
        args,
        form,
        table_format: table_format.unwrap_or(Format::Csv),
        edits: args.reshaping.edits(),
        preferences: args.rules.preferences(),
    };
    session::run(&convert, &args.inputs, global)
}

impl Convert<'_> {
    fn convert(
        &self,
        entry: &Entry<'_>,
        scratch: &mut Scratch,
        losses: &mut Losses,
    ) -> Result<Vec<Piece>, String> {
        let (place, reshaping) = (entry.place, &self.args.reshaping);
        let Scratch { repaired, reshaped, referee } = scratch;
        let given = entry.import.map(|_| encoding_rs::UTF_8).or(self.args.inputs.encoding);
        let charsets = Charsets { given, transcoded: entry.packaging.transcoded };
        let text = self.args.normalize.then(|| repair::repair(entry.tree, charsets).text).flatten();
        let tree = text
            .as_ref()
            .and_then(|text| repaired.parse(text, charsets.in_force()).ok())
            .unwrap_or(entry.tree);
        let piece = |part: Option<usize>, bytes| match reshaping.split {
            Some(_) => Piece::apart(place, part.map(|part| format!("v{part}")), bytes),
            None => Piece::new(place, bytes),
        };
        if !reshaping.takes_parts() && self.edits.are_none() {
            let bytes = match self.form {
                Form::Sgf | Form::Json => self.write_tree(entry.draft(tree), place, losses),
                _ => self.write_line(tree, (place, None), referee, losses)?,
            };
            return Ok(vec![piece(None, bytes)]);
        }
        let record = Record::read(tree).map_err(|error| error.to_string())?;
        let mut whole = entry.draft(tree);
        reshape::write_implied_stones(&record, &mut whole);
        let (mut pieces, mut written) = (Vec::new(), 0);
        for (index, nodes) in reshaping.parts(&record)?.enumerate() {
            let part = (reshaping.split == Some(Split::Variations)).then_some(index);
            let mut draft = whole.with_nodes(&nodes);
            if nodes.iter().all(|&node| record.moves_in(node).next().is_none()) {
                reshape::write_first_player(&record, &mut draft);
            }
            if !self.edits.are_none() {
                self.edits.apply(&record, &mut draft, losses);
            }
            let bytes = match self.form {
                Form::Sgf | Form::Json => self.write_tree(draft, place, losses),
                _ => {
                    let text = draft.to_sgf();
                    self.write_line(
                        reshaped.parse(&text, None).map_err(|refusal| refusal.to_string())?,
                        (place, part),
                        referee,
                        losses,
                    )?
                }
            };
            written += bytes.len() + 8 * nodes.len();
            if index > 0 && written > MOST_BYTES_OF_PARTS {
                return Err(format!(
                    "its variations come to more than the limit of {} MiB",
                    MOST_BYTES_OF_PARTS >> 20
                ));
            }
            pieces.push(piece(part, bytes));
        }
        Ok(pieces)
    }

    fn write_tree(&self, mut draft: Draft<'_>, place: Place<'_>, losses: &mut Losses) -> Vec<u8> {
        let mut out = Vec::new();
        draft.declare();
        if self.args.replace_damaged {
            sgf_text::replace_damaged(&mut draft, losses);
        }
        match self.form {
            Form::Json => json::write(
                &draft,
                &place.path.to_string_lossy(),
                place.game.unwrap_or(1),
                &mut out,
            ),
            _ => sgf_text::write(draft, self.args.compact, losses, &mut out),
        }
        out
    }

    /// The forms that hold the stones of one line.
    fn write_line(
        &self,
        tree: Tree<'_>,
        (place, part): (Place<'_>, Option<usize>),
        referee: &mut Referee,
        losses: &mut Losses,
    ) -> Result<Vec<u8>, String> {
        let record = Record::read(tree).map_err(|error| error.to_string())?;
        let terms = self.preferences.terms(&record);
        let mut out = Vec::new();
        match self.form {
            Form::Gtp => gtp::write(&record, &terms, referee, losses, &mut out)?,
            Form::Katago => {
                let part = part.map(|part| format!("#{part}")).unwrap_or_default();
                let id = format!("{}#{}{part}", place.path.display(), place.game.unwrap_or(1));
                katago::write(
                    &record,
                    &terms,
                    (&id, self.args.all_turns),
                    referee,
                    losses,
                    &mut out,
                );
            }
            _ if record.setup_size() > MAX_NODES => {
                return Err(format!("its setup comes to more than the limit of {MAX_NODES} rows"));
            }
            _ => {
                out =
                    table::write(&record, &terms.rules, (place, self.table_format), referee, losses)
            }
        }
        Ok(out)
    }
}

impl Task for Convert<'_> {
    type Scratch = Scratch;
    type Totals = BTreeMap<Loss, u64>;
    type Row = ();

    fn preferences(&self) -> Option<&Preferences> {
        Some(&self.preferences)
    }

    fn format(&self) -> Format {
        Format::Text
    }

    fn destination(&self) -> Destination {
        let extension = match (self.form, self.table_format) {
            (Form::Sgf, _) => "sgf",
            (Form::Json, _) => "json",
            (Form::Gtp, _) => "gtp",
            (Form::Katago, _) | (_, Format::Jsonl) => "jsonl",
            (_, Format::Tsv) => "tsv",
            _ => "csv",
        };
        let header =
            if self.form == Form::Moves { table::header(self.table_format) } else { String::new() };
        Destination { header: header.into_bytes(), ..self.args.files.destination(extension) }
    }

    fn game(&self, entry: &Entry<'_>, scratch: &mut Scratch, page: &mut Page<Self::Totals>) {
        self.mention_damage(entry, page);
        let mut losses = Losses::new();
        match self.convert(entry, scratch, &mut losses) {
            Ok(pieces) => page.pieces.extend(pieces),
            Err(reason) => return self.refuse(entry.place, &reason, Status::Negative, page),
        }
        if matches!(self.form, Form::Sgf | Form::Json) {
            let is_guess =
                entry.import.map_or(entry.tree.charset().evidence == Evidence::Guessed, |import| {
                    import.is_guess
                });
            losses.extend(is_guess.then_some(Loss::GuessedCharset));
            losses.extend(entry.lost_characters().then_some(Loss::DamagedTextReplaced));
            losses.extend(
                entry
                    .tree
                    .faults()
                    .iter()
                    .filter(|fault| fault.kind == FaultKind::TextOutsideGame)
                    .map(|_| Loss::OutsideText),
            );
        }
        for loss in losses {
            if loss.is_grave() {
                say!(page.err, "sgfkit: {}: {}", game_name(entry.place), loss.describe());
                page.raise(Status::Negative);
            } else {
                *page.totals.entry(loss).or_default() += 1;
            }
        }
    }

    fn absorb(&self, totals: &mut Self::Totals, page: Self::Totals, _out: &mut Vec<u8>) {
        page.into_iter().for_each(|(loss, games)| *totals.entry(loss).or_default() += games);
    }

    fn finish(&self, totals: Self::Totals, _out: &mut Vec<u8>) -> Vec<String> {
        totals
            .into_iter()
            .map(|(loss, games)| format!("{} with {}", grouped(games), loss.describe()))
            .collect()
    }
}
